//! Checks a static sampler.

use super::{
    StaticSampler,
    check::{Checker, VALUE, unknown},
};
use dxlens_spec::{
    AddressMode, BorderColor, ComparisonFunc, Filter, RootVersion, ShaderVisibility, StaticSamplerFlags,
};

dxlens_base::rules! {
    SAMPLER = "RootSignature.SamplerValue",
    "A setting of a static sampler is out of range, or does not go with its other settings.",
    "D3D12 refuses to create the root signature.",
    "Keep mipLODBias within -16 to 15.99 and maxAnisotropy within 16, and give a comparison filter a comparisonFunc.";
}

/// The bits of a filter that choose between averaging, comparison, minimum and maximum.
const REDUCTION: u32 = 0x180;
const COMPARISON: u32 = 0x80;

pub(super) fn check(checker: &mut Checker, sampler: &StaticSampler) {
    let StaticSampler { filter, comparison, border_color: border, visibility, flags, .. } = *sampler;
    checker.known(("ShaderVisibility", visibility.span), ShaderVisibility::NAMES, visibility.value.0);
    checker.known(("Flags", flags.span), StaticSamplerFlags::NAMES, flags.value.0);
    checker.known(("Filter", filter.span), Filter::NAMES, filter.value.0);
    if !checker.as_llvm && Filter(filter.value.0 & !REDUCTION) == Filter::MinMagAnisotropicMipPoint {
        let message = format!("DXC knows the filter {} in no version up to 1.1", filter.value);
        checker.error(&VALUE, ("Filter", filter.span), message);
    }
    for (name, mode) in
        [("AddressU", sampler.address_u), ("AddressV", sampler.address_v), ("AddressW", sampler.address_w)]
    {
        checker.known((name, mode.span), AddressMode::NAMES, mode.value.0);
    }
    let field = ("ComparisonFunc", comparison.span);
    match (filter.value.0 & REDUCTION == COMPARISON, unknown(field.0, ComparisonFunc::NAMES, comparison.value.0)) {
        (true, Some(message)) => checker.error(&VALUE, field, message),
        (false, Some(message)) => checker.llvm_error(&VALUE, field, message),
        (true, None) if comparison.value == ComparisonFunc::None => {
            checker.error(&SAMPLER, field, "a comparison filter needs a comparison function".into());
        }
        _ => {}
    }
    if let Some(message) = unknown("BorderColor", BorderColor::NAMES, border.value.0) {
        checker.llvm_error(&VALUE, ("BorderColor", border.span), message);
    }
    check_numbers(checker, sampler);
    if checker.version == RootVersion::V1_2 {
        check_flags(checker, sampler);
    } else if !flags.value.is_empty() {
        checker.error(&SAMPLER, ("Flags", flags.span), "sampler flags need root signature 1.2".into());
    }
}

fn check_numbers(checker: &mut Checker, sampler: &StaticSampler) {
    let StaticSampler { mip_lod_bias: bias, max_anisotropy: anisotropy, .. } = *sampler;
    if !(-16.0..=15.99).contains(&bias.value) {
        checker.error(&SAMPLER, ("MipLODBias", bias.span), format!("MipLODBias is {}, not -16 to 15.99", bias.value));
    }
    if anisotropy.value > 16 {
        let message = format!("MaxAnisotropy is {}, not 0 to 16", anisotropy.value);
        checker.error(&SAMPLER, ("MaxAnisotropy", anisotropy.span), message);
    }
    for (name, lod) in [("MinLOD", sampler.min_lod), ("MaxLOD", sampler.max_lod)] {
        if lod.value.is_nan() {
            checker.error(&SAMPLER, (name, lod.span), format!("{name} is not a number"));
        }
    }
}

/// D3D12's rules for the flags of version 1.2.
fn check_flags(checker: &mut Checker, sampler: &StaticSampler) {
    let (flags, border) = (sampler.flags.value, sampler.border_color.value);
    let mut require = |holds: bool, message: &str| {
        if !holds {
            checker.error(&SAMPLER, ("Flags", sampler.flags.span), message.into());
        }
    };
    let is_uint = matches!(border, BorderColor::OpaqueBlackUint | BorderColor::OpaqueWhiteUint);
    if flags.contains(StaticSamplerFlags::UintBorderColor) {
        let fits = is_uint || border == BorderColor::TransparentBlack;
        require(fits, "UINT_BORDER_COLOR needs a _UINT or transparent border colour");
    } else {
        require(!is_uint, "a _UINT border colour needs the flag UINT_BORDER_COLOR");
    }
    if flags.contains(StaticSamplerFlags::NonNormalizedCoordinates) {
        let filter = sampler.filter.value.0;
        let is_plain = matches!(Filter(filter & !REDUCTION), Filter::MinMagMipPoint | Filter::MinMagLinearMipPoint);
        require(
            is_plain && filter & REDUCTION != COMPARISON,
            "NON_NORMALIZED_COORDINATES needs a MIN_MAG_MIP_POINT or MIN_MAG_LINEAR_MIP_POINT filter that does not compare",
        );
        let has_one_level = sampler.min_lod.value == 0.0 && sampler.max_lod.value == 0.0;
        require(has_one_level, "NON_NORMALIZED_COORDINATES needs minLOD and maxLOD to be 0");
        let stops = |mode| matches!(mode, AddressMode::Clamp | AddressMode::Border);
        require(
            stops(sampler.address_u.value) && stops(sampler.address_v.value),
            "NON_NORMALIZED_COORDINATES needs addressU and addressV to be CLAMP or BORDER",
        );
    }
}
