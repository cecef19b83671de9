//! The inputs and outputs of graphics stages.

use super::*;
use crate::rules::SIGNATURE;

/// The element, the row and the first column, and the call's last argument.
fn location<'c>(this: &mut Importer, call: &'c Call) -> Option<(Value, Value, i64, &'c [Value])> {
    if call.args.len() > 4 {
        return this.fail(&SIGNATURE, "the call is Clang's placeholder, which does not name an input or output");
    }
    if this.module.named_nodes("dx.semantic.signatures").is_empty() {
        return this.fail(&SIGNATURE, "the module has no `!dx.semantic.signatures` for this call to refer to");
    }
    Some((call.scalar(0)?, call.scalar(1)?.defined(), call.scalar(2)?.signed()?, call.args.get(3)?))
}

/// A signature holds a `bool` as an `i32`.
fn stored_as(ty: Ty) -> Ty {
    if ty == I1 { I32 } else { ty }
}

pub fn load_input(this: &mut Importer, call: &Call) -> Option<Values> {
    let (element, row, first, &[vertex]) = location(this, call)? else { return None };
    let b = &mut this.b;
    let load = |(lane, &ty): (i64, &Ty)| {
        let column = Value::int(I8, first.wrapping_add(lane));
        let value = b.dx(DxOp::LoadInput, stored_as(ty), stored_as(ty), &[element, row, column, vertex]);
        if ty == I1 { b.compare(IntPredicate::Ne, value, Value::i32(0)) } else { value }
    };
    Some((0..).zip(call.types).map(load).collect())
}

pub fn store_output(this: &mut Importer, call: &Call) -> Option<Values> {
    let (element, row, first, values) = location(this, call)?;
    for (lane, value) in (0..).zip(values) {
        let ty = stored_as(this.b.ty(*value));
        let (column, value) = (Value::int(I8, first.wrapping_add(lane)), this.b.resize(value.defined(), ty, false));
        this.b.dx(DxOp::StoreOutput, ty, Ty::Void, &[element, row, column, value]);
    }
    Some(Values::new())
}
