//! Words that the parser and the printer share.

use crate::{BinaryOp, CastOp, Flags, Op, Predicate};

/// The flags that follow an instruction's name, in the order in which they are printed.
#[rustfmt::skip]
pub static FLAGS: [(&str, Flags); 18] = [
    ("weak", Flags::WEAK), ("volatile", Flags::VOLATILE), ("fast", Flags::FAST), ("reassoc", Flags::REASSOC),
    ("nnan", Flags::NNAN), ("ninf", Flags::NINF), ("nsz", Flags::NSZ), ("arcp", Flags::ARCP),
    ("contract", Flags::CONTRACT), ("afn", Flags::AFN), ("inbounds", Flags::INBOUNDS), ("nusw", Flags::NUSW),
    ("nuw", Flags::NUW), ("nsw", Flags::NSW), ("exact", Flags::EXACT), ("disjoint", Flags::DISJOINT),
    ("nneg", Flags::NNEG), ("samesign", Flags::SAMESIGN),
];

/// Which of [`FLAGS`] an operation takes in LLVM 3.7, and which more in modern LLVM.
pub fn allowed_flags(op: Op) -> (Flags, Flags) {
    use BinaryOp::*;
    let wrap = Flags::NUW | Flags::NSW;
    match op {
        Op::Binary(Add | Sub | Mul | Shl) => (wrap, Flags::NONE),
        Op::Binary(UDiv | SDiv | LShr | AShr) => (Flags::EXACT, Flags::NONE),
        Op::Binary(Or) => (Flags::NONE, Flags::DISJOINT),
        Op::Binary(FAdd | FSub | FMul | FDiv | FRem) | Op::Cmp(Predicate::Float(_)) => (Flags::FAST, Flags::NONE),
        Op::Cmp(Predicate::Int(_)) => (Flags::NONE, Flags::SAMESIGN),
        Op::FNeg | Op::Select | Op::Phi | Op::Call(_) | Op::Cast(CastOp::FpTrunc | CastOp::FpExt) => {
            (Flags::NONE, Flags::FAST)
        }
        Op::Cast(CastOp::Trunc) => (Flags::NONE, wrap),
        Op::Cast(CastOp::ZExt) => (Flags::NONE, Flags::NNEG),
        Op::Cast(CastOp::UiToFp | CastOp::SiToFp) => (Flags::NONE, Flags::NNEG | Flags::FAST),
        Op::Gep { .. } => (Flags::INBOUNDS, Flags::NUSW | Flags::NUW),
        Op::Load { .. } | Op::Store { .. } | Op::AtomicRmw { .. } => (Flags::VOLATILE, Flags::NONE),
        Op::CmpXchg { .. } => (Flags::WEAK | Flags::VOLATILE, Flags::NONE),
        _ => (Flags::NONE, Flags::NONE),
    }
}

pub static TAIL_CALLS: [(&str, Flags); 3] =
    [("tail", Flags::TAIL), ("musttail", Flags::MUST_TAIL), ("notail", Flags::NO_TAIL)];

pub static ASM_OPTIONS: [&str; 3] = ["sideeffect", "alignstack", "inteldialect"];

#[rustfmt::skip]
pub static CONVENTIONS: [(&str, u16); 23] = [
    ("ccc", 0), ("fastcc", 8), ("coldcc", 9), ("ghccc", 10), ("webkit_jscc", 12), ("anyregcc", 13),
    ("preserve_mostcc", 14), ("preserve_allcc", 15), ("x86_stdcallcc", 64), ("x86_fastcallcc", 65), ("arm_apcscc", 66),
    ("arm_aapcscc", 67), ("arm_aapcs_vfpcc", 68), ("msp430_intrcc", 69), ("x86_thiscallcc", 70), ("ptx_kernel", 71),
    ("ptx_device", 72), ("spir_func", 75), ("spir_kernel", 76), ("intel_ocl_bicc", 77), ("x86_64_sysvcc", 78),
    ("x86_64_win64cc", 79), ("x86_vectorcallcc", 80),
];

/// The attributes that came after LLVM 3.7.
#[rustfmt::skip]
pub static MODERN_ATTRIBUTES: &[&str] = &[
    "allocalign", "allockind", "allocptr", "allocsize", "byref", "captures", "dead_on_return", "dead_on_unwind",
    "denormal_fpenv", "disable_sanitizer_instrumentation", "elementtype", "fn_ret_thunk_extern", "hot", "immarg",
    "inaccessiblemem_or_argmemonly", "inaccessiblememonly", "initializes", "memory", "mustprogress", "nocallback",
    "nocf_check", "nocreateundeforpoison", "nodivergencesource", "noext", "nofpclass", "nofree", "nomerge", "nooutline",
    "noprofile", "norecurse", "nosanitize_bounds", "nosanitize_coverage", "nosync", "noundef", "null_pointer_is_valid",
    "optdebug", "optforfuzzing", "preallocated", "range", "skipprofile", "speculatable", "strictfp", "swiftasync",
    "swifterror", "swiftself", "vscale_range", "willreturn", "writable", "writeonly",
];

pub static TYPE_ATTRIBUTES: [&str; 6] = ["byval", "sret", "inalloca", "byref", "elementtype", "preallocated"];

/// Whether a byte may be part of a name without quotes.
#[inline]
pub fn is_name_byte(byte: u8) -> bool {
    static NAME_BYTES: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < 128 {
            table[byte] = (byte as u8).is_ascii_alphanumeric() || matches!(byte as u8, b'-' | b'$' | b'.' | b'_');
            byte += 1;
        }
        table
    };
    NAME_BYTES[usize::from(byte)]
}
