//! The header's digest, which is all that "signing" a container means.

use dxlens_base::{BitRange, Diagnostic, Place};

use crate::record::word_at;

dxlens_base::rules! {
    WRONG_DIGEST = "Container.WrongDigest",
    "The digest in the header is not that of the container's bytes.",
    "The container was changed after it was signed, and D3D12 refuses it.",
    "Build it again: `dxlens build` validates and signs it.";
}

const DIGEST: std::ops::Range<usize> = 4..20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DigestState {
    /// All zero.
    Unsigned,
    Valid,
    Wrong {
        expected: [u8; 16],
    },
    /// All ones: newer runtimes load the container without checking it.
    Bypass,
    /// All twos: it loads only with experimental shader models switched on.
    PreviewBypass,
}

impl DigestState {
    pub fn of(container: &[u8]) -> DigestState {
        match container.get(DIGEST).unwrap_or(&[0; 16]) {
            stated if stated == [0; 16] => DigestState::Unsigned,
            stated if stated == [1; 16] => DigestState::Bypass,
            stated if stated == [2; 16] => DigestState::PreviewBypass,
            stated => match digest(container) {
                expected if stated == expected => DigestState::Valid,
                expected => DigestState::Wrong { expected },
            },
        }
    }

    /// The error for a wrong digest.
    pub fn diagnostic(self) -> Option<Diagnostic> {
        let DigestState::Wrong { expected } = self else { return None };
        let place = Place::Field { path: "Header.Hash".to_owned(), bits: BitRange::bytes(DIGEST.start, DIGEST.len()) };
        let message = format!("the digest is wrong: these bytes give {:032x}", u128::from_be_bytes(expected));
        Some(Diagnostic::error(&WRONG_DIGEST, place, message))
    }
}

/// The digest that a container should have: MD5's rounds over all that follows it, with the format's own padding.
pub fn digest(container: &[u8]) -> [u8; 16] {
    let stated = word_at(container, 24).and_then(|size| container.get(DIGEST.end..size as usize));
    let data = stated.or(container.get(DIGEST.end..)).unwrap_or_default();
    let size = data.len() as u32;
    rounds(data, |last, tail| {
        if tail < 56 {
            last.copy_within(..=tail, 4);
        }
        let block = if tail < 56 { 0 } else { 64 };
        last[block..][..4].copy_from_slice(&(size << 3).to_le_bytes());
        last[block + 60..][..4].copy_from_slice(&(size << 1 | 1).to_le_bytes());
    })
}

/// Plain MD5, which the `HASH` part and debug names use.
pub fn md5(data: &[u8]) -> [u8; 16] {
    rounds(data, |last, tail| {
        last[if tail < 56 { 56 } else { 120 }..][..8].copy_from_slice(&(data.len() as u64 * 8).to_le_bytes());
    })
}

/// `finish` puts the length into the last one or two blocks, which hold the tail of the data and a stop bit.
fn rounds(data: &[u8], finish: impl FnOnce(&mut [u8], usize)) -> [u8; 16] {
    let mut state = [0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476];
    let (blocks, tail) = data.as_chunks();
    md5::block_api::compress(&mut state, blocks);
    let mut last = [[0; 64]; 2];
    last[0][..tail.len()].copy_from_slice(tail);
    last[0][tail.len()] = 0x80;
    finish(last.as_flattened_mut(), tail.len());
    md5::block_api::compress(&mut state, &last[..if tail.len() < 56 { 1 } else { 2 }]);
    std::array::from_fn(|index| state[index / 4].to_le_bytes()[index % 4])
}

/// Writes the right digest and changes nothing else. Validate the container first.
pub fn sign(container: &mut [u8]) {
    set_digest(container, digest(container));
}

pub fn unsign(container: &mut [u8]) {
    set_digest(container, [0; 16]);
}

fn set_digest(container: &mut [u8], digest: [u8; 16]) {
    if let Some(place) = container.get_mut(DIGEST) {
        place.copy_from_slice(&digest);
    }
}
