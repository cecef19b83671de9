//! `PSV0`, which is compared by content: its tables may be laid out in any order.

use std::ops::Range;

use dxlens_base::Diagnostic;
use dxlens_container::psv::{Places, Psv};
use dxlens_container::{Part, diff_parts};
use dxlens_dxil::Shader;
use dxlens_dxil::view_id::Dependences;
use dxlens_spec::ShaderKind;
use rustc_hash::FxHashSet;

use super::parts::{MATCHES, report_differences};
use super::{CONTENT_INVALID, field, whole};
use crate::report::Report;

dxlens_base::rules! {
    CONTENT = "Container.ContentMatches", "A field of PSV0 does not agree with the module.",
        "The runtime checks root signatures and linkage by PSV0, while the driver compiles the module.",
        "Build the container again from its module.";
    UNUSED = "Container.UnusedItemInTable", "A table of PSV0 holds an entry that nothing refers to.",
        "A signed part may carry nothing that is not checked.", "Remove the entry.";
}

/// Where the runtime information holds the offset of the entry point's name.
const ENTRY_NAME: Range<usize> = 52..56;
const ELEMENT_SIZE: usize = 16;

pub(super) fn check(report: &mut Report, part: &Part, expected: &[u8], stage: ShaderKind) {
    let read = |data| Ok((Psv::read(data, Some(stage.0))?, Places::read(data, Some(stage.0))?));
    let errors = report.diagnostics.error_count();
    match (part.read(read), read(expected)) {
        (Err(damage), _) | (_, Err(damage)) => {
            report.push(Diagnostic { rule: &CONTENT_INVALID, ..damage.diagnostic() })
        }
        (Ok((psv, places)), Ok((_, wanted))) => {
            if check_layout(report, part, &places) && check_sizes(report, part, &places, &wanted) {
                check_tables(report, part, &psv, &places);
                if compare_fields(report, part, psv, expected, stage) {
                    compare_reserved_bits(report, part, &places, expected, &wanted);
                }
            }
        }
    }
    if report.diagnostics.error_count() > errors {
        report.push(Diagnostic::error(&MATCHES, whole(part), "PSV0 is not what the module gives"));
    }
}

/// Returns whether all fields agree.
fn compare_fields(report: &mut Report, part: &Part, psv: Psv, expected: &[u8], stage: ShaderKind) -> bool {
    let differences = diff_parts(part.name, &without_ignored_names(psv), expected, Some(stage.0));
    let paths: FxHashSet<_> = differences.iter().filter(|found| !found.is_layout).map(|found| &found.path).collect();
    if !paths.is_empty() {
        // Places come from the part as it is, not as it was written again.
        let mut own = diff_parts(part.name, part.data, expected, Some(stage.0));
        own.retain(|own| paths.contains(&own.path));
        report_differences(report, &CONTENT, part, if own.is_empty() { differences.clone() } else { own });
    }
    paths.is_empty()
}

/// Records are compared whole, so bits that no field of this stage covers must agree too.
fn compare_reserved_bits(report: &mut Report, part: &Part, places: &Places, expected: &[u8], wanted: &Places) {
    let info = (4..4 + places.info_size).filter(|at| !ENTRY_NAME.contains(at)).map(|at| (at, at));
    // The first half of an element refers to the tables.
    let elements = (0..places.references.len() * ELEMENT_SIZE).filter(|at| at % ELEMENT_SIZE >= 8);
    let elements = elements.map(|at| (places.indices.end + 4 + at, wanted.indices.end + 4 + at));
    for (at, wanted_at) in info.chain(elements) {
        if let (Some(found), Some(wanted)) = (part.data.get(at), expected.get(wanted_at))
            && found != wanted
        {
            let message = format!("byte {at} of PSV0 has reserved bits set: it is {found:#04x}, not {wanted:#04x}");
            return report.push(Diagnostic::error(&CONTENT, field(part, "Reserved", at, 1), message));
        }
    }
}

