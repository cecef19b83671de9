//! The comment on the layouts of cbuffers, tbuffers and structured buffers.

use dxlens_base::{Sink, Span};
use dxlens_ir::{DataLayout, Module, Type, TypeId};
use dxlens_spec::{ComponentType, ResourceClass, ResourceKind};

use super::{left, spaces};
use crate::Shader;
use crate::metadata::{DxilMetadata, FieldAnnotation, MatrixOrder, Resource, is_matrix_class};

/// Where a line's comment starts, less the leading semicolon.
const COMMENT_COLUMN: usize = 53;
const TOP_INDENT: usize = 3;
/// Structs that hold each other many times over are cut off once the comment has this many bytes.
const MAX_BYTES: usize = 32 << 20;

/// By [`ComponentType`]: the name with 16-bit types and, if it differs, that with minimum precision.
const COMPONENT_NAMES: &str = "unknown bool int16_t/min16i uint16_t/min16ui int uint int64_t uint64_t half/min16float \
                               float double snorm_half/snorm_min16f unorm_half/unorm_min16f snorm_float unorm_float \
                               snorm_double unorm_double int8_t_packed uint8_t_packed";

fn component_name(component: ComponentType, native_16bit: bool) -> &'static str {
    let names = COMPONENT_NAMES.split(' ').nth(component.0 as usize).unwrap_or("unknown");
    names.split_once('/').map_or(names, |(native, minimum)| if native_16bit { native } else { minimum })
}

/// The component type whose name starts `text`, and the rest: `4x4` of `float4x4`.
pub fn component_from_name(text: &str) -> Option<(ComponentType, &str)> {
    COMPONENT_NAMES.split(' ').zip(0..).find_map(|(names, number)| {
        let mut rests = names.split('/').filter_map(|name| text.strip_prefix(name));
        Some((ComponentType(number), rests.find(|rest| rest.is_empty() || is_shape(rest))?))
    })
}

fn is_shape(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'x')
}

pub fn definitions(shader: &Shader, out: &mut Sink<Span>) {
    out.push_str(";\n; Buffer Definitions:\n;\n");
    let Shader { module, metadata, .. } = shader;
    let layout = DataLayout::new(&module.data_layout);
    let mut lister = Lister { module, metadata, layout, is_dense: false, end: out.offset() + MAX_BYTES, out };
    for resource in metadata.resources.iter() {
        let start = lister.out.offset();
        match (resource.class, resource.kind) {
            (ResourceClass::CBuffer, _) | (ResourceClass::SRV, ResourceKind::TBuffer) => {
                lister.constant_buffer(resource)
            }
            (_, ResourceKind::StructuredBuffer) => lister.structured_buffer(resource),
            _ => continue,
        }
        lister.out.push_str("; }\n;\n");
        lister.out.link(start, resource.span);
    }
}

/// Where a member lies, and how it is shown.
#[derive(Clone, Copy)]
struct Place {
    offset: u32,
    indent: usize,
    /// Shown unless it is zero.
    size: u32,
}

struct Lister<'a> {
    module: &'a Module,
    metadata: &'a DxilMetadata,
    layout: DataLayout,
    /// Whether offsets come from the data layout, and not from annotations.
    is_dense: bool,
    end: usize,
    out: &'a mut Sink<Span>,
}

