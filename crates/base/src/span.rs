//! Places in text and in binary data.

use std::ops::Range;

/// A range of UTF-8 offsets in a [`SourceMap`](crate::SourceMap). The first file starts at offset 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span of something that no text stands for, such as an instruction read from bitcode.
    pub const NONE: Span = Span { start: u32::MAX, end: u32::MAX };

    /// Offsets fit in 32 bits because a source map refuses text past its limit.
    #[inline]
    pub const fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    #[inline]
    pub const fn is_none(self) -> bool {
        self.start == u32::MAX
    }

    /// This span, or `other` if this is [`Span::NONE`].
    pub const fn or(self, other: Span) -> Span {
        if self.is_none() { other } else { self }
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Span) -> Span {
        if self.is_none() || other.is_none() {
            return self.or(other);
        }
        Span { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub const fn len(self) -> u32 {
        self.end.saturating_sub(self.start)
    }

    pub const fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Whether a cursor at `offset` touches the span; a cursor at its end does.
    pub const fn touches(self, offset: u32) -> bool {
        !self.is_none() && self.start <= offset && offset <= self.end
    }

    /// Whether all of `other` lies within this span.
    pub const fn covers(self, other: Span) -> bool {
        !other.is_none() && self.start <= other.start && other.end <= self.end
    }

    pub const fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Default for Span {
    fn default() -> Span {
        Span::NONE
    }
}

/// A range of bits in binary data. Bits, because bitcode records do not start on bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BitRange {
    pub start: u64,
    pub end: u64,
}

impl BitRange {
    /// The bits of `len` bytes at byte `offset`.
    pub const fn bytes(offset: usize, len: usize) -> BitRange {
        BitRange { start: offset as u64 * 8, end: (offset as u64 + len as u64) * 8 }
    }

    /// Every byte that holds one of the bits.
    pub const fn byte_range(self) -> Range<usize> {
        (self.start / 8) as usize..self.end.div_ceil(8) as usize
    }

    /// The same range in data that has `bytes` more bytes in front.
    pub const fn shifted(self, bytes: usize) -> BitRange {
        BitRange { start: self.start + bytes as u64 * 8, end: self.end + bytes as u64 * 8 }
    }

    pub const fn len(self) -> u64 {
        self.end.saturating_sub(self.start)
    }

    pub const fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Whether all of `other` lies within this range.
    pub const fn covers(self, other: BitRange) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub const fn overlaps(self, other: BitRange) -> bool {
        self.start < other.end && other.start < self.end
    }
}
