//! LLVM's instructions, one scalar at a time.

use super::*;
use std::ops::Range;

fn one(value: Value) -> Option<Values> {
    Some(Values::from([value]))
}

impl Importer<'_, '_> {
    /// `types` are the scalars of the result.
    pub(super) fn instruction(&mut self, id: ir::InstId, types: &[Ty]) -> Option<Values> {
        let (inst, operands) = (&self.body[id], self.body.operands(id));
        match (inst.op, operands) {
            (ir::Op::Phi, _) => Some(types.iter().map(|&ty| Value::Inst(self.b.append(Op::Phi, ty, &[]))).collect()),
            (ir::Op::Call(call), _) => self.call(id, call.function_type, types),
            (ir::Op::Alloca { allocated, .. }, &[count]) => one(self.local(allocated, self.module.int(count)?)?),
            (ir::Op::Load { .. }, &[pointer]) => self.scalar(pointer).and_then(|pointer| self.load(pointer, inst.ty)),
            (ir::Op::Store { .. }, &[value, pointer]) => {
                self.scalar(pointer).and_then(|pointer| self.store(pointer, value))
            }
            (ir::Op::AtomicRmw { op, .. }, &[pointer, value]) => {
                let (pointer, value) = (self.scalar(pointer)?, self.scalar(value)?);
                one(self.b.atomic(op, pointer, value)?)
            }
            (ir::Op::CmpXchg { .. }, _) if types.first()?.is_int() => {
                let args: Values = self.concatenate(operands)?.into_iter().map(Value::defined).collect();
                let old = self.b.push(Op::CompareExchange, types[0], &args);
                Some(Values::from([old, self.b.compare(IntPredicate::Eq, old, *args.get(1)?)]))
            }
            (op, _) if op.is_terminator() => self.terminator(id).map(|()| Values::new()),
            (op, _) => self.expression(op, operands, types),
        }
    }

    fn terminator(&mut self, id: ir::InstId) -> Option<()> {
        let operands = self.body.operands(id);
        let targets = operands.iter().filter_map(|operand| self.blocks[operand.as_block()?]).collect();
        let values: SmallVec<_, 4> = operands.iter().copied().filter(|operand| operand.as_block().is_none()).collect();
        let mut args = self.concatenate(&values)?;
        let hint = self.module.find_attachment(self.body.attachments(id), "hlsl.controlflow.hint");
        let hint = hint.and_then(|hint| self.module.md_int(self.module.operand(hint, 1))).filter(|&hint| hint <= 2);
        let op = match self.body[id].op {
            ir::Op::Br if args.is_empty() => Op::Jump,
            ir::Op::Br => Op::Branch(hint.unwrap_or(0) as u8),
            ir::Op::Switch => Op::Switch(hint.unwrap_or(0) as u8),
            ir::Op::Ret => Op::Return,
            // DXIL has no `unreachable`, and anything may stand for it.
            ir::Op::Unreachable => {
                args = self.types(self.result)?.into_iter().map(Value::Undef).collect();
                Op::Return
            }
            _ => return None,
        };
        self.b.end(op, &args, targets);
        Some(())
    }

    /// The instructions that are also constant expressions.
    pub(super) fn expression(&mut self, op: ir::Op, operands: &[ir::Value], types: &[Ty]) -> Option<Values> {
        let lanewise = match (op, operands) {
            (ir::Op::Gep { source }, _) => return one(self.address(source, operands)?),
            (ir::Op::Freeze, &[value]) => return Some(self.values(value)?.into_iter().map(Value::defined).collect()),
            (ir::Op::FNeg, &[value]) => {
                return Some(self.values(value)?.into_iter().map(|x| self.b.negate(x)).collect());
            }
            (ir::Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast), &[value]) => {
                return self.values(value).map(|values| self.b.repack(&values, types));
            }
            (ir::Op::Cast(CastOp::PtrToInt | CastOp::IntToPtr), _) => return None,
            (ir::Op::Binary(BinaryOp::FRem), _) if types.contains(&Ty::Double) => return None,
            (ir::Op::Binary(op), _) => Op::Binary(op),
            (ir::Op::Cast(op), _) => Op::Cast(op),
            (ir::Op::Cmp(predicate), _) => Op::Compare(predicate),
            (ir::Op::Select, _) => Op::Select,
            _ => return self.rearrange(op, operands),
        };
        let columns = operands.iter().map(|&operand| self.values(operand)).collect::<Option<SmallVec<_, 3>>>()?;
        (0..).zip(types).map(|(index, &ty)| Some(self.b.push(lanewise, ty, &lane(&columns, index)?))).collect()
    }

    /// The instructions that move the parts of vectors and aggregates about.
    fn rearrange(&mut self, op: ir::Op, operands: &[ir::Value]) -> Option<Values> {
        let (&whole, rest) = operands.split_first()?;
        let mut values = self.values(whole)?;
        match (op, rest) {
            (ir::Op::ExtractElement, &[index]) => {
                return self.scalar(index).and_then(|index| one(self.b.choose(index, &values)));
            }
            (ir::Op::InsertElement, &[value, index]) => {
                let (value, index) = (self.scalar(value)?, self.scalar(index)?);
                let index = self.b.resize(index, I32, false);
                for (position, old) in (0..).zip(&mut values) {
                    let hit = self.b.equals(index, position);
                    *old = self.b.select(hit, value, *old);
                }
            }
            (ir::Op::ShuffleVector, &[right, mask]) => {
                values.extend(self.values(right)?);
                let undefined = Value::Undef(self.b.ty(*values.first()?));
                let pick = |index: &Value| index.bits().and_then(|index| values.get(index as usize).copied());
                return Some(self.values(mask)?.iter().map(|index| pick(index).unwrap_or(undefined)).collect());
            }
            (ir::Op::ExtractValue, indices) => {
                return values.get(self.scalars_of(whole, indices)?).map(Values::from);
            }
            (ir::Op::InsertValue, &[value, ref indices @ ..]) => {
                let (new, range) = (self.values(value)?, self.scalars_of(whole, indices)?);
                values.get_mut(range).filter(|old| old.len() == new.len())?.copy_from_slice(&new);
            }
            _ => return None,
        }
        Some(values)
    }

    /// Which scalars of an aggregate the indices select.
    fn scalars_of(&self, aggregate: ir::Value, indices: &[ir::Value]) -> Option<Range<usize>> {
        let layout = &self.b.program.layout;
        let (mut ty, mut first) = (self.type_of(aggregate), 0u64);
        for &index in indices {
            let index = self.module.int(index)?;
            let (part, before) = match layout.stride(ty) {
                Some((element, _)) => (element, layout.of(element).count.checked_mul(index)?),
                None => layout.of(ty).fields.get(index as usize).map(|field| (field.ty, field.first))?,
            };
            (ty, first) = (part, first.checked_add(before)?);
        }
        Some(first as usize..first.checked_add(layout.of(ty).count)? as usize)
    }
}

/// One lane of each operand. A scalar serves every lane.
pub(super) fn lane(columns: &[Values], index: usize) -> Option<Values> {
    columns.iter().map(|column| column.get(if column.len() == 1 { 0 } else { index }).copied()).collect()
}
