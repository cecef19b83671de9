//! The comment on a library's subobjects.

use dxlens_base::{Sink, Span};

use crate::metadata::{Subobject, SubobjectKind, subobject_number};

/// How a set of flags is spelled.
struct Flags {
    prefix: &'static str,
    first_bit: u32,
    names: [&'static str; 3],
    unknown: &'static str,
}

const STATE_OBJECT: Flags = Flags {
    prefix: "STATE_OBJECT_FLAG_ALLOW_",
    first_bit: 0,
    names: [
        "LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITIONS",
        "EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS",
        "STATE_OBJECT_ADDITIONS",
    ],
    unknown: "<invalid StateObjectFlag>",
};

const PIPELINE: Flags = Flags {
    prefix: "RAYTRACING_PIPELINE_FLAG_",
    first_bit: 8,
    names: ["SKIP_TRIANGLES", "SKIP_PROCEDURAL_PRIMITIVES", "ALLOW_OPACITY_MICROMAPS"],
    unknown: "<invalid RaytracingPipelineFlags>",
};

impl Flags {
    fn spell(&self, flags: u32) -> String {
        let name = |bit: u32| match self.names.get(bit.wrapping_sub(self.first_bit) as usize) {
            Some(name) => format!("{}{name}", self.prefix),
            None => self.unknown.to_owned(),
        };
        let names: Vec<_> = (0..32).filter(|bit| flags >> bit & 1 != 0).map(name).collect();
        if names.is_empty() { "0".to_owned() } else { names.join(" | ") }
    }
}

pub fn list(subobjects: &[Subobject], out: &mut Sink<Span>) {
    if subobjects.is_empty() {
        return;
    }
    out.push_str(";\n; Subobjects:\n;\n");
    for Subobject { name, kind } in subobjects {
        writeln!(
            out,
            ";  {} {name} = {{ {} }};",
            subobject_number(kind).name().unwrap_or("<invalid kind>"),
            contents(kind)
        );
    }
    out.push_str(";\n");
}

fn contents(kind: &SubobjectKind) -> String {
    match kind {
        SubobjectKind::StateObjectConfig { flags } => STATE_OBJECT.spell(*flags),
        SubobjectKind::GlobalRootSignature(bytes) | SubobjectKind::LocalRootSignature(bytes) => {
            format!("<{} bytes>", bytes.len())
        }
        SubobjectKind::Association { subobject, exports } => {
            let exports: Vec<_> = exports.iter().map(|export| format!("\"{export}\"")).collect();
            format!("\"{subobject}\", {{ {} }} ", exports.join(", "))
        }
        SubobjectKind::ShaderConfig { max_payload_size, max_attribute_size } => {
            format!("MaxPayloadSizeInBytes = {max_payload_size}, MaxAttributeSizeInBytes = {max_attribute_size}")
        }
        SubobjectKind::PipelineConfig { max_recursion_depth } => {
            format!("MaxTraceRecursionDepth = {max_recursion_depth}")
        }
        SubobjectKind::PipelineConfig1 { max_recursion_depth, flags } => {
            format!("MaxTraceRecursionDepth = {max_recursion_depth}, Flags = {}", PIPELINE.spell(*flags))
        }
        SubobjectKind::HitGroup { procedural, any_hit, closest_hit, intersection } => format!(
            "HitGroupType = {}, Anyhit = \"{any_hit}\", Closesthit = \"{closest_hit}\", Intersection = \"{intersection}\"",
            if *procedural { "ProceduralPrimitive" } else { "Triangle" }
        ),
        SubobjectKind::Unknown(_) => String::new(),
    }
}
