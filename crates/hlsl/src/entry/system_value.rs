//! Interpolation, and what each system value demands of its variable.

use dxlens_reflect::{Entry, SignatureElement};
use dxlens_spec::{ComponentType, InterpolationMode, Interpretation, PackingKind, SemanticKind, ShaderKind, SigPoint};

use super::PARAMETER;
use super::flatten::Leaf;
use crate::builtin::Shape;
use crate::declare::Program;
use crate::symbol::word;
use crate::token::Extent;

dxlens_base::rules! {
    WRONG_TYPE = "Hlsl.SemanticType",
    "A value's type, size or index does not fit its semantic.",
    "The hardware reads and writes each system value in one format.",
    "Declare it with the type that the message names.";
    INTERPOLATION = "Hlsl.Interpolation",
    "A value cannot be interpolated as it asks to be.",
    "Integers and per-primitive values are constant across a primitive, and a position never is.",
    "Remove the modifier, or change the type.";
}

/// The system value that a semantic of Direct3D 9 stands for at a point.
pub fn modern_name(name: &str, point: SigPoint) -> &str {
    match (point, name.to_ascii_uppercase().as_str()) {
        (SigPoint::PSOut, "COLOR") => "SV_Target",
        (SigPoint::PSOut, "DEPTH") => "SV_Depth",
        (SigPoint::VSOut, "POSITION") | (SigPoint::PSIn, "VPOS") => "SV_Position",
        _ => name,
    }
}

pub fn interpolation(
    program: &mut Program<'_>,
    leaf: &Leaf,
    element: &SignatureElement,
    point: SigPoint,
) -> InterpolationMode {
    use InterpolationMode as Mode;
    if point.packing() != PackingKind::Vertex {
        return Mode::Undefined;
    }
    let has = |keyword| leaf.interpolation.has(keyword);
    let asks_linear = [word::LINEAR, word::NOPERSPECTIVE, word::CENTROID, word::SAMPLE].into_iter().any(has);
    let can_vary = element.component_type.is_float() && point != SigPoint::MSPOut;
    let is_normalized = element.component_type != element.component_type.without_norm();
    let is_position = element.kind == SemanticKind::Position;
    let fault = match () {
        () if asks_linear && !can_vary && matches!(point, SigPoint::PSIn | SigPoint::MSPOut) => {
            "is constant across a primitive, so it cannot be interpolated"
        }
        () if is_position && has(word::NOINTERPOLATION) => "is a position, so it cannot be `nointerpolation`",
        () => "",
    };
    if !fault.is_empty() {
        program.error(&INTERPOLATION, leaf.at, format!("`{}` {fault}", leaf.path));
    }
    match (has(word::NOPERSPECTIVE) || is_position, has(word::SAMPLE), has(word::CENTROID)) {
        // DXC takes `snorm` and `unorm` for something other than floats here.
        _ if has(word::NOINTERPOLATION) || !asks_linear && (!can_vary || is_normalized) => Mode::Constant,
        (false, true, _) => Mode::LinearSample,
        (false, _, true) => Mode::LinearCentroid,
        (false, ..) => Mode::Linear,
        (true, true, _) => Mode::LinearNoperspectiveSample,
        (true, _, true) => Mode::LinearNoperspectiveCentroid,
        (true, ..) => Mode::LinearNoperspective,
    }
}

pub fn check_element(
    program: &mut Program<'_>,
    leaf: &Leaf,
    element: &SignatureElement,
    interpretation: Interpretation,
) {
    use SemanticKind as S;
    let (ty, columns) = (element.component_type, element.columns);
    let is_single = element.rows == 1 && columns == 1;
    let (is_float, is_uint) = (ty.is_float() && ty.bits() <= 32, matches!(ty, ComponentType::U32 | ComponentType::U16));
    let last_index = element.indices.iter().copied().max().unwrap_or(0);
    let wanted = match element.kind {
        _ if columns > 4 => "at most four components",
        _ if ty.bits() == 64 && interpretation != Interpretation::NotInSig => "a type of at most 32 bits",
        _ if interpretation == Interpretation::NotInSig => return,
        S::Position if !is_float || columns != 4 => "the type float4",
        S::Target
            if element.rows > 1
                && matches!(
                    program.types.as_numeric(leaf.ty).map(|numeric| numeric.shape),
                    Some(Shape::Matrix(..))
                ) =>
        {
            "a scalar or a vector"
        }
        S::Target if last_index > 7 => "an index from 0 to 7",
        S::ClipDistance | S::CullDistance | S::TessFactor | S::InsideTessFactor if !is_float => "a float type",
        S::Barycentrics if !is_float || columns != 3 || last_index > 1 => "the type float3, and the index 0 or 1",
        S::Depth | S::DepthLessEqual | S::DepthGreaterEqual if !is_float || !is_single => "the type float",
        S::IsFrontFace | S::CullPrimitive if !is_single || ty.is_float() => "the type bool or uint",
        S::VertexID
        | S::InstanceID
        | S::PrimitiveID
        | S::RenderTargetArrayIndex
        | S::ViewPortArrayIndex
        | S::SampleIndex
        | S::Coverage
        | S::StencilRef
        | S::ShadingRate
            if !is_single || !is_uint =>
        {
            "the type uint"
        }
        S::Arbitrary
        | S::Target
        | S::ClipDistance
        | S::CullDistance
        | S::TessFactor
        | S::InsideTessFactor
        | S::Barycentrics => return,
        _ if last_index > 0 => "the index 0",
        _ => return,
    };
    program.error(&WRONG_TYPE, leaf.at, format!("`{}` is {}, which needs {wanted}", leaf.path, element.name));
}

/// Checks what concerns several elements at once.
pub fn check_stage(program: &mut Program<'_>, entry: &Entry, at: Extent) {
    let count = |elements: &[SignatureElement], kinds: &[SemanticKind]| -> u32 {
        elements
            .iter()
            .filter(|element| kinds.contains(&element.kind) && element.stream == 0)
            .map(|element| element.rows * element.columns)
            .sum()
    };
    let signatures = &entry.signatures;
    let factors = [SemanticKind::TessFactor, SemanticKind::InsideTessFactor]
        .map(|kind| count(&signatures.patch_constant, &[kind]));
    if let Some((edges, inside)) = entry.domain.and_then(|domain| domain.factor_counts()) {
        let is_optional = entry.stage == ShaderKind::Domain
            || signatures.patch_constant.is_empty() && program.diagnostics.has_errors();
        if factors.iter().zip([edges, inside]).any(|(&found, wanted)| found != wanted && !(is_optional && found == 0)) {
            let message = format!(
                "this domain has {edges} SV_TessFactor and {inside} SV_InsideTessFactor values, not {} and {}",
                factors[0], factors[1]
            );
            program.error(&WRONG_TYPE, at, message);
        }
    }
    let distances = [SemanticKind::ClipDistance, SemanticKind::CullDistance];
    if [&signatures.input, &signatures.output].into_iter().any(|elements| count(elements, &distances) > 8) {
        program.error(
            &WRONG_TYPE,
            at,
            "SV_ClipDistance and SV_CullDistance have at most 8 components together".to_owned(),
        );
    }
    if count(&signatures.output, &[SemanticKind::Depth, SemanticKind::DepthLessEqual, SemanticKind::DepthGreaterEqual])
        > 1
    {
        program.error(&PARAMETER, at, "a pixel shader has at most one depth output".to_owned());
    }
}