impl Lister<'_> {
    fn constant_buffer(&mut self, resource: &Resource) {
        let is_cbuffer = resource.class == ResourceClass::CBuffer;
        write!(self.out, "; {} {}\n; {{\n;\n", if is_cbuffer { "cbuffer" } else { "tbuffer" }, resource.name);
        let ty = resource.object_type(self.module);
        self.is_dense = false;
        match self.metadata.annotations.of_struct(ty) {
            Some(annotation) => {
                let size = if is_cbuffer { resource.size } else { annotation.size };
                self.structure(ty, &resource.name, Place { offset: 0, indent: TOP_INDENT, size });
            }
            None if is_cbuffer => write!(self.out, ";   [{} x i8] (type annotation not present)\n;\n", resource.size),
            None => self.out.push_str(";   (type annotation not present)\n;\n"),
        }
    }

    fn structured_buffer(&mut self, resource: &Resource) {
        write!(self.out, "; Resource bind info for {}\n; {{\n;\n", resource.name);
        let module = self.module;
        let content = resource.content_type(module).unwrap_or_default();
        self.is_dense = module[content].as_struct().is_some() && !is_matrix_class(module, content);
        let ty = if self.is_dense { content } else { resource.object_type(module) };
        let place = Place { offset: 0, indent: TOP_INDENT, size: self.layout.size(module, ty).unwrap_or(0) as u32 };
        match self.metadata.annotations.of_struct(ty).map(|annotation| annotation.fields.first()) {
            Some(_) if self.is_dense => self.structure(ty, "$Element", place),
            Some(Some(field)) => self.field(content, field, "$Element", place),
            _ => writeln!(self.out, ";   [{} x i8] (type annotation not present)", place.size),
        }
        if !self.is_dense {
            self.out.push_str(";\n");
        }
    }

    fn start_line(&mut self, indent: usize) {
        self.out.push(';');
        spaces(self.out, indent);
    }

    fn declaration(&mut self, text: &str, place: Place) {
        self.start_line(place.indent);
        left(self.out, text, COMMENT_COLUMN.saturating_sub(place.indent));
        write!(self.out, "; Offset:{:>5}", place.offset);
        if place.size != 0 {
            write!(self.out, " Size: {:>5}", place.size);
        }
        self.out.push('\n');
    }

    fn structure(&mut self, ty: TypeId, name: &str, place: Place) {
        let (module, indent) = (self.module, place.indent + 4);
        self.start_line(place.indent);
        writeln!(self.out, "struct {}", module.struct_name(ty).unwrap_or_default());
        self.start_line(place.indent);
        self.out.push_str("{\n;\n");
        let annotation = self.metadata.annotations.of_struct(ty);
        if annotation.is_none() {
            self.start_line(indent);
            self.out.push_str("/* empty struct */\n");
        }
        let fields = module.fields(ty).iter().zip(annotation.map_or(&[][..], |annotation| &annotation.fields));
        for ((&field_type, field), index) in fields.zip(0..) {
            if self.out.offset() > self.end {
                writeln!(self.out, "; cut off at the limit of {} MiB", MAX_BYTES >> 20);
                break;
            }
            let offset = match self.is_dense {
                true => self.layout.offset(module, ty, index).unwrap_or(0) as u32,
                false => field.offset.unwrap_or(u32::MAX),
            };
            let start = self.out.offset();
            self.field(
                field_type,
                field,
                &field.name,
                Place { offset: place.offset.wrapping_add(offset), indent, size: 0 },
            );
            self.out.link(start, field.span);
        }
        self.start_line(place.indent);
        self.out.push('\n');
        self.declaration(&format!("}} {name};"), place);
        self.out.push_str(";\n");
    }

    fn field(&mut self, ty: TypeId, field: &FieldAnnotation, name: &str, place: Place) {
        let module = self.module;
        let (mut element, mut count, mut levels) = (ty, 1u32, 0);
        while let Type::Array { len, element: inner } = module[element] {
            (element, count, levels) = (inner, count.wrapping_mul(len as u32), levels + 1);
        }
        let count = match field.matrix {
            None if levels > 0 => count,
            // The innermost array is taken to be the matrix's own.
            Some(matrix) if levels > 1 => match matrix.order {
                MatrixOrder::RowMajor => count / matrix.rows.max(1),
                MatrixOrder::ColumnMajor => count / matrix.columns.max(1),
                _ => count,
            },
            _ => 0,
        };
        let declarator = if count == 0 { format!("{name};") } else { format!("{name}[{count}];") };
        if module[element].as_struct().is_some() && field.matrix.is_none() {
            // DXC ends an array of structs with two semicolons.
            self.structure(element, if levels == 0 { name } else { &declarator }, Place { size: 0, ..place });
        } else {
            self.declaration(&format!("{} {declarator}", self.type_name(element, field)), place);
        }
    }

    fn type_name(&self, ty: TypeId, field: &FieldAnnotation) -> String {
        let component = component_name(field.component_type, self.metadata.native_16bit());
        match (field.matrix, self.module[ty].vector_len()) {
            (Some(matrix), _) => {
                let order = match matrix.order {
                    MatrixOrder::RowMajor => "row_major ",
                    MatrixOrder::ColumnMajor => "column_major ",
                    _ => "",
                };
                format!("{order}{component}{}x{}", matrix.rows, matrix.columns)
            }
            (None, Some(len)) => format!("{component}{len}"),
            (None, None) => component.to_owned(),
        }
    }
}
