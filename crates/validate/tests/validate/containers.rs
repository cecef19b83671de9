//! The rules about a container's parts.

use dxlens_base::{Diagnostics, Links, Place, Span};
use dxlens_container::psv::{Places, Psv};
use dxlens_container::root_signature::{self, SamplersOffset};
use dxlens_container::{Container, FourCc, Writer};
use dxlens_reflect::root;
use dxlens_validate::Verdict;

use crate::{assemble, cases, check_bytes, check_text, rule_names};

type Parts = Vec<(FourCc, Vec<u8>)>;

pub struct Case {
    pub rule: &'static str,
    base: &'static str,
    edit: fn(&mut Parts),
    path: &'static str,
    words: &'static str,
}

fn container_of(parts: Parts) -> Vec<u8> {
    let mut writer = Writer::default();
    parts.into_iter().for_each(|(name, data)| writer.add(name, data));
    writer.finish(&mut Links::default())
}

fn edited(base: &str, edit: impl FnOnce(&mut Parts)) -> Vec<u8> {
    rebuilt(&cases::edited(base, &[]), edit)
}

fn rebuilt(text: &str, edit: impl FnOnce(&mut Parts)) -> Vec<u8> {
    let bytes = assemble(text);
    let mut parts = Container::read(&bytes).parts.iter().map(|part| (part.name, part.data.to_vec())).collect();
    edit(&mut parts);
    container_of(parts)
}

fn data(parts: &mut Parts, name: FourCc) -> &mut Vec<u8> {
    &mut parts.iter_mut().find(|part| part.0 == name).unwrap().1
}

fn edit_psv(parts: &mut Parts, edit: fn(&mut Psv)) {
    let data = data(parts, FourCc::PSV0);
    let mut psv = Psv::read(data, None).unwrap();
    edit(&mut psv);
    *data = psv.write();
}

fn add_unused_string(parts: &mut Parts) {
    let data = data(parts, FourCc::PSV0);
    let strings = Places::read(data, None).unwrap().strings;
    data.splice(strings.start - 4..strings.start, (strings.len() as u32 + 4).to_le_bytes());
    let end = strings.start + data[strings].iter().rposition(|&byte| byte != 0).unwrap() + 2;
    data.splice(end..end, *b"odd\0");
}

fn root_signature(text: &str) -> Vec<u8> {
    let mut diagnostics = Diagnostics::default();
    let signature = root::parse(text, root::ParseOptions::default(), &|_| Span::NONE, &mut diagnostics);
    assert!(diagnostics.is_empty());
    root_signature::write(&signature, SamplersOffset::End, &mut Links::default())
}

#[rustfmt::skip]
pub fn cases() -> Vec<Case> {
    let case = |rule, base, edit, path, words| Case { rule, base, edit, path, words };
    vec![
        case("Container.PartMissing", "pixel", |parts| parts.retain(|part| part.0 != FourCc::OSG1), "Header.PartCount", "OSG1"),
        case("Container.PartMissing", "rays", |parts| parts.retain(|part| part.0 != FourCc::RDAT), "Header.PartCount", "RDAT"),
        case("Container.PartMissing", "pixel", |parts| parts.retain(|part| part.0 != FourCc::DXIL), "Header.PartCount", "DXIL"),
        case("Container.PartRepeated", "pixel", |parts| parts.push(parts[0].clone()), "SFI0", "second"),
        case("Container.PartInvalid", "pixel", |parts| parts.push((FourCc(*b"MINE"), vec![0; 4])), "MINE", "may have"),
        case("Container.PartInvalid", "pixel", |parts| data(parts, FourCc::HASH).truncate(16), "HASH", "20 bytes"),
        case("Container.PartInvalid", "rays", |parts| parts.push((FourCc::RTS0, root_signature(""))), "RTS0", "libraries"),
        case("Container.PartMatches", "pixel", |parts| data(parts, FourCc::SFI0)[0] = 1, "SFI0.Flags", "Doubles"),
        case("Container.PartMatches", "pixel", |parts| data(parts, FourCc::OSG1)[28] = 5, "Register", "is 5, but the module gives 0"),
        case("Container.PartMatches", "rays", |parts| data(parts, FourCc::RDAT).truncate(12), "RDAT", "cannot read"),
        case("Container.ContentMatches", "pixel", |parts| edit_psv(parts, |psv| psv.resources[2].space = 7), "PSV0.Resources[2].Space", "is 7, but the module gives 0"),
        case("Container.ContentMatches", "pixel", |parts| edit_psv(parts, |psv| psv.version = 2), "PSV0.RuntimeInfoSize", "48"),
        case("Container.ContentMatches", "pixel", |parts| data(parts, FourCc::PSV0)[12] = 1, "PSV0.Reserved", "byte 12"),
        case("Container.RootSignatureIncompatible", "vertex", |parts| parts.push((FourCc::RTS0, [2, 0, 24, 0, 99, 0].map(u32::to_le_bytes).concat())), "RTS0", "is invalid"),
        case("Container.ContentInvalid", "pixel", |parts| data(parts, FourCc::PSV0).extend([0; 4]), "PSV0", "end at"),
        case("Container.UnusedItemInTable", "pixel", add_unused_string, "PSV0.StringTable", "\"odd\""),
        case("Container.RootSignatureIncompatible", "compute", |parts| parts.push((FourCc::RTS0, root_signature("UAV(u1)"))), "RTS0", "does not fit"),
        case("Sm.ProgramVersion", "pixel", |parts| data(parts, FourCc::DXIL)[0] = 0x65, "DXIL.MinorVersion", "6.5"),
        case("Validation.NotChecked", "pixel", |parts| *parts = vec![(FourCc::SHEX, vec![0x50, 0, 0, 0, 2, 0, 0, 0])], "SHEX", "FXC"),
    ]
}

