//! What the module is compiled for, and which of its functions can be called from outside.

use crate::rules::{ENTRY, TARGET};
use dxlens_base::{Diagnostic, Diagnostics};
use dxlens_ir::{FunctionId, Linkage, Module, TypeId, Visibility};
use dxlens_spec::{ShaderKind, ShaderModel, Version};

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub model: ShaderModel,
    pub validator: Version,
    pub native_16_bit: bool,
}

impl Target {
    pub fn of(module: &Module, diagnostics: &mut Diagnostics) -> Option<Target> {
        let Some(model) = parse_triple(&module.triple) else {
            let message = match module.triple.as_str() {
                "" => "the module has no target triple".into(),
                triple => format!("`{triple}` names no shader model and stage that DXIL has"),
            };
            diagnostics.error(&TARGET, module.triple_span, message);
            return None;
        };
        let number = |node, index| u32::try_from(module.md_int(module.operand(node, index))?).ok();
        let stated = module.named_nodes("dx.valver").first();
        let stated = stated.and_then(|&node| Some(Version::new(number(node, 0)?, number(node, 1)?)));
        let native_16_bit = module_flag(module, "dx.nativelowprec") && model.at_least(6, 2);
        // With no version stated, the oldest validator that knows the shader model.
        Some(Target { model, validator: stated.unwrap_or(model.dxil_version()), native_16_bit })
    }

    pub fn is_library(self) -> bool {
        self.model.kind == ShaderKind::Library
    }
}

fn parse_triple(triple: &str) -> Option<ShaderModel> {
    let (version, stage) = triple.strip_prefix("dxil")?.split_once("-shadermodel")?.1.split_once('-')?;
    let version = match version {
        "6" => Version::new(6, 0),
        "6.x" => Version::LATEST_MODEL,
        _ => Version::parse(version)?,
    };
    // Whether the stage exists in that model is for the validator to say.
    let kind = ShaderKind::from_label(stage).filter(|kind| kind.prefix().is_some())?;
    ShaderModel { kind: ShaderKind::Compute, version }.exists().then_some(ShaderModel { kind, version })
}

pub fn module_flag(module: &Module, name: &str) -> bool {
    module.named_nodes("llvm.module.flags").iter().any(|&flag| {
        module.md_str(module.operand(flag, 1)) == Some(name) && module.md_int(module.operand(flag, 2)) > Some(0)
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Entry(ShaderKind),
    Export,
    /// A library's initialiser of globals.
    Constructor,
}

/// Whether a function has no parameters and no result.
pub fn is_procedure(module: &Module, function: FunctionId) -> bool {
    module[function].body.arguments.is_empty() && module.return_type(function) == TypeId::VOID
}

/// The entry points, and in a library the exported functions.
pub fn find_roots(module: &Module, target: Target, diagnostics: &mut Diagnostics) -> Vec<(FunctionId, Role)> {
    let mut roots: Vec<(FunctionId, Role)> = Vec::new();
    for (id, function) in module.functions().filter(|(_, function)| !function.is_declaration()) {
        let (symbol, attribute) = (&function.symbol, |key| module.string_attribute(function.attributes, key));
        let Some(stage) = attribute("hlsl.shader") else {
            let is_visible = symbol.linkage == Linkage::External && symbol.visibility != Visibility::Hidden;
            if target.is_library() && (is_visible || attribute("hlsl.export").is_some()) {
                roots.push((id, Role::Export));
            }
            continue;
        };
        let kind = ShaderKind::from_label(stage).filter(|&kind| kind != ShaderKind::Library);
        let problem = match kind {
            None => format!("`{stage}` is not a shader stage"),
            Some(kind) if kind != target.model.kind && !target.is_library() => {
                format!("the function is a {stage} shader, but the target is {}", target.model)
            }
            Some(_) if !target.is_library() && !roots.is_empty() => {
                "only a library may have a second entry point".into()
            }
            Some(_) if !is_procedure(module, id) => {
                "an entry point with parameters or a result cannot be lowered".into()
            }
            Some(kind) => {
                roots.push((id, Role::Entry(kind)));
                continue;
            }
        };
        diagnostics.error(&ENTRY, symbol.span, problem);
    }
    if roots.is_empty() && !target.is_library() && !diagnostics.has_errors() {
        let stage = target.model.kind.label().unwrap_or_default();
        let error = Diagnostic::error(&ENTRY, module.triple_span, format!("the module has no {stage} entry point"));
        diagnostics.push(error.with_fix(format!("give its function the attribute \"hlsl.shader\"=\"{stage}\"")));
    }
    roots
}
