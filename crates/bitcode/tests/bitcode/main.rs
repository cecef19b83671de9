//! Tests of writing, reading and annotating bitcode.

mod annotation;
mod damage;
mod round_trip;

use dxlens_base::{Diagnostics, Links};
use dxlens_ir::Module;

/// Each is in the form in which it is printed.
const FIXTURES: [&str; 2] =
    [include_str!("../../../ir/tests/fixtures/tour.ll"), include_str!("../../../ir/tests/fixtures/debug.ll")];

#[track_caller]
fn parse(text: &str) -> Module {
    let mut diagnostics = Diagnostics::default();
    let module = dxlens_ir::parse(text, &mut diagnostics);
    assert_eq!(&diagnostics[..], &[], "in:\n{text}");
    module
}

fn assemble(text: &str) -> Vec<u8> {
    dxlens_bitcode::write(&parse(text), &mut Links::default())
}

fn read(bytes: &[u8]) -> (Module, Diagnostics) {
    let mut diagnostics = Diagnostics::default();
    (dxlens_bitcode::read(bytes, &mut diagnostics), diagnostics)
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(37);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
