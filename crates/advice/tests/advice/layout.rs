use crate::{reflect, reflect_with_sources, seeded};
use dxlens_advice::{Reordering, compare, reorder};
use dxlens_reflect::layout::Rules;
use proptest::prelude::*;

fn first_difference(source: &str, a: Rules, b: Rules) -> Option<String> {
    let comparison = compare(&reflect("", source).buffers[0]);
    comparison.first_difference(a, b).map(|row| comparison.rows[row].path.clone())
}

#[test]
fn the_first_member_that_differs_is_found() {
    let source = "struct Light { float3 at; float range; float weights[2]; bool on; }; StructuredBuffer<Light> lights;";
    assert_eq!(first_difference(source, Rules::Cbuffer, Rules::Structured).unwrap(), "weights");
    assert_eq!(first_difference(source, Rules::Structured, Rules::C).unwrap(), "on");
    assert_eq!(first_difference(source, Rules::Cbuffer, Rules::ClangCbuffer), None);
}

#[test]
fn clang_and_dxc_disagree_after_an_empty_struct() {
    let source = "struct None {}; struct Fog { float start; None none; float end; }; cbuffer Air { Fog fog; };";
    assert_eq!(first_difference(source, Rules::Cbuffer, Rules::ClangCbuffer).unwrap(), "fog.end");
}

/// The first suggestion, and the source with its edits.
fn reordered(flags: &str, source: &str) -> Option<(Reordering, String)> {
    let (interface, sources) = reflect_with_sources(flags, source);
    let reordering = reorder(&interface.buffers[0], &sources).into_iter().next()?;
    let mut text = source.to_string();
    reordering.edits.iter().rev().for_each(|edit| text.replace_range(edit.span.range(), &edit.replacement));
    Some((reordering, text))
}

#[test]
fn comments_move_with_their_members() {
    let source = "cbuffer Sun {\r\n\tfloat power; // watts\r\n\t// Übersicht\r\n\tfloat4 tint;\r\n\tfloat3 aim;\r\n};";
    let (reordering, text) = reordered("", source).unwrap();
    assert_eq!((reordering.size_before, reordering.size_after), (48, 32));
    assert_eq!(
        text,
        "cbuffer Sun {\r\n\tfloat3 aim;\r\n\tfloat power; // watts\r\n\t// Übersicht\r\n\tfloat4 tint;\r\n};"
    );
}

#[test]
fn text_is_not_moved_across_directives_or_definitions() {
    for between in ["\n#if 1\nfloat4 b;\n#endif\n", "static const int N = 1; float4 b[N];", "struct B { float4 x; } b;"]
    {
        let (reordering, _) = reordered("", &format!("cbuffer C {{ float a; {between} float c; }};")).unwrap();
        assert_eq!((reordering.order.len(), reordering.edits.len()), (3, 0), "{between}");
    }
}

#[test]
fn a_tight_or_pinned_buffer_gets_no_suggestion() {
    assert_eq!(reordered("", "cbuffer C { float3 a; float b; };"), None);
    assert_eq!(reordered("", "cbuffer C { float a : packoffset(c0); float4 b; float c; };"), None);
}

const DECLARATIONS: [&str; 12] = [
    "float #",
    "float2 #",
    "float3 #",
    "float4 #",
    "double #",
    "half3 #",
    "min16float #",
    "float #[2]",
    "float3x3 #",
    "Pair #",
    "double3 #",
    "int #, #x",
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn an_applied_order_is_smaller_and_keeps_every_member(
        declarations in prop::collection::vec(prop::sample::select(&DECLARATIONS[..]), 2..12),
        flags in prop::sample::select(&["", "-T ps_6_2 -enable-16bit-types"][..]),
        frame in prop::sample::select(&[
            "cbuffer C { @ };",
            "struct S { @ }; ConstantBuffer<S> c;",
            "struct S : Pair { @ }; StructuredBuffer<S> c;",
        ][..]),
    ) {
        let body: String = declarations.iter().zip('a'..).map(|(each, name)| each.replace('#', &name.to_string()) + "; ").collect();
        let source = format!("struct Pair {{ float2 xy; }}; {} void main() {{}}", frame.replace('@', &body));
        if let Some((reordering, text)) = reordered(flags, &source) {
            let [before, after] = [&source, &text].map(|text| reflect(flags, text).buffers.remove(0));
            prop_assert!(reordering.size_after < reordering.size_before);
            prop_assert_eq!(before.padded_size(), Some(reordering.size_before));
            prop_assert_eq!(after.padded_size(), Some(reordering.size_after));
            let [mut old, mut new] = [before, after].map(|buffer| {
                buffer.fields().iter().map(|member| (member.name.clone(), member.ty.to_string())).collect::<Vec<_>>()
            });
            prop_assert!(new.iter().map(|member| &member.0).eq(&reordering.order));
            old.sort();
            new.sort();
            prop_assert_eq!(old, new);
        }
    }
}
