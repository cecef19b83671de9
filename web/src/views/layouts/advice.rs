//! The playground's Layouts pane: the pictures, with padded types, better orders and other rules beside them.

use std::rc::Rc;

use dxlens::advice::{self, ComparedMember, Reordering};
use dxlens::reflect::Buffer;
use dxlens::reflect::layout::Rules;
use yew::Callback;

use super::{card, cards, drawing, heading, indented, member_key, nothing, svg};
use crate::dom::{Tag, button, cell, div, el, remark, table};
use crate::results::Results;
use crate::syntax::Language;
use crate::views::text::coloured;
use crate::views::{Action, Choice, Scene, count, figure, notice};

/// The columns of a comparison.
const RULES: [&str; 4] = ["cbuffer", "Clang's cbuffer", "structured buffer", "C struct"];
const CLANG: usize = 1;
/// A longer padded type is cut off here; the Clang IR pane has it whole.
const MAX_TYPE_BYTES: usize = 2000;

pub fn view(scene: &Scene, results: &Rc<Results>) -> Tag {
    let buffers = &results.analysis.interface().buffers;
    if buffers.is_empty() {
        return nothing();
    }
    let (host, exported) = (scene.host.clone(), results.clone());
    let export = Callback::from(move |_| {
        host.download(&format!("{}.svg", exported.stem), svg::svg(&exported.analysis.interface().buffers).as_bytes());
    });
    let toolbar = div("toolbar")
        .child(scene.segments(Choice::Layout, "Rows|Compare rules"))
        .child(scene.copy_tables())
        .child(button("SVG", export).attr("title", "Download the pictures"));
    let draw = |index, buffer: &Buffer| match scene.choices.get(Choice::Layout) {
        0 => advised(scene, results, index, buffer),
        _ => compared(scene, index, buffer),
    };
    scene.view(toolbar, cards(scene, buffers, &draw))
}

fn advised(scene: &Scene, results: &Results, index: usize, buffer: &Buffer) -> Tag {
    let comparison = advice::compare(buffer);
    let disputed = comparison.first_difference(Rules::Cbuffer, Rules::ClangCbuffer);
    let disputed = disputed.filter(|_| Rules::of(buffer.kind).has_rows()).map(|row| &comparison.rows[row]);
    let padded = results.analysis.padded_types(buffer).map(|padded| {
        let text = one_member_a_line(padded.text.trim_end());
        let shown = &text[..text.floor_char_boundary(MAX_TYPE_BYTES)];
        let code = coloured(el("pre", "code padded"), shown, Language::Llvm);
        div("stack").child(el("h3", "").text("Padded IR type")).child(if shown.len() < text.len() {
            code.text("…")
        } else {
            code
        })
    });
    card(scene, index, buffer)
        .maybe(disputed.map(|member| notice("warning", difference(member, CLANG))))
        .children(advice::reorder(buffer, results.analysis.sources()).into_iter().map(|order| suggestion(scene, order)))
        .maybe(padded)
}

/// Breaks type definitions at the commas between their own members.
fn one_member_a_line(types: &str) -> String {
    let (mut text, mut depth, mut quoted) = (String::new(), 0, false);
    for character in types.chars() {
        quoted ^= character == '"';
        match character {
            '{' | '(' if !quoted => depth += 1,
            '}' | ')' if !quoted => depth -= 1,
            ' ' if !quoted && depth == 1 && text.ends_with([',', '{']) => text.push_str("\n "),
            _ => {}
        }
        text.push(character);
    }
    text
}

fn suggestion(scene: &Scene, Reordering { name, order, size_before, size_after, edits, is_struct }: Reordering) -> Tag {
    let saved = count(size_before.saturating_sub(size_after), "byte");
    let caveat = if is_struct { " Its initialiser lists and its other buffers change with it." } else { "" };
    let rest = if order.len() > 24 { ", …" } else { "" };
    let text =
        format!("{name} is {saved} smaller in this order: {}{rest}.{caveat}", order[..order.len().min(24)].join(", "));
    notice("good", text).maybe((!edits.is_empty()).then(|| button("Apply", scene.on(Action::Edit(edits)))))
}

/// Says how a member differs between a cbuffer and the rules in another column.
fn difference(member: &ComparedMember, column: usize) -> String {
    let place = |column: usize| format!("{} bytes at {}", figure(member.sizes[column]), figure(member.offsets[column]));
    let (path, rules, article) = (&member.path, RULES[column], if column == CLANG { "" } else { "a " });
    format!("{path} is the first to differ: {} in DXC's cbuffer, but {} in {article}{rules}.", place(0), place(column))
}

/// Whether the C struct has nothing to add to what is said of the structured buffer.
fn is_repeat(member: &ComparedMember, column: usize, firsts: &[Option<usize>]) -> bool {
    let place = |column: usize| (firsts[column], member.offsets[column], member.sizes[column]);
    column == RULES.len() - 1 && place(column) == place(column - 1)
}

fn compared(scene: &Scene, index: usize, buffer: &Buffer) -> Tag {
    let comparison = advice::compare(buffer);
    let firsts = advice::COLUMNS.map(|rules| comparison.first_difference(Rules::Cbuffer, rules));
    let columns: Vec<usize> = (0..RULES.len()).filter(|&column| column != CLANG || firsts[CLANG].is_some()).collect();
    let limit = scene.limit(60);
    let row = |(row, member): (usize, &ComparedMember)| {
        let offset = |&column: &usize| {
            cell("figure", figure(member.offsets[column]))
                .class_if(member.offsets[column] != member.offsets[0], "differs")
        };
        let line = el("tr", "").class_if(firsts.contains(&Some(row)), "fault");
        let line = line.child(indented(member.depth).text(member.path.clone())).children(columns.iter().map(offset));
        scene.focusable_item(line, member_key(index, &member.path), member.span)
    };
    let mut rows: Vec<Tag> = comparison.rows.iter().enumerate().take(limit).map(row).collect();
    let size = |&column: &usize| cell("figure", figure(comparison.layouts[column].padded_size()));
    rows.push(el("tr", "cause").child(cell("", "Size")).children(columns.iter().map(size)));
    let headings = if columns.contains(&CLANG) {
        "Offset of|cbuffer|Clang|Structured|C"
    } else {
        "Offset of|cbuffer|Structured|C"
    };
    let picture = |&column: &usize| {
        div("").child(el("h3", "").text(RULES[column])).child(drawing(scene, index, &comparison.layouts[column]))
    };
    let finding = |&column: &usize| {
        let member = Some(&comparison.rows[firsts[column]?]).filter(|member| !is_repeat(member, column, &firsts))?;
        Some(notice("warning", difference(member, column)))
    };
    div("card")
        .child(heading(buffer))
        .child(div("side-by-side").children(columns.iter().map(picture)))
        .child(div("wide").child(table(headings, rows)))
        .maybe(scene.more(comparison.rows.len(), limit, "members"))
        .children(columns.iter().filter_map(finding))
        .maybe(
            firsts.iter().all(Option::is_none).then(|| remark("Every member lies at the same offset under all rules.")),
        )
}
