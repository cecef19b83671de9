use dxlens::container::{Container, DigestState, FourCc, Writer, unsign};
use dxlens::{Analysis, Input, Settings, Verdict};

use crate::*;

fn part(container: &[u8], name: FourCc) -> Option<Vec<u8>> {
    Container::read(container).part(name).map(|part| part.data.to_vec())
}

#[test]
fn only_a_valid_module_is_signed() {
    let valid = read(LISTING);
    assert_eq!((valid.verdict(), valid.digest_state()), (Verdict::Valid, Some(DigestState::Valid)));
    let invalid = read(&LISTING.replace("i8 0, float %2", "i8 3, float %2"));
    assert_eq!((invalid.verdict(), invalid.digest_state()), (Verdict::Invalid, Some(DigestState::Unsigned)));
    assert_eq!(invalid.signed_container(), None);
    let unchecked = Analysis::new(Input::text("a.ll", LISTING), &Settings::with_flags("-Vd"));
    assert_eq!((unchecked.verdict(), unchecked.digest_state()), (Verdict::NotChecked, Some(DigestState::Unsigned)));
}

#[test]
fn signing_changes_only_the_digest() {
    let signed = read(LISTING).signed_container().unwrap();
    let mut unsigned = signed.clone();
    unsign(&mut unsigned);
    let opened = open(&unsigned);
    assert_eq!(opened.container(), Some(&unsigned[..]));
    assert_eq!(opened.signed_container(), Some(signed));
}

#[test]
fn a_wrong_digest_is_reported_and_kept() {
    let mut bytes = read(LISTING).signed_container().unwrap();
    bytes[4] ^= 1;
    let opened = open(&bytes);
    assert_eq!(opened.verdict(), Verdict::Invalid);
    assert_eq!(errors(&opened).len(), 1);
    assert_eq!(opened.container(), Some(&bytes[..]));
}

#[test]
fn edited_yaml_is_signed_again() {
    let yaml = read("CBV(b5)").yaml().unwrap().text.text.clone();
    let edited = read(&yaml.replace("ShaderRegister:  5", "ShaderRegister:  6"));
    assert_eq!(edited.container(), read("CBV(b6)").container());
}

#[test]
fn hlsl_gives_an_unsigned_container_with_no_code() {
    let scene = read(SCENE);
    assert_eq!((scene.verdict(), scene.digest_state()), (Verdict::Declarations, Some(DigestState::Unsigned)));
    let names: Vec<_> = Container::read(scene.container().unwrap()).parts.iter().map(|part| part.name).collect();
    assert_eq!(names, [FourCc::ISG1, FourCc::OSG1, FourCc::RTS0]);
}

#[test]
fn an_edited_listing_keeps_the_root_signature_of_its_container() {
    let root_signature = part(read("CBV(b2)").container().unwrap(), FourCc::RTS0).unwrap();
    let plain = read(LISTING).signed_container().unwrap();
    let mut writer = Writer::default();
    Container::read(&plain).parts.iter().for_each(|part| writer.add(part.name, part.data.to_vec()));
    writer.add(FourCc::RTS0, root_signature.clone());
    let original = writer.finish(&mut Default::default());
    let listing = open(&original).listing().unwrap().text.replace("5.000000e-01", "2.500000e-01");
    let settings = Settings { original: Some(original.into()), ..Settings::default() };
    let edited = Analysis::new(Input::text("a.ll", listing), &settings);
    assert_eq!(part(&edited.signed_container().unwrap(), FourCc::RTS0), Some(root_signature));
    assert!(edited.interface().root_signature.is_some());
}

#[test]
fn warnings_become_errors_on_request() {
    let source = "cbuffer A { float gain = 2; };";
    let has_errors =
        |flags| Analysis::new(Input::text("a.hlsl", source), &Settings::with_flags(flags)).diagnostics().has_errors();
    assert_eq!(
        [has_errors(""), has_errors("-WX"), has_errors("-WX -no-warnings"), has_errors("-Q9")],
        [false, true, false, true]
    );
}

#[test]
fn an_assumed_profile_reaches_the_stage_macro() {
    let source = "cbuffer A { float4 rows[__SHADER_TARGET_STAGE == __SHADER_STAGE_PIXEL ? 2 : 5]; };
        float4 shade() : SV_Target { return rows[0]; }";
    let analysis = read(source);
    assert_eq!(analysis.interface().buffers[0].size, Some(32));
    let [note] = &analysis.diagnostics()[..] else { panic!("one note") };
    assert_eq!((note.rule.name, analysis.sources().text(note.place.span())), ("Hlsl.ProfileInferred", "shade"));
}
