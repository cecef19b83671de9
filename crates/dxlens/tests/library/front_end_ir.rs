use dxlens::container::{Container, DigestState};
use dxlens::reflect::root::to_hlsl;
use dxlens::{Analysis, Input, LlvmRelease, Settings, Verdict};

use crate::*;

#[test]
fn root_signature_metadata_reaches_the_container() {
    let rooted = read(ROOTED);
    assert_eq!(rooted.verdict(), Verdict::Valid);
    let reopened = open(rooted.container().unwrap());
    assert_eq!(reopened.verdict(), Verdict::Valid);
    let parts: Vec<_> =
        Container::read(rooted.container().unwrap()).parts.iter().map(|part| part.name.to_string()).collect();
    assert_eq!(parts, ["SFI0", "ISG1", "OSG1", "PSV0", "RTS0", "STAT", "HASH", "DXIL"]);
    let spelled = |analysis: &Analysis| to_hlsl(analysis.interface().root_signature.as_ref().unwrap());
    let same_in_hlsl = "RootConstants(num32BitConstants = 12, b7), DescriptorTable(UAV(u1, numDescriptors = 3, flags = DATA_VOLATILE))";
    assert_eq!(spelled(&reopened), spelled(&read(same_in_hlsl)));
}

#[test]
fn the_samplers_offset_follows_the_release() {
    let offset = |llvm| {
        let analysis = Analysis::new(Input::text("a.ll", ROOTED), &Settings { llvm, ..Settings::default() });
        let tree = analysis.field_tree().unwrap();
        tree[tree.ids().find(|&id| tree[id].name == "StaticSamplersOffset").unwrap()].number()
    };
    assert_eq!([offset(None), offset(Some(LlvmRelease::V22))], [Some(0), Some(92)]);
}

#[test]
fn malformed_metadata_is_placed_at_its_operand() {
    for (from, to, rule, at) in [
        ("i32 7, i32 0, i32 12", "i32 7, float 1.0, i32 12", "RootMetadata.Shape", "float 1.0"),
        ("!\"UAV\"", "!\"Texture\"", "RootMetadata.Shape", "!\"Texture\""),
        ("ptr @main, !1", "null, !1", "RootMetadata.Shape", "null"),
        ("!1, i32 2}", "!1, i32 1}", "RootMetadata.FixedFlags", "i32 2"),
    ] {
        assert_eq!(errors(&read(&ROOTED.replace(from, to))), [(rule, at)]);
    }
}

#[test]
fn a_root_signature_with_errors_shows_unsigned() {
    let mixed =
        ROOTED.replace("i32 0, !4}", "i32 0, !4, !5}") + "!5 = !{!\"Sampler\", i32 1, i32 0, i32 0, i32 -1, i32 0}";
    let analysis = read(&mixed);
    assert_eq!((analysis.verdict(), analysis.digest_state()), (Verdict::Invalid, Some(DigestState::Unsigned)));
    assert!(analysis.is_whole());
    assert_eq!(errors(&analysis).len(), 1);
}

#[test]
fn a_draft_with_no_version_is_1_1() {
    assert_eq!(read(&ROOTED.replace("!1, i32 2}", "!1}")).container(), read(ROOTED).container());
}

#[test]
fn padded_types_state_their_offsets() {
    let expected = [("density", 0), ("bands", 16), ("bands[0].field0", 16), ("fog::steps", 40)];
    assert_eq!(offsets(&read(PADDED), 0), expected.map(|(path, offset)| (path.to_owned(), Some(offset))));
    assert_eq!(errors(&read(PADDED)), []);
}

#[test]
fn types_alone_and_explicit_layouts_show() {
    let alone = read("%Sky = type <{ half, target(\"dx.Padding\", 14), <4 x float> }>");
    assert_eq!(offsets(&alone, 0)[1].1, Some(16));
    let explicit =
        read("@Sun.cb = global target(\"dx.CBuffer\", target(\"dx.Layout\", {float, [2 x i32]}, 52, 8, 32)) poison");
    assert_eq!(offsets(&explicit, 0), [("field0".into(), Some(8)), ("field1".into(), Some(32))]);
    assert_eq!(explicit.interface().buffers[0].padded_size(), Some(64));
}

#[test]
fn clangs_ir_reads_back_with_the_offsets_of_the_source() {
    let scene = read(SCENE);
    let ir = scene.clang_ir(&mut Default::default()).unwrap().text;
    assert!(ir.contains(r#"%__cblayout_Scene = type <{ <2 x float>, target("dx.Padding", 8), <3 x float>,"#), "{ir}");
    let back = read(&ir);
    assert_eq!(errors(&back), []);
    for buffer in 0..2 {
        let numbers = |analysis| offsets(analysis, buffer).into_iter().map(|(_, offset)| offset).collect::<Vec<_>>();
        assert_eq!(numbers(&back), numbers(&scene));
    }
}
