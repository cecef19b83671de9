//! Instructions other than calls. Their operands go to the function's scratch list.

use super::*;
use crate::text::keywords::{FLAGS, TAIL_CALLS, allowed_flags};

/// The operation that a word starts, with its details still blank.
#[inline]
pub fn op_named(word: &str) -> Option<Op> {
    let (align, ordering) = (Align::NONE, Ordering::NotAtomic);
    Some(match word {
        "call" => Op::Call(Call::default()),
        "ret" => Op::Ret,
        "br" => Op::Br,
        "switch" => Op::Switch,
        "indirectbr" => Op::IndirectBr,
        "invoke" => Op::Invoke(Call::default()),
        "resume" => Op::Resume,
        "unreachable" => Op::Unreachable,
        "fneg" => Op::FNeg,
        "freeze" => Op::Freeze,
        "icmp" => Op::Cmp(Predicate::Int(IntPredicate::Eq)),
        "fcmp" => Op::Cmp(Predicate::Float(FloatPredicate::False)),
        "select" => Op::Select,
        "phi" => Op::Phi,
        "alloca" => Op::Alloca { allocated: TypeId::VOID, align },
        "load" => Op::Load { align, ordering },
        "store" => Op::Store { align, ordering },
        "getelementptr" => Op::Gep { source: TypeId::VOID },
        "fence" => Op::Fence(ordering),
        "cmpxchg" => Op::CmpXchg { success: ordering, failure: ordering, align },
        "atomicrmw" => Op::AtomicRmw { op: AtomicOp::Xchg, ordering, align },
        "extractelement" => Op::ExtractElement,
        "insertelement" => Op::InsertElement,
        "shufflevector" => Op::ShuffleVector,
        "extractvalue" => Op::ExtractValue,
        "insertvalue" => Op::InsertValue,
        "va_arg" => Op::VaArg,
        "landingpad" => Op::LandingPad,
        _ => return BinaryOp::from_keyword(word).map(Op::Binary).or_else(|| CastOp::from_keyword(word).map(Op::Cast)),
    })
}

