//! Writes a root signature as HLSL's string, leaving out defaults. A value with no word is written as its number.

use super::{APPEND, DescriptorRange, Parameter, Payload, RootSignature, StaticSampler, UNBOUNDED};
use dxlens_base::Span;
use dxlens_spec::{
    AddressMode, BorderColor, ComparisonFunc, DescriptorRangeFlags, Filter, Names, ResourceClass, RootDescriptorFlags,
    RootFlags, ShaderVisibility, StaticSamplerFlags,
};

/// The string on one line, without quotes.
pub fn to_hlsl(signature: &RootSignature) -> String {
    hlsl_elements(signature).into_iter().map(|element| element.0).collect::<Vec<_>>().join(", ")
}

/// `#define name`, with an element on each line.
pub fn to_hlsl_macro(signature: &RootSignature, name: &str) -> String {
    let elements: Vec<String> = hlsl_elements(signature).into_iter().map(|element| element.0).collect();
    format!("#define {name} \\\n    \"{}\"\n", elements.join(", \" \\\n    \""))
}

/// The text and the source of the flags, if any are set, then of each parameter, then of each static sampler.
pub fn hlsl_elements(signature: &RootSignature) -> Vec<(String, Span)> {
    let flags = Some(signature.flags)
        .filter(|flags| !flags.value.is_empty())
        .map(|flags| (format!("RootFlags({})", RootFlags::NAMES.describe_by_label(flags.value.0.into())), flags.span));
    let parameters = signature.parameters.iter().map(|each| (parameter(each), each.span));
    flags
        .into_iter()
        .chain(parameters)
        .chain(signature.samplers.iter().map(|each| (sampler(each), each.span)))
        .collect()
}

#[derive(Default)]
struct Arguments(Vec<String>);

impl Arguments {
    fn register(&mut self, class: ResourceClass, register: u32) {
        self.0.push(format!("{}{register}", class.letter()));
    }

    fn number(&mut self, key: &str, value: u32, default: u32) {
        if value != default {
            self.0.push(format!("{key}={value}"));
        }
    }

    fn named(&mut self, key: &str, names: Names, value: u32, default: u32) {
        if value != default {
            self.0.push(format!("{key}={}", names.describe_by_label(value.into())));
        }
    }

    fn float(&mut self, key: &str, value: f32, default: f32) {
        if value.to_bits() == default.to_bits() {
            return;
        }
        self.0.push(match value.abs() {
            // The shortest form of the largest float lies above it as a double, and DXC refuses that.
            f32::MAX => format!("{key}={}3.402823466e+38", if value < 0.0 { "-" } else { "" }),
            1e-4..1e7 => format!("{key}={value}"),
            0.0 => format!("{key}={value}.0"),
            _ => format!("{key}={value:e}"),
        });
    }

    fn visibility(&mut self, visibility: ShaderVisibility) {
        self.named("visibility", ShaderVisibility::NAMES, visibility.0, 0);
    }

    fn after(self, name: &str) -> String {
        format!("{name}({})", self.0.join(", "))
    }
}

fn parameter(parameter: &Parameter) -> String {
    let kind = parameter.kind.value;
    let class = kind.class().unwrap_or(ResourceClass::CBuffer);
    let mut arguments = Arguments::default();
    match &parameter.payload {
        Payload::Table(ranges) => arguments.0.extend(ranges.iter().map(range)),
        Payload::Constants(constants) => {
            arguments.0.push(format!("num32BitConstants={}", constants.count.value));
            arguments.register(class, constants.register.value);
            arguments.number("space", constants.space.value, 0);
        }
        Payload::Descriptor(descriptor) => {
            arguments.register(class, descriptor.register.value);
            arguments.number("space", descriptor.space.value, 0);
            arguments.named("flags", RootDescriptorFlags::NAMES, descriptor.flags.value.0, 0);
        }
        Payload::Unknown => {}
    }
    arguments.visibility(parameter.visibility.value);
    if arguments.0.is_empty() {
        // The grammar has no empty brackets.
        arguments.0.push("visibility=SHADER_VISIBILITY_ALL".into());
    }
    arguments.after(&dxlens_spec::RootParameterType::NAMES.describe_by_label(kind.0.into()))
}

pub(super) fn range(range: &DescriptorRange) -> String {
    let mut arguments = Arguments::default();
    arguments.register(range.kind.value.class(), range.register.value);
    match range.count.value {
        UNBOUNDED => arguments.0.push("numDescriptors=unbounded".into()),
        count => arguments.number("numDescriptors", count, 1),
    }
    arguments.number("space", range.space.value, 0);
    arguments.number("offset", range.offset.value, APPEND);
    arguments.named("flags", DescriptorRangeFlags::NAMES, range.flags.value.0, 0);
    arguments.after(&range.kind.value.to_string())
}

fn sampler(sampler: &StaticSampler) -> String {
    let default = StaticSampler::default();
    let mut arguments = Arguments::default();
    arguments.register(ResourceClass::Sampler, sampler.register.value);
    arguments.named("filter", Filter::NAMES, sampler.filter.value.0, default.filter.value.0);
    for (key, mode) in
        [("addressU", sampler.address_u), ("addressV", sampler.address_v), ("addressW", sampler.address_w)]
    {
        arguments.named(key, AddressMode::NAMES, mode.value.0, default.address_u.value.0);
    }
    arguments.float("mipLODBias", sampler.mip_lod_bias.value, default.mip_lod_bias.value);
    arguments.number("maxAnisotropy", sampler.max_anisotropy.value, default.max_anisotropy.value);
    arguments.named("comparisonFunc", ComparisonFunc::NAMES, sampler.comparison.value.0, default.comparison.value.0);
    arguments.named("borderColor", BorderColor::NAMES, sampler.border_color.value.0, default.border_color.value.0);
    arguments.float("minLOD", sampler.min_lod.value, default.min_lod.value);
    arguments.float("maxLOD", sampler.max_lod.value, default.max_lod.value);
    arguments.number("space", sampler.space.value, 0);
    arguments.visibility(sampler.visibility.value);
    arguments.named("flags", StaticSamplerFlags::NAMES, sampler.flags.value.0, 0);
    arguments.after("StaticSampler")
}
