//! The one declaration behind a diagnostic, its help and its entry in the reference.

/// Something that an input must, or should, keep to.
#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    /// `Topic.Name`; DXC's own name where it has one.
    pub name: &'static str,
    /// One sentence that says what is wrong.
    pub summary: &'static str,
    /// Why it matters.
    pub why: &'static str,
    /// What to do about it in general; a diagnostic may know better.
    pub fix: &'static str,
}

/// Declares a static [`Rule`] for each entry, and `RULES`, which lists them.
///
/// ```
/// dxlens_base::rules! {
///     EMPTY = "Example.Empty", "The file is empty.", "There is nothing to show.", "Write something.";
/// }
/// assert_eq!(RULES[0].name, EMPTY.name);
/// ```
#[macro_export]
macro_rules! rules {
    ($($id:ident = $name:literal, $summary:literal, $why:literal, $fix:literal;)*) => {
        $(
            #[doc = $summary]
            pub static $id: $crate::Rule = $crate::Rule { name: $name, summary: $summary, why: $why, fix: $fix };
        )*
        /// The rules that this module declares.
        pub static RULES: &[&$crate::Rule] = &[$(&$id),*];
    };
}
