//! `DXIL`, `ILDB` and `STAT`: a header and LLVM bitcode. Also the header of FXC's code.

use super::names::STAGES;
use crate::Damage;
use crate::record::Format::{ByteList, Bytes, Numbered};
use crate::record::{Reader, Role, Shape, align, bits, byte, half, word, word_at};
use crate::tree::Value;

/// Where the header's offset to the bitcode counts from.
const MAGIC_OFFSET: usize = 8;

record! {
    pub struct ProgramHeader {
        major: u32 = bits(0, 4, 4, "MajorVersion", "Major version of the shader model."),
        minor: u32 = bits(0, 0, 4, "MinorVersion", "Minor version of the shader model."),
        kind: u32 = half(2, "ShaderKind", "The shader's stage.").shown(Numbered(&STAGES)),
        size_in_words: u32 = word(4, "Size", "32-bit words in the program, with this header.").role(Role::Layout),
        dxil_major: u32 = byte(13, "DXILMajorVersion", "Major version of DXIL."),
        dxil_minor: u32 = byte(12, "DXILMinorVersion", "Minor version of DXIL."),
        bitcode_offset: u32 = word(16, "DXILOffset", "Bytes from the magic to the bitcode.").role(Role::Hint).or(16),
        bitcode_size: u32 = word(20, "DXILSize", "Bytes of bitcode.").role(Role::Layout),
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Program<'a> {
    pub header: ProgramHeader,
    pub bitcode: &'a [u8],
}

impl<'a> Program<'a> {
    pub const HEADER_SIZE: usize = 24;

    /// A program for DXIL's `kind` of shader, with its shader model and its DXIL version as (major, minor).
    pub fn new(kind: u32, (major, minor): (u32, u32), (dxil_major, dxil_minor): (u32, u32), bitcode: &'a [u8]) -> Self {
        let header =
            ProgramHeader { kind, major, minor, dxil_major, dxil_minor, bitcode_offset: 16, ..Default::default() };
        Program { header, bitcode }.resized()
    }

    /// With the sizes in the header made to fit the bitcode.
    pub(crate) fn resized(mut self) -> Self {
        self.header.bitcode_size = self.bitcode.len() as u32;
        self.header.size_in_words = self.bitcode_offset().saturating_add(self.bitcode.len()).div_ceil(4) as u32;
        self
    }

    pub(crate) fn is_in(data: &[u8]) -> bool {
        data.get(MAGIC_OFFSET..).is_some_and(|rest| rest.starts_with(b"DXIL"))
    }

    /// Where the bitcode starts in the part's data.
    pub fn bitcode_offset(&self) -> usize {
        (self.header.bitcode_offset as usize).saturating_add(MAGIC_OFFSET)
    }

    pub fn read(data: &'a [u8]) -> Result<Program<'a>, Damage> {
        Program::read_with(&mut Reader::new(data), false)
    }

    /// LLVM's YAML knows only the `DXIL` part, whose bitcode it spells `as_list`.
    pub(crate) fn read_with(reader: &mut Reader<'a>, as_list: bool) -> Result<Program<'a>, Damage> {
        let header =
            ProgramHeader::from_words(reader.record(ProgramHeader::FIELDS, 0, Shape::of(Self::HEADER_SIZE))?);
        if !Program::is_in(reader.data) {
            let magic = reader.data[MAGIC_OFFSET..][..4].escape_ascii();
            return Err(reader.damage("Magic", MAGIC_OFFSET, 4, format!("it is {magic}, not DXIL")));
        }
        if reader.is_annotating() {
            reader.note(&word(0, "Magic", "Always DXIL.").hidden(), MAGIC_OFFSET, 4, Value::Text("DXIL".to_owned()));
        }
        let program = Program { header, bitcode: &[] };
        let (at, size) = (program.bitcode_offset(), header.bitcode_size as usize);
        if !(Self::HEADER_SIZE..=reader.data.len()).contains(&at) {
            let message = format!("it puts the bitcode at byte {at} of {} bytes", reader.data.len());
            return Err(reader.damage("DXILOffset", 16, 4, message));
        }
        let field = word(0, "DXIL", "The module, as LLVM 3.7 bitcode.").shown(if as_list { ByteList } else { Bytes });
        let bitcode = reader.bytes(&field, at, size.min(reader.data.len() - at))?;
        if bitcode.len() < size {
            let message = format!("it says {size} bytes of bitcode, but only {} are left", bitcode.len());
            return Err(reader.damage("DXILSize", 20, 4, message));
        }
        Ok(Program { bitcode, ..program })
    }

    pub fn write(&self) -> Vec<u8> {
        let mut out = self.write_unpadded();
        align(&mut out);
        out
    }

    pub(crate) fn write_unpadded(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(Self::HEADER_SIZE + self.bitcode.len() + 3);
        self.header.put(&mut out, Shape::of(Self::HEADER_SIZE));
        out[MAGIC_OFFSET..][..4].copy_from_slice(b"DXIL");
        if !self.bitcode.is_empty() {
            out.resize(self.bitcode_offset().max(Self::HEADER_SIZE), 0);
        }
        out.extend_from_slice(self.bitcode);
        out
    }
}

/// Reads the header of `SHDR` or `SHEX`, which starts as a program's does.
pub(crate) fn read_fxc_code(reader: &mut Reader) -> Result<ProgramHeader, Damage> {
    let header = ProgramHeader::from_words(reader.record(ProgramHeader::FIELDS, 0, Shape::of(MAGIC_OFFSET))?);
    let code = word(0, "Code", "FXC's instructions.").shown(Bytes).role(Role::Kept);
    reader.bytes(&code, MAGIC_OFFSET, reader.data.len() - MAGIC_OFFSET)?;
    Ok(header)
}

/// The thread counts that FXC's code declares.
pub(crate) fn fxc_threads(code: &[u8]) -> Option<[u32; 3]> {
    const CUSTOM_DATA: u32 = 53;
    const THREAD_GROUP: u32 = 155;
    let mut rest = code.get(MAGIC_OFFSET..)?;
    loop {
        let token = word_at(rest, 0)?;
        let words = match token & 0x7FF {
            THREAD_GROUP => return Some([word_at(rest, 4)?, word_at(rest, 8)?, word_at(rest, 12)?]),
            CUSTOM_DATA => word_at(rest, 4)?,
            _ => token >> 24 & 0x7F,
        };
        rest = rest.get((words as usize).checked_mul(4).filter(|&size| size > 0)?..)?;
    }
}
