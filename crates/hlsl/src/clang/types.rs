//! Spells laid-out members as LLVM types, with `dx.Padding` in every gap of a cbuffer.

use std::ops::Range;
use std::sync::Arc;

use dxlens_base::{Diagnostic, Sink, Span, limits};
use dxlens_reflect::{Buffer, BufferKind, Member, Scalar, Struct, Type};
use rustc_hash::FxHashMap;

use super::names::{self, UniqueNames};

/// A padded array names its element twice, so each dimension doubles the text.
const MAX_SPELLING_BYTES: usize = 1 << 16;

/// A type as an operand and as part of an intrinsic's name.
#[derive(Clone)]
pub struct Spelled {
    pub ty: String,
    pub mangled: String,
}

/// Why a type has no spelling.
pub enum Unspellable {
    /// Its declaration has an error, which was reported there.
    Unknown,
    TooLong(Box<Diagnostic>),
}

type Spelling = Result<Spelled, Unspellable>;

#[derive(Default)]
struct Body {
    text: String,
    links: Vec<(Range<usize>, Span)>,
}

impl Body {
    fn add(&mut self, field: &str, span: Span) {
        self.text.push_str(if self.text.is_empty() { " " } else { ", " });
        let start = self.text.len();
        self.text.push_str(field);
        self.links.push((start..self.text.len(), span));
    }
}

struct Definition {
    name: String,
    span: Span,
    is_packed: bool,
    body: Body,
}

/// The named types of a module, in the order of first use.
#[derive(Default)]
pub struct Types {
    definitions: Vec<Option<Definition>>,
    names: UniqueNames,
    /// By the name wanted, the place of declaration and the body.
    by_content: FxHashMap<(String, Span, String), Spelled>,
    /// The `Arc` is kept so that its address stays its own.
    by_identity: FxHashMap<(*const Struct, bool), (Arc<Struct>, Spelled, bool)>,
    /// Whether members were left out of the struct that is being spelled.
    dropped_members: bool,
}

/// A member that takes room, with its offset in the outermost struct; base classes are flattened.
pub struct Field<'a> {
    pub member: &'a Member,
    offset: u64,
    size: u64,
}

/// The fields of `members`, by offset, and whether any member was left out.
pub fn fields(members: &[Member]) -> Result<(Vec<Field<'_>>, bool), Unspellable> {
    let (mut found, mut dropped) = (Vec::new(), false);
    let mut pending: Vec<_> = members.iter().rev().map(|member| (member, 0)).collect();
    while let Some((member, base)) = pending.pop() {
        if member.size == Some(0) || matches!(member.ty.innermost(), Type::Object(_)) {
            dropped = true;
            continue;
        }
        let (offset, size) = member.offset.zip(member.size).ok_or(Unspellable::Unknown)?;
        let offset = offset.saturating_add(base);
        if member.is_base {
            pending.extend(member.ty.members().iter().rev().map(|inner| (inner, offset)));
        } else if member.bits.is_none_or(|bits| bits.first == 0 && bits.width > 0) {
            found.push(Field { member, offset, size });
        }
    }
    found.sort_by_key(|field| field.offset);
    Ok((found, dropped))
}

fn scalar(scalar: Scalar) -> Spelled {
    let (ty, mangled) = match (scalar, scalar.size()) {
        (Scalar::Half, _) => ("half", "f16"),
        (Scalar::Float | Scalar::Min16Float, _) => ("float", "f32"),
        (Scalar::Double, _) => ("double", "f64"),
        (_, 1) => ("i8", "i8"),
        (_, 2) => ("i16", "i16"),
        (_, 8) => ("i64", "i64"),
        _ => ("i32", "i32"),
    };
    Spelled { ty: ty.into(), mangled: mangled.into() }
}

fn vector(element: Scalar, count: u32) -> Spelled {
    let Spelled { ty, mangled } = scalar(element);
    Spelled { ty: format!("<{count} x {ty}>"), mangled: format!("v{count}{mangled}") }
}

fn padding(bytes: u64) -> String {
    format!("target(\"dx.Padding\", {bytes})")
}

/// The last element has no padding after it, so it stands apart from the others.
fn array(element: Spelled, count: u64, gap: u64) -> Spelled {
    let Spelled { ty, mangled } = element;
    if gap == 0 || count < 2 {
        return Spelled { ty: format!("[{count} x {ty}]"), mangled: format!("a{count}{mangled}") };
    }
    let others = count - 1;
    Spelled {
        ty: format!("<{{ [{others} x <{{ {ty}, {} }}>], {ty} }}>", padding(gap)),
        mangled: format!("sl_a{others}sl_{mangled}tdx.Padding_{gap}ts{mangled}s"),
    }
}

impl Types {
    /// The type inside a buffer's handle.
    pub fn content(&mut self, buffer: &Buffer) -> Spelling {
        let is_padded = buffer.kind != BufferKind::Structured;
        match &buffer.members[..] {
            [element] if buffer.is_template => self.spell(&element.ty, element.span, is_padded),
            members => {
                let name = names::layout_struct(&buffer.name);
                self.define(&|_| name.clone(), buffer.span, members, is_padded)
            }
        }
    }

