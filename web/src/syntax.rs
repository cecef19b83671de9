//! Syntax colours for the editor and the text panes. It looks at words only, so any slice of a text will do.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// HLSL, and the C++, C# and Rust of host structs.
    C,
    Llvm,
    Yaml,
}

impl Language {
    pub fn name(self) -> &'static str {
        match self {
            Language::C => "c",
            Language::Llvm => "llvm",
            Language::Yaml => "yaml",
        }
    }
}

const C_KEYWORDS: &str = "break case cbuffer centroid class column_major const continue default discard do else enum \
    export extern false fixed for groupshared if in inline inout linear namespace nointerpolation noperspective out \
    packoffset precise pub public register return row_major sample snorm static static_assert struct switch tbuffer \
    template true typedef typename uniform unorm unsafe using while";
/// Each may be followed by dimensions, as in `float4x4` and `uint16_t2`.
const C_TYPES: &str =
    "bool byte double dword f float half i int matrix min16float min16int min16uint u uint vector void";
const C_OBJECT_STEMS: &str = "Buffer Texture SamplerState SamplerComparisonState AccelerationStructure Patch Stream";
const LLVM_TYPES: &str = "double float half label metadata ptr void";

/// The coloured ranges of `text` in order, each with its CSS class.
pub fn tokens(text: &str, language: Language) -> Vec<(Range<usize>, &'static str)> {
    let mut found = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let (length, class) = token(&text.as_bytes()[at..], language);
        if !class.is_empty() {
            found.push((at..at + length, class));
        }
        at += length;
    }
    found
}

/// The length and class of the token that `rest` starts with. Coloured tokens end before an ASCII byte or with one.
fn token(rest: &[u8], language: Language) -> (usize, &'static str) {
    let run =
        |from: usize, more: &dyn Fn(u8) -> bool| from + rest[from..].iter().take_while(|&&byte| more(byte)).count();
    let word = |from| run(from, &|byte| is_word(byte) || (language != Language::C && byte == b'.'));
    match (language, rest) {
        (Language::C, [b'/', b'/', ..]) | (Language::Llvm, [b';', ..]) | (Language::Yaml, [b'#', ..]) => {
            (run(0, &|byte| byte != b'\n'), "comment")
        }
        (Language::C, [b'/', b'*', body @ ..]) => {
            (body.windows(2).position(|pair| pair == b"*/").map_or(rest.len(), |end| end + 4), "comment")
        }
        (_, [b'"', ..]) | (Language::Yaml, [b'\'', ..]) => {
            let end = run(1, &|byte| byte != rest[0] && byte != b'\n');
            (end + usize::from(rest.get(end) == Some(&rest[0])), "string")
        }
        (Language::C, [b'#', ..]) | (Language::Llvm, [b'!' | b'#', ..]) => (word(1), "meta"),
        (Language::Llvm, [b'@', ..]) => (word(1), "name"),
        (Language::Llvm, [b'%', ..]) => (word(1), ""),
        (_, [b'0'..=b'9', ..]) => (run(0, &|byte| is_word(byte) || byte == b'.'), "number"),
        (_, [first, ..]) if is_word(*first) => {
            let length = word(0);
            let text = std::str::from_utf8(&rest[..length]).unwrap_or_default();
            (length, word_class(text, rest.get(length) == Some(&b':'), language))
        }
        _ => (1, ""),
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn word_class(word: &str, before_colon: bool, language: Language) -> &'static str {
    let among = |list: &str, word: &str| list.split(' ').any(|entry| entry == word);
    let stem = word.trim_end_matches(['1', '2', '3', '4', '6', '8', 'x']);
    match language {
        Language::C if among(C_KEYWORDS, word) => "keyword",
        Language::C if word.len() > 2 && (among(C_TYPES, stem) || stem.ends_with("_t")) => "type",
        Language::C if C_OBJECT_STEMS.split(' ').any(|object| word.contains(object)) => "type",
        Language::C if word.starts_with("SV_") => "meta",
        Language::Llvm | Language::Yaml if before_colon => "name",
        Language::Llvm if stem == "i" || among(LLVM_TYPES, word) => "type",
        Language::Llvm => "keyword",
        Language::Yaml if among("true false", word) => "keyword",
        Language::C | Language::Yaml => "",
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    fn coloured(text: &str, language: Language) -> Vec<(&str, &'static str)> {
        tokens(text, language).into_iter().map(|(range, class)| (&text[range], class)).collect()
    }

    #[wasm_bindgen_test]
    fn each_language_has_its_own_words_and_comments() {
        let hlsl = [("static", "keyword"), ("float4x4", "type"), ("/* é */", "comment"), ("1.5f", "number")];
        assert_eq!(coloured("static float4x4 /* é */ i = 1.5f;", Language::C), hlsl);
        let llvm = [("call", "keyword"), ("i32", "type"), ("@dx.op", "name"), ("; why", "comment")];
        assert_eq!(coloured("%1 = call i32 @dx.op() ; why", Language::Llvm), llvm);
        assert_eq!(coloured("- Name: RTS0", Language::Yaml), [("Name", "name")]);
    }

    #[wasm_bindgen_test]
    fn unfinished_tokens_end_with_their_line_or_the_text() {
        assert_eq!(coloured("\"é\n/*é", Language::C), [("\"é", "string"), ("/*é", "comment")]);
    }
}
