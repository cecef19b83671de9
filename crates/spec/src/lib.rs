//! The facts of DXIL: opcodes, shader models, enums and semantics.
//!
//! It holds numbers, names and tables only: it reads no input and reports nothing.

mod component;
mod features;
mod model;
pub mod opcode;
mod open;
mod resource;
mod root;
mod semantic;
mod sig_point;
mod stage;

pub use component::ComponentType;
pub use features::FeatureFlags;
pub use model::{ShaderKind, ShaderModel, Version};
pub use open::{Name, Names};
pub use resource::{ResourceClass, ResourceKind, SamplerFeedbackType, SamplerKind};
pub use root::{
    AddressMode, BorderColor, ComparisonFunc, DescriptorRangeFlags, DescriptorRangeType, Filter, RootDescriptorFlags,
    RootFlags, RootParameterType, RootVersion, ShaderVisibility, StaticSamplerFlags,
};
pub use semantic::{InterpolationMode, SemanticKind, split_semantic};
pub use sig_point::{Interpretation, PackingKind, SigPoint, SignatureKind};
pub use stage::{
    HitGroupType, InputPrimitive, MeshOutputTopology, NodeIoFlags, NodeLaunchType, PrimitiveTopology, SubobjectKind,
    TessellatorDomain, TessellatorOutputPrimitive, TessellatorPartitioning,
};
