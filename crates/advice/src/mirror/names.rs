//! Turns names from a shader into identifiers and comments, so that they can never become code.

use super::Language;
use rustc_hash::FxHashMap;

/// Keywords, and macros of the standard and Windows headers that shaders use as names.
const CPP_WORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t \
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue \
    decltype default delete do double dynamic_cast else enum explicit export extern false float for friend goto if \
    inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public \
    register reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch \
    template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile \
    wchar_t while xor xor_eq NULL offsetof std size_t ptrdiff_t max_align_t linux unix errno near far small interface \
    PaddedArray";

const RUST_WORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false final \
    fn for gen if impl in let loop macro match mod move mut override priv pub ref return static struct trait true try \
    type typeof unsafe unsized use virtual where while yield";

const CSHARP_WORDS: &str = "abstract as base bool break byte case catch char checked class const continue decimal \
    default delegate do double else enum event explicit extern false file finally fixed float for foreach goto if \
    implicit in int interface internal is lock long namespace new null object operator out override params private \
    protected public readonly record ref required return sbyte scoped sealed short sizeof stackalloc static string \
    struct switch this throw true try typeof uint ulong unchecked unsafe ushort using virtual void volatile while";

/// Names that cannot be escaped, or that the generated code uses itself.
const RUST_TAKEN: &str = "_ self Self super crate ZERO";
const RUST_TAKEN_TYPES: &str = "i8 u8 i16 u16 i32 u32 i64 u64 f32 f64 usize core Default Copy Padded PaddedArray";
const CSHARP_TAKEN: &str = "System LayoutKind StructLayout FieldOffset StructLayoutAttribute FieldOffsetAttribute";

fn lists(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}

/// The types and limits of `<cstdint>`, and what compilers keep for themselves.
fn is_reserved_in_cpp(name: &str) -> bool {
    let starts = |prefixes: &str| prefixes.split(' ').any(|prefix| name.starts_with(prefix));
    let is_limit = ["_MIN", "_MAX", "_WIDTH"].iter().any(|end| name.ends_with(end));
    lists(CPP_WORDS, name)
        || (starts("int uint") && name.ends_with("_t"))
        || (starts("INT UINT SIZE_ PTRDIFF_ WCHAR_ WINT_ SIG_ATOMIC_") && is_limit)
        || name.starts_with("__")
}

/// The names of the types of a file, or of the fields of a struct.
#[derive(Clone)]
pub(super) struct Scope {
    language: Language,
    of_types: bool,
    /// Each name that is taken, and the next number to try after it.
    taken: FxHashMap<String, u32>,
}

impl Scope {
    pub fn new(language: Language, of_types: bool) -> Scope {
        Scope { language, of_types, taken: FxHashMap::default() }
    }

    /// An identifier that is as near to `name` as it can be, and not yet in use.
    pub fn claim(&mut self, name: &str) -> String {
        let base = self.identifier(name);
        let mut free = base.clone();
        while self.taken.contains_key(&free) {
            let number = self.taken.entry(base.clone()).or_default();
            *number += 1;
            free = format!("{base}_{number}");
        }
        self.taken.insert(free.clone(), 1);
        match self.language {
            Language::Rust if lists(RUST_WORDS, &free) => format!("r#{free}"),
            Language::CSharp if lists(CSHARP_WORDS, &free) => format!("@{free}"),
            _ => free,
        }
    }

    fn identifier(&self, name: &str) -> String {
        let name = name.trim_start_matches('$').replace("::", "_");
        let mut word: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        if word.chars().next().is_none_or(|c| c.is_ascii_digit()) {
            word.insert_str(0, if self.of_types { "Unnamed" } else { "unnamed" });
        }
        let is_reserved = match self.language {
            Language::Cpp => is_reserved_in_cpp(&word),
            Language::Rust => lists(RUST_TAKEN, &word) || (self.of_types && lists(RUST_TAKEN_TYPES, &word)),
            Language::CSharp => lists(CSHARP_TAKEN, &word) || word.starts_with("__"),
        };
        if is_reserved { word + "_" } else { word }
    }
}

/// `text` with nothing that could end a line comment, continue it, or hide what follows.
pub(super) fn comment(text: &str) -> String {
    let is_safe = |c: char| c == ' ' || (c.is_ascii_graphic() && !matches!(c, '\\' | '?'));
    text.chars().map(|c| if is_safe(c) { c } else { '_' }).collect()
}
