//! Gives the elements of a signature their registers, as DXC does.

use super::{Allocator, Item, Location, SignatureElement};
use dxlens_spec::{Interpretation, PackingKind, SemanticKind, SigPoint};
use std::cmp::Reverse;

/// The registers in a signature, or in one stream of a geometry shader's output.
pub const MAX_ROWS: u32 = 32;

/// Clip and cull distances share this many rows.
const CLIP_ROWS: u32 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Packing {
    /// In the order of declaration, so that adding an element moves none before it.
    #[default]
    PrefixStable,
    /// `-pack-optimized`: into as few rows as it finds.
    Optimized,
}

/// An element on its way to a place.
struct Slot {
    element: usize,
    item: Item,
    location: Option<Location>,
}

/// Sets the location of each element, and says whether all that need a register got one of the [`MAX_ROWS`].
pub fn pack(elements: &mut [SignatureElement], point: SigPoint, packing: Packing, native_16bit: bool) -> bool {
    let mut streams: [Vec<Slot>; 4] = Default::default();
    let mut all_fit = true;
    for (index, element) in elements.iter_mut().enumerate() {
        element.location = None;
        let interpretation = point.origin_of(element.kind).entry(element.kind).0;
        let stream = if point == SigPoint::GSOut { element.stream as usize } else { 0 };
        match streams.get_mut(stream) {
            _ if !interpretation.is_packed() => {}
            Some(slots) => {
                slots.push(Slot { element: index, item: Item::new(element, interpretation), location: None })
            }
            None => all_fit = false,
        }
    }
    for slots in &mut streams {
        match (point.packing(), packing) {
            (PackingKind::InputAssembler, _) => one_to_a_row(slots),
            (PackingKind::Target, _) => by_index(slots, elements),
            (_, Packing::PrefixStable) => prefix_stable(slots, native_16bit),
            (_, Packing::Optimized) => optimized(slots, native_16bit),
        }
        for slot in slots {
            elements[slot.element].location = slot.location;
            all_fit &= slot.location.is_some_and(|location| location.row.saturating_add(slot.item.rows) <= MAX_ROWS);
        }
    }
    all_fit
}

fn one_to_a_row(slots: &mut [Slot]) {
    let mut row = 0u32;
    for slot in slots {
        slot.location = Some(Location { row, column: 0 });
        row = row.saturating_add(slot.item.rows);
    }
}

fn by_index(slots: &mut [Slot], elements: &[SignatureElement]) {
    for slot in slots {
        let element = &elements[slot.element];
        let row = element.indices.first().filter(|_| element.kind == SemanticKind::Target);
        slot.location = row.map(|&row| Location { row, column: 0 });
    }
}

/// An array of tessellation factors keeps to w, which leaves the rest of its rows to others.
fn first_column(item: &Item) -> u32 {
    if item.interpretation == Interpretation::TessFactor && item.rows > 1 { 3 } else { 0 }
}

fn prefix_stable(slots: &mut [Slot], native_16bit: bool) {
    let mut grid = Allocator::new(MAX_ROWS, native_16bit);
    let mut distances = DistanceRows { grid: Allocator::new(CLIP_ROWS, native_16bit), rows: Vec::new() };
    for Slot { item, location, .. } in &mut *slots {
        *location = match item.interpretation {
            Interpretation::ClipCull => distances.pack(item, &mut grid),
            _ => grid.pack_within(item, 0..MAX_ROWS, first_column(item)),
        };
    }
    if slots.iter().any(|slot| slot.item.interpretation == Interpretation::ClipCull && slot.item.rows > 1) {
        drop_conflicts(slots, native_16bit);
    }
}

/// DXC may run an array of distances into a row that was not set aside for it, which only its validator notices.
fn drop_conflicts(slots: &mut [Slot], native_16bit: bool) {
    let mut grid = Allocator::new(MAX_ROWS, native_16bit);
    for Slot { item, location, .. } in slots {
        let is_free =
            |at: &Location| grid.row_conflict(item, at.row).or(grid.column_conflict(item, at.row, at.column)).is_none();
        *location = location.filter(is_free).inspect(|at| grid.place(item, at.row, at.column));
    }
}

