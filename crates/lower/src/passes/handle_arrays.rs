//! Turns a load from a local array of handles at a variable index into a choice, as handles cannot stay in memory.

use crate::scalar::*;

/// Says whether there was such a load.
pub fn select_handles(program: &mut Program, function: &mut Function) -> bool {
    if !function.contains(|inst| inst.op == Op::Load && inst.ty == Ty::Handle) {
        return false;
    }
    let mut changed = false;
    rewrite(program, function, &Flow::of(function), &mut |b, id| {
        let inst = &b.function.insts[id];
        let choice = if inst.op == Op::Load && inst.ty == Ty::Handle { select(b, inst.args[0]) } else { None };
        changed |= choice.is_some();
        choice.into()
    });
    changed
}

fn select(b: &mut Builder, pointer: Value) -> Option<Value> {
    let address = Address::of(b.function, pointer);
    let object = &b.program.objects[address.object().filter(|_| !address.terms.is_empty())?];
    let (ty, size) = (object.ty?, object.size);
    let wanted = b.program.layout.scalar_at(ty, address.constant)?;
    if !b.program.spend(size / 4, b.span) {
        return None;
    }
    let step = address.variable_alignment().max(4);
    let offset = b.distance(&address, 1);
    let mut chosen = Value::Undef(Ty::Handle);
    for at in (address.constant.rem_euclid(step.into())..size as i64).step_by(step as usize) {
        if b.program.layout.scalar_at(ty, at) == Some(wanted) {
            let place = b.advance(address.base, at);
            let (hit, handle) = (b.equals(offset, at), b.push(Op::Load, Ty::Handle, &[place]));
            chosen = b.select(hit, handle, chosen);
        }
    }
    Some(chosen)
}
