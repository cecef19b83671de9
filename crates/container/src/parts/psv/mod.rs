//! `PSV0`: what the runtime checks when it creates a pipeline state. Numbers are DXIL's own.

mod read;
mod write;

pub use read::Places;

use super::names::stage::{self, AMPLIFICATION, DOMAIN, GEOMETRY, HULL, MESH, PIXEL, VERTEX};
use super::names::*;
use crate::record::Format::{Bool, FlagMap, Hex, Named, Numbered, Quad};
use crate::record::{Names, Role, Words, bits, byte, half, word};

/// The size of [`RuntimeInfo`] in each version.
const INFO_SIZES: [usize; 5] = [24, 36, 48, 52, 56];
const ELEMENT_SIZE: usize = 16;

static RESOURCE_TYPES: Names =
    Words("Invalid Sampler CBV SRVTyped SRVRaw SRVStructured UAVTyped UAVRaw UAVStructured UAVStructuredWithCounter");

record! {
    /// Only the members that the stage and the version have are written.
    pub struct RuntimeInfo {
        stage: u32 = byte(24, "ShaderStage", "The shader's stage.").shown(Numbered(&STAGES)),
        input_control_points: u32 = word(0, "InputControlPointCount", "Control points in an input patch.").when(HULL | DOMAIN),
        output_control_points: u32 = word(4, "OutputControlPointCount", "Control points in an output patch.").when(HULL),
        input_primitive: u32 = word(0, "InputPrimitive", "The primitive that is read.").shown(Numbered(&INPUT_PRIMITIVES)).when(GEOMETRY),
        output_topology: u32 = word(4, "OutputTopology", "The primitives that are made.").shown(Numbered(&TOPOLOGIES)).when(GEOMETRY),
        output_stream_mask: u32 = word(8, "OutputStreamMask", "A bit for each stream in use.").when(GEOMETRY),
        output_position_present: u32 = byte(0, "OutputPositionPresent", "1 if SV_Position is written.")
            .when(VERTEX | DOMAIN | GEOMETRY)
            .moved(&[(DOMAIN, 4), (GEOMETRY, 12)]),
        tessellator_domain: u32 = word(8, "TessellatorDomain", "The shape of a patch.").shown(Numbered(&DOMAINS)).when(HULL | DOMAIN),
        tessellator_output_primitive: u32 = word(12, "TessellatorOutputPrimitive", "What the tessellator makes.")
            .shown(Numbered(&TESSELLATOR_OUTPUTS))
            .when(HULL),
        depth_output: u32 = byte(0, "DepthOutput", "1 if depth is written.").when(PIXEL),
        sample_frequency: u32 = byte(1, "SampleFrequency", "1 if the shader runs for each sample.").when(PIXEL),
        group_shared_bytes_used: u32 = word(0, "GroupSharedBytesUsed", "Bytes of groupshared memory.").when(MESH),
        group_shared_bytes_dependent_on_view_id: u32 =
            word(4, "GroupSharedBytesDependentOnViewID", "Those of them that depend on SV_ViewID.").when(MESH),
        payload_size: u32 = word(8, "PayloadSizeInBytes", "Bytes in the mesh payload.")
            .when(MESH | AMPLIFICATION)
            .moved(&[(AMPLIFICATION, 0)]),
        max_output_vertices: u32 = half(12, "MaxOutputVertices", "The most vertices a group makes.").when(MESH),
        max_output_primitives: u32 = half(14, "MaxOutputPrimitives", "The most primitives a group makes.").when(MESH),
        min_wave_lanes: u32 = word(16, "MinimumWaveLaneCount", "The smallest wave allowed."),
        max_wave_lanes: u32 = word(20, "MaximumWaveLaneCount", "The largest wave allowed.").shown(Numbered(&Words("4294967295 any"))),
        uses_view_id: u32 = byte(25, "UsesViewID", "1 if SV_ViewID is read."),
        max_vertex_count: u32 = half(26, "MaxVertexCount", "The most vertices one invocation makes.").when(GEOMETRY),
        patch_constant_vectors: u32 = byte(26, "SigPatchConstOrPrimVectors", "Rows of patch constants.").when(HULL | DOMAIN),
        primitive_vectors: u32 = byte(26, "SigPrimVectors", "Rows of primitive outputs.").when(MESH),
        mesh_output_topology: u32 = byte(27, "MeshOutputTopology", "The primitives that are made.")
            .shown(Numbered(&MESH_TOPOLOGIES))
            .when(MESH),
        input_vectors: u32 = byte(31, "SigInputVectors", "Rows of inputs."),
        output_vectors: [u8; 4] = word(32, "SigOutputVectors", "Rows of outputs in each stream.").shown(Quad),
        threads_x: u32 = word(36, "NumThreadsX", "Threads of a group along x."),
        threads_y: u32 = word(40, "NumThreadsY", "Threads of a group along y."),
        threads_z: u32 = word(44, "NumThreadsZ", "Threads of a group along z."),
        group_shared_memory: u32 = word(52, "NumBytesGroupSharedMemory", "Bytes of groupshared memory.").role(Role::Extra),
    }
}

record! {
    pub struct Resource {
        resource_type: u32 = word(0, "Type", "The kind of view.").shown(Named(&RESOURCE_TYPES)),
        space: u32 = word(4, "Space", "Register space."),
        lower_bound: u32 = word(8, "LowerBound", "The first register."),
        upper_bound: u32 = word(12, "UpperBound", "The last register.").shown(Numbered(&Words("4294967295 unbounded"))),
        kind: u32 = word(16, "Kind", "The shape of the resource.").shown(Named(&RESOURCE_KINDS)),
        flags: u32 = word(20, "Flags", "How the resource is used.").shown(FlagMap(&Words("UsedByAtomic64"))).or(0),
    }
}

