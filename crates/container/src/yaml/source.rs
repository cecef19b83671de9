//! Prepares a text for the parser, and maps the parser's positions back.

use dxlens_base::Span;

/// A text without the items of its bitcode lists. Those are nearly all of a container's YAML, and reading them here
/// is many times faster. A list that is not as obj2yaml prints it is left to the parser.
#[derive(Default)]
pub struct Source {
    pub text: String,
    /// Each list's bytes, by the offset of its bracket in the original.
    lists: Vec<(u32, Vec<u8>)>,
    /// The parser counts characters. For each wide one and each cut: its number, and the extra bytes up to its end.
    extras: Vec<(usize, usize)>,
    characters: usize,
}

impl Source {
    pub fn new(original: &str) -> Source {
        let (mut source, mut kept, mut at) = (Source::default(), 0, 0);
        while let Some(line) = original[at..].split_inclusive('\n').next() {
            let items = line
                .trim_start_matches(' ')
                .strip_prefix("DXIL:")
                .and_then(|rest| rest.trim_start_matches(' ').strip_prefix('['));
            at += line.len();
            let Some(start) = items.map(|items| at - items.len()) else { continue };
            let Some((bytes, len)) = read_list(&original.as_bytes()[start..]) else { continue };
            source.keep(&original[kept..start]);
            source.lists.push((start as u32 - 1, bytes));
            source.add_extra(len);
            (kept, at) = (start + len, start + len);
        }
        source.keep(&original[kept..]);
        source
    }

    fn keep(&mut self, text: &str) {
        self.text.push_str(text);
        if text.is_ascii() {
            return self.characters += text.len();
        }
        for character in text.chars() {
            self.characters += 1;
            if !character.is_ascii() {
                self.add_extra(character.len_utf8() - 1);
            }
        }
    }

    fn add_extra(&mut self, bytes: usize) {
        self.extras.push((self.characters - 1, self.extras.last().map_or(0, |last| last.1) + bytes));
    }

    /// The span in the original of a range of characters.
    pub fn span(&self, start: usize, end: usize) -> Span {
        let [start, end] = [start, end].map(|number| {
            let number = number.min(self.characters);
            number
                + self.extras[..self.extras.partition_point(|entry| entry.0 < number)].last().map_or(0, |entry| entry.1)
        });
        Span::new(start, end)
    }

    /// The bytes that were cut out after the bracket at an offset.
    pub fn list_at(&self, offset: u32) -> &[u8] {
        self.lists.binary_search_by_key(&offset, |list| list.0).map_or(&[], |found| &self.lists[found].1)
    }
}

/// Reads `0x1, 0xAB ]`. Returns the bytes and where the bracket is.
fn read_list(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    let digit = |digit: u8| char::from(digit).to_digit(16).map(|digit| digit as u8);
    let (mut bytes, mut rest) = (Vec::new(), text);
    loop {
        rest = rest.trim_ascii_start();
        let [b'0', b'x', first, second, ..] = *rest else { return None };
        let (byte, len) = match (digit(first)?, digit(second)) {
            (high, Some(low)) => (high << 4 | low, 4),
            (only, None) => (only, 3),
        };
        bytes.push(byte);
        match rest[len..].trim_ascii_start() {
            [b',', more @ ..] => rest = more,
            end @ [b']', ..] => return Some((bytes, text.len() - end.len())),
            _ => return None,
        }
    }
}
