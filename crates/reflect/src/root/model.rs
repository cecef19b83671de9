//! A root signature as plain data, with a span for each field. Any value can be held, valid or not.

use dxlens_base::Span;
use dxlens_spec::{
    AddressMode, BorderColor, ComparisonFunc, DescriptorRangeFlags, DescriptorRangeType, Filter, RootDescriptorFlags,
    RootFlags, RootParameterType, RootVersion, ShaderVisibility, StaticSamplerFlags,
};

/// The `count` of a range with no end.
pub const UNBOUNDED: u32 = u32::MAX;
/// The `offset` of a range that follows the one before it.
pub const APPEND: u32 = u32::MAX;

/// The most DWORDs that D3D12 lets a global root signature take.
pub const MAX_COST: u64 = 64;

/// A value and where it is written; a default has [`Span::NONE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

impl<T> Spanned<T> {
    pub const fn new(value: T, span: Span) -> Spanned<T> {
        Spanned { value, span }
    }
}

impl<T> From<T> for Spanned<T> {
    fn from(value: T) -> Spanned<T> {
        Spanned::new(value, Span::NONE)
    }
}

/// Flags that `version` does not have are 0.
#[derive(Clone, Debug, PartialEq)]
pub struct RootSignature {
    pub span: Span,
    pub version: Spanned<RootVersion>,
    pub flags: Spanned<RootFlags>,
    pub parameters: Vec<Parameter>,
    pub samplers: Vec<StaticSampler>,
}

impl Default for RootSignature {
    fn default() -> RootSignature {
        let version = RootVersion::V1_1.into();
        RootSignature { span: Span::NONE, version, flags: Spanned::default(), parameters: vec![], samplers: vec![] }
    }
}

impl RootSignature {
    /// The DWORDs that its arguments take. Static samplers are free.
    pub fn cost(&self) -> u64 {
        self.parameters.iter().map(Parameter::cost).sum()
    }

    pub fn is_local(&self) -> bool {
        self.flags.value.contains(RootFlags::LocalRootSignature)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parameter {
    pub span: Span,
    /// Says which of CBV, SRV and UAV a [`Payload::Descriptor`] is.
    pub kind: Spanned<RootParameterType>,
    pub visibility: Spanned<ShaderVisibility>,
    pub payload: Payload,
}

impl Parameter {
    /// The DWORDs that its argument takes.
    pub fn cost(&self) -> u64 {
        match &self.payload {
            Payload::Table(_) => 1,
            Payload::Constants(constants) => constants.count.value.into(),
            Payload::Descriptor(_) => 2,
            Payload::Unknown => 0,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Payload {
    Table(Vec<DescriptorRange>),
    Constants(RootConstants),
    Descriptor(RootDescriptor),
    /// Of a parameter whose type is not known.
    #[default]
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RootConstants {
    pub register: Spanned<u32>,
    pub space: Spanned<u32>,
    /// How many 32-bit values.
    pub count: Spanned<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RootDescriptor {
    pub register: Spanned<u32>,
    pub space: Spanned<u32>,
    pub flags: Spanned<RootDescriptorFlags>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DescriptorRange {
    pub span: Span,
    pub kind: Spanned<DescriptorRangeType>,
    /// May be [`UNBOUNDED`].
    pub count: Spanned<u32>,
    pub register: Spanned<u32>,
    pub space: Spanned<u32>,
    pub flags: Spanned<DescriptorRangeFlags>,
    /// Descriptors from the start of the table, or [`APPEND`].
    pub offset: Spanned<u32>,
}

/// HLSL's defaults.
impl Default for DescriptorRange {
    fn default() -> DescriptorRange {
        DescriptorRange {
            span: Span::NONE,
            kind: Spanned::default(),
            count: 1.into(),
            register: 0.into(),
            space: 0.into(),
            flags: Spanned::default(),
            offset: APPEND.into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StaticSampler {
    pub span: Span,
    pub filter: Spanned<Filter>,
    pub address_u: Spanned<AddressMode>,
    pub address_v: Spanned<AddressMode>,
    pub address_w: Spanned<AddressMode>,
    pub mip_lod_bias: Spanned<f32>,
    pub max_anisotropy: Spanned<u32>,
    pub comparison: Spanned<ComparisonFunc>,
    pub border_color: Spanned<BorderColor>,
    pub min_lod: Spanned<f32>,
    pub max_lod: Spanned<f32>,
    pub register: Spanned<u32>,
    pub space: Spanned<u32>,
    pub visibility: Spanned<ShaderVisibility>,
    pub flags: Spanned<StaticSamplerFlags>,
}

/// HLSL's defaults.
impl Default for StaticSampler {
    fn default() -> StaticSampler {
        StaticSampler {
            span: Span::NONE,
            filter: Filter::Anisotropic.into(),
            address_u: AddressMode::Wrap.into(),
            address_v: AddressMode::Wrap.into(),
            address_w: AddressMode::Wrap.into(),
            mip_lod_bias: 0.0.into(),
            max_anisotropy: 16.into(),
            comparison: ComparisonFunc::LessEqual.into(),
            border_color: BorderColor::OpaqueWhite.into(),
            min_lod: 0.0.into(),
            max_lod: f32::MAX.into(),
            register: 0.into(),
            space: 0.into(),
            visibility: Spanned::default(),
            flags: Spanned::default(),
        }
    }
}
