//! The types of buffer members. Structs and arrays are shared, so a clone is cheap and a type that doubles stays small.

use crate::Member;
use dxlens_base::Span;
use dxlens_spec::ComponentType;
use std::{fmt, sync::Arc};

/// A scalar as it lies in memory. An enum is its underlying type, and `half` without 16-bit types is `Float`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Half,
    Int,
    Uint,
    #[default]
    Float,
    Int64,
    Uint64,
    Double,
    /// Minimum-precision types take 4 bytes. With 16-bit types enabled, they are the 16-bit types instead.
    Min16Float,
    Min16Int,
    Min16Uint,
    PackedInt8,
    PackedUint8,
}

/// HLSL name, bytes and component type, in the order of [`Scalar`].
const SCALARS: [(Scalar, &str, u8, ComponentType); 17] = [
    (Scalar::Bool, "bool", 4, ComponentType::I1),
    (Scalar::Int8, "int8_t", 1, ComponentType::I8),
    (Scalar::Uint8, "uint8_t", 1, ComponentType::U8),
    (Scalar::Int16, "int16_t", 2, ComponentType::I16),
    (Scalar::Uint16, "uint16_t", 2, ComponentType::U16),
    (Scalar::Half, "half", 2, ComponentType::F16),
    (Scalar::Int, "int", 4, ComponentType::I32),
    (Scalar::Uint, "uint", 4, ComponentType::U32),
    (Scalar::Float, "float", 4, ComponentType::F32),
    (Scalar::Int64, "int64_t", 8, ComponentType::I64),
    (Scalar::Uint64, "uint64_t", 8, ComponentType::U64),
    (Scalar::Double, "double", 8, ComponentType::F64),
    (Scalar::Min16Float, "min16float", 4, ComponentType::F16),
    (Scalar::Min16Int, "min16int", 4, ComponentType::I16),
    (Scalar::Min16Uint, "min16uint", 4, ComponentType::U16),
    (Scalar::PackedInt8, "int8_t4_packed", 4, ComponentType::PackedS8x32),
    (Scalar::PackedUint8, "uint8_t4_packed", 4, ComponentType::PackedU8x32),
];

impl Scalar {
    pub const fn name(self) -> &'static str {
        SCALARS[self as usize].1
    }

    /// Bytes in a buffer.
    pub const fn size(self) -> u64 {
        SCALARS[self as usize].2 as u64
    }

    pub const fn component_type(self) -> ComponentType {
        SCALARS[self as usize].3
    }

    pub const fn is_min_precision(self) -> bool {
        matches!(self, Scalar::Min16Float | Scalar::Min16Int | Scalar::Min16Uint)
    }

    /// The scalar that a component type stands for in a module with, or without, native 16-bit types.
    pub fn from_component(component: ComponentType, native_16bit: bool) -> Option<Scalar> {
        let mut matches = SCALARS.iter().filter(|entry| entry.3 == component.without_norm()).map(|entry| entry.0);
        if native_16bit { matches.next() } else { matches.next_back() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Matrix {
    pub scalar: Scalar,
    pub rows: u32,
    pub columns: u32,
    pub row_major: bool,
    /// Whether its order is not the one that `-Zpr` or `-Zpc` sets. DXC goes by that one to start a struct's field.
    pub overrides_order: bool,
    /// Bytes from one stored vector to the next. Layout fills it in.
    pub stride: Option<u64>,
}

impl Matrix {
    /// How many vectors are stored, and how many scalars each has.
    pub const fn vectors(self) -> (u32, u32) {
        if self.row_major { (self.rows, self.columns) } else { (self.columns, self.rows) }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Array {
    pub element: Type,
    pub count: Option<u64>,
    /// Bytes from one element to the next. Layout fills it in.
    pub stride: Option<u64>,
    /// The bytes of one element, less the padding up to the next. Layout fills it in.
    pub element_size: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Struct {
    /// Empty for an anonymous struct.
    pub name: String,
    pub span: Span,
    /// Base classes first. Static members are left out.
    pub members: Vec<Member>,
}

/// Whoever builds a type keeps its nesting within [`dxlens_base::limits::MAX_NESTING`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Scalar(Scalar),
    Vector(Scalar, u32),
    Matrix(Matrix),
    /// `T a[2][3]` is an array of 2 arrays of 3.
    Array(Arc<Array>),
    /// Use one `Arc` for all uses of a struct.
    Struct(Arc<Struct>),
    /// A resource, string or other object, by its type's name. It takes no room.
    Object(Arc<str>),
    /// A type that could not be resolved, by its name. What lies after it has no known offset.
    Unknown(Arc<str>),
}

impl Default for Type {
    fn default() -> Type {
        Type::Scalar(Scalar::default())
    }
}

impl Type {
    pub const fn matrix(scalar: Scalar, rows: u32, columns: u32, row_major: bool) -> Type {
        Type::Matrix(Matrix { scalar, rows, columns, row_major, overrides_order: false, stride: None })
    }

    pub fn array(element: Type, count: Option<u64>) -> Type {
        Type::Array(Arc::new(Array { element, count, stride: None, element_size: None }))
    }

    pub fn structure(name: impl Into<String>, span: Span, members: Vec<Member>) -> Type {
        Type::Struct(Arc::new(Struct { name: name.into(), span, members }))
    }

    /// The type inside all arrays.
    pub fn innermost(&self) -> &Type {
        let mut ty = self;
        while let Type::Array(array) = ty {
            ty = &array.element;
        }
        ty
    }

    /// The scalar of a scalar, vector or matrix, or of an array of them.
    pub fn scalar(&self) -> Option<Scalar> {
        match self.innermost() {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix(Matrix { scalar, .. }) => Some(*scalar),
            _ => None,
        }
    }

    /// The members of a struct, or of an array of structs.
    pub fn members(&self) -> &[Member] {
        match self.innermost() {
            Type::Struct(structure) => &structure.members,
            _ => &[],
        }
    }
}

/// The type as HLSL spells it, array sizes last: `row_major float3x4[2]`.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.innermost() {
            Type::Scalar(scalar) => f.write_str(scalar.name())?,
            Type::Vector(scalar, count @ 1..=4) => write!(f, "{}{count}", scalar.name())?,
            Type::Vector(scalar, count) => write!(f, "vector<{}, {count}>", scalar.name())?,
            Type::Matrix(matrix) => {
                let order = if matrix.row_major { "row_major " } else { "" };
                write!(f, "{order}{}{}x{}", matrix.scalar.name(), matrix.rows, matrix.columns)?;
            }
            Type::Struct(structure) if structure.name.is_empty() => f.write_str("struct")?,
            Type::Struct(structure) => f.write_str(&structure.name)?,
            Type::Object(name) | Type::Unknown(name) => f.write_str(name)?,
            Type::Array(_) => {}
        }
        let mut ty = self;
        while let Type::Array(array) = ty {
            match array.count {
                Some(count) => write!(f, "[{count}]")?,
                None => f.write_str("[]")?,
            }
            ty = &array.element;
        }
        Ok(())
    }
}
