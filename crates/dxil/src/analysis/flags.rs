//! The word of flags in an entry point's properties.

use dxlens_spec::FeatureFlags;

dxlens_spec::open_flags! {
    pub struct ShaderFlags(u64) {
        DisableOptimizations = 1 << 0,
        DisableMathRefactoring = 1 << 1,
        Doubles = 1 << 2,
        ForceEarlyDepthStencil = 1 << 3,
        RawAndStructuredBuffers = 1 << 4,
        LowPrecisionPresent = 1 << 5,
        DoubleExtensions = 1 << 6,
        Msad = 1 << 7,
        AllResourcesBound = 1 << 8,
        ViewportAndRTArrayIndex = 1 << 9,
        InnerCoverage = 1 << 10,
        StencilRef = 1 << 11,
        TiledResources = 1 << 12,
        UAVLoadAdditionalFormats = 1 << 13,
        Level9ComparisonFiltering = 1 << 14,
        Max64UAVs = 1 << 15,
        UAVsAtEveryStage = 1 << 16,
        RawAndStructuredViaShader4X = 1 << 17,
        ROVs = 1 << 18,
        WaveOps = 1 << 19,
        Int64Ops = 1 << 20,
        ViewID = 1 << 21,
        Barycentrics = 1 << 22,
        UseNativeLowPrecision = 1 << 23,
        ShadingRate = 1 << 24,
        RaytracingTier1_1 = 1 << 25,
        SamplerFeedback = 1 << 26,
        AtomicInt64OnTypedResource = 1 << 27,
        AtomicInt64OnGroupShared = 1 << 28,
        DerivativesInMeshAndAmpShaders = 1 << 29,
        ResourceDescriptorHeapIndexing = 1 << 30,
        SamplerDescriptorHeapIndexing = 1 << 31,
        AtomicInt64OnHeapResource = 1 << 32,
        ResMayNotAlias = 1 << 33,
        AdvancedTextureOps = 1 << 34,
        WriteableMSAATextures = 1 << 35,
        SampleCmpGradientOrBias = 1 << 37,
        ExtendedCommandInfo = 1 << 38,
        UsesDerivatives = 1 << 39,
        RequiresGroup = 1 << 40,
    }
}

const FEATURES: [(ShaderFlags, FeatureFlags); 32] = [
    (ShaderFlags::Doubles, FeatureFlags::Doubles),
    (ShaderFlags::DoubleExtensions, FeatureFlags::DX11_1_DoubleExtensions),
    (ShaderFlags::Msad, FeatureFlags::DX11_1_ShaderExtensions),
    (ShaderFlags::ViewportAndRTArrayIndex, FeatureFlags::ViewportAndRTArrayIndexFromAnyShaderFeedingRasterizer),
    (ShaderFlags::InnerCoverage, FeatureFlags::InnerCoverage),
    (ShaderFlags::StencilRef, FeatureFlags::StencilRef),
    (ShaderFlags::TiledResources, FeatureFlags::TiledResources),
    (ShaderFlags::UAVLoadAdditionalFormats, FeatureFlags::TypedUAVLoadAdditionalFormats),
    (ShaderFlags::Level9ComparisonFiltering, FeatureFlags::LEVEL9ComparisonFiltering),
    (ShaderFlags::Max64UAVs, FeatureFlags::Max64UAVs),
    (ShaderFlags::UAVsAtEveryStage, FeatureFlags::UAVsAtEveryStage),
    (ShaderFlags::RawAndStructuredViaShader4X, FeatureFlags::ComputeShadersPlusRawAndStructuredBuffers),
    (ShaderFlags::ROVs, FeatureFlags::ROVs),
    (ShaderFlags::WaveOps, FeatureFlags::WaveOps),
    (ShaderFlags::Int64Ops, FeatureFlags::Int64Ops),
    (ShaderFlags::ViewID, FeatureFlags::ViewID),
    (ShaderFlags::Barycentrics, FeatureFlags::Barycentrics),
    (ShaderFlags::ShadingRate, FeatureFlags::ShadingRate),
    (ShaderFlags::RaytracingTier1_1, FeatureFlags::Raytracing_Tier_1_1),
    (ShaderFlags::SamplerFeedback, FeatureFlags::SamplerFeedback),
    (ShaderFlags::AtomicInt64OnTypedResource, FeatureFlags::AtomicInt64OnTypedResource),
    (ShaderFlags::AtomicInt64OnGroupShared, FeatureFlags::AtomicInt64OnGroupShared),
    (ShaderFlags::DerivativesInMeshAndAmpShaders, FeatureFlags::DerivativesInMeshAndAmpShaders),
    (ShaderFlags::ResourceDescriptorHeapIndexing, FeatureFlags::ResourceDescriptorHeapIndexing),
    (ShaderFlags::SamplerDescriptorHeapIndexing, FeatureFlags::SamplerDescriptorHeapIndexing),
    (ShaderFlags::AtomicInt64OnHeapResource, FeatureFlags::AtomicInt64OnHeapResource),
    (ShaderFlags::AdvancedTextureOps, FeatureFlags::AdvancedTextureOps),
    (ShaderFlags::WriteableMSAATextures, FeatureFlags::WriteableMSAATextures),
    (ShaderFlags::SampleCmpGradientOrBias, FeatureFlags::SampleCmpGradientOrBias),
    (ShaderFlags::ExtendedCommandInfo, FeatureFlags::ExtendedCommandInfo),
    (ShaderFlags::UsesDerivatives, FeatureFlags::UsesDerivatives),
    (ShaderFlags::RequiresGroup, FeatureFlags::RequiresGroup),
];

impl ShaderFlags {
    /// The flags that come from the compiler's options and from attributes, and that no code decides.
    pub const OPTIONS: ShaderFlags = ShaderFlags(
        Self::DisableOptimizations.0
            | Self::DisableMathRefactoring.0
            | Self::ForceEarlyDepthStencil.0
            | Self::AllResourcesBound.0
            | Self::UseNativeLowPrecision.0,
    );

    /// The flags that DXC's validator compares with what the code needs.
    pub fn checked(self) -> ShaderFlags {
        self.without(Self::OPTIONS | Self::Level9ComparisonFiltering | Self::ROVs | ShaderFlags(self.unknown_bits()))
    }

    #[must_use]
    pub const fn without(self, other: ShaderFlags) -> ShaderFlags {
        ShaderFlags(self.0 & !other.0)
    }

    /// Adds `flag` if `condition` holds.
    #[inline]
    pub fn add_if(&mut self, flag: ShaderFlags, condition: bool) {
        self.0 |= if condition { flag.0 } else { 0 };
    }

    /// The word of SFI0, or of a function in RDAT.
    pub fn features(self) -> FeatureFlags {
        let precision = match (self.contains(Self::LowPrecisionPresent), self.contains(Self::UseNativeLowPrecision)) {
            (false, _) => FeatureFlags::default(),
            (true, false) => FeatureFlags::MinimumPrecision,
            (true, true) => FeatureFlags::NativeLowPrecision,
        };
        FEATURES.iter().filter(|(flag, _)| self.contains(*flag)).fold(precision, |all, (_, feature)| all | *feature)
    }
}
