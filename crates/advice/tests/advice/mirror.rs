use crate::{reflect, rule_names};
use dxlens_advice::{Language, mirror};
use dxlens_base::Diagnostics;
use dxlens_reflect::Buffer;

/// The Rust mirror of `scene.hlsl`, whose own checks run when this file compiles.
pub mod scene {
    include!("mirrors/scene.rs");
}

fn mirrored(buffers: &[Buffer], language: Language) -> (String, Vec<&'static str>) {
    let mut diagnostics = Diagnostics::default();
    (mirror(buffers, language, &mut diagnostics), rule_names(&diagnostics))
}

#[test]
fn each_language_gives_its_file() {
    let buffers = reflect("", include_str!("mirrors/scene.hlsl")).buffers;
    let files = [include_str!("mirrors/scene.h"), include_str!("mirrors/scene.rs"), include_str!("mirrors/scene.cs")];
    for (language, file) in Language::ALL.into_iter().zip(files) {
        assert_eq!(mirrored(&buffers, language), (file.replace('\r', ""), vec![]));
    }
}

#[test]
fn array_elements_and_bit_fields_land_where_the_shader_reads_them() {
    let mut scene = scene::Scene::ZERO;
    let offset_of = |field: *const f32, scene: &scene::Scene| field as usize - std::ptr::from_ref(scene) as usize;
    assert_eq!([0, 1, 2].map(|index| offset_of(&scene.weights[index], &scene)), [0, 16, 32]);
    assert_eq!([offset_of(&scene.r#type[0], &scene), offset_of(&scene.near, &scene)], [36, 60]);
    scene.flags.set_bias(-2);
    scene.flags.set_lit(1);
    assert_eq!((scene.flags.bits0, scene.flags.get_bias(), scene.flags.get_lit()), (0b11_1101, -2, 1));
}

#[test]
fn a_name_cannot_become_code() {
    let mut buffers = reflect("", "struct S { float x; }; cbuffer C { S a; float b; float c; };").buffers;
    buffers[0].name = "1 */\n#error".into();
    (buffers[0].members[1].name, buffers[0].members[2].name) = ("x;\n#error".into(), "x;\n\"error".into());
    buffers[0].members[0].ty = dxlens_reflect::Type::Unknown("\n#error\\".into());
    for language in Language::ALL {
        let (text, _) = mirrored(&buffers, language);
        assert!(!text.contains("\n#error") && !text.contains('\\') && text.contains("x___error_2"), "{text}");
    }
}

#[test]
fn what_cannot_be_mirrored_is_reported() {
    let overlapping = reflect("", "cbuffer C { float a : packoffset(c0); int b : packoffset(c0); };").buffers;
    assert_eq!(mirrored(&overlapping, Language::Cpp).1, ["Mirror.Overlap"]);
    let (text, rules) = mirrored(&[Buffer { name: "Lost".into(), ..Buffer::default() }], Language::Rust);
    assert_eq!((&*text, rules), ("", vec!["Mirror.UnknownLayout"]));
}
