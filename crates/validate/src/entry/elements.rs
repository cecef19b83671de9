//! Each element of a signature on its own.

use dxlens_spec::{
    ComponentType, InterpolationMode, Interpretation, PrimitiveTopology, SemanticKind as Kind, ShaderKind, SigPoint,
    SignatureKind, split_semantic,
};

use super::packing::OUT_OF_RANGE;
use super::{Element, Entry, Field};
use crate::context::Context;

dxlens_base::rules! {
    NAME_LENGTH = "Meta.SemanticLen", "A semantic is empty or longer than 64 characters.",
        "Stages are linked by these names.", "Rename it.";
    NAME_KIND = "Meta.SemaKindMatchesName", "An element's name is not that of its system value.",
        "The kind counts and the name is ignored, so dxv accepts this; it is a warning.", "Make them agree.";
    KIND = "Meta.SemaKindValid", "A system value is listed that is never part of a signature.",
        "It is read with an operation of its own.", "Remove the element.";
    NOT_ALLOWED = "Sm.Semantic", "A semantic is not allowed in this signature.",
        "Each system value exists only at certain points of the pipeline.", "Use another semantic.";
    COMPONENT_TYPE = "Meta.SignatureCompType", "An element's component type is not one that signatures have.",
        "They hold bool, and integers and floats of 16 to 64 bits.", "Use one of those.";
    SEMANTIC_TYPE = "Meta.SemanticCompType", "A system value has the wrong type.",
        "Fixed-function hardware reads or writes it.", "Declare the type that the message names.";
    INTEGER_MODE = "Meta.IntegerInterpMode", "An integer is interpolated.",
        "Only floats can be.", "Mark it nointerpolation.";
    MODE = "Meta.InterpModeValid", "An interpolation mode is not known.",
        "The rasteriser has modes 1 to 7.", "Use one of those, or 0 for none.";
    NO_MODE = "Sm.NoInterpMode", "An element that is never rasterised has an interpolation mode.",
        "Vertex inputs, patch constants and pixel outputs have none.", "Set the mode to 0.";
    CONSTANT_MODE = "Sm.ConstantInterpMode", "A mesh shader's primitive output is interpolated.",
        "It has one value for the primitive.", "Set the mode to 1, constant.";
    NEEDS_REGISTER = "Meta.SemanticShouldBeAllocated", "An element has no register.",
        "It passes between stages in one. Usually the signature has run out of rows.", "Pack or drop elements.";
    NEEDS_NO_REGISTER = "Meta.SemanticShouldNotBeAllocated", "A system value has a register that it should not.",
        "It has a path of its own.", "Set its row and column to -1.";
    INDEX = "Meta.SemanticIndexMax", "A system value's semantic index is too high.",
        "There are 8 render targets, 2 sets of barycentrics, and one of most other values.", "Lower the index.";
    ROWS = "Meta.SystemValueRows", "A system value is an array.",
        "Only tessellation factors and clip and cull distances may be.", "Declare one value.";
    BARYCENTRICS_MODE = "Meta.BarycentricsInterpolation", "SV_Barycentrics is not interpolated.",
        "The weights are what interpolation yields.", "Remove nointerpolation.";
    BARYCENTRICS_SIZE = "Meta.BarycentricsFloat3", "SV_Barycentrics does not have three components.",
        "There is a weight for each corner.", "Declare it as float3.";
    STREAM = "Sm.StreamIndexRange", "An element is in a stream that does not exist.",
        "A geometry shader's output has four streams, and all else one.", "Lower the stream index.";
    POINT_STREAMS = "Sm.MultiStreamMustBePoint", "A geometry shader has several streams that are not points.",
        "The hardware assembles strips for one stream only.", "Use PointStream for all.";
    TARGET_ROW = "Sm.PSTargetIndexMatchesRow", "An SV_Target is not in the row of its index.",
        "The row selects the render target.", "Make them equal.";
    TARGET_COLUMN = "Sm.PSTargetCol0", "An SV_Target does not start at x.",
        "Render targets are not packed.", "Set its column to 0.";
}

/// The checks of one element.
struct Check<'a> {
    cx: &'a Context<'a>,
    entry: &'a Entry<'a>,
    element: &'a Element<'a>,
    signature: SignatureKind,
}

