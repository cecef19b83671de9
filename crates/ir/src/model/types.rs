//! Types. They are interned, so equal ids mean equal types.

use dxlens_base::{Span, hash_of};

use super::*;

dxlens_base::define_id! {
    /// An interned [`Type`].
    pub struct TypeId;
}

/// In a module that was parsed or read, types hold each other by value without cycles and to a limited depth, so
/// recursion over elements is safe. Recursion through pointers is not.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Label,
    Metadata,
    Token,
    Half,
    Float,
    Double,
    /// A scalar of other targets.
    Foreign(ForeignType),
    Int(u32),
    /// `pointee` is `None` for an opaque pointer.
    Ptr {
        space: u32,
        pointee: Option<TypeId>,
    },
    Array {
        len: u64,
        element: TypeId,
    },
    Vector {
        len: u32,
        element: TypeId,
    },
    Struct(StructType),
    Function(FunctionType),
    /// `target("name", types..., ints...)`
    Target(TargetType),
}

keywords! {
    /// Numbered as type records are.
    enum ForeignType {
        X86Fp80 = 13 "x86_fp80",
        Fp128 = 14 "fp128",
        PpcFp128 = 15 "ppc_fp128",
        X86Mmx = 17 "x86_mmx",
        BFloat = 23 "bfloat",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct StructType {
    /// `None` for a literal struct; empty for a numbered one, such as `%0`.
    pub name: Option<StrId>,
    pub fields: Vec<TypeId>,
    pub packed: bool,
    pub opaque: bool,
    /// The definition of a named struct.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub result: TypeId,
    pub parameters: Vec<TypeId>,
    pub variadic: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TargetType {
    pub name: StrId,
    pub types: Vec<TypeId>,
    pub ints: Vec<u32>,
}

pub(super) const PREDEFINED_TYPES: [Type; 13] = [
    Type::Void,
    Type::Label,
    Type::Metadata,
    Type::Token,
    Type::Half,
    Type::Float,
    Type::Double,
    Type::Int(1),
    Type::Int(8),
    Type::Int(16),
    Type::Int(32),
    Type::Int(64),
    Type::Ptr { space: 0, pointee: None },
];

/// These ids are the same in every module.
impl TypeId {
    pub const VOID: TypeId = TypeId::from_index(0);
    pub const LABEL: TypeId = TypeId::from_index(1);
    pub const METADATA: TypeId = TypeId::from_index(2);
    pub const TOKEN: TypeId = TypeId::from_index(3);
    pub const HALF: TypeId = TypeId::from_index(4);
    pub const FLOAT: TypeId = TypeId::from_index(5);
    pub const DOUBLE: TypeId = TypeId::from_index(6);
    pub const I1: TypeId = TypeId::from_index(7);
    pub const I8: TypeId = TypeId::from_index(8);
    pub const I16: TypeId = TypeId::from_index(9);
    pub const I32: TypeId = TypeId::from_index(10);
    pub const I64: TypeId = TypeId::from_index(11);
    /// The opaque pointer of address space 0.
    pub const PTR: TypeId = TypeId::from_index(12);
}

impl Default for TypeId {
    fn default() -> TypeId {
        TypeId::VOID
    }
}

impl Type {
    /// The widest integer type.
    pub const MAX_INT_BITS: u32 = (1 << 23) - 1;

    /// The types of [`PREDEFINED_TYPES`] are not in the module's index.
    fn predefined_id(&self) -> Option<TypeId> {
        Some(match self {
            Type::Void => TypeId::VOID,
            Type::Label => TypeId::LABEL,
            Type::Metadata => TypeId::METADATA,
            Type::Token => TypeId::TOKEN,
            Type::Half => TypeId::HALF,
            Type::Float => TypeId::FLOAT,
            Type::Double => TypeId::DOUBLE,
            Type::Int(1) => TypeId::I1,
            Type::Int(8) => TypeId::I8,
            Type::Int(16) => TypeId::I16,
            Type::Int(32) => TypeId::I32,
            Type::Int(64) => TypeId::I64,
            Type::Ptr { space: 0, pointee: None } => TypeId::PTR,
            _ => return None,
        })
    }

    pub(crate) fn is_named_struct(&self) -> bool {
        matches!(self, Type::Struct(StructType { name: Some(_), .. }))
    }

    pub fn is_int(&self) -> bool {
        matches!(self, Type::Int(_))
    }

    #[inline]
    pub fn is_float(&self) -> bool {
        matches!(self, Type::Half | Type::Float | Type::Double)
            || matches!(self, Type::Foreign(foreign) if *foreign != ForeignType::X86Mmx)
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self, Type::Ptr { .. })
    }

    pub fn is_vector(&self) -> bool {
        matches!(self, Type::Vector { .. })
    }

    /// Whether this is a struct or an array.
    pub fn is_aggregate(&self) -> bool {
        matches!(self, Type::Struct(_) | Type::Array { .. })
    }

    /// The width of an integer or floating-point type.
    pub fn bits(&self) -> Option<u32> {
        Some(match self {
            Type::Int(bits) => *bits,
            Type::Half | Type::Foreign(ForeignType::BFloat) => 16,
            Type::Float => 32,
            Type::Double | Type::Foreign(ForeignType::X86Mmx) => 64,
            Type::Foreign(ForeignType::X86Fp80) => 80,
            Type::Foreign(_) => 128,
            _ => return None,
        })
    }

    #[inline]
    pub fn pointee(&self) -> Option<TypeId> {
        if let Type::Ptr { pointee, .. } = self { *pointee } else { None }
    }

    pub fn address_space(&self) -> Option<u32> {
        if let Type::Ptr { space, .. } = self { Some(*space) } else { None }
    }

    pub fn vector_len(&self) -> Option<u32> {
        if let Type::Vector { len, .. } = self { Some(*len) } else { None }
    }

    #[inline]
    pub fn as_struct(&self) -> Option<&StructType> {
        if let Type::Struct(ty) = self { Some(ty) } else { None }
    }

    #[inline]
    pub fn as_function(&self) -> Option<&FunctionType> {
        if let Type::Function(ty) = self { Some(ty) } else { None }
    }

    #[inline]
    pub fn as_target(&self) -> Option<&TargetType> {
        if let Type::Target(ty) = self { Some(ty) } else { None }
    }

    /// How many elements or fields an array, vector or struct has.
    pub fn element_count(&self) -> Option<u64> {
        match self {
            Type::Array { len, .. } => Some(*len),
            Type::Vector { len, .. } => Some(u64::from(*len)),
            Type::Struct(ty) => Some(ty.fields.len() as u64),
            _ => None,
        }
    }

    /// A struct's field, or the element of an array or vector, whatever the index.
    pub fn element(&self, index: u64) -> Option<TypeId> {
        match self {
            Type::Array { element, .. } | Type::Vector { element, .. } => Some(*element),
            Type::Struct(ty) => ty.fields.get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    /// Every type that this one names directly, pointees included.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = TypeId> + '_ {
        let (first, rest): (Option<TypeId>, &[TypeId]) = match self {
            Type::Ptr { pointee, .. } => (*pointee, &[]),
            Type::Array { element, .. } | Type::Vector { element, .. } => (Some(*element), &[]),
            Type::Struct(ty) => (None, &ty.fields),
            Type::Function(ty) => (Some(ty.result), &ty.parameters),
            Type::Target(ty) => (None, &ty.types),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest.iter().copied())
    }
}

impl Module {
    /// Interns any type but a named struct, which [`Module::declare_struct`] makes.
    pub fn intern_type(&mut self, ty: Type) -> TypeId {
        if let Some(id) = ty.predefined_id() {
            return id;
        }
        let hash = hash_of(&ty);
        if let Some(index) = self.type_index.find(hash, |index| self.types.values()[index] == ty) {
            return TypeId::from_index(index);
        }
        self.type_index.insert(hash, self.types.len());
        self.type_extents[self.types.next_id()] = Extent::around(ty.children().map(|ty| self.type_extents[ty]));
        self.types.push(ty)
    }

    /// Every type that was ever interned, used or not.
    pub fn types(&self) -> impl ExactSizeIterator<Item = (TypeId, &Type)> {
        self.types.iter()
    }

    pub fn int_type(&mut self, bits: u32) -> TypeId {
        self.intern_type(Type::Int(bits))
    }

    pub fn array_type(&mut self, element: TypeId, len: u64) -> TypeId {
        self.intern_type(Type::Array { len, element })
    }

    pub fn vector_type(&mut self, element: TypeId, len: u32) -> TypeId {
        self.intern_type(Type::Vector { len, element })
    }

    /// A pointer as the module's dialect has them: typed or opaque.
    pub fn pointer_type(&mut self, pointee: TypeId, space: u32) -> TypeId {
        self.intern_type(Type::Ptr { space, pointee: (self.dialect == Dialect::Dxc).then_some(pointee) })
    }

    pub fn function_type(&mut self, result: TypeId, parameters: &[TypeId]) -> TypeId {
        self.intern_type(Type::Function(FunctionType { result, parameters: parameters.to_vec(), variadic: false }))
    }

    pub fn literal_struct(&mut self, fields: &[TypeId], packed: bool) -> TypeId {
        self.intern_type(Type::Struct(StructType { fields: fields.to_vec(), packed, ..StructType::default() }))
    }

    pub fn target_type(&mut self, name: &str, types: &[TypeId], ints: &[u32]) -> TypeId {
        let name = self.intern(name);
        self.intern_type(Type::Target(TargetType { name, types: types.to_vec(), ints: ints.to_vec() }))
    }

    /// Makes a new opaque struct. A name that is taken gets a number.
    pub fn declare_struct(&mut self, name: StrId, span: Span) -> TypeId {
        let id =
            self.types.push(Type::Struct(StructType { name: Some(StrId::EMPTY), opaque: true, ..Default::default() }));
        self.rename_struct(id, name, span);
        id
    }

    /// Names a struct that was declared without a name, and gives it its span.
    pub fn rename_struct(&mut self, id: TypeId, name: StrId, span: Span) {
        let name = self.unused_name(name, |module, name| module.structs_by_name[name].is_some());
        if let Type::Struct(ty @ StructType { name: Some(StrId::EMPTY), .. }) = &mut self.types[id] {
            (ty.name, ty.span) = (Some(name), span);
            self.structs_by_name[name] = (!name.is_empty()).then_some(id);
        }
    }

    /// Gives its fields to a struct from [`Module::declare_struct`].
    pub fn define_struct(&mut self, id: TypeId, fields: Vec<TypeId>, packed: bool) {
        if let Type::Struct(ty @ StructType { name: Some(_), .. }) = &mut self.types[id] {
            (ty.fields, ty.packed, ty.opaque) = (fields, packed, false);
        }
    }

    /// The struct of this name; if there is none yet, a new one with these fields.
    pub fn named_struct(&mut self, name: &str, fields: &[TypeId], packed: bool) -> TypeId {
        self.find_struct(name).unwrap_or_else(|| {
            let name = self.intern(name);
            let id = self.declare_struct(name, Span::NONE);
            self.define_struct(id, fields.to_vec(), packed);
            id
        })
    }

    pub fn find_struct(&self, name: &str) -> Option<TypeId> {
        self.structs_by_name[self.find_string(name)?]
    }

    /// The name of a struct that is not literal.
    pub fn struct_name(&self, ty: TypeId) -> Option<&str> {
        Some(&self[self[ty].as_struct()?.name?])
    }

    /// A struct's fields; none for any other type.
    #[inline]
    pub fn fields(&self, ty: TypeId) -> &[TypeId] {
        self[ty].as_struct().map_or(&[], |ty| &ty.fields)
    }

    /// The element of a vector; any other type itself.
    #[inline]
    pub fn scalar_type(&self, ty: TypeId) -> TypeId {
        if let Type::Vector { element, .. } = self[ty] { element } else { ty }
    }

    /// `scalar`, or a vector of it if `shape` is a vector.
    pub fn shaped_like(&mut self, shape: TypeId, scalar: TypeId) -> TypeId {
        self[shape].vector_len().map_or(scalar, |len| self.vector_type(scalar, len))
    }

    /// The type within `ty` that indices select. For `getelementptr`, leave out the first index.
    pub fn indexed_type(&self, ty: TypeId, indices: &[Value]) -> Option<TypeId> {
        indices.iter().try_fold(ty, |ty, &index| match &self[ty] {
            Type::Struct(_) => self[ty].element(self.int(index).or_else(|| self.int(self.splat_value(index)?))?),
            other => other.element(0),
        })
    }

    /// The result of `getelementptr source, base, indices...`, given the type of `base`.
    pub fn gep_type(&mut self, source: TypeId, base: TypeId, indices: &[Value]) -> Option<TypeId> {
        let Type::Ptr { space, pointee } = self[self.scalar_type(base)] else { return None };
        let element = self.indexed_type(source, indices.get(1..).unwrap_or_default())?;
        let pointer = self.intern_type(Type::Ptr { space, pointee: pointee.and(Some(element)) });
        Some(self.shaped_like(base, pointer))
    }
}
