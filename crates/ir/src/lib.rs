//! LLVM IR in DXC's dialect (LLVM 3.7) and in modern LLVM's: model, parser, printer, verifier and control-flow analyses.
//!
//! It knows no DXIL. The model is permissive, so that a validator can see what is illegal.
//!
//! A [`Module`] owns strings, types, constants, symbols and metadata, all reached by indexing it with an id. Each
//! function's [`Body`] owns its blocks and instructions, so those ids are dense per function. There are no use lists:
//! a pass collects replacements and applies them in one sweep.

mod analysis;
mod model;
mod text;
mod verify;

pub use analysis::*;
pub use model::*;
pub use text::*;
pub use verify::{INVALID, verify};

/// Every rule that this crate reports.
pub fn rules() -> impl Iterator<Item = &'static dxlens_base::Rule> {
    PARSE_RULES.iter().chain(verify::RULES).copied()
}
