//! What the parser refuses, where it points, and what it keeps.

use dxlens_ir::*;

use crate::{findings, function, parse};

#[track_caller]
fn assert_only(text: &str, rule: &str, place: &str) {
    assert_eq!(findings(text, &parse(text).1), [(rule, place)], "in:\n{text}");
}

#[test]
fn a_faulty_instruction_gets_one_error() {
    let cases = [
        ("%a = add i32 %n, %missing", "Ir.Undefined", "%missing"),
        ("%a = add i32 %n, %x", "Ir.Type", "%x"),
        ("%a = add i32 %n, 1.0", "Ir.Type", "1.0"),
        ("%a = add i32 %n,", "Ir.Syntax", ","),
        ("%a = fadd i32 %n, 1", "Ir.Type", "fadd i32 %n, 1"),
        ("%a = fadd float %x, 0.1", "Ir.Type", "0.1"),
        ("%a = fadd afn float %x, %x", "Ir.Syntax", "afn"),
        ("%a = add i32 %n, poison", "Ir.Syntax", "poison"),
        ("%a = sum i32 %n, 1", "Ir.Syntax", "sum"),
        ("%a = zext i32 %n to i8", "Ir.Type", "zext i32 %n to i8"),
        ("%a = load float, i32* %p", "Ir.Type", "load float, i32* %p"),
        ("%a = load i32, i32* %p, align 3", "Ir.Syntax", "3"),
        ("%a = extractvalue { i8 } undef, 1", "Ir.Type", "extractvalue { i8 } undef, 1"),
        ("%a = getelementptr i32, i32* %p, i32 0, i32 0", "Ir.Type", "getelementptr i32, i32* %p, i32 0, i32 0"),
        ("%a = store i32 0, i32* %p", "Ir.Type", "%a"),
        ("%n = add i32 1, 1", "Ir.Redefined", "%n"),
        ("%5 = add i32 1, 1\n%6 = add i32 %5, 1", "Ir.Redefined", "%5"),
        ("%a = add i32 %b, 1\n%b = fadd float %x, %x", "Ir.Type", "%b"),
        ("call void @main(i32 1)", "Ir.Type", "@main"),
        ("call void @absent()", "Ir.Undefined", "@absent"),
        ("br label %nowhere\nnext:", "Ir.Undefined", "%nowhere"),
        ("ret i32 %n\nnext:", "Ir.Type", "ret i32 %n"),
        ("%a = add i32 %n, 1\nnext:", "Ir.Syntax", "1"),
        ("switch i32 %n, label %b [\ni32 1, label %b\ni8 x, label %b\n]\nb:", "Ir.Syntax", "x"),
        ("fence acquire, !note !9", "Ir.Undefined", "!9"),
    ];
    for (lines, rule, place) in cases {
        assert_only(&function(&format!("{lines}\nret void")), rule, place);
    }
}

#[test]
fn a_faulty_item_gets_one_error() {
    let cases = [
        ("hello", "Ir.Syntax", "hello"),
        ("target triple = \"dxil", "Ir.Syntax", "\""),
        ("target datalayout = \"e-q:32\"", "Ir.Syntax", "target datalayout = \"e-q:32\""),
        ("@a = global %absent zeroinitializer", "Ir.Undefined", "%absent"),
        ("@a = global [2 x i8] [i8 1]", "Ir.Type", "[i8 1]"),
        ("@a = global i8 0\n@a = global i8 1", "Ir.Redefined", "@a"),
        ("@a = global void* null", "Ir.Type", "void*"),
        ("%a = type { [1 x %a] }", "Ir.Type", "%a = type { [1 x %a] }"),
        ("declare void @f(i32 nounwind, i8*)", "Ir.Syntax", "nounwind"),
        ("define void @f() {\n}", "Ir.Syntax", "{"),
        ("!0 = !{}\n!0 = !{}", "Ir.Redefined", "!0"),
        ("!0 = !DIFile(filename: \"a\")\n!1 = !{i8* null}", "Ir.Syntax", "filename: \"a\")"),
    ];
    for (text, rule, place) in cases {
        assert_only(text, rule, place);
    }
}

#[test]
fn an_inexact_float_is_told_its_spelling() {
    assert_eq!(parse("@a = global float 0.1").1[0].fix.as_deref(), Some("write the nearest value, 0x3FB99999A0000000"));
}

#[test]
fn half_typed_text_keeps_the_rest() {
    let text = "define void @first(i8* %p) {\n  %a = add i32 1,\n  %b = add i32 %a, 2\n\n\
                define void @second() {\n  ret void\n}\n!list = !{!0}\n!0 = !{i32 1, i32\n";
    let (module, diagnostics) = parse(text);
    assert_eq!(diagnostics.error_count(), 4);
    let listing = print(&module);
    for kept in ["%b = add i32 undef, 2\n  unreachable", "@second() {\n  ret void", "!0 = !{i32 1}"] {
        assert!(listing.contains(kept), "{kept} is not in:\n{listing}");
    }
}
