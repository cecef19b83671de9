//! Dominators and data layout.

use dxlens_ir::*;
use proptest::prelude::*;

use crate::{function, parse_clean, seeded};

const BLOCKS: usize = 9;

proptest! {
    #![proptest_config(seeded(300))]

    /// A block dominates those that cannot be reached without it.
    #[test]
    fn dominators_meet_their_definition(pairs in prop::collection::vec((0..BLOCKS, 0..BLOCKS), 0..20)) {
        let edges: Vec<_> = pairs.iter().map(|&(from, to)| (BlockId::from_index(from), BlockId::from_index(to))).collect();
        let (blocks, entry) = ((0..BLOCKS).map(BlockId::from_index), BlockId::from_index(0));
        let tree = Dominators::new(&Cfg::from_edges(BLOCKS, Some(entry), &edges));
        for removed in blocks.clone() {
            let rest: Vec<_> = edges.iter().copied().filter(|edge| edge.1 != removed).collect();
            let without = Cfg::from_edges(BLOCKS, (removed != entry).then_some(entry), &rest);
            for block in blocks.clone() {
                prop_assert_eq!(tree.dominates(removed, block), !without.is_reachable(block));
            }
        }
    }
}

#[test]
fn a_diamond_joins_at_its_end() {
    let module =
        parse_clean(&function("br i1 true, label %l, label %r\nl:\nbr label %end\nr:\nbr label %end\nend:\nret void"));
    let body = &module.functions().next().unwrap().1.body;
    let (cfg, &[entry, left, _, end]) = (Cfg::new(body), &body.order[..]) else { panic!("four blocks") };
    let post = Dominators::post(body, &cfg);
    assert_eq!((post.parent(entry), post.parent(end)), (Some(end), None));
    assert_eq!(Dominators::new(&cfg).parent(left), Some(entry));
}

/// The size of `%s`, and the offset of its second field.
fn measure(layout: &str, text: &str) -> (Option<u64>, Option<u64>) {
    let (module, layout) = (parse_clean(text), DataLayout::new(layout));
    let ty = module.find_struct("s").unwrap();
    (layout.size(&module, ty), layout.offset(&module, ty, 1))
}

#[test]
fn layout_follows_the_dialect_and_the_rules() {
    let (vector, modern) = ("%s = type { i8, <3 x float> }", "%s = type { i8, <3 x float> }\n%p = type { ptr }");
    assert_eq!(measure("e", vector), (Some(16), Some(4)));
    assert_eq!(measure("e", modern), (Some(32), Some(16)));
    assert_eq!(measure("e-v96:32:32", modern), (Some(16), Some(4)));
    assert_eq!(measure("e-ve", modern), (Some(16), Some(4)));
    assert_eq!(measure("e-i16:32-i64:64", "%s = type { [2 x i16], i64, i16 }"), (Some(24), Some(8)));
    assert_eq!(measure("e", "%s = type <{ i8, target(\"dx.Padding\", 3), half }>"), (Some(6), Some(1)));
    assert_eq!(measure("e", "%s = type { i8, [9999999999999999999 x i32] }"), (None, None));
}
