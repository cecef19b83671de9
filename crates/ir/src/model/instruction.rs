//! Instructions and their options.

use dxlens_base::Span;

use super::*;

/// Its operands are in the [`Body`]: see [`Op`] for their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub op: Op,
    /// The type of the result; void if there is none.
    pub ty: TypeId,
    pub flags: Flags,
    pub name: StrId,
    pub span: Span,
    /// The `!dbg` attachment.
    pub location: Option<NodeId>,
    pub(crate) operands: Run,
    pub(crate) extra: Option<ExtraId>,
}

impl Instruction {
    #[inline]
    pub fn new(op: Op, ty: TypeId, span: Span) -> Instruction {
        let (flags, name, operands) = (Flags::NONE, StrId::EMPTY, Run::default());
        Instruction { op, ty, flags, name, span, location: None, operands, extra: None }
    }

    #[must_use]
    #[inline]
    pub fn with_flags(self, flags: Flags) -> Instruction {
        Instruction { flags, ..self }
    }
}

/// What an instruction does. Each comment lists the operands; the parser and the reader guarantee their number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// `[]` or `[value]`
    Ret,
    /// `[target]` or `[condition, then, else]`
    Br,
    /// `[value, default, (case, target)...]`
    Switch,
    /// `[address, targets...]`
    IndirectBr,
    /// `[callee, arguments..., normal, unwind]`
    Invoke(Call),
    /// `[value]`
    Resume,
    Unreachable,
    /// `[value]`
    FNeg,
    /// `[value]`
    Freeze,
    /// `[left, right]`
    Binary(BinaryOp),
    /// `[value]`
    Cast(CastOp),
    /// `icmp` or `fcmp`: `[left, right]`
    Cmp(Predicate),
    /// `[condition, then, else]`
    Select,
    /// `[(value, block)...]`
    Phi,
    /// `[count]`
    Alloca {
        allocated: TypeId,
        align: Align,
    },
    /// `[pointer]`
    Load {
        align: Align,
        ordering: Ordering,
    },
    /// `[value, pointer]`
    Store {
        align: Align,
        ordering: Ordering,
    },
    /// `[pointer, indices...]`
    Gep {
        source: TypeId,
    },
    Fence(Ordering),
    /// `[pointer, expected, new]`
    CmpXchg {
        success: Ordering,
        failure: Ordering,
        align: Align,
    },
    /// `[pointer, value]`
    AtomicRmw {
        op: AtomicOp,
        ordering: Ordering,
        align: Align,
    },
    /// `[vector, index]`
    ExtractElement,
    /// `[vector, value, index]`
    InsertElement,
    /// `[left, right, mask]`
    ShuffleVector,
    /// `[aggregate, Value::Index...]`
    ExtractValue,
    /// `[aggregate, value, Value::Index...]`
    InsertValue,
    /// `[callee, arguments...]`. A debug record such as `#dbg_value` is a call of its `llvm.dbg.` intrinsic.
    Call(Call),
    /// `[list]`
    VaArg,
    /// `[clauses...]`; a clause of array type is a filter.
    LandingPad,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Call {
    pub function_type: TypeId,
    pub attributes: AttributesId,
    /// LLVM's number for the calling convention; 0 is C's.
    pub convention: u16,
}

impl Op {
    #[inline]
    pub fn is_terminator(self) -> bool {
        matches!(self, Op::Ret | Op::Br | Op::Switch | Op::IndirectBr | Op::Invoke(_) | Op::Resume | Op::Unreachable)
    }

