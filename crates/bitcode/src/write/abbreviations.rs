//! The abbreviations of each block. A record takes the first that can hold it.

use crate::codes::{block, constant, function, metadata, symbol, ty};
use crate::stream::Encoding::{self, Array, Char6, Fixed, Literal, Vbr};

/// The blocks that come many times, and so have their abbreviations defined once, in `BLOCKINFO`.
pub const SHARED: [u32; 3] = [block::VALUE_SYMTAB, block::CONSTANTS, block::FUNCTION];

pub struct Abbreviations([Vec<Vec<Encoding>>; block::USELIST as usize]);

impl Abbreviations {
    pub fn new(type_count: usize) -> Abbreviations {
        let type_number = Fixed((type_count + 1).ilog2() + 1);
        let value = Vbr(6);
        let table: [(u32, u32, &[Encoding]); 22] = [
            (block::VALUE_SYMTAB, symbol::ENTRY, &[Vbr(8), Array, Char6]),
            (block::VALUE_SYMTAB, symbol::ENTRY, &[Vbr(8), Array, Fixed(8)]),
            (block::VALUE_SYMTAB, symbol::BBENTRY, &[Vbr(8), Array, Char6]),
            (block::CONSTANTS, constant::SETTYPE, &[type_number]),
            (block::CONSTANTS, constant::INTEGER, &[Vbr(8)]),
            (block::CONSTANTS, constant::NULL, &[]),
            (block::FUNCTION, function::BINOP, &[value, value, Fixed(4), Fixed(8)]),
            (block::FUNCTION, function::BINOP, &[value, value, Fixed(4)]),
            (block::FUNCTION, function::LOAD, &[value, type_number, Vbr(4), Fixed(1)]),
            (block::FUNCTION, function::CAST, &[value, type_number, Fixed(4)]),
            (block::FUNCTION, function::GEP, &[Fixed(1), type_number, Array, value]),
            (block::FUNCTION, function::RET, &[]),
            (block::TYPE, ty::POINTER, &[type_number, Literal(0)]),
            (block::TYPE, ty::FUNCTION, &[Fixed(1), Array, type_number]),
            (block::TYPE, ty::STRUCT_ANON, &[Fixed(1), Array, type_number]),
            (block::TYPE, ty::STRUCT_NAME, &[Array, Char6]),
            (block::TYPE, ty::STRUCT_NAME, &[Array, Fixed(8)]),
            (block::TYPE, ty::STRUCT_NAMED, &[Fixed(1), Array, type_number]),
            (block::TYPE, ty::ARRAY, &[Vbr(8), type_number]),
            (block::METADATA, metadata::STRING, &[Array, Fixed(8)]),
            (block::METADATA, metadata::NAME, &[Array, Fixed(8)]),
            (block::METADATA, metadata::KIND, &[value, Array, Fixed(8)]),
        ];
        let mut blocks = Abbreviations(Default::default());
        for (block, code, operands) in table {
            blocks.0[block as usize].push([&[Literal(code.into())], operands].concat());
        }
        blocks
    }

    #[inline]
    pub fn of(&self, block: u32) -> &[Vec<Encoding>] {
        &self.0[block as usize]
    }
}