#[test]
fn each_edit_breaks_its_rule_at_its_field() {
    for case in cases() {
        let bytes = edited(case.base, case.edit);
        let report = check_bytes(&bytes);
        let found = report.diagnostics.iter().find(|found| found.rule.name == case.rule);
        let found = found.unwrap_or_else(|| panic!("no {} in {:?}", case.rule, report.diagnostics));
        let Place::Field { path, bits } = &found.place else { panic!("{found:?}") };
        assert!(path.contains(case.path) && found.message.contains(case.words), "{found:?}");
        assert!(bits.byte_range().end <= bytes.len() && !report.is_valid(), "{found:?}");
    }
}

#[test]
fn a_differing_field_is_placed_at_its_bytes() {
    let bytes = edited("pixel", |parts| edit_psv(parts, |psv| psv.resources[2].space = 0x0102_0304));
    let Place::Field { bits, .. } = check_bytes(&bytes).diagnostics[0].place else { panic!() };
    assert_eq!(bytes[bits.byte_range()], [4, 3, 2, 1]);
}

#[test]
fn parts_must_fill_the_container() {
    let mut bytes = edited("vertex", |_| {});
    bytes.extend([0; 4]);
    assert!(check_bytes(&bytes).is_valid(), "bytes after the stated size are not part of the container");
    let size = bytes.len() as u32;
    bytes[24..28].copy_from_slice(&size.to_le_bytes());
    assert_eq!(rule_names(&check_bytes(&bytes)), ["Container.ContentInvalid"]);
}

#[test]
fn what_dxv_ignores_is_accepted() {
    let private = edited("pixel", |parts| parts.push((FourCc::PRIV, b"mine".to_vec())));
    let named = edited("pixel", |parts| edit_psv(parts, |psv| psv.elements[0][0].name = "SV_Position".into()));
    let covered = edited("compute", |parts| parts.push((FourCc::RTS0, root_signature("UAV(u2)"))));
    for bytes in [private, named, covered] {
        assert_eq!(rule_names(&check_bytes(&bytes)), [""; 0]);
    }
}

#[test]
fn only_tied_signature_rows_may_change_places() {
    let swapped = |edits| {
        let bytes = rebuilt(&cases::edited("vertex", edits), |parts| {
            // The second and third of the 32-byte rows.
            data(parts, FourCc::OSG1)[40..104].rotate_left(32);
        });
        check_bytes(&bytes).verdict
    };
    assert_eq!(swapped(&["!\"FOG\", i8 9, i8 0, !{i32 0} => !\"UV\", i8 9, i8 0, !{i32 1}"]), Verdict::Valid);
    assert_eq!(swapped(&[]), Verdict::Invalid);
}

#[test]
fn a_root_signature_alone_gets_its_own_checks() {
    let alone = |text| check_bytes(&container_of(vec![(FourCc::RTS0, root_signature(text))]));
    assert_eq!(alone("CBV(b0)").verdict, Verdict::Valid);
    let report = alone("CBV(b0), CBV(b0)");
    assert_eq!(report.verdict, Verdict::Invalid);
    assert!(
        matches!(&report.diagnostics[0].place, Place::Field { path, bits } if path.contains("Parameters") && !bits.is_empty())
    );
}

#[test]
fn a_root_signature_in_a_listing_is_checked_against_its_resources() {
    let with = |text| {
        let bytes = root_signature(text);
        let escaped: String = bytes.iter().map(|byte| format!("\\{byte:02X}")).collect();
        let line = format!("++ !dx.rootSignature = !{{!9}}\n!9 = !{{[{} x i8] c\"{escaped}\"}}", bytes.len());
        check_text(&cases::edited("compute", &[&line]))
    };
    assert!(with("UAV(u2)").is_valid());
    let report = with("UAV(u3)");
    assert_eq!(rule_names(&report)[0], "Container.RootSignatureIncompatible");
    assert!(report.diagnostics[1].message.contains("words (u2, space0) is not bound"), "{report:?}");
}
