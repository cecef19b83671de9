//! Operations that read or write an entry point's signatures.

use dxlens_spec::opcode::Op;
use dxlens_spec::{InterpolationMode, SemanticKind, ShaderKind, SignatureKind, TessellatorDomain};

use super::Call;
use super::handles::CONSTANT_RANGE;
use super::operations::{OPERAND_RANGE, WRONG_FUNCTION, constant, out_of_range};
use crate::context::Context;
use crate::entry::{Element, Entry};

dxlens_base::rules! {
    NOT_IN_ENTRY = "Instr.SignatureOperationNotInEntry", "An input or output is accessed outside the entry point.",
        "Only an entry point has signatures.", "Inline the function, or pass the value as a parameter.";
    VERTEX_GIVEN = "Sm.Operand", "An input names a vertex in a stage that sees only one.",
        "Vertex and pixel shaders have no input primitive.", "Pass undef as the vertex.";
    DOMAIN_LOCATION = "Sm.DomainLocationIdxOOB", "A component of SV_DomainLocation is read that the domain lacks.",
        "A quad has two.", "Declare it as float2, or change the domain.";
    BOTH_COVERAGES = "Sm.PSCoverageAndInnerCoverage", "A pixel shader reads both SV_Coverage and SV_InnerCoverage.",
        "They share one register.", "Keep one.";
    EVALUATED_MODE = "Instr.EvalInterpolationMode", "An input that is not interpolated is evaluated at a position.",
        "It has one value for the whole primitive.", "Remove nointerpolation, or read it plainly.";
    EVALUATED_POSITION = "Instr.CannotPullPosition", "SV_Position is evaluated at another position.",
        "The rasteriser supplies it; it is not interpolated from vertices.", "Pass a copy under another semantic.";
    AT_VERTEX_MODE = "Instr.AttributeAtVertexNoInterpolation", "An interpolated input is read at a vertex.",
        "Values at vertices are kept only for inputs that are not interpolated.", "Mark it nointerpolation.";
}

#[inline]
pub(super) fn check(cx: &Context, call: &Call) {
    let check: fn(&Context, &Call, &Entry) = match call.op {
        Op::LoadInput => check_load,
        Op::StoreOutput | Op::StoreVertexOutput => |cx, call, entry| _ = access(cx, call, entry, SignatureKind::Output),
        Op::StorePrimitiveOutput => |cx, call, entry| _ = access(cx, call, entry, SignatureKind::PatchConstant),
        Op::StorePatchConstant | Op::LoadOutputControlPoint | Op::OutputControlPointID => check_hull_phase,
        Op::DomainLocation => check_domain_location,
        Op::EvalCentroid | Op::EvalSampleIndex | Op::EvalSnapped | Op::AttributeAtVertex => check_evaluation,
        Op::EmitStream | Op::CutStream | Op::EmitThenCutStream => check_stream,
        Op::Coverage | Op::InnerCoverage => check_coverage,
        Op::ViewID => |_, call, entry| entry.view_id_read.set(Some(call.into())),
        _ => return,
    };
    let hull_shader = || cx.hull_shaders[call.function].first().and_then(|&hull| cx.entry_of(hull));
    match cx.entry_of(call.function).or_else(hull_shader) {
        Some(entry) => check(cx, call, entry),
        None => {
            let function = cx.function_name(call.function);
            fail!(cx, call, NOT_IN_ENTRY, "{} is called in `{function}`, which is not an entry point", call.name());
        }
    }
}

/// Checks the element, row and column that a call names, and notes the column as accessed.
fn access<'a, 'b>(cx: &Context, call: &Call, entry: &'a Entry<'b>, kind: SignatureKind) -> Option<&'a Element<'b>> {
    let (id, elements) = (constant(cx, call, 1)?, entry.signature(kind));
    let Some(element) = elements.get(id as usize) else {
        let (signature, count) = (kind.label(), elements.len());
        fail!(cx, call, CONSTANT_RANGE, "there is no element {id}: the {signature} signature has {count}");
        return None;
    };
    let outside =
        |what, value, count| out_of_range(cx, call.into(), &format!("{}: {what}", element.name), value, count);
    if let Some(row) = call.int(2).filter(|&row| row >= element.rows.into()) {
        outside("row", i64::from(row as i32), element.rows);
    }
    let column = constant(cx, call, 3);
    // A signature that the stage does not have cannot be written.
    let bit = u32::from(element.point.is_some()).wrapping_shl(column.unwrap_or(0) as u32);
    element.named_columns.update(|mask| mask | bit);
    match column {
        // DXC lets the column after the last one pass.
        Some(column) if column > element.columns.into() => outside("column", column as i64, element.columns),
        Some(_) => element.accessed_columns.update(|mask| mask | bit),
        None => {}
    }
    Some(element)
}

