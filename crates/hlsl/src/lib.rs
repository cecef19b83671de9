//! HLSL: the preprocessor, the parser, and all that declarations decide.
//!
//! Function bodies are parsed and followed to see what they use, but not type-checked or compiled.
//! This crate must not know the container's format, and does no I/O: includes come through a [`Resolver`].

mod analysis;
mod bindings;
mod builtin;
pub mod clang;
mod declare;
mod entry;
mod keywords;
mod literal;
mod number;
mod options;
mod parse;
mod preprocess;
mod root;
mod symbol;
mod syntax;
mod token;
mod usage;

use dxlens_base::{Diagnostic, Diagnostics, FileId, Rule, SourceFile, SourceMap, Span};
use dxlens_reflect::Interface;
use dxlens_spec::ShaderKind;

use declare::Program;
use preprocess::Preprocessed;

pub use options::{OptionError, Options, Profile};
pub use preprocess::{MissingInclude, Resolver};

/// All that a source's declarations decide.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Analysis {
    /// Its `root_signature` is there even if it has errors.
    pub interface: Interface,
    pub root_signature_has_errors: bool,
    /// The profile that was given, or else the one that the entry point suggests.
    pub profile: Option<Profile>,
    pub profile_is_inferred: bool,
    /// The function, or root signature macro, that was analysed.
    pub entry: Option<String>,
    /// Every function that looks like an entry point.
    pub entry_points: Vec<EntryPoint>,
    pub missing_includes: Vec<MissingInclude>,
}

/// A function that could be given to `-E`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EntryPoint {
    pub name: String,
    pub span: Span,
    /// The stage that its attributes and semantics suggest.
    pub stage: ShaderKind,
}

/// Preprocesses, parses and reflects `main`. Included files are added to `sources`.
pub fn analyze(
    sources: &mut SourceMap,
    main: FileId,
    options: &Options,
    resolver: &mut Resolver<'_>,
    diagnostics: &mut Diagnostics,
) -> Analysis {
    let (untouched, mut found) = (sources.clone(), Diagnostics::default());
    let first = analyze_once(sources, main, options, resolver, &mut found);
    let assumed = first.profile.and_then(Profile::model).filter(|_| first.profile_is_inferred);
    let tests_stage =
        |file: &SourceFile| memchr::memmem::find(file.text.as_bytes(), b"__SHADER_TARGET_STAGE").is_some();
    if assumed.is_none_or(|model| model.kind == ShaderKind::Library) || !sources.files().iter().any(tests_stage) {
        diagnostics.append(found);
        return first;
    }
    // The entry point was found with a library's macros, so the source is read again with those of its stage.
    *sources = untouched;
    let stated = Options { profile: first.profile, entry: first.entry, ..options.clone() };
    let second = analyze_once(sources, main, &stated, resolver, diagnostics);
    let entry = second.interface.entry().map_or(Span::NONE, |entry| entry.span);
    let notes = found.into_iter().filter(|note| note.rule.name == analysis::INFERRED.name);
    diagnostics.extend(notes.map(|note| Diagnostic { place: entry.into(), ..note }));
    Analysis { profile_is_inferred: true, ..second }
}

fn analyze_once(
    sources: &mut SourceMap,
    main: FileId,
    options: &Options,
    resolver: &mut Resolver<'_>,
    diagnostics: &mut Diagnostics,
) -> Analysis {
    let Preprocessed { tokens, missing_includes, root_macro } =
        preprocess::preprocess(sources, main, options, resolver, diagnostics);
    let analysis = if let Some(Profile::RootSignature(_)) = options.profile {
        let nothing = syntax::Tree::default();
        analysis::root_signature_only(&mut Program::new(&tokens, &nothing, options, diagnostics), sources, root_macro)
    } else {
        let tree = parse::parse(&tokens, diagnostics);
        keywords::check(&tokens, &tree, diagnostics);
        analysis::analyze(&mut Program::new(&tokens, &tree, options, diagnostics), sources, root_macro)
    };
    Analysis { missing_includes, ..analysis }
}

/// Like [`analyze`], but fills in only the buffers, so that a program that needs no more stays small.
pub fn layouts(
    sources: &mut SourceMap,
    main: FileId,
    options: &Options,
    resolver: &mut Resolver<'_>,
    diagnostics: &mut Diagnostics,
) -> Interface {
    let tokens = preprocess::preprocess(sources, main, options, resolver, diagnostics).tokens;
    let tree = parse::parse(&tokens, diagnostics);
    Program::new(&tokens, &tree, options, diagnostics).buffers().0
}

/// Every rule that this crate declares.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [preprocess::RULES, parse::RULES, keywords::RULES, declare::RULES, bindings::RULES, analysis::RULES]
        .into_iter()
        .flatten()
        .copied()
        .chain(entry::rules())
}
