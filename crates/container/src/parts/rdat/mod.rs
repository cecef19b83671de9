//! `RDAT`: a library's functions, resources and subobjects. Numbers are DXIL's own.
//!
//! [`Library`] is what the part says. The other modules know how its tables and pools are laid out.

mod builder;
mod lift;
mod lower;
pub(crate) mod schema;
pub(crate) mod tables;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Library {
    /// In DXC's order: constant buffers, samplers, SRVs, UAVs.
    pub resources: Vec<Resource>,
    /// The functions that have a body, in the module's order.
    pub functions: Vec<Function>,
    /// The declarations that are some function's dependency, in the module's order, which is that of their names.
    pub declarations: Vec<String>,
    pub subobjects: Vec<Subobject>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resource {
    pub class: u32,
    pub kind: u32,
    pub id: u32,
    pub space: u32,
    pub lower_bound: u32,
    pub upper_bound: u32,
    pub name: String,
    pub flags: u32,
}

/// Bits of [`Resource::flags`].
impl Resource {
    pub const GLOBALLY_COHERENT: u32 = 1 << 0;
    pub const COUNTER: u32 = 1 << 1;
    pub const RASTERIZER_ORDERED: u32 = 1 << 2;
    pub const ATOMICS64: u32 = 1 << 4;
    pub const REORDER_COHERENT: u32 = 1 << 5;
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Function {
    pub name: String,
    pub unmangled_name: String,
    /// Places in [`Library::resources`], rising.
    pub resources: Vec<u32>,
    /// In the order of [`Library::declarations`].
    pub dependencies: Vec<String>,
    pub kind: u32,
    pub payload_size: u32,
    pub attribute_size: u32,
    pub features: u64,
    /// A bit for each kind of shader that may call it.
    pub stages: u32,
    /// The least shader model, as (major, minor).
    pub min_model: (u32, u32),
    /// 0 if not stated.
    pub min_wave_lanes: u32,
    pub max_wave_lanes: u32,
    pub node: Option<NodeShader>,
    /// Written only for experimental validators, and not read back.
    pub stage: Option<StageInfo>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeId {
    pub name: String,
    pub index: u32,
}

/// What is zero, empty or `None` is left out of the part.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeShader {
    pub launch: u32,
    pub is_program_entry: bool,
    pub group_shared_bytes: u32,
    pub id: NodeId,
    pub threads: [u32; 3],
    pub local_root_arguments_index: Option<u32>,
    pub share_input_of: NodeId,
    pub dispatch_grid: [u32; 3],
    pub max_recursion_depth: u32,
    pub max_dispatch_grid: [u32; 3],
    pub inputs: Vec<NodeIo>,
    pub outputs: Vec<NodeIo>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeIo {
    /// `NodeIOFlags`, with the kind.
    pub flags: u32,
    pub output_id: NodeId,
    pub output_array_size: u32,
    pub max_records: u32,
    pub max_records_shared_with: Option<u32>,
    pub allow_sparse_nodes: bool,
    pub record_size: u32,
    pub record_alignment: u32,
    /// The record's `SV_DispatchGrid`, as byte offset, component type and number of components.
    pub dispatch_grid: Option<[u32; 3]>,
}

/// A graphics or compute entry point of a library. Members of other stages are ignored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StageInfo {
    /// Inputs, outputs, and patch constants or primitive outputs.
    pub elements: [Vec<Element>; 3],
    /// `uses_view_id`, the thread counts, `group_shared_bytes_used` and the stage's own members.
    pub info: super::psv::RuntimeInfo,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Element {
    pub name: String,
    pub indices: Vec<u32>,
    /// Here `component_type` is DXIL's, as in metadata.
    pub packing: super::psv::Packing,
    pub usage_mask: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subobject {
    pub name: String,
    pub kind: SubobjectKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SubobjectKind {
    StateObjectConfig {
        flags: u32,
    },
    /// Holds what an `RTS0` part would.
    GlobalRootSignature(Vec<u8>),
    LocalRootSignature(Vec<u8>),
    Association {
        subobject: String,
        exports: Vec<String>,
    },
    ShaderConfig {
        max_payload_size: u32,
        max_attribute_size: u32,
    },
    PipelineConfig {
        max_recursion_depth: u32,
    },
    HitGroup {
        procedural: bool,
        any_hit: String,
        closest_hit: String,
        intersection: String,
    },
    PipelineConfig1 {
        max_recursion_depth: u32,
        flags: u32,
    },
    /// A kind newer than these.
    Unknown(u32),
}
