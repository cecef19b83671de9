//! What a container says of its shader without its bitcode.

use dxlens_base::Diagnostics;
use dxlens_reflect::{
    Assignment, Binding, Count, Entry, Interface, Location, NamedRootSignature, Resource, SignatureElement, layout,
};
use dxlens_spec::{
    ComponentType, FeatureFlags, InputPrimitive, InterpolationMode, MeshOutputTopology, PrimitiveTopology,
    ResourceClass, ResourceKind, SemanticKind, ShaderKind, ShaderModel, SignatureKind, TessellatorDomain,
    TessellatorOutputPrimitive,
};

use crate::parts::program::{fxc_threads, read_fxc_code};
use crate::parts::rdef;
use crate::psv::{self, Psv};
use crate::rdat::{self, Library, SubobjectKind};
use crate::record::{NULL, Reader};
use crate::signature::{COMPONENT_TYPES, Row, Signature};
use crate::{Container, Damage, FeatureInfo, FourCc, Part, root_signature};

const SIGNATURE_PARTS: [&[FourCc]; 3] =
    [&[FourCc::ISG1, FourCc::ISGN], &[FourCc::OSG1, FourCc::OSG5, FourCc::OSGN], &[FourCc::PSG1, FourCc::PCSG]];

/// Reflects a stripped or FXC container from its signatures, `PSV0`, `RDAT`, `RDEF`, `RTS0` and `SFI0`. A part that
/// is damaged adds nothing.
pub fn interface(container: &Container) -> Interface {
    interface_and_damage(container).0
}

/// The [`interface`], and the damage that keeps parts out of it.
pub fn interface_and_damage(container: &Container) -> (Interface, Vec<Damage>) {
    let (part, mut damage) = (|name| container.part(name), Vec::new());
    let code = [FourCc::DXIL, FourCc::ILDB, FourCc::SHEX, FourCc::SHDR].into_iter().find_map(part);
    let header = code.and_then(|code| read_fxc_code(&mut Reader::new(code.data)).ok());
    let features = read(part(FourCc::SFI0), &mut damage, FeatureInfo::read).map(|info| FeatureFlags(info.0));
    let mut interface = Interface {
        model: header.map(|header| ShaderModel::new(ShaderKind(header.kind), header.major, header.minor)),
        features,
        native_16bit: features.is_some_and(|features| features.0 & FeatureFlags::NativeLowPrecision.0 != 0),
        root_signature: read(part(FourCc::RTS0), &mut damage, root_signature::read),
        ..Interface::default()
    };
    let psv = read(part(FourCc::PSV0), &mut damage, |data| Psv::read(data, container.shader_kind()));
    if let Some(library) = read(part(FourCc::RDAT), &mut damage, Library::read) {
        add_library(&mut interface, library);
    } else if part(FourCc::RDEF).is_some() {
        read(part(FourCc::RDEF), &mut damage, |data| rdef::read_with(&mut Reader::new(data), &mut interface));
        layout::lay_out(&mut interface.buffers, &mut Diagnostics::default());
        add_buffer_sizes(&mut interface);
    } else if let Some(psv) = &psv {
        interface.resources = psv.resources.iter().map(psv_resource).collect();
    }
    if !interface.is_library() {
        let stage =
            interface.stage().or(psv.as_ref().map(|psv| ShaderKind(psv.info.stage)).filter(|kind| kind.is_known()));
        interface.entries.extend(entry(container, stage, psv.as_ref(), &mut damage));
    }
    (interface, damage)
}

fn read<'a, T>(
    part: Option<&Part<'a>>,
    damage: &mut Vec<Damage>,
    read: impl FnOnce(&'a [u8]) -> Result<T, Damage>,
) -> Option<T> {
    part?.read(read).map_err(|found| damage.push(found)).ok()
}

fn add_buffer_sizes(interface: &mut Interface) {
    let sizes: rustc_hash::FxHashMap<&str, _> =
        interface.buffers.iter().map(|buffer| (buffer.name.as_str(), buffer.size)).collect();
    for resource in &mut interface.resources {
        resource.size = resource.size.or(sizes.get(resource.name.as_str()).copied().flatten());
    }
}

