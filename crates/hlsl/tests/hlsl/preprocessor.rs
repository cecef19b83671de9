use crate::{joined, run, run_files};

/// The names of the globals that `text` declares.
#[track_caller]
fn globals(flags: &str, text: &str) -> String {
    joined(run(flags, text).clean().buffer("$Globals").members.iter().map(|member| member.name.clone()))
}

#[test]
fn macros_expand_as_in_c() {
    for (text, names) in [
        (
            "#define GLUE(a, b) a##b\n#define N 2\n#define JOIN(a, b) GLUE(a, b)\nfloat GLUE(x, N), JOIN(y, N), GLUE(, z);",
            "xN y2 z",
        ),
        ("#define ALL(type, ...) type __VA_ARGS__;\nALL(float, a, b)", "a b"),
        ("#define SOME(first, ...) float first, ##__VA_ARGS__;\nSOME(a) SOME(b, c)", "a b c"),
        ("#define a b, a\n#define b a\nfloat b;", "b a"),
        ("#define f(x) x\n#define g f\nfloat f, g(h), g\n(i);", "f h i"),
        ("#define TWICE(m) m(a) m(b)\n#define FIELD(n) float n;\nTWICE(FIELD)", "a b"),
        (
            "#define CAT2(a, b) a##b\n#define CAT(a, b) CAT2(a, b)\nfloat CAT(p, __COUNTER__), CAT(p, __COUNTER__),\nCAT(l, __LINE__);",
            "p0 p1 l4",
        ),
        ("#define A x\n#pragma push_macro(\"A\")\n#undef A\nfloat A;\n#pragma pop_macro(\"A\")\nfloat A;", "A x"),
        ("flo\\\nat a; // not \\\r\n float b;\r\n#def\\\nine c /* \n */ d\nfloat c;", "a d"),
    ] {
        assert_eq!(globals("", text), names, "{text}");
    }
}

#[test]
fn conditions_compute_as_in_c() {
    for (condition, holds) in [
        ("-1 < 0u", false),
        ("1 << 40 > 0x7fffffff && 'a' == 97", true),
        ("0 && 1 / 0", false),
        ("defined LEVEL && defined(FLAG) && !defined(OTHER) && LEVEL * 2 == 6", true),
        ("UNSET ? 0 : 010 == 8 ? true : 0", true),
        (
            "__SHADER_TARGET_STAGE == __SHADER_STAGE_LIBRARY && __SHADER_TARGET_MINOR == 5 && __HLSL_VERSION == 2018",
            true,
        ),
        ("__has_include(\"main.hlsl\") && !__has_include(<none.h>)", true),
    ] {
        let text = format!("#if {condition}\nfloat yes;\n#elif 0\n#if it's skipped\n#endif\n#else\nfloat no;\n#endif");
        assert_eq!(
            globals("-T lib_6_5 -HV 2018 -DLEVEL=3 -D FLAG", &text),
            if holds { "yes" } else { "no" },
            "{condition}"
        );
    }
}

#[test]
fn includes_are_found_beside_their_includers_and_in_folders_and_read_once() {
    let main = "#include \"lib\\a.h\"\n#include \"./lib/a.h\"\n#define NAME <b.h>\n#include NAME\n#include <type_traits>\n\
        float d[hlsl::is_same<int, int>::value + 1];";
    let files = [
        ("src/main.hlsl", main),
        ("src/lib/a.h", "#pragma once\n#include \"../../common/b.h\"\n#include \"c.h\"\nfloat a;"),
        ("common/b.h", "#ifndef B\n#define B\nfloat b;\n#endif\n"),
        ("src/c.h", "float c;"),
    ];
    let run = run_files("-I common", &files).clean();
    assert_eq!(run.offsets("$Globals"), "b@0 c@4 a@8 d@16");
    assert_eq!(run.buffer("$Globals").size, Some(36));
}

#[test]
fn an_error_is_traced_through_macros_and_includes() {
    let header = "#define INNER(name) Missing name;\n#define OUTER(name) INNER(name)\nOUTER(x)";
    let run = run_files("", &[("main.hlsl", "#include \"a.h\""), ("a.h", header)]);
    let [error] = run.errors()[..] else { panic!() };
    let notes: Vec<&str> = error.notes.iter().map(|note| run.sources.text(note.place.span())).collect();
    assert_eq!((run.text_at(error), &notes[..]), ("OUTER(x)", &["Missing", "INNER", "\"a.h\""][..]));
}

#[test]
fn what_hangs_on_a_missing_include_is_unknown_and_the_rest_shows() {
    let text = "#include \"gone.h\"
        cbuffer Plain : register(b1) { float a; float4 b; }
        cbuffer Typed { float a2; Light light; float b2; }
        cbuffer Sized { float a3[COUNT]; float b3; }
        cbuffer Switched { float a4;\n#if FOG\nfloat fog;\n#endif\nfloat b4; }
        Texture2D map;
        float4 main(float2 uv : UV, Extra extra) : SV_Target { return Shade(map[uv]) * a; }";
    let run = run("-T ps_6_0", text);
    assert_eq!(joined(run.errors().iter().map(|error| run.text_at(error).to_owned())), "\"gone.h\"");
    assert_eq!(run.analysis.missing_includes[0].path, "gone.h");
    let offsets = ["Plain", "Typed", "Sized", "Switched"].map(|name| run.offsets(name));
    assert_eq!(offsets, ["a@0 b@16", "a2@0 light@? b2@?", "a3@0 b3@?", "a4@0 ?@? b4@?"]);
    assert_eq!((run.resource("Plain").binding.register, run.resource("map").binding.register), (Some(1), None));
    assert_eq!(run.resource("Typed").used, None);
}
