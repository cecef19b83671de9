//! The scalar types of signature elements, typed resources and type annotations.

crate::open_enum! {
    /// The label is the spelling in a listing's resource table.
    pub struct ComponentType(u32) {
        Invalid = 0 => "invalid",
        I1 = 1 => "i1",
        I16 = 2 => "i16",
        U16 = 3 => "u16",
        I32 = 4 => "i32",
        U32 = 5 => "u32",
        I64 = 6 => "i64",
        U64 = 7 => "u64",
        F16 = 8 => "f16",
        F32 = 9 => "f32",
        F64 = 10 => "f64",
        SNormF16 = 11 => "snorm_f16",
        UNormF16 = 12 => "unorm_f16",
        SNormF32 = 13 => "snorm_f32",
        UNormF32 = 14 => "unorm_f32",
        SNormF64 = 15 => "snorm_f64",
        UNormF64 = 16 => "unorm_f64",
        PackedS8x32 = 17 => "p32i8",
        PackedU8x32 = 18 => "p32u8",
        I8 = 19 => "i8",
        U8 = 20 => "u8",
        F8E4M3 = 21 => "f8_e4m3",
        F8E5M2 = 22 => "f8_e5m2",
        BFloat16 = 23 => "bf16",
    }
}

impl ComponentType {
    /// The width of a value, or 0 for a type that is not known.
    pub const fn bits(self) -> u32 {
        match self {
            Self::I1 => 1,
            Self::I8 | Self::U8 | Self::F8E4M3 | Self::F8E5M2 => 8,
            Self::I16 | Self::U16 | Self::F16 | Self::SNormF16 | Self::UNormF16 | Self::BFloat16 => 16,
            Self::I32 | Self::U32 | Self::F32 | Self::SNormF32 | Self::UNormF32 => 32,
            Self::PackedS8x32 | Self::PackedU8x32 => 32,
            Self::I64 | Self::U64 | Self::F64 | Self::SNormF64 | Self::UNormF64 => 64,
            _ => 0,
        }
    }

    /// Normalised types count.
    pub const fn is_float(self) -> bool {
        Self::F16.0 <= self.0 && self.0 <= Self::UNormF64.0
    }

    pub const fn is_signed_int(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    pub const fn is_unsigned_int(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64 | Self::PackedS8x32 | Self::PackedU8x32)
    }

    /// `bool` does not count.
    pub const fn is_int(self) -> bool {
        self.is_signed_int() || self.is_unsigned_int()
    }

    /// The type without `snorm` or `unorm`.
    pub const fn without_norm(self) -> ComponentType {
        match self {
            Self::SNormF16 | Self::UNormF16 => Self::F16,
            Self::SNormF32 | Self::UNormF32 => Self::F32,
            Self::SNormF64 | Self::UNormF64 => Self::F64,
            _ => self,
        }
    }
}