pub(super) fn check<'a>(cx: &'a Context<'a>, entry: &'a Entry<'a>, signature: SignatureKind, element: &'a Element<'a>) {
    let check = Check { cx, entry, element, signature };
    check.name();
    let is_allowed = check.presence();
    check.component_type();
    check.interpolation();
    check.stream();
    if element.kind == Kind::Target {
        check.target();
    } else if is_allowed && element.kind != Kind::Arbitrary {
        check.system_value();
    }
    let first = if element.is_allocated() { element.start_column as u32 } else { 0 };
    if element.columns.wrapping_add(first) > 4 {
        let (name, columns) = (element.name, element.columns);
        fail!(
            cx,
            element.field(cx, Field::Columns),
            OUT_OF_RANGE,
            "{name} takes {columns} columns from {first} on, of 4"
        );
    }
}

pub(super) fn check_fixed_interpolation(cx: &Context, entry: &Entry) {
    for signature in SignatureKind::ALL {
        let (rule, expected) = match (entry.stage, signature) {
            (ShaderKind::Mesh, SignatureKind::PatchConstant) => (&CONSTANT_MODE, InterpolationMode::Constant),
            (ShaderKind::Vertex, SignatureKind::Input)
            | (ShaderKind::Pixel, SignatureKind::Output)
            | (_, SignatureKind::PatchConstant) => (&NO_MODE, InterpolationMode::Undefined),
            _ => continue,
        };
        for element in entry.signature(signature).iter().filter(|element| element.interpolation != expected) {
            let (at, name, mode) = (element.field(cx, Field::Interpolation), element.name, element.interpolation);
            fail!(cx, at, rule, "the interpolation of {name} is {mode}, not {expected}");
        }
    }
}