    pub fn keyword(self) -> &'static str {
        match self {
            Op::Ret => "ret",
            Op::Br => "br",
            Op::Switch => "switch",
            Op::IndirectBr => "indirectbr",
            Op::Invoke(_) => "invoke",
            Op::Resume => "resume",
            Op::Unreachable => "unreachable",
            Op::FNeg => "fneg",
            Op::Freeze => "freeze",
            Op::Binary(op) => op.keyword(),
            Op::Cast(op) => op.keyword(),
            Op::Cmp(Predicate::Int(_)) => "icmp",
            Op::Cmp(Predicate::Float(_)) => "fcmp",
            Op::Select => "select",
            Op::Phi => "phi",
            Op::Alloca { .. } => "alloca",
            Op::Load { .. } => "load",
            Op::Store { .. } => "store",
            Op::Gep { .. } => "getelementptr",
            Op::Fence(_) => "fence",
            Op::CmpXchg { .. } => "cmpxchg",
            Op::AtomicRmw { .. } => "atomicrmw",
            Op::ExtractElement => "extractelement",
            Op::InsertElement => "insertelement",
            Op::ShuffleVector => "shufflevector",
            Op::ExtractValue => "extractvalue",
            Op::InsertValue => "insertvalue",
            Op::Call(_) => "call",
            Op::VaArg => "va_arg",
            Op::LandingPad => "landingpad",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    Int(IntPredicate),
    Float(FloatPredicate),
}

keywords! {
    /// Bitcode has the low four bits, and tells floats by their type.
    enum BinaryOp {
        Add = 0 "add", Sub = 1 "sub", Mul = 2 "mul", UDiv = 3 "udiv", SDiv = 4 "sdiv", URem = 5 "urem", SRem = 6 "srem",
        Shl = 7 "shl", LShr = 8 "lshr", AShr = 9 "ashr", And = 10 "and", Or = 11 "or", Xor = 12 "xor",
        FAdd = 16 "fadd", FSub = 17 "fsub", FMul = 18 "fmul", FDiv = 20 "fdiv", FRem = 22 "frem",
    }

    enum CastOp {
        Trunc = 0 "trunc", ZExt = 1 "zext", SExt = 2 "sext", FpToUi = 3 "fptoui", FpToSi = 4 "fptosi",
        UiToFp = 5 "uitofp", SiToFp = 6 "sitofp", FpTrunc = 7 "fptrunc", FpExt = 8 "fpext", PtrToInt = 9 "ptrtoint",
        IntToPtr = 10 "inttoptr", Bitcast = 11 "bitcast", AddrSpaceCast = 12 "addrspacecast",
    }

    enum IntPredicate {
        Eq = 32 "eq", Ne = 33 "ne", Ugt = 34 "ugt", Uge = 35 "uge", Ult = 36 "ult", Ule = 37 "ule",
        Sgt = 38 "sgt", Sge = 39 "sge", Slt = 40 "slt", Sle = 41 "sle",
    }

    /// The bits say when it holds: 1 equal, 2 greater, 4 less, 8 unordered.
    enum FloatPredicate {
        False = 0 "false", Oeq = 1 "oeq", Ogt = 2 "ogt", Oge = 3 "oge", Olt = 4 "olt", Ole = 5 "ole", One = 6 "one",
        Ord = 7 "ord", Uno = 8 "uno", Ueq = 9 "ueq", Ugt = 10 "ugt", Uge = 11 "uge", Ult = 12 "ult", Ule = 13 "ule",
        Une = 14 "une", True = 15 "true",
    }

    /// Those from `FAdd` on are modern.
    enum AtomicOp {
        Xchg = 0 "xchg", Add = 1 "add", Sub = 2 "sub", And = 3 "and", Nand = 4 "nand", Or = 5 "or", Xor = 6 "xor",
        Max = 7 "max", Min = 8 "min", UMax = 9 "umax", UMin = 10 "umin",
        FAdd = 11 "fadd", FSub = 12 "fsub", FMax = 13 "fmax", FMin = 14 "fmin",
    }

    #[derive(Default)]
    enum Ordering {
        #[default]
        NotAtomic = 0 "",
        Unordered = 1 "unordered", Monotonic = 2 "monotonic", Acquire = 3 "acquire", Release = 4 "release",
        AcqRel = 5 "acq_rel", SeqCst = 6 "seq_cst",
    }
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        self >= BinaryOp::FAdd
    }
}

