//! One function for each job on one kind of input. A program that calls only these links only their code.

use dxlens_base::{Diagnostics, SourceMap};
use dxlens_hlsl::Resolver;
use dxlens_reflect::Interface;

use crate::{Settings, declarations, kind};

/// A job's result. It holds what could be understood even if there are errors.
#[derive(Clone, Debug, Default)]
pub struct Outcome<T> {
    /// The result.
    pub value: T,
    /// What is wrong with the input.
    pub diagnostics: Diagnostics,
    /// The texts that the spans of both point into.
    pub sources: SourceMap,
}

/// The buffers of HLSL source, laid out; the rest of the interface stays empty.
///
/// ```
/// let source = "cbuffer Fog { float density; float4 colour; };";
/// let done = dxlens::jobs::layouts("fog.hlsl", source, &Default::default(), &mut |_| None);
/// assert_eq!(done.value.buffers[0].members[1].offset, Some(16));
/// ```
pub fn layouts(name: &str, hlsl: &str, settings: &Settings, includes: &mut Resolver<'_>) -> Outcome<Interface> {
    let mut diagnostics = Diagnostics::default();
    let (mut sources, main) = settings.open(name, hlsl.to_owned().into(), &mut diagnostics);
    let value = dxlens_hlsl::layouts(&mut sources, main, &settings.flags, includes, &mut diagnostics);
    Outcome { value, diagnostics, sources }
}

/// All that the declarations of HLSL source decide. The source may also be a root signature with no quotes around it.
///
/// ```
/// let done = dxlens::jobs::declarations("root", "CBV(b0), SRV(t0)", &Default::default(), &mut |_| None);
/// assert_eq!(done.value.root_signature.unwrap().cost(), 4);
/// ```
pub fn declarations(name: &str, hlsl: &str, settings: &Settings, includes: &mut Resolver<'_>) -> Outcome<Interface> {
    let mut diagnostics = Diagnostics::default();
    let (mut sources, main) = settings.open(name, hlsl.to_owned().into(), &mut diagnostics);
    let value = if kind::is_root_signature(hlsl) {
        let signature = declarations::bare_root_signature(&sources, main, &settings.flags, &mut diagnostics);
        Interface { root_signature: Some(signature), ..Interface::default() }
    } else {
        dxlens_hlsl::analyze(&mut sources, main, &settings.flags, includes, &mut diagnostics).interface
    };
    Outcome { value, diagnostics, sources }
}
