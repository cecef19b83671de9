use dxlens_base::{Diagnostics, Links};
use dxlens_container::yaml::{self, Dialect};
use dxlens_container::*;

use crate::fixtures::*;

fn edited(bytes: &[u8], old: &str, new: &str) -> String {
    let text = print(bytes, Dialect::Lossless);
    assert!(text.contains(old), "no {old} in\n{text}");
    text.replacen(old, new, 1)
}

/// Each diagnostic's rule, and the text that it points at.
fn faults(text: &str) -> Vec<(&'static str, &str)> {
    try_build(text).1.iter().map(|diagnostic| (diagnostic.rule.name, &text[diagnostic.place.span().range()])).collect()
}

#[test]
fn llvm_21_prints_numbers_and_22_names() {
    let mut bytes = container(vec![(
        FourCc::RTS0,
        rts0("DescriptorTable(CBV(b1, numDescriptors = unbounded, flags = DATA_STATIC))"),
    )]);
    unsign(&mut bytes);
    let expected = include_str!("table.yaml").replace('\r', "").replace("0x0,\n", "0x0, \n");
    assert_eq!(print(&bytes, Dialect::Llvm21), expected);
    assert_eq!(print(&bytes, Dialect::Lossless), expected);
    let named = expected
        .replace("Type:   0", "Type:   DescriptorTable")
        .replace("ity: 0", "ity: All")
        .replace("Type:       2", "Type:       CBuffer");
    assert_eq!(print(&bytes, Dialect::Llvm22), named);
    assert_eq!([build(&expected), build(&named)], [bytes.clone(), bytes]);
}

#[test]
fn dxcs_parts_need_no_contents() {
    assert!(!print(&shader(), Dialect::Lossless).contains("Contents:"));
    assert_eq!(print(&library(), Dialect::Lossless).matches(" Contents:").count(), 2, "only SRCI and PRIV");
    for bytes in all() {
        assert_eq!(build(&print(&bytes, Dialect::Lossless)), bytes);
    }
}

#[test]
fn only_the_lossless_dialect_keeps_every_digit_and_part() {
    let (lossless, llvm) = (print(&shader(), Dialect::Lossless), print(&shader(), Dialect::Llvm22));
    assert!(lossless.contains("MipLODBias:      0.1234567\n") && lossless.contains("MaxLOD:          3.4028235e+38\n"));
    assert!(llvm.contains("MipLODBias:      0.123457\n") && llvm.contains("MaxLOD:          3.40282e+38\n"));
    assert!(lossless.contains("DebugName:") && !llvm.contains("DebugName:") && !llvm.contains("NameOffset"));
}

#[test]
fn names_are_laid_out_as_yaml2obj_does_unless_the_text_says_otherwise() {
    let bytes = build(&print(&shader(), Dialect::Llvm21));
    let data = Container::read(&bytes).part(FourCc::PSV0).unwrap().data;
    assert_eq!(&data[psv::Places::read(data, None).unwrap().strings], b"\0patches\0TEXCOORD\0\0\0");
}

#[test]
fn an_edit_takes_effect_and_moves_what_follows() {
    let cases = [
        (shader(), "Num32BitValues:  4", "Num32BitValues:  0x10", "RTS0.Parameters[0].Constants.Num32BitValues", "16"),
        (shader(), "EntryName:       patches", "EntryName: a_much_longer_name", "PSV0.EntryName", "a_much_longer_name"),
        (
            shader(),
            "Name:            SV_Position",
            "Name: SOMETHING_ELSE_ENTIRELY",
            "ISG1.Parameters[0].Name",
            "SOMETHING_ELSE_ENTIRELY",
        ),
        (shader(), "[ 0x0, 0x2, 0x4,", "[ 1, 2, 3, 4, 5, 6, 7,", "DXIL.DXILSize", "124"),
        (library(), "Name:            scene", "Name: world", "RDAT.Tables[1].Records[0].Name", "world"),
        (
            library(),
            "[ 8, 4, 1 ]\n            - AttribKind",
            "[ 2, 2, 2 ]\n            - AttribKind",
            "RDAT.Tables[7].Records[1].Values",
            "[2, 2, 2]",
        ),
        (library(), "sky.hlsl", "clouds/sky.hlsl", "SRCI.Sections[0].Files[0].Name", "clouds/sky.hlsl"),
        (fxc(), "BindPoint:       3", "BindPoint: 9", "RDEF.Resources[0].BindPoint", "9"),
        (fxc(), "Name:            tint", "Name: colour", "RDEF.Buffers[0].Variables[0].Type.Members[0].Name", "colour"),
    ];
    for (bytes, old, new, path, value) in cases {
        let (before, after) = (FieldTree::new(&bytes), build(&edited(&bytes, old, new)));
        assert_eq!(field(&after, path), value);
        let after = FieldTree::new(&after);
        assert_eq!(after.damage, []);
        assert!(diff(&before, &after).iter().all(|difference| difference.path[..4] == path[..4]), "{path}");
    }
}

