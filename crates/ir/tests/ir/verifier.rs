//! Modules that parse, but are not well formed.

use dxlens_base::Diagnostics;

use crate::{DEBUG, MODERN, TOUR, findings, function, parse_clean};

/// The text under each of the verifier's errors.
fn faults(text: &str) -> Vec<&str> {
    let mut diagnostics = Diagnostics::default();
    dxlens_ir::verify(&parse_clean(text), &mut diagnostics);
    findings(text, &diagnostics)
        .into_iter()
        .inspect(|found| assert_eq!(found.0, "Bitcode.Valid"))
        .map(|found| found.1)
        .collect()
}

#[test]
fn fixtures_are_well_formed() {
    for text in [TOUR, DEBUG, MODERN] {
        assert_eq!(faults(text), [""; 0]);
    }
}

#[test]
fn unreachable_code_may_use_anything() {
    assert_eq!(faults(&function("ret void\ndead:\n%a = add i32 %a, %b\n%b = add i32 1, 1\nret void")), [""; 0]);
}

/// In each case, the fault is on the line that ends in `;`.
#[test]
fn faults_are_found_on_their_line() {
    let in_function = [
        "%a = add i32 %a, 1;\nret void",
        "%a = add i32 %b, 1;\n%b = add i32 1, 1\nret void",
        "br i1 true, label %l, label %r\nl:\n%a = add i32 1, 1\nbr label %r\nr:\n%b = add i32 %a, 1;\nret void",
        "br i1 true, label %l, label %r\nl:\nbr label %r\nr:\n%a = phi i32 [ 0, %l ];\nret void",
        "br i1 true, label %l, label %l\nl:\n%a = phi i32 [ 0, %0 ], [ 1, %0 ];\nret void",
        "br label %l\nl:\nfence acquire\n%a = phi i32 [ 0, %0 ];\nret void",
        "br label %l\nl:\n%a = phi i32 [ %a, %0 ];\nret void",
        "br label %0;",
        "%a = add i32 1, 1, !range !{i32 0, i32 1};\nret void",
        "%a = load i32, i32* %p, !range !{i32 0, i32 4, i32 2, i32 9};\nret void",
        "%a = fadd float %x, %x, !fpmath !{float 0.0};\nret void",
        "musttail call void @main(i32 0, float %x, i32* %p);\nunreachable",
        "call void @main(i32 0, float signext %x, i32* %p);\nret void",
    ];
    let in_module = [
        "%o = type opaque\ndefine void @f() {\n%a = alloca %o;\nret void\n}",
        "@a = common global i32 1;",
        "@a = appending global i32 1;",
        "@a = alias i8* @b;\n@b = alias i8* @a",
        "declare void @f(metadata);",
        "declare void @f() readnone readonly;",
        "declare void @f() optnone;",
        "declare i32 @f(i32* sret);",
        "!llvm.ident = !{!0}\n!0 = !{i32 1};",
        "!llvm.module.flags = !{!0, !1}\n!0 = !{i32 1, !\"a\", i32 1}\n!1 = !{i32 1, !\"a\", i32 2};",
        "declare void @llvm.lifetime.start(i64, i8*)\ndefine void @f(i64 %n) {\ncall void @llvm.lifetime.start(i64 %n, i8* null);\nret void\n}",
    ];
    for text in in_function.map(function).into_iter().chain(in_module.map(String::from)) {
        let marked = text.lines().find_map(|line| line.trim().strip_suffix(';')).unwrap();
        assert_eq!(faults(&text), [marked], "in:\n{text}");
    }
}

#[test]
fn debug_information_is_checked() {
    assert_eq!(faults(&DEBUG.replace("type: !\"Pair\"", "type: !\"Other\"")), ["!\"Other\""]);
    assert_eq!(faults(&DEBUG.replace("DW_TAG_member", "DW_TAG_label")), ["DW_TAG_label"]);
    assert!(faults(&DEBUG.replace("piece, 32, 32", "piece, 48, 32"))[0].starts_with("call void @llvm.dbg.value"));
}
