//! From the part to a [`Library`].

use super::lower::PROGRAM_ENTRY;
use super::schema::*;
use super::tables::Tables;
use super::{Function, Library, NodeId, NodeIo, NodeShader, Resource, Subobject, SubobjectKind};
use crate::Damage;
use crate::record::Reader;
use crate::tree::Value;

const NODE_KIND: u32 = 15;

/// A record, whose values are found by the names of their fields. What is missing reads as zero or empty.
#[derive(Clone, Copy)]
struct Row<'a> {
    tables: &'a Tables,
    table: u32,
    values: &'a [Value],
}

impl<'a> Row<'a> {
    fn all(tables: &'a Tables, table: u32) -> impl Iterator<Item = Row<'a>> {
        tables.records(table).iter().map(move |values| Row { tables, table, values })
    }

    fn get(self, name: &str) -> &'a Value {
        let mut fields = schema(self.table).map_or(&[][..], |schema| schema.fields).iter().zip(self.values);
        fields
            .find(|(field, value)| field.name == name && !matches!(value, Value::None))
            .map_or(&Value::None, |entry| entry.1)
    }

    fn number(self, name: &str) -> u32 {
        if let Value::Number(number) = self.get(name) { *number as u32 } else { 0 }
    }

    fn numbers(self, name: &str) -> &'a [u32] {
        if let Value::Numbers(numbers) = self.get(name) { numbers } else { &[] }
    }

    fn text(self, name: &str) -> String {
        if let Value::Text(text) = self.get(name) { text.clone() } else { String::new() }
    }

    fn texts(self, name: &str) -> Vec<String> {
        if let Value::Texts(texts) = self.get(name) { texts.clone() } else { Vec::new() }
    }

    fn at(self, table: u32, row: u32) -> Option<Row<'a>> {
        Some(Row { table, values: self.tables.records(table).get(row as usize)?, ..self })
    }

    fn follow(self, name: &str, table: u32) -> Option<Row<'a>> {
        if let Value::Number(row) = self.get(name) { self.at(table, *row as u32) } else { None }
    }

    fn follow_all(self, name: &str, table: u32) -> impl Iterator<Item = Row<'a>> {
        self.numbers(name).iter().filter_map(move |&row| self.at(table, row))
    }
}

impl Library {
    pub fn read(data: &[u8]) -> Result<Library, Damage> {
        let mut reader = Reader::new(data);
        let tables = &Tables::read_with(&mut reader)?;
        let functions: Vec<Function> =
            Row::all(tables, FUNCTIONS).map(|row| function(row, &mut reader)).collect::<Result<_, _>>()?;
        Ok(Library {
            resources: Row::all(tables, RESOURCES).map(resource).collect(),
            declarations: declarations(tables, &functions),
            functions,
            subobjects: Row::all(tables, SUBOBJECTS).map(subobject).collect(),
        })
    }
}

fn declarations(tables: &Tables, functions: &[Function]) -> Vec<String> {
    let used = functions.iter().flat_map(|function| &function.dependencies);
    let mut used: rustc_hash::FxHashSet<&str> = used.map(String::as_str).collect();
    let strings = tables.tables.iter().flat_map(|table| &table.entries);
    strings
        .filter_map(|entry| if let Value::Text(text) = entry { used.take(text.as_str()).map(Into::into) } else { None })
        .collect()
}

fn resource(row: Row) -> Resource {
    let [class, kind, id, space, lower_bound, upper_bound, flags] =
        ["Class", "Kind", "ID", "Space", "LowerBound", "UpperBound", "Flags"].map(|name| row.number(name));
    Resource { class, kind, id, space, lower_bound, upper_bound, name: row.text("Name"), flags }
}

/// Rows may be shared without end, so following them spends the reader's fuel.
fn function(row: Row, reader: &mut Reader) -> Result<Function, Damage> {
    let (kind, target) = (row.number("ShaderKind"), row.number("MinShaderTarget"));
    let mut node = row
        .follow("ShaderInfo", NODE_SHADERS)
        .filter(|_| kind == NODE_KIND)
        .map(|row| node(row, reader))
        .transpose()?;
    if let Some(node) = &mut node {
        node.is_program_entry = row.number("ShaderFlags") & PROGRAM_ENTRY != 0;
    }
    Ok(Function {
        name: row.text("Name"),
        unmangled_name: row.text("UnmangledName"),
        resources: row.numbers("Resources").to_vec(),
        dependencies: row.texts("FunctionDependencies"),
        kind,
        payload_size: row.number("PayloadSizeInBytes"),
        attribute_size: row.number("AttributeSizeInBytes"),
        features: u64::from(row.number("FeatureInfo2")) << 32 | u64::from(row.number("FeatureInfo1")),
        stages: row.number("ShaderStageFlag"),
        min_model: (target >> 4 & 15, target & 15),
        min_wave_lanes: row.number("MinimumExpectedWaveLaneCount"),
        max_wave_lanes: row.number("MaximumExpectedWaveLaneCount"),
        node,
        stage: None,
    })
}

