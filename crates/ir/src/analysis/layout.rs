//! Sizes, alignments and offsets under a `target datalayout`.

use std::cell::RefCell;
use std::rc::Rc;

use dxlens_base::IdMap;

use crate::{Dialect, Module, Type, TypeId};

/// Answers are `None` for a type without a size, or one too large for 64 bits. They are cached, so keep one layout for
/// one module.
#[derive(Clone, Debug)]
pub struct DataLayout {
    /// The letter, width in bits and alignment in bytes of each rule; later ones win.
    rules: Vec<(u8, u64, u64)>,
    pointer_bytes: u64,
    /// Whether vectors are aligned as their elements are.
    element_aligned_vectors: bool,
    cache: RefCell<IdMap<TypeId, Option<Option<Measure>>>>,
}

#[derive(Clone, Debug)]
struct Measure {
    bits: u64,
    align: u64,
    offsets: Option<Rc<[u64]>>,
}

impl DataLayout {
    /// Reads a layout string, such as `module.data_layout`, passing over what it does not understand.
    pub fn new(text: &str) -> DataLayout {
        let defaults = [(b'p', 0, 8), (b'i', 1, 1), (b'i', 8, 1), (b'i', 16, 2), (b'i', 32, 4), (b'i', 64, 4)];
        let mut layout = DataLayout {
            rules: Vec::with_capacity(24),
            pointer_bytes: 8,
            element_aligned_vectors: false,
            cache: RefCell::default(),
        };
        layout.rules.extend(defaults);
        for item in items(text) {
            match parse_item(item) {
                _ if item == b"ve" => layout.element_aligned_vectors = true,
                Some((b'p', [0, size, align])) => {
                    layout.pointer_bytes = size / 8;
                    layout.rules.push((b'p', 0, (align / 8).max(1)));
                }
                Some((letter @ (b'i' | b'f' | b'v' | b'a'), [bits, align, _])) => {
                    layout.rules.push((letter, bits, (align / 8).max(1)))
                }
                _ => {}
            }
        }
        layout
    }

    /// Whether each item of a layout string has a letter that LLVM knows, and numbers that make sense for it.
    pub fn is_well_formed(text: &str) -> bool {
        let is_alignment = |bits: u64| bits == 0 || (bits >= 8 && bits.is_power_of_two());
        let is_item = |item: &[u8]| match parse_item(item) {
            Some((b'p', [_, size, align])) => size > 0 && size % 8 == 0 && is_alignment(align),
            Some((b'i' | b'f' | b'v' | b'a', [_, align, _])) => is_alignment(align),
            _ => item == b"ve" || item.first().is_some_and(|letter| b"eEmnsSAGPF".contains(letter)),
        };
        text.is_empty() || items(text).all(is_item)
    }

    /// The distance between elements of an array of `ty`: LLVM's allocation size.
    pub fn size(&self, module: &Module, ty: TypeId) -> Option<u64> {
        let measure = self.measure(module, ty)?;
        measure.bits.div_ceil(8).checked_next_multiple_of(measure.align)
    }

    /// The bytes that a store writes.
    pub fn store_size(&self, module: &Module, ty: TypeId) -> Option<u64> {
        Some(self.size_in_bits(module, ty)?.div_ceil(8))
    }

    pub fn size_in_bits(&self, module: &Module, ty: TypeId) -> Option<u64> {
        Some(self.measure(module, ty)?.bits)
    }

    pub fn align(&self, module: &Module, ty: TypeId) -> Option<u64> {
        Some(self.measure(module, ty)?.align)
    }

    /// Where a struct's field, or an array's or a vector's element, starts.
    pub fn offset(&self, module: &Module, ty: TypeId, index: u64) -> Option<u64> {
        match &module[ty] {
            Type::Struct(_) => self.measure(module, ty)?.offsets?.get(usize::try_from(index).ok()?).copied(),
            other => self.size(module, other.element(0)?)?.checked_mul(index),
        }
    }

