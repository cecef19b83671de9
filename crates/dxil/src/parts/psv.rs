//! Derives `PSV0`.

use dxlens_base::{BitRange, Links};
use dxlens_container::psv::{self, Packing, Places, Psv, RuntimeInfo};
use dxlens_container::{FourCc, signature};
use dxlens_ir::Module;
use dxlens_spec::{ResourceClass, ResourceKind, SemanticKind, ShaderKind, SignatureKind};

use super::{Part, pair, uses};
use crate::metadata::{DxilMetadata, Element, EntryPoint, Resource};
use crate::view_id::Dependences;
use crate::{Analysis, ShaderFlags};

pub fn part(module: &Module, metadata: &DxilMetadata, analysis: &Analysis, entry: &EntryPoint, links: &Links) -> Part {
    let shared_bytes = uses::shared_variables(module).map(|(_, size)| size).fold(0, u32::wrapping_add);
    let element = |element| self::element(element, metadata);
    let mut psv = Psv {
        version: Psv::version_for(pair(metadata.validator())),
        info: runtime_info(entry, metadata.flags, shared_bytes),
        entry_name: entry.name.clone(),
        resources: metadata.resources.iter().map(|record| resource(record, analysis)).collect(),
        elements: entry.signatures.each_ref().map(|elements| elements.iter().map(element).collect()),
        ..Psv::default()
    };
    add_dependences(&mut psv, metadata);
    let mut part = Part::new(FourCc::PSV0, psv.write(), links, entry.span);
    if links.is_recording() {
        link_records(&mut part, metadata, entry);
    }
    part
}

/// Each list of records comes after a word that holds its stride.
fn link_records(part: &mut Part, metadata: &DxilMetadata, entry: &EntryPoint) {
    let Ok(places) = Places::read(&part.bytes, Some(entry.stage.0)) else { return };
    let resources: Vec<_> = metadata.resources.iter().map(|resource| resource.span).collect();
    let elements: Vec<_> = entry.signatures.iter().flatten().map(|element| element.span).collect();
    let lists = [
        (places.info_size + 12, places.resource_stride, resources),
        (places.indices.end + 4, places.element_stride, elements),
    ];
    for (start, stride, spans) in lists {
        let Some(stride) = stride else { continue };
        for (index, span) in spans.into_iter().enumerate() {
            part.links.add(BitRange::bytes(start + index * stride, stride), span);
        }
    }
}

/// The registers up to the last one that a stream uses.
fn vectors(elements: &[Element], stream: u32) -> u8 {
    let placed = elements.iter().filter(|element| element.is_allocated() && element.stream == stream);
    placed.map(|element| element.rows.wrapping_add_signed(element.start_row)).max().unwrap_or(0) as u8
}

/// The part holds only the members that the stage has.
pub fn runtime_info(entry: &EntryPoint, flags: ShaderFlags, shared_bytes: u32) -> RuntimeInfo {
    let [inputs, outputs, patch_constants] = SignatureKind::ALL.map(|kind| entry.signature(kind));
    let is_per_sample = |input: &Element| input.interpolation.is_sample() || input.kind() == SemanticKind::SampleIndex;
    let lanes = entry.wave_size.lanes().filter(|_| entry.stage == ShaderKind::Compute).unwrap_or((0, u32::MAX));
    let [threads_x, threads_y, threads_z] = if entry.stage.has_threads() { entry.threads } else { [0; 3] };
    RuntimeInfo {
        stage: entry.stage.0,
        input_control_points: entry.tessellation.input_control_points,
        output_control_points: entry.tessellation.output_control_points,
        tessellator_domain: entry.tessellation.domain.0,
        tessellator_output_primitive: entry.tessellation.output_primitive.0,
        input_primitive: entry.geometry.input_primitive.0,
        output_topology: entry.geometry.active_topology().0,
        output_stream_mask: entry.geometry.active_streams().max(1),
        max_vertex_count: entry.geometry.max_vertices,
        output_position_present: outputs.iter().any(|output| output.kind() == SemanticKind::Position).into(),
        depth_output: outputs.iter().any(|output| output.kind().is_depth()).into(),
        sample_frequency: inputs.iter().any(is_per_sample).into(),
        group_shared_bytes_used: shared_bytes,
        group_shared_bytes_dependent_on_view_id: 0,
        group_shared_memory: if entry.stage.has_threads() { shared_bytes } else { 0 },
        payload_size: entry.payload_size,
        max_output_vertices: entry.mesh.max_vertices,
        max_output_primitives: entry.mesh.max_primitives,
        mesh_output_topology: entry.mesh.topology.0,
        min_wave_lanes: lanes.0,
        max_wave_lanes: lanes.1,
        uses_view_id: flags.contains(ShaderFlags::ViewID).into(),
        input_vectors: vectors(inputs, 0).into(),
        output_vectors: [0, 1, 2, 3].map(|stream| vectors(outputs, stream)),
        patch_constant_vectors: vectors(patch_constants, 0).into(),
        primitive_vectors: vectors(patch_constants, 0).into(),
        threads_x,
        threads_y,
        threads_z,
    }
}

