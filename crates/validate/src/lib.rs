//! The DXIL validation rules: DXC's verdict on a module or a container, with the place, the cause and a fix.
//!
//! Each rule is declared beside its check. The crate changes nothing that it is given, signs nothing, and knows
//! nothing of HLSL or of lowering. Where DXC is more lenient or stricter than it means to be, it follows DXC.

#[macro_use]
mod findings;

mod analysis;
mod calls;
mod code;
mod container;
mod context;
mod entry;
mod locator;
mod module;
mod report;

use dxlens_base::Rule;
use dxlens_container::Container;
use dxlens_dxil::Shader;

pub use report::{Report, Verdict};

/// Validates a module that is still to be assembled, and the root signature that it may hold.
///
/// Debug information, a root signature and subobjects are allowed: assembling moves them to other parts.
pub fn validate_module(shader: &Shader) -> Report {
    let debug = locator::DebugInfo { module: &shader.module, bitcode_offset: None };
    let mut report = module::validate(shader, context::Form::Listing, debug);
    if report.is_valid() {
        container::psv::check_module_fits(&mut report, shader);
        container::root::check_in_module(&mut report, shader);
    }
    report
}

/// Validates a container: its layout, its module, its parts against the module, and its root signature.
///
/// Every place is a field of the container. As in dxv, the digest is not looked at.
pub fn validate_container(container: &Container) -> Report {
    container::validate(container, &mut drop)
}

/// [`validate_container`], and the module that a listing shows if it was read without a remark.
pub fn validate_and_keep(container: &Container) -> (Report, Option<Shader>) {
    let mut kept = None;
    (container::validate(container, &mut |shader| kept = Some(shader)), kept)
}

/// Every rule that this crate declares. LLVM's own rules and those of root signatures come from their crates.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [
        container::RULES,
        container::parts::RULES,
        container::psv::RULES,
        container::root::RULES,
        module::metadata::RULES,
        module::globals::RULES,
        module::resources::RULES,
        module::cbuffers::RULES,
        code::functions::RULES,
        code::flow::RULES,
        code::types::RULES,
        code::instructions::RULES,
        code::memory::RULES,
        code::attachments::RULES,
        calls::declarations::RULES,
        calls::operations::RULES,
        calls::handles::RULES,
        calls::textures::RULES,
        calls::buffers::RULES,
        calls::inputs::RULES,
        calls::barriers::RULES,
        calls::rays::RULES,
        calls::mesh::RULES,
        calls::nodes::RULES,
        entry::threads::RULES,
        entry::tessellation::RULES,
        entry::stages::RULES,
        entry::elements::RULES,
        entry::packing::RULES,
        entry::outputs::RULES,
        entry::compatibility::RULES,
    ]
    .into_iter()
    .flatten()
    .copied()
}
