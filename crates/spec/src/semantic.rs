//! System-value semantics and interpolation modes.

crate::open_enum! {
    /// The label is the name in HLSL.
    pub struct SemanticKind(u32) {
        Arbitrary = 0,
        VertexID = 1 => "SV_VertexID",
        InstanceID = 2 => "SV_InstanceID",
        Position = 3 => "SV_Position",
        RenderTargetArrayIndex = 4 => "SV_RenderTargetArrayIndex",
        ViewPortArrayIndex = 5 => "SV_ViewportArrayIndex",
        ClipDistance = 6 => "SV_ClipDistance",
        CullDistance = 7 => "SV_CullDistance",
        OutputControlPointID = 8 => "SV_OutputControlPointID",
        DomainLocation = 9 => "SV_DomainLocation",
        PrimitiveID = 10 => "SV_PrimitiveID",
        GSInstanceID = 11 => "SV_GSInstanceID",
        SampleIndex = 12 => "SV_SampleIndex",
        IsFrontFace = 13 => "SV_IsFrontFace",
        Coverage = 14 => "SV_Coverage",
        InnerCoverage = 15 => "SV_InnerCoverage",
        Target = 16 => "SV_Target",
        Depth = 17 => "SV_Depth",
        DepthLessEqual = 18 => "SV_DepthLessEqual",
        DepthGreaterEqual = 19 => "SV_DepthGreaterEqual",
        StencilRef = 20 => "SV_StencilRef",
        DispatchThreadID = 21 => "SV_DispatchThreadID",
        GroupID = 22 => "SV_GroupID",
        GroupIndex = 23 => "SV_GroupIndex",
        GroupThreadID = 24 => "SV_GroupThreadID",
        TessFactor = 25 => "SV_TessFactor",
        InsideTessFactor = 26 => "SV_InsideTessFactor",
        ViewID = 27 => "SV_ViewID",
        Barycentrics = 28 => "SV_Barycentrics",
        ShadingRate = 29 => "SV_ShadingRate",
        CullPrimitive = 30 => "SV_CullPrimitive",
        StartVertexLocation = 31 => "SV_StartVertexLocation",
        StartInstanceLocation = 32 => "SV_StartInstanceLocation",
        Invalid = 33,
    }

    /// The label is the spelling in a listing.
    pub struct InterpolationMode(u32) {
        Undefined = 0 => "",
        Constant = 1 => "nointerpolation",
        Linear = 2 => "linear",
        LinearCentroid = 3 => "centroid",
        LinearNoperspective = 4 => "noperspective",
        LinearNoperspectiveCentroid = 5 => "noperspective centroid",
        LinearSample = 6 => "sample",
        LinearNoperspectiveSample = 7 => "noperspective sample",
        Invalid = 8 => "invalid",
    }
}

impl SemanticKind {
    /// The kind that a name without its index spells: `Invalid` for an unknown name that starts with `SV_`.
    pub fn of(name: &str) -> SemanticKind {
        match name.get(..3) {
            Some(start) if start.eq_ignore_ascii_case("SV_") => Self::from_label(name).unwrap_or(Self::Invalid),
            _ => Self::Arbitrary,
        }
    }

    pub const fn is_depth(self) -> bool {
        matches!(self, Self::Depth | Self::DepthLessEqual | Self::DepthGreaterEqual)
    }
}

/// Splits `TEXCOORD3` into its name and index. No digits mean index 0, and too many the largest index.
pub fn split_semantic(semantic: &str) -> (&str, u32) {
    let name = semantic.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = &semantic[name.len()..];
    (name, if digits.is_empty() { 0 } else { digits.parse().unwrap_or(u32::MAX) })
}

impl InterpolationMode {
    pub const fn is_linear(self) -> bool {
        Self::Linear.0 <= self.0 && self.0 <= Self::LinearNoperspectiveSample.0
    }

    pub const fn is_noperspective(self) -> bool {
        matches!(self, Self::LinearNoperspective | Self::LinearNoperspectiveCentroid | Self::LinearNoperspectiveSample)
    }

    pub const fn is_sample(self) -> bool {
        matches!(self, Self::LinearSample | Self::LinearNoperspectiveSample)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn semantics_are_recognised_in_any_case() {
        assert_eq!(split_semantic("sv_TARGET12"), ("sv_TARGET", 12));
        assert_eq!(SemanticKind::of("sv_TARGET"), SemanticKind::Target);
        assert_eq!(SemanticKind::of("SV_Nothing"), SemanticKind::Invalid);
        assert_eq!(SemanticKind::of("Invalid"), SemanticKind::Arbitrary);
    }
}
