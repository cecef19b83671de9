//! The header and the list of parts.

use std::fmt;

use dxlens_base::BitRange;

use crate::record::{Field, Format, Reader, Role, Shape, half, word, word_at};
use crate::tree::Value;
use crate::{Damage, DigestState, Program};

pub(crate) const HEADER_SIZE: usize = 32;
pub(crate) const PART_HEADER_SIZE: usize = 8;
/// The most damaged parts that are reported one by one.
const MAX_DAMAGE: usize = 16;
const MAX_PARTS: u32 = 1 << 16;

pub(crate) const VERSION: &[Field] = &[
    half(0, "Major", "Major version of the container format.").or(1),
    half(2, "Minor", "Minor version of the container format.").or(0),
];
const SIZES: &[Field] = &[
    word(0, "FileSize", "Bytes in the whole container.").role(Role::Layout),
    word(4, "PartCount", "Number of parts.").role(Role::Layout),
];

/// The four characters that name a part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FourCc(pub [u8; 4]);

macro_rules! part_names {
    ($($name:ident $meaning:literal)*) => {
        impl FourCc {
            $(#[doc = $meaning] pub const $name: FourCc = FourCc(*stringify!($name).as_bytes().first_chunk().unwrap());)*

            /// What a part of this name holds.
            pub fn meaning(self) -> Option<&'static str> {
                [$((Self::$name, $meaning)),*].iter().find(|entry| entry.0 == self).map(|entry| entry.1)
            }
        }
    };
}

part_names! {
    DXIL "The program: a header and LLVM bitcode."
    ILDB "The program with its debug information."
    STAT "Reflection data: from DXC a copy of the module without code, from FXC instruction counts."
    ILDN "The name of the PDB file."
    SFI0 "The optional features that the device must have."
    HASH "The hash that identifies the shader to tools."
    ISG1 "The input signature."
    OSG1 "The output signature."
    PSG1 "The patch constant signature, or a mesh shader's primitive outputs."
    PSV0 "What the runtime checks when it creates a pipeline state."
    RTS0 "The root signature."
    RDAT "A library's functions, resources and subobjects."
    VERS "The version of the compiler."
    SRCI "The sources and the arguments of the compilation."
    PDBI "The sources and arguments of a PDB."
    PRIV "The application's own data."
    ISGN "FXC's input signature."
    OSGN "FXC's output signature."
    OSG5 "FXC's output signature, with streams."
    PCSG "FXC's patch constant signature."
    RDEF "FXC's reflection of resources and constant buffers."
    SHDR "Shader model 4 code."
    SHEX "Shader model 5 code."
}

impl fmt::Display for FourCc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.escape_ascii().fmt(f)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Header {
    pub digest: [u8; 16],
    pub major: u16,
    pub minor: u16,
    pub file_size: u32,
    pub part_count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part<'a> {
    pub name: FourCc,
    /// Where the part's header starts in the container.
    pub offset: usize,
    /// The size that the header states. `data` is shorter if the container is cut off.
    pub size: u32,
    pub data: &'a [u8],
}

impl<'a> Part<'a> {
    pub fn data_offset(&self) -> usize {
        self.offset + PART_HEADER_SIZE
    }

    /// The part's header and data.
    pub fn bits(&self) -> BitRange {
        BitRange::bytes(self.offset, PART_HEADER_SIZE + self.data.len())
    }

    /// Reads the data, as in `part.read(ShaderHash::read)`, and places any damage in the container.
    pub fn read<T>(&self, read: impl FnOnce(&'a [u8]) -> Result<T, Damage>) -> Result<T, Damage> {
        read(self.data).map_err(|damage| damage.in_part(self))
    }
}

/// A view of a container. Reading one copies nothing and looks inside no part.
#[derive(Clone, Debug, Default)]
pub struct Container<'a> {
    pub bytes: &'a [u8],
    pub header: Header,
    /// Every part that could be found, in the order of the header's table.
    pub parts: Vec<Part<'a>>,
    /// What is wrong with the header and the parts' places. [`FieldTree`](crate::FieldTree) also looks inside them.
    pub damage: Vec<Damage>,
}

/// Whether the bytes start as a container does.
pub fn is_container(bytes: &[u8]) -> bool {
    bytes.starts_with(b"DXBC")
}

