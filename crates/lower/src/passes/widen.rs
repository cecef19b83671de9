//! Computes on integers of widths that DXIL lacks in the next width that it has, with the spare bits zero.

use crate::scalar::*;

struct Widener {
    /// The instructions from this one on are the pass's own.
    first_new: InstId,
}

pub fn widen(program: &mut Program, function: &mut Function) {
    let is_narrow = |inst: &Inst| {
        let is_narrow = |ty: Ty| program.legal(ty) != ty;
        is_narrow(inst.ty) || (inst.op == Op::Store && is_narrow(function.ty(inst.args[1])))
    };
    if !function.listed().any(|(_, _, inst)| is_narrow(inst)) {
        return;
    }
    let this = Widener { first_new: function.insts.next_id() };
    let mut phis = Vec::new();
    rewrite(program, function, &Flow::of(function), &mut |b, id| {
        let inst = &b.function.insts[id];
        let is_narrow = |ty: Ty| b.program.legal(ty) != ty;
        if !is_narrow(inst.ty) && !inst.args.iter().any(|&arg| is_narrow(b.ty(arg))) {
            return Step::Keep;
        }
        let inst = inst.clone();
        let wide = match inst.op {
            Op::Phi => {
                let phi = b.append(Op::Phi, b.program.legal(inst.ty), &inst.args);
                b.inst(phi).blocks = inst.blocks;
                phis.push(phi);
                Value::Inst(phi)
            }
            Op::Store | Op::Switch(_) => {
                b.inst(id).args = inst.args.iter().map(|&arg| this.wide(b, arg, false)).collect();
                return Step::Keep;
            }
            _ => match this.compute(b, &inst) {
                Some(wide) => wide,
                None => return Step::Keep,
            },
        };
        // Calls and returns keep their types and use the truncation. Everything else looks through it.
        let is_legal = b.ty(wide) == inst.ty;
        Step::Replace(if is_legal { wide } else { Value::Inst(b.append(Op::Cast(CastOp::Trunc), inst.ty, &[wide])) })
    });
    let mut b = Builder::new(program, function);
    for phi in phis {
        for position in 0..b.inst(phi).args.len() {
            let Inst { args, blocks, span, .. } = &b.function.insts[phi];
            let narrow = args[position];
            (b.block, b.span) = (blocks[position], *span);
            b.inst(phi).args[position] = this.wide(&mut b, narrow, false);
        }
    }
}

impl Widener {
    fn wide(&self, b: &mut Builder, value: Value, signed: bool) -> Value {
        let (narrow, wide) = (b.ty(value), b.program.legal(b.ty(value)));
        match value {
            _ if narrow == wide => value,
            Value::Inst(id) if id >= self.first_new => {
                let spare = if signed { wide.bits() - narrow.bits() } else { 0 };
                let raised = b.with_constant(BinaryOp::Shl, b.function.insts[id].args[0], spare);
                b.with_constant(BinaryOp::AShr, raised, spare)
            }
            _ => b.resize(value, wide, signed),
        }
    }

    fn compute(&self, b: &mut Builder, inst: &Inst) -> Option<Value> {
        let ty = b.program.legal(inst.ty);
        let signed = match inst.op {
            Op::Binary(op) => matches!(op, BinaryOp::SDiv | BinaryOp::SRem | BinaryOp::AShr),
            Op::Compare(predicate) => is_signed(predicate),
            Op::Cast(op) => matches!(op, CastOp::SExt | CastOp::SiToFp),
            Op::Select | Op::Load => false,
            _ => return None,
        };
        let args: Values = inst.args.iter().map(|&arg| self.wide(b, arg, signed)).collect();
        let value = match inst.op {
            Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt) => b.resize(args[0], ty, signed),
            // Without native 16-bit types a half has no bits of its own, but it can be packed and unpacked.
            Op::Cast(CastOp::Bitcast) if ty == Ty::Half => {
                let float = b.dx(DxOp::LegacyF16ToF32, Ty::Void, Ty::Float, &args);
                b.cast(CastOp::FpTrunc, float, ty)
            }
            Op::Cast(CastOp::Bitcast) => {
                let float = b.cast(CastOp::FpExt, args[0], Ty::Float);
                b.dx(DxOp::LegacyF32ToF16, Ty::Void, I32, &[float])
            }
            op => b.push(op, ty, &args),
        };
        let is_clean = matches!(
            inst.op,
            Op::Select
                | Op::Load
                | Op::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor | BinaryOp::LShr)
                | Op::Cast(CastOp::ZExt)
        );
        Some(if ty == inst.ty || is_clean {
            value
        } else {
            b.with_constant(BinaryOp::And, value, inst.ty.mask() as i64)
        })
    }
}
