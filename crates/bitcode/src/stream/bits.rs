//! Numbers of any width, packed from the low bit of each byte up.

/// How many bits one load gives, wherever in a byte they start.
const WINDOW: u32 = 57;

#[cold]
fn last_word(bytes: &[u8], start: usize) -> u64 {
    bytes.get(start..).unwrap_or_default().iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// The number of up to three chunks of six bits that starts `window`, and its width. Their count costs no branch.
#[inline(always)]
fn short_vbr6(window: u64) -> Option<(u64, u32)> {
    let window = window as u32;
    let ends = !window & 0x2_0820;
    let chunks = window & (ends ^ ends.checked_sub(1)?);
    Some(((chunks & 0x1F | chunks >> 1 & 0x3E0 | chunks >> 2 & 0x7C00).into(), ends.trailing_zeros() + 1))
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
    #[inline(always)]
    pub fn fixed_run(&mut self, width: u32, mut numbers: &mut [u64]) {
        let mask = (1 << width) - 1;
        while let (true, Some(group)) = (width * 4 <= WINDOW, numbers.first_chunk_mut()) {
            let window = self.peek();
            *group =
                [window & mask, window >> width & mask, window >> (width * 2) & mask, window >> (width * 3) & mask];
            self.position += u64::from(width * 4);
            numbers = &mut numbers[4..];
        }
        for number in numbers {
            *number = self.fixed(width);
        }
    }

    /// [`BitReader::vbr`] of width 6, which most operands have.
    #[inline(always)]
    pub fn vbr6(&mut self) -> u64 {
        let (value, position) = match short_vbr6(self.peek()) {
            Some((value, width)) => (value, self.position + u64::from(width)),
            None => self.long_vbr6(),
        };
        self.position = position;
        value
    }

    /// Up to three of [`BitReader::vbr6`], from one load if all are short.
    #[inline(always)]
    pub fn vbr6s<const COUNT: usize>(&mut self) -> [u64; COUNT] {
        let (mut window, mut numbers) = (self.peek(), [0; COUNT]);
        for number in &mut numbers {
            if let Some((value, width)) = short_vbr6(window) {
                (*number, window) = (value, window >> width);
                self.position += u64::from(width);
            } else {
                (*number, self.position) = self.long_vbr6();
                window = self.peek();
            }
        }
        numbers
    }

    /// Fills `numbers` by [`BitReader::vbr6`]. Characters take two chunks each, so one load often gives four of them.
    #[inline(always)]
    pub fn vbr6_run(&mut self, mut numbers: &mut [u64]) {
        while let Some(three) = numbers.first_chunk_mut::<3>() {
            let window = self.peek();
            if window & 0x8208_2082_0820 != 0x0200_2002_0020 {
                *three = self.vbr6s();
                numbers = &mut numbers[3..];
                continue;
            }
            let Some(four) = numbers.first_chunk_mut() else { break };
            let joined = window & 0x01F0_1F01_F01F | window >> 1 & 0x3E03_E03E_03E0;
            *four = [joined & 0x3FF, joined >> 12 & 0x3FF, joined >> 24 & 0x3FF, joined >> 36];
            self.position += 48;
            numbers = &mut numbers[4..];
        }
        for number in numbers {
            *number = self.vbr6();
        }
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
    words: Vec<[u8; 4]>,
    pending: u64,
    /// Below 32.
    pending_bits: u32,
}

impl BitWriter {
    pub fn new() -> BitWriter {
        BitWriter { words: Vec::with_capacity(1024), pending: 0, pending_bits: 0 }
    }

    #[inline]
    pub fn position(&self) -> u64 {
        self.words.len() as u64 * 32 + u64::from(self.pending_bits)
    }

    /// `value` fits `width`, which is at most 32.
    #[inline]
    pub fn fixed(&mut self, value: u64, width: u32) {
        self.pending |= value << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.words.push((self.pending as u32).to_le_bytes());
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

    /// Numbers below 256, four at a time.
    pub fn bytes(&mut self, numbers: &[u64]) {
        let (groups, rest) = numbers.as_chunks();
        groups.iter().for_each(|[a, b, c, d]| self.fixed(a | b << 8 | c << 16 | d << 24, 32));
        self.fixed(rest.iter().rev().fold(0, |word, byte| word << 8 | byte), rest.len() as u32 * 8);
    }

    pub fn align(&mut self) {
        self.fixed(0, (32 - self.pending_bits) % 32);
    }

    /// Sets the word that was written at bit `position`.
    pub fn patch(&mut self, position: u64, word: u32) {
        self.words[(position / 32) as usize] = word.to_le_bytes();
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.align();
        self.words.into_flattened()
    }
}
