//! Reads `dx.entryPoints`.

use dxlens_base::Span;
use dxlens_spec::*;

use super::{Operand, Reader, Tuple};
use crate::ShaderFlags;
use crate::metadata::*;

impl Reader<'_> {
    pub(super) fn entry_points(&mut self, metadata: &mut DxilMetadata) {
        let Some(list) = self.module.named_metadata("dx.entryPoints") else {
            return self.fault(Span::NONE, "the module has no !dx.entryPoints".to_owned());
        };
        let count = list.nodes.len();
        if count == 0 || (count > 1 && !metadata.is_library()) {
            self.fault(list.span, format!("!dx.entryPoints must list one entry point, not {count}"));
        }
        for (index, &node) in list.nodes.iter().enumerate() {
            let tuple = self.open(node);
            let tuple = self.sized(tuple, 5, "an entry point");
            let is_first = index == 0;
            let entry = self.entry_point(tuple, is_first, metadata);
            if is_first {
                metadata.node = Some(node);
                metadata.resources = self.resources(tuple.at(3, "the resources"), metadata.model);
            }
            if tuple.node.is_some() && !(is_first && metadata.is_library()) {
                metadata.entries.push(entry);
            }
        }
    }

    /// The first entry point also holds the properties of the module.
    fn entry_point(&mut self, tuple: Tuple, is_first: bool, metadata: &mut DxilMetadata) -> EntryPoint {
        let function = tuple.at(0, "the entry point's function");
        let properties = self.optional_list(tuple.at(4, "the entry point's properties"));
        let mut entry = EntryPoint {
            function: if self.get(function).is_null() { None } else { self.function(function) },
            name: self.text(tuple.at(1, "the entry point's name")),
            stage: if is_first || properties.node.is_some() { metadata.model.kind } else { ShaderKind::Invalid },
            node: tuple.node,
            span: tuple.span,
            properties: properties.node,
            ..EntryPoint::default()
        };
        let meanings: Vec<_> = PropertyTag::NAMES.entries.iter().map(|name| name.label).collect();
        for (tag, value) in self.tagged(properties, &meanings) {
            let (tag, span) = (PropertyTag(tag), self.span(value));
            entry.tags.push((tag, span));
            self.check_model(tag, span, metadata.model);
            match tag {
                PropertyTag::ShaderFlags => {
                    let flags = ShaderFlags(self.wide_choice(value, ShaderFlags::NAMES));
                    if is_first {
                        (metadata.flags, metadata.flags_span) = (flags, span);
                    } else {
                        entry.flags = flags;
                    }
                }
                PropertyTag::AutoBindingSpace => {
                    let space = self.list(value).at(0, "the register space");
                    let space = self.int(space);
                    if is_first {
                        metadata.auto_binding_space = Some(space);
                    }
                }
                _ => self.property(tag, value, &mut entry),
            }
        }
        self.signatures(tuple.at(2, "the signatures"), &mut entry);
        entry
    }

    fn check_model(&mut self, tag: PropertyTag, span: Span, model: ShaderModel) {
        let minor = match tag {
            PropertyTag::WaveSizeRange => 8,
            PropertyTag::GroupSharedLimit => 10,
            _ => return,
        };
        if !model.at_least(6, minor) {
            self.unrecognised(span, format!("{} needs shader model 6.{minor}", tag.label().unwrap_or_default()));
        }
    }

    fn property(&mut self, tag: PropertyTag, value: Operand, entry: &mut EntryPoint) {
        match tag {
            PropertyTag::Stage => entry.stage = ShaderKind(self.choice(value, ShaderKind::NAMES)),
            PropertyTag::Threads => entry.threads = self.extent(value),
            PropertyTag::Geometry => entry.geometry = self.geometry(value),
            PropertyTag::Hull => entry.tessellation = self.hull(value),
            PropertyTag::Domain => {
                let tuple = self.record(value, 2);
                entry.tessellation.domain = self.domain(tuple, 0);
                entry.tessellation.input_control_points = self.int(tuple.at(1, "the number of input control points"));
            }
            PropertyTag::Mesh | PropertyTag::Amplification => {
                let len = if tag == PropertyTag::Mesh { 5 } else { 2 };
                let tuple = self.record(value, len);
                entry.threads = self.extent(tuple.at(0, "the size of a thread group"));
                entry.payload_size = self.int(tuple.at(len - 1, "the payload's size in bytes"));
                if tag == PropertyTag::Mesh {
                    entry.mesh = self.mesh(tuple);
                }
            }
            PropertyTag::PayloadSize => entry.payload_size = self.int(value),
            PropertyTag::AttributeSize => entry.attribute_size = self.int(value),
            PropertyTag::GroupSharedLimit => entry.group_shared_limit = Some(self.int(value)),
            PropertyTag::WaveSize | PropertyTag::WaveSizeRange => {
                let tuple = self.list(value);
                entry.wave_size.min = self.int(tuple.at(0, "the fewest lanes in a wave"));
                if tag == PropertyTag::WaveSizeRange {
                    entry.wave_size.max = self.int(tuple.at(1, "the most lanes in a wave"));
                    entry.wave_size.preferred = self.int(tuple.at(2, "the preferred number of lanes"));
                }
            }
            PropertyTag::RootSignature => {
                let tuple = self.record(value, 1);
                entry.root_signature = self.blob(tuple);
            }
            _ => self.node_property(tag, value, &mut entry.work),
        }
    }

    fn geometry(&mut self, value: Operand) -> GeometryState {
        let tuple = self.record(value, 5);
        GeometryState {
            input_primitive: InputPrimitive(self.choice(tuple.at(0, "the input primitive"), InputPrimitive::NAMES)),
            max_vertices: self.int(tuple.at(1, "the most output vertices")),
            stream_mask: self.int(tuple.at(2, "the mask of active streams")),
            topology: PrimitiveTopology(self.choice(tuple.at(3, "the output topology"), PrimitiveTopology::NAMES)),
            instance_count: self.int(tuple.at(4, "the number of instances")),
        }
    }

    fn domain(&mut self, tuple: Tuple, at: usize) -> TessellatorDomain {
        TessellatorDomain(self.choice(tuple.at(at, "the tessellator's domain"), TessellatorDomain::NAMES))
    }

    fn hull(&mut self, value: Operand) -> TessellationState {
        let tuple = self.record(value, 7);
        let (partitioning, output) = (tuple.at(4, "the partitioning"), tuple.at(5, "the output primitive"));
        TessellationState {
            patch_constant_function: self
                .value(tuple.at(0, "the patch constant function"))
                .and_then(|f| f.as_function()),
            input_control_points: self.int(tuple.at(1, "the number of input control points")),
            output_control_points: self.int(tuple.at(2, "the number of output control points")),
            domain: self.domain(tuple, 3),
            partitioning: TessellatorPartitioning(self.choice(partitioning, TessellatorPartitioning::NAMES)),
            output_primitive: TessellatorOutputPrimitive(self.choice(output, TessellatorOutputPrimitive::NAMES)),
            max_factor: self.float(tuple.at(6, "the largest tessellation factor")),
        }
    }

    fn mesh(&mut self, tuple: Tuple) -> MeshState {
        MeshState {
            max_vertices: self.int(tuple.at(1, "the most output vertices")),
            max_primitives: self.int(tuple.at(2, "the most output primitives")),
            topology: MeshOutputTopology(self.choice(tuple.at(3, "the output topology"), MeshOutputTopology::NAMES)),
        }
    }

    fn node_property(&mut self, tag: PropertyTag, value: Operand, node: &mut NodeState) {
        match tag {
            PropertyTag::LaunchType => node.launch = NodeLaunchType(self.choice(value, NodeLaunchType::NAMES)),
            PropertyTag::IsProgramEntry => node.is_program_entry = self.flag(value),
            PropertyTag::NodeName => node.id = self.node_name(value),
            PropertyTag::LocalRootIndex => node.local_root_index = self.index(value),
            PropertyTag::SharesInputOf => node.shares_input_of = self.node_name(value),
            PropertyTag::DispatchGrid => node.dispatch_grid = self.extent(value),
            PropertyTag::MaxDispatchGrid => node.max_dispatch_grid = self.extent(value),
            PropertyTag::MaxRecursionDepth => node.max_recursion_depth = self.int(value),
            _ => {
                let ports = if tag == PropertyTag::NodeInputs { &mut node.inputs } else { &mut node.outputs };
                ports.extend(self.list(value).each("an input or output").map(|port| self.port(port)));
            }
        }
    }

    fn node_name(&mut self, value: Operand) -> NodeName {
        let tuple = self.list(value);
        NodeName { name: self.text(tuple.at(0, "the node's name")), index: self.int(tuple.at(1, "the node's index")) }
    }

    fn port(&mut self, value: Operand) -> NodePort {
        const MEANINGS: &[&str] = &[
            "the ID of the node that is fed",
            "the kind of input or output",
            "the record",
            "the most records",
            "the output whose budget of records is shared",
            "the size of the array of nodes",
            "whether the array may have gaps",
        ];
        let tuple = self.list(value);
        let mut port = NodePort { span: tuple.span, ..NodePort::default() };
        for (tag, value) in self.tagged(tuple, MEANINGS) {
            match tag {
                0 => port.target = self.node_name(value),
                1 => port.flags = NodeIoFlags(self.choice(value, NodeIoFlags::NAMES)),
                2 => port.record = self.node_record(value),
                3 => port.max_records = self.int(value),
                4 => port.max_records_shared_with = self.index(value),
                5 => port.array_size = self.int(value),
                _ => port.allows_sparse_nodes = self.flag(value),
            }
        }
        port
    }

    fn node_record(&mut self, value: Operand) -> NodeRecord {
        let (tuple, mut record) = (self.list(value), NodeRecord::default());
        for (tag, value) in self.tagged(tuple, &["the size in bytes", "the place of SV_DispatchGrid", "the alignment"])
        {
            match tag {
                0 => record.size = self.int(value),
                1 => {
                    let grid = self.list(value);
                    record.grid_offset = self.int(grid.at(0, "the offset in bytes"));
                    record.grid_type = self.component_type(grid.at(1, "the component type"));
                    record.grid_components = self.int(grid.at(2, "the number of components"));
                    if grid.len > 3 {
                        self.unrecognised(grid.span, "the place of SV_DispatchGrid must have 3 operands".to_owned());
                    }
                }
                _ => record.alignment = self.int(value),
            }
        }
        record
    }

    pub(super) fn component_type(&mut self, operand: Operand) -> ComponentType {
        ComponentType(self.choice(operand, ComponentType::NAMES))
    }

    fn signatures(&mut self, operand: Operand, entry: &mut EntryPoint) {
        let tuple = self.optional_record(operand, 3);
        let meanings = ["the input signature", "the output signature", "the patch constant or primitive signature"];
        for (index, kind) in SignatureKind::ALL.into_iter().enumerate() {
            let elements = self.optional_list(tuple.at(index, meanings[index])).each("a signature element");
            let point = SigPoint::of(entry.stage, kind);
            entry.signatures[index] = elements.map(|element| self.element(element, point)).collect();
        }
    }

    fn element(&mut self, operand: Operand, point: Option<SigPoint>) -> Element {
        let tuple = self.record(operand, 11);
        let stated_kind = SemanticKind(self.choice(tuple.at(3, "the system value"), SemanticKind::NAMES) & 0xFF);
        let interpolation = self.choice(tuple.at(5, "the interpolation mode"), InterpolationMode::NAMES);
        let mut element = Element {
            stated_id: self.int(tuple.at(0, "the element's ID")),
            name: self.text(tuple.at(1, "the semantic")),
            component_type: ComponentType(self.component_type(tuple.at(2, "the component type")).0 & 0xFF),
            stated_kind,
            indices: self.ints(tuple.at(4, "the semantic index of each row"), "a semantic index"),
            interpolation: InterpolationMode(interpolation & 0xFF),
            rows: self.int(tuple.at(6, "the number of rows")),
            columns: self.int(tuple.at(7, "the number of columns")) & 0xFF,
            start_row: self.int(tuple.at(8, "the first register, or -1 for none")) as i32,
            start_column: (self.int(tuple.at(9, "the first component, or -1 for none")) as i8).into(),
            point: point.map(|point| point.origin_of(stated_kind)),
            node: tuple.node,
            span: tuple.span,
            ..Element::default()
        };
        if element.indices.is_empty() && element.kind() != SemanticKind::Arbitrary {
            element.indices.push(0);
        }
        let extras = self.optional_list(tuple.at(10, "the element's further properties"));
        let meanings =
            ["the stream", "a symbol", "the mask of dynamically indexed columns", "the mask of used columns"];
        for (tag, value) in self.tagged(extras, &meanings) {
            match tag {
                0 => element.stream = self.int(value),
                2 => element.dynamic_mask = self.int(value),
                3 => element.usage_mask = self.int(value),
                _ => {}
            }
        }
        element
    }
}
