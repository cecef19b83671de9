//! The part table by table, with the references in its records followed. This is what its YAML holds.

use std::ops::Range;

use super::builder::Builder;
use super::schema::{INDEX_ARRAYS, RAW_BYTES, STRINGS, SUBOBJECTS, Schema, TABLE_TYPES, schema};
use crate::Damage;
use crate::record::{Field, Format, NULL, Reader, Role, Shape, word, word_at};
use crate::tree::Value;

pub const HEADER: &[Field] = &[
    word(0, "Version", "Version of the format.").shown(Format::Hex).or(0x10),
    word(4, "TableCount", "Number of tables.").hidden(),
];
pub const TABLE_HEADER: &[Field] = &[
    word(0, "Type", "What the table holds.").shown(Format::Named(&TABLE_TYPES)),
    word(4, "Size", "Bytes that follow in the table.").hidden(),
];
const RECORDS_HEADER: &[Field] = &[
    word(0, "RecordCount", "Number of records.").hidden(),
    word(4, "Stride", "Bytes in each record.").role(Role::Layout),
];

#[derive(Default)]
pub struct Tables {
    pub version: u32,
    pub tables: Vec<Table>,
}

#[derive(Default)]
pub struct Table {
    pub kind: u32,
    pub stride: usize,
    /// The strings or arrays of a pool.
    pub entries: Vec<Value>,
    /// A value for each field of the schema; `Value::None` for those that a record lacks.
    pub records: Vec<Vec<Value>>,
}

impl Tables {
    pub fn read_with(reader: &mut Reader) -> Result<Tables, Damage> {
        let [version, count, ..] = reader.record(HEADER, 0, Shape::of(8))?;
        let offsets = reader.words(&word(0, "TableOffsets", "Where each table starts.").hidden(), 8, count)?;
        let (data, mut tables) = (reader.data, Vec::new());
        for &offset in offsets.iter().rev() {
            match (word_at(data, offset as usize), body(data, offset as usize)) {
                (Some(STRINGS), body) => reader.pools.strings = Some(body),
                (Some(INDEX_ARRAYS), body) => reader.pools.indices = body,
                (Some(RAW_BYTES), body) => reader.pools.bytes = body,
                _ => {}
            }
        }
        reader.open_list(
            &word(0, "Tables", "Pools of strings, arrays and bytes, and tables of records."),
            8 + offsets.len() * 4,
            usize::MAX,
        );
        for index in 0..count {
            let at = reader.follow("", 8 + index as usize * 4, 1)?;
            reader.open_item(index, at, 8 + body(data, at).len());
            tables.push(read_table(reader, at)?);
            reader.close();
        }
        reader.close();
        Ok(Tables { version, tables })
    }

    pub fn records(&self, kind: u32) -> &[Vec<Value>] {
        self.tables.iter().find(|table| table.kind == kind).map_or(&[], |table| &table.records)
    }

    pub fn write(&self) -> Vec<u8> {
        let mut builder = Builder::default();
        for table in self.tables.iter().filter(|table| TABLE_TYPES.name(table.kind.into()).is_some()) {
            builder.declare(table.kind, table.stride);
        }
        for entry in self.tables.iter().flat_map(|table| &table.entries) {
            store(&mut builder, entry);
        }
        for table in &self.tables {
            for record in &table.records {
                let mut words: Vec<u32> = record.iter().map(|value| store(&mut builder, value)).collect();
                for (index, value) in record.iter().enumerate() {
                    if let Value::Bytes(bytes) = value {
                        words[index + 1] = bytes.len() as u32;
                    }
                }
                builder.record(table.kind, &words);
            }
        }
        builder.finish(self.version)
    }
}

/// The word that stands for a value in a record.
fn store(builder: &mut Builder, value: &Value) -> u32 {
    match value {
        Value::Number(number) => *number as u32,
        Value::Null => NULL,
        Value::Text(text) => builder.string(text),
        Value::Texts(texts) => builder.strings(texts),
        Value::Numbers(numbers) => builder.array(numbers),
        Value::Bytes(bytes) => builder.blob(bytes),
        Value::None | Value::Raw | Value::Parent => 0,
    }
}