/// Values of [`Resource::resource_type`] and [`Resource::flags`].
impl Resource {
    pub const SAMPLER: u32 = 1;
    pub const CBV: u32 = 2;
    pub const SRV_TYPED: u32 = 3;
    pub const SRV_RAW: u32 = 4;
    pub const SRV_STRUCTURED: u32 = 5;
    pub const UAV_TYPED: u32 = 6;
    pub const UAV_RAW: u32 = 7;
    pub const UAV_STRUCTURED: u32 = 8;
    pub const UAV_STRUCTURED_WITH_COUNTER: u32 = 9;
    pub const USED_BY_ATOMIC64: u32 = 1;
}

record! {
    /// Where an [`Element`] lies and what it holds.
    pub struct Packing {
        start_row: u32 = byte(9, "StartRow", "The first row, if allocated."),
        columns: u32 = bits(10, 0, 4, "Cols", "Components in each row."),
        start_column: u32 = bits(10, 4, 2, "StartCol", "The first component."),
        allocated: bool = bits(10, 6, 1, "Allocated", "Whether the element takes registers.").shown(Bool),
        semantic_kind: u32 = byte(11, "Kind", "The system value.").shown(Named(&SEMANTICS)),
        component_type: u32 = byte(12, "ComponentType", "The type of each component.").shown(Named(&SIGNATURE_TYPES)),
        interpolation: u32 = byte(13, "Interpolation", "How it is interpolated.").shown(Named(&INTERPOLATIONS)),
        dynamic_mask: u32 = bits(14, 0, 4, "DynamicMask", "Components whose row is chosen at run time.").shown(Hex),
        stream: u32 = bits(14, 4, 2, "Stream", "The geometry shader's stream."),
    }
}

/// An element of a signature.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Element {
    /// Empty for a system value.
    pub name: String,
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    pub packing: Packing,
}

/// How the names are laid out in the string table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StringLayout {
    /// In order of use, each use with its own copy.
    #[default]
    Dxc,
    /// Sorted, with shared endings.
    Llvm,
}

/// A mask has a bit for each output component, in `vectors.div_ceil(8)` words. A table has a mask for each input
/// component. The writer writes those that are not empty; [`Psv::size_tables`] gives each its right size.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Psv {
    /// 0 to 4.
    pub version: u32,
    pub info: RuntimeInfo,
    pub entry_name: String,
    pub resources: Vec<Resource>,
    /// Inputs, outputs, and patch constants or primitive outputs.
    pub elements: [Vec<Element>; 3],
    /// For each stream, the outputs that depend on `SV_ViewID`.
    pub view_id_outputs: [Vec<u32>; 4],
    pub view_id_patch_constants: Vec<u32>,
    pub inputs_to_outputs: [Vec<u32>; 4],
    pub inputs_to_patch_constants: Vec<u32>,
    pub patch_constants_to_outputs: Vec<u32>,
    pub string_layout: StringLayout,
}

impl Psv {
    pub const LATEST_VERSION: u32 = 4;

    /// The version that a validator expects. Validator 0.0 stands for the newest.
    pub fn version_for(validator: (u32, u32)) -> u32 {
        [(1, 1), (1, 6), (1, 8), (1, 10)].iter().filter(|&&first| super::is_at_least(validator, first)).count() as u32
    }

    pub(crate) fn info_size(&self) -> usize {
        INFO_SIZES[self.version.min(Self::LATEST_VERSION) as usize]
    }

    pub(crate) fn resource_size(&self) -> usize {
        if self.version < 2 { 16 } else { 24 }
    }

    /// Cuts each mask and table, or fills it with zeros, to the size that `info` gives it.
    pub fn size_tables(&mut self) {
        let sizes = self.table_sizes();
        self.tables_mut().into_iter().zip(sizes).for_each(|(table, size)| table.resize(size as usize, 0));
    }

    /// The masks and tables, in the order of the part.
    pub fn tables_mut(&mut self) -> [&mut Vec<u32>; 11] {
        let ([a, b, c, d], [e, f, g, h]) = (&mut self.view_id_outputs, &mut self.inputs_to_outputs);
        let (to_patch, from_patch) = (&mut self.inputs_to_patch_constants, &mut self.patch_constants_to_outputs);
        [a, b, c, d, &mut self.view_id_patch_constants, e, f, g, h, to_patch, from_patch]
    }

    fn table_sizes(&self) -> [u32; 11] {
        let info = &self.info;
        let only = |stages, vectors: u32| if stage::is(info.stage, stages) { vectors & 0xFF } else { 0 };
        let outputs = info.output_vectors.map(|vectors| u32::from(vectors).div_ceil(8));
        let patch = (only(HULL, info.patch_constant_vectors) + only(MESH, info.primitive_vectors)).div_ceil(8);
        let view_id = u32::from(info.uses_view_id != 0);
        let inputs = (info.input_vectors & 0xFF) * 4;
        let ([a, b, c, d], [e, f, g, h]) = (outputs.map(|words| words * view_id), outputs.map(|words| words * inputs));
        let to_patch = only(HULL, info.patch_constant_vectors).div_ceil(8) * inputs;
        [a, b, c, d, patch * view_id, e, f, g, h, to_patch, only(DOMAIN, info.patch_constant_vectors) * 4 * outputs[0]]
    }
}

/// The YAML keys of [`Psv::elements`].
pub(crate) const ELEMENT_KEYS: [&str; 3] = ["SigInputElements", "SigOutputElements", "SigPatchOrPrimElements"];
/// The stage of a version 0 part with no program beside it.
pub(crate) const NO_STAGE: u32 = 0xFF;
