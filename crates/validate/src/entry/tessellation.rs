//! The state of hull and domain shaders.

use dxlens_dxil::metadata::{PropertyTag, TessellationState};
use dxlens_spec::{
    SemanticKind, ShaderKind, SignatureKind, TessellatorDomain, TessellatorOutputPrimitive as Output,
    TessellatorPartitioning,
};

use super::{Entry, Field};
use crate::context::Context;

dxlens_base::rules! {
    HULL_INPUTS = "Sm.HSInputControlPointCountRange", "A hull shader takes more than 32 control points.",
        "No patch topology has more.", "Split the patch.";
    DOMAIN_INPUTS = "Sm.DSInputControlPointCountRange", "A domain shader takes more than 32 control points.",
        "No hull shader makes more.", "Match the hull shader's [outputcontrolpoints].";
    OUTPUTS = "Sm.OutputControlPointCountRange", "A hull shader does not make 1 to 32 control points.",
        "It runs once for each.", "Correct [outputcontrolpoints].";
    NO_INPUT_POINTS = "Sm.ZeroHSInputControlPointWithInput", "A hull shader has inputs but no control points.",
        "Inputs belong to control points.", "Take an InputPatch, or remove the inputs.";
    DOMAIN = "Sm.ValidDomain", "The tessellation domain is not isoline, tri or quad.",
        "The tessellator must know the shape of a patch.", "Set [domain].";
    PARTITIONING = "Meta.TessellatorPartition", "A hull shader has no partitioning.",
        "The tessellator must know how to round the factors.", "Set [partitioning].";
    OUTPUT_PRIMITIVE = "Meta.TessellatorOutputPrimitive", "A hull shader has no output topology.",
        "The tessellator must know what to make.", "Set [outputtopology].";
    MAX_FACTOR = "Meta.MaxTessFactor", "The greatest tessellation factor is outside 1 to 64.",
        "The tessellator has that range.", "Correct [maxtessfactor].";
    ISOLINE_OUTPUT = "Sm.IsoLineOutputPrimitiveMismatch", "Isolines are tessellated into triangles.",
        "They have no area.", "Use the topology line or point.";
    SURFACE_OUTPUT = "Sm.TriOutputPrimitiveMismatch", "A tri or quad patch is tessellated into lines.",
        "Only isolines make lines.", "Use triangle_cw, triangle_ccw or point.";
    FACTOR_MISSING = "Sm.TessFactorForDomain", "A hull shader lacks tessellation factors.",
        "The tessellator needs one for each edge, and for the inside of a surface.",
        "Return them from the patch constant function.";
    EDGE_FACTORS = "Sm.TessFactorSizeMatchDomain", "SV_TessFactor has the wrong size for the domain.",
        "Isolines take 2 factors, triangles 3 and quads 4.", "Declare a float array of that length.";
    INSIDE_FACTORS = "Sm.InsideTessFactorSizeMatchDomain", "SV_InsideTessFactor has the wrong size for the domain.",
        "Isolines take none, triangles 1 and quads 2.", "Declare a float array of that length.";
    PASS_THROUGH_POINTS = "Sm.HullPassThruControlPointCountMatch",
        "A hull shader with no body makes more control points than it takes.",
        "It only copies them.", "Match the counts, or give it a body.";
    PASS_THROUGH_SIZE = "Sm.OutputControlPointsTotalScalars", "A hull shader's control points are too large.",
        "Together they may hold 3,968 scalars.", "Use fewer points or outputs.";
}

const MAX_POINTS: u32 = 32;
const MAX_SCALARS: u64 = 3968;

pub(crate) fn check(cx: &Context, entry: &Entry) {
    let TessellationState { domain, input_control_points: inputs, .. } = entry.tessellation;
    let (rule, inputs_at, domain_at) = match entry.stage {
        ShaderKind::Hull => {
            (&HULL_INPUTS, entry.field(cx, PropertyTag::Hull, 1), entry.field(cx, PropertyTag::Hull, 3))
        }
        ShaderKind::Domain => {
            (&DOMAIN_INPUTS, entry.field(cx, PropertyTag::Domain, 1), entry.field(cx, PropertyTag::Domain, 0))
        }
        _ => return,
    };
    let state = if entry.stage == ShaderKind::Hull { PropertyTag::Hull } else { PropertyTag::Domain };
    if entry.property_node(cx, state).is_none() && domain.factor_counts().is_some() {
        fail!(cx, domain_at, DOMAIN, "the domain is stated for another stage, not in property {}", state.0);
    }
    if inputs > MAX_POINTS {
        fail!(cx, inputs_at, rule, "a patch has {inputs} input control points; the limit is {MAX_POINTS}");
    }
    match domain.factor_counts() {
        Some(counts) => check_factors(cx, entry, counts),
        None => fail!(cx, domain_at, DOMAIN, "the domain is {}, not 1 (isoline), 2 (tri) or 3 (quad)", domain.0),
    }
    if entry.stage == ShaderKind::Hull {
        check_control_points(cx, entry);
        check_tessellator(cx, entry);
    }
}

