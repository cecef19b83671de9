//! From a [`Library`] to its part. Pools fill in order of use, so the order of the calls here is part of the format.

use super::builder::Builder;
use super::schema::*;
use super::{Element, Function, Library, NodeId, NodeIo, NodeShader, StageInfo, Subobject, SubobjectKind};
use crate::parts::is_at_least;
use crate::record::NULL;

const VERSION: u32 = 0x10;
pub(super) const PROGRAM_ENTRY: u32 = 1 << 0;

impl Library {
    /// The part as a validator, given as (major, minor), expects it. `preview` says that the shader model is newer
    /// than the released ones.
    pub fn write(&self, validator: (u32, u32), preview: bool) -> Vec<u8> {
        let has_shader_info = is_at_least(validator, (1, 8));
        let experimental = validator == (0, 0) || (preview && validator >= (1, 10));
        let mut builder = Builder::default();
        builder.share_records = is_at_least(validator, (1, 7));
        builder.string("");
        builder.declare(RESOURCES, 32);
        builder.declare(FUNCTIONS, if has_shader_info { 52 } else { 44 });
        let rest =
            [INDEX_ARRAYS, RAW_BYTES, SUBOBJECTS, NODE_IDS, NODE_ATTRIBUTES, IO_ATTRIBUTES, IO_NODES, NODE_SHADERS];
        for table in rest.into_iter().chain(ELEMENTS..=AMPLIFICATION_INFO) {
            builder.declare(table, schema(table).map_or(0, |schema| schema.size));
        }
        for r in &self.resources {
            let name = builder.string(&r.name);
            builder.record(RESOURCES, &[r.class, r.kind, r.id, r.space, r.lower_bound, r.upper_bound, name, r.flags]);
        }
        for name in &self.declarations {
            builder.string(name);
        }
        self.functions.iter().for_each(|function| builder.function(function, has_shader_info, experimental));
        if is_at_least(validator, (1, 4)) {
            self.subobjects.iter().for_each(|subobject| builder.subobject(subobject));
        }
        builder.finish(VERSION)
    }
}

impl Builder {
    fn function(&mut self, f: &Function, has_shader_info: bool, experimental: bool) {
        let (name, unmangled) = (self.string(&f.name), self.string(&f.unmangled_name));
        let resources = if f.resources.is_empty() { NULL } else { self.array(&f.resources) };
        let dependencies = if f.dependencies.is_empty() { NULL } else { self.strings(&f.dependencies) };
        let (flags, info) = match (&f.node, &f.stage) {
            (Some(node), _) if has_shader_info => (u32::from(node.is_program_entry) * PROGRAM_ENTRY, self.node(node)),
            (_, Some(stage)) if experimental => (stage_flags(f.kind, stage), self.stage(f.kind, stage)),
            _ => (0, NULL),
        };
        let target = f.kind << 16 | f.min_model.0 << 4 | f.min_model.1;
        let head = [name, unmangled, resources, dependencies, f.kind, f.payload_size, f.attribute_size];
        let needs =
            [f.features as u32, (f.features >> 32) as u32, f.stages, target, f.min_wave_lanes, f.max_wave_lanes];
        self.record(FUNCTIONS, &[&head[..], &needs, &[flags, info]].concat());
    }

    fn node_id(&mut self, id: &NodeId) -> u32 {
        let name = self.string(&id.name);
        self.record(NODE_IDS, &[name, id.index])
    }

    fn node(&mut self, node: &NodeShader) -> u32 {
        let mut attributes = Vec::new();
        for kind in [1, 2, 6, 3, 4, 5, 7] {
            let mut grid = |counts: [u32; 3]| (counts != [0; 3]).then(|| self.array(&counts));
            let value = match kind {
                2 => grid(node.threads),
                4 => grid(node.dispatch_grid),
                7 => grid(node.max_dispatch_grid),
                5 => Some(node.max_recursion_depth).filter(|&depth| depth != 0),
                6 => node.local_root_arguments_index,
                _ => Some(if kind == 1 { &node.id } else { &node.share_input_of })
                    .filter(|id| !id.name.is_empty())
                    .map(|id| self.node_id(id)),
            };
            attributes.extend(value.map(|value| self.record(NODE_ATTRIBUTES, &[kind, value, value, value])));
        }
        let attributes = self.array(&attributes);
        let [inputs, outputs] = [&node.inputs, &node.outputs].map(|all| {
            let rows: Vec<u32> = all.iter().map(|io| self.node_io(io)).collect();
            self.array(&rows)
        });
        self.record(NODE_SHADERS, &[node.launch, node.group_shared_bytes, attributes, outputs, inputs])
    }

