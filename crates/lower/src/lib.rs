//! Lowers Clang's LLVM IR to DXIL.
//!
//! `import` reads the IR as `scalar` code, `passes` and `resources` bring that into DXIL's subset, and `emit` writes
//! a new module. The crate knows nothing of containers, bitcode or validation, and never changes its input.

mod constructors;
mod emit;
mod import;
mod layout;
mod passes;
mod pipeline;
mod resources;
mod rules;
mod scalar;
mod target;

use dxlens_base::{Diagnostics, Rule};
use dxlens_ir::{Dialect, Module};

/// Whether a module is a front end's IR, as against DXIL.
pub fn needs_lowering(module: &Module) -> bool {
    if module.named_metadata("dx.shaderModel").is_some() || module.triple == emit::TRIPLE {
        return false;
    }
    let has_entry =
        module.functions().any(|(_, function)| module.string_attribute(function.attributes, "hlsl.shader").is_some());
    has_entry || module.triple.contains("shadermodel") || module.dialect() == Dialect::Modern
}

/// The DXIL for a front end's module, with its `dx.*` metadata; `None` if there are errors.
///
/// Instructions, functions and resources keep the spans of the IR that they come from. Entry points and exported
/// functions keep their names. Other metadata, `!dx.rootsignatures` included, is not carried over.
pub fn lower(module: &Module, diagnostics: &mut Diagnostics) -> Option<Module> {
    let errors = diagnostics.error_count();
    dxlens_ir::verify(module, diagnostics);
    let target = target::Target::of(module, diagnostics)?;
    let roots = target::find_roots(module, target, diagnostics);
    if diagnostics.error_count() > errors {
        return None;
    }
    let mut program = scalar::Program::new(module, target);
    let lowered = pipeline::run(&mut program, roots).and_then(|roots| emit::emit(&mut program, &roots));
    diagnostics.append(program.diagnostics);
    lowered
}

/// Every rule that this crate reports.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    rules::RULES.iter().copied()
}
