//! Writes `dx.entryPoints`.

use dxlens_ir::{FunctionId, Metadata, TypeId, Value};
use dxlens_spec::ShaderKind;

use super::{Tagged, Writer};
use crate::metadata::*;

fn function(id: Option<FunctionId>) -> Metadata {
    id.map_or(Metadata::Null, |id| Value::Function(id).into())
}

impl Writer<'_> {
    pub(super) fn entry_points(&mut self, resources: Metadata) {
        let library =
            self.metadata.is_library().then(|| EntryPoint { stage: ShaderKind::Library, ..Default::default() });
        let mut records = Vec::new();
        for entry in library.iter().chain(&self.metadata.entries) {
            let is_first = records.is_empty();
            let operands = [
                function(entry.function),
                self.text(&entry.name),
                self.signatures(entry),
                if is_first { resources } else { Metadata::Null },
                self.properties(entry, is_first),
            ];
            records.push(self.record(&operands, entry.span));
        }
        self.name("dx.entryPoints", &records);
    }

    fn signatures(&mut self, entry: &EntryPoint) -> Metadata {
        let lists = entry.signatures.each_ref().map(|elements| {
            let records: Vec<_> = elements.iter().map(|element| self.element(element)).collect();
            self.list(&records)
        });
        self.list(&lists)
    }

    fn element(&mut self, element: &Element) -> Metadata {
        let mut extras = Tagged::new();
        self.tag_count(&mut extras, 0, element.stream);
        self.tag_count(&mut extras, 2, element.dynamic_mask);
        if self.metadata.validator_at_least(5) {
            self.tag_count(&mut extras, 3, element.usage_mask);
        }
        let operands = [
            self.int(element.stated_id),
            self.text(&element.name),
            self.byte(element.component_type.0),
            self.byte(element.stated_kind.0),
            self.ints(&element.indices),
            self.byte(element.interpolation.0),
            self.int(element.rows),
            self.byte(element.columns),
            self.int(element.start_row as u32),
            self.byte(element.start_column as u32),
            self.list(&extras),
        ];
        self.record(&operands, element.span)
    }

    fn tag_ints(&mut self, list: &mut Tagged, tag: PropertyTag, values: &[u32]) {
        let values = self.ints(values);
        self.tag(list, tag.0, values);
    }

    fn properties(&mut self, entry: &EntryPoint, is_first: bool) -> Metadata {
        let metadata = self.metadata;
        let list = &mut Tagged::new();
        let flags = if is_first { metadata.flags } else { entry.flags };
        if !flags.is_empty() {
            let flags = self.module.new_md_int(TypeId::I64, flags.0);
            self.tag(list, PropertyTag::ShaderFlags.0, flags);
        }
        self.tag_int(list, PropertyTag::Stage.0, (!is_first).then_some(entry.stage.0));
        if entry.is_node() {
            self.tag_int(list, PropertyTag::LaunchType.0, Some(entry.work.launch.0));
            self.wave_size(list, entry.wave_size);
            self.node_state(list, &entry.work);
        }
        self.stage_state(list, entry);
        self.tag_int(list, PropertyTag::GroupSharedLimit.0, entry.group_shared_limit);
        let space = if is_first { metadata.auto_binding_space } else { Some(0) };
        if let Some(space) = space.filter(|_| metadata.model.at_least(6, 3)) {
            self.tag_ints(list, PropertyTag::AutoBindingSpace, &[space]);
        }
        if let Some(blob) = &entry.root_signature {
            let blob = self.blob(&blob.bytes, blob.span);
            self.tag(list, PropertyTag::RootSignature.0, blob);
        }
        self.list(list)
    }

    fn wave_size(&mut self, list: &mut Tagged, size: WaveSize) {
        if size.min != 0 && self.metadata.model.at_least(6, 8) {
            self.tag_ints(list, PropertyTag::WaveSizeRange, &[size.min, size.max, size.preferred]);
        } else if size.min != 0 {
            self.tag_ints(list, PropertyTag::WaveSize, &[size.min]);
        }
    }

    fn stage_state(&mut self, list: &mut Tagged, entry: &EntryPoint) {
        let (geometry, tessellation, mesh) = (entry.geometry, entry.tessellation, entry.mesh);
        match entry.stage {
            ShaderKind::Compute => {
                self.tag_ints(list, PropertyTag::Threads, &entry.threads);
                self.wave_size(list, entry.wave_size);
            }
            ShaderKind::Node => self.tag_ints(list, PropertyTag::Threads, &entry.threads),
            ShaderKind::Geometry => {
                let GeometryState { input_primitive, max_vertices, stream_mask, topology, instance_count } = geometry;
                let state = [input_primitive.0, max_vertices, stream_mask, topology.0, instance_count];
                self.tag_ints(list, PropertyTag::Geometry, &state);
            }
            ShaderKind::Domain => {
                self.tag_ints(list, PropertyTag::Domain, &[tessellation.domain.0, tessellation.input_control_points]);
            }
            ShaderKind::Hull => {
                let state = self.hull(tessellation);
                self.tag(list, PropertyTag::Hull.0, state);
            }
            ShaderKind::Mesh | ShaderKind::Amplification => {
                let numbers = [mesh.max_vertices, mesh.max_primitives, mesh.topology.0, entry.payload_size];
                let (tag, numbers) = match entry.stage {
                    ShaderKind::Mesh => (PropertyTag::Mesh, &numbers[..]),
                    _ => (PropertyTag::Amplification, &numbers[3..]),
                };
                let mut state = vec![self.ints(&entry.threads)];
                state.extend(numbers.iter().map(|&number| self.int(number)));
                let state = self.tuple(&state);
                self.tag(list, tag.0, state);
            }
            ShaderKind::AnyHit | ShaderKind::ClosestHit | ShaderKind::Miss | ShaderKind::Callable => {
                let is_hit = matches!(entry.stage, ShaderKind::AnyHit | ShaderKind::ClosestHit);
                self.tag_int(list, PropertyTag::PayloadSize.0, Some(entry.payload_size));
                self.tag_int(list, PropertyTag::AttributeSize.0, is_hit.then_some(entry.attribute_size));
            }
            _ => {}
        }
    }

    fn hull(&mut self, state: TessellationState) -> Metadata {
        let operands = [
            function(state.patch_constant_function),
            self.int(state.input_control_points),
            self.int(state.output_control_points),
            self.int(state.domain.0),
            self.int(state.partitioning.0),
            self.int(state.output_primitive.0),
            self.module.const_f32(state.max_factor).into(),
        ];
        self.tuple(&operands)
    }

    fn tag_node_name(&mut self, list: &mut Tagged, tag: u32, id: &NodeName) {
        if !id.name.is_empty() {
            let operands = [self.text(&id.name), self.int(id.index)];
            let id = self.tuple(&operands);
            self.tag(list, tag, id);
        }
    }

    fn node_state(&mut self, list: &mut Tagged, node: &NodeState) {
        self.tag_flag(list, PropertyTag::IsProgramEntry.0, node.is_program_entry);
        self.tag_node_name(list, PropertyTag::NodeName.0, &node.id);
        self.tag_int(list, PropertyTag::LocalRootIndex.0, node.local_root_index.or(Some(u32::MAX)));
        self.tag_node_name(list, PropertyTag::SharesInputOf.0, &node.shares_input_of);
        let grids =
            [(PropertyTag::DispatchGrid, node.dispatch_grid), (PropertyTag::MaxDispatchGrid, node.max_dispatch_grid)];
        for (tag, grid) in grids.into_iter().filter(|(_, grid)| *grid != [0; 3]) {
            self.tag_ints(list, tag, &grid);
        }
        self.tag_count(list, PropertyTag::MaxRecursionDepth.0, node.max_recursion_depth);
        for (tag, ports) in [(PropertyTag::NodeInputs, &node.inputs), (PropertyTag::NodeOutputs, &node.outputs)] {
            if !ports.is_empty() {
                let ports: Vec<_> = ports.iter().map(|port| self.port(port)).collect();
                let ports = self.tuple(&ports);
                self.tag(list, tag.0, ports);
            }
        }
    }

    fn port(&mut self, port: &NodePort) -> Metadata {
        let list = &mut Tagged::new();
        self.tag_int(list, 1, Some(port.flags.0));
        if port.record.size != 0 {
            let record = self.node_record(port.record);
            self.tag(list, 2, record);
        }
        self.tag_int(list, 3, (port.is_output_node() || port.max_records != 0).then_some(port.max_records));
        self.tag_count(list, 5, port.array_size);
        self.tag_int(list, 4, port.max_records_shared_with);
        self.tag_flag(list, 6, port.allows_sparse_nodes);
        self.tag_node_name(list, 0, &port.target);
        self.record(list, port.span)
    }

    fn node_record(&mut self, record: NodeRecord) -> Metadata {
        let list = &mut Tagged::new();
        self.tag_count(list, 0, record.size);
        if record.grid_components != 0 {
            let grid = self.ints(&[record.grid_offset, record.grid_type.0, record.grid_components]);
            self.tag(list, 1, grid);
        }
        self.tag_count(list, 2, record.alignment);
        self.tuple(list)
    }
}
