//! Buffer layouts from LLVM's types and their annotations.

use dxlens_base::{IdMap, Span};
use dxlens_ir::{self as ir, DataLayout, Module, TypeId};
use dxlens_reflect::{BitField, Buffer, BufferKind, Member, Scalar, Type};
use dxlens_spec::ResourceKind;

use super::names::{hlsl_name, is_object};

use crate::metadata::{DxilMetadata, FieldAnnotation, MatrixOrder, Resource};

/// One buffer for each resource that has a layout, in their order. One without annotations has a size and no members.
pub fn buffers(module: &Module, metadata: &DxilMetadata, has_spans: bool) -> Vec<Buffer> {
    let layout = DataLayout::new(&module.data_layout);
    let mut converter = Converter { module, metadata, layout, has_spans, is_dense: false, structs: Default::default() };
    metadata.resources.iter().filter_map(|resource| converter.buffer(resource)).collect()
}

fn kind_of(resource: ResourceKind) -> Option<BufferKind> {
    match resource {
        ResourceKind::CBuffer => Some(BufferKind::Constant),
        ResourceKind::TBuffer => Some(BufferKind::Texture),
        ResourceKind::StructuredBuffer => Some(BufferKind::Structured),
        _ => None,
    }
}

/// Whether a buffer's one member stands for its whole content.
fn is_template(buffer: &Buffer) -> bool {
    match &buffer.members[..] {
        [only] if buffer.kind != BufferKind::Structured => {
            only.name == buffer.name && matches!(only.ty, Type::Struct(_))
        }
        members => members.len() == 1,
    }
}

/// Whether a member is a base class, which is named after its type.
fn is_base(name: &str, ty: &Type) -> bool {
    matches!(ty, Type::Struct(base) if !name.is_empty() && base.name.rsplit("::").next() == Some(name))
}

struct Converter<'a> {
    module: &'a Module,
    metadata: &'a DxilMetadata,
    layout: DataLayout,
    has_spans: bool,
    /// Whether offsets come from the data layout, and not from annotations.
    is_dense: bool,
    /// By `is_dense`.
    structs: [IdMap<TypeId, Option<Type>>; 2],
}

impl Converter<'_> {
    fn span(&self, span: Span) -> Span {
        if self.has_spans { span } else { Span::NONE }
    }

    fn buffer(&mut self, resource: &Resource) -> Option<Buffer> {
        let (kind, span, ty) = (kind_of(resource.kind)?, self.span(resource.span), resource.object_type(self.module));
        let annotation = self.metadata.annotations.of_struct(ty);
        self.is_dense = kind == BufferKind::Structured;
        let mut members = self.members(ty);
        let size = match kind {
            BufferKind::Constant => Some(resource.size),
            BufferKind::Texture => annotation.map(|annotation| annotation.size),
            BufferKind::Structured => Some(resource.stride),
        };
        // Only newer compilers mark the variables that are used, so where none is marked, nothing is known.
        let unmarked = members.iter().any(|member| member.used.is_some()).then_some(false);
        for member in &mut members {
            if self.is_dense {
                "$Element".clone_into(&mut member.name);
            }
            (member.is_base, member.used) = (false, member.used.or(unmarked));
        }
        let (name, native_16bit) = (resource.name.clone(), self.metadata.native_16bit());
        let buffer = Buffer { name, span, kind, members, size: size.map(u64::from), native_16bit, ..Buffer::default() };
        Some(Buffer { is_template: is_template(&buffer), ..buffer })
    }

    fn members(&mut self, ty: TypeId) -> Vec<Member> {
        let fields = self.metadata.annotations.of_struct(ty).map_or(&[][..], |annotation| &annotation.fields);
        let mut members = Vec::new();
        for ((&field_type, field), index) in self.module.fields(ty).iter().zip(fields).zip(0..) {
            let offset =
                if self.is_dense { self.layout.offset(self.module, ty, index) } else { field.offset.map(u64::from) };
            let whole = self.member(field_type, field, offset);
            let mut first = 0u32;
            for bits in &field.bit_fields {
                let place = Some(BitField { width: bits.bit_width, first });
                first = first.saturating_add(bits.bit_width);
                let ty = self.scalar(bits).map_or_else(|| whole.ty.clone(), Type::Scalar);
                members.push(Member { name: bits.name.clone(), bits: place, ty, ..whole.clone() });
            }
            members.extend(field.bit_fields.is_empty().then_some(whole));
        }
        members
    }

    fn member(&mut self, ty: TypeId, field: &FieldAnnotation, offset: Option<u64>) -> Member {
        let ty = self.convert(ty, field);
        let (is_base, used) = (is_base(&field.name, &ty), field.is_used.then_some(true));
        Member { offset, is_base, used, ..Member::new(&field.name, self.span(field.span), ty) }
    }

    fn scalar(&self, field: &FieldAnnotation) -> Option<Scalar> {
        Scalar::from_component(field.component_type, self.metadata.native_16bit())
    }

    fn convert(&mut self, ty: TypeId, field: &FieldAnnotation) -> Type {
        let module = self.module;
        if let ir::Type::Array { len, element } = module[ty]
            && !is_own_array(module, ty, field)
        {
            return Type::array(self.convert(element, field), Some(len));
        }
        if module[ty].as_struct().is_some() && field.matrix.is_none() {
            return self.structure(ty);
        }
        let Some(scalar) = self.scalar(field) else { return Type::Unknown(ir::type_name(module, ty).into()) };
        match (field.matrix, module[ty].vector_len().unwrap_or(field.vector_size)) {
            (Some(matrix), _) => {
                Type::matrix(scalar, matrix.rows, matrix.columns, matrix.order == MatrixOrder::RowMajor)
            }
            (None, 0) => Type::Scalar(scalar),
            (None, len) => Type::Vector(scalar, len),
        }
    }

    fn structure(&mut self, ty: TypeId) -> Type {
        if let Some(known) = &self.structs[usize::from(self.is_dense)][ty] {
            return known.clone();
        }
        let name = hlsl_name(self.module.struct_name(ty).unwrap_or_default());
        let span = self.module[ty].as_struct().map_or(Span::NONE, |structure| self.span(structure.span));
        let converted =
            if is_object(&name) { Type::Object(name.into()) } else { Type::structure(name, span, self.members(ty)) };
        self.structs[usize::from(self.is_dense)][ty].insert(converted).clone()
    }
}

/// Whether an array holds the scalars of one matrix or vector, and is not an array in HLSL.
fn is_own_array(module: &Module, mut ty: TypeId, field: &FieldAnnotation) -> bool {
    let (vectors, length) = match field.matrix {
        Some(matrix) if matrix.order == MatrixOrder::RowMajor => (matrix.rows, matrix.columns),
        Some(matrix) => (matrix.columns, matrix.rows),
        None => (1, field.vector_size),
    };
    let mut scalars = 1u64;
    for _ in 0..if vectors == 1 { 1 } else { 2 } {
        if let (Some(count), Some(element), None) =
            (module[ty].element_count(), module[ty].element(0), module[ty].as_struct())
        {
            (scalars, ty) = (scalars.saturating_mul(count), element);
        }
    }
    module[ty].bits().is_some() && scalars == u64::from(vectors) * u64::from(length)
}
