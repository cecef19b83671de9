//! Calls of DXIL operations.

pub(crate) mod barriers;
pub(crate) mod buffers;
pub(crate) mod declarations;
pub(crate) mod handles;
pub(crate) mod inputs;
pub(crate) mod mesh;
pub(crate) mod nodes;
pub(crate) mod operations;
pub(crate) mod rays;
pub(crate) mod textures;

use dxlens_ir::{FunctionId, InstId, Module, Value};
use dxlens_spec::ShaderKind;
use dxlens_spec::opcode::Op;

use crate::findings::At;

/// A call whose opcode is known and whose arguments have the right types.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub module: &'a Module,
    pub function: FunctionId,
    pub inst: InstId,
    pub callee: FunctionId,
    pub op: Op,
    /// The stage that the function runs in; `Library` for a function that any stage may call.
    pub stage: ShaderKind,
    /// The opcode comes first.
    pub arguments: &'a [Value],
}

impl Call<'_> {
    pub fn name(&self) -> &'static str {
        self.op.name()
    }

    #[inline]
    pub fn argument(&self, index: usize) -> Value {
        self.arguments.get(index).copied().unwrap_or(Value::Index(0))
    }

    #[inline]
    pub fn int(&self, index: usize) -> Option<u64> {
        self.module.int(self.argument(index))
    }

    #[inline]
    pub fn is_undef(&self, index: usize) -> bool {
        self.module.is_undef(self.argument(index))
    }

    /// The name of a parameter, for messages.
    pub fn parameter(&self, index: usize) -> &'static str {
        self.op.parameters().nth(index - 1).map_or("an argument", |parameter| parameter.name)
    }
}

impl From<&Call<'_>> for At {
    fn from(call: &Call) -> At {
        At::Instruction(call.function, call.inst)
    }
}
