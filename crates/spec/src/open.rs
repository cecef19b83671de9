//! Enums and flag sets that keep values they have no name for.

use std::fmt;

/// One named value.
#[derive(Debug, PartialEq, Eq)]
pub struct Name {
    pub value: u64,
    /// The name of the constant, as DXC's headers spell it.
    pub name: &'static str,
    /// The spelling that people write or read, in HLSL or in a listing; `name` where there is no other.
    pub label: &'static str,
}

/// The name table of an open enum or flag set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Names {
    pub entries: &'static [Name],
    /// Whether values are sets of the entries' bits.
    pub are_flags: bool,
}

impl Names {
    pub fn get(self, value: u64) -> Option<&'static Name> {
        self.entries.iter().find(|entry| entry.value == value)
    }

    /// The value with exactly this name.
    pub fn by_name(self, name: &str) -> Option<u64> {
        self.entries.iter().find(|entry| entry.name == name).map(|entry| entry.value)
    }

    /// The value with this label, in any letter case.
    pub fn by_label(self, label: &str) -> Option<u64> {
        self.entries.iter().find(|entry| entry.label.eq_ignore_ascii_case(label)).map(|entry| entry.value)
    }

    /// The flags that are set in `value`.
    pub fn set_in(self, value: u64) -> impl Iterator<Item = &'static Name> {
        self.entries.iter().filter(move |entry| entry.value != 0 && value & entry.value == entry.value)
    }

    /// The bits of `value` that no flag names.
    pub fn unknown_bits(self, value: u64) -> u64 {
        self.entries.iter().fold(value, |rest, entry| rest & !entry.value)
    }

    /// `value` by name: `Pixel`, `A | B | 0x40`, or the number if it has no name.
    pub fn describe(self, value: u64) -> String {
        self.spell(value, |entry| entry.name)
    }

    /// Like [`Names::describe`], by label.
    pub fn describe_by_label(self, value: u64) -> String {
        self.spell(value, |entry| entry.label)
    }

    fn spell(self, value: u64, word: fn(&'static Name) -> &'static str) -> String {
        if !self.are_flags || value == 0 {
            return self.get(value).map_or_else(|| value.to_string(), |entry| word(entry).into());
        }
        let mut words: Vec<&str> = self.set_in(value).map(word).collect();
        let unknown = self.unknown_bits(value);
        let number = format!("{unknown:#x}");
        if unknown != 0 {
            words.push(&number);
        }
        words.join(" | ")
    }

    #[doc(hidden)]
    pub fn fmt(self, value: u64, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.describe(value))
    }
}

/// Declares newtypes over integers, each with named constants and a name table. Unknown values survive.
///
/// `Constant = 1 => "label"` gives a value a second spelling.
#[macro_export]
macro_rules! open_enum {
    ($($(#[$meta:meta])* $vis:vis struct $type:ident($int:ty) $body:tt)*) => {$(
        $crate::open_enum!(@newtype false $(#[$meta])* $vis $type $int $body);

        impl $type {
            /// The constant's name, if the value has one.
            pub fn name(self) -> Option<&'static str> {
                Self::NAMES.get(self.0.into()).map(|entry| entry.name)
            }

            /// The spelling that people write or read, if the value has one.
            pub fn label(self) -> Option<&'static str> {
                Self::NAMES.get(self.0.into()).map(|entry| entry.label)
            }

            pub fn is_known(self) -> bool {
                self.name().is_some()
            }

            /// Every named value, in the order of declaration.
            pub fn all() -> impl Iterator<Item = Self> {
                Self::NAMES.entries.iter().map(|entry| Self(entry.value as $int))
            }
        }
    )*};
    (@newtype $flags:literal $(#[$meta:meta])* $vis:vis $type:ident $int:ty {
        $($(#[$inner:meta])* $name:ident = $value:expr $(=> $label:literal)?),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $vis struct $type(pub $int);

        #[allow(non_upper_case_globals, reason = "the constants stand in for enum variants")]
        impl $type {
            $($(#[$inner])* pub const $name: Self = Self($value);)*

            pub const NAMES: $crate::Names = $crate::Names {
                entries: &[$($crate::Name {
                    value: Self::$name.0 as u64,
                    name: stringify!($name),
                    label: [$($label,)? stringify!($name)][0],
                }),*],
                are_flags: $flags,
            };

            pub fn from_name(name: &str) -> Option<Self> {
                Self::NAMES.by_name(name).map(|value| Self(value as $int))
            }

            /// Letter case does not matter.
            pub fn from_label(label: &str) -> Option<Self> {
                Self::NAMES.by_label(label).map(|value| Self(value as $int))
            }
        }

        impl ::std::fmt::Display for $type {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                Self::NAMES.fmt(self.0.into(), f)
            }
        }

        impl ::std::fmt::Debug for $type {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                ::std::fmt::Display::fmt(self, f)
            }
        }
    };
}

/// Like [`open_enum!`], for sets of bits.
#[macro_export]
macro_rules! open_flags {
    ($($(#[$meta:meta])* $vis:vis struct $type:ident($int:ty) $body:tt)*) => {$(
        $crate::open_enum!(@newtype true $(#[$meta])* $vis $type $int $body);

        impl $type {
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            pub const fn intersects(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }

            pub const fn is_empty(self) -> bool {
                self.0 == 0
            }

            /// The named flags that are set.
            pub fn names(self) -> impl Iterator<Item = &'static $crate::Name> {
                Self::NAMES.set_in(self.0.into())
            }

            /// The set bits that have no name.
            pub fn unknown_bits(self) -> $int {
                Self::NAMES.unknown_bits(self.0.into()) as $int
            }
        }

        impl ::std::ops::BitOr for $type {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl ::std::ops::BitOrAssign for $type {
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }
    )*};
}

#[cfg(test)]
mod tests {
    use crate::{RootDescriptorFlags, ShaderVisibility};

    #[test]
    fn unknown_values_print_as_numbers() {
        assert_eq!(ShaderVisibility::Pixel.to_string(), "Pixel");
        assert_eq!(ShaderVisibility(99).to_string(), "99");
        assert_eq!(RootDescriptorFlags(0x49).to_string(), "DataStatic | 0x41");
    }

    #[test]
    fn labels_match_in_any_case() {
        assert_eq!(ShaderVisibility::from_label("shader_visibility_mesh"), Some(ShaderVisibility::Mesh));
    }
}
