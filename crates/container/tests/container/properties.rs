//! What holds for any bytes and any text.

use dxlens_base::{Diagnostics, Links};
use dxlens_container::yaml::{self, Dialect};
use dxlens_container::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::fixtures::{self, build, container, print, shader};

pub fn assert_covered(tree: &FieldTree) {
    let mut at = 0;
    for run in tree.runs(0..tree.bytes().len()) {
        assert!(
            run.bits.start == at && !run.bits.is_empty() && tree[run.node].bits.covers(run.bits),
            "{}",
            tree.path(run.node)
        );
        at = run.bits.end;
    }
    assert_eq!(at, tree.bytes().len() as u64 * 8);
}

/// Reading does not panic, covers each bit once, and loses nothing on the way through YAML.
fn assert_sound(bytes: &[u8]) -> FieldTree {
    let tree = FieldTree::new(bytes);
    assert_covered(&tree);
    assert!(tree.runs(0..bytes.len()).iter().all(|run| !matches!(tree[run.node].kind, Kind::Group | Kind::List)));
    tree.ids().for_each(|id| drop(tree.describe(id)));
    interface(&Container::read(bytes));
    let text = yaml::print(&tree, Dialect::Lossless, true).text.text;
    assert!(build(&text) == bytes, "{text}");
    tree
}

#[test]
fn a_container_that_is_cut_anywhere_says_so() {
    for bytes in fixtures::all() {
        for len in (0..bytes.len()).step_by(13) {
            assert!(!assert_sound(&bytes[..len]).damage.is_empty(), "cut at {len}");
        }
    }
}

fn any_word() -> impl Strategy<Value = u32> {
    prop_oneof![0..16u32, 0..400u32, select(vec![u32::MAX, 1 << 31, u32::MAX - 7]), any::<u32>()]
}

fn any_name() -> impl Strategy<Value = String> {
    let pieces = [
        "a", " ", "'", "\"", "\\", ": ", "#", ",", "-", "~", "null", "1e3", "0x1", "\n", "\t", "\x01", "é", "\u{85}",
        "\u{FEFF}", "😀", "]",
    ];
    vec(select(pieces.to_vec()), 0..4).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { cases: 200, failure_persistence: None, rng_seed: RngSeed::Fixed(7), ..Config::default() })]

    #[test]
    fn mutated_containers_round_trip_and_differ(
        original in select(fixtures::all().to_vec()),
        changes in vec((any::<Index>(), any_word(), any::<bool>()), 1..4),
    ) {
        let mut bytes = original.clone();
        for (at, value, is_word) in changes {
            let at = at.index(bytes.len() - 3);
            if is_word { bytes = fixtures::patched(&bytes, at & !3, value) } else { bytes[at] = value as u8 }
        }
        prop_assert_eq!(diff(&FieldTree::new(&original), &assert_sound(&bytes)).is_empty(), original == bytes);
    }

    #[test]
    fn any_parts_read_back(parts in vec((select(b"DXILSTATSFI0HASHILDNVERSISG1OSG5PSV0RTS0RDATSRCIRDEFSHEXwho?".as_chunks::<4>().0), vec(any_word(), 0..24), 0..4usize), 0..4)) {
        let parts: Vec<_> = parts.into_iter().map(|(name, data, odd)| (FourCc(name), [fixtures::words(&data), vec![0xAB; odd]].concat())).collect();
        let bytes = container(parts.clone());
        let read = Container::read(&bytes);
        prop_assert_eq!(read.parts.iter().map(|part| (part.name, part.data.to_vec())).collect::<Vec<_>>(), parts);
        prop_assert_eq!((read.damage.len(), read.digest_state()), (0, DigestState::Valid));
        assert_sound(&bytes);
    }

    #[test]
    fn any_name_and_any_float_survive_as_fields(name in any_name(), float in prop_oneof![any::<u32>(), any::<u32>().prop_map(|bits| bits | 0x7F80_0000), any_word()]) {
        let function = rdat::Function { name: name.clone(), dependencies: vec![name], ..Default::default() };
        let library = rdat::Library { functions: vec![function], ..Default::default() }.write((1, 8), false);
        let bytes = container(vec![(FourCc::RDAT, library), (FourCc::RTS0, fixtures::patched(&fixtures::rts0("StaticSampler(s0)"), 40, float))]);
        prop_assert!(!print(&bytes, Dialect::Lossless).contains("Contents"));
        assert_sound(&bytes);
    }

    #[test]
    fn mutated_yaml_builds_or_says_where_it_is_wrong(
        original in select(fixtures::all().to_vec()),
        changes in vec((any::<Index>(), 0..30usize, select(vec!["", "\n", "9", "-", ": ", "[", "'", "é", "*a", "4294967295"])), 1..3),
    ) {
        let mut text = print(&original, Dialect::Lossless);
        for (at, len, new) in changes {
            let at = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(at..text.floor_char_boundary(at + len % 3 * len / 2), new);
        }
        let mut diagnostics = Diagnostics::default();
        let bytes = yaml::build(&text, &mut Links::recording(), &mut diagnostics);
        prop_assert!(diagnostics.has_errors() || is_container(&bytes));
        prop_assert!(diagnostics.iter().map(|found| found.place.span()).all(|span| span.is_none() || text.get(span.range()).is_some()));
    }

    #[test]
    fn a_mutated_dump_keeps_the_bytes_before_the_fault(at in 20..150usize, new in select(vec!["\n*\n", "\n", "  ", "é", "/*", "|", ":", "{"])) {
        let bytes = &shader()[..64];
        for (open, item) in [("", "{} "), ("0: ", "{}"), ("{", "0x{},")] {
            let mut text = open.to_owned() + &bytes.iter().map(|byte| item.replace("{}", &format!("{byte:02x}"))).collect::<String>();
            let kept = (at.min(text.len()) - open.len()) / item.len();
            text.insert_str(open.len() + kept * item.len(), new);
            let read = pasted::parse(&text, &mut Diagnostics::default());
            prop_assert!(read.iter().zip(&bytes[..kept]).all(|(a, b)| a == b));
        }
    }
}