fn node_id(attribute: Row, reader: &mut Reader) -> Result<NodeId, Damage> {
    let id = attribute.follow("NodeID", NODE_IDS).map(|id| NodeId { name: id.text("Name"), index: id.number("Index") });
    let id = id.unwrap_or_default();
    reader.spend(id.name.len() + 1, 0)?;
    Ok(id)
}

fn node(row: Row, reader: &mut Reader) -> Result<NodeShader, Damage> {
    let mut node = NodeShader {
        launch: row.number("LaunchType"),
        group_shared_bytes: row.number("GroupSharedBytesUsed"),
        ..Default::default()
    };
    for attribute in row.follow_all("Attribs", NODE_ATTRIBUTES) {
        let (id, value) = (node_id(attribute, reader)?, attribute.number("Value"));
        let grid = [0, 1, 2].map(|axis| attribute.numbers("Values").get(axis).copied().unwrap_or(1));
        match attribute.number("AttribKind") {
            1 => node.id = id,
            2 => node.threads = grid,
            3 => node.share_input_of = id,
            4 => node.dispatch_grid = grid,
            5 => node.max_recursion_depth = value,
            6 => node.local_root_arguments_index = Some(value),
            7 => node.max_dispatch_grid = grid,
            _ => {}
        }
    }
    for (name, all) in [("Inputs", &mut node.inputs), ("Outputs", &mut node.outputs)] {
        *all = row.follow_all(name, IO_NODES).map(|io| node_io(io, reader)).collect::<Result<_, _>>()?;
    }
    Ok(node)
}

fn node_io(row: Row, reader: &mut Reader) -> Result<NodeIo, Damage> {
    reader.spend(size_of::<NodeIo>(), 0)?;
    let mut io = NodeIo { flags: row.number("IOFlagsAndKind"), ..NodeIo::default() };
    for attribute in row.follow_all("Attribs", IO_ATTRIBUTES) {
        let (id, value) = (node_id(attribute, reader)?, attribute.number("Value"));
        match attribute.number("AttribKind") {
            1 => io.output_id = id,
            2 => io.max_records = value,
            3 => io.max_records_shared_with = Some(value),
            4 => io.record_size = value,
            5 => {
                io.dispatch_grid =
                    Some(["ByteOffset", "ComponentType", "NumComponents"].map(|name| attribute.number(name)))
            }
            6 => io.output_array_size = value,
            7 => io.allow_sparse_nodes = value != 0,
            8 => io.record_alignment = value,
            _ => {}
        }
    }
    Ok(io)
}

fn subobject(row: Row) -> Subobject {
    let data = || if let Value::Bytes(bytes) = row.get("Data") { bytes.clone() } else { Vec::new() };
    let (flags, max_recursion_depth) = (row.number("Flags"), row.number("MaxTraceRecursionDepth"));
    let kind = match row.number("Kind") {
        0 => SubobjectKind::StateObjectConfig { flags },
        1 => SubobjectKind::GlobalRootSignature(data()),
        2 => SubobjectKind::LocalRootSignature(data()),
        8 => SubobjectKind::Association { subobject: row.text("Subobject"), exports: row.texts("Exports") },
        9 => SubobjectKind::ShaderConfig {
            max_payload_size: row.number("MaxPayloadSizeInBytes"),
            max_attribute_size: row.number("MaxAttributeSizeInBytes"),
        },
        10 => SubobjectKind::PipelineConfig { max_recursion_depth },
        11 => SubobjectKind::HitGroup {
            procedural: row.number("Type") != 0,
            any_hit: row.text("AnyHit"),
            closest_hit: row.text("ClosestHit"),
            intersection: row.text("Intersection"),
        },
        12 => SubobjectKind::PipelineConfig1 { max_recursion_depth, flags },
        other => SubobjectKind::Unknown(other),
    };
    Subobject { name: row.text("Name"), kind }
}
