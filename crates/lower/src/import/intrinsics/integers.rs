//! Integer intrinsics that DXIL has no single operation for, or has for fewer widths.

use super::*;
use BinaryOp::*;

impl Builder<'_, '_> {
    fn binary_operation(&mut self, op: DxOp, left: Value, right: Value) -> Value {
        let signed = matches!(op, DxOp::IMax | DxOp::IMin);
        self.direct(op, Values::from([left, right]), &[], signed, self.ty(left))
    }

    fn is_negative(&mut self, x: Value) -> Value {
        self.compare(IntPredicate::Slt, x, Value::zero(self.ty(x)))
    }

    /// Gives an `i32`. The operand has at least 32 bits, as its type may have none of its own in a register.
    fn count_bits(&mut self, op: DxOp, x: Value) -> (Value, u32) {
        let wide = if self.ty(x).bits() > 32 { I64 } else { I32 };
        let spare = wide.bits() - self.ty(x).bits();
        let x = self.resize(x, wide, op == DxOp::FirstbitSHi);
        (self.dx(op, wide, I32, &[x]), spare)
    }
}

pub fn absolute(b: &mut Builder, x: &[Value]) -> Value {
    let negated = b.binary(Sub, Value::zero(b.ty(x[0])), x[0]);
    b.binary_operation(DxOp::IMax, x[0], negated)
}

pub fn clamp(b: &mut Builder, x: &[Value], max: DxOp, min: DxOp) -> Value {
    let raised = b.binary_operation(max, x[0], x[1]);
    b.binary_operation(min, raised, x[2])
}

/// Of floats too.
pub fn sign(b: &mut Builder, x: &[Value]) -> Value {
    let (x, zero) = (x[0], Value::zero(b.ty(x[0])));
    let less =
        if b.ty(x).is_float() { Predicate::Float(FloatPredicate::Olt) } else { Predicate::Int(IntPredicate::Slt) };
    order(b, less, x, zero, I32)
}

/// -1, 0 or 1.
fn order(b: &mut Builder, less: Predicate, left: Value, right: Value, ty: Ty) -> Value {
    let [above, below] = [[right, left], [left, right]].map(|args| {
        let holds = b.push(Op::Compare(less), I1, &args);
        b.resize(holds, ty, false)
    });
    b.binary(Sub, above, below)
}

pub fn three_way(this: &mut Importer, call: &Call, signed: bool) -> Option<Values> {
    let less = Predicate::Int(if signed { IntPredicate::Slt } else { IntPredicate::Ult });
    let ty = call.types.first().filter(|ty| ty.is_int())?;
    Some(
        call.args[0]
            .iter()
            .zip(&call.args[1])
            .map(|(&left, &right)| order(&mut this.b, less, left, right, *ty))
            .collect(),
    )
}

pub fn count_ones(b: &mut Builder, x: &[Value]) -> Value {
    let (count, _) = b.count_bits(DxOp::Countbits, x[0]);
    b.resize(count, b.ty(x[0]), false)
}

/// The distance from the top bit, or -1.
pub fn first_high_bit(b: &mut Builder, x: Value, op: DxOp) -> Value {
    let (found, spare) = b.count_bits(op, x);
    let (is_none, own) = (b.equals(found, -1), b.with_constant(Sub, found, spare));
    b.select(is_none, found, own)
}

/// -1, for no bit found, becomes the width.
fn zeros_before(b: &mut Builder, found: Value, ty: Ty) -> Value {
    let zeros = b.binary_operation(DxOp::UMin, found, Value::i32(ty.bits()));
    b.resize(zeros, ty, false)
}

pub fn leading_zeros(b: &mut Builder, x: &[Value]) -> Value {
    let found = first_high_bit(b, x[0], DxOp::FirstbitHi);
    zeros_before(b, found, b.ty(x[0]))
}

pub fn trailing_zeros(b: &mut Builder, x: &[Value]) -> Value {
    let (found, _) = b.count_bits(DxOp::FirstbitLo, x[0]);
    zeros_before(b, found, b.ty(x[0]))
}

pub fn reverse_bits(b: &mut Builder, x: &[Value]) -> Value {
    let (ty, wide) = (b.ty(x[0]), b.program.legal(b.ty(x[0])));
    let extended = b.resize(x[0], wide, false);
    let reversed = b.math(DxOp::Bfrev, &[extended]);
    let lowered = b.with_constant(LShr, reversed, wide.bits() - ty.bits());
    b.resize(lowered, ty, false)
}

pub fn swap_bytes(b: &mut Builder, x: &[Value]) -> Value {
    let mut bytes = b.repack(x, &[I8; 8][..b.ty(x[0]).bytes() as usize]);
    bytes.reverse();
    b.repack(&bytes, &[b.ty(x[0])])[0]
}

pub fn funnel_shift(b: &mut Builder, x: &[Value], left: bool) -> Value {
    let (ty, bits) = (b.ty(x[0]), b.ty(x[0]).bits());
    let count =
        if bits.is_power_of_two() { b.with_constant(And, x[2], bits - 1) } else { b.with_constant(URem, x[2], bits) };
    let rest = b.binary(Sub, Value::int(ty, (bits - 1).into()), count);
    let (near, toward, far, away) = if left { (x[0], Shl, x[1], LShr) } else { (x[1], LShr, x[0], Shl) };
    // Two shifts, as one by the whole width is undefined.
    let (near, far) = (b.binary(toward, near, count), b.with_constant(away, far, 1));
    let far = b.binary(away, far, rest);
    b.binary(Or, near, far)
}

/// The wrapped sum or difference, and whether it wrapped.
pub fn overflowing(b: &mut Builder, x: &[Value], op: BinaryOp, signed: bool) -> [Value; 2] {
    if (op, signed, b.ty(x[0])) == (Add, false, I32) {
        let sum = b.dx(DxOp::UAddc, I32, Ty::Tuple, x);
        return [b.part(sum, 0, I32), b.part(sum, 1, I1)];
    }
    let result = b.binary(op, x[0], x[1]);
    if !signed {
        let predicate = if op == Add { IntPredicate::Ult } else { IntPredicate::Ugt };
        return [result, b.compare(predicate, result, x[0])];
    }
    let (should_cross, crossed) = (b.is_negative(x[1]), if op == Add { IntPredicate::Slt } else { IntPredicate::Sgt });
    let crossed = b.compare(crossed, result, x[0]);
    [result, b.binary(Xor, should_cross, crossed)]
}

pub fn saturating(b: &mut Builder, x: &[Value], op: BinaryOp, signed: bool) -> Value {
    let ([result, wrapped], ty) = (overflowing(b, x, op, signed), b.ty(x[0]));
    let largest = (ty.mask() >> 1) as i64;
    let limit = if signed {
        let was_too_large = b.is_negative(result);
        b.select(was_too_large, Value::int(ty, largest), Value::int(ty, !largest))
    } else {
        Value::int(ty, -i64::from(op == Add))
    };
    b.select(wrapped, limit, result)
}

pub fn overflowing_product(b: &mut Builder, x: &[Value]) -> [Value; 2] {
    let ty = b.ty(x[0]);
    let divisor = b.binary_operation(DxOp::UMax, x[1], Value::int(ty, 1));
    let most = b.binary(UDiv, Value::int(ty, -1), divisor);
    [b.binary(Mul, x[0], x[1]), b.compare(IntPredicate::Ugt, x[0], most)]
}
