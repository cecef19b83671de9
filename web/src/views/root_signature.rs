//! A root signature's parameters, the resources that each slot feeds, and a meter of its 64 DWORDs.

use dxlens::advice::{self, Feed, MappedParameter, MappedSlot};
use dxlens::reflect::{Interface, RootSignature};
use dxlens::spec::{RootParameterType, ShaderVisibility};

use super::{Scene, count, empty, notice, title};
use crate::dom::{Tag, div, el, span};

const MAIN: &str = "Root signature";
const MAX_DWORDS: u64 = 64;
/// The most resources that are named beside one slot.
const MAX_FEEDS: usize = 32;

pub fn nothing() -> Tag {
    let advice = "Add [RootSignature(\"…\")] to an entry point, paste a root signature string or IR with \
        !dx.rootsignatures, or open a container with an RTS0 part.";
    empty("No root signature", advice)
}

/// Every root signature of a shader or library, with its name.
pub fn all(interface: &Interface) -> Vec<(&str, &RootSignature)> {
    let named = interface.named_root_signatures.iter().map(|named| (named.name.as_str(), &named.signature));
    interface.root_signature.iter().map(|signature| (MAIN, signature)).chain(named).collect()
}

/// A card for each of the first root signatures.
pub fn cards(scene: &Scene, interface: &Interface) -> Vec<Tag> {
    let (all, limit) = (all(interface), scene.limit(12));
    let mut cards: Vec<Tag> =
        all.iter().take(limit).map(|(name, signature)| card(scene, name, signature, &[interface])).collect();
    cards.extend(scene.more(all.len(), limit, "root signatures").map(|more| div("card").child(more)));
    cards.extend(all.is_empty().then(nothing));
    cards
}

pub fn card(scene: &Scene, name: &str, signature: &RootSignature, shaders: &[&Interface]) -> Tag {
    // Items are keyed by their fields' paths, which links them to the bytes even where there is no source.
    let path = if name == MAIN { "RTS0" } else { name };
    let map = advice::root_map(signature, shaders);
    let version = signature.version.value.label().unwrap_or("unknown");
    let limit = scene.limit(100);
    let share = |(index, parameter): (usize, &MappedParameter)| {
        let width = format!("width:calc({}00%/{} - 1px)", parameter.cost, map.cost.max(MAX_DWORDS));
        el("span", "").colour(index).attr("style", width)
    };
    let meter = div("meter").class_if(map.cost > MAX_DWORDS, "error").attr("aria-hidden", "true");
    let parameters = map.parameters.iter().enumerate().take(limit);
    let sampler = |(index, mapped): (usize, &MappedSlot)| {
        let row = div("").child(el("b", "").text("Static sampler"));
        let row = slot(row, mapped).maybe(visibility(mapped.slot.visibility));
        div("parameter").child(scene.focusable_item(row, format!("{path}.Samplers[{index}]"), mapped.slot.span))
    };
    let unbound = |feed: &Feed| {
        scene.item(
            notice("error", format!("No slot feeds {} ({})", feed.name, feed.binding)),
            feed.name.clone(),
            feed.span,
        )
    };
    let flags = signature.flags.value;
    // A local root signature's arguments lie in a shader record, where neither these costs nor their limit apply.
    let has_cost = !signature.is_local();
    let cost = if has_cost { format!("{} of {MAX_DWORDS} DWORDs", map.cost) } else { "local".to_owned() };
    div("card dense")
        .child(title(name.to_owned(), format!("version {version}, {cost}")))
        .maybe(has_cost.then(|| meter.children(parameters.clone().map(share))))
        .maybe((!flags.is_empty()).then(|| el("p", "remark").text(format!("Flags: {flags}"))))
        .children(parameters.map(|(index, mapped)| parameter(scene, path, index, mapped, has_cost)))
        .children(map.samplers.iter().enumerate().take(limit).map(sampler))
        .children(map.unbound.iter().take(limit).map(unbound))
        .maybe(scene.more(map.parameters.len().max(map.samplers.len()).max(map.unbound.len()), limit, "entries"))
}

fn visibility(visibility: ShaderVisibility) -> Option<Tag> {
    (visibility != ShaderVisibility::All).then(|| span("badge", format!("{visibility} only")))
}

/// Adds a slot's registers, and what it feeds, to a row.
fn slot(row: Tag, MappedSlot { slot, feeds }: &MappedSlot) -> Tag {
    let name = |feed: &Feed| if feed.name.is_empty() { feed.binding.registers() } else { feed.name.clone() };
    let mut names: Vec<String> = feeds.iter().take(MAX_FEEDS).map(name).collect();
    names.extend((feeds.len() > MAX_FEEDS).then(|| format!("and {} more", feeds.len() - MAX_FEEDS)));
    row.child(span("mono", slot.binding().to_string()))
        .maybe((!names.is_empty()).then(|| span("feeds mono", names.join(", "))))
}

fn parameter(scene: &Scene, path: &str, index: usize, mapped: &MappedParameter, has_cost: bool) -> Tag {
    let is_table = mapped.kind == RootParameterType::DescriptorTable;
    let kind = match mapped.kind {
        RootParameterType::DescriptorTable => "Descriptor table".into(),
        RootParameterType::Constants32Bit => "Root constants".into(),
        kind => format!("Root {kind}"),
    };
    let mut head = div("").child(span("quiet mono", index.to_string())).child(el("b", "").text(kind));
    if let [only] = &mapped.slots[..]
        && !is_table
    {
        head = slot(head, only);
    }
    let cost = has_cost.then(|| span("quiet push", count(mapped.cost, "DWORD")));
    let head = head.maybe(visibility(mapped.visibility)).maybe(cost);
    let ranges = if is_table { &mapped.slots[..] } else { &[] };
    let limit = scene.limit(50);
    let range = |(range, mapped): (usize, &MappedSlot)| {
        let row = slot(div("range").child(span("", mapped.slot.class.to_string())), mapped);
        let offset = mapped.slot.table_offset.map(|offset| span("quiet push", format!("at descriptor {offset}")));
        scene.focusable_item(
            row.maybe(offset),
            format!("{path}.Parameters[{index}].Table.Ranges[{range}]"),
            mapped.slot.span,
        )
    };
    div("parameter")
        .colour(index)
        .child(scene.focusable_item(head, format!("{path}.Parameters[{index}]"), mapped.span))
        .children(ranges.iter().enumerate().take(limit).map(range))
        .maybe(scene.more(ranges.len(), limit, "ranges"))
}
