//! Reads a bitstream entry by entry.

use dxlens_base::limits;

use super::bits::BitReader;
use super::*;
use crate::codes::{MAGIC, block, block_info};

/// Why the stream cannot be read on.
type Fault = &'static str;

const TRUNCATED: Fault = "the bitcode ends here, in the middle of a block";

/// An operand can take one bit, and is unpacked to 64. An embedded source of 32 MiB is one record.
pub const MAX_OPERANDS: usize = 34_000_000;
pub const TOO_WIDE: Fault = "a record has more operands than the limit";

/// Literals cost no bits, so without a limit a small stream could hold any number of operands.
const MAX_ENCODINGS: u64 = 256;

/// The blocks that `BLOCKINFO` can give abbreviations to.
const KNOWN_BLOCKS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A record's code. Its operands are in the vector that was passed.
    Record(u32),
    /// The head of a block, which is now the current one.
    Enter(u32),
    End,
    /// The definition of an abbreviation, which is now in force.
    Abbreviation,
}

#[derive(Clone, Copy)]
struct Scope {
    id: u32,
    width: u32,
    /// Where the block says that it ends.
    end: u64,
    /// How many abbreviations `BLOCKINFO` had given it on entry, and where its own start.
    shared: usize,
    first_own: usize,
}

/// A range of `encodings`.
type Definition = (usize, usize);

pub struct StreamReader<'a> {
    bits: BitReader<'a>,
    /// Where the last entry starts.
    start: u64,
    scope: Scope,
    outer: Vec<Scope>,
    encodings: Vec<Encoding>,
    last_definition: usize,
    own: Vec<Definition>,
    shared: [Vec<Definition>; KNOWN_BLOCKS],
    /// The block that `BLOCKINFO` is describing.
    described: Option<usize>,
}

