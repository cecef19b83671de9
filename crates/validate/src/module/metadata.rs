//! The module's versions, target, named metadata and flags.

use dxlens_base::{Diagnostic, Span};
use dxlens_dxil::metadata::PropertyTag as Tag;
use dxlens_dxil::{Analysis, DxilMetadata, ShaderFlags};
use dxlens_ir::NodeId;
use dxlens_spec::{ShaderKind, Version};

use crate::context::{Context, Form};
use crate::findings::Findings;

dxlens_base::rules! {
    NOT_CHECKED = "Validation.NotChecked", "The input is of a kind whose rules dxlens does not have.",
        "It may or may not be valid, so it is not signed.",
        "Use shader model 6.0 to 6.9, or the validator of the compiler that made it.";
    WELL_FORMED = "Meta.WellFormed", "Metadata does not have the form that DXIL gives it.",
        "Drivers read each operand by its position and type.", "Write it as the message says.";
    MODEL = "Sm.Name", "The shader model does not exist.",
        "It tells the runtime the stage and the features.", "Name a profile such as !{!\"ps\", i32 6, i32 0}.";
    DXIL_VERSION = "Sm.DxilVersion", "The DXIL version does not go with the shader model.",
        "Shader model 6.n is written in DXIL 1.n.", "Correct !dx.version.";
    VERSION = "Meta.VersionSupported", "The DXIL or validator version is not known.",
        "It decides which rules and layouts apply.", "Use a version from 1.0 to 1.9; validator 0.0 marks a module that is not to be validated.";
    TARGET = "Meta.Target", "The target triple is not DXIL's.",
        "The module was made for another machine, or has not been lowered.", "Use \"dxil-ms-dx\".";
    KNOWN = "Meta.Known", "Named metadata is not part of DXIL.",
        "Drivers would drop it silently.", "Remove it.";
    ENTRY = "Meta.NoEntryPropsForEntry", "The entry point names no function.",
        "The runtime would not know what to run.", "Put the function first in the record of !dx.entryPoints.";
    FLAGS = "Meta.FlagsUsage", "The shader flags are not those that the code needs.",
        "The runtime decides by them whether a device can run the shader.", "State the flags that the message gives.";
}

/// The newest version of DXIL and of the validator that DXC knows, its preview included.
const NEWEST: Version = Version::new(1, 10);

pub(super) fn reason_not_to_check(metadata: &DxilMetadata) -> Option<Diagnostic> {
    let (model, latest) = (metadata.model, Version::LATEST_MODEL);
    let message = match model.kind {
        ShaderKind::Invalid => return None,
        _ if model.is_offline_library() => "not checked: lib_6_x is only for linking".to_owned(),
        _ if model.version > latest => format!("not checked: {model} is newer than shader model {latest}"),
        _ => return None,
    };
    Some(Diagnostic::error(&NOT_CHECKED, metadata.model_span, message))
}

/// Returns whether enough could be read to check the rest.
pub(super) fn check_readable(findings: &Findings, metadata: &DxilMetadata) -> bool {
    for fault in &metadata.faults {
        let is_model = !metadata.model.exists() && !fault.span.is_none() && fault.span == metadata.model_span;
        let rule = if is_model { &MODEL } else { &WELL_FORMED };
        fail!(findings, fault.span, rule, "{}", fault.message);
    }
    if let Some(entry) = metadata.entry().filter(|entry| entry.function.is_none()) {
        fail!(findings, entry.span, ENTRY, "the entry point `{}` has no function", entry.name);
        return false;
    }
    !metadata.is_malformed()
}

