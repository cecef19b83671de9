//! The writer.

mod abbreviations;
mod constants;
mod function;
mod instructions;
mod metadata;
mod numbering;
mod symbols;
mod tables;

use dxlens_base::{BitRange, IdMap, Links, Span};
use dxlens_ir::*;

use self::abbreviations::Abbreviations;
use self::numbering::Numbering;
use crate::codes::{self, block, module};
use crate::stream::StreamWriter;

/// Writes a module as LLVM 3.7's bitcode, and links each record to the span of what it holds.
///
/// Types, constants and nodes that nothing uses are left out, and equal nodes are merged. What LLVM 3.7 lacks must
/// have been lowered first: here `poison` becomes `undef`, an opaque pointer or target type `i8*`, and a newer debug
/// node an empty tuple; newer flags, attributes and bundles are left out; and `fneg` and `freeze` get their modern
/// codes, which no reader of LLVM 3.7 takes.
pub fn write(module: &Module, links: &mut Links) -> Vec<u8> {
    let numbers = Numbering::new(module);
    Abbreviations::lend(numbers.types.len(), |abbreviations| write_numbered(module, numbers, abbreviations, links))
}

fn write_numbered(module: &Module, numbers: Numbering, abbreviations: Abbreviations, links: &mut Links) -> Vec<u8> {
    let mut writer = Writer {
        module,
        numbers,
        abbreviations,
        links,
        stream: StreamWriter::new(),
        blocks: Vec::new(),
        record: Vec::with_capacity(120),
        addressed_blocks: IdMap::default(),
    };
    writer.enter(block::MODULE);
    writer.emit_numbers(module::VERSION, &[1]);
    writer.block_info();
    writer.attributes();
    writer.types();
    writer.symbols();
    writer.constants(0);
    writer.module_metadata();
    writer.symbol_names();
    for (_, function) in module.functions().filter(|(_, function)| !function.is_declaration()) {
        writer.function(function);
    }
    writer.leave();
    writer.stream.finish()
}

struct Writer<'a> {
    module: &'a Module,
    numbers: Numbering<'a>,
    abbreviations: Abbreviations<'a>,
    links: &'a mut Links,
    stream: StreamWriter,
    /// The ids of the open blocks.
    blocks: Vec<u32>,
    /// The operands of the next record.
    record: Vec<u64>,
    /// The places of the blocks of each function that a `blockaddress` names.
    addressed_blocks: IdMap<FunctionId, Option<IdMap<BlockId, u64>>>,
}

impl Writer<'_> {
    fn enter(&mut self, id: u32) {
        self.stream.enter(id);
        self.blocks.push(id);
        if !abbreviations::SHARED.contains(&id) {
            self.abbreviations.of(id).iter().for_each(|&abbreviation| self.stream.define(abbreviation));
        }
    }

    fn leave(&mut self) {
        self.stream.leave();
        self.blocks.pop();
    }

    /// Enters a block unless it is the current one. With `leave_if_open`, this writes no empty blocks.
    fn ensure_open(&mut self, id: u32) {
        if self.blocks.last() != Some(&id) {
            self.enter(id);
        }
    }

    fn leave_if_open(&mut self, id: u32) {
        if self.blocks.last() == Some(&id) {
            self.leave();
        }
    }

    fn block_info(&mut self) {
        self.enter(block::BLOCKINFO);
        for id in abbreviations::SHARED {
            self.emit_numbers(codes::block_info::SETBID, &[id.into()]);
            self.abbreviations.of(id).iter().for_each(|&abbreviation| self.stream.define(abbreviation));
        }
        self.leave();
    }

    #[inline]
    fn push(&mut self, operand: impl Into<u64>) {
        self.record.push(operand.into());
    }

    #[inline]
    fn push_type(&mut self, ty: TypeId) {
        self.push(self.numbers.ty(ty));
    }

    fn push_bytes(&mut self, bytes: &[u8]) {
        self.record.extend(bytes.iter().map(|&byte| u64::from(byte)));
    }

    fn push_string(&mut self, text: StrId) {
        self.push_bytes(self.module.bytes(text));
    }

    /// Writes the operands that were pushed.
    #[inline]
    fn emit(&mut self, code: u32, span: Span) {
        let start = self.stream.position();
        let choices = self.abbreviations.of(self.blocks.last().copied().unwrap_or_default());
        self.stream.record(code, &self.record, choices);
        self.record.clear();
        self.links.add(BitRange { start, end: self.stream.position() }, span);
    }

    fn emit_numbers(&mut self, code: u32, operands: &[u64]) {
        self.record.extend_from_slice(operands);
        self.emit(code, Span::NONE);
    }
}