    fn node_io(&mut self, io: &NodeIo) -> u32 {
        // An output node is an output that is no record, so it has no granularity.
        let (is_input, is_output) = (io.flags & 1 != 0, io.flags & 0x62 == 2);
        let (has_record, nonzero) = (io.record_size != 0, |value| (value != 0).then_some(value));
        let [offset, component, count] = io.dispatch_grid.unwrap_or_default();
        let attributes = [
            (1, is_output.then(|| self.node_id(&io.output_id))),
            (6, is_output.then_some(io.output_array_size)),
            (2, nonzero(io.max_records).filter(|_| is_input || is_output)),
            (3, io.max_records_shared_with.filter(|_| is_output && io.max_records == 0)),
            (7, (is_output && io.allow_sparse_nodes).then_some(1)),
            (4, nonzero(io.record_size)),
            (5, nonzero(component).filter(|_| has_record)),
            (8, nonzero(io.record_alignment).filter(|_| has_record)),
        ];
        let rows: Vec<u32> = attributes
            .into_iter()
            .filter_map(|(kind, value)| {
                Some(self.record(IO_ATTRIBUTES, &[kind, value?, value?, offset, count, component]))
            })
            .collect();
        let rows = self.array(&rows);
        self.record(IO_NODES, &[io.flags, rows])
    }

    fn elements(&mut self, elements: &[Element]) -> u32 {
        let mut rows = Vec::new();
        for Element { name, indices, packing: p, usage_mask } in elements {
            let (row, column) = if p.allocated { (p.start_row, p.start_column) } else { (NULL, NULL) };
            let head = [self.string(name), self.array(indices), p.semantic_kind, p.component_type, p.interpolation];
            let place = [row, p.columns.wrapping_sub(1), column, p.stream, *usage_mask, p.dynamic_mask];
            rows.push(self.record(ELEMENTS, &[&head[..], &place].concat()));
        }
        self.array(&rows)
    }

    fn stage(&mut self, kind: u32, StageInfo { elements, info }: &StageInfo) -> u32 {
        let streams = elements[1].iter().fold(0, |mask, element| mask | 1 << (element.packing.stream & 3));
        let (points, domain, shared) =
            (info.input_control_points, info.tessellator_domain, info.group_shared_bytes_used);
        let (vertices, primitives) = (info.max_output_vertices, info.max_output_primitives);
        let (table, signatures, rest): (_, _, &[u32]) = match kind {
            0 => (PIXEL_INFO, 0..2, &[]),
            1 => (VERTEX_INFO, 0..2, &[]),
            2 => (GEOMETRY_INFO, 0..2, &[info.input_primitive, info.output_topology, info.max_vertex_count, streams]),
            3 => (HULL_INFO, 0..3, &[points, info.output_control_points, domain, info.tessellator_output_primitive]),
            4 => (DOMAIN_INFO, 0..3, &[points, domain]),
            5 => (COMPUTE_INFO, 0..0, &[shared]),
            13 => (MESH_INFO, 1..3, &[shared, 0, info.payload_size, vertices, primitives, info.mesh_output_topology]),
            14 => (AMPLIFICATION_INFO, 0..0, &[shared, info.payload_size]),
            _ => return NULL,
        };
        let mut words: Vec<u32> = elements[signatures].iter().map(|signature| self.elements(signature)).collect();
        if table >= COMPUTE_INFO {
            words.push(self.array(&[info.threads_x, info.threads_y, info.threads_z]));
        }
        words.extend_from_slice(rest);
        self.record(table, &words)
    }

    fn subobject(&mut self, subobject: &Subobject) {
        let name = self.string(&subobject.name);
        let (kind, [a, b, c, d]) = match &subobject.kind {
            SubobjectKind::StateObjectConfig { flags } => (0, [*flags, 0, 0, 0]),
            SubobjectKind::GlobalRootSignature(data) => (1, [self.blob(data), data.len() as u32, 0, 0]),
            SubobjectKind::LocalRootSignature(data) => (2, [self.blob(data), data.len() as u32, 0, 0]),
            SubobjectKind::Association { subobject, exports } => {
                (8, [self.string(subobject), self.strings(exports), 0, 0])
            }
            SubobjectKind::ShaderConfig { max_payload_size, max_attribute_size } => {
                (9, [*max_payload_size, *max_attribute_size, 0, 0])
            }
            SubobjectKind::PipelineConfig { max_recursion_depth } => (10, [*max_recursion_depth, 0, 0, 0]),
            SubobjectKind::HitGroup { procedural, any_hit, closest_hit, intersection } => (
                11,
                [u32::from(*procedural), self.string(any_hit), self.string(closest_hit), self.string(intersection)],
            ),
            SubobjectKind::PipelineConfig1 { max_recursion_depth, flags } => (12, [*max_recursion_depth, *flags, 0, 0]),
            SubobjectKind::Unknown(kind) => (*kind, [0; 4]),
        };
        // Each member of the union gets the values; only the one that `kind` selects is written.
        self.record(SUBOBJECTS, &[kind, name, a, a, b, a, b, a, b, a, b, a, b, c, d]);
    }
}

/// The function's `ShaderFlags`, which follow from its signatures.
fn stage_flags(kind: u32, StageInfo { elements: [inputs, outputs, _], info }: &StageInfo) -> u32 {
    let writes = |kinds: &[u32]| outputs.iter().any(|element| kinds.contains(&element.packing.semantic_kind));
    let per_sample = inputs.iter().any(|e| e.packing.semantic_kind == 12 || matches!(e.packing.interpolation, 6 | 7));
    let position = matches!(kind, 1 | 2 | 4 | 13) && writes(&[3]);
    let flags = [position, kind == 0 && writes(&[17, 18, 19]), kind == 0 && per_sample, info.uses_view_id != 0];
    flags.iter().zip(1..).map(|(&set, bit)| u32::from(set) << bit).sum()
}
