//! An entry point's three signatures.

use dxlens_reflect::signature::{self, MAX_ROWS, Packing};
use dxlens_reflect::{Entry, SignatureElement};
use dxlens_spec::{
    InputPrimitive, InterpolationMode, Interpretation, PrimitiveTopology, SemanticKind, ShaderKind, SigPoint,
    SignatureKind, Version, split_semantic,
};
use rustc_hash::FxHashMap;

use super::flatten::{self, Leaf, Port};
use super::{PARAMETER, system_value};
use crate::builtin::Object;
use crate::declare::{FunctionId, Length, Program, Ty, TypeId, Types};
use crate::symbol::word;
use crate::token::Extent;

dxlens_base::rules! {
    NO_SEMANTIC = "Hlsl.MissingSemantic",
    "An input or output of an entry point has no semantic.",
    "Stages and the input layout are matched by semantic, not by name.",
    "Add one after the name, as in `float2 uv : TEXCOORD0`.";
    WRONG_POINT = "Hlsl.SemanticNotAllowed",
    "A semantic is used where it has no meaning.",
    "Each system value exists only at some signature points, and some only in later shader models.",
    "Move it to a point that the message names, or pass the value on under a name of your own.";
    DUPLICATE = "Hlsl.DuplicateSemantic",
    "Two values in one signature have the same semantic and index.",
    "The next stage could not tell them apart. An array or matrix takes one index for each row.",
    "Give the later one an index past all rows of the earlier one.";
    FULL = "Hlsl.SignatureFull",
    "A signature needs more registers than there are.",
    "A signature has 32 registers of four components, and values that are interpolated differently cannot share one.",
    "Pass fewer values, pack small ones together, or read them from a buffer.";
}

const PRIMITIVES: [(crate::symbol::Symbol, InputPrimitive); 5] = [
    (word::POINT, InputPrimitive::Point),
    (word::LINE, InputPrimitive::Line),
    (word::TRIANGLE, InputPrimitive::Triangle),
    (word::LINEADJ, InputPrimitive::LineWithAdjacency),
    (word::TRIANGLEADJ, InputPrimitive::TriangleWithAdjacency),
];

struct Builder<'a, 'p> {
    program: &'p mut Program<'a>,
    entry: &'p mut Entry,
    model: Version,
    in_patch_function: bool,
    streams: u32,
    /// How many planes `[clipplanes]` names, until their distances have been added.
    clip_planes: u32,
    /// By signature, stream, name in upper case and index: where it was first used.
    taken: FxHashMap<(SignatureKind, u32, String, u32), Extent>,
    /// For each signature, how many elements come before the first unknown one.
    known: [Option<usize>; 3],
}

pub fn build(
    program: &mut Program<'_>,
    function: FunctionId,
    patch_function: Option<FunctionId>,
    entry: &mut Entry,
    model: Version,
) {
    let at = program.functions[function].syntax.declarator.name.at();
    let clip_planes =
        program.attribute(function, "clipplanes").map_or(0, |planes| planes.arguments.end - planes.arguments.start);
    let mut builder = Builder {
        program,
        entry,
        clip_planes,
        model,
        in_patch_function: false,
        streams: 0,
        taken: FxHashMap::default(),
        known: [None; 3],
    };
    if builder.entry.stage.prefix().is_none() {
        return builder.ray_sizes(function);
    }
    for id in [function].into_iter().chain(patch_function) {
        Port::all(builder.program, id).iter().for_each(|port| builder.add_port(port));
        builder.check_coverage(at);
        builder.in_patch_function = true;
        builder.taken.retain(|key, _| key.0 != SignatureKind::Input || !key.2.starts_with("SV_"));
    }
    SignatureKind::ALL.into_iter().for_each(|kind| builder.pack(kind, at));
    if builder.known == [None; 3] {
        system_value::check_stage(builder.program, builder.entry, at);
    }
}

impl Builder<'_, '_> {
    fn size_of(&mut self, ty: TypeId) -> Option<u32> {
        self.program.size_of(ty)?.integer()?.try_into().ok()
    }

    fn ray_sizes(&mut self, function: FunctionId) {
        let ports = Port::all(self.program, function);
        if self.entry.stage.is_ray_tracing() {
            self.entry.payload_size = ports.first().and_then(|port| self.size_of(port.ty));
            self.entry.attribute_size = ports.get(1).and_then(|port| self.size_of(port.ty));
        }
    }

