//! Floating-point intrinsics that DXIL has no single operation for.

use super::*;
use BinaryOp::*;
use std::f64::consts::{FRAC_PI_2, PI};

/// LLVM's bits for classes of values: NaNs, then from negative infinity to negative zero, and on up to infinity.
pub const NAN: u64 = 0b11;
pub const INFINITE: u64 = 1 << 2 | 1 << 9;

impl Builder<'_, '_> {
    pub fn negate(&mut self, x: Value) -> Value {
        self.binary(FSub, Value::float(self.ty(x), -0.0), x)
    }

    fn with_float(&mut self, op: BinaryOp, x: Value, constant: f64) -> Value {
        self.binary(op, x, Value::float(self.ty(x), constant))
    }

    fn against_zero(&mut self, predicate: FloatPredicate, x: Value) -> Value {
        self.compare_floats(predicate, x, Value::zero(self.ty(x)))
    }

    /// The word that holds the sign and the exponent, with the sign on top, and the word below it.
    fn float_words(&mut self, x: Value) -> [Value; 2] {
        let shift = 64 - u64::from(self.ty(x).bits());
        [32, 0].map(|start| self.assemble(&[(shift, x)], start, I32).defined())
    }
}

pub fn scale(b: &mut Builder, x: Value, factor: f64) -> Value {
    b.with_float(FMul, x, factor)
}

pub fn exponential(b: &mut Builder, x: Value, log2_of_base: f64) -> Value {
    let exponent = scale(b, x, log2_of_base);
    b.math(DxOp::Exp, &[exponent])
}

pub fn logarithm(b: &mut Builder, x: Value, log_of_2: f64) -> Value {
    let log2 = b.math(DxOp::Log, &[x]);
    scale(b, log2, log_of_2)
}

pub fn power(b: &mut Builder, x: &[Value]) -> Value {
    let log2 = b.math(DxOp::Log, &x[..1]);
    let exponent = b.binary(FMul, log2, x[1]);
    b.math(DxOp::Exp, &[exponent])
}

/// By squaring, which unlike a logarithm also serves a negative base.
pub fn integer_power(b: &mut Builder, x: &[Value]) -> Value {
    let one = Value::float(b.ty(x[0]), 1.0);
    let exponent = b.resize(x[1], I32, true);
    let magnitude = integers::absolute(b, &[exponent]);
    let steps = magnitude.bits().map_or(32, |bits| 64 - bits.leading_zeros());
    let (mut square, mut product) = (x[0], one);
    for step in 0..steps {
        let bit = b.with_constant(And, magnitude, 1i64 << step);
        let is_clear = b.equals(bit, 0);
        let times = if product == one { square } else { b.binary(FMul, product, square) };
        product = b.select(is_clear, product, times);
        square = b.binary(FMul, square, square);
    }
    let (is_negative, reciprocal) =
        (b.compare(IntPredicate::Slt, exponent, Value::i32(0)), b.binary(FDiv, one, product));
    b.select(is_negative, reciprocal, product)
}

pub fn ldexp(b: &mut Builder, x: &[Value]) -> Value {
    // In two steps, as the whole factor may be out of range when the result is not.
    let first = b.with_constant(AShr, x[1], 1);
    [first, b.binary(Sub, x[1], first)].into_iter().fold(x[0], |value, exponent| {
        let exponent = b.cast(CastOp::SiToFp, exponent, b.ty(value));
        let factor = b.math(DxOp::Exp, &[exponent]);
        b.binary(FMul, value, factor)
    })
}

pub fn atan2(b: &mut Builder, args: &[Value]) -> Value {
    let (y, x, ty) = (args[0], args[1], b.ty(args[0]));
    let ratio = b.binary(FDiv, y, x);
    let angle = b.math(DxOp::Atan, &[ratio]);
    let is_below = b.against_zero(FloatPredicate::Olt, y);
    let mut signed = |angle: f64| b.select(is_below, Value::float(ty, -angle), Value::float(ty, angle));
    let (half_turn, quarter_turn) = (signed(PI), signed(FRAC_PI_2));
    let (is_left, turned) = (b.against_zero(FloatPredicate::Olt, x), b.binary(FAdd, angle, half_turn));
    let (is_upright, angle) = (b.against_zero(FloatPredicate::Oeq, x), b.select(is_left, turned, angle));
    b.select(is_upright, quarter_turn, angle)
}

