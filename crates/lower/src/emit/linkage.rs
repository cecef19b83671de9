//! The parameters and results of a library's functions, which keep their vectors and structs.

use super::code::{Operands, Writer};
use crate::pipeline::Root;
use crate::rules::UNSUPPORTED;
use crate::scalar::*;
use dxlens_ir::{self as ir, Flags, Type, TypeId};

impl Writer<'_, '_> {
    /// A type of the source that can cross a library's boundary.
    fn passed_type(&mut self, ty: TypeId) -> Option<TypeId> {
        let facts = self.program.layout.of(ty);
        if facts.has_opaque || facts.is_unsupported || (facts.count == 0 && ty != TypeId::VOID) {
            let ty = ir::type_name(self.program.source, ty);
            return self.fail(&UNSUPPORTED, &format!("`{ty}` cannot be passed between the functions of libraries"));
        }
        Some(self.output.copy_type(self.program, self.ir.module, ty))
    }

    pub(super) fn receive_parameters(&mut self, root: &Root) -> Option<()> {
        let source = self.program.source;
        let mut pointees = root.pointees.iter().peekable();
        for (position, argument) in (0..).zip(&source[root.source].body.arguments) {
            let value = ir::Value::Arg(position);
            let ty = if let Some(space) = source[argument.ty].address_space() {
                let pointee = pointees.next_if(|pointee| pointee.0 as usize == self.parameters.len());
                self.arrays.extend(pointee.map(|pointee| (pointee.1, value)));
                let (element, length) =
                    pointee.map(|pointee| self.storage(pointee.1)).map_or((TypeId::I32, 1), |it| (it.0, it.1));
                let whole = if length == 1 { element } else { self.ir.module.array_type(element, length) };
                self.ir.module.pointer_type(whole, space)
            } else {
                self.passed_type(argument.ty)?
            };
            self.ir.body.arguments.push(ir::Argument { ty, span: argument.span, ..Default::default() });
            let mut scalars = std::mem::take(&mut self.parameters);
            self.take_apart(value, &mut scalars);
            self.parameters = scalars;
        }
        Some(())
    }

    pub(super) fn result_type(&mut self, function: ir::FunctionId) -> Option<TypeId> {
        self.passed_type(self.program.source.return_type(function))
    }

    pub(super) fn give_result(&mut self, inst: &Inst, root: &Root) -> Option<ir::Value> {
        let ty = self.result_type(root.source)?;
        let result = if ty == TypeId::VOID { None } else { Some(self.pass(ty, &mut inst.args.iter())?) };
        Some(self.ir.ret(result))
    }

    pub(super) fn call_external(&mut self, id: InstId, callee: ir::FunctionId) -> Option<ir::Value> {
        let (source, mut scalars) = (self.program.source, self.function.insts[id].args.iter());
        let types = source[callee].body.arguments.iter().map(|argument| self.passed_type(argument.ty));
        let (types, result) = (types.collect::<Option<Vec<_>>>()?, self.result_type(callee)?);
        let args = types.iter().map(|&ty| self.pass(ty, &mut scalars)).collect::<Option<Operands>>()?;
        let ty = self.ir.module.function_type(result, &types);
        let function = self.ir.module.declare_function(source.function_name(callee), ty, ir::AttributesId::NONE);
        self.ir.module[function].symbol.span = source[callee].symbol.span;
        let (call, mut results) = (self.ir.call(function, &args), Vec::new());
        self.take_apart(call, &mut results);
        self.results.insert(id, results);
        Some(call)
    }

    fn take_apart(&mut self, value: ir::Value, scalars: &mut Vec<ir::Value>) {
        let ty = self.ir.type_of(value);
        let Some(count) = self.ir.module[ty].element_count() else { return scalars.push(value) };
        for index in 0..count as u32 {
            let part = if self.ir.module[ty].is_vector() {
                let index = self.ir.module.const_i32(index);
                self.ir.infer(ir::Op::ExtractElement, Flags::NONE, &[value, index])
            } else {
                self.ir.extract_value(value, index)
            };
            if self.program.spend(1, self.ir.span) {
                self.take_apart(part, scalars);
            } else {
                return;
            }
        }
    }

    /// Puts a value together from the next scalars.
    fn pass(&mut self, ty: TypeId, scalars: &mut std::slice::Iter<Value>) -> Option<ir::Value> {
        let Some(count) = self.ir.module[ty].element_count() else { return self.value(scalars.next()?.defined()) };
        let mut whole = self.ir.module.const_undef(ty);
        for index in 0..count {
            self.program.spend(1, self.ir.span).then_some(())?;
            let part = self.pass(self.ir.module[ty].element(index)?, scalars)?;
            let (op, index) = match self.ir.module[ty] {
                Type::Vector { .. } => (ir::Op::InsertElement, self.ir.module.const_i32(index as u32)),
                _ => (ir::Op::InsertValue, ir::Value::Index(index as u32)),
            };
            whole = self.ir.infer(op, Flags::NONE, &[whole, part, index]);
        }
        Some(whole)
    }
}