fn binding(class: ResourceClass, space: u32, lower: u32, upper: u32) -> Binding {
    let count = if upper == NULL && lower != NULL {
        Count::Unbounded
    } else {
        Count::Bounded(upper.wrapping_sub(lower).wrapping_add(1))
    };
    // One unplaced register and an unplaced unbounded array look the same.
    let count = if (lower, upper) == (NULL, NULL) { Count::Unknown } else { count };
    Binding {
        class,
        space: Some(space).filter(|&space| space != NULL),
        register: Some(lower).filter(|&lower| lower != NULL),
        count,
    }
}

fn psv_resource(resource: &psv::Resource) -> Resource {
    use psv::Resource as R;
    let (class, kind) = match resource.resource_type {
        R::SAMPLER => (ResourceClass::Sampler, ResourceKind::Sampler),
        R::CBV => (ResourceClass::CBuffer, ResourceKind::CBuffer),
        R::SRV_RAW => (ResourceClass::SRV, ResourceKind::RawBuffer),
        R::SRV_STRUCTURED => (ResourceClass::SRV, ResourceKind::StructuredBuffer),
        R::UAV_TYPED => (ResourceClass::UAV, ResourceKind::Invalid),
        R::UAV_RAW => (ResourceClass::UAV, ResourceKind::RawBuffer),
        R::UAV_STRUCTURED | R::UAV_STRUCTURED_WITH_COUNTER => (ResourceClass::UAV, ResourceKind::StructuredBuffer),
        _ => (ResourceClass::SRV, ResourceKind::Invalid),
    };
    Resource {
        kind: if resource.kind == 0 { kind } else { ResourceKind(resource.kind) },
        binding: binding(class, resource.space, resource.lower_bound, resource.upper_bound),
        has_counter: resource.resource_type == R::UAV_STRUCTURED_WITH_COUNTER,
        ..Resource::default()
    }
}

fn library_resource(resource: rdat::Resource) -> Resource {
    let has = |flag| resource.flags & flag != 0;
    Resource {
        id: Some(resource.id),
        kind: ResourceKind(resource.kind),
        binding: binding(ResourceClass(resource.class), resource.space, resource.lower_bound, resource.upper_bound),
        assignment: if resource.lower_bound == NULL { Assignment::Unassigned } else { Assignment::Explicit },
        has_counter: has(rdat::Resource::COUNTER),
        globally_coherent: has(rdat::Resource::GLOBALLY_COHERENT),
        reorder_coherent: has(rdat::Resource::REORDER_COHERENT),
        rasterizer_ordered: has(rdat::Resource::RASTERIZER_ORDERED),
        name: resource.name,
        ..Resource::default()
    }
}

fn add_library(interface: &mut Interface, library: Library) {
    interface.resources = library.resources.into_iter().map(library_resource).collect();
    for function in library.functions.into_iter().filter(|function| ShaderKind(function.kind) != ShaderKind::Library) {
        interface.entries.push(Entry {
            name: function.unmangled_name,
            stage: ShaderKind(function.kind),
            threads: function.node.map(|node| node.threads).filter(|&threads| threads != [0; 3]),
            wave_size: wave_size(function.min_wave_lanes, function.max_wave_lanes),
            payload_size: Some(function.payload_size).filter(|&size| size > 0),
            attribute_size: Some(function.attribute_size).filter(|&size| size > 0),
            ..Entry::default()
        });
    }
    for subobject in library.subobjects {
        if let SubobjectKind::GlobalRootSignature(data) | SubobjectKind::LocalRootSignature(data) = subobject.kind
            && let Ok(signature) = root_signature::read(&data)
        {
            interface.named_root_signatures.push(NamedRootSignature { name: subobject.name, signature });
        }
    }
}

fn wave_size(least: u32, most: u32) -> Option<[u32; 3]> {
    (least > 0).then_some([least, if most == least { 0 } else { most }, 0])
}

