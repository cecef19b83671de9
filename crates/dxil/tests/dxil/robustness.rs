use dxlens_base::Links;
use dxlens_dxil::{Extras, assemble, emit, explain, interface};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::*;

/// Runs every job on a text, sound or not. Whatever is assembled is a container with the code last.
fn run_all(text: &str) {
    let mut diagnostics = Diagnostics::default();
    let shader = Shader::from_listing(dxlens_ir::parse(text, &mut diagnostics));
    listing::of_shader(&shader, &mut Sink::new(true));
    explain(&shader.module, text.len() as u32 / 2);
    if !diagnostics.has_errors() {
        let bytes = assemble(&shader, &Extras::default(), &mut Links::recording());
        let container = Container::read(&bytes);
        assert_eq!((container.damage.len(), container.parts.last().unwrap().name.to_string()), (0, "DXIL".to_owned()));
    }
    interface::of_shader(&shader, Some(text), &mut diagnostics);
    let Shader { mut module, mut metadata, .. } = shader;
    emit(&mut module, &mut metadata);
}

/// The fixtures' listings, and their modules for reflection, which have the annotations.
fn texts() -> Vec<String> {
    let reflection =
        |fixture: Fixture| open(&Container::read(fixture.container), &mut Diagnostics::default()).reflection;
    ALL.into_iter()
        .flat_map(|fixture| [fixture.listing.to_owned(), dxlens_ir::print(&reflection(fixture).unwrap().module)])
        .collect()
}

/// Replaces the digits that follow one of the places where `start` is written.
fn replace_number(text: &str, start: &str, place: Index, number: &str) -> String {
    let places: Vec<_> = text.match_indices(start).map(|(at, _)| at + start.len()).collect();
    let Some(&at) = places.get(place.index(places.len().max(1))) else { return text.to_owned() };
    let rest = text[at..].trim_start_matches(|next: char| next.is_ascii_digit() || next == '-');
    if rest.len() == text.len() - at { text.to_owned() } else { format!("{}{number}{rest}", &text[..at]) }
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_numbers_and_references_in_a_listing_are_survived(
        text in select(texts()),
        numbers in prop::collection::vec((
            select(&["i32 ", "i8 ", "i64 ", "[", "Offset:   "][..]),
            any::<Index>(),
            select(&["0", "1", "2", "3", "5", "12", "16", "127", "-1", "-2", "2147483647"][..]),
        ), 0..8),
        references in prop::collection::vec((any::<Index>(), 0..12u32), 0..3),
    ) {
        let text = numbers.into_iter().fold(text, |text, (start, place, number)| replace_number(&text, start, place, number));
        run_all(&references.into_iter().fold(text, |text, (place, node)| replace_number(&text, ", !", place, &node.to_string())));
    }

    #[test]
    fn a_listing_that_is_cut_short_is_survived(text in select(texts()), end in any::<Index>()) {
        run_all(&text[..end.index(text.len())]);
    }

    #[test]
    fn a_damaged_container_is_survived(fixture in 0..ALL.len(), flips in prop::collection::vec((any::<Index>(), 0..8u8), 1..4)) {
        let mut bytes = ALL[fixture].container.to_vec();
        flips.into_iter().for_each(|(at, bit)| *at.get_mut(&mut bytes) ^= 1 << bit);
        let (container, mut diagnostics) = (Container::read(&bytes), Diagnostics::default());
        let programs = open(&container, &mut diagnostics);
        listing::of_container(&container, &programs, &mut Sink::new(true));
        interface::of_container(dxlens_container::interface(&container), &programs, &mut diagnostics);
        if let Some(code) = programs.code.filter(|_| !diagnostics.has_errors()) {
            let assembled = assemble(&code, &Extras::carried_from(&container), &mut Links::default());
            prop_assert!(Container::read(&assembled).damage.is_empty());
        }
    }
}

/// A cbuffer of structs that are nested `depth` deep, each holding the one before it twice.
fn doubling_cbuffer(depth: usize) -> String {
    let types: String = (1..=depth).map(|at| format!("%S{at} = type {{ %S{0}, %S{0} }}\n", at - 1)).collect();
    let annotations: String = (1..=depth).map(|at| format!(", %S{at} undef, !7")).collect();
    format!(
        "%S0 = type {{ float }}\n{types}
         !dx.version = !{{!0}} !dx.shaderModel = !{{!1}} !dx.entryPoints = !{{!2}} !dx.typeAnnotations = !{{!6}}
         !0 = !{{i32 1, i32 0}} !1 = !{{!\"cs\", i32 6, i32 0}} !2 = !{{null, !\"\", null, !3, null}}
         !3 = !{{null, null, !4, null}} !4 = !{{!5}} !5 = !{{i32 0, %S{depth}* undef, !\"deep\", i32 0, i32 0, i32 1, i32 4, null}}
         !6 = !{{i32 0{annotations}}} !7 = !{{i32 4, !8, !8}} !8 = !{{i32 6, !\"x\", i32 3, i32 0}}"
    )
}

#[test]
fn structs_that_double_are_cut_off_at_a_named_limit() {
    let (shader, mut out, mut diagnostics) = (parse(&doubling_cbuffer(200)), Sink::new(false), Diagnostics::default());
    listing::of_shader(&shader, &mut out);
    assert!(out.text().contains("; cut off at the limit of 32 MiB"));
    interface::of_shader(&shader, None, &mut diagnostics);
    assert_eq!(diagnostics[0].rule.name, "Input.Limit");
}

#[test]
fn lists_that_are_shared_many_times_over_are_refused() {
    let long_name = "n".repeat(1 << 16);
    let text = PIXEL
        .edited("!17 = !{!18,", &format!("!17 = !{{{}", "!18,".repeat(1000)))
        .replace("TEXCOORD\"", &format!("{long_name}\""));
    assert!(parse(&text).metadata.faults[0].message.contains("past the limit"));
}
