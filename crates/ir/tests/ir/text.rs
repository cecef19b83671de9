//! Parsing and printing valid modules.

use dxlens_base::Sink;
use dxlens_ir::*;
use proptest::prelude::*;

use crate::{DEBUG, MODERN, TOUR, function, parse_clean, seeded};

fn reprint(text: &str) -> String {
    print(&parse_clean(text))
}

#[test]
fn fixtures_print_as_they_were_written() {
    for (text, dialect) in [(TOUR, Dialect::Dxc), (DEBUG, Dialect::Dxc), (MODERN, Dialect::Modern)] {
        assert_eq!(parse_clean(text).dialect(), dialect);
        assert_eq!(reprint(text), text);
    }
}

#[test]
fn line_ends_indents_and_comments_change_nothing() {
    let one_line = TOUR.lines().map(|line| line.split(';').next().unwrap()).collect::<Vec<_>>().join(" ");
    let variants =
        [TOUR.replace('\n', "\r\n"), TOUR.replace('\n', "\n\t"), TOUR.replace('\n', " ; é } \" define\n"), one_line];
    for variant in variants {
        assert_eq!(reprint(&variant), TOUR);
    }
}

#[test]
fn any_modern_feature_selects_the_modern_dialect() {
    for text in
        ["define void @f() {\n  %a = alloca i32\n  store i32 0, ptr %a\n  ret void\n}", "@a = global i32 poison"]
    {
        assert_eq!(parse_clean(text).dialect(), Dialect::Modern);
    }
}

#[test]
fn equal_nodes_merge_in_print_but_keep_their_spans() {
    let text = "!all = !{!0, !1, !2, !3}\n!0 = !{i32 1}\n!1 = !{i32 1}\n!2 = distinct !{i32 1}\n!3 = !{!3}\n!4 = !{}";
    let module = parse_clean(text);
    assert_eq!(
        print(&module),
        "\n!all = !{!0, !0, !1, !2}\n\n!0 = !{i32 1}\n!1 = distinct !{i32 1}\n!2 = distinct !{!2}\n"
    );
    let second = module.named_nodes("all")[1];
    assert_eq!(&text[module[second].span.range()], "!1 = !{i32 1}");
    assert_eq!(&text[module.operand_span(second, 0).range()], "i32 1");
}

#[test]
fn debug_records_become_calls() {
    let text = "define void @f(ptr %p) {\n  #dbg_declare(ptr %p, !0, !DIExpression(), !1)\n  ret void\n}\n\
                !0 = !DILocalVariable(name: \"p\", scope: !2)\n!1 = !DILocation(line: 8, column: 3, scope: !2)\n\
                !2 = distinct !DISubprogram(file: !DIFile(filename: \"a.hlsl\", directory: \"\"))";
    let module = parse_clean(text);
    let body = &module[module.find_function("f").unwrap()].body;
    let call = body.insts().next().unwrap();
    assert_eq!(module.function_name(body.callee(call).unwrap()), "llvm.dbg.declare");
    assert_eq!(module.source_location(body[call].location.unwrap()), Some(("a.hlsl", 8, 3)));
}

#[test]
fn debug_information_without_a_version_is_dropped_as_dxc_does() {
    assert!(!reprint(&DEBUG.replace("Debug Info Version", "Other")).contains("dbg"));
}

#[test]
fn modern_floats_have_the_right_bits() {
    let spellings = [
        ("float f0x7F7FFFFF", 0x7F7F_FFFF),
        ("float 0.1", 0x3DCC_CCCD),
        ("half -inf", 0xFC00),
        ("float +qnan", 0x7FC0_0000),
        ("double -nan(0x5)", 0xFFF8_0000_0000_0005),
    ];
    for (spelling, bits) in spellings {
        let module = parse_clean(&format!("source_filename = \"a\"\n@a = global {spelling}"));
        let value = module[module.find_global("a").unwrap()].initializer.unwrap();
        assert_eq!(module.const_kind(value), Some(&ConstKind::Float(bits)), "{spelling}");
    }
}

#[test]
fn printed_lines_link_to_their_source() {
    let text = function("%sum = add i32 %n,   1\nret void");
    let mut out = Sink::new(true);
    Printer::new(&parse_clean(&text)).module(&mut out, &mut ());
    let listing = out.finish();
    let link = listing.link_at(listing.text.find("add").unwrap() as u32).unwrap();
    assert_eq!(&text[link.target.range()], "%sum = add i32 %n,   1");
}

#[test]
fn pieces_have_the_numbers_of_the_listing() {
    let module = parse_clean(TOUR);
    let (printer, main) = (Printer::new(&module), module.find_function("main").unwrap());
    let block = module[main].body.order[1];
    assert_eq!(printer.block_name(main, block), "19");
    assert_eq!(printer.instruction(main, module[main].body[block].instructions[1]), "%21 = add nuw nsw i32 %20, 1");
    assert_eq!(printer.node(module.named_nodes("dx.valver")[0]), "!1 = !{i32 1, i32 9}");
    assert_eq!(printer.constant(module.find_symbol("list").unwrap()), "%0* @list");
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn every_scalar_survives_its_spelling(bits: [u64; 2], kind in 0..6usize, shift in 0..64) {
        let mut module = Module::default();
        let ty = [TypeId::HALF, TypeId::FLOAT, TypeId::DOUBLE, TypeId::I64, module.int_type(7), module.int_type(100)][kind];
        let value = module.const_words(ty, &[bits[0] >> shift << shift, bits[1]]);
        let parsed = parse_clean(&format!("@a = global {}", Printer::new(&module).constant(value)));
        let again = parsed[parsed.find_global("a").unwrap()].initializer.unwrap();
        prop_assert_eq!(parsed.const_kind(again), module.const_kind(value));
    }

    #[test]
    fn every_name_survives_its_spelling(bytes in prop::collection::vec(any::<u8>(), 1..12)) {
        let mut module = Module::default();
        let name = module.intern_bytes(&bytes);
        module.add_global(Global { symbol: Symbol { name, value_type: TypeId::I8, ..Symbol::default() }, ..Global::default() });
        module.named_metadata_mut(name);
        let parsed = parse_clean(&print(&module));
        prop_assert_eq!(parsed.bytes(parsed.globals().next().unwrap().1.symbol.name), &bytes[..]);
        prop_assert_eq!(parsed.bytes(parsed.all_named_metadata()[0].name), &bytes[..]);
    }
}
