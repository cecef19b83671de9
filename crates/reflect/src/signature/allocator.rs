//! A grid of rows by xyzw that knows which elements may share a row.

use super::{Location, SignatureElement};
use dxlens_spec::{InterpolationMode, Interpretation};
use std::ops::Range;

/// What packing needs to know of an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    pub interpretation: Interpretation,
    pub interpolation: InterpolationMode,
    /// The width of a component's type.
    pub bits: u32,
    pub rows: u32,
    pub columns: u32,
}

impl Item {
    pub fn new(element: &SignatureElement, interpretation: Interpretation) -> Item {
        let SignatureElement { interpolation, rows, columns, .. } = *element;
        Item { interpretation, interpolation, bits: element.component_type.bits(), rows, columns }
    }

    /// Along a row, ranks may only rise. An interpretation that is never packed has none.
    fn rank(&self) -> Option<u8> {
        match self.interpretation {
            Interpretation::Arb => Some(0),
            Interpretation::SV | Interpretation::TessFactor | Interpretation::ClipCull => Some(1),
            Interpretation::SGV => Some(2),
            _ => None,
        }
    }

    fn forbids_indexing(&self) -> bool {
        matches!(self.interpretation, Interpretation::SV | Interpretation::SGV)
    }
}

/// Why an element cannot go in a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conflict {
    /// A system value and an array would share a row.
    Indexed,
    /// A tessellation factor would share a row with an array that reaches past it.
    IndexedTessFactor,
    Interpolation,
    /// The row has no run of free components that is long enough.
    NoRoom,
    Overlap,
    /// Ordinary values come first in a row, then system values, then generated ones.
    ComponentOrder,
    /// It reaches past the grid.
    Fit,
    /// 16-bit and 32-bit components would share a row.
    DataWidth,
}

/// Which neighbours of a row belong to the same array.
const JOINS_ABOVE: u8 = 1;
const JOINS_BELOW: u8 = 2;

#[derive(Clone, Copy, Default)]
struct Row {
    /// The rank of what each component holds.
    components: [Option<Option<u8>>; 4],
    interpolation: InterpolationMode,
    width: Option<u32>,
    joins: u8,
    joins_are_fixed: bool,
}

impl Row {
    fn component_conflict(&self, column: usize, rank: Option<u8>) -> Option<Conflict> {
        if self.components[column].is_some() {
            return Some(Conflict::Overlap);
        }
        let rank = rank?;
        let (left, right) = self.components.split_at(column);
        let misplaced = left.iter().flatten().flatten().any(|&other| other > rank)
            || right.iter().flatten().flatten().any(|&other| other < rank);
        misplaced.then_some(Conflict::ComponentOrder)
    }

    fn columns_conflict(&self, item: &Item, first: u32) -> Option<Conflict> {
        match first.checked_add(item.columns) {
            Some(end @ ..=4) => (first..end).find_map(|column| self.component_conflict(column as usize, item.rank())),
            _ => Some(Conflict::Fit),
        }
    }

    fn conflict(&self, item: &Item, joins: u8, width: Option<u32>) -> Option<Conflict> {
        let merged = self.joins | joins;
        if (self.joins != 0 && item.forbids_indexing()) || (self.joins_are_fixed && merged != self.joins) {
            Some(Conflict::Indexed)
        } else if item.interpretation == Interpretation::TessFactor && merged != joins {
            Some(Conflict::IndexedTessFactor)
        } else if ![InterpolationMode::Undefined, item.interpolation].contains(&self.interpolation) {
            Some(Conflict::Interpolation)
        } else if self.width.is_some() && self.width != width {
            Some(Conflict::DataWidth)
        } else {
            (0..4).all(|first| self.columns_conflict(item, first).is_some()).then_some(Conflict::NoRoom)
        }
    }
}

/// The registers of one signature, or of one stream. Any row and column may be asked about.
#[derive(Clone)]
pub struct Allocator {
    rows: Vec<Row>,
    native_16bit: bool,
    /// Treats each row of an array on its own.
    pub ignore_indexing: bool,
}

impl Allocator {
    pub fn new(rows: u32, native_16bit: bool) -> Allocator {
        Allocator { rows: vec![Row::default(); rows as usize], native_16bit, ignore_indexing: false }
    }

    fn width(&self, item: &Item) -> Option<u32> {
        match item.bits {
            16 if self.native_16bit => Some(16),
            1 | 16 | 32 => Some(32),
            _ => None,
        }
    }

    fn joins(&self, item: &Item, row: u32) -> u8 {
        let joins = if row > 0 { JOINS_ABOVE } else { 0 } | if row + 1 < item.rows { JOINS_BELOW } else { 0 };
        if self.ignore_indexing { 0 } else { joins }
    }

    fn rows_of(&self, item: &Item, first: u32) -> Option<&[Row]> {
        self.rows.get(first as usize..first.checked_add(item.rows)? as usize)
    }

    /// What keeps `item` out of the rows from `row` on, whatever its column.
    pub fn row_conflict(&self, item: &Item, row: u32) -> Option<Conflict> {
        let Some(rows) = self.rows_of(item, row) else { return Some(Conflict::Fit) };
        rows.iter().zip(0..).find_map(|(row, index)| row.conflict(item, self.joins(item, index), self.width(item)))
    }

    pub fn column_conflict(&self, item: &Item, row: u32, column: u32) -> Option<Conflict> {
        let Some(rows) = self.rows_of(item, row) else { return Some(Conflict::Fit) };
        rows.iter().find_map(|row| row.columns_conflict(item, column))
    }

    /// Takes the components, conflict or not. What lies outside the grid is left out.
    pub fn place(&mut self, item: &Item, row: u32, column: u32) {
        let width = self.width(item);
        for index in 0..item.rows.min((self.rows.len() as u32).saturating_sub(row)) {
            let joins = self.joins(item, index);
            let row = &mut self.rows[(row + index) as usize];
            (row.interpolation, row.width) = (item.interpolation, width);
            row.joins |= joins;
            row.joins_are_fixed |= item.forbids_indexing() || item.interpretation == Interpretation::TessFactor;
            for component in row.components.iter_mut().skip(column as usize).take(item.columns as usize) {
                component.get_or_insert(item.rank());
            }
        }
    }

    /// Places `item` in the first place that takes it.
    pub fn pack_next(&mut self, item: &Item) -> Option<Location> {
        self.pack_within(item, 0..self.rows.len() as u32, 0)
    }

    /// The first place for `item` that lies within `rows`, at `first_column` or to its right.
    pub(super) fn find(&self, item: &Item, rows: Range<u32>, first_column: u32) -> Option<Location> {
        let starts = rows.start..=rows.end.checked_sub(item.rows)?;
        starts.filter(|&row| self.row_conflict(item, row).is_none()).find_map(|row| {
            let column = (first_column..4).find(|&column| self.column_conflict(item, row, column).is_none())?;
            Some(Location { row, column })
        })
    }

    pub(super) fn pack_within(&mut self, item: &Item, rows: Range<u32>, first_column: u32) -> Option<Location> {
        let location = self.find(item, rows, first_column)?;
        self.place(item, location.row, location.column);
        Some(location)
    }
}
