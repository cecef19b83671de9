//! From declarations to the whole interface: which entry points count, and what follows from them.

use dxlens_base::{Diagnostic, Diagnostics, Place, Severity, SourceMap, Span};
use dxlens_reflect::root::{self as root_signature, Scope};
use dxlens_reflect::{Assignment, EntryRegister, Interface, NamedRootSignature, Resource, RootSignature};
use dxlens_spec::{ShaderKind, ShaderModel, Version};

use crate::bindings::{self, Allocation, Catalog};
use crate::declare::{BlockMember, FunctionId, Program, Source};
use crate::entry::{self, ATTRIBUTE, NO_ENTRY};
use crate::preprocess::ExpandedMacro;
use crate::symbol::{Symbol, word};
use crate::usage::{self, Mentions, Usage};
use crate::{Analysis, EntryPoint, Profile, root};

dxlens_base::rules! {
    INFERRED = "Hlsl.ProfileInferred",
    "No profile was given, so one was taken from the entry point.",
    "The profile decides which semantics are allowed and how signatures are packed.",
    "Pass -T, and -E if the entry point is not `main`.";
}

/// Registers are compared between at most this many entry points of one source.
const MAX_COMPARED_ENTRIES: usize = 32;

struct Analyzer<'a, 'p> {
    program: &'p mut Program<'a>,
    sources: &'p SourceMap,
    mentions: Mentions,
    catalog: Catalog,
    buffer_sources: Vec<Source>,
    candidates: Vec<(FunctionId, ShaderKind)>,
    fuel: u32,
    result: Analysis,
}

pub fn analyze(program: &mut Program<'_>, sources: &SourceMap, root_macro: Option<ExpandedMacro>) -> Analysis {
    let (mut interface, buffer_sources) = program.buffers();
    let catalog = Catalog::new(program, &mut interface, &buffer_sources);
    interface.resources = catalog.resources.clone();
    interface.named_root_signatures = root::subobjects(program, sources);
    let mentions = Mentions::new(program);
    let candidates = entry::find_entry_points(program, &mentions);
    let entry_point = |&(id, stage): &(FunctionId, ShaderKind)| {
        let name = program.functions[id].syntax.declarator.name;
        EntryPoint { name: program.text(name.symbol).to_owned(), span: program.span_of(name), stage }
    };
    let result = Analysis {
        interface,
        entry_points: candidates.iter().map(entry_point).collect(),
        profile: program.options.profile,
        ..Analysis::default()
    };
    let mut analyzer =
        Analyzer { program, sources, mentions, catalog, buffer_sources, candidates, fuel: usage::MAX_STEPS, result };
    let compiled = compile_macro(analyzer.program, sources, root_macro.as_ref(), Scope::Global);
    analyzer.set_root_signature(compiled);
    match analyzer.target() {
        Some((model, _)) if model.kind == ShaderKind::Library => analyzer.library(model),
        Some((model, Some(function))) => analyzer.shader(model, function),
        None if analyzer.program.options.rootsig_define.is_none() => {
            root_macro.into_iter().for_each(|found| analyzer.lone_root_macro(&found))
        }
        _ => {}
    }
    analyzer.result
}

/// For a `rootsig` profile, under which nothing but the macro is read.
pub fn root_signature_only(
    program: &mut Program<'_>,
    sources: &SourceMap,
    root_macro: Option<ExpandedMacro>,
) -> Analysis {
    let compiled = compile_macro(program, sources, root_macro.as_ref(), Scope::Any);
    Analysis {
        root_signature_has_errors: compiled.as_ref().is_some_and(|compiled| compiled.has_errors),
        interface: Interface { root_signature: compiled.map(|compiled| compiled.signature), ..Interface::default() },
        profile: program.options.profile,
        entry: program.options.root_signature_macro().map(str::to_owned),
        ..Analysis::default()
    }
}

fn compile_macro(
    program: &mut Program<'_>,
    sources: &SourceMap,
    expansion: Option<&ExpandedMacro>,
    scope: Scope,
) -> Option<root::Compiled> {
    let name = program.options.root_signature_macro()?;
    if expansion.is_none() && !program.is_incomplete() {
        // DXC passes over a -rootsig-define that names nothing, and engines give one to every shader.
        let is_required = matches!(program.options.profile, Some(Profile::RootSignature(_)));
        let severity = if is_required { Severity::Error } else { Severity::Warning };
        let message = format!("the root signature's macro `{name}` is not defined");
        program.report(Diagnostic::new(severity, &NO_ENTRY, Place::Whole, message));
    }
    expansion.map(|found| root::compile(program, sources, &found.tokens, scope, found.name.span))
}

