//! The enums and flags of root signatures. Names are LLVM's; labels are the words of the HLSL grammar.

use crate::{ResourceClass, ShaderKind};

crate::open_enum! {
    /// The number in RTS0.
    pub struct RootVersion(u32) { V1_0 = 1 => "1.0", V1_1 = 2 => "1.1", V1_2 = 3 => "1.2" }

    pub struct RootParameterType(u32) {
        DescriptorTable = 0, Constants32Bit = 1 => "RootConstants", CBV = 2, SRV = 3, UAV = 4,
    }

    pub struct DescriptorRangeType(u32) { SRV = 0, UAV = 1, CBV = 2, Sampler = 3 }

    pub struct ShaderVisibility(u32) {
        All = 0 => "SHADER_VISIBILITY_ALL",
        Vertex = 1 => "SHADER_VISIBILITY_VERTEX",
        Hull = 2 => "SHADER_VISIBILITY_HULL",
        Domain = 3 => "SHADER_VISIBILITY_DOMAIN",
        Geometry = 4 => "SHADER_VISIBILITY_GEOMETRY",
        Pixel = 5 => "SHADER_VISIBILITY_PIXEL",
        Amplification = 6 => "SHADER_VISIBILITY_AMPLIFICATION",
        Mesh = 7 => "SHADER_VISIBILITY_MESH",
    }

    pub struct Filter(u32) {
        MinMagMipPoint = 0x0 => "FILTER_MIN_MAG_MIP_POINT",
        MinMagPointMipLinear = 0x1 => "FILTER_MIN_MAG_POINT_MIP_LINEAR",
        MinPointMagLinearMipPoint = 0x4 => "FILTER_MIN_POINT_MAG_LINEAR_MIP_POINT",
        MinPointMagMipLinear = 0x5 => "FILTER_MIN_POINT_MAG_MIP_LINEAR",
        MinLinearMagMipPoint = 0x10 => "FILTER_MIN_LINEAR_MAG_MIP_POINT",
        MinLinearMagPointMipLinear = 0x11 => "FILTER_MIN_LINEAR_MAG_POINT_MIP_LINEAR",
        MinMagLinearMipPoint = 0x14 => "FILTER_MIN_MAG_LINEAR_MIP_POINT",
        MinMagMipLinear = 0x15 => "FILTER_MIN_MAG_MIP_LINEAR",
        MinMagAnisotropicMipPoint = 0x54 => "FILTER_MIN_MAG_ANISOTROPIC_MIP_POINT",
        Anisotropic = 0x55 => "FILTER_ANISOTROPIC",
        ComparisonMinMagMipPoint = 0x80 => "FILTER_COMPARISON_MIN_MAG_MIP_POINT",
        ComparisonMinMagPointMipLinear = 0x81 => "FILTER_COMPARISON_MIN_MAG_POINT_MIP_LINEAR",
        ComparisonMinPointMagLinearMipPoint = 0x84 => "FILTER_COMPARISON_MIN_POINT_MAG_LINEAR_MIP_POINT",
        ComparisonMinPointMagMipLinear = 0x85 => "FILTER_COMPARISON_MIN_POINT_MAG_MIP_LINEAR",
        ComparisonMinLinearMagMipPoint = 0x90 => "FILTER_COMPARISON_MIN_LINEAR_MAG_MIP_POINT",
        ComparisonMinLinearMagPointMipLinear = 0x91 => "FILTER_COMPARISON_MIN_LINEAR_MAG_POINT_MIP_LINEAR",
        ComparisonMinMagLinearMipPoint = 0x94 => "FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT",
        ComparisonMinMagMipLinear = 0x95 => "FILTER_COMPARISON_MIN_MAG_MIP_LINEAR",
        ComparisonMinMagAnisotropicMipPoint = 0xd4 => "FILTER_COMPARISON_MIN_MAG_ANISOTROPIC_MIP_POINT",
        ComparisonAnisotropic = 0xd5 => "FILTER_COMPARISON_ANISOTROPIC",
        MinimumMinMagMipPoint = 0x100 => "FILTER_MINIMUM_MIN_MAG_MIP_POINT",
        MinimumMinMagPointMipLinear = 0x101 => "FILTER_MINIMUM_MIN_MAG_POINT_MIP_LINEAR",
        MinimumMinPointMagLinearMipPoint = 0x104 => "FILTER_MINIMUM_MIN_POINT_MAG_LINEAR_MIP_POINT",
        MinimumMinPointMagMipLinear = 0x105 => "FILTER_MINIMUM_MIN_POINT_MAG_MIP_LINEAR",
        MinimumMinLinearMagMipPoint = 0x110 => "FILTER_MINIMUM_MIN_LINEAR_MAG_MIP_POINT",
        MinimumMinLinearMagPointMipLinear = 0x111 => "FILTER_MINIMUM_MIN_LINEAR_MAG_POINT_MIP_LINEAR",
        MinimumMinMagLinearMipPoint = 0x114 => "FILTER_MINIMUM_MIN_MAG_LINEAR_MIP_POINT",
        MinimumMinMagMipLinear = 0x115 => "FILTER_MINIMUM_MIN_MAG_MIP_LINEAR",
        MinimumMinMagAnisotropicMipPoint = 0x154 => "FILTER_MINIMUM_MIN_MAG_ANISOTROPIC_MIP_POINT",
        MinimumAnisotropic = 0x155 => "FILTER_MINIMUM_ANISOTROPIC",
        MaximumMinMagMipPoint = 0x180 => "FILTER_MAXIMUM_MIN_MAG_MIP_POINT",
        MaximumMinMagPointMipLinear = 0x181 => "FILTER_MAXIMUM_MIN_MAG_POINT_MIP_LINEAR",
        MaximumMinPointMagLinearMipPoint = 0x184 => "FILTER_MAXIMUM_MIN_POINT_MAG_LINEAR_MIP_POINT",
        MaximumMinPointMagMipLinear = 0x185 => "FILTER_MAXIMUM_MIN_POINT_MAG_MIP_LINEAR",
        MaximumMinLinearMagMipPoint = 0x190 => "FILTER_MAXIMUM_MIN_LINEAR_MAG_MIP_POINT",
        MaximumMinLinearMagPointMipLinear = 0x191 => "FILTER_MAXIMUM_MIN_LINEAR_MAG_POINT_MIP_LINEAR",
        MaximumMinMagLinearMipPoint = 0x194 => "FILTER_MAXIMUM_MIN_MAG_LINEAR_MIP_POINT",
        MaximumMinMagMipLinear = 0x195 => "FILTER_MAXIMUM_MIN_MAG_MIP_LINEAR",
        MaximumMinMagAnisotropicMipPoint = 0x1d4 => "FILTER_MAXIMUM_MIN_MAG_ANISOTROPIC_MIP_POINT",
        MaximumAnisotropic = 0x1d5 => "FILTER_MAXIMUM_ANISOTROPIC",
    }

    pub struct AddressMode(u32) {
        Wrap = 1 => "TEXTURE_ADDRESS_WRAP",
        Mirror = 2 => "TEXTURE_ADDRESS_MIRROR",
        Clamp = 3 => "TEXTURE_ADDRESS_CLAMP",
        Border = 4 => "TEXTURE_ADDRESS_BORDER",
        MirrorOnce = 5 => "TEXTURE_ADDRESS_MIRROR_ONCE",
    }

    pub struct ComparisonFunc(u32) {
        None = 0 => "COMPARISON_NONE",
        Never = 1 => "COMPARISON_NEVER",
        Less = 2 => "COMPARISON_LESS",
        Equal = 3 => "COMPARISON_EQUAL",
        LessEqual = 4 => "COMPARISON_LESS_EQUAL",
        Greater = 5 => "COMPARISON_GREATER",
        NotEqual = 6 => "COMPARISON_NOT_EQUAL",
        GreaterEqual = 7 => "COMPARISON_GREATER_EQUAL",
        Always = 8 => "COMPARISON_ALWAYS",
    }

    pub struct BorderColor(u32) {
        TransparentBlack = 0 => "STATIC_BORDER_COLOR_TRANSPARENT_BLACK",
        OpaqueBlack = 1 => "STATIC_BORDER_COLOR_OPAQUE_BLACK",
        OpaqueWhite = 2 => "STATIC_BORDER_COLOR_OPAQUE_WHITE",
        OpaqueBlackUint = 3 => "STATIC_BORDER_COLOR_OPAQUE_BLACK_UINT",
        OpaqueWhiteUint = 4 => "STATIC_BORDER_COLOR_OPAQUE_WHITE_UINT",
    }
}

