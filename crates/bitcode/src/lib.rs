//! LLVM 3.7 bitcode: a reader, a writer, and an annotator that names every bit.
//!
//! It knows no DXIL and no container: it takes and gives the bytes from `BC C0 DE` on.

mod annotate;
mod codes;
mod place;
mod read;
mod stream;
mod write;

pub use annotate::{Annotation, annotate};
pub use place::{bits_of, locate};
pub use read::{Budget, MALFORMED, read, read_within};
pub use write::write;

/// Every rule that this crate reports.
pub fn rules() -> impl Iterator<Item = &'static dxlens_base::Rule> {
    read::RULES.iter().copied()
}
