//! Checks one stage's outputs against the next one's inputs, by D3D12's rules.

use dxlens_base::{Diagnostic, Diagnostics, Rule};
use dxlens_reflect::{Entry, SignatureElement, signature::mask_letters};
use dxlens_spec::{ComponentType, SemanticKind, ShaderKind, SignatureKind};
use rustc_hash::FxHashMap;

dxlens_base::rules! {
    STAGES = "Link.Stages",
    "The second shader cannot follow the first in a pipeline.",
    "The order is vertex, hull, domain, geometry, pixel, or amplification, mesh, pixel. Hull and domain go together.",
    "Give the earlier stage first, and check the entry points and profiles.";

    MISSING = "Link.MissingOutput",
    "A stage reads a value that the stage before it does not write.",
    "D3D12 refuses to create the pipeline, even if the code never uses the input.",
    "Add the output, or remove the input. Before a pixel shader, SV_Position is always needed.";

    REGISTER = "Link.Register",
    "A value is written to one register and read from another.",
    "Each stage packs its signature on its own, in the order of declaration. Equal semantics are not enough.",
    "Use one struct for both stages, or declare the inputs in the order of the outputs and leave out only the last.";

    TYPE = "Link.Type",
    "A value is read as another type, or with more components, than it is written with.",
    "Nothing converts values between stages, and D3D12 refuses to create the pipeline.",
    "Declare it with the same type in both stages.";

    SETTING = "Link.Setting",
    "Two stages disagree about control points, the tessellation domain or the payload.",
    "The second stage reads what the first one writes, so both must describe it alike.",
    "Use the same count, domain or payload struct in both.";
}

/// One row of a signature element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Port {
    /// The signature that it is in, and its position there.
    pub signature: SignatureKind,
    pub element: usize,
    pub register: Option<u32>,
    pub mask: u8,
}

/// A semantic and index, on either side or both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinkRow {
    /// `Input` for per-vertex values, or `PatchConstant`.
    pub signature: SignatureKind,
    pub semantic: String,
    pub index: u32,
    pub output: Option<Port>,
    pub input: Option<Port>,
    /// Why it does not link.
    pub problem: Option<String>,
}

/// The inputs in order, then the outputs that nothing reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linkage {
    pub rows: Vec<LinkRow>,
}

/// The stages link if this reports no error. Of a geometry shader's streams, 0 is taken to be rasterised.
pub fn link(producer: &Entry, consumer: &Entry, diagnostics: &mut Diagnostics) -> Linkage {
    let mut linker = Linker { producer, consumer, diagnostics, rows: Vec::new() };
    if !follows(producer.stage, consumer.stage) {
        let message = format!("a {} shader cannot follow a {} shader", stage(consumer), stage(producer));
        let error = Diagnostic::error(&STAGES, consumer.span, message);
        let is_reversed = follows(consumer.stage, producer.stage);
        linker.diagnostics.push(if is_reversed { error.with_fix("give the two the other way round") } else { error });
        return Linkage::default();
    }
    linker.settings();
    if producer.stage == ShaderKind::Mesh {
        linker.signature(&[SignatureKind::Output, SignatureKind::PatchConstant], SignatureKind::Input);
    } else {
        linker.signature(&[SignatureKind::Output], SignatureKind::Input);
    }
    if producer.stage == ShaderKind::Hull {
        linker.signature(&[SignatureKind::PatchConstant], SignatureKind::PatchConstant);
    }
    linker.position();
    Linkage { rows: linker.rows }
}

fn follows(first: ShaderKind, second: ShaderKind) -> bool {
    use ShaderKind as K;
    matches!(
        (first, second),
        (K::Vertex, K::Hull)
            | (K::Hull, K::Domain)
            | (K::Vertex | K::Domain, K::Geometry)
            | (K::Vertex | K::Domain | K::Geometry | K::Mesh, K::Pixel)
            | (K::Amplification, K::Mesh)
    )
}

fn stage(entry: &Entry) -> &'static str {
    entry.stage.label().unwrap_or("unknown")
}

#[derive(Clone, Copy)]
struct End<'a> {
    element: &'a SignatureElement,
    index: u32,
    port: Port,
}

impl End<'_> {
    fn key(&self) -> (String, u32) {
        (self.element.name.to_ascii_uppercase(), self.index)
    }

    fn place(&self) -> String {
        format!("register {}.{}", self.port.register.unwrap_or(0), mask_letters(self.port.mask))
    }
}

/// The type that a value has between stages, and in a container's signatures: a `bool` travels as a `uint`.
pub(crate) fn wire_type(element: &SignatureElement) -> ComponentType {
    match element.component_type {
        ComponentType::I1 => ComponentType::U32,
        other => other.without_norm(),
    }
}

fn ends(entry: &Entry, signature: SignatureKind) -> Vec<End<'_>> {
    let mut ends = Vec::new();
    for (position, element) in entry.signatures.get(signature).iter().enumerate().filter(|(_, each)| each.stream == 0) {
        ends.extend(element.row_entries().map(|(index, register)| End {
            element,
            index,
            port: Port { signature, element: position, register, mask: element.mask() },
        }));
    }
    ends
}

