//! Keeps in registers the variables that are only loaded and stored at constant offsets.
//!
//! A variable is cut wherever an access starts or ends. Each slot between two cuts becomes a value in SSA form.

use crate::scalar::*;
use dxlens_base::{IdMap, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Whether nothing outside the function can see a variable.
pub type IsPrivate = fn(&Program, ObjectId) -> bool;

struct Access {
    inst: InstId,
    block: BlockId,
    object: ObjectId,
    offset: i64,
    ty: Ty,
    is_store: bool,
}

#[derive(Default)]
struct Slot {
    ty: Option<Ty>,
    written_in: Vec<BlockId>,
    /// The blocks that read it before they write it.
    read_in: Vec<BlockId>,
    /// Its values on the way down the dominator tree.
    values: Vec<(BlockId, Value)>,
}

struct Slots {
    /// Where each slot starts.
    cuts: Vec<(ObjectId, i64)>,
    slots: Vec<Slot>,
}

/// Promotes the variables that `is_private` allows, and says whether there were any.
pub fn promote(program: &mut Program, function: &mut Function, is_private: IsPrivate) -> bool {
    let accesses = find_accesses(program, function, is_private);
    if accesses.is_empty() {
        return false;
    }
    let flow = Flow::of(function);
    let (mut slots, covered) = Slots::cut(&accesses);
    let phis = slots.place_phis(&mut Builder::new(program, function), &flow);
    let mut current = None;
    rewrite(program, function, &flow, &mut |b, id| {
        if current.replace(b.block) != Some(b.block) {
            for &(slot, phi) in &phis[b.block] {
                slots.slots[slot].values.push((b.block, Value::Inst(phi)));
            }
        }
        let op = b.function.insts[id].op;
        if op.ends_block() {
            for &(slot, phi) in flow.successors(b.block).iter().flat_map(|&to| &phis[to]) {
                let value = slots.read(b, &flow, slot);
                b.add_incoming(phi, b.block, value);
            }
        }
        match covered.get(&id) {
            Some(range) if op == Op::Load => Step::Replace(slots.load(b, &flow, id, range.clone())),
            Some(range) => slots.store(b, id, range.clone()),
            None => Step::Keep,
        }
    });
    true
}

/// The loads and stores of the variables that nothing else uses, block by block.
fn find_accesses(program: &Program, function: &Function, is_private: IsPrivate) -> Vec<Access> {
    let mut accesses = Vec::new();
    let mut escapes = FxHashSet::default();
    for (block, id, inst) in function.listed().filter(|(_, _, inst)| !matches!(inst.op, Op::Offset(_))) {
        for (position, &arg) in inst.args.iter().enumerate().filter(|&(_, &arg)| function.ty(arg) == Ty::Pointer) {
            let address = Address::of(function, arg);
            let Some(object) = address.object().filter(|&object| is_private(program, object)) else { continue };
            if position == 0 && matches!(inst.op, Op::Load | Op::Store) && address.terms.is_empty() {
                let is_store = inst.op == Op::Store;
                let ty = if is_store { function.ty(inst.args[1]) } else { inst.ty };
                accesses.push(Access { inst: id, block, object, offset: address.constant, ty, is_store });
            } else {
                escapes.insert(object);
            }
        }
    }
    accesses.retain(|access| !escapes.contains(&access.object));
    accesses
}

impl Slots {
    /// Also gives the slots that each access covers.
    fn cut(accesses: &[Access]) -> (Slots, FxHashMap<InstId, Range<usize>>) {
        let ends = |access: &Access| [0, access.ty.bytes()].map(|at| (access.object, access.offset + i64::from(at)));
        let mut cuts: Vec<_> = accesses.iter().flat_map(ends).collect();
        cuts.sort_unstable();
        cuts.dedup();
        let mut slots: Vec<Slot> = cuts.iter().map(|_| Slot::default()).collect();
        let mut covered = FxHashMap::default();
        for access in accesses {
            let [first, last] = ends(access).map(|end| cuts.partition_point(|&cut| cut < end));
            for (index, slot) in (first..last).zip(&mut slots[first..last]) {
                let bits = Ty::int(8 * (cuts[index + 1].1 - cuts[index].1) as u32);
                let ty = if last - first == 1 { access.ty } else { bits };
                slot.ty = Some(match slot.ty {
                    Some(known) if known.is_reference() => known,
                    Some(known) if known != ty && !ty.is_reference() => bits,
                    _ => ty,
                });
                if slot.written_in.last() != Some(&access.block) {
                    if access.is_store { &mut slot.written_in } else { &mut slot.read_in }.push(access.block);
                }
            }
            covered.insert(access.inst, first..last);
        }
        (Slots { cuts, slots }, covered)
    }

    /// Puts empty phis on the iterated dominance frontier of each slot's stores.
    fn place_phis(&self, b: &mut Builder, flow: &Flow) -> IdMap<BlockId, Vec<(usize, InstId)>> {
        let mut phis: IdMap<BlockId, Vec<(usize, InstId)>> = IdMap::default();
        let frontiers = flow.frontiers(b.program);
        for (index, slot) in self.slots.iter().enumerate() {
            let Some(ty) = slot.ty.filter(|_| !slot.read_in.is_empty()) else { continue };
            if let [only] = slot.written_in[..]
                && slot.read_in.iter().all(|&reader| reader != only && flow.dominates(only, reader))
            {
                continue;
            }
            b.span = b.program.objects[self.cuts[index].0].span;
            let mut work = slot.written_in.clone();
            while let Some(block) = work.pop() {
                for &join in &frontiers[block] {
                    let is_new = phis[join].last().is_none_or(|last| last.0 != index);
                    if is_new && b.program.spend(flow.predecessors(join).len() as u64 / 4, Span::NONE) {
                        b.block = join;
                        phis[join].push((index, b.append(Op::Phi, ty, &[])));
                        work.push(join);
                    }
                }
            }
        }
        for (block, added) in b.function.blocks.ids().map(|block| (block, phis[block].len())) {
            b.function.blocks[block].insts.rotate_right(added);
        }
        phis
    }

    fn read(&mut self, b: &mut Builder, flow: &Flow, index: usize) -> Value {
        let slot = &mut self.slots[index];
        while slot.values.pop_if(|(block, _)| !flow.dominates(*block, b.block)).is_some() {}
        let (object, offset) = self.cuts[index];
        let initial = || b.program.objects[object].initial_value(offset, slot.ty.unwrap_or(I32));
        slot.values.last().map_or_else(initial, |last| last.1)
    }

    fn bit_of(&self, slot: usize, range: &Range<usize>) -> u64 {
        8 * (self.cuts[slot].1 - self.cuts[range.start].1) as u64
    }

    fn load(&mut self, b: &mut Builder, flow: &Flow, load: InstId, range: Range<usize>) -> Value {
        let pieces = range.clone().map(|slot| (self.bit_of(slot, &range), self.read(b, flow, slot)));
        let pieces: smallvec::SmallVec<Piece, 2> = pieces.collect();
        b.assemble(&pieces, 0, b.function.insts[load].ty)
    }

    fn store(&mut self, b: &mut Builder, store: InstId, range: Range<usize>) -> Step {
        let whole = [(0, b.function.insts[store].args[1])];
        for slot in range.clone() {
            let value = b.assemble(&whole, self.bit_of(slot, &range), self.slots[slot].ty.unwrap_or(I32));
            self.slots[slot].values.push((b.block, value));
        }
        Step::Remove
    }
}
