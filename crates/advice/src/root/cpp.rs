//! Writes a root signature as D3D12's structures, in C++11.

use dxlens_reflect::{
    RootSignature,
    root::{APPEND, DescriptorRange, Parameter, Payload, StaticSampler, UNBOUNDED},
};
use dxlens_spec::{
    AddressMode, BorderColor, ComparisonFunc, DescriptorRangeFlags, DescriptorRangeType, Filter, Names,
    RootDescriptorFlags, RootFlags, RootParameterType, RootVersion, ShaderVisibility, StaticSamplerFlags,
};

/// A function that builds the structures and serialises them. It needs `<d3d12.h>`.
pub fn root_signature_cpp(signature: &RootSignature) -> String {
    let version = signature.version.value;
    let (name, has_flags, has_sampler_flags) = match version {
        RootVersion::V1_0 => ("1_0", false, false),
        RootVersion::V1_2 => ("1_2", true, true),
        _ => ("1_1", true, false),
    };
    let mut writer = Writer { lines: Vec::new(), has_flags, suffix: if has_flags { "1" } else { "" } };
    let (parameters, samplers) = (signature.parameters.len(), signature.samplers.len());
    if parameters > 0 {
        writer.line(format!("D3D12_ROOT_PARAMETER{} parameters[{parameters}] = {{}};", writer.suffix));
        signature.parameters.iter().enumerate().for_each(|(index, parameter)| writer.parameter(index, parameter));
        writer.line(String::new());
    }
    if samplers > 0 {
        let suffix = if has_sampler_flags { "1" } else { "" };
        writer.line(format!("D3D12_STATIC_SAMPLER_DESC{suffix} samplers[{samplers}] = {{}};"));
        signature.samplers.iter().enumerate().for_each(|(index, each)| writer.sampler(index, each, has_sampler_flags));
        writer.line(String::new());
    }
    writer.line("D3D12_VERSIONED_ROOT_SIGNATURE_DESC desc = {};".into());
    writer.line(format!("desc.Version = D3D_ROOT_SIGNATURE_VERSION_{name};"));
    let pointer = |count: usize, name: &str| if count > 0 { name } else { "nullptr" }.to_string();
    writer.fields(
        &format!("desc.Desc_{name}"),
        &[
            ("NumParameters", parameters.to_string()),
            ("pParameters", pointer(parameters, "parameters")),
            ("NumStaticSamplers", samplers.to_string()),
            ("pStaticSamplers", pointer(samplers, "samplers")),
            ("Flags", flags("ROOT_SIGNATURE", RootFlags::NAMES, signature.flags.value.0)),
        ],
    );
    writer.line("return D3D12SerializeVersionedRootSignature(&desc, blob, errors);".into());
    let head = "inline HRESULT SerializeRootSignature(ID3DBlob** blob, ID3DBlob** errors)";
    format!("#include <d3d12.h>\n\n{head}\n{{\n{}}}\n", writer.lines.concat())
}

/// The constant `D3D12_{ty}_...`, whose end is that of the HLSL word after `hlsl_prefix`.
fn constant(ty: &str, hlsl_prefix: &str, names: Names, value: u32) -> String {
    match names.get(value.into()) {
        Some(name) => format!("D3D12_{ty}_{}", name.label.trim_start_matches(hlsl_prefix).to_ascii_uppercase()),
        None => format!("D3D12_{ty}({value})"),
    }
}

fn flags(owner: &str, names: Names, value: u32) -> String {
    let has_constant = |bit: &u64| *bit != RootFlags::AllowLowTierReservedHwCbLimit.0.into();
    let named = || names.set_in(value.into()).filter(|name| has_constant(&name.value));
    let mut words: Vec<String> = named().map(|name| format!("D3D12_{owner}_FLAG_{}", name.label)).collect();
    match named().fold(u64::from(value), |rest, name| rest & !name.value) {
        0 if words.is_empty() => words.push(format!("D3D12_{owner}_FLAG_NONE")),
        0 => {}
        rest => words.push(format!("D3D12_{owner}_FLAGS({rest:#x})")),
    }
    words.join(" | ")
}

fn visibility(visibility: ShaderVisibility) -> (&'static str, String) {
    ("ShaderVisibility", constant("SHADER_VISIBILITY", "SHADER_VISIBILITY_", ShaderVisibility::NAMES, visibility.0))
}

fn float(value: f32) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    match value.abs() {
        f32::MAX => format!("{sign}D3D12_FLOAT32_MAX"),
        f32::INFINITY => format!("{sign}INFINITY"),
        size if size.is_nan() => "NAN".into(),
        size if size.fract() == 0.0 => format!("{value}.0f"),
        _ => format!("{value}f"),
    }
}

struct Writer {
    lines: Vec<String>,
    has_flags: bool,
    /// What the names of the structures with flags end in.
    suffix: &'static str,
}

