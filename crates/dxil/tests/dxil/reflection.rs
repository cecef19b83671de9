use dxlens_base::Links;
use dxlens_container::{FourCc, Writer};
use dxlens_dxil::interface;
use dxlens_reflect::{Interface, layout};
use dxlens_spec::{FeatureFlags, Version};

use crate::*;

fn reflect(bytes: &[u8]) -> Interface {
    let (container, mut diagnostics) = (Container::read(bytes), Diagnostics::default());
    let interface = interface::of_container(
        dxlens_container::interface(&container),
        &open(&container, &mut diagnostics),
        &mut diagnostics,
    );
    assert_eq!(diagnostics.first(), None);
    interface
}

fn layouts(interface: &Interface) -> Vec<String> {
    let describe = |entry: layout::Entry| format!("{} {} @{}", entry.member.ty, entry.path, entry.offset.unwrap());
    interface.buffers.iter().flat_map(layout::entries).map(describe).collect()
}

fn bindings(interface: &Interface) -> Vec<String> {
    interface.resources.iter().map(|resource| resource.describe()).collect()
}

#[test]
fn a_container_has_layouts_bindings_signatures_and_its_root_signature() {
    let interface = reflect(PIXEL.container);
    let members: Vec<_> = interface.buffers[0].members.iter().map(|member| (member.offset, member.size)).collect();
    assert_eq!(members, [(Some(0), Some(4)), (Some(16), Some(92)), (Some(112), Some(8))]);
    assert_eq!((interface.buffers[1].size, interface.buffers[1].fields()[1].offset), (Some(24), Some(16)));
    let expected = ["Scene (b1, space0)", "smooth (s0, space0)", "sparks (t4, space2)", "maps (t0 and up, space0)"];
    assert_eq!(bindings(&interface), expected);
    assert_eq!(interface.entries[0].signatures.output[1].location, None);
    assert_eq!(interface.features, Some(FeatureFlags::Doubles));
    assert_eq!(interface.root_signature.unwrap().parameters.len(), 3);
}

#[test]
fn a_library_has_its_functions_by_their_names_in_hlsl() {
    let interface = reflect(LIBRARY.container);
    assert_eq!(interface.entries.iter().map(|entry| &entry.name[..]).collect::<Vec<_>>(), ["hit", "spread"]);
    assert_eq!(
        interface.named_root_signatures.iter().map(|named| &named.name[..]).collect::<Vec<_>>(),
        ["shared_root"]
    );
    assert_eq!(reflect(HULL.container).validator_version, Some(Version::new(1, 4)));
}

#[test]
fn a_stripped_container_has_registers_and_sizes_but_no_names() {
    let mut writer = Writer::default();
    for part in Container::read(PIXEL.container).parts.iter().filter(|part| part.name != FourCc::STAT) {
        writer.add(part.name, part.data.to_vec());
    }
    let interface = reflect(&writer.finish(&mut Links::default()));
    assert_eq!(bindings(&interface)[2], "t4, space2");
    assert_eq!((interface.buffers[0].size, interface.buffers[0].members.len()), (Some(120), 0));
}

#[test]
fn a_listings_comments_give_what_its_container_does() {
    let compiled = reflect(PIXEL.container);
    for text in [PIXEL.listing.to_owned(), PIXEL.listing.replace('\n', "\r\n")] {
        let pasted = interface::of_shader(&parse(&text), Some(&text), &mut Diagnostics::default());
        assert_eq!((layouts(&pasted), bindings(&pasted)), (layouts(&compiled), bindings(&compiled)));
        assert!(text[pasted.buffers[0].members[2].span.range()].starts_with("uint2 mode;"));
    }
}

#[test]
fn the_metadata_decides_a_register_and_not_the_comment() {
    let text = PIXEL.edited("i32 2, i32 4, i32 1, i32 12", "i32 3, i32 9, i32 1, i32 12");
    let pasted = interface::of_shader(&parse(&text), Some(&text), &mut Diagnostics::default());
    assert_eq!(bindings(&pasted)[2], "sparks (t9, space3)");
}
