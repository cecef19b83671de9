use dxlens_dxil::metadata::{FaultKind, Subobject, SubobjectKind};
use dxlens_dxil::{DxilMetadata, ShaderFlags, emit};
use dxlens_spec::{ShaderKind, Version};

use crate::*;

#[test]
fn what_is_read_is_written_back_as_dxc_writes_it() {
    for fixture in [PIXEL, HULL, LIBRARY] {
        let programs = open(&Container::read(fixture.container), &mut Diagnostics::default());
        for Shader { mut module, metadata, .. } in [programs.code.unwrap(), programs.reflection.unwrap()] {
            let before = dxlens_ir::print(&module);
            assert_eq!(metadata.faults, []);
            metadata.write(&mut module);
            assert_eq!(dxlens_ir::print(&module), before);
        }
    }
}

#[test]
fn a_library_has_its_entry_points_with_their_properties() {
    let metadata = parse(LIBRARY.listing).metadata;
    let [hit, node] = &metadata.entries[..] else { panic!() };
    assert_eq!((hit.stage, hit.payload_size, hit.attribute_size), (ShaderKind::ClosestHit, 4, 8));
    assert_eq!((node.threads, node.work.max_dispatch_grid), ([8, 1, 1], [4, 1, 1]));
    assert_eq!((node.work.inputs[0].record.size, node.work.outputs[0].target.name.as_str()), (12, "next"));
}

#[test]
fn subobjects_survive_writing_and_reading() {
    let Shader { mut module, mut metadata, .. } = parse(LIBRARY.listing);
    metadata.subobjects = dxlens_dxil::Extras::carried_from(&Container::read(LIBRARY.container)).subobjects;
    let kind = SubobjectKind::ShaderConfig { max_payload_size: 16, max_attribute_size: 8 };
    metadata.subobjects.push(Subobject { name: "sizes".to_owned(), kind });
    metadata.write(&mut module);
    assert_eq!((DxilMetadata::read(&module).subobjects, metadata.subobjects.len()), (metadata.subobjects.clone(), 5));
}

#[test]
fn emitting_derives_the_flags_masks_and_dependences_that_dxc_does() {
    let Shader { mut module, metadata: stated, .. } = parse(PIXEL.listing);
    let mut bare = DxilMetadata { flags: ShaderFlags::ResMayNotAlias, view_id_state: vec![], ..stated.clone() };
    bare.entries[0].signatures.iter_mut().flatten().for_each(|element| element.usage_mask = 0);
    emit(&mut module, &mut bare);
    assert_eq!(bare, stated);
}

#[test]
fn faults_say_what_is_wrong_and_where() {
    use FaultKind::{Malformed, Unrecognised};
    let cases = [
        ("!{i32 1, i32 24}", "!{i32 1, !\"wide\"}", Malformed, "!\"wide\"", "the stride in bytes must be an integer"),
        ("!{i32 1, i32 24}", "!{i32 7, i32 24}", Unrecognised, "i32 7", "the tag 7 has no meaning in this list"),
        ("!{!5, null, !10, !12}", "!{!5, null}", Malformed, "!{!5, null}", "the resources must have 4 operands, not 2"),
        ("\"ps\", i32 6", "\"ps\", i32 5", Malformed, "i32 5, i32 6}", "there is no shader model ps_5_6"),
    ];
    for (from, to, kind, place, message) in cases {
        let text = PIXEL.edited(from, to);
        let metadata = parse(&text).metadata;
        let [fault] = &metadata.faults[..] else { panic!("{:?}", metadata.faults) };
        assert_eq!((fault.kind, fault.message.as_str()), (kind, message));
        assert!(text[fault.span.range()].ends_with(place), "{}", &text[fault.span.range()]);
        assert_eq!(metadata.entries[0].name, "main");
    }
}

#[test]
fn a_listing_without_a_validator_version_gets_the_newest() {
    let shader = parse(&PIXEL.edited("!dx.valver = !{!2}", ""));
    assert_eq!(DxilMetadata::read(&shader.module).validator(), Version::LATEST_VALIDATOR);
}