/// An alignment in bytes, or none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Align(u8);

impl Align {
    pub const NONE: Align = Align(0);

    /// The largest power of two that divides `bytes`; none for 0.
    pub const fn new(bytes: u64) -> Align {
        Align(if bytes == 0 { 0 } else { bytes.trailing_zeros() as u8 + 1 })
    }

    pub const fn bytes(self) -> Option<u64> {
        if self.0 == 0 { None } else { Some(1 << (self.0 - 1)) }
    }

    /// The logarithm plus one, as in bitcode.
    pub const fn code(self) -> u64 {
        self.0 as u64
    }

    pub const fn from_code(code: u64) -> Option<Align> {
        if code <= 30 { Some(Align(code as u8)) } else { None }
    }
}

/// The one-word options of an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(pub u32);

impl Flags {
    pub const NONE: Flags = Flags(0);
    /// LLVM 3.7's "unsafe algebra"; it prints as `fast`.
    pub const REASSOC: Flags = Flags(1);
    pub const NNAN: Flags = Flags(1 << 1);
    pub const NINF: Flags = Flags(1 << 2);
    pub const NSZ: Flags = Flags(1 << 3);
    pub const ARCP: Flags = Flags(1 << 4);
    pub const CONTRACT: Flags = Flags(1 << 5);
    pub const AFN: Flags = Flags(1 << 6);
    /// Every fast-math flag.
    pub const FAST: Flags = Flags(0x7F);
    pub const NUW: Flags = Flags(1 << 7);
    pub const NSW: Flags = Flags(1 << 8);
    pub const EXACT: Flags = Flags(1 << 9);
    pub const INBOUNDS: Flags = Flags(1 << 10);
    pub const NUSW: Flags = Flags(1 << 11);
    pub const NNEG: Flags = Flags(1 << 12);
    pub const DISJOINT: Flags = Flags(1 << 13);
    pub const SAMESIGN: Flags = Flags(1 << 14);
    pub const VOLATILE: Flags = Flags(1 << 15);
    pub const WEAK: Flags = Flags(1 << 16);
    pub const SINGLE_THREAD: Flags = Flags(1 << 17);
    pub const INALLOCA: Flags = Flags(1 << 18);
    pub const CLEANUP: Flags = Flags(1 << 19);
    pub const TAIL: Flags = Flags(1 << 20);
    pub const MUST_TAIL: Flags = Flags(1 << 21);
    pub const NO_TAIL: Flags = Flags(1 << 22);

    /// Whether all of `other` is set.
    #[inline]
    pub const fn contains(self, other: Flags) -> bool {
        self.0 & other.0 == other.0
    }

    #[inline]
    pub const fn intersects(self, other: Flags) -> bool {
        self.0 & other.0 != 0
    }

    #[must_use]
    pub const fn without(self, other: Flags) -> Flags {
        Flags(self.0 & !other.0)
    }

    /// As LLVM 3.7 holds them: there `reassoc` implies every fast-math flag, and `contract` and `afn` are unknown.
    #[must_use]
    #[inline]
    pub const fn in_dxc(self) -> Flags {
        if self.contains(Flags::REASSOC) {
            Flags(self.0 | Flags::FAST.0)
        } else {
            self.without(Flags::CONTRACT).without(Flags::AFN)
        }
    }

    /// These flags if `condition` holds, or else none.
    #[must_use]
    pub const fn when(self, condition: bool) -> Flags {
        if condition { self } else { Flags::NONE }
    }
}

impl std::ops::BitOr for Flags {
    type Output = Flags;

    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}

impl std::ops::BitOrAssign for Flags {
    fn bitor_assign(&mut self, other: Flags) {
        self.0 |= other.0;
    }
}

impl std::ops::BitAnd for Flags {
    type Output = Flags;

    fn bitand(self, other: Flags) -> Flags {
        Flags(self.0 & other.0)
    }
}
