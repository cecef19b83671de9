//! Reads values out of YAML items, and says what is wrong with them.

use dxlens_base::{Diagnostic, Diagnostics, Place, Rule};

use super::document::{Content, Item};
use super::{KEY, OTHER_FLAGS, VALUE};
use crate::record::{Field, Format, NULL, Names, Role, Shape, Values, ones, parse_float};
use crate::tree::Value;

/// The most names that a message lists.
const MAX_LISTED: usize = 12;

/// A number as LLVM reads it: a leading `0x`, `0b`, `0o` or `0` sets the base.
pub fn parse_number(text: &str) -> Option<u64> {
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        [b'0', b'b' | b'B', ..] => (&text[2..], 2),
        [b'0', b'o', ..] => (&text[2..], 8),
        [b'0', _, ..] => (&text[1..], 8),
        _ => (text, 10),
    };
    u64::from_str_radix(digits, radix).ok()
}

fn parse_bool(text: &str) -> Option<u64> {
    let words = ["false", "true", "no", "yes", "off", "on", "n", "y", "0", "1"];
    words.iter().position(|word| word.eq_ignore_ascii_case(text)).map(|place| place as u64 % 2)
}

/// Each reader reports what it cannot read, and returns zero or nothing in its place.
pub struct Input<'d> {
    pub diagnostics: &'d mut Diagnostics,
    /// Whether the text broke off, which explains any key that is missing.
    pub is_partial: bool,
}

