//! Blocks of constants. One may name another that comes later, so those with operands are built at the block's end.

use super::instructions::{binary_op, predicate};
use super::*;
use crate::codes::constant;

/// A constant with operands. Until it is built, its place among the values holds a `Value::Index` of this.
struct Pending {
    ty: TypeId,
    code: u32,
    span: Span,
    operands: Vec<u64>,
}

impl Reader<'_> {
    pub(super) fn constants(&mut self) -> Read<()> {
        let (first, mut ty, mut pending) = (self.tables.values.len(), TypeId::I32, Vec::new());
        let outcome = self.records(&mut |reader, code, mut record| {
            if code == constant::SETTYPE {
                ty = reader.ty(&mut record)?;
                return known(reader.module.is_value_type(ty).then_some(()), "the type of a constant");
            }
            let value = reader.leaf_constant(ty, code, record)?.unwrap_or_else(|| {
                pending.push(Pending { ty, code, span: reader.span(), operands: record.0.to_vec() });
                Value::Index(pending.len() as u32 - 1)
            });
            reader.tables.values.push(value);
            Ok(())
        });
        let end = if pending.is_empty() { first } else { self.tables.values.len() };
        let mut numbers = first as u64..end as u64;
        let outcome =
            outcome.and_then(|()| numbers.try_for_each(|number| self.constant(number, &pending, 0).map(|_| ())));
        outcome.inspect_err(|_| self.tables.values.truncate(first))
    }

    /// `None` for a constant that names others.
    fn leaf_constant(&mut self, ty: TypeId, code: u32, mut record: Record) -> Read<Option<Value>> {
        let shape = &self.module[ty];
        if shape.bits() > Some(Constant::MAX_BITS) {
            return Err(fault(format!("the constant is wider than the limit of {} bits", Constant::MAX_BITS)));
        }
        Ok(Some(match code {
            constant::NULL => self.module.const_zero(ty),
            constant::UNDEF => self.module.const_undef(ty),
            constant::INTEGER if shape.is_int() => {
                self.module.const_int(ty, codes::decode_signed(record.next()?) as u64)
            }
            constant::WIDE_INTEGER if shape.is_int() => {
                let words: Vec<u64> = record.0.iter().map(|&word| codes::decode_signed(word) as u64).collect();
                self.module.const_words(ty, &words)
            }
            constant::FLOAT if *shape == Type::Foreign(ForeignType::X86Fp80) => {
                let (high, low) = (record.next()?, record.next()?);
                self.module.const_words(ty, &[high << 16 | low & 0xFFFF, high >> 48])
            }
            constant::FLOAT if shape.is_float() => self.module.const_words(ty, record.0),
            constant::STRING | constant::CSTRING | constant::DATA => {
                self.data(ty, record, code == constant::CSTRING)?
            }
            constant::INLINEASM => {
                let options = record.next()? as u8 & 7;
                let mut string = || record.next().and_then(|len| record.take(len)).map(|text| self.intern(text));
                let kind = ConstKind::InlineAsm { text: string()?, constraints: string()?, options };
                self.module.intern_constant(ty, kind)
            }
            constant::BLOCKADDRESS => {
                self.ty(&mut record)?;
                let function =
                    known(item(&self.tables.values, record.next()?, "a function")?.as_function(), "a function")?;
                let block = BlockId::from_index(record.next()?.min(i32::MAX as u64) as usize);
                self.module.intern_constant(ty, ConstKind::BlockAddress(function, block))
            }
            constant::INTEGER | constant::WIDE_INTEGER | constant::FLOAT => {
                return Err(unknown("the type of a number"));
            }
            _ => return Ok(None),
        }))
    }

    fn data(&mut self, ty: TypeId, record: Record, terminated: bool) -> Read<Value> {
        let element =
            known(self.module[ty].element(0).filter(|&ty| self.module[ty].bits().is_some()), "the type of data")?;
        let numbers = record.0.iter().copied().chain(terminated.then_some(0));
        let elements: Vec<Value> = numbers.map(|bits| self.module.const_bits(element, bits)).collect();
        self.aggregate(ty, &elements)
    }

    fn aggregate(&mut self, ty: TypeId, elements: &[Value]) -> Read<Value> {
        if !self.module.elements_fit(ty, elements) {
            return Err(fault(format!("the elements do not make a value of type {}", type_name(&self.module, ty))));
        }
        let value = self.module.const_aggregate(ty, elements);
        self.measured(value)
    }

    /// Passes on a new constant unless it is too deep or too large.
    fn measured(&mut self, value: Value) -> Read<Value> {
        let (Value::Const(id), extents) = (value, &mut self.tables.constant_extents) else { return Ok(value) };
        let extent_of = |&operand: &Value| if let Value::Const(id) = operand { extents[id] } else { Extent::default() };
        let extent = Extent::around(self.module[id].kind.operands().iter().map(extent_of));
        extents[id] = extent;
        extent.refusal(self.span(), "constants").map_or(Ok(value), |refusal| Err(Box::new(Fault::Placed(refusal))))
    }

    /// The constant with this number, built now if need be.
    fn constant(&mut self, number: u64, pending: &[Pending], depth: u32) -> Read<Value> {
        let value = item(&self.tables.values, number, "the number of a constant")?;
        let Value::Index(index) = value else { return known(value.is_constant().then_some(value), "a constant") };
        let own = &pending[index as usize];
        if depth > limits::MAX_NESTING {
            return Err(Box::new(Fault::Placed(limits::too_deep(own.span, "constants"))));
        }
        let value =
            self.build(own, &mut |reader, number| reader.constant(number, pending, depth + 1)).map_err(|fault| {
                match *fault {
                    Fault::Here(message) => {
                        Box::new(Fault::Placed(malformed(own.span, block::CONSTANTS, Some(own.code), &message)))
                    }
                    Fault::Placed(_) => fault,
                }
            })?;
        self.tables.values[number as usize] = value;
        Ok(value)
    }

    fn build(&mut self, pending: &Pending, operand: &mut dyn FnMut(&mut Self, u64) -> Read<Value>) -> Read<Value> {
        let Pending { ty, code, .. } = *pending;
        let numbers = operand_numbers(code, &pending.operands)?;
        let operands = numbers.into_iter().map(|number| operand(self, number)).collect::<Read<Vec<Value>>>()?;
        if code == constant::AGGREGATE {
            return self.aggregate(ty, &operands);
        }
        let (op, flags) = self.operation(pending, self.module.constant_type(operands[0]))?;
        let stated = matches!(op, Op::Cast(_)).then_some(ty);
        let result = self.module.checked_result(&Body::default(), op, stated, &operands).map_err(fault)?;
        let value = self.module.const_expr(result, op, flags, &operands);
        self.measured(value)
    }

    /// The operation of a constant expression whose first operand has type `first`.
    fn operation(&self, pending: &Pending, first: TypeId) -> Read<(Op, Flags)> {
        let at = |index: usize| pending.operands.get(index).copied().unwrap_or(0);
        let op = match pending.code {
            constant::CE_BINOP => binary_op(&self.module, at(0), first)?,
            constant::CE_CAST => Op::Cast(known(CastOp::from_code(at(0)), "the kind of cast")?),
            constant::CE_CMP => predicate(at(3))?,
            constant::CE_SELECT => Op::Select,
            constant::CE_EXTRACTELT => Op::ExtractElement,
            constant::CE_INSERTELT => Op::InsertElement,
            constant::CE_SHUFFLEVEC | constant::CE_SHUFVEC_EX => Op::ShuffleVector,
            _ => Op::Gep { source: known(self.module[self.module.scalar_type(first)].pointee(), "the pointer")? },
        };
        let flags = if pending.code == constant::CE_BINOP { codes::decode_flags(op, at(3)) } else { Flags::NONE };
        Ok((op, flags | Flags::INBOUNDS.when(pending.code == constant::CE_INBOUNDS_GEP)))
    }

    pub(super) fn check_block_addresses(&mut self) {
        let is_dangling = |(_, constant): (_, &Constant)| match constant.kind {
            ConstKind::BlockAddress(function, block) => block.index() >= self.module[function].body.blocks.len(),
            _ => false,
        };
        if !self.diagnostics.has_errors() && self.module.constants().any(is_dangling) {
            self.diagnostics.error(&MALFORMED, Span::NONE, "a constant is the address of a block that does not exist");
        }
    }
}

/// The operands of a record that are the numbers of constants; for an expression, at least one.
fn operand_numbers(code: u32, operands: &[u64]) -> Read<Vec<u64>> {
    Ok(match (code, operands) {
        (constant::AGGREGATE, _) => operands.to_vec(),
        (constant::CE_GEP | constant::CE_INBOUNDS_GEP, [_, _, ..]) => {
            operands.iter().skip(1 + operands.len() % 2).step_by(2).copied().collect()
        }
        (constant::CE_CAST, &[_, _, value, ..]) => vec![value],
        (constant::CE_BINOP | constant::CE_CMP, &[_, left, right, ..]) => vec![left, right],
        (constant::CE_EXTRACTELT, &[_, vector, .., index]) => vec![vector, index],
        (constant::CE_SHUFVEC_EX, &[_, left, right, mask]) => vec![left, right, mask],
        (constant::CE_SELECT | constant::CE_INSERTELT | constant::CE_SHUFFLEVEC, &[first, second, .., last]) => {
            vec![first, second, last]
        }
        _ => return Err(unknown("its code or its length")),
    })
}
