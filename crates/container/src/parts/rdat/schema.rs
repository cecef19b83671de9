//! The records of each table.

use crate::parts::names::*;
use crate::record::Format::{Blob, Flags, Hex, Indices, Mask, Named, Row, Text, Texts};
use crate::record::{Field, Names, Spec, Words, bits, byte, half, word};

pub const STRINGS: u32 = 1;
pub const INDEX_ARRAYS: u32 = 2;
pub const RESOURCES: u32 = 3;
pub const FUNCTIONS: u32 = 4;
pub const RAW_BYTES: u32 = 5;
pub const SUBOBJECTS: u32 = 6;
pub const NODE_IDS: u32 = 7;
pub const IO_ATTRIBUTES: u32 = 8;
pub const NODE_ATTRIBUTES: u32 = 9;
pub const IO_NODES: u32 = 10;
pub const NODE_SHADERS: u32 = 11;
pub const ELEMENTS: u32 = 13;
pub const VERTEX_INFO: u32 = 14;
pub const PIXEL_INFO: u32 = 15;
pub const HULL_INFO: u32 = 16;
pub const DOMAIN_INFO: u32 = 17;
pub const GEOMETRY_INFO: u32 = 18;
pub const COMPUTE_INFO: u32 = 19;
pub const MESH_INFO: u32 = 20;
pub const AMPLIFICATION_INFO: u32 = 21;

pub static TABLE_TYPES: Names = Words(
    "1 StringBuffer IndexArrays ResourceTable FunctionTable RawBytes SubobjectTable NodeIDTable NodeShaderIOAttribTable \
     NodeShaderFuncAttribTable IONodeTable NodeShaderInfoTable 13 SignatureElementTable VSInfoTable PSInfoTable \
     HSInfoTable DSInfoTable GSInfoTable CSInfoTable MSInfoTable ASInfoTable",
);

pub struct Schema {
    pub table: u32,
    /// The size of the newest record.
    pub size: usize,
    /// A record with a union starts with its selector.
    pub fields: &'static [Field],
}

pub fn schema(table: u32) -> Option<&'static Schema> {
    SCHEMAS.iter().find(|schema| schema.table == table)
}

static SCHEMAS: &[Schema] = &[
    Schema { table: RESOURCES, size: 32, fields: RESOURCE },
    Schema { table: FUNCTIONS, size: 52, fields: FUNCTION },
    Schema { table: SUBOBJECTS, size: 24, fields: SUBOBJECT },
    Schema { table: NODE_IDS, size: 8, fields: NODE_ID },
    Schema { table: IO_ATTRIBUTES, size: 8, fields: IO_ATTRIBUTE },
    Schema { table: NODE_ATTRIBUTES, size: 8, fields: NODE_ATTRIBUTE },
    Schema { table: IO_NODES, size: 8, fields: IO_NODE },
    Schema { table: NODE_SHADERS, size: 20, fields: NODE_SHADER },
    Schema { table: ELEMENTS, size: 16, fields: ELEMENT },
    Schema { table: VERTEX_INFO, size: 16, fields: &[inputs(0), outputs(4), mask(8, "ViewIDOutputMask"), size(12)] },
    Schema { table: PIXEL_INFO, size: 8, fields: &[inputs(0), outputs(4)] },
    Schema { table: HULL_INFO, size: 48, fields: HULL },
    Schema { table: DOMAIN_INFO, size: 40, fields: DOMAIN },
    Schema { table: GEOMETRY_INFO, size: 28, fields: GEOMETRY },
    Schema { table: COMPUTE_INFO, size: 8, fields: &[threads(0), group_shared(4)] },
    Schema { table: MESH_INFO, size: 48, fields: MESH },
    Schema { table: AMPLIFICATION_INFO, size: 12, fields: &[threads(0), group_shared(4), payload(8)] },
];

const fn elements(offset: u16, name: &'static str) -> Field {
    word(offset, name, "Rows of the signature element table.").shown(Indices)
}

const fn inputs(offset: u16) -> Field {
    elements(offset, "SigInputElements")
}

const fn outputs(offset: u16) -> Field {
    elements(offset, "SigOutputElements")
}

const fn mask(offset: u16, name: &'static str) -> Field {
    word(offset, name, "Which outputs depend on what.").shown(Blob)
}

const fn size(offset: u16) -> Field {
    word(offset, "Size", "Bytes that the field before points to.").hidden()
}

const fn threads(offset: u16) -> Field {
    word(offset, "NumThreads", "Threads of a group along x, y and z.").shown(Indices)
}

const fn group_shared(offset: u16) -> Field {
    word(offset, "GroupSharedBytesUsed", "Bytes of groupshared memory.")
}

const fn payload(offset: u16) -> Field {
    word(offset, "PayloadSizeInBytes", "Bytes in the payload, or in a callable shader's parameter.")
}

