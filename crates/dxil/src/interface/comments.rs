//! Names and layouts from the comments at the start of a listing, for a module that the compiler has stripped of them.

use dxlens_base::Span;
use dxlens_base::limits::MAX_NESTING;
use dxlens_reflect::{BufferKind, Interface, Member, Scalar, Type};
use rustc_hash::FxHashMap;

use super::buffers::{is_base, is_template, kind_of};
use super::names::{hlsl_name, is_object};
use crate::listing::{CLASS_NAMES, ID_PREFIXES, component_from_name};

/// A line's text after the semicolon, trimmed.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    span: Span,
}

/// Resources are matched by class and ID, so that their names outlast an edit to their registers.
pub fn complete(interface: &mut Interface, listing: &str) {
    let lines = header(listing);
    let section = |title| lines.iter().position(|line| line.text == title).map_or(&[][..], |at| &lines[at + 1..]);
    let rows = section("Resource Bindings:").iter().skip(3).take_while(|line| !line.text.is_empty());
    let names: FxHashMap<_, _> = rows.filter_map(|line| binding_row(line.text)).collect();
    for resource in interface.resources.iter_mut().filter(|resource| resource.name.is_empty()) {
        let name = resource.id.and_then(|id| names.get(&(resource.binding.class.0, id)));
        name.into_iter().for_each(|name| resource.name.push_str(name));
    }
    let mut definitions = definitions(section("Buffer Definitions:"), interface.native_16bit);
    let resources = interface.resources.iter().filter(|resource| kind_of(resource.kind).is_some());
    for (buffer, resource) in
        interface.buffers.iter_mut().zip(resources).filter(|(buffer, _)| buffer.members.is_empty())
    {
        buffer.name.clone_from(&resource.name);
        let is_structured = buffer.kind == BufferKind::Structured;
        if let Some((span, content)) = definitions.remove(&(is_structured, buffer.name.clone())) {
            buffer.span = span;
            buffer.members = if is_structured { vec![content] } else { content.ty.members().to_vec() };
            buffer.members.iter_mut().for_each(|member| member.is_base = false);
            buffer.is_template = is_template(buffer);
        }
    }
}

fn header(listing: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut end = 0;
    for line in listing.split_inclusive('\n') {
        end += line.len();
        match line.trim_start().strip_prefix(';') {
            Some(comment) => {
                let (text, start) = (comment.trim(), end - comment.trim_start().len());
                lines.push(Line { text, span: Span::new(start, start + text.len()) });
            }
            None if line.trim().is_empty() => {}
            None => break,
        }
    }
    lines
}

/// The class, ID and name in a row of the table. Wide columns run together, so the ID may have text after it.
fn binding_row(row: &str) -> Option<((u32, u32), &str)> {
    let mut words = row.split_whitespace();
    let name = words.next()?;
    let id = |word: &str| {
        let (class, rest) =
            (0..).zip(ID_PREFIXES).find_map(|(class, prefix)| Some((class, word.strip_prefix(prefix)?)))?;
        Some((class, rest.split(|next: char| !next.is_ascii_digit()).next()?.parse().ok()?))
    };
    // In a row without a name, the first word is the class.
    let is_named = CLASS_NAMES.iter().any(|class| words.clone().next().is_some_and(|word| word.starts_with(class)));
    Some((words.find_map(id).filter(|_| is_named)?, name))
}

/// The content of each buffer and the span of its heading, by whether it is structured and by its name.
fn definitions<'a>(lines: &[Line<'a>], native_16bit: bool) -> FxHashMap<(bool, String), (Span, Member)> {
    let mut definitions = FxHashMap::default();
    let mut heading = None;
    // The structs that are open, each with its members so far. Their offsets still count from the buffer's start.
    let mut open: Vec<(Line<'a>, Vec<Member>)> = Vec::new();
    for &line in lines.iter().take_while(|line| line.text != "Resource Bindings:") {
        let headings = [("cbuffer ", false), ("tbuffer ", false), ("Resource bind info for ", true)];
        if let Some(key) =
            headings.iter().find_map(|&(start, kind)| Some((kind, line.text.strip_prefix(start)?.to_owned())))
        {
            heading = Some((key, line.span));
            open.clear();
        } else if let Some(name) = line.text.strip_prefix("struct ") {
            if open.len() > MAX_NESTING as usize {
                heading = None;
                open.clear();
            }
            open.push((Line { text: name, ..line }, Vec::new()));
        } else if let Some(member) = member(line, &mut open, native_16bit) {
            match open.last_mut() {
                Some((_, members)) => members.push(member),
                None => definitions.extend(heading.take().map(|(key, span)| (key, (span, member)))),
            }
        }
    }
    definitions
}

/// Reads `float4 tint[2];  ; Offset: 16`, or `} light;  ; Offset: 32`, which closes a struct.
fn member(line: Line, open: &mut Vec<(Line, Vec<Member>)>, native_16bit: bool) -> Option<Member> {
    let (declaration, place) = line.text.rsplit_once("; Offset:")?;
    let offset: u64 = place.split_whitespace().next()?.parse().ok()?;
    let (type_text, declarator) = declaration.trim_end().trim_end_matches(';').rsplit_once(' ')?;
    let mut ty = if type_text == "}" {
        let (heading, mut members) = open.pop()?;
        members.iter_mut().for_each(|member| member.offset = member.offset.and_then(|at| at.checked_sub(offset)));
        let name = hlsl_name(heading.text);
        if is_object(&name) { Type::Object(name.into()) } else { Type::structure(name, heading.span, members) }
    } else {
        numeric_type(type_text, native_16bit).unwrap_or_else(|| Type::Unknown(type_text.into()))
    };
    let (name, count) = declarator.split_once('[').unwrap_or((declarator, ""));
    if let Some(count) = count.strip_suffix(']') {
        ty = Type::array(ty, count.parse().ok());
    }
    Some(Member { offset: Some(offset), is_base: is_base(name, &ty), ..Member::new(name, line.span, ty) })
}

fn numeric_type(text: &str, native_16bit: bool) -> Option<Type> {
    let (order, name) = text.rsplit_once(' ').unwrap_or(("", text));
    let (component, shape) = component_from_name(name)?;
    let scalar = Scalar::from_component(component, native_16bit)?;
    Some(match shape.split_once('x') {
        Some((rows, columns)) => Type::matrix(scalar, rows.parse().ok()?, columns.parse().ok()?, order == "row_major"),
        None if shape.is_empty() => Type::Scalar(scalar),
        None => Type::Vector(scalar, shape.parse().ok()?),
    })
}
