//! Writes a bitstream.

use super::bits::BitWriter;
use super::*;
use crate::codes::MAGIC;

/// The width that the number before each entry has, in every block.
const WIDTH: u32 = 4;

/// The code of a record, and the encodings of its operands.
pub type Abbreviation<'a> = (u32, &'a [Encoding]);

pub struct StreamWriter {
    bits: BitWriter,
    /// Where the length of each open block goes.
    lengths: Vec<u64>,
}

impl StreamWriter {
    pub fn new() -> StreamWriter {
        let mut bits = BitWriter::new();
        bits.fixed(MAGIC, 32);
        StreamWriter { bits, lengths: Vec::new() }
    }

    #[inline]
    pub fn position(&self) -> u64 {
        self.bits.position()
    }

    pub fn enter(&mut self, block: u32) {
        self.bits.fixed(ENTER_BLOCK, if self.lengths.is_empty() { OUTERMOST_WIDTH } else { WIDTH });
        self.bits.vbr(block.into(), 8);
        self.bits.vbr(WIDTH.into(), 4);
        self.bits.align();
        self.lengths.push(self.position());
        self.bits.fixed(0, 32);
    }

    pub fn leave(&mut self) {
        self.bits.fixed(END_BLOCK, WIDTH);
        self.bits.align();
        if let Some(at) = self.lengths.pop() {
            self.bits.patch(at, ((self.position() - at) / 32 - 1) as u32);
        }
    }

    /// Defines the next abbreviation of the current block or, within `BLOCKINFO`, of the one that it describes.
    pub fn define(&mut self, (code, encodings): Abbreviation) {
        self.bits.fixed(DEFINE_ABBREVIATION, WIDTH);
        self.bits.vbr(encodings.len() as u64 + 1, 5);
        self.literal(code.into());
        for &encoding in encodings {
            let (kind, width) = match encoding {
                Encoding::Literal(value) => {
                    self.literal(value);
                    continue;
                }
                Encoding::Fixed(width) => (1, Some(width)),
                Encoding::Vbr(width) => (2, Some(width)),
                Encoding::Array => (3, None),
                Encoding::Char6 => (4, None),
                Encoding::Blob => (5, None),
            };
            self.bits.fixed(kind << 1, 4);
            width.into_iter().for_each(|width| self.bits.vbr(width.into(), 5));
        }
    }

    fn literal(&mut self, value: u64) {
        self.bits.fixed(1, 1);
        self.bits.vbr(value, 8);
    }

    /// Writes a record with the first of the block's abbreviations, `choices`, that can hold it, or with none.
    pub fn record(&mut self, code: u32, operands: &[u64], choices: &[Abbreviation]) {
        let bits = &mut self.bits;
        let Some(index) = choices.iter().position(|&(own, encodings)| own == code && holds(encodings, operands)) else {
            bits.fixed(UNABBREVIATED, WIDTH);
            bits.vbr(code.into(), 6);
            bits.vbr(operands.len() as u64, 6);
            return operands.iter().for_each(|&operand| bits.vbr(operand, 6));
        };
        bits.fixed(FIRST_ABBREVIATION + index as u64, WIDTH);
        let (scalars, element) = shape(choices[index].1);
        let (head, array) = operands.split_at(scalars.len());
        scalars.iter().zip(head).for_each(|(&encoding, &operand)| scalar(bits, encoding, operand));
        if let Some(element) = element {
            bits.vbr(array.len() as u64, 6);
            match element {
                Encoding::Fixed(8) => bits.bytes(array),
                _ => array.iter().for_each(|&operand| scalar(bits, element, operand)),
            }
        }
    }

    pub fn finish(self) -> Vec<u8> {
        self.bits.finish()
    }
}

/// The encodings of single operands, and that of an array's elements.
#[inline]
fn shape(encodings: &[Encoding]) -> (&[Encoding], Option<Encoding>) {
    match encodings {
        [scalars @ .., Encoding::Array, element] => (scalars, Some(*element)),
        scalars => (scalars, None),
    }
}

#[inline]
fn holds(encodings: &[Encoding], operands: &[u64]) -> bool {
    let (scalars, element) = shape(encodings);
    let Some((head, array)) = operands.split_at_checked(scalars.len()) else { return false };
    let fits = |encoding: Encoding, operand: u64| match encoding {
        Encoding::Literal(value) => operand == value,
        Encoding::Fixed(width) => operand >> width == 0,
        Encoding::Char6 => char6(operand).is_some(),
        _ => true,
    };
    scalars.iter().zip(head).all(|(&encoding, &operand)| fits(encoding, operand))
        && match element {
            Some(element @ Encoding::Fixed(_)) => fits(element, array.iter().fold(0, |all, operand| all | operand)),
            Some(element) => array.iter().all(|&operand| fits(element, operand)),
            None => array.is_empty(),
        }
}

#[inline(always)]
fn scalar(bits: &mut BitWriter, encoding: Encoding, operand: u64) {
    match encoding {
        Encoding::Fixed(width) => bits.fixed(operand, width),
        Encoding::Vbr(width) => bits.vbr(operand, width),
        Encoding::Char6 => bits.fixed(char6(operand).unwrap_or(0).into(), 6),
        _ => {}
    }
}

#[inline]
fn char6(character: u64) -> Option<u8> {
    static CODES: [Option<u8>; 128] = {
        let (mut codes, mut code) = ([None; 128], 0);
        while code < CHAR6.len() {
            codes[CHAR6[code] as usize] = Some(code as u8);
            code += 1;
        }
        codes
    };
    *CODES.get(usize::try_from(character).ok()?)?
}
