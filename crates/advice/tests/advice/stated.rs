//! Offsets, sizes and strides as a damaged container might state them.

use crate::seeded;
use dxlens_advice::{Language, compare, diff, lint, mirror, reorder};
use dxlens_base::{Diagnostics, SourceMap, Span};
use dxlens_reflect::{Array, BitField, Buffer, BufferKind, Interface, Matrix, Member, Scalar, Type, layout};
use proptest::prelude::*;
use std::sync::Arc;

fn any_number() -> impl Strategy<Value = Option<u64>> {
    prop::option::of(prop_oneof![8 => 0..40u64, 1 => Just(u32::MAX.into()), 1 => Just(u64::MAX - 3)])
}

fn any_members(ty: impl Strategy<Value = Type>) -> impl Strategy<Value = Vec<Member>> {
    let bits = prop::option::weighted(0.1, (0..70u32, 0..70u32).prop_map(|(width, first)| BitField { width, first }));
    let member = (ty, any_number(), any_number(), bits).prop_map(|(ty, offset, size, bits)| Member {
        offset,
        size,
        bits,
        ..Member::new("m", Span::NONE, ty)
    });
    prop::collection::vec(member, 0..4)
}

fn any_type() -> impl Strategy<Value = Type> {
    let length = || prop_oneof![9 => 0..5u32, 1 => Just(u32::MAX)];
    let leaf = prop_oneof![
        Just(Type::Scalar(Scalar::Int)),
        Just(Type::Unknown("T".into())),
        length().prop_map(|count| Type::Vector(Scalar::Double, count)),
        (length(), length(), any_number()).prop_map(|(rows, columns, stride)| Type::Matrix(Matrix {
            rows,
            columns,
            stride,
            ..Matrix::default()
        })),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        let array = |(element, count, stride, element_size)| {
            Type::Array(Arc::new(Array { element, count, stride, element_size }))
        };
        prop_oneof![
            (inner.clone(), any_number(), any_number(), any_number()).prop_map(array),
            any_members(inner).prop_map(|members| Type::structure("S", Span::NONE, members)),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, ..seeded() })]

    #[test]
    fn any_stated_layout_gets_an_answer(members in any_members(any_type()), size in any_number(), structured: bool) {
        let kind = if structured { BufferKind::Structured } else { BufferKind::Constant };
        let buffers = vec![Buffer { name: "Stated".into(), kind, members, size, ..Buffer::default() }];
        let mut interface = Interface { buffers, ..Interface::default() };
        layout::lay_out(&mut interface.buffers, &mut Diagnostics::default());
        lint(&interface, &mut Diagnostics::default());
        let buffer = &interface.buffers[0];
        prop_assert!(layout::cells(buffer, 16..48).iter().all(|cell| cell.offset < 48 && cell.size > 0));
        prop_assert!(layout::gaps(buffer).iter().all(|gap| !gap.cause.is_empty()));
        prop_assert_eq!(compare(buffer).rows.len(), layout::entries(buffer).len());
        prop_assert!(reorder(buffer, &SourceMap::default()).iter().all(|each| each.size_after < each.size_before));
        prop_assert_eq!(diff(&interface, &interface), []);
        for language in Language::ALL {
            let mut diagnostics = Diagnostics::default();
            let is_written = mirror(&interface.buffers, language, &mut diagnostics).contains("struct Stated");
            prop_assert_eq!(is_written, !diagnostics.has_errors());
        }
    }
}
