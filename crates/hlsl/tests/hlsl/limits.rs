use dxlens_base::limits::{LIMIT, MAX_NESTING};

use crate::{Run, returning, run};

/// Runs on the stack that the limits are promised for; unoptimised code needs several times as much.
fn run_on_small_stack(text: String) -> Run {
    let size = if cfg!(debug_assertions) { 8 << 20 } else { 2 << 20 };
    std::thread::Builder::new().stack_size(size).spawn(move || run("-T ps_6_0", &text)).unwrap().join().unwrap()
}

fn each(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

fn nested(depth: usize) -> Vec<String> {
    let wrap = |open: &str, inner: &str, close: &str| open.repeat(depth) + inner + &close.repeat(depth);
    let shader = returning("0");
    vec![
        returning(&wrap("(", "1", ")")),
        returning(&wrap("abs(", "1", ")")),
        format!("#define F(x) x{}", returning(&wrap("F(", "1", ")"))),
        format!("#if {}\n#endif{shader}", wrap("(", "1", ")")),
        format!("void main(int i : I) {{ {} }}", wrap("if (i) {", "", "}")),
        format!("static float a = {};{shader}", wrap("{", "1", "}")),
        format!("float a[{}];{shader}", wrap("0 + (", "1", ")")),
        wrap("namespace n {", "float a;", "}") + &shader,
        wrap("struct {", "float a;", "} a;") + &shader,
        format!("template <typename T> struct W {{ T a; }}; {} w;{shader}", wrap("W<", "float", " >")),
        format!("struct S0 {{ float a; }}; {}{shader}", each(depth - 1, |i| format!("struct S{} : S{i} {{}};", i + 1))),
    ]
}

#[track_caller]
fn assert_refused(text: String) {
    let start = text[..text.len().min(80)].to_owned();
    assert!(run_on_small_stack(text).errors().iter().any(|error| error.rule.name == LIMIT.name), "{start}");
}

#[test]
fn nesting_up_to_the_limit_is_accepted() {
    for text in nested(MAX_NESTING as usize) {
        assert!(run_on_small_stack(text).clean().analysis.entry.is_some());
    }
}

#[test]
fn nesting_past_the_limit_is_refused() {
    nested(MAX_NESTING as usize * 4).into_iter().for_each(assert_refused);
}

#[test]
fn chains_are_not_nesting() {
    const LENGTH: usize = 10_000;
    for value in [
        format!("g{}", " + g".repeat(LENGTH)),
        "- ".repeat(LENGTH) + "g",
        "g ? 1 : ".repeat(LENGTH) + "0",
        format!("g{}", ".x".repeat(LENGTH)),
    ] {
        let run = run_on_small_stack(format!("float g; float size[1{}];{}", " + 0".repeat(LENGTH), returning(&value)))
            .clean();
        assert!(run.resource("$Globals").is_needed());
    }
    let arms = each(LENGTH, |i| format!("if (g == {i}) return {i}; else "));
    assert_eq!(
        run_on_small_stack(format!("int g; float main() : SV_Target {{ {arms} return 0; }}")).clean().needed(),
        "$Globals"
    );
}

#[test]
fn what_doubles_with_each_line_is_refused() {
    let doubling = |leaf: &str| {
        format!("struct S0 {{ {leaf} a; }}; {} S40 s;", each(40, |i| format!("struct S{} {{ S{i} a, b; }};", i + 1)))
    };
    assert_refused(doubling("float"));
    assert_refused(doubling("Texture2D"));
    assert_refused(format!("#define TWICE(x) x x\n{}a{}", "TWICE(".repeat(40), ")".repeat(40)));
    assert_refused(format!(
        "#define GLUE(x) x##x\n#define TWICE(x) GLUE(x)\n{}a{}",
        "TWICE(".repeat(40),
        ")".repeat(40)
    ));
    assert_refused("#include \"main.hlsl\"\n#include \"main.hlsl\"\n".to_owned());
    assert_refused("template <int N> struct T { T<N + 1> next; }; T<0> t;".to_owned());
    assert_refused(format!(
        "#define GAP \"{}\"\n[RootSignature({})] void main() {{}}",
        " ".repeat(5000),
        "GAP ".repeat(5000)
    ));
    assert_refused("float a[4000000000][4000000000][4000000000];".to_owned());
}

#[test]
fn calls_too_deep_to_follow_may_use_all_that_they_name() {
    let chain = each(2000, |i| format!("float f{}() {{ return f{i}(); }}", i + 1));
    let text = format!("Buffer<float> a, b; float f0() {{ return a[0]; }} {chain}{}", returning("f2000()"));
    assert_eq!(run_on_small_stack(text).clean().needed(), "a?");
}

#[test]
fn a_struct_defined_again_within_itself_is_an_error() {
    for inner in ["struct A { } a;", "struct ::A { float x; } a;", "struct B { struct ::A { } a; } b;"] {
        let run = run_on_small_stack(format!("struct A {{ {inner} }}; cbuffer C {{ A c; }};"));
        assert!(!run.errors().is_empty(), "{inner}");
    }
}

#[test]
fn a_refusal_is_told_behind_a_flood_of_errors() {
    assert_refused(each(70_000, |i| format!("#include \"{i}.h\"\n")));
}

#[test]
fn a_flood_of_declarations_is_refused() {
    for text in [
        format!("cbuffer C {{ float {} last; }};", each(270_000, |i| format!("m{i},"))),
        format!("enum E {{ {} }};", each(270_000, |i| format!("e{i},"))),
        format!("float {};", "a".repeat(1025)),
        format!("[RootSignature(\"{}\")] void main() {{}}", "CBV(b0),".repeat(100_001)),
    ] {
        let run = run_on_small_stack(text);
        assert_eq!(run.errors()[0].rule.name, LIMIT.name);
        assert!(run.analysis.interface.buffers.is_empty());
    }
}