crate::open_flags! {
    pub struct RootFlags(u32) {
        AllowInputAssemblerInputLayout = 0x1 => "ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT",
        DenyVertexShaderRootAccess = 0x2 => "DENY_VERTEX_SHADER_ROOT_ACCESS",
        DenyHullShaderRootAccess = 0x4 => "DENY_HULL_SHADER_ROOT_ACCESS",
        DenyDomainShaderRootAccess = 0x8 => "DENY_DOMAIN_SHADER_ROOT_ACCESS",
        DenyGeometryShaderRootAccess = 0x10 => "DENY_GEOMETRY_SHADER_ROOT_ACCESS",
        DenyPixelShaderRootAccess = 0x20 => "DENY_PIXEL_SHADER_ROOT_ACCESS",
        AllowStreamOutput = 0x40 => "ALLOW_STREAM_OUTPUT",
        LocalRootSignature = 0x80 => "LOCAL_ROOT_SIGNATURE",
        DenyAmplificationShaderRootAccess = 0x100 => "DENY_AMPLIFICATION_SHADER_ROOT_ACCESS",
        DenyMeshShaderRootAccess = 0x200 => "DENY_MESH_SHADER_ROOT_ACCESS",
        CBVSRVUAVHeapDirectlyIndexed = 0x400 => "CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED",
        SamplerHeapDirectlyIndexed = 0x800 => "SAMPLER_HEAP_DIRECTLY_INDEXED",
        AllowLowTierReservedHwCbLimit = 0x8000_0000 => "ALLOW_LOW_TIER_RESERVED_HW_CB_LIMIT",
    }

    pub struct RootDescriptorFlags(u32) {
        DataVolatile = 0x2 => "DATA_VOLATILE",
        DataStaticWhileSetAtExecute = 0x4 => "DATA_STATIC_WHILE_SET_AT_EXECUTE",
        DataStatic = 0x8 => "DATA_STATIC",
    }

    pub struct DescriptorRangeFlags(u32) {
        DescriptorsVolatile = 0x1 => "DESCRIPTORS_VOLATILE",
        DataVolatile = 0x2 => "DATA_VOLATILE",
        DataStaticWhileSetAtExecute = 0x4 => "DATA_STATIC_WHILE_SET_AT_EXECUTE",
        DataStatic = 0x8 => "DATA_STATIC",
        DescriptorsStaticKeepingBufferBoundsChecks = 0x10000 => "DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS",
    }

    /// New in version 1.2.
    pub struct StaticSamplerFlags(u32) {
        UintBorderColor = 0x1 => "UINT_BORDER_COLOR",
        NonNormalizedCoordinates = 0x2 => "NON_NORMALIZED_COORDINATES",
    }
}

