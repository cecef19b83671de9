//! The hash index behind interned strings, types, constants and attributes.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::Run;

dxlens_base::define_id! {
    /// An interned string: `&module[id]` is its text.
    pub struct StrId;
}

impl StrId {
    /// The empty string, which is also the name of whatever has none.
    pub const EMPTY: StrId = StrId::from_index(0);

    pub fn is_empty(self) -> bool {
        self == StrId::EMPTY
    }
}

impl Default for StrId {
    fn default() -> StrId {
        StrId::EMPTY
    }
}

#[inline]
pub(crate) fn hash_of(value: &(impl Hash + ?Sized)) -> u32 {
    // The multiplication spreads keys that differ only in their high bits, as floats do.
    let hash = FxBuildHasher.hash_one(value);
    ((hash ^ (hash >> 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
}

/// Finds items by hash in storage that someone else owns.
#[derive(Clone, Debug, Default)]
pub(crate) struct HashIndex {
    /// A hash, and its item's index plus one; zero marks a free slot.
    slots: Vec<(u32, u32)>,
    len: usize,
}

impl HashIndex {
    #[inline]
    pub fn find(&self, hash: u32, matches: impl Fn(usize) -> bool) -> Option<usize> {
        let mask = self.slots.len().checked_sub(1)?;
        let mut at = hash as usize & mask;
        loop {
            let (stored, item) = self.slots[at];
            let index = (item as usize).checked_sub(1)?;
            if stored == hash && matches(index) {
                return Some(index);
            }
            at = (at + 1) & mask;
        }
    }

    /// Holds `count` items without growing.
    pub fn with_room(count: usize) -> HashIndex {
        HashIndex { slots: vec![(0, 0); (count + count / 3 + 4).next_power_of_two()], len: 0 }
    }

    pub fn insert(&mut self, hash: u32, index: usize) {
        if self.len * 4 >= self.slots.len() * 3 {
            self.grow();
        }
        self.len += 1;
        self.place((hash, index as u32 + 1));
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![(0, 0); (self.slots.len() * 2).max(128)];
        let old = std::mem::replace(&mut self.slots, larger);
        old.into_iter().filter(|slot| slot.1 != 0).for_each(|slot| self.place(slot));
    }

    fn place(&mut self, slot: (u32, u32)) {
        let mask = self.slots.len() - 1;
        let mut at = slot.0 as usize & mask;
        while self.slots[at].1 != 0 {
            at = (at + 1) & mask;
        }
        self.slots[at] = slot;
    }
}

/// LLVM's strings are bytes. Each is kept as text, and the few that are not UTF-8 as bytes too.
#[derive(Clone, Debug, Default)]
pub(crate) struct Strings {
    text: String,
    raw: Vec<u8>,
    /// The run in `text`, and the run in `raw`, which is empty if the text is exact.
    runs: Vec<(Run, Run)>,
    index: HashIndex,
}

impl Strings {
    pub fn reserve(&mut self, count: usize) {
        self.runs.reserve(count);
        self.text.reserve(count * 16);
    }

    pub fn find(&self, bytes: &[u8]) -> Option<StrId> {
        self.find_hashed(bytes, hash_of(bytes))
    }

    fn find_hashed(&self, bytes: &[u8], hash: u32) -> Option<StrId> {
        self.index.find(hash, |index| self.bytes(StrId::from_index(index)) == bytes).map(StrId::from_index)
    }

    pub fn intern(&mut self, bytes: &[u8]) -> StrId {
        let hash = hash_of(bytes);
        if let Some(id) = self.find_hashed(bytes, hash) {
            return id;
        }
        let start = self.text.len();
        let mut raw = Run::default();
        match std::str::from_utf8(bytes) {
            Ok(text) => self.text.push_str(text),
            Err(_) => {
                self.text.push_str(&String::from_utf8_lossy(bytes));
                raw = Run::append(&mut self.raw, bytes);
            }
        }
        self.index.insert(hash, self.runs.len());
        self.runs.push((Run { start: start as u32, len: (self.text.len() - start) as u32 }, raw));
        StrId::from_index(self.runs.len() - 1)
    }

    #[inline]
    pub fn text(&self, id: StrId) -> &str {
        &self.text[self.runs[id.index()].0.range()]
    }

    #[inline]
    pub fn bytes(&self, id: StrId) -> &[u8] {
        let (text, raw) = self.runs[id.index()];
        if raw.len == 0 { &self.text.as_bytes()[text.range()] } else { &self.raw[raw.range()] }
    }
}