impl<'a> StreamReader<'a> {
    /// Starts after the magic number; `None` if that is wrong.
    pub fn new(bytes: &'a [u8]) -> Option<StreamReader<'a>> {
        let mut bits = BitReader::new(bytes);
        let scope = Scope { id: u32::MAX, width: OUTERMOST_WIDTH, end: bits.len(), shared: 0, first_own: 0 };
        (bits.fixed(32) == MAGIC).then(|| StreamReader {
            bits,
            start: 0,
            scope,
            outer: Vec::with_capacity(4),
            encodings: Vec::with_capacity(120),
            last_definition: 0,
            own: Vec::with_capacity(16),
            shared: Default::default(),
            described: None,
        })
    }

    /// The bits of the last entry, or those read of it.
    #[inline]
    pub fn entry_bits(&self) -> (u64, u64) {
        (self.start.min(self.bits.len()), self.bits.position.min(self.bits.len()))
    }

    /// The id of the current block.
    pub fn block(&self) -> u32 {
        self.scope.id
    }

    /// How many blocks are open.
    pub fn depth(&self) -> usize {
        self.outer.len()
    }

    /// Where the current block says that it ends, or the data does if that is sooner.
    pub fn block_end(&self) -> u64 {
        self.scope.end.min(self.bits.len()).max(self.entry_bits().1)
    }

    /// How many bits are left in the current block.
    pub fn bits_left(&self) -> u64 {
        self.block_end().saturating_sub(self.bits.position)
    }

    /// The abbreviation that was defined last.
    pub fn last_abbreviation(&self) -> &[Encoding] {
        &self.encodings[self.last_definition..]
    }

    /// Leaves the current block without reading the rest of it.
    pub fn skip_block(&mut self) -> Result<(), Fault> {
        if self.scope.end < self.bits.position || self.scope.end > self.bits.len() {
            return Err("the block's length is wrong");
        }
        self.bits.position = self.scope.end;
        self.leave().map(|_| ())
    }

    #[inline(always)]
    pub fn next(&mut self, operands: &mut Vec<u64>) -> Result<Entry, Fault> {
        self.start = self.bits.position;
        let entry = match self.bits.fixed(self.scope.width) {
            UNABBREVIATED => {
                // A local copy stays in registers.
                let mut bits = self.bits;
                let [code, len] = bits.vbr6s();
                operands.resize(self.checked_len(len, 1)?, 0);
                bits.vbr6_run(operands);
                self.bits = bits;
                self.record(code, operands)
            }
            id @ FIRST_ABBREVIATION.. => self.abbreviated(id, operands)?,
            id => self.structure(id)?,
        };
        if self.bits.position > self.bits.len() { Err(TRUNCATED) } else { Ok(entry) }
    }

    /// A length from the stream, if there are `width` bits left for each item.
    #[inline]
    fn checked_len(&self, len: u64, width: u64) -> Result<usize, Fault> {
        match len {
            _ if len > self.bits.len().saturating_sub(self.bits.position) / width => Err(TRUNCATED),
            _ if len > MAX_OPERANDS as u64 => Err(TOO_WIDE),
            _ => Ok(len as usize),
        }
    }

    #[inline]
    fn record(&mut self, code: u64, operands: &[u64]) -> Entry {
        if self.scope.id == block::BLOCKINFO && code == block_info::SETBID.into() {
            self.described = operands.first().map(|&id| id.min(KNOWN_BLOCKS as u64) as usize);
        }
        Entry::Record(code.min(u32::MAX.into()) as u32)
    }

    fn abbreviated(&mut self, id: u64, operands: &mut Vec<u64>) -> Result<Entry, Fault> {
        let index = (id - FIRST_ABBREVIATION) as usize;
        let definition = match index.checked_sub(self.scope.shared) {
            None => self.shared[self.scope.id as usize].get(index),
            Some(own) => self.own[self.scope.first_own..].get(own),
        };
        let &(start, end) = definition.ok_or("a record uses an abbreviation that is not defined")?;
        operands.clear();
        let mut bits = self.bits;
        let code = scalar(&mut bits, self.encodings[start]);
        for &encoding in &self.encodings[start + 1..end] {
            match encoding {
                Encoding::Array => {
                    let (len, element) = (self.checked_len(bits.vbr6(), 1)?, self.encodings[end - 1]);
                    let first = operands.len();
                    operands.resize(first + len, 0);
                    bits.position = array(bits, element, &mut operands[first..]);
                    break;
                }
                Encoding::Blob => {
                    let len = self.checked_len(bits.vbr(6), 8)?;
                    bits.align();
                    let first = operands.len();
                    operands.resize(first + len, 0);
                    bits.position = array(bits, Encoding::Fixed(8), &mut operands[first..]);
                    bits.align();
                }
                _ => operands.push(scalar(&mut bits, encoding)),
            }
        }
        self.bits = bits;
        Ok(self.record(code, operands))
    }

    #[inline(never)]
    fn structure(&mut self, id: u64) -> Result<Entry, Fault> {
        match id {
            END_BLOCK => {
                self.bits.align();
                if self.bits.position > self.bits.len() { Err(TRUNCATED) } else { self.leave() }
            }
            ENTER_BLOCK => self.enter(),
            _ => self.define(),
        }
    }

    fn enter(&mut self) -> Result<Entry, Fault> {
        let (id, width) = (self.bits.vbr(8).min(u32::MAX.into()) as u32, self.bits.vbr(4));
        self.bits.align();
        let end = self.bits.fixed(32) * 32 + self.bits.position;
        if self.bits.position > self.bits.len() {
            return Err(TRUNCATED);
        }
        if !(1..=32).contains(&width) {
            return Err("a block gives its entries an impossible width");
        }
        if self.outer.len() >= limits::MAX_NESTING as usize {
            return Err("blocks are nested deeper than the limit of 256");
        }
        let shared = self.shared.get(id as usize).map_or(0, Vec::len);
        let inner = Scope { id, width: width as u32, end, shared, first_own: self.own.len() };
        self.outer.push(std::mem::replace(&mut self.scope, inner));
        Ok(Entry::Enter(id))
    }

    fn leave(&mut self) -> Result<Entry, Fault> {
        self.own.truncate(self.scope.first_own);
        self.scope = self.outer.pop().ok_or("a block ends that never began")?;
        Ok(Entry::End)
    }

    fn define(&mut self) -> Result<Entry, Fault> {
        let (start, count) = (self.encodings.len(), self.bits.vbr(5));
        if count > MAX_ENCODINGS {
            return Err("an abbreviation has more operands than the limit of 256");
        }
        let mut bits = self.bits;
        let outcome = (0..count).try_for_each(|_| encoding(&mut bits).map(|encoding| self.encodings.push(encoding)));
        self.bits = bits;
        outcome?;
        let is_scalar = |encoding: &Encoding| !matches!(encoding, Encoding::Array | Encoding::Blob);
        let scalars = match &self.encodings[start..] {
            [scalars @ .., Encoding::Array, Encoding::Fixed(_) | Encoding::Vbr(_) | Encoding::Char6] => scalars,
            [scalars @ .., Encoding::Blob] | scalars => scalars,
        };
        if scalars.is_empty() || !scalars.iter().all(is_scalar) {
            return Err("an abbreviation is malformed");
        }
        let definition = (start, self.encodings.len());
        self.last_definition = start;
        if self.scope.id != block::BLOCKINFO {
            self.own.push(definition);
        } else if let Some(shared) = self.shared.get_mut(self.described.ok_or("an abbreviation is for no block")?) {
            shared.push(definition);
        }
        Ok(Entry::Abbreviation)
    }
}

#[inline(always)]
fn encoding(bits: &mut BitReader) -> Result<Encoding, Fault> {
    // One bit marks a literal. Without it, three more give the kind.
    let head = bits.fixed(4);
    if head & 1 == 1 {
        bits.position -= 3;
        return Ok(Encoding::Literal(bits.vbr(8)));
    }
    Ok(match head >> 1 {
        kind @ (1 | 2) => match bits.vbr(5) {
            0 => Encoding::Literal(0),
            width @ ..=32 if kind == 1 => Encoding::Fixed(width as u32),
            width @ ..=32 => Encoding::Vbr(width as u32),
            _ => return Err("an abbreviation has an operand wider than 32 bits"),
        },
        3 => Encoding::Array,
        4 => Encoding::Char6,
        5 => Encoding::Blob,
        _ => return Err("an abbreviation has an unknown encoding"),
    })
}

/// Returns the position after the array.
fn array(mut bits: BitReader, element: Encoding, operands: &mut [u64]) -> u64 {
    match element {
        Encoding::Fixed(8) => bits.fixed_run(8, operands),
        Encoding::Fixed(width) => bits.fixed_run(width, operands),
        Encoding::Char6 => {
            bits.fixed_run(6, operands);
            operands.iter_mut().for_each(|operand| *operand = CHAR6[*operand as usize % 64].into());
        }
        _ => operands.fill_with(|| scalar(&mut bits, element)),
    }
    bits.position
}

#[inline(always)]
fn scalar(bits: &mut BitReader, encoding: Encoding) -> u64 {
    match encoding {
        Encoding::Literal(value) => value,
        Encoding::Fixed(width) => bits.fixed(width),
        Encoding::Vbr(6) => bits.vbr6(),
        Encoding::Vbr(width) => bits.vbr(width),
        _ => CHAR6[bits.fixed(6) as usize].into(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::bits::BitWriter;
    use super::*;

    #[test]
    fn a_record_past_the_limit_is_not_unpacked() {
        let mut bits = BitWriter::new();
        bits.fixed(MAGIC, 32);
        bits.fixed(UNABBREVIATED, OUTERMOST_WIDTH);
        [1, MAX_OPERANDS as u64 + 1].into_iter().for_each(|number| bits.vbr(number, 6));
        let (mut bytes, mut operands) = (bits.finish(), Vec::new());
        bytes.resize(MAX_OPERANDS, 0);
        assert_eq!(StreamReader::new(&bytes).unwrap().next(&mut operands), Err(TOO_WIDE));
        assert_eq!(operands.capacity(), 0);
    }
}