fn check_control_points(cx: &Context, entry: &Entry) {
    let TessellationState { input_control_points: inputs, output_control_points: outputs, .. } = entry.tessellation;
    let at = |index| entry.field(cx, PropertyTag::Hull, index);
    if let (0, [first, ..]) = (inputs, entry.signature(SignatureKind::Input)) {
        fail!(cx, at(1), NO_INPUT_POINTS, "there are 0 input control points, but there is the input {}", first.name);
    }
    if !(1..=MAX_POINTS).contains(&outputs) {
        fail!(cx, at(2), OUTPUTS, "there are {outputs} output control points, outside 1 to {MAX_POINTS}");
    }
    if cx.module[entry.function].is_declaration() {
        if inputs < outputs {
            fail!(cx, at(2), PASS_THROUGH_POINTS, "{inputs} control points are passed through as {outputs}");
        }
        let scalars = entry.scalars(SignatureKind::Output).saturating_mul(outputs.into());
        if scalars > MAX_SCALARS {
            fail!(
                cx,
                at(2),
                PASS_THROUGH_SIZE,
                "the control points hold {scalars} scalars; the limit is {MAX_SCALARS}"
            );
        }
    }
}

fn check_tessellator(cx: &Context, entry: &Entry) {
    let TessellationState { domain, partitioning, output_primitive: output, max_factor, .. } = entry.tessellation;
    let at = |index| entry.field(cx, PropertyTag::Hull, index);
    if partitioning == TessellatorPartitioning::Undefined {
        fail!(cx, at(4), PARTITIONING, "the partitioning is 0, not 1 to 4");
    }
    match (domain, output) {
        // DXC refuses only the two numbers next to the defined ones.
        (_, Output(0 | 5)) => fail!(cx, at(5), OUTPUT_PRIMITIVE, "the output topology is {}, not 1 to 4", output.0),
        (TessellatorDomain::IsoLine, Output::TriangleCW | Output::TriangleCCW) => {
            fail!(cx, at(5), ISOLINE_OUTPUT, "the domain is IsoLine, but the output is {output}");
        }
        (TessellatorDomain::Tri | TessellatorDomain::Quad, Output::Line) => {
            fail!(cx, at(5), SURFACE_OUTPUT, "the domain is {domain}, but the output is Line");
        }
        _ => {}
    }
    if !max_factor.is_nan() && !(1.0..=64.0).contains(&max_factor) {
        fail!(cx, at(6), MAX_FACTOR, "the greatest factor is {max_factor}, outside 1 to 64");
    }
}

fn check_factors(cx: &Context, entry: &Entry, (edges, inside): (u32, u32)) {
    let domain = entry.tessellation.domain;
    let factors =
        [(SemanticKind::TessFactor, edges, &EDGE_FACTORS), (SemanticKind::InsideTessFactor, inside, &INSIDE_FACTORS)];
    for (kind, count, rule) in factors {
        let (name, mut is_missing) = (kind.label().unwrap_or_default(), count > 0);
        for element in entry.signature(SignatureKind::PatchConstant).iter().filter(|element| element.kind == kind) {
            is_missing = false;
            let (rows, columns) = (element.rows, element.columns);
            if rows != count || columns > 1 {
                let at = entry.at(element.field(cx, Field::Rows));
                fail!(cx, at, rule, "{name} is {rows} by {columns}, but domain {domain} needs {count} by 1");
            }
        }
        if is_missing && entry.stage == ShaderKind::Hull {
            fail!(cx, entry.at(entry.span), FACTOR_MISSING, "domain {domain} needs {name}[{count}]");
        }
    }
}
