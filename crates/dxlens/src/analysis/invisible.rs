//! Names the cause of errors that come from characters which no editor shows.

use dxlens_base::{Diagnostics, SourceMap};

/// How far around an error's place such a character is sought, in bytes.
const REACH: usize = 8;

fn cause(character: char) -> Option<&'static str> {
    match character {
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => {
            Some("a typographic space, as copying from a web page leaves")
        }
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => Some("a character with no width"),
        '\u{1b}' => Some("a terminal's colour code"),
        '\0' => Some("a zero byte: the file may be binary, or UTF-16 with no byte order mark"),
        '\u{fffd}' => Some("what stands for bytes that are not UTF-8"),
        _ => None,
    }
}

/// Adds a note to each error that lies next to such a character.
pub(super) fn explain(diagnostics: &mut Diagnostics, sources: &SourceMap) {
    diagnostics.add_notes(&|error| {
        let span = error.place.span();
        let file = sources.file_of(span).filter(|_| error.is_error())?;
        let (text, start) = (&file.text, file.local(span).start);
        let near =
            &text[text.floor_char_boundary(start.saturating_sub(REACH))..text.floor_char_boundary(start + REACH)];
        near.chars()
            .find_map(|character| Some(format!("U+{:04X} is here, {}", u32::from(character), cause(character)?)))
    });
}
