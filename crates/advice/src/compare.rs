//! The same members under each set of layout rules.

use dxlens_base::Span;
use dxlens_reflect::{
    Buffer, Type,
    layout::{self, Layouter, Rules},
};

/// The order of everything that a [`Comparison`] has four of.
pub const COLUMNS: [Rules; 4] = [Rules::Cbuffer, Rules::ClangCbuffer, Rules::Structured, Rules::C];

#[derive(Clone, Debug)]
pub struct Comparison {
    pub layouts: [Buffer; 4],
    pub rows: Vec<ComparedMember>,
}

/// A member at any depth; inside an array, that of the first element.
#[derive(Clone, Debug)]
pub struct ComparedMember {
    pub path: String,
    pub depth: u32,
    pub span: Span,
    pub ty: Type,
    /// Bytes from the start of the buffer.
    pub offsets: [Option<u64>; 4],
    pub sizes: [Option<u64>; 4],
    /// The stride of each array and matrix level, outermost first.
    strides: [Vec<Option<u64>>; 4],
}

impl ComparedMember {
    /// Whether any of its data lies elsewhere under `a` than under `b`. A struct's own members speak for themselves.
    pub fn differs(&self, a: Rules, b: Rules) -> bool {
        let [a, b] = [a, b].map(|rules| COLUMNS.iter().position(|column| *column == rules).unwrap_or(0));
        let differ = |x: Option<u64>, y: Option<u64>| x.zip(y).is_some_and(|(x, y)| x != y);
        let has_data = self.sizes[a] != Some(0) && self.sizes[b] != Some(0);
        let strides_differ = self.strides[a].iter().zip(&self.strides[b]).any(|(x, y)| differ(*x, *y));
        let sizes_differ = self.ty.scalar().is_some() && differ(self.sizes[a], self.sizes[b]);
        has_data && (differ(self.offsets[a], self.offsets[b]) || strides_differ || sizes_differ)
    }
}

impl Comparison {
    /// The first row that [differs](ComparedMember::differs).
    pub fn first_difference(&self, a: Rules, b: Rules) -> Option<usize> {
        self.rows.iter().position(|row| row.differs(a, b))
    }
}

/// Lays `buffer` out in each of the [`COLUMNS`]. Its own column keeps the offsets that it has.
pub fn compare(buffer: &Buffer) -> Comparison {
    let own = Rules::of(buffer.kind);
    let layouts =
        COLUMNS.map(|rules| if rules == own { buffer.clone() } else { Layouter::new(rules).lay_out_buffer(buffer) });
    let columns = layouts.each_ref().map(layout::entries);
    let row = |(index, entry): (usize, &layout::Entry)| {
        let entries = columns.each_ref().map(|column| column.get(index));
        ComparedMember {
            path: entry.path.clone(),
            depth: entry.depth,
            span: entry.member.span,
            ty: entry.member.ty.clone(),
            offsets: entries.map(|entry| entry?.offset),
            sizes: entries.map(|entry| entry?.member.size),
            strides: entries.map(|entry| entry.map_or_else(Vec::new, |entry| strides(&entry.member.ty))),
        }
    };
    let rows = columns[0].iter().enumerate().map(row).collect();
    Comparison { layouts, rows }
}

/// A level with one element has no stride that matters.
fn strides(mut ty: &Type) -> Vec<Option<u64>> {
    let mut strides = Vec::new();
    while let Type::Array(array) = ty {
        strides.push(array.stride.filter(|_| array.count != Some(1)));
        ty = &array.element;
    }
    if let Type::Matrix(matrix) = ty {
        strides.push(matrix.stride.filter(|_| matrix.vectors().0 > 1));
    }
    strides
}
