use crate::{rule_names, seeded};
use dxlens_base::{Diagnostics, Place, Span};
use dxlens_reflect::{
    Assignment, Binding, Count, Resource, RootSignature,
    root::{self, ParseOptions, Scope},
};
use dxlens_spec::{ResourceClass, ResourceKind, RootVersion, ShaderKind, ShaderVisibility};
use proptest::prelude::*;

/// Every element and every key, as the printer writes them.
const FULL: &str = "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | DENY_HULL_SHADER_ROOT_ACCESS), \
    RootConstants(num32BitConstants=6, b1, space=2, visibility=SHADER_VISIBILITY_VERTEX), \
    UAV(u3, flags=DATA_VOLATILE), \
    DescriptorTable(CBV(b4), SRV(t0, numDescriptors=unbounded, space=1, offset=8, flags=DESCRIPTORS_VOLATILE | DATA_VOLATILE)), \
    StaticSampler(s2, filter=FILTER_COMPARISON_ANISOTROPIC, addressU=TEXTURE_ADDRESS_CLAMP, addressV=TEXTURE_ADDRESS_BORDER, \
    addressW=TEXTURE_ADDRESS_MIRROR, mipLODBias=-0.5, maxAnisotropy=4, comparisonFunc=COMPARISON_GREATER, \
    borderColor=STATIC_BORDER_COLOR_OPAQUE_BLACK, minLOD=-3.402823466e+38, maxLOD=1e20, space=3, visibility=SHADER_VISIBILITY_MESH)";

fn read_as(text: &str, version: RootVersion, scope: Scope) -> (RootSignature, Diagnostics) {
    let mut diagnostics = Diagnostics::default();
    let span_of = |range: std::ops::Range<usize>| Span::new(range.start, range.end);
    let signature = root::parse(text, ParseOptions { version, scope }, &span_of, &mut diagnostics);
    root::check(&signature, &mut diagnostics);
    (signature, diagnostics)
}

fn read(text: &str) -> (RootSignature, Diagnostics) {
    read_as(text, RootVersion::V1_1, Scope::Any)
}

#[test]
fn a_signature_prints_as_it_was_read() {
    let (signature, diagnostics) = read(FULL);
    assert_eq!((root::to_hlsl(&signature).as_str(), diagnostics.len(), signature.cost()), (FULL, 0, 9));
}

#[test]
fn keywords_take_any_case_and_keys_any_order() {
    let (signature, diagnostics) = read("  cbv( SPACE = +1 , b2 ),staticsampler(maxlod=2.f,s0),");
    assert_eq!(
        (root::to_hlsl(&signature).as_str(), diagnostics.len()),
        ("CBV(b2, space=1), StaticSampler(s0, maxLOD=2)", 0)
    );
}

#[test]
fn each_fault_is_reported_once_at_its_place() {
    let cases = [
        ("CBV(t0)", "Syntax", "t0"),
        ("CBV(B0)", "Syntax", "B0"),
        ("CBV(space=1)", "Syntax", "CBV"),
        ("CBV(b0, space=0x10)", "Syntax", "0x10"),
        ("CBV(b0, space=1, space=2)", "Syntax", "space"),
        ("CBV(b0) SRV(t0)", "Syntax", "SRV"),
        ("CBV(b0),\tSRV(t0)", "Syntax", "\t"),
        ("RootFlags(0), RootFlags(0)", "Syntax", "RootFlags"),
        ("RootConstants(b0)", "Syntax", "RootConstants"),
        ("StaticSampler(s0, maxLOD=1e39)", "Syntax", "1e39"),
        ("SRV(t0, flags=DATA_STATIC|DATA_VOLATILE)", "FlagConflict", "flags=DATA_STATIC|DATA_VOLATILE"),
        ("DescriptorTable(Sampler(s0, flags=DATA_STATIC))", "FlagConflict", "flags=DATA_STATIC"),
        ("DescriptorTable(SRV(t0), Sampler(s0))", "MixedTable", "Sampler"),
        ("DescriptorTable(SRV(t0, numDescriptors=0))", "RangeSize", "numDescriptors=0"),
        ("DescriptorTable(SRV(t0, numDescriptors=unbounded), UAV(u0))", "RangeSize", "UAV(u0)"),
        ("DescriptorTable(SRV(t4294967295, numDescriptors=2))", "RangeSize", "SRV(t4294967295, numDescriptors=2)"),
        ("CBV(b0, space=4294967280)", "ReservedRegister", "space=4294967280"),
        (
            "DescriptorTable(CBV(b0, numDescriptors=5), visibility=SHADER_VISIBILITY_PIXEL), CBV(b2)",
            "Overlap",
            "CBV(b2)",
        ),
        ("StaticSampler(s0, mipLODBias=16)", "SamplerValue", "mipLODBias=16"),
        ("StaticSampler(s0, maxAnisotropy=17)", "SamplerValue", "maxAnisotropy=17"),
    ];
    for (text, rule, place) in cases {
        let (_, diagnostics) = read(text);
        assert_eq!(rule_names(&diagnostics), [format!("RootSignature.{rule}")], "{text}");
        assert_eq!(&text[diagnostics[0].place.span().range()], place, "{text}");
    }
}

