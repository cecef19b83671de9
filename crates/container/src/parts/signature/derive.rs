//! From a signature's elements to its part, as DXC lays it out for each validator.

use dxlens_base::{BitRange, Links};
use dxlens_reflect::SignatureElement;
use dxlens_spec::{ComponentType, Interpretation, SemanticKind, SigPoint, TessellatorDomain, Version};
use rustc_hash::FxHashMap;

use super::{Row, lay_out};
use crate::record::{NULL, Shape, align, put_text};

const ROW_SIZE: usize = 32;
const LINE_DETAIL: u32 = 15;
const LINE_DENSITY: u32 = 16;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// With `None`, the elements count as inputs and none is left out.
    pub point: Option<SigPoint>,
    /// 0.0 stands for the newest.
    pub validator: Version,
    pub domain: TessellatorDomain,
    pub native_16bit: bool,
}

/// Writes an `ISG1`, `OSG1` or `PSG1` part, and links each row to its element. Unknown usage counts as full.
pub fn write(elements: &[SignatureElement], options: Options, links: &mut Links) -> Vec<u8> {
    let is_listed = |element: &SignatureElement| {
        let meaning = options.point.map(|point| point.origin_of(element.kind).entry(element.kind).0);
        !matches!(meaning, Some(Interpretation::NA | Interpretation::NotInSig))
    };
    let count: usize = elements.iter().filter(|element| is_listed(element)).map(|element| element.indices.len()).sum();
    let shares_all_names = options.validator.validator_at_least(1, 7);
    let (mut rows, mut names, mut offsets) = (Vec::with_capacity(count), Vec::new(), FxHashMap::default());
    for (number, element) in elements.iter().enumerate() {
        let is_system = element.kind != SemanticKind::Arbitrary && element.kind != SemanticKind::Invalid;
        let name = element.kind.label().filter(|_| is_system).unwrap_or(&element.name);
        let owner = if is_system || shares_all_names { NULL } else { number as u32 };
        let name_offset = *offsets.entry((owner, name)).or_insert_with(|| {
            put_text(&mut names, name);
            (8 + count * ROW_SIZE + names.len() - name.len() - 1) as u32
        });
        let mut row = Row { name_offset, ..first_row(element, options) };
        for (index, register) in element.row_entries().filter(|_| is_listed(element)) {
            rows.push((Row { index, register: register.unwrap_or(NULL), ..row }, number));
            if row.system_value == LINE_DENSITY {
                row.system_value = LINE_DETAIL;
            }
        }
    }
    sort(&mut rows);
    for (place, (_, number)) in rows.iter().enumerate() {
        links.add(BitRange::bytes(8 + place * ROW_SIZE, ROW_SIZE), elements[*number].span);
    }
    let mut out = lay_out(&rows.iter().map(|entry| entry.0).collect::<Vec<_>>(), Shape::of(ROW_SIZE), &names);
    if shares_all_names {
        align(&mut out);
    }
    out
}

fn first_row(element: &SignatureElement, options: Options) -> Row {
    let mask = u32::from(element.mask());
    let column = element.location.map_or(0, |location| location.column.min(4));
    let used = element.usage_mask.map_or(mask, |used| used << column);
    let exclusive_mask =
        match (options.point.is_some_and(SigPoint::is_output), options.validator.validator_at_least(1, 5)) {
            (true, true) => !used & 0xF,
            (true, false) => !mask & 0xFF,
            (false, true) => used & 0xFF,
            (false, false) => 0,
        };
    let min_precision = match element.component_type {
        _ if options.native_16bit => 0,
        ComponentType::F16 => 1,
        ComponentType::I16 => 4,
        ComponentType::U16 => 5,
        _ => 0,
    };
    Row {
        stream: element.stream,
        system_value: system_value(element.kind, options.domain),
        component_type: component_type(element.component_type, options.validator),
        mask,
        exclusive_mask,
        min_precision,
        ..Row::default()
    }
}

/// DXIL's type for each number that signature parts and `PSV0` use.
pub(crate) const COMPONENT_TYPES: [ComponentType; 10] = {
    use ComponentType as T;
    [T::Invalid, T::U32, T::I32, T::F32, T::U16, T::I16, T::F16, T::U64, T::I64, T::F64]
};

