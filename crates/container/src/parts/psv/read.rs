//! Reads `PSV0`.

use std::ops::Range;

use super::*;
use crate::Damage;
use crate::record::Format::{Text, Version};
use crate::record::{Field, Reader, Shape, word_at, words_of};
use crate::tree::Value;

const COUNTS: &[Field] = &[
    byte(28, "InputElementCount", "Elements of the input signature.").hidden(),
    byte(29, "OutputElementCount", "Elements of the output signature.").hidden(),
    byte(30, "PatchOrPrimElementCount", "Patch constants or primitive outputs.").hidden(),
    word(48, "EntryName", "The entry point's name.").shown(Text),
];
const ELEMENT_HEAD: &[Field] = &[
    word(0, "Name", "The semantic; empty for a system value.").shown(Text),
    byte(8, "Rows", "Rows that the element takes.").hidden(),
    word(4, "IndicesOffset", "Where its indices start in the index table.").hidden(),
];

/// Where things lie in the part, for checks of how it is laid out. Ranges count bytes of the part's data.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Places {
    pub info_size: usize,
    /// `None` if there are no resources.
    pub resource_stride: Option<usize>,
    /// `None` if there are no elements.
    pub element_stride: Option<usize>,
    pub strings: Range<usize>,
    pub indices: Range<usize>,
    /// For each element, in order: the offset of its name in the strings, and the number of its first index.
    pub references: Vec<(u32, u32)>,
    pub entry_name_offset: Option<u32>,
    /// The end of the last table. A part with nothing to spare ends there.
    pub end: usize,
}

impl Places {
    pub fn read(data: &[u8], stage: Option<u32>) -> Result<Places, Damage> {
        let mut places = Places::default();
        Psv::read_with(&mut Reader::new(data), stage, &mut places).map(|_| places)
    }
}

impl Psv {
    /// `stage` is DXIL's kind of shader, which version 0 does not hold: see `Container::shader_kind`.
    pub fn read(data: &[u8], stage: Option<u32>) -> Result<Psv, Damage> {
        Psv::read_with(&mut Reader::new(data), stage, &mut Places::default())
    }

    pub(crate) fn read_with(reader: &mut Reader, stage: Option<u32>, places: &mut Places) -> Result<Psv, Damage> {
        let mut psv = Psv::default();
        let size =
            stride(reader, &word(0, "RuntimeInfoSize", "Bytes of runtime information.").hidden(), 0, INFO_SIZES[0])?;
        if size > INFO_SIZES[4] && size > reader.data.len() - 4 {
            let message = format!("it says {size} bytes, but only {} are left", reader.data.len() - 4);
            return Err(reader.damage("RuntimeInfoSize", 0, 4, message));
        }
        psv.version = INFO_SIZES[1..].iter().filter(|&&least| size >= least).count() as u32;
        let version = word(0, "Version", "The version, which follows from the size of the runtime information.");
        reader.note(&version.shown(Version { llvm: 3 }), 0, 4, Value::Number(psv.version.into()));

        let stage = if psv.version == 0 { stage } else { reader.data.get(28).map(|&stage| stage.into()) };
        if let (0, Some(stage)) = (psv.version, stage) {
            reader.note(&RuntimeInfo::FIELDS[0], 0, 0, Value::Number(stage.into()));
        }
        let shape = Shape::union(psv.info_size(), stage.unwrap_or(NO_STAGE));
        psv.info = RuntimeInfo {
            stage: shape.selector,
            ..RuntimeInfo::from_words(reader.record(RuntimeInfo::FIELDS, 4, shape)?)
        };
        reader.slice("RuntimeInfoSize", 4, size as u64)?;
        reader.pools.strings = find_strings(reader.data, 4 + size);
        let counts = reader.record(COUNTS, 4, shape)?;
        places.info_size = size;
        places.end = psv.read_resources(reader, 4 + size, places)?;
        if psv.version > 0 {
            let at = psv.read_elements(reader, &counts[..3], places)?;
            if psv.version >= 3 {
                places.entry_name_offset = Some(counts[3]);
                psv.entry_name = reader.text("EntryName", 52, counts[3])?;
            }
            places.end = psv.read_tables(reader, at)?;
        }
        Ok(psv)
    }

    fn read_resources(&mut self, reader: &mut Reader, mut at: usize, places: &mut Places) -> Result<usize, Damage> {
        let count = reader.word(&word(0, "ResourceCount", "Number of bindings.").hidden(), at)?;
        at += 4;
        let field = word(0, "ResourceStride", "Bytes in each binding.").role(Role::Layout);
        let mut size = 24;
        if count > 0 {
            size = stride(reader, &field, at, 16)?;
            places.resource_stride = Some(size);
            at += 4;
        } else {
            reader.note(&field, at, 0, Value::Number(size as u64));
        }
        reader.list(
            &word(0, "Resources", "The registers that the shader uses."),
            (at, count, size),
            &mut |reader, at| {
                self.resources.push(Resource::from_words(reader.record(Resource::FIELDS, at, Shape::of(size))?));
                Ok(())
            },
        )
    }

