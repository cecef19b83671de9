//! Reads the bits of some values as another type, as `bitcast` and memory do.

use super::*;

/// A value with the position of its lowest bit.
pub type Piece = (u64, Value);

impl Builder<'_, '_> {
    /// The value of type `ty` that starts at bit `start` of the pieces, which are in order. Gaps are zero.
    pub fn assemble(&mut self, pieces: &[Piece], start: u64, ty: Ty) -> Value {
        let end = start + u64::from(ty.bits());
        let first = pieces.partition_point(|&(at, value)| at + u64::from(self.ty(value).bits()) <= start);
        let pieces = &pieces[first..];
        let pieces = &pieces[..pieces.partition_point(|&(at, _)| at < end)];
        match *pieces {
            [(at, value)] if at == start && self.ty(value).bits() == ty.bits() => self.cast(CastOp::Bitcast, value, ty),
            _ if pieces.iter().all(|piece| piece.1.is_undef()) => Value::Undef(ty),
            // Doubles are taken apart and put together without 64-bit integers, which a device may lack.
            _ if ty == Ty::Double => {
                let halves = [self.assemble(pieces, start, I32), self.assemble(pieces, start + 32, I32)];
                self.dx(DxOp::MakeDouble, ty, ty, &halves.map(Value::defined))
            }
            [(at, value)] if self.ty(value) == Ty::Double => {
                let halves = self.dx(DxOp::SplitDouble, Ty::Double, Ty::Tuple, &[value]);
                let halves = [(at, self.part(halves, 0, I32)), (at + 32, self.part(halves, 1, I32))];
                self.assemble(&halves, start, ty)
            }
            _ => {
                let whole = Ty::int(ty.bits());
                let mut bits = Value::zero(whole);
                for &(at, value) in pieces {
                    let value = self.cast(CastOp::Bitcast, value, Ty::int(self.ty(value).bits()));
                    let value = self.with_constant(BinaryOp::LShr, value, start.saturating_sub(at) as i64);
                    let value = self.resize(value, whole, false);
                    let value = self.with_constant(BinaryOp::Shl, value, at.saturating_sub(start) as i64);
                    bits = self.binary(BinaryOp::Or, bits, value);
                }
                self.cast(CastOp::Bitcast, bits, ty)
            }
        }
    }

    /// The same bits, lowest first, cut into values of other types.
    pub fn repack(&mut self, values: &[Value], types: &[Ty]) -> Values {
        let mut pieces = Vec::with_capacity(values.len());
        let mut at = 0;
        for &value in values {
            pieces.push((at, value));
            at += u64::from(self.ty(value).bits());
        }
        at = 0;
        let next = |&ty: &Ty| {
            at += u64::from(ty.bits());
            self.assemble(&pieces, at - u64::from(ty.bits()), ty)
        };
        types.iter().map(next).collect()
    }
}

/// A value that already holds the bits of `value` from `low` up, as an integer of type `ty`.
pub(super) fn existing_slice(function: &Function, value: Value, low: u32, ty: Ty, depth: u32) -> Option<Value> {
    let (high, width) = (low + ty.bits(), function.ty(value).bits());
    if high > width {
        return None;
    }
    if function.ty(value) == ty {
        return Some(value);
    }
    if let Some(bits) = value.bits() {
        return Some(Value::int(ty, (bits >> low) as i64));
    }
    let inst = function.definition(value).filter(|_| depth > 0)?;
    let slice = |arg: usize, low: u32| existing_slice(function, inst.args[arg], low, ty, depth - 1);
    let shift = || inst.args[1].bits().filter(|&shift| shift < 64).map(|shift| shift as u32);
    let zero = Value::zero(ty);
    match inst.op {
        Op::Cast(CastOp::ZExt) if low >= function.ty(inst.args[0]).bits() => Some(zero),
        Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc) => slice(0, low),
        Op::Binary(BinaryOp::LShr) => slice(0, low + shift()?),
        Op::Binary(BinaryOp::Shl) if high <= shift()? => Some(zero),
        Op::Binary(BinaryOp::Shl) => slice(0, low.checked_sub(shift()?)?),
        Op::Binary(BinaryOp::Or) => match (slice(0, low)?, slice(1, low)?) {
            (only, none) | (none, only) if none == zero => Some(only),
            _ => None,
        },
        Op::Binary(BinaryOp::And) => match slice(1, low)?.signed()? {
            0 => Some(zero),
            -1 => slice(0, low),
            _ => None,
        },
        _ => None,
    }
}
