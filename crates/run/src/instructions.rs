//! LLVM's own instructions.

use crate::Outcome;
use crate::number::{self, Kind};
use crate::shader::Shader;
use crate::thread::{Memory, SHARED, Scalars, Thread};
use dxlens_ir::{AtomicOp, BinaryOp, CastOp, InstId, IntPredicate, Op, Predicate, Value};
use smallvec::SmallVec;

/// One instruction on one thread.
pub struct Step<'a, 'j> {
    pub shader: &'a Shader<'a>,
    pub thread: &'a mut Thread,
    pub memory: &'a mut Memory<'j>,
    pub inst: InstId,
}

impl Step<'_, '_> {
    pub fn run(&mut self) -> Outcome<Scalars> {
        let (shader, inst) = (self.shader, self.shader.body[self.inst]);
        let operands = shader.body.operands(self.inst);
        let arg = |position: usize| operands.get(position).map_or(0, |&operand| shader.scalar(self.thread, operand));
        let (a, b, c) = (arg(0), arg(1), arg(2));
        let kind_of = |operand: Value| shader.kind(shader.type_of(operand));
        let kind = shader.kind(inst.ty);
        if shader.module[inst.ty].is_vector() {
            return Err("vector instructions are not supported".into());
        }
        Ok(SmallVec::from([match inst.op {
            Op::Call(_) => return self.call(),
            Op::Binary(op) => binary(op, kind, a, b),
            Op::Cast(op) => cast(op, kind_of(operands[0]), kind, a),
            Op::Cmp(predicate) => compare(predicate, kind_of(operands[0]), a, b).into(),
            Op::Select => return Ok(shader.value(self.thread, operands[2 - (a & 1) as usize])),
            Op::ExtractValue => shader.value(self.thread, operands[0]).get(b as usize).copied().unwrap_or(0),
            Op::Alloca { .. } => shader.locals[self.inst],
            Op::Gep { source } => shader.address(self.thread, source, operands),
            Op::Load { .. } => self.update(a, kind, &|old| old),
            Op::Store { .. } => self.update(b, kind_of(operands[0]), &|_| a),
            Op::AtomicRmw { op, .. } => self.update(a, kind, &|old| atomic(op, kind, old, b)),
            Op::CmpXchg { .. } => {
                let old = self.update(a, kind_of(operands[1]), &|old| if old == b { c } else { old });
                return Ok(SmallVec::from([old, (old == b).into()]));
            }
            op => return Err(format!("the instruction `{}` is not supported", op.keyword())),
        }]))
    }

    /// Gives the old value.
    fn update(&mut self, pointer: u64, kind: Kind, change: &dyn Fn(u64) -> u64) -> u64 {
        let bytes = if pointer & SHARED == 0 { &mut self.thread.private } else { &mut self.memory.shared };
        let old = number::read(bytes, pointer & !SHARED, kind);
        number::write(bytes, pointer & !SHARED, kind, change(old));
        old
    }
}

pub fn binary(op: BinaryOp, kind: Kind, a: u64, b: u64) -> u64 {
    let (x, y, count) = (i128::from(kind.signed(a)), i128::from(kind.signed(b)), b as u32 % kind.bits);
    kind.cut(match op {
        BinaryOp::FAdd => kind.round(kind.real(a) + kind.real(b)),
        BinaryOp::FSub => kind.round(kind.real(a) - kind.real(b)),
        BinaryOp::FMul => kind.round(kind.real(a) * kind.real(b)),
        BinaryOp::FDiv => kind.round(kind.real(a) / kind.real(b)),
        BinaryOp::FRem => kind.round(kind.real(a) % kind.real(b)),
        BinaryOp::Add => (x + y) as u64,
        BinaryOp::Sub => (x - y) as u64,
        BinaryOp::Mul => (x * y) as u64,
        BinaryOp::SDiv => x.checked_div(y).unwrap_or(-1) as u64,
        BinaryOp::SRem => x.checked_rem(y).unwrap_or(-1) as u64,
        BinaryOp::UDiv => a.checked_div(b).unwrap_or(u64::MAX),
        BinaryOp::URem => a.checked_rem(b).unwrap_or(u64::MAX),
        BinaryOp::AShr => (x >> count) as u64,
        BinaryOp::LShr => a >> count,
        BinaryOp::Shl => a << count,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Or => a | b,
        BinaryOp::And => a & b,
    })
}

pub fn cast(op: CastOp, from: Kind, to: Kind, value: u64) -> u64 {
    let saturate = |low: i128, high: i128| (from.real(value) as i128).clamp(low, high - 1) as u64;
    let to_float = |value: i128| to.round(if to == Kind::FLOAT { (value as f32).into() } else { value as f64 });
    to.cut(match op {
        CastOp::SExt => from.signed(value) as u64,
        CastOp::FpToUi => saturate(0, 1 << to.bits),
        CastOp::FpToSi => saturate(-1 << (to.bits - 1), 1 << (to.bits - 1)),
        CastOp::UiToFp => to_float(value.into()),
        CastOp::SiToFp => to_float(from.signed(value).into()),
        CastOp::FpExt | CastOp::FpTrunc => to.round(from.real(value)),
        _ => value,
    })
}

fn compare(predicate: Predicate, kind: Kind, a: u64, b: u64) -> bool {
    let (x, y) = (kind.signed(a), kind.signed(b));
    match predicate {
        Predicate::Float(predicate) => {
            let (x, y) = (kind.real(a), kind.real(b));
            let outcomes = [x == y, x > y, x < y, x.is_nan() || y.is_nan()];
            (0..4).any(|bit| outcomes[bit] && predicate as u8 >> bit & 1 != 0)
        }
        Predicate::Int(predicate) => {
            let outcomes = [a == b, a != b, a > b, a >= b, a < b, a <= b, x > y, x >= y, x < y, x <= y];
            outcomes[predicate as usize - IntPredicate::Eq as usize]
        }
    }
}

pub fn atomic(op: AtomicOp, kind: Kind, old: u64, value: u64) -> u64 {
    kind.cut(match op {
        AtomicOp::Add => old.wrapping_add(value),
        AtomicOp::Sub => old.wrapping_sub(value),
        AtomicOp::And => old & value,
        AtomicOp::Nand => !(old & value),
        AtomicOp::Or => old | value,
        AtomicOp::Xor => old ^ value,
        AtomicOp::Max => kind.signed(old).max(kind.signed(value)) as u64,
        AtomicOp::Min => kind.signed(old).min(kind.signed(value)) as u64,
        AtomicOp::UMax => old.max(value),
        AtomicOp::UMin => old.min(value),
        _ => value,
    })
}
