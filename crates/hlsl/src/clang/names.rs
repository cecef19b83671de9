//! How Clang and LLVM spell names.

use std::fmt::Write;

/// `name` behind its sigil, in quotes if LLVM needs them.
pub fn symbol(sigil: char, name: &str) -> String {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    if name.bytes().all(plain) { format!("{sigil}{name}") } else { format!("{sigil}\"{}\"", escaped(name)) }
}

/// The inside of an LLVM string.
pub fn escaped(text: &str) -> String {
    let mut spelled = String::new();
    for byte in text.bytes() {
        if matches!(byte, b' '..=b'~') && !b"\"\\".contains(&byte) {
            spelled.push(byte.into());
        } else {
            let _ = write!(spelled, "\\{byte:02X}");
        }
    }
    spelled
}

/// The linker's name of a variable; `a::b` is in a namespace.
pub fn variable(name: &str, is_internal: bool) -> String {
    let local = if is_internal { "L" } else { "" };
    let Some((scopes, last)) = name.rsplit_once("::") else {
        return if is_internal { format!("_ZL{}{name}", name.len()) } else { name.to_owned() };
    };
    let scopes: String = scopes.split("::").map(|scope| format!("{}{scope}", scope.len())).collect();
    format!("_ZN{scopes}{local}{}{last}E", last.len())
}

/// The name of the struct that holds only those members of `name` that take room.
pub fn layout_struct(name: &str) -> String {
    match name.rsplit_once("::").filter(|_| !name.contains('<')) {
        Some((scopes, last)) => format!("{scopes}::__cblayout_{last}"),
        None => format!("__cblayout_{name}"),
    }
}

/// Hands out names that differ from all before, as LLVM does: `anon`, `anon.0`, `anon.1`.
#[derive(Default)]
pub struct UniqueNames {
    taken: rustc_hash::FxHashSet<String>,
    next_suffix: u32,
}

impl UniqueNames {
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            name = format!("{wanted}.{}", self.next_suffix);
            self.next_suffix += 1;
        }
        name
    }
}