fn entry(
    container: &Container,
    stage: Option<ShaderKind>,
    psv: Option<&Psv>,
    damage: &mut Vec<Damage>,
) -> Option<Entry> {
    let parts = SIGNATURE_PARTS.map(|names| names.iter().find_map(|&name| container.part(name)));
    if stage.is_none() && parts == [None; 3] {
        return None;
    }
    let stage = stage.unwrap_or(ShaderKind::Invalid);
    let mut entry = psv.map_or(Entry { stage, ..Entry::default() }, |psv| psv_entry(psv, stage));
    if let Some(code) = container.part(FourCc::SHEX).or(container.part(FourCc::SHDR)).filter(|_| stage.has_threads()) {
        entry.threads = fxc_threads(code.data);
    }
    for (index, (kind, part)) in SignatureKind::ALL.into_iter().zip(parts).enumerate() {
        let Some(signature) = part.and_then(|part| read(Some(part), damage, |data| Signature::read(data, part.name)))
        else {
            continue;
        };
        let is_output =
            kind == SignatureKind::Output || (kind == SignatureKind::PatchConstant && stage != ShaderKind::Domain);
        let packed = psv.map_or(&[][..], |psv| &psv.elements[index]);
        *entry.signatures.get_mut(kind) = (signature.rows.into_iter().zip(0..))
            .map(|((name, row), id)| {
                // FXC leaves the system value of a pixel shader's outputs undefined.
                let is_system = row.system_value != 0 || (is_output && stage == ShaderKind::Pixel);
                let kind = if is_system { SemanticKind::of(&name) } else { SemanticKind::Arbitrary };
                SignatureElement { id, name, kind, ..element(&row, is_output, packed) }
            })
            .collect();
    }
    Some(entry)
}

fn element(row: &Row, is_output: bool, packed: &[psv::Element]) -> SignatureElement {
    let mask = row.mask & 0xF;
    let column = mask.trailing_zeros() % 32;
    let holds_row = |element: &&psv::Element| {
        let (packing, rows) = (element.packing, element.indices.len() as u32);
        (packing.stream, packing.start_column) == (row.stream, column)
            && row.register.wrapping_sub(packing.start_row) < rows
    };
    let packing = packed
        .iter()
        .filter(|element| element.packing.allocated)
        .find(holds_row)
        .map(|element| element.packing)
        .unwrap_or_default();
    let used = if is_output { !row.exclusive_mask } else { row.exclusive_mask };
    SignatureElement {
        indices: vec![row.index],
        component_type: match row.min_precision {
            1 | 2 => ComponentType::F16,
            4 => ComponentType::I16,
            5 => ComponentType::U16,
            _ => COMPONENT_TYPES.get(row.component_type as usize).copied().unwrap_or_default(),
        },
        interpolation: InterpolationMode(packing.interpolation),
        rows: 1,
        columns: u32::BITS - (mask >> column).leading_zeros(),
        location: (row.register != NULL).then_some(Location { row: row.register, column }),
        stream: row.stream,
        dynamic_mask: packing.dynamic_mask,
        usage_mask: Some((used & mask) >> column),
        ..SignatureElement::default()
    }
}

fn psv_entry(psv: &Psv, stage: ShaderKind) -> Entry {
    use ShaderKind as K;
    let info = &psv.info;
    let of = |stages: &[ShaderKind], value| stages.contains(&stage).then_some(value);
    let since_1 = |stage, value| of(&[stage], value).filter(|_| psv.version >= 1);
    Entry {
        name: psv.entry_name.clone(),
        stage,
        threads: (psv.version >= 2 && stage.has_threads()).then_some([info.threads_x, info.threads_y, info.threads_z]),
        wave_size: wave_size(info.min_wave_lanes, info.max_wave_lanes),
        input_control_points: of(&[K::Hull, K::Domain], info.input_control_points),
        output_control_points: of(&[K::Hull], info.output_control_points),
        domain: of(&[K::Hull, K::Domain], info.tessellator_domain).map(TessellatorDomain),
        tessellator_output: of(&[K::Hull], info.tessellator_output_primitive).map(TessellatorOutputPrimitive),
        input_primitive: of(&[K::Geometry], info.input_primitive).map(InputPrimitive),
        output_topology: of(&[K::Geometry], info.output_topology).map(PrimitiveTopology),
        mesh_topology: since_1(K::Mesh, info.mesh_output_topology).map(MeshOutputTopology),
        max_vertices: since_1(K::Geometry, info.max_vertex_count).or(of(&[K::Mesh], info.max_output_vertices)),
        max_primitives: of(&[K::Mesh], info.max_output_primitives),
        payload_size: of(&[K::Mesh, K::Amplification], info.payload_size),
        ..Entry::default()
    }
}
