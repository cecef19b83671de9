use dxlens_base::{Diagnostics, SourceMap, Span};
use dxlens_hlsl::Options;

use crate::run;

#[test]
fn declarations_give_the_offsets_of_dxc() {
    for (flags, text, offsets) in [
        ("", "typedef float3 Color[2]; cbuffer C { Color a; float b; vector<double, 2> c; }", "a@0 b@28 c@32"),
        ("", "static const uint N = 1u << 1; enum { M = N + 1 }; cbuffer C { float a[max(N, M)]; int b; }", "a@0 b@36"),
        ("", "cbuffer C { float a[sizeof(float3) / 6]; float b[(int)2.9 == 2 ? 1 : 9]; float c; }", "a@0 b@32 c@36"),
        (
            "",
            "struct B { float x; }; struct D : B { float y; float f() { return y; } static float s; }; cbuffer C { D a; float b; }",
            "a@0 b@8",
        ),
        ("", "cbuffer C { struct { struct { float2 x; } y; } a; float b; static const int k = 1; }", "a@0 b@8"),
        ("", "cbuffer C { float a : packoffset(c2.y); float2 b : packoffset(c0); }", "a@36 b@0"),
        ("", "struct F { uint x : 4, : 4, y : 24; uint z : 1; }; cbuffer C { F a; float b; }", "a@0 b@8"),
        (
            "",
            "namespace N { struct S { float3 x; }; } using namespace N; cbuffer C { S a; namespace I { float b; } }",
            "a@0 I::b@12",
        ),
        ("-Zpr", "cbuffer C { float2x3 a; column_major float2x3 b; float c; }", "a@0 b@32 c@72"),
        (
            "",
            "#pragma pack_matrix(row_major)\ntypedef float2x3 M;\n#pragma pack_matrix(column_major)\ncbuffer C { M a; float b; }",
            "a@0 b@28",
        ),
        (
            "",
            "#pragma pack_matrix(row_major)\ntemplate <typename T> struct W { T v; }; cbuffer C { W<float2x3> a; float b; }",
            "a@0 b@40",
        ),
        (
            "-enable-16bit-types",
            "struct S { half x; min16float y; }; cbuffer C { S a; half b; uint16_t2 c; }",
            "a@0 b@6 c@8",
        ),
        ("", "cbuffer C { [[vk::offset(4)]] half a <string UIName = \"A\";>; half b; };", "a@0 b@4"),
    ] {
        assert_eq!(run(flags, text).clean().offsets("C"), offsets, "{text}");
    }
}

#[test]
fn templates_are_instantiated_with_defaults_and_specialisations() {
    let text = "
        template <typename T, int N = 2> struct List { T items[N]; static const int count = N; };
        template <typename T> struct List<T, 1> { T only; };
        template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
        template <> struct Factorial<0> { static const int value = 1; };
        template <typename T> using Pair = vector<T, 2>;
        cbuffer C { List<Pair<float>> a; List<float, 1> b; float c[Factorial<3>::value - List<int>::count]; float d; }";
    let run = run("", text).clean();
    assert_eq!(run.offsets("C"), "a@0 b@32 c@48 d@100");
    assert_eq!(run.buffer("C").members[0].ty.to_string(), "List<float2, 2>");
}

#[test]
fn each_kind_of_buffer_is_listed_without_a_profile() {
    let text = "struct S { float a; float4 b; }; float loose; ConstantBuffer<S> view; tbuffer T { S s; } RWStructuredBuffer<S> list;";
    let run = run("", text).clean();
    let sizes = run.analysis.interface.buffers.iter().map(|buffer| (buffer.name.as_str(), buffer.size.unwrap()));
    assert_eq!(sizes.collect::<Vec<_>>(), [("$Globals", 4), ("view", 32), ("T", 32), ("list", 20)]);
    let (mut sources, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
    let main = sources.add("main.hlsl", text.to_owned()).unwrap();
    let alone = dxlens_hlsl::layouts(&mut sources, main, &Options::default(), &mut |_| None, &mut diagnostics);
    assert_eq!(alone.buffers, run.analysis.interface.buffers);
}

#[test]
fn half_typed_input_keeps_what_can_be_read() {
    for (text, offsets) in [
        ("cbuffer C { float a; float3 b", "a@0 b@4"),
        ("cbuffer C { float a\n float b; }", "a@0 b@4"),
        ("cbuffer C { float a; float4 ; float[ b; float c; }", "a@0 ?@? c@?"),
        ("struct S { float x; }\ncbuffer C { S a; }", "a@0"),
        ("void f() { if (1) { int x = (;\ncbuffer C { float a; }", "a@0"),
    ] {
        let run = run("", text);
        assert!(run.diagnostics.has_errors(), "{text}");
        assert_eq!(run.offsets("C"), offsets, "{text}");
    }
}

#[test]
fn members_know_their_text_unless_a_macro_wrote_it() {
    let text = "#define FIELD(name) float name;\n#define REAL float\ncbuffer C { FIELD(a) REAL b = 2; }\nfloat c : register(b1);";
    let run = run("", text).clean();
    let [a, b] = &run.buffer("C").members[..] else { panic!() };
    assert_eq!((run.sources.text(a.span), a.declaration), ("a", Span::NONE));
    assert_eq!((run.sources.text(b.declaration), run.sources.text(b.initializer.unwrap())), ("REAL b = 2;", "2"));
    assert_eq!(run.analysis.interface.ignored_registers[0].register, "b1");
}