/// As much of the body of the table at `at` as exists.
fn body(data: &[u8], at: usize) -> Range<usize> {
    let Some(size) = word_at(data, at.saturating_add(4)) else { return 0..0 };
    at + 8..(at + 8).saturating_add(size as usize).min(data.len())
}

fn read_table(reader: &mut Reader, at: usize) -> Result<Table, Damage> {
    let [kind, size, ..] = reader.record(TABLE_HEADER, at, Shape::of(8))?;
    let (mut table, body) = (Table { kind, ..Table::default() }, body(reader.data, at));
    reader.find("Size", at + 4, &body, 0, body.len() as u64)?;
    match (kind, schema(kind)) {
        (STRINGS, _) => table.entries = read_strings(reader, body.clone())?,
        (INDEX_ARRAYS, _) => table.entries = read_arrays(reader, body.clone())?,
        (_, Some(schema)) => read_records(reader, &mut table, schema, body.clone())?,
        _ => {}
    }
    if body.len() < size as usize {
        return Err(reader.damage(
            "Size",
            at + 4,
            4,
            format!("it says {size} bytes, but only {} are left", body.len()),
        ));
    }
    Ok(table)
}

fn read_strings(reader: &mut Reader, body: Range<usize>) -> Result<Vec<Value>, Damage> {
    reader.open_list(
        &word(0, "Strings", "Every name, in the order of the pool.").role(Role::Layout),
        body.start,
        body.len(),
    );
    let (mut at, mut strings) = (body.start, Vec::new());
    let is_padding = |rest: &[u8]| rest.len() < 4 && rest.iter().all(|&byte| byte == 0);
    while !is_padding(&reader.data[at..body.end]) {
        strings.push(Value::Text(reader.inline_text(&word(0, "", "A name."), &mut at, body.end)?));
    }
    reader.close();
    Ok(strings)
}

fn read_arrays(reader: &mut Reader, body: Range<usize>) -> Result<Vec<Value>, Damage> {
    reader.open_list(
        &word(0, "Arrays", "Every array, in the order of the pool.").role(Role::Layout),
        body.start,
        body.len(),
    );
    let field = word(0, "", "A count and that many numbers.").shown(Format::Indices);
    let (outer, mut at, mut arrays) =
        (std::mem::replace(&mut reader.pools.indices, body.clone()), body.start, Vec::new());
    while at + 4 <= body.end {
        let (array, Some(place)) = reader.resolve(&field, at, ((at - body.start) / 4) as u32)? else { break };
        reader.note(&field, at, place.len(), array.clone());
        arrays.push(array);
        at = place.end;
    }
    reader.pools.indices = outer;
    reader.close();
    Ok(arrays)
}

fn read_records(reader: &mut Reader, table: &mut Table, schema: &Schema, body: Range<usize>) -> Result<(), Damage> {
    let [count, stride, ..] = reader.record(RECORDS_HEADER, body.start, Shape::of(8))?;
    table.stride = stride as usize;
    let fits = (u64::from(count) * u64::from(stride) + 8 <= body.len() as u64) || body.end == reader.data.len();
    if stride < 4 || !fits {
        let message = format!("a table of {} bytes cannot hold {count} records of {stride} bytes", body.len());
        return Err(reader.damage("RecordCount", body.start, 8, message));
    }
    let list = (body.start + 8, count, table.stride);
    reader.list(&word(0, "Records", "The table's rows."), list, &mut |reader, at| {
        let shape = Shape::union(stride as usize, word_at(reader.data, at).unwrap_or(0));
        let words = reader.record(schema.fields, at, shape)?;
        let mut values = vec![Value::None; schema.fields.len()];
        for ((field, word), value) in schema.fields.iter().zip(words).zip(&mut values) {
            let Some(start) = field.place(shape) else { continue };
            let target;
            (*value, target) = reader.resolve(field, at + start / 8, word)?;
            if let (SUBOBJECTS, Format::Blob, Some(target)) = (schema.table, field.format, target) {
                let group = crate::record::word(0, "RootSignature", field.meaning);
                reader.nested(&group, target, |reader| crate::parts::annotate(reader, crate::FourCc::RTS0, None));
            }
        }
        table.records.push(values);
        Ok(())
    })?;
    Ok(())
}
