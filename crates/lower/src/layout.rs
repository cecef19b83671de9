//! How the source's types fall apart into scalars, in registers and in memory.

use crate::scalar::Ty;
use dxlens_base::IdMap;
use dxlens_ir::{DataLayout, Module, Type, TypeId};

/// What LLVM 21's DirectX target uses for a module that states no layout.
const DEFAULT_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";

pub const ROW_BYTES: u64 = 16;

/// Sizes that overflow are `u64::MAX`.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub scalar: Option<Ty>,
    /// How many scalars a value has.
    pub count: u64,
    /// The distance between elements of an array of the type.
    pub size: u64,
    /// The bytes of its smallest scalar, not counting arrays of bytes that pad a struct.
    pub grain: u32,
    pub has_handles: bool,
    pub has_numbers: bool,
    /// Whether it has a pointer, a handle or padding, none of which a library can pass.
    pub has_opaque: bool,
    pub has_16_bit: bool,
    pub is_padding: bool,
    pub is_unsupported: bool,
    /// The size as LLVM 21's code sees it, with no cbuffer padding.
    pub packed_size: u64,
    /// The size under the rules of constant buffers.
    pub cbuffer_size: u64,
    /// The size and the alignment that DXC gives it in a structured buffer.
    pub structured: (u64, u64),
    /// Whether a scalar lies elsewhere than DXC would put it there.
    pub is_displaced: bool,
    pub fields: Vec<Field>,
    is_known: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub ty: TypeId,
    /// The number of its first scalar.
    pub first: u64,
    pub offset: u64,
    pub packed_offset: u64,
    pub cbuffer_offset: u64,
}

pub struct Layout<'m> {
    module: &'m Module,
    facts: IdMap<TypeId, Facts>,
}

