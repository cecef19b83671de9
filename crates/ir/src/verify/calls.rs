//! Calls, and the few LLVM intrinsics that DXC's output can hold.

use super::function::Code;
use super::*;

impl Verifier<'_> {
    /// `following` is the rest of the call's block.
    #[inline]
    pub(super) fn call(&mut self, code: &Code, id: InstId, call: Call, following: &[InstId]) {
        let (body, instruction) = (code.body, &code.body[id]);
        if call.attributes != AttributesId::NONE && self.is_dxc {
            self.attributes(call.attributes, call.function_type, instruction.span);
        }
        match body.callee(id).filter(|callee| self.intrinsics[callee.index()]) {
            Some(callee) if self.is_dxc => self.intrinsic(body, id, callee),
            Some(_) => {}
            None => {
                let has_metadata = body.metadata_operands(id).next().is_some();
                self.require(!has_metadata, instruction.span, "only an intrinsic can take metadata");
            }
        }
        if instruction.flags.contains(Flags::MUST_TAIL) {
            self.must_tail_call(code, id, call, following);
        }
    }

    pub(super) fn invoke(&mut self, body: &Body, id: InstId) {
        let unwind = body.operands(id).last().and_then(|target| target.as_block());
        let mut ops = unwind.iter().flat_map(|&block| &body[block].instructions).map(|&id| body[id].op);
        self.require(
            ops.find(|&op| op != Op::Phi) == Some(Op::LandingPad),
            body[id].span,
            "an invoke must unwind to a landing pad",
        );
    }

    #[cold]
    fn must_tail_call(&mut self, code: &Code, id: InstId, call: Call, following: &[InstId]) {
        let (body, caller) = (code.body, &self.module[code.id]);
        let shape = |ty: TypeId| self.module[ty].children().map(|ty| self.module[ty].address_space().ok_or(ty));
        let is_alike =
            shape(caller.symbol.value_type).eq(shape(call.function_type)) && caller.convention == call.convention;
        self.require(is_alike, body[id].span, "a musttail call must have the type and convention of its caller");
        let returns = |ret: InstId, value| {
            body[ret].op == Op::Ret && body.operands(ret).iter().all(|&own| own == Value::Inst(value))
        };
        let is_last = match *following {
            [ret] => returns(ret, id),
            [cast, ret] => {
                body[cast].op == Op::Cast(CastOp::Bitcast)
                    && body.operands(cast) == [Value::Inst(id)]
                    && returns(ret, cast)
            }
            _ => false,
        };
        self.require(is_last, body[id].span, "a musttail call's result must be returned at once");
    }

    #[inline(never)]
    fn intrinsic(&mut self, body: &Body, id: InstId, callee: FunctionId) {
        let (module, span, arguments) = (self.module, body[id].span, body.call_arguments(id));
        let name = &module.function_name(callee)["llvm.".len()..];
        let types = || arguments.iter().map(|&argument| module.type_of(body, argument));
        let is_byte_pointer = |ty| module[ty] == Type::Ptr { space: 0, pointee: Some(TypeId::I8) };
        let (has_signature, constants) = match (name, name.split('.').next()) {
            ("dbg.declare", _) => (types().eq([TypeId::METADATA; 3]), 0..0),
            ("dbg.value", _) => (types().eq([TypeId::METADATA, TypeId::I64, TypeId::METADATA, TypeId::METADATA]), 0..0),
            ("lifetime.start" | "lifetime.end", _) => (
                arguments.len() == 2 && types().next() == Some(TypeId::I64) && types().skip(1).all(is_byte_pointer),
                0..1,
            ),
            (_, Some("memcpy" | "memmove" | "memset")) => (types().skip(3).eq([TypeId::I32, TypeId::I1]), 3..5),
            _ => return,
        };
        if !has_signature || body[id].ty != TypeId::VOID {
            return self.report(span, format!("llvm.{name} is not declared with the type that LLVM gives it"));
        }
        for index in constants.filter(|&index| module.int(arguments[index]).is_none()) {
            self.report(span, format!("argument {} of llvm.{name} must be a constant", index + 1));
        }
        if name.starts_with("dbg.") {
            self.debug_call(body, id);
        }
    }
}
