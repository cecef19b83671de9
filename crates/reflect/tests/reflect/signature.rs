use crate::seeded;
use dxlens_reflect::{
    SignatureElement,
    signature::{self, Allocator, Conflict, Item, Packing},
};
use dxlens_spec::{ComponentType, InterpolationMode, Interpretation, SemanticKind as Kind, SigPoint};
use proptest::prelude::*;

fn element(kind: Kind, rows: u32, columns: u32) -> SignatureElement {
    let (component_type, interpolation) = (ComponentType::F32, InterpolationMode::Linear);
    SignatureElement {
        kind,
        rows,
        columns,
        indices: (0..rows).collect(),
        component_type,
        interpolation,
        ..Default::default()
    }
}

fn plain(columns: u32) -> SignatureElement {
    element(Kind::Arbitrary, 1, columns)
}

fn packed(elements: &[SignatureElement], point: SigPoint, packing: Packing) -> Vec<Option<(u32, u32)>> {
    let mut elements = elements.to_vec();
    signature::pack(&mut elements, point, packing, false);
    elements.iter().map(|element| element.location.map(|at| (at.row, at.column))).collect()
}

#[test]
fn optimised_packing_saves_a_row() {
    let elements = [plain(1), plain(1), plain(3), plain(3)];
    assert_eq!(packed(&elements, SigPoint::VSOut, Packing::PrefixStable), [(0, 0), (0, 1), (1, 0), (2, 0)].map(Some));
    assert_eq!(packed(&elements, SigPoint::VSOut, Packing::Optimized), [(0, 3), (1, 3), (0, 0), (1, 0)].map(Some));
    assert_eq!(packed(&elements, SigPoint::VSIn, Packing::Optimized), [(0, 0), (1, 0), (2, 0), (3, 0)].map(Some));
}

#[test]
fn distances_keep_to_rows_of_their_own() {
    let elements = [plain(1), element(Kind::ClipDistance, 1, 1), plain(1), element(Kind::CullDistance, 1, 2)];
    assert_eq!(packed(&elements, SigPoint::VSOut, Packing::PrefixStable), [(0, 0), (1, 0), (0, 1), (1, 1)].map(Some));
}

#[test]
fn tessellation_factors_take_the_last_column() {
    let elements = [element(Kind::TessFactor, 3, 1), plain(3)];
    assert_eq!(packed(&elements, SigPoint::PCOut, Packing::PrefixStable), [(0, 3), (0, 0)].map(Some));
}

#[test]
fn targets_go_by_index_and_depth_has_no_register() {
    let elements = [SignatureElement { indices: vec![5], ..element(Kind::Target, 1, 4) }, element(Kind::Depth, 1, 1)];
    assert_eq!(packed(&elements, SigPoint::PSOut, Packing::PrefixStable), [Some((5, 0)), None]);
}

#[test]
fn a_33rd_row_does_not_fit() {
    let fits = |count| signature::pack(&mut vec![plain(4); count], SigPoint::VSOut, Packing::PrefixStable, false);
    assert_eq!([fits(32), fits(33)], [true, false]);
}

#[test]
fn conflicts_are_told_apart() {
    let ordinary = Item::new(&plain(1), Interpretation::Arb);
    let mut grid = Allocator::new(32, true);
    grid.place(&Item { interpretation: Interpretation::SV, ..ordinary }, 0, 1);
    assert_eq!(grid.column_conflict(&ordinary, 0, 0), None);
    assert_eq!(grid.column_conflict(&ordinary, 0, 1), Some(Conflict::Overlap));
    assert_eq!(grid.column_conflict(&ordinary, 0, 2), Some(Conflict::ComponentOrder));
    assert_eq!(grid.column_conflict(&ordinary, 0, u32::MAX), Some(Conflict::Fit));
    assert_eq!(grid.row_conflict(&ordinary, u32::MAX), Some(Conflict::Fit));
    assert_eq!(grid.row_conflict(&Item { rows: 2, ..ordinary }, 0), Some(Conflict::Indexed));
    assert_eq!(grid.row_conflict(&Item { columns: 2, ..ordinary }, 0), Some(Conflict::NoRoom));
    assert_eq!(grid.row_conflict(&Item { bits: 16, ..ordinary }, 0), Some(Conflict::DataWidth));
    let flat = Item { interpolation: InterpolationMode::Constant, ..ordinary };
    assert_eq!(grid.row_conflict(&flat, 0), Some(Conflict::Interpolation));
}

fn any_elements() -> impl Strategy<Value = Vec<SignatureElement>> {
    let kinds = &[Kind::Arbitrary, Kind::Arbitrary, Kind::Position, Kind::ClipDistance, Kind::IsFrontFace][..];
    let one = (prop::sample::select(kinds), 1..=2u32, 1..=4u32, 1..=3u32).prop_map(|(kind, rows, columns, mode)| {
        let rows = if matches!(kind, Kind::Arbitrary | Kind::ClipDistance) { rows } else { 1 };
        SignatureElement { interpolation: InterpolationMode(mode), ..element(kind, rows, columns) }
    });
    prop::collection::vec(one, 1..24)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn adding_an_element_moves_none_before_it(elements in any_elements()) {
        let all = packed(&elements, SigPoint::PSIn, Packing::PrefixStable);
        prop_assert_eq!(&all[..all.len() - 1], packed(&elements[..all.len() - 1], SigPoint::PSIn, Packing::PrefixStable));
    }

    #[test]
    fn what_is_packed_has_no_conflict(mut elements in any_elements(), optimized: bool) {
        let packing = if optimized { Packing::Optimized } else { Packing::PrefixStable };
        signature::pack(&mut elements, SigPoint::PSIn, packing, false);
        let mut grid = Allocator::new(signature::MAX_ROWS, false);
        for (element, at) in elements.iter().filter_map(|element| Some((element, element.location?))) {
            let item = Item::new(element, SigPoint::PSIn.entry(element.kind).0);
            prop_assert_eq!(grid.row_conflict(&item, at.row).or(grid.column_conflict(&item, at.row, at.column)), None);
            grid.place(&item, at.row, at.column);
        }
    }
}
