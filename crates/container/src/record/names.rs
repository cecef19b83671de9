//! The names of enum values and of flag bits.

/// For flags, a name's value is the number of its bit.
#[derive(Debug, PartialEq)]
pub(crate) enum Names {
    /// YAML spells them as `dxlens-spec` does.
    Spec(dxlens_spec::Names),
    /// Names separated by spaces, which count up from 0. A number among them sets the next name's value.
    Words(&'static str),
}

impl Names {
    pub fn iter(&self) -> impl Iterator<Item = (u64, &'static str)> {
        let (entries, are_flags, words) = match *self {
            Names::Spec(names) => (names.entries, names.are_flags, ""),
            Names::Words(words) => (&[][..], false, words),
        };
        let value = move |value: u64| if are_flags { value.trailing_zeros().into() } else { value };
        let mut next = 0;
        let words = words.split_ascii_whitespace().filter_map(move |word| {
            if word.as_bytes().first()?.is_ascii_digit() {
                next = word.parse().ok()?;
                return None;
            }
            next += 1;
            Some((next - 1, word))
        });
        entries.iter().map(move |entry| (value(entry.value), entry.name)).chain(words)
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
