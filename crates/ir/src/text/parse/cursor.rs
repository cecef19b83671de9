//! Reads tokens straight from the text. The cursor always rests at the start of a token.

use std::borrow::Cow;

use dxlens_base::Span;

use super::{Parsed, Parser, SYNTAX};
use crate::StrId;
use crate::text::keywords::is_name_byte;

/// What follows `%` or `@`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Name {
    Text(StrId),
    Number(u32),
}

impl Name {
    /// Empty for a number.
    pub fn text(self) -> StrId {
        if let Name::Text(text) = self { text } else { StrId::EMPTY }
    }
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    whole: &'a str,
    /// The text up to the end of the current item.
    text: &'a str,
    position: usize,
    /// Where the last token that was taken ends.
    previous_end: usize,
}

impl<'a> Cursor<'a> {
    /// It reaches a token with the first `advance` or `limit_to`.
    pub fn new(text: &'a str) -> Cursor<'a> {
        Cursor { whole: text, text, position: 0, previous_end: 0 }
    }

    pub fn limit_to(&mut self, start: usize, end: usize) {
        (self.text, self.position) = (&self.whole[..end], start);
        self.advance(0);
    }

    #[inline]
    pub fn position(&self) -> usize {
        self.position
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }

    #[inline]
    pub fn at_end(&self) -> bool {
        self.position >= self.text.len()
    }

    /// The byte so far ahead; zero past the end.
    #[inline]
    pub fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.position + ahead).copied().unwrap_or(0)
    }

    #[inline]
    pub fn peek(&self) -> u8 {
        self.byte(0)
    }

    /// Takes a token of `len` bytes, and the space and comments after it.
    #[inline]
    pub fn advance(&mut self, len: usize) {
        self.position += len;
        self.previous_end = self.position;
        self.position += usize::from(self.peek() == b' ');
        if matches!(self.peek(), 0..=b' ' | b';') {
            self.skip_space();
        }
    }

    #[inline(never)]
    fn skip_space(&mut self) {
        loop {
            // A blob that was saved with its terminator ends in a zero.
            self.position +=
                self.rest().iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | 0)).count();
            if self.peek() != b';' {
                return;
            }
            self.position += self.line_len();
        }
    }

    /// The bytes up to the end of the line.
    fn line_len(&self) -> usize {
        memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len())
    }

    pub fn skip_line(&mut self) {
        self.advance(self.line_len());
    }

    pub fn skip_rest(&mut self) {
        self.advance(self.rest().len());
    }

    /// Whether a line ends between the last token and the next.
    pub fn after_line_break(&self) -> bool {
        self.text.as_bytes()[self.previous_end..self.position].contains(&b'\n')
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    /// How many name bytes there are from `ahead` on.
    #[inline]
    pub fn name_len(&self, ahead: usize) -> usize {
        self.rest().get(ahead..).unwrap_or_default().iter().take_while(|&&byte| is_name_byte(byte)).count()
    }

    /// The next keyword, number or label; empty before anything else.
    #[inline]
    pub fn word(&self) -> &'a str {
        &self.text[self.position..self.position + self.name_len(0)]
    }

    pub fn take(&mut self, len: usize) -> &'a str {
        let token = &self.text[self.position..self.position + len];
        self.advance(len);
        token
    }

    pub fn take_word(&mut self) -> &'a str {
        self.take(self.name_len(0))
    }

    #[inline]
    pub fn at_word(&self, word: &str) -> bool {
        self.rest().starts_with(word.as_bytes())
            && !is_name_byte(self.byte(word.len()))
            && self.byte(word.len()) != b':'
    }

    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.at_word(word);
        if found {
            self.advance(word.len());
        }
        found
    }

    pub fn eat_ellipsis(&mut self) -> bool {
        self.eat_word("...")
    }

    /// The value and length of the digits from `ahead` on, if they are a whole token and fit.
    #[inline]
    pub fn digits(&self, ahead: usize) -> Option<(u64, usize)> {
        let (mut value, mut end) = (0u64, ahead);
        while let digit @ b'0'..=b'9' = self.byte(end) {
            value = value.checked_mul(10)?.checked_add(u64::from(digit - b'0'))?;
            end += 1;
        }
        (end > ahead && !is_name_byte(self.byte(end))).then_some((value, end))
    }

    /// The length of the token up to the quote that closes the one at `ahead`, on the same line.
    fn quoted_len(&self, ahead: usize) -> Option<usize> {
        let end = ahead + 1 + memchr::memchr2(b'"', b'\n', &self.rest()[ahead + 1..])?;
        (self.byte(end) == b'"').then_some(end + 1)
    }

    /// The length of the next token, whatever it is.
    pub fn token_len(&self) -> usize {
        let sigil = usize::from(matches!(self.peek(), b'%' | b'@' | b'!' | b'$' | b'#'));
        if self.byte(sigil) == b'"' {
            return self.quoted_len(sigil).unwrap_or_else(|| self.line_len());
        }
        let mut len = sigil + self.name_len(sigil);
        while self.peek() == b'!' && self.byte(len) == b'\\' {
            len += 1 + self.name_len(len + 1);
        }
        if len > 0 { len } else { self.text[self.position..].chars().next().map_or(0, char::len_utf8) }
    }

    pub fn skip_token(&mut self) {
        self.advance(self.token_len());
    }

    /// This cursor, one token on.
    pub fn after_token(mut self) -> Cursor<'a> {
        self.skip_token();
        self
    }

    /// From `start` to the end of the last token.
    #[inline]
    pub fn span_from(&self, start: usize) -> Span {
        Span::new(start, self.previous_end.max(start))
    }

    /// The last word or character that was taken.
    pub fn previous_token(&self) -> Span {
        let before = &self.text.as_bytes()[..self.previous_end];
        let len = before.iter().rev().take_while(|&&byte| is_name_byte(byte)).count().max(1);
        self.span_from(self.text.floor_char_boundary(self.previous_end.saturating_sub(len)))
    }

    pub fn text_of(&self, span: Span) -> &'a str {
        self.whole.get(span.range()).unwrap_or_default()
    }

    /// The text of a span, cut short enough for a message.
    pub fn excerpt(&self, span: Span) -> &'a str {
        let text = self.text_of(span);
        &text[..text.floor_char_boundary(120)]
    }

    /// Where to point, and what to say, when the next token is not the expected one.
    pub fn describe_next(&self) -> (Span, String) {
        if self.at_end() || self.after_line_break() {
            return (self.previous_token(), "the end of the line".into());
        }
        let span = Span::new(self.position, self.position + self.token_len());
        (span, format!("'{}'", self.excerpt(span)))
    }
}