struct Linker<'a> {
    producer: &'a Entry,
    consumer: &'a Entry,
    diagnostics: &'a mut Diagnostics,
    rows: Vec<LinkRow>,
}

impl Linker<'_> {
    fn settings(&mut self) {
        let (a, b) = (self.producer, self.consumer);
        let text = |number: Option<u32>| number.map(|number| number.to_string());
        let domain = |entry: &Entry| entry.domain.and_then(|domain| domain.label()).map(String::from);
        let settings = match a.stage {
            ShaderKind::Hull => vec![
                (
                    "the number of control points",
                    text(a.output_control_points),
                    text(b.input_control_points.filter(|n| *n > 0)),
                ),
                ("the domain", domain(a), domain(b)),
            ],
            ShaderKind::Amplification => {
                vec![("the payload's size", text(a.payload_size), text(b.payload_size.filter(|n| *n > 0)))]
            }
            _ => Vec::new(),
        };
        for (what, given, taken) in settings {
            if let Some((given, taken)) = given.zip(taken).filter(|(given, taken)| given != taken) {
                let message =
                    format!("{what} is {given} in the {} shader but {taken} in the {} shader", stage(a), stage(b));
                self.diagnostics.error(&SETTING, b.span, message);
            }
        }
    }

    fn position(&mut self) {
        let is_position = |element: &SignatureElement| element.kind == SemanticKind::Position && element.stream == 0;
        // If the pixel shader reads it, its own row has said so.
        let mut elements = self.producer.signatures.output.iter().chain(&self.consumer.signatures.input);
        if self.consumer.stage == ShaderKind::Pixel && !elements.any(is_position) {
            let message =
                format!("the {} shader writes no SV_Position, which the rasteriser needs", stage(self.producer));
            self.diagnostics.error(&MISSING, self.consumer.span, message);
        }
    }

    fn signature(&mut self, from: &[SignatureKind], to: SignatureKind) {
        let outputs: Vec<End> = from.iter().flat_map(|kind| ends(self.producer, *kind)).collect();
        let by_semantic: FxHashMap<(String, u32), usize> = outputs.iter().map(End::key).zip(0..).collect();
        let mut is_read = vec![false; outputs.len()];
        let row = |end: End| LinkRow {
            signature: to,
            semantic: end.element.name.clone(),
            index: end.index,
            output: None,
            input: None,
            problem: None,
        };
        for input in ends(self.consumer, to) {
            let output = by_semantic.get(&input.key()).map(|&position| {
                is_read[position] = true;
                outputs[position]
            });
            let problem = self.problem(output, input).map(|(rule, problem)| {
                let message = format!("{}{} {problem}", input.element.name, input.index);
                self.diagnostics.error(rule, input.element.span.or(self.consumer.span), &message);
                message
            });
            self.rows.push(LinkRow {
                output: output.map(|end| end.port),
                input: Some(input.port),
                problem,
                ..row(input)
            });
        }
        let unread = outputs.iter().zip(is_read).filter(|(_, is_read)| !is_read);
        self.rows.extend(unread.map(|(&output, _)| LinkRow { output: Some(output.port), ..row(output) }));
    }

    /// Whether the pipeline supplies an input that the stage before does not write.
    fn is_supplied(&self, input: End) -> bool {
        use SemanticKind as S;
        match input.element.kind {
            S::PrimitiveID => !matches!(self.producer.stage, ShaderKind::Geometry | ShaderKind::Mesh),
            S::IsFrontFace | S::SampleIndex | S::Coverage | S::InnerCoverage | S::Barycentrics | S::ViewID => true,
            S::ShadingRate | S::RenderTargetArrayIndex | S::ViewPortArrayIndex => {
                self.consumer.stage == ShaderKind::Pixel
            }
            _ => false,
        }
    }

    fn problem(&self, output: Option<End>, input: End) -> Option<(&'static Rule, String)> {
        let (writer, reader) = (stage(self.producer), stage(self.consumer));
        let Some(output) = output else {
            let message = format!("is read by the {reader} shader, but the {writer} shader does not write it");
            return (!self.is_supplied(input)).then_some((&MISSING, message));
        };
        let contrast = |written, read| {
            format!("is written {written} by the {writer} shader, but read {read} by the {reader} shader")
        };
        let start = |end: End| end.port.register.map(|register| (register, end.port.mask.trailing_zeros()));
        // A mesh shader's outputs are matched by semantic alone.
        let by_register = self.producer.stage != ShaderKind::Mesh;
        if by_register && start(output).zip(start(input)).is_some_and(|(written, read)| written != read) {
            return Some((&REGISTER, contrast(format!("to {}", output.place()), format!("from {}", input.place()))));
        }
        let typed =
            |end: End| format!("as {} x {}", end.element.columns, wire_type(end.element).label().unwrap_or("unknown"));
        let differs =
            wire_type(output.element) != wire_type(input.element) || output.element.columns < input.element.columns;
        differs.then(|| (&TYPE, contrast(typed(output), typed(input))))
    }
}
