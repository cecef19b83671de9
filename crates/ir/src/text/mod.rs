//! LLVM's assembly language.

mod dwarf;
mod floats;
mod keywords;
mod parse;
mod print;

pub use dwarf::dwarf_name;
pub(crate) use dwarf::expression_operations;
pub(crate) use parse::RULES as PARSE_RULES;
pub use parse::{REDEFINED, SYNTAX, TYPE_MISMATCH, UNDEFINED, parse};
pub use print::*;
