//! `RTS0`, in versions 1.0, 1.1 and 1.2.

use dxlens_base::{BitRange, Links, Span};
use dxlens_reflect::root::{
    DescriptorRange, Parameter, Payload, RootConstants, RootDescriptor, RootSignature, Spanned, StaticSampler,
};
use dxlens_spec::{
    AddressMode, BorderColor, ComparisonFunc, DescriptorRangeFlags, DescriptorRangeType, Filter, RootDescriptorFlags,
    RootFlags, RootParameterType, RootVersion, ShaderVisibility, StaticSamplerFlags,
};

use super::names::RESOURCE_CLASSES;
use crate::Damage;
use crate::record::Format::{Count, FlagKeys, Float, Numbered, Renamed};
use crate::record::{Field, Names, Reader, Role, Shape, Spec, Values, Words, put_bits, put_record, word};

/// What `StaticSamplersOffset` holds when there are no samplers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SamplersOffset {
    /// As LLVM 21 writes it.
    Zero,
    /// The end of the parameters, as DXC and LLVM 22 write it.
    #[default]
    End,
}

static ADDRESS_MODES: Names = Spec(AddressMode::NAMES);
static VISIBILITIES: Names = Spec(ShaderVisibility::NAMES);

/// Enough for the 100,000 elements that a root signature string may have.
const MAX_FUEL: u64 = 200 << 20;

pub(crate) const HEADER: &[Field] = &[
    word(0, "Version", "Version of the root signature.").shown(Numbered(&Words("1 v1.0 v1.1 v1.2"))),
    word(4, "NumRootParameters", "Number of root parameters.").role(Role::Layout),
    word(8, "RootParametersOffset", "Where the parameters start.").role(Role::Layout),
    word(12, "NumStaticSamplers", "Number of static samplers.").role(Role::Layout),
    word(16, "StaticSamplersOffset", "Where the static samplers start.").role(Role::Layout),
    word(20, "Flags", "Options of the whole root signature.").shown(FlagKeys(&Spec(RootFlags::NAMES))),
];
pub(crate) const PARAMETER: &[Field] = &[
    word(0, "ParameterType", "The kind of root parameter.").shown(Renamed(&Spec(RootParameterType::NAMES))),
    word(4, "ShaderVisibility", "The stages that see it.").shown(Renamed(&VISIBILITIES)),
    word(8, "PayloadOffset", "Where its table, constants or descriptor start.").hidden(),
];
pub(crate) const CONSTANTS: &[Field] = &[
    word(8, "Num32BitValues", "How many 32-bit values there are."),
    word(4, "RegisterSpace", "Register space."),
    word(0, "ShaderRegister", "The b register of the cbuffer that they fill."),
];
pub(crate) const DESCRIPTOR: &[Field] = &[
    word(4, "RegisterSpace", "Register space."),
    word(0, "ShaderRegister", "The register."),
    word(8, "Flags", "When the data may change.")
        .shown(FlagKeys(&Words("1 DATA_VOLATILE DATA_STATIC_WHILE_SET_AT_EXECUTE DATA_STATIC"))),
];
pub(crate) const TABLE: &[Field] = &[
    word(0, "NumRanges", "Number of descriptor ranges.").role(Role::Layout),
    word(4, "RangesOffset", "Where the ranges start.").role(Role::Layout),
];
pub(crate) const RANGE: &[Field] = &[
    word(0, "RangeType", "The kind of descriptor.").shown(Renamed(&RESOURCE_CLASSES)),
    word(4, "NumDescriptors", "Descriptors in the range.").shown(Count),
    word(8, "BaseShaderRegister", "The first register."),
    word(12, "RegisterSpace", "Register space."),
    word(20, "OffsetInDescriptorsFromTableStart", "Its place in the table.")
        .shown(Numbered(&Words("4294967295 append")))
        .moved(&[(1 << 1, 16)]),
    word(16, "Flags", "When the descriptors and their data may change.").when(1 << 0).shown(FlagKeys(&Words(
        "DESCRIPTORS_VOLATILE DATA_VOLATILE DATA_STATIC_WHILE_SET_AT_EXECUTE DATA_STATIC \
         16 DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS",
    ))),
];
pub(crate) const SAMPLER: &[Field] = &[
    word(0, "Filter", "How texels are blended.").shown(Renamed(&Spec(Filter::NAMES))).or(Filter::Anisotropic.0),
    word(4, "AddressU", "What lies outside 0 to 1 along u.").shown(Renamed(&ADDRESS_MODES)).or(AddressMode::Wrap.0),
    word(8, "AddressV", "What lies outside 0 to 1 along v.").shown(Renamed(&ADDRESS_MODES)).or(AddressMode::Wrap.0),
    word(12, "AddressW", "What lies outside 0 to 1 along w.").shown(Renamed(&ADDRESS_MODES)).or(AddressMode::Wrap.0),
    word(16, "MipLODBias", "Added to the mip level.").shown(Float).or(0),
    word(20, "MaxAnisotropy", "The most samples for anisotropic filtering.").or(16),
    word(24, "ComparisonFunc", "The test of a comparison filter.")
        .shown(Renamed(&Spec(ComparisonFunc::NAMES)))
        .or(ComparisonFunc::LessEqual.0),
    word(28, "BorderColor", "The colour for the Border address mode.")
        .shown(Renamed(&Spec(BorderColor::NAMES)))
        .or(BorderColor::OpaqueWhite.0),
    word(32, "MinLOD", "The most detailed mip level.").shown(Float).or(0),
    word(36, "MaxLOD", "The least detailed mip level.").shown(Float).or(f32::MAX.to_bits()),
    word(40, "ShaderRegister", "The s register."),
    word(44, "RegisterSpace", "Register space."),
    word(48, "ShaderVisibility", "The stages that see it.").shown(Renamed(&VISIBILITIES)),
    word(52, "Flags", "Options of the sampler.")
        .role(Role::Since22)
        .shown(FlagKeys(&Words("SAMPLER_FLAG_UINT_BORDER_COLOR SAMPLER_FLAG_NON_NORMALIZED_COORDINATES"))),
];

