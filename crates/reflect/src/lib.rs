//! A shader's interface: layouts, bindings, signatures and root signatures.
//!
//! HLSL, IR and containers each produce an [`Interface`]. This crate must not know which, nor any byte format.
//! What is unknown is `None`; bad values, duplicates and order survive.

mod buffer;
mod interface;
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
