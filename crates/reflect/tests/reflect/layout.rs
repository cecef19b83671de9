use crate::{rule_names, seeded};
use dxlens_base::{Diagnostics, Severity, Span};
use dxlens_reflect::{
    BitField, Buffer, BufferKind, Matrix, Member, PackOffset,
    Scalar::{self, *},
    Type,
    layout::{self, CellKind, Layouter, Rules},
};
use proptest::prelude::*;

const FLOAT: Type = Type::Scalar(Float);
const FLOAT3: Type = Type::Vector(Float, 3);

/// Members named `a`, `b` and so on.
fn members(types: impl IntoIterator<Item = Type>) -> Vec<Member> {
    types.into_iter().zip(('a'..='z').cycle()).map(|(ty, name)| Member::new(name, Span::NONE, ty)).collect()
}

fn structure(types: impl IntoIterator<Item = Type>) -> Type {
    Type::structure("S", Span::NONE, members(types))
}

fn completed(buffer: Buffer) -> (Buffer, Diagnostics) {
    let (mut buffers, mut diagnostics) = ([buffer], Diagnostics::default());
    layout::lay_out(&mut buffers, &mut diagnostics);
    let [buffer] = buffers;
    (buffer, diagnostics)
}

fn cbuffer_of(members: Vec<Member>) -> (Buffer, Diagnostics) {
    completed(Buffer { name: "Frame".into(), members, ..Buffer::default() })
}

fn cbuffer(types: impl IntoIterator<Item = Type>) -> Buffer {
    cbuffer_of(members(types)).0
}

fn offsets(buffer: &Buffer) -> Vec<u64> {
    layout::entries(buffer).iter().map(|entry| entry.offset.unwrap()).collect()
}

fn causes(buffer: &Buffer) -> Vec<String> {
    layout::gaps(buffer).into_iter().map(|gap| gap.cause).collect()
}

fn placed(name: &str, ty: Type, bytes: u64) -> Member {
    Member { pack_offset: Some(PackOffset { bytes, span: Span::new(1, 2) }), ..Member::new(name, Span::NONE, ty) }
}

#[test]
fn a_vector_does_not_cross_a_row_and_the_gap_says_so() {
    let buffer = cbuffer([Type::Vector(Float, 2), FLOAT3, FLOAT]);
    assert_eq!(offsets(&buffer), [0, 16, 28]);
    assert_eq!(causes(&buffer), ["a float3 may not cross a 16-byte row"]);
}

#[test]
fn the_next_member_shares_the_last_row_of_an_array() {
    let buffer = cbuffer([Type::array(FLOAT, Some(3)), FLOAT3]);
    assert_eq!((offsets(&buffer), buffer.size), (vec![0, 36], Some(48)));
    let gap = &layout::gaps(&buffer)[0];
    assert_eq!((gap.offset, gap.size, gap.count, layout::padding(&buffer)), (4, 12, 2, Some(24)));
}

#[test]
fn a_matrix_takes_a_row_for_each_stored_vector() {
    let size = |scalar, row_major| cbuffer([Type::matrix(scalar, 2, 3, row_major)]).size.unwrap();
    assert_eq!([size(Float, true), size(Float, false), size(Double, true)], [28, 40, 56]);
}

#[test]
fn dxc_and_clang_differ_on_empty_structs_narrow_types_and_16bit_matrices() {
    let cases = [
        (cbuffer([structure([FLOAT, structure([])]), FLOAT]), 16, 4, "even for an empty struct"),
        (cbuffer([FLOAT, Type::Scalar(Min16Float)]), 16, 4, "minimum-precision"),
        (cbuffer([Type::matrix(Half, 2, 2, false), Type::Scalar(Half)]), 24, 20, "4 bytes for each 16-bit scalar"),
    ];
    for (buffer, dxc, clang, cause) in cases {
        let by_clang = Layouter::new(Rules::ClangCbuffer).lay_out_buffer(&buffer);
        assert_eq!([buffer.members[1].offset, by_clang.members[1].offset], [Some(dxc), Some(clang)]);
        assert!(causes(&buffer).concat().contains(cause), "{cause}");
    }
}

#[test]
fn a_wide_enum_in_a_struct_is_aligned_to_4_bytes() {
    let mut fields = members([FLOAT, Type::Scalar(Uint64)]);
    fields[1].aligns_as_int = true;
    assert_eq!(offsets(&cbuffer_of(fields.clone()).0), [0, 8]);
    assert_eq!(offsets(&cbuffer([Type::structure("S", Span::NONE, fields)])), [0, 0, 4]);
}

#[test]
fn a_matrix_in_a_struct_starts_as_if_it_had_the_default_order() {
    let matrix = Matrix { rows: 1, columns: 2, row_major: true, overrides_order: true, ..Matrix::default() };
    assert_eq!(offsets(&cbuffer([FLOAT, Type::Matrix(matrix)])), [0, 4]);
    assert_eq!(offsets(&cbuffer([structure([FLOAT, Type::Matrix(matrix)])])), [0, 0, 16]);
}

#[test]
fn a_structured_buffer_only_aligns_and_plain_c_has_a_short_bool() {
    let element = structure([Type::Scalar(Bool), Type::Scalar(Half), Type::Scalar(Double), FLOAT3]);
    let (buffer, _) = completed(Buffer::of_type("items", Span::NONE, BufferKind::Structured, element));
    assert_eq!((offsets(&buffer), buffer.size), (vec![0, 4, 8, 16], Some(32)));
    assert_eq!(offsets(&Layouter::new(Rules::C).lay_out_buffer(&buffer)), [0, 2, 8, 16]);
}

