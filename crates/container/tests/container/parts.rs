use dxlens_base::{BitRange, Links};
use dxlens_container::psv::{Places, Psv};
use dxlens_container::rdat::{self, Library};
use dxlens_container::root_signature::{self, SamplersOffset};
use dxlens_container::signature::Signature;
use dxlens_container::*;
use dxlens_reflect::root::to_hlsl;
use dxlens_spec::{RootVersion, SemanticKind, ShaderKind, SigPoint};

use crate::fixtures::*;

fn hex(digest: [u8; 16]) -> String {
    format!("{:032x}", u128::from_be_bytes(digest))
}

#[test]
fn digests_are_right_on_each_side_of_a_block_boundary() {
    let known = [
        (32, "ce63003f9f5ae54646345504bf0c983f"),
        (75, "56818cd0c784ab87fef2b9e7c849bafc"),
        (76, "b7b64c888260d4ad3b05d6a4cff59548"),
        (83, "eb9bac9be189800d2c62bc242925b08d"),
        (84, "c354648137590a9c5d4d067decb75cdf"),
        (200, "6a1c8c25fb6fa4ee344030d696bcb8ee"),
    ];
    for (len, expected) in known {
        let bytes = patched(&(0..len).collect::<Vec<u8>>(), 24, len.into());
        assert_eq!(hex(digest(&bytes)), expected, "{len} bytes");
    }
    assert_eq!(hex(md5(b"abc")), "900150983cd24fb0d6963f7d28e17f72");
    assert_eq!(hex(md5(&[b'a'; 56])), "3b0c8ac703f828b04c6c197006d17218");
}

#[test]
fn the_digest_state_tells_why_a_container_loads_or_not() {
    let mut bytes = shader();
    assert_eq!(DigestState::of(&bytes), DigestState::Valid);
    *bytes.last_mut().unwrap() ^= 1;
    assert_eq!(DigestState::of(&bytes).diagnostic().unwrap().rule.name, "Container.WrongDigest");
    for (fill, state) in [(0, DigestState::Unsigned), (1, DigestState::Bypass), (2, DigestState::PreviewBypass)] {
        bytes[4..20].fill(fill);
        assert_eq!(DigestState::of(&bytes), state);
    }
}

#[test]
fn a_root_signature_is_laid_out_as_dxc_does() {
    let table = "DescriptorTable(UAV(u2, space = 3, numDescriptors = 4, offset = 5))";
    let write = |version, offset| root_signature::write(&root(table, version), offset, &mut Links::default());
    assert_eq!(
        write(RootVersion::V1_0, SamplersOffset::End),
        words(&[1, 1, 24, 0, 64, 0, 0, 0, 36, 1, 44, 1, 4, 2, 3, 5])
    );
    assert_eq!(
        write(RootVersion::V1_1, SamplersOffset::Zero),
        words(&[2, 1, 24, 0, 0, 0, 0, 0, 36, 1, 44, 1, 4, 2, 3, 0, 5])
    );
}

#[test]
fn a_root_signature_reads_back_in_each_version_and_links_to_its_text() {
    for version in RootVersion::all() {
        let (model, mut links) = (root(ROOT, version), Links::recording());
        let data = root_signature::write(&model, SamplersOffset::End, &mut links);
        assert_eq!(to_hlsl(&root_signature::read(&data).unwrap()), to_hlsl(&model));
        let tree = FieldTree::of_part(FourCc::RTS0, &data, None);
        let register = tree[tree.find("RTS0.Parameters[2].Table.Ranges[0].BaseShaderRegister").unwrap()].bits;
        assert_eq!(&ROOT[links.at_bits(register).unwrap().span.range()], "t3");
    }
}

#[test]
fn the_writer_moves_links_with_their_part() {
    let (mut part, mut whole, mut writer) = (Links::recording(), Links::recording(), Writer::default());
    part.add(BitRange::bytes(4, 4), dxlens_base::Span::new(1, 2));
    writer.add(FourCc::SFI0, vec![0; 8]);
    writer.add_linked(FourCc::PRIV, vec![0; 8], part);
    writer.finish(&mut whole);
    assert_eq!(whole.all()[0].bits, BitRange::bytes(32 + 8 + 16 + 8 + 4, 4));
}

#[test]
fn signatures_follow_the_validator() {
    let rows = |minor| {
        let data = isg1(&varyings(), SigPoint::VSOut, minor);
        let rows = Signature::read(&data, FourCc::OSG1).unwrap().rows;
        (
            data.len(),
            rows.iter()
                .map(|(name, row)| format!("{name}{} {} {}", row.index, row.name_offset, row.exclusive_mask))
                .collect::<Vec<_>>(),
        )
    };
    assert_eq!(
        rows(4),
        (134, vec!["SV_Position0 113 240".into(), "TEXCOORD0 104 252".into(), "TEXCOORD1 125 243".into()])
    );
    assert_eq!(rows(7), (128, vec!["SV_Position0 113 0".into(), "TEXCOORD0 104 12".into(), "TEXCOORD1 104 3".into()]));
}

#[test]
fn psv_reads_back_in_each_version() {
    let versions = [(1, 0), (1, 1), (1, 5), (1, 6), (1, 8), (1, 9), (1, 10), (0, 0)].map(Psv::version_for);
    assert_eq!(versions, [0, 1, 1, 2, 3, 3, 4, 4]);
    assert_eq!(Psv::read(&hull_psv().write(), None).unwrap(), hull_psv());
    for version in 0..=Psv::LATEST_VERSION {
        let data = Psv { version, ..hull_psv() }.write();
        let read = Psv::read(&data, Some(3)).unwrap();
        assert_eq!((read.version, read.info.output_control_points, read.write()), (version, 4, data.clone()));
        assert_eq!(Places::read(&data, Some(3)).unwrap().end, data.len());
    }
}

