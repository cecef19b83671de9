//! Writes the variables that stay in memory, each as a flat array.

use super::code::Writer;
use crate::scalar::*;
use dxlens_ir::{self as ir, Align, Flags, Linkage, TypeId};

const GROUP_SHARED: u32 = 3;

impl Writer<'_, '_> {
    /// The element that the object is stored in, and how many of them it has.
    pub(super) fn storage(&mut self, object: ObjectId) -> (TypeId, u64, Align) {
        let object = &self.program.objects[object];
        let (element, unit) = object.storage.unwrap_or((I32, 4));
        let element = self.program.legal(element);
        let ty = super::scalar_type(self.ir.module, element).unwrap_or(TypeId::I32);
        (ty, object.size.div_ceil(unit.into()).max(1), Align::new(element.bytes().max(4).into()))
    }

    pub(super) fn allocate_locals(&mut self) {
        for (_, _, inst) in self.function.listed().filter(|(_, _, inst)| inst.op == Op::Index) {
            let Value::Object(object) = inst.args[0] else { continue };
            if self.program.objects[object].kind == ObjectKind::Local && !self.arrays.contains_key(&object) {
                let (element, length, align) = self.storage(object);
                let array = self.ir.module.array_type(element, length);
                self.ir.span = self.program.objects[object].span;
                self.arrays.insert(object, self.ir.alloca(array, align));
            }
        }
    }

    pub(super) fn index(&mut self, inst: &Inst) -> Option<ir::Value> {
        let (Value::Object(object), index) = (inst.args[0], self.value(inst.args[1].defined())?) else { return None };
        let base = self
            .arrays
            .get(&object)
            .copied()
            .or(self.output.globals[object])
            .unwrap_or_else(|| self.add_global(object));
        let (source, zero) = (self.ir.module[self.ir.type_of(base)].pointee()?, self.ir.module.const_i32(0));
        let operands: &[_] = if self.ir.module[source].is_aggregate() { &[base, zero, index] } else { &[base, index] };
        Some(self.ir.infer(ir::Op::Gep { source }, Flags::NONE, operands))
    }

    fn add_global(&mut self, id: ObjectId) -> ir::Value {
        let (element, length, align) = self.storage(id);
        let (object, module) = (&self.program.objects[id], &mut *self.ir.module);
        let value_type = module.array_type(element, length);
        let is_shared = object.kind == ObjectKind::Shared;
        let initializer = if is_shared {
            module.const_undef(value_type)
        } else if object.initial.is_empty() {
            module.const_zero(value_type)
        } else {
            let (ty, unit) = object.storage.unwrap_or((I32, 4));
            let bits = |index: u64| object.initial_value((index * u64::from(unit)) as i64, ty).bits().unwrap_or(0);
            let elements: Vec<_> = (0..length).map(|index| module.const_bits(element, bits(index))).collect();
            module.const_aggregate(value_type, &elements)
        };
        let (space, linkage) = if is_shared { (GROUP_SHARED, Linkage::External) } else { (0, Linkage::Internal) };
        let name = module.intern(&object.name);
        let symbol = ir::Symbol { name, value_type, space, linkage, align, span: object.span, ..ir::Symbol::default() };
        let constant = object.kind == ObjectKind::ReadOnly;
        let global =
            module.add_global(ir::Global { symbol, constant, initializer: Some(initializer), ..Default::default() });
        *self.output.globals[id].insert(ir::Value::Global(global))
    }
}
