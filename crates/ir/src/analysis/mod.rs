//! Facts derived from a module.

mod cfg;
mod dominators;
mod layout;
mod merging;
mod typing;

pub use cfg::*;
pub use dominators::*;
pub use layout::*;
pub use merging::*;
