//! A pointer as a base plus scaled indices.

use super::*;

/// The most variable indices in one address. More are added up, which keeps every address cheap to read.
const MAX_TERMS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: Value,
    pub constant: i64,
    /// Each index with the bytes that one step of it adds.
    pub terms: SmallVec<(Value, u32), 2>,
}

impl Address {
    pub fn of(function: &Function, pointer: Value) -> Address {
        let mut address = Address { base: pointer, constant: 0, terms: SmallVec::new() };
        while let Some(&Inst { op: Op::Offset(scale), ref args, .. }) = function.definition(address.base) {
            match args[1].defined().signed() {
                Some(index) => address.constant = wrap(address.constant + wrap(index.wrapping_mul(scale.into()))),
                None => address.terms.push((args[1], scale)),
            }
            address.base = args[0];
        }
        address
    }

    pub fn object(&self) -> Option<ObjectId> {
        self.base.object()
    }

    /// The largest power of two that divides the variable part, whatever the indices are.
    pub fn variable_alignment(&self) -> u32 {
        1 << self.terms.iter().fold(1 << 30, |bits, term| bits | term.1).trailing_zeros()
    }

    pub fn plus(&self, bytes: u32) -> Address {
        Address { constant: self.constant + i64::from(bytes), ..self.clone() }
    }
}

/// Addresses have 32 bits.
fn wrap(offset: i64) -> i64 {
    (offset as i32).into()
}

impl Builder<'_, '_> {
    /// The distance from the base in units of a power of two, rounded down.
    pub fn distance(&mut self, address: &Address, unit: u32) -> Value {
        let shift = if address.variable_alignment() >= unit { unit.trailing_zeros() } else { 0 };
        let mut sum = Value::i32(0);
        for &(index, scale) in address.terms.iter().rev() {
            let term = self.with_constant(BinaryOp::Mul, index, scale >> shift);
            sum = self.binary(BinaryOp::Add, sum, term);
        }
        let sum = self.with_constant(BinaryOp::Add, sum, address.constant >> shift);
        self.with_constant(BinaryOp::LShr, sum, unit.trailing_zeros() - shift)
    }

    /// Keeps addresses in one shape: a few variable offsets, then one constant.
    pub(super) fn simplify_offset(&mut self, pointer: Value, index: Value, scale: u32) -> Option<Value> {
        if pointer.is_undef() || scale == 0 || index.defined().bits() == Some(0) {
            return Some(pointer);
        }
        let inner = self.function.definition(pointer).filter(|inner| inner.op == Op::Offset(1));
        let inner = inner.and_then(|inner| Some((inner.args[0], inner.args[1].signed()?)));
        match (index.signed(), inner) {
            (Some(index), _) if scale != 1 => Some(self.advance(pointer, index.wrapping_mul(scale.into()))),
            (Some(bytes), Some((base, more))) => Some(self.advance(base, bytes.wrapping_add(more))),
            (Some(_), None) => None,
            (None, Some((base, bytes))) => {
                let indexed = self.offset(base, index, scale);
                Some(self.advance(indexed, bytes))
            }
            (None, None) => {
                let mut address = Address::of(self.function, pointer);
                if address.terms.len() < MAX_TERMS {
                    return None;
                }
                address.terms.push((index, scale));
                let unit = address.variable_alignment();
                let sum = self.distance(&Address { constant: 0, ..address.clone() }, unit);
                let indexed = self.offset(address.base, sum, unit);
                Some(self.advance(indexed, address.constant))
            }
        }
    }
}
