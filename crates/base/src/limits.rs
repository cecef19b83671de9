//! The ceilings past which input is refused.

use crate::{Diagnostic, Place};

/// The most bytes in one input, its included files counted.
pub const MAX_INPUT_BYTES: usize = 64 << 20;

/// The deepest nesting of brackets, blocks, types, constants, includes or macro calls that is always accepted.
pub const MAX_NESTING: u32 = 256;

/// The most diagnostics kept for one input; the rest are only counted.
pub const MAX_DIAGNOSTICS: usize = 1000;

crate::rules! {
    LIMIT = "Input.Limit",
    "The input is past a limit of size or nesting.",
    "Limits keep a damaged or runaway input from using all time or memory. They lie far above what real shaders need.",
    "Split the input, or look for a definition that refers to itself.";
}

/// The refusal of input past [`MAX_INPUT_BYTES`].
pub fn too_large(place: impl Into<Place>) -> Diagnostic {
    Diagnostic::error(&LIMIT, place, format!("the input is larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20))
}

/// The refusal of nesting past [`MAX_NESTING`]; `what` is a plural such as "types".
pub fn too_deep(place: impl Into<Place>, what: &str) -> Diagnostic {
    Diagnostic::error(&LIMIT, place, format!("{what} are nested deeper than the limit of {MAX_NESTING}"))
}
