//! Finds something simpler that gives an instruction's result.

use super::bits::existing_slice;
use super::*;

impl Builder<'_, '_> {
    pub fn simplify(&mut self, op: Op, ty: Ty, args: &[Value]) -> Option<Value> {
        match (op, args) {
            (Op::Binary(_) | Op::Compare(_), &[a, b]) if a.defined() != a || b.defined() != b => {
                Some(self.push(op, ty, &[a.defined(), b.defined()]))
            }
            (Op::Binary(op), &[left, right]) => binary(op, ty, left, right),
            (Op::Compare(predicate), &[left, right]) => self.simplify_compare(predicate, left, right),
            (Op::Cast(op), &[value]) => self.simplify_cast(op, value, ty),
            (Op::Select, &[condition, then, otherwise]) => match condition.defined().bits() {
                Some(bit) => Some(if bit == 0 { otherwise } else { then }),
                None if then.is_undef() => Some(otherwise),
                None => (then == otherwise || otherwise.is_undef()).then_some(then),
            },
            (Op::Offset(scale), &[pointer, index]) => self.simplify_offset(pointer, index, scale),
            (Op::NonUniform, &[index]) => (!matches!(index, Value::Inst(_))).then_some(index),
            (Op::Load, &[pointer]) => {
                let address = Address::of(self.function, pointer);
                let object = &self.program.objects[address.object()?];
                let is_known = object.kind == ObjectKind::ReadOnly && address.terms.is_empty();
                is_known.then(|| object.initial_value(address.constant, ty))
            }
            (Op::Part(index), &[tuple]) => {
                let double = self.function.operand_of(tuple, Op::Dx(DxOp::SplitDouble, Ty::Double))?;
                match self.function.definition(double) {
                    Some(made) => (made.op == Op::Dx(DxOp::MakeDouble, Ty::Double)).then(|| made.args[index as usize]),
                    None => Some(Value::i32((double.defined().bits()? >> (32 * index)) as u32)),
                }
            }
            (Op::Dx(op, _), _) => operation(op, ty, args),
            _ => None,
        }
    }

    fn simplify_compare(&mut self, predicate: Predicate, left: Value, right: Value) -> Option<Value> {
        let ty = self.ty(left);
        if ty == Ty::Pointer {
            let (left, right) = (Address::of(self.function, left), Address::of(self.function, right));
            return (left.base == right.base).then(|| {
                let (left, right) = (self.distance(&left, 1), self.distance(&right, 1));
                self.push(Op::Compare(predicate), I1, &[left, right])
            });
        }
        let constant = right.bits()?;
        if let Some(left) = left.bits() {
            return Some(Value::Const(I1, evaluate::compare(predicate, ty, left, constant).into()));
        }
        let flag = self.function.operand_of(left, Op::Cast(CastOp::ZExt))?;
        (predicate == Predicate::Int(IntPredicate::Ne) && constant == 0 && self.ty(flag) == I1).then_some(flag)
    }

    fn simplify_cast(&mut self, op: CastOp, value: Value, ty: Ty) -> Option<Value> {
        let from = self.ty(value);
        match (op, value) {
            _ if from == ty => Some(value),
            (CastOp::Bitcast | CastOp::Trunc, Value::Undef(_)) => Some(Value::Undef(ty)),
            (_, Value::Undef(_)) => Some(Value::zero(ty)),
            (_, Value::Const(..)) if ty.is_reference() => Some(Value::Undef(ty)),
            (_, Value::Const(_, bits)) => Some(Value::Const(ty, evaluate::cast(op, from, ty, bits))),
            (CastOp::Trunc, _) => existing_slice(self.function, value, 0, ty, 6),
            (CastOp::Bitcast, _) => {
                let original = self.function.operand_of(value, Op::Cast(op))?;
                Some(self.cast(op, original, ty))
            }
            _ => None,
        }
    }
}

fn binary(op: BinaryOp, ty: Ty, left: Value, right: Value) -> Option<Value> {
    use BinaryOp::*;
    let (value, constant) = match (left.bits(), right.bits()) {
        (Some(a), Some(b)) => return Some(Value::Const(ty, evaluate::binary(op, ty, a, b))),
        (Some(_), None) if matches!(op, Add | Mul | And | Or | Xor) => (right, left),
        _ => (left, right),
    };
    match (op, constant.bits()?) {
        (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) | (Mul | UDiv, 1) => Some(value),
        (Mul | And, 0) => Some(constant),
        (UDiv | URem | SDiv | SRem, 0) => Some(Value::int(ty, -1)),
        (And, bits) if bits == ty.mask() => Some(value),
        (Or, bits) if bits == ty.mask() => Some(constant),
        _ => None,
    }
}

fn operation(op: DxOp, ty: Ty, args: &[Value]) -> Option<Value> {
    let first = args.first()?.bits()?;
    let second = args.get(1).and_then(|second| second.bits());
    let pick = |predicate| Some(args[usize::from(evaluate::compare(Predicate::Int(predicate), ty, first, second?))]);
    let real = evaluate::float(ty, first);
    match op {
        DxOp::IMax => pick(IntPredicate::Slt),
        DxOp::IMin => pick(IntPredicate::Sgt),
        DxOp::UMax => pick(IntPredicate::Ult),
        DxOp::UMin => pick(IntPredicate::Ugt),
        DxOp::MakeDouble => Some(Value::Const(ty, first | second? << 32)),
        DxOp::FAbs => Some(Value::Const(ty, first & ty.mask() >> 1)),
        // The validator refuses these operations on an infinite constant.
        DxOp::Log if real == f64::INFINITY => Some(args[0]),
        DxOp::Log | DxOp::Asin | DxOp::Acos if real.is_infinite() => Some(Value::float(ty, f64::NAN)),
        _ => None,
    }
}
