//! The settings of single stages. Labels are the words in HLSL's attributes.

crate::open_enum! {
    /// Patches of 1 to 32 control points follow the named values: see [`InputPrimitive::patch`].
    pub struct InputPrimitive(u32) {
        Undefined = 0 => "undefined",
        Point = 1 => "point",
        Line = 2 => "line",
        Triangle = 3 => "triangle",
        LineWithAdjacency = 6 => "lineadj",
        TriangleWithAdjacency = 7 => "triangleadj",
    }

    pub struct PrimitiveTopology(u32) {
        Undefined = 0, PointList = 1, LineList = 2, LineStrip = 3, TriangleList = 4, TriangleStrip = 5,
    }

    pub struct TessellatorDomain(u32) {
        Undefined = 0 => "undefined", IsoLine = 1 => "isoline", Tri = 2 => "tri", Quad = 3 => "quad",
    }

    pub struct TessellatorOutputPrimitive(u32) {
        Undefined = 0 => "undefined",
        Point = 1 => "point",
        Line = 2 => "line",
        TriangleCW = 3 => "triangle_cw",
        TriangleCCW = 4 => "triangle_ccw",
    }

    pub struct TessellatorPartitioning(u32) {
        Undefined = 0 => "undefined",
        Integer = 1 => "integer",
        Pow2 = 2 => "pow2",
        FractionalOdd = 3 => "fractional_odd",
        FractionalEven = 4 => "fractional_even",
    }

    pub struct MeshOutputTopology(u32) { Undefined = 0 => "undefined", Line = 1 => "line", Triangle = 2 => "triangle" }

    pub struct NodeLaunchType(u32) {
        Invalid = 0 => "invalid",
        Broadcasting = 1 => "broadcasting",
        Coalescing = 2 => "coalescing",
        Thread = 3 => "thread",
    }

    pub struct SubobjectKind(u32) {
        StateObjectConfig = 0,
        GlobalRootSignature = 1,
        LocalRootSignature = 2,
        SubobjectToExportsAssociation = 8,
        RaytracingShaderConfig = 9,
        RaytracingPipelineConfig = 10,
        HitGroup = 11,
        RaytracingPipelineConfig1 = 12,
    }

    pub struct HitGroupType(u32) { Triangle = 0, ProceduralPrimitive = 1 }
}

crate::open_flags! {
    /// A dispatch record has both `ThreadRecord` and `GroupRecord`.
    pub struct NodeIoFlags(u32) {
        Input = 0x1,
        Output = 0x2,
        ReadWrite = 0x4,
        EmptyRecord = 0x8,
        NodeArray = 0x10,
        ThreadRecord = 0x20,
        GroupRecord = 0x40,
        TrackRWInputSharing = 0x100,
        GloballyCoherent = 0x200,
    }
}

impl InputPrimitive {
    const BEFORE_PATCHES: u32 = 7;

    pub const fn patch(control_points: u32) -> InputPrimitive {
        InputPrimitive(control_points.saturating_add(Self::BEFORE_PATCHES))
    }

    /// How many control points, if this is a patch.
    pub fn control_points(self) -> Option<u32> {
        self.0.checked_sub(Self::BEFORE_PATCHES).filter(|count| (1..=32).contains(count))
    }

    pub fn vertex_count(self) -> Option<u32> {
        match self {
            Self::Point | Self::Line | Self::Triangle => Some(self.0),
            Self::LineWithAdjacency => Some(4),
            Self::TriangleWithAdjacency => Some(6),
            _ => self.control_points(),
        }
    }
}

impl TessellatorDomain {
    /// How many `SV_TessFactor` and `SV_InsideTessFactor` values a patch has.
    pub const fn factor_counts(self) -> Option<(u32, u32)> {
        match self {
            Self::IsoLine => Some((2, 0)),
            Self::Tri => Some((3, 1)),
            Self::Quad => Some((4, 2)),
            _ => None,
        }
    }
}
