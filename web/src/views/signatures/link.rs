//! One stage's outputs against the next one's inputs.

use dxlens::advice::{self, LinkRow, Port};
use dxlens::base::Diagnostics;
use dxlens::reflect::Entry;
use dxlens::reflect::signature::mask_letters;
use dxlens::spec::SignatureKind;

use super::{grid, heading};
use crate::dom::{Tag, cell, div, el, table};
use crate::views::{Scene, notice};

pub fn card(scene: &Scene, producer: &Entry, consumer: &Entry) -> Tag {
    let mut diagnostics = Diagnostics::default();
    let rows = advice::link(producer, consumer, &mut diagnostics).rows;
    let side = |entry: &Entry, kind: SignatureKind, port: fn(&LinkRow) -> &Option<Port>| {
        let is_patch = kind == SignatureKind::PatchConstant;
        let faulty = rows
            .iter()
            .filter(|row| row.problem.is_some() && is_patch == (row.signature == SignatureKind::PatchConstant));
        let faults: Vec<usize> = faulty.filter_map(|row| Some(port(row).as_ref()?.element)).collect();
        div("").child(el("h3", "").text(heading(entry, kind))).child(grid(scene, entry, kind, &faults))
    };
    let pair = |outputs, inputs| {
        div("side-by-side")
            .child(side(producer, outputs, |row| &row.output))
            .child(side(consumer, inputs, |row| &row.input))
    };
    let has_patch = rows.iter().any(|row| row.signature == SignatureKind::PatchConstant);
    let verdict = if diagnostics.has_errors() {
        notice("error", "These stages do not link.")
    } else {
        notice("good", "These stages link.")
    };
    let finding = |diagnostic: &dxlens::base::Diagnostic| {
        let fix = diagnostic.fix.as_ref().map(|fix| format!(" Fix: {fix}.")).unwrap_or_default();
        el("p", "").text(format!("{}.{fix}", diagnostic.message))
    };
    div("card")
        .child(verdict)
        .child(pair(SignatureKind::Output, SignatureKind::Input))
        .maybe(has_patch.then(|| pair(SignatureKind::PatchConstant, SignatureKind::PatchConstant)))
        .child(table("Semantic|Written to|Read from", rows.iter().map(row).collect()))
        .children(diagnostics.iter().map(finding))
}

fn row(row: &LinkRow) -> Tag {
    let place = |port: &Option<Port>| match port {
        Some(Port { register: Some(register), mask, .. }) => format!("{register}.{}", mask_letters(*mask)),
        Some(_) => "no register".into(),
        None => "–".into(),
    };
    el("tr", "")
        .class_if(row.problem.is_some(), "fault")
        .child(cell("mono", format!("{}{}", row.semantic, row.index)))
        .child(cell("figure", place(&row.output)))
        .child(cell("figure", place(&row.input)))
}
