//! The tokens of a root signature string.

use dxlens_spec::ResourceClass;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Token<'a> {
    /// Empty at the end of the string.
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Token<'a> {
    /// The first token at or after byte `from`.
    pub fn at(source: &'a str, from: usize) -> Token<'a> {
        let rest = source[from..].trim_start();
        let is_separator = |c: char| matches!(c, ',' | '=' | '|' | '(' | ')') || c.is_whitespace();
        let length = rest.find(is_separator).map_or(rest.len(), |length| length.max(1));
        Token { text: &rest[..length], start: source.len() - rest.len() }
    }

    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    /// Keywords match in any letter case.
    pub fn is(self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    /// Decimal digits, perhaps after a plus sign.
    pub fn unsigned(self) -> Option<u32> {
        self.text.parse().ok()
    }

    pub fn float(self) -> Option<f32> {
        let digits = self.text.strip_prefix(['+', '-']).unwrap_or(self.text);
        if digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return self.unsigned().map(|n| n as f32).or_else(|| self.text.parse::<i32>().ok().map(|n| n as f32));
        }
        let number = self.text.strip_suffix(['f', 'F']).unwrap_or(self.text);
        // Rounded twice, through a double, as DXC does it.
        let value: f64 = number.parse().ok()?;
        let is_zero = !number.split(['e', 'E']).next()?.contains(|c| matches!(c, '1'..='9'));
        (value.abs() <= f32::MAX.into() && (value.is_normal() || is_zero)).then_some(value as f32)
    }

    /// `t3`. The letter is lower case, and DXC passes over letters after the digits.
    pub fn register(self) -> Option<(ResourceClass, u32)> {
        let letter = self.text.chars().next().filter(char::is_ascii_lowercase)?;
        let rest = &self.text[1..];
        let (digits, tail) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let is_word = tail.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        Some((ResourceClass::from_letter(letter).filter(|_| is_word)?, digits.parse().ok()?))
    }
}
