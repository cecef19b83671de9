//! Derives `RDAT`.

use dxlens_base::IdMap;
use dxlens_container::rdat::{self, Function, Library, NodeId, NodeIo, NodeShader, StageInfo};
use dxlens_ir::{FunctionId, GlobalId, Linkage, Module, Value};
use dxlens_spec::ShaderKind;

use super::{psv, uses};
use crate::metadata::*;
use crate::ops::is_op_function;
use crate::{Analysis, Needs, ShaderFlags};

/// `D3D12_STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS`.
const ALLOWS_ADDITIONS: u32 = 4;

pub fn library(module: &Module, metadata: &DxilMetadata, analysis: &Analysis, subobjects: &[Subobject]) -> Library {
    let mut library = Library { subobjects: subobjects.to_vec(), ..Library::default() };
    let mut places: IdMap<GlobalId, Vec<u32>> = IdMap::default();
    for (record, place) in metadata.resources.iter().zip(0..) {
        record.symbol.and_then(Value::as_global).into_iter().for_each(|global| places[global].push(place));
        library.resources.push(resource(record, analysis));
    }
    let (symbols, entries) = (uses::symbols(module), metadata.entries_by_function());
    let shared_bytes = uses::shared_bytes(module, &symbols);
    let name = |function: FunctionId| module.function_name(function).to_owned();
    let marks_tier = metadata.validator_at_least(5) && !metadata.validator_at_least(8);
    let needs_tier_1_1 = marks_tier && subobjects.iter().any(needs_tier_1_1);
    let mut is_needed: IdMap<FunctionId, bool> = IdMap::default();
    for (id, _) in module.functions().filter(|(_, function)| !function.is_declaration()) {
        let symbols = symbols[id].iter();
        let imports = symbols.clone().filter_map(|symbol| symbol.as_function()).filter(|&id| is_import(module, id));
        let imports = sorted(imports.map(|id| id.index() as u32).collect());
        let imports = imports.iter().map(|&index| FunctionId::from_index(index as usize));
        imports.clone().for_each(|import| is_needed[import] = true);
        let mut needs = analysis.total[id];
        needs.flags.add_if(ShaderFlags::RaytracingTier1_1, needs_tier_1_1);
        let mut function = Function {
            name: name(id),
            unmangled_name: unmangled(module.function_name(id)).to_owned(),
            resources: sorted(
                symbols.filter_map(|symbol| symbol.as_global()).flat_map(|id| &places[id]).copied().collect(),
            ),
            dependencies: imports.map(name).collect(),
            kind: ShaderKind::Library.0,
            features: needs.flags.features().0,
            stages: needs.stages,
            min_model: (6, needs.minor),
            ..Function::default()
        };
        if let Some(entry) = entries[id] {
            describe_entry(&mut function, entry, needs, shared_bytes[id]);
        }
        library.functions.push(function);
    }
    library.declarations = module.functions().filter(|(id, _)| is_needed[*id]).map(|(id, _)| name(id)).collect();
    library
}

fn sorted(mut numbers: Vec<u32>) -> Vec<u32> {
    numbers.sort_unstable();
    numbers
}

fn is_import(module: &Module, id: FunctionId) -> bool {
    let is_built_in = is_op_function(module, id) || module.function_name(id).starts_with("llvm.");
    module[id].is_declaration() && module[id].symbol.linkage == Linkage::External && !is_built_in
}

fn needs_tier_1_1(subobject: &Subobject) -> bool {
    match subobject.kind {
        SubobjectKind::StateObjectConfig { flags } => flags & ALLOWS_ADDITIONS != 0,
        ref kind => matches!(kind, SubobjectKind::PipelineConfig1 { .. }),
    }
}

fn resource(resource: &Resource, analysis: &Analysis) -> rdat::Resource {
    let flags = [
        (rdat::Resource::GLOBALLY_COHERENT, resource.globally_coherent),
        (rdat::Resource::COUNTER, resource.has_counter),
        (rdat::Resource::RASTERIZER_ORDERED, resource.rasterizer_ordered),
        (rdat::Resource::ATOMICS64, analysis.has_atomic64_use(resource)),
        (rdat::Resource::REORDER_COHERENT, resource.reorder_coherent),
    ];
    rdat::Resource {
        class: resource.class.0,
        kind: resource.kind.0,
        id: resource.id,
        space: resource.space,
        lower_bound: resource.lower_bound,
        upper_bound: resource.upper_bound(),
        name: resource.name.clone(),
        flags: flags.iter().filter(|flag| flag.1).map(|flag| flag.0).sum(),
    }
}

fn describe_entry(function: &mut Function, entry: &EntryPoint, needs: Needs, shared_bytes: u32) {
    function.kind = entry.stage.0;
    (function.min_wave_lanes, function.max_wave_lanes) = entry.wave_size.lanes().unwrap_or_default();
    match entry.stage {
        _ if entry.is_node() => function.node = Some(node(entry, shared_bytes)),
        ShaderKind::AnyHit | ShaderKind::ClosestHit => {
            (function.payload_size, function.attribute_size) = (entry.payload_size, entry.attribute_size);
        }
        ShaderKind::Miss | ShaderKind::Callable => function.payload_size = entry.payload_size,
        ShaderKind::RayGeneration | ShaderKind::Intersection => {}
        _ => {
            let elements = entry.signatures.each_ref().map(|elements| elements.iter().map(element).collect());

            function.stage = Some(StageInfo { elements, info: psv::runtime_info(entry, needs.flags, shared_bytes) });
        }
    }
}

fn element(element: &Element) -> rdat::Element {
    rdat::Element {
        name: element.semantic().to_owned(),
        indices: element.indices.clone(),
        packing: psv::packing(element, element.stored_type().0),
        usage_mask: element.usage_mask,
    }
}

fn node_id(id: &NodeName) -> NodeId {
    NodeId { name: id.name.clone(), index: id.index }
}

fn node(entry: &EntryPoint, group_shared_bytes: u32) -> NodeShader {
    let node = &entry.work;
    NodeShader {
        launch: node.launch.0,
        is_program_entry: node.is_program_entry,
        group_shared_bytes,
        id: node_id(&node.id),
        threads: entry.threads,
        local_root_arguments_index: node.local_root_index,
        share_input_of: node_id(&node.shares_input_of),
        dispatch_grid: node.dispatch_grid,
        max_recursion_depth: node.max_recursion_depth,
        max_dispatch_grid: node.max_dispatch_grid,
        inputs: node.inputs.iter().map(port).collect(),
        outputs: node.outputs.iter().map(port).collect(),
    }
}

fn port(port: &NodePort) -> NodeIo {
    let NodeRecord { size, alignment, grid_offset, grid_type, grid_components } = port.record;
    NodeIo {
        flags: port.flags.0,
        output_id: node_id(&port.target),
        output_array_size: port.array_size,
        max_records: port.max_records,
        max_records_shared_with: port.max_records_shared_with,
        allow_sparse_nodes: port.allows_sparse_nodes,
        record_size: size,
        record_alignment: alignment,
        dispatch_grid: (grid_type.0 != 0).then_some([grid_offset, grid_type.0, grid_components]),
    }
}
