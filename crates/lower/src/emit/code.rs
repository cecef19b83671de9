//! Writes a function's instructions.

use super::Output;
use crate::pipeline::Root;
use crate::rules::{ACCESS, BINDING, INTRINSIC, REFERENCE};
use crate::scalar::*;
use dxlens_base::{IdMap, Rule};
use dxlens_ir::{self as ir, Align, Flags, Ordering, TypeId};
use dxlens_spec::opcode::Slot;
use smallvec::SmallVec;

pub(super) type Operands = SmallVec<ir::Value, 8>;

/// `None` from a method means that an error has been reported.
pub(super) struct Writer<'a, 'm> {
    pub program: &'a mut Program<'m>,
    pub output: &'a mut Output,
    pub ir: ir::Builder<'a>,
    pub function: &'a Function,
    pub values: IdMap<InstId, Option<ir::Value>>,
    /// The address of each local array, and of what each pointer parameter points to.
    pub arrays: rustc_hash::FxHashMap<ObjectId, ir::Value>,
    /// The scalars of the parameters, and of the result of each call.
    pub parameters: Vec<ir::Value>,
    pub results: rustc_hash::FxHashMap<InstId, Vec<ir::Value>>,
}

impl Writer<'_, '_> {
    pub(super) fn fail<T>(&mut self, rule: &'static Rule, message: &str) -> Option<T> {
        self.program.error(rule, self.ir.span, message);
        None
    }

    /// Blocks are in reverse postorder, so only a phi can use a value before it is written.
    pub(super) fn body(&mut self, root: &Root) -> Option<()> {
        let function = self.function;
        self.receive_parameters(root)?;
        self.allocate_locals();
        for (id, block) in function.blocks.iter() {
            self.ir.block = id;
            let is_phi = |inst: &&InstId| function.insts[**inst].op == Op::Phi;
            let (phis, others) = (block.insts.iter().filter(is_phi), block.insts.iter().filter(|inst| !is_phi(inst)));
            for &inst in phis.chain(others).chain([&block.end]) {
                self.ir.span = function.insts[inst].span;
                let value = self.instruction(inst, root)?;
                self.values[inst] = Some(self.check_result(inst, value)?);
            }
        }
        self.complete_phis()
    }

    /// An intrinsic's call states its own result, which the DXIL operation may not have.
    fn check_result(&mut self, inst: InstId, value: ir::Value) -> Option<ir::Value> {
        let ty = self.function.insts[inst].ty;
        if ty != Ty::Void && super::scalar_type(self.ir.module, ty).is_some_and(|ty| ty != self.ir.type_of(value)) {
            return self.fail(&INTRINSIC, &format!("the DXIL operation does not give {}", ty.name()));
        }
        Some(value)
    }

    /// LLVM wants one entry for each edge, even where several come from one block.
    fn complete_phis(&mut self) -> Option<()> {
        let function = self.function;
        let mut edges = rustc_hash::FxHashMap::default();
        for (from, _, inst) in function.listed().filter(|(_, _, inst)| inst.op.ends_block()) {
            inst.blocks.iter().for_each(|&to| *edges.entry((from, to)).or_insert(0) += 1);
        }
        for (block, id, phi) in function.listed().filter(|(_, _, inst)| inst.op == Op::Phi) {
            let mut operands = Vec::new();
            for (&value, &from) in phi.args.iter().zip(&phi.blocks) {
                let entry = [self.value(value)?, ir::Value::Block(from)];
                operands.extend(std::iter::repeat_n(entry, edges.get(&(from, block)).copied().unwrap_or(0)).flatten());
            }
            self.ir.body.set_operands(self.values[id]?.as_inst()?, &operands);
        }
        Some(())
    }

    pub(super) fn ty(&mut self, ty: Ty) -> Option<TypeId> {
        super::scalar_type(self.ir.module, ty).or_else(|| self.untraced(ty))
    }

    fn untraced<T>(&mut self, ty: Ty) -> Option<T> {
        let what = if ty == Ty::Handle { "which resource the handle is of" } else { "what the pointer points to" };
        self.fail(&REFERENCE, &format!("it cannot be told {what}"))
    }

    pub(super) fn value(&mut self, value: Value) -> Option<ir::Value> {
        match value {
            Value::Const(ty, bits) => self.ty(ty).map(|ty| self.ir.module.const_bits(ty, bits)),
            Value::Undef(Ty::Handle) => self.fail(&REFERENCE, "the resource is used before it is bound"),
            Value::Undef(ty) => self.ty(ty).map(|ty| self.ir.module.const_undef(ty)),
            Value::Inst(inst) => self.values[inst].or_else(|| self.untraced(self.function.ty(value))),
            Value::Object(_) => self.untraced(Ty::Pointer),
        }
    }

