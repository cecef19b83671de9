//! What is wrong with an input, where, and how to mend it.

use crate::{BitRange, Rule, Span, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub const fn name(self) -> &'static str {
        match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

/// Where a diagnostic points.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Place {
    /// The input as a whole.
    #[default]
    Whole,
    Source(Span),
    /// A field of a container, such as `PSV0.Resources[2].Space`.
    Field {
        path: String,
        bits: BitRange,
    },
}

impl From<Span> for Place {
    fn from(span: Span) -> Place {
        if span.is_none() { Place::Whole } else { Place::Source(span) }
    }
}

impl Place {
    /// The source span, or [`Span::NONE`].
    pub fn span(&self) -> Span {
        match self {
            Place::Source(span) => *span,
            _ => Span::NONE,
        }
    }
}

/// More about a diagnostic: an earlier declaration, the macro that was expanded, the HLSL line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub place: Place,
    pub message: String,
}

/// A change to the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub replacement: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub place: Place,
    /// Says what was found and what was expected: lower case, no full stop.
    pub message: String,
    pub notes: Vec<Note>,
    /// How to mend this very case, where that is known.
    pub fix: Option<String>,
}

impl Diagnostic {
    pub fn new(severity: Severity, rule: &'static Rule, place: Place, message: String) -> Diagnostic {
        Diagnostic { rule, severity, place, message, notes: Vec::new(), fix: None }
    }

    pub fn error(rule: &'static Rule, place: impl Into<Place>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, rule, place.into(), message.into())
    }

    pub fn warning(rule: &'static Rule, place: impl Into<Place>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, rule, place.into(), message.into())
    }

    #[must_use]
    pub fn with_note(mut self, place: impl Into<Place>, message: impl Into<String>) -> Diagnostic {
        self.notes.push(Note { place: place.into(), message: message.into() });
        self
    }

    #[must_use]
    pub fn with_fix(mut self, fix: impl Into<String>) -> Diagnostic {
        self.fix = Some(fix.into());
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The diagnostics of one job. Past [`limits::MAX_DIAGNOSTICS`] they are only counted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostics {
    kept: Vec<Diagnostic>,
    errors: usize,
    dropped: usize,
}

impl Diagnostics {
    pub fn push(&mut self, mut diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.is_error());
        // The first error is kept even behind a flood of warnings, and the first refusal behind any flood.
        let is_refusal = |found: &Diagnostic| found.rule.name == limits::LIMIT.name;
        if self.kept.len() < limits::MAX_DIAGNOSTICS
            || (diagnostic.is_error() && self.errors == 1)
            || (is_refusal(&diagnostic) && !self.kept.iter().rev().any(is_refusal))
        {
            let notes = diagnostic.notes.iter_mut().map(|note| &mut note.message);
            notes.chain([&mut diagnostic.message]).chain(&mut diagnostic.fix).for_each(limits::clip);
            self.kept.push(diagnostic);
        } else {
            self.dropped += 1;
        }
    }

    pub fn error(&mut self, rule: &'static Rule, place: impl Into<Place>, message: impl Into<String>) {
        self.push(Diagnostic::error(rule, place, message));
    }

    pub fn warning(&mut self, rule: &'static Rule, place: impl Into<Place>, message: impl Into<String>) {
        self.push(Diagnostic::warning(rule, place, message));
    }

    /// Moves all of `other` here, its counts too.
    pub fn append(&mut self, other: Diagnostics) {
        let errors = self.errors + other.errors;
        self.dropped += other.dropped;
        self.extend(other.kept);
        self.errors = errors;
    }

    /// Adds a note with no place of its own to each diagnostic for which `note` has one.
    pub fn add_notes(&mut self, note: &dyn Fn(&Diagnostic) -> Option<String>) {
        for diagnostic in &mut self.kept {
            let added = note(diagnostic).map(|message| Note { place: Place::Whole, message });
            diagnostic.notes.extend(added);
        }
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// How many errors were reported, kept or not.
    pub fn error_count(&self) -> usize {
        self.errors
    }

    /// How many diagnostics were reported but not kept.
    pub fn dropped(&self) -> usize {
        self.dropped
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.kept
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.kept.into_iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_survives_a_flood_of_warnings() {
        let mut flood = Diagnostics::default();
        for _ in 0..limits::MAX_DIAGNOSTICS + 5 {
            flood.warning(&limits::LIMIT, Place::Whole, "again");
        }
        flood.error(&limits::LIMIT, Place::Whole, "at last");
        let mut all = Diagnostics::default();
        all.append(flood);
        assert_eq!((all.error_count(), all.dropped()), (1, 5));
        assert_eq!(all.last().unwrap().message, "at last");
    }
}
