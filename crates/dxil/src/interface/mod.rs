//! Reflection: the [`Interface`] of a module or a container.

mod buffers;
mod comments;
mod names;

use std::borrow::Cow;

use dxlens_base::{Diagnostic, Diagnostics, Span};
use dxlens_container::{Damage, root_signature};
use dxlens_ir::Module;
use dxlens_reflect::{
    self as reflect, Assignment, Binding, Count, Entry, Interface, NamedRootSignature, RootSignature, SignatureElement,
};
use dxlens_spec::{ComponentType, ResourceClass, ResourceKind, ShaderKind, SignatureKind};

use crate::metadata::{Blob, DxilMetadata, EntryPoint, Resource, SubobjectKind, unmangled};
use crate::{Programs, ResourceProperties, Shader};

/// The interface of a module. `listing` is the text that it was parsed from, at offset 0 of the source map: where the
/// compiler has stripped names and layouts from the metadata, they are taken from the comments at its start.
pub fn of_shader(shader: &Shader, listing: Option<&str>, diagnostics: &mut Diagnostics) -> Interface {
    let mut metadata = Cow::Borrowed(&shader.metadata);
    if let Some(text) = listing {
        comments::complete(&shader.module, metadata.to_mut(), text);
    }
    describe(&shader.module, &metadata, true, diagnostics)
}

/// The interface of a container: what its modules say, or else `from_parts`. Nothing in it has a span.
pub fn of_container(from_parts: Interface, programs: &Programs, diagnostics: &mut Diagnostics) -> Interface {
    let Some(shader) = programs.most_reflective().filter(|shader| !shader.metadata.is_malformed()) else {
        return from_parts;
    };
    let mut interface = describe(&shader.module, &shader.metadata, false, diagnostics);
    // That of `STAT` is always 0.0.
    interface.validator_version = programs.code.as_ref().and_then(|code| code.metadata.validator_version);
    interface.features = from_parts.features.or(interface.features);
    interface.root_signature = from_parts.root_signature.or(interface.root_signature);
    interface.named_root_signatures.extend(from_parts.named_root_signatures);
    interface
}

fn describe(module: &Module, metadata: &DxilMetadata, has_spans: bool, diagnostics: &mut Diagnostics) -> Interface {
    let span = |span| if has_spans { span } else { Span::NONE };
    let mut interface = Interface {
        model: Some(metadata.model).filter(|model| model.kind != ShaderKind::Invalid),
        validator_version: metadata.validator_version,
        native_16bit: metadata.native_16bit(),
        features: metadata.node.map(|_| metadata.flags.features()),
        entries: entries(metadata),
        resources: metadata
            .resources
            .iter()
            .map(|record| resource(module, metadata, record, span(record.span)))
            .collect(),
        buffers: buffers::buffers(module, metadata, has_spans),
        ..Interface::default()
    };
    reflect::layout::lay_out(&mut interface.buffers, diagnostics);
    if !has_spans {
        forget_spans(&mut interface.entries);
    }
    let mut read = |bytes: &[u8], at: Span| read_root_signature(bytes, span(at), diagnostics);
    interface.root_signature = metadata.root_signature.as_ref().and_then(|blob| read(&blob.bytes, blob.span));
    for (name, bytes, at) in library_root_signatures(metadata) {
        let named = read(bytes, at).map(|signature| NamedRootSignature { name: name.to_owned(), signature });
        interface.named_root_signatures.extend(named);
    }
    interface
}

fn read_root_signature(bytes: &[u8], span: Span, diagnostics: &mut Diagnostics) -> Option<RootSignature> {
    let report = |damage: Damage| diagnostics.push(Diagnostic { place: span.into(), ..damage.diagnostic() });
    root_signature::read(bytes).map_err(report).ok().map(|signature| RootSignature { span, ..signature })
}

/// Those of entry points, and then those that are subobjects.
fn library_root_signatures(metadata: &DxilMetadata) -> impl Iterator<Item = (&str, &[u8], Span)> {
    let of_entries = metadata.entries.iter().filter_map(|entry| {
        let Blob { bytes, span } = entry.root_signature.as_ref()?;
        Some((unmangled(&entry.name), &bytes[..], *span))
    });
    of_entries.chain(metadata.subobjects.iter().filter_map(|subobject| match &subobject.kind {
        SubobjectKind::GlobalRootSignature(bytes) | SubobjectKind::LocalRootSignature(bytes) => {
            Some((subobject.name.as_str(), &bytes[..], Span::NONE))
        }
        _ => None,
    }))
}

pub(crate) fn entries(metadata: &DxilMetadata) -> Vec<Entry> {
    metadata.entries.iter().map(|record| entry(metadata, record)).collect()
}

