//! Root signatures 1.0 to 1.2: the model, the HLSL grammar both ways, and the checks.

mod model;

pub use model::{
    APPEND, DescriptorRange, Parameter, Payload, RootConstants, RootDescriptor, RootSignature, Spanned, StaticSampler,
    UNBOUNDED,
};