/// The records whose size depends on the version.
#[derive(Clone, Copy)]
pub(crate) struct Shapes {
    pub descriptor: Shape,
    pub range: Shape,
    pub sampler: Shape,
}

impl Shapes {
    pub fn of(version: RootVersion) -> Shapes {
        let oldest = version == RootVersion::V1_0;
        Shapes {
            descriptor: Shape::of(if oldest { 8 } else { 12 }),
            range: Shape::union(if oldest { 20 } else { 24 }, oldest.into()),
            sampler: Shape::of(if version >= RootVersion::V1_2 { 56 } else { 52 }),
        }
    }
}

/// A record's values in the order of its table, each with its span.
pub(crate) type Slots = [Spanned<u32>];

/// Declares the conversions between a record of the model and its slots. A member names its newtype, if it has one.
macro_rules! conversions {
    ($($from:ident $slots:ident $type:ident { $($member:ident $($wrap:ident)? $(= $float:ident)?),* $(; $span:ident)? })*) => {$(
        pub(crate) fn $from(slots: &Slots $(, $span: Span)?) -> $type {
            let mut slots = slots.iter().copied();
            $type {
                $($member: {
                    let Spanned { value, span } = slots.next().unwrap_or_default();
                    Spanned::new($($wrap)? $($float::from_bits)? (value), span)
                },)*
                $($span)?
            }
        }

        fn $slots(record: &$type) -> Vec<Spanned<u32>> {
            vec![$(Spanned::new(conversions!(@word record.$member.value, $($wrap)? $(= $float)?), record.$member.span)),*]
        }
    )*};
    (@word $value:expr,) => { $value };
    (@word $value:expr, $wrap:ident) => { $value.0 };
    (@word $value:expr, = $float:ident) => { $value.to_bits() };
}