impl Input<'_> {
    pub fn error(&mut self, rule: &'static Rule, item: &Item, message: String) {
        self.diagnostics.error(rule, item.head(), message);
    }

    pub fn expected(&mut self, item: &Item, what: &str) {
        let found = match &item.content {
            Content::Scalar(text) if text.is_empty() => "nothing".to_owned(),
            Content::Scalar(text) => format!("`{}`", text[..text.floor_char_boundary(40)].trim_end()),
            Content::Sequence(_) | Content::Bytes(_) => "a list".to_owned(),
            Content::Mapping(_) => "a mapping".to_owned(),
            Content::Missing => "nothing".to_owned(),
        };
        let owner = if item.key.is_empty() { String::new() } else { format!(" for `{}`", item.key) };
        self.error(&VALUE, item, format!("expected {what}{owner}, found {found}"));
    }

    pub fn require<'i, 'a>(&mut self, mapping: &'i Item<'a>, key: &str) -> Option<&'i Item<'a>> {
        let entry = mapping.get(key);
        if entry.is_none() && !self.is_partial {
            self.error(&KEY, mapping, format!("the key `{key}` is missing"));
        }
        entry
    }

    /// Reports the keys that nothing has read.
    pub fn finish(&mut self, root: &Item) {
        root.each_unused(&mut |entry, mapping| {
            if self.diagnostics.dropped() > 0 {
                return;
            }
            let first = mapping.entries().iter().find(|other| other.key == entry.key).filter(|first| first.used.get());
            let message = format!(
                "the key `{}` {}",
                entry.key,
                if first.is_some() { "is repeated" } else { "does not belong here" }
            );
            let diagnostic = Diagnostic::error(&KEY, Place::from(entry.head()), message);
            self.diagnostics.push(match first {
                Some(first) => diagnostic.with_note(first.head(), "it is first given here"),
                None => diagnostic,
            });
        });
    }

    pub fn items<'i, 'a>(&mut self, list: Option<&'i Item<'a>>) -> &'i [Item<'a>] {
        match list.map(|list| (list, &list.content)) {
            Some((_, Content::Sequence(items))) => return items,
            Some((_, Content::Scalar(text))) if text.is_empty() => {}
            Some((list, _)) => self.expected(list, "a list"),
            None => {}
        }
        &[]
    }

    /// Reports a list that is longer than its count can say.
    pub fn at_most(&mut self, item: &Item, len: usize, most: usize, unit: &str) {
        if len > most {
            self.error(&VALUE, item, format!("`{}` has {len} {unit}, but the part can hold only {most}", item.key));
        }
    }

    pub fn text(&mut self, item: &Item) -> String {
        match &item.content {
            Content::Scalar(text) if !text.contains('\0') => return text.to_string(),
            _ => self.expected(item, "text with no zero byte"),
        }
        String::new()
    }

    pub fn text_of(&mut self, mapping: &Item, key: &str) -> String {
        self.require(mapping, key).map(|item| self.text(item)).unwrap_or_default()
    }

    pub fn number(&mut self, item: &Item, format: Format, width: usize) -> u64 {
        let text = if let Content::Scalar(text) = &item.content { text.as_ref() } else { "" };
        let names = if let Format::Named(names) | Format::Numbered(names) | Format::Renamed(names) = format {
            Some(names)
        } else {
            None
        };
        let number = match format {
            Format::FlagMap(names) if matches!(item.content, Content::Mapping(_)) => {
                Some(self.flags(item, names, width))
            }
            Format::Quad => {
                Some(self.fixed_bytes::<4>(item).iter().rev().fold(0, |all, &byte| all << 8 | u64::from(byte)))
            }
            Format::Float => parse_float(text).map(u64::from),
            Format::Bool => parse_bool(text),
            _ if text == "-1" && width == 32 => Some(NULL.into()),
            _ => parse_number(text).or_else(|| names?.value(text)),
        };
        number.filter(|&number| number <= ones(width)).unwrap_or_else(|| {
            let mut listed: Vec<&str> =
                names.iter().flat_map(|names| names.iter()).map(|entry| entry.1).take(MAX_LISTED + 1).collect();
            listed.get_mut(MAX_LISTED).into_iter().for_each(|last| *last = "…");
            let what = match format {
                Format::Float => "a float".to_owned(),
                Format::Bool => "true or false".to_owned(),
                _ if listed.len() > 1 => format!("a number up to {} or a name ({})", ones(width), listed.join(", ")),
                _ => format!("a number up to {}", ones(width)),
            };
            self.expected(item, &what);
            0
        })
    }

    pub fn word(&mut self, item: &Item) -> u32 {
        self.number(item, Format::Decimal, 32) as u32
    }

    pub fn optional_word(&mut self, mapping: &Item, key: &str) -> Option<u32> {
        mapping.get(key).map(|item| self.word(item))
    }

    pub fn words(&mut self, list: Option<&Item>) -> Vec<u32> {
        self.items(list).iter().map(|item| self.word(item)).collect()
    }

    /// The bits whose keys are true in a mapping.
    pub fn flags(&mut self, mapping: &Item, names: &Names, width: usize) -> u64 {
        let others = mapping.get(OTHER_FLAGS).map_or(0, |item| self.number(item, Format::Hex, width));
        names.iter().fold(others, |flags, (bit, name)| {
            flags | mapping.get(name).map_or(0, |item| self.number(item, Format::Bool, 1)) << bit
        })
    }

    /// Bytes, as a list of numbers or as hex digits.
    pub fn bytes(&mut self, item: &Item) -> Vec<u8> {
        match &item.content {
            Content::Bytes(bytes) => bytes.clone(),
            Content::Scalar(text) => crate::pasted::parse_digits(text).unwrap_or_else(|| {
                self.expected(item, "pairs of hex digits");
                Vec::new()
            }),
            _ => self.items(Some(item)).iter().map(|byte| self.number(byte, Format::Hex, 8) as u8).collect(),
        }
    }

    pub fn fixed_bytes<const N: usize>(&mut self, item: &Item) -> [u8; N] {
        self.bytes(item).try_into().unwrap_or_else(|bytes: Vec<u8>| {
            self.error(&VALUE, item, format!("expected {N} bytes for `{}`, found {}", item.key, bytes.len()));
            [0; N]
        })
    }

    /// A value of any format.
    pub fn value(&mut self, item: &Item, format: Format, width: usize) -> Value {
        let is_null = matches!(&item.content, Content::Scalar(text) if text == "null" || text == "~");
        match format {
            Format::Row | Format::Indices | Format::Texts if is_null => Value::Null,
            Format::Text => Value::Text(self.text(item)),
            Format::Texts => Value::Texts(self.items(Some(item)).iter().map(|item| self.text(item)).collect()),
            Format::Indices => Value::Numbers(self.words(Some(item))),
            Format::Blob => Value::Bytes(self.bytes(item)),
            _ => Value::Number(self.number(item, format, width)),
        }
    }

    /// The value of a record's field; `Value::None` if the record lacks it, or if the writer works it out.
    pub fn field(&mut self, mapping: &Item, field: &Field, shape: Shape) -> Value {
        let exists = field.place(shape).is_some();
        if let Format::FlagKeys(names) = field.format {
            let flags = self.flags(mapping, names, field.width.into());
            if flags != 0 && !exists {
                let message = format!("this version has no place for {}, so it is left out", names.spell_flags(flags));
                self.diagnostics.warning(&KEY, mapping.head(), message);
            }
            return Value::Number(flags);
        }
        let entry = match (field.role, field.default) {
            _ if !exists => return Value::None,
            (Role::Hidden, _) => None,
            (Role::Layout | Role::Hint, _) | (_, Some(_)) => mapping.get(field.name),
            _ => self.require(mapping, field.name),
        };
        match (entry, field.default) {
            (Some(entry), _) => self.value(entry, field.format, field.width.into()),
            (None, default) => default.map_or(Value::None, |default| Value::Number(default.into())),
        }
    }

    /// The numbers of a record. Its other fields read as zero.
    pub fn record(&mut self, mapping: &Item, fields: &[Field], shape: Shape) -> Values {
        let mut values = [0; _];
        if !matches!(mapping.content, Content::Mapping(_)) {
            self.expected(mapping, "a mapping");
            return values;
        }
        for (field, value) in fields.iter().zip(&mut values) {
            if let Value::Number(number) = self.field(mapping, field, shape) {
                *value = number as u32;
            }
        }
        values
    }
}
