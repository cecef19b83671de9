//! Members that `packoffset` puts on top of each other.

use super::Layouter;
use crate::{Buffer, Member, Scalar};
use dxlens_base::{Diagnostic, Diagnostics, Severity};

dxlens_base::rules! {
    OVERLAP = "Layout.PackOffsetOverlap",
    "Two members of a cbuffer are placed on the same bytes.",
    "Both read the same data. DXC refuses some overlaps and lets others through, which are reported as warnings.",
    "Move one of them, remembering that each array element and each row or column of a matrix takes a whole register.";
}

pub(super) fn check(buffer: &Buffer, dense: &mut Layouter, diagnostics: &mut Diagnostics) {
    let mut placed: Vec<&Member> = buffer.members.iter().filter(|member| member.pack_offset.is_some()).collect();
    let checked_by_dxc = placed.len() == buffer.members.len() && buffer.name != "$Globals";
    placed.sort_by_key(|member| member.offset);
    // DXC goes by sizes without padding, and passes over members that start at the same byte.
    let mut refusing: Option<(&Member, Option<u64>)> = None;
    let mut furthest: Option<&Member> = None;
    for group in placed.chunk_by(|a, b| a.offset == b.offset) {
        let refused_by = refusing.filter(|(_, end)| checked_by_dxc && *end > group[0].offset);
        for &member in group {
            if let Some((other, _)) = refused_by {
                diagnostics.push(report(Severity::Error, member, other));
            } else if let Some(other) = furthest.filter(|other| other.end() > member.offset && member.size > Some(0)) {
                diagnostics.push(report(Severity::Warning, member, other));
            }
            let end = dense_end(member, dense);
            refusing = refusing.filter(|(_, other)| *other >= end).or(Some((member, end)));
            furthest = furthest.filter(|other| other.end() >= member.end()).or(Some(member));
        }
    }
}

fn dense_end(member: &Member, dense: &mut Layouter) -> Option<u64> {
    let size = dense.size_of(&member.ty)?;
    member.offset?.checked_add(if member.ty.scalar().is_some_and(Scalar::is_min_precision) { size / 2 } else { size })
}

fn report(severity: Severity, member: &Member, other: &Member) -> Diagnostic {
    let place = |member: &Member| member.pack_offset.map_or(member.span, |packed| packed.span.or(member.span));
    let [start, other_start, other_end] = [member.offset, other.offset, other.end()].map(|byte| byte.unwrap_or(0));
    let (name, other_name) = (&member.name, &other.name);
    let message = format!("{name} starts at byte {start}, inside {other_name} (bytes {other_start} to {other_end})");
    Diagnostic::new(severity, &OVERLAP, place(member).into(), message)
        .with_note(place(other), format!("{other_name} is placed here"))
}
