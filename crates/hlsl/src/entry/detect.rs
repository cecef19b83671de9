//! Which functions look like entry points, and of which stage.

use dxlens_spec::{SemanticKind, ShaderKind, split_semantic};

use super::flatten::{self, Port};
use crate::declare::{FunctionId, Program};
use crate::symbol::word;
use crate::usage::Mentions;

/// The attributes that give a stage away, the most telling first.
const TELLTALES: [(&str, ShaderKind); 7] = [
    ("nodelaunch", ShaderKind::Node),
    ("patchconstantfunc", ShaderKind::Hull),
    ("domain", ShaderKind::Domain),
    ("maxvertexcount", ShaderKind::Geometry),
    ("outputtopology", ShaderKind::Mesh),
    ("numthreads", ShaderKind::Compute),
    ("earlydepthstencil", ShaderKind::Pixel),
];

/// The stage in a `[shader("...")]` attribute.
pub fn declared_stage(program: &Program<'_>, id: FunctionId) -> Option<ShaderKind> {
    let stage = ShaderKind::from_label(&program.string_attribute(id, "shader")?);
    Some(stage.filter(|&stage| stage != ShaderKind::Library).unwrap_or(ShaderKind::Invalid))
}

pub fn find_entry_points(program: &mut Program<'_>, mentions: &Mentions) -> Vec<(FunctionId, ShaderKind)> {
    let mut found = Vec::new();
    for id in program.functions.ids() {
        let function = program.functions[id];
        let name = function.syntax.declarator.name.symbol;
        let is_plain = function.syntax.body.is_some() && function.template.is_none() && function.owner.is_none();
        if is_plain && (!mentions.is_called(name) || !function.decl.attributes.is_empty()) {
            found.extend(likely_stage(program, id).map(|stage| (id, stage)));
        }
    }
    found
}

pub fn likely_stage(program: &mut Program<'_>, id: FunctionId) -> Option<ShaderKind> {
    let telltale = || TELLTALES.iter().find(|entry| program.attribute(id, entry.0).is_some()).map(|entry| entry.1);
    match declared_stage(program, id) {
        Some(stage) => Some(stage),
        None => match telltale() {
            Some(ShaderKind::Compute) if dispatches_meshes(program, id) => Some(ShaderKind::Amplification),
            Some(stage) => Some(stage),
            None => stage_by_semantics(program, id),
        },
    }
}

fn dispatches_meshes(program: &Program<'_>, id: FunctionId) -> bool {
    let at = program.functions[id].decl.at;
    let tokens = program.tokens.slice(at);
    program.tokens.symbols.find("DispatchMesh").is_some_and(|name| tokens.iter().any(|token| token.is_word(name)))
}

fn stage_by_semantics(program: &mut Program<'_>, id: FunctionId) -> Option<ShaderKind> {
    let ports = Port::all(program, id);
    // Whether each is an output, and its kind.
    let mut semantics = Vec::new();
    for port in &ports {
        for leaf in flatten::leaves(program, port, port.ty).ok()? {
            if !program.types.is_unknown(leaf.ty) || leaf.semantic.is_some() {
                let kind = SemanticKind::of(split_semantic(program.text(leaf.semantic?.symbol)).0);
                semantics.extend(
                    leaf.semantic
                        .filter(|_| !port.modifiers.has(word::UNIFORM))
                        .map(|_| (port.modifiers.is_output(), kind)),
                );
            }
        }
    }
    let gives =
        |wanted: &[SemanticKind]| semantics.iter().any(|&(is_output, kind)| is_output && wanted.contains(&kind));
    let takes =
        |wanted: &[SemanticKind]| semantics.iter().any(|&(is_output, kind)| !is_output && wanted.contains(&kind));
    use SemanticKind as S;
    Some(match () {
        () if semantics.is_empty() || gives(&[S::TessFactor]) => return None,
        () if gives(&[S::Target, S::Depth, S::DepthLessEqual, S::DepthGreaterEqual, S::Coverage, S::StencilRef]) => {
            ShaderKind::Pixel
        }
        () if takes(&[S::DispatchThreadID, S::GroupID, S::GroupIndex, S::GroupThreadID]) => ShaderKind::Compute,
        () if semantics.iter().any(|entry| entry.0) || takes(&[S::VertexID]) => ShaderKind::Vertex,
        () => ShaderKind::Pixel,
    })
}
