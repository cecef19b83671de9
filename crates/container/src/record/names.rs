//! The names of enum values and of flag bits.

/// Names separated by spaces, which count up from 0. A decimal number among them sets the next name's value, and
/// one after `@` also becomes the origin of later numbers. For flags, the value is the number of the bit.
#[derive(Debug, PartialEq)]
pub(crate) struct Names(pub &'static str);

impl Names {
    pub fn iter(&self) -> impl Iterator<Item = (u64, &'static str)> {
        let (mut origin, mut next) = (0, 0);
        self.0.split(' ').filter_map(move |word| {
            match word.as_bytes().first()? {
                b'@' => {
                    origin = word[1..].parse().ok()?;
                    next = origin;
                }
                b'0'..=b'9' => next = origin + word.parse::<u64>().ok()?,
                _ => {
                    next += 1;
                    return Some((next - 1, word));
                }
            }
            None
        })
    }

    pub fn name(&self, value: u64) -> Option<&'static str> {
        self.iter().find(|entry| entry.0 == value).map(|entry| entry.1)
    }

    pub fn value(&self, name: &str) -> Option<u64> {
        self.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
    }

    /// The set bits that have no name.
    pub fn unnamed(&self, flags: u64) -> u64 {
        self.iter().fold(flags, |rest, (bit, _)| rest & !(1 << bit))
    }

    /// The set bits, as `A | B | 0x80`.
    pub fn spell_flags(&self, flags: u64) -> String {
        let mut set: Vec<&str> = self.iter().filter(|(bit, _)| flags >> bit & 1 != 0).map(|entry| entry.1).collect();
        let rest = format!("{:#X}", self.unnamed(flags));
        if self.unnamed(flags) != 0 {
            set.push(&rest);
        }
        if set.is_empty() { "none".to_owned() } else { set.join(" | ") }
    }
}
