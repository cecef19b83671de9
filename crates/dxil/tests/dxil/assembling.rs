use dxlens_base::{BitRange, Links};
use dxlens_container::{FourCc, Writer};
use dxlens_dxil::{Extras, assemble};

use crate::*;

fn part(bytes: &[u8], name: FourCc) -> Option<&[u8]> {
    Container::read(bytes).part(name).map(|part| part.data)
}

fn reassembled(fixture: Fixture, text: &str) -> (Vec<u8>, Vec<String>) {
    let (shader, extras) = (parse(text), Extras::carried_from(&Container::read(fixture.container)));
    (assemble(&shader, &extras, &mut Links::default()), extras.lost(&shader))
}

fn read_part(bytes: &[u8], name: FourCc) -> Shader {
    Shader::from_part(&Container::read(bytes), name, &mut Diagnostics::default()).unwrap()
}

#[test]
fn an_unchanged_listing_gives_dxcs_parts_in_dxcs_order() {
    let names = |bytes| Container::read(bytes).parts.iter().map(|part| part.name).collect::<Vec<_>>();
    let own = [FourCc::DXIL, FourCc::ILDB, FourCc::STAT, FourCc::HASH, FourCc::ILDN];
    for fixture in ALL {
        let (ours, _) = reassembled(fixture, fixture.listing);
        assert_eq!(
            Container::read(&ours).parts.iter().map(|part| part.name).collect::<Vec<_>>(),
            names(fixture.container)
        );
        for name in names(fixture.container).into_iter().filter(|name| !own.contains(name)) {
            assert_eq!(part(&ours, name), part(fixture.container, name), "{name}");
        }
        let counters = |bytes| read_part(bytes, FourCc::STAT).metadata.counters;
        assert_eq!(counters(&ours), counters(fixture.container));
    }
}

#[test]
fn what_is_assembled_lists_as_it_was_written() {
    let without_hashes = |text: &str| -> Vec<String> {
        text.trim_end().lines().filter(|line| !line.starts_with("; shader ")).map(str::to_owned).collect()
    };
    for fixture in ALL {
        assert_eq!(without_hashes(&list(&reassembled(fixture, fixture.listing).0)), without_hashes(fixture.listing));
    }
}

#[test]
fn debug_information_is_in_ildb_only() {
    let (bytes, lost) = reassembled(DEBUG, DEBUG.listing);
    let text = |name| dxlens_ir::print(&read_part(&bytes, name).module);
    for sign in ["!dbg", "llvm.dbg.value", "dx.source.contents", "Dwarf Version"] {
        assert!(text(FourCc::ILDB).contains(sign) && !text(FourCc::DXIL).contains(sign), "{sign}");
    }
    assert!(matches!(&lost[..], [only] if only.contains("ILDN")));
}

#[test]
fn reflection_is_kept_until_a_binding_changes() {
    let (bytes, lost) = reassembled(PIXEL, &PIXEL.edited("float 1.000000e+00", "float 2.000000e+00"));
    assert!(lost.is_empty() && list(&bytes).contains("float3 tint;"));
    let (bytes, lost) = reassembled(PIXEL, &PIXEL.edited("i32 2, i32 4, i32 1, i32 12", "i32 2, i32 5, i32 1, i32 12"));
    assert!(matches!(&lost[..], [only] if only.contains("STAT")));
    assert!(list(&bytes).contains("t5,space2") && !list(&bytes).contains("float3 tint;"));
}

#[test]
fn private_data_stays_last_and_a_change_of_kind_names_its_losses() {
    let mut writer = Writer::default();
    Container::read(PIXEL.container).parts.iter().for_each(|part| writer.add(part.name, part.data.to_vec()));
    writer.add(FourCc::PRIV, b"odd".to_vec());
    let extras = Extras::carried_from(&Container::read(&writer.finish(&mut Links::default())));
    let library = parse(LIBRARY.listing);
    assert!(assemble(&library, &extras, &mut Links::default()).ends_with(b"PRIV\x03\0\0\0odd"));
    assert!(extras.lost(&library)[0].contains("RTS0"));
}

#[test]
fn a_root_signature_in_metadata_moves_to_its_part() {
    let root_signature = part(PIXEL.container, FourCc::RTS0).unwrap();
    let escaped: String = root_signature.iter().map(|byte| format!("\\{byte:02X}")).collect();
    let text = format!(
        "{}!dx.rootSignature = !{{!90}}\n!90 = !{{[{} x i8] c\"{escaped}\"}}",
        PIXEL.listing,
        root_signature.len()
    );
    let bytes = assemble(&parse(&text), &Extras::default(), &mut Links::default());
    assert_eq!(part(&bytes, FourCc::RTS0), Some(root_signature));
    assert!(!list(&bytes).contains("dx.rootSignature"));
}

#[test]
fn a_resource_in_psv0_links_to_its_record() {
    let mut links = Links::recording();
    let bytes = assemble(&parse(PIXEL.listing), &Extras::default(), &mut links);
    let structured_srv = [5u32, 2, 4, 4].map(u32::to_le_bytes).concat();
    let at = bytes.windows(16).position(|window| window == structured_srv).unwrap();
    let link = links.at_bits(BitRange::bytes(at, 16)).unwrap();
    assert!(PIXEL.listing[link.span.range()].contains("StructuredBuffer<Spark>"));
}

#[test]
fn an_old_validator_gets_a_hash_only_on_request() {
    for always_hash in [false, true] {
        let bytes = assemble(&parse(HULL.listing), &Extras { always_hash, ..Extras::default() }, &mut Links::default());
        assert_eq!(part(&bytes, FourCc::HASH).is_some(), always_hash);
    }
}
