//! Makes each variable that stays in memory a flat array of one scalar type, and each address an index into it.

use crate::rules::{ACCESS, OUT_OF_BOUNDS};
use crate::scalar::*;

/// The variable that `inst` accesses, with the address and the type of the access.
fn access(function: &Function, inst: &Inst) -> Option<(ObjectId, Address, Ty)> {
    let ty = match inst.op {
        Op::Store => function.ty(inst.args[1]),
        Op::Load | Op::Atomic(_) | Op::CompareExchange => inst.ty,
        _ => return None,
    };
    let address = Address::of(function, inst.args[0]);
    (!ty.is_reference()).then_some((address.object()?, address, ty))
}

/// Narrows each variable's element until every access in `function` covers whole elements.
pub fn choose_storage(program: &mut Program, function: &Function) {
    for (id, address, ty) in function.listed().filter_map(|(_, _, inst)| access(function, inst)) {
        // An index of unknown alignment is taken to reach a declared scalar, not the middle of one.
        let grain = program.objects[id].ty.map_or(ty.bytes(), |declared| program.layout.of(declared).grain);
        let strides = ty.bytes() | address.constant as u32 | address.variable_alignment().max(grain);
        let object = &mut program.objects[id];
        let unit = 1 << (strides | object.storage.map_or(0, |storage| storage.1)).trailing_zeros();
        let agrees = ty.bytes() == unit && object.storage.is_none_or(|storage| storage.0 == ty);
        if object.kind == ObjectKind::Parameter {
            // Its size is not stated, and the validator wants every constant index within it.
            object.size = object.size.max((address.constant + i64::from(ty.bytes())).max(0) as u64);
        }
        object.storage = Some((if agrees { ty } else { Ty::int(8 * unit) }, unit));
    }
}

pub fn flatten(program: &mut Program, function: &mut Function) {
    rewrite(program, function, &Flow::of(function), &mut |b, id| {
        let Some((object, address, ty)) = access(b.function, &b.function.insts[id]) else { return Step::Keep };
        let Object { kind, storage: Some((element, unit)), size, .. } = b.program.objects[object] else {
            return Step::Keep;
        };
        let Inst { op, args, .. } = b.function.insts[id].clone();
        if let Some(problem) = problem(b, op, kind, element, ty) {
            b.error(&ACCESS, problem);
        }
        let end = address.constant + i64::from(ty.bytes());
        if kind != ObjectKind::Parameter && address.terms.is_empty() && (address.constant < 0 || end as u64 > size) {
            let message = format!("the access at byte {} lies outside a variable of {size} bytes", address.constant);
            b.program.diagnostics.warning(&OUT_OF_BOUNDS, b.span, message);
            return if op == Op::Store { Step::Remove } else { Step::Replace(Value::zero(ty)) };
        }
        let first = b.distance(&address, unit);
        let mut pieces = Vec::new();
        for step in 0..ty.bytes() / unit {
            let index = b.with_constant(BinaryOp::Add, first, step);
            let (pointer, bit) = (b.push(Op::Index, Ty::Pointer, &[address.base, index]), u64::from(8 * unit * step));
            match op {
                Op::Load => pieces.push((bit, b.push(op, element, &[pointer]))),
                Op::Store => {
                    let value = b.assemble(&[(0, args[1])], bit, element);
                    if !value.is_undef() {
                        b.push(op, Ty::Void, &[pointer, value]);
                    }
                }
                _ => {
                    b.inst(id).args[0] = pointer;
                    return Step::Keep;
                }
            }
        }
        if op == Op::Load { Step::Replace(b.assemble(&pieces, 0, ty)) } else { Step::Remove }
    });
}

fn problem(b: &Builder, op: Op, kind: ObjectKind, element: Ty, ty: Ty) -> Option<&'static str> {
    let is_atomic = !matches!(op, Op::Load | Op::Store);
    Some(match kind {
        ObjectKind::External => "the variable is not defined, and is no member of a constant buffer",
        ObjectKind::ReadOnly if op != Op::Load => "the variable is constant",
        ObjectKind::Parameter if b.program.legal(element) != element => {
            "DXIL cannot address such small parts of a parameter"
        }
        ObjectKind::Shared if is_atomic && (element != ty || ty.bits() < 32) => {
            "an atomic operation needs a variable that is only accessed as 32-bit or only as 64-bit values"
        }
        ObjectKind::Shared => return None,
        _ if is_atomic => "an atomic operation needs group-shared memory or a writable resource",
        _ => return None,
    })
}
