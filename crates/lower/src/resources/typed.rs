//! Loads and stores of typed buffers and textures, whose elements are read and written whole.

use super::access::Place;
use crate::scalar::*;
use dxlens_base::Span;
use dxlens_spec::{ResourceClass, ResourceKind};

type Outcome<T> = Result<T, &'static str>;

const NO_COMPONENT: &str = "the access does not cover whole components of the resource's element";

/// The type and number of the components that the operations see. A 64-bit value takes two.
#[derive(Clone, Copy)]
struct Format {
    ty: Ty,
    count: u32,
}

impl Format {
    fn of(b: &Builder, place: &Place) -> Outcome<Format> {
        let (layout, contents) = (&b.program.layout, place.shape.contents.ok_or(NO_COMPONENT)?);
        let (count, ty) = (layout.of(contents).count as u32, layout.scalar_at(contents, 0).ok_or(NO_COMPONENT)?);
        Ok(match ty.bits() {
            64 => Format { ty: I32, count: 2 * count },
            1 => Format { ty: I32, count },
            _ => Format { ty, count },
        })
    }

    /// How many components a value covers, and the first of them.
    fn locate(self, b: &mut Builder, place: &Place, ty: Ty) -> Outcome<(u32, Value)> {
        let size = self.ty.bytes();
        let (covered, first) = (ty.bytes().div_ceil(size), b.distance(&place.address, size));
        let is_inside = first.bits().unwrap_or(0) + u64::from(covered) <= self.count.into();
        (is_inside && place.address.constant % i64::from(size) == 0).then_some((covered, first)).ok_or(NO_COMPONENT)
    }
}

struct PendingStore {
    place: Place,
    format: Format,
    components: [Option<Value>; 4],
    span: Span,
}

#[derive(Default)]
pub struct TypedAccesses {
    /// The element that was read last, and the load.
    load: Option<(Value, Value)>,
    store: Option<PendingStore>,
}

impl TypedAccesses {
    /// Makes ready for an instruction that may write memory, and may be a store to `stored`.
    pub fn settle(&mut self, b: &mut Builder, writes: bool, stored: Option<&Place>) {
        let base = stored.map(|place| place.address.base);
        if let Some(store) = self.store.take_if(|store| Some(store.place.address.base) != base) {
            self.flush(b, store);
        }
        self.load.take_if(|_| writes);
    }

    pub fn read(&mut self, b: &mut Builder, place: &Place) -> Outcome<Value> {
        Ok(self.read_as(b, place, Format::of(b, place)?))
    }

    fn read_as(&mut self, b: &mut Builder, place: &Place, format: Format) -> Value {
        self.load.take_if(|(element, _)| *element != place.address.base);
        let ([x, y, z], none) = (place.coordinates, Value::UNDEF);
        let level = if place.shape.class == ResourceClass::SRV { Value::i32(0) } else { none };
        let load = || match place.shape.kind {
            ResourceKind::TypedBuffer => b.dx(DxOp::BufferLoad, format.ty, Ty::Tuple, &[place.handle, x, none]),
            _ => b.dx(DxOp::TextureLoad, format.ty, Ty::Tuple, &[place.handle, level, x, y, z, none, none, none]),
        };
        let load = self.load.map_or_else(load, |(_, load)| load);
        self.load.insert((place.address.base, load)).1
    }

    fn component(&mut self, b: &mut Builder, place: &Place, format: Format, index: u32) -> Value {
        let element = self.read_as(b, place, format);
        b.part(element, index, format.ty)
    }

    pub fn load(&mut self, b: &mut Builder, place: &Place, ty: Ty) -> Outcome<Value> {
        let format = Format::of(b, place)?;
        let (covered, first) = format.locate(b, place, ty)?;
        let all: Vec<_> = (0..format.count).map(|index| self.component(b, place, format, index)).collect();
        let pieces: Vec<_> = (0..covered as usize).map(|step| b.choose(first, &all[step..])).collect();
        Ok(b.repack(&pieces, &[ty])[0])
    }

    pub fn store(&mut self, b: &mut Builder, place: &Place, value: Value) -> Outcome<()> {
        let format = Format::of(b, place)?;
        let (covered, first) = format.locate(b, place, b.ty(value))?;
        let is_flag = place.shape.component == Some(dxlens_spec::ComponentType::I1);
        if !b.ty(value).bytes().is_multiple_of(format.ty.bytes()) && !is_flag {
            return Err(NO_COMPONENT);
        }
        let start = || PendingStore { place: place.clone(), format, components: [None; 4], span: b.span };
        let mut store = self.store.take().unwrap_or_else(start);
        for (step, piece) in (0..).zip(b.repack(&[value], &[format.ty; 4][..covered as usize])) {
            for index in step..format.count {
                let (hit, slot) = (b.equals(first, (index - step).into()), &mut store.components[index as usize]);
                *slot = match hit.bits() {
                    Some(0) => continue,
                    Some(_) => Some(piece),
                    None => {
                        let old = slot.unwrap_or_else(|| self.component(b, place, format, index));
                        Some(b.select(hit, piece, old))
                    }
                };
            }
        }
        self.store = Some(store);
        Ok(())
    }

    /// Components that were not written keep their values. The validator wants all four, so the first fills the rest.
    fn flush(&mut self, b: &mut Builder, PendingStore { place, format, components, span }: PendingStore) {
        let next = std::mem::replace(&mut b.span, span);
        let is_buffer = place.shape.kind == ResourceKind::TypedBuffer;
        let mut args = vec![place.handle];
        args.extend(&place.coordinates[..if is_buffer { 2 } else { 3 }]);
        for index in (0..4).map(|index| if index < format.count { index } else { 0 }) {
            args.push(components[index as usize].unwrap_or_else(|| self.component(b, &place, format, index)).defined());
        }
        args.push(Value::Const(I8, 15));
        b.dx(if is_buffer { DxOp::BufferStore } else { DxOp::TextureStore }, format.ty, Ty::Void, &args);
        (b.span, self.load) = (next, None);
    }
}
