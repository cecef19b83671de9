//! Interned types.

use dxlens_base::Arena;
use dxlens_reflect::Scalar;
use dxlens_spec::ResourceKind;
use rustc_hash::FxHashMap;

use super::{Program, RecordId, ScopeId, TypeId};
use crate::builtin::{Object, Primitive, Shape};
use crate::number::Domain;
use crate::symbol::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeric {
    pub primitive: Primitive,
    pub shape: Shape,
    /// A matrix's order, where a modifier or a pragma gives it.
    pub row_major: Option<bool>,
    /// `snorm` or `unorm`.
    pub norm: Option<Symbol>,
    /// Whether it was written as a minimum-precision type, which `-enable-16bit-types` turns into a real one.
    pub is_promoted: bool,
}

impl Numeric {
    pub const fn new(primitive: Primitive, shape: Shape) -> Numeric {
        Numeric { primitive, shape, row_major: None, norm: None, is_promoted: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Known(u32),
    /// `[]`.
    Unsized,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectType {
    pub name: Symbol,
    pub object: Object,
    /// The type among its template arguments.
    pub element: Option<TypeId>,
    /// The number among them: samples, control points, flags or a feedback type.
    pub count: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    /// A type that could not be resolved, with its name if it has one.
    Unknown(Symbol),
    Void,
    Numeric(Numeric),
    /// With the scope of its enumerators.
    Enum(Primitive, ScopeId),
    Array(TypeId, Length),
    Record(RecordId),
    Object(ObjectType),
}

pub struct Types {
    list: Arena<TypeId, Ty>,
    ids: FxHashMap<Ty, TypeId>,
}

impl Default for Types {
    fn default() -> Types {
        let mut types = Types { list: Arena::default(), ids: FxHashMap::default() };
        types.intern(Ty::Unknown(Symbol::default()));
        types
    }
}

impl std::ops::Index<TypeId> for Types {
    type Output = Ty;

    fn index(&self, id: TypeId) -> &Ty {
        &self.list[id]
    }
}

impl Types {
    pub const UNKNOWN: TypeId = TypeId::from_index(0);

    pub fn intern(&mut self, ty: Ty) -> TypeId {
        *self.ids.entry(ty).or_insert_with(|| self.list.push(ty))
    }

    pub fn numeric(&mut self, primitive: Primitive, shape: Shape) -> TypeId {
        self.intern(Ty::Numeric(Numeric::new(primitive, shape)))
    }

    /// The type inside all arrays.
    pub fn innermost(&self, mut id: TypeId) -> TypeId {
        while let Ty::Array(element, _) = self[id] {
            id = element;
        }
        id
    }

    /// The lengths of all arrays around the innermost type, outermost first.
    pub fn lengths(&self, mut id: TypeId) -> impl Iterator<Item = Length> {
        std::iter::from_fn(move || {
            let Ty::Array(element, length) = self[id] else { return None };
            id = element;
            Some(length)
        })
    }

    /// A number's type; an enum counts as its underlying one.
    pub fn as_numeric(&self, id: TypeId) -> Option<Numeric> {
        match self[id] {
            Ty::Numeric(numeric) => Some(numeric),
            Ty::Enum(primitive, _) => Some(Numeric::new(primitive, Shape::Scalar)),
            _ => None,
        }
    }

    /// The object that a type is, or is an array of.
    pub fn object(&self, id: TypeId) -> Option<ObjectType> {
        if let Ty::Object(object) = self[self.innermost(id)] { Some(object) } else { None }
    }

    pub fn is_unknown(&self, id: TypeId) -> bool {
        matches!(self[self.innermost(id)], Ty::Unknown(_))
    }
}

impl Primitive {
    pub const fn domain(self) -> Domain {
        match self {
            Primitive::Bool => Domain::Bool,
            Primitive::Int16 | Primitive::Min16Int => Domain::Int16,
            Primitive::Uint16 | Primitive::Min16Uint => Domain::Uint16,
            Primitive::Int => Domain::Int32,
            Primitive::Uint | Primitive::PackedInt8 | Primitive::PackedUint8 => Domain::Uint32,
            Primitive::Int64 => Domain::Int64,
            Primitive::Uint64 => Domain::Uint64,
            Primitive::Half | Primitive::Float16 | Primitive::Min16Float | Primitive::Float => Domain::Float32,
            Primitive::Double => Domain::Float64,
        }
    }

    /// The primitive that this one is another name for, given `-enable-16bit-types`.
    pub const fn with_native_16bit(self) -> Primitive {
        match self {
            Primitive::Half | Primitive::Min16Float => Primitive::Float16,
            Primitive::Min16Int => Primitive::Int16,
            Primitive::Min16Uint => Primitive::Uint16,
            other => other,
        }
    }

    pub const fn scalar(self) -> Scalar {
        match self {
            Primitive::Bool => Scalar::Bool,
            Primitive::Int => Scalar::Int,
            Primitive::Uint => Scalar::Uint,
            Primitive::Half | Primitive::Float => Scalar::Float,
            Primitive::Double => Scalar::Double,
            Primitive::Int16 => Scalar::Int16,
            Primitive::Uint16 => Scalar::Uint16,
            Primitive::Float16 => Scalar::Half,
            Primitive::Int64 => Scalar::Int64,
            Primitive::Uint64 => Scalar::Uint64,
            Primitive::Min16Float => Scalar::Min16Float,
            Primitive::Min16Int => Scalar::Min16Int,
            Primitive::Min16Uint => Scalar::Min16Uint,
            Primitive::PackedInt8 => Scalar::PackedInt8,
            Primitive::PackedUint8 => Scalar::PackedUint8,
        }
    }
}

impl Program<'_> {
    /// How many arrays, structs and objects lie within each other in a type.
    pub(super) fn height(&self, mut id: TypeId) -> u32 {
        for height in 0.. {
            id = match self.types[id] {
                Ty::Array(element, _) | Ty::Object(ObjectType { element: Some(element), .. }) => element,
                Ty::Record(record) => return height + self.records[record].height,
                _ => return height,
            };
        }
        u32::MAX
    }

    /// Sums up something over a type's leaves, given its amount in one that is not an array.
    fn total(&self, id: TypeId, in_element: u32) -> u32 {
        let length = |length| if let Length::Known(count) = length { count } else { 1 };
        self.types.lengths(id).map(length).fold(in_element, u32::saturating_mul)
    }

    /// How many scalars and objects a value has.
    pub fn components(&self, id: TypeId) -> u32 {
        let in_element = match self.types[self.types.innermost(id)] {
            Ty::Numeric(numeric) => numeric.shape.components(),
            Ty::Record(record) => self.records[record].components,
            _ => 1,
        };
        self.total(id, in_element)
    }

    /// How many resources a value holds, each element of an array counted.
    pub fn resource_count(&self, id: TypeId) -> u32 {
        let in_element = match self.types[self.types.innermost(id)] {
            Ty::Object(ObjectType { object: Object::Resource(..), .. }) => 1,
            Ty::Record(record) => self.records[record].resource_count,
            _ => 0,
        };
        self.total(id, in_element)
    }

    /// The `T` of a `ConstantBuffer<T>`, if it holds resources.
    pub fn held_resources(&self, id: TypeId) -> Option<TypeId> {
        let Ty::Object(ObjectType { object: Object::Resource(_, ResourceKind::CBuffer), element, .. }) = self.types[id]
        else {
            return None;
        };
        element.filter(|&element| self.resource_count(element) > 0)
    }

    pub fn is_row_major(&self, numeric: Numeric) -> bool {
        numeric.row_major.or(self.options.row_major).unwrap_or(false)
    }

    /// The type as HLSL spells it.
    pub fn type_name(&mut self, id: TypeId) -> String {
        self.reflected(id).to_string()
    }
}
