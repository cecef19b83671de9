//! Containers pasted as text: hex dumps, and byte arrays from source code.

use dxlens_base::limits::{self, MAX_INPUT_BYTES};
use dxlens_base::{Diagnostic, Diagnostics, Span};

use crate::is_container;

dxlens_base::rules! {
    UNREADABLE = "Paste.Unreadable",
    "Part of a hex dump or a byte array is not a byte.",
    "Skipping it would shift all the bytes after it.",
    "Paste the whole dump or array, as the tool wrote it.";
}

/// How far into a text a dump may start.
const HEAD_SIZE: usize = 1024;

/// Whether a text is a dump or an array of bytes that starts as a container does.
pub fn looks_like(text: &str) -> bool {
    dump_start(text).is_some() || (!crate::yaml::looks_like(text) && array_start(text).is_some())
}

/// The bytes up to the first fault. Spans count from the start of `text`.
pub fn parse(text: &str, diagnostics: &mut Diagnostics) -> Vec<u8> {
    let mut bytes = Vec::new();
    let result = match (dump_start(text), array_start(text)) {
        (_, Some((start, width))) => read_array(text, start, width, usize::MAX, &mut bytes),
        (Some((start, form)), _) => read_dump(text, start, form, &mut bytes),
        _ => Err(unreadable(text, &text[..0], "found no dump or array that starts with DXBC, 44 58 42 43".to_owned())),
    };
    diagnostics.extend(result.err().map(|fault| *fault));
    bytes
}

/// Pairs of hex digits, with any white space between pairs.
pub(crate) fn parse_digits(text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(text.len() / 2);
    text.split_ascii_whitespace().try_for_each(|word| push_digits(word, &mut bytes))?;
    Some(bytes)
}

/// Adds nothing unless the whole word is pairs of hex digits.
fn push_digits(word: &str, bytes: &mut Vec<u8>) -> Option<()> {
    let (pairs, []) = word.as_bytes().as_chunks() else { return None };
    let digit = |digit: u8| (digit & 15) + 9 * (digit >> 6);
    word.bytes()
        .all(|c| c.is_ascii_hexdigit())
        .then(|| bytes.extend(pairs.iter().map(|&[high, low]| digit(high) << 4 | digit(low))))
}

/// Where a slice of `text` starts in it.
fn offset_in(text: &str, slice: &str) -> usize {
    slice.as_ptr().addr() - text.as_ptr().addr()
}

fn unreadable(text: &str, word: &str, message: String) -> Box<Diagnostic> {
    let start = offset_in(text, word);
    Box::new(Diagnostic::error(&UNREADABLE, Span::new(start, start + word.len()), message))
}

fn not_a(text: &str, word: &str, what: &str) -> Box<Diagnostic> {
    unreadable(text, word, format!("expected {what}, found `{}`", &word[..word.floor_char_boundary(20)]))
}

#[derive(Clone, Copy)]
struct DumpForm {
    /// The base of the address that starts each line, if one does.
    address: Option<u32>,
    /// Whether each group of digits is a little-endian number, as from `hexdump` and `xxd -e`.
    swapped: bool,
}

/// Where a dump of a container starts, after a prompt or a tool's heading, and its form.
fn dump_start(text: &str) -> Option<(usize, DumpForm)> {
    let head = &text[..text.floor_char_boundary(HEAD_SIZE)];
    let may_start = |line: &&str| line.trim_start().starts_with(|c: char| c.is_ascii_hexdigit() || "-,+`*".contains(c));
    head.lines().filter(|line| !line.trim().is_empty()).take(4).filter(may_start).find_map(|line| {
        let start = offset_in(text, line.trim_start());
        // `od` alone counts in octal, and its second line shows it.
        let is_octal = head[start..].lines().nth(1).is_some_and(|line| line.starts_with("0000020 "));
        let address = Some(if is_octal { 8 } else { 16 });
        let forms = [(None, false), (address, false), (address, true), (None, true)];
        forms.into_iter().map(|(address, swapped)| (start, DumpForm { address, swapped })).find(|&(_, form)| {
            let mut bytes = Vec::new();
            read_dump(&head[..head.floor_char_boundary(start + 64)], start, form, &mut bytes).ok();
            is_container(&bytes)
        })
    })
}

fn read_dump(text: &str, start: usize, form: DumpForm, bytes: &mut Vec<u8>) -> Result<(), Box<Diagnostic>> {
    let (mut origin, mut last_line, mut repeats) = (None, 0..0, false);
    for mut line in text[start..].lines().map(str::trim).filter(|line| !line.is_empty()) {
        if let Some(radix) = form.address {
            if line == "*" {
                repeats = true;
                continue;
            }
            let word;
            (word, line) = line.split_at(line.find([' ', '\t', ':']).unwrap_or(line.len()));
            let digits = word.trim_start_matches("0x").replace('`', "");
            let address = u64::from_str_radix(&digits, radix).map_err(|_| not_a(text, word, "an address"))?;
            let offset = address.wrapping_sub(*origin.get_or_insert(address));
            if std::mem::take(&mut repeats) && !last_line.is_empty() && offset > bytes.len() as u64 {
                if offset > MAX_INPUT_BYTES as u64 {
                    return Err(Box::new(limits::too_large(not_a(text, word, "").place)));
                }
                while (bytes.len() as u64) < offset {
                    bytes.extend_from_within(last_line.clone());
                }
            }
            // A last line gives the size. The line before it may hold a filler byte, or text that reads as digits.
            if line.is_empty() && (last_line.start as u64..bytes.len() as u64).contains(&offset) {
                bytes.truncate(offset as usize);
            }
            if offset != bytes.len() as u64 {
                return Err(unreadable(
                    text,
                    word,
                    format!("this line starts at byte {offset}, but {} bytes come before it", bytes.len()),
                ));
            }
            line = line.trim_start_matches(':').trim_start();
        }
        let start = bytes.len();
        read_dump_line(text, line, form, bytes)?;
        last_line = start..bytes.len();
    }
    Ok(())
}

