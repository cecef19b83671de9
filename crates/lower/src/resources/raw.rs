//! Loads and stores of byte-address and structured buffers.

use super::access::{Place, halves, load_in_pieces};
use crate::scalar::*;
use dxlens_base::Span;
use dxlens_spec::ResourceKind;

/// Up to four scalars of one type that follow each other.
struct Run {
    start: Place,
    ty: Ty,
    count: u32,
}

impl Run {
    fn goes_on_with(&self, place: &Place, ty: Ty) -> bool {
        let next = self.start.address.constant + i64::from(self.count * ty.bytes());
        self.ty == ty
            && self.count < 4
            && self.start.is_near(place)
            && self.start.handle == place.handle
            && place.address.constant == next
    }

    fn mask(&self) -> Value {
        Value::Const(I8, (1 << self.count) - 1)
    }
}

#[derive(Default)]
pub struct RawAccesses {
    /// The last load, which can still grow.
    load: Option<(Run, InstId)>,
    store: Option<(Run, [Value; 4], Span)>,
}

pub fn coordinates(b: &mut Builder, place: &Place) -> [Value; 3] {
    let (index, offset) = (place.coordinates[0], b.distance(&place.address, 1));
    if place.shape.kind == ResourceKind::RawBuffer {
        [b.binary(BinaryOp::Add, index, offset), Value::UNDEF, Value::UNDEF]
    } else {
        [index, offset, Value::UNDEF]
    }
}

/// Whether the shader model has the operations that are made for these buffers.
fn has_raw_operations(b: &Builder) -> bool {
    b.program.target.model.at_least(6, 2)
}

fn has_overload(b: &Builder, place: &Place, ty: Ty) -> bool {
    let exists = match ty.bytes() {
        2 => b.program.target.native_16_bit,
        8 => b.program.target.model.at_least(6, 3) && (ty == Ty::Double || place.holds_64_bits(b)),
        size => size == 4,
    };
    // A stride that is no multiple of the smallest value is for the validator to refuse.
    let smallest = if b.program.target.native_16_bit { 2 } else { 4 };
    let stride = place.shape.size.filter(|stride| stride % smallest == 0 && ty.bytes() > smallest).unwrap_or(0);
    exists && (place.address.constant as u32 | stride).is_multiple_of(ty.bytes())
}

impl RawAccesses {
    /// Makes ready for an instruction that may write memory, and may be a store to `stored`.
    pub fn settle(&mut self, b: &mut Builder, writes: bool, stored: Option<&Place>) {
        self.load.take_if(|_| writes);
        if !self.store.as_ref().zip(stored).is_some_and(|((run, ..), place)| run.start.is_near(place)) {
            self.flush(b);
        }
    }

    pub fn load(&mut self, b: &mut Builder, place: &Place, ty: Ty) -> Value {
        if !has_overload(b, place, ty) {
            return load_in_pieces(b, place, ty, &mut |b, place, ty| self.load(b, place, ty));
        }
        let open = self.load.take().filter(|(run, _)| run.goes_on_with(place, ty));
        let (run, load) = self.load.insert(open.unwrap_or_else(|| start_load(b, place, ty)));
        run.count += 1;
        if has_raw_operations(b) {
            b.inst(*load).args[3] = run.mask();
        }
        b.part(Value::Inst(*load), run.count - 1, ty)
    }

    /// A load of the element, for its status.
    pub fn read(&mut self, b: &mut Builder, place: &Place) -> Value {
        let open = self.load.as_ref().filter(|(run, _)| run.start.is_near(place));
        Value::Inst(open.map_or_else(|| start_load(b, place, I32).1, |open| open.1))
    }

    pub fn store(&mut self, b: &mut Builder, place: &Place, value: Value) -> Result<(), &'static str> {
        let ty = b.ty(value);
        if value.is_undef() {
            return Ok(());
        }
        if !has_overload(b, place, ty) {
            let parts = halves(place, ty)
                .ok_or("a buffer is written in aligned values of 32 bits or, with native 16-bit types, 16")?;
            return parts.into_iter().try_for_each(|(at, part)| {
                let piece = b.assemble(&[(0, value)], u64::from(8 * at), part);
                self.store(b, &place.plus(at), piece)
            });
        }
        if !self.store.as_ref().is_some_and(|(run, ..)| run.goes_on_with(place, ty)) {
            self.flush(b);
        }
        let start = || (Run { start: place.clone(), ty, count: 0 }, [Value::Undef(ty); 4], b.span);
        let (run, values, _) = self.store.get_or_insert_with(start);
        values[run.count as usize] = value;
        run.count += 1;
        Ok(())
    }

    fn flush(&mut self, b: &mut Builder) {
        let Some((run, [x, y, z, w], span)) = self.store.take() else { return };
        let next = std::mem::replace(&mut b.span, span);
        let [index, offset, _] = coordinates(b, &run.start);
        let args = [run.start.handle, index, offset, x, y, z, w, run.mask(), Value::i32(run.ty.bytes())];
        let (op, count) = if has_raw_operations(b) { (DxOp::RawBufferStore, 9) } else { (DxOp::BufferStore, 8) };
        b.dx(op, run.ty, Ty::Void, &args[..count]);
        b.span = next;
    }
}

fn start_load(b: &mut Builder, place: &Place, ty: Ty) -> (Run, InstId) {
    let [index, offset, _] = coordinates(b, place);
    let args = [place.handle, index, offset, Value::Const(I8, 1), Value::i32(ty.bytes())];
    let (op, count) = if has_raw_operations(b) { (DxOp::RawBufferLoad, 5) } else { (DxOp::BufferLoad, 3) };
    (Run { start: place.clone(), ty, count: 0 }, b.append(Op::Dx(op, ty), Ty::Tuple, &args[..count]))
}
