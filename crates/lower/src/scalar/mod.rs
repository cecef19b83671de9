//! Scalar code, the form that the passes work on.
//!
//! It is LLVM's control flow and arithmetic without vectors, aggregates or typed addressing: a value of such a type is
//! a list of scalars, and an address is a base plus scaled indices. That is what lets each pass stay small.

mod address;
mod bits;
mod builder;
mod evaluate;
mod flow;
mod program;
mod rewrite;
mod simplify;

pub use address::Address;
pub use bits::Piece;
pub use builder::Builder;
pub use dxlens_ir::{AtomicOp, BinaryOp, BlockId, CastOp, FloatPredicate, IntPredicate, Predicate};
pub use dxlens_spec::opcode::Op as DxOp;
pub use evaluate::is_signed;
pub use flow::Flow;
pub use program::{Object, ObjectKind, Program};
pub use rewrite::{Step, rewrite};

use dxlens_base::{Arena, Span, define_id};
use dxlens_ir::{FunctionId, TypeId};
use smallvec::SmallVec;

define_id! {
    pub struct InstId;
    pub struct ObjectId;
    pub struct ResourceId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Void,
    /// Of 1 to 64 bits.
    Int(u8),
    Half,
    Float,
    Double,
    Pointer,
    Handle,
    /// Several results, which [`Op::Part`] picks from.
    Tuple,
}

pub const I1: Ty = Ty::Int(1);
pub const I8: Ty = Ty::Int(8);
pub const I16: Ty = Ty::Int(16);
pub const I32: Ty = Ty::Int(32);
pub const I64: Ty = Ty::Int(64);

impl Ty {
    pub fn int(bits: u32) -> Ty {
        Ty::Int(bits as u8)
    }

    pub fn bits(self) -> u32 {
        match self {
            Ty::Void | Ty::Tuple => 0,
            Ty::Int(bits) => bits.into(),
            Ty::Half => 16,
            Ty::Float | Ty::Pointer | Ty::Handle => 32,
            Ty::Double => 64,
        }
    }

    pub fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// The value with all bits set.
    pub fn mask(self) -> u64 {
        u64::MAX.checked_shr(64 - self.bits()).unwrap_or(0)
    }

    pub fn is_int(self) -> bool {
        matches!(self, Ty::Int(_))
    }

    pub fn is_float(self) -> bool {
        matches!(self, Ty::Half | Ty::Float | Ty::Double)
    }

    pub fn is_reference(self) -> bool {
        matches!(self, Ty::Pointer | Ty::Handle)
    }

    /// LLVM's spelling, for messages.
    pub fn name(self) -> String {
        match self {
            Ty::Int(bits) => return format!("i{bits}"),
            Ty::Half => "half",
            Ty::Float => "float",
            Ty::Double => "double",
            Ty::Pointer => "ptr",
            Ty::Handle => "a handle",
            Ty::Void | Ty::Tuple => "void",
        }
        .into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// The bits beyond the type's are zero.
    Const(Ty, u64),
    Undef(Ty),
    Inst(InstId),
    /// The address of a variable.
    Object(ObjectId),
}

impl Value {
    pub const UNDEF: Value = Value::Undef(I32);

    pub fn int(ty: Ty, value: i64) -> Value {
        Value::Const(ty, value as u64 & ty.mask())
    }

    pub fn i32(value: impl Into<i64>) -> Value {
        Value::int(I32, value.into())
    }

    pub fn float(ty: Ty, value: f64) -> Value {
        Value::Const(ty, evaluate::float_bits(ty, value))
    }

    pub fn zero(ty: Ty) -> Value {
        if ty.is_reference() { Value::Undef(ty) } else { Value::Const(ty, 0) }
    }

    pub fn bits(self) -> Option<u64> {
        if let Value::Const(_, bits) = self { Some(bits) } else { None }
    }

    pub fn signed(self) -> Option<i64> {
        if let Value::Const(ty, bits) = self { Some(evaluate::signed(ty, bits)) } else { None }
    }

    pub fn object(self) -> Option<ObjectId> {
        if let Value::Object(object) = self { Some(object) } else { None }
    }

    pub fn is_undef(self) -> bool {
        matches!(self, Value::Undef(_))
    }

