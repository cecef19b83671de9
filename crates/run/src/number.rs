//! Scalars as bits of a type.

use dxlens_ir::{Type, sign_extend};
use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind {
    pub bits: u32,
    pub is_float: bool,
}

impl Kind {
    pub const HALF: Kind = Kind { bits: 16, is_float: true };
    pub const FLOAT: Kind = Kind { bits: 32, is_float: true };

    pub const fn int(bits: u32) -> Kind {
        Kind { bits, is_float: false }
    }

    /// Pointers and handles count as 64-bit integers.
    pub fn of(ty: &Type) -> Kind {
        Kind { bits: ty.bits().unwrap_or(64).clamp(1, 64), is_float: ty.is_float() }
    }

    pub fn bytes(self) -> u64 {
        self.bits.div_ceil(8).into()
    }

    pub fn cut(self, value: u64) -> u64 {
        value & u64::MAX >> (64 - self.bits)
    }

    pub fn signed(self, value: u64) -> i64 {
        sign_extend(value, self.bits)
    }

    /// A float as arithmetic reads it.
    pub fn real(self, value: u64) -> f64 {
        match self.bits {
            16 => f16::from_bits(value as u16).to_f64(),
            32 => flush(f32::from_bits(value as u32)).into(),
            _ => f64::from_bits(value),
        }
    }

    /// A float as arithmetic writes it.
    pub fn round(self, value: f64) -> u64 {
        match self.bits {
            16 => f16::from_f64(value).to_bits().into(),
            32 => flush(value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }
}

fn flush(value: f32) -> f32 {
    if value.is_subnormal() { 0f32.copysign(value) } else { value }
}

/// Gives zero out of bounds.
pub fn read(bytes: &[u8], offset: u64, kind: Kind) -> u64 {
    let found = bytes.get(offset as usize..offset.saturating_add(kind.bytes()) as usize).unwrap_or_default();
    kind.cut(found.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
}

/// Does nothing out of bounds.
pub fn write(bytes: &mut [u8], offset: u64, kind: Kind, value: u64) {
    if let Some(found) = bytes.get_mut(offset as usize..offset.saturating_add(kind.bytes()) as usize) {
        found.copy_from_slice(&value.to_le_bytes()[..found.len()]);
    }
}
