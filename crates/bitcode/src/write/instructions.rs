//! Instruction records.

use dxlens_base::IdMap;

use super::*;
use crate::codes::function::*;

/// The function that is being written.
pub struct Code<'a> {
    pub body: &'a Body,
    /// The number of the next result. Operands count back from it.
    pub next: u32,
    pub metadata_numbers: IdMap<MetadataArgId, u32>,
}

pub fn binary_code(op: BinaryOp) -> u64 {
    op as u64 % BinaryOp::FAdd as u64
}

pub fn predicate_code(predicate: Predicate) -> u64 {
    match predicate {
        Predicate::Int(predicate) => predicate as u64,
        Predicate::Float(predicate) => predicate as u64,
    }
}

impl Writer<'_> {
    /// Pushes an operand whose type the reader knows. Blocks and indices stand for themselves.
    #[inline]
    fn operand(&mut self, code: &Code, value: Value) {
        self.push(match value {
            Value::Block(_) | Value::Index(_) => self.numbers.value(value),
            Value::Metadata(id) => code.next.wrapping_sub(code.metadata_numbers[id]),
            _ => code.next.wrapping_sub(self.numbers.value(value)),
        });
    }

    /// Pushes an operand, and its type if it is yet to be defined.
    #[inline]
    fn typed_operand(&mut self, code: &Code, value: Value) {
        self.operand(code, value);
        if let Value::Inst(id) = value
            && self.numbers.value(value) >= code.next
        {
            self.push_type(code.body[id].ty);
        }
    }

    fn typed_operands(&mut self, code: &Code, values: &[Value]) {
        values.iter().for_each(|&value| self.typed_operand(code, value));
    }

    /// Pushes an instruction's operands and returns its record's code.
    #[inline]
    pub(super) fn instruction(&mut self, code: &Code, id: InstId) -> u32 {
        let (&Instruction { op, ty, .. }, operands) = (&code.body[id], code.body.operands(id));
        match (op, operands) {
            (Op::Call(call) | Op::Invoke(call), _) => self.call(code, id, call),
            (Op::Binary(binary), &[left, right]) => self.pair(code, id, [left, right], binary_code(binary), BINOP),
            (Op::Cmp(predicate), &[left, right]) => self.pair(code, id, [left, right], predicate_code(predicate), CMP2),
            (Op::Cast(cast), _) => self.cast(code, operands, ty, cast),
            (Op::FNeg | Op::Freeze, _) => self.plain(code, operands, if op == Op::FNeg { UNOP } else { FREEZE }),
            (Op::Phi, _) => {
                self.push_type(ty);
                for (value, block) in code.body.incoming(id) {
                    self.push(codes::encode_signed(i64::from(code.next) - i64::from(self.numbers.value(value))));
                    self.operand(code, Value::Block(block));
                }
                PHI
            }
            (Op::Select, &[condition, then, otherwise]) => self.triple(code, [then, otherwise, condition], VSELECT),
            (Op::InsertElement, &[vector, element, index]) => self.triple(code, [vector, element, index], INSERTELT),
            (Op::ShuffleVector, &[left, right, mask]) => self.triple(code, [left, right, mask], SHUFFLEVEC),
            (Op::ExtractValue, _) => self.plain(code, operands, EXTRACTVAL),
            (Op::InsertValue, _) => self.plain(code, operands, INSERTVAL),
            (Op::ExtractElement, _) => self.plain(code, operands, EXTRACTELT),
            (Op::Ret, _) => self.plain(code, operands, RET),
            (Op::Resume, _) => self.plain(code, operands, RESUME),
            (Op::Br, [first, targets @ ..]) => {
                targets.iter().chain([first]).for_each(|&operand| self.operand(code, operand));
                BR
            }
            (Op::Switch | Op::IndirectBr | Op::VaArg, [first, rest @ ..]) => {
                self.push_type(self.module.type_of(code.body, *first));
                self.operand(code, *first);
                rest.iter().for_each(|&operand| self.push(self.numbers.value(operand)));
                self.record.extend((op == Op::VaArg).then(|| u64::from(self.numbers.ty(ty))));
                if op == Op::Switch {
                    SWITCH
                } else if op == Op::VaArg {
                    VAARG
                } else {
                    INDIRECTBR
                }
            }
            (Op::LandingPad, _) => self.landing_pad(code, id),
            _ => self.memory_operation(code, id),
        }
    }

    fn plain(&mut self, code: &Code, operands: &[Value], record: u32) -> u32 {
        self.typed_operands(code, operands);
        record
    }

    #[inline]
    fn pair(&mut self, code: &Code, id: InstId, [left, right]: [Value; 2], operation: u64, record: u32) -> u32 {
        self.typed_operand(code, left);
        self.operand(code, right);
        self.push(operation);
        self.record
            .extend(Some(codes::encode_flags(code.body[id].op, code.body[id].flags)).filter(|&flags| flags != 0));
        record
    }

    /// Three operands, the second of which has a type that follows from the first.
    fn triple(&mut self, code: &Code, [first, second, third]: [Value; 3], record: u32) -> u32 {
        self.typed_operand(code, first);
        self.operand(code, second);
        self.typed_operand(code, third);
        record
    }

    fn cast(&mut self, code: &Code, operands: &[Value], ty: TypeId, cast: CastOp) -> u32 {
        self.typed_operands(code, operands);
        self.push_type(ty);
        self.push(cast as u8);
        CAST
    }

    fn call(&mut self, code: &Code, id: InstId, call: Call) -> u32 {
        let (instruction, operands) = (&code.body[id], code.body.operands(id));
        let (is_invoke, convention) = (matches!(instruction.op, Op::Invoke(_)), u64::from(call.convention));
        self.push(self.numbers.attribute_numbers[call.attributes]);
        if is_invoke {
            self.push(convention | codes::INVOKE_STATES_TYPE);
            self.typed_operands(code, &operands[operands.len() - 2..]);
        } else {
            let is_tail = instruction.flags.intersects(Flags::TAIL | Flags::MUST_TAIL);
            let must_tail = if instruction.flags.contains(Flags::MUST_TAIL) { codes::CALL_MUST_TAIL } else { 0 };
            self.push(convention << 1 | u64::from(is_tail) | must_tail | codes::CALL_STATES_TYPE);
        }
        self.push_type(call.function_type);
        self.typed_operand(code, operands[0]);
        let arguments = code.body.call_arguments(id);
        let fixed =
            self.module[call.function_type].as_function().map_or(0, |ty| ty.parameters.len().min(arguments.len()));
        arguments[..fixed].iter().for_each(|&argument| self.operand(code, argument));
        self.typed_operands(code, &arguments[fixed..]);
        if is_invoke { INVOKE } else { CALL }
    }

    fn landing_pad(&mut self, code: &Code, id: InstId) -> u32 {
        self.push_type(code.body[id].ty);
        self.push(code.body[id].flags.contains(Flags::CLEANUP));
        self.push(code.body.operands(id).len() as u64);
        for &clause in code.body.operands(id) {
            self.push(matches!(self.module[self.module.constant_type(clause)], Type::Array { .. }));
            self.typed_operand(code, clause);
        }
        LANDINGPAD
    }

    fn memory_operation(&mut self, code: &Code, id: InstId) -> u32 {
        let (&Instruction { op, ty, flags, .. }, operands) = (&code.body[id], code.body.operands(id));
        let (volatile, scope) =
            (flags.contains(Flags::VOLATILE).into(), (!flags.contains(Flags::SINGLE_THREAD)).into());
        match (op, operands) {
            (Op::Gep { source }, _) => {
                self.push(flags.contains(Flags::INBOUNDS));
                self.push_type(source);
                self.plain(code, operands, GEP)
            }
            (Op::Alloca { allocated, align }, &[count]) => {
                self.push_type(allocated);
                self.push_type(self.module.type_of(code.body, count));
                self.push(self.numbers.value(count));
                let inalloca = if flags.contains(Flags::INALLOCA) { codes::ALLOCA_INALLOCA } else { 0 };
                self.push(align.code() | inalloca | codes::ALLOCA_STATES_TYPE);
                ALLOCA
            }
            (Op::Load { align, ordering } | Op::Store { align, ordering }, _) => {
                let (is_load, is_atomic) = (matches!(op, Op::Load { .. }), ordering != Ordering::NotAtomic);
                operands.iter().rev().for_each(|&operand| self.typed_operand(code, operand));
                self.record.extend(is_load.then(|| u64::from(self.numbers.ty(ty))));
                self.record.extend(&[align.code(), volatile, ordering as u64, scope][..if is_atomic { 4 } else { 2 }]);
                [[STORE, STOREATOMIC], [LOAD, LOADATOMIC]][usize::from(is_load)][usize::from(is_atomic)]
            }
            (Op::Fence(ordering), _) => {
                self.record.extend([ordering as u64, scope]);
                FENCE
            }
            (Op::CmpXchg { success, failure, .. }, &[pointer, expected, new]) => {
                self.typed_operands(code, &[pointer, expected]);
                self.operand(code, new);
                self.record.extend([
                    volatile,
                    success as u64,
                    scope,
                    failure as u64,
                    flags.contains(Flags::WEAK).into(),
                ]);
                CMPXCHG
            }
            (Op::AtomicRmw { op, ordering, .. }, &[pointer, value]) => {
                self.typed_operand(code, pointer);
                self.operand(code, value);
                self.record.extend([op as u64, volatile, ordering as u64, scope]);
                ATOMICRMW
            }
            _ => UNREACHABLE,
        }
    }
}