    /// The type of a member declared at `span`.
    pub fn spell(&mut self, ty: &Type, span: Span, is_padded: bool) -> Spelling {
        let spelled = match ty {
            Type::Scalar(element) => scalar(*element),
            Type::Vector(element, count) => vector(*element, *count),
            Type::Matrix(matrix) => {
                let (count, length) = matrix.vectors();
                let gap = matrix.stride.unwrap_or(0).saturating_sub(matrix.scalar.size() * u64::from(length));
                array(vector(matrix.scalar, length), count.into(), gap)
            }
            Type::Array(shape) => {
                let gap = shape.stride.zip(shape.element_size).map_or(0, |(stride, size)| stride.saturating_sub(size));
                let element = self.spell(&shape.element, span, is_padded)?;
                array(element, shape.count.ok_or(Unspellable::Unknown)?, if is_padded { gap } else { 0 })
            }
            Type::Struct(structure) => self.structure(structure, is_padded)?,
            Type::Object(_) | Type::Unknown(_) => return Err(Unspellable::Unknown),
        };
        if spelled.ty.len() > MAX_SPELLING_BYTES {
            let message = format!("this member's IR type is longer than the limit of {} KiB", MAX_SPELLING_BYTES >> 10);
            return Err(Unspellable::TooLong(Diagnostic::error(&limits::LIMIT, span, message).into()));
        }
        Ok(spelled)
    }

    fn structure(&mut self, structure: &Arc<Struct>, is_padded: bool) -> Spelling {
        let identity = (Arc::as_ptr(structure), is_padded);
        if let Some((_, spelled, dropped)) = self.by_identity.get(&identity) {
            self.dropped_members |= dropped;
            return Ok(spelled.clone());
        }
        let own = if structure.name.is_empty() { "anon" } else { &structure.name };
        let name = |dropped| match (is_padded, dropped) {
            (false, _) => format!("struct.{own}"),
            (true, true) => names::layout_struct(own),
            (true, false) => own.to_owned(),
        };
        let outer = std::mem::take(&mut self.dropped_members);
        let spelled = self.define(&name, structure.span, &structure.members, is_padded)?;
        self.by_identity.insert(identity, (structure.clone(), spelled.clone(), self.dropped_members));
        self.dropped_members |= outer;
        Ok(spelled)
    }

    /// Defines a struct; `name` is told whether members were left out.
    fn define(&mut self, name: &dyn Fn(bool) -> String, span: Span, members: &[Member], is_padded: bool) -> Spelling {
        let slot = self.reserve();
        let (fields, dropped) = fields(members)?;
        self.dropped_members |= dropped;
        let (mut body, mut end) = (Body::default(), 0);
        for Field { member, offset, size } in fields {
            if is_padded && offset > end {
                body.add(&padding(offset - end), Span::NONE);
            }
            body.add(&self.spell(&member.ty, member.span, is_padded)?.ty, member.span);
            end = offset.saturating_add(size);
        }
        Ok(self.fill(slot, Definition { name: name(self.dropped_members), span, is_packed: is_padded, body }))
    }

    /// Keeps a place for a type, ahead of those that its body names.
    pub fn reserve(&mut self) -> usize {
        self.definitions.push(None);
        self.definitions.len() - 1
    }

    /// Defines a resource's class, which holds `count` handles.
    pub fn class(&mut self, slot: usize, name: &str, handle: &str, count: usize) -> String {
        let mut body = Body::default();
        (0..count).for_each(|_| body.add(handle, Span::NONE));
        self.fill(slot, Definition { name: format!("class.hlsl::{name}"), span: Span::NONE, is_packed: false, body }).ty
    }

    fn fill(&mut self, slot: usize, mut definition: Definition) -> Spelled {
        let key = (definition.name.clone(), definition.span, definition.body.text.clone());
        let spelled = self.by_content.entry(key).or_insert_with(|| {
            definition.name = self.names.claim(&definition.name);
            let spelled =
                Spelled { ty: names::symbol('%', &definition.name), mangled: format!("s_{}s", definition.name) };
            self.definitions[slot] = Some(definition);
            spelled
        });
        spelled.clone()
    }

    pub fn print(&self, sink: &mut Sink<Span>) {
        for Definition { name, span, is_packed, body } in self.definitions.iter().flatten() {
            let start = sink.offset();
            sink.push_str(&names::symbol('%', name));
            sink.link(start, *span);
            sink.push_str(if *is_packed { " = type <{" } else { " = type {" });
            let mut printed = 0;
            for (range, span) in &body.links {
                sink.push_str(&body.text[printed..range.start]);
                let start = sink.offset();
                sink.push_str(&body.text[range.clone()]);
                if !span.is_none() {
                    sink.link(start, *span);
                }
                printed = range.end;
            }
            let space = if printed == 0 { "" } else { " " };
            writeln!(sink, "{space}}}{}", if *is_packed { ">" } else { "" });
        }
    }
}