    fn check_coverage(&mut self, at: Extent) {
        let takes = |name: &str| self.taken.contains_key(&(SignatureKind::Input, 0, name.to_owned(), 0));
        if takes("SV_COVERAGE") && takes("SV_INNERCOVERAGE") {
            self.program.error(
                &PARAMETER,
                at,
                "a pixel shader can read SV_Coverage or SV_InnerCoverage, but not both".to_owned(),
            );
        }
    }

    fn misfit(&mut self, port: &Port<'_>, what: &str) {
        let subject = if port.name == "return" { "the result".to_owned() } else { format!("`{}`", port.name) };
        let stage = self.entry.stage.label().unwrap_or_default();
        self.program.error(&PARAMETER, port.at, format!("{subject} {what} in a {stage} shader"));
    }

    fn add_port(&mut self, port: &Port<'_>) {
        let modifiers = port.modifiers;
        if let Ty::Object(object) = self.program.types[port.ty] {
            return self.add_object(port, object.object, object.element.unwrap_or(Types::UNKNOWN), object.count);
        }
        let primitive = PRIMITIVES.iter().find(|entry| modifiers.has(entry.0)).map(|entry| entry.1);
        let is_mesh_array =
            [word::VERTICES, word::PRIMITIVES, word::INDICES].iter().any(|&keyword| modifiers.has(keyword));
        match self.entry.stage {
            ShaderKind::Geometry if primitive.is_some() => self.add_vertices(port, primitive),
            ShaderKind::Mesh if is_mesh_array => self.add_mesh_array(port),
            ShaderKind::Mesh if modifiers.has(word::PAYLOAD) => self.entry.payload_size = self.size_of(port.ty),
            _ => {
                for (is_output, applies) in [(true, modifiers.is_output()), (false, modifiers.is_input())] {
                    match self.plain_point(is_output) {
                        _ if !applies => {}
                        Some(point) => self.add_values(port, port.ty, point, 0),
                        None if self.program.components(port.ty) == 0 => {}
                        None => self.misfit(port, "cannot be an output"),
                    }
                }
            }
        }
    }

    /// The point of a parameter that is no patch, stream or mesh array.
    fn plain_point(&self, is_output: bool) -> Option<SigPoint> {
        use SigPoint as P;
        let (input, output) = match self.entry.stage {
            ShaderKind::Vertex => (P::VSIn, Some(P::VSOut)),
            ShaderKind::Hull if self.in_patch_function => (P::PCIn, Some(P::PCOut)),
            ShaderKind::Hull => (P::HSIn, Some(P::HSCPOut)),
            ShaderKind::Domain => (P::DSIn, Some(P::DSOut)),
            ShaderKind::Geometry => (P::GSIn, None),
            ShaderKind::Pixel => (P::PSIn, Some(P::PSOut)),
            ShaderKind::Mesh => (P::MSIn, None),
            ShaderKind::Amplification => (P::ASIn, None),
            _ => (P::CSIn, None),
        };
        if is_output { output } else { Some(input) }
    }

    fn add_object(&mut self, port: &Port<'_>, object: Object, element: TypeId, count: Option<u32>) {
        let point = match (object, self.entry.stage) {
            (Object::InputPatch, ShaderKind::Hull) => SigPoint::HSCPIn,
            (Object::OutputPatch, ShaderKind::Hull) if self.in_patch_function => SigPoint::HSCPOut,
            (Object::InputPatch | Object::OutputPatch, ShaderKind::Domain) => SigPoint::DSCPIn,
            (Object::InputPatch, ShaderKind::Geometry) => {
                self.entry.input_primitive = count.map(InputPrimitive::patch);
                SigPoint::GSVIn
            }
            (Object::Stream, ShaderKind::Geometry) => return self.add_stream(port, element),
            _ => return self.misfit(port, "has a type that cannot be a parameter"),
        };
        if matches!(point, SigPoint::HSCPIn | SigPoint::DSCPIn) {
            self.entry.input_control_points = self.entry.input_control_points.or(count);
        }
        if port.modifiers.is_output() {
            self.misfit(port, "is a patch, which cannot be an output");
        }
        self.add_values(port, element, point, 0);
    }

    fn add_stream(&mut self, port: &Port<'_>, element: TypeId) {
        let topology = match self.program.type_name(port.ty).as_bytes()[0] {
            b'P' => PrimitiveTopology::PointList,
            b'L' => PrimitiveTopology::LineStrip,
            _ => PrimitiveTopology::TriangleStrip,
        };
        let first = *self.entry.output_topology.get_or_insert(topology);
        if !(port.modifiers.is_input() && port.modifiers.is_output()) {
            self.misfit(port, "is a stream, which has to be `inout`");
        } else if self.streams > 0 && [first, topology] != [PrimitiveTopology::PointList; 2] || self.streams == 4 {
            return self.misfit(port, "is one stream too many: there is one, or up to four of points");
        }
        self.add_values(port, element, SigPoint::GSOut, self.streams);
        self.streams += 1;
    }