conversions! {
    constants constants_slots RootConstants { count, space, register }
    descriptor descriptor_slots RootDescriptor { space, register, flags RootDescriptorFlags }
    range range_slots DescriptorRange { kind DescriptorRangeType, count, register, space, offset, flags DescriptorRangeFlags; span }
    sampler sampler_slots StaticSampler {
        filter Filter, address_u AddressMode, address_v AddressMode, address_w AddressMode, mip_lod_bias = f32,
        max_anisotropy, comparison ComparisonFunc, border_color BorderColor, min_lod = f32, max_lod = f32, register, space,
        visibility ShaderVisibility, flags StaticSamplerFlags; span
    }
}

pub(crate) fn slots(values: Values) -> Vec<Spanned<u32>> {
    values[..SAMPLER.len()].iter().map(|&value| value.into()).collect()
}

/// Reads the data of an `RTS0` part or of a root signature subobject.
pub fn read(data: &[u8]) -> Result<RootSignature, Damage> {
    let mut reader = Reader::new(data);
    reader.fuel = reader.fuel.min(MAX_FUEL);
    read_with(&mut reader)
}

pub(crate) fn read_with(reader: &mut Reader) -> Result<RootSignature, Damage> {
    let [version, parameters, _, samplers, _, flags, ..] = reader.record(HEADER, 0, Shape::of(24))?;
    let mut root =
        RootSignature { version: RootVersion(version).into(), flags: RootFlags(flags).into(), ..Default::default() };
    let shapes = Shapes::of(root.version.value);
    let list = (reader.follow("RootParametersOffset", 8, parameters)?, parameters, 12);
    reader.list(
        &word(0, "Parameters", "The root parameters, by their index in the API."),
        list,
        &mut |reader, at| {
            root.parameters.push(read_parameter(reader, at, shapes)?);
            Ok(())
        },
    )?;
    if samplers > 0 {
        let list = (reader.follow("StaticSamplersOffset", 16, samplers)?, samplers, shapes.sampler.size);
        reader.list(&word(0, "Samplers", "The static samplers."), list, &mut |reader, at| {
            root.samplers.push(sampler(&slots(reader.record(SAMPLER, at, shapes.sampler)?), Span::NONE));
            Ok(())
        })?;
    }
    Ok(root)
}

fn read_parameter(reader: &mut Reader, at: usize, shapes: Shapes) -> Result<Parameter, Damage> {
    let [kind, visibility, ..] = reader.record(PARAMETER, at, Shape::of(12))?;
    let kind = RootParameterType(kind);
    let mut parameter =
        Parameter { kind: kind.into(), visibility: ShaderVisibility(visibility).into(), ..Default::default() };
    let (group, fields, shape) = match kind {
        RootParameterType::DescriptorTable => (word(0, "Table", "Ranges of a descriptor heap."), TABLE, Shape::of(8)),
        RootParameterType::Constants32Bit => {
            (word(0, "Constants", "Values set in the command list."), CONSTANTS, Shape::of(12))
        }
        _ if kind.is_known() => {
            (word(0, "Descriptor", "A buffer bound by its address."), DESCRIPTOR, shapes.descriptor)
        }
        _ => return Ok(parameter),
    };
    let at = reader.follow("PayloadOffset", at + 8, 1)?;
    reader.open(&group, at, shape.size);
    let values = reader.record(fields, at, shape)?;
    parameter.payload = match kind {
        RootParameterType::DescriptorTable => {
            let (mut ranges, list) =
                (Vec::new(), (reader.follow("RangesOffset", at + 4, values[0])?, values[0], shapes.range.size));
            reader.list(&word(0, "Ranges", "Runs of descriptors of one kind."), list, &mut |reader, at| {
                ranges.push(range(&slots(reader.record(RANGE, at, shapes.range)?), Span::NONE));
                Ok(())
            })?;
            Payload::Table(ranges)
        }
        RootParameterType::Constants32Bit => Payload::Constants(constants(&slots(values))),
        _ => Payload::Descriptor(descriptor(&slots(values))),
    };
    reader.close();
    Ok(parameter)
}

