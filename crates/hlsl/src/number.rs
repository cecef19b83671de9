//! Scalar constants and their arithmetic.

use crate::token::Kind;

/// The range of a constant; a later one wins where two meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Domain {
    Bool,
    /// An integer literal without a suffix: 64 bits wide until it meets a typed operand.
    Literal,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Int64,
    Uint64,
    Float32,
    Float64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    pub domain: Domain,
    /// An integer extended to 64 bits, or the bits of an `f64`.
    bits: u64,
}

impl Number {
    pub const ZERO: Number = Number { domain: Domain::Literal, bits: 0 };

    /// An integer, wrapped into its domain.
    pub fn new(domain: Domain, value: i128) -> Number {
        let bits = match domain {
            Domain::Bool => u64::from(value != 0),
            Domain::Int16 => value as i16 as u64,
            Domain::Uint16 => value as u16 as u64,
            Domain::Int32 => value as i32 as u64,
            Domain::Uint32 => value as u32 as u64,
            Domain::Literal | Domain::Int64 | Domain::Uint64 => value as u64,
            Domain::Float32 | Domain::Float64 => return Number::float(domain, value as f64),
        };
        Number { domain, bits }
    }

    pub fn float(domain: Domain, value: f64) -> Number {
        let rounded = if domain == Domain::Float32 { f64::from(value as f32) } else { value };
        Number { domain, bits: rounded.to_bits() }
    }

    pub fn boolean(value: bool) -> Number {
        Number { domain: Domain::Bool, bits: u64::from(value) }
    }

    /// The value, unless it is floating-point.
    pub fn integer(self) -> Option<i128> {
        match self.domain {
            Domain::Float32 | Domain::Float64 => None,
            Domain::Uint64 => Some(i128::from(self.bits)),
            _ => Some(i128::from(self.bits as i64)),
        }
    }

    pub fn real(self) -> f64 {
        self.integer().map_or(f64::from_bits(self.bits), |value| value as f64)
    }

    pub fn is_true(self) -> bool {
        self.real() != 0.0
    }

    pub fn converted(self, domain: Domain) -> Number {
        match (self.integer(), domain) {
            (_, Domain::Bool) => Number::boolean(self.is_true()),
            (_, Domain::Float32 | Domain::Float64) => Number::float(domain, self.real()),
            (integer, _) => Number::new(domain, integer.unwrap_or_else(|| self.real() as i128)),
        }
    }

    /// The same integer in 64 bits, as the preprocessor computes.
    pub fn widened(self) -> Number {
        let is_unsigned = matches!(self.domain, Domain::Uint32 | Domain::Uint64);
        self.converted(if is_unsigned { Domain::Uint64 } else { Domain::Int64 })
    }

    pub fn unary(operator: Kind, operand: Number) -> Option<Number> {
        let domain = operand.domain.max(Domain::Literal);
        Some(match (operator, operand.integer()) {
            (Kind::Plus, _) => operand,
            (Kind::Not, _) => Number::boolean(!operand.is_true()),
            (Kind::Minus, Some(value)) => Number::new(domain, -value),
            (Kind::Minus, None) => Number::float(domain, -operand.real()),
            (Kind::Tilde, Some(value)) => Number::new(domain, !value),
            _ => return None,
        })
    }

    /// `None` where the result is not defined, as for an integer divided by zero.
    pub fn binary(operator: Kind, left: Number, right: Number) -> Option<Number> {
        let is_shift = matches!(operator, Kind::ShiftLeft | Kind::ShiftRight);
        let domain = if is_shift { left.domain } else { left.domain.max(right.domain) }.max(Domain::Literal);
        let (left, right) = (left.converted(domain), if is_shift { right } else { right.converted(domain) });
        let integers = left.integer().zip(right.integer());
        let order = integers.map_or_else(|| left.real().partial_cmp(&right.real()), |(a, b)| Some(a.cmp(&b)));
        Some(Number::boolean(match operator {
            Kind::AndAnd => left.is_true() && right.is_true(),
            Kind::OrOr => left.is_true() || right.is_true(),
            Kind::Equal => order.is_some_and(|order| order.is_eq()),
            Kind::NotEqual => order.is_none_or(|order| order.is_ne()),
            Kind::Less => order.is_some_and(|order| order.is_lt()),
            Kind::LessEqual => order.is_some_and(|order| order.is_le()),
            Kind::Greater => order.is_some_and(|order| order.is_gt()),
            Kind::GreaterEqual => order.is_some_and(|order| order.is_ge()),
            _ => {
                return match integers {
                    Some((a, b)) => Some(Number::new(domain, integer_arithmetic(operator, a, b, domain)?)),
                    None => Some(Number::float(domain, float_arithmetic(operator, left.real(), right.real())?)),
                };
            }
        }))
    }
}

fn integer_arithmetic(operator: Kind, a: i128, b: i128, domain: Domain) -> Option<i128> {
    let shift_mask = if matches!(domain, Domain::Literal | Domain::Int64 | Domain::Uint64) { 63 } else { 31 };
    Some(match operator {
        Kind::Plus => a + b,
        Kind::Minus => a - b,
        Kind::Star => a.wrapping_mul(b),
        Kind::Slash => a.checked_div(b)?,
        Kind::Percent => a.checked_rem(b)?,
        Kind::And => a & b,
        Kind::Or => a | b,
        Kind::Xor => a ^ b,
        Kind::ShiftLeft => a << (b & shift_mask),
        Kind::ShiftRight => a >> (b & shift_mask),
        _ => return None,
    })
}

fn float_arithmetic(operator: Kind, a: f64, b: f64) -> Option<f64> {
    Some(match operator {
        Kind::Plus => a + b,
        Kind::Minus => a - b,
        Kind::Star => a * b,
        Kind::Slash => a / b,
        Kind::Percent => a % b,
        _ => return None,
    })
}