pub(super) fn check(cx: &Context) {
    let module = cx.module;
    let span_of = |name| module.named_nodes(name).first().map_or(Span::NONE, |&node| module[node].span);
    let versions = [("validator", "dx.valver", cx.metadata.validator()), ("DXIL", "dx.version", cx.dxil_version)];
    for (what, name, version) in versions {
        if version.major != NEWEST.major || version > NEWEST {
            fail!(cx, span_of(name), VERSION, "the {what} version is {version}, outside 1.0 to {NEWEST}");
        }
    }
    let (stated, expected) = (cx.dxil_version, cx.model.dxil_version());
    if stated != expected {
        fail!(cx, span_of("dx.version"), DXIL_VERSION, "{} needs DXIL {expected}, not {stated}", cx.model);
    }
    if module.triple != "dxil-ms-dx" {
        fail!(cx, module.triple_span, TARGET, "the triple is \"{}\", not \"dxil-ms-dx\"", module.triple);
    }
    for named in module.all_named_metadata().iter().filter(|named| !is_known(cx, &module[named.name])) {
        fail!(cx, named.span, KNOWN, "`!{}` does not belong in this module", &module[named.name]);
    }
    if stated.major == 1 && stated.minor >= 2 {
        module.named_nodes("dx.typeAnnotations").iter().for_each(|&node| check_annotation_list(cx, node));
    }
}

fn check_annotation_list(cx: &Context, node: NodeId) {
    let module = cx.module;
    if module.operands(node).len() < 3 {
        fail!(cx, module[node].span, WELL_FORMED, "a list of annotations must annotate something");
    } else if let Some(tag @ 2..) = module.md_int(module.operand(node, 0)) {
        let at = module.operand_span(node, 0);
        fail!(cx, at, WELL_FORMED, "the tag of these annotations is {tag}, not 0 (structs) or 1 (functions)");
    }
}

fn is_known(cx: &Context, name: &str) -> bool {
    match name {
        "dx.version" | "dx.valver" | "dx.shaderModel" | "dx.entryPoints" | "dx.resources" | "dx.typeAnnotations" => {
            true
        }
        "dx.viewIdState" | "dx.dxrPayloadAnnotations" | "dx.targetTypes" | "llvm.ident" | "llvm.module.flags" => true,
        "dx.subobjects" => cx.form == Form::Listing && cx.is_library,
        "dx.rootSignature" => cx.form == Form::Listing && !cx.is_library,
        "dx.source.contents"
        | "dx.source.defines"
        | "dx.source.mainFileName"
        | "dx.source.args"
        | "dx.binding.table" => cx.strips_debug_info,
        _ => cx.strips_debug_info && name.starts_with("llvm.dbg."),
    }
}

pub(super) fn check_flags(cx: &Context, analysis: &Analysis) {
    check_pixel_state(cx);
    let (stated, mut needed) = (cx.metadata.flags, analysis.flags.checked());
    // Compilers of this time set the flag for subobjects, which the module no longer holds.
    let may_overstate = (Version::new(1, 5)..Version::new(1, 8)).contains(&cx.metadata.validator());
    needed.add_if(ShaderFlags::RaytracingTier1_1, may_overstate && stated.contains(ShaderFlags::RaytracingTier1_1));
    let (missing, extra) = (needed.without(stated), stated.checked().without(needed));
    let problem = match (missing.is_empty(), extra.is_empty()) {
        (true, true) => return,
        (false, true) => format!("lack {missing}"),
        (true, false) => format!("have {extra}, which the code does not need"),
        (false, false) => format!("lack {missing}, and have {extra}, which the code does not need"),
    };
    let at = cx.metadata.flags_span.or(cx.metadata.node.map_or(Span::NONE, |node| cx.module[node].span));
    fail!(cx, at, FLAGS, "the flags {:#x} {problem}", stated.0);
    advise!(cx, "state `i32 0, i64 {}` in the entry point's properties", (stated.without(extra) | missing).0);
}

/// DXC keeps each stage's state in one union, and reads a pixel shader's early depth flag from its first byte.
fn check_pixel_state(cx: &Context) {
    let Some(entry) = cx.metadata.entry().filter(|entry| entry.stage == ShaderKind::Pixel) else { return };
    let is_state = |tag| matches!(tag, Tag::Geometry | Tag::Domain | Tag::Hull | Tag::Mesh | Tag::Amplification);
    if let Some(&(tag, span)) = entry.tags.iter().find(|stated| is_state(stated.0)) {
        let state = tag.label().unwrap_or_default();
        fail!(cx, span, FLAGS, "a pixel shader has {state}, which DXC would misread as flags");
        advise!(cx, "remove property {}, or correct the shader model", tag.0);
    }
}
