//! Diagnostics, each with its place and its rule's help.

use dxlens::base::{Diagnostic, Diagnostics, Place, SourceMap};

use super::{Action, Scene, Target};
use crate::dom::{Tag, div, el, remark, span};

/// The profile that is assumed shows in the field for flags, and is no problem.
const ASSUMED_PROFILE: &str = "Hlsl.ProfileInferred";

/// The diagnostics to list, errors first.
pub fn listed(diagnostics: &Diagnostics) -> impl Iterator<Item = &Diagnostic> {
    let others = diagnostics.iter().filter(|found| !found.is_error() && found.rule.name != ASSUMED_PROFILE);
    diagnostics.iter().filter(|found| found.is_error()).chain(others)
}

pub fn list(scene: &Scene, diagnostics: &Diagnostics, sources: &SourceMap) -> Tag {
    let limit = scene.limit(30);
    let shown = listed(diagnostics).take(limit).map(|diagnostic| problem(scene, diagnostic, sources));
    let dropped = diagnostics.dropped();
    div("")
        .children(shown)
        .maybe(scene.more(listed(diagnostics).count(), limit, "diagnostics"))
        .maybe((dropped > 0).then(|| remark(format!("{dropped} more are not listed."))))
}

/// `sky.hlsl:12:5`, or a field's path, and what to select for it.
fn locate(place: &Place, sources: &SourceMap) -> Option<(String, Target)> {
    match place {
        Place::Whole => None,
        Place::Field { path, bits } => Some((path.clone(), Target::Bits(*bits))),
        Place::Source(span) => {
            let file = sources.file_of(*span)?;
            let position = file.position(span.start);
            Some((format!("{}:{}:{}", file.name, position.line, position.column), Target::Item(String::new(), *span)))
        }
    }
}

/// Adds a place to an element, and makes a click on it go there.
fn placed(scene: &Scene, tag: Tag, place: &Place, sources: &SourceMap) -> Tag {
    match locate(place, sources) {
        Some((text, target)) => tag.child(span("quiet", format!(" {text}"))).on_click(scene.on(Action::Pick(target))),
        None => tag,
    }
}

fn problem(scene: &Scene, diagnostic: &Diagnostic, sources: &SourceMap) -> Tag {
    let Diagnostic { rule, severity, place, message, notes, fix } = diagnostic;
    let summary = el("summary", "").child(el("b", "").text(severity.name())).text(format!(" {message}"));
    let note = |note: &dxlens::base::Note| {
        placed(scene, el("p", "").text(format!("Note: {}", note.message)), &note.place, sources)
    };
    let help = div("")
        .children(notes.iter().map(note))
        .maybe(fix.as_ref().map(|fix| el("p", "").child(el("b", "").text("Fix: ")).text(fix.clone())))
        .child(el("p", "").child(el("code", "").text(rule.name)).text(format!(": {}", rule.summary)))
        .child(remark(format!("{} {}", rule.why, rule.fix)));
    el("details", "problem").class(severity.name()).child(placed(scene, summary, place, sources)).child(help)
}
