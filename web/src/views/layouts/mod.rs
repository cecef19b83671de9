//! Each buffer as a picture of 16-byte rows and a table of offsets.

pub mod advice;
mod rows;
mod svg;

use dxlens::base::Span;
use dxlens::reflect::layout::{self, Entry, Gap};
use dxlens::reflect::{Buffer, BufferKind};

use super::{Purpose, Scene, count, empty, figure, picture, title};
use crate::dom::{Tag, cell, div, el, span, table};

/// The most offsets that are shown in the editor.
const MAX_LABELS: usize = 2000;

pub fn nothing() -> Tag {
    let advice = "Declare a cbuffer, a ConstantBuffer<T> or a structured buffer in HLSL, paste IR with padded cbuffer \
        types, or open a shader that has its reflection data.";
    empty("No buffers", advice)
}

/// A card for each of the first buffers, made by `card`.
pub fn cards(scene: &Scene, buffers: &[Buffer], card: &dyn Fn(usize, &Buffer) -> Tag) -> Vec<Tag> {
    let limit = scene.limit(12);
    let mut cards: Vec<Tag> =
        buffers.iter().enumerate().take(limit).map(|(index, buffer)| card(index, buffer)).collect();
    cards.extend(scene.more(buffers.len(), limit, "buffers").map(|more| div("card").child(more)));
    cards
}

/// A buffer's heading, picture and table.
pub fn card(scene: &Scene, index: usize, buffer: &Buffer) -> Tag {
    let entries = layout::entries(buffer);
    div("card")
        .child(heading(buffer))
        .child(drawing(scene, index, buffer))
        .child(members(scene, index, buffer, &entries))
}

fn summary(buffer: &Buffer) -> String {
    let kind = match buffer.kind {
        BufferKind::Constant => "cbuffer of",
        BufferKind::Texture => "tbuffer of",
        BufferKind::Structured => "structured buffer with a stride of",
    };
    match (buffer.padded_size(), layout::padding(buffer)) {
        (Some(size), Some(padding @ 1..)) => format!("{kind} {}, {padding} of them padding", count(size, "byte")),
        (Some(size), _) => format!("{kind} {}", count(size, "byte")),
        (None, _) => format!("{kind} unknown size"),
    }
}

fn heading(buffer: &Buffer) -> Tag {
    title(buffer.name.clone(), summary(buffer))
}

/// The key of a member, which is the same in every element of an array.
fn member_key(buffer: usize, path: &str) -> String {
    let mut key = format!("member {buffer} ");
    path.split(['[', ']']).step_by(2).for_each(|piece| key.push_str(piece));
    key
}

fn drawing(scene: &Scene, index: usize, buffer: &Buffer) -> Tag {
    if scene.purpose == Purpose::Words {
        return div("");
    }
    // A block is lit along with the struct that it is in.
    let entries = if scene.selection.serial == 0 { Vec::new() } else { layout::entries(buffer) };
    let keys = entries.iter().map(|entry| (member_key(index, &entry.path), entry.member.span));
    let lit: Vec<String> = keys.filter(|(key, span)| scene.is_lit(key, *span)).map(|(key, _)| key + ".").collect();
    let (rows, total) = rows::rows(buffer, scene.limit(32));
    let mut drawing = picture::picture("0|4|8|12");
    for (row, blocks) in rows.iter().enumerate() {
        let draw = |block: &rows::Block| {
            let tag =
                picture::place(div("").attr("title", block.description.clone()), block.start, block.width, layout::ROW);
            let Some(field) = block.field else { return tag.class("gap") };
            let key = member_key(index, &block.path);
            let tag = tag.class("block").colour(field).class_if(lit.iter().any(|lit| key.starts_with(lit)), "linked");
            scene.item(tag.text(block.path.clone()), key, block.span)
        };
        picture::row(&mut drawing, (row as u64 * layout::ROW).to_string(), blocks.iter().map(draw).collect());
    }
    div("stack").child(drawing).maybe(scene.more(total, rows.len(), "rows"))
}

fn members(scene: &Scene, index: usize, buffer: &Buffer, entries: &[Entry]) -> Tag {
    let limit = scene.limit(60);
    let mut gaps = layout::gaps(buffer).into_iter().peekable();
    let (mut rows, mut fields) = (Vec::new(), 0);
    for entry in entries.iter().take(limit) {
        while let Some(gap) = gaps.next_if(|gap| Some(gap.offset) < entry.offset) {
            rows.push(gap_row(gap));
        }
        fields += usize::from(entry.depth == 0);
        rows.push(scene.focusable_item(
            member_row(entry, fields - 1),
            member_key(index, &entry.path),
            entry.member.span,
        ));
    }
    if entries.len() <= limit {
        rows.extend(gaps.map(gap_row));
    }
    div("stack").child(table("Offset|Size|Member", rows)).maybe(scene.more(entries.len(), limit, "members"))
}

/// The cell of a table that names something at a depth.
fn indented(depth: u32) -> Tag {
    el("td", "mono").attr("style", format!("padding-left:{}px", 6 + 12 * depth.min(16)))
}

fn member_row(Entry { member, depth, offset, .. }: &Entry, field: usize) -> Tag {
    let bits = member.bits.map(|bits| format!(" : {} from bit {}", bits.width, bits.first)).unwrap_or_default();
    let name = indented(*depth).child(el("span", "swatch").colour(field)).text(member.name.clone());
    el("tr", "")
        .child(cell("figure", figure(*offset)))
        .child(cell("figure", figure(member.size)))
        .child(name.child(span("quiet", format!(" {}{bits}", member.ty))))
}

fn gap_row(gap: Gap) -> Tag {
    let size = if gap.count > 1 { format!("{}×{}", gap.count, gap.size) } else { gap.size.to_string() };
    el("tr", "cause")
        .child(cell("figure", gap.offset.to_string()))
        .child(cell("figure", size))
        .child(el("td", "").child(el("span", "swatch gap")).text(gap.cause))
}

/// What the editor shows after each member: where it is declared, and its offsets in the buffers that hold it.
pub fn offset_labels(buffers: &[Buffer]) -> Vec<(Span, String)> {
    let mut labels: Vec<(Span, String)> = Vec::new();
    for entry in buffers.iter().flat_map(layout::entries).take(MAX_LABELS) {
        // A nested member's offset is given within its struct, which may be used in many places.
        let Some(offset) = entry.member.offset.filter(|_| !entry.member.is_base) else { continue };
        let label = if entry.depth == 0 { format!("offset {offset}") } else { format!("+{offset}") };
        match labels.iter_mut().rev().find(|(span, _)| *span == entry.member.span) {
            Some((_, known)) if known.split(' ').all(|word| word.trim_start_matches('+').parse() != Ok(offset)) => {
                *known = format!("{known} or {offset}");
            }
            Some(_) => {}
            None => labels.push((entry.member.span, label)),
        }
    }
    labels
}
