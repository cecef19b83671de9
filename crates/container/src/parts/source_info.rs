//! `SRCI`: the sources and arguments that DXC embeds for debuggers.

use std::borrow::Cow;

use dxlens_base::limits::MAX_INPUT_BYTES;

use crate::Damage;
use crate::record::Format::{Bytes, Named};
use crate::record::{
    Field, Reader, Role, Shape, Words, align, half, put_bits, put_record, put_text, put_words, word, word_at,
};

const CONTENTS: u32 = 0;
const NAMES: u32 = 1;
const ARGUMENTS: u32 = 2;

const fn size(offset: u16, name: &'static str) -> Field {
    word(offset, name, "Bytes in it, with this header and any padding.").hidden()
}

const HEADER: &[Field] =
    &[size(0, "AlignedSize"), half(4, "Flags", "Reserved."), half(6, "SectionCount", "Number of sections.").hidden()];
const SECTION: &[Field] = &[
    size(0, "AlignedSize"),
    half(4, "Flags", "Reserved.").hidden(),
    half(6, "Type", "What the section holds.").shown(Named(&Words("SourceContents SourceNames Args"))),
];
const NAMES_HEADER: &[Field] = &[
    word(0, "NamesFlags", "Reserved.").hidden(),
    word(4, "Count", "Number of files.").hidden(),
    half(8, "EntriesSize", "Bytes in the entries that follow.").hidden(),
];
const NAME: &[Field] = &[
    size(0, "AlignedSize"),
    word(4, "Flags", "Reserved.").hidden(),
    word(8, "NameSize", "Bytes in the name, with its final zero.").hidden(),
    word(12, "ContentSize", "Bytes in the file, with a final zero."),
];
const CONTENTS_HEADER: &[Field] = &[
    word(0, "ContentsSize", "DXC leaves this zero.").hidden(),
    half(4, "ContentsFlags", "Reserved.").hidden(),
    half(6, "Compression", "How the files are packed.").shown(Named(&Words("None Zlib"))),
    word(8, "EntriesSize", "Bytes in the packed files.").hidden(),
    word(12, "UncompressedSize", "Bytes in the files when unpacked."),
    word(16, "Count", "Number of files.").hidden(),
];
const ARGUMENTS_HEADER: &[Field] = &[
    word(0, "ArgsFlags", "Reserved.").hidden(),
    word(4, "ArgsSize", "Bytes in the arguments.").hidden(),
    word(8, "Count", "Number of arguments.").hidden(),
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub content: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceInfo {
    pub sources: Vec<Source>,
    /// Each option without its dash, and its value. A file's name is a value with no option.
    pub arguments: Vec<(String, String)>,
}

/// Unpacks the files. It is passed in so that only those who want them pay for the decompressor.
type Inflate = fn(&[u8]) -> Option<Vec<u8>>;

impl SourceInfo {
    pub fn read(data: &[u8]) -> Result<SourceInfo, Damage> {
        let inflate: Inflate =
            |packed| miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(packed, MAX_INPUT_BYTES).ok();
        SourceInfo::read_with(&mut Reader::new(data), Some(inflate))
    }

    pub(crate) fn read_with(reader: &mut Reader, inflate: Option<Inflate>) -> Result<SourceInfo, Damage> {
        let [_, _, count, ..] = reader.record(HEADER, 0, Shape::of(8))?;
        let (mut info, mut contents) = (SourceInfo::default(), None);
        sized_list(
            reader,
            &word(0, "Sections", "File names, file contents and arguments."),
            8,
            count,
            SECTION,
            &mut |reader, at, end| match word_at(reader.data, at + 4).unwrap_or(0) >> 16 {
                NAMES => info.read_names(reader, at + 8),
                CONTENTS => read_contents(reader, at + 8, inflate.filter(|_| contents.is_none())).map(|all| {
                    contents.get_or_insert(all);
                }),
                ARGUMENTS => info.read_arguments(reader, at + 8, end),
                _ => Ok(()),
            },
        )?;
        info.sources
            .iter_mut()
            .zip(contents.unwrap_or_default())
            .for_each(|(source, content)| source.content = content);
        Ok(info)
    }

    fn read_names(&mut self, reader: &mut Reader, at: usize) -> Result<(), Damage> {
        let [_, count, ..] = reader.record(NAMES_HEADER, at, Shape::of(10))?;
        sized_list(reader, &word(0, "Files", "The source files."), at + 10, count, NAME, &mut |reader, at, end| {
            let name = reader.inline_text(&word(0, "Name", "The file's path."), &mut (at + 16), end)?;
            self.sources.push(Source { name, content: Vec::new() });
            Ok(())
        })
    }

    fn read_arguments(&mut self, reader: &mut Reader, mut at: usize, end: usize) -> Result<(), Damage> {
        let [_, _, count, ..] = reader.record(ARGUMENTS_HEADER, at, Shape::of(12))?;
        at += 12;
        reader.open_list(&word(0, "Arguments", "The compiler's command line."), at, end.saturating_sub(at));
        for index in 0..count {
            let pair = reader.data.get(at..end).unwrap_or_default().split_inclusive(|&byte| byte == 0).take(2);
            reader.open_item(index, at, pair.map(<[u8]>::len).sum());
            let name = reader.inline_text(&word(0, "Name", "The option, without its dash."), &mut at, end)?;
            self.arguments.push((name, reader.inline_text(&word(0, "Value", "The option's value."), &mut at, end)?));
            reader.close();
        }
        reader.close();
        Ok(())
    }

    /// Writes the part, with the files not compressed.
    pub fn write(&self) -> Vec<u8> {
        let (mut names, mut files, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        for Source { name, content } in &self.sources {
            let size = content.len() as u32 + 1;
            put_sized(&mut names, &[0, name.len() as u32 + 1, size], &[name.as_bytes(), &[0]]);
            put_sized(&mut files, &[0, size], &[content, &[0]]);
        }
        self.arguments.iter().flat_map(|(name, value)| [name, value]).for_each(|text| put_text(&mut arguments, text));
        let (count, size) = (self.sources.len() as u32, files.len() as u32);
        let (mut names_header, mut out) = (Vec::new(), vec![0; 8]);
        put_record(&mut names_header, NAMES_HEADER, Shape::of(10), &[0, count, names.len() as u32]);
        put_sized(&mut out, &[NAMES << 16], &[&names_header, &names]);
        put_sized(&mut out, &[CONTENTS << 16, 0, 0, size, size, count], &[&files]);
        put_sized(&mut out, &[ARGUMENTS << 16, 0, arguments.len() as u32, self.arguments.len() as u32], &[&arguments]);
        let header = out.len() as u64 | 3 << 48;
        put_bits(&mut out, 0, 64, header);
        out
    }
}

/// Appends an entry that starts with its own size, padding included.
fn put_sized(out: &mut Vec<u8>, header: &[u32], pieces: &[&[u8]]) {
    let mut body = pieces.concat();
    align(&mut body);
    put_words(out, &[(4 + header.len() * 4 + body.len()) as u32]);
    put_words(out, header);
    out.extend_from_slice(&body);
}

type EntryReader<'a> = dyn FnMut(&mut Reader, usize, usize) -> Result<(), Damage> + 'a;

/// Reads a list of entries that each start with their own size. `entry` gets the start and the end of each.
fn sized_list(
    reader: &mut Reader,
    list: &Field,
    mut at: usize,
    count: u32,
    header: &[Field],
    entry: &mut EntryReader,
) -> Result<(), Damage> {
    let shape = Shape::of(header.iter().map(|field| usize::from(field.width) / 8).sum());
    reader.open_list(list, at, 0);
    for index in 0..count {
        reader.open_item(index, at, word_at(reader.data, at).unwrap_or(0) as usize);
        let size = (reader.record(header, at, shape)?[0] as usize).max(shape.size);
        entry(reader, at, at.saturating_add(size).min(reader.data.len()))?;
        at += reader.slice("AlignedSize", at, size as u64)?.len();
        reader.spend(size, at)?;
        reader.close();
    }
    reader.close();
    Ok(())
}

fn read_contents(reader: &mut Reader, at: usize, inflate: Option<Inflate>) -> Result<Vec<Vec<u8>>, Damage> {
    let [_, _, compression, size, _, count, ..] = reader.record(CONTENTS_HEADER, at, Shape::of(20))?;
    let packed =
        reader.bytes(&word(0, "Entries", "The files.").shown(Bytes).role(Role::Kept), at + 20, size as usize)?;
    let Some(inflate) = inflate else { return Ok(Vec::new()) };
    let entries = if compression == 0 { Some(Cow::Borrowed(packed)) } else { inflate(packed).map(Cow::Owned) };
    let files = entries.and_then(|entries| {
        let mut rest = &entries[..];
        let mut next = |_| {
            let entry;
            (entry, rest) = rest.split_at_checked(word_at(rest, 0)? as usize)?;
            Some(entry.get(12..)?.get(..word_at(entry, 8)?.saturating_sub(1) as usize)?.to_vec())
        };
        (0..count).map(&mut next).collect()
    });
    files.ok_or_else(|| reader.damage("Entries", at + 20, packed.len(), "the files cannot be unpacked".to_owned()))
}
