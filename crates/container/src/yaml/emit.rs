//! The look of LLVM's YAML: its columns, its wrapping and its quoting.

use dxlens_base::{BitRange, Sink};

/// Values start this far after their key does, if the key is shorter.
const KEY_WIDTH: usize = 16;
/// A flow list wraps once it has passed this column.
const WRAP_COLUMN: usize = 70;
const BYTES_PER_LINE: usize = 32;
const SPACES: &str = "                                ";

pub struct Emitter {
    pub sink: Sink<BitRange>,
    pub indent: usize,
    /// Whether the next line starts an item of a list.
    pub dash: bool,
    line_start: usize,
    /// The spaces that are due if a value follows the key.
    padding: usize,
}

impl Emitter {
    pub fn new(record_links: bool) -> Emitter {
        Emitter { sink: Sink::new(record_links), indent: 0, dash: false, line_start: 0, padding: 0 }
    }

    fn spaces(&mut self, mut count: usize) {
        while count > 0 {
            self.sink.push_str(&SPACES[..count.min(SPACES.len())]);
            count = count.saturating_sub(SPACES.len());
        }
    }

    fn column(&self) -> usize {
        self.sink.offset() - self.line_start
    }

    fn line(&mut self, indent: usize) {
        self.sink.push('\n');
        self.line_start = self.sink.offset();
        self.spaces(indent);
    }

    /// Starts a line, and returns where its text starts.
    pub fn start(&mut self) -> usize {
        let dash = std::mem::take(&mut self.dash);
        self.line(self.indent - if dash { 2 } else { 0 });
        let start = self.sink.offset();
        self.sink.push_str(if dash { "- " } else { "" });
        self.padding = 0;
        start
    }

    /// Starts a line with a key, and returns where the key starts.
    pub fn key(&mut self, key: &str) -> usize {
        self.start();
        let start = self.sink.offset();
        self.sink.push_str(key);
        self.sink.push(':');
        self.padding = KEY_WIDTH.saturating_sub(key.len()).max(1);
        start
    }

    /// Moves to where a value starts.
    pub fn value(&mut self) -> &mut Sink<BitRange> {
        let padding = std::mem::take(&mut self.padding);
        self.spaces(padding);
        &mut self.sink
    }

    pub fn link(&mut self, start: usize, bits: BitRange) {
        if !bits.is_empty() {
            self.sink.link(start, bits);
        }
    }

    /// Prints a list in brackets.
    pub fn flow(&mut self, count: usize, item: &mut dyn FnMut(&mut String, usize)) {
        self.value().push_str("[ ");
        let indent = self.column();
        for index in 0..count {
            if index > 0 {
                self.sink.push_str(", ");
            }
            if self.column() > WRAP_COLUMN {
                self.line(indent);
            }
            item(self.sink.text(), index);
        }
        self.sink.push_str(" ]");
    }

    /// What `flow` would print for the bytes that lie at `at`, a line at a time, as there may be millions.
    pub fn byte_list(&mut self, bytes: &[u8], at: usize) {
        // With room to spare, or the last line would double the text's memory.
        self.sink.text().reserve(bytes.len() * 10);
        self.value().push_str("[ ");
        let (indent, mut done) = (self.column(), 0);
        while done < bytes.len() {
            if done > 0 {
                self.line(indent);
            }
            let (mut line, mut len, first, start) = ([0; WRAP_COLUMN + 8], 0, done, self.sink.offset());
            while let Some(&byte) = bytes.get(done).filter(|_| len == 0 || indent + len <= WRAP_COLUMN) {
                let [high, low] = [byte >> 4, byte & 15].map(|digit| b"0123456789ABCDEF"[usize::from(digit)]);
                line[len..len + 3].copy_from_slice(&[b'0', b'x', high]);
                len += usize::from(byte > 15);
                line[len + 2..len + 5].copy_from_slice(&[low, b',', b' ']);
                (len, done) = (len + 5, done + 1);
            }
            self.ascii(&line[..if done == bytes.len() { len - 2 } else { len }]);
            if done - first < bytes.len() {
                self.link(start, BitRange::bytes(at + first, done - first));
            }
        }
        self.sink.push_str(" ]");
    }

    fn ascii(&mut self, text: &[u8]) {
        self.sink.push_str(str::from_utf8(text).unwrap_or_default());
    }

    /// Prints up to a line of bytes.
    fn digits(&mut self, bytes: &[u8]) {
        let mut line = [[0; 2]; BYTES_PER_LINE];
        for (pair, byte) in line.iter_mut().zip(bytes) {
            *pair = [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)]);
        }
        self.ascii(line[..bytes.len()].as_flattened());
    }

    /// Prints the bytes that lie at `at` as hex digits.
    pub fn hex(&mut self, bytes: &[u8], at: Option<usize>) {
        if bytes.len() <= 16 {
            self.value().push('\'');
            self.digits(bytes);
            return self.sink.push('\'');
        }
        self.value().push('|');
        self.sink.text().reserve(bytes.len() * 3);
        for (index, line) in bytes.chunks(BYTES_PER_LINE).enumerate() {
            self.line(self.indent + 2);
            let start = self.sink.offset();
            self.digits(line);
            if let Some(at) = at {
                self.link(start, BitRange::bytes(at + index * BYTES_PER_LINE, line.len()));
            }
        }
    }
}

/// Appends a string, quoted if it would otherwise read as something else.
pub fn push_string(out: &mut String, text: &str, in_flow: bool) {
    if text.chars().any(|c| !c.is_ascii() || (c.is_control() && c != '\t')) {
        out.push('"');
        text.chars().for_each(|c| push_escaped(out, c));
        return out.push('"');
    }
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-^. \t".contains(c) || (c == ',' && !in_flow);
    let is_word = ["null", "Null", "NULL", "true", "True", "TRUE", "false", "False", "FALSE"].contains(&text);
    if !text.is_empty()
        && text.chars().all(is_plain)
        && text.trim() == text
        && !text.starts_with(['-', ','])
        && !is_word
        && !is_numeric(text)
    {
        return out.push_str(text);
    }
    out.push('\'');
    out.push_str(&text.replace('\'', "''"));
    out.push('\'');
}

fn is_numeric(text: &str) -> bool {
    let digits = |prefix, radix| {
        text.strip_prefix(prefix).is_some_and(|rest: &str| !rest.is_empty() && rest.chars().all(|c| c.is_digit(radix)))
    };
    let is_float =
        text.starts_with(|c: char| c.is_ascii_digit() || c == '.') && crate::record::parse_float(text).is_some();
    digits("0x", 16) || digits("0o", 8) || is_float
}

fn push_escaped(out: &mut String, c: char) {
    let short = "\\\"\0\x07\x08\t\n\x0B\x0C\r\x1B\u{85}\u{A0}\u{2028}\u{2029}".chars().zip("\\\"0abtnvfreN_LP".chars());
    match short.into_iter().find(|entry| entry.0 == c) {
        Some((_, letter)) => out.extend(['\\', letter]),
        None if c.is_control() => out.push_str(&format!("\\x{:02X}", u32::from(c))),
        None if matches!(c, '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}') => out.push_str(&format!("\\u{:04X}", u32::from(c))),
        None => out.push(c),
    }
}
