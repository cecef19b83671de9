//! Removes phis and selects of pointers and handles, which DXIL does not allow.
//!
//! Each becomes phis or selects of the integers that describe the reference, and the reference is built again where it
//! is used. Where it can come from several variables or resources, the use is repeated under a switch.

use crate::scalar::*;
use dxlens_base::IdMap;
use rustc_hash::FxHashMap;

/// A reference that may come from more places than this is left alone, and so becomes an error.
const MAX_ORIGINS: usize = 64;

/// Which variable or resource, the index in the resource's range, three coordinates, and a byte offset.
type Description = [Value; 6];
const ORIGIN: usize = 0;
const INDEX: usize = 1;
const COORDINATES: std::ops::Range<usize> = 2..5;
const OFFSET: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Object(ObjectId),
    Resource(ResourceId),
    /// A reference that an earlier pass must yet resolve.
    Unknown,
}

impl Origin {
    fn tag(self) -> Value {
        match self {
            Origin::Object(object) => Value::i32(2 * object.index() as i64),
            Origin::Resource(resource) => Value::i32(2 * resource.index() as i64 + 1),
            Origin::Unknown => Value::UNDEF,
        }
    }
}

#[derive(Default)]
struct Untangler {
    origins: IdMap<InstId, Vec<Origin>>,
    /// The phis and selects that go.
    merges: FxHashMap<InstId, Description>,
    /// The users of each tuple.
    parts: FxHashMap<InstId, Vec<InstId>>,
    /// What stands for the parts of tuples that were repeated.
    joined: FxHashMap<InstId, Value>,
}

fn is_merge(inst: &Inst) -> bool {
    matches!(inst.op, Op::Phi | Op::Select) && inst.ty.is_reference()
}

/// The references that the result is made from.
fn sources(inst: &Inst) -> Option<&[Value]> {
    match inst.op {
        Op::Offset(_) | Op::Element => Some(&inst.args[..1]),
        Op::Select if is_merge(inst) => Some(&inst.args[1..]),
        _ => is_merge(inst).then_some(&inst.args),
    }
}

/// Says whether anything changed.
pub fn untangle(program: &mut Program, function: &mut Function) -> bool {
    if !function.contains(is_merge) {
        return false;
    }
    let flow = Flow::of(function);
    let mut this = Untangler::default();
    this.find_origins(program, function, &flow);
    this.describe_merges(program, function, &flow);
    for (_, id, inst) in function.listed() {
        if let (Op::Part(_), Some(&Value::Inst(tuple))) = (inst.op, inst.args.first()) {
            this.parts.entry(tuple).or_default().push(id);
        }
    }
    rewrite(program, function, &flow, &mut |b, id| this.rebuild_arguments(b, id));
    !this.merges.is_empty()
}

impl Untangler {
    fn origins_of(&self, function: &Function, value: Value) -> Vec<Origin> {
        match (value, function.definition(value)) {
            (Value::Object(object), _) => vec![Origin::Object(object)],
            (_, Some(&Inst { op: Op::Handle(resource), .. })) => vec![Origin::Resource(resource)],
            (Value::Inst(id), Some(inst)) if sources(inst).is_some() => self.origins[id].clone(),
            (Value::Inst(_), _) => vec![Origin::Unknown],
            _ => Vec::new(),
        }
    }

    fn find_origins(&mut self, program: &mut Program, function: &Function, flow: &Flow) {
        let listed = flow.order.iter().flat_map(|&block| &function.blocks[block].insts);
        let derived: Vec<_> = listed.filter_map(|&id| Some((id, sources(&function.insts[id])?))).collect();
        let mut changed = true;
        while std::mem::take(&mut changed) && program.spend(derived.len() as u64 / 8, dxlens_base::Span::NONE) {
            for &(id, sources) in &derived {
                for &source in sources {
                    for origin in self.origins_of(function, source) {
                        let known = &mut self.origins[id];
                        let origin =
                            if known.len() < MAX_ORIGINS || known.contains(&origin) { origin } else { Origin::Unknown };
                        if !known.contains(&origin) {
                            known.push(origin);
                            changed = true;
                        }
                    }
                }
            }
        }
    }

    fn describe_merges(&mut self, program: &mut Program, function: &mut Function, flow: &Flow) {
        let mut phis = Vec::new();
        rewrite(program, function, flow, &mut |b, id| {
            if is_merge(&b.function.insts[id]) && !self.origins[id].contains(&Origin::Unknown) {
                let merge = b.function.insts[id].clone();
                let description = if merge.op == Op::Phi {
                    phis.push(id);
                    [(); 6].map(|()| Value::Inst(b.append(Op::Phi, I32, &[])))
                } else {
                    let (then, otherwise) = (self.describe(b, merge.args[1]), self.describe(b, merge.args[2]));
                    std::array::from_fn(|field| b.select(merge.args[0], then[field], otherwise[field]))
                };
                self.merges.insert(id, description);
            }
            Step::Keep
        });
        let mut b = Builder::new(program, function);
        for id in phis {
            let Inst { args, blocks, span, .. } = b.function.insts[id].clone();
            for (value, from) in args.into_iter().zip(blocks) {
                (b.block, b.span) = (from, span);
                for (field, value) in self.merges[&id].into_iter().zip(self.describe(&mut b, value)) {
                    if let Value::Inst(phi) = field {
                        b.add_incoming(phi, from, value);
                    }
                }
            }
        }
    }

