//! A shader's interface: layouts, bindings, signatures and root signatures.
//!
//! HLSL, IR and containers each produce an [`Interface`]. This crate must not know which, nor any byte format.
//! What is unknown is `None`; bad values, duplicates and order survive.

mod buffer;
mod interface;
pub mod layout;
mod resource;
pub mod root;
pub mod signature;
mod types;

pub use buffer::{BitField, Buffer, BufferKind, Member, PackOffset};
pub use interface::{Entry, IgnoredRegister, Interface, NamedRootSignature};
pub use resource::{Assignment, Binding, Count, EntryRegister, Resource};
pub use root::RootSignature;
pub use signature::{Location, SignatureElement, Signatures};
pub use types::{Array, Matrix, Scalar, Struct, Type};

/// Every rule that this crate checks.
pub fn rules() -> impl Iterator<Item = &'static dxlens_base::Rule> {
    [layout::RULES].into_iter().chain(root::RULES).flatten().copied()
}