impl Writer {
    fn line(&mut self, text: String) {
        self.lines.push(if text.is_empty() { "\n".into() } else { format!("    {text}\n") });
    }

    fn fields(&mut self, owner: &str, fields: &[(&str, String)]) {
        fields.iter().for_each(|(field, value)| self.line(format!("{owner}.{field} = {value};")));
    }

    fn parameter(&mut self, index: usize, parameter: &Parameter) {
        let owner = format!("parameters[{index}]");
        self.line(String::new());
        let (member, mut fields) = match &parameter.payload {
            Payload::Table(ranges) => ("DescriptorTable", self.table(index, ranges)),
            Payload::Constants(each) => ("Constants", register_fields(each.register.value, each.space.value)),
            Payload::Descriptor(each) => ("Descriptor", register_fields(each.register.value, each.space.value)),
            Payload::Unknown => ("", Vec::new()),
        };
        match &parameter.payload {
            Payload::Constants(constants) => fields.push(("Num32BitValues", constants.count.value.to_string())),
            Payload::Descriptor(descriptor) if self.has_flags => {
                fields.push(("Flags", flags("ROOT_DESCRIPTOR", RootDescriptorFlags::NAMES, descriptor.flags.value.0)));
            }
            _ => {}
        }
        let kind = match parameter.kind.value {
            RootParameterType::DescriptorTable => "D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE".into(),
            RootParameterType::Constants32Bit => "D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS".into(),
            kind => constant("ROOT_PARAMETER_TYPE", "", RootParameterType::NAMES, kind.0),
        };
        self.fields(&owner, &[("ParameterType", kind), visibility(parameter.visibility.value)]);
        self.fields(&format!("{owner}.{member}"), &fields);
    }

    fn table(&mut self, index: usize, ranges: &[DescriptorRange]) -> Vec<(&'static str, String)> {
        if ranges.is_empty() {
            return Vec::new();
        }
        self.line(format!("const D3D12_DESCRIPTOR_RANGE{} ranges{index}[] = {{", self.suffix));
        for range in ranges {
            let mut values = vec![
                constant("DESCRIPTOR_RANGE_TYPE", "", DescriptorRangeType::NAMES, range.kind.value.0),
                if range.count.value == UNBOUNDED { "UINT_MAX".into() } else { range.count.value.to_string() },
                range.register.value.to_string(),
                range.space.value.to_string(),
            ];
            values.extend(
                self.has_flags.then(|| flags("DESCRIPTOR_RANGE", DescriptorRangeFlags::NAMES, range.flags.value.0)),
            );
            let offset = range.offset.value;
            values.push(if offset == APPEND {
                "D3D12_DESCRIPTOR_RANGE_OFFSET_APPEND".into()
            } else {
                offset.to_string()
            });
            self.line(format!("    {{ {} }},", values.join(", ")));
        }
        self.line("};".into());
        vec![("NumDescriptorRanges", ranges.len().to_string()), ("pDescriptorRanges", format!("ranges{index}"))]
    }

    fn sampler(&mut self, index: usize, sampler: &StaticSampler, has_flags: bool) {
        let address =
            |mode: AddressMode| constant("TEXTURE_ADDRESS_MODE", "TEXTURE_ADDRESS_", AddressMode::NAMES, mode.0);
        let (comparison, border) = (sampler.comparison.value.0, sampler.border_color.value.0);
        let mut fields = vec![
            ("Filter", constant("FILTER", "FILTER_", Filter::NAMES, sampler.filter.value.0)),
            ("AddressU", address(sampler.address_u.value)),
            ("AddressV", address(sampler.address_v.value)),
            ("AddressW", address(sampler.address_w.value)),
            ("MipLODBias", float(sampler.mip_lod_bias.value)),
            ("MaxAnisotropy", sampler.max_anisotropy.value.to_string()),
            ("ComparisonFunc", constant("COMPARISON_FUNC", "COMPARISON_", ComparisonFunc::NAMES, comparison)),
            ("BorderColor", constant("STATIC_BORDER_COLOR", "STATIC_BORDER_COLOR_", BorderColor::NAMES, border)),
            ("MinLOD", float(sampler.min_lod.value)),
            ("MaxLOD", float(sampler.max_lod.value)),
        ];
        fields.extend(register_fields(sampler.register.value, sampler.space.value));
        fields.push(visibility(sampler.visibility.value));
        fields.extend(has_flags.then(|| ("Flags", flags("SAMPLER", StaticSamplerFlags::NAMES, sampler.flags.value.0))));
        self.line(String::new());
        self.fields(&format!("samplers[{index}]"), &fields);
    }
}

fn register_fields(register: u32, space: u32) -> Vec<(&'static str, String)> {
    vec![("ShaderRegister", register.to_string()), ("RegisterSpace", space.to_string())]
}
