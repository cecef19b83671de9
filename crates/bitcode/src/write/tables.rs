//! The tables of attributes and of types.

use super::*;
use crate::codes::{attribute, ty};

/// The types that LLVM 3.7 lacks.
pub fn is_written_as_byte_pointer(ty: &Type) -> bool {
    matches!(ty, Type::Ptr { pointee: None, .. } | Type::Target(_) | Type::Token)
}

impl Writer<'_> {
    pub(super) fn attributes(&mut self) {
        let (module, mut groups, mut lists) = (self.module, rustc_hash::FxHashMap::default(), Vec::new());
        for id in std::mem::take(&mut self.numbers.attributes) {
            let Attributes { function, result, parameters } = &module[id];
            let sets = (0..).zip([result].into_iter().chain(parameters)).chain([(u32::MAX, function)]);
            let mut list = Vec::new();
            for (place, set) in sets.filter(|(_, set)| !set.is_empty()) {
                let next = groups.len() as u64 + 1;
                list.push(*groups.entry((place, set)).or_insert_with(|| {
                    self.ensure_open(block::PARAMATTR_GROUP);
                    self.record.extend([next, place.into()]);
                    set.iter().for_each(|&attribute| self.push_attribute(attribute));
                    self.emit(attribute::GROUP_ENTRY, Span::NONE);
                    next
                }));
            }
            lists.push(list);
        }
        self.leave_if_open(block::PARAMATTR_GROUP);
        for list in lists {
            self.ensure_open(block::PARAMATTR);
            self.emit_numbers(attribute::ENTRY, &list);
        }
        self.leave_if_open(block::PARAMATTR);
    }

    fn push_attribute(&mut self, attribute: Attribute) {
        let code = DXC_ATTRIBUTES.iter().find(|entry| Some(entry.0) == attribute.keyword()).map(|entry| entry.1.into());
        match (attribute, code) {
            (Attribute::String(key, value), _) => {
                self.push(if value.is_empty() { 3u8 } else { 4 });
                for text in [key].into_iter().chain((!value.is_empty()).then_some(value)) {
                    // A zero ends the string, as it does for LLVM.
                    self.push_bytes(self.module.bytes(text).split(|&byte| byte == 0).next().unwrap_or_default());
                    self.push(0u8);
                }
            }
            (Attribute::Int(_, number), Some(code)) => self.record.extend([1, code, number]),
            (_, Some(code)) => self.record.extend([0, code]),
            _ => {}
        }
    }

    pub(super) fn types(&mut self) {
        self.enter(block::TYPE);
        self.emit_numbers(ty::NUMENTRY, &[self.numbers.types.len() as u64]);
        for id in std::mem::take(&mut self.numbers.types) {
            let ty = &self.module[id];
            let code = self.type_record(ty);
            self.emit(code, ty.as_struct().map_or(Span::NONE, |ty| ty.span));
        }
        self.leave();
    }

    /// Pushes a type's operands and returns its code.
    fn type_record(&mut self, own: &Type) -> u32 {
        if let Some(StructType { name: Some(name), span, .. }) =
            own.as_struct().filter(|ty| ty.name != Some(StrId::EMPTY))
        {
            self.push_string(*name);
            self.emit(ty::STRUCT_NAME, *span);
        }
        let (code, first): (u32, Option<u64>) = match own {
            Type::Void => (ty::VOID, None),
            Type::Label => (ty::LABEL, None),
            Type::Metadata => (ty::METADATA, None),
            Type::Half => (ty::HALF, None),
            Type::Float => (ty::FLOAT, None),
            Type::Double => (ty::DOUBLE, None),
            Type::Foreign(foreign) => (*foreign as u32, None),
            Type::Int(bits) => (ty::INTEGER, Some((*bits).into())),
            Type::Array { len, .. } => (ty::ARRAY, Some(*len)),
            Type::Vector { len, .. } => (ty::VECTOR, Some((*len).into())),
            Type::Function(function) => (ty::FUNCTION, Some(function.variadic.into())),
            Type::Struct(body) if body.opaque => (ty::OPAQUE, Some(0)),
            Type::Struct(body) if body.name.is_some() => (ty::STRUCT_NAMED, Some(body.packed.into())),
            Type::Struct(body) => (ty::STRUCT_ANON, Some(body.packed.into())),
            Type::Ptr { .. } | Type::Target(_) | Type::Token => {
                self.push_type(own.pointee().unwrap_or(TypeId::I8));
                self.push(own.address_space().unwrap_or(0));
                return ty::POINTER;
            }
        };
        self.record.extend(first);
        own.children().for_each(|child| self.push_type(child));
        code
    }
}