/// Whole rows that are set aside for clip and cull distances, since more of those may follow.
struct DistanceRows {
    grid: Allocator,
    /// Where each row of `grid` lies in the signature.
    rows: Vec<u32>,
}

impl DistanceRows {
    fn pack(&mut self, item: &Item, signature: &mut Allocator) -> Option<Location> {
        let local = self.grid.find(item, 0..CLIP_ROWS, 0)?;
        let missing = (local.row + item.rows).saturating_sub(self.rows.len() as u32);
        if missing > 0 {
            let within = match self.rows[..] {
                // DXC's search for the second row of an array covers this many, though only the next one will do.
                [first] if item.rows > 1 => first + 1..2 * first + 3,
                _ => 0..MAX_ROWS,
            };
            let start = signature.pack_within(&Item { rows: missing, columns: 4, ..*item }, within, 0)?.row;
            self.rows.extend(start..start + missing);
        } else if item.rows > 1 && self.rows[0] + 1 != self.rows[1] {
            return None;
        }
        self.grid.place(item, local.row, local.column);
        Some(Location { row: *self.rows.get(local.row as usize)?, ..local })
    }
}

/// The order in which optimised packing takes elements.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Round {
    FullRows,
    FactorArrays,
    Ordinary,
    SystemValues,
    Distances,
    Generated,
}

fn round(item: &Item) -> Round {
    match item.interpretation {
        Interpretation::Arb | Interpretation::SV if item.columns == 4 => Round::FullRows,
        Interpretation::TessFactor if item.rows > 1 => Round::FactorArrays,
        Interpretation::Arb => Round::Ordinary,
        Interpretation::ClipCull => Round::Distances,
        Interpretation::SGV => Round::Generated,
        _ => Round::SystemValues,
    }
}

fn optimized(slots: &mut [Slot], native_16bit: bool) {
    slots.sort_unstable_by_key(|Slot { item, element, .. }| {
        (round(item), item.interpolation, Reverse(item.rows), Reverse(item.columns), *element)
    });
    let mut grid = Allocator::new(MAX_ROWS, native_16bit);
    for group in slots.chunk_by_mut(|a, b| round(&a.item) == round(&b.item)) {
        if round(&group[0].item) != Round::Distances {
            pack_in_order(group, &mut grid, 0..MAX_ROWS);
        } else if group.iter().any(|slot| slot.item.rows > 1) {
            pack_in_adjacent_rows(group, &mut grid);
        } else {
            pack_in_two_runs(group, &mut grid, native_16bit);
        }
    }
}

fn pack_in_order(slots: &mut [Slot], grid: &mut Allocator, rows: std::ops::Range<u32>) {
    for slot in slots {
        slot.location = grid.pack_within(&slot.item, rows.clone(), first_column(&slot.item));
    }
}

fn pack_in_adjacent_rows(slots: &mut [Slot], grid: &mut Allocator) {
    for row in 0..=MAX_ROWS - CLIP_ROWS {
        let mut trial = grid.clone();
        pack_in_order(slots, &mut trial, row..row + CLIP_ROWS);
        if slots.iter().all(|slot| slot.location.is_some()) {
            *grid = trial;
            return;
        }
    }
    slots.iter_mut().for_each(|slot| slot.location = None);
}

/// Packs distances into two rows of their own, then moves each of those runs, whole, to where it fits.
fn pack_in_two_runs(slots: &mut [Slot], grid: &mut Allocator, native_16bit: bool) {
    pack_in_order(slots, &mut Allocator::new(CLIP_ROWS, native_16bit), 0..CLIP_ROWS);
    let rows: Vec<Option<u32>> = slots.iter_mut().map(|slot| slot.location.take().map(|at| at.row)).collect();
    for row in 0..CLIP_ROWS {
        let run: Vec<&mut Slot> = slots.iter_mut().zip(&rows).filter(|at| *at.1 == Some(row)).map(|at| at.0).collect();
        let columns = run.iter().map(|slot| slot.item.columns).sum();
        let start = run.first().and_then(|first| grid.pack_next(&Item { columns, ..first.item }));
        let Some(mut next) = start else { continue };
        for slot in run {
            slot.location = Some(next);
            next.column += slot.item.columns;
        }
    }
}
