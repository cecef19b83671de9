//! Joins source, bytes, YAML and listing, so that a choice in one is shown in all.

use std::ops::Range;

use dxlens_base::{BitRange, LinkedText, Span};
use dxlens_container::Container;
use dxlens_dxil::Programs;

use super::read::Origin;
use crate::Analysis;

/// What the user pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    /// A cursor or a range in the source; also the span of a member, resource or signature element.
    Source(Span),
    /// Bits of the container, such as those of a node of the field tree.
    Bits(BitRange),
    /// An offset in [`Analysis::yaml`].
    Yaml(u32),
    /// An offset in [`Analysis::listing`].
    Listing(u32),
}

/// One thing, wherever it appears.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// To be compared with the spans of [`Analysis::interface`]. For a container it lies in no source file.
    pub span: Span,
    /// Where it is in the container, in order.
    pub bits: Vec<BitRange>,
}

fn ranges<T>(text: &LinkedText<T>, is_selected: &dyn Fn(&T) -> bool) -> Vec<Range<u32>> {
    text.links.iter().filter(|link| is_selected(&link.target)).map(|link| link.start..link.end).collect()
}

/// The bits behind a span of a module that was read from the container's bitcode.
fn bits_of(span: Span, bitcode_offset: usize) -> Option<BitRange> {
    dxlens_bitcode::bits_of(span).map(|bits| bits.shifted(bitcode_offset))
}

impl Analysis {
    /// Follows a pick to the source and to the container. It needs [`Settings::links`](crate::Settings::links).
    pub fn select(&self, pick: Pick) -> Selection {
        match pick {
            Pick::Source(span) => self.select_span(span),
            Pick::Bits(bits) => self.select_bits(bits),
            Pick::Yaml(offset) => {
                let link = self.yaml().and_then(|yaml| yaml.text.link_at(offset));
                link.map(|link| self.select_bits(link.target)).unwrap_or_default()
            }
            Pick::Listing(offset) => {
                let link = self.listing().and_then(|listing| listing.link_at(offset));
                link.map(|link| self.select_span(link.target)).unwrap_or_default()
            }
        }
    }

    fn select_bits(&self, bits: BitRange) -> Selection {
        Selection { span: self.links().at_bits(bits).map_or(Span::NONE, |link| link.span), bits: vec![bits] }
    }

    /// Where the bitcode that the listing shows starts, if the container was given.
    fn bitcode_offset(&self) -> Option<usize> {
        let Origin::Bytes(bytes, _) = &self.origin else { return None };
        let container = Container::read(bytes);
        let name = Programs::code_part(&container);
        Some(container.part(name)?.data_offset() + container.program(name)?.ok()?.bitcode_offset())
    }

    fn select_span(&self, span: Span) -> Selection {
        if let Some(bits) = self.bitcode_offset().and_then(|offset| bits_of(span, offset)) {
            return self.select_bits(bits);
        }
        let links = self.links().at_span(span);
        let mut bits: Vec<_> = links.iter().map(|link| link.bits).collect();
        bits.sort_unstable();
        let named = self.named_at(span);
        match links.first().map(|link| link.span) {
            Some(linked) if named.is_none_or(|named| linked.len() <= named.len()) => Selection { span: linked, bits },
            _ => Selection { span: named.unwrap_or(span), bits: Vec::new() },
        }
    }

    /// The name of the member, buffer or resource whose declaration covers `span`.
    fn named_at(&self, span: Span) -> Option<Span> {
        let interface = self.interface();
        let mut best: Option<(u32, Span)> = None;
        let mut offer = |whole: Span, name: Span| {
            if whole.covers(span) && best.is_none_or(|(length, _)| whole.len() < length) {
                best = Some((whole.len(), name));
            }
        };
        for buffer in &interface.buffers {
            offer(buffer.span, buffer.span);
            for entry in dxlens_reflect::layout::entries(buffer) {
                offer(entry.member.span, entry.member.span);
                offer(entry.member.declaration, entry.member.span);
            }
        }
        for resource in &interface.resources {
            offer(resource.span, resource.span);
            offer(resource.binding_span, resource.span);
        }
        best.map(|(_, name)| name)
    }

    /// The ranges of [`yaml`](Self::yaml) that show a selection.
    pub fn in_yaml(&self, selection: &Selection) -> Vec<Range<u32>> {
        let Some(yaml) = self.yaml() else { return Vec::new() };
        let within =
            ranges(&yaml.text, &|&bits| !bits.is_empty() && selection.bits.iter().any(|whole| whole.covers(bits)));
        if !within.is_empty() {
            return within;
        }
        // Bits that have no line of their own are shown by the smallest thing around them.
        let around =
            yaml.text.links.iter().filter(|link| selection.bits.first().is_some_and(|&bits| link.target.covers(bits)));
        around.min_by_key(|link| link.target.len()).map(|link| link.start..link.end).into_iter().collect()
    }

    /// The ranges of [`listing`](Self::listing) that show a selection.
    pub fn in_listing(&self, selection: &Selection) -> Vec<Range<u32>> {
        let Some(listing) = self.listing() else { return Vec::new() };
        match self.bitcode_offset().zip(selection.bits.first()) {
            Some((offset, &bits)) => {
                ranges(listing, &|&span| bits_of(span, offset).is_some_and(|own| own.covers(bits)))
            }
            None => ranges(listing, &|&span| !span.is_none() && span == selection.span),
        }
    }
}