fn resource(resource: &Resource, analysis: &Analysis) -> psv::Resource {
    use psv::Resource as Record;
    let is_uav = resource.class == ResourceClass::UAV;
    let resource_type = match (resource.kind, is_uav) {
        (ResourceKind::Sampler, _) => Record::SAMPLER,
        (ResourceKind::CBuffer, _) => Record::CBV,
        (ResourceKind::StructuredBuffer, true) if resource.has_counter => Record::UAV_STRUCTURED_WITH_COUNTER,
        (ResourceKind::StructuredBuffer, true) => Record::UAV_STRUCTURED,
        (ResourceKind::StructuredBuffer, false) => Record::SRV_STRUCTURED,
        (ResourceKind::RTAccelerationStructure, _) | (ResourceKind::RawBuffer, false) => Record::SRV_RAW,
        (ResourceKind::RawBuffer, true) => Record::UAV_RAW,
        (_, true) => Record::UAV_TYPED,
        (_, false) => Record::SRV_TYPED,
    };
    Record {
        resource_type,
        space: resource.space,
        lower_bound: resource.lower_bound,
        upper_bound: resource.upper_bound(),
        kind: resource.kind.0,
        flags: if analysis.has_atomic64_use(resource) { Record::USED_BY_ATOMIC64 } else { 0 },
    }
}

pub fn packing(element: &Element, component_type: u32) -> Packing {
    let location = element.location();
    Packing {
        allocated: location.is_some(),
        start_row: location.unwrap_or_default().row,
        start_column: location.unwrap_or_default().column,
        columns: element.columns,
        semantic_kind: element.kind().0,
        component_type,
        interpolation: element.interpolation.0,
        dynamic_mask: element.dynamic_mask,
        stream: element.stream,
    }
}

fn element(element: &Element, metadata: &DxilMetadata) -> psv::Element {
    let component_type = signature::component_type(element.stored_type(), metadata.validator());
    psv::Element {
        name: if element.kind() == SemanticKind::Arbitrary { element.name.clone() } else { String::new() },
        indices: element.indices.clone(),
        packing: packing(element, component_type),
    }
}

fn add_dependences(psv: &mut Psv, metadata: &DxilMetadata) {
    if let Some(tables) = Dependences::of(metadata) {
        psv.view_id_outputs = tables.streams.map(|table| table.view_mask.to_vec());
        psv.inputs_to_outputs = tables.streams.map(|table| table.masks.to_vec());
        psv.view_id_patch_constants = tables.patch_constants.view_mask.to_vec();
        // The stage has at most one of these two, and sizing empties the other.
        psv.inputs_to_patch_constants = tables.patch_constants.masks.to_vec();
        psv.patch_constants_to_outputs = tables.patch_constants.masks.to_vec();
    }
    psv.size_tables();
}