impl Parser<'_> {
    pub(super) fn instruction(&mut self) -> Parsed<Instruction> {
        let (start, word) = (self.cursor.position(), self.cursor.word());
        let Some(op) = op_named(word) else { return self.prefixed_instruction(word) };
        self.cursor.advance(word.len());
        let atomic = matches!(op, Op::Load { .. } | Op::Store { .. }) && self.cursor.eat_word("atomic");
        let mut instruction = Instruction::new(op, TypeId::VOID, Span::NONE).with_flags(self.flags(op)?);
        let stated = self.operands(&mut instruction, atomic)?;
        let body::FunctionState { body, operands, result, .. } = &self.function;
        let checked = match instruction.op {
            Op::Ret => self.module.check_return(body, operands, *result),
            op => self.module.checked_result(body, op, stated, operands),
        };
        match checked {
            Ok(ty) => Ok(Instruction { ty, ..instruction }),
            Err(fault) => self.fail(&TYPE_MISMATCH, self.cursor.span_from(start), fault),
        }
    }

    fn prefixed_instruction(&mut self, word: &str) -> Parsed<Instruction> {
        if self.cursor.rest().starts_with(b"#dbg_") {
            return self.debug_record();
        }
        match TAIL_CALLS.iter().find(|entry| entry.0 == word && self.cursor.after_token().at_word("call")) {
            Some(&(_, flag)) => {
                self.cursor.take_word();
                self.instruction().map(|call| call.with_flags(call.flags | flag))
            }
            None if self.cursor.after_line_break() && !self.cursor.at_end() => {
                let span = self.cursor.after_token().span_from(self.cursor.position());
                Err(self.complain(&SYNTAX, span, "is not an instruction"))
            }
            None => self.expected("an instruction"),
        }
    }

    #[inline]
    pub(super) fn flags(&mut self, op: Op) -> Parsed<Flags> {
        let (old, new) = allowed_flags(op);
        let mut flags = Flags::NONE;
        if old | new == Flags::NONE {
            return Ok(flags);
        }
        loop {
            if (old | new).contains(Flags::FAST) && self.cursor.eat_word("fast") {
                flags |= Flags::FAST;
            } else if matches!(self.cursor.rest(), [b'%' | b'<', ..] | [b'f', b'l', ..] | [b'i', b'0'..=b'9', ..]) {
                break;
            } else {
                let next = self.cursor.word();
                let Some(&(_, flag)) = FLAGS.iter().find(|entry| (old | new).contains(entry.1) && entry.0 == next)
                else {
                    break;
                };
                self.cursor.advance(next.len());
                if (Flags::REASSOC | Flags::CONTRACT | Flags::AFN).contains(flag) {
                    self.modern(next)?;
                }
                flags |= flag;
            }
            if !old.contains(flags) {
                self.modern(self.cursor.text_of(self.cursor.previous_token()))?;
            }
        }
        Ok(flags)
    }

    /// Reads the predicate, if `op` is a comparison.
    pub(super) fn with_predicate(&mut self, op: Op) -> Parsed<Op> {
        let predicate = match op {
            Op::Cmp(Predicate::Int(_)) => self.keyword(IntPredicate::from_keyword).map(Predicate::Int),
            Op::Cmp(Predicate::Float(_)) => self.keyword(FloatPredicate::from_keyword).map(Predicate::Float),
            _ => return Ok(op),
        };
        predicate.map_or_else(|| self.expected("a predicate"), |predicate| Ok(Op::Cmp(predicate)))
    }

    /// Reads what follows the flags, and returns the result type if the text states it.
    #[inline]
    fn operands(&mut self, instruction: &mut Instruction, atomic: bool) -> Parsed<Option<TypeId>> {
        match instruction.op {
            Op::Call(_) | Op::Invoke(_) => self.call(instruction)?,
            Op::Binary(_) | Op::Cmp(_) => {
                instruction.op = self.with_predicate(instruction.op)?;
                let ty = self.ty()?;
                self.operand(ty)?;
                self.expect(b',')?;
                self.operand(ty)?;
            }
            Op::ExtractValue | Op::InsertValue => {
                self.typed_operands(if instruction.op == Op::InsertValue { 2 } else { 1 })?;
                while self.eat_operand_comma() {
                    let index = self.u32()?;
                    self.function.operands.push(Value::Index(index));
                }
            }
            Op::Cast(_) | Op::VaArg => {
                self.typed_operands(1)?;
                if instruction.op == Op::VaArg {
                    self.expect(b',')?
                } else {
                    self.expect_word("to")?
                }
                return self.ty().map(Some);
            }
            Op::Phi => return self.phi().map(Some),
            Op::LandingPad => return self.landing_pad(instruction).map(Some),
            Op::Unreachable => {}
            Op::Resume => self.typed_operands(1)?,
            Op::FNeg | Op::Freeze => self.modern(instruction.op.keyword()).and_then(|()| self.typed_operands(1))?,
            Op::ExtractElement => self.typed_operands(2)?,
            Op::Select | Op::InsertElement | Op::ShuffleVector => self.typed_operands(3)?,
            Op::Ret | Op::Br | Op::Switch | Op::IndirectBr => self.terminator(instruction.op)?,
            _ => return self.memory_operands(instruction, atomic),
        }
        Ok(None)
    }

    #[inline]
    pub(super) fn operand(&mut self, ty: TypeId) -> Parsed<()> {
        self.value(ty).map(|value| self.function.operands.push(value))
    }

    pub(super) fn typed_operands(&mut self, count: usize) -> Parsed<()> {
        for index in 0..count {
            if index > 0 {
                self.expect(b',')?;
            }
            self.typed_value().map(|value| self.function.operands.push(value))?;
        }
        Ok(())
    }

    /// Takes a comma unless it leads to an attachment.
    #[inline]
    fn eat_operand_comma(&mut self) -> bool {
        let mut after = self.cursor;
        let found = after.eat(b',') && after.peek() != b'!';
        if found {
            self.cursor = after;
        }
        found
    }

    fn terminator(&mut self, op: Op) -> Parsed<()> {
        match op {
            Op::Ret => {
                let ty = self.type_or_void()?;
                if ty == TypeId::VOID { Ok(()) } else { self.operand(ty) }
            }
            Op::Br => self.typed_operands(if self.cursor.at_word("label") { 1 } else { 3 }),
            Op::Switch => {
                self.typed_operands(2)?;
                self.expect(b'[')?;
                while !self.cursor.eat(b']') {
                    self.typed_operands(2)?;
                }
                Ok(())
            }
            _ => {
                self.typed_operands(1)?;
                self.expect(b',')?;
                self.expect(b'[')?;
                self.list(b']', &mut |parser| parser.typed_operands(1))
            }
        }
    }

    fn phi(&mut self) -> Parsed<TypeId> {
        let ty = self.ty()?;
        loop {
            self.expect(b'[')?;
            self.operand(ty)?;
            self.expect(b',')?;
            self.operand(TypeId::LABEL)?;
            self.expect(b']')?;
            if !self.eat_operand_comma() {
                return Ok(ty);
            }
        }
    }

    fn landing_pad(&mut self, instruction: &mut Instruction) -> Parsed<TypeId> {
        let ty = self.ty()?;
        instruction.flags |= Flags::CLEANUP.when(self.cursor.eat_word("cleanup"));
        while self.cursor.eat_word("catch") || self.cursor.eat_word("filter") {
            self.typed_constant().map(|clause| self.function.operands.push(clause))?;
        }
        Ok(ty)
    }

    fn memory_operands(&mut self, instruction: &mut Instruction, atomic: bool) -> Parsed<Option<TypeId>> {
        let Instruction { op, flags, .. } = instruction;
        let mut stated = None;
        match op {
            Op::Alloca { allocated, align } => {
                *flags |= Flags::INALLOCA.when(self.cursor.eat_word("inalloca"));
                *allocated = self.ty()?;
                return self.alloca_options(align);
            }
            Op::Gep { source } => {
                *source = self.ty()?;
                while self.eat_operand_comma() {
                    self.typed_operands(1)?;
                }
            }
            Op::Load { align, ordering } => {
                stated = Some(self.ty()?);
                self.expect(b',')?;
                self.typed_operands(1)?;
                (*ordering, *align) = (self.ordering(atomic, flags)?, self.trailing_alignment()?);
            }
            Op::Store { align, ordering } => {
                self.typed_operands(2)?;
                (*ordering, *align) = (self.ordering(atomic, flags)?, self.trailing_alignment()?);
            }
            Op::Fence(ordering) => *ordering = self.ordering(true, flags)?,
            Op::CmpXchg { success, failure, align } => {
                self.typed_operands(3)?;
                (*success, *failure) = (self.ordering(true, flags)?, self.ordering(true, flags)?);
                *align = self.atomic_alignment()?;
            }
            Op::AtomicRmw { op, ordering, align } => {
                *op = self.keyword(AtomicOp::from_keyword).map_or_else(|| self.expected("an atomic operation"), Ok)?;
                if *op >= AtomicOp::FAdd {
                    self.modern(op.keyword())?;
                }
                self.typed_operands(2)?;
                (*ordering, *align) = (self.ordering(true, flags)?, self.atomic_alignment()?);
            }
            _ => {}
        }
        Ok(stated)
    }

    fn alloca_options(&mut self, align: &mut Align) -> Parsed<Option<TypeId>> {
        let mut stated = None;
        while self.eat_operand_comma() {
            if self.cursor.eat_word("align") {
                *align = self.alignment()?;
            } else if self.cursor.at_word("addrspace") {
                let space = self.address_space()?;
                self.modern("alloca in an address space")?;
                stated = Some(self.module.intern_type(Type::Ptr { space, pointee: None }));
            } else {
                self.typed_operands(1)?;
            }
        }
        if self.function.operands.is_empty() {
            self.function.operands.push(self.module.const_i32(1));
        }
        Ok(stated)
    }

    fn ordering(&mut self, atomic: bool, flags: &mut Flags) -> Parsed<Ordering> {
        if !atomic {
            return Ok(Ordering::NotAtomic);
        }
        *flags |= Flags::SINGLE_THREAD.when(self.cursor.eat_word("singlethread"));
        if self.cursor.eat_word("syncscope") {
            // A scope wider than one thread is held as the widest, which is as safe.
            self.modern("syncscope")?;
            self.expect(b'(')?;
            *flags |= Flags::SINGLE_THREAD.when(*self.string()? == *b"singlethread");
            self.expect(b')')?;
        }
        self.keyword(Ordering::from_keyword).map_or_else(|| self.expected("an ordering, such as 'seq_cst'"), Ok)
    }

    fn trailing_alignment(&mut self) -> Parsed<Align> {
        if !self.eat_operand_comma() {
            return Ok(Align::NONE);
        }
        self.expect_word("align")?;
        self.alignment()
    }

    fn atomic_alignment(&mut self) -> Parsed<Align> {
        let align = self.trailing_alignment()?;
        if align != Align::NONE {
            self.modern("align on an atomic operation")?;
        }
        Ok(align)
    }
}