pub(crate) fn forget_spans(entries: &mut [Entry]) {
    for entry in entries {
        entry.span = Span::NONE;
        for kind in SignatureKind::ALL {
            entry.signatures.get_mut(kind).iter_mut().for_each(|element| element.span = Span::NONE);
        }
    }
}

pub(crate) fn elements(metadata: &DxilMetadata, entry: &EntryPoint, kind: SignatureKind) -> Vec<SignatureElement> {
    let elements = entry.signature(kind).iter().enumerate();
    elements.map(|(id, element)| element.reflect(id, metadata.validator_at_least(5))).collect()
}

fn entry(metadata: &DxilMetadata, record: &EntryPoint) -> Entry {
    use ShaderKind as Kind;
    let EntryPoint { stage, geometry, tessellation, mesh, wave_size, .. } = *record;
    let [is_hull, is_geometry, is_mesh] = [Kind::Hull, Kind::Geometry, Kind::Mesh].map(|kind| stage == kind);
    let is_tessellation = is_hull || stage == Kind::Domain;
    let is_hit = matches!(stage, Kind::AnyHit | Kind::ClosestHit);
    let has_payload = is_hit || is_mesh || matches!(stage, Kind::Miss | Kind::Callable | Kind::Amplification);
    let mut entry = Entry {
        name: unmangled(&record.name).to_owned(),
        span: record.span,
        stage,
        threads: stage.has_threads().then_some(record.threads),
        wave_size: wave_size.lanes().map(|_| [wave_size.min, wave_size.max, wave_size.preferred]),
        input_control_points: is_tessellation.then_some(tessellation.input_control_points),
        output_control_points: is_hull.then_some(tessellation.output_control_points),
        domain: is_tessellation.then_some(tessellation.domain),
        partitioning: is_hull.then_some(tessellation.partitioning),
        tessellator_output: is_hull.then_some(tessellation.output_primitive),
        max_tess_factor: is_hull.then_some(tessellation.max_factor),
        input_primitive: is_geometry.then_some(geometry.input_primitive),
        output_topology: is_geometry.then_some(geometry.topology),
        instance_count: is_geometry.then_some(geometry.instance_count),
        mesh_topology: is_mesh.then_some(mesh.topology),
        max_vertices: is_geometry.then_some(geometry.max_vertices).or(is_mesh.then_some(mesh.max_vertices)),
        max_primitives: is_mesh.then_some(mesh.max_primitives),
        payload_size: has_payload.then_some(record.payload_size),
        attribute_size: is_hit.then_some(record.attribute_size),
        ..Entry::default()
    };
    SignatureKind::ALL.into_iter().for_each(|kind| *entry.signatures.get_mut(kind) = elements(metadata, record, kind));
    entry
}

/// The registers that a resource's record states.
pub fn binding(resource: &Resource) -> Binding {
    let assigned = |number| (number != u32::MAX).then_some(number);
    Binding {
        class: resource.class,
        space: assigned(resource.space),
        register: assigned(resource.lower_bound),
        count: Count::from_range_size(resource.range_size),
    }
}

fn resource(module: &Module, metadata: &DxilMetadata, record: &Resource, span: Span) -> reflect::Resource {
    let (kind, binding) = (record.kind, binding(record));
    let object = record.object_type(module);
    let element_count = kind.is_typed().then(|| ResourceProperties::of(module, record).component_count());
    let size = match kind {
        _ if record.class == ResourceClass::CBuffer => Some(record.size),
        ResourceKind::TBuffer => metadata.annotations.of_struct(object).map(|annotation| annotation.size),
        ResourceKind::StructuredBuffer => Some(record.stride),
        _ => None,
    };
    reflect::Resource {
        name: record.name.clone(),
        span,
        type_name: match kind {
            ResourceKind::CBuffer => "cbuffer".to_owned(),
            ResourceKind::TBuffer => "tbuffer".to_owned(),
            _ => names::hlsl_name(module.struct_name(object).unwrap_or_default()),
        },
        id: Some(record.id),
        kind,
        binding,
        binding_span: record
            .node
            .filter(|_| !span.is_none())
            .map_or(span, |node| module.operand_span(node, 3).to(module.operand_span(node, 5))),
        assignment: if binding.register.is_some() { Assignment::Explicit } else { Assignment::Unassigned },
        element_type: Some(record.element_type).filter(|&ty| kind.is_typed() && ty != ComponentType::Invalid),
        element_count: element_count.filter(|&count| count != 0),
        size: size.map(u64::from),
        sample_count: Some(record.sample_count).filter(|&count| count != 0),
        sampler_kind: (record.class == ResourceClass::Sampler).then_some(record.sampler_kind),
        feedback: kind.is_feedback().then_some(record.feedback),
        has_counter: record.has_counter,
        globally_coherent: record.globally_coherent,
        reorder_coherent: record.reorder_coherent,
        rasterizer_ordered: record.rasterizer_ordered,
        ..reflect::Resource::default()
    }
}