/// Columns are set apart by two spaces or a tab. After an address, the last may be a character for each byte.
fn read_dump_line(text: &str, line: &str, form: DumpForm, bytes: &mut Vec<u8>) -> Result<(), Box<Diagnostic>> {
    let start = bytes.len();
    for column in
        line.split("  ").flat_map(|column| column.split('\t')).map(str::trim).filter(|column| !column.is_empty())
    {
        let first = bytes.len();
        let may_be_text = form.address.is_some() && first > start;
        if may_be_text && spells(&line[offset_in(line, column)..], &bytes[start..]) {
            break;
        }
        for word in column.split([' ', '-', ',']).filter(|word| !word.is_empty()) {
            let at = bytes.len();
            if push_digits(word.strip_prefix("0x").unwrap_or(word), bytes).is_none() {
                let is_framed = form.address.is_some() && word.starts_with(['|', '>']);
                bytes.truncate(if may_be_text && !is_framed { first } else { at });
                return if may_be_text || is_framed { Ok(()) } else { Err(not_a(text, word, "pairs of hex digits")) };
            }
            if form.swapped {
                bytes[at..].reverse();
            }
        }
    }
    Ok(())
}

/// Whether `text` is a dump's column of characters for `bytes`.
fn spells(text: &str, bytes: &[u8]) -> bool {
    let shown = bytes.iter().map(|&byte| if (b' '..=b'~').contains(&byte) { char::from(byte) } else { '.' });
    bytes.len() <= 256 && shown.collect::<String>().trim() == text
}

/// Where the items of the first array that starts as a container does begin, and the bytes in each item.
fn array_start(text: &str) -> Option<(usize, usize)> {
    // Items follow a bracket, or stand bare at the start.
    let starts = [0].into_iter().chain(memchr::memchr2_iter(b'{', b'[', text.as_bytes()).map(|bracket| bracket + 1));
    for start in starts {
        let head = &text[..text.floor_char_boundary(start + 200)];
        let items = head[start..].trim_start().as_bytes();
        if !matches!(items, [b'6', b'8', ..] | [b'0', b'x' | b'X', b'4', ..] | [b'/', ..])
            && !items.starts_with(b"1128421444")
        {
            continue;
        }
        for width in [1, 4] {
            let mut bytes = Vec::new();
            if read_array(head, start, width, 4, &mut bytes).is_ok() && is_container(&bytes) {
                return (!is_in_shader(&text[..start])).then_some((start, width));
            }
        }
    }
    None
}

/// Whether an array is a table within shader source, which is then not a pasted container.
fn is_in_shader(before: &str) -> bool {
    let declaration = before.rsplit([';', '}']).next().unwrap_or(before);
    declaration.contains("const uint ") || declaration.contains("const int ")
}

fn read_array(
    text: &str,
    start: usize,
    width: usize,
    enough: usize,
    bytes: &mut Vec<u8>,
) -> Result<(), Box<Diagnostic>> {
    let mut rest = &text[start..];
    while bytes.len() < enough {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        if let Some((open, close)) = [("//", "\n"), ("/*", "*/")].into_iter().find(|(open, _)| rest.starts_with(open)) {
            rest = rest[open.len()..].split_once(close).map_or("", |halves| halves.1);
            continue;
        }
        if rest.is_empty() || rest.starts_with(['}', ']']) {
            break;
        }
        let word;
        (word, rest) = rest.split_at(
            rest.find(|c: char| c.is_whitespace() || ",}]/".contains(c))
                .unwrap_or(rest.len())
                .max(rest.ceil_char_boundary(1)),
        );
        let value = parse_item(word, width)
            .ok_or_else(|| not_a(text, word, if width == 1 { "a byte" } else { "a 32-bit number" }))?;
        bytes.extend_from_slice(&value.to_le_bytes()[..width]);
    }
    Ok(())
}

/// A number of C or Rust, with any suffix. Signed arrays have negative ones.
fn parse_item(word: &str, width: usize) -> Option<u32> {
    let (is_negative, word) = word.strip_prefix('-').map_or((false, word), |rest| (true, rest));
    let digits = word[..word.find(['u', 'U', 'i', 'l', 'L']).unwrap_or(word.len())].trim_end_matches('_');
    let hex = digits.strip_prefix("0x").or(digits.strip_prefix("0X"));
    let value = u32::from_str_radix(hex.unwrap_or(digits), if hex.is_some() { 16 } else { 10 }).ok()?;
    (width == 4 || value <= if is_negative { 128 } else { 255 }).then_some(if is_negative {
        value.wrapping_neg()
    } else {
        value
    })
}
