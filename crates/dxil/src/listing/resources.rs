//! The table of resource bindings.

use std::borrow::Cow;

use dxlens_base::{Sink, Span};
use dxlens_spec::{ResourceClass, ResourceKind};

use super::{align_right, left, right, right_number};
use crate::metadata::{Resource, Resources};

/// These three are by [`ResourceClass`].
pub const ID_PREFIXES: [&str; 4] = ["T", "U", "CB", "S"];
const REGISTER_PREFIXES: [&str; 4] = ["t", "u", "cb", "s"];
pub const CLASS_NAMES: [&str; 4] = ["texture", "UAV", "cbuffer", "sampler"];

/// By [`ResourceKind`].
#[rustfmt::skip]
const DIMENSIONS: [&str; 19] = [
    "invalid", "1d", "2d", "2dMS", "3d", "cube", "1darray", "2darray", "2darrayMS", "cubearray", "buf", "rawbuf",
    "structbuf", "cbuffer", "sampler", "tbuffer", "ras", "fbtex2d", "fbtex2darray",
];

pub fn bindings(resources: &Resources, out: &mut Sink<Span>) {
    out.push_str(
        ";\n; Resource Bindings:\n;\n\
         ; Name                                 Type  Format         Dim      ID      HLSL Bind  Count\n\
         ; ------------------------------ ---------- ------- ----------- ------- -------------- ------\n",
    );
    for resource in resources.iter() {
        let (start, class) = (out.offset(), resource.class.0 as usize % 4);
        let (format, dimension) = shape(resource);
        out.push_str("; ");
        left(out, &resource.name, 31);
        [(CLASS_NAMES[class], 10), (format, 8), (&dimension, 12)]
            .into_iter()
            .for_each(|(text, width)| right(out, text, width));
        numbered(out, ID_PREFIXES[class], resource.id, 0, 8);
        numbered(out, REGISTER_PREFIXES[class], resource.lower_bound, resource.space, 15);
        match resource.range_size {
            u32::MAX => out.push_str("unbounded"),
            count => right_number(out, count, 6),
        }
        out.push('\n');
        out.link(start, resource.span);
    }
    out.push_str(";\n");
}

/// A column such as `t3,space1`.
fn numbered(out: &mut Sink<Span>, prefix: &str, number: u32, space: u32, width: usize) {
    let start = out.offset();
    out.push_str(prefix);
    out.integer(number);
    if space != 0 {
        out.push_str(",space");
        out.integer(space);
    }
    align_right(out, start, width);
}

/// The columns Format and Dim.
fn shape(resource: &Resource) -> (&'static str, Cow<'static, str>) {
    let access = match resource.class {
        ResourceClass::SRV => "r/o",
        ResourceClass::UAV if resource.has_counter => "r/w+cnt",
        ResourceClass::UAV => "r/w",
        _ => return ("NA", "NA".into()),
    };
    let format = resource.element_type.label().unwrap_or("invalid");
    let dimension = DIMENSIONS.get(resource.kind.0 as usize).copied().unwrap_or("invalid");
    match resource.kind {
        ResourceKind::RawBuffer => ("byte", access.into()),
        ResourceKind::StructuredBuffer => ("struct", access.into()),
        kind if kind.is_multisampled() && resource.sample_count != 0 => {
            (format, format!("{dimension}{}", resource.sample_count).into())
        }
        _ => (format, dimension.into()),
    }
}
