//! What kinds of resource there are.

crate::open_enum! {
    /// Which of the four register files a resource is bound in.
    pub struct ResourceClass(u32) {
        SRV = 0 => "srv",
        UAV = 1 => "uav",
        CBuffer = 2 => "cbv",
        Sampler = 3 => "sampler",
    }

    pub struct ResourceKind(u32) {
        Invalid = 0,
        Texture1D = 1,
        Texture2D = 2,
        Texture2DMS = 3,
        Texture3D = 4,
        TextureCube = 5,
        Texture1DArray = 6,
        Texture2DArray = 7,
        Texture2DMSArray = 8,
        TextureCubeArray = 9,
        TypedBuffer = 10,
        RawBuffer = 11,
        StructuredBuffer = 12,
        CBuffer = 13,
        Sampler = 14,
        TBuffer = 15,
        RTAccelerationStructure = 16,
        FeedbackTexture2D = 17,
        FeedbackTexture2DArray = 18,
    }

    pub struct SamplerKind(u32) { Default = 0, Comparison = 1, Mono = 2 }

    pub struct SamplerFeedbackType(u32) { MinMip = 0, MipRegionUsed = 1 }
}

impl ResourceClass {
    /// The letter in `register(...)`.
    pub const fn letter(self) -> char {
        match self {
            Self::SRV => 't',
            Self::UAV => 'u',
            Self::CBuffer => 'b',
            Self::Sampler => 's',
            _ => '?',
        }
    }

    /// Letter case does not matter.
    pub fn from_letter(letter: char) -> Option<ResourceClass> {
        Self::all().find(|class| class.letter() == letter.to_ascii_lowercase())
    }
}

impl ResourceKind {
    /// Feedback textures do not count.
    pub const fn is_texture(self) -> bool {
        Self::Texture1D.0 <= self.0 && self.0 <= Self::TextureCubeArray.0
    }

    /// Whether elements have a format: textures and typed buffers.
    pub const fn is_typed(self) -> bool {
        self.is_texture() || matches!(self, Self::TypedBuffer)
    }

    pub const fn is_multisampled(self) -> bool {
        matches!(self, Self::Texture2DMS | Self::Texture2DMSArray)
    }

    pub const fn is_feedback(self) -> bool {
        matches!(self, Self::FeedbackTexture2D | Self::FeedbackTexture2DArray)
    }
}
