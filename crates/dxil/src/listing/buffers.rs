//! The comment on the layouts of cbuffers, tbuffers and structured buffers.

use dxlens_base::{Sink, Span};
use dxlens_ir::{DataLayout, Module, Type, TypeId};
use dxlens_spec::{ComponentType, ResourceClass, ResourceKind};

use super::{right_number, spaces};
use crate::Shader;
use crate::metadata::{DxilMetadata, FieldAnnotation, MatrixOrder, Resource, is_matrix_class};

/// Where a line's comment starts.
const COMMENT_COLUMN: usize = 54;
const TOP_INDENT: usize = 3;
/// Structs that hold each other many times over are cut off once the comment has this many bytes.
const MAX_BYTES: usize = 32 << 20;

/// By [`ComponentType`].
#[rustfmt::skip]
const COMPONENT_NAMES: [&str; 19] = [
    "unknown", "bool", "int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t", "half", "float", "double",
    "snorm_half", "unorm_half", "snorm_float", "unorm_float", "snorm_double", "unorm_double", "int8_t_packed",
    "uint8_t_packed",
];

fn component_name(component: ComponentType, native_16bit: bool) -> &'static str {
    match (component, native_16bit) {
        (ComponentType::I16, false) => "min16i",
        (ComponentType::U16, false) => "min16ui",
        (ComponentType::F16, false) => "min16float",
        (ComponentType::SNormF16, false) => "snorm_min16f",
        (ComponentType::UNormF16, false) => "unorm_min16f",
        _ => COMPONENT_NAMES.get(component.0 as usize).unwrap_or(&"unknown"),
    }
}

/// The component type whose name starts `text`, and the rest: `4x4` of `float4x4`.
pub fn component_from_name(text: &str) -> Option<(ComponentType, &str)> {
    ComponentType::all().find_map(|component| {
        let mut rests =
            [true, false].into_iter().filter_map(|native| text.strip_prefix(component_name(component, native)));
        Some((component, rests.find(|rest| rest.is_empty() || is_shape(rest))?))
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

    /// Returns where the line starts.
    fn start_line(&mut self, indent: usize) -> usize {
        let start = self.out.offset();
        self.out.push(';');
        spaces(self.out, indent);
        start
    }

    /// Ends the declaration in the line from `start` on, and comments on it.
    fn end_declaration(&mut self, start: usize, place: Place) {
        self.out.push(';');
        spaces(self.out, (start + COMMENT_COLUMN).saturating_sub(self.out.offset()));
        self.out.push_str("; Offset:");
        right_number(self.out, place.offset, 5);
        if place.size != 0 {
            self.out.push_str(" Size: ");
            right_number(self.out, place.size, 5);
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
        let start = self.start_line(place.indent);
        self.out.text().extend(["} ", name]);
        self.end_declaration(start, place);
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
        if module[element].as_struct().is_some() && field.matrix.is_none() {
            // DXC ends an array of structs with two semicolons.
            let array = (levels > 0).then(|| if count == 0 { format!("{name};") } else { format!("{name}[{count}];") });
            return self.structure(element, array.as_deref().unwrap_or(name), Place { size: 0, ..place });
        }
        let start = self.start_line(place.indent);
        self.type_name(element, field);
        self.out.text().extend([" ", name]);
        if count != 0 {
            write!(self.out, "[{count}]");
        }
        self.end_declaration(start, place);
    }

    fn type_name(&mut self, ty: TypeId, field: &FieldAnnotation) {
        self.out.push_str(match field.matrix.unwrap_or_default().order {
            MatrixOrder::RowMajor => "row_major ",
            MatrixOrder::ColumnMajor => "column_major ",
            _ => "",
        });
        self.out.push_str(component_name(field.component_type, self.metadata.native_16bit()));
        match field.matrix {
            Some(matrix) => write!(self.out, "{}x{}", matrix.rows, matrix.columns),
            None => self.module[ty].vector_len().into_iter().for_each(|len| self.out.integer(len)),
        }
    }
}
