//! Signatures as grids of registers, the link between two stages, and the table of semantics.

pub mod link;
pub mod semantics;

use dxlens::reflect::signature::mask_letters;
use dxlens::reflect::{Entry, Interface, SignatureElement};
use dxlens::spec::{ShaderKind, SigPoint, SignatureKind};

use super::{Scene, count, empty, picture, title};
use crate::dom::{Tag, cell, div, el, span, table};

/// D3D12 has 32 registers; more are drawn so that an overflow shows.
const MAX_ROWS: u32 = 128;
const STREAMS: u32 = 4;

pub fn cards(scene: &Scene, interface: &Interface) -> Vec<Tag> {
    let all = interface.entries.iter().flat_map(|entry| SignatureKind::ALL.map(|kind| (entry, kind)));
    let filled: Vec<_> = all.filter(|(entry, kind)| !entry.signatures.get(*kind).is_empty()).collect();
    if filled.is_empty() {
        let advice =
            "Choose an entry point that has inputs or outputs with semantics, such as a vertex or pixel shader.";
        return vec![empty("No signatures", advice)];
    }
    let limit = scene.limit(12);
    let mut cards: Vec<Tag> = filled.iter().take(limit).map(|&(entry, kind)| card(scene, entry, kind)).collect();
    cards.extend(scene.more(filled.len(), limit, "signatures").map(|more| div("card").child(more)));
    cards
}

fn key(entry: &Entry, kind: SignatureKind, index: usize) -> String {
    format!("element {} {} {index}", entry.name, kind.label())
}

fn semantic(element: &SignatureElement, row: usize) -> String {
    match element.indices.get(row) {
        Some(index) if *index > 0 || element.rows > 1 => format!("{}{index}", element.name),
        _ => element.name.clone(),
    }
}

fn heading(entry: &Entry, kind: SignatureKind) -> String {
    let kind = if kind == SignatureKind::PatchConstant && entry.stage == ShaderKind::Mesh {
        "primitive"
    } else {
        kind.label()
    };
    format!("{} {kind}", entry.name)
}

fn used_rows(elements: &[SignatureElement]) -> u32 {
    let end = |element: &SignatureElement| Some(element.location?.row.saturating_add(element.rows));
    elements.iter().filter_map(end).max().unwrap_or(0)
}

/// The registers of a signature, stream by stream. The elements at `faults` are marked.
fn grid(scene: &Scene, entry: &Entry, kind: SignatureKind, faults: &[usize]) -> Tag {
    let elements = entry.signatures.get(kind);
    let mut grid = picture::picture("x|y|z|w");
    for stream in (0..STREAMS).filter(|&stream| elements.iter().any(|element| element.stream == stream)) {
        for row in 0..used_rows(elements).min(MAX_ROWS) {
            let block = |(index, element): (usize, &SignatureElement)| {
                let location = element.location.filter(|_| element.stream == stream)?;
                let within = row.checked_sub(location.row).filter(|&within| within < element.rows)?;
                let label = semantic(element, within as usize);
                let block =
                    div("block").colour(index).class_if(faults.contains(&index), "fault").attr("title", label.clone());
                let block =
                    picture::place(block.text(label), location.column.min(3).into(), element.columns.min(4).into(), 4);
                Some(scene.item(block, key(entry, kind, index), element.span))
            };
            let label = if stream == 0 { row.to_string() } else { format!("stream {stream}: {row}") };
            picture::row(&mut grid, label, elements.iter().enumerate().filter_map(block).collect());
        }
    }
    grid
}

fn card(scene: &Scene, entry: &Entry, kind: SignatureKind) -> Tag {
    let elements = entry.signatures.get(kind);
    let point = SigPoint::of(entry.stage, kind);
    let row = |(index, element): (usize, &SignatureElement)| {
        let meaning = point.map(|point| point.origin_of(element.kind).entry(element.kind).0);
        let name = el("td", "mono").child(el("span", "swatch").colour(index)).text(semantic(element, 0));
        let place = element.location.map(|location| format!("{}.{}", location.row, mask_letters(element.mask())));
        let rows = if element.rows > 1 { format!("[{}]", element.rows) } else { String::new() };
        let scalar = element.component_type.label().unwrap_or("?");
        let line = el("tr", "")
            .attr("title", meaning.and_then(|meaning| meaning.label()).unwrap_or_default())
            .child(name.child(span("quiet", format!(" {}", element.variable))))
            .child(cell("figure", place.unwrap_or_else(|| "none".into())))
            .child(cell("figure", format!("{scalar}×{}{rows}", element.columns)))
            .child(cell("", element.interpolation.label().unwrap_or("?")));
        scene.focusable_item(line, key(entry, kind, index), element.span)
    };
    let limit = scene.limit(160);
    let rows = elements.iter().enumerate().take(limit).map(row).collect();
    let registers = count(used_rows(elements).into(), "register");
    let details = point.map_or_else(|| registers.clone(), |point| format!("{point}, {registers}"));
    div("card")
        .child(title(heading(entry, kind), details))
        .maybe((used_rows(elements) > 0).then(|| grid(scene, entry, kind, &[])))
        .child(div("wide").child(table("Semantic|Register|Type|Interpolation", rows)))
        .maybe(scene.more(elements.len(), limit, "elements"))
}
