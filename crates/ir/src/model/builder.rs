//! Appends instructions, working out their types.

use dxlens_base::Span;

use super::*;

/// Appends to `block`. Each instruction gets `span` and `location`.
#[derive(Debug)]
pub struct Builder<'a> {
    pub module: &'a mut Module,
    pub body: &'a mut Body,
    pub block: BlockId,
    pub span: Span,
    pub location: Option<NodeId>,
}

impl<'a> Builder<'a> {
    pub fn new(module: &'a mut Module, body: &'a mut Body, block: BlockId) -> Builder<'a> {
        Builder { module, body, block, span: Span::NONE, location: None }
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(self.body, value)
    }

    /// Any instruction, given its result type.
    pub fn emit(&mut self, op: Op, ty: TypeId, flags: Flags, operands: &[Value]) -> Value {
        let instruction = Instruction { flags, location: self.location, ..Instruction::new(op, ty, self.span) };
        Value::Inst(self.body.append(self.block, instruction, operands))
    }

    /// An instruction whose operands decide its type, which is void if they do not fit: see [`Module::result_type`].
    pub fn infer(&mut self, op: Op, flags: Flags, operands: &[Value]) -> Value {
        let ty = self.module.result_type(self.body, op, operands).unwrap_or(TypeId::VOID);
        self.emit(op, ty, flags, operands)
    }

    /// Names the result of an instruction.
    pub fn named(&mut self, value: Value, name: &str) -> Value {
        if let Value::Inst(id) = value {
            self.body[id].name = self.module.intern(name);
        }
        value
    }

    pub fn call(&mut self, function: FunctionId, arguments: &[Value]) -> Value {
        let Function { symbol, convention, .. } = &self.module[function];
        let call = Call { function_type: symbol.value_type, convention: *convention, ..Call::default() };
        let mut operands = smallvec::SmallVec::<Value, 16>::from(arguments);
        operands.insert(0, Value::Function(function));
        self.infer(Op::Call(call), Flags::NONE, &operands)
    }

    pub fn binary(&mut self, op: BinaryOp, flags: Flags, left: Value, right: Value) -> Value {
        self.infer(Op::Binary(op), flags, &[left, right])
    }

    pub fn cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Value {
        self.emit(Op::Cast(op), ty, Flags::NONE, &[value])
    }

    pub fn extract_value(&mut self, aggregate: Value, index: u32) -> Value {
        self.infer(Op::ExtractValue, Flags::NONE, &[aggregate, Value::Index(index)])
    }

    pub fn alloca(&mut self, allocated: TypeId, align: Align) -> Value {
        let one = self.module.const_i32(1);
        self.infer(Op::Alloca { allocated, align }, Flags::NONE, &[one])
    }

    pub fn load(&mut self, ty: TypeId, pointer: Value, align: Align) -> Value {
        self.emit(Op::Load { align, ordering: Ordering::NotAtomic }, ty, Flags::NONE, &[pointer])
    }

    pub fn store(&mut self, value: Value, pointer: Value, align: Align) -> Value {
        self.infer(Op::Store { align, ordering: Ordering::NotAtomic }, Flags::NONE, &[value, pointer])
    }

    pub fn ret(&mut self, value: Option<Value>) -> Value {
        self.infer(Op::Ret, Flags::NONE, value.as_slice())
    }
}

impl Module {
    /// The type that an operation gives. `None` if the operands do not fit, and for casts, phis, loads through opaque
    /// pointers, `va_arg` and `landingpad`, which state theirs.
    #[inline]
    pub fn result_type(&mut self, body: &Body, op: Op, operands: &[Value]) -> Option<TypeId> {
        let type_at = |module: &Module, index: usize| Some(module.type_of(body, *operands.get(index)?));
        match op {
            Op::Ret | Op::Br | Op::Switch | Op::IndirectBr | Op::Resume | Op::Unreachable => Some(TypeId::VOID),
            Op::Store { .. } | Op::Fence(_) => Some(TypeId::VOID),
            Op::Cast(_) | Op::Phi | Op::VaArg | Op::LandingPad => None,
            Op::FNeg | Op::Freeze | Op::Binary(_) | Op::InsertElement | Op::InsertValue => type_at(self, 0),
            Op::Select | Op::AtomicRmw { .. } => type_at(self, 1),
            Op::Call(call) | Op::Invoke(call) => Some(self[call.function_type].as_function()?.result),
            Op::Cmp(_) => Some(self.shaped_like(type_at(self, 0)?, TypeId::I1)),
            Op::Alloca { allocated, .. } => Some(self.pointer_type(allocated, 0)),
            Op::Load { .. } => self[type_at(self, 0)?].pointee(),
            Op::CmpXchg { .. } => Some(self.literal_struct(&[type_at(self, 1)?, TypeId::I1], false)),
            Op::ExtractElement => self[type_at(self, 0)?].element(0),
            Op::ExtractValue => self.indexed_type(type_at(self, 0)?, &operands[1..]),
            Op::ShuffleVector => Some(self.shaped_like(type_at(self, 2)?, self[type_at(self, 0)?].element(0)?)),
            Op::Gep { source } => {
                let pointer = self.gep_type(source, type_at(self, 0)?, &operands[1..])?;
                let shape = (0..operands.len()).filter_map(|at| type_at(self, at)).find(|&ty| self[ty].is_vector());
                Some(shape.map_or(pointer, |shape| self.shaped_like(shape, self.scalar_type(pointer))))
            }
        }
    }
}
