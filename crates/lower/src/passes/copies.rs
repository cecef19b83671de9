//! Turns `memcpy`, `memmove` and `memset` into loads and stores of the types that the memory is declared to hold.

use crate::rules::ACCESS;
use crate::scalar::*;
use dxlens_ir::TypeId;

/// Expands the copies whose size and objects are known, and says whether there were any.
pub fn expand_copies(program: &mut Program, function: &mut Function) -> bool {
    if !function.contains(|inst| matches!(inst.op, Op::Copy | Op::Fill)) {
        return false;
    }
    let mut changed = false;
    rewrite(program, function, &Flow::of(function), &mut |b, id| {
        let inst = &b.function.insts[id];
        let (op @ (Op::Copy | Op::Fill), &[target, source, Value::Const(_, size)]) = (inst.op, &inst.args[..]) else {
            return Step::Keep;
        };
        let Some(target_view) = View::of(b, target) else { return Step::Keep };
        let Some(source_view) = View::of(b, if op == Op::Copy { source } else { target }) else { return Step::Keep };
        changed = true;
        if size > u32::MAX.into() {
            b.error(&ACCESS, "the size does not fit in the 32 bits of an address");
        } else if b.program.spend(size / 4, b.span) {
            let guide = if target_view.scalar_at(b, 0).is_some() { target_view } else { source_view };
            transfer(b, op, target, source, &guide.chunks(b, size, target_view.is_element));
        }
        Step::Remove
    });
    changed
}

fn transfer(b: &mut Builder, op: Op, target: Value, source: Value, chunks: &[(i64, Ty)]) {
    // All loads come first, which suits overlapping ranges and lets buffer accesses merge.
    let read = |&(at, ty): &(i64, Ty)| match op {
        Op::Copy => {
            let from = b.advance(source, at);
            b.push(Op::Load, ty, &[from])
        }
        _ => b.repack(&[source; 8], &[ty])[0],
    };
    let values: Vec<_> = chunks.iter().map(read).collect();
    for (&(at, _), value) in chunks.iter().zip(values) {
        let to = b.advance(target, at);
        b.push(Op::Store, Ty::Void, &[to, value]);
    }
}

/// What a pointer is declared to point into. Variable indices count as zero, which gives a place of the same type.
#[derive(Clone, Copy)]
struct View {
    ty: Option<TypeId>,
    offset: i64,
    is_element: bool,
}

impl View {
    fn of(b: &Builder, pointer: Value) -> Option<View> {
        let address = Address::of(b.function, pointer);
        let (ty, is_element) = match address.object() {
            Some(object) => (b.program.objects[object].ty, false),
            None => {
                let handle = b.function.operand_of(address.base, Op::Element)?;
                (b.program.resources[b.resource_of(handle)?].shape.contents, true)
            }
        };
        Some(View { ty, offset: address.constant, is_element })
    }

    /// Bytes do not count: HLSL has none, so they are padding or storage of no particular type.
    fn scalar_at(self, b: &Builder, at: i64) -> Option<Ty> {
        let ty = b.program.layout.scalar_at(self.ty?, self.offset + at)?;
        (ty.bits() > 8 && ty.bits() % 8 == 0).then_some(ty)
    }

    fn chunks(self, b: &Builder, size: u64, to_element: bool) -> Vec<(i64, Ty)> {
        let skips_padding = to_element && self.is_element && self.scalar_at(b, 0).is_some();
        let mut chunks = Vec::new();
        let mut at = 0;
        while at < size as i64 {
            let fits = |ty: &Ty| at + i64::from(ty.bytes()) <= size as i64;
            let is_aligned = |ty: &Ty| (self.offset + at) % i64::from(ty.bytes()) == 0;
            let declared = self.scalar_at(b, at);
            if declared.is_none() && skips_padding {
                at += 1;
                continue;
            }
            let ty = declared.filter(fits).or([I32, I16].into_iter().filter(fits).find(is_aligned)).unwrap_or(I8);
            chunks.push((at, ty));
            at += i64::from(ty.bytes());
        }
        chunks
    }
}
