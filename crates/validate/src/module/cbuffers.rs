//! The sizes of constant buffers, and the offsets of their members.

use dxlens_base::IdMap;
use dxlens_dxil::metadata::{FieldAnnotation, MatrixOrder, Resource, StructAnnotation};
use dxlens_ir::{Type, TypeId};
use dxlens_spec::ResourceClass;

use super::resources::{SHAPE, describe, field};
use crate::analysis::{Interval, overlaps};
use crate::context::Context;

dxlens_base::rules! {
    NOT_STRUCT = "Sm.CBufferTemplateTypeMustBeStruct", "A constant buffer's type is not a struct.",
        "Its members are laid out as a struct's fields.", "Wrap the value in a struct.";
    SIZE = "Sm.CBufferSize", "A constant buffer is larger than 65,536 bytes.",
        "A shader can address 4,096 rows of one.", "Move large arrays to a structured buffer.";
    ARRAY_ALIGNMENT = "Sm.CBufferArrayOffsetAlignment", "An array in a constant buffer does not start a row.",
        "Arrays are indexed by 16-byte rows.", "Move it to a multiple of 16.";
    OVERFLOW = "Sm.CBufferElementOverflow", "A member reaches past the end of its constant buffer or struct.",
        "The application fills only the declared size.", "Correct the offset or the size.";
    OVERLAP = "Sm.CBufferOffsetOverlap", "Two members of a constant buffer share bytes.",
        "Setting one would change the other.", "Correct their packoffset.";
}

const MAX_SIZE: u32 = 65536;
/// More members than a buffer of the greatest size holds, nested structs counted.
const MAX_MEMBERS: usize = 1 << 18;

pub(super) fn check(cx: &Context) {
    let mut is_checked = IdMap::<TypeId, bool>::default();
    for cbuffer in cx.metadata.resources.of(ResourceClass::CBuffer) {
        let ty = if let Type::Array { element, .. } = cx.module[cbuffer.ty] { element } else { cbuffer.ty };
        if ty == cbuffer.ty && cbuffer.range_size != 1 {
            let (name, count) = (describe(cbuffer), cbuffer.range_size);
            fail!(cx, field(cx, cbuffer, 1), NOT_STRUCT, "{name} takes {count} registers, but is not an array");
        } else if cx.module[ty].as_struct().is_none() {
            fail!(cx, field(cx, cbuffer, 1), NOT_STRUCT, "{} holds `{}`", describe(cbuffer), cx.type_name(ty));
        } else if cbuffer.size > MAX_SIZE {
            fail!(
                cx,
                field(cx, cbuffer, SHAPE),
                SIZE,
                "{} has {} bytes; the limit is {MAX_SIZE}",
                describe(cbuffer),
                cbuffer.size
            );
        } else if let Some(annotation) = cx.metadata.annotations.of_struct(ty)
            && !std::mem::replace(&mut is_checked[ty], true)
        {
            check_members(cx, cbuffer, annotation);
        }
    }
}

fn check_members(cx: &Context, cbuffer: &Resource, annotation: &StructAnnotation) {
    let (cbuffer, fuel) = (describe(cbuffer), MAX_MEMBERS);
    let mut walk = Walk { cx, cbuffer, leaves: Vec::new(), intervals: Vec::new(), is_reported: IdMap::default(), fuel };
    walk.members(annotation, 0);
    if let Some(&(earlier, later)) = overlaps(walk.intervals).first() {
        let ((earlier, start), (later, offset)) = (walk.leaves[earlier], walk.leaves[later]);
        let (name, other, cbuffer) = (&later.name, &earlier.name, walk.cbuffer);
        fail!(cx, earlier.span, OVERLAP, "in {cbuffer}, `{other}` at byte {start} overlaps `{name}` at byte {offset}");
        cx.findings.note(later.span.into(), "the other is placed here");
    }
}

struct Walk<'a> {
    cx: &'a Context<'a>,
    cbuffer: String,
    /// The members that hold no struct, each with its offset in the buffer.
    leaves: Vec<(&'a FieldAnnotation, u32)>,
    intervals: Vec<Interval>,
    /// The structs whose own faults have been reported, so that an array of them reports each once.
    is_reported: IdMap<TypeId, bool>,
    fuel: usize,
}

impl<'a> Walk<'a> {
    fn members(&mut self, annotation: &'a StructAnnotation, base: u32) {
        let (cx, is_new) = (self.cx, !std::mem::replace(&mut self.is_reported[annotation.ty], true));
        for (field, &ty) in annotation.fields.iter().zip(cx.module.fields(annotation.ty)) {
            if self.fuel == 0 {
                return;
            }
            self.fuel -= 1;
            let (mut element, mut count) = (ty, 1u32);
            while let Type::Array { len, element: inner } = cx.module[element] {
                (element, count) = (inner, count.wrapping_mul(len as u32));
            }
            // DXC takes a missing offset as -1, and computes in 32 bits.
            let (name, offset, size) =
                (&field.name, field.offset.unwrap_or(u32::MAX), element_size(cx, field, element));
            let stride = size.wrapping_add(15) & !15;
            let length = count.wrapping_sub(1).wrapping_mul(stride).wrapping_add(size);
            let end = offset.wrapping_add(length);
            if element != ty && offset % 16 != 0 {
                if is_new {
                    fail!(
                        cx,
                        field.span,
                        ARRAY_ALIGNMENT,
                        "in {}, the array `{name}` is at byte {offset}",
                        self.cbuffer
                    );
                }
            } else if end > annotation.size {
                if is_new {
                    fail!(
                        cx,
                        field.span,
                        OVERFLOW,
                        "in {}, `{name}` ends at byte {end} of {}",
                        self.cbuffer,
                        annotation.size
                    );
                }
            } else if let Some(inner) = cx.metadata.annotations.of_struct(element) {
                self.elements(inner, base.wrapping_add(offset), if size == 0 { count.min(1) } else { count }, stride);
            } else if size > 0 {
                let (first, item) = (base.wrapping_add(offset), self.leaves.len());
                self.intervals.push(Interval {
                    space: 0,
                    first,
                    last: first.wrapping_add(length).wrapping_sub(1),
                    item,
                });
                self.leaves.push((field, first));
            }
        }
    }

    fn elements(&mut self, annotation: &'a StructAnnotation, base: u32, count: u32, stride: u32) {
        for index in 0..count {
            if self.fuel == 0 || annotation.fields.is_empty() {
                return;
            }
            self.fuel -= 1;
            self.members(annotation, base.wrapping_add(index.wrapping_mul(stride)));
        }
    }
}

/// The bytes of a member, or of one element of an array, as its annotation gives them.
fn element_size(cx: &Context, field: &FieldAnnotation, ty: TypeId) -> u32 {
    let component = match field.component_type.bits() {
        64 => 8,
        16 if cx.native_16bit => 2,
        _ => 4,
    };
    match (&cx.module[ty], cx.metadata.annotations.of_struct(ty), field.matrix) {
        (Type::Vector { len, .. }, ..) => len.wrapping_mul(component),
        (Type::Struct(_), Some(annotation), _) => annotation.size,
        (Type::Struct(_), None, Some(matrix)) => {
            let by_column = matrix.order == MatrixOrder::ColumnMajor;
            let (rows, columns) = if by_column { (matrix.columns, matrix.rows) } else { (matrix.rows, matrix.columns) };
            rows.wrapping_sub(1).wrapping_mul(16).wrapping_add(columns.wrapping_mul(4))
        }
        (Type::Struct(_), None, None) => 0,
        _ => component,
    }
}
