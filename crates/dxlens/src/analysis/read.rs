//! The first stage: from an input to declarations, a module or a container's bytes.

use std::sync::Arc;

use dxlens_base::{Diagnostic, Diagnostics, Links, Place, SourceMap, limits};
use dxlens_container::{pasted, yaml};
use dxlens_dxil::{Programs, Shader, frontend};
use dxlens_hlsl::{Profile, Resolver};
use dxlens_reflect::{Interface, RootSignature, root};

use crate::{Content, Input, Kind, Settings, declarations};

pub(super) enum Origin {
    /// HLSL, or a root signature alone.
    Declarations(Box<dxlens_hlsl::Analysis>),
    Module(Box<ReadModule>),
    /// A container as it was given, with links to the text that spelled it.
    Bytes(Arc<[u8]>, Links),
}

pub(super) struct ReadModule {
    /// There is no code if a front end's IR could not be lowered.
    pub programs: Programs,
    /// The layouts and root signatures that a front end's IR declares.
    pub declared: Interface,
    pub is_lowered: bool,
    pub is_parsed: bool,
    /// Whether it was also lowered, if it had to be, so that a container can be made of it.
    pub is_whole: bool,
}

/// Whether an error is about a root signature's values, which can all be shown as they are.
pub(super) fn leaves_whole(error: &Diagnostic) -> bool {
    error.rule.name.strip_prefix("RootSignature.").is_some_and(|name| name != "Syntax")
}

impl Settings {
    pub(super) fn new_links(&self) -> Links {
        if self.links { Links::recording() } else { Links::default() }
    }
}

pub(super) fn read(
    input: Input,
    kind: Kind,
    settings: &Settings,
    includes: &mut Resolver<'_>,
    diagnostics: &mut Diagnostics,
) -> (SourceMap, Origin) {
    let mut links = settings.new_links();
    let text = match input.content {
        Content::Text(text) => text,
        Content::Bytes(bytes) if bytes.len() > limits::MAX_INPUT_BYTES => {
            diagnostics.push(limits::too_large(Place::Whole));
            return (SourceMap::default(), Origin::Bytes(Arc::default(), links));
        }
        Content::Bytes(bytes) if bytes.is_empty() => {
            diagnostics.error(&crate::input::EMPTY, Place::Whole, "the file is empty");
            return (SourceMap::default(), Origin::Bytes(bytes, links));
        }
        Content::Bytes(bytes) => return (SourceMap::default(), Origin::Bytes(bytes, links)),
    };
    let (mut sources, main) = settings.open(&input.name, text, diagnostics);
    let text = sources.file(main).text.clone();
    let origin = match kind {
        Kind::Hlsl => Origin::Declarations(
            dxlens_hlsl::analyze(&mut sources, main, &settings.flags, includes, diagnostics).into(),
        ),
        Kind::RootSignature => {
            root_signature_alone(Some(declarations::bare_root_signature(&sources, main, &settings.flags, diagnostics)))
        }
        Kind::Ir => module(&text, diagnostics),
        Kind::Yaml => Origin::Bytes(yaml::build(&text, &mut links, diagnostics).into(), links),
        Kind::HexDump | Kind::Container => Origin::Bytes(pasted::parse(&text, diagnostics).into(), links),
    };
    (sources, origin)
}

fn root_signature_alone(root_signature: Option<RootSignature>) -> Origin {
    let profile = root_signature.as_ref().map(|signature| Profile::RootSignature(signature.version.value));
    let interface = Interface { root_signature, ..Interface::default() };
    Origin::Declarations(Box::new(dxlens_hlsl::Analysis { interface, profile, ..Default::default() }))
}

fn module(text: &str, diagnostics: &mut Diagnostics) -> Origin {
    let errors_before = diagnostics.error_count();
    let mut module = dxlens_ir::parse(text, diagnostics);
    let is_parsed = diagnostics.error_count() == errors_before;
    let frontend::RootSignatures { main, others } = frontend::root_signatures(&module, diagnostics);
    let has_whole_root_signatures = diagnostics.error_count() == errors_before;
    if has_whole_root_signatures {
        for signature in main.iter().chain(others.iter().map(|named| &named.signature)) {
            root::check_as_llvm(signature, diagnostics);
        }
    }
    if frontend::is_root_signature_target(&module) {
        return root_signature_alone(main);
    }
    let mut declared = Interface { root_signature: main, named_root_signatures: others, ..Interface::default() };
    let is_lowered = dxlens_lower::needs_lowering(&module);
    let code = if is_lowered {
        declared.buffers = frontend::buffers(&module, diagnostics);
        if !declared.buffers.is_empty() && !frontend::has_shader(&module) {
            return Origin::Declarations(Box::new(dxlens_hlsl::Analysis { interface: declared, ..Default::default() }));
        }
        // Lowering a module that is half typed would only add errors that follow from the first.
        is_parsed.then(|| dxlens_lower::lower(&module, diagnostics)).flatten().map(Shader::new)
    } else if is_parsed && module.symbols().next().is_none() && module.all_named_metadata().is_empty() {
        diagnostics.error(&crate::input::EMPTY, Place::Whole, "the module has no function, variable or named metadata");
        None
    } else {
        module.retain_named_metadata(&|name| name != "dx.rootsignatures");
        Some(Shader::from_listing(module))
    };
    let is_whole = has_whole_root_signatures && code.is_some();
    let programs = Programs { code, reflection: None };
    Origin::Module(Box::new(ReadModule { programs, declared, is_lowered, is_parsed, is_whole }))
}
