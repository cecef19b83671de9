use dxlens_base::BitRange;
use dxlens_container::*;

use crate::fixtures::*;

#[test]
fn every_byte_of_a_sound_container_is_explained() {
    for bytes in all() {
        let tree = FieldTree::new(&bytes);
        assert_eq!(tree.damage, []);
        let unknown: Vec<_> = tree.ids().filter(|&id| tree[id].kind == Kind::Unknown).map(|id| tree.path(id)).collect();
        assert!(unknown.iter().all(|path| path.starts_with('X')), "{unknown:?}");
    }
}

#[test]
fn a_byte_names_its_field_value_and_meaning() {
    let bytes = shader();
    let tree = FieldTree::new(&bytes);
    let at =
        |needle: &[u8]| tree.at_byte(bytes.windows(needle.len()).position(|window| window == needle).unwrap()).unwrap();
    assert_eq!(tree.path(at(b"patches")), "PSV0.EntryName.Target");
    assert_eq!(tree.value(at(b"patches")), "patches");
    let visibility = tree.at_byte(offset(&bytes, "RTS0.Parameters[2].ShaderVisibility") + 3).unwrap();
    assert_eq!(
        (tree.describe(visibility).as_str(), tree[visibility].meaning),
        ("5 (Pixel)", "The stages that see it.")
    );
    assert_eq!(tree[tree.top(visibility)].name, "RTS0");
    let record = tree[visibility].parent.unwrap();
    assert_eq!(tree.covering(tree[record].bits), Some(record));
    assert_eq!(tree.runs(tree[record].bits.byte_range()).len(), 3);
    assert_eq!(tree.at_byte(bytes.len()), None);
}

#[test]
fn a_subobject_shows_its_root_signature() {
    let path = "RDAT.Tables[5].Records[1].RootSignature.Parameters[0].Descriptor.ShaderRegister";
    assert_eq!(field(&library(), path), "4");
}

#[test]
fn damage_names_its_field_and_keeps_what_comes_before() {
    let bytes = shader();
    let cut = offset(&bytes, "PSV0.Resources[1].LowerBound");
    let tree = FieldTree::new(&bytes[..cut + 2]);
    let last = tree.damage.last().unwrap();
    assert_eq!((last.path.as_str(), last.offset()), ("PSV0.Resources[1].LowerBound", cut));
    assert_eq!(tree.describe(tree.find("PSV0.Resources[1].Type").unwrap()), "7 (UAVRaw)");
    assert_eq!(last.diagnostic().rule.name, "Container.Damaged");
}

#[test]
fn a_wild_offset_is_blamed_and_other_parts_are_unharmed() {
    let bytes = shader();
    for path in [
        "RTS0.Parameters[2].Table.RangesOffset",
        "ISG1.Parameters[1].Name",
        "DXIL.DXILSize",
        "PSV0.RuntimeInfoSize",
        "Header.PartCount",
    ] {
        let at = offset(&bytes, path);
        let tree = FieldTree::new(&patched(&bytes, at, 0x7FFF_FFFF));
        assert_eq!(
            tree.damage.iter().map(|damage| (damage.path.as_str(), damage.offset())).collect::<Vec<_>>(),
            [(path, at)]
        );
        assert_eq!(tree.find("HASH.Digest").is_some(), path != "Header.PartCount");
    }
    assert_eq!(Container::read(b"MZ\0\0").damage[0].path, "Header.Magic");
}

#[test]
fn a_type_that_holds_itself_is_refused() {
    let bytes = container(vec![(FourCc::RDEF, patched(&rdef(), 128, 108))]);
    assert!(FieldTree::new(&bytes).damage[0].message.contains("limit of 256"));
    assert_eq!(build(&print(&bytes, yaml::Dialect::Lossless)), bytes);
}

#[test]
fn tables_that_all_share_their_ranges_reach_a_limit() {
    let mut data = words(&[2, 4000, 24, 0, 0, 0]);
    data.extend(words(&[0, 0, 24 + 4000 * 12]).repeat(4000));
    data.extend(words(&[4000, 32 + 4000 * 12]));
    data.resize(data.len() + 4000 * 24, 0);
    assert!(root_signature::read(&data).unwrap_err().message.contains("limit"));
}

#[test]
fn grafted_nodes_answer_for_their_bits() {
    let mut tree = FieldTree::new(&shader());
    let bitcode = tree.bitcode()[1];
    let node = |depth, name: &'static str, start, end| Annotation {
        depth,
        name: name.into(),
        bits: BitRange { start, end },
        ..Default::default()
    };
    tree.graft(
        bitcode,
        &mut [node(0, "Block", 32, 96), node(1, "Record", 35, 50), node(0, "Past", 900, 9000)].into_iter(),
    );
    let start = tree[bitcode].bits.byte_range().start;
    let paths = [0, 4, 5, 7, 119].map(|byte| tree.path(tree.at_byte(start + byte).unwrap()));
    assert_eq!(paths, ["DXIL.DXIL", "DXIL.DXIL.Block", "DXIL.DXIL.Block.Record", "DXIL.DXIL.Block", "DXIL.DXIL.Past"]);
    crate::properties::assert_covered(&tree);
}
