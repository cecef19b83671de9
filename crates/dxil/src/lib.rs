//! DXIL within an LLVM module: its `dx.*` metadata and `dx.op` calls, the flags and container parts that follow from
//! them, the listing, and reflection.
//!
//! It does not judge a module, which is the validator's job, and it does not know how parts are laid out in bytes.

mod analysis;
mod assemble;
mod emit;
mod explain;
pub mod frontend;
pub mod interface;
pub mod listing;
pub mod metadata;
mod open;
pub mod ops;
pub mod parts;
mod shader;
pub mod view_id;

pub use analysis::{Analysis, Needs, ShaderFlags};
pub use assemble::{Extras, assemble};
pub use emit::emit;
pub use explain::{Explanation, explain};
pub use metadata::DxilMetadata;
pub use open::open;
pub use ops::{OpCall, ResourceProperties};
pub use shader::{Programs, Shader};

/// Every rule that this crate reports.
pub fn rules() -> impl Iterator<Item = &'static dxlens_base::Rule> {
    frontend::RULES.iter().copied()
}
