//! What `dx.typeAnnotations` and `dx.dxrPayloadAnnotations` add to LLVM's types.

use dxlens_base::{IdMap, Span};
use dxlens_ir::{FunctionId, Module, TypeId};
use dxlens_spec::{ComponentType, InterpolationMode};

use crate::ResourceProperties;

#[derive(Clone, Debug, Default)]
pub struct Annotations {
    structs: Vec<StructAnnotation>,
    by_type: IdMap<TypeId, Option<u32>>,
    pub functions: Vec<FunctionAnnotation>,
    pub payloads: Vec<PayloadAnnotation>,
}

impl PartialEq for Annotations {
    fn eq(&self, other: &Annotations) -> bool {
        (&self.structs, &self.functions, &self.payloads) == (&other.structs, &other.functions, &other.payloads)
    }
}

impl Annotations {
    pub fn structs(&self) -> &[StructAnnotation] {
        &self.structs
    }

    /// The last annotation of a struct.
    pub fn of_struct(&self, ty: TypeId) -> Option<&StructAnnotation> {
        Some(&self.structs[self.by_type[ty]? as usize])
    }

    pub fn add_struct(&mut self, annotation: StructAnnotation) {
        self.by_type[annotation.ty] = Some(self.structs.len() as u32);
        self.structs.push(annotation);
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StructAnnotation {
    pub ty: TypeId,
    /// Its bytes in a cbuffer.
    pub size: u32,
    /// One for each field of the type, or none for an empty struct.
    pub fields: Vec<FieldAnnotation>,
    pub template_arguments: Vec<TemplateArgument>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemplateArgument {
    Type(TypeId),
    Integer(u64),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FieldAnnotation {
    pub name: String,
    /// Bytes from the start of the struct, in a cbuffer.
    pub offset: Option<u32>,
    pub component_type: ComponentType,
    pub matrix: Option<MatrixAnnotation>,
    /// Zero if not stated.
    pub vector_size: u32,
    pub semantic: String,
    pub interpolation: InterpolationMode,
    pub is_precise: bool,
    pub is_used: bool,
    pub resource: Option<ResourceProperties>,
    /// The bit-fields that this field stores.
    pub bit_fields: Vec<FieldAnnotation>,
    /// Of one of `bit_fields`.
    pub bit_width: u32,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MatrixAnnotation {
    pub rows: u32,
    pub columns: u32,
    pub order: MatrixOrder,
}

dxlens_spec::open_enum! {
    pub struct MatrixOrder(u32) { Undefined = 0, RowMajor = 1, ColumnMajor = 2 }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionAnnotation {
    pub function: FunctionId,
    /// The result, then each parameter.
    pub parameters: Vec<ParameterAnnotation>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ParameterAnnotation {
    /// 0 for `in`, 1 for `out`, 2 for `inout`; more for patches, streams and mesh outputs.
    pub qualifier: u32,
    pub field: FieldAnnotation,
    pub semantic_indices: Vec<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PayloadAnnotation {
    pub ty: TypeId,
    /// For each field, a read bit and a write bit in each of four nibbles: caller, closest hit, miss and any hit.
    pub access: Vec<u32>,
}

/// Whether a type is the class that stands for a matrix, as against an array of vectors.
pub fn is_matrix_class(module: &Module, ty: TypeId) -> bool {
    module.struct_name(ty).is_some_and(|name| name.starts_with("class.matrix."))
}
