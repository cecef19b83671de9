//! Text output that remembers where its lines came from.

use std::fmt;

use crate::limits::MAX_LISTING_BYTES;

/// Says that the text in `start..end` stands for `target`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextLink<T> {
    pub start: u32,
    pub end: u32,
    pub target: T,
}

/// Printed text with its links, which may nest, in the order in which they end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinkedText<T> {
    pub text: String,
    pub links: Vec<TextLink<T>>,
}

impl<T> Default for LinkedText<T> {
    fn default() -> Self {
        LinkedText { text: String::new(), links: Vec::new() }
    }
}

impl<T> LinkedText<T> {
    /// The narrowest link over a text offset.
    pub fn link_at(&self, offset: u32) -> Option<&TextLink<T>> {
        self.links
            .iter()
            .filter(|link| (link.start..link.end).contains(&offset))
            .min_by_key(|link| link.end - link.start)
    }
}

/// Collects printed text and, if asked, its links. Writing never fails, so `write!` needs no `unwrap`.
#[derive(Debug)]
pub struct Sink<T> {
    output: LinkedText<T>,
    recording: bool,
}

impl<T> Sink<T> {
    pub fn new(record_links: bool) -> Self {
        Sink { output: LinkedText::default(), recording: record_links }
    }

    pub fn is_recording(&self) -> bool {
        self.recording
    }

    /// The text so far, for printers that write to a plain `String`.
    #[inline]
    pub fn text(&mut self) -> &mut String {
        &mut self.output.text
    }

    /// Makes room for about so many more bytes, in a size that doubles to just over the limit of a listing, not twice it.
    pub fn reserve(&mut self, expected: usize) {
        let size = self.offset().saturating_add(expected).min(MAX_LISTING_BYTES).next_power_of_two();
        self.output.text.reserve_exact((size + size / 32).saturating_sub(self.offset()));
    }

    /// Where the next text will go.
    #[inline]
    pub fn offset(&self) -> usize {
        self.output.text.len()
    }

    #[inline]
    pub fn push_str(&mut self, text: &str) {
        self.output.text.push_str(text);
    }

    #[inline]
    pub fn push(&mut self, character: char) {
        self.output.text.push(character);
    }

    /// Prints an integer without the cost of `fmt`.
    #[inline]
    pub fn integer(&mut self, value: impl itoa::Integer) {
        self.push_str(itoa::Buffer::new().format(value));
    }

    /// What `write!` and `writeln!` call.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        // Writing to a `String` cannot fail.
        let _ = fmt::Write::write_fmt(&mut self.output.text, arguments);
    }

    /// Links the text written since `start`, an earlier [`offset`](Self::offset), to `target`.
    #[inline]
    pub fn link(&mut self, start: usize, target: T) {
        if self.recording {
            self.output.links.push(TextLink { start: start as u32, end: self.offset() as u32, target });
        }
    }

    pub fn finish(self) -> LinkedText<T> {
        self.output
    }
}
