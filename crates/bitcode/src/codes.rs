//! The numbers of blocks and records, and the encodings that the reader and the writer share.

use dxlens_ir::{BinaryOp, DebugKind, Flags, ForeignType, Op, Predicate};

pub const MAGIC: u64 = 0xDEC0_4342;

macro_rules! codes {
    ($($group:ident { $($name:ident = $code:literal,)* })*) => {$(
        pub mod $group {
            $(pub const $name: u32 = $code;)*

            pub fn name(code: u32) -> Option<&'static str> {
                match code {
                    $($name => Some(stringify!($name)),)*
                    _ => None,
                }
            }
        }
    )*};
}

codes! {
    block {
        BLOCKINFO = 0, MODULE = 8, PARAMATTR = 9, PARAMATTR_GROUP = 10, CONSTANTS = 11, FUNCTION = 12,
        VALUE_SYMTAB = 14, METADATA = 15, METADATA_ATTACHMENT = 16, TYPE = 17, USELIST = 18,
    }
    block_info {
        SETBID = 1, BLOCKNAME = 2, SETRECORDNAME = 3,
    }
    module {
        VERSION = 1, TRIPLE = 2, DATALAYOUT = 3, ASM = 4, SECTIONNAME = 5, DEPLIB = 6, GLOBALVAR = 7, FUNCTION = 8,
        ALIAS = 9, GCNAME = 11, COMDAT = 12,
    }
    attribute {
        ENTRY = 2, GROUP_ENTRY = 3,
    }
    ty {
        NUMENTRY = 1, VOID = 2, FLOAT = 3, DOUBLE = 4, LABEL = 5, OPAQUE = 6, INTEGER = 7, POINTER = 8, HALF = 10,
        ARRAY = 11, VECTOR = 12, METADATA = 16, STRUCT_ANON = 18, STRUCT_NAME = 19, STRUCT_NAMED = 20, FUNCTION = 21,
    }
    constant {
        SETTYPE = 1, NULL = 2, UNDEF = 3, INTEGER = 4, WIDE_INTEGER = 5, FLOAT = 6, AGGREGATE = 7, STRING = 8,
        CSTRING = 9, CE_BINOP = 10, CE_CAST = 11, CE_GEP = 12, CE_SELECT = 13, CE_EXTRACTELT = 14, CE_INSERTELT = 15,
        CE_SHUFFLEVEC = 16, CE_CMP = 17, CE_SHUFVEC_EX = 19, CE_INBOUNDS_GEP = 20, BLOCKADDRESS = 21, DATA = 22,
        INLINEASM = 23,
    }
    metadata {
        STRING = 1, VALUE = 2, NODE = 3, NAME = 4, DISTINCT_NODE = 5, KIND = 6, NAMED_NODE = 10, ATTACHMENT = 11,
    }
    function {
        DECLAREBLOCKS = 1, BINOP = 2, CAST = 3, EXTRACTELT = 6, INSERTELT = 7, SHUFFLEVEC = 8, RET = 10, BR = 11,
        SWITCH = 12, INVOKE = 13, UNREACHABLE = 15, PHI = 16, ALLOCA = 19, LOAD = 20, VAARG = 23, EXTRACTVAL = 26,
        INSERTVAL = 27, CMP2 = 28, VSELECT = 29, INDIRECTBR = 31, DEBUG_LOC_AGAIN = 33, CALL = 34, DEBUG_LOC = 35,
        FENCE = 36, ATOMICRMW = 38, RESUME = 39, LOADATOMIC = 41, GEP = 43, STORE = 44, STOREATOMIC = 45, CMPXCHG = 46,
        LANDINGPAD = 47, UNOP = 56, FREEZE = 58,
    }
    symbol {
        ENTRY = 1, BBENTRY = 2,
    }
    use_list {
        DEFAULT = 1, BB = 2,
    }
}

pub fn record_name(block: u32, code: u32) -> &'static str {
    let name = match block {
        block::BLOCKINFO => block_info::name(code),
        block::MODULE => module::name(code),
        block::PARAMATTR | block::PARAMATTR_GROUP => attribute::name(code),
        block::TYPE => ty::name(code).or(ForeignType::from_code(code.into()).map(ForeignType::keyword)),
        block::CONSTANTS => constant::name(code),
        block::METADATA | block::METADATA_ATTACHMENT => {
            metadata::name(code).or(DebugKind::from_code(code.into()).map(DebugKind::keyword))
        }
        block::FUNCTION => function::name(code),
        block::VALUE_SYMTAB => symbol::name(code),
        block::USELIST => use_list::name(code),
        _ => None,
    };
    name.unwrap_or("unknown record")
}

/// Bits of the calling convention's operand.
pub const CALL_MUST_TAIL: u64 = 1 << 14;
pub const CALL_STATES_TYPE: u64 = 1 << 15;
pub const INVOKE_STATES_TYPE: u64 = 1 << 13;

/// Bits above the alignment of an `alloca`.
pub const ALLOCA_INALLOCA: u64 = 1 << 5;
pub const ALLOCA_STATES_TYPE: u64 = 1 << 6;

/// The flags in an operation's optional last operand. They lie there in the order of their own bits.
#[inline]
fn stored_flags(op: Op) -> Flags {
    use BinaryOp::*;
    match op {
        Op::Binary(Add | Sub | Mul | Shl) => Flags::NUW | Flags::NSW,
        Op::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
        Op::Binary(FAdd | FSub | FMul | FDiv | FRem) | Op::Cmp(Predicate::Float(_)) => {
            Flags::FAST.without(Flags::CONTRACT | Flags::AFN)
        }
        _ => Flags::NONE,
    }
}

#[inline]
pub fn encode_flags(op: Op, flags: Flags) -> u64 {
    let stored = stored_flags(op);
    u64::from((flags.in_dxc() & stored).0) >> stored.0.trailing_zeros()
}

#[inline]
pub fn decode_flags(op: Op, bits: u64) -> Flags {
    let stored = stored_flags(op);
    (Flags((bits << stored.0.trailing_zeros()) as u32) & stored).in_dxc()
}

/// A magnitude with the sign in the low bit.
#[inline]
pub fn encode_signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

#[inline]
pub fn decode_signed(bits: u64) -> i64 {
    match bits {
        1 => i64::MIN,
        _ if bits & 1 == 1 => -((bits >> 1) as i64),
        _ => (bits >> 1) as i64,
    }
}

/// The other signed form, which debug nodes have: negative numbers are inverted.
pub fn encode_rotated(value: u64) -> u64 {
    (value << 1) ^ ((value as i64 >> 63) as u64)
}

pub fn decode_rotated(bits: u64) -> u64 {
    (bits >> 1) ^ (bits & 1).wrapping_neg()
}