impl Analyzer<'_, '_> {
    /// A header's root signature macro is compiled as if its profile had been given.
    fn lone_root_macro(&mut self, found: &ExpandedMacro) {
        let compiled = root::compile(self.program, self.sources, &found.tokens, Scope::Any, found.name.span);
        self.result.entry = Some(self.program.text(found.name.symbol).to_owned());
        self.assume(
            Profile::RootSignature(compiled.signature.version.value),
            Some((found.name.symbol, found.name.span)),
        );
        self.set_root_signature(Some(compiled));
    }

    fn assume(&mut self, profile: Profile, entry: Option<(Symbol, Span)>) {
        let entry_flag = entry.map_or(String::new(), |(name, _)| format!(" -E {}", self.program.text(name)));
        let message = format!("no profile was given; assuming -T {profile}{entry_flag}");
        self.program.report(Diagnostic::new(
            Severity::Note,
            &INFERRED,
            entry.map_or(Span::NONE, |entry| entry.1).into(),
            message,
        ));
        (self.result.profile, self.result.profile_is_inferred, self.result.interface.model) =
            (Some(profile), true, profile.model());
    }

    fn set_root_signature(&mut self, compiled: Option<root::Compiled>) {
        self.result.root_signature_has_errors = compiled.as_ref().is_some_and(|compiled| compiled.has_errors);
        self.result.interface.root_signature = compiled.map(|compiled| compiled.signature);
    }

    /// The profile, and the entry point unless it is a library's; `None` for a header.
    fn target(&mut self) -> Option<(ShaderModel, Option<FunctionId>)> {
        let options = self.program.options;
        if let Some(model) = options.model() {
            return Some((model, (model.kind != ShaderKind::Library).then(|| self.named_entry(true)).flatten()));
        }
        let is_library = options.entry.is_none()
            && (self.candidates.iter().filter(|entry| entry::declared_stage(self.program, entry.0).is_some()).count()
                > 1
                || self.candidates.is_empty()
                    && self
                        .program
                        .functions
                        .values()
                        .iter()
                        .any(|function| self.program.modifiers(function.syntax.result).has(word::EXPORT)));
        let function = self.named_entry(options.entry.is_some()).or(self
            .candidates
            .first()
            .map(|entry| entry.0)
            .filter(|_| options.entry.is_none()));
        let stage = function.and_then(|function| entry::likely_stage(self.program, function));
        let kind = match stage {
            Some(stage) if !is_library && stage.prefix().is_some() => stage,
            None if !is_library => return None,
            _ => ShaderKind::Library,
        };
        let model = ShaderModel { kind, version: Version::LATEST_MODEL };
        let name = function
            .filter(|_| kind != ShaderKind::Library)
            .map(|id| self.program.functions[id].syntax.declarator.name);
        self.assume(Profile::Shader(model), name.map(|name| (name.symbol, self.program.span_of(name))));
        Some((model, function))
    }

    fn named_entry(&mut self, is_needed: bool) -> Option<FunctionId> {
        let name = self.program.options.entry_name();
        let found = self.program.definitions_named(name);
        if let Some(&second) = found.get(1) {
            let at = self.program.functions[second].syntax.declarator.name.at();
            self.program.error(&NO_ENTRY, at, format!("the entry point `{name}` is defined more than once"));
        } else if found.is_empty() && is_needed && !self.program.is_incomplete() {
            let mut error =
                Diagnostic::error(&NO_ENTRY, Place::Whole, format!("the entry point `{name}` is not defined"));
            let others: Vec<&str> = self.result.entry_points.iter().take(8).map(|other| other.name.as_str()).collect();
            error.fix = (!others.is_empty()).then(|| format!("pass -E with one of: {}", others.join(", ")));
            self.program.report(error);
        }
        found.first().copied()
    }

    fn allocation(&self, is_library: bool) -> Allocation {
        let options = self.program.options;
        Allocation {
            space: options.auto_binding_space.or((!is_library).then_some(0)),
            reserves_unused: options.legacy_resource_reservation,
            is_incomplete: self.program.is_incomplete(),
        }
    }

    fn trace(&mut self, roots: &[FunctionId]) -> Usage {
        usage::trace(self.program, &self.catalog, &self.mentions, roots, &mut self.fuel)
    }

    fn shader(&mut self, model: ShaderModel, function: FunctionId) {
        let described = entry::describe(self.program, function, model.kind, model.version);
        self.result.entry = Some(described.entry.name.clone());
        self.result.interface.entries.push(described.entry);
        let roots: Vec<FunctionId> = [function].into_iter().chain(described.patch_function).collect();
        self.bind(&roots, false);
        if self.result.interface.root_signature.is_none() {
            let compiled = root::of_function(self.program, self.sources, function);
            self.set_root_signature(compiled);
        }
        if let Some(signature) =
            self.result.interface.root_signature.as_ref().filter(|_| !self.result.root_signature_has_errors)
        {
            check_coverage(signature, model.kind, &self.result.interface.resources, self.program.diagnostics);
        }
        self.compare_entries(function);
    }

