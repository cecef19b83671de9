//! Root signatures 1.0 to 1.2: the model, the HLSL grammar both ways, and the checks.

mod check;
mod convert;
mod coverage;
mod lexer;
mod model;
mod parse;
mod print;
mod sampler;
mod slot;

pub use check::{check, check_as_llvm};
pub use convert::{default_descriptor_flags, default_range_flags};
pub use coverage::{Coverage, check_shader, needs_table};
pub use model::{
    APPEND, DescriptorRange, MAX_COST, Parameter, Payload, RootConstants, RootDescriptor, RootSignature, Spanned,
    StaticSampler, UNBOUNDED,
};
pub use parse::{ParseOptions, Scope, parse};
pub use print::{hlsl_elements, to_hlsl, to_hlsl_macro};
pub use slot::{Origin, Slot, slots};

pub(crate) static RULES: [&[&dxlens_base::Rule]; 4] = [parse::RULES, check::RULES, sampler::RULES, coverage::RULES];

/// The most elements and ranges that are read from a string or from metadata.
pub const MAX_ELEMENTS: usize = 100_000;
