//! The library as its users call it.

mod building;
mod catalogue;
mod front_end_ir;
mod robustness;
mod selection;

use dxlens::{Analysis, Input, Settings};

const SCENE: &str = include_str!("../fixtures/scene.hlsl");
const ROOTED: &str = include_str!("../fixtures/rooted.ll");
const PADDED: &str = include_str!("../fixtures/padded.ll");
const LISTING: &str = include_str!("../fixtures/listing.ll");

fn linked() -> Settings {
    Settings { links: true, ..Settings::default() }
}

fn read(text: &str) -> Analysis {
    Analysis::new(Input::text("input", text), &linked())
}

fn open(bytes: &[u8]) -> Analysis {
    Analysis::new(Input::container("input", bytes), &linked())
}

/// Each error's rule, and the text at which it points.
fn errors(analysis: &Analysis) -> Vec<(&'static str, &str)> {
    let errors = analysis.diagnostics().iter().filter(|found| found.is_error());
    errors.map(|error| (error.rule.name, analysis.sources().text(error.place.span()))).collect()
}

fn offsets(analysis: &Analysis, buffer: usize) -> Vec<(String, Option<u64>)> {
    let entries = dxlens::reflect::layout::entries(&analysis.interface().buffers[buffer]);
    entries.into_iter().map(|entry| (entry.path, entry.offset)).collect()
}
