//! Which parts a container has, and whether they say what its module does.

use dxlens_base::{Diagnostic, Links, Place, Rule};
use dxlens_container::signature::{Row, Signature};
use dxlens_container::{CompilerVersion, Container, Difference, FourCc, Part, diff_parts, rdat};
use dxlens_dxil::Shader;
use dxlens_spec::ShaderKind;
use rustc_hash::FxHashSet;

use super::{header_field, psv, root, whole};
use crate::report::Report;

dxlens_base::rules! {
    MISSING = "Container.PartMissing", "A container lacks a part that it needs.",
        "The runtime reads that part, not the module.", "Build the container again from its module.";
    REPEATED = "Container.PartRepeated", "A container has two parts of one name.",
        "Readers would disagree on which counts.", "Remove one.";
    INVALID = "Container.PartInvalid", "A container has a part that it may not have, or a malformed one.",
        "A signature vouches for all parts, so each must be known.", "Remove it; your own data can go in PRIV.";
    MATCHES = "Container.PartMatches", "A part does not agree with the module.",
        "The runtime checks pipelines by the part, while the driver compiles the module.",
        "Build the container again from its module.";
}

/// The most differences that are reported for one part.
const MAX_DIFFERENCES: usize = 16;
const HASH_SIZE: usize = 20;

pub(super) fn missing(name: FourCc) -> Diagnostic {
    Diagnostic::error(&MISSING, header_field("PartCount", 28, 4), format!("there is no {name} part"))
}

pub(super) fn check(report: &mut Report, container: &Container, shader: &Shader) {
    // Subobjects are stated in RDAT alone.
    let library = container.part(FourCc::RDAT).filter(|_| shader.metadata.is_library());
    let subobjects = match library.map(|part| part.read(rdat::Library::read)) {
        Some(Err(damage)) => return report.push(Diagnostic { rule: &MATCHES, ..damage.diagnostic() }),
        Some(Ok(library)) => library.subobjects,
        None => Vec::new(),
    };
    let derived =
        dxlens_dxil::parts::derive(&shader.module, &shader.metadata, shader.analysis(), &subobjects, &Links::default());
    let stage = shader.metadata.model.kind;
    let mut seen = FxHashSet::with_capacity_and_hasher(14, Default::default());
    for part in &container.parts {
        if !seen.insert(part.name) {
            report.push(Diagnostic::error(&REPEATED, whole(part), format!("this is a second {} part", part.name)));
        } else if let Some(expected) = derived.iter().find(|expected| expected.name == part.name) {
            compare(report, part, &expected.bytes, stage);
        } else if let Some((rule, problem)) = problem_of(part, stage) {
            report.push(Diagnostic::error(rule, whole(part), format!("the {} part {problem}", part.name)));
        }
    }
    derived.iter().filter(|part| !seen.contains(&part.name)).for_each(|part| report.push(missing(part.name)));
    if let Some(part) = container.part(FourCc::RTS0).filter(|_| stage != ShaderKind::Library) {
        root::check_part(report, container, part, Some(shader));
    }
}

/// What is wrong with a part that does not follow from the module.
fn problem_of(part: &Part, stage: ShaderKind) -> Option<(&'static Rule, &'static str)> {
    let is_library = stage == ShaderKind::Library;
    let problem = match part.name {
        FourCc::DXIL | FourCc::ILDB | FourCc::ILDN | FourCc::STAT | FourCc::RDEF | FourCc::PRIV => return None,
        FourCc::HASH if part.data.len() == HASH_SIZE => return None,
        FourCc::HASH => "does not have 20 bytes",
        FourCc::VERS if is_library && is_sound_version(part.data) => return None,
        FourCc::VERS if is_library => "does not end with its one or two strings and their padding",
        FourCc::VERS | FourCc::RDAT => "is only for libraries",
        FourCc::ISG1 | FourCc::OSG1 | FourCc::PSG1 | FourCc::PSV0 | FourCc::RTS0 if is_library => {
            "is not for libraries"
        }
        FourCc::RTS0 => return None,
        FourCc::PSG1 => {
            let may_have = matches!(stage, ShaderKind::Hull | ShaderKind::Domain | ShaderKind::Mesh);
            let is_empty = part.data == Signature::default().write(FourCc::PSG1);
            return (!may_have || !is_empty).then_some((&MATCHES, "is there, but the module has no such signature"));
        }
        _ => "is not one that a signed container may have",
    };
    Some((&INVALID, problem))
}

fn is_sound_version(data: &[u8]) -> bool {
    let Some((&[.., a, b, c, d], rest)) = data.split_first_chunk::<16>() else { return false };
    let Some((strings, padding)) = rest.split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize) else {
        return false;
    };
    CompilerVersion::read(data).is_ok()
        && strings.iter().filter(|&&byte| byte == 0).count() <= 2
        && strings.last().is_none_or(|&byte| byte == 0)
        && padding == &[0; 3][..strings.len().wrapping_neg() % 4]
}

fn compare(report: &mut Report, part: &Part, expected: &[u8], stage: ShaderKind) {
    match part.name {
        _ if part.data == expected => {}
        FourCc::PSV0 => psv::check(report, part, expected, stage),
        FourCc::ISG1 | FourCc::OSG1 | FourCc::PSG1 if differs_in_ties(part, expected) => {}
        _ => report_differences(report, &MATCHES, part, diff_parts(part.name, part.data, expected, Some(stage.0))),
    }
}

/// DXC leaves the order of rows with one stream, register and name to the C++ library that it was built with.
fn differs_in_ties(part: &Part, expected: &[u8]) -> bool {
    let (Ok(found), Ok(wanted)) = (Signature::read(part.data, part.name), Signature::read(expected, part.name)) else {
        return false;
    };
    let ties =
        |a: &(String, Row), b: &(String, Row)| (&a.0, a.1.stream, a.1.register) == (&b.0, b.1.stream, b.1.register);
    let in_order = |mut signature: Signature| {
        signature.rows.chunk_by_mut(ties).for_each(|tied| tied.sort_unstable_by_key(|(_, row)| (row.index, row.mask)));
        signature.rows.iter_mut().for_each(|(_, row)| row.name_offset = 0);
        signature.rows
    };
    part.data.len() == expected.len() && found.rows != wanted.rows && in_order(found) == in_order(wanted)
}

pub(super) fn report_differences(report: &mut Report, rule: &'static Rule, part: &Part, differences: Vec<Difference>) {
    for Difference { path, left, right, .. } in differences.into_iter().take(MAX_DIFFERENCES) {
        let bits = left.as_ref().map_or(part.bits(), |side| side.bits.shifted(part.data_offset()));
        let message = match (left, right) {
            (Some(found), Some(wanted)) => format!("{path} is {}, but the module gives {}", found.value, wanted.value),
            (Some(found), None) => format!("{path} is {}, which the module does not have", found.value),
            (None, wanted) => {
                format!("{path} is missing; the module gives {}", wanted.map(|side| side.value).unwrap_or_default())
            }
        };
        report.push(Diagnostic::error(rule, Place::Field { path, bits }, message));
    }
}