/// The number that signature parts and `PSV0` use for a type.
pub fn component_type(ty: ComponentType, validator: Version) -> u32 {
    let ty = if ty == ComponentType::I1 && validator.validator_at_least(1, 5) { ComponentType::U32 } else { ty };
    COMPONENT_TYPES.iter().position(|&known| known == ty).unwrap_or(0) as u32
}

fn system_value(kind: SemanticKind, domain: TessellatorDomain) -> u32 {
    use SemanticKind as Kind;
    match (kind, domain) {
        (Kind::Position, _) => 1,
        (Kind::ClipDistance, _) => 2,
        (Kind::CullDistance, _) => 3,
        (Kind::RenderTargetArrayIndex, _) => 4,
        (Kind::ViewPortArrayIndex, _) => 5,
        (Kind::VertexID, _) => 6,
        (Kind::PrimitiveID, _) => 7,
        (Kind::InstanceID, _) => 8,
        (Kind::IsFrontFace, _) => 9,
        (Kind::SampleIndex, _) => 10,
        (Kind::TessFactor, TessellatorDomain::Quad) => 11,
        (Kind::InsideTessFactor, TessellatorDomain::Quad) => 12,
        (Kind::TessFactor, TessellatorDomain::Tri) => 13,
        (Kind::InsideTessFactor, TessellatorDomain::Tri) => 14,
        (Kind::TessFactor, TessellatorDomain::IsoLine) => LINE_DENSITY,
        (Kind::Barycentrics, _) => 23,
        (Kind::ShadingRate, _) => 24,
        (Kind::CullPrimitive, _) => 25,
        (Kind::Target, _) => 64,
        (Kind::Depth, _) => 65,
        (Kind::Coverage, _) => 66,
        (Kind::DepthGreaterEqual, _) => 67,
        (Kind::DepthLessEqual, _) => 68,
        (Kind::StencilRef, _) => 69,
        (Kind::InnerCoverage, _) => 70,
        _ => 0,
    }
}

fn key((row, _): &(Row, usize)) -> (u32, u32, u32) {
    (row.stream, row.register, row.name_offset)
}

/// Sorts by stream, register and name. DXC leaves ties to `std::sort` and its validator compares the bytes, so ties
/// fall as they do there: quicksort on the median of three down to runs of 16, and then a stable sort.
fn sort(rows: &mut [(Row, usize)]) {
    let mut runs = vec![(0..rows.len(), 2 * rows.len().max(1).ilog2())];
    while let Some((run, depth)) = runs.pop() {
        if run.len() > 16 && depth > 0 {
            let cut = run.start + partition(&mut rows[run.clone()]);
            runs.extend([(run.start..cut, depth - 1), (cut..run.end, depth - 1)]);
        }
    }
    rows.sort_by_key(key);
}

fn partition(rows: &mut [(Row, usize)]) -> usize {
    let (first, middle, last) = (1, rows.len() / 2, rows.len() - 1);
    let [a, b, c] = [first, middle, last].map(|at| key(&rows[at]));
    let median = match (a < b, b < c, a < c) {
        (true, true, _) | (false, false, false) => middle,
        (true, false, true) | (false, true, false) => last,
        (true, false, false) | (false, _, true) => first,
    };
    rows.swap(0, median);
    let (pivot, mut low, mut high) = (key(&rows[0]), 1, rows.len());
    loop {
        low += rows[low..].iter().take_while(|row| key(row) < pivot).count();
        high -= 1 + rows[..high].iter().rev().take_while(|row| pivot < key(row)).count();
        if low >= high {
            return low;
        }
        rows.swap(low, high);
        low += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::super::SYSTEM_VALUES;
    use super::*;

    #[test]
    fn a_system_value_has_the_number_of_its_name() {
        for kind in SemanticKind::all() {
            let name = kind.name().unwrap().replace("GreaterEqual", "GE").replace("LessEqual", "LE");
            let number = system_value(kind, TessellatorDomain::default());
            assert_eq!(u64::from(number), SYSTEM_VALUES.value(&name).unwrap_or(0), "{name}");
        }
    }
}
