//! The data model.

mod attribute;
mod body;
mod builder;
mod constant;
pub mod debug_info;
mod extent;
mod instruction;
mod metadata;
mod module;
mod strings;
mod strip;
mod symbol;
mod types;

pub use attribute::*;
pub use body::*;
pub use builder::*;
pub use constant::*;
pub use debug_info::DebugKind;
pub use extent::Extent;
pub use instruction::*;
pub use metadata::*;
pub use module::*;
pub use strings::StrId;
pub use symbol::*;
pub use types::*;

/// Declares an enum whose variants each have a keyword in text and a number in bitcode.
macro_rules! keywords {
    ($($(#[$attribute:meta])* enum $name:ident {
        $($(#[$variant_attribute:meta])* $variant:ident = $code:literal $keyword:literal,)*
    })*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum $name {
            $($(#[$variant_attribute])* $variant = $code,)*
        }

        impl $name {
            pub const fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $keyword,)*
                }
            }

            #[inline]
            pub fn from_keyword(keyword: &str) -> Option<Self> {
                match keyword {
                    $($keyword => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The inverse of `as u64`.
            pub const fn from_code(code: u64) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    )*};
}
use keywords;

/// A run of items in a pool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Run {
    start: u32,
    len: u32,
}

impl Run {
    #[inline]
    fn append<T: Copy>(pool: &mut Vec<T>, items: &[T]) -> Run {
        let run = Run { start: pool.len() as u32, len: items.len() as u32 };
        match *items {
            // Most runs are this short, and a copy of known length needs no call.
            [first, second] => pool.extend([first, second]),
            _ => pool.extend_from_slice(items),
        }
        run
    }

    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}
