//! Tests of the text form, the verifier and the analyses.

mod analysis;
mod errors;
mod model;
mod robustness;
mod text;
mod verifier;

use dxlens_base::Diagnostics;
use dxlens_ir::Module;

/// Each is in the form in which it is printed.
const TOUR: &str = include_str!("../fixtures/tour.ll");
const DEBUG: &str = include_str!("../fixtures/debug.ll");
const MODERN: &str = include_str!("../fixtures/modern.ll");

fn parse(text: &str) -> (Module, Diagnostics) {
    let mut diagnostics = Diagnostics::default();
    (dxlens_ir::parse(text, &mut diagnostics), diagnostics)
}

#[track_caller]
fn parse_clean(text: &str) -> Module {
    let (module, diagnostics) = parse(text);
    assert_eq!(&diagnostics[..], &[], "in:\n{text}");
    module
}

/// Each diagnostic's rule, and the text under it.
fn findings<'a>(text: &'a str, diagnostics: &Diagnostics) -> Vec<(&'static str, &'a str)> {
    diagnostics.iter().map(|diagnostic| (diagnostic.rule.name, &text[diagnostic.place.span().range()])).collect()
}

/// A function with these lines, in a module that is plainly in DXC's dialect.
fn function(lines: &str) -> String {
    format!("define void @main(i32 %n, float %x, i32* %p) {{\n  {}\n}}\n", lines.replace('\n', "\n  "))
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(37);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
