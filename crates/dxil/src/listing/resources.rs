//! The table of resource bindings.

use dxlens_base::{Sink, Span};
use dxlens_spec::{ResourceClass, ResourceKind};

use super::{left, right};
use crate::metadata::{Resource, Resources};

/// These three are by [`ResourceClass`].
pub const ID_PREFIXES: [&str; 4] = ["T", "U", "CB", "S"];
const REGISTER_PREFIXES: [&str; 4] = ["t", "u", "cb", "s"];
pub const CLASS_NAMES: [&str; 4] = ["texture", "UAV", "cbuffer", "sampler"];

/// By [`ResourceKind`].
const DIMENSIONS: &str = "invalid 1d 2d 2dMS 3d cube 1darray 2darray 2darrayMS cubearray buf rawbuf structbuf cbuffer \
                          sampler tbuffer ras fbtex2d fbtex2darray";

pub fn bindings(resources: &Resources, out: &mut Sink<Span>) {
    out.push_str(
        ";\n; Resource Bindings:\n;\n\
         ; Name                                 Type  Format         Dim      ID      HLSL Bind  Count\n\
         ; ------------------------------ ---------- ------- ----------- ------- -------------- ------\n",
    );
    for resource in resources.iter() {
        let (start, class) = (out.offset(), resource.class.0 as usize % 4);
        let (format, dimension) = shape(resource);
        let id = format!("{}{}", ID_PREFIXES[class], resource.id);
        let space = if resource.space == 0 { String::new() } else { format!(",space{}", resource.space) };
        let register = format!("{}{}{space}", REGISTER_PREFIXES[class], resource.lower_bound);
        let count =
            if resource.range_size == u32::MAX { "unbounded".to_owned() } else { resource.range_size.to_string() };
        out.push_str("; ");
        left(out, &resource.name, 31);
        let columns = [(CLASS_NAMES[class], 10), (format, 8), (&dimension, 12), (&id, 8), (&register, 15), (&count, 6)];
        columns.into_iter().for_each(|(text, width)| right(out, text, width));
        out.push('\n');
        out.link(start, resource.span);
    }
    out.push_str(";\n");
}

/// The columns Format and Dim.
fn shape(resource: &Resource) -> (&'static str, String) {
    let access = match resource.class {
        ResourceClass::SRV => "r/o",
        ResourceClass::UAV if resource.has_counter => "r/w+cnt",
        ResourceClass::UAV => "r/w",
        _ => return ("NA", "NA".to_owned()),
    };
    let format = resource.element_type.label().unwrap_or("invalid");
    let dimension = DIMENSIONS.split(' ').nth(resource.kind.0 as usize).unwrap_or("invalid");
    match resource.kind {
        ResourceKind::RawBuffer => ("byte", access.to_owned()),
        ResourceKind::StructuredBuffer => ("struct", access.to_owned()),
        kind if kind.is_multisampled() && resource.sample_count != 0 => {
            (format, format!("{dimension}{}", resource.sample_count))
        }
        _ => (format, dimension.to_owned()),
    }
}