#[test]
fn different_stages_may_share_a_register() {
    let text = "CBV(b0, visibility=SHADER_VISIBILITY_VERTEX), CBV(b0, visibility=SHADER_VISIBILITY_PIXEL)";
    assert!(read(text).1.is_empty());
}

#[test]
fn the_elements_around_a_broken_one_survive() {
    let (signature, diagnostics) = read("CBV(b0), DescriptorTable(SRV(t0, oops), UAV(u0)), UAV(u1)");
    assert_eq!((root::to_hlsl(&signature).as_str(), diagnostics.len()), ("CBV(b0), UAV(u1)", 1));
}

#[test]
fn a_name_from_d3d12s_header_is_corrected() {
    let (_, diagnostics) = read("CBV(b0, visibility=D3D12_SHADER_VISIBILITY_MESH)");
    assert!(diagnostics[0].message.starts_with("expected SHADER_VISIBILITY_MESH, found"));
}

#[test]
fn flags_need_their_version_and_scope() {
    let refused = |text, version, scope| read_as(text, version, scope).1.has_errors();
    let uint = "StaticSampler(s0, flags=UINT_BORDER_COLOR, borderColor=STATIC_BORDER_COLOR_OPAQUE_BLACK_UINT)";
    assert!(refused("CBV(b0, flags=0)", RootVersion::V1_0, Scope::Any));
    assert!(refused(uint, RootVersion::V1_1, Scope::Any) && !refused(uint, RootVersion::V1_2, Scope::Any));
    assert!(refused("StaticSampler(s0, flags=NON_NORMALIZED_COORDINATES)", RootVersion::V1_2, Scope::Any));
    assert!(refused("RootFlags(LOCAL_ROOT_SIGNATURE)", RootVersion::V1_1, Scope::Global));
    assert!(read_as("", RootVersion::V1_1, Scope::Local).0.is_local());
}

#[test]
fn what_only_llvm_refuses_is_a_warning_in_hlsl() {
    let (signature, diagnostics) = read("CBV(b4294967295)");
    let mut by_llvm = Diagnostics::default();
    root::check_as_llvm(&signature, &mut by_llvm);
    assert_eq!((diagnostics.len(), diagnostics.has_errors(), by_llvm.has_errors()), (1, false, true));
}

#[test]
fn a_field_with_no_source_is_named_by_its_path() {
    let mut signature = root::parse("CBV(b0)", ParseOptions::default(), &|_| Span::NONE, &mut Diagnostics::default());
    signature.parameters[0].visibility.value = ShaderVisibility(99);
    let mut diagnostics = Diagnostics::default();
    root::check(&signature, &mut diagnostics);
    assert_eq!(rule_names(&diagnostics), ["RootSignature.UnknownValue"]);
    assert!(
        matches!(&diagnostics[0].place, Place::Field { path, .. } if path == "RTS0.Parameters[0].ShaderVisibility")
    );
}

