//! The LLVM side of functions: their heads, instructions, types and control flow.

pub(crate) mod attachments;
pub(crate) mod flow;
pub(crate) mod functions;
pub(crate) mod instructions;
pub(crate) mod memory;
pub(crate) mod types;
