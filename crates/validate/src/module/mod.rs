//! The module as a whole, and the order of its checks.

pub(crate) mod cbuffers;
pub(crate) mod globals;
pub(crate) mod metadata;
pub(crate) mod resources;

use dxlens_base::{Diagnostic, Diagnostics, Severity};
use dxlens_dxil::Shader;

use crate::calls::operations::Checker;
use crate::code::{flow, functions, instructions};
use crate::context::{Context, Form};
use crate::entry::{compatibility, outputs, packing, stages, tessellation, threads};
use crate::findings::Findings;
use crate::locator::DebugInfo;
use crate::report::Report;

pub(crate) fn validate(shader: &Shader, form: Form, debug: DebugInfo) -> Report {
    if let Some(reason) = metadata::reason_not_to_check(&shader.metadata) {
        return Report::not_checked(reason);
    }
    let findings = Findings::new(&shader.module);
    findings.adopt(verify(shader, form));
    threads::check_wave_tags(&findings, &shader.module, shader.metadata.model);
    if metadata::check_readable(&findings, &shader.metadata) {
        let mut cx = Context::new(shader, form, &findings);
        check_declarations(&cx);
        cx.reached_from_entry = flow::check_recursion(&cx);
        check_code(&cx);
        metadata::check_flags(&cx, shader.analysis());
        compatibility::check(&cx, shader.analysis());
        for entry in &cx.entries {
            packing::check(&cx, entry);
            outputs::check(&cx, entry);
        }
    }
    findings.finish(debug, form == Form::Assembled)
}

/// LLVM's own checks. No verdict depends on debug information, so faults that lie only there are warnings.
fn verify(shader: &Shader, form: Form) -> Diagnostics {
    let mut found = Diagnostics::default();
    dxlens_ir::verify(&shader.module, &mut found);
    if !found.has_errors() || form == Form::Assembled || !shader.has_debug_info() {
        return found;
    }
    let (mut stripped, mut rest) = (shader.module.clone(), Diagnostics::default());
    stripped.strip_debug_info();
    dxlens_ir::verify(&stripped, &mut rest);
    if rest.has_errors() {
        return found;
    }
    rest.extend(found.into_iter().map(|fault| Diagnostic { severity: Severity::Warning, ..fault }));
    rest
}

fn check_declarations(cx: &Context) {
    metadata::check(cx);
    for entry in &cx.entries {
        threads::check(cx, entry);
        tessellation::check(cx, entry);
        stages::check(cx, entry);
    }
    globals::check(cx);
    resources::check(cx);
    cbuffers::check(cx);
    functions::check(cx);
}

fn check_code<'a>(cx: &'a Context<'a>) {
    let mut calls = Checker::new(cx);
    for (function, _) in cx.module.functions().filter(|(_, function)| !function.is_declaration()) {
        flow::check_loops(cx, function);
        instructions::check(cx, function);
        calls.check(function);
    }
}
