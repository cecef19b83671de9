//! The ceilings past which input is refused.

use std::fmt;

use crate::{Diagnostic, Place};

/// The most bytes in one input, its included files counted.
pub const MAX_INPUT_BYTES: usize = 64 << 20;

/// The deepest nesting of brackets, blocks, types, constants, includes or macro calls that is always accepted.
pub const MAX_NESTING: u32 = 256;

/// The most diagnostics kept for one input; the rest are only counted.
pub const MAX_DIAGNOSTICS: usize = 1000;

/// The most bytes of one message. Many messages may quote the same long name.
pub const MAX_MESSAGE_BYTES: usize = 4096;

/// The most bytes of a listing. A module stores a name or a type once, and its listing spells it at each use.
pub const MAX_LISTING_BYTES: usize = 256 << 20;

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

/// The refusal of more than `limit` of something; `what` is a plural such as "functions".
pub fn too_many(place: impl Into<Place>, limit: usize, what: &str) -> Diagnostic {
    Diagnostic::error(&LIMIT, place, format!("there are more than the limit of {limit} {what}"))
}

/// Cuts a text to [`MAX_MESSAGE_BYTES`], with an ellipsis if anything is lost.
pub fn clip(text: &mut String) {
    if text.len() > MAX_MESSAGE_BYTES {
        *text = [&text[..text.floor_char_boundary(MAX_MESSAGE_BYTES - 3)], "…"].concat();
    }
}

/// Formats a message as [`clip`] would leave it, in a time that its arguments' lengths do not change.
pub fn clipped(message: fmt::Arguments<'_>) -> String {
    struct Head(String);
    impl fmt::Write for Head {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            self.0.push_str(&piece[..piece.ceil_char_boundary(MAX_MESSAGE_BYTES + 1)]);
            if self.0.len() > MAX_MESSAGE_BYTES { Err(fmt::Error) } else { Ok(()) }
        }
    }
    let mut head = Head(String::new());
    // The one error is that there is enough.
    let _ = fmt::write(&mut head, message);
    clip(&mut head.0);
    head.0
}
