//! Flat records, declared once as tables of fields that one engine reads, writes, annotates and prints.

mod float;
mod names;
mod reader;

pub(crate) use float::{parse_float, spell_float};
pub(crate) use names::Names::{self, Spec, Words};
pub(crate) use reader::{Reader, word_at, words_of};

/// The values of a record, in the order of its table.
pub(crate) type Values = [u32; 36];

/// A reference to nothing.
pub(crate) const NULL: u32 = u32::MAX;

/// How a value is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Format {
    Decimal,
    Hex,
    /// A version, which obj2yaml shows as no more than the newest that it knows.
    Version {
        llvm: u8,
    },
    /// All ones is shown as -1.
    Count,
    Float,
    Bool,
    /// One bit for each of x, y, z and w.
    Mask,
    /// Four numbers of one byte each.
    Quad,
    /// An enum that YAML spells by name.
    Named(&'static Names),
    /// An enum that YAML spells by number.
    Numbered(&'static Names),
    /// An enum that LLVM 21 spells by number and LLVM 22 by name.
    Renamed(&'static Names),
    /// Bits that YAML spells as one number.
    Flags(&'static Names),
    /// Bits that YAML spells as a key for each one that is set.
    FlagKeys(&'static Names),
    /// Bits that YAML spells as a mapping of them all.
    FlagMap(&'static Names),
    /// The number of a row in another table.
    Row,
    /// An offset into the string pool.
    Text,
    /// An offset into the pool of index arrays.
    Indices,
    /// The same, for an array of string offsets.
    Texts,
    /// An offset into the pool of bytes; the next word is the size.
    Blob,
    /// Bytes that YAML spells as a list of numbers.
    ByteList,
    /// Bytes that YAML spells as hex digits.
    Bytes,
}

/// Which YAML holds a field, and whether a writer works its value out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Data,
    /// Data that LLVM 21's YAML lacks.
    Since22,
    /// Data that only the lossless YAML holds.
    Extra,

    /// Data that YAML holds only within the `Contents` of its part.
    Kept,
    /// A size, count or offset that YAML holds.
    Layout,
    /// Layout that the lossless YAML holds where a part is not laid out as LLVM would.
    Hint,
    /// Layout that YAML leaves out.
    Hidden,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub name: &'static str,
    pub meaning: &'static str,
    start: u16,
    pub width: u8,
    pub format: Format,
    pub role: Role,
    /// A bit for each selector under which the field exists.
    when: u32,
    /// Selectors under which it lies at another byte.
    moved: &'static [(u32, u16)],
    /// The value when YAML omits it.
    pub default: Option<u32>,
}

/// A field of `width` bits that starts `bit` bits into byte `offset`.
pub(crate) const fn bits(offset: u16, bit: u16, width: u8, name: &'static str, meaning: &'static str) -> Field {
    let (format, role) = (Format::Decimal, Role::Data);
    Field { name, meaning, start: offset * 8 + bit, width, format, role, when: u32::MAX, moved: &[], default: None }
}

pub(crate) const fn byte(offset: u16, name: &'static str, meaning: &'static str) -> Field {
    bits(offset, 0, 8, name, meaning)
}

pub(crate) const fn half(offset: u16, name: &'static str, meaning: &'static str) -> Field {
    bits(offset, 0, 16, name, meaning)
}

pub(crate) const fn word(offset: u16, name: &'static str, meaning: &'static str) -> Field {
    bits(offset, 0, 32, name, meaning)
}

impl Field {
    pub const fn shown(self, format: Format) -> Field {
        Field { format, ..self }
    }

    pub const fn role(self, role: Role) -> Field {
        Field { role, ..self }
    }

    pub const fn hidden(self) -> Field {
        self.role(Role::Hidden)
    }

    pub const fn when(self, selectors: u32) -> Field {
        Field { when: selectors, ..self }
    }

    pub const fn moved(self, moved: &'static [(u32, u16)]) -> Field {
        Field { moved, ..self }
    }

    pub const fn or(self, default: u32) -> Field {
        Field { default: Some(default), ..self }
    }

    /// The bit at which the field starts in a record of this shape, if it has the field.
    pub fn place(&self, shape: Shape) -> Option<usize> {
        let selected = 1u32.checked_shl(shape.selector).unwrap_or(0);
        if self.when != u32::MAX && self.when & selected == 0 {
            return None;
        }
        let moved = self.moved.iter().find(|(selectors, _)| selectors & selected != 0);
        let start = usize::from(moved.map_or(self.start, |(_, offset)| offset * 8)).checked_sub(shape.skip * 8)?;
        ((start + usize::from(self.width)).div_ceil(8) <= shape.size).then_some(start)
    }
}

/// Which fields of a table a record has.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shape {
    /// Newer versions of a record are longer.
    pub size: usize,
    /// Chooses among the members of a union.
    pub selector: u32,
    /// How many leading bytes this version lacks.
    pub skip: usize,
}

impl Shape {
    pub const fn of(size: usize) -> Shape {
        Shape::union(size, 0)
    }

    pub const fn union(size: usize, selector: u32) -> Shape {
        Shape { size, selector, skip: 0 }
    }
}

/// Up to 64 bits that start on a byte, or fewer that end within eight bytes. They must lie in `bytes`.
pub(crate) fn get_bits(bytes: &[u8], start: usize, width: usize) -> u64 {
    if let Some(&eight) = bytes[start / 8..].first_chunk() {
        return u64::from_le_bytes(eight) >> (start % 8) & ones(width);
    }
    let held = bytes[start / 8..(start + width).div_ceil(8)].iter().rev();
    held.fold(0, |value, &byte| value << 8 | u64::from(byte)) >> (start % 8) & ones(width)
}

pub(crate) fn put_bits(bytes: &mut [u8], start: usize, width: usize, value: u64) {
    let (mask, value) = (ones(width) << (start % 8), value << (start % 8));
    if let Some(eight) = bytes[start / 8..].first_chunk_mut() {
        *eight = (u64::from_le_bytes(*eight) & !mask | value & mask).to_le_bytes();
        return;
    }
    for (index, byte) in bytes[start / 8..(start + width).div_ceil(8)].iter_mut().enumerate() {
        *byte = *byte & !(mask >> (index * 8)) as u8 | ((value & mask) >> (index * 8)) as u8;
    }
}

pub(crate) fn ones(width: usize) -> u64 {
    1u64.checked_shl(width as u32).map_or(u64::MAX, |bit| bit - 1)
}

/// Appends a record. Values too wide for their field lose their high bits.
pub(crate) fn put_record(out: &mut Vec<u8>, fields: &[Field], shape: Shape, words: &[u32]) {
    let at = out.len();
    out.resize(at + shape.size, 0);
    for (field, &value) in fields.iter().zip(words) {
        if let Some(start) = field.place(shape) {
            put_bits(&mut out[at..], start, field.width.into(), value.into());
        }
    }
}

pub(crate) fn put_words(out: &mut Vec<u8>, words: &[u32]) {
    out.reserve(words.len() * 4);
    words.iter().for_each(|word| out.extend_from_slice(&word.to_le_bytes()));
}

pub(crate) fn put_text(out: &mut Vec<u8>, text: &str) {
    out.extend_from_slice(text.as_bytes());
    out.push(0);
}

pub(crate) fn align(out: &mut Vec<u8>) {
    out.resize(out.len().next_multiple_of(4), 0);
}

/// A type that a record's member may have.
pub(crate) trait Member {
    fn from_word(word: u32) -> Self;
    fn word(&self) -> u32;
}

impl Member for u32 {
    fn from_word(word: u32) -> u32 {
        word
    }

    fn word(&self) -> u32 {
        *self
    }
}

impl Member for bool {
    fn from_word(word: u32) -> bool {
        word != 0
    }

    fn word(&self) -> u32 {
        u32::from(*self)
    }
}

impl Member for [u8; 4] {
    fn from_word(word: u32) -> [u8; 4] {
        word.to_le_bytes()
    }

    fn word(&self) -> u32 {
        u32::from_le_bytes(*self)
    }
}

/// Declares a struct and its table, `FIELDS`, with `from_words` and `put`.
macro_rules! record {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident {
        $($member:ident: $type:ty = $field:expr,)*
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        $visibility struct $name {
            $(pub $member: $type,)*
        }

        impl $name {
            pub(crate) const FIELDS: &'static [$crate::record::Field] = &[$($field),*];

            pub(crate) fn from_words(words: $crate::record::Values) -> Self {
                let [$($member,)* ..] = words;
                Self { $($member: $crate::record::Member::from_word($member),)* }
            }

            pub(crate) fn put(&self, out: &mut Vec<u8>, shape: $crate::record::Shape) {
                let words = [$($crate::record::Member::word(&self.$member)),*];
                $crate::record::put_record(out, Self::FIELDS, shape, &words);
            }
        }
    };
}
