//! Halves and floats are spelt as doubles. These conversions keep a NaN's payload, which casts may not.

use crate::{ForeignType, TypeId};

const DOUBLE_FRACTION: u32 = 52;
const DOUBLE_EXPONENT: u64 = 0x7FF << DOUBLE_FRACTION;

/// The bits of the double that equals a float.
pub fn widen(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    u64::from(bits >> 31) << 63 | DOUBLE_EXPONENT | u64::from(bits & 0x7F_FFFF) << 29
}

/// The bits of the half, float or double nearest to a double, and whether the two are equal.
pub fn narrow(bits: u64, ty: TypeId) -> (u64, bool) {
    let value = f64::from_bits(bits);
    let (width, fraction, narrowed, back) = match ty {
        TypeId::HALF => {
            let half = half::f16::from_f64(value);
            (16, 10, half.to_bits().into(), half.to_f64())
        }
        TypeId::FLOAT => (32, 23, (value as f32).to_bits().into(), f64::from(value as f32)),
        _ => return (bits, true),
    };
    if !value.is_nan() {
        return (narrowed, back == value);
    }
    let dropped = DOUBLE_FRACTION - fraction;
    ((bits >> 63) << (width - 1) | (bits >> dropped) & ((1 << (width - 1)) - 1), bits.trailing_zeros() >= dropped)
}

/// The bits of an infinity, or of a NaN if there is a payload. `quiet` sets the payload's top bit.
pub fn non_finite(ty: TypeId, negative: bool, quiet: bool, payload: u64) -> u64 {
    let (width, fraction) = match ty {
        TypeId::HALF => (16, 10),
        TypeId::FLOAT => (32, 23),
        _ => (64, DOUBLE_FRACTION),
    };
    let exponent = ((1u64 << (width - 1)) - 1) >> fraction << fraction;
    u64::from(negative) << (width - 1) | exponent | u64::from(quiet) << (fraction - 1) | payload & ((1 << fraction) - 1)
}

/// How a float of another target is spelt: a prefix, then each word's index and number of hexadecimal digits.
pub fn foreign_spelling(ty: ForeignType) -> (&'static str, &'static [(usize, usize)]) {
    match ty {
        ForeignType::X86Fp80 => ("0xK", &[(1, 4), (0, 16)]),
        ForeignType::Fp128 => ("0xL", &[(0, 16), (1, 16)]),
        ForeignType::PpcFp128 => ("0xM", &[(0, 16), (1, 16)]),
        ForeignType::BFloat | ForeignType::X86Mmx => ("0xR", &[(0, 4)]),
    }
}

pub fn foreign_words(text: &str, ty: ForeignType) -> Option<[u64; 2]> {
    let (prefix, pieces) = foreign_spelling(ty);
    let (mut rest, mut words) = (text.strip_prefix(prefix)?, [0; 2]);
    for &(word, len) in pieces {
        let (digits, after) = rest.split_at_checked(len)?;
        (words[word], rest) = (u64::from_str_radix(digits, 16).ok()?, after);
    }
    rest.is_empty().then_some(words)
}

/// Turns a number of several words, low first, into its two's complement.
pub fn negate_words(words: &mut [u64]) {
    let mut carry = true;
    for word in words {
        (*word, carry) = (!*word).overflowing_add(carry.into());
    }
}