impl Check<'_> {
    fn at(&self, field: Field) -> dxlens_base::Span {
        self.element.field(self.cx, field)
    }

    fn name(&self) {
        let Check { cx, element, .. } = *self;
        let (name, stated) = (element.name, &element.stated.name);
        if !(1..=64).contains(&name.len()) {
            fail!(cx, self.at(Field::Name), NAME_LENGTH, "the semantic has {} characters, outside 1 to 64", name.len());
        }
        if !name.eq_ignore_ascii_case(stated) && !name.eq_ignore_ascii_case(split_semantic(stated).0) {
            fail!(cx, self.at(Field::Name), NAME_KIND, "the element is named {stated}, but its kind is {name}");
            cx.findings.soften();
        }
    }

    /// Returns whether the element may be in this signature at all.
    fn presence(&self) -> bool {
        let Check { cx, element, .. } = *self;
        let (name, interpretation) = (element.name, element.interpretation());
        if matches!(interpretation, Interpretation::NA | Interpretation::NotInSig) {
            let (stage, signature) = (self.entry.stage.label().unwrap_or_default(), self.signature.label());
            fail!(
                cx,
                self.at(Field::Kind),
                NOT_ALLOWED,
                "{name} cannot be in the {signature} signature of a {stage} shader"
            );
            let points: Vec<_> = SigPoint::allowing(element.stated_kind).filter_map(SigPoint::label).collect();
            if interpretation == Interpretation::NotInSig {
                advise!(cx, "remove the element: the value is read with an operation of its own");
            } else if (1..=4).contains(&points.len()) {
                advise!(cx, "use it only as: {}", points.join(", "));
            }
            return false;
        }
        match (interpretation.is_packed(), element.is_allocated()) {
            (true, false) => fail!(cx, self.at(Field::Row), NEEDS_REGISTER, "{name} has no register"),
            (false, true) => {
                fail!(cx, self.at(Field::Row), NEEDS_NO_REGISTER, "{name} is in row {}, not -1", element.start_row)
            }
            _ => {}
        }
        true
    }

    fn component_type(&self) {
        use ComponentType as Type;
        let Check { cx, element, .. } = *self;
        let (name, ty, columns, at) =
            (element.name, element.component_type, element.columns, self.at(Field::ComponentType));
        let is_known = (Type::I1..=Type::UNormF64).contains(&ty);
        if !is_known {
            fail!(cx, at, COMPONENT_TYPE, "the components of {name} are {ty}");
        }
        let is_float = ty.is_float() && ty.bits() <= 32;
        let (fits, expected) = match element.kind {
            Kind::Position => (is_float && columns == 4, "float4"),
            Kind::Target => (!is_known || ty.bits() <= 32, "at most 32 bits wide"),
            Kind::Depth | Kind::DepthLessEqual | Kind::DepthGreaterEqual => (is_float && columns == 1, "float"),
            Kind::ClipDistance
            | Kind::CullDistance
            | Kind::TessFactor
            | Kind::InsideTessFactor
            | Kind::Barycentrics => (is_float, "made of float"),
            Kind::Coverage | Kind::InnerCoverage | Kind::OutputControlPointID => {
                (ty == Type::U32 && columns == 1, "uint")
            }
            Kind::IsFrontFace => (matches!(ty, Type::I32 | Type::U32) && columns == 1, "uint"),
            Kind::CullPrimitive => (ty == Type::I1 && columns == 1, "bool"),
            Kind::RenderTargetArrayIndex
            | Kind::ViewPortArrayIndex
            | Kind::VertexID
            | Kind::PrimitiveID
            | Kind::InstanceID
            | Kind::GSInstanceID
            | Kind::SampleIndex
            | Kind::StencilRef
            | Kind::ShadingRate => (matches!(ty, Type::U32 | Type::U16) && columns == 1, "uint"),
            Kind::Arbitrary | Kind::DomainLocation | Kind::Invalid => return,
            _ => return fail!(cx, self.at(Field::Kind), KIND, "{name} is never an element of a signature"),
        };
        if !fits {
            fail!(cx, at, SEMANTIC_TYPE, "{name} is {columns} of {ty}, but must be {expected}");
        }
    }

    fn interpolation(&self) {
        let Check { cx, element, .. } = *self;
        let (name, mode, at) = (element.name, element.interpolation, self.at(Field::Interpolation));
        if mode >= InterpolationMode::Invalid {
            fail!(cx, at, MODE, "the interpolation of {name} is {}, outside 0 to 7", mode.0);
        }
        if mode.is_linear() && (ComponentType::I1..=ComponentType::U64).contains(&element.component_type) {
            fail!(cx, at, INTEGER_MODE, "{name} is {}, but its interpolation is {mode}", element.component_type);
        }
        if element.kind == Kind::Barycentrics && !mode.is_linear() {
            fail!(cx, at, BARYCENTRICS_MODE, "the interpolation of {name} is {mode}, not a linear one");
        }
        if element.kind == Kind::Barycentrics && element.columns != 3 {
            fail!(cx, self.at(Field::Columns), BARYCENTRICS_SIZE, "{name} has {} components, not 3", element.columns);
        }
    }

    fn stream(&self) {
        let Check { cx, element, .. } = *self;
        let (name, stream, is_geometry) = (element.name, element.stream, cx.model.kind == ShaderKind::Geometry);
        let last = if is_geometry && self.signature == SignatureKind::Output { 3 } else { 0 };
        if stream > last {
            fail!(cx, self.at(Field::Extras), STREAM, "{name} is in stream {stream}, but the last is {last}");
        }
        let topology = self.entry.geometry.active_topology();
        if is_geometry && stream != 0 && topology != PrimitiveTopology::PointList {
            fail!(
                cx,
                self.at(Field::Extras),
                POINT_STREAMS,
                "{name} is in stream {stream}, but the topology is {topology}"
            );
        }
    }

    fn target(&self) {
        let Check { cx, element, .. } = *self;
        let rows = (0..).map(|offset| element.start_row.wrapping_add(offset));
        if let Some((index, row)) = element.indices.iter().zip(rows).find(|&(&index, row)| index != row as u32) {
            fail!(cx, self.at(Field::Row), TARGET_ROW, "SV_Target{index} is in row {row}");
        }
        if element.start_column != 0 {
            fail!(cx, self.at(Field::Column), TARGET_COLUMN, "SV_Target starts at column {}", element.start_column);
        }
        let end = (element.start_row as u32).wrapping_add(element.rows);
        if end > 8 {
            fail!(cx, self.at(Field::Row), INDEX, "SV_Target reaches index {}, but the last is 7", end - 1);
        }
    }

    fn system_value(&self) {
        let Check { cx, element, .. } = *self;
        if matches!(element.kind, Kind::ClipDistance | Kind::CullDistance) {
            return;
        }
        let (name, last) = (element.name, u32::from(element.kind == Kind::Barycentrics));
        if let Some(index) = element.indices.first().filter(|&&index| index > last) {
            fail!(cx, self.at(Field::Indices), INDEX, "{name} has index {index}, but the last is {last}");
        }
        if element.rows > 1 && !matches!(element.kind, Kind::TessFactor | Kind::InsideTessFactor) {
            fail!(cx, self.at(Field::Rows), ROWS, "{name} has {} rows, not 1", element.rows);
        }
    }
}
