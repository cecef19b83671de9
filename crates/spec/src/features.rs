//! The optional hardware features that a shader needs.

crate::open_flags! {
    /// The word in SFI0. Labels are the lines in a listing's header. Bits from 40 up occur in RDAT only.
    pub struct FeatureFlags(u64) {
        Doubles = 1 << 0 => "Double-precision floating point",
        ComputeShadersPlusRawAndStructuredBuffers = 1 << 1 => "Raw and Structured buffers",
        UAVsAtEveryStage = 1 << 2 => "UAVs at every shader stage",
        Max64UAVs = 1 << 3 => "64 UAV slots",
        MinimumPrecision = 1 << 4 => "Minimum-precision data types",
        DX11_1_DoubleExtensions = 1 << 5 => "Double-precision extensions for 11.1",
        DX11_1_ShaderExtensions = 1 << 6 => "Shader extensions for 11.1",
        LEVEL9ComparisonFiltering = 1 << 7 => "Comparison filtering for feature level 9",
        TiledResources = 1 << 8 => "Tiled resources",
        StencilRef = 1 << 9 => "PS Output Stencil Ref",
        InnerCoverage = 1 << 10 => "PS Inner Coverage",
        TypedUAVLoadAdditionalFormats = 1 << 11 => "Typed UAV Load Additional Formats",
        ROVs = 1 << 12 => "Raster Ordered UAVs",
        ViewportAndRTArrayIndexFromAnyShaderFeedingRasterizer = 1 << 13
            => "SV_RenderTargetArrayIndex or SV_ViewportArrayIndex from any shader feeding rasterizer",
        WaveOps = 1 << 14 => "Wave level operations",
        Int64Ops = 1 << 15 => "64-Bit integer",
        ViewID = 1 << 16 => "View Instancing",
        Barycentrics = 1 << 17 => "Barycentrics",
        NativeLowPrecision = 1 << 18 => "Use native low precision",
        ShadingRate = 1 << 19 => "Shading Rate",
        Raytracing_Tier_1_1 = 1 << 20 => "Raytracing tier 1.1 features",
        SamplerFeedback = 1 << 21 => "Sampler feedback",
        AtomicInt64OnTypedResource = 1 << 22 => "64-bit Atomics on Typed Resources",
        AtomicInt64OnGroupShared = 1 << 23 => "64-bit Atomics on Group Shared",
        DerivativesInMeshAndAmpShaders = 1 << 24 => "Derivatives in mesh and amplification shaders",
        ResourceDescriptorHeapIndexing = 1 << 25 => "Resource descriptor heap indexing",
        SamplerDescriptorHeapIndexing = 1 << 26 => "Sampler descriptor heap indexing",
        RESERVED = 1 << 27 => "Wave Matrix",
        AtomicInt64OnHeapResource = 1 << 28 => "64-bit Atomics on Heap Resources",
        AdvancedTextureOps = 1 << 29 => "Advanced Texture Ops",
        WriteableMSAATextures = 1 << 30 => "Writeable MSAA Textures",
        SampleCmpGradientOrBias = 1 << 31 => "SampleCmp with gradient or bias",
        ExtendedCommandInfo = 1 << 32 => "Extended command info",
        UsesDerivatives = 1 << 40 => "Function uses derivatives",
        RequiresGroup = 1 << 41 => "Function requires visible group",
    }
}
