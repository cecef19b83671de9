//! DXIL within an LLVM module: its `dx.*` metadata and `dx.op` calls, the flags and container parts that follow from
//! them, the listing, and reflection.
//!
//! It does not judge a module, which is the validator's job, and it does not know how parts are laid out in bytes.

mod analysis;
mod emit;
mod explain;
pub mod frontend;
pub mod interface;
pub mod listing;
pub mod metadata;
pub mod parts;
mod shader;
pub mod ops;
pub mod view_id;

pub use analysis::{Analysis, Needs, ShaderFlags};
pub use emit::emit;
pub use metadata::DxilMetadata;
pub use ops::{OpCall, ResourceProperties};
pub use explain::{Explanation, explain};
pub use shader::{Programs, Shader};

/// Every rule that this crate reports.
pub fn rules() -> impl Iterator<Item = &'static dxlens_base::Rule> {
    frontend::RULES.iter().copied()
}
