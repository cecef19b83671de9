//! Reads LLVM IR as scalar code: this is where vectors and aggregates fall apart and intrinsics become DXIL operations.

mod calls;
mod constants;
mod functions;
mod globals;
mod instructions;
mod intrinsics;
mod memory;

pub use functions::Functions;

use crate::rules::UNSUPPORTED;
use crate::scalar::*;
use dxlens_base::IdMap;
use dxlens_ir as ir;
use dxlens_ir::TypeId;
use smallvec::SmallVec;

pub type Types = SmallVec<Ty, 8>;

/// What is remembered from one function to the next.
#[derive(Default)]
struct Symbols {
    globals: IdMap<ir::GlobalId, Option<ObjectId>>,
    intrinsics: IdMap<ir::FunctionId, Option<&'static intrinsics::Intrinsic>>,
}

/// Reads one function. `None` from a method means that the instruction cannot be lowered.
struct Importer<'a, 'm> {
    b: Builder<'a, 'm>,
    symbols: &'a mut Symbols,
    module: &'m ir::Module,
    body: &'m ir::Body,
    result: TypeId,
    arguments: Vec<Values>,
    results: IdMap<ir::InstId, Values>,
    blocks: IdMap<BlockId, Option<BlockId>>,
    /// Whether any instruction uses the result.
    is_used: IdMap<ir::InstId, bool>,
}

fn import_function(program: &mut Program, symbols: &mut Symbols, id: ir::FunctionId) -> Function {
    let module = program.source;
    let body = &module[id].body;
    let mut function = Function::default();
    let mut this = Importer {
        b: Builder::new(program, &mut function),
        symbols,
        module,
        body,
        result: module.return_type(id),
        arguments: Vec::new(),
        results: IdMap::default(),
        blocks: IdMap::default(),
        is_used: IdMap::default(),
    };
    for used in body.insts().flat_map(|inst| body.operands(inst)).filter_map(|operand| operand.as_inst()) {
        this.is_used[used] = true;
    }
    let cfg = ir::Cfg::new(body);
    for &block in cfg.reverse_postorder() {
        this.blocks[block] = Some(this.b.function.add_block());
    }
    this.b.span = module[id].symbol.span;
    if this.parameters(id).is_some() && this.blocks(cfg.reverse_postorder()).is_some() {
        this.complete_phis(cfg.reverse_postorder());
    }
    function
}

impl Importer<'_, '_> {
    fn fail<T>(&mut self, rule: &'static dxlens_base::Rule, message: &str) -> Option<T> {
        self.b.error(rule, message);
        None
    }

    /// The types of the scalars of `ty`.
    fn types(&mut self, ty: TypeId) -> Option<Types> {
        let facts = self.b.program.layout.of(ty);
        if let Some(scalar) = facts.scalar {
            return Some(Types::from([scalar]));
        }
        if facts.is_unsupported {
            return self.fail(&UNSUPPORTED, &format!("DXIL has no type like `{}`", ir::type_name(self.module, ty)));
        }
        self.b.program.spend(facts.count / 8, self.b.span).then(|| {
            let mut types = Types::new();
            self.b.program.layout.each_scalar(ty, 0, &mut |_, ty| types.push(ty));
            types
        })
    }

    fn values(&mut self, value: ir::Value) -> Option<Values> {
        let values = match value {
            ir::Value::Inst(id) => self.results[id].clone(),
            ir::Value::Arg(index) => self.arguments.get(index as usize)?.clone(),
            _ => self.constant(value)?,
        };
        self.b.program.spend(values.len() as u64 / 8, self.b.span).then_some(values)
    }

    fn scalar(&mut self, value: ir::Value) -> Option<Value> {
        if let [scalar] = self.values(value)?[..] { Some(scalar) } else { None }
    }

    fn type_of(&self, value: ir::Value) -> TypeId {
        self.module.type_of(self.body, value)
    }

    fn parameters(&mut self, id: ir::FunctionId) -> Option<()> {
        let mut numbers = 0..;
        for (position, argument) in self.body.arguments.iter().enumerate() {
            let types = self.types(argument.ty)?.into_iter().zip(&mut numbers);
            let mut values: Values = types.map(|(ty, number)| self.b.push(Op::Parameter(number), ty, &[])).collect();
            let attributes = self.module[self.module[id].attributes].parameter(position);
            for attribute in attributes {
                if let (&ir::Attribute::Type("byval", ty), [pointer]) = (attribute, &mut values[..]) {
                    let copy = self.local(ty, 1)?;
                    let size = Value::Const(I64, self.b.program.layout.of(ty).size);
                    self.b.push(Op::Copy, Ty::Void, &[copy, *pointer, size]);
                    *pointer = copy;
                }
            }
            self.arguments.push(values);
        }
        Some(())
    }

    fn blocks(&mut self, order: &[BlockId]) -> Option<()> {
        for &block in order {
            self.b.block = self.blocks[block]?;
            for &id in &self.body[block].instructions {
                let inst = &self.body[id];
                self.b.span = inst.span;
                self.b.fast = inst.flags.contains(ir::Flags::REASSOC | ir::Flags::NNAN | ir::Flags::NINF);
                let types = self.types(inst.ty)?;
                let fits =
                    |this: &Self, values: &Values| values.iter().map(|&value| this.b.ty(value)).eq(types.clone());
                self.results[id] =
                    self.instruction(id, &types).filter(|values| fits(self, values)).unwrap_or_else(|| {
                        self.b.error(&UNSUPPORTED, &format!("DXIL has nothing like this `{}`", inst.op.keyword()));
                        types.iter().map(|&ty| Value::Undef(ty)).collect()
                    });
                if self.b.program.is_exhausted() {
                    return None;
                }
            }
        }
        Some(())
    }

    fn complete_phis(&mut self, order: &[BlockId]) {
        let body = self.body;
        let mut last_phi: IdMap<BlockId, Option<ir::InstId>> = IdMap::default();
        for &id in order.iter().flat_map(|&block| &body[block].instructions).filter(|&&id| body[id].op == ir::Op::Phi) {
            self.b.span = body[id].span;
            for (value, from) in body.incoming(id) {
                let is_repeat = last_phi[from].replace(id) == Some(id);
                let Some(from) = self.blocks[from].filter(|_| !is_repeat) else { continue };
                self.b.block = from;
                for (phi, value) in self.results[id].clone().into_iter().zip(self.values(value).unwrap_or_default()) {
                    if let Value::Inst(phi) = phi {
                        self.b.add_incoming(phi, from, value);
                    }
                }
            }
        }
    }
}
