//! Collects what the checks find.

use std::cell::RefCell;
use std::fmt::Arguments;

use dxlens_base::{Diagnostic, Diagnostics, Note, Place, Rule, Severity, Span, limits};
use dxlens_ir::{FunctionId, InstId, Module};

use crate::locator::{DebugInfo, Locator};
use crate::report::{Report, Site};

/// Reports an error: `fail!(cx, at, RULE, "format", arguments...)`.
macro_rules! fail {
    ($cx:expr, $at:expr, $rule:expr, $($message:tt)+) => {
        $cx.findings().error($at.into(), &$rule, format_args!($($message)+))
    };
}

/// Says how to mend the error that was reported last.
macro_rules! advise {
    ($cx:expr, $($message:tt)+) => {
        $cx.findings().fix(format_args!($($message)+))
    };
}

/// Where in a module a finding lies.
#[derive(Clone, Copy, Debug)]
pub(crate) enum At {
    Span(Span),
    /// A function's head.
    Function(FunctionId),
    /// Metadata about a function.
    Property(FunctionId, Span),
    Instruction(FunctionId, InstId),
}

impl At {
    pub fn function(self) -> Option<FunctionId> {
        match self {
            At::Span(_) => None,
            At::Function(function) | At::Property(function, _) | At::Instruction(function, _) => Some(function),
        }
    }
}

impl From<Span> for At {
    fn from(span: Span) -> At {
        At::Span(span)
    }
}

impl From<FunctionId> for At {
    fn from(function: FunctionId) -> At {
        At::Function(function)
    }
}

struct Finding {
    diagnostic: Diagnostic,
    at: At,
    wording: String,
}

pub(crate) struct Findings<'a> {
    module: &'a Module,
    list: RefCell<Vec<Finding>>,
    /// What came past the limit, but for the last, which may still be softened.
    overflow: RefCell<Diagnostics>,
}

impl<'a> Findings<'a> {
    pub fn new(module: &'a Module) -> Findings<'a> {
        Findings { module, list: RefCell::default(), overflow: RefCell::default() }
    }

    /// Lets [`fail!`] take the findings themselves where there is no context yet.
    pub fn findings(&self) -> &Self {
        self
    }

    fn span(&self, at: At) -> Span {
        match at {
            At::Span(span) => span,
            At::Function(function) => self.module[function].symbol.span,
            At::Property(function, span) => span.or(self.module[function].symbol.span),
            At::Instruction(function, inst) => self.module[function].body[inst].span,
        }
    }

    /// Whether further findings are only counted.
    pub fn is_full(&self) -> bool {
        self.list.borrow().len() > limits::MAX_DIAGNOSTICS
    }

    #[cold]
    pub fn error(&self, at: At, rule: &'static Rule, message: Arguments) {
        let message = if self.is_full() { String::new() } else { limits::clipped(message) };
        let diagnostic = Diagnostic::error(rule, self.span(at), message);
        let mut list = self.list.borrow_mut();
        if list.len() > limits::MAX_DIAGNOSTICS + 1 {
            self.overflow.borrow_mut().extend(list.pop().map(|last| last.diagnostic));
        }
        list.push(Finding { diagnostic, at, wording: String::new() });
    }

    /// Turns the error that was reported last into a warning.
    #[cold]
    pub fn soften(&self) {
        self.list.borrow_mut().last_mut().into_iter().for_each(|last| last.diagnostic.severity = Severity::Warning);
    }

    /// Takes over what another crate found.
    pub fn adopt(&self, diagnostics: Diagnostics) {
        let finding = |diagnostic| Finding { diagnostic, at: At::Span(Span::NONE), wording: String::new() };
        self.list.borrow_mut().extend(diagnostics.into_iter().map(finding));
    }

    fn amend(&self, text: Arguments, change: &dyn Fn(&mut Finding, String)) {
        if !self.is_full() {
            self.list.borrow_mut().last_mut().into_iter().for_each(|finding| change(finding, limits::clipped(text)));
        }
    }

    #[cold]
    pub fn fix(&self, text: Arguments) {
        self.amend(text, &|finding, text| finding.diagnostic.fix = Some(text));
    }

    /// Points from the last error to a second place.
    #[cold]
    pub fn note(&self, at: At, text: &str) {
        let place = Place::from(self.span(at));
        self.amend(format_args!("{text}"), &|finding, message| {
            finding.diagnostic.notes.push(Note { place: place.clone(), message });
        });
    }

    /// Gives the last error the sentence that dxv prints for it.
    #[cold]
    pub fn dxv_wording(&self, text: Arguments) {
        self.amend(text, &|finding, text| finding.wording = text);
    }

    /// `quote` adds the instruction, for input that is not text.
    pub fn finish(self, debug: DebugInfo, quote: bool) -> Report {
        let list = self.list.into_inner();
        if list.is_empty() {
            return Report::default();
        }
        let mut locator = Locator::new(self.module, debug);
        let (mut diagnostics, mut sites) = (Diagnostics::default(), Vec::new());
        for Finding { mut diagnostic, at, wording } in list {
            if sites.len() < limits::MAX_DIAGNOSTICS {
                let hlsl = locator.hlsl_line(at);
                let instruction = locator.instruction(at);
                if quote && !instruction.is_empty() {
                    diagnostic = diagnostic.with_note(Place::Whole, instruction.clone());
                }
                let mut origin = at
                    .function()
                    .map(|id| limits::clipped(format_args!("Function: {}", self.module.function_name(id))));
                if let Some((line, place)) = hlsl {
                    diagnostic = diagnostic.with_note(place, format!("compiled from {line}"));
                    origin = Some(line);
                }
                sites.push(Site { origin: origin.unwrap_or_default(), instruction, wording });
            }
            diagnostics.push(diagnostic);
        }
        diagnostics.append(self.overflow.into_inner());
        Report::with_sites(diagnostics, sites)
    }
}