#[test]
fn bit_fields_share_a_unit_while_they_fit() {
    let bits =
        |width| Member { bits: Some(BitField { width, first: 0 }), ..Member::new("x", Span::NONE, Type::Scalar(Uint)) };
    let buffer = cbuffer([Type::structure("S", Span::NONE, [1, 30, 2, 0, 5].map(bits).into())]);
    let places: Vec<_> =
        buffer.members[0].ty.members().iter().map(|m| (m.offset.unwrap(), m.bits.unwrap().first)).collect();
    assert_eq!(places, [(0, 0), (0, 1), (4, 0), (8, 0), (8, 0)]);
}

#[test]
fn members_without_packoffset_follow_the_last_placed_one() {
    let mut members = members([FLOAT]);
    members.push(placed("pinned", FLOAT, 36));
    let (buffer, _) = cbuffer_of(members);
    assert_eq!((offsets(&buffer), &*causes(&buffer)[0]), (vec![40, 36], "pinned is placed by hand at c2.y"));
}

#[test]
fn an_overlap_is_an_error_only_where_dxc_refuses_it() {
    let severities = |ty, bytes| {
        let (_, diagnostics) = cbuffer_of(vec![placed("a", ty, 0), placed("b", FLOAT, bytes)]);
        diagnostics.iter().map(|diagnostic| diagnostic.severity).collect::<Vec<_>>()
    };
    assert_eq!(severities(FLOAT3, 8), [Severity::Error]);
    assert_eq!(severities(FLOAT3, 0), [Severity::Warning]);
    assert_eq!(severities(Type::array(FLOAT, Some(2)), 16), [Severity::Warning]);
    assert_eq!(severities(FLOAT3, 12), []);
}

#[test]
fn stated_offsets_are_kept() {
    let mut members = members([FLOAT, FLOAT]);
    (members[0].offset, members[1].offset) = (Some(0), Some(40));
    let (buffer, _) = cbuffer_of(members);
    assert_eq!((buffer.size, &*causes(&buffer)[0]), (Some(44), "the input states this offset"));
}

#[test]
fn nothing_after_an_unknown_type_is_guessed() {
    let buffer = cbuffer([FLOAT, Type::Unknown("Missing".into()), FLOAT]);
    let offsets: Vec<_> = buffer.members.iter().map(|member| member.offset).collect();
    assert_eq!((offsets, buffer.size), (vec![Some(0), None, None], None));
}

#[test]
fn a_window_into_a_huge_array_has_few_cells() {
    let buffer = cbuffer([Type::array(structure([FLOAT3]), Some(1 << 40))]);
    let cells = layout::cells(&buffer, 1 << 30..(1 << 30) + 16);
    assert_eq!(
        cells.iter().map(|cell| (&*cell.path, cell.size)).collect::<Vec<_>>(),
        [("a[67108864].a", 12), ("a", 4)]
    );
}

#[test]
fn runaway_types_are_refused_and_can_still_be_walked() {
    let doubling = (0..60).fold(structure([]), |inner, _| structure([inner.clone(), inner]));
    let overflowing = Type::array(Type::array(FLOAT, Some(1 << 40)), Some(1 << 40));
    let deep = (0..600).fold(FLOAT, |inner, _| Type::array(inner, Some(1)));
    for ty in [doubling, overflowing, deep] {
        let (buffer, diagnostics) = cbuffer_of(members([ty]));
        assert_eq!((rule_names(&diagnostics), layout::entries(&buffer).len()), (vec!["Input.Limit"], 1));
    }
}

#[test]
fn structs_nest_256_deep() {
    let (buffer, diagnostics) = cbuffer_of(members([(0..256).fold(FLOAT, |inner, _| structure([inner]))]));
    assert_eq!((diagnostics.len(), layout::entries(&buffer).len(), layout::cells(&buffer, 0..16).len()), (0, 257, 2));
}

fn any_type() -> impl Strategy<Value = Type> {
    let scalar = || prop::sample::select::<Scalar>(&[Bool, Half, Int, Float, Double, Min16Float][..]);
    let leaf = prop_oneof![
        (scalar(), 1..=4u32).prop_map(|(scalar, count)| Type::Vector(scalar, count)),
        (scalar(), 1..=4u32, 1..=4u32, any::<bool>())
            .prop_map(|(s, rows, columns, order)| Type::matrix(s, rows, columns, order)),
    ];
    leaf.prop_recursive(3, 16, 4, |inner| {
        prop_oneof![
            (inner.clone(), 1..4u64).prop_map(|(element, count)| Type::array(element, Some(count))),
            prop::collection::vec(inner, 0..4).prop_map(structure),
        ]
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn cells_cover_a_buffer_exactly_and_each_gap_has_a_rule(
        types in prop::collection::vec(any_type(), 0..6),
        rules in prop::sample::select(&[Rules::Cbuffer, Rules::Structured, Rules::C][..]),
    ) {
        let buffer = Layouter::new(rules).lay_out_buffer(&cbuffer(types));
        let (mut end, mut padding) = (0, 0);
        for cell in layout::cells(&buffer, 0..u64::MAX) {
            prop_assert_eq!(cell.offset, end);
            end += cell.size;
            if let CellKind::Gap(cause) = cell.kind {
                prop_assert!(!cause.contains("the input states"), "{} at {}", cause, cell.path);
                padding += cell.size;
            }
        }
        prop_assert_eq!((buffer.padded_size(), layout::padding(&buffer)), (Some(end), Some(padding)));
    }
}
