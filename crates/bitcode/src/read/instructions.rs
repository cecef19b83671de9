//! Instruction records. Their operands go to the function's scratch list, in the model's order.

use super::symbols::alignment;
use super::*;
use crate::codes::function::*;

/// An instruction before its operands are checked, with its type if the record states that.
type Decoded = (Op, Flags, Option<TypeId>);

impl Reader<'_> {
    #[inline(always)]
    pub(super) fn instruction(&mut self, code: u32, mut record: Record) -> Read<Instruction> {
        let record = &mut record;
        let (op, flags, stated) = match code {
            // DXC can write an argument of the wrong type. The verifier reports it, so the rest can still be shown.
            CALL | INVOKE => return self.call(code == INVOKE, record),
            BINOP | CMP2 => {
                let ty = self.typed_operand(record)?;
                self.operand(record, ty)?;
                let op = if code == BINOP {
                    binary_op(&self.module, record.next()?, ty)?
                } else {
                    predicate(record.next()?)?
                };
                (op, codes::decode_flags(op, record.optional()), None)
            }
            CAST => {
                self.typed_operand(record)?;
                let ty = self.ty(record)?;
                (Op::Cast(known(CastOp::from_code(record.next()?), "the kind of cast")?), Flags::NONE, Some(ty))
            }
            PHI => (Op::Phi, Flags::NONE, Some(self.phi(record)?)),
            EXTRACTVAL => {
                self.typed_operand(record)?;
                self.indices(record);
                (Op::ExtractValue, Flags::NONE, None)
            }
            INSERTVAL | VSELECT | EXTRACTELT | INSERTELT | SHUFFLEVEC => {
                (self.element_operation(code, record)?, Flags::NONE, None)
            }
            RET | BR | SWITCH | INDIRECTBR | RESUME | UNREACHABLE => {
                (self.terminator(code, record)?, Flags::NONE, None)
            }
            VAARG | LANDINGPAD => self.runtime_operation(code, record)?,
            _ => self.memory_operation(code, record)?,
        };
        let function::FunctionState { body, operands, .. } = &self.tables.function;
        let ty = self.module.checked_result(body, op, stated, operands).map_err(fault)?;
        Ok(Instruction::new(op, ty, self.span()).with_flags(flags))
    }

    #[inline]
    fn push(&mut self, value: Value) {
        self.tables.function.operands.push(value);
    }

    /// An operand whose type is known.
    #[inline]
    fn operand(&mut self, record: &mut Record, ty: TypeId) -> Read<()> {
        self.absolute_value(self.back(record.next()?), ty).map(|value| self.push(value))
    }

    /// An operand that is followed by its type if it is yet to be defined. Returns the type.
    #[inline(always)]
    fn typed_operand(&mut self, record: &mut Record) -> Read<TypeId> {
        let number = self.back(record.next()?);
        let ty = if (number as usize) < self.tables.values.len() { TypeId::VOID } else { self.ty(record)? };
        let value = self.absolute_value(number, ty)?;
        self.push(value);
        Ok(self.type_of(value))
    }

    #[inline]
    fn remaining_operands(&mut self, record: &mut Record) -> Read<()> {
        while !record.is_empty() {
            self.typed_operand(record)?;
        }
        Ok(())
    }

    #[inline]
    fn indices(&mut self, record: &Record) {
        record.0.iter().for_each(|&index| self.push(Value::Index(index.min(u32::MAX.into()) as u32)));
    }

    fn target(&mut self, record: &mut Record) -> Read<()> {
        self.block(record.next()?).map(|block| self.push(Value::Block(block)))
    }

    fn call(&mut self, is_invoke: bool, record: &mut Record) -> Read<Instruction> {
        let (attributes, options) = (self.attributes(record.next()?), record.next()?);
        let mut targets = record.take(if is_invoke { 2 } else { 0 })?;
        if options & if is_invoke { codes::INVOKE_STATES_TYPE } else { codes::CALL_STATES_TYPE } != 0 {
            record.next()?;
        }
        let pointer = self.typed_operand(record)?;
        let function_type = known(self.module[pointer].pointee(), "the callee")?;
        let signature = known(self.module[function_type].as_function(), "the callee")?;
        let (result, count, variadic) = (signature.result, signature.parameters.len(), signature.variadic);
        for index in self.defined_arguments(record, function_type)..count {
            match self.module[function_type].as_function().map_or(TypeId::VOID, |ty| ty.parameters[index]) {
                TypeId::LABEL => self.target(record)?,
                TypeId::METADATA => {
                    let metadata =
                        item(&self.tables.metadata, self.back(record.next()?).into(), "the number of metadata")?;
                    let id = self.tables.function.body.metadata_args.push(metadata);
                    self.push(Value::Metadata(id));
                }
                ty => self.operand(record, ty)?,
            }
        }
        known((variadic || record.is_empty()).then_some(()), "the number of arguments")?;
        self.remaining_operands(record)?;
        let call = |options: u64| Call { function_type, attributes, convention: options as u16 & 0x3FF };
        if is_invoke {
            self.target(&mut targets).and_then(|()| self.target(&mut targets))?;
            return Ok(Instruction::new(Op::Invoke(call(options)), result, self.span()));
        }
        let flags =
            if options & codes::CALL_MUST_TAIL != 0 { Flags::MUST_TAIL } else { Flags::TAIL.when(options & 1 == 1) };
        Ok(Instruction::new(Op::Call(call(options >> 1)), result, self.span()).with_flags(flags))
    }

    /// Takes arguments while they are plain values that are already defined, as nearly all are. Returns how many.
    #[inline]
    fn defined_arguments(&mut self, record: &mut Record, function_type: TypeId) -> usize {
        let Tables { values, function, .. } = &mut self.tables;
        let parameters = self.module[function_type].as_function().map_or(&[][..], |ty| &ty.parameters);
        let mut count = 0;
        for (&distance, &ty) in record.0.iter().zip(parameters) {
            match values.get((values.len() as u32).wrapping_sub(distance as u32) as usize) {
                Some(&value) if ty != TypeId::METADATA && ty != TypeId::LABEL => function.operands.push(value),
                _ => break,
            }
            count += 1;
        }
        record.0 = &record.0[count..];
        count
    }

    fn phi(&mut self, record: &mut Record) -> Read<TypeId> {
        let ty = self.ty(record)?;
        while !record.is_empty() {
            let number = self.back(codes::decode_signed(record.next()?) as u64);
            self.absolute_value(number, ty).map(|value| self.push(value))?;
            self.target(record)?;
        }
        Ok(ty)
    }

    #[inline(never)]
    fn element_operation(&mut self, code: u32, record: &mut Record) -> Read<Op> {
        let first = self.typed_operand(record)?;
        match code {
            VSELECT | SHUFFLEVEC => self.operand(record, first)?,
            INSERTELT => self.operand(record, self.module.scalar_type(first))?,
            _ => {}
        }
        self.typed_operand(record)?;
        Ok(match code {
            VSELECT => {
                self.tables.function.operands.rotate_right(1);
                Op::Select
            }
            SHUFFLEVEC => Op::ShuffleVector,
            EXTRACTELT => Op::ExtractElement,
            INSERTELT => Op::InsertElement,
            _ => {
                self.indices(record);
                Op::InsertValue
            }
        })
    }

    #[inline(never)]
    fn terminator(&mut self, code: u32, record: &mut Record) -> Read<Op> {
        match code {
            UNREACHABLE => Ok(Op::Unreachable),
            RET => self.remaining_operands(record).map(|()| Op::Ret),
            RESUME => self.remaining_operands(record).map(|()| Op::Resume),
            BR => {
                self.target(record)?;
                if !record.is_empty() {
                    self.target(record).and_then(|()| self.operand(record, TypeId::I1))?;
                    self.tables.function.operands.rotate_right(1);
                }
                Ok(Op::Br)
            }
            _ => {
                let ty = self.ty(record)?;
                self.operand(record, ty)?;
                while !record.is_empty() {
                    if code == SWITCH && self.tables.function.operands.len() > 1 {
                        self.absolute_value(record.next()? as u32, ty).map(|case| self.push(case))?;
                    }
                    self.target(record)?;
                }
                Ok(if code == SWITCH { Op::Switch } else { Op::IndirectBr })
            }
        }
    }

    /// `va_arg` or `landingpad`
    #[inline(never)]
    fn runtime_operation(&mut self, code: u32, record: &mut Record) -> Read<Decoded> {
        let ty = self.ty(record)?;
        if code == VAARG {
            self.operand(record, ty)?;
            return Ok((Op::VaArg, Flags::NONE, Some(self.ty(record)?)));
        }
        let flags = Flags::CLEANUP.when(record.next()? != 0);
        for _ in 0..record.next()? {
            record.next().and_then(|_| self.typed_operand(record))?;
        }
        Ok((Op::LandingPad, flags, Some(ty)))
    }

    #[inline(never)]
    fn memory_operation(&mut self, code: u32, record: &mut Record) -> Read<Decoded> {
        let mut flags = Flags::NONE;
        let op = match code {
            GEP => {
                flags = Flags::INBOUNDS.when(record.next()? != 0);
                let source = self.ty(record)?;
                self.remaining_operands(record).map(|()| Op::Gep { source })?
            }
            ALLOCA => return self.alloca(record),
            LOAD | LOADATOMIC | STORE | STOREATOMIC => {
                self.typed_operand(record)?;
                let is_load = matches!(code, LOAD | LOADATOMIC);
                if !is_load {
                    self.typed_operand(record)?;
                    self.tables.function.operands.reverse();
                } else if record.0.len() % 2 == 1 {
                    // The type, which the pointer gives too.
                    record.next()?;
                }
                let align = alignment(record.next()?)?;
                flags = Flags::VOLATILE.when(record.next()? != 0);
                let ordering =
                    if matches!(code, LOAD | STORE) { Ordering::NotAtomic } else { scoped(record, &mut flags)? };
                return self.load_or_store(is_load, align, ordering, flags);
            }
            FENCE => Op::Fence(scoped(record, &mut flags)?),
            CMPXCHG => {
                self.typed_operand(record)?;
                self.typed_operand(record).and_then(|ty| self.operand(record, ty))?;
                flags = Flags::VOLATILE.when(record.next()? != 0);
                let (success, failure) = (scoped(record, &mut flags)?, ordering(record.next()?)?);
                flags |= Flags::WEAK.when(record.optional() != 0);
                Op::CmpXchg { success, failure, align: Align::NONE }
            }
            ATOMICRMW => {
                let pointer = self.typed_operand(record)?;
                self.operand(record, self.module[pointer].pointee().unwrap_or_default())?;
                let op = known(AtomicOp::from_code(record.next()?).filter(|&op| op < AtomicOp::FAdd), "the operation")?;
                flags = Flags::VOLATILE.when(record.next()? != 0);
                Op::AtomicRmw { op, ordering: scoped(record, &mut flags)?, align: Align::NONE }
            }
            _ => return Err(unknown(&format!("its code, {code},"))),
        };
        Ok((op, flags, None))
    }

    fn load_or_store(&self, is_load: bool, align: Align, ordering: Ordering, flags: Flags) -> Read<Decoded> {
        if !is_load {
            return Ok((Op::Store { align, ordering }, flags, None));
        }
        let pointee = known(self.module[self.type_of(self.tables.function.operands[0])].pointee(), "the pointer")?;
        Ok((Op::Load { align, ordering }, flags, Some(pointee)))
    }

    fn alloca(&mut self, record: &mut Record) -> Read<Decoded> {
        let (ty, count_type) = (self.ty(record)?, self.ty(record)?);
        self.absolute_value(record.next()? as u32, count_type).map(|count| self.push(count))?;
        let options = record.next()?;
        let allocated = if options & codes::ALLOCA_STATES_TYPE != 0 { Some(ty) } else { self.module[ty].pointee() };
        let op = Op::Alloca {
            allocated: known(allocated, "the type")?,
            align: alignment(options % codes::ALLOCA_INALLOCA)?,
        };
        Ok((op, Flags::INALLOCA.when(options & codes::ALLOCA_INALLOCA != 0), None))
    }
}

#[inline(always)]
pub fn binary_op(module: &Module, code: u64, ty: TypeId) -> Read<Op> {
    let first = if module[module.scalar_type(ty)].is_float() { BinaryOp::FAdd as u64 } else { 0 };
    known(BinaryOp::from_code(first + code.min(15)).map(Op::Binary), "the operation")
}

pub fn predicate(code: u64) -> Read<Op> {
    let predicate =
        IntPredicate::from_code(code).map(Predicate::Int).or(FloatPredicate::from_code(code).map(Predicate::Float));
    known(predicate.map(Op::Cmp), "the predicate")
}

fn ordering(code: u64) -> Read<Ordering> {
    known(Ordering::from_code(code), "the ordering")
}

/// An ordering and its scope.
fn scoped(record: &mut Record, flags: &mut Flags) -> Read<Ordering> {
    let ordering = ordering(record.next()?)?;
    *flags |= Flags::SINGLE_THREAD.when(record.next()? == 0);
    Ok(ordering)
}
