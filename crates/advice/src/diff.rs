//! What changed between two interfaces, matched by name.

use crate::link::wire_type;
use dxlens_base::Span;
use dxlens_reflect::{Buffer, Entry, Interface, Resource, RootSignature, Type, layout, root, signature::mask_letters};
use dxlens_spec::{ComponentType, SignatureKind};
use rustc_hash::FxHashMap;
use std::fmt::Display;

/// Something that was added, removed or changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// `shader`, `layout`, `binding`, `signature` or `root signature`.
    pub topic: &'static str,
    /// `Frame.lights[0].colour`, `albedo`, `input TEXCOORD0`.
    pub path: String,
    /// `None` if it was added.
    pub before: Option<String>,
    /// `None` if it was removed.
    pub after: Option<String>,
    /// Where it is declared in each input.
    pub spans: [Span; 2],
}

/// The changes in the order of `before`, then the additions. What either side does not know is not compared.
pub fn diff(before: &Interface, after: &Interface) -> Vec<Change> {
    let by_entry_name = before.entry().is_none() || after.entry().is_none();
    let [before, after] = [before, after].map(|interface| Facts::of(interface, by_entry_name));
    // Several facts may share a path; they pair up in order.
    let mut positions: FxHashMap<(&str, &str), Vec<usize>> = FxHashMap::default();
    for (index, fact) in after.iter().enumerate().rev() {
        positions.entry((fact.topic, &fact.path)).or_default().push(index);
    }
    let mut is_paired = vec![false; after.len()];
    let mut changes = Vec::new();
    for old in &before {
        let index = positions.get_mut(&(old.topic, &old.path)).and_then(Vec::pop);
        let new = index.map(|index| {
            is_paired[index] = true;
            &after[index]
        });
        changes.extend(change(Some(old), new));
    }
    changes.extend(
        after.iter().zip(is_paired).filter(|(_, paired)| !paired).filter_map(|(new, _)| change(None, Some(new))),
    );
    changes
}

fn change(old: Option<&Fact>, new: Option<&Fact>) -> Option<Change> {
    let any = old.or(new)?;
    let is_changed = match (old, new) {
        (Some(old), Some(new)) => old.parts.iter().zip(&new.parts).any(|(a, b)| a.is_some() && b.is_some() && a != b),
        _ => any.parts.iter().any(Option::is_some),
    };
    let text = |fact: &Fact| fact.parts.iter().flatten().map(String::as_str).collect::<Vec<_>>().join(", ");
    let spans = [old, new].map(|fact| fact.map_or(Span::NONE, |fact| fact.span));
    is_changed.then(|| Change {
        topic: any.topic,
        path: any.path.clone(),
        before: old.map(text),
        after: new.map(text),
        spans,
    })
}

struct Fact {
    topic: &'static str,
    path: String,
    /// Phrases in a fixed order, each `None` if it is not known.
    parts: Vec<Option<String>>,
    span: Span,
}

fn phrase(label: &str, value: Option<impl Display>) -> Option<String> {
    value.map(|value| format!("{label}{value}"))
}

struct Facts(Vec<Fact>);

impl Facts {
    fn of(interface: &Interface, by_entry_name: bool) -> Vec<Fact> {
        let mut facts = Facts(Vec::new());
        facts.add("shader", "profile".into(), vec![phrase("", interface.model)], Span::NONE);
        facts.add("shader", "features".into(), vec![phrase("", interface.features)], Span::NONE);
        interface.entries.iter().for_each(|entry| facts.entry(entry, by_entry_name));
        interface.buffers.iter().for_each(|buffer| facts.buffer(buffer));
        interface.resources.iter().for_each(|resource| facts.resource(resource));
        interface.root_signature.iter().for_each(|signature| facts.root_signature("", signature));
        for named in &interface.named_root_signatures {
            facts.root_signature(&format!("{} ", named.name), &named.signature);
        }
        facts.0
    }

    fn add(&mut self, topic: &'static str, path: String, parts: Vec<Option<String>>, span: Span) {
        self.0.push(Fact { topic, path, parts, span });
    }

    fn entry(&mut self, entry: &Entry, by_name: bool) {
        let name = if by_name { &entry.name } else { "entry point" };
        let parts = vec![
            phrase("", entry.stage.label()),
            entry.threads.map(|[x, y, z]| format!("{x} x {y} x {z} threads")),
            phrase("input control points ", entry.input_control_points),
            phrase("output control points ", entry.output_control_points),
            phrase("domain ", entry.domain),
            phrase("most vertices ", entry.max_vertices),
            phrase("most primitives ", entry.max_primitives),
            phrase("payload bytes ", entry.payload_size),
        ];
        self.add("shader", name.into(), parts, entry.span);
        let prefix = if by_name { format!("{name} ") } else { String::new() };
        for kind in SignatureKind::ALL {
            for element in entry.signatures.get(kind) {
                for (index, register) in element.row_entries() {
                    let place = register.map_or("no register".into(), |row| format!("register {row}"));
                    let parts = vec![
                        Some(format!("{place}, {}", mask_letters(element.mask()))),
                        phrase("", wire_type(element).label()),
                        phrase("", element.interpolation.label().filter(|label| !label.is_empty())),
                    ];
                    let stream = phrase(" of stream ", Some(element.stream).filter(|stream| *stream > 0));
                    let semantic = element.name.to_ascii_uppercase();
                    let path = format!("{prefix}{} {semantic}{index}{}", kind.label(), stream.unwrap_or_default());
                    self.add("signature", path, parts, element.span);
                }
            }
        }
    }

    fn buffer(&mut self, buffer: &Buffer) {
        self.add("layout", buffer.name.clone(), vec![phrase("size ", buffer.padded_size())], buffer.span);
        for layout::Entry { member, path, offset, .. } in layout::entries(buffer) {
            let parts = vec![
                (!matches!(member.ty.innermost(), Type::Unknown(_))).then(|| member.ty.to_string()),
                phrase("offset ", offset),
                phrase("size ", member.size),
                member.bits.map(|bits| format!("{} bits from bit {}", bits.width, bits.first)),
            ];
            self.add("layout", format!("{}.{path}", buffer.name), parts, member.span);
        }
    }

    fn resource(&mut self, resource: &Resource) {
        let binding = resource.binding.to_string();
        let path = if resource.name.is_empty() { &binding } else { &resource.name }.clone();
        // DXIL declares 64-bit elements as pairs of `u32`.
        let element =
            resource.element_type.map(|element| if element.bits() == 64 { ComponentType::U32 } else { element });
        let format = element.and_then(ComponentType::label);
        let parts = vec![Some(binding), phrase("", Some(resource.kind)), phrase("", format)];
        self.add("binding", path, parts, resource.span);
    }

    fn root_signature(&mut self, prefix: &str, signature: &RootSignature) {
        let mut add = |path: &str, text, span| self.add("root signature", format!("{prefix}{path}"), vec![text], span);
        add("version", phrase("", signature.version.value.label()), signature.span);
        add("flags", phrase("", Some(signature.flags.value)), signature.flags.span);
        let parameters = (0..signature.parameters.len()).map(root::Origin::Parameter);
        let origins = parameters.chain((0..signature.samplers.len()).map(root::Origin::Sampler));
        let elements = root::hlsl_elements(signature).into_iter().skip((!signature.flags.value.is_empty()).into());
        for (origin, (text, span)) in origins.zip(elements) {
            add(&origin.to_string(), Some(text), span);
        }
    }
}