    fn measure(&self, module: &Module, ty: TypeId) -> Option<Measure> {
        if let Some(known) = &self.cache.borrow()[ty] {
            return known.clone();
        }
        let measure = self.compute(module, ty);
        self.cache.borrow_mut()[ty] = Some(measure.clone());
        measure
    }

    fn compute(&self, module: &Module, ty: TypeId) -> Option<Measure> {
        let natural = |bits: u64| bits.div_ceil(8).next_power_of_two();
        let (bits, align) = match &module[ty] {
            Type::Int(bits) => (u64::from(*bits), self.int_align(u64::from(*bits))?),
            Type::Ptr { .. } => (self.pointer_bytes * 8, self.rule(b'p', 0)?),
            Type::Array { len, element } => self.repeat(module, *element, *len)?,
            // DXC lays a vector out as an array, whatever the rules say.
            Type::Vector { len, element } if module.dialect() == Dialect::Dxc => {
                self.repeat(module, *element, (*len).into())?
            }
            Type::Vector { len, element } => {
                let (padded, element_align) = self.repeat(module, *element, (*len).into())?;
                let fallback = if self.element_aligned_vectors { element_align } else { natural(padded) };
                let bits = self.size_in_bits(module, *element)? * u64::from(*len);
                (bits, self.rule(b'v', bits).unwrap_or(fallback))
            }
            Type::Struct(ty) if !ty.opaque => return self.compute_struct(module, &ty.fields, ty.packed),
            Type::Target(ty) if &module[ty.name] == "dx.Padding" => (u64::from(*ty.ints.first()?) * 8, 1),
            Type::Target(_) => return self.measure(module, TypeId::PTR),
            other => {
                let bits = u64::from(other.bits()?);
                (bits, self.rule(b'f', bits).unwrap_or(natural(bits)))
            }
        };
        Some(Measure { bits, align, offsets: None })
    }

    /// The bits and the alignment of an array.
    fn repeat(&self, module: &Module, element: TypeId, len: u64) -> Option<(u64, u64)> {
        Some((self.size(module, element)?.checked_mul(len)?.checked_mul(8)?, self.align(module, element)?))
    }

    fn compute_struct(&self, module: &Module, fields: &[TypeId], packed: bool) -> Option<Measure> {
        let (mut end, mut align, mut offsets) = (0u64, 1, Vec::new());
        for &field in fields {
            let field_align = if packed { 1 } else { self.align(module, field)? };
            let offset = end.checked_next_multiple_of(field_align)?;
            offsets.push(offset);
            (end, align) = (offset.checked_add(self.size(module, field)?)?, align.max(field_align));
        }
        let bits = end.checked_next_multiple_of(align)?.checked_mul(8)?;
        let least = if packed { 1 } else { self.rule(b'a', 0).unwrap_or(1) };
        Some(Measure { bits, align: align.max(least), offsets: Some(offsets.into()) })
    }

    fn rule(&self, letter: u8, bits: u64) -> Option<u64> {
        self.rules.iter().rev().find(|rule| (rule.0, rule.1) == (letter, bits)).map(|rule| rule.2)
    }

    /// The rule for the narrowest integer that is wide enough, or else for the widest.
    fn int_align(&self, bits: u64) -> Option<u64> {
        let widths = || self.rules.iter().filter(|rule| rule.0 == b'i').map(|rule| rule.1);
        self.rule(b'i', widths().filter(|&width| width >= bits).min().or(widths().max())?)
    }
}

fn items(text: &str) -> impl Iterator<Item = &[u8]> {
    text.as_bytes().split(|&byte| byte == b'-')
}

/// The letter of an item such as `p:32:32`, and its first three numbers. One that is left out is zero.
fn parse_item(item: &[u8]) -> Option<(u8, [u64; 3])> {
    let ((&letter, rest), mut numbers) = (item.split_first()?, [0u32; 3]);
    for (number, digits) in numbers.iter_mut().zip(rest.split(|&byte| byte == b':')) {
        for &digit in digits {
            *number = number.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?)?;
        }
    }
    Some((letter, numbers.map(u64::from)))
}
