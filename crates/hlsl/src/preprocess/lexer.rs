//! Text to preprocessing tokens.

use std::sync::Arc;

use dxlens_base::Span;

use crate::symbol::Symbols;
use crate::token::{Kind, Token, flag};

#[derive(Clone)]
pub struct Lexer {
    text: Arc<String>,
    /// The text's offset in the source map.
    base: usize,
    at: usize,
    /// The flags of the next token.
    flags: u8,
    /// Where a comment opens that never closes.
    pub open_comment: Option<Span>,
}

static NAME_BYTES: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

#[inline]
fn continues_name(byte: u8) -> bool {
    NAME_BYTES[usize::from(byte)]
}

impl Lexer {
    pub fn new(text: Arc<String>, base: u32) -> Lexer {
        Lexer { text, base: base as usize, at: 0, flags: flag::LINE_START, open_comment: None }
    }

    /// The next token with its spelling interned.
    #[inline]
    pub fn token(&mut self, symbols: &mut Symbols) -> Token {
        let mut token = self.raw_token();
        if matches!(token.kind, Kind::Name | Kind::Number | Kind::String | Kind::Character | Kind::Stray) {
            let text = self.text_of(token.span);
            token.symbol =
                if token.has(flag::SPLICED) { symbols.intern(&unspliced(text)) } else { symbols.intern(text) };
        }
        token
    }

    /// Passes over text up to a `#` that starts a line, and takes that; `None` at the end.
    pub fn next_directive(&mut self) -> Option<Token> {
        loop {
            let token = self.raw_token();
            match token.kind {
                Kind::End => return None,
                Kind::Hash if token.has(flag::LINE_START) => return Some(token),
                _ => {}
            }
            // Only these can end the line, or hide its end.
            let rest = &self.text.as_bytes()[self.at..];
            self.at += rest
                .iter()
                .position(|byte| matches!(byte, b'\n' | b'\r' | b'/' | b'\\' | b'"' | b'\''))
                .unwrap_or(rest.len());
        }
    }

    /// The next token without its spelling.
    #[inline]
    fn raw_token(&mut self) -> Token {
        self.skip_space();
        let start = self.at;
        let kind = self.scan();
        Token { flags: std::mem::take(&mut self.flags), ..Token::new(kind, self.span_from(start)) }
    }

    /// Whether the current line has no more tokens.
    pub fn at_line_end(&mut self) -> bool {
        self.skip_space();
        self.flags & flag::LINE_START != 0 || self.at == self.text.len()
    }

    pub fn at_end(&mut self) -> bool {
        self.skip_space();
        self.at == self.text.len()
    }

    /// Passes over the rest of the line and returns its text.
    pub fn skip_line(&mut self) -> &str {
        let mut span = Span::NONE;
        while !self.at_line_end() {
            span = span.to(self.raw_token().span);
        }
        if span.is_none() { "" } else { self.text_of(span) }
    }

    /// Takes `<name>` or `"name"`, in which backslashes and slashes have no special meaning.
    pub fn header_name(&mut self) -> Option<(String, Span)> {
        if self.at_line_end() {
            return None;
        }
        let rest = &self.text.as_bytes()[self.at..];
        let close = match rest[0] {
            b'<' => b'>',
            b'"' => b'"',
            _ => return None,
        };
        let length = memchr::memchr2(close, b'\n', &rest[1..]).filter(|&at| rest[at + 1] == close)? + 2;
        let start = self.at;
        self.at += length;
        Some((self.text[start..self.at].to_owned(), self.span_from(start)))
    }

    fn text_of(&self, span: Span) -> &str {
        &self.text[span.start as usize - self.base..span.end as usize - self.base]
    }

    fn span_from(&self, start: usize) -> Span {
        Span::new(self.base + start, self.base + self.at)
    }

    #[inline]
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    fn character(&self) -> char {
        self.text[self.at..].chars().next().unwrap_or('\0')
    }

    /// The first position from `at` on that is not part of a backslash and line break.
    #[inline]
    fn past_splices(&self, mut at: usize) -> usize {
        while self.byte(at) == b'\\' {
            match splice_length(&self.text.as_bytes()[at..]) {
                Some(length) => at += length,
                None => break,
            }
        }
        at
    }

