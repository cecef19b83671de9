//! What is written reads back the same.

use dxlens_base::Links;
use dxlens_bitcode::{bits_of, write};
use dxlens_ir::print;
use proptest::prelude::*;

use crate::{FIXTURES, assemble, parse, read, seeded};

#[track_caller]
fn assert_round_trip(text: &str) {
    let (module, diagnostics) = read(&assemble(text));
    assert_eq!(&diagnostics[..], &[]);
    assert_eq!(print(&module), print(&parse(text)));
}

#[test]
fn fixtures_read_back() {
    FIXTURES.into_iter().chain([""]).for_each(assert_round_trip);
}

#[test]
fn the_deepest_nesting_reads_back() {
    assert_round_trip(&format!("@a = global {}i8{} undef", "[1 x ".repeat(256), "]".repeat(256)));
    assert_round_trip(&format!("@a = global i8 {}1{}", "add (i8 ".repeat(256), ", i8 1)".repeat(256)));
}

#[test]
fn the_writer_and_the_reader_agree_on_an_instructions_bits() {
    let (text, mut links) = (FIXTURES[0], Links::recording());
    let (module, _) = read(&write(&parse(text), &mut links));
    let body = &module[module.find_function("shared").unwrap()].body;
    let bits = bits_of(body[body.insts().nth(1).unwrap()].span).unwrap();
    let link = links.at_bits(bits).unwrap();
    assert_eq!((link.bits, &text[link.span.range()]), (bits, "%sum = sub i16 %made, %\"x y\""));
}

/// A type, and a constant of it.
fn constant() -> impl Strategy<Value = (String, String)> {
    let leaf = prop_oneof![
        (2..70u32, any::<i64>(), 0..64u32)
            .prop_map(|(bits, value, shift)| (format!("i{bits}"), (value >> shift).to_string())),
        any::<u8>().prop_map(|value| ("i8".into(), value.to_string())),
        any::<u64>().prop_map(|bits| ("double".into(), format!("0x{bits:X}"))),
        any::<u16>().prop_map(|bits| ("half".into(), format!("0xH{bits:04X}"))),
        prop::sample::select(&["null", "undef", "@node"][..]).prop_map(|value| ("%node*".into(), value.into())),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        let array = (inner.clone(), 1..4usize).prop_map(|((ty, value), len)| {
            (
                format!("[{} x {ty}]", len + 1),
                format!("[{}{ty} zeroinitializer]", format!("{ty} {value}, ").repeat(len)),
            )
        });
        let pair = (inner.clone(), inner)
            .prop_map(|(a, b)| (format!("{{ {}, {} }}", a.0, b.0), format!("{{ {} {}, {} {} }}", a.0, a.1, b.0, b.1)));
        prop_oneof![array, pair]
    })
}

/// Instructions that each define `%vN`, and may use any of them, earlier or later.
fn code(choices: &[(u8, u8, u8)]) -> String {
    let operand = |choice: u8| match usize::from(choice) % (choices.len() + 3) {
        index if index < choices.len() => format!("%v{index}"),
        _ => choice.to_string(),
    };
    let line = |(index, &(kind, first, second)): (usize, &(u8, u8, u8))| {
        let (a, b, node) = (operand(first), operand(second), second % 4);
        let next = format!("\nb{index}:\n%v{index} = phi i32 [ {b}, %entry ]\n");
        match kind % 7 {
            0 => format!("%v{index} = shl nsw i32 {a}, {b}, !note !{node}\n"),
            1 => format!("%c{index} = icmp slt i32 {a}, {b}\n%v{index} = select i1 %c{index}, i32 {b}, i32 {a}\n"),
            2 => format!("%v{index} = call i32 (i32, ...) @more(i32 {a}, i32 {b})\n"),
            3 => format!(
                "%p{index} = inttoptr i32 {a} to i32*\n%v{index} = atomicrmw add i32* %p{index}, i32 {b} seq_cst\n"
            ),
            4 => format!(
                "%e{index} = insertelement <2 x i32> undef, i32 {a}, i32 {b}\n%v{index} = extractelement <2 x i32> %e{index}, i32 {a}\n"
            ),
            5 => format!("switch i32 {a}, label %b{index} [ i32 {second}, label %b{index} ]{next}"),
            _ => format!("ret i32 {a}{next}"),
        }
    };
    choices.iter().enumerate().map(line).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn generated_modules_read_back(
        (ty, value) in constant(),
        choices in prop::collection::vec(any::<(u8, u8, u8)>(), 0..40),
        edges in any::<[u8; 4]>(),
    ) {
        let nodes: String = edges.iter().enumerate().map(|(index, edge)| {
            format!("!{index} = {}!{{!{}, !\"{}\", {ty} {value}}}\n", if edge & 4 == 0 { "distinct " } else { "" }, edge % 4, edge >> 7)
        }).collect();
        assert_round_trip(&format!(
            "%node = type {{ %node* }}\n@node = external global %node\n@a = global {ty} {value}\ndeclare i32 @more(i32, ...)\n\
             define i32 @f() {{\nentry:\n{}ret i32 0\n}}\n!all = !{{!0}}\n{nodes}",
            code(&choices)
        ));
    }
}
