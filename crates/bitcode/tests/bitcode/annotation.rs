//! The annotator.

use dxlens_base::BitRange;
use dxlens_bitcode::{Annotation, annotate};

use crate::{FIXTURES, assemble};

/// Those without children cover every bit once, and each lies within the blocks around it.
#[track_caller]
pub fn assert_covers(notes: &[Annotation], bytes: &[u8]) {
    let (mut covered, mut around) = (0, Vec::<BitRange>::new());
    for (index, note) in notes.iter().enumerate() {
        around.truncate(note.depth);
        assert!(around.iter().all(|block| block.covers(note.bits)));
        assert_eq!(note.bits.start, covered);
        around.push(note.bits);
        if notes.get(index + 1).is_none_or(|next| next.depth <= note.depth) {
            covered = note.bits.end;
        }
    }
    assert_eq!(covered, bytes.len() as u64 * 8);
}

#[test]
fn every_bit_is_named() {
    for bytes in FIXTURES.map(assemble) {
        let notes = annotate(&bytes);
        assert_covers(&notes, &bytes);
        assert!(notes.iter().all(|note| !note.name.starts_with("unknown") && note.name != "Unread"));
        assert!(notes.iter().any(|note| (note.depth, note.name, &note.value[..]) == (1, "TRIPLE", "\"dxil-ms-dx\"")));
    }
}