    /// Splits a reference into its address, the arguments of the element that it is in, and what those start from.
    fn take_apart(function: &Function, reference: Value) -> (Address, Option<Values>, Value) {
        let address = Address::of(function, reference);
        let element = function.definition(address.base).filter(|inst| inst.op == Op::Element);
        let root = element.map_or(address.base, |element| element.args[0]);
        (address, element.map(|element| element.args.clone()), root)
    }

    fn describe(&self, b: &mut Builder, reference: Value) -> Description {
        let (address, element, root) = Self::take_apart(b.function, reference);
        let mut description = [Value::UNDEF; 6];
        if let Some(merged) = self.merge(root) {
            description = merged;
        } else if let [origin] = self.origins_of(b.function, root)[..] {
            description[ORIGIN] = origin.tag();
            description[INDEX] = b.function.definition(root).map_or(Value::UNDEF, |handle| handle.args[0]);
        }
        if let Some(element) = element {
            description[COORDINATES].copy_from_slice(&element[1..]);
        }
        if !root.is_undef() {
            let distance = b.distance(&address, 1);
            description[OFFSET] = b.binary(BinaryOp::Add, description[OFFSET], distance);
        }
        description
    }

    fn merge(&self, value: Value) -> Option<Description> {
        if let Value::Inst(id) = value { self.merges.get(&id).copied() } else { None }
    }

    /// The reference as it is when it comes from `origin`.
    fn rebuild(b: &mut Builder, reference: Value, description: Description, origin: Origin) -> Value {
        let (address, element, root) = Self::take_apart(b.function, reference);
        let mut value = match origin {
            Origin::Object(object) => Value::Object(object),
            Origin::Resource(resource) => {
                let index = if b.program.resources[resource].count == 1 { Value::i32(0) } else { description[INDEX] };
                let index = b.push(Op::NonUniform, I32, &[index.defined()]);
                b.push(Op::Handle(resource), Ty::Handle, &[index])
            }
            Origin::Unknown => return Value::Undef(b.ty(reference)),
        };
        if b.ty(root) == Ty::Pointer {
            if b.ty(value) == Ty::Handle {
                value = b.element(value, &description[COORDINATES]);
            }
            value = b.offset(value, description[OFFSET], 1);
        } else if let Some(element) = element {
            value = b.element(value, &element[1..]);
        }
        let value = address.terms.iter().rev().fold(value, |value, &(index, scale)| b.offset(value, index, scale));
        b.advance(value, address.constant)
    }

    /// The first argument that comes from a merge, with that merge.
    fn tangled_argument(&self, function: &Function, args: &[Value]) -> Option<(usize, Value, Description)> {
        let references = args.iter().enumerate().filter(|&(_, &arg)| function.ty(arg).is_reference());
        let mut roots = references.map(|(position, &arg)| (position, Self::take_apart(function, arg).2));
        roots.find_map(|(position, root)| Some((position, root, self.merge(root)?)))
    }

    fn rebuild_arguments(&mut self, b: &mut Builder, id: InstId) -> Step {
        if let Some(&value) = self.joined.get(&id) {
            return Step::Replace(value);
        }
        let inst = &b.function.insts[id];
        if sources(inst).is_some() || inst.op.ends_block() || self.tangled_argument(b.function, &inst.args).is_none() {
            return Step::Keep;
        }
        let inst = inst.clone();
        let parts = self.parts.remove(&id).unwrap_or_default();
        let results = self.repeat(b, &inst, inst.args.clone(), &parts);
        if matches!(inst.ty, Ty::Void | Ty::Tuple) {
            self.joined.extend(parts.into_iter().zip(results));
            return Step::Remove;
        }
        Step::Replace(results[0])
    }

    /// Does what `inst` does for each origin of its arguments. Gives its result, or else the values of `parts`.
    fn repeat(&self, b: &mut Builder, inst: &Inst, mut args: Values, parts: &[InstId]) -> Values {
        let tangled = self.tangled_argument(b.function, &args).filter(|_| !b.program.is_exhausted());
        let Some((position, root, description)) = tangled.filter(|_| inst.args.len() <= 16) else {
            let result = b.push(inst.op, inst.ty, &args);
            let part = |&part: &InstId| b.push(b.function.insts[part].op, b.function.insts[part].ty, &[result]);
            return if matches!(inst.ty, Ty::Void | Ty::Tuple) {
                parts.iter().map(part).collect()
            } else {
                [result].into_iter().collect()
            };
        };
        let (reference, origins) = (args[position], self.origins_of(b.function, root));
        if origins.len() < 2 {
            args[position] = Self::rebuild(b, reference, description, *origins.first().unwrap_or(&Origin::Unknown));
            return self.repeat(b, inst, args, parts);
        }
        let tail = b.split();
        let arms: Vec<_> = origins.iter().map(|_| b.function.add_block()).collect();
        let cases: Vec<_> =
            [description[ORIGIN]].into_iter().chain(origins[1..].iter().map(|origin| origin.tag())).collect();
        b.end(Op::Switch(0), &cases, arms.clone());
        let mut phis = Vec::new();
        for (arm, origin) in arms.into_iter().zip(origins) {
            b.block = arm;
            b.end(Op::Jump, &[], vec![tail]);
            args[position] = Self::rebuild(b, reference, description, origin);
            let results = self.repeat(b, inst, args.clone(), parts);
            let from = std::mem::replace(&mut b.block, tail);
            for (index, result) in results.into_iter().enumerate() {
                if index == phis.len() {
                    phis.push(b.append(Op::Phi, b.ty(result), &[]));
                }
                b.add_incoming(phis[index], from, result);
            }
        }
        phis.into_iter().map(Value::Inst).collect()
    }
}
