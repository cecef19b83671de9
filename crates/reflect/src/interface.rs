//! All that a shader shows to the pipeline around it.

use crate::{Buffer, Resource, RootSignature, Signatures};
use dxlens_base::Span;
use dxlens_spec::{
    FeatureFlags, InputPrimitive, MeshOutputTopology, PrimitiveTopology, ShaderKind, ShaderModel, TessellatorDomain,
    TessellatorOutputPrimitive, TessellatorPartitioning, Version,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interface {
    pub model: Option<ShaderModel>,
    pub validator_version: Option<Version>,
    /// Whether 16-bit types are real, and not minimum precision.
    pub native_16bit: bool,
    pub features: Option<FeatureFlags>,
    /// Whether the source reaches `ResourceDescriptorHeap`, which is known even where `features` is not.
    pub uses_resource_heap: bool,
    /// The same for `SamplerDescriptorHeap`.
    pub uses_sampler_heap: bool,
    /// One for a shader, any number for a library, none for a header.
    pub entries: Vec<Entry>,
    pub buffers: Vec<Buffer>,
    pub resources: Vec<Resource>,
    /// The root signature that goes in RTS0.
    pub root_signature: Option<RootSignature>,
    /// A library's root signatures: subobjects, and those of single entry points.
    pub named_root_signatures: Vec<NamedRootSignature>,
    pub ignored_registers: Vec<IgnoredRegister>,
}

impl Interface {
    /// The entry point, if there is exactly one.
    pub fn entry(&self) -> Option<&Entry> {
        if let [entry] = &self.entries[..] { Some(entry) } else { None }
    }

    /// The stage of the one entry point, or else the kind of the profile.
    pub fn stage(&self) -> Option<ShaderKind> {
        self.entry().map(|entry| entry.stage).or(self.model.map(|model| model.kind))
    }

    pub fn is_library(&self) -> bool {
        self.model.is_some_and(|model| model.kind == ShaderKind::Library)
    }
}

/// An entry point. A fact that its stage does not have, or that is not known, is `None`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub name: String,
    pub span: Span,
    pub stage: ShaderKind,
    pub signatures: Signatures,
    pub threads: Option<[u32; 3]>,
    /// Least, greatest and preferred; 0 where not given.
    pub wave_size: Option<[u32; 3]>,
    pub input_control_points: Option<u32>,
    pub output_control_points: Option<u32>,
    pub domain: Option<TessellatorDomain>,
    pub partitioning: Option<TessellatorPartitioning>,
    pub tessellator_output: Option<TessellatorOutputPrimitive>,
    pub max_tess_factor: Option<f32>,
    pub input_primitive: Option<InputPrimitive>,
    pub output_topology: Option<PrimitiveTopology>,
    pub instance_count: Option<u32>,
    pub mesh_topology: Option<MeshOutputTopology>,
    /// Of a geometry or mesh shader.
    pub max_vertices: Option<u32>,
    pub max_primitives: Option<u32>,
    /// Of an amplification, mesh or ray tracing shader.
    pub payload_size: Option<u32>,
    pub attribute_size: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NamedRootSignature {
    pub name: String,
    pub signature: RootSignature,
}

/// A `register(...)` that the compiler accepts and passes over, such as `b1` on a loose scalar.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct IgnoredRegister {
    /// The variable.
    pub name: String,
    /// As written: `b1`.
    pub register: String,
    pub span: Span,
}