const RESOURCE: &[Field] = &[
    word(0, "Class", "The kind of register.").shown(Named(&RESOURCE_CLASSES)),
    word(4, "Kind", "The shape of the resource.").shown(Named(&RESOURCE_KINDS)),
    word(8, "ID", "Its number within its class."),
    word(12, "Space", "Register space."),
    word(16, "LowerBound", "The first register."),
    word(20, "UpperBound", "The last register."),
    word(24, "Name", "The resource's name.").shown(Text),
    word(28, "Flags", "How the resource is used.").shown(Flags(&Words(
        "UAVGloballyCoherent UAVCounter UAVRasterizerOrderedView DynamicIndexing Atomics64Use UAVReorderCoherent",
    ))),
];

const FUNCTION: &[Field] = &[
    word(0, "Name", "The function's name in the module.").shown(Text),
    word(4, "UnmangledName", "The function's name in HLSL.").shown(Text),
    word(8, "Resources", "Rows of the resource table that it uses.").shown(Indices),
    word(12, "FunctionDependencies", "Functions it calls that another library must define.").shown(Texts),
    word(16, "ShaderKind", "Its stage; Library for a plain function.").shown(Named(&STAGES)),
    payload(20),
    word(24, "AttributeSizeInBytes", "Bytes in the hit attributes."),
    word(28, "FeatureInfo1", "Features that the device must have.").shown(Flags(&FEATURES)),
    word(32, "FeatureInfo2", "More features.")
        .shown(Flags(&Words("ExtendedCommandInfo 8 UsesDerivatives RequiresGroup"))),
    word(36, "ShaderStageFlag", "The stages that may call it.").shown(Flags(&STAGES)),
    word(40, "MinShaderTarget", "Its stage, and in the last two digits its least shader model.").shown(Hex),
    byte(44, "MinimumExpectedWaveLaneCount", "The smallest wave allowed, or 0."),
    byte(45, "MaximumExpectedWaveLaneCount", "The largest wave allowed, or 0."),
    half(46, "ShaderFlags", "Properties of an entry point.")
        .shown(Flags(&Words("NodeProgramEntry OutputPositionPresent DepthOutput SampleFrequency UsesViewID"))),
    word(48, "ShaderInfo", "Its row in the table of its stage.").shown(Row),
];

const SUBOBJECT: &[Field] = &[
    word(0, "Kind", "The kind of subobject.").shown(Named(&Spec(dxlens_spec::SubobjectKind::NAMES))),
    word(4, "Name", "The subobject's name.").shown(Text),
    word(8, "Flags", "What the state object allows.").when(1 << 0).shown(Flags(&Words(
        "AllowLocalDependenciesOnExternalDefinitions AllowExternalDependenciesOnLocalDefinitions AllowStateObjectAdditions",
    ))),
    word(8, "Data", "The root signature, as in an RTS0 part.").shown(Blob).when(0b110),
    size(12).when(0b110),
    word(8, "Subobject", "The subobject that is associated.").shown(Text).when(1 << 8),
    word(12, "Exports", "The exports it applies to; none for all.").shown(Texts).when(1 << 8),
    word(8, "MaxPayloadSizeInBytes", "The largest ray payload.").when(1 << 9),
    word(12, "MaxAttributeSizeInBytes", "The largest hit attributes.").when(1 << 9),
    word(8, "MaxTraceRecursionDepth", "How deep TraceRay may nest.").when(1 << 10 | 1 << 12),
    word(12, "Flags", "What the pipeline skips or allows.")
        .when(1 << 12)
        .shown(Flags(&Words("8 SkipTriangles SkipProceduralPrimitives AllowOpacityMicromaps"))),
    word(8, "Type", "The geometry that is hit.").shown(Named(&Spec(dxlens_spec::HitGroupType::NAMES))).when(1 << 11),
    word(12, "AnyHit", "The any-hit shader.").shown(Text).when(1 << 11),
    word(16, "ClosestHit", "The closest-hit shader.").shown(Text).when(1 << 11),
    word(20, "Intersection", "The intersection shader.").shown(Text).when(1 << 11),
];

const NODE_ID: &[Field] =
    &[word(0, "Name", "The node's name.").shown(Text), word(4, "Index", "Its place in a node array.")];

const IO_ATTRIBUTE: &[Field] = &[
    word(0, "AttribKind", "Which attribute this is.").shown(Named(&Words(
        "None OutputID MaxRecords MaxRecordsSharedWith RecordSizeInBytes RecordDispatchGrid OutputArraySize \
         AllowSparseNodes RecordAlignmentInBytes",
    ))),
    word(4, "NodeID", "A row of the node ID table.").shown(Row).when(1 << 1),
    word(4, "Value", "The attribute's value.").when(!(1 << 1 | 1 << 5)),
    half(4, "ByteOffset", "Where SV_DispatchGrid lies in the record.").when(1 << 5),
    bits(6, 0, 2, "NumComponents", "Components of SV_DispatchGrid.").when(1 << 5),
    bits(6, 2, 14, "ComponentType", "The type of each component.").shown(Named(&COMPONENT_TYPES)).when(1 << 5),
];

