//! Turns each access to a local array of handles at a variable index into choices among constant indices, as handles
//! cannot stay in memory.

use crate::scalar::*;

/// The address, if `inst` loads or stores a handle.
fn accessed(function: &Function, inst: &Inst) -> Option<Address> {
    let is_access = match inst.op {
        Op::Load => inst.ty == Ty::Handle,
        Op::Store => function.ty(inst.args[1]) == Ty::Handle,
        _ => false,
    };
    let address = is_access.then(|| Address::of(function, inst.args[0]))?;
    (address.object().is_some() && !address.terms.is_empty()).then_some(address)
}

/// Says whether there was such an access.
pub fn select_handles(program: &mut Program, function: &mut Function) -> bool {
    if !function.listed().any(|(_, _, inst)| accessed(function, inst).is_some()) {
        return false;
    }
    let mut changed = false;
    rewrite(program, function, &Flow::of(function), &mut |b, id| {
        let inst = &b.function.insts[id];
        let stored = inst.args.get(1).copied();
        let result = accessed(b.function, inst).and_then(|address| spread(b, &address, stored));
        changed |= result.is_some();
        result.into()
    });
    changed
}

/// Visits each handle that the address can reach, and gives the one that it does reach.
fn spread(b: &mut Builder, address: &Address, stored: Option<Value>) -> Option<Value> {
    let object = &b.program.objects[address.object()?];
    let (ty, size) = (object.ty.filter(|&ty| b.program.layout.of(ty).has_handles)?, object.size);
    b.program.spend(size / 4, b.span).then_some(())?;
    let step = address.terms.iter().fold(0, |step, term| greatest_common_divisor(step, term.1));
    let offset = b.distance(address, 1);
    let mut chosen = Value::Undef(Ty::Handle);
    for at in (address.constant.checked_rem_euclid(step.into())?..size as i64).step_by(step as usize) {
        if b.program.layout.scalar_at(ty, at) == Some(Ty::Handle) {
            let place = b.advance(address.base, at);
            let (hit, handle) = (b.equals(offset, at), b.push(Op::Load, Ty::Handle, &[place]));
            chosen = b.select(hit, handle, chosen);
            if let Some(stored) = stored {
                let new = b.select(hit, stored, handle);
                b.push(Op::Store, Ty::Void, &[place, new]);
            }
        }
    }
    Some(chosen)
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
