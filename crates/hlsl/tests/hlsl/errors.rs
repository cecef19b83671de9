use crate::{returning, run};

/// Flags, source, the rule of its first diagnostic, and the text under that.
const CASES: &[(&str, &str, &str, &str)] = &[
    ("", "#if 1\n", "Directive", "#if"),
    ("", "#if 1 +\n#endif", "Directive", "#if"),
    ("", "#else", "Directive", "#else"),
    ("", "#define F(a, a)", "Directive", "F"),
    ("", "#error stop", "ErrorDirective", "#error"),
    ("", "#define F(a, b)\nF(1)", "MacroCall", "F"),
    ("", "#define A 1\n#define A 2", "MacroRedefined", "A"),
    ("", "#include <gone.h>", "MissingInclude", "<gone.h>"),
    ("", "float a; /* open", "Syntax", "/*"),
    ("", "float a\nfloat b;", "Syntax", "a"),
    ("", "void f() { float x = \u{201c}1; }", "Syntax", "\u{201c}"),
    ("", "Texture2D t : register(q0);", "Syntax", "q0"),
    ("", "void f(float3 point) {}", "Keyword", "point"),
    ("", "void f() { float2 short = 0; }", "Keyword", "short"),
    ("", "struct S { const float a; };", "Keyword", "const float"),
    ("", "nointerpolation float a;", "Keyword", "nointerpolation float"),
    ("", "void f(linear nointerpolation float a) {}", "Keyword", "linear nointerpolation float"),
    ("", "static uniform float a;", "Keyword", "static uniform float"),
    ("", "unsigned count;", "Keyword", "unsigned"),
    ("", "cbuffer C { typedef float T; };", "Keyword", "typedef float"),
    ("", "void f(int a, int a) {}", "Redeclared", "a"),
    ("", "RWTexture2D image;", "InvalidType", "RWTexture2D"),
    ("", "ByteAddressBuffer<uint> words;", "InvalidType", "ByteAddressBuffer"),
    ("", "Texture2D<unorm int> image;", "InvalidType", "unorm int"),
    ("", "struct S { uint none : 0; };", "InvalidType", "none"),
    ("", "flaot a;", "Undeclared", "flaot"),
    ("", "float a[COUNT];", "Undeclared", "COUNT"),
    ("", "struct S { float a; int a; };", "Redeclared", "a"),
    ("", "void f(int a) {} void f(int b) {}", "Redeclared", "f"),
    ("", "float a[1 - 2];", "InvalidType", "1 - 2"),
    ("", "struct S { S inner; };", "InvalidType", "inner"),
    ("", "ConstantBuffer<float4> c;", "InvalidType", "ConstantBuffer"),
    ("", "struct S { uint wide : 33; };", "InvalidType", "33"),
    ("", "const int n = 4; float a[n];", "NotConstant", "n"),
    ("", "int16_t a;", "NeedsFlag", "int16_t"),
    ("-HV 2018", "struct S { uint a : 3; };", "NeedsFlag", "3"),
    ("", "RWBuffer<float> b : register(t0);", "Placement", "register(t0)"),
    ("", "cbuffer C { float3 a : packoffset(c0.z); }", "Placement", "packoffset(c0.z)"),
    ("", "_Static_assert(sizeof(float2) == 4, \"\");", "StaticAssert", "sizeof(float2) == 4"),
    (
        "-T ps_6_0",
        "Buffer<float> a : register(t0), b : register(t0); float main() : SV_Target { return a[0] + b[0]; }",
        "RegisterOverlap",
        "register(t0)",
    ),
    ("-T ps_6_0", "Buffer<float> a[], b; float main() : SV_Target { return a[0][0] + b[0]; }", "NoFreeRegister", "b"),
    (
        "-T ps_6_0",
        "cbuffer C { Buffer<float> a : register(t2); } float main() : SV_Target { return a[0]; }",
        "RegisterLost",
        "register(t2)",
    ),
    ("-T ps_6_0", "cbuffer C { float a[5000]; } float main() : SV_Target { return a[0]; }", "BufferTooLarge", "C"),
    ("", "[numthreads(1, 1, 1)] void main() {}", "ProfileInferred", "main"),
    ("-T ps_6_0", "void other() {}", "EntryPoint", ""),
    ("-T cs_6_0", "void main() {}", "EntryAttribute", "main"),
    ("-T cs_6_0", "[numthreads(64, 64, 1)] void main() {}", "EntryAttribute", "numthreads"),
    ("-T cs_6_0", "[numthreads(1, 1, 1)] void main(out float x : X) {}", "EntryParameter", "x"),
    ("-T vs_6_0", "void main(float x) {}", "MissingSemantic", "x"),
    ("-T ps_6_0", "float4 main() : COLOR { return 0; }", "SemanticNotAllowed", "COLOR"),
    ("-T vs_6_0", "void main(float2x2 m : M, float x : m1) {}", "DuplicateSemantic", "m1"),
    ("-T vs_6_0", "void main(float4 all[33] : A) {}", "SignatureFull", "main"),
    ("-T vs_6_0", "void main(out float3 p : SV_Position) {}", "SemanticType", "p"),
    ("-T ps_6_0", "void main(linear int i : I) {}", "Interpolation", "i"),
];

#[test]
fn each_fault_is_reported_at_its_place() {
    for &(flags, text, rule, place) in CASES {
        let run = run(flags, text);
        let first = run.diagnostics.first().unwrap_or_else(|| panic!("no diagnostic for {text}"));
        assert_eq!((&first.rule.name["Hlsl.".len()..], run.text_at(first)), (rule, place), "{text}: {}", first.message);
    }
}

#[test]
fn every_rule_has_a_case() {
    for rule in dxlens_hlsl::rules() {
        assert!(CASES.iter().any(|case| rule.name.strip_prefix("Hlsl.") == Some(case.2)), "{}", rule.name);
    }
}

#[test]
fn unusual_but_valid_code_gets_no_complaint() {
    for text in [
        "float sample, center, precise, payload; struct Light { float a; }; Light Light;",
        "shared cbuffer C { uniform float a; }; struct S { static const int n = 1; linear centroid float b; };",
        "SamplerState s { Filter = LINEAR; }; sampler t = sampler_state { A = B; }; technique T { pass P {} }",
        "interface I { float f(); }; class C : I { float f() { return 1; } }; struct [raypayload] P { float c : read(caller) : write(miss); };",
        "struct S { float f(); static int n; }; float S::f() { return this.f(); } int S::n = 2; enum class E : uint { A = 1, B, };",
        "float f(int a, int b) { int vector = 1; return (a) - (vector) + (float)-b + (a < b ? a > (b) : 1.xx.y) + 1.#INF + 0x1e+1; }",
        "template <typename T> T g(T x) { return (T)x; } ByteAddressBuffer m; float f() { return g<float>(m.Load<float2>(0).x); }",
        "void f() { [unroll(2)] for (;;) { [branch] if (bool b = true) break; else [flatten] if (b) continue; } typedef float T[2]; T t = { 1, 2, }; }",
        "RayQuery<RAY_FLAG_FORCE_OPAQUE | RAY_FLAG_SKIP_TRIANGLES> query(RayDesc ray, unsigned int n = 1);",
        "float gr\u{f6}\u{df}e;\u{a0}// \u{65e5}\u{672c}\r\n#pragma warning(disable : 3571) don't\r\n",
    ] {
        let run = run("-T ps_6_5", &(text.to_owned() + &returning("0"))).clean();
        assert_eq!(run.analysis.entry.as_deref(), Some("main"));
    }
}
