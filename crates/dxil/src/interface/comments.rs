//! Names and annotations from the comments at the start of a listing, for a module that the compiler has stripped.
//!
//! The comments only name and place the fields of the module's own types, so one that no longer fits is passed over.

use dxlens_base::Span;
use dxlens_base::limits::MAX_NESTING;
use dxlens_ir::{Module, TypeId};
use dxlens_spec::ResourceKind;
use rustc_hash::FxHashMap;

use crate::listing::{CLASS_NAMES, ID_PREFIXES, component_from_name};
use crate::metadata::*;

/// How the definition of a buffer starts, and whether that is a structured one.
const HEADINGS: [(&str, bool); 3] = [("cbuffer ", false), ("tbuffer ", false), ("Resource bind info for ", true)];

/// A line's text after the semicolon, trimmed.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    span: Span,
}

/// A field as a comment declares it. Its offset counts from the start of the buffer.
struct Declared {
    field: FieldAnnotation,
    /// Stated only for a buffer as a whole.
    size: u32,
    /// Those of a struct.
    members: Vec<Declared>,
}

/// Adds the names and annotations that `metadata` lacks.
pub fn complete(module: &Module, metadata: &mut DxilMetadata, listing: &str) {
    let lines = header(listing);
    let section = |title| lines.iter().position(|line| line.text == title).map_or(&[][..], |at| &lines[at + 1..]);
    let rows = section("Resource Bindings:").iter().skip(3).take_while(|line| !line.text.is_empty());
    // Matching by class and ID lets a name outlast an edit to the registers.
    let names: FxHashMap<_, _> = rows.filter_map(|line| binding_row(line.text)).collect();
    for resource in metadata.resources.by_class.iter_mut().flatten().filter(|resource| resource.name.is_empty()) {
        resource.name.push_str(names.get(&(resource.class.0, resource.id)).unwrap_or(&""));
    }
    let mut definitions = definitions(section("Buffer Definitions:"));
    // Cbuffers go first, as only their comments have the offsets that belong in an annotation.
    for kind in [ResourceKind::CBuffer, ResourceKind::TBuffer, ResourceKind::StructuredBuffer] {
        let is_structured = kind == ResourceKind::StructuredBuffer;
        for resource in metadata.resources.iter().filter(|resource| resource.kind == kind) {
            let Some(mut content) = definitions.remove(&(is_structured, &resource.name[..])) else { continue };
            if is_structured {
                content = Declared { field: content.field.clone(), size: 0, members: vec![content] };
            }
            annotate(module, &mut metadata.annotations, resource.ty, &content);
        }
    }
}

fn annotate(module: &Module, annotations: &mut Annotations, ty: TypeId, declared: &Declared) {
    let ty = without_arrays(module, ty);
    let types = module.fields(ty);
    if types.is_empty() || types.len() != declared.members.len() || annotations.of_struct(ty).is_some() {
        return;
    }
    let field = |member: &Declared| FieldAnnotation {
        offset: member.field.offset.zip(declared.field.offset).and_then(|(own, start)| own.checked_sub(start)),
        ..member.field.clone()
    };
    let fields = declared.members.iter().map(field).collect();
    annotations.add_struct(StructAnnotation { ty, size: declared.size, fields, ..StructAnnotation::default() });
    types.iter().zip(&declared.members).for_each(|(&ty, member)| annotate(module, annotations, ty, member));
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

/// The class, ID and name in a row of the table. Wide columns run together, so a word may have more at its end.
fn binding_row(row: &str) -> Option<((u32, u32), &str)> {
    let mut words = row.split_whitespace();
    let (name, class) = (words.next()?, words.next()?);
    let class = CLASS_NAMES.iter().position(|known| class.starts_with(known))?;
    let id = words.find_map(|word| word.strip_prefix(ID_PREFIXES[class]))?;
    Some(((class as u32, id.split(|next: char| !next.is_ascii_digit()).next()?.parse().ok()?), name))
}

/// The content of each buffer, by whether it is structured and by its name.
fn definitions<'a>(lines: &[Line<'a>]) -> FxHashMap<(bool, &'a str), Declared> {
    let mut definitions = FxHashMap::default();
    let mut buffer = None;
    // The members so far of each struct that is open.
    let mut open: Vec<Vec<Declared>> = Vec::new();
    for &line in lines.iter().take_while(|line| line.text != "Resource Bindings:") {
        let heading = HEADINGS.iter().find_map(|&(start, kind)| Some((kind, line.text.strip_prefix(start)?)));
        if heading.is_some() || open.len() > MAX_NESTING as usize + 1 {
            buffer = heading;
            open.clear();
        } else if line.text.starts_with("struct ") {
            open.push(Vec::new());
        } else if let Some(declared) = declaration(line, &mut open) {
            match open.last_mut() {
                Some(members) => members.push(declared),
                None => definitions.extend(buffer.take().map(|buffer| (buffer, declared))),
            }
        }
    }
    definitions
}

/// Reads `float4 tint[2];  ; Offset: 16`, or `} light;  ; Offset: 32`, which closes a struct.
fn declaration(line: Line, open: &mut Vec<Vec<Declared>>) -> Option<Declared> {
    let (text, place) = line.text.rsplit_once("; Offset:")?;
    let (offset, size) = place.split_once("Size:").unwrap_or((place, "0"));
    let text = text.trim_end().trim_end_matches(';');
    let mut field = FieldAnnotation { offset: offset.trim().parse().ok(), span: line.span, ..Default::default() };
    let (members, declarator) = match text.strip_prefix("} ") {
        Some(declarator) => (open.pop()?, declarator),
        None => {
            let (type_name, declarator) = text.rsplit_once(' ')?;
            read_type(type_name, &mut field);
            (Vec::new(), declarator)
        }
    };
    field.name.push_str(declarator.split_once('[').map_or(declarator, |(name, _)| name));
    Some(Declared { field, size: size.trim().parse().unwrap_or(0), members })
}

fn read_type(text: &str, field: &mut FieldAnnotation) -> Option<()> {
    let (order, name) = text.rsplit_once(' ').unwrap_or(("", text));
    let shape;
    (field.component_type, shape) = component_from_name(name)?;
    let (rows, columns) = shape.split_once('x')?;
    let order = if order == "row_major" { MatrixOrder::RowMajor } else { MatrixOrder::ColumnMajor };
    field.matrix = Some(MatrixAnnotation { rows: rows.parse().ok()?, columns: columns.parse().ok()?, order });
    Some(())
}
