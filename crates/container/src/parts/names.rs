//! Enums that several parts share, as YAML spells them.

use dxlens_spec as spec;

use crate::record::{Names, Spec, Words};

pub(crate) static STAGES: Names = Spec(spec::ShaderKind::NAMES);
/// As LLVM 22 has them.
pub(crate) static FEATURES: Names = Words(
    "Doubles ComputeShadersPlusRawAndStructuredBuffers UAVsAtEveryStage Max64UAVs MinimumPrecision \
     DX11_1_DoubleExtensions DX11_1_ShaderExtensions LEVEL9ComparisonFiltering TiledResources StencilRef InnerCoverage \
     TypedUAVLoadAdditionalFormats ROVs ViewportAndRTArrayIndexFromAnyShaderFeedingRasterizer WaveOps Int64Ops ViewID \
     Barycentrics NativeLowPrecision ShadingRate Raytracing_Tier_1_1 SamplerFeedback AtomicInt64OnTypedResource \
     AtomicInt64OnGroupShared DerivativesInMeshAndAmpShaders ResourceDescriptorHeapIndexing \
     SamplerDescriptorHeapIndexing RESERVED AtomicInt64OnHeapResource AdvancedTextureOps WriteableMSAATextures \
     SampleCmpWithGradientOrBias ExtendedCommandInfo NextUnusedBit",
);
pub(crate) static RESOURCE_CLASSES: Names = Spec(spec::ResourceClass::NAMES);
pub(crate) static RESOURCE_KINDS: Names = Spec(spec::ResourceKind::NAMES);
pub(crate) static SEMANTICS: Names = Spec(spec::SemanticKind::NAMES);
pub(crate) static SIGNATURE_TYPES: Names =
    Words("Unknown UInt32 SInt32 Float32 UInt16 SInt16 Float16 UInt64 SInt64 Float64");
pub(crate) static INTERPOLATIONS: Names = Spec(spec::InterpolationMode::NAMES);
pub(crate) static DOMAINS: Names = Spec(spec::TessellatorDomain::NAMES);
pub(crate) static TESSELLATOR_OUTPUTS: Names = Spec(spec::TessellatorOutputPrimitive::NAMES);
pub(crate) static INPUT_PRIMITIVES: Names = Spec(spec::InputPrimitive::NAMES);
pub(crate) static TOPOLOGIES: Names = Spec(spec::PrimitiveTopology::NAMES);
pub(crate) static MESH_TOPOLOGIES: Names = Spec(spec::MeshOutputTopology::NAMES);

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