    /// Zero in place of an undefined value, which the validator lets few instructions read.
    pub fn defined(self) -> Value {
        if let Value::Undef(ty) = self { Value::zero(ty) } else { self }
    }
}

/// What an instruction does. Its arguments are in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Binary(BinaryOp),
    Compare(Predicate),
    Cast(CastOp),
    Select,
    /// One argument for each distinct predecessor in `blocks`.
    Phi,
    /// The function's scalar parameter with this number.
    Parameter(u32),
    /// `[tuple]`.
    Part(u32),
    Call(FunctionId),
    /// A DXIL operation with its overload.
    Dx(DxOp, Ty),
    /// `[pointer, index]`: the pointer plus this many bytes for each step of the index.
    Offset(u32),
    /// `[object, index]`: an element of a variable that has been flattened to an array.
    Index,
    /// `[pointer]`.
    Load,
    /// `[pointer, value]`.
    Store,
    /// `[target, source, bytes]`.
    Copy,
    /// `[target, byte, bytes]`.
    Fill,
    /// `[pointer, value]`.
    Atomic(AtomicOp),
    /// `[pointer, expected, value]`; gives the old value.
    CompareExchange,
    /// `[space, register or order, count, index, name]`: a handle whose binding is yet to become constant.
    Bind(TypeId, Binding),
    /// `[index]`: a handle of an element of a resource's range.
    Handle(ResourceId),
    /// `[index]`: the same index, which may differ between the lanes of a wave.
    NonUniform,
    /// `[handle, x, y, z]`: the address of an element of a resource.
    Element,
    /// `[pointer]`: whether the element was mapped to memory when it was read.
    Mapped,
    Jump,
    /// `[condition]`, with HLSL's control-flow hint or 0.
    Branch(u8),
    /// `[value, cases...]`; the first block is the default.
    Switch(u8),
    Return,
}

/// How a resource gets its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Binding {
    Explicit,
    Implicit,
    Heap,
}

impl Op {
    /// Whether the instruction must stay although nothing uses its result.
    pub fn has_effect(self) -> bool {
        match self {
            Op::Dx(op, _) => !op.is_pure(),
            Op::Store | Op::Copy | Op::Fill | Op::Atomic(_) | Op::CompareExchange | Op::Call(_) => true,
            op => op.ends_block(),
        }
    }

    pub fn ends_block(self) -> bool {
        matches!(self, Op::Jump | Op::Branch(_) | Op::Switch(_) | Op::Return)
    }
}

pub type Values = SmallVec<Value, 3>;

#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    pub ty: Ty,
    /// Whether fast math is allowed.
    pub fast: bool,
    pub span: Span,
    pub args: Values,
    /// The targets of a terminator, or the predecessors of a phi.
    pub blocks: Vec<BlockId>,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub insts: Vec<InstId>,
    /// Kept apart, so that code can be added to a finished block.
    pub end: InstId,
}

/// An instruction that no block lists is dead.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub insts: Arena<InstId, Inst>,
    pub blocks: Arena<BlockId, Block>,
}

impl Function {
    pub const ENTRY: BlockId = BlockId::from_index(0);

    pub fn ty(&self, value: Value) -> Ty {
        match value {
            Value::Const(ty, _) | Value::Undef(ty) => ty,
            Value::Inst(inst) => self.insts[inst].ty,
            Value::Object(_) => Ty::Pointer,
        }
    }

    /// The instruction that computes `value`.
    pub fn definition(&self, value: Value) -> Option<&Inst> {
        if let Value::Inst(inst) = value { Some(&self.insts[inst]) } else { None }
    }

    /// The first argument of the instruction that computes `value`, if it does `op`.
    pub fn operand_of(&self, value: Value, op: Op) -> Option<Value> {
        self.definition(value).filter(|inst| inst.op == op)?.args.first().copied()
    }

    /// Every live instruction with its block, terminators too.
    pub fn listed(&self) -> impl Iterator<Item = (BlockId, InstId, &Inst)> {
        self.blocks.iter().flat_map(move |(id, block)| {
            block.insts.iter().chain([&block.end]).map(move |&inst| (id, inst, &self.insts[inst]))
        })
    }

    pub fn contains(&self, wanted: fn(&Inst) -> bool) -> bool {
        self.listed().any(|(_, _, inst)| wanted(inst))
    }

    /// Adds a block that only returns.
    pub fn add_block(&mut self) -> BlockId {
        let end = self.insts.push(Inst {
            op: Op::Return,
            ty: Ty::Void,
            fast: false,
            span: Span::NONE,
            args: Values::new(),
            blocks: Vec::new(),
        });
        self.blocks.push(Block { insts: Vec::new(), end })
    }

    /// Calls `change` on every live instruction.
    pub fn update(&mut self, change: &mut dyn FnMut(BlockId, &mut Inst)) {
        for (id, block) in self.blocks.iter() {
            for &inst in block.insts.iter().chain([&block.end]) {
                change(id, &mut self.insts[inst]);
            }
        }
    }

    /// Makes phis name the last piece of each block that has been split.
    pub fn follow_splits(&mut self, tails: &dxlens_base::IdMap<BlockId, Option<BlockId>>) {
        self.update(&mut |_, inst| {
            if inst.op == Op::Phi {
                inst.blocks.iter_mut().for_each(|block| *block = tails[*block].unwrap_or(*block));
            }
        });
    }
}
