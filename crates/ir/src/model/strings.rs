//! Interned strings.

use dxlens_base::{HashIndex, hash_of};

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
