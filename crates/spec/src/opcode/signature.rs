//! The parameters, result and overloads of an operation, read from its row.

use super::classes::CLASSES;
use super::{Class, Op};

/// The type of a parameter or result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandType {
    Void,
    Int(u32),
    Half,
    Float,
    Double,
    FloatPointer,
    /// `<2 x i32>`.
    IntPair,
    /// The struct `dx.types.NAME`, which does not depend on the overload.
    Named(&'static str),
    /// The overloaded type with this index.
    Overload(usize),
    /// A pointer to the overloaded type with this index, in group-shared memory.
    SharedPointer(usize),
    /// An integer of this width, or a vector of them where the overload is a vector.
    IntPerElement(u32),
    /// The element of the overload, which is a vector.
    Element,
    /// A vector of nine of the overload.
    Nine,
    /// `dx.types.fouri32` or `dx.types.fouri16`.
    Four,
    /// `dx.types.ResRet.*`.
    ResourceResult,
    /// `dx.types.CBufRet.*`.
    CBufferResult,
    /// No row has it.
    Unknown,
}

impl OperandType {
    fn parse(word: &'static str) -> OperandType {
        match word {
            "void" => Self::Void,
            "i1" => Self::Int(1),
            "i8" => Self::Int(8),
            "i16" => Self::Int(16),
            "i32" => Self::Int(32),
            "i64" => Self::Int(64),
            "half" => Self::Half,
            "float" => Self::Float,
            "double" => Self::Double,
            "float*" => Self::FloatPointer,
            "i32x2" => Self::IntPair,
            "T" | "U" | "V" | "W" => Self::Overload((word.as_bytes()[0] - b'T').into()),
            "U*" => Self::SharedPointer(1),
            "i1xN" => Self::IntPerElement(1),
            "i32xN" => Self::IntPerElement(32),
            "element" => Self::Element,
            "Tx9" => Self::Nine,
            "four" => Self::Four,
            "ResRet" => Self::ResourceResult,
            "CBufRet" => Self::CBufferResult,
            "Handle" | "HitObject" | "NodeHandle" | "NodeRecordHandle" | "NodeInfo" | "NodeRecordInfo" | "ResBind"
            | "ResourceProperties" | "Dimensions" | "SamplePos" | "i32c" | "twoi32" | "fouri32" | "splitdouble" => {
                Self::Named(word)
            }
            _ => Self::Unknown,
        }
    }

    /// Which overloaded type this type is made from.
    pub fn overload_index(self) -> Option<usize> {
        match self {
            Self::Overload(index) | Self::SharedPointer(index) => Some(index),
            Self::IntPerElement(_) | Self::Element | Self::Nine | Self::Four => Some(0),
            Self::ResourceResult | Self::CBufferResult => Some(0),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: &'static str,
    pub ty: OperandType,
    /// Whether the argument must be a constant.
    pub is_constant: bool,
}

/// A kind of type that an operation may be overloaded on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Slot {
    Half = b'h',
    Float = b'f',
    Double = b'd',
    I1 = b'1',
    I8 = b'8',
    I16 = b'w',
    I32 = b'i',
    I64 = b'l',
    /// A pointer to a struct.
    UserType = b'u',
    /// A named struct.
    Object = b'o',
}

/// What one overloaded type may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overloads {
    scalars: &'static str,
    elements: &'static str,
}

impl Overloads {
    pub fn allows(self, slot: Slot) -> bool {
        self.scalars.as_bytes().contains(&(slot as u8))
    }

    pub fn allows_vector_of(self, slot: Slot) -> bool {
        self.elements.as_bytes().contains(&(slot as u8))
    }
}

/// The text before and after the first `separator`. On texts this short it is far faster than `split_once`.
fn cut(text: &str, separator: u8) -> (&str, &str) {
    text.bytes().position(|byte| byte == separator).map_or((text, ""), |at| (&text[..at], &text[at + 1..]))
}

fn items(mut list: &'static str) -> impl Iterator<Item = &'static str> {
    std::iter::from_fn(move || {
        let item;
        (item, list) = cut(list.trim_ascii_start(), b',');
        (!item.is_empty()).then_some(item)
    })
}

impl Op {
    fn signature(self) -> impl Iterator<Item = &'static str> {
        items(CLASSES[self.class() as usize].1)
    }

    pub fn result(self) -> OperandType {
        self.signature().next().map_or(OperandType::Unknown, OperandType::parse)
    }

    /// The parameters after the opcode. They are read from text, so keep them rather than ask for each call.
    pub fn parameters(self) -> impl Iterator<Item = Parameter> {
        self.signature().skip(1).map(|text| {
            let rest = text.strip_prefix("const ");
            let (ty, name) = cut(rest.unwrap_or(text), b' ');
            Parameter { name, ty: OperandType::parse(ty), is_constant: rest.is_some() }
        })
    }

    /// One entry for each overloaded type; none if the operation is not overloaded.
    pub fn overloads(self) -> impl Iterator<Item = Overloads> {
        items(self.row().overloads).map(|letters| {
            let (scalars, elements) = cut(letters, b'<');
            Overloads { scalars, elements }
        })
    }

    /// The names of the values of a parameter that is an enum, from 0 up; empty for other parameters.
    pub fn value_names(self, parameter: &Parameter) -> &'static [&'static str] {
        match (self.class(), parameter.name) {
            (_, "sop") => &["Signed", "Unsigned"],
            (Class::WaveActiveOp | Class::WavePrefixOp, "op") => &["Sum", "Product", "Min", "Max"],
            (Class::WaveActiveBit, "op") => &["And", "Or", "Xor"],
            (Class::WaveMultiPrefixOp, "op") => &["Sum", "And", "Or", "Xor", "Product"],
            (Class::QuadOp, "op") => &["ReadAcrossX", "ReadAcrossY", "ReadAcrossDiagonal"],
            (Class::QuadVote, "op") => &["Any", "All"],
            (_, "atomicOp") => &["Add", "And", "Or", "Xor", "IMin", "IMax", "UMin", "UMax", "Exchange"],
            (_, "resourceClass") => &["SRV", "UAV", "CBuffer", "Sampler"],
            (_, "unpackMode") => &["Unsigned", "Signed"],
            (_, "packMode") => &["Trunc", "UClamp", "SClamp"],
            _ => &[],
        }
    }
}
