//! Flat views of a laid-out buffer: its members for a table, its cells for a picture, and its gaps.

use super::{Rules, cause};
use crate::{Buffer, BufferKind, Member, Type};
use dxlens_base::Span;
use std::{fmt::Write, ops::Range};

/// A member at any depth. Inside an array, it is that of the first element.
#[derive(Clone, Debug)]
pub struct Entry<'a> {
    pub member: &'a Member,
    pub depth: u32,
    /// `lights[0].colour`.
    pub path: String,
    /// Bytes from the start of the buffer.
    pub offset: Option<u64>,
}

/// The members of [`Buffer::fields`] and all within them, each before its own.
pub fn entries(buffer: &Buffer) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    add_entries(buffer.fields(), Some(0), 0, "", &mut entries);
    entries
}

fn add_entries<'a>(members: &'a [Member], base: Option<u64>, depth: u32, prefix: &str, entries: &mut Vec<Entry<'a>>) {
    for member in members {
        let offset = base.zip(member.offset).and_then(|(base, offset)| base.checked_add(offset));
        entries.push(Entry { member, depth, path: [prefix, &member.name].concat(), offset });
        if !member.ty.members().is_empty() {
            let mut prefix = [prefix, &member.name].concat();
            let mut ty = &member.ty;
            while let Type::Array(array) = ty {
                prefix.push_str("[0]");
                ty = &array.element;
            }
            prefix.push('.');
            add_entries(member.ty.members(), offset, depth + 1, &prefix, entries);
        }
    }
}

/// A run of bytes in the picture of a buffer. It may span rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    pub offset: u64,
    pub size: u64,
    pub kind: CellKind,
    /// `lights[2].colour`; for a gap, the member that it comes before or lies within.
    pub path: String,
    /// Where that member is declared.
    pub span: Span,
    /// Which of [`Buffer::fields`] it belongs to.
    pub field: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CellKind {
    /// A scalar, a vector, one stored vector of a matrix, a unit of bit-fields, or a type that is not known.
    Data(Type),
    /// Padding, and its cause as a sentence.
    Gap(String),
}

/// The cells that touch `bytes`, in the order of their offsets. Array elements outside `bytes` cost nothing.
pub fn cells(buffer: &Buffer, bytes: Range<u64>) -> Vec<Cell> {
    Walk::run(buffer, Some(bytes)).into_iter().map(|(cell, _)| cell).collect()
}

/// Padding. Inside an array or matrix, it is the first of `count` like it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    pub offset: u64,
    pub size: u64,
    pub count: u64,
    /// The member that it comes before or lies within; empty at the end of the buffer.
    pub path: String,
    pub span: Span,
    pub cause: String,
}

pub fn gaps(buffer: &Buffer) -> Vec<Gap> {
    let gap = |(Cell { offset, size, kind, path, span, .. }, count)| match kind {
        CellKind::Gap(cause) => Some(Gap { offset, size, count, path, span, cause }),
        CellKind::Data(_) => None,
    };
    Walk::run(buffer, None).into_iter().filter_map(gap).collect()
}

/// All bytes of padding in [`Buffer::padded_size`].
pub fn padding(buffer: &Buffer) -> Option<u64> {
    buffer.size?;
    gaps(buffer).iter().try_fold(0u64, |sum, gap| sum.checked_add(gap.size.checked_mul(gap.count)?))
}

struct Walk {
    rows: bool,
    /// The bytes whose cells are wanted. Without it, only gaps are, and only in first elements.
    window: Option<Range<u64>>,
    path: String,
    span: Span,
    field: usize,
    /// How many like the present element there are.
    repeats: u64,
    found: Vec<(Cell, u64)>,
}

impl Walk {
    fn run(buffer: &Buffer, window: Option<Range<u64>>) -> Vec<(Cell, u64)> {
        let rows = Rules::of(buffer.kind).has_rows();
        let mut walk =
            Walk { rows, window, path: String::new(), span: buffer.span, field: 0, repeats: 1, found: vec![] };
        if let (Some(end), Some(size)) = (walk.members(buffer.fields(), 0, true), buffer.padded_size()) {
            walk.gap(end..size, &|| match buffer.kind {
                BufferKind::Structured => cause::after_members(false, buffer.fields()),
                _ if size - end < super::ROW => cause::BUFFER_TAIL.into(),
                _ => cause::after_members(true, buffer.fields()),
            });
        }
        walk.found
    }

    fn wants(&self, bytes: &Range<u64>) -> bool {
        !bytes.is_empty() && self.window.as_ref().is_none_or(|at| at.start < bytes.end && bytes.start < at.end)
    }

