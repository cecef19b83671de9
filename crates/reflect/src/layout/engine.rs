//! Sizes types and lays out their members, each shared type once.

use super::{ROW, Rules, cursor::Cursor};
use crate::{Array, Buffer, BufferKind, Matrix, Member, Scalar, Struct, Type};
use dxlens_base::limits::MAX_NESTING;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Each level of nested structs may also be an array.
pub(super) const MAX_DEPTH: u32 = 2 * MAX_NESTING + 2;

/// How much work it is to walk a member tree.
#[derive(Clone, Copy, Default)]
pub(super) struct Weight {
    pub depth: u32,
    pub members: u64,
    pub path_bytes: u64,
    pub overflowed: bool,
}

impl Weight {
    pub fn beside(self, other: Weight) -> Weight {
        Weight {
            depth: self.depth.max(other.depth),
            members: self.members.saturating_add(other.members),
            path_bytes: self.path_bytes.saturating_add(other.path_bytes),
            overflowed: self.overflowed || other.overflowed,
        }
    }

    /// The weight of a member `name` whose type has this weight.
    fn named(self, name: &str) -> Weight {
        let members = self.members.saturating_add(1);
        let path_bytes = members.saturating_mul(name.len() as u64 + 1).saturating_add(self.path_bytes);
        Weight { members, path_bytes, ..self }
    }

    fn nested(self) -> Weight {
        Weight { depth: self.depth.saturating_add(1), ..self }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    /// Up to the end of the last scalar.
    pub size: Option<u64>,
    /// What the next member has to keep clear of, which in DXC's cbuffers can be more.
    pub reserved: Option<u64>,
    pub alignment: Option<u64>,
    pub weight: Weight,
}

impl Extent {
    fn of(size: u64, alignment: u64) -> Extent {
        Extent { size: Some(size), reserved: Some(size), alignment: Some(alignment), weight: Weight::default() }
    }
}

/// Lays out types by one set of rules. It remembers each struct, so keep one for many types.
pub struct Layouter {
    rules: Rules,
    keeps_stated: bool,
    /// By address; the first type keeps that address taken.
    done: FxHashMap<usize, (Type, Type, Extent)>,
}

impl Layouter {
    /// A layouter that replaces all offsets, sizes and strides.
    pub fn new(rules: Rules) -> Layouter {
        Layouter { rules, keeps_stated: false, done: FxHashMap::default() }
    }

    pub(super) fn completing(rules: Rules) -> Layouter {
        Layouter { keeps_stated: true, ..Layouter::new(rules) }
    }

    /// The bytes up to the end of the last scalar, or in a structured buffer and in C, the stride.
    pub fn size_of(&mut self, ty: &Type) -> Option<u64> {
        self.measure(ty, 0).1.size
    }

    /// The size of the widest scalar within `ty`.
    pub fn alignment_of(&mut self, ty: &Type) -> Option<u64> {
        self.measure(ty, 0).1.alignment
    }

    /// `buffer` under these rules; its kind changes to one that goes with them.
    pub fn lay_out_buffer(&mut self, buffer: &Buffer) -> Buffer {
        self.weigh_buffer(buffer).0
    }

    pub(super) fn weigh_buffer(&mut self, buffer: &Buffer) -> (Buffer, Weight) {
        let (members, extent) =
            self.members(&buffer.members, Cursor::for_variables(self.rules, buffer.native_16bit), 0);
        let kind = match buffer.kind {
            _ if !self.rules.has_rows() => BufferKind::Structured,
            BufferKind::Structured => BufferKind::Constant,
            kind => kind,
        };
        let size = self.stated(buffer.size).or(extent.reserved);
        (Buffer { name: buffer.name.clone(), kind, members, size, ..*buffer }, extent.weight)
    }

    fn stated(&self, value: Option<u64>) -> Option<u64> {
        value.filter(|_| self.keeps_stated)
    }

    fn scalar_size(&self, scalar: Scalar) -> u64 {
        match scalar {
            Scalar::Bool if self.rules == Rules::C => 1,
            _ if self.rules == Rules::C && scalar.is_min_precision() => 2,
            _ => scalar.size(),
        }
    }

    fn vector(&self, scalar: Scalar, count: u32) -> Extent {
        Extent::of(self.scalar_size(scalar) * u64::from(count), self.scalar_size(scalar))
    }

    fn measure(&mut self, ty: &Type, depth: u32) -> (Type, Extent) {
        let address = match ty {
            Type::Scalar(scalar) => return (ty.clone(), self.vector(*scalar, 1)),
            Type::Vector(scalar, count) => return (ty.clone(), self.vector(*scalar, *count)),
            Type::Matrix(matrix) => return self.matrix(*matrix),
            Type::Object(_) => return (ty.clone(), Extent::of(0, 1)),
            Type::Unknown(_) => return (ty.clone(), Extent::default()),
            Type::Array(array) => Arc::as_ptr(array) as usize,
            Type::Struct(structure) => Arc::as_ptr(structure) as usize,
        };
        if let Some((_, laid_out, extent)) = self.done.get(&address) {
            return (laid_out.clone(), *extent);
        }
        let (laid_out, mut extent) = match ty {
            Type::Array(array) if depth <= MAX_DEPTH => self.array(array, depth + 1),
            Type::Struct(structure) if depth <= MAX_DEPTH => self.structure(structure, depth + 1),
            _ => (Type::Unknown("...".into()), Extent::default()),
        };
        extent.weight = extent.weight.nested();
        self.done.insert(address, (ty.clone(), laid_out.clone(), extent));
        (laid_out, extent)
    }