#[test]
fn a_library_reads_back_and_older_validators_get_less() {
    let read = |validator| Library::read(&library_model().write(validator, false)).unwrap();
    assert_eq!(read((1, 8)), library_model());
    assert_eq!((read((1, 7)).functions[1].node.clone(), read((1, 7)).subobjects.len()), (None, 6));
    assert!(read((1, 3)).subobjects.is_empty());
}

#[test]
fn only_experimental_validators_get_the_tables_of_graphics_stages() {
    let mut model = library_model();
    let position = rdat::Element {
        name: "SV_Position".into(),
        indices: vec![0],
        packing: psv::Packing { columns: 4, allocated: true, semantic_kind: 3, ..Default::default() },
        usage_mask: 15,
    };
    model.functions[0].kind = 1;
    model.functions[0].stage =
        Some(rdat::StageInfo { elements: [vec![], vec![position], vec![]], ..Default::default() });
    let flags = |validator| {
        field(&container(vec![(FourCc::RDAT, model.write(validator, false))]), "RDAT.Tables[2].Records[0].ShaderFlags")
    };
    assert_eq!([flags((1, 9)), flags((0, 0))], ["0x0 (none)", "0x2 (OutputPositionPresent)"]);
}

#[test]
fn embedded_sources_read_back_compressed_or_not() {
    let plain = source_info().write();
    assert_eq!(SourceInfo::read(&plain).unwrap(), source_info());
    let tree = FieldTree::of_part(FourCc::SRCI, &plain, None);
    let place = |path| tree[tree.find(path).unwrap()].bits.byte_range();
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&plain[place("SRCI.Sections[1].Entries")], 0);
    let (section, size) = (place("SRCI.Sections[1]"), packed.len() as u32);
    let header = words(&[28 + size, 0, 0, 1 << 16, size, 28, 1]);
    let compressed = [&plain[..section.start], &header, &packed, &plain[section.end..]].concat();
    assert_eq!(SourceInfo::read(&compressed).unwrap(), source_info());
}

#[test]
fn a_stripped_shader_shows_what_it_still_has() {
    let interface = interface(&Container::read(&shader()));
    let entry = interface.entry().unwrap();
    assert_eq!(
        (entry.name.as_str(), entry.stage, entry.output_control_points, entry.threads),
        ("patches", ShaderKind::Hull, Some(4), None)
    );
    let inputs: Vec<_> =
        entry.signatures.input.iter().map(|element| (element.kind, element.mask(), element.interpolation.0)).collect();
    assert_eq!(
        inputs,
        [(SemanticKind::Position, 15, 0), (SemanticKind::Arbitrary, 3, 2), (SemanticKind::Arbitrary, 12, 0)]
    );
    assert_eq!(
        interface.resources.iter().map(|resource| resource.binding.registers()).collect::<Vec<_>>(),
        ["b1", "u0"]
    );
    assert_eq!(interface.root_signature.unwrap().parameters.len(), 3);
}

#[test]
fn a_library_shows_its_entry_points_and_root_signatures() {
    let interface = interface(&Container::read(&library()));
    let entries: Vec<_> =
        interface.entries.iter().map(|entry| (entry.name.as_str(), entry.payload_size, entry.threads)).collect();
    assert_eq!(entries, [("miss", Some(16), None), ("spread", None, Some([8, 4, 1]))]);
    assert_eq!(interface.resources[0].describe(), "scene (t4, space0)");
    assert_eq!(interface.named_root_signatures[0].name, "s1");
}

#[test]
fn an_fxc_container_shows_its_layouts() {
    let interface = interface(&Container::read(&fxc()));
    let light = &interface.buffers[0].members[0];
    assert_eq!((light.name.as_str(), light.offset, light.used), ("light", Some(16), Some(true)));
    assert_eq!(light.ty.members()[0].ty.to_string(), "float3");
    assert_eq!(
        (interface.resources[0].describe(), interface.buffers[0].padded_size()),
        ("Frame (b3, space0)".into(), Some(32))
    );
    assert_eq!(interface.entries[0].signatures.output[0].kind, SemanticKind::Target);
}

#[test]
fn psv_of_a_size_between_versions_is_the_older_one_with_its_tail_kept() {
    let mut data = Psv { version: 0, ..hull_psv() }.write();
    data.splice(28..28, [9; 4]);
    let bytes = container(vec![
        (FourCc::PSV0, patched(&data, 0, 28)),
        (FourCc::DXIL, Program::new(3, (6, 0), (1, 0), &[]).write()),
    ]);
    assert_eq!(
        ["PSV0.Version", "PSV0.Unknown", "PSV0.Resources[0].LowerBound"].map(|path| field(&bytes, path)),
        ["0", "09090909", "1"]
    );
    assert_eq!(build(&print(&bytes, yaml::Dialect::Lossless)), bytes);
}

#[test]
fn fxc_code_gives_its_thread_counts() {
    let code = words(&[0x5_0050, 10, 0x0100_086A, 53, 3, 155, 0x0400_009B, 8, 4, 2]);
    let bytes = container(vec![(FourCc::SHEX, code)]);
    assert_eq!(interface(&Container::read(&bytes)).entries[0].threads, Some([8, 4, 2]));
}

#[test]
fn an_fxc_array_of_constant_buffers_has_the_layout_of_one() {
    let named_as_its_buffer = patched(&rdef(), 84, 156);
    let bytes = container(vec![(FourCc::RDEF, patched(&named_as_its_buffer, 116, 0x1_0001))]);
    assert_eq!(interface(&Container::read(&bytes)).buffers[0].fields()[0].name, "tint");
}
