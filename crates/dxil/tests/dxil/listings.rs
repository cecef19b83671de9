use dxlens_base::Sink;
use dxlens_dxil::{explain, listing};

use crate::*;

#[test]
fn containers_list_as_in_dxc() {
    for fixture in ALL {
        assert_eq!(list(fixture.container).trim_end(), fixture.listing.trim_end());
    }
}

#[test]
fn a_row_of_the_binding_table_links_to_its_record() {
    let mut out = Sink::new(true);
    listing::of_shader(&parse(PIXEL.listing), &mut out);
    let listed = out.finish();
    let link = listed.link_at(listed.text.find("t4,space2").unwrap() as u32).unwrap();
    assert!(PIXEL.listing[link.target.range()].contains("StructuredBuffer<Spark>"));
}

fn hover(before: &str) -> Option<String> {
    let offset = PIXEL.listing.find(before).unwrap() + before.len();
    explain(&parse(PIXEL.listing).module, offset as u32).map(|explanation| explanation.text)
}

#[test]
fn hovering_explains_calls_and_operands() {
    let sample = hover("@dx.op.sample.f32(i32 6").unwrap();
    assert!(sample.starts_with("Sample (opcode 60): samples a texture") && sample.contains("later, in pixel, compute"));
    assert!(hover("@dx.op.loadInput.f32(i32 4, i32 2").unwrap().contains("\ninputSigId = 2 (FADE0)\n"));
    assert!(sample.contains("\nsrv = t0 and up, space0\n") && sample.contains("\ncoord2 = unused\n"), "{sample}");
    assert_eq!(hover("i32 4, i32 1, i32 1").unwrap(), "the kind of resource: StructuredBuffer");
    assert_eq!(hover("!{i32 0, i64 2").unwrap(), "the shader flags: Doubles | RawAndStructuredBuffers");
    assert_eq!(hover("!7 = !{i32").unwrap(), "a tag: the next operand is the stride in bytes");
    assert_eq!(hover("target tri"), None);
}
