//! Names every bit of a bitstream, for the hex pane.

use std::fmt::Write;

use dxlens_base::BitRange;

use crate::codes::{self, block, constant, metadata, module, symbol, ty};
use crate::stream::{Encoding, Entry, StreamReader};

/// How many operands of a record are shown.
const MAX_SHOWN: usize = 96;
const MAX_ANNOTATIONS: usize = 1_000_000;

/// A block, a record, or the bits that frame them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Annotation {
    /// How many blocks lie around it.
    pub depth: usize,
    pub name: &'static str,
    /// Counted from the start of the bitcode.
    pub bits: BitRange,
    pub value: String,
}

/// Each block followed by what it holds. Those without children cover every bit once; what cannot be read is one
/// annotation that says why.
pub fn annotate(bytes: &[u8]) -> Vec<Annotation> {
    let whole = BitRange::bytes(0, bytes.len());
    let mut notes = Notes::default();
    let reason = match StreamReader::new(bytes) {
        Some(stream) => {
            notes.add("Magic", 32, "BC C0 DE".into());
            notes.entries(stream).err().unwrap_or("these bits follow the last block")
        }
        None => "bitcode must start with 42 43 C0 DE",
    };
    if notes.end < whole.end {
        notes.add("Unread", whole.end, reason.into());
    }
    while !notes.open.is_empty() {
        notes.close();
    }
    notes.all
}

#[derive(Default)]
struct Notes {
    all: Vec<Annotation>,
    /// The indices of the open blocks.
    open: Vec<usize>,
    /// How far the bits are covered.
    end: u64,
}

impl Notes {
    fn add(&mut self, name: &'static str, end: u64, value: String) {
        self.all.push(Annotation { depth: self.open.len(), name, bits: BitRange { start: self.end, end }, value });
        self.end = end;
    }

    fn close(&mut self) {
        self.open.pop().into_iter().for_each(|index| self.all[index].bits.end = self.end);
    }

    fn entries(&mut self, mut stream: StreamReader) -> Result<(), &'static str> {
        let mut operands = Vec::new();
        while stream.depth() > 0 || stream.bits_left() >= 64 {
            if self.all.len() >= MAX_ANNOTATIONS {
                return Err("these bits follow the limit of 1,000,000 records that are shown");
            }
            let entry = stream.next(&mut operands)?;
            let (start, end) = stream.entry_bits();
            match entry {
                Entry::Record(code) => {
                    self.add(codes::record_name(stream.block(), code), end, describe(stream.block(), code, &operands));
                }
                Entry::Abbreviation => self.add("Abbreviation", end, describe_abbreviation(stream.last_abbreviation())),
                Entry::End => {
                    self.add("End of block", end, String::new());
                    self.close();
                }
                Entry::Enter(id) => {
                    let name = block::name(id).unwrap_or("unknown block");
                    let value = format!("block {id}, {} bytes", (stream.block_end() - end) / 8);
                    self.add(name, start, value.clone());
                    self.open.push(self.all.len() - 1);
                    self.add("Start of block", end, value);
                }
            }
        }
        Ok(())
    }
}

/// The index of the operand at which a record's text starts.
fn text_start(block: u32, code: u32) -> Option<usize> {
    match (block, code) {
        (block::MODULE, module::TRIPLE..=module::DEPLIB | module::GCNAME)
        | (block::TYPE, ty::STRUCT_NAME)
        | (block::CONSTANTS, constant::STRING | constant::CSTRING)
        | (block::METADATA, metadata::STRING | metadata::NAME) => Some(0),
        (block::METADATA, metadata::KIND) | (block::VALUE_SYMTAB, symbol::ENTRY | symbol::BBENTRY) => Some(1),
        (block::MODULE, module::COMDAT) => Some(2),
        _ => None,
    }
}

fn describe(block: u32, code: u32, operands: &[u64]) -> String {
    let shown = &operands[..operands.len().min(MAX_SHOWN)];
    let (numbers, text) =
        text_start(block, code).and_then(|start| shown.split_at_checked(start)).unwrap_or((shown, &[]));
    let mut value = String::new();
    for &number in numbers {
        value.push_str(if value.is_empty() { "" } else { " " });
        let _ = match (block, code) {
            (block::CONSTANTS, constant::INTEGER) => write!(value, "{}", codes::decode_signed(number)),
            (block::CONSTANTS, constant::FLOAT) => write!(value, "0x{number:X}"),
            _ => write!(value, "{number}"),
        };
    }
    if !text.is_empty() {
        let bytes: Vec<u8> = text.iter().map(|&operand| operand as u8).collect();
        let _ = write!(value, "{}\"{}\"", if value.is_empty() { "" } else { " " }, bytes.escape_ascii());
    }
    if shown.len() < operands.len() {
        let _ = write!(value, " and {} more", operands.len() - shown.len());
    }
    value
}

fn describe_abbreviation(encodings: &[Encoding]) -> String {
    let describe = |encoding: &Encoding| match *encoding {
        Encoding::Literal(value) => value.to_string(),
        Encoding::Fixed(width) => format!("fixed({width})"),
        Encoding::Vbr(width) => format!("vbr({width})"),
        Encoding::Array => "array of".into(),
        Encoding::Char6 => "char6".into(),
        Encoding::Blob => "blob".into(),
    };
    encodings.iter().map(describe).collect::<Vec<_>>().join(" ")
}
