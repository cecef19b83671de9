//! Bytes as people type and paste them.

/// `0x40` or `40h` in hexadecimal, or `64`.
pub fn parse_offset(text: &str) -> Option<usize> {
    let text = text.trim().to_ascii_lowercase();
    match text.strip_prefix("0x").or_else(|| text.strip_suffix('h')) {
        Some(digits) => usize::from_str_radix(digits, 16).ok(),
        None => text.parse().ok().or_else(|| usize::from_str_radix(&text, 16).ok()),
    }
}

/// The first match at or after `from`, wrapping around. A query is tried as pairs of hex digits, and then as text.
pub fn find(bytes: &[u8], query: &str, from: usize) -> Option<std::ops::Range<usize>> {
    let digits: Option<Vec<u32>> =
        query.chars().filter(|&digit| digit != ' ').map(|digit| digit.to_digit(16)).collect();
    let pairs = digits.filter(|digits| digits.len() % 2 == 0).unwrap_or_default();
    let pairs: Vec<u8> = pairs.chunks(2).map(|pair| (pair[0] * 16 + pair[1]) as u8).collect();
    [&pairs[..], query.as_bytes()].into_iter().filter(|needle| !needle.is_empty()).find_map(|needle| {
        let start = (from..bytes.len()).chain(0..from.min(bytes.len())).find(|&at| bytes[at..].starts_with(needle))?;
        Some(start..start + needle.len())
    })
}

pub fn push_hex(text: &mut String, byte: u8) {
    text.extend([byte >> 4, byte & 15].map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])));
}

/// Sixteen bytes to a line, each between `before` and `after`.
fn lines(bytes: &[u8], indent: &str, before: &str, after: &str) -> String {
    let mut text = String::new();
    for line in bytes.chunks(16) {
        text.push_str(indent);
        for &byte in line {
            text.push_str(before);
            push_hex(&mut text, byte);
            text.push_str(after);
        }
        text.pop();
        text.push('\n');
    }
    text
}

pub fn hex_dump(bytes: &[u8]) -> String {
    lines(bytes, "", "", " ")
}

pub fn c_array(bytes: &[u8]) -> String {
    format!("static const unsigned char shader[{}] = {{\n{}}};\n", bytes.len(), lines(bytes, "    ", "0x", ", "))
}

pub fn rust_array(bytes: &[u8]) -> String {
    format!("static SHADER: [u8; {}] = [\n{}];\n", bytes.len(), lines(bytes, "    ", "0x", ", "))
}

/// What the first of `bytes` are as little-endian numbers.
pub fn inspect(bytes: &[u8]) -> String {
    let mut values = Vec::new();
    values.extend(bytes.first().map(|byte| format!("u8 {byte}")));
    values.extend(bytes.first_chunk().map(|&half| format!("u16 {}", u16::from_le_bytes(half))));
    if let Some(&word) = bytes.first_chunk() {
        let (signed, float) = (i32::from_le_bytes(word), f32::from_le_bytes(word));
        values.push(format!("u32 {}", signed as u32));
        values.extend((signed < 0).then(|| format!("i32 {signed}")));
        let is_plain = float == 0.0 || (1e-4..1e9).contains(&float.abs());
        values.push(if is_plain { format!("f32 {float}") } else { format!("f32 {float:e}") });
    }
    values.extend(bytes.first_chunk().map(|&long| format!("u64 {:#x}", u64::from_le_bytes(long))));
    values.join(" · ")
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test]
    fn offsets_are_decimal_unless_they_look_hexadecimal() {
        assert_eq!(["64", "0X40", "40h", "4a", "x"].map(parse_offset), [Some(64), Some(64), Some(64), Some(74), None]);
    }

    #[wasm_bindgen_test]
    fn a_search_takes_hex_or_text_and_wraps_around() {
        let bytes = b"ab\x01\x02ab";
        assert_eq!(find(bytes, "01 02", 4), Some(2..4));
        assert_eq!(find(bytes, "ab", 1), Some(4..6));
        assert_eq!((find(bytes, "", 0), find(bytes, "zz", 9)), (None, None));
    }

    #[wasm_bindgen_test]
    fn bytes_print_as_arrays_and_numbers() {
        assert_eq!(rust_array(&[1, 255]), "static SHADER: [u8; 2] = [\n    0x01, 0xff,\n];\n");
        assert_eq!(inspect(&(-1f32).to_le_bytes()), "u8 0 · u16 0 · u32 3212836864 · i32 -1082130432 · f32 -1");
    }
}