    fn read_elements(&mut self, reader: &mut Reader, counts: &[u32], places: &mut Places) -> Result<usize, Damage> {
        let mut at = places.end;
        let size = reader.word(&word(0, "StringTableSize", "Bytes in the string table.").hidden(), at)?;
        let size = reader.slice("StringTable", at + 4, size.into())?.len();
        places.strings = at + 4..at + 4 + size;
        at = places.strings.end;
        let entries = reader.word(&word(0, "IndexTableSize", "Entries in the index table.").hidden(), at)?;
        places.indices = at + 4..at + 4 + reader.slice("IndexTable", at + 4, u64::from(entries) * 4)?.len();
        at = places.indices.end;
        let mut size = ELEMENT_SIZE;
        if counts != [0; 3] {
            size = stride(reader, &word(0, "ElementStride", "Bytes in each element.").hidden(), at, ELEMENT_SIZE)?;
            places.element_stride = Some(size);
            at += 4;
        }
        for ((key, &count), elements) in ELEMENT_KEYS.iter().zip(counts).zip(&mut self.elements) {
            at = reader.list(&word(0, key, "The elements of a signature."), (at, count, size), &mut |reader, at| {
                elements.push(read_element(reader, at, Shape::of(size), places)?);
                Ok(())
            })?;
        }
        Ok(at)
    }

    fn read_tables(&mut self, reader: &mut Reader, mut at: usize) -> Result<usize, Damage> {
        let (sizes, kind, view_id) = (self.table_sizes(), self.info.stage, self.info.uses_view_id != 0);
        let patch_role = if stage::is(kind, HULL) { Role::Data } else { Role::Extra };
        let groups = [
            (word(0, "OutputVectorMasks", "For each stream, the outputs that depend on SV_ViewID."), 0..4, view_id),
            (
                word(0, "PatchOrPrimMasks", "The patch constants or primitive outputs that depend on SV_ViewID.")
                    .role(patch_role),
                4..5,
                view_id && stage::is(kind, HULL | MESH),
            ),
            (
                word(0, "InputOutputMap", "For each stream and input component, the outputs that depend on it."),
                5..9,
                true,
            ),
            (
                word(0, "InputPatchMap", "For each input component, the patch constants that depend on it."),
                9..10,
                stage::is(kind, HULL),
            ),
            (
                word(0, "PatchOutputMap", "For each patch constant component, the outputs that depend on it."),
                10..11,
                stage::is(kind, DOMAIN),
            ),
        ];
        let tables = self.tables_mut();
        for (field, range, _) in groups.into_iter().filter(|group| group.2) {
            let by_stream = range.len() > 1;
            if by_stream {
                reader.open_list(&field, at, sizes[range.clone()].iter().sum::<u32>() as usize * 4);
            }
            let table = if by_stream { word(0, "", field.meaning) } else { field }.shown(Hex);
            for index in range {
                *tables[index] = reader.words(&table, at, sizes[index])?;
                at += tables[index].len() * 4;
            }
            if by_stream {
                reader.close();
            }
        }
        Ok(at)
    }
}

fn stride(reader: &mut Reader, field: &Field, at: usize, least: usize) -> Result<usize, Damage> {
    match reader.word(field, at)? as usize {
        size if size < least => {
            Err(reader.damage(field.name, at, 4, format!("it is {size}, but the least is {least}")))
        }
        size => Ok(size),
    }
}

/// Looks ahead, past the resources at `at`, because the entry's name comes before its table.
fn find_strings(data: &[u8], at: usize) -> Option<Range<usize>> {
    let at = match word_at(data, at)? as usize {
        0 => at + 4,
        count => count.checked_mul(word_at(data, at + 4)? as usize)?.checked_add(at + 8)?,
    };
    let end = (word_at(data, at)? as usize).checked_add(at + 4)?;
    (end <= data.len()).then_some(at + 4..end)
}

fn read_element(reader: &mut Reader, at: usize, shape: Shape, places: &mut Places) -> Result<Element, Damage> {
    let [name, rows, first, ..] = reader.record(ELEMENT_HEAD, at, shape)?;
    places.references.push((name, first));
    let name = reader.text("Name", at, name)?;
    let place = reader.find("IndicesOffset", at + 4, &places.indices, u64::from(first) * 4, u64::from(rows) * 4)?;
    let indices = words_of(&reader.data[place.clone()]);
    if reader.is_annotating() {
        let field = word(0, "Indices", "The semantic index of each row.");
        reader.note(&field, place.start, place.len(), Value::Numbers(indices.clone()));
    }
    Ok(Element { name, indices, packing: Packing::from_words(reader.record(Packing::FIELDS, at, shape)?) })
}