#[test]
fn a_new_root_parameter_gives_the_bytes_that_dxc_would() {
    let new = "      Parameters:\n        - { ParameterType: UAV, ShaderVisibility: All, Descriptor: { ShaderRegister: 6, RegisterSpace: 0 } }\n";
    let mut bytes = build(&edited(&container(vec![(FourCc::RTS0, rts0("SRV(t1)"))]), "      Parameters:\n", new));
    sign(&mut bytes);
    assert_eq!(bytes, container(vec![(FourCc::RTS0, rts0("UAV(u6), SRV(t1)"))]));
}

#[test]
fn fields_are_laid_over_the_contents_of_an_irregular_container() {
    let mut bytes = shader();
    let reserved = offset(&bytes, "PSV0.SigInputElements[0]") + 15;
    bytes[reserved] = 0x77;
    bytes.extend(b"trailer");
    let built = build(&edited(&bytes, "LowerBound:      1", "LowerBound:      5"));
    assert_eq!(built, patched(&bytes, offset(&bytes, "PSV0.Resources[0].LowerBound"), 5));

    let text = edited(&bytes, "EntryName:       patches", "EntryName: a_much_longer_name");
    assert_eq!(faults(&text), [("Yaml.Contents", "Contents"); 2]);
    assert_eq!(field(&try_build(&text).0, "PSV0.EntryName"), "a_much_longer_name");
}

#[test]
fn sizes_offsets_and_the_header_may_be_left_out() {
    let bytes =
        build("Parts:\r\n- Name: RTS0 # é\r\n  RootSignature: {Version: 2}\r\n- {Name: PRIV, Contents: 0a0B}\r\n");
    let mut expected = container(vec![(FourCc::RTS0, rts0("")), (FourCc::PRIV, vec![10, 11])]);
    unsign(&mut expected);
    assert_eq!(bytes, expected);
}

#[test]
fn faults_are_named_at_their_place() {
    let fault = |old, new| {
        faults(&format!("# naïve\n{}", edited(&shader(), old, new)))
            .iter()
            .map(|(rule, at)| format!("{rule} {at}"))
            .collect::<Vec<_>>()
    };
    assert_eq!(fault("AddressU:", "AdressU:"), ["Yaml.Key AdressU:        1"]);
    assert_eq!(fault("UsesViewID:      1", "UsesViewID: 256"), ["Yaml.Value UsesViewID: 256"]);
    assert_eq!(fault("Type:            CBV", "Type: CVB"), ["Yaml.Value Type: CVB"]);
    assert_eq!(fault("      EntryName:       patches\n", ""), ["Yaml.Key PSVInfo"]);
    assert_eq!(fault("Minor:           0", "Minor: 0\n    Minor: 1"), ["Yaml.Key Minor: 1"]);
    assert_eq!(fault("0x2, 0x4,", "0x2, 0x400,")[0], "Yaml.Value 0x400");
    assert_eq!(fault("Size:            8", "Size: 4000000000"), ["Input.Limit Header"]);
    assert_eq!(fault("0xEE ]", "0xEE ]\n      Spare: é"), ["Yaml.Key Spare: é"]);
    assert_eq!(faults(&"- ".repeat(5000))[0].0, "Input.Limit");
}

#[test]
fn text_that_breaks_off_still_gives_the_parts_before_it() {
    let (bytes, diagnostics) = try_build(&edited(&shader(), "  - Name:            STAT", "  - Name: [STAT"));
    assert_eq!(diagnostics[0].rule.name, "Yaml.Syntax");
    assert_eq!(field(&bytes, "RTS0.Samplers[0].ShaderRegister"), "5");
}

#[test]
fn lines_and_bits_lead_to_each_other() {
    let tree = FieldTree::new(&shader());
    let printed = yaml::print(&tree, Dialect::Lossless, true);
    let text = &printed.text.text;
    let bits = tree[tree.find("RTS0.Parameters[2].ShaderVisibility").unwrap()].bits;
    let line = text.find("ShaderVisibility: 5").unwrap();
    assert_eq!(printed.text.link_at(line as u32).unwrap().target, bits);
    assert!(
        printed.hints.contains(&yaml::Hint { offset: line as u32 + 19, text: "Pixel".into() })
            && !text.contains("Pixel")
    );
    assert!(text[printed.parts[4] as usize..].starts_with("  - Name:            RTS0"));

    let mut links = Links::recording();
    yaml::build(text, &mut links, &mut Diagnostics::default());
    assert_eq!(&text[links.at_bits(bits).unwrap().span.range()], "ShaderVisibility: 5");
    assert!(yaml::looks_like(&format!("# note\n\n{text}")) && !yaml::looks_like("struct Header { int a; };"));
}

#[test]
fn a_flood_of_values_is_refused() {
    assert_eq!(faults(&format!("Parts: [{}]", "1,".repeat(2_000_001)))[0], ("Input.Limit", ","));
}

#[test]
fn runtime_data_with_records_and_no_strings_reads_back() {
    // One function table, whose one record is the offset of a name.
    let bytes = container(vec![(FourCc::RDAT, words(&[0x10, 1, 12, 4, 12, 1, 4, 0]))]);
    assert_eq!(build(&print(&bytes, Dialect::Lossless)), bytes);
}
