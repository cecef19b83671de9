//! Turns loads, stores and atomic operations on resources into DXIL operations.
//!
//! Scalars that lie side by side are read and written by one operation, so a store waits until the next instruction
//! that could tell.

use super::{Shape, cbuffer, raw, typed};
use crate::rules::{ACCESS, COUNTER};
use crate::scalar::*;
use dxlens_spec::{ResourceClass, ResourceKind};

/// A byte in an element of a resource.
#[derive(Clone, Debug)]
pub struct Place {
    pub shape: Shape,
    pub handle: Value,
    pub coordinates: [Value; 3],
    pub address: Address,
}

impl Place {
    pub fn plus(&self, bytes: u32) -> Place {
        Place { address: self.address.plus(bytes), ..*self }
    }

    /// Whether the two differ by a constant offset at most.
    pub fn is_near(&self, other: &Place) -> bool {
        self.address.base == other.address.base && self.address.terms == other.address.terms
    }

    /// Whether the resource is declared to hold a 64-bit value here. The optimiser also makes them of pairs of words.
    pub fn holds_64_bits(&self, b: &Builder) -> bool {
        self.shape.contents.is_none_or(|contents| {
            b.program.layout.scalar_at(contents, self.address.constant).is_some_and(|ty| ty.bits() == 64)
        })
    }
}

/// Reads a value of a type that the memory may lack as smaller ones, or as part of a word.
pub fn load_in_pieces(
    b: &mut Builder,
    place: &Place,
    ty: Ty,
    load: &mut dyn FnMut(&mut Builder, &Place, Ty) -> Value,
) -> Value {
    if let Some(parts) = halves(place, ty) {
        let pieces = parts.map(|(at, part)| (u64::from(8 * at), load(b, &place.plus(at), part)));
        return b.assemble(&pieces, 0, ty);
    }
    let mut offset = b.distance(&place.address, 1);
    if place.shape.kind == ResourceKind::RawBuffer {
        offset = b.binary(BinaryOp::Add, place.coordinates[0], offset);
    }
    let word = b.with_constant(BinaryOp::LShr, offset, 2);
    let word = b.offset(place.address.base, word, 4);
    let mut whole = Place { address: Address::of(b.function, word), ..*place };
    if place.shape.kind == ResourceKind::RawBuffer {
        whole.coordinates[0] = Value::i32(0);
        whole.address.base = Value::Undef(Ty::Pointer);
    }
    let (word, byte) = (load(b, &whole, I32), b.with_constant(BinaryOp::And, offset, 3));
    let shift = b.with_constant(BinaryOp::Shl, byte, 3);
    let bits = b.binary(BinaryOp::LShr, word, shift);
    b.assemble(&[(0, bits)], 0, ty)
}

/// How to cut a value in two, unless it is an aligned part of a word.
pub fn halves(place: &Place, ty: Ty) -> Option<[(u32, Ty); 2]> {
    let size = ty.bytes();
    let first = size.next_power_of_two() / 2;
    let is_part_of_word = size == 1 || (size == 2 && place.address.constant % 2 == 0);
    (!is_part_of_word).then(|| [(0, Ty::int(8 * first)), (first, Ty::int(8 * (size - first)))])
}

#[derive(Default)]
struct Accesses {
    raw: raw::RawAccesses,
    typed: typed::TypedAccesses,
}

pub fn lower_accesses(program: &mut Program, function: &mut Function) {
    let mut accesses = Accesses::default();
    rewrite(program, function, &Flow::of(function), &mut |b, id| accesses.visit(b, id));
}

impl Accesses {
    fn visit(&mut self, b: &mut Builder, id: InstId) -> Step {
        let Inst { op, ty, .. } = b.function.insts[id];
        let is_access = matches!(op, Op::Load | Op::Store | Op::Mapped | Op::Atomic(_) | Op::CompareExchange);
        if !is_access && !op.has_effect() && !matches!(op, Op::Dx(..)) {
            return Step::Keep;
        }
        let args = b.function.insts[id].args.clone();
        let found = if is_access { place_of(b, args[0]) } else { None };
        let stored = found.as_ref().filter(|_| op == Op::Store).map(|(_, place)| place);
        self.raw.settle(b, op.has_effect(), stored);
        self.typed.settle(b, op.has_effect(), stored);
        if let Op::Dx(DxOp::BufferUpdateCounter, _) = op {
            note_counter(b, &args);
        }
        let Some((resource, place)) = found else { return Step::Keep };
        let value = args.last().copied().filter(|_| op == Op::Store);
        let result = match self.access(b, op, ty, &place, &args) {
            _ if ty.is_reference() || value.is_some_and(|value| b.ty(value).is_reference()) => {
                Err("a resource cannot hold a pointer or a handle")
            }
            result => result,
        };
        b.program.resources[resource].has_64_bit_atomics |= ty == I64 && op.has_effect();
        Step::Replace(result.unwrap_or_else(|problem| {
            b.error(&ACCESS, problem);
            Value::Undef(ty)
        }))
    }