impl RootVersion {
    /// Reads `rootsig_1_1`.
    pub fn from_profile(profile: &str) -> Option<RootVersion> {
        Self::from_label(&profile.strip_prefix("rootsig_")?.replace('_', "."))
    }
}

impl RootParameterType {
    /// The register class that a parameter of this type binds; a table has none of its own.
    pub const fn class(self) -> Option<ResourceClass> {
        match self {
            Self::Constants32Bit | Self::CBV => Some(ResourceClass::CBuffer),
            Self::SRV => Some(ResourceClass::SRV),
            Self::UAV => Some(ResourceClass::UAV),
            _ => None,
        }
    }
}

impl DescriptorRangeType {
    /// The two enums have the same numbers.
    pub const fn class(self) -> ResourceClass {
        ResourceClass(self.0)
    }

    pub const fn of(class: ResourceClass) -> DescriptorRangeType {
        DescriptorRangeType(class.0)
    }
}

/// The stages that have a visibility and a deny flag of their own.
const STAGES: [(ShaderKind, ShaderVisibility, RootFlags); 7] = [
    (ShaderKind::Vertex, ShaderVisibility::Vertex, RootFlags::DenyVertexShaderRootAccess),
    (ShaderKind::Hull, ShaderVisibility::Hull, RootFlags::DenyHullShaderRootAccess),
    (ShaderKind::Domain, ShaderVisibility::Domain, RootFlags::DenyDomainShaderRootAccess),
    (ShaderKind::Geometry, ShaderVisibility::Geometry, RootFlags::DenyGeometryShaderRootAccess),
    (ShaderKind::Pixel, ShaderVisibility::Pixel, RootFlags::DenyPixelShaderRootAccess),
    (ShaderKind::Amplification, ShaderVisibility::Amplification, RootFlags::DenyAmplificationShaderRootAccess),
    (ShaderKind::Mesh, ShaderVisibility::Mesh, RootFlags::DenyMeshShaderRootAccess),
];

impl ShaderVisibility {
    /// The narrowest visibility that includes `stage`.
    pub fn of(stage: ShaderKind) -> ShaderVisibility {
        STAGES.iter().find(|entry| entry.0 == stage).map_or(Self::All, |entry| entry.1)
    }

    pub fn includes(self, stage: ShaderKind) -> bool {
        self == Self::All || self == Self::of(stage)
    }
}

impl RootFlags {
    /// The flag that keeps `stage` from all bindings, if it has one.
    pub fn denying(stage: ShaderKind) -> Option<RootFlags> {
        STAGES.iter().find(|entry| entry.0 == stage).map(|entry| entry.2)
    }
}
