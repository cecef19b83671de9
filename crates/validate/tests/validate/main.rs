mod cases;
mod containers;
mod mutations;
mod reports;
mod rules;
mod scale;

use dxlens_base::{Diagnostics, Links};
use dxlens_container::Container;
use dxlens_dxil::{Extras, Shader};
use dxlens_validate::{Report, validate_container, validate_module};

fn shader(text: &str) -> Shader {
    let mut diagnostics = Diagnostics::default();
    let module = dxlens_ir::parse(text, &mut diagnostics);
    assert!(!diagnostics.has_errors(), "{:?} in\n{text}", diagnostics[0]);
    Shader::from_listing(module)
}

fn check_text(text: &str) -> Report {
    validate_module(&shader(text))
}

fn assemble(text: &str) -> Vec<u8> {
    dxlens_dxil::assemble(&shader(text), &Extras::default(), &mut Links::default())
}

fn check_bytes(bytes: &[u8]) -> Report {
    validate_container(&Container::read(bytes))
}

fn rule_names(report: &Report) -> Vec<&'static str> {
    report.diagnostics.iter().map(|diagnostic| diagnostic.rule.name).collect()
}
