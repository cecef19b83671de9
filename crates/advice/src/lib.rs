//! Lints, stage linkage, host structs and layout suggestions for shaders.
//!
//! Everything here works on an [`Interface`](dxlens_reflect::Interface) whose buffers are laid out, and must not
//! know whether HLSL, IR or a container gave it.

mod compare;
mod diff;
mod link;
mod lint;
mod mirror;
mod reorder;
mod root;

pub use compare::{COLUMNS, ComparedMember, Comparison, compare};
pub use diff::{Change, diff};
pub use link::{LinkRow, Linkage, Port, link};
pub use lint::lint;
pub use mirror::{Language, mirror};
pub use reorder::{Reordering, reorder};
pub use root::{Feed, MappedParameter, MappedSlot, RootMap, generate_root_signature, root_map, root_signature_cpp};

/// Every rule that this crate checks.
pub fn rules() -> impl Iterator<Item = &'static dxlens_base::Rule> {
    [lint::RULES, link::RULES, mirror::RULES, root::RULES].into_iter().flatten().copied()
}
