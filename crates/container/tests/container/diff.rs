use dxlens_container::*;

use crate::fixtures::*;

fn lines(differences: Vec<Difference>) -> Vec<String> {
    let value = |side: Option<Side>| side.map_or("-".to_owned(), |side| side.value);
    differences
        .into_iter()
        .map(|found| format!("{}: {} / {}", found.path, value(found.left), value(found.right)))
        .collect()
}

fn between(left: &[u8], right: &[u8]) -> Vec<String> {
    lines(diff(&FieldTree::new(left), &FieldTree::new(right)))
}

fn between_roots(left: &str, right: &str) -> Vec<String> {
    let [left, right] =
        [left, right].map(|text| container(vec![(FourCc::RTS0, rts0(text)), (FourCc::SFI0, vec![0; 8])]));
    between(&left, &right)
}

#[test]
fn a_changed_field_has_both_values_and_both_places() {
    let mut changed = hull_psv();
    changed.resources[1].resource_type = psv::Resource::UAV_TYPED;
    let found = diff_parts(FourCc::PSV0, &hull_psv().write(), &changed.write(), None);
    assert_eq!(found[0].right.as_ref().unwrap().bits.byte_range(), 88..92);
    assert_eq!(lines(found), ["PSV0.Resources[1].Type: 7 (UAVRaw) / 6 (UAVTyped)"]);
}

#[test]
fn an_inserted_record_is_one_difference() {
    let (short, long) =
        ("CBV(b0), DescriptorTable(SRV(t0)), UAV(u1)", "CBV(b0), SRV(t9), DescriptorTable(SRV(t0)), UAV(u1)");
    let record =
        "{ ParameterType: 3 (SRV), ShaderVisibility: 0 (All), RegisterSpace: 0, ShaderRegister: 9, Flags: 0x0 (none) }";
    assert_eq!(between_roots(short, long), [format!("RTS0.Parameters[1]: - / {record}")]);
    assert_eq!(between_roots(long, short), [format!("RTS0.Parameters[1]: {record} / -")]);
}

#[test]
fn a_record_that_becomes_like_a_later_one_is_still_one_change() {
    let found = between_roots("CBV(b0), CBV(b1), CBV(b2), CBV(b3)", "CBV(b3), CBV(b1), CBV(b2), CBV(b3)");
    assert_eq!(found, ["RTS0.Parameters[0].Descriptor.ShaderRegister: 0 / 3"]);
}

#[test]
fn named_records_are_followed_past_an_insertion() {
    let mut changed = library_model();
    changed.functions[0].payload_size = 32;
    changed.functions.insert(0, rdat::Function { name: "helper".into(), ..Default::default() });
    let found = diff_parts(FourCc::RDAT, &library_model().write((1, 8), false), &changed.write((1, 8), false), None);
    let paths: Vec<_> = found.iter().map(|found| found.path.as_str()).collect();
    assert_eq!(paths, ["RDAT.Tables[2].Records[0]", "RDAT.Tables[2].Records[0].PayloadSizeInBytes"]);
}

#[test]
fn layout_shows_when_nothing_else_differs() {
    let (signed, mut unsigned) = (shader(), shader());
    unsign(&mut unsigned);
    let found = diff(&FieldTree::new(&signed), &FieldTree::new(&unsigned));
    assert_eq!(
        found.iter().map(|found| (found.path.as_str(), found.is_layout)).collect::<Vec<_>>(),
        [("Header.Hash", true)]
    );
    assert!(between(&signed, &signed).is_empty());
}

#[test]
fn code_differs_at_its_first_unequal_byte() {
    let bytes = shader();
    let changed = patched(&bytes, offset(&bytes, "DXIL.DXIL") + 40, 0xFF);
    assert_eq!(between(&bytes, &changed), ["DXIL.DXIL: 120 bytes, 0x50 at byte 40 / 120 bytes, 0xff at byte 40"]);
}
