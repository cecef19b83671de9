//! Resources with their registers, and the other facts that a pipeline needs.

use dxlens::reflect::{Assignment, Entry, Interface, Resource};

use super::{Scene, count, empty, title};
use crate::dom::{Tag, cell, div, el, remark, span, table};

/// The key under which every pane knows a resource.
pub fn resource_key(index: usize) -> String {
    format!("resource {index}")
}

pub fn view(scene: &Scene, interface: &Interface) -> Tag {
    let resources = &interface.resources;
    let mut cards = Vec::new();
    if resources.is_empty() {
        cards.push(empty("No resources", "Declare a buffer, texture or sampler, or open a shader that uses one."));
    } else {
        let limit = scene.limit(100);
        let rows = resources.iter().enumerate().take(limit).map(|(index, resource)| row(scene, index, resource));
        let list = div("wide").child(table("Resource|Register|Space|", rows.collect()));
        cards.push(div("card").child(list).maybe(scene.more(resources.len(), limit, "resources")));
    }
    let limit = scene.limit(20);
    cards.extend(interface.entries.iter().take(limit).map(entry_card));
    cards.extend(scene.more(interface.entries.len(), limit, "entry points").map(|more| div("card").child(more)));
    cards.extend(shader_card(interface));
    scene
        .view(div("toolbar").child(remark(count(resources.len() as u64, "resource"))).child(scene.copy_tables()), cards)
}

fn row(scene: &Scene, index: usize, resource: &Resource) -> Tag {
    let binding = resource.binding;
    let kind = if resource.type_name.is_empty() { resource.kind.to_string() } else { resource.type_name.clone() };
    let name = if resource.name.is_empty() { span("quiet", "no name") } else { span("", resource.name.clone()) };
    let swatch = el("span", "swatch").colour(binding.class.0 as usize);
    let badge = |class, text, why| Some(span("badge", text).class(class).attr("title", why));
    let mark = match resource.assignment {
        _ if !resource.is_needed() => {
            badge("note", "unused", "The entry point does not reach it, so it need not be bound.")
        }
        Assignment::Explicit => None,
        Assignment::Implicit => {
            badge("note", "implicit", "The compiler chooses it, from what the entry point reaches.")
        }
        Assignment::Uncertain => {
            badge("warning", "uncertain", "The register hangs on what the compiler optimises away.")
        }
        Assignment::Unassigned => badge("warning", "unassigned", "No register is chosen until it is used or linked."),
    };
    let row = el("tr", "")
        .child(el("td", "mono").child(swatch).child(name).text(" ").child(span("quiet", kind)))
        .child(cell("figure", binding.registers()))
        .child(cell("figure", super::figure(binding.space.map(u64::from))))
        .child(el("td", "").maybe(mark));
    scene.focusable_item(row, resource_key(index), resource.span)
}

/// A table of the facts that are known.
fn facts(all: Vec<(&'static str, Option<String>)>) -> Option<Tag> {
    let row = |(name, value): (_, Option<String>)| {
        Some(el("tr", "").child(el("th", "").text(name)).child(cell("mono", value?)))
    };
    let rows: Vec<Tag> = all.into_iter().filter_map(row).collect();
    (!rows.is_empty()).then(|| el("table", "").child(el("tbody", "").children(rows)))
}

fn text(value: &Option<impl std::fmt::Display>) -> Option<String> {
    value.as_ref().map(|value| (value as &dyn std::fmt::Display).to_string())
}

fn entry_card(entry: &Entry) -> Tag {
    let known = facts(vec![
        ("Threads", entry.threads.map(|[x, y, z]| format!("{x} × {y} × {z}"))),
        (
            "Wave size",
            entry.wave_size.map(|[least, most, best]| format!("least {least}, most {most}, preferred {best}")),
        ),
        ("Input control points", text(&entry.input_control_points)),
        ("Output control points", text(&entry.output_control_points)),
        ("Domain", text(&entry.domain)),
        ("Partitioning", text(&entry.partitioning)),
        ("Tessellator output", text(&entry.tessellator_output)),
        ("Greatest tessellation factor", text(&entry.max_tess_factor)),
        ("Input primitive", text(&entry.input_primitive)),
        ("Output topology", text(&entry.output_topology).or(text(&entry.mesh_topology))),
        ("Instances", text(&entry.instance_count)),
        ("Most vertices", text(&entry.max_vertices)),
        ("Most primitives", text(&entry.max_primitives)),
        ("Payload bytes", text(&entry.payload_size)),
        ("Attribute bytes", text(&entry.attribute_size)),
    ]);
    div("card").child(title(entry.name.clone(), format!("{} entry point", entry.stage))).maybe(known)
}

fn shader_card(interface: &Interface) -> Option<Tag> {
    let features = interface.features.map(|flags| if flags.is_empty() { "none".into() } else { flags.to_string() });
    let known = facts(vec![
        ("Shader model", text(&interface.model)),
        ("Validator version", text(&interface.validator_version)),
        ("Optional features", features),
    ]);
    known.map(|known| div("card").child(known))
}
