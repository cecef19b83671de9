//! Stages whose crates are not joined yet.

use dxlens_base::Diagnostics;
use dxlens_ir::Module;

#[derive(Default, PartialEq)]
pub enum Verdict {
    #[default]
    NotChecked,
    Invalid,
}
#[derive(Default)]
pub struct Report {
    pub verdict: Verdict,
    pub diagnostics: Diagnostics,
}
impl Report {
    pub fn is_valid(&self) -> bool {
        false
    }
    pub fn dxv_text(&self) -> String {
        String::new()
    }
}
impl From<Diagnostics> for Report {
    fn from(diagnostics: Diagnostics) -> Report {
        Report { verdict: Verdict::Invalid, diagnostics }
    }
}
pub fn needs_lowering(_: &Module) -> bool {
    true
}
pub fn lower(module: Module, _: &mut Diagnostics) -> Module {
    module
}
pub mod frontend {
    use super::*;
    pub struct RootSignatures {
        pub main: Option<dxlens_reflect::RootSignature>,
        pub others: Vec<dxlens_reflect::NamedRootSignature>,
    }
    pub fn root_signatures(_: &Module, _: &mut Diagnostics) -> RootSignatures {
        RootSignatures { main: None, others: Vec::new() }
    }
    pub fn is_root_signature_target(_: &Module) -> bool {
        false
    }
    pub fn buffers(_: &Module, _: &mut Diagnostics) -> Vec<dxlens_reflect::Buffer> {
        Vec::new()
    }
}
pub fn validate_container(_: &[u8]) -> Report {
    Report::default()
}
