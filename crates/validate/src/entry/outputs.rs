//! Which outputs a stage may have, and which it must write.

use dxlens_reflect::signature::mask_letters;
use dxlens_spec::{InterpolationMode, SemanticKind as Kind, ShaderKind, SignatureKind};

use super::{Element, Entry, Field};
use crate::context::Context;

dxlens_base::rules! {
    UNWRITTEN = "Sm.UndefinedOutput", "A system value is not written in full.",
        "Fixed-function hardware would read garbage.", "Write every component.";
    POSITION = "Sm.CompletePosition", "SV_Position is not written in full.",
        "The rasteriser needs x, y, z and w.", "Write all four components.";
    PIXEL_OUTPUT = "Sm.PSOutputSemantic", "A pixel shader has an output that nothing consumes.",
        "The output merger takes only targets, depth, coverage and the stencil reference.", "Use SV_Target.";
    CONSERVATIVE_DEPTH = "Sm.PSConsistentInterp", "Conservative depth is written while SV_Position is read at the centre.",
        "The pixel's centre may lie outside the primitive, where its depth bounds nothing.",
        "Mark SV_Position noperspective centroid, or run for each sample.";
}

pub(crate) fn check(cx: &Context, entry: &Entry) {
    if entry.stage == ShaderKind::Pixel {
        check_pixel_outputs(cx, entry);
    }
    // A hull shader's control points need not be written.
    let signature = if entry.stage == ShaderKind::Hull { SignatureKind::PatchConstant } else { SignatureKind::Output };
    for element in
        entry.signature(signature).iter().filter(|element| !matches!(element.kind, Kind::Arbitrary | Kind::Target))
    {
        let (written, all) = (element.accessed_columns.get(), 1u32.wrapping_shl(element.columns).wrapping_sub(1));
        if written != all {
            let (name, written, all) = (element.name, components(written), components(all));
            fail!(cx, entry.at(element.span), UNWRITTEN, "the code writes {written} of {name}, which has {all}");
        }
    }
    let streams = match entry.stage {
        ShaderKind::Hull => 0,
        ShaderKind::Geometry => entry.geometry.active_streams(),
        _ => 1,
    };
    for stream in (0..4).filter(|stream| streams >> stream & 1 != 0) {
        let is_position = |element: &&Element| element.kind == Kind::Position && element.stream == stream;
        let mut positions = entry.signature(SignatureKind::Output).iter().filter(is_position);
        let written = positions.clone().fold(0, |mask, element| mask | element.named_columns.get());
        if let Some(position) = positions.next().filter(|_| written != 0xF) {
            fail!(
                cx,
                entry.at(position.span),
                POSITION,
                "the code writes {} of SV_Position, not xyzw",
                components(written)
            );
        }
    }
}

fn components(mask: u32) -> String {
    match mask {
        0 => "nothing".to_owned(),
        1..16 => mask_letters(mask as u8),
        _ => format!("the columns {mask:#b}"),
    }
}

fn check_pixel_outputs(cx: &Context, entry: &Entry) {
    let (inputs, outputs) = (entry.signature(SignatureKind::Input), entry.signature(SignatureKind::Output));
    let is_consumed = |kind: Kind| kind.is_depth() || matches!(kind, Kind::Target | Kind::Coverage | Kind::StencilRef);
    for element in outputs.iter().filter(|element| !is_consumed(element.kind)) {
        fail!(
            cx,
            entry.at(element.field(cx, Field::Name)),
            PIXEL_OUTPUT,
            "a pixel shader cannot write {}",
            element.name
        );
    }
    let runs_per_sample = inputs.iter().any(|input| input.kind == Kind::SampleIndex || input.interpolation.is_sample());
    if let Some(depth) = outputs.iter().find(|output| output.kind.is_depth()).filter(|depth| depth.kind != Kind::Depth)
        && let Some(position) = inputs.iter().rfind(|input| input.kind == Kind::Position)
        && !runs_per_sample
        && !matches!(
            position.interpolation,
            InterpolationMode::Undefined | InterpolationMode::LinearNoperspectiveCentroid
        )
    {
        let (at, mode) = (entry.at(position.field(cx, Field::Interpolation)), position.interpolation);
        fail!(
            cx,
            at,
            CONSERVATIVE_DEPTH,
            "SV_Position is {mode}, but {} needs LinearNoperspectiveCentroid",
            depth.name
        );
    }
}
