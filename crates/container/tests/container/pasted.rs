use dxlens_base::Diagnostics;
use dxlens_container::{FourCc, pasted};

use crate::fixtures::*;

/// Has a run of equal lines, and last lines whose characters read as hex digits.
fn sample() -> Vec<u8> {
    container(vec![(FourCc::PRIV, [&[0; 68][..], b"-abcdef0 12  345", b"cafe"].concat())])
}

fn hex(bytes: &[u8], group: usize) -> String {
    bytes
        .chunks(group)
        .map(|group| group.iter().map(|byte| format!("{byte:02x}")).collect::<String>())
        .collect::<Vec<_>>()
        .join(" ")
}

fn characters(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| if (32..127).contains(&byte) { char::from(byte) } else { '.' }).collect()
}

fn dump(line: impl Fn(usize, &[u8]) -> String) -> String {
    sample().chunks(16).enumerate().map(|(index, bytes)| line(index * 16, bytes) + "\r\n").collect()
}

fn xxd() -> String {
    dump(|at, bytes| format!("{at:08x}: {:39}  {}", hex(bytes, 2), characters(bytes)))
}

fn items(item: impl Fn(u8) -> String) -> String {
    dump(|_, bytes| bytes.iter().map(|&byte| item(byte) + ", ").collect())
}

#[test]
fn dumps_and_arrays_give_their_bytes() {
    let canonical = dump(|at, bytes| match at {
        64 | 80 | 96 => if at == 64 { "*" } else { "" }.to_owned(),
        _ => format!(
            "{at:08x}  {:23}  {:23}  |{}|",
            hex(&bytes[..bytes.len().min(8)], 1),
            hex(bytes.get(8..).unwrap_or(&[]), 1),
            characters(bytes)
        ),
    });
    let swapped = |bytes: &[u8]| bytes.chunks(2).flat_map(|pair| [pair[1], pair[0]]).collect::<Vec<_>>();
    let dwords: String =
        sample().chunks(4).map(|word| format!("{:#010x}u,", u32::from_le_bytes(word.try_into().unwrap()))).collect();
    let texts = [
        hex(&sample(), usize::MAX),
        hex(&sample(), 1).to_uppercase(),
        format!("$ xxd shader.dxo\n{}", xxd()),
        format!("{canonical}{:08x}\n", sample().len()),
        dump(|at, bytes| format!("{at:07o} {}", hex(&swapped(bytes), 2))),
        dump(|at, bytes| format!("0x{:016X}  {}", at + 0x7FF0_0000, hex(bytes, 1))),
        format!(
            "#if 0\n%T = type {{ [68 x i8] }}\n#endif\nconst unsigned char g_main[] = {{\n{}}};",
            items(|byte| format!("{byte:#04x}"))
        ),
        format!("const BYTE g_main[] =\n{{ // first\n{}}};", items(|byte| format!("{byte:3}"))),
        format!("static SHADER: [u8; 132] = [{}];", items(|byte| format!("{byte}_u8"))),
        format!("unsigned char a[] = {{\n{}}};\nunsigned a_len = 132;", items(|byte| format!("{byte:#04x}"))),
        format!("const uint32_t code[] = {{ {dwords} }};"),
        items(|byte| (byte as i8).to_string()),
    ];
    for text in texts {
        let mut diagnostics = Diagnostics::default();
        assert!(pasted::looks_like(&text), "{text}");
        assert_eq!((pasted::parse(&text, &mut diagnostics), &diagnostics[..]), (sample(), &[][..]), "{text}");
    }
}

#[test]
fn shader_source_is_no_dump() {
    for text in [
        "",
        "float4 face;",
        "static const uint magic[4] = { 68, 88, 66, 67 };",
        "@a = constant [68 x i8] zeroinitializer",
    ] {
        assert!(!pasted::looks_like(text), "{text}");
    }
}

#[test]
fn a_lost_line_or_a_bad_item_is_an_error_at_its_place() {
    let lost: String = xxd().split_inclusive('\n').filter(|line| !line.starts_with("00000020")).collect();
    for (text, place, kept) in
        [(lost.as_str(), "00000030", 32), ("{ 68, 88, 66, 67, 300, 1 }", "300", 4), ("44 58 42 43 0g", "0g", 4)]
    {
        let mut diagnostics = Diagnostics::default();
        assert_eq!(pasted::parse(text, &mut diagnostics).len(), kept);
        assert_eq!(&text[diagnostics[0].place.span().range()], place);
    }
}