    fn library(&mut self, model: ShaderModel) {
        let mut roots = Vec::new();
        for id in self.program.functions.ids().filter(|&id| self.is_exported(id, model)).collect::<Vec<_>>() {
            roots.push(id);
            let Some(stage) = entry::declared_stage(self.program, id) else { continue };
            if stage == ShaderKind::Invalid || model.version < stage.first_model() {
                let at = self.program.functions[id].syntax.declarator.name.at();
                self.program.error(&ATTRIBUTE, at, format!("[shader] names no stage that {model} has"));
                continue;
            }
            let described = entry::describe(self.program, id, stage, model.version);
            let signature = root::of_function(self.program, self.sources, id).map(|compiled| compiled.signature);
            let named = signature.map(|signature| NamedRootSignature { name: described.entry.name.clone(), signature });
            self.result.interface.named_root_signatures.extend(named);
            self.result.interface.entries.push(described.entry);
            roots.extend(described.patch_function);
        }
        self.bind(&roots, true);
    }

    fn is_exported(&self, id: FunctionId, model: ShaderModel) -> bool {
        let (function, options) = (self.program.functions[id], self.program.options);
        let modifiers = self.program.modifiers(function.syntax.result);
        if function.syntax.body.is_none() || function.template.is_some() || function.owner.is_some() {
            return false;
        }
        if !options.exports.is_empty() {
            let name = self.program.text(function.syntax.declarator.name.symbol);
            // A mangled name has the plain one between `?` and `@`.
            return options
                .exports
                .iter()
                .any(|export| export.rsplit('?').next().and_then(|rest| rest.split('@').next()) == Some(name));
        }
        let is_external = options.external_linkage.unwrap_or(model.is_offline_library())
            && !modifiers.has(word::STATIC)
            && !modifiers.has(word::INLINE);
        ["shader", "clipplanes"].iter().any(|name| self.program.attribute(id, name).is_some())
            || !options.export_shaders_only && (is_external || modifiers.has(word::EXPORT))
    }

    /// Finds what `roots` use, and gives that its registers.
    fn bind(&mut self, roots: &[FunctionId], is_library: bool) {
        let (usage, allocation) = (self.trace(roots), self.allocation(is_library));
        let interface = &mut self.result.interface;
        interface.resources = bindings::allocate(&self.catalog, &usage.resources, allocation, self.program.diagnostics);
        for (resource, &is_counted) in interface.resources.iter_mut().zip(&usage.counters) {
            resource.has_counter =
                is_counted && resource.type_name.contains("StructuredBuffer") && resource.binding.class.letter() == 'u';
        }
        [interface.uses_resource_heap, interface.uses_sampler_heap] = usage.heaps;
        for (buffer, source) in interface.buffers.iter_mut().zip(&self.buffer_sources) {
            let Source::Block(block) = *source else { continue };
            for (member, entry) in buffer.members.iter_mut().zip(&self.program.blocks[block].members) {
                if let BlockMember::Variable(id) = *entry {
                    member.used = usage.variables[id].used().filter(|&used| used || !allocation.is_incomplete);
                }
            }
        }
    }

    /// Records the register that each resource without one gets under every entry point of the source.
    fn compare_entries(&mut self, chosen: FunctionId) {
        let is_open = |resource: &Resource| resource.assignment != Assignment::Explicit;
        let others: Vec<FunctionId> =
            self.candidates.iter().map(|entry| entry.0).filter(|&id| id != chosen).take(MAX_COMPARED_ENTRIES).collect();
        if others.is_empty() || !self.catalog.resources.iter().any(is_open) {
            return;
        }
        for id in [chosen].into_iter().chain(others) {
            let patch_function = self
                .program
                .string_attribute(id, "patchconstantfunc")
                .and_then(|name| self.program.definitions_named(&name).pop());
            let resources = if id == chosen {
                self.result.interface.resources.clone()
            } else {
                let usage = self.trace(&[id].into_iter().chain(patch_function).collect::<Vec<_>>());
                bindings::allocate(&self.catalog, &usage.resources, self.allocation(false), &mut Diagnostics::default())
            };
            let entry = self.program.text(self.program.functions[id].syntax.declarator.name.symbol);
            for (resource, found) in self.result.interface.resources.iter_mut().zip(resources) {
                let register = found.binding.register.filter(|_| found.assignment == Assignment::Implicit);
                resource
                    .registers_by_entry
                    .extend(register.map(|register| EntryRegister { entry: entry.to_owned(), register }));
            }
        }
    }
}

/// A resource that may be optimised away gets warnings, not errors.
fn check_coverage(signature: &RootSignature, stage: ShaderKind, resources: &[Resource], diagnostics: &mut Diagnostics) {
    let hedged = |resource: &Resource| {
        let assignment = if resource.used.is_none() { Assignment::Uncertain } else { resource.assignment };
        Resource { assignment, ..resource.clone() }
    };
    root_signature::check_shader(signature, stage, &resources.iter().map(hedged).collect::<Vec<_>>(), diagnostics);
}
