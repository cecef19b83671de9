//! Writes the records of resources, and the calls that make their handles.

use super::code::{Operands, Writer};
use super::{Output, new_struct};
use crate::rules::INTRINSIC;
use crate::scalar::*;
use dxlens_dxil::metadata::Resource as Record;
use dxlens_dxil::{ResourceProperties, ops};
use dxlens_ir::{self as ir, Align, Flags, Module, TypeId};
use dxlens_spec::{ComponentType, ResourceClass, ResourceKind, SamplerFeedbackType, SamplerKind};

impl Output {
    pub(super) fn record(&mut self, program: &Program, module: &mut Module, id: ResourceId) -> &mut Record {
        let record = self.records[id].take().unwrap_or_else(|| self.new_record(program, module, id));
        self.records[id].insert(record)
    }

    fn new_record(&mut self, program: &Program, module: &mut Module, id: ResourceId) -> Record {
        let (resource, shape) = (&program.resources[id], program.resources[id].shape);
        let class = self.class_type(program, module, id);
        let length = if resource.count == u32::MAX { 0 } else { resource.count };
        let ty = if resource.count == 1 { class } else { module.array_type(class, length.into()) };
        let detail_if = |condition: bool| if condition { shape.detail } else { 0 };
        let size_if = |condition: bool| shape.size.filter(|_| condition).unwrap_or(0);
        Record {
            class: shape.class,
            id: resource.id,
            ty,
            name: resource.name.clone(),
            space: resource.space,
            lower_bound: resource.register,
            range_size: resource.count,
            kind: shape.kind,
            sample_count: detail_if(shape.kind.is_multisampled()),
            element_type: shape.component.unwrap_or(ComponentType::Invalid),
            stride: size_if(shape.kind == ResourceKind::StructuredBuffer),
            size: size_if(shape.class == ResourceClass::CBuffer),
            sampler_kind: SamplerKind(detail_if(shape.class == ResourceClass::Sampler)),
            feedback: SamplerFeedbackType(detail_if(shape.kind.is_feedback())),
            has_counter: resource.counter_step.is_some(),
            rasterizer_ordered: shape.rasterizer_ordered,
            has_atomic64_use: resource.has_64_bit_atomics,
            span: resource.span,
            ..Record::default()
        }
    }

    /// The struct that stands for the resource's class in HLSL, or for a constant buffer's contents.
    fn class_type(&mut self, program: &Program, module: &mut Module, id: ResourceId) -> TypeId {
        let shape = program.resources[id].shape;
        let contents = shape.contents.map(|contents| self.copy_type(program, module, contents));
        if let Some(contents) =
            contents.filter(|&ty| shape.kind == ResourceKind::CBuffer && module.struct_name(ty).is_some())
        {
            return contents;
        }
        let key = (shape.class, shape.kind, contents);
        *self.classes.entry(key).or_insert_with(|| {
            let access = if shape.class == ResourceClass::UAV { "RW" } else { "" };
            let name = format!("class.{access}{}", shape.kind.name().unwrap_or_default());
            new_struct(module, &name, vec![contents.unwrap_or(TypeId::I32)], false)
        })
    }
}

impl Writer<'_, '_> {
    pub(super) fn call(&mut self, op: DxOp, overload: TypeId, args: &[ir::Value]) -> Option<ir::Value> {
        let (module, native_16_bit) = (&mut *self.ir.module, self.program.target.native_16_bit);
        let function = *self
            .output
            .operations
            .entry((op, overload))
            .or_insert_with(|| ops::declare(module, op, &[overload], native_16_bit));
        let mut operands = Operands::from(args);
        operands.insert(0, module.const_i32(op.number()));
        let parameters = self.ir.module[function].body.arguments.iter().map(|parameter| parameter.ty);
        if !parameters.eq(operands.iter().map(|&operand| self.ir.type_of(operand))) {
            return self.fail(&INTRINSIC, &format!("DXIL's {} does not take these arguments", op.name()));
        }
        Some(self.ir.call(function, &operands))
    }

    /// `index` counts from the start of the resource's range.
    pub(super) fn handle(&mut self, id: ResourceId, index: Value, non_uniform: ir::Value) -> Option<ir::Value> {
        let (model, is_heap) = (self.program.target.model, self.program.resources[id].binding == Binding::Heap);
        let position = self.value(index.defined())?;
        let module = &mut *self.ir.module;
        let record = self.output.record(self.program, module, id);
        let (properties, class) = (ResourceProperties::of(module, record), module.const_i8(record.class.0 as u8));
        let [first, last, space, number] =
            [record.lower_bound, record.upper_bound(), record.space, record.id].map(|n| module.const_i32(n));
        let lower_bound = record.lower_bound;
        let handle = if is_heap {
            let is_sampler = module.const_bool(record.class == ResourceClass::Sampler);
            self.operation(DxOp::CreateHandleFromHeap, Ty::Void, &[position, is_sampler, non_uniform])?
        } else if self.program.target.is_library() {
            let symbol = global_of(module, record);
            self.library_handle(symbol, position, non_uniform)?
        } else {
            let register = match index.defined().bits() {
                Some(index) => module.const_i32(lower_bound.wrapping_add(index as u32)),
                None if lower_bound == 0 => position,
                None => self.ir.binary(BinaryOp::Add, Flags::NONE, position, first),
            };
            if model.at_least(6, 6) {
                let ty = ops::named_type(self.ir.module, "ResBind");
                let binding = self.ir.module.const_aggregate(ty, &[first, last, space, class]);
                self.call(DxOp::CreateHandleFromBinding, TypeId::VOID, &[binding, register, non_uniform])?
            } else {
                self.call(DxOp::CreateHandle, TypeId::VOID, &[class, number, register, non_uniform])?
            }
        };
        if !model.at_least(6, 6) {
            return Some(handle);
        }
        let properties = properties.constant(self.ir.module);
        self.call(DxOp::AnnotateHandle, TypeId::VOID, &[handle, properties])
    }

    /// A library reads its resources from globals, which a linker binds.
    fn library_handle(
        &mut self,
        mut pointer: ir::Value,
        index: ir::Value,
        non_uniform: ir::Value,
    ) -> Option<ir::Value> {
        let mut ty = self.ir.module.symbol(pointer)?.value_type;
        if let ir::Type::Array { element, .. } = self.ir.module[ty] {
            let zero = self.ir.module.const_i32(0);
            pointer = self.ir.infer(ir::Op::Gep { source: ty }, Flags::NONE, &[pointer, zero, index]);
            ty = element;
            if !self.ir.module.is_zero(non_uniform) {
                let (kind, one) = (self.ir.module.intern("dx.nonuniform"), self.ir.module.new_md_i32(1));
                let node = self.ir.module.tuple(&[one]);
                self.ir.body.attachments_mut(pointer.as_inst()?).push(ir::Attachment { kind, node });
            }
        }
        let resource = self.ir.load(ty, pointer, Align::new(4));
        self.call(DxOp::CreateHandleForLib, ty, &[resource])
    }
}

/// Made at the first use, as the validator refuses a global that has none.
fn global_of(module: &mut Module, record: &mut Record) -> ir::Value {
    *record.symbol.get_or_insert_with(|| {
        let (name, value_type, span) = (module.intern(&record.name), record.ty, record.span);
        let symbol = ir::Symbol { name, value_type, align: Align::new(4), span, ..Default::default() };
        ir::Value::Global(module.add_global(ir::Global { symbol, constant: true, ..Default::default() }))
    })
}
