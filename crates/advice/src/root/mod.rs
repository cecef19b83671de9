//! Root signatures beside their shaders: what feeds what, a proposal for given bindings, and C++ for D3D12.

mod cpp;
mod generate;
mod map;

pub use cpp::root_signature_cpp;
pub(crate) use generate::RULES;
pub use generate::generate_root_signature;
pub use map::{Feed, MappedParameter, MappedSlot, RootMap, root_map};