#[test]
fn version_1_0_means_volatile() {
    let old = read("CBV(b0, flags=DATA_STATIC), DescriptorTable(Sampler(s0))").0.converted(RootVersion::V1_0);
    assert_eq!(root::to_hlsl(&old), "CBV(b0), DescriptorTable(Sampler(s0))");
    let new = root::to_hlsl(&old.converted(RootVersion::V1_1));
    assert_eq!(new, "CBV(b0, flags=DATA_VOLATILE), DescriptorTable(Sampler(s0, flags=DESCRIPTORS_VOLATILE))");
}

fn texture(register: u32, count: Count) -> Resource {
    let binding = Binding::new(ResourceClass::SRV, 1, register, count);
    Resource { name: "albedo".into(), kind: ResourceKind::Texture2D, binding, ..Resource::default() }
}

fn against(text: &str, resource: Resource) -> Diagnostics {
    let mut diagnostics = Diagnostics::default();
    root::check_shader(&read(text).0, ShaderKind::Pixel, &[resource], &mut diagnostics);
    diagnostics
}

#[test]
fn an_unbound_resource_is_told_its_near_miss() {
    let text = "SRV(t3), CBV(b0), DescriptorTable(SRV(t0, numDescriptors=3, space=1))";
    let message = &against(text, texture(3, Count::Bounded(1)))[0].message;
    assert_eq!(message, "albedo (t3, space1) is not bound; parameter 2 covers t0-t2 in space1");
}

#[test]
fn a_shader_is_held_to_visibility_denial_and_descriptor_kind() {
    let table = "DescriptorTable(SRV(t0, space=1), SRV(t1, space=1))";
    let one = || texture(0, Count::Bounded(1));
    let cases = [
        (table, texture(0, Count::Bounded(2)), "UnboundResource"),
        ("DescriptorTable(SRV(t0, space=1), visibility=SHADER_VISIBILITY_VERTEX)", one(), "UnboundResource"),
        ("RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS), DescriptorTable(SRV(t0, space=1))", one(), "StageDenied"),
        ("SRV(t0, space=1)", one(), "NeedsTable"),
    ];
    for (text, resource, rule) in cases {
        assert_eq!(rule_names(&against(text, resource)), [format!("RootSignature.{rule}")], "{text}");
    }
    assert!(against(table, texture(1, Count::Unbounded)).is_empty());
    assert!(against("", Resource { used: Some(false), ..one() }).is_empty());
    assert!(!against("", Resource { assignment: Assignment::Uncertain, ..one() }).has_errors());
}

#[test]
fn every_truncation_reads_and_reports_within_the_text() {
    for end in 0..FULL.len() {
        let (_, diagnostics) = read(&FULL[..end]);
        assert!(diagnostics.iter().all(|diagnostic| Span::new(0, end).covers(diagnostic.place.span())), "{end}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn what_survives_damage_prints_as_a_string_that_reads_the_same(
        at in 0..FULL.len(), length in 0..12usize, junk in "[(),=|b0-9é\u{a0} .e-]{0,4}",
    ) {
        let damaged = [&FULL[..at], &junk, &FULL[FULL.len().min(at + length)..]].concat();
        let printed = root::to_hlsl(&read(&damaged).0);
        let (again, diagnostics) = read(&printed);
        prop_assert!(!rule_names(&diagnostics).contains(&"RootSignature.Syntax"), "{}", printed);
        prop_assert_eq!(root::to_hlsl(&again), printed);
    }

    #[test]
    fn overlaps_are_found_as_by_comparing_all_pairs(ranges in prop::collection::vec((0..24u32, 1..4u32, 0..3u32), 0..6)) {
        let table = |&(first, count, stage): &(u32, u32, u32)| {
            let visibility = ShaderVisibility(stage).label().unwrap();
            format!("DescriptorTable(SRV(t{first}, numDescriptors={count}), visibility={visibility}),")
        };
        let clash = |a: &(u32, u32, u32), b: &(u32, u32, u32)| {
            a.0 < b.0 + b.1 && b.0 < a.0 + a.1 && (a.2 == b.2 || a.2 == 0 || b.2 == 0)
        };
        let expected = ranges.iter().enumerate().any(|(i, a)| ranges[..i].iter().any(|b| clash(a, b)));
        prop_assert_eq!(read(&ranges.iter().map(table).collect::<String>()).1.has_errors(), expected);
    }
}
