use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::{Run, run};

const WATER: &str = include_str!("fixtures/water.hlsl");

const SPLINTERS: &[&str] = &[
    "",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "<",
    ">>",
    ";",
    ":",
    "::",
    ",",
    "\"",
    "'",
    "\\\n",
    "\n#",
    "##",
    "/*",
    "\n#if 0\n",
    "\n#include \"gone.h\"\n",
    " struct ",
    " template ",
    " operator ",
    " static ",
    " Wave ",
    " List<",
    " 0 ",
    " -1 ",
    " 4294967296 ",
    "\u{e9}",
    "\0",
    " WAVES ",
    " SLOT(",
    " this ",
    " Maps ",
    "[]",
    ".x",
    " = ",
    " void ",
];

fn assert_places_exist(run: &Run) {
    let diagnostics = run.diagnostics.iter().map(|diagnostic| diagnostic.place.span());
    let resources = run.analysis.interface.resources.iter().map(|resource| resource.span);
    for span in diagnostics.chain(resources).filter(|span| !span.is_none()) {
        assert!(span.start <= span.end && run.sources.file_of(span).is_some_and(|file| file.span().covers(span)));
    }
}

#[test]
fn the_fixture_is_valid_with_either_line_ending() {
    for text in [WATER.to_owned(), WATER.replace('\n', "\r\n").replace("    ", "\t")] {
        let run = run("-T ps_6_0", &text).clean();
        assert_eq!(run.needed(), "$Globals Frame maps.foam.1 maps.filter gusts hits");
        assert_eq!(run.offsets("Frame"), "world@0 waves@64");
    }
}

#[test]
fn a_truncated_source_keeps_the_buffers_before_the_cut() {
    let complete = WATER.find("struct Maps").unwrap();
    for (cut, _) in WATER.char_indices().step_by(7) {
        let run = run("", &WATER[..cut]);
        assert_places_exist(&run);
        assert!(cut < complete || run.offsets("Frame") == "world@0 waves@64");
    }
}

#[test]
fn a_damaged_source_gets_diagnostics_within_it() {
    let config = Config { cases: 600, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let edits = prop::collection::vec((0..WATER.len(), 0..12usize, prop::sample::select(SPLINTERS)), 1..5);
    let profiles =
        prop::sample::select(&["", "-T ps_6_0", "-T gs_6_0 -HV 2018", "-T lib_6_8 -default-linkage external"][..]);
    let outcome = runner.run(&(edits, profiles), |(edits, flags)| {
        let mut text = WATER.to_owned();
        for (at, length, splinter) in edits {
            text.replace_range(text.floor_char_boundary(at)..text.floor_char_boundary(at + length), splinter);
        }
        assert_places_exist(&run(flags, &text));
        Ok(())
    });
    outcome.unwrap();
}
