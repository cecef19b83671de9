//! Which source text each run of written bits came from.

use crate::{BitRange, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub bits: BitRange,
    pub span: Span,
}

/// Sparse links from bits to source. Links may nest. The default table records nothing, and so costs nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Links {
    links: Vec<Link>,
    recording: bool,
}

impl Links {
    pub fn recording() -> Links {
        Links { links: Vec::new(), recording: true }
    }

    /// An empty table that records if this one does: for a piece that is written apart and then appended.
    pub fn fresh(&self) -> Links {
        Links { links: Vec::new(), recording: self.recording }
    }

    pub fn is_recording(&self) -> bool {
        self.recording
    }

    #[inline]
    pub fn add(&mut self, bits: BitRange, span: Span) {
        if self.recording && !span.is_none() {
            self.links.push(Link { bits, span });
        }
    }

    /// Takes over the links of a piece that was placed at byte `offset`.
    pub fn append(&mut self, piece: &Links, offset: usize) {
        piece.links.iter().for_each(|link| self.add(link.bits.shifted(offset), link.span));
    }

    pub fn all(&self) -> &[Link] {
        &self.links
    }

    /// The narrowest link that covers `bits`.
    pub fn at_bits(&self, bits: BitRange) -> Option<Link> {
        self.links.iter().filter(|link| link.bits.covers(bits)).min_by_key(|link| link.bits.len()).copied()
    }

    /// Every link of the narrowest span that covers `span`.
    pub fn at_span(&self, span: Span) -> Vec<Link> {
        let narrowest = self.links.iter().map(|link| link.span).filter(|s| s.covers(span)).min_by_key(|s| s.len());
        self.links.iter().filter(|link| Some(link.span) == narrowest).copied().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn look_ups_find_the_narrowest_link_of_an_appended_piece() {
        let mut whole = Links::recording();
        let mut piece = whole.fresh();
        piece.add(BitRange::bytes(0, 8), Span::new(0, 20));
        piece.add(BitRange::bytes(4, 4), Span::new(5, 7));
        whole.append(&piece, 100);
        assert_eq!(whole.at_bits(BitRange::bytes(105, 1)).unwrap().span, Span::new(5, 7));
        assert_eq!(whole.at_span(Span::new(10, 10))[0].bits, BitRange::bytes(100, 8));
        assert!(whole.at_span(Span::new(30, 30)).is_empty());
    }
}
