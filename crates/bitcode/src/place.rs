//! What is read from bitcode has no text, so its span holds the bits of its record instead, far above any text offset.

use dxlens_base::{BitRange, Diagnostics, Place, Span};

const FIRST: u32 = 1 << 31;

/// Bits fit because input is limited to 64 MiB.
#[inline]
pub(crate) fn span_of(start: u64, end: u64) -> Span {
    Span { start: FIRST + start as u32, end: FIRST + end as u32 }
}

/// The bits, counted from the start of the bitcode, behind a span in a module from [`read`](crate::read).
pub fn bits_of(span: Span) -> Option<BitRange> {
    let is_bits = !span.is_none() && span.start >= FIRST;
    is_bits.then(|| BitRange { start: (span.start - FIRST).into(), end: span.end.saturating_sub(FIRST).into() })
}

/// Turns each place in bitcode into a field called `path`, for bitcode that starts at byte `offset` of its container.
pub fn locate(diagnostics: Diagnostics, path: &str, offset: usize) -> Diagnostics {
    let relocate = |place: &mut Place| {
        if let Some(bits) = bits_of(place.span()) {
            *place = Place::Field { path: path.to_owned(), bits: bits.shifted(offset) };
        }
    };
    let mut located = Diagnostics::default();
    for mut diagnostic in diagnostics {
        relocate(&mut diagnostic.place);
        diagnostic.notes.iter_mut().for_each(|note| relocate(&mut note.place));
        located.push(diagnostic);
    }
    located
}