const NODE_ATTRIBUTE: &[Field] = &[
    word(0, "AttribKind", "Which attribute this is.").shown(Named(&Words(
        "None ID NumThreads ShareInputOf DispatchGrid MaxRecursionDepth LocalRootArgumentsTableIndex MaxDispatchGrid",
    ))),
    word(4, "NodeID", "A row of the node ID table.").shown(Row).when(0b1010),
    word(4, "Values", "The counts along x, y and z.").shown(Indices).when(0b1001_0100),
    word(4, "Value", "The attribute's value.").when(!0b1001_1110),
];

const IO_NODE: &[Field] = &[
    word(0, "IOFlagsAndKind", "The kind of input or output.").shown(Flags(&Spec(dxlens_spec::NodeIoFlags::NAMES))),
    word(4, "Attribs", "Rows of the table of input and output attributes.").shown(Indices),
];

const NODE_SHADER: &[Field] = &[
    word(0, "LaunchType", "How the node is launched.").shown(Named(&Spec(dxlens_spec::NodeLaunchType::NAMES))),
    group_shared(4),
    word(8, "Attribs", "Rows of the table of function attributes.").shown(Indices),
    word(12, "Outputs", "Rows of the IO node table.").shown(Indices),
    word(16, "Inputs", "Rows of the IO node table.").shown(Indices),
];

static COMPONENT_TYPES: Names = Spec(dxlens_spec::ComponentType::NAMES);

const ELEMENT: &[Field] = &[
    word(0, "SemanticName", "The semantic.").shown(Text),
    word(4, "SemanticIndices", "The semantic index of each row.").shown(Indices),
    byte(8, "SemanticKind", "The system value.").shown(Named(&SEMANTICS)),
    byte(9, "ComponentType", "The type of each component.").shown(Named(&COMPONENT_TYPES)),
    byte(10, "InterpolationMode", "How it is interpolated.").shown(Named(&INTERPOLATIONS)),
    byte(11, "StartRow", "The first row, or 255 if it takes none."),
    bits(12, 0, 2, "ColsLessOne", "Components in each row, less one."),
    bits(12, 2, 2, "StartCol", "The first component."),
    bits(12, 4, 2, "Stream", "The geometry shader's stream."),
    bits(13, 0, 4, "UsageMask", "Components that are used.").shown(Mask),
    bits(13, 4, 4, "DynamicIndexMask", "Components whose row is chosen at run time.").shown(Mask),
];

const HULL: &[Field] = &[
    inputs(0),
    outputs(4),
    elements(8, "SigPatchConstOutputElements"),
    byte(44, "InputControlPointCount", "Control points in an input patch."),
    byte(45, "OutputControlPointCount", "Control points in an output patch."),
    byte(46, "TessellatorDomain", "The shape of a patch.").shown(Named(&DOMAINS)),
    byte(47, "TessellatorOutputPrimitive", "What the tessellator makes.").shown(Named(&TESSELLATOR_OUTPUTS)),
    mask(12, "ViewIDOutputMask"),
    size(16),
    mask(20, "ViewIDPatchConstOutputMask"),
    size(24),
    mask(28, "InputToOutputMasks"),
    size(32),
    mask(36, "InputToPatchConstOutputMasks"),
    size(40),
];

const DOMAIN: &[Field] = &[
    inputs(0),
    outputs(4),
    elements(8, "SigPatchConstInputElements"),
    byte(36, "InputControlPointCount", "Control points in an input patch."),
    byte(37, "TessellatorDomain", "The shape of a patch.").shown(Named(&DOMAINS)),
    mask(12, "ViewIDOutputMask"),
    size(16),
    mask(20, "InputToOutputMasks"),
    size(24),
    mask(28, "PatchConstInputToOutputMasks"),
    size(32),
];

const GEOMETRY: &[Field] = &[
    inputs(0),
    outputs(4),
    byte(24, "InputPrimitive", "The primitive that is read.").shown(Named(&INPUT_PRIMITIVES)),
    byte(25, "OutputTopology", "The primitives that are made.").shown(Named(&TOPOLOGIES)),
    byte(26, "MaxVertexCount", "The most vertices one invocation makes."),
    byte(27, "OutputStreamMask", "A bit for each stream in use."),
    mask(8, "ViewIDOutputMask"),
    size(12),
    mask(16, "InputToOutputMasks"),
    size(20),
];

const MESH: &[Field] = &[
    outputs(0),
    elements(4, "SigPrimOutputElements"),
    threads(24),
    group_shared(28),
    word(32, "GroupSharedBytesDependentOnViewID", "Those of them that depend on SV_ViewID."),
    payload(36),
    half(40, "MaxOutputVertices", "The most vertices a group makes."),
    half(42, "MaxOutputPrimitives", "The most primitives a group makes."),
    byte(44, "MeshOutputTopology", "The primitives that are made.").shown(Named(&MESH_TOPOLOGIES)),
    mask(8, "ViewIDOutputMask"),
    size(12),
    mask(16, "ViewIDPrimOutputMask"),
    size(20),
];
