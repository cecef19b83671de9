//! Entry points and their properties.

use dxlens_base::Span;
use dxlens_ir::{FunctionId, NodeId};
use dxlens_spec::{
    ComponentType, InputPrimitive, MeshOutputTopology, NodeIoFlags, NodeLaunchType, PrimitiveTopology, ShaderKind,
    SignatureKind, TessellatorDomain, TessellatorOutputPrimitive, TessellatorPartitioning,
};

use super::{Blob, Element};
use crate::ShaderFlags;

dxlens_spec::open_enum! {
    /// The tags in an entry point's list of properties.
    pub struct PropertyTag(u32) {
        ShaderFlags = 0 => "the shader flags",
        Geometry = 1 => "the geometry shader's state",
        Domain = 2 => "the domain shader's state",
        Hull = 3 => "the hull shader's state",
        Threads = 4 => "the size of a thread group",
        AutoBindingSpace = 5 => "the space for resources without a register",
        PayloadSize = 6 => "the payload's size in bytes",
        AttributeSize = 7 => "the hit attributes' size in bytes",
        Stage = 8 => "the stage",
        Mesh = 9 => "the mesh shader's state",
        Amplification = 10 => "the amplification shader's state",
        WaveSize = 11 => "the wave size",
        RootSignature = 12 => "the root signature",
        LaunchType = 13 => "the node's launch type",
        IsProgramEntry = 14 => "whether the node is a program entry",
        NodeName = 15 => "the node's ID",
        LocalRootIndex = 16 => "the index in the table of local root arguments",
        SharesInputOf = 17 => "the node whose input is shared",
        DispatchGrid = 18 => "the dispatch grid",
        MaxRecursionDepth = 19 => "the deepest recursion",
        NodeInputs = 20 => "the node's inputs",
        NodeOutputs = 21 => "the node's outputs",
        MaxDispatchGrid = 22 => "the largest dispatch grid",
        WaveSizeRange = 23 => "the range of wave sizes",
        GroupSharedLimit = 24 => "the limit on group-shared bytes",
    }
}

/// A record of `dx.entryPoints`. A property that is not stated is zero or `None`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EntryPoint {
    pub function: Option<FunctionId>,
    pub name: String,
    pub stage: ShaderKind,
    /// By [`SignatureKind`].
    pub signatures: [Vec<Element>; 3],
    /// Those of a library's entry point, which has `ForceEarlyDepthStencil` at most. A shader states its own as the
    /// module's.
    pub flags: ShaderFlags,
    pub threads: [u32; 3],
    pub wave_size: WaveSize,
    pub geometry: GeometryState,
    /// A domain shader states only `domain` and `input_control_points`.
    pub tessellation: TessellationState,
    pub mesh: MeshState,
    /// Of a mesh, amplification or ray tracing shader.
    pub payload_size: u32,
    pub attribute_size: u32,
    pub group_shared_limit: Option<u32>,
    pub root_signature: Option<Blob>,
    /// The properties of a work graph's node.
    pub work: NodeState,
    pub node: Option<NodeId>,
    pub span: Span,
    /// The list of properties.
    pub properties: Option<NodeId>,
    /// Each tag in the list, with the span of its value.
    pub tags: Vec<(PropertyTag, Span)>,
}

impl EntryPoint {
    pub fn signature(&self, kind: SignatureKind) -> &[Element] {
        &self.signatures[kind as usize]
    }

    /// Where a property is stated, or else the entry point.
    pub fn span_of(&self, tag: PropertyTag) -> Span {
        self.tags.iter().rfind(|stated| stated.0 == tag).map_or(self.span, |stated| stated.1)
    }

    /// Whether it is a node, by its stage or by having a launch type.
    pub fn is_node(&self) -> bool {
        self.stage == ShaderKind::Node || self.work.launch != NodeLaunchType::Invalid
    }
}

/// All zero if none is asked for; `max` is zero for one size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WaveSize {
    pub min: u32,
    pub max: u32,
    pub preferred: u32,
}

impl WaveSize {
    /// The fewest and the most lanes, if a size is asked for.
    pub fn lanes(self) -> Option<(u32, u32)> {
        (self.min != 0).then_some((self.min, if self.max == 0 { self.min } else { self.max }))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GeometryState {
    pub input_primitive: InputPrimitive,
    pub max_vertices: u32,
    pub stream_mask: u32,
    pub topology: PrimitiveTopology,
    pub instance_count: u32,
}

impl GeometryState {
    /// The streams that count as active: none without a topology.
    pub fn active_streams(self) -> u32 {
        if self.topology == PrimitiveTopology::Undefined { 0 } else { self.stream_mask & 0xF }
    }

    /// The topology of the active streams.
    pub fn active_topology(self) -> PrimitiveTopology {
        if self.active_streams() == 0 { PrimitiveTopology::Undefined } else { self.topology }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TessellationState {
    pub patch_constant_function: Option<FunctionId>,
    pub input_control_points: u32,
    pub output_control_points: u32,
    pub domain: TessellatorDomain,
    pub partitioning: TessellatorPartitioning,
    pub output_primitive: TessellatorOutputPrimitive,
    pub max_factor: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MeshState {
    pub max_vertices: u32,
    pub max_primitives: u32,
    pub topology: MeshOutputTopology,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeState {
    pub launch: NodeLaunchType,
    pub is_program_entry: bool,
    pub id: NodeName,
    /// `None` also for a negative index.
    pub local_root_index: Option<u32>,
    pub shares_input_of: NodeName,
    pub dispatch_grid: [u32; 3],
    pub max_dispatch_grid: [u32; 3],
    pub max_recursion_depth: u32,
    pub inputs: Vec<NodePort>,
    pub outputs: Vec<NodePort>,
}

/// The ID of a node in a work graph; the name is empty if there is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeName {
    pub name: String,
    pub index: u32,
}

/// An input or output of a node.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodePort {
    pub flags: NodeIoFlags,
    pub target: NodeName,
    pub record: NodeRecord,
    pub max_records: u32,
    /// `None` also for a negative index.
    pub max_records_shared_with: Option<u32>,
    pub array_size: u32,
    pub allows_sparse_nodes: bool,
    pub span: Span,
}

impl NodePort {
    /// Whether this names other nodes, as against being a record.
    pub fn is_output_node(&self) -> bool {
        self.flags.contains(NodeIoFlags::Output)
            && !self.flags.intersects(NodeIoFlags::ThreadRecord | NodeIoFlags::GroupRecord)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeRecord {
    pub size: u32,
    pub alignment: u32,
    /// Where `SV_DispatchGrid` lies in the record.
    pub grid_offset: u32,
    pub grid_type: ComponentType,
    pub grid_components: u32,
}

/// The name in HLSL of a library's function: `Hit` for `\x01?Hit@@YAXXZ`.
pub fn unmangled(name: &str) -> &str {
    name.strip_prefix("\x01?").map_or(name, |rest| rest.split_once('@').map_or(rest, |(name, _)| name))
}