impl<'a> Container<'a> {
    pub fn read(bytes: &'a [u8]) -> Container<'a> {
        Container::read_with(bytes, &mut Reader::new(bytes))
    }

    pub(crate) fn read_with(bytes: &'a [u8], reader: &mut Reader) -> Container<'a> {
        let mut container = Container { bytes, ..Container::default() };
        match read_header(reader, &mut container.header) {
            Ok(offsets) => container.find_parts(&offsets),
            Err(damage) => container.damage.push(damage),
        }
        container
    }

    fn report(&mut self, path: String, at: usize, message: String) {
        if self.damage.len() < MAX_DAMAGE {
            self.damage.push(Damage { path, bits: BitRange::bytes(at, 4), message });
        }
    }

    fn find_parts(&mut self, offsets: &[u32]) {
        let (bytes, stated) = (self.bytes, self.header.file_size as usize);
        let (len, first) = (bytes.len(), HEADER_SIZE + offsets.len() * 4);
        self.parts.reserve(offsets.len().min(16));
        // One part with a wrong size may cover the others, but parts that all overlap would multiply the work.
        let (mut end, mut room) = (first, len.saturating_mul(2));
        for (index, &offset) in offsets.iter().enumerate() {
            let offset = offset as usize;
            let found = bytes.get(offset..).filter(|_| offset >= first).and_then(<[u8]>::split_first_chunk::<8>);
            let part = found.map(|(&[a, b, c, d, size @ ..], rest)| {
                let size = u32::from_le_bytes(size);
                Part { name: FourCc([a, b, c, d]), offset, size, data: rest.get(..size as usize).unwrap_or(rest) }
            });
            let Some(part) = part.filter(|part| part.data.len() <= room) else {
                let message = match part {
                    Some(_) => format!("the part at byte {offset} overlaps other parts"),
                    None => format!("it points to byte {offset}, but parts lie between bytes {first} and {len}"),
                };
                self.report(format!("Header.PartOffsets[{index}]"), HEADER_SIZE + index * 4, message);
                continue;
            };
            if part.data.len() != part.size as usize {
                let message = format!("the part takes {} bytes, but only {} are left", part.size, part.data.len());
                self.report(format!("{}.PartHeader.Size", part.name), offset + 4, message);
            }
            room -= part.data.len();
            end = end.max(part.data_offset() + part.data.len());
            self.parts.push(part);
        }
        if stated > len || stated < end {
            let actual = if stated > len { format!("there are only {len}") } else { format!("the parts take {end}") };
            self.report("Header.FileSize".to_owned(), 24, format!("it says {stated} bytes, but {actual}"));
        }
    }

    /// The first part of a name.
    pub fn part(&self, name: FourCc) -> Option<&Part<'a>> {
        self.parts.iter().find(|part| part.name == name)
    }

    /// The program in the `DXIL`, `ILDB` or `STAT` part. FXC's `STAT` holds none.
    pub fn program(&self, name: FourCc) -> Option<Result<Program<'a>, Damage>> {
        let part = self.part(name).filter(|part| name != FourCc::STAT || Program::is_in(part.data))?;
        Some(part.read(Program::read))
    }

    /// DXIL's number for the kind of shader, from the header of DXC's or FXC's code.
    pub fn shader_kind(&self) -> Option<u32> {
        let code = [FourCc::DXIL, FourCc::ILDB, FourCc::SHEX, FourCc::SHDR].iter().find_map(|&name| self.part(name))?;
        Some(word_at(code.data, 0)? >> 16)
    }

    pub fn digest_state(&self) -> DigestState {
        DigestState::of(self.bytes)
    }
}

/// Returns the parts' offsets.
fn read_header(reader: &mut Reader, header: &mut Header) -> Result<Vec<u32>, Damage> {
    let table = (word_at(reader.data, 28).unwrap_or(0) as usize).saturating_mul(4);
    reader.open(&word(0, "Header", "Names the format and lists the parts."), 0, table.saturating_add(HEADER_SIZE));
    let magic = reader.slice("Magic", 0, 4)?.escape_ascii();
    if reader.is_annotating() {
        reader.note(&word(0, "Magic", "Always DXBC, for DXIL too.").hidden(), 0, 4, Value::Text(magic.to_string()));
    }
    if !is_container(reader.data) {
        return Err(reader.damage("Magic", 0, 4, format!("a container starts with DXBC, not {magic}")));
    }
    let digest = word(0, "Hash", "The digest of all that follows it; zero if the container is unsigned.");
    header.digest.copy_from_slice(reader.bytes(&digest.shown(Format::ByteList).role(Role::Layout), 4, 16)?);
    reader.open(&word(0, "Version", "Version of the container format."), 20, 4);
    let [major, minor, ..] = reader.record(VERSION, 20, Shape::of(4))?;
    (header.major, header.minor) = (major as u16, minor as u16);
    reader.close();
    [header.file_size, header.part_count, ..] = reader.record(SIZES, 24, Shape::of(8))?;
    if header.part_count > MAX_PARTS {
        let message = format!("it says {} parts, and the limit is {MAX_PARTS}", header.part_count);
        return Err(reader.damage("PartCount", 28, 4, message));
    }
    reader.words(&word(0, "PartOffsets", "Where each part starts.").role(Role::Layout), HEADER_SIZE, header.part_count)
}
