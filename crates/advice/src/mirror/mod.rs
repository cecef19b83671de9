//! Structs for the application's side of a buffer, with explicit padding and checks of their offsets.

mod cpp;
mod csharp;
mod names;
mod plan;
mod rust;

use dxlens_base::Diagnostics;
use dxlens_reflect::Buffer;

dxlens_base::rules! {
    UNKNOWN_LAYOUT = "Mirror.UnknownLayout",
    "A buffer cannot be mirrored, because its layout is not fully known or it is larger than 2 GiB.",
    "A struct with guessed offsets would send the wrong bytes, so none is written for it.",
    "Supply the missing include or definition, or use a container that still has its reflection data.";

    OVERLAP = "Mirror.Overlap",
    "A member shares bytes with the one before it, and is left out of the host struct.",
    "Fields of a struct cannot overlap. The shader reads the other member's bytes for it.",
    "Correct the packoffset of one of the two.";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Cpp,
    Rust,
    CSharp,
}

impl Language {
    pub const ALL: [Language; 3] = [Language::Cpp, Language::Rust, Language::CSharp];

    /// The word after `--lang`.
    pub const fn name(self) -> &'static str {
        match self {
            Language::Cpp => "cpp",
            Language::Rust => "rust",
            Language::CSharp => "csharp",
        }
    }
}

/// A source file with a struct for each buffer, named after it, and for each struct within them.
pub fn mirror(buffers: &[Buffer], language: Language, diagnostics: &mut Diagnostics) -> String {
    let plan = plan::Plan::new(buffers, language, diagnostics);
    match language {
        Language::Cpp => cpp::write(&plan),
        Language::Rust => rust::write(&plan),
        Language::CSharp => csharp::write(&plan),
    }
}

/// Appends a formatted line to a `String`.
macro_rules! push_line {
    ($out:expr, $($format:tt)*) => {{
        _ = std::fmt::Write::write_fmt($out, format_args!($($format)*));
        $out.push('\n');
    }};
}
use push_line;
