//! Numbers of any width, packed from the low bit of each byte up.

/// How many bits one load gives, wherever in a byte they start.
const WINDOW: u32 = 57;

#[cold]
fn last_word(bytes: &[u8], start: usize) -> u64 {
    bytes.get(start..).unwrap_or_default().iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// Past the end it reads zeros, so that callers need check only once for each record.
#[derive(Clone, Copy)]
pub struct BitReader<'a> {
    bytes: &'a [u8],
    pub position: u64,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> BitReader<'a> {
        BitReader { bytes, position: 0 }
    }

    #[inline]
    pub fn len(&self) -> u64 {
        self.bytes.len() as u64 * 8
    }

    /// At least the next [`WINDOW`] bits.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let start = (self.position / 8) as usize;
        let word = match self.bytes.get(start..start + 8).and_then(<[u8]>::first_chunk) {
            Some(&word) => u64::from_le_bytes(word),
            None => last_word(self.bytes, start),
        };
        word >> (self.position % 8)
    }

    /// Fills `numbers` with fields of `width` bits, taking several from each load.
    #[inline]
    pub fn fixed_run(&mut self, width: u32, numbers: &mut [u64]) {
        for group in numbers.chunks_mut((WINDOW / width) as usize) {
            let mut window = self.peek();
            self.position += group.len() as u64 * u64::from(width);
            for number in group {
                (*number, window) = (window & ((1 << width) - 1), window >> width);
            }
        }
    }

    /// [`BitReader::vbr`] of width 6, which most operands have. Up to three chunks cost no branch on their count.
    #[inline(always)]
    pub fn vbr6(&mut self) -> u64 {
        let window = self.peek();
        let ends = !window & 0x2_0820;
        if ends == 0 {
            let value;
            (value, self.position) = self.long_vbr6();
            return value;
        }
        let chunks = window & (ends ^ (ends - 1));
        self.position += u64::from(ends.trailing_zeros() + 1);
        chunks & 0x1F | chunks >> 1 & 0x3E0 | chunks >> 2 & 0x7C00
    }

    /// Takes a copy, so that the caller's reader can stay in registers.
    #[inline(never)]
    fn long_vbr6(mut self) -> (u64, u64) {
        (self.vbr(6), self.position)
    }

    /// `width` is at most 32.
    #[inline]
    pub fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.position += u64::from(width);
        value
    }

    /// Chunks of `width` bits, from 1 to 32, whose top bit says that another follows.
    #[inline]
    pub fn vbr(&mut self, width: u32) -> u64 {
        let more = 1 << (width - 1);
        let mut chunk = self.fixed(width);
        let (mut value, mut shift) = (chunk & (more - 1), 0u32);
        while chunk & more != 0 {
            chunk = self.fixed(width);
            shift = shift.saturating_add(width - 1);
            value |= (chunk & (more - 1)).unbounded_shl(shift);
        }
        value
    }

    pub fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }
}

pub struct BitWriter {
    bytes: Vec<u8>,
    pending: u64,
    /// Below 32.
    pending_bits: u32,
}

impl BitWriter {
    pub fn new() -> BitWriter {
        BitWriter { bytes: Vec::with_capacity(4096), pending: 0, pending_bits: 0 }
    }

    #[inline]
    pub fn position(&self) -> u64 {
        self.bytes.len() as u64 * 8 + u64::from(self.pending_bits)
    }

    /// `value` fits `width`, which is at most 32.
    #[inline]
    pub fn fixed(&mut self, value: u64, width: u32) {
        self.pending |= value << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            (self.pending, self.pending_bits) = (self.pending >> 32, self.pending_bits - 32);
        }
    }

    #[inline]
    pub fn vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value, width);
    }

    pub fn align(&mut self) {
        self.fixed(0, (32 - self.pending_bits) % 32);
    }

    /// Sets the word that was written at bit `position`.
    pub fn patch(&mut self, position: u64, word: u32) {
        self.bytes[(position / 8) as usize..][..4].copy_from_slice(&word.to_le_bytes());
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.align();
        self.bytes
    }
}
