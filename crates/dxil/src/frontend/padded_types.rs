//! Turns IR types into member trees, keeping the offsets that `dx.Padding` and `dx.Layout` state.

use std::sync::Arc;

use dxlens_ir::{self as ir, Module, StructType, TargetType, TypeId};
use dxlens_reflect::{Array, Member, Scalar, Type};
use rustc_hash::{FxHashMap, FxHashSet};

const ROW: u64 = 16;

/// A type, and its size where the IR states it.
type Sized = (Type, Option<u64>);

pub fn target<'a>(module: &'a Module, ty: TypeId, name: &str) -> Option<&'a TargetType> {
    module[ty].as_target().filter(|target| &module[target.name] == name)
}

pub fn padding(module: &Module, ty: TypeId) -> Option<u64> {
    target(module, ty, "dx.Padding")?.ints.first().copied().map(u64::from)
}

/// A struct's name in HLSL.
pub fn source_name(ir_name: &str) -> String {
    let name = ["struct.", "class."].iter().find_map(|prefix| ir_name.strip_prefix(prefix)).unwrap_or(ir_name);
    let name = name.rsplit_once('.').filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(name, |(stem, _)| stem);
    let name = name.replace("__cblayout_", "");
    if name == "anon" { String::new() } else { name }
}

pub struct Converter<'a> {
    module: &'a Module,
    done: FxHashMap<(TypeId, bool), Sized>,
    /// Every type that was converted.
    pub seen: FxHashSet<TypeId>,
}

impl<'a> Converter<'a> {
    pub fn new(module: &'a Module) -> Self {
        Converter { module, done: FxHashMap::default(), seen: FxHashSet::default() }
    }

    /// The content of a cbuffer. Only a packed struct spells out its own padding.
    pub fn cbuffer(&mut self, id: TypeId) -> Sized {
        self.convert(id, self.module[id].as_struct().is_some_and(|structure| structure.packed))
    }

    /// With `is_padded`, fields and elements lie end to end; otherwise the buffer's rules place them.
    pub fn convert(&mut self, id: TypeId, is_padded: bool) -> Sized {
        if let Some(done) = self.done.get(&(id, is_padded)) {
            return done.clone();
        }
        let module = self.module;
        let sized = match (&module[id], self.scalar(module.scalar_type(id))) {
            (ir::Type::Vector { len, .. }, Some(scalar)) => {
                (Type::Vector(scalar, *len), Some(scalar.size() * u64::from(*len)))
            }
            (_, Some(scalar)) => (Type::Scalar(scalar), Some(scalar.size())),
            (&ir::Type::Array { len, element }, _) => {
                let (element, gap) = self.padded_element(element).filter(|_| is_padded).unwrap_or((element, 0));
                self.array(element, len, gap, is_padded)
            }
            (ir::Type::Struct(structure), _) if !structure.opaque => match self.split_array(structure) {
                Some((element, len, gap)) => self.array(element, len, gap, true),
                None => self.structure(structure, is_padded && structure.packed, None),
            },
            _ => self.explicit_layout(id).unwrap_or_else(|| (Type::Unknown(ir::type_name(module, id).into()), None)),
        };
        self.seen.insert(id);
        self.done.insert((id, is_padded), sized.clone());
        sized
    }

    /// IR does not say whether an integer has a sign.
    fn scalar(&self, id: TypeId) -> Option<Scalar> {
        Some(match self.module[id] {
            ir::Type::Half => Scalar::Half,
            ir::Type::Float => Scalar::Float,
            ir::Type::Double => Scalar::Double,
            ir::Type::Int(1) => Scalar::Bool,
            ir::Type::Int(8) => Scalar::Int8,
            ir::Type::Int(16) => Scalar::Int16,
            ir::Type::Int(32) => Scalar::Int,
            ir::Type::Int(64) => Scalar::Int64,
            _ => return None,
        })
    }

    /// The element and the gap of `<{ E, padding }>`.
    fn padded_element(&self, id: TypeId) -> Option<(TypeId, u64)> {
        let structure = self.module[id].as_struct().filter(|structure| structure.name.is_none())?;
        let &[element, gap] = &structure.fields[..] else { return None };
        Some((element, padding(self.module, gap)?))
    }

    /// The element, count and gap of `<{ [N x <{ E, padding }>], E }>`.
    fn split_array(&self, structure: &StructType) -> Option<(TypeId, u64, u64)> {
        let (None, &[others, last]) = (structure.name, &structure.fields[..]) else { return None };
        let ir::Type::Array { len, element } = self.module[others] else { return None };
        let (element, gap) = self.padded_element(element)?;
        (element == last).then_some((element, len.checked_add(1)?, gap))
    }

    fn array(&mut self, element: TypeId, count: u64, gap: u64, is_padded: bool) -> Sized {
        let (element, element_size) = self.convert(element, is_padded);
        let element_size = element_size.filter(|_| is_padded);
        let stride = element_size.and_then(|size| size.checked_add(gap));
        let size = stride.and_then(|stride| stride.checked_mul(count)).map(|size| size.saturating_sub(gap));
        // One element states no stride.
        let stride = stride.filter(|_| count > 1);
        (Type::Array(Arc::new(Array { element, count: Some(count), stride, element_size })), size)
    }

    /// `target("dx.Layout", T, size, offsets...)`
    fn explicit_layout(&mut self, id: TypeId) -> Option<Sized> {
        let layout = target(self.module, id, "dx.Layout")?;
        let (&inner, (&size, offsets)) = layout.types.first().zip(layout.ints.split_first())?;
        self.seen.insert(inner);
        Some((self.structure(self.module[inner].as_struct()?, false, Some(offsets)).0, Some(size.into())))
    }

    fn structure(&mut self, structure: &StructType, is_padded: bool, offsets: Option<&[u32]>) -> Sized {
        let mut members = Vec::new();
        let mut end = is_padded.then_some(0u64);
        for &field in &structure.fields {
            if let Some(gap) = padding(self.module, field) {
                end = end.and_then(|end| end.checked_add(gap));
                continue;
            }
            let (ty, size) = self.convert(field, is_padded);
            // Some releases of Clang leave out the padding after a struct that ends in a 3-vector.
            let alignment = if matches!(ty, Type::Struct(_) | Type::Array(_)) { ROW } else { 1 };
            let offset = match offsets {
                Some(offsets) => offsets.get(members.len()).copied().map(u64::from),
                None => end.and_then(|end| end.checked_next_multiple_of(alignment)),
            };
            let member = Member::new(format!("field{}", members.len()), structure.span, ty);
            let member = Member { offset, size: size.filter(|_| offset.is_some()), ..member };
            end = member.end().filter(|_| is_padded);
            members.push(member);
        }
        let name = structure.name.map(|name| source_name(&self.module[name])).unwrap_or_default();
        (Type::structure(name, structure.span, members), end)
    }
}