    /// The element type and length of a port that has to be an array.
    fn array(&mut self, port: &Port<'_>) -> (TypeId, Option<u32>) {
        match self.program.types[port.ty] {
            Ty::Array(element, Length::Known(count)) => return (element, Some(count)),
            Ty::Array(element, Length::Unknown) => return (element, None),
            Ty::Unknown(_) => {}
            _ => self.misfit(port, "has to be an array with a size"),
        }
        (Types::UNKNOWN, None)
    }

    fn add_vertices(&mut self, port: &Port<'_>, primitive: Option<InputPrimitive>) {
        let (element, count) = self.array(port);
        let wanted = primitive.and_then(InputPrimitive::vertex_count);
        if count.is_some() && count != wanted {
            self.misfit(port, &format!("needs {} vertices for its primitive", wanted.unwrap_or(0)));
        }
        self.entry.input_primitive = primitive;
        self.add_values(port, element, SigPoint::GSVIn, 0);
    }

    fn add_mesh_array(&mut self, port: &Port<'_>) {
        let (element, count) = self.array(port);
        let is_vertices = port.modifiers.has(word::VERTICES);
        let limit = if is_vertices { &mut self.entry.max_vertices } else { &mut self.entry.max_primitives };
        let earlier = std::mem::replace(limit, count);
        if count > Some(256) {
            self.misfit(port, "can have at most 256 elements");
        } else if earlier.zip(count).is_some_and(|(earlier, count)| earlier != count) {
            self.misfit(port, "needs as many elements as the other array of primitives or indices");
        }
        if !port.modifiers.has(word::INDICES) {
            self.add_values(port, element, if is_vertices { SigPoint::MSOut } else { SigPoint::MSPOut }, 0);
        }
    }

    fn add_values(&mut self, port: &Port<'_>, ty: TypeId, point: SigPoint, stream: u32) {
        let Ok(leaves) = flatten::leaves(self.program, port, ty) else {
            return self.program.error(
                &FULL,
                port.at,
                format!("`{}` is far larger than the {MAX_ROWS} registers of a signature", port.name),
            );
        };
        for leaf in leaves {
            let Some(element) = self.element(&leaf, point, stream) else { continue };
            let at = leaf.semantic.map_or(leaf.at, |semantic| semantic.at());
            match element.kind {
                // Each render target is an element of its own.
                SemanticKind::Target => {
                    for &index in &element.indices {
                        self.add_element(
                            SignatureElement { indices: vec![index], rows: 1, ..element.clone() },
                            point,
                            at,
                        );
                    }
                }
                SemanticKind::Position if point == SigPoint::VSOut => {
                    self.add_element(element.clone(), point, at);
                    self.add_clip_distances(&element, at);
                }
                _ => self.add_element(element, point, at),
            }
        }
    }

    fn add_clip_distances(&mut self, position: &SignatureElement, at: Extent) {
        let planes = std::mem::take(&mut self.clip_planes).min(8);
        for index in 0..planes {
            let (name, kind, interpolation) =
                ("SV_ClipDistance".to_owned(), SemanticKind::ClipDistance, InterpolationMode::Linear);

            let distances =
                SignatureElement { name, kind, interpolation, columns: 1, indices: vec![index], ..position.clone() };
            self.add_element(distances, SigPoint::VSOut, at);
        }
    }

    fn element(&mut self, leaf: &Leaf, point: SigPoint, stream: u32) -> Option<SignatureElement> {
        let Some(numeric) = self.program.types.as_numeric(leaf.ty) else {
            if self.program.types.is_unknown(leaf.ty) {
                let kind = point.signature();
                self.known[kind as usize].get_or_insert(self.entry.signatures.get(kind).len());
            } else {
                self.program.error(
                    &PARAMETER,
                    leaf.at,
                    format!("`{}` is an object, which cannot pass between stages", leaf.path),
                );
            }
            return None;
        };
        let Some(semantic) = leaf.semantic else {
            self.program.error(
                &NO_SEMANTIC,
                leaf.at,
                format!("`{}` is a {}, and needs a semantic", leaf.path, point.label().unwrap_or_default()),
            );
            return None;
        };
        let mut name = split_semantic(self.program.text(semantic.symbol)).0;
        if self.program.options.dx9_compatible {
            name = system_value::modern_name(name, point);
        }
        let kind = SemanticKind::of(name);
        let interpretation = point.interpret(kind, self.model);
        if interpretation == Interpretation::NA {
            // A macro of a missing include can look like a semantic.
            if kind != SemanticKind::Arbitrary || !self.program.tokens.follows_gap(semantic.token) {
                self.program.error(&WRONG_POINT, semantic.at(), not_allowed(name, kind, point, self.model));
            }
            return None;
        }
        let mut element = SignatureElement {
            name: kind
                .label()
                .filter(|_| kind != SemanticKind::Arbitrary && interpretation != Interpretation::Arb)
                .unwrap_or(name)
                .to_owned(),
            span: self.program.tokens.span(leaf.at),
            variable: leaf.path.clone(),
            kind: if interpretation == Interpretation::Arb { SemanticKind::Arbitrary } else { kind },
            rows: leaf.indices.len() as u32,
            indices: leaf.indices.clone(),
            component_type: crate::bindings::component_type(numeric),
            columns: flatten::extent(self.program, numeric).1,
            stream,
            ..SignatureElement::default()
        };
        element.interpolation = system_value::interpolation(self.program, leaf, &element, point);
        system_value::check_element(self.program, leaf, &element, interpretation);
        Some(element)
    }

