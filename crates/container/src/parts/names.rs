//! Enums that several parts share, as YAML spells them.

use crate::record::Names;

pub(crate) static STAGES: Names = Names(
    "Pixel Vertex Geometry Hull Domain Compute Library RayGeneration Intersection AnyHit ClosestHit Miss Callable Mesh \
     Amplification Node Invalid",
);
pub(crate) static FEATURES: Names = Names(
    "Doubles ComputeShadersPlusRawAndStructuredBuffers UAVsAtEveryStage Max64UAVs MinimumPrecision \
     DX11_1_DoubleExtensions DX11_1_ShaderExtensions LEVEL9ComparisonFiltering TiledResources StencilRef InnerCoverage \
     TypedUAVLoadAdditionalFormats ROVs ViewportAndRTArrayIndexFromAnyShaderFeedingRasterizer WaveOps Int64Ops ViewID \
     Barycentrics NativeLowPrecision ShadingRate Raytracing_Tier_1_1 SamplerFeedback AtomicInt64OnTypedResource \
     AtomicInt64OnGroupShared DerivativesInMeshAndAmpShaders ResourceDescriptorHeapIndexing \
     SamplerDescriptorHeapIndexing RESERVED AtomicInt64OnHeapResource AdvancedTextureOps WriteableMSAATextures \
     SampleCmpWithGradientOrBias ExtendedCommandInfo NextUnusedBit",
);
pub(crate) static RESOURCE_CLASSES: Names = Names("SRV UAV CBuffer Sampler");
pub(crate) static RESOURCE_KINDS: Names = Names(
    "Invalid Texture1D Texture2D Texture2DMS Texture3D TextureCube Texture1DArray Texture2DArray Texture2DMSArray \
     TextureCubeArray TypedBuffer RawBuffer StructuredBuffer CBuffer Sampler TBuffer RTAccelerationStructure \
     FeedbackTexture2D FeedbackTexture2DArray",
);
pub(crate) static SEMANTICS: Names = Names(
    "Arbitrary VertexID InstanceID Position RenderTargetArrayIndex ViewPortArrayIndex ClipDistance CullDistance \
     OutputControlPointID DomainLocation PrimitiveID GSInstanceID SampleIndex IsFrontFace Coverage InnerCoverage Target \
     Depth DepthLessEqual DepthGreaterEqual StencilRef DispatchThreadID GroupID GroupIndex GroupThreadID TessFactor \
     InsideTessFactor ViewID Barycentrics ShadingRate CullPrimitive",
);
pub(crate) static SIGNATURE_TYPES: Names =
    Names("Unknown UInt32 SInt32 Float32 UInt16 SInt16 Float16 UInt64 SInt64 Float64");
pub(crate) static INTERPOLATIONS: Names = Names(
    "Undefined Constant Linear LinearCentroid LinearNoperspective LinearNoperspectiveCentroid LinearSample \
     LinearNoperspectiveSample Invalid",
);
pub(crate) static DOMAINS: Names = Names("Undefined IsoLine Tri Quad");
pub(crate) static TESSELLATOR_OUTPUTS: Names = Names("Undefined Point Line TriangleCW TriangleCCW");
pub(crate) static INPUT_PRIMITIVES: Names =
    Names("Undefined Point Line Triangle 6 LineWithAdjacency TriangleWithAdjacency");
pub(crate) static TOPOLOGIES: Names = Names("Undefined PointList LineList LineStrip TriangleList TriangleStrip");
pub(crate) static MESH_TOPOLOGIES: Names = Names("Undefined Line Triangle");

/// A bit for each kind of shader, to select the members of a union.
pub(crate) mod stage {
    pub const PIXEL: u32 = 1 << 0;
    pub const VERTEX: u32 = 1 << 1;
    pub const GEOMETRY: u32 = 1 << 2;
    pub const HULL: u32 = 1 << 3;
    pub const DOMAIN: u32 = 1 << 4;
    pub const MESH: u32 = 1 << 13;
    pub const AMPLIFICATION: u32 = 1 << 14;

    pub fn is(kind: u32, stages: u32) -> bool {
        stages.checked_shr(kind).is_some_and(|bits| bits & 1 != 0)
    }
}
