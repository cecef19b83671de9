//! The types and constants that HLSL has without any declaration.

use dxlens_spec::{ResourceClass, ResourceKind};

/// A scalar type as the source names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Bool,
    Int,
    Uint,
    Half,
    Float,
    Double,
    Int16,
    Uint16,
    Float16,
    Int64,
    Uint64,
    Min16Float,
    Min16Int,
    Min16Uint,
    PackedInt8,
    PackedUint8,
}

/// Where one name starts another, the longer comes first.
const PRIMITIVES: [(&str, Primitive); 23] = [
    ("float16_t", Primitive::Float16),
    ("float32_t", Primitive::Float),
    ("float64_t", Primitive::Double),
    ("float", Primitive::Float),
    ("uint16_t", Primitive::Uint16),
    ("uint32_t", Primitive::Uint),
    ("uint64_t", Primitive::Uint64),
    ("uint8_t4_packed", Primitive::PackedUint8),
    ("uint", Primitive::Uint),
    ("int16_t", Primitive::Int16),
    ("int32_t", Primitive::Int),
    ("int64_t", Primitive::Int64),
    ("int8_t4_packed", Primitive::PackedInt8),
    ("int", Primitive::Int),
    ("bool", Primitive::Bool),
    ("half", Primitive::Half),
    ("double", Primitive::Double),
    ("dword", Primitive::Uint),
    ("min16float", Primitive::Min16Float),
    ("min10float", Primitive::Min16Float),
    ("min16int", Primitive::Min16Int),
    ("min12int", Primitive::Min16Int),
    ("min16uint", Primitive::Min16Uint),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Vector(u32),
    /// Rows and columns.
    Matrix(u32, u32),
}

impl Shape {
    pub const fn components(self) -> u32 {
        match self {
            Shape::Scalar => 1,
            Shape::Vector(count) => count,
            Shape::Matrix(rows, columns) => rows * columns,
        }
    }
}

/// What a built-in object type is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    Resource(ResourceClass, ResourceKind),
    InputPatch,
    OutputPatch,
    Stream,
    /// `GlobalRootSignature` or `LocalRootSignature`.
    RootSignature {
        is_local: bool,
    },
    /// Any other state subobject, a string, or an object of the effects framework: it is not part of a shader.
    Inert,
    /// An object that holds state while a shader runs, such as a ray query or a node's records.
    Stateful,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Void,
    Numeric(Primitive, Shape),
    /// The templates `vector` and `matrix`.
    Vector,
    Matrix,
    Object(Object),
}

const STATEFUL: &str = "RayQuery HitObject EmptyNodeInput DispatchNodeInputRecord RWDispatchNodeInputRecord \
    GroupNodeInputRecords RWGroupNodeInputRecords ThreadNodeInputRecord RWThreadNodeInputRecord NodeOutput \
    EmptyNodeOutput NodeOutputArray EmptyNodeOutputArray ThreadNodeOutputRecords GroupNodeOutputRecords \
    __builtin_LinAlgMatrix";

const INERT: &str = "string StateObjectConfig SubobjectToExportsAssociation RaytracingShaderConfig \
    RaytracingPipelineConfig RaytracingPipelineConfig1 TriangleHitGroup ProceduralPrimitiveHitGroup \
    texture Texture BlendState DepthStencilState DepthStencilView \
    RasterizerState RenderTargetView ComputeShader DomainShader GeometryShader HullShader PixelShader VertexShader \
    pixelshader vertexshader pixelfragment vertexfragment";

/// The fields of a built-in struct, each as its type and name.
pub fn struct_named(name: &str) -> Option<&'static str> {
    match name {
        "RayDesc" => Some("float3 Origin,float TMin,float3 Direction,float TMax"),
        "BuiltInTriangleIntersectionAttributes" => Some("float2 barycentrics"),
        "BuiltInTrianglePositions" => Some("float3 p0,float3 p1,float3 p2"),
        _ => None,
    }
}

pub fn type_named(name: &str) -> Option<Builtin> {
    if name.starts_with(|first: char| first.is_ascii_lowercase())
        && let Some((rest, primitive)) =
            PRIMITIVES.iter().find_map(|entry| Some((name.strip_prefix(entry.0)?, entry.1)))
    {
        let shape = match *rest.as_bytes() {
            [] => Shape::Scalar,
            [count @ b'1'..=b'4'] => Shape::Vector((count - b'0').into()),
            [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
                Shape::Matrix((rows - b'0').into(), (columns - b'0').into())
            }
            _ => return None,
        };
        return Some(Builtin::Numeric(primitive, shape));
    }
    match name {
        "void" => Some(Builtin::Void),
        "vector" => Some(Builtin::Vector),
        "matrix" => Some(Builtin::Matrix),
        "RAY_FLAG" | "COMMITTED_STATUS" | "CANDIDATE_TYPE" => Some(Builtin::Numeric(Primitive::Uint, Shape::Scalar)),
        _ => object_named(name).map(Builtin::Object),
    }
}

