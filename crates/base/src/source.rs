//! The texts of one job, laid end to end so that a span needs no file number.

use std::sync::{Arc, OnceLock};

use crate::{Span, limits};

crate::define_id! {
    /// A file in a [`SourceMap`].
    pub struct FileId;
}

/// One named text.
#[derive(Clone, Debug)]
pub struct SourceFile {
    pub name: String,
    /// Shared, so that a lexer can hold the text while more files are added.
    pub text: Arc<String>,
    /// The offset of the text's first byte in the source map.
    pub start: u32,
    line_starts: OnceLock<Vec<u32>>,
}

/// A line and a column, both counted from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

impl SourceFile {
    /// The offset in this file at which each line starts.
    pub fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect()
        })
    }

    /// A span's offsets within this file's text, clamped to whole characters.
    pub fn local(&self, span: Span) -> std::ops::Range<usize> {
        let local = |offset: u32| self.text.floor_char_boundary(offset.saturating_sub(self.start) as usize);
        local(span.start)..local(span.end.max(span.start))
    }

    /// The line, counted from 1, that holds a source map offset.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset.saturating_sub(self.start)) as u32
    }

    /// Where a source map offset lies in this file.
    pub fn position(&self, offset: u32) -> Position {
        let line = self.line(offset);
        let line_start = self.line_starts()[line as usize - 1] as usize;
        let at = self.local(Span { start: offset, end: offset }).start;
        Position { line, column: self.text[line_start..at].chars().count() as u32 + 1 }
    }

    pub fn span(&self) -> Span {
        Span { start: self.start, end: self.start + self.text.len() as u32 }
    }
}

/// Every text that spans point into.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    files: crate::Arena<FileId, SourceFile>,
}

impl SourceMap {
    /// Adds a text, or returns `None` if the texts together would pass [`limits::MAX_INPUT_BYTES`].
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Arc<String>>) -> Option<FileId> {
        let text = text.into();
        // One unused offset between files keeps an end-of-file span in its own file.
        let start = self.files.values().last().map_or(0, |last| last.span().end + 1);
        if start as usize + text.len() > limits::MAX_INPUT_BYTES {
            return None;
        }
        Some(self.files.push(SourceFile { name: name.into(), text, start, line_starts: OnceLock::new() }))
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id]
    }

    pub fn files(&self) -> &[SourceFile] {
        self.files.values()
    }

    /// The file in which a span starts.
    pub fn file_of(&self, span: Span) -> Option<&SourceFile> {
        let files = self.files.values();
        let index = files.partition_point(|file| file.start <= span.start).checked_sub(1)?;
        Some(&files[index]).filter(|file| file.span().touches(span.start))
    }

    /// The text under a span; empty for [`Span::NONE`].
    pub fn text(&self, span: Span) -> &str {
        self.file_of(span).map_or("", |file| &file.text[file.local(span)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_find_their_file_line_and_column() {
        let mut sources = SourceMap::default();
        sources.add("a", "one\n".to_owned()).unwrap();
        let second = sources.add("b", "x\r\né = y".to_owned()).unwrap();
        let start = sources.file(second).start as usize;
        let span = Span::new(start + 8, start + 9);
        assert_eq!(sources.text(span), "y");
        assert_eq!(sources.file_of(span).unwrap().position(span.start), Position { line: 2, column: 5 });
        assert_eq!(sources.file_of(Span::new(4, 4)).unwrap().name, "a");
        assert!(sources.file_of(Span::NONE).is_none());
    }
}
