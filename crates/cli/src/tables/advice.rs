//! Comparisons, linkage and root signature maps for people.

use dxlens::advice::{self, Linkage, MappedSlot, Port, RootMap};
use dxlens::compare::Comparison;
use dxlens::reflect::layout::Rules;
use dxlens::reflect::signature::mask_letters;
use dxlens::reflect::{Interface, root};

use super::{Table, known, section};

pub fn comparisons(interface: &Interface) -> String {
    let mut text = String::new();
    for buffer in &interface.buffers {
        let comparison = advice::compare(buffer);
        let others = [(Rules::ClangCbuffer, "Clang"), (Rules::Structured, "a structured buffer"), (Rules::C, "C")];
        let firsts = others.map(|(rules, name)| (comparison.first_difference(Rules::Cbuffer, rules), name));
        let mut table = Table::new(&["Member", "Type", "cbuffer", "Clang", "Structured", "C", ""]);
        for (index, row) in comparison.rows.iter().enumerate() {
            let differing: Vec<_> = firsts.iter().filter(|first| first.0 == Some(index)).map(|first| first.1).collect();
            let mark = if differing.is_empty() {
                String::new()
            } else {
                format!("<- first to differ in {}", differing.join(" and "))
            };
            let [cbuffer, clang, structured, c] = row.offsets.map(known);
            table.row(&[&row.path, &row.ty, &cbuffer, &clang, &structured, &c, &mark]);
        }
        let [cbuffer, clang, structured, c] = comparison.layouts.each_ref().map(|layout| known(layout.padded_size()));
        table.row(&[&"(size)", &"", &cbuffer, &clang, &structured, &c]);
        text += &section(&format!("Offsets in {}", buffer.name), &table);
    }
    text
}

pub fn linkage(linkage: &Linkage) -> Table {
    let port = |port: &Option<Port>| {
        let register = |port: &Port| port.register.map_or(String::new(), |register| format!("r{register}"));
        port.as_ref().map_or("-".into(), |port| format!("{}.{}", register(port), mask_letters(port.mask)))
    };
    let mut table = Table::new(&["Semantic", "Index", "Output", "Input", ""]);
    for row in &linkage.rows {
        let problem = row.problem.as_ref().map_or(String::new(), |problem| format!("<- {problem}"));
        table.row(&[&row.semantic, &row.index, &port(&row.output), &port(&row.input), &problem]);
    }
    table
}

pub fn root_map(map: &RootMap) -> String {
    let feeds = |slot: &MappedSlot| slot.feeds.iter().map(|feed| &*feed.name).collect::<Vec<_>>().join(", ");
    let mut table = Table::new(&["Parameter", "Kind", "DWORDs", "Visibility", "Registers", "Feeds"]);
    for (index, parameter) in map.parameters.iter().enumerate() {
        for (position, slot) in parameter.slots.iter().enumerate() {
            let (registers, feeds) = (slot.slot.binding(), feeds(slot));
            match position {
                0 => table.row(&[&index, &parameter.kind, &parameter.cost, &parameter.visibility, &registers, &feeds]),
                _ => table.row(&[&"", &"", &"", &"", &registers, &feeds]),
            }
        }
    }
    for sampler in &map.samplers {
        table.row(&[&"", &"StaticSampler", &0, &sampler.slot.visibility, &sampler.slot.binding(), &feeds(sampler)]);
    }
    for feed in &map.unbound {
        table.row(&[&"", &"(not bound)", &"", &"", &feed.binding, &feed.name]);
    }
    section(&format!("{} of {} DWORDs", map.cost, root::MAX_COST), &table)
}

pub fn differences(comparison: &Comparison) -> String {
    let side = |value: Option<&str>| value.unwrap_or("(absent)").to_owned();
    let mut text = String::new();
    if !comparison.changes.is_empty() {
        let mut table = Table::new(&["", "Name", "A", "B"]);
        for change in &comparison.changes {
            table.row(&[&change.topic, &change.path, &side(change.before.as_deref()), &side(change.after.as_deref())]);
        }
        text += &section("Interface", &table);
    }
    if !comparison.fields.is_empty() {
        let mut table = Table::new(&["Field", "A", "B"]);
        for field in &comparison.fields {
            let [left, right] = [&field.left, &field.right].map(|own| side(own.as_ref().map(|own| &*own.value)));
            table.row(&[&field.path, &left, &right]);
        }
        text += &section("Container", &table);
    }
    if comparison.lacks_container {
        text += "Only one of the inputs gives a container.\n";
    }
    text
}