    fn push(&mut self, bytes: Range<u64>, kind: CellKind) {
        let (offset, size) = (bytes.start, bytes.end - bytes.start);
        let cell = Cell { offset, size, kind, path: self.path.clone(), span: self.span, field: self.field };
        self.found.push((cell, self.repeats));
    }

    fn gap(&mut self, bytes: Range<u64>, cause: &dyn Fn() -> String) {
        if self.wants(&bytes) && self.repeats > 0 {
            self.push(bytes, CellKind::Gap(cause()));
        }
    }

    /// Walks members whose struct starts at `base`, and gives where they end, if that is known.
    fn members(&mut self, members: &[Member], base: u64, top: bool) -> Option<u64> {
        let mut order: Vec<(u64, usize)> = (0..members.len()).filter_map(|i| Some((members[i].offset?, i))).collect();
        order.sort_unstable();
        let (outer_path, outer_span) = (self.path.len(), self.span);
        let (mut end, mut before) = (Some(0), cause::Before::default());
        let shares_unit = |a: &(u64, usize), b: &(u64, usize)| {
            a.0 == b.0 && [a.1, b.1].iter().all(|&i| members[i].bits.is_some_and(|bits| bits.width > 0))
        };
        for unit in order.chunk_by(shares_unit) {
            let (offset, member) = (unit[0].0, &members[unit[0].1]);
            self.enter(outer_path, members, unit, top);
            let (start, rows) = (base.saturating_add(offset), self.rows);
            if let Some(end) = end {
                self.gap(base.saturating_add(end)..start, &|| cause::before_member(rows, before, end, member));
            }
            match member.size {
                Some(size) => self.value(&member.ty, start..start.saturating_add(size)),
                None if matches!(member.ty, Type::Struct(_)) => _ = self.members(member.ty.members(), start, false),
                None => {}
            }
            end = member.end().map(|own| own.max(end.unwrap_or(0)));
            before.pass(member);
        }
        self.path.truncate(outer_path);
        self.span = outer_span;
        base.checked_add(end.filter(|_| order.len() == members.len())?)
    }

    /// Makes the members of `unit` the present ones: one, or the bit-fields that share their storage.
    fn enter(&mut self, outer_path: usize, members: &[Member], unit: &[(u64, usize)], top: bool) {
        self.path.truncate(outer_path);
        self.span = Span::NONE;
        for (position, &(_, index)) in unit.iter().enumerate() {
            self.path.push_str(match position {
                0 if top => "",
                0 => ".",
                _ => " | ",
            });
            self.path.push_str(&members[index].name);
            self.span = self.span.to(members[index].span);
        }
        if top {
            self.field = unit[0].1;
        }
    }

    fn value(&mut self, ty: &Type, bytes: Range<u64>) {
        if !self.wants(&bytes) {
            return;
        }
        let rows = self.rows;
        match ty {
            Type::Struct(structure) => {
                if let Some(end) = self.members(&structure.members, bytes.start, false) {
                    self.gap(end..bytes.end, &|| cause::after_members(rows, &structure.members));
                }
            }
            Type::Array(array) => {
                self.elements(&array.element, array.count, array.stride, bytes, &|| cause::within_array(rows));
            }
            Type::Matrix(matrix) => {
                let (count, length) = matrix.vectors();
                let vector = Type::Vector(matrix.scalar, length);
                self.elements(&vector, Some(count.into()), matrix.stride, bytes, &|| cause::within_matrix(matrix));
            }
            _ if self.window.is_some() => self.push(bytes, CellKind::Data(ty.clone())),
            _ => {}
        }
    }

    fn elements(
        &mut self,
        ty: &Type,
        count: Option<u64>,
        stride: Option<u64>,
        bytes: Range<u64>,
        cause: &dyn Fn() -> String,
    ) {
        let (Some(count @ 1..), Some(stride @ 1..)) = (count, stride) else { return };
        let size = (bytes.end - bytes.start).saturating_sub(stride.saturating_mul(count - 1)).min(stride);
        let index_at = |byte: u64| byte.saturating_sub(bytes.start) / stride;
        let indices = self.window.as_ref().map_or(0..=0, |at| index_at(at.start)..=index_at(at.end).min(count - 1));
        let (outer_path, outer_repeats) = (self.path.len(), self.repeats);
        for index in indices {
            let start = bytes.start.saturating_add(index.saturating_mul(stride));
            let end = start.saturating_add(size);
            _ = write!(self.path, "[{index}]");
            self.repeats = outer_repeats.saturating_mul(count);
            self.value(ty, start..end);
            self.path.truncate(outer_path);
            self.repeats = outer_repeats.saturating_mul(count - 1 - index);
            self.gap(end..start.saturating_add(stride), cause);
        }
        self.repeats = outer_repeats;
    }
}
