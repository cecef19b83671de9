//! `dxlens reflect` for people.

use dxlens::base::SourceMap;
use dxlens::reflect::signature::mask_letters;
use dxlens::reflect::{Buffer, BufferKind, Count, Entry, Interface, Resource, SignatureElement, layout, root};
use dxlens::spec::ShaderKind;
use dxlens::{Analysis, advice};

use super::{Table, known, section};

pub fn reflection(analysis: &Analysis) -> String {
    let interface = analysis.interface();
    let mut text = summary(interface);
    text.extend(interface.buffers.iter().map(|each| buffer(each, analysis.sources())));
    if !interface.resources.is_empty() {
        text += &bindings(&interface.resources);
    }
    text.extend(interface.entries.iter().map(signatures));
    if let Some(signature) = &interface.root_signature {
        text += &format!("Root signature, {} of {} DWORDs\n", signature.cost(), root::MAX_COST);
        text.extend(root::hlsl_elements(signature).iter().map(|(element, _)| format!("  {element}\n")));
    }
    if text.is_empty() {
        "No buffers, resources, signatures or root signature.\n".into()
    } else {
        text.trim_end().to_owned() + "\n"
    }
}

fn summary(interface: &Interface) -> String {
    let mut text: String = interface.model.iter().map(|model| format!("Profile {model}\n")).collect();
    for entry in &interface.entries {
        let threads = entry.threads.map_or(String::new(), |[x, y, z]| format!(", {x} x {y} x {z} threads"));
        text += &format!("Entry point {} ({}{threads})\n", entry.name.escape_debug(), known(entry.stage.label()));
    }
    text.extend(interface.features.filter(|flags| !flags.is_empty()).map(|flags| format!("Features {flags}\n")));
    if text.is_empty() { text } else { text + "\n" }
}

fn buffer(buffer: &Buffer, sources: &SourceMap) -> String {
    let mut table = Table::new(&["Offset", "Size", "Member", "Type"]);
    let mut gaps = layout::gaps(buffer).into_iter().peekable();
    let mut gaps_before = |table: &mut Table, end: u64| {
        while let Some(gap) = gaps.next_if(|gap| gap.offset < end) {
            let times = if gap.count > 1 { format!(" x{}", gap.count) } else { String::new() };
            table.row(&[&gap.offset, &gap.size, &format_args!("(padding{times})"), &gap.cause]);
        }
    };
    let entries = layout::entries(buffer);
    // packoffset can put a variable before one that is declared earlier.
    let mut variables: Vec<_> = entries.chunk_by(|_, next| next.depth > 0).collect();
    variables.sort_by_key(|variable| variable[0].offset.unwrap_or(u64::MAX));
    for &layout::Entry { member, depth, offset, .. } in variables.into_iter().flatten() {
        gaps_before(&mut table, offset.unwrap_or(0));
        let bits = member.bits.map_or(String::new(), |bits| format!(" : {} from bit {}", bits.width, bits.first));
        let name = "  ".repeat(depth as usize) + &member.name;
        table.row(&[&known(offset), &known(member.size), &name, &format_args!("{}{bits}", member.ty)]);
    }
    gaps_before(&mut table, u64::MAX);
    let (kind, unit) = match buffer.kind {
        BufferKind::Constant => ("cbuffer", "bytes"),
        BufferKind::Texture => ("tbuffer", "bytes"),
        BufferKind::Structured => ("Structured buffer", "bytes an element"),
    };
    let mut text = section(&format!("{kind} {}, {} {unit}", buffer.name, known(buffer.padded_size())), &table);
    for better in advice::reorder(buffer, sources) {
        let (name, saved, order) = (better.name, better.size_before - better.size_after, better.order.join(", "));
        text += &format!("  {name} would be {saved} bytes smaller in the order {order}\n\n");
    }
    text
}

fn bindings(resources: &[Resource]) -> String {
    let mut table = Table::new(&["Name", "Type", "Register", "Space", "Count", "Assigned"]);
    for resource in resources {
        let binding = resource.binding;
        let ty = if resource.type_name.is_empty() { resource.kind.to_string() } else { resource.type_name.clone() };
        let count = if binding.count == Count::Unbounded { "unbounded".into() } else { known(binding.count.bounded()) };
        let unused = if resource.used == Some(false) { ", unused" } else { "" };
        let assigned = format!("{}{unused}", resource.assignment.name());
        table.row(&[&resource.name, &ty, &binding.registers(), &known(binding.space), &count, &assigned]);
    }
    section("Bindings", &table)
}

fn signatures(entry: &Entry) -> String {
    let third = if entry.stage == ShaderKind::Mesh { "Primitive outputs" } else { "Patch constants" };
    let lists = [
        ("Inputs", &entry.signatures.input),
        ("Outputs", &entry.signatures.output),
        (third, &entry.signatures.patch_constant),
    ];
    let of = if entry.name.is_empty() { String::new() } else { format!(" of {}", entry.name) };
    let filled = lists.into_iter().filter(|(_, elements)| !elements.is_empty());
    filled.map(|(title, elements)| section(&format!("{title}{of}"), &signature(elements))).collect()
}

fn signature(elements: &[SignatureElement]) -> Table {
    let mut table = Table::new(&["Semantic", "Index", "Register", "Mask", "Type", "Interpolation", "Stream"]);
    for element in elements {
        for (index, register) in element.row_entries() {
            let register = register.map_or("none".into(), |register| register.to_string());
            let (mask, ty) = (mask_letters(element.mask()), known(element.component_type.label()));
            table.row(&[&element.name, &index, &register, &mask, &ty, &element.interpolation, &element.stream]);
        }
    }
    table
}