    fn matrix(&self, matrix: Matrix) -> (Type, Extent) {
        let (count, length) = matrix.vectors();
        let mut vector = self.vector(matrix.scalar, length);
        if self.rules == Rules::Cbuffer {
            // DXC reserves 4 bytes for each 16-bit scalar of a matrix.
            vector.reserved = vector.reserved.max(Some(4 * u64::from(length)));
        }
        let (stride, extent) = self.repeat(vector, Some(count.into()), matrix.stride);
        (Type::Matrix(Matrix { stride, ..matrix }), extent)
    }

    fn array(&mut self, array: &Array, depth: u32) -> (Type, Extent) {
        let (element, mut one) = self.measure(&array.element, depth);
        if let Some(size) = self.stated(array.element_size) {
            (one.size, one.reserved) = (Some(size), Some(size));
        }
        let (stride, extent) = self.repeat(one, array.count, array.stride);
        (Type::Array(Arc::new(Array { element, count: array.count, stride, element_size: one.size })), extent)
    }

    /// The stride and extent of `count` of `one`.
    fn repeat(&self, one: Extent, count: Option<u64>, stated_stride: Option<u64>) -> (Option<u64>, Extent) {
        let unit = if self.rules.has_rows() { ROW } else { 1 };
        let stride = self.stated(stated_stride).or_else(|| one.reserved?.checked_next_multiple_of(unit));
        let total = |last: Option<u64>| match count {
            _ if stride == Some(0) => last,
            Some(0) => Some(0),
            _ => stride?.checked_mul(count? - 1)?.checked_add(last?),
        };
        let mut extent = Extent { size: total(one.size), reserved: total(one.reserved), ..one };
        extent.weight.overflowed |= count.is_some() && one.reserved.is_some() && extent.reserved.is_none();
        (stride, extent)
    }

    fn structure(&mut self, structure: &Struct, depth: u32) -> (Type, Extent) {
        let (members, mut extent) = self.members(&structure.members, Cursor::for_fields(self.rules), depth);
        if self.rules == Rules::C && extent.size == Some(0) {
            (extent.size, extent.reserved) = (Some(1), Some(1));
        }
        (Type::structure(&structure.name, structure.span, members), extent)
    }

    fn members(&mut self, declared: &[Member], cursor: Cursor, depth: u32) -> (Vec<Member>, Extent) {
        let mut members = declared.to_vec();
        let mut extents = Vec::with_capacity(members.len());
        for member in &mut members {
            let (ty, extent) = self.measure(&member.ty, depth);
            member.ty = ty;
            extents.push(extent);
        }
        let extent = self.arrange(&mut members, &mut extents, cursor);
        (members, extent)
    }

    /// Sets the offsets and sizes of members whose types are laid out.
    fn arrange(&self, members: &mut [Member], extents: &mut [Extent], mut cursor: Cursor) -> Extent {
        // Members with a fixed place come first; the others follow the last of them.
        for (member, extent) in members.iter_mut().zip(&mut *extents) {
            if member.is_base && matches!(&member.ty, Type::Struct(base) if base.members.is_empty()) {
                *extent = Extent { weight: extent.weight, ..Extent::of(0, 1) };
            }
            member.size = self.stated(member.size).or(extent.size);
            extent.reserved = extent.reserved.max(member.size);
            member.pack_offset = member.pack_offset.filter(|_| self.rules.has_rows());
            member.offset = self.stated(member.offset).or(member.pack_offset.map(|packed| packed.bytes));
            if member.offset.is_some() {
                cursor.reserve(member.offset, extent.reserved);
            }
        }
        let mut whole = Extent::of(0, 1);
        for (member, extent) in members.iter_mut().zip(&*extents) {
            if member.offset.is_none() {
                cursor.place(member, extent);
            }
            if !matches!(member.ty.innermost(), Type::Object(_)) {
                whole.size = whole.size.zip(member.end()).map(|(size, end)| size.max(end));
            }
            whole.alignment = whole.alignment.zip(extent.alignment).map(|(a, b)| a.max(b));
            whole.weight = whole.weight.beside(extent.weight.named(&member.name));
        }
        whole.reserved = cursor.end;
        if !self.rules.has_rows() {
            whole.reserved = cursor.end.and_then(|end| end.checked_next_multiple_of(whole.alignment.unwrap_or(1)));
            whole.size = whole.reserved;
        }
        whole.weight.overflowed |= whole.reserved.is_none() && extents.iter().all(|extent| extent.reserved.is_some());
        whole
    }
}
