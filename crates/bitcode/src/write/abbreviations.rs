//! The abbreviations of each block. A record takes the first that can hold it.

use crate::codes::{block, constant, function, metadata, symbol, ty};
use crate::stream::Abbreviation;
use crate::stream::Encoding::{Array, Char6, Fixed, Literal, Vbr};

/// The blocks that come many times, and so have their abbreviations defined once, in `BLOCKINFO`.
pub const SHARED: [u32; 3] = [block::VALUE_SYMTAB, block::CONSTANTS, block::FUNCTION];

pub struct Abbreviations<'a> {
    names: &'a [Abbreviation<'a>],
    constants: &'a [Abbreviation<'a>],
    instructions: &'a [Abbreviation<'a>],
    types: &'a [Abbreviation<'a>],
    metadata: &'a [Abbreviation<'a>],
}

impl<'a> Abbreviations<'a> {
    /// Lends the tables to `job`, so that they can stay on the stack.
    pub fn lend<T>(type_count: usize, job: impl FnOnce(Abbreviations) -> T) -> T {
        let type_number = Fixed((type_count + 1).ilog2() + 1);
        let value = Vbr(6);
        job(Abbreviations {
            names: &[
                (symbol::ENTRY, &[Vbr(8), Array, Char6]),
                (symbol::ENTRY, &[Vbr(8), Array, Fixed(8)]),
                (symbol::BBENTRY, &[Vbr(8), Array, Char6]),
            ],
            constants: &[(constant::SETTYPE, &[type_number]), (constant::INTEGER, &[Vbr(8)]), (constant::NULL, &[])],
            instructions: &[
                (function::BINOP, &[value, value, Fixed(4), Fixed(8)]),
                (function::BINOP, &[value, value, Fixed(4)]),
                (function::LOAD, &[value, type_number, Vbr(4), Fixed(1)]),
                (function::CAST, &[value, type_number, Fixed(4)]),
                (function::GEP, &[Fixed(1), type_number, Array, value]),
                (function::RET, &[]),
            ],
            types: &[
                (ty::POINTER, &[type_number, Literal(0)]),
                (ty::FUNCTION, &[Fixed(1), Array, type_number]),
                (ty::STRUCT_ANON, &[Fixed(1), Array, type_number]),
                (ty::STRUCT_NAME, &[Array, Char6]),
                (ty::STRUCT_NAME, &[Array, Fixed(8)]),
                (ty::STRUCT_NAMED, &[Fixed(1), Array, type_number]),
                (ty::ARRAY, &[Vbr(8), type_number]),
            ],
            metadata: &[
                (metadata::STRING, &[Array, Fixed(8)]),
                (metadata::NAME, &[Array, Fixed(8)]),
                (metadata::KIND, &[value, Array, Fixed(8)]),
            ],
        })
    }

    #[inline]
    pub fn of(&self, block: u32) -> &'a [Abbreviation<'a>] {
        match block {
            block::VALUE_SYMTAB => self.names,
            block::CONSTANTS => self.constants,
            block::FUNCTION => self.instructions,
            block::TYPE => self.types,
            block::METADATA => self.metadata,
            _ => &[],
        }
    }
}
