//! Damaged text, and text at and past the limits.

use dxlens_base::{Diagnostics, limits};
use dxlens_ir::*;
use proptest::prelude::*;

use crate::{DEBUG, MODERN, TOUR, parse, parse_clean, seeded};

/// Whatever the text, spans are valid and the module can be checked and printed. A clean one prints stably.
fn exercise(text: &str) {
    let (module, diagnostics) = parse(text);
    assert!(diagnostics.iter().all(|diagnostic| text.get(diagnostic.place.span().range()).is_some()), "in:\n{text}");
    verify(&module, &mut Diagnostics::default());
    let listing = print(&module);
    if diagnostics.is_empty() && module.dialect() == Dialect::Dxc {
        assert_eq!(print(&parse_clean(&listing)), listing);
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn damaged_text_is_survived(fixture in 0..3usize, edits in prop::collection::vec(any::<(u8, u16, u16)>(), 1..4)) {
        let mut pieces: Vec<&str> = [TOUR, DEBUG, MODERN][fixture].split_inclusive([' ', ',', '(', ')', '\n', '"']).collect();
        for (kind, first, second) in edits {
            let [at, other] = [first, second].map(|index| usize::from(index) % pieces.len());
            match kind % 5 {
                0 => pieces.truncate(at + 1),
                1 => pieces[at] = "",
                2 => pieces[at] = pieces[other],
                3 => pieces.insert(at, pieces[other]),
                _ => pieces[at] = ["é", "\\", "4294967295 ", "%4000000000 ", "{", "}", "*", "!", "#", "\r"][other % 10],
            }
        }
        exercise(&pieces.concat());
    }
}

/// One text for each thing that can nest.
fn nested(depth: usize) -> [String; 5] {
    let around = |open: &str, core: &str, close: &str| format!("{}{core}{}", open.repeat(depth), close.repeat(depth));
    let structs: String = (1..=depth).map(|level| format!("%s{level} = type {{ %s{} }}\n", level - 1)).collect();
    [
        format!("@a = global {} undef", around("[1 x ", "i8", "]")),
        format!("@a = global {} null", around("", "i8", "*")),
        format!("@a = global i8 {}", around("add (i8 ", "1", ", i8 1)")),
        format!("!a = !{{{}}}", around("!{", "", "}")),
        format!("%s0 = type {{}}\n{structs}@a = global %s{depth} undef"),
    ]
}

#[test]
fn nesting_is_accepted_up_to_the_limit_and_refused_past_it() {
    for text in nested(limits::MAX_NESTING as usize) {
        assert!(parse(&text).1.is_empty());
        exercise(&text);
    }
    for text in nested(5000) {
        assert_eq!(parse(&text).1[0].rule, &limits::LIMIT);
        exercise(&text);
    }
}

#[test]
fn long_chains_need_no_stack() {
    let nodes: String = (0..20_000).map(|index| format!("!{index} = !{{!{}}}\n", index + 1)).collect();
    let pointers: String = (0..20_000).map(|index| format!("%{index} = type {{ %{}* }}\n", index + 1)).collect();
    let blocks: String = (0..20_000).map(|index| format!("b{index}:\nbr label %b{}\n", index + 1)).collect();
    let text = format!(
        "!a = !{{!0}}\n{nodes}!20000 = !{{}}\n{pointers}%20000 = type {{}}\ndefine void @f(%0) {{\n{blocks}b20000:\nret void\n}}"
    );
    let (module, mut diagnostics) = parse(&text);
    verify(&module, &mut diagnostics);
    assert!(diagnostics.is_empty());
    assert!(print(&module).ends_with("!20000 = !{}\n"));
}

#[test]
fn a_type_that_doubles_with_each_name_is_refused() {
    let names: String = (1..40).map(|level| format!("%f{level} = type void (%f{0}, %f{0})*\n", level - 1)).collect();
    assert_eq!(parse(&format!("%f0 = type i8\n{names}")).1[0].rule, &limits::LIMIT);
}

#[test]
fn a_flood_of_functions_or_attributes_is_refused() {
    let each = |count: usize, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    let group = format!("attributes #0 = {{ {} }}\n", each(200, |index| format!("\"a{index}\" ")));
    for text in [
        each(132_000, |index| format!("declare void @f{index}()\n")),
        each(300, |index| format!("attributes #0 = {{ \"a{index}\" }}\n")),
        group + &each(6000, |index| format!("declare void @f{index}() \"own{index}\" #0\n")),
    ] {
        assert_eq!(parse(&text).1[0].rule, &limits::LIMIT);
    }
}

#[test]
fn a_listing_stops_growing_at_its_limit() {
    let calls = "call void @f()\n".repeat(100_000);
    let mut module = parse_clean(&format!("declare void @f()\ndefine void @g() {{\n{calls}ret void\n}}"));
    let name = module.intern(&"f".repeat(1 << 20));
    module.rename(Value::Function(module.find_function("f").unwrap()), name);
    assert!((limits::MAX_LISTING_BYTES..limits::MAX_LISTING_BYTES + (4 << 20)).contains(&print(&module).len()));
}