fn object_named(name: &str) -> Option<Object> {
    use {ResourceClass as Class, ResourceKind as Kind};
    let writable = name.strip_prefix("RW").or_else(|| name.strip_prefix("RasterizerOrdered"));
    let class = if writable.is_some() { Class::UAV } else { Class::SRV };
    let kind = match writable.unwrap_or(name) {
        "Buffer" => Some(Kind::TypedBuffer),
        "ByteAddressBuffer" => Some(Kind::RawBuffer),
        "StructuredBuffer" => Some(Kind::StructuredBuffer),
        texture if texture.starts_with("Texture") => {
            Kind::all().find(|kind| kind.is_texture() && kind.name() == Some(texture))
        }
        _ => None,
    };
    Some(match name {
        _ if kind.is_some() => Object::Resource(class, kind?),
        "AppendStructuredBuffer" | "ConsumeStructuredBuffer" => Object::Resource(Class::UAV, Kind::StructuredBuffer),
        "FeedbackTexture2D" => Object::Resource(Class::UAV, Kind::FeedbackTexture2D),
        "FeedbackTexture2DArray" => Object::Resource(Class::UAV, Kind::FeedbackTexture2DArray),
        "RaytracingAccelerationStructure" => Object::Resource(Class::SRV, Kind::RTAccelerationStructure),
        "ConstantBuffer" => Object::Resource(Class::CBuffer, Kind::CBuffer),
        "TextureBuffer" => Object::Resource(Class::SRV, Kind::TBuffer),
        "SamplerState" | "SamplerComparisonState" | "sampler" => Object::Resource(Class::Sampler, Kind::Sampler),
        "InputPatch" => Object::InputPatch,
        "OutputPatch" => Object::OutputPatch,
        "PointStream" | "LineStream" | "TriangleStream" => Object::Stream,
        "GlobalRootSignature" | "LocalRootSignature" => Object::RootSignature { is_local: name.starts_with('L') },
        _ if is_listed(STATEFUL, name) => Object::Stateful,
        _ if is_listed(INERT, name) => Object::Inert,
        _ => return None,
    })
}

/// Whether `name` is one of the words in `list`.
pub fn is_listed(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

/// How the names of built-in constants start.
const CONSTANT_FAMILIES: &str = "RAY_FLAG_ RAYQUERY_FLAG_ RAYTRACING_PIPELINE_FLAG_ STATE_OBJECT_FLAGS_ HIT_KIND_ \
    COMMITTED_ CANDIDATE_ SAMPLER_FEEDBACK_ UAV_MEMORY GROUP_SHARED_MEMORY NODE_INPUT_MEMORY NODE_OUTPUT_MEMORY \
    ALL_MEMORY GROUP_SYNC GROUP_SCOPE DEVICE_SCOPE REORDER_SCOPE CLUSTER_ID_INVALID";

/// The ray flags, from bit 0.
const RAY_FLAGS: &str = "FORCE_OPAQUE FORCE_NON_OPAQUE ACCEPT_FIRST_HIT_AND_END_SEARCH SKIP_CLOSEST_HIT_SHADER \
    CULL_BACK_FACING_TRIANGLES CULL_FRONT_FACING_TRIANGLES CULL_OPAQUE CULL_NON_OPAQUE SKIP_TRIANGLES \
    SKIP_PROCEDURAL_PRIMITIVES FORCE_OMM_2_STATE";

/// Whether a built-in constant has this name, and its value where declarations can need it.
pub fn constant_named(name: &str) -> Option<Option<u32>> {
    CONSTANT_FAMILIES.split(' ').any(|start| name.starts_with(start)).then(|| match name {
        "RAY_FLAG_NONE" | "RAYQUERY_FLAG_NONE" | "SAMPLER_FEEDBACK_MIN_MIP" => Some(0),
        "SAMPLER_FEEDBACK_MIP_REGION_USED" | "RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS" => Some(1),
        _ => RAY_FLAGS.split(' ').position(|flag| name.strip_prefix("RAY_FLAG_") == Some(flag)).map(|bit| 1 << bit),
    })
}
