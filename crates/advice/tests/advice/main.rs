mod diff;
mod layout;
mod link;
mod lint;
mod mirror;
mod root;
mod stated;

use dxlens_base::{Diagnostics, SourceMap};
use dxlens_hlsl::Options;
use dxlens_reflect::Interface;
use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run, and no files left behind.
fn seeded() -> Config {
    Config { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// The interface of HLSL that has no errors.
fn reflect_with_sources(flags: &str, source: &str) -> (Interface, SourceMap) {
    let (mut sources, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
    let file = sources.add("test.hlsl", source.to_string()).unwrap();
    let options = Options::parse(&Options::split(flags)).unwrap().0;
    let analysis = dxlens_hlsl::analyze(&mut sources, file, &options, &mut |_| None, &mut diagnostics);
    assert!(!diagnostics.has_errors(), "{source}\n{diagnostics:#?}");
    (analysis.interface, sources)
}

fn reflect(flags: &str, source: &str) -> Interface {
    reflect_with_sources(flags, source).0
}

fn rule_names(diagnostics: &Diagnostics) -> Vec<&'static str> {
    diagnostics.iter().map(|diagnostic| diagnostic.rule.name).collect()
}