impl<'m> Layout<'m> {
    pub fn new(module: &'m Module) -> Layout<'m> {
        let data = DataLayout::new(if module.data_layout.is_empty() { DEFAULT_LAYOUT } else { &module.data_layout });
        let mut layout = Layout { module, facts: IdMap::default() };
        module.types().for_each(|(ty, _)| layout.learn(&data, ty));
        layout
    }

    pub fn of(&self, ty: TypeId) -> &Facts {
        &self.facts[ty]
    }

    fn learn(&mut self, data: &DataLayout, id: TypeId) {
        let module = self.module;
        if std::mem::replace(&mut self.facts[id].is_known, true) {
            return;
        }
        if !module[id].is_pointer() {
            module[id].children().for_each(|child| self.learn(data, child));
        }
        let size = data.size(module, id).unwrap_or(u64::MAX);
        let blank = Facts { size, grain: 8, packed_size: size, cbuffer_size: size, is_known: true, ..Facts::default() };
        let scalar = |ty: Ty| Facts {
            scalar: Some(ty),
            count: 1,
            grain: ty.bytes().next_power_of_two(),
            has_handles: ty == Ty::Handle,
            has_numbers: !ty.is_reference(),
            has_opaque: ty.is_reference(),
            has_16_bit: ty.bits() == 16,
            structured: (size, size),
            ..blank.clone()
        };
        self.facts[id] = match &module[id] {
            Type::Half => scalar(Ty::Half),
            Type::Float => scalar(Ty::Float),
            Type::Double => scalar(Ty::Double),
            Type::Int(bits @ 1..=64) => scalar(Ty::int(*bits)),
            Type::Ptr { .. } => scalar(Ty::Pointer),
            Type::Int(_) | Type::Foreign(_) => Facts { is_unsupported: true, ..blank },
            &Type::Array { len, element } => self.repeated(element, len, true, size),
            &Type::Vector { len, element } => self.repeated(element, len.into(), false, size),
            Type::Struct(_) => self.structure(data, id, &[], blank),
            Type::Target(ty) => match (&module[ty.name], &ty.types[..]) {
                ("dx.Padding", _) => Facts { is_padding: true, has_opaque: true, ..blank },
                ("dx.Layout", &[inner]) => self.structure(data, inner, &ty.ints, blank),
                _ => scalar(Ty::Handle),
            },
            _ => blank,
        };
    }

    fn repeated(&self, element: TypeId, len: u64, is_array: bool, size: u64) -> Facts {
        let element = self.of(element);
        let stride = if is_array { next_row(element.cbuffer_size) } else { element.cbuffer_size };
        let before_last = len.checked_sub(1).map(|rest| rest.saturating_mul(stride));
        Facts {
            scalar: None,
            count: element.count.saturating_mul(len),
            size,
            packed_size: if is_array { element.packed_size.saturating_mul(len) } else { size },
            cbuffer_size: before_last.map_or(0, |start| start.saturating_add(element.cbuffer_size)),
            structured: (element.structured.0.saturating_mul(len), element.structured.1),
            is_displaced: element.is_displaced || (len > 1 && element.size != element.structured.0),
            is_padding: false,
            fields: Vec::new(),
            ..*element
        }
    }

    /// `stated` holds the size and the offsets that `dx.Layout` gives.
    fn structure(&self, data: &DataLayout, id: TypeId, stated: &[u32], mut facts: Facts) -> Facts {
        let (mut packed_end, mut cbuffer_end) = (0u64, 0u64);
        for (index, &ty) in self.module.fields(id).iter().enumerate() {
            let field = self.of(ty);
            let offset = data.offset(self.module, id, index as u64).unwrap_or(u64::MAX);
            let packed_offset = if stated.is_empty() { offset } else { packed_end };
            let cbuffer_offset = stated.get(index + 1).map_or_else(|| self.place(ty, cbuffer_end), |&at| at.into());
            facts.fields.push(Field { ty, first: facts.count, offset, packed_offset, cbuffer_offset });
            packed_end = packed_offset.saturating_add(field.packed_size);
            cbuffer_end = cbuffer_offset.saturating_add(field.cbuffer_size);
            facts.count = facts.count.saturating_add(field.count);
            if !matches!(self.module[ty], Type::Array { element: TypeId::I8, .. }) {
                facts.grain = facts.grain.min(field.grain);
                let start = aligned(facts.structured.0, field.structured.1);
                facts.is_displaced |= field.is_displaced || (start != offset && field.count > 0);
                facts.structured =
                    (start.saturating_add(field.structured.0), facts.structured.1.max(field.structured.1));
            }
            facts.has_handles |= field.has_handles;
            facts.has_numbers |= field.has_numbers;
            facts.has_opaque |= field.has_opaque;
            facts.has_16_bit |= field.has_16_bit;
            facts.is_unsupported |= field.is_unsupported;
        }
        facts.structured.0 = aligned(facts.structured.0, facts.structured.1);
        facts.cbuffer_size = stated.first().map_or(cbuffer_end, |&size| size.into());
        facts.packed_size = if stated.is_empty() { facts.size } else { packed_end };
        facts
    }

    /// Where a constant buffer puts a member that follows `end`: aggregates start a row, and nothing else crosses one.
    fn place(&self, ty: TypeId, end: u64) -> u64 {
        let facts = self.of(ty);
        let start = aligned(end, facts.grain.into());
        let crosses = (start % ROW_BYTES).saturating_add(facts.cbuffer_size) > ROW_BYTES;
        if crosses || self.module[ty].is_aggregate() { next_row(end) } else { start }
    }

    /// The distance between the elements of an array or a vector.
    pub fn stride(&self, ty: TypeId) -> Option<(TypeId, u64)> {
        match self.module[ty] {
            Type::Array { element, .. } | Type::Vector { element, .. } => Some((element, self.of(element).size)),
            _ => None,
        }
    }

    /// Shows `visit` each scalar of a type with its offset. The caller has checked their count.
    pub fn each_scalar(&self, ty: TypeId, offset: u64, visit: &mut dyn FnMut(u64, Ty)) {
        let facts = self.of(ty);
        if let Some(scalar) = facts.scalar {
            visit(offset, scalar);
        }
        for field in &facts.fields {
            if self.of(field.ty).count > 0 {
                self.each_scalar(field.ty, offset.wrapping_add(field.offset), visit);
            }
        }
        if let Some((element, stride)) = self.stride(ty).filter(|_| facts.count > 0) {
            for index in 0..facts.count / self.of(element).count {
                self.each_scalar(element, offset.wrapping_add(index.wrapping_mul(stride)), visit);
            }
        }
    }

    /// The scalar that starts at `offset` in an endless array of `ty`.
    pub fn scalar_at(&self, mut ty: TypeId, offset: i64) -> Option<Ty> {
        let mut offset = offset.checked_rem_euclid(self.of(ty).size as i64)? as u64;
        loop {
            let facts = self.of(ty);
            if let Some(scalar) = facts.scalar {
                return (offset == 0).then_some(scalar);
            }
            (ty, offset) = match self.stride(ty) {
                Some((element, stride)) if offset.checked_div(stride) < self.module[ty].element_count() => {
                    (element, offset.checked_rem(stride)?)
                }
                _ => {
                    let field = facts.fields[..facts.fields.partition_point(|field| field.offset <= offset)].last()?;
                    (field.ty, offset - field.offset)
                }
            };
        }
    }
}

pub fn next_row(offset: u64) -> u64 {
    aligned(offset, ROW_BYTES)
}

fn aligned(offset: u64, alignment: u64) -> u64 {
    offset.checked_next_multiple_of(alignment.max(1)).unwrap_or(u64::MAX)
}