    fn add_element(&mut self, element: SignatureElement, point: SigPoint, at: Extent) {
        let kind = point.signature();
        let is_shared = self.in_patch_function && matches!(point, SigPoint::HSCPIn | SigPoint::HSCPOut);
        if is_shared {
            let is_same = |other: &SignatureElement| {
                other.name.eq_ignore_ascii_case(&element.name) && other.indices.first() == element.indices.first()
            };
            if !self.entry.signatures.get(kind).iter().take(MAX_ROWS as usize * 4).any(is_same)
                && self.known[kind as usize].is_none()
            {
                let message = format!(
                    "the patch constant function reads {}, which is not a {}",
                    element.name,
                    point.label().unwrap_or_default()
                );
                self.program.error(&PARAMETER, at, message);
            }
            return;
        }
        for &index in &element.indices {
            if let Some(earlier) =
                self.taken.insert((kind, element.stream, element.name.to_ascii_uppercase(), index), at)
            {
                let error = self.program.tokens.error(
                    &DUPLICATE,
                    at,
                    format!("{}{index} is in the {} signature twice", element.name, kind.label()),
                );
                return self.program.report(error.with_note(self.program.tokens.span(earlier), "its other use"));
            }
        }
        if point.interpret(element.kind, self.model) != Interpretation::NotInSig {
            let elements = self.entry.signatures.get_mut(kind);
            elements.push(SignatureElement { id: elements.len() as u32, ..element });
        }
    }

    fn pack(&mut self, kind: SignatureKind, at: Extent) {
        let Some(point) = SigPoint::of(self.entry.stage, kind) else { return };
        let options = self.program.options;
        let packing = if options.pack_optimized { Packing::Optimized } else { Packing::PrefixStable };
        let elements = self.entry.signatures.get_mut(kind);
        // Only prefix-stable packing places what comes before an unknown element.
        let known =
            self.known[kind as usize].map_or(elements.len(), |known| if options.pack_optimized { 0 } else { known });
        if !signature::pack(&mut elements[..known], point, packing, options.native_16bit) {
            let misfit = elements
                .iter()
                .find(|element| element.location.is_none_or(|place| place.row + element.rows > MAX_ROWS));
            let culprit = misfit.map_or(String::new(), |element| format!(": `{}` finds no room", element.variable));
            self.program.error(
                &FULL,
                at,
                format!("the {} signature does not fit in {MAX_ROWS} registers{culprit}", kind.label()),
            );
        }
    }
}

fn not_allowed(name: &str, kind: SemanticKind, point: SigPoint, model: Version) -> String {
    let (place, (interpretation, since)) = (point.label().unwrap_or_default(), point.entry(kind));
    if kind == SemanticKind::Invalid {
        return format!("{name} is not a system value, and other semantics may not start with SV_");
    }
    if interpretation != Interpretation::NA {
        return format!("{name} as a {place} needs shader model {since}, not {model}");
    }
    if kind == SemanticKind::Arbitrary {
        let allowed = SemanticKind::all().filter(|&kind| point.interpret(kind, model) != Interpretation::NA);
        let allowed: Vec<&str> = allowed.filter_map(SemanticKind::label).collect();
        return format!("{name} cannot be a {place}, which has to be one of {}", allowed.join(", "));
    }
    let points: Vec<String> = SigPoint::allowing(kind)
        .map(|point| format!("{} ({})", point.label().unwrap_or_default(), point.name().unwrap_or_default()))
        .collect();
    format!("{name} cannot be a {place}; it is allowed as {}", points.join(", "))
}
