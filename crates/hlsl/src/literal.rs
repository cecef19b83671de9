//! The values of numbers, characters and strings as they are spelled.

use crate::number::{Domain, Number};

/// `None` if the spelling is not a number, or too large for 64 bits.
pub fn number(spelling: &str) -> Option<Number> {
    let hexadecimal = spelling.strip_prefix("0x").or_else(|| spelling.strip_prefix("0X"));
    if hexadecimal.is_none() && spelling.contains(['.', 'e', 'E', 'f', 'F', 'h', 'H']) {
        return float(spelling);
    }
    let digits = hexadecimal.unwrap_or(spelling).trim_end_matches(['u', 'U', 'l', 'L']);
    let suffix = &hexadecimal.unwrap_or(spelling)[digits.len()..];
    let (digits, radix) = match digits.as_bytes() {
        _ if hexadecimal.is_some() => (digits, 16),
        [b'0', b'b' | b'B', ..] => (&digits[2..], 2),
        [b'0', ..] => (digits, 8),
        _ => (digits, 10),
    };
    let value = u64::from_str_radix(digits, radix).ok().filter(|_| suffix.len() <= 3)?;
    let is_unsigned = suffix.contains(['u', 'U']) || value > i64::MAX as u64;
    let is_long = suffix.contains(['l', 'L']);
    let domain = match (is_unsigned, is_long) {
        (true, false) if value <= u64::from(u32::MAX) => Domain::Uint32,
        (true, _) => Domain::Uint64,
        (false, true) => Domain::Int64,
        (false, false) => Domain::Literal,
    };
    Some(Number::new(domain, value.into()))
}

fn float(spelling: &str) -> Option<Number> {
    if spelling.starts_with("1.#INF") {
        return Some(Number::float(Domain::Float32, f64::INFINITY));
    }
    let (digits, suffix) = spelling.split_at(spelling.find(['f', 'F', 'h', 'H', 'l', 'L']).unwrap_or(spelling.len()));
    let suffix = suffix.to_ascii_lowercase();
    matches!(suffix.as_str(), "" | "f" | "h" | "l" | "f16" | "f32" | "f64").then_some(())?;
    let domain = if suffix == "l" || suffix == "f64" { Domain::Float64 } else { Domain::Float32 };
    Some(Number::float(domain, digits.parse().ok()?))
}

pub fn character(spelling: &str) -> Option<Number> {
    string_value(spelling).chars().next().map(|character| Number::new(Domain::Int32, u32::from(character).into()))
}

/// The text between the quotes, with escapes resolved.
pub fn string_value(spelling: &str) -> String {
    let mut value = String::new();
    for_each_character(spelling, &mut |character, _| value.push(character));
    value
}

/// Calls `visit` with each character between the quotes, and the offset at which it is spelled.
pub fn for_each_character(spelling: &str, visit: &mut dyn FnMut(char, usize)) {
    let end = spelling.len().saturating_sub(1);
    let mut at = 1;
    while let Some(rest) = spelling.get(at..end).filter(|rest| !rest.is_empty()) {
        if let Some(length) = crate::preprocess::splice_length(rest.as_bytes()) {
            at += length;
            continue;
        }
        let (character, length) = first_character(rest);
        visit(character, at);
        at += length;
    }
}

/// The first character of a string's contents, and the length of its spelling.
fn first_character(text: &str) -> (char, usize) {
    let mut characters = text.chars();
    let first = characters.next().unwrap_or_default();
    let Some(escape) = characters.next().filter(|_| first == '\\') else { return (first, first.len_utf8()) };
    let coded = |skip: usize, radix: u32, most: usize| {
        let length = text[skip..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        let code = u32::from_str_radix(&text[skip..skip + length], radix).ok().and_then(char::from_u32);
        (code.unwrap_or(char::REPLACEMENT_CHARACTER), skip + length)
    };
    match escape {
        'n' => ('\n', 2),
        'r' => ('\r', 2),
        't' => ('\t', 2),
        'x' => coded(2, 16, 2),
        '0'..='7' => coded(1, 8, 3),
        other => (other, 1 + other.len_utf8()),
    }
}
