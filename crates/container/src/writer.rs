//! Puts parts together.

use dxlens_base::Links;

use crate::FourCc;
use crate::container::{HEADER_SIZE, PART_HEADER_SIZE};
use crate::record::put_words;

/// Collects parts and lays them end to end, in order and without padding, as DXC does.
#[derive(Clone, Debug, Default)]
pub struct Writer {
    parts: Vec<(FourCc, Vec<u8>, Links)>,
}

impl Writer {
    pub fn add(&mut self, name: FourCc, data: Vec<u8>) {
        self.add_linked(name, data, Links::default());
    }

    /// Adds a part with links whose bits count from the start of `data`.
    pub fn add_linked(&mut self, name: FourCc, data: Vec<u8>, links: Links) {
        self.parts.push((name, data, links));
    }

    /// The container, unsigned. The parts' links are added to `links`.
    pub fn finish(self, links: &mut Links) -> Vec<u8> {
        let mut offsets = Vec::with_capacity(self.parts.len());
        let mut size = HEADER_SIZE + self.parts.len() * 4;
        for (_, data, _) in &self.parts {
            offsets.push(size as u32);
            size += PART_HEADER_SIZE + data.len();
        }
        let mut out = start(size, &offsets);
        for (name, data, part_links) in &self.parts {
            put_part_header(&mut out, *name, data.len());
            links.append(part_links, out.len());
            out.extend_from_slice(data);
        }
        out
    }
}

/// The header of an unsigned container of version 1.0.
pub(crate) fn start(size: usize, offsets: &[u32]) -> Vec<u8> {
    let mut out = Vec::with_capacity(size);
    out.extend_from_slice(b"DXBC");
    put_words(&mut out, &[0, 0, 0, 0, 1, size as u32, offsets.len() as u32]);
    put_words(&mut out, offsets);
    out
}

pub(crate) fn put_part_header(out: &mut Vec<u8>, name: FourCc, size: usize) {
    put_words(out, &[u32::from_le_bytes(name.0), size as u32]);
}