    pub(super) fn operands(&mut self, values: &[Value]) -> Option<Operands> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    fn instruction(&mut self, id: InstId, root: &Root) -> Option<ir::Value> {
        let inst = &self.function.insts[id];
        match inst.op {
            Op::Phi => return self.ty(inst.ty).map(|ty| self.ir.emit(ir::Op::Phi, ty, Flags::NONE, &[])),
            Op::Parameter(number) => return self.parameters.get(number as usize).copied(),
            Op::Index => return self.index(inst),
            Op::Call(callee) => return self.call_external(id, callee),
            Op::Return => return self.give_result(inst, root),
            Op::Part(index)
                if let Value::Inst(call) = inst.args[0]
                    && let Some(results) = self.results.get(&call) =>
            {
                return results.get(index as usize).copied();
            }
            Op::Bind(..) => return self.fail(&BINDING, "the space, register and count of a binding must be constants"),
            Op::Copy | Op::Fill if inst.args[2].bits().is_none() => {
                return self.fail(&ACCESS, "the size is not a constant");
            }
            _ => {}
        }
        let args = self.operands(&inst.args)?;
        let is_real = inst.args.first().is_some_and(|&first| self.function.ty(first).is_float());
        let fast = Flags::FAST.when(inst.fast && is_real);
        let align = |ty: Ty| Align::new(self.program.legal(ty).bytes().into());
        let (op, flags) = match inst.op {
            Op::Binary(op) => (ir::Op::Binary(op), fast),
            Op::Compare(_) if self.function.ty(inst.args[0]).is_reference() => return self.untraced(Ty::Handle),
            Op::Compare(predicate) => (ir::Op::Cmp(predicate), fast),
            Op::Select if !inst.ty.is_reference() => (ir::Op::Select, Flags::NONE),
            Op::Cast(op) if !self.function.ty(inst.args[0]).is_reference() => {
                return self.ty(inst.ty).map(|ty| self.ir.cast(op, args[0], ty));
            }
            Op::Part(index) => return Some(self.ir.extract_value(args[0], index)),
            Op::Load if !inst.ty.is_reference() => {
                (ir::Op::Load { align: align(inst.ty), ordering: Ordering::NotAtomic }, Flags::NONE)
            }
            Op::Store => return Some(self.ir.store(args[1], args[0], align(self.function.ty(inst.args[1])))),
            Op::Atomic(op) => (ir::Op::AtomicRmw { op, ordering: Ordering::SeqCst, align: Align::NONE }, Flags::NONE),
            Op::CompareExchange => {
                let op = ir::Op::CmpXchg { success: Ordering::SeqCst, failure: Ordering::SeqCst, align: Align::NONE };
                let outcome = self.ir.infer(op, Flags::NONE, &args);
                return Some(self.ir.extract_value(outcome, 0));
            }
            Op::Dx(op, overload) => return self.operation(op, overload, &args),
            Op::Handle(resource) => return self.handle(resource, inst.args[0], args[1]),
            Op::Jump | Op::Branch(_) | Op::Switch(_) => return Some(self.branch(inst, args)),
            _ => return self.untraced(if inst.ty == Ty::Void { Ty::Pointer } else { inst.ty }),
        };
        Some(self.ir.infer(op, flags, &args))
    }

    fn branch(&mut self, inst: &Inst, args: Operands) -> ir::Value {
        let mut targets = inst.blocks.iter().map(|&block| ir::Value::Block(block));
        let mut operands: Operands = args.into_iter().zip(targets.by_ref()).flat_map(<[_; 2]>::from).collect();
        operands.extend(targets);
        let op = if matches!(inst.op, Op::Switch(_)) { ir::Op::Switch } else { ir::Op::Br };
        let branch = self.ir.infer(op, Flags::NONE, &operands);
        if let (Op::Branch(hint @ 1..) | Op::Switch(hint @ 1..), ir::Value::Inst(id)) = (inst.op, branch) {
            let module = &mut *self.ir.module;
            let (kind, hint) = (module.intern("dx.controlflow.hints"), module.new_md_i32(hint.into()));
            let node = module.add_node(ir::NodeKind::Tuple, true, &[], inst.span);
            module.set_operands(node, &[node.into(), ir::Metadata::String(kind), hint], &[]);
            self.ir.body.attachments_mut(id).push(ir::Attachment { kind, node });
        }
        branch
    }

    pub(super) fn operation(&mut self, op: DxOp, overload: Ty, args: &[ir::Value]) -> Option<ir::Value> {
        let slots = [(Ty::Half, Slot::Half), (Ty::Float, Slot::Float), (Ty::Double, Slot::Double)];
        let mut slots = slots.into_iter().chain([(I1, Slot::I1), (I16, Slot::I16), (I32, Slot::I32), (I64, Slot::I64)]);
        if op.overloads().next().is_some_and(|allowed| !slots.any(|(ty, slot)| ty == overload && allowed.allows(slot)))
        {
            return self.fail(&INTRINSIC, &format!("DXIL's {} does not take {}", op.name(), overload.name()));
        }
        let model = self.program.target.model;
        if !model.at_least(6, op.minimum_minor()) {
            let message =
                format!("DXIL's {} needs shader model 6.{}, but the target is {model}", op.name(), op.minimum_minor());
            return self.fail(&INTRINSIC, &message);
        }
        let overload = self.ty(overload)?;
        self.call(op, overload, args)
    }
}
