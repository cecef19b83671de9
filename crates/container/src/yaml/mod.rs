//! Container YAML, as LLVM's obj2yaml prints it and yaml2obj reads it, extended so that nothing is lost.
//!
//! A part is printed as its fields if writing those gives its bytes back. Otherwise its bytes follow as `Contents`,
//! over which the fields are laid when it is read.

mod assemble;
mod document;
mod emit;
mod exact;
mod input;
mod overlay;
mod parts;
mod print;
mod source;

pub use assemble::build;
use dxlens_base::{BitRange, LinkedText};
pub use print::print;

use crate::parts::Form;
use crate::record::Role;

dxlens_base::rules! {
    SYNTAX = "Yaml.Syntax",
    "The text is not well-formed YAML.",
    "What follows the fault cannot be read.",
    "Indent with spaces, line up the keys of a mapping, and close each bracket and quote.";

    KEY = "Yaml.Key",
    "A key is missing, repeated, or not one that belongs here.",
    "A misspelt key would otherwise be dropped, and its value with it.",
    "Compare with what `dxlens yaml` prints for such a part. Some keys depend on the version or the stage.";

    VALUE = "Yaml.Value",
    "A value is not of the kind, or within the range, that its field holds.",
    "It cannot be written without changing it.",
    "Use a number that fits the field, or one of the field's names.";

    CONTENTS = "Yaml.Contents",
    "An edit does not fit in the bytes that `Contents` gives.",
    "`Contents` keeps bytes that no field holds. Once records are added, removed or resized, they have no place.",
    "Delete `Contents` to lay the fields out afresh, or make the edit in `Contents` and delete the fields.";
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// LLVM 21's spelling, with keys for all that it drops.
    #[default]
    Lossless,
    Llvm21,
    Llvm22,
}

impl Dialect {
    fn shows(self, role: Role) -> bool {
        match role {
            Role::Data | Role::Layout => true,
            Role::Since22 => self != Dialect::Llvm21,
            Role::Extra => self == Dialect::Lossless,

            Role::Hint | Role::Kept | Role::Hidden => false,
        }
    }
}

/// What a number in the text stands for. It is shown beside the text and is no part of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    /// The end of the number, which is the end of its line.
    pub offset: u32,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Yaml {
    /// Each key, record and part is linked to its bits, and so is each line of a long run of bytes.
    pub text: LinkedText<BitRange>,
    /// In the order of the text.
    pub hints: Vec<Hint>,
    /// Where each part's first line starts, in the order of `FieldTree::parts`.
    pub parts: Vec<u32>,
}

/// Whether a text starts as container YAML does.
pub fn looks_like(text: &str) -> bool {
    let mut lines =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#') && *line != "---");
    lines.next().is_some_and(|line| {
        ["--- !dxcontainer", "%YAML", "Header:", "Parts:"].iter().any(|start| line.starts_with(start))
    })
}

/// The key for set bits that have no name.
const OTHER_FLAGS: &str = "OtherFlags";

/// The key under which a part's fields lie. `SFI0`'s one field is its own key.
fn body_key(form: Form) -> Option<&'static str> {
    Some(match form {
        Form::Program | Form::FxcCode => "Program",
        Form::Signature => "Signature",
        Form::Hash => "Hash",
        Form::DebugName => "DebugName",
        Form::Version => "CompilerVersion",
        Form::Psv => "PSVInfo",
        Form::RootSignature => "RootSignature",
        Form::RuntimeData => "RuntimeData",
        Form::SourceInfo => "SourceInfo",
        Form::FxcReflection => "ResourceDefinitions",
        Form::Features | Form::Opaque => return None,
    })
}
