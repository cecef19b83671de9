//! Variables, addresses, loads, stores and atomic operations.

use super::*;
use crate::rules::PADDING;
use dxlens_base::limits::LIMIT;

/// The most bytes in one variable. Group-shared memory holds 32 KiB, and a thread's own memory is little larger.
const MAX_VARIABLE_BYTES: u64 = 16 << 20;

/// Whether the elements of a vector are not whole bytes, so that memory holds them packed into words.
pub(super) fn is_bit_vector(module: &ir::Module, ty: TypeId) -> bool {
    module[ty].is_vector() && module[module.scalar_type(ty)].bits().is_some_and(|bits| bits % 8 != 0)
}

/// Memory holds whole bytes.
fn in_memory(ty: Ty) -> Ty {
    if ty.is_int() { Ty::int(8 * ty.bytes()) } else { ty }
}

/// The offset and type of each scalar in memory.
type Cells = SmallVec<(i64, Ty), 4>;

impl Importer<'_, '_> {
    pub(super) fn check_size(&mut self, size: u64) -> Option<()> {
        if size > MAX_VARIABLE_BYTES {
            let message =
                format!("the variable has no size, or is larger than the limit of {} MiB", MAX_VARIABLE_BYTES >> 20);
            return self.fail(&LIMIT, &message);
        }
        self.b.program.spend(size / 32, self.b.span).then_some(())
    }

    pub(super) fn local(&mut self, ty: TypeId, count: u64) -> Option<Value> {
        let size = self.b.program.layout.of(ty).size.saturating_mul(count);
        self.check_size(size)?;
        Some(Value::Object(self.b.program.objects.push(Object::new(ObjectKind::Local, Some(ty), size, self.b.span))))
    }

    pub(super) fn address(&mut self, source: TypeId, operands: &[ir::Value]) -> Option<Value> {
        let (&base, indices) = operands.split_first()?;
        let mut pointer = self.scalar(base)?;
        let mut ty = None;
        for &index in indices {
            let layout = &self.b.program.layout;
            let step = ty.map_or(Some((source, layout.of(source).size)), |ty| layout.stride(ty));
            if let Some((element, stride)) = step {
                let index = self.scalar(index)?;
                let index = self.b.resize(index, I32, true);
                pointer = self.b.offset(pointer, index, u32::try_from(stride).ok()?);
                ty = Some(element);
            } else {
                let field = *layout.of(ty?).fields.get(self.module.int(index)? as usize)?;
                if layout.of(field.ty).is_padding {
                    return self.fail(&PADDING, "the address is that of padding, not of a member");
                }
                pointer = self.b.advance(pointer, field.offset as i64);
                ty = Some(field.ty);
            }
        }
        Some(pointer)
    }

    fn cells(&mut self, ty: TypeId, types: &[Ty]) -> Cells {
        let mut cells = Cells::new();
        if is_bit_vector(self.module, ty) {
            let bits: u64 = types.iter().map(|ty| u64::from(ty.bits())).sum();
            cells.extend((0..bits).step_by(32).map(|at| (at as i64 / 8, Ty::int((bits - at).min(32) as u32))));
        } else {
            self.b.program.layout.each_scalar(ty, 0, &mut |offset, ty| cells.push((offset as i64, ty)));
        }
        cells
    }

    pub(super) fn load(&mut self, pointer: Value, ty: TypeId) -> Option<Values> {
        let types = self.types(ty)?;
        let cells = self.cells(ty, &types);
        let load = |&(offset, ty): &(i64, Ty)| {
            let place = self.b.advance(pointer, offset);
            let value = self.b.push(Op::Load, in_memory(ty), &[place]);
            self.b.resize(value, ty, false)
        };
        let values: Values = cells.iter().map(load).collect();
        Some(if is_bit_vector(self.module, ty) { self.b.repack(&values, &types) } else { values })
    }

    pub(super) fn store(&mut self, pointer: Value, value: ir::Value) -> Option<Values> {
        let (mut values, types) = (self.values(value)?, self.types(self.type_of(value))?);
        let cells = self.cells(self.type_of(value), &types);
        if is_bit_vector(self.module, self.type_of(value)) {
            values = self.b.repack(&values, &cells.iter().map(|cell| cell.1).collect::<Types>());
        }
        for ((offset, ty), value) in cells.into_iter().zip(values) {
            let (place, value) = (self.b.advance(pointer, offset), self.b.resize(value, in_memory(ty), false));
            self.b.push(Op::Store, Ty::Void, &[place, value]);
        }
        Some(Values::new())
    }
}

impl Builder<'_, '_> {
    /// DXIL's atomic operations are on integers, and do not subtract.
    pub(super) fn atomic(&mut self, op: AtomicOp, pointer: Value, value: Value) -> Option<Value> {
        let (ty, value) = (self.ty(value), value.defined());
        let bits = Ty::int(ty.bits());
        let (op, operand) = match op {
            _ if self.ty(pointer) != Ty::Pointer || ty.is_reference() => return None,
            AtomicOp::Xchg => (op, self.cast(CastOp::Bitcast, value, bits)),
            _ if op == AtomicOp::Nand || op >= AtomicOp::FAdd || !ty.is_int() => return None,
            AtomicOp::Sub => (AtomicOp::Add, self.binary(BinaryOp::Sub, Value::zero(ty), value)),
            _ => (op, value),
        };
        let old = self.push(Op::Atomic(op), bits, &[pointer, operand]);
        Some(self.cast(CastOp::Bitcast, old, ty))
    }
}