fn check_load(cx: &Context, call: &Call, entry: &Entry) {
    const VERTEX: usize = 4;
    access(cx, call, entry, SignatureKind::Input);
    let stage = || entry.stage.label().unwrap_or_default();
    if matches!(entry.stage, ShaderKind::Vertex | ShaderKind::Pixel) {
        if !call.is_undef(VERTEX) {
            fail!(cx, call, VERTEX_GIVEN, "LoadInput names a vertex in a {} shader", stage());
        }
    } else if let Some(vertex) = cx.module.signed_int(call.argument(VERTEX)) {
        let count = entry.input_vertices().unwrap_or_else(|| {
            fail!(cx, call, WRONG_FUNCTION, "a {} shader has no vertices to load inputs from", stage());
            0
        });
        if !(0..i64::from(count as i32)).contains(&vertex) {
            out_of_range(cx, call.into(), "vertex", vertex, count);
        }
    }
}

fn check_hull_phase(cx: &Context, call: &Call, entry: &Entry) {
    let is_patch_function = entry.function != call.function;
    let (is_misplaced, home) = match call.op {
        Op::OutputControlPointID => (is_patch_function || entry.stage != ShaderKind::Hull, "hull shader's entry point"),
        Op::LoadOutputControlPoint => (cx.reached_from_entry[call.function], "patch constant function"),
        _ => (!is_patch_function, "patch constant function"),
    };
    if is_misplaced {
        fail!(cx, call, WRONG_FUNCTION, "{} belongs in the {home}", call.name());
    }
    if call.op == Op::LoadOutputControlPoint {
        access(cx, call, entry, SignatureKind::Output);
    } else if call.op == Op::StorePatchConstant && is_patch_function {
        for entry in cx.hull_shaders[call.function].iter().filter_map(|&hull| cx.entry_of(hull)) {
            access(cx, call, entry, SignatureKind::PatchConstant);
        }
    }
}

fn check_domain_location(cx: &Context, call: &Call, entry: &Entry) {
    let count = match entry.tessellation.domain {
        TessellatorDomain::Quad => 2,
        TessellatorDomain::Tri | TessellatorDomain::IsoLine => 3,
        _ => 0,
    };
    if let Some(index) = constant(cx, call, 1).filter(|&index| index >= count) {
        fail!(
            cx,
            call,
            DOMAIN_LOCATION,
            "component {index} is read, but domain {} has {count}",
            entry.tessellation.domain
        );
    }
}

fn check_evaluation(cx: &Context, call: &Call, entry: &Entry) {
    let Some(element) = access(cx, call, entry, SignatureKind::Input) else { return };
    let (name, mode) = (element.name, element.interpolation);
    if call.op == Op::AttributeAtVertex {
        if mode != InterpolationMode::Constant {
            fail!(cx, call, AT_VERTEX_MODE, "the interpolation of {name} is {mode}, not Constant");
        }
        return;
    }
    if !mode.is_linear() {
        fail!(
            cx,
            call,
            EVALUATED_MODE,
            "the interpolation of {name} is {mode}, but {} needs a linear one",
            call.name()
        );
    }
    if element.kind == SemanticKind::Position {
        fail!(cx, call, EVALUATED_POSITION, "{} cannot read SV_Position", call.name());
    }
}

fn check_stream(cx: &Context, call: &Call, entry: &Entry) {
    if entry.stage != ShaderKind::Geometry {
        return fail!(cx, call, WRONG_FUNCTION, "{} belongs in a geometry shader", call.name());
    }
    let streams = entry.geometry.active_streams();
    if let Some(stream) = constant(cx, call, 1).filter(|&stream| stream >= 4 || streams >> stream & 1 == 0) {
        fail!(cx, call, OPERAND_RANGE, "stream {stream} is not among the active ones, whose mask is {streams:#06b}");
    }
}

fn check_coverage(cx: &Context, call: &Call, entry: &Entry) {
    match entry.coverage.get() {
        Some((op, first)) if op != call.op => {
            fail!(cx, call, BOTH_COVERAGES, "{} is read as well as {}", call.name(), op.name());
            cx.findings.note(first, "the other is read here");
        }
        _ => entry.coverage.set(Some((call.op, call.into()))),
    }
}
