//! The reader.

mod attributes;
mod budget;
mod constants;
mod function;
mod instructions;
mod metadata;
mod symbols;
mod types;

use std::borrow::Cow;

use dxlens_base::{Diagnostic, Diagnostics, Span, limits};
use dxlens_ir::*;
use rustc_hash::FxHashMap;

pub use self::budget::Budget;
use crate::codes::{self, block};
use crate::place::span_of;
use crate::stream::{self, Entry, StreamReader};

dxlens_base::rules! {
    MALFORMED = "Bitcode.Malformed",
    "The bitcode cannot be read as LLVM 3.7's.",
    "The driver reads the same bits. Nothing after the fault can be shown or checked.",
    "Build the shader again, and check that the file was copied whole and in binary mode.";
}

/// Reads a module. After a fault it returns what came before, with every block ending in a terminator; past the
/// limit of memory, nothing.
///
/// Spans, in the module and in diagnostics, stand for bits: see [`bits_of`](crate::bits_of).
pub fn read(bytes: &[u8], diagnostics: &mut Diagnostics) -> Module {
    read_within(bytes, &mut Budget::default(), diagnostics)
}

/// [`read`], for one of several modules that share the limit.
pub fn read_within(bytes: &[u8], budget: &mut Budget, diagnostics: &mut Diagnostics) -> Module {
    if bytes.len() > limits::MAX_INPUT_BYTES {
        diagnostics.push(limits::too_large(Span::NONE));
        return Module::default();
    }
    let Some(stream) = StreamReader::new(bytes) else {
        diagnostics.error(&MALFORMED, span_of(0, bytes.len().min(4) as u64 * 8), "bitcode must start with 42 43 C0 DE");
        return Module::default();
    };
    let mut reader =
        Reader { stream, diagnostics, module: Module::default(), code: None, tables: Tables::new(), budget: *budget };
    if let Err(fault) = reader.outermost() {
        reader.report(*fault);
    }
    *budget = reader.budget;
    if budget.is_spent() {
        return Module::default();
    }
    reader.finish_symbols();
    reader.module.strip_unversioned_debug_info();
    reader.module
}

/// Why reading stops.
enum Fault {
    /// What is wrong with the current entry.
    Here(Cow<'static, str>),
    Placed(Diagnostic),
}

type Read<T> = Result<T, Box<Fault>>;

#[cold]
fn fault(message: impl Into<Cow<'static, str>>) -> Box<Fault> {
    Box::new(Fault::Here(message.into()))
}

/// Passes on a value from the stream if it means something.
#[inline]
fn known<T>(value: Option<T>, what: &str) -> Read<T> {
    value.ok_or_else(|| unknown(what))
}

#[cold]
fn unknown(what: &str) -> Box<Fault> {
    fault(format!("{what} is not valid"))
}

/// The item of a table that a number from the stream names.
#[inline]
fn item<T: Copy>(table: &[T], index: u64, what: &str) -> Read<T> {
    known(usize::try_from(index).ok().and_then(|index| table.get(index).copied()), what)
}

/// The operands of a record that are still to be read.
#[derive(Clone, Copy)]
struct Record<'a>(&'a [u64]);

impl<'a> Record<'a> {
    #[inline]
    fn next(&mut self) -> Read<u64> {
        self.0.split_off_first().copied().ok_or_else(|| fault("it has too few operands"))
    }

    /// Zero if there are no more.
    #[inline]
    fn optional(&mut self) -> u64 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The next `len` operands.
    fn take(&mut self, len: u64) -> Read<Record<'a>> {
        let taken = usize::try_from(len).ok().and_then(|len| self.0.split_off(..len));
        known(taken.map(Record), "a length")
    }

    #[inline]
    fn bytes(self) -> impl Iterator<Item = u8> {
        self.0.iter().map(|&operand| operand as u8)
    }

    fn text(self) -> String {
        String::from_utf8_lossy_owned(self.bytes().collect())
    }
}

/// What the numbers in records stand for.
#[derive(Default)]
struct Tables {
    types: Vec<TypeId>,
    /// The module's values, then those of the current function.
    values: Vec<Value>,
    metadata: Vec<Metadata>,
    kinds: metadata::Kinds,
    /// Those of the node that is being read.
    node_operands: Vec<Metadata>,
    attributes: attributes::AttributeTables,
    symbols: symbols::SymbolTables,
    constant_extents: dxlens_base::IdMap<ConstId, Extent>,
    function: function::FunctionState,
    /// Buffers for the operands of records, one for each level of blocks.
    buffers: Vec<Vec<u64>>,
    bytes: Vec<u8>,
}

impl Tables {
    /// With room for a small shader.
    fn new() -> Tables {
        let mut tables = Tables::default();
        tables.types.reserve(64);
        tables.values.reserve(120);
        tables.metadata.reserve(60);
        tables.node_operands.reserve(24);
        tables.bytes.reserve(128);
        tables.function.operands.reserve(24);
        tables
    }
}