    #[inline]
    fn peek(&self) -> u8 {
        self.byte(self.past_splices(self.at))
    }

    /// Takes the byte that `peek` returns.
    #[inline]
    fn bump(&mut self) {
        let next = self.past_splices(self.at);
        if next != self.at {
            self.flags |= flag::SPLICED;
        }
        self.at = next + 1;
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.bump();
        }
        found
    }

    #[inline]
    fn skip_space(&mut self) {
        loop {
            match self.byte(self.at) {
                b' ' | b'\t' | 0x0b | 0x0c | 0x1a => self.at += 1,
                0 if self.at < self.text.len() => self.at += 1,
                b'\n' | b'\r' => {
                    self.at += 1;
                    self.flags |= flag::LINE_START;
                }
                b'\\' if self.past_splices(self.at) != self.at => {
                    self.at = self.past_splices(self.at);
                    continue;
                }
                b'/' => match self.byte(self.past_splices(self.at + 1)) {
                    b'/' => self.skip_line_comment(),
                    b'*' => self.skip_block_comment(),
                    _ => return,
                },
                0x80.. if self.character().is_whitespace() || self.character() == '\u{feff}' => {
                    self.at += self.character().len_utf8();
                }
                _ => return,
            }
            self.flags |= flag::SPACE_BEFORE;
        }
    }

    fn skip_line_comment(&mut self) {
        loop {
            let rest = &self.text.as_bytes()[self.at..];
            self.at += memchr::memchr3(b'\n', b'\r', b'\\', rest).unwrap_or(rest.len());
            if self.byte(self.at) != b'\\' {
                return;
            }
            self.at = self.past_splices(self.at).max(self.at + 1);
        }
    }

    fn skip_block_comment(&mut self) {
        let start = self.at;
        self.at = self.past_splices(self.at + 1) + 1;
        let opening = self.span_from(start);
        while let Some(star) = memchr::memchr(b'*', &self.text.as_bytes()[self.at..]) {
            self.at = self.past_splices(self.at + star + 1);
            if self.byte(self.at) == b'/' {
                self.at += 1;
                return;
            }
        }
        self.at = self.text.len();
        self.open_comment = Some(opening);
    }

    #[inline]
    fn scan(&mut self) -> Kind {
        let Some(&first) = self.text.as_bytes().get(self.at) else { return Kind::End };
        match first {
            b'0'..=b'9' => self.number(),
            b'.' if self.byte(self.at + 1).is_ascii_digit() => self.number(),
            b'"' => self.quoted(b'"', Kind::String),
            b'\'' => self.quoted(b'\'', Kind::Character),
            0x80.. if !self.character().is_alphabetic() => {
                self.at += self.character().len_utf8();
                Kind::Stray
            }
            _ if continues_name(first) || first >= 0x80 => self.name(),
            _ => self.punctuator(first),
        }
    }

    #[inline]
    fn name(&mut self) -> Kind {
        loop {
            let rest = &self.text.as_bytes()[self.at..];
            self.at += rest.iter().position(|&byte| !continues_name(byte)).unwrap_or(rest.len());
            match self.byte(self.at) {
                b'\\' if continues_name(self.peek()) => self.bump(),
                0x80.. if self.character().is_alphanumeric() => self.at += self.character().len_utf8(),
                _ => return Kind::Name,
            }
        }
    }

    fn number(&mut self) -> Kind {
        let hexadecimal = self.byte(self.at) == b'0' && self.byte(self.at + 1) | 0x20 == b'x';
        let mut previous = 0;
        loop {
            let byte = self.peek();
            let signed_exponent = matches!(byte, b'+' | b'-') && previous | 0x20 == b'e' && !hexadecimal;
            let infinity = byte == b'#' && previous == b'.' && self.text[self.at..].starts_with("#INF");
            if !(continues_name(byte) || byte == b'.' || signed_exponent || infinity) {
                return Kind::Number;
            }
            // In `1.xx` and `1.5.rrr` the swizzle is not part of the number.
            if byte == b'.' && matches!(self.byte(self.past_splices(self.at) + 1), b'x' | b'r') {
                return Kind::Number;
            }
            previous = byte;
            self.bump();
        }
    }

    /// A quote that is not closed on its line is a stray token that takes the rest of the line.
    fn quoted(&mut self, quote: u8, kind: Kind) -> Kind {
        self.at += 1;
        let mut escaped = false;
        loop {
            let byte = self.peek();
            if matches!(byte, b'\n' | b'\r') || self.past_splices(self.at) >= self.text.len() {
                return Kind::Stray;
            }
            self.bump();
            if byte == quote && !escaped {
                return kind;
            }
            escaped = byte == b'\\' && !escaped;
        }
    }

    #[inline]
    fn punctuator(&mut self, first: u8) -> Kind {
        self.at += 1;
        match first {
            b'(' => Kind::OpenParen,
            b')' => Kind::CloseParen,
            b'[' => Kind::OpenBracket,
            b']' => Kind::CloseBracket,
            b'{' => Kind::OpenBrace,
            b'}' => Kind::CloseBrace,
            b',' => Kind::Comma,
            b';' => Kind::Semicolon,
            b'?' => Kind::Question,
            b'~' => Kind::Tilde,
            b':' if self.eat(b':') => Kind::Scope,
            b':' => Kind::Colon,
            b'#' if self.eat(b'#') => Kind::Paste,
            b'#' => Kind::Hash,
            b'.' if self.text[self.at..].starts_with("..") => {
                self.at += 2;
                Kind::Ellipsis
            }
            b'.' => Kind::Dot,
            b'+' if self.eat(b'+') => Kind::Increment,
            b'+' => self.with_equals(Kind::Plus, Kind::PlusAssign),
            b'-' if self.eat(b'-') => Kind::Decrement,
            b'-' if self.eat(b'>') => Kind::Arrow,
            b'-' => self.with_equals(Kind::Minus, Kind::MinusAssign),
            b'*' => self.with_equals(Kind::Star, Kind::StarAssign),
            b'/' => self.with_equals(Kind::Slash, Kind::SlashAssign),
            b'%' => self.with_equals(Kind::Percent, Kind::PercentAssign),
            b'&' if self.eat(b'&') => Kind::AndAnd,
            b'&' => self.with_equals(Kind::And, Kind::AndAssign),
            b'|' if self.eat(b'|') => Kind::OrOr,
            b'|' => self.with_equals(Kind::Or, Kind::OrAssign),
            b'^' => self.with_equals(Kind::Xor, Kind::XorAssign),
            b'!' => self.with_equals(Kind::Not, Kind::NotEqual),
            b'=' => self.with_equals(Kind::Assign, Kind::Equal),
            b'<' if self.eat(b'<') => self.with_equals(Kind::ShiftLeft, Kind::ShiftLeftAssign),
            b'<' => self.with_equals(Kind::Less, Kind::LessEqual),
            b'>' if self.eat(b'>') => self.with_equals(Kind::ShiftRight, Kind::ShiftRightAssign),
            b'>' => self.with_equals(Kind::Greater, Kind::GreaterEqual),
            _ => Kind::Stray,
        }
    }

    #[inline]
    fn with_equals(&mut self, without: Kind, with: Kind) -> Kind {
        if self.eat(b'=') { with } else { without }
    }
}

/// The length of the backslash, blanks and line break at the start of `bytes`.
pub fn splice_length(bytes: &[u8]) -> Option<usize> {
    let blanks = bytes.strip_prefix(b"\\")?.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    match bytes[1 + blanks..] {
        [b'\r', b'\n', ..] => Some(blanks + 3),
        [b'\n' | b'\r', ..] => Some(blanks + 2),
        _ => None,
    }
}

fn unspliced(mut text: &str) -> String {
    let mut joined = String::new();
    while let Some(at) = text.find('\\') {
        let splice = splice_length(&text.as_bytes()[at..]);
        joined.push_str(&text[..at + usize::from(splice.is_none())]);
        text = &text[at + splice.unwrap_or(1)..];
    }
    joined + text
}