    fn access(
        &mut self,
        b: &mut Builder,
        op: Op,
        ty: Ty,
        place: &Place,
        args: &[Value],
    ) -> Result<Value, &'static str> {
        let kind = place.shape.kind;
        let is_raw = matches!(kind, ResourceKind::RawBuffer | ResourceKind::StructuredBuffer);
        let done = |()| Value::Undef(Ty::Void);
        match op {
            Op::Load if kind == ResourceKind::CBuffer => Ok(cbuffer::load(b, place, ty)),
            _ if op.has_effect() && place.shape.class != ResourceClass::UAV => Err("the resource is read-only"),
            _ if !is_raw && (!kind.is_typed() || kind.is_multisampled()) => {
                Err("this kind of resource has no elements to address")
            }
            Op::Load if is_raw => Ok(self.raw.load(b, place, ty)),
            Op::Load => self.typed.load(b, place, ty),
            Op::Store if is_raw => self.raw.store(b, place, args[1]).map(done),
            Op::Store => self.typed.store(b, place, args[1]).map(done),
            Op::Mapped => {
                let read = if is_raw { self.raw.read(b, place) } else { self.typed.read(b, place)? };
                let status = b.part(read, 4, I32);
                Ok(b.dx(DxOp::CheckAccessFullyMapped, I32, I1, &[status]))
            }
            _ => atomic(b, op, ty, place, args, is_raw),
        }
    }
}

fn place_of(b: &mut Builder, pointer: Value) -> Option<(ResourceId, Place)> {
    let mut address = Address::of(b.function, pointer);
    let (handle, coordinates) = match address.object().map(|object| &b.program.objects[object]) {
        Some(&Object { kind: ObjectKind::Member { buffer, offset, packed }, ty, .. }) => {
            if packed && cbuffer::unpack(b.program, ty?, &mut address).is_none() {
                b.error(&ACCESS, "the address does not follow the arrays and members of the constant buffer");
            }
            address.constant += i64::from(offset);
            (b.push(Op::Handle(buffer), Ty::Handle, &[Value::i32(0)]), [Value::UNDEF; 3])
        }
        _ => {
            let args = &b.function.definition(address.base).filter(|inst| inst.op == Op::Element)?.args;
            (args[0], [args[1], args[2], args[3]])
        }
    };
    let resource = b.resource_of(handle)?;
    let shape = b.program.resources[resource].shape;
    let axes = axes(shape.kind);
    let coordinates = std::array::from_fn(|axis| if axis < axes { coordinates[axis].defined() } else { Value::UNDEF });
    Some((resource, Place { shape, handle, coordinates, address }))
}

fn axes(kind: ResourceKind) -> usize {
    match kind {
        ResourceKind::Texture2D | ResourceKind::Texture1DArray => 2,
        ResourceKind::Texture3D | ResourceKind::Texture2DArray => 3,
        _ => 1,
    }
}

fn note_counter(b: &mut Builder, args: &[Value]) {
    let Some(resource) = b.resource_of(args[0]) else { return };
    let earlier = std::mem::replace(&mut b.program.resources[resource].counter_step, args[1].signed());
    if earlier.is_some() && earlier != args[1].signed() {
        b.error(&COUNTER, "the counter of this buffer is also changed in the other direction");
    }
}

fn atomic(b: &mut Builder, op: Op, ty: Ty, place: &Place, args: &[Value], is_raw: bool) -> Result<Value, &'static str> {
    if !is_raw && (place.address.constant != 0 || !place.address.terms.is_empty()) {
        return Err("an atomic operation on a typed resource must cover a whole element");
    }
    let [x, y, z] = if is_raw { raw::coordinates(b, place) } else { place.coordinates };
    let Op::Atomic(op) = op else {
        return Ok(b.dx(DxOp::AtomicCompareExchange, ty, ty, &[place.handle, x, y, z, args[1], args[2]]));
    };
    use AtomicOp::*;
    let number = [Add, And, Or, Xor, Min, Max, UMin, UMax].iter().take_while(|&&other| other != op).count();
    Ok(b.dx(DxOp::AtomicBinOp, ty, ty, &[place.handle, Value::i32(number as u32), x, y, z, args[1]]))
}
