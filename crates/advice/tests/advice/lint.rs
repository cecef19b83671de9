use crate::reflect;
use dxlens_base::Diagnostics;

/// A pixel shader that returns `a`, with the root signature `root` if that is not empty.
fn shader(declarations: &str, root: &str) -> String {
    let attribute = if root.is_empty() { String::new() } else { format!("[RootSignature(\"{root}\")]") };
    format!("{declarations} {attribute} float4 main() : SV_Target {{ return a; }}")
}

/// Each finding's rule, and the text that it marks.
fn findings(flags: &str, source: &str) -> Vec<(&'static str, String)> {
    let mut diagnostics = Diagnostics::default();
    dxlens_advice::lint(&reflect(flags, source), &mut diagnostics);
    diagnostics.iter().map(|each| (each.rule.name, source[each.place.span().range()].to_string())).collect()
}

/// `source` gets exactly one warning, at `marked`, and none once `fault` is replaced by `mended`.
fn assert_lint(rule: &str, flags: &str, source: &str, marked: &str, [fault, mended]: [&str; 2]) {
    let found = findings(flags, source);
    assert!(matches!(&found[..], [(name, text)] if *name == rule && text.contains(marked)), "{found:?}");
    assert_eq!(findings(flags, &source.replace(fault, mended)), []);
}

#[test]
fn a_root_signature_of_65_dwords() {
    let source = shader("cbuffer C : register(b0) { float a; };", "CBV(b0), RootConstants(num32BitConstants=63, b1)");
    assert_lint("Lint.RootSignatureTooLarge", "-T ps_6_0", &source, "CBV(b0)", ["63", "62"]);
}

#[test]
fn root_constants_that_forget_padding() {
    let source = shader("cbuffer C : register(b0) { float3 b; float4 a; };", "RootConstants(num32BitConstants=7, b0)");
    assert_lint("Lint.RootConstantsTooSmall", "-T ps_6_0", &source, "num32BitConstants=7", ["=7", "=8"]);
}

#[test]
fn an_initial_value_on_a_uniform() {
    assert_lint(
        "Lint.IgnoredInitializer",
        "-T ps_6_0",
        &shader("const float a = 0.25;", ""),
        "0.25",
        ["const", "static const"],
    );
}

#[test]
fn minimum_precision_in_a_buffer() {
    let source = shader("struct S { min16float2 uv; }; cbuffer C { float a; S s; };", "");
    assert_lint("Lint.MinPrecisionInBuffer", "-T ps_6_2", &source, "uv", ["min16float2", "float2"]);
    assert_eq!(findings("-T ps_6_2 -enable-16bit-types", &source), []);
}

#[test]
fn packoffset_on_some_members() {
    let source = shader("cbuffer C { float loose; float a : packoffset(c1); };", "");
    assert_lint("Lint.MixedPackOffset", "-T ps_6_0", &source, "loose", ["loose", "loose : packoffset(c0)"]);
}

#[test]
fn a_library_resource_with_no_register() {
    let source = "RWBuffer<uint> hits; [shader(\"raygeneration\")] void trace() { hits[0] = 1; }";
    assert_lint("Lint.UnassignedRegister", "-T lib_6_3", source, "hits", ["hits;", "hits : register(u0);"]);
    assert_eq!(findings("-T lib_6_3 -auto-binding-space 1", source), []);
}

#[test]
fn a_register_that_hangs_on_the_entry_point() {
    let source = "Buffer<float4> first; Buffer<float4> second;
        float4 main() : SV_Target { return second[0]; }
        float4 both() : SV_Target { return first[0] + second[0]; }";
    assert_lint("Lint.RegisterVariesByEntry", "-T ps_6_0", source, "second", ["second;", "second : register(t1);"]);
}

#[test]
fn a_register_on_a_loose_scalar() {
    assert_lint("Lint.IgnoredRegister", "-T ps_6_0", &shader("float a : register(b1);", ""), "b1", ["b1", "c1"]);
}
