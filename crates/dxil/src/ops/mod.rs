//! Calls of `dx.op.*` functions: recognising them, declaring them, and following handles to their resources.

mod barrier;
mod declare;
mod handles;
mod properties;

pub use declare::{declare, function_name, has_function_type, is_overload_legal, named_type, overloads_of};
pub use handles::{Handles, ResourceIndex};
pub use properties::ResourceProperties;

use dxlens_ir::{self as ir, Body, FunctionId, InstId, Module, Value};
use dxlens_spec::SignatureKind;
use dxlens_spec::opcode::{FUNCTION_PREFIX, Op};

/// The address space of group-shared memory.
pub const GROUP_SHARED_SPACE: u32 = 3;

/// Whether a function's name starts with `dx.op.`.
#[inline]
pub fn is_op_function(module: &Module, function: FunctionId) -> bool {
    module.function_name(function).starts_with(FUNCTION_PREFIX)
}

/// A call with a known opcode. The number and types of its arguments may still be wrong.
#[derive(Clone, Copy, Debug)]
pub struct OpCall<'a> {
    pub op: Op,
    pub inst: InstId,
    pub function: FunctionId,
    /// The opcode comes first.
    pub arguments: &'a [Value],
}

impl<'a> OpCall<'a> {
    /// The call that `inst` is, if it is one.
    #[inline]
    pub fn at(module: &Module, body: &'a Body, inst: InstId) -> Option<OpCall<'a>> {
        let (ir::Op::Call(_), [Value::Function(function), arguments @ ..]) = (body[inst].op, body.operands(inst))
        else {
            return None;
        };
        let op = Op::from_number(u32::try_from(module.int(*arguments.first()?)?).ok()?)?;
        is_op_function(module, *function).then_some(OpCall { op, inst, function: *function, arguments })
    }

    /// The argument at `index`, the opcode being at 0.
    #[inline]
    pub fn argument(&self, index: usize) -> Option<Value> {
        self.arguments.get(index).copied()
    }

    /// The signature whose element the call names with its first argument. Row and column follow that.
    pub fn signature(&self) -> Option<SignatureKind> {
        Some(match self.op {
            Op::LoadInput | Op::EvalSnapped | Op::EvalSampleIndex | Op::EvalCentroid | Op::AttributeAtVertex => {
                SignatureKind::Input
            }
            Op::StoreOutput | Op::StoreVertexOutput => SignatureKind::Output,
            Op::LoadPatchConstant | Op::StorePatchConstant | Op::StorePrimitiveOutput => SignatureKind::PatchConstant,
            _ => return None,
        })
    }

    /// The argument at `index`, if it is a constant integer.
    #[inline]
    pub fn int(&self, module: &Module, index: usize) -> Option<u64> {
        module.int(self.argument(index)?)
    }
}
