//! The verdict and its findings, and their form in dxv's output.

use std::fmt::Write;

use dxlens_base::{Diagnostic, Diagnostics};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    #[default]
    Valid,
    Invalid,
    /// The rules for this input are not known; a diagnostic says why.
    NotChecked,
}

impl Verdict {
    pub const fn name(self) -> &'static str {
        match self {
            Verdict::Valid => "valid",
            Verdict::Invalid => "invalid",
            Verdict::NotChecked => "not checked",
        }
    }
}

/// What dxv's format says about a finding beyond its message.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Site {
    /// `file:line:column` in the HLSL, or else `Function: name`; empty for the module as a whole.
    pub origin: String,
    /// `at '...' in block '...' of function '...'`
    pub instruction: String,
    /// dxv's own sentence, for the few that tests of compilers match.
    pub wording: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub verdict: Verdict,
    /// Unless the verdict is [`Verdict::Valid`], at least one is an error.
    pub diagnostics: Diagnostics,
    /// One for each of the first diagnostics, which are those about a module.
    sites: Vec<Site>,
}

impl Report {
    pub fn is_valid(&self) -> bool {
        self.verdict == Verdict::Valid
    }

    pub(crate) fn push(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
        self.settle();
    }

    pub(crate) fn with_sites(diagnostics: Diagnostics, sites: Vec<Site>) -> Report {
        let mut report = Report { verdict: Verdict::Valid, diagnostics, sites };
        report.settle();
        report
    }

    pub(crate) fn not_checked(reason: Diagnostic) -> Report {
        let mut report = Report { verdict: Verdict::NotChecked, ..Report::default() };
        report.push(reason);
        report
    }

    fn settle(&mut self) {
        if self.verdict == Verdict::Valid && self.diagnostics.has_errors() {
            self.verdict = Verdict::Invalid;
        }
    }

    /// The findings and the verdict in dxv's line format.
    pub fn dxv_text(&self) -> String {
        let mut text = String::new();
        let nowhere = Site::default();
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            // Writing to a `String` cannot fail.
            let _ = write_lines(&mut text, diagnostic, self.sites.get(index).unwrap_or(&nowhere));
        }
        text + match self.verdict {
            Verdict::Valid => "Validation succeeded.\n",
            Verdict::Invalid => "Validation failed.\n",
            Verdict::NotChecked => "Not checked.\n",
        }
    }
}

/// A report of what an earlier stage, such as the parser, found.
impl From<Diagnostics> for Report {
    fn from(diagnostics: Diagnostics) -> Report {
        Report::with_sites(diagnostics, Vec::new())
    }
}

fn write_lines(text: &mut String, diagnostic: &Diagnostic, site: &Site) -> std::fmt::Result {
    if !site.origin.is_empty() {
        write!(text, "{}: ", site.origin)?;
    }
    let severity = diagnostic.severity.name();
    match site.wording.as_str() {
        "" => writeln!(text, "{severity}: {} [{}]", diagnostic.message, diagnostic.rule.name)?,
        wording => writeln!(text, "{severity}: {wording}")?,
    }
    if site.instruction.is_empty() { Ok(()) } else { writeln!(text, "note: {}.", site.instruction) }
}