struct Output<'a> {
    bytes: Vec<u8>,
    links: &'a mut Links,
}

impl Output<'_> {
    fn record(&mut self, fields: &[Field], shape: Shape, span: Span, slots: &Slots) {
        let at = self.bytes.len();
        put_record(&mut self.bytes, fields, shape, &slots.iter().map(|slot| slot.value).collect::<Vec<_>>());
        self.links.add(BitRange::bytes(at, shape.size), span);
        for (field, slot) in fields.iter().zip(slots) {
            if let Some(start) = field.place(shape) {
                self.links.add(BitRange::bytes(at + start / 8, 4), slot.span);
            }
        }
    }

    /// Makes the offset at `at` point to what is written next.
    fn point_here(&mut self, at: usize) {
        let here = self.bytes.len() as u64;
        put_bits(&mut self.bytes, at * 8, 32, here);
    }
}

/// Writes any root signature, valid or not, and links each field to its span.
pub fn write(root: &RootSignature, samplers_offset: SamplersOffset, links: &mut Links) -> Vec<u8> {
    let (mut out, shapes) = (Output { bytes: Vec::new(), links }, Shapes::of(root.version.value));
    let (version, flags) =
        (Spanned::new(root.version.value.0, root.version.span), Spanned::new(root.flags.value.0, root.flags.span));
    let [parameters, samplers] = [root.parameters.len(), root.samplers.len()].map(|count| Spanned::from(count as u32));
    out.record(HEADER, Shape::of(24), Span::NONE, &[version, parameters, 24.into(), samplers, 0.into(), flags]);
    for Parameter { span, kind, visibility, .. } in &root.parameters {
        let slots = [Spanned::new(kind.value.0, kind.span), Spanned::new(visibility.value.0, visibility.span)];
        out.record(PARAMETER, Shape::of(12), *span, &slots);
    }
    for (index, Parameter { span, payload, .. }) in root.parameters.iter().enumerate() {
        out.point_here(24 + index * 12 + 8);
        match payload {
            Payload::Table(ranges) => {
                out.record(TABLE, Shape::of(8), *span, &[(ranges.len() as u32).into()]);
                out.point_here(out.bytes.len() - 4);
                ranges.iter().for_each(|range| out.record(RANGE, shapes.range, range.span, &range_slots(range)));
            }
            Payload::Constants(constants) => out.record(CONSTANTS, Shape::of(12), *span, &constants_slots(constants)),
            Payload::Descriptor(descriptor) => {
                out.record(DESCRIPTOR, shapes.descriptor, *span, &descriptor_slots(descriptor))
            }
            Payload::Unknown => {}
        }
    }
    if samplers_offset == SamplersOffset::End || !root.samplers.is_empty() {
        out.point_here(16);
    }
    root.samplers.iter().for_each(|sampler| out.record(SAMPLER, shapes.sampler, sampler.span, &sampler_slots(sampler)));
    out.links.add(BitRange::bytes(0, out.bytes.len()), root.span);
    out.bytes
}

/// Writes a root signature whose empty lists keep the offsets that were stated for them.
pub(crate) fn write_as_stated(root: &RootSignature, parameters: Option<u32>, samplers: Option<u32>) -> Vec<u8> {
    let mut out = write(root, SamplersOffset::End, &mut Links::default());
    for (at, stated, is_empty) in
        [(8, parameters, root.parameters.is_empty()), (16, samplers, root.samplers.is_empty())]
    {
        if let (Some(offset), true) = (stated, is_empty) {
            put_bits(&mut out, at * 8, 32, offset.into());
        }
    }
    out
}