/// Checks that some PSV0 can agree with the module at all.
pub(crate) fn check_module_fits(report: &mut Report, Shader { module, metadata, .. }: &Shader) {
    let Some(entry) = metadata.entry().filter(|_| metadata.validator_at_least(1)) else { return };
    if let (&[node, ..], [_, ..], None) =
        (module.named_nodes("dx.viewIdState"), &metadata.view_id_state[..], Dependences::of(metadata))
    {
        let message = "the counts in !dx.viewIdState call for tables that it does not hold";
        // dxv reads past the end here, so its verdict varies.
        report.push(Diagnostic::warning(&MATCHES, module[node].span, message));
    }
    for element in entry.signatures.iter().flatten() {
        let (name, rows, indices) = (element.display_name(), element.rows, element.indices.len());
        if indices != rows as usize {
            let message = format!("{name} has {rows} rows and {indices} semantic indices, which PSV0 cannot hold");
            report.push(Diagnostic::error(&MATCHES, element.span, message).with_fix("list one index for each row"));
        }
    }
}

/// The part written again with no names for system values, which are known by their kind.
fn without_ignored_names(mut psv: Psv) -> Vec<u8> {
    let system_values = psv.elements.iter_mut().flatten().filter(|element| element.packing.semantic_kind != 0);
    system_values.for_each(|element| element.name.clear());
    psv.write()
}

fn check_layout(report: &mut Report, part: &Part, places: &Places) -> bool {
    let (strings, len) = (&places.strings, part.data.len());
    let (place, message) = if places.end != len {
        (
            field(part, "End", places.end, len.saturating_sub(places.end)),
            format!("PSV0 has {len} bytes, but its tables end at {}", places.end),
        )
    } else if strings.len() % 4 != 0 || part.data[strings.clone()].last().is_some_and(|&byte| byte != 0) {
        (
            field(part, "StringTable", strings.start, strings.len()),
            "the string table does not end with zeros at a multiple of 4 bytes".to_owned(),
        )
    } else {
        return true;
    };
    report.push(Diagnostic::error(&CONTENT_INVALID, place, message));
    false
}

/// The validator version decides the size of each record.
fn check_sizes(report: &mut Report, part: &Part, found: &Places, wanted: &Places) -> bool {
    let sizes = [
        ("RuntimeInfoSize", 0, Some(found.info_size), Some(wanted.info_size)),
        ("ResourceStride", found.info_size + 8, found.resource_stride, wanted.resource_stride),
        ("ElementStride", found.indices.end, found.element_stride, wanted.element_stride),
    ];
    for (name, offset, found, wanted) in sizes {
        if let (Some(found), Some(wanted), true) = (found, wanted, found != wanted) {
            let message = format!("PSV0.{name} is {found}, but the module's validator version gives {wanted}");
            report.push(Diagnostic::error(&CONTENT, field(part, name, offset, 4), message));
            return false;
        }
    }
    true
}

fn check_tables(report: &mut Report, part: &Part, psv: &Psv, places: &Places) {
    let strings = &part.data[places.strings.clone()];
    let mut is_named = vec![false; strings.len()];
    let names = places.references.iter().map(|&(name, _)| name).chain(places.entry_name_offset);
    names.for_each(|offset| is_named.get_mut(offset as usize).into_iter().for_each(|named| *named = true));
    let mut start = 0;
    for text in strings.split_inclusive(|&byte| byte == 0) {
        let is_filler = text == [0]
            && (start == 0 || (start + 4 > strings.len() && strings[start..].iter().all(|&byte| byte == 0)));
        if !is_named[start] && !is_filler {
            let message = format!("nothing refers to the string \"{}\"", text[..text.len() - 1].escape_ascii());
            report.push(Diagnostic::error(
                &UNUSED,
                field(part, "StringTable", places.strings.start + start, text.len()),
                message,
            ));
        }
        start += text.len();
    }
    let mut is_used = vec![false; places.indices.len() / 4];
    for (element, &(_, first)) in psv.elements.iter().flatten().zip(&places.references) {
        is_used.iter_mut().skip(first as usize).take(element.indices.len()).for_each(|used| *used = true);
    }
    if let Some(index) = is_used.iter().position(|used| !used) {
        let place = field(part, "IndexTable", places.indices.start + index * 4, 4);
        report.push(Diagnostic::error(
            &UNUSED,
            place,
            format!("nothing refers to entry {index} of the semantic indices"),
        ));
    }
}
