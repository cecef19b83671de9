//! What every dxlens crate shares: spans, the source map, diagnostics, arenas, hashing, limits, links and the text sink.
//!
//! It knows nothing of LLVM, DXIL or HLSL, and does no I/O.

mod arena;
mod diagnostic;
mod hash_index;
pub mod limits;
mod links;
mod rule;
mod sink;
mod source;
mod span;

pub use arena::{Arena, Id, IdMap};
pub use diagnostic::{Diagnostic, Diagnostics, Edit, Note, Place, Severity};
pub use hash_index::{HashIndex, hash_of};
pub use links::{Link, Links};
pub use rule::Rule;
pub use sink::{LinkedText, Sink, TextLink};
pub use source::{FileId, Position, SourceFile, SourceMap};
pub use span::{BitRange, Span};
