//! Arithmetic on constants, which are bits of a type.

use super::{BinaryOp, CastOp, IntPredicate, Predicate, Ty};
use half::f16;
use std::cmp::Ordering;

pub fn signed(ty: Ty, bits: u64) -> i64 {
    let spare = (64 - ty.bits()) % 64;
    (bits << spare) as i64 >> spare
}

pub fn float(ty: Ty, bits: u64) -> f64 {
    match ty {
        Ty::Half => f16::from_bits(bits as u16).to_f64(),
        Ty::Float => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

pub fn float_bits(ty: Ty, value: f64) -> u64 {
    match ty {
        Ty::Half => f16::from_f64(value).to_bits().into(),
        Ty::Float => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

/// Division by zero gives all ones, as on a GPU.
pub fn binary(op: BinaryOp, ty: Ty, a: u64, b: u64) -> u64 {
    let (x, y) = (signed(ty, a), signed(ty, b));
    let shift = b % u64::from(ty.bits().max(1));
    let real = |op: fn(f64, f64) -> f64| float_bits(ty, op(float(ty, a), float(ty, b)));
    let bits = match op {
        BinaryOp::UDiv | BinaryOp::URem | BinaryOp::SDiv | BinaryOp::SRem if b == 0 => u64::MAX,
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::UDiv => a / b,
        BinaryOp::URem => a % b,
        BinaryOp::SDiv => x.wrapping_div(y) as u64,
        BinaryOp::SRem => x.wrapping_rem(y) as u64,
        BinaryOp::Shl => a << shift,
        BinaryOp::LShr => a >> shift,
        BinaryOp::AShr => (x >> shift) as u64,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::FAdd => real(|a, b| a + b),
        BinaryOp::FSub => real(|a, b| a - b),
        BinaryOp::FMul => real(|a, b| a * b),
        BinaryOp::FDiv => real(|a, b| a / b),
        BinaryOp::FRem => real(|a, b| a % b),
    };
    bits & ty.mask()
}

pub fn is_signed(predicate: Predicate) -> bool {
    matches!(predicate, Predicate::Int(predicate) if predicate >= IntPredicate::Sgt)
}

pub fn compare(predicate: Predicate, ty: Ty, a: u64, b: u64) -> bool {
    let order = if is_signed(predicate) { signed(ty, a).cmp(&signed(ty, b)) } else { a.cmp(&b) };
    let predicate = match predicate {
        Predicate::Int(predicate) => predicate,
        // A float predicate's number has one bit for each outcome that it accepts.
        Predicate::Float(predicate) => {
            let outcome = match float(ty, a).partial_cmp(&float(ty, b)) {
                Some(Ordering::Equal) => 1,
                Some(Ordering::Greater) => 2,
                Some(Ordering::Less) => 4,
                None => 8,
            };
            return predicate as u8 & outcome != 0;
        }
    };
    match predicate {
        IntPredicate::Ugt | IntPredicate::Sgt => order.is_gt(),
        IntPredicate::Uge | IntPredicate::Sge => order.is_ge(),
        IntPredicate::Ult | IntPredicate::Slt => order.is_lt(),
        IntPredicate::Ule | IntPredicate::Sle => order.is_le(),
        IntPredicate::Ne => order.is_ne(),
        IntPredicate::Eq => order.is_eq(),
    }
}

pub fn cast(op: CastOp, from: Ty, to: Ty, bits: u64) -> u64 {
    let largest = (to.mask() >> 1) as i64;
    let bits = match op {
        CastOp::SExt => signed(from, bits) as u64,
        CastOp::FpTrunc | CastOp::FpExt => float_bits(to, float(from, bits)),
        CastOp::FpToUi => (float(from, bits) as u64).min(to.mask()),
        CastOp::FpToSi => (float(from, bits) as i64).clamp(!largest, largest) as u64,
        // Going through a double would round twice.
        CastOp::UiToFp if to == Ty::Float => (bits as f32).to_bits().into(),
        CastOp::SiToFp if to == Ty::Float => (signed(from, bits) as f32).to_bits().into(),
        CastOp::UiToFp => float_bits(to, bits as f64),
        CastOp::SiToFp => float_bits(to, signed(from, bits) as f64),
        _ => bits,
    };
    bits & to.mask()
}
