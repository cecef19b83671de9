//! Adds instructions, simplified as they come.

use super::*;
use dxlens_base::Rule;

pub struct Builder<'a, 'm> {
    pub program: &'a mut Program<'m>,
    pub function: &'a mut Function,
    /// New instructions go to the end of this block, before its terminator.
    pub block: BlockId,
    pub span: Span,
    pub fast: bool,
}

impl<'a, 'm> Builder<'a, 'm> {
    pub fn new(program: &'a mut Program<'m>, function: &'a mut Function) -> Self {
        Builder { program, function, block: Function::ENTRY, span: Span::NONE, fast: false }
    }

    pub fn ty(&self, value: Value) -> Ty {
        self.function.ty(value)
    }

    pub fn inst(&mut self, inst: InstId) -> &mut Inst {
        &mut self.function.insts[inst]
    }

    pub fn error(&mut self, rule: &'static Rule, message: &str) {
        self.program.error(rule, self.span, message);
    }

    /// Adds the instruction just as it is given.
    pub fn append(&mut self, op: Op, ty: Ty, args: &[Value]) -> InstId {
        self.program.spend(1, self.span);
        let inst = Inst { op, ty, fast: self.fast, span: self.span, args: Values::from(args), blocks: Vec::new() };
        let inst = self.function.insts.push(inst);
        self.function.blocks[self.block].insts.push(inst);
        inst
    }

    /// The result of the instruction, which is only added if nothing simpler gives it.
    pub fn push(&mut self, op: Op, ty: Ty, args: &[Value]) -> Value {
        self.simplify(op, ty, args).unwrap_or_else(|| Value::Inst(self.append(op, ty, args)))
    }

    /// Replaces the block's terminator.
    pub fn end(&mut self, op: Op, args: &[Value], blocks: Vec<BlockId>) {
        let inst = Inst { op, ty: Ty::Void, fast: false, span: self.span, args: Values::from(args), blocks };
        let end = self.function.blocks[self.block].end;
        self.function.insts[end] = inst;
    }

    /// Moves the block's terminator to a new block.
    pub fn split(&mut self) -> BlockId {
        let tail = self.function.add_block();
        let blocks = &mut self.function.blocks;
        (blocks[tail].end, blocks[self.block].end) = (blocks[self.block].end, blocks[tail].end);
        tail
    }

    pub fn add_incoming(&mut self, phi: InstId, from: BlockId, value: Value) {
        self.inst(phi).blocks.push(from);
        self.inst(phi).args.push(value);
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.push(Op::Binary(op), self.ty(left), &[left, right])
    }

    /// An integer operation whose right side is a constant.
    pub fn with_constant(&mut self, op: BinaryOp, left: Value, right: impl Into<i64>) -> Value {
        self.binary(op, left, Value::int(self.ty(left), right.into()))
    }

    pub fn compare(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.push(Op::Compare(Predicate::Int(predicate)), I1, &[left, right])
    }

    pub fn compare_floats(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        self.push(Op::Compare(Predicate::Float(predicate)), I1, &[left, right])
    }

    pub fn resource_of(&self, handle: Value) -> Option<ResourceId> {
        if let Op::Handle(resource) = self.function.definition(handle)?.op { Some(resource) } else { None }
    }

    pub fn equals(&mut self, left: Value, right: i64) -> Value {
        self.compare(IntPredicate::Eq, left, Value::int(self.ty(left), right))
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.push(Op::Select, self.ty(then), &[condition, then, otherwise])
    }

    /// The choice whose position is `index`.
    pub fn choose(&mut self, index: Value, choices: &[Value]) -> Value {
        let index = self.resize(index, I32, false);
        if let Some(&choice) = index.bits().and_then(|index| choices.get(index as usize)) {
            return choice;
        }
        let first = choices.first().copied().unwrap_or(Value::UNDEF);
        (0..).zip(choices).skip(1).fold(first, |chosen, (position, &choice)| {
            let hit = self.equals(index, position);
            self.select(hit, choice, chosen)
        })
    }

    pub fn cast(&mut self, op: CastOp, value: Value, ty: Ty) -> Value {
        self.push(Op::Cast(op), ty, &[value])
    }

    /// Truncates or extends an integer.
    pub fn resize(&mut self, value: Value, ty: Ty, signed: bool) -> Value {
        let extend = if signed { CastOp::SExt } else { CastOp::ZExt };
        self.cast(if ty.bits() < self.ty(value).bits() { CastOp::Trunc } else { extend }, value, ty)
    }

    pub fn offset(&mut self, pointer: Value, index: Value, scale: u32) -> Value {
        self.push(Op::Offset(scale), Ty::Pointer, &[pointer, index])
    }

    pub fn advance(&mut self, pointer: Value, bytes: i64) -> Value {
        self.offset(pointer, Value::i32(bytes), 1)
    }

    /// The address of an element of a resource.
    pub fn element(&mut self, handle: Value, coordinates: &[Value]) -> Value {
        let at = |axis: usize| coordinates.get(axis).map_or(Value::UNDEF, |value| value.defined());
        self.push(Op::Element, Ty::Pointer, &[handle, at(0), at(1), at(2)])
    }

    pub fn dx(&mut self, op: DxOp, overload: Ty, result: Ty, args: &[Value]) -> Value {
        self.push(Op::Dx(op, overload), result, args)
    }

    /// A DXIL operation whose overload and result have the type of its first argument.
    pub fn math(&mut self, op: DxOp, args: &[Value]) -> Value {
        let ty = self.ty(args[0]);
        let args: Values = args.iter().map(|arg| arg.defined()).collect();
        self.dx(op, ty, ty, &args)
    }

    pub fn part(&mut self, tuple: Value, index: u32, ty: Ty) -> Value {
        self.push(Op::Part(index), ty, &[tuple])
    }
}
