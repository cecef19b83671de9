//! Lays out pools and tables. Whatever is added twice is stored once, in the order of first use.

use rustc_hash::FxHashMap;

use super::schema::{INDEX_ARRAYS, RAW_BYTES, STRINGS, schema};
use crate::record::{Shape, align, put_record, put_words};

#[derive(Default)]
struct Pool {
    kind: u32,
    /// The size of a record; 0 for strings, arrays and bytes.
    stride: usize,
    bytes: Vec<u8>,
    offsets: FxHashMap<Vec<u8>, u32>,
}

#[derive(Default)]
pub(super) struct Builder {
    pools: Vec<Pool>,
    pub share_records: bool,
}

impl Builder {
    /// Gives a pool or table its place among the others. One that stays empty is not written.
    pub fn declare(&mut self, kind: u32, stride: usize) -> usize {
        self.pools.iter().position(|pool| pool.kind == kind).unwrap_or_else(|| {
            self.pools.push(Pool { kind, stride, ..Pool::default() });
            self.pools.len() - 1
        })
    }

    fn insert(&mut self, place: usize, bytes: Vec<u8>, share: bool) -> u32 {
        let pool = &mut self.pools[place];
        let (end, len) = (pool.bytes.len(), bytes.len());
        pool.bytes.extend_from_slice(&bytes);
        let first = *pool.offsets.entry(bytes).or_insert(end as u32);
        if !share {
            return end as u32;
        }
        pool.bytes.truncate(if first as usize == end { end + len } else { end });
        first
    }

    fn intern(&mut self, kind: u32, bytes: Vec<u8>) -> u32 {
        let place = self.declare(kind, 0);
        self.insert(place, bytes, true)
    }

    pub fn string(&mut self, text: &str) -> u32 {
        self.intern(STRINGS, [text.as_bytes(), &[0]].concat())
    }

    pub fn array(&mut self, items: &[u32]) -> u32 {
        let mut bytes = Vec::with_capacity(items.len() * 4 + 4);
        put_words(&mut bytes, &[items.len() as u32]);
        put_words(&mut bytes, items);
        self.intern(INDEX_ARRAYS, bytes) / 4
    }

    pub fn strings(&mut self, texts: &[String]) -> u32 {
        let offsets: Vec<u32> = texts.iter().map(|text| self.string(text)).collect();
        self.array(&offsets)
    }

    pub fn blob(&mut self, bytes: &[u8]) -> u32 {
        if bytes.is_empty() { 0 } else { self.intern(RAW_BYTES, bytes.to_vec()) }
    }

    /// Adds a record from the values of its table's fields, and returns its row.
    pub fn record(&mut self, table: u32, words: &[u32]) -> u32 {
        let Some(schema) = schema(table) else { return 0 };
        let place = self.declare(table, schema.size);
        let (mut bytes, stride) = (Vec::new(), self.pools[place].stride);
        put_record(&mut bytes, schema.fields, Shape::union(stride, words[0]), words);
        self.insert(place, bytes, self.share_records) / stride.max(1) as u32
    }

    pub fn finish(mut self, version: u32) -> Vec<u8> {
        self.pools.retain(|pool| !pool.bytes.is_empty());
        let mut out = Vec::new();
        put_words(&mut out, &[version, self.pools.len() as u32]);
        out.resize(8 + self.pools.len() * 4, 0);
        for (index, pool) in self.pools.iter().enumerate() {
            let offset = out.len() as u32;
            out[8 + index * 4..][..4].copy_from_slice(&offset.to_le_bytes());
            let size = pool.bytes.len().next_multiple_of(4) as u32;
            match pool.bytes.len().checked_div(pool.stride) {
                Some(count) => put_words(&mut out, &[pool.kind, size + 8, count as u32, pool.stride as u32]),
                None => put_words(&mut out, &[pool.kind, size]),
            }
            out.extend_from_slice(&pool.bytes);
            align(&mut out);
        }
        out
    }
}
