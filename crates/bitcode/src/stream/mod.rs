//! LLVM's bitstream: blocks, records and abbreviations, with no meaning given to them.

mod bits;
mod reader;
mod writer;

pub use reader::{Entry, MAX_OPERANDS, StreamReader, TOO_WIDE};
pub use writer::{Abbreviation, StreamWriter};

const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;
const FIRST_ABBREVIATION: u64 = 4;

/// The width of the number that starts an entry outside any block.
const OUTERMOST_WIDTH: u32 = 2;

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// How an abbreviation stores one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Literal(u64),
    Fixed(u32),
    Vbr(u32),
    /// A length, and that many operands in the next encoding.
    Array,
    Char6,
    Blob,
}
