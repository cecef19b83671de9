//! Calls of functions and of intrinsics.

use super::*;
use crate::rules::{CALL, INTRINSIC};

impl Importer<'_, '_> {
    pub(super) fn call(&mut self, id: ir::InstId, function_type: TypeId, types: &[Ty]) -> Option<Values> {
        let Some(callee) = self.body.callee(id) else { return self.fail(&CALL, "DXIL has no indirect calls") };
        let (function, name) = (&self.module[callee], self.module.function_name(callee));
        if let Some(name) = name.strip_prefix("llvm.") {
            return self.call_intrinsic(id, callee, name, types);
        }
        let args = self.concatenate(self.body.call_arguments(id))?;
        if function.symbol.value_type != function_type || self.module[function_type].as_function()?.variadic {
            return self.fail(&CALL, &format!("the call does not have the type of `{name}`"));
        }
        if function.is_declaration() && !self.b.program.target.is_library() {
            return self
                .fail(&CALL, &format!("`{name}` is not defined, and only a library may leave that to a linker"));
        }
        let result = self.b.push(Op::Call(callee), Ty::Tuple, &args);
        Some(self.b.parts(result, types))
    }

    fn call_intrinsic(&mut self, id: ir::InstId, callee: ir::FunctionId, name: &str, types: &[Ty]) -> Option<Values> {
        let Some(intrinsic) = self.symbols.intrinsics[callee].or_else(|| intrinsics::find(name)) else {
            return self.fail(&INTRINSIC, &format!("`llvm.{name}` is no intrinsic that DXIL can express"));
        };
        self.symbols.intrinsics[callee] = Some(intrinsic);
        let values = self.intrinsic(intrinsic, id, types);
        let values = values.filter(|values| values.iter().map(|&value| self.b.ty(value)).eq(types.iter().copied()));
        values.or_else(|| {
            self.fail(&INTRINSIC, &format!("`llvm.{name}` does not take these arguments or give this result"))
        })
    }
}

impl Builder<'_, '_> {
    pub(super) fn parts(&mut self, tuple: Value, types: &[Ty]) -> Values {
        (0..).zip(types).map(|(index, &ty)| self.part(tuple, index, ty)).collect()
    }
}
