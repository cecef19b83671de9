//! The hash index behind interned strings, types and constants.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

#[inline]
pub fn hash_of(value: &(impl Hash + ?Sized)) -> u32 {
    // The multiplication spreads keys that differ only in their high bits, as floats do.
    let hash = FxBuildHasher.hash_one(value);
    ((hash ^ (hash >> 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
}

/// Finds items by hash in storage that someone else owns.
#[derive(Clone, Debug, Default)]
pub struct HashIndex {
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