/// Replaces `\\` and `\XX` with the bytes that they stand for.
pub fn unescape(mut text: &[u8]) -> Cow<'_, [u8]> {
    let mut bytes = Vec::new();
    while let Some(at) = memchr::memchr(b'\\', text) {
        let digit = |ahead: usize| char::from(*text.get(at + ahead)?).to_digit(16);
        let (byte, len) = match (digit(1), digit(2)) {
            (Some(high), Some(low)) => ((high * 16 + low) as u8, 3),
            _ => (b'\\', 1 + usize::from(text.get(at + 1) == Some(&b'\\'))),
        };
        bytes.extend_from_slice(&text[..at]);
        bytes.push(byte);
        text = &text[at + len..];
    }
    if bytes.is_empty() {
        return Cow::Borrowed(text);
    }
    bytes.extend_from_slice(text);
    Cow::Owned(bytes)
}

impl<'a> Parser<'a> {
    pub(super) fn string(&mut self) -> Parsed<Cow<'a, [u8]>> {
        self.quoted(0)
    }

    pub(super) fn interned_string(&mut self) -> Parsed<StrId> {
        let bytes = self.string()?;
        Ok(self.module.intern_bytes(&bytes))
    }

    /// A string after a prefix of `ahead` bytes.
    pub(super) fn quoted(&mut self, ahead: usize) -> Parsed<Cow<'a, [u8]>> {
        if self.cursor.byte(ahead) != b'"' {
            return self.expected("a string");
        }
        let start = self.cursor.position();
        let Some(len) = self.cursor.quoted_len(ahead) else {
            return self.fail(&SYNTAX, Span::new(start, start + ahead + 1), "this string is not closed on its line");
        };
        Ok(unescape(&self.cursor.take(len).as_bytes()[ahead + 1..len - 1]))
    }

    /// A name after `ahead` bytes of sigil.
    #[inline]
    pub(super) fn name(&mut self, ahead: usize) -> Parsed<Name> {
        match self.cursor.digits(ahead) {
            Some((number, len)) if number < u64::from(u32::MAX) => {
                self.cursor.advance(len);
                Ok(Name::Number(number as u32))
            }
            _ => self.text_name(ahead).map(Name::Text),
        }
    }

    pub(super) fn text_name(&mut self, ahead: usize) -> Parsed<StrId> {
        if self.cursor.byte(ahead) == b'"' {
            let bytes = self.quoted(ahead)?;
            return if bytes.is_empty() { self.expected("a name") } else { Ok(self.module.intern_bytes(&bytes)) };
        }
        let len = self.cursor.name_len(ahead);
        if len == 0 || (ahead > 0 && self.cursor.byte(ahead).is_ascii_digit()) {
            return self.expected("a name");
        }
        let name = self.module.intern_bytes(&self.cursor.rest()[ahead..ahead + len]);
        self.cursor.advance(ahead + len);
        Ok(name)
    }

    pub(super) fn u64(&mut self) -> Parsed<u64> {
        self.number_up_to(0, u64::MAX)
    }

    pub(super) fn u32(&mut self) -> Parsed<u32> {
        self.numbered(0)
    }

    /// A number after `ahead` bytes of sigil.
    pub(super) fn numbered(&mut self, ahead: usize) -> Parsed<u32> {
        self.number_up_to(ahead, u32::MAX.into()).map(|number| number as u32)
    }

    pub(super) fn number_up_to(&mut self, ahead: usize, most: u64) -> Parsed<u64> {
        match self.cursor.digits(ahead) {
            Some((number, len)) if number <= most => {
                self.cursor.advance(len);
                Ok(number)
            }
            Some(_) => self.expected(&format!("a number up to {most}")),
            None => self.expected("a number"),
        }
    }

    /// `(number)`
    pub(super) fn bracketed_number(&mut self, most: u64) -> Parsed<u64> {
        self.expect(b'(')?;
        let number = self.number_up_to(0, most)?;
        self.expect(b')')?;
        Ok(number)
    }

    /// Takes tokens up to a `)` or, if asked, a `,` that no bracket encloses, and interns their text.
    pub(super) fn raw_text(&mut self, stop_at_comma: bool) -> StrId {
        let (mut text, mut depth) = (String::new(), 0u32);
        while !self.cursor.at_end() {
            match self.cursor.peek() {
                b')' if depth == 0 => break,
                b',' if depth == 0 && stop_at_comma => break,
                b'(' | b'{' => depth += 1,
                b')' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            let is_spaced = !text.is_empty() && self.cursor.previous_end < self.cursor.position;
            text.extend([if is_spaced { " " } else { "" }, self.cursor.take(self.cursor.token_len())]);
        }
        self.module.intern(&text)
    }
}