pub fn copy_sign(b: &mut Builder, x: &[Value]) -> Value {
    let [top, _] = b.float_words(x[1]);
    let (is_negative, magnitude) = (b.compare(IntPredicate::Slt, top, Value::i32(0)), b.math(DxOp::FAbs, &x[..1]));
    let negative = b.negate(magnitude);
    b.select(is_negative, negative, magnitude)
}

/// Rounds halves away from zero.
pub fn round_away(b: &mut Builder, x: &[Value]) -> Value {
    let whole = b.math(DxOp::RoundZ, x);
    let fraction = b.binary(FSub, x[0], whole);
    let (distance, doubled) = (b.math(DxOp::FAbs, &[fraction]), scale(b, fraction, 2.0));
    let is_far = b.compare_floats(FloatPredicate::Oge, distance, Value::float(b.ty(whole), 0.5));
    let step = b.math(DxOp::RoundZ, &[doubled]);
    let further = b.binary(FAdd, whole, step);
    b.select(is_far, further, whole)
}

pub fn lerp(b: &mut Builder, x: &[Value]) -> Value {
    let span = b.binary(FSub, x[1], x[0]);
    let part = b.binary(FMul, x[2], span);
    b.binary(FAdd, x[0], part)
}

pub fn step(b: &mut Builder, x: &[Value]) -> Value {
    let (is_before, ty) = (b.compare_floats(FloatPredicate::Olt, x[1], x[0]), b.ty(x[0]));
    b.select(is_before, Value::zero(ty), Value::float(ty, 1.0))
}

pub fn make_double(b: &mut Builder, x: &[Value]) -> Value {
    b.repack(x, &[Ty::Double])[0]
}

pub fn split_double(b: &mut Builder, x: &[Value]) -> [Value; 2] {
    let [high, low] = b.float_words(x[0]);
    [low, high]
}

pub fn classify(this: &mut Importer, call: &Call) -> Option<Values> {
    let classes = call.scalar(1)?.bits()?;
    Some(call.args[0].iter().map(|x| is_in_classes(&mut this.b, x.defined(), classes)).collect())
}

pub fn is_in_classes(b: &mut Builder, x: Value, classes: u64) -> Value {
    let ty = b.ty(x);
    if ty != Ty::Double && matches!(classes, NAN | INFINITE) {
        // Drivers need not have the overload for half before shader model 6.9.
        let x = b.cast(CastOp::FpExt, x, Ty::Float);
        return b.dx(if classes == NAN { DxOp::IsNaN } else { DxOp::IsInf }, Ty::Float, I1, &[x]);
    }
    // With the low word folded into its last bit, the top word orders all values of one sign.
    let [top, low] = b.float_words(x);
    let has_low = b.compare(IntPredicate::Ne, low, Value::i32(0));
    let sticky = b.resize(has_low, I32, false);
    let word = b.binary(Or, top, sticky);
    let normal: i64 = 1
        << match ty {
            Ty::Half => 26,
            Ty::Float => 23,
            _ => 20,
        };
    let (sign, infinity) = (1 << 31, (1 << 31) - normal);
    let starts = [0, 1, normal, infinity, infinity + 1, infinity + normal / 2, sign];
    let class_bits = [[6, 7, 8, 9, 0, 1], [5, 4, 3, 2, 0, 1]];
    let mut is_in = Value::zero(I1);
    for (base, bits) in [0, sign].into_iter().zip(class_bits) {
        for (range, _) in starts.windows(2).zip(bits).filter(|(_, bit)| classes >> bit & 1 != 0) {
            let past_start = b.with_constant(Sub, word, base + range[0]);
            let is_within = b.compare(IntPredicate::Ult, past_start, Value::i32(range[1] - range[0]));
            is_in = b.binary(Or, is_in, is_within);
        }
    }
    is_in
}
