use crate::run;

const RESOURCES: &str = "Buffer<float> a, b, c; RWBuffer<uint> sink;";

#[test]
fn an_entry_point_needs_what_its_outputs_depend_on() {
    for (helpers, body, needed) in [
        ("", "float x = a[0]; x = b[0]; return x;", "b"),
        ("", "float x = a[0]; if (c[0]) x = b[0]; return x;", "a b c"),
        ("", "float x = b[0]; if (a[0]) x += 1; else x *= 3; return x;", "a b"),
        ("", "float x; if (a[0]) x = 1; else x = 2; return 0;", ""),
        ("", "float4 v = float4(a[0].xx, b[0], c[0]); v.w = 1; return v.z + v[3];", "b"),
        ("", "if (a[0]) discard; if (b[0]) return 1; sink[0] = 1; return 1;", "a b sink"),
        ("", "uint old; InterlockedAdd(sink[a[0]], 1, old); clip(b[0]); return 0;", "a b sink"),
        (
            "StructuredBuffer<uint> s, t;",
            "uint n, m, size; s.GetDimensions(n, size); t.GetDimensions(m, n); return size + m;",
            "t",
        ),
        ("", "uint n; a.GetDimensions(n); return n + b[0] * 0;", "a"),
        ("", "float x = 0, y = 0; for (int i = 0; i < c[0]; i++) { x = y; y = a[i]; } return x;", "a c"),
        (
            "",
            "float x = 0; while (true) { x++; if (a[x]) break; } for (int i = 0; i < 0; i++) x += b[i]; return x;",
            "a",
        ),
        ("", "do { if (true) break; return a[0]; } while (false); return b[0];", "b"),
        ("static const int mode = 2;", "switch (mode) { case 1: return a[0]; case 2: return b[0]; } return c[0];", "b"),
        ("float pick(bool first) { if (first) return a[0]; return b[0]; }", "return pick(false);", "b"),
        ("float f(float x) { return a[0]; } float f(float2 x) { return b[0]; }", "return f(c[0].xx);", "b"),
        (
            "void both(out float x, inout float y) { x = a[0]; y += b[0]; }",
            "float x, y = c[0]; both(x, y); return y;",
            "b c",
        ),
        (
            "static Buffer<float> alias = b; float read(Buffer<float> from) { return from[0]; }",
            "return read(alias);",
            "b",
        ),
        ("struct S { Buffer<float> p, q; }; static const S s = { a, b };", "return s.q[0];", "b"),
        (
            "struct B { float x; void add() { x += a[0]; } }; struct D : B { float y; };",
            "D d = { 0, b[0] }; d.add(); return d.x;",
            "a",
        ),
        (
            "struct V { float x; V operator+(V o) { o.x += a[0]; return o; } };",
            "V l = { b[0] }, r = { c[0] }; return (l + r).x;",
            "a c",
        ),
        ("template <bool On, typename T> T get(T x) { return On ? a[0] : x; }", "return get<false>(b[0]);", "b"),
        (
            "static float total; void add() { total += a[0]; }",
            "float x = 0; for (int i = 0; i < 9; i++) { x = total; add(); } return x;",
            "a",
        ),
        ("", "if (sin(1.0) > 2) return a[0]; return 0;", "a?"),
        ("", "float x = 0; for (int i = 0; i < 2; i++) if (i > 5) x += a[0]; return x + b[0];", "a? b"),
    ] {
        let text = format!("{RESOURCES} {helpers} float4 main() : SV_Target {{ {body} }}");
        assert_eq!(run("-T ps_6_0", &text).clean().needed(), needed, "{text}");
    }
}

#[test]
fn cbuffer_members_know_whether_they_are_used() {
    let run = run("-T ps_6_0", "cbuffer C { float a, b; } float4 main() : SV_Target { return b; }").clean();
    assert_eq!(run.buffer("C").members.iter().map(|member| member.used).collect::<Vec<_>>(), [Some(false), Some(true)]);
}

#[test]
fn a_body_that_cannot_be_read_may_use_all_that_it_names() {
    let text = format!("{RESOURCES} float4 main() : SV_Target {{ float x = a[0] + ; return b[0]; }}");
    assert_eq!(run("-T ps_6_0", &text).needed(), "a? b");
}