struct Reader<'a> {
    stream: StreamReader<'a>,
    diagnostics: &'a mut Diagnostics,
    module: Module,
    /// The code of the record that is being read.
    code: Option<u32>,
    tables: Tables,
    budget: Budget,
}

type RecordReader<'f, 'a> = dyn FnMut(&mut Reader<'a>, u32, Record) -> Read<()> + 'f;

impl<'a> Reader<'a> {
    fn outermost(&mut self) -> Read<()> {
        if self.next(&mut Vec::new())? != Entry::Enter(block::MODULE) {
            return Err(fault("the first block is not a module, so this is not LLVM 3.7's bitcode"));
        }
        self.entries(&mut Self::module_record as &mut RecordReader, Self::module_block)?;
        match self.tables.symbols.missing_bodies() {
            0 => {}
            count => return Err(fault(format!("the module ends without the bodies of {count} of its functions"))),
        }
        if self.stream.bits_left() >= 32 {
            let span = span_of(self.stream.entry_bits().1, self.stream.block_end());
            self.diagnostics.warning(&MALFORMED, span, "these bytes follow the module and are not part of it");
        }
        Ok(())
    }

    fn module_block(&mut self, id: u32) -> Read<()> {
        match id {
            block::BLOCKINFO | block::USELIST => self.records(&mut |_, _, _| Ok(())),
            block::PARAMATTR_GROUP => self.records(&mut Self::attribute_group),
            block::PARAMATTR => self.records(&mut Self::attribute_list),
            block::TYPE => self.types(),
            block::CONSTANTS => self.constants(),
            block::METADATA => self.metadata(),
            block::VALUE_SYMTAB => self.records(&mut Self::name),
            block::FUNCTION => self.function(),
            _ => self.unknown_block(id),
        }
    }

    fn unknown_block(&mut self, id: u32) -> Read<()> {
        let span = span_of(self.stream.entry_bits().0, self.stream.block_end());
        self.diagnostics.error(&MALFORMED, span, format!("a block with id {id} does not belong here"));
        self.stream.skip_block().map_err(fault)
    }

    #[inline(always)]
    fn next(&mut self, operands: &mut Vec<u64>) -> Read<Entry> {
        self.code = None;
        self.stream.next(operands).map_err(|message| self.stream_fault(message))
    }

    #[cold]
    fn stream_fault(&self, message: &'static str) -> Box<Fault> {
        if message != stream::TOO_WIDE {
            return fault(message);
        }
        Box::new(Fault::Placed(limits::too_many(self.span(), stream::MAX_OPERANDS, "operands in one record")))
    }

    /// Reads the current block to its end. Only instructions are worth a copy of this loop: the rest is `dyn`.
    fn entries(
        &mut self,
        mut record: impl FnMut(&mut Self, u32, Record) -> Read<()>,
        block: fn(&mut Self, u32) -> Read<()>,
    ) -> Read<()> {
        let mut operands = self.tables.buffers.pop().unwrap_or_else(|| Vec::with_capacity(120));
        let prices = budget::Prices::of(self.stream.block());
        loop {
            match self.next(&mut operands)? {
                Entry::Record(code) => {
                    self.code = Some(code);
                    self.spend(prices.record(operands.len()))?;
                    record(self, code, Record(&operands))?;
                }
                Entry::Enter(id) => block(self, id)?,
                Entry::Abbreviation => {
                    self.spend(budget::ABBREVIATION_OPERAND * self.stream.last_abbreviation().len())?
                }
                Entry::End => break,
            }
        }
        self.tables.buffers.push(operands);
        Ok(())
    }

    /// Reads a block that holds no blocks.
    fn records(&mut self, record: &mut RecordReader<'_, 'a>) -> Read<()> {
        self.entries(record, Self::unknown_block)
    }

    /// The current entry.
    #[inline]
    fn span(&self) -> Span {
        let (start, end) = self.stream.entry_bits();
        span_of(start, end)
    }

    fn intern(&mut self, record: Record) -> StrId {
        self.tables.bytes.clear();
        self.tables.bytes.extend(record.bytes());
        self.module.intern_bytes(&self.tables.bytes)
    }

    #[inline]
    fn ty(&self, record: &mut Record) -> Read<TypeId> {
        item(&self.tables.types, record.next()?, "the number of a type")
    }

    fn report(&mut self, fault: Fault) {
        let diagnostic = match fault {
            Fault::Placed(diagnostic) => diagnostic,
            Fault::Here(message) => malformed(self.span(), self.stream.block(), self.code, &message),
        };
        self.diagnostics.push(diagnostic);
    }
}

/// Names the offset, the block and the record at fault.
fn malformed(span: Span, block: u32, code: Option<u32>, message: &str) -> Diagnostic {
    let offset = crate::bits_of(span).map_or(0, |bits| bits.start / 8);
    let place = match (code, block::name(block)) {
        (Some(code), Some(name)) => format!(", record {} of block {name}", codes::record_name(block, code)),
        (None, Some(name)) => format!(", in block {name}"),
        _ => String::new(),
    };
    Diagnostic::error(&MALFORMED, span, format!("at byte {offset} of the bitcode{place}: {message}"))
}
