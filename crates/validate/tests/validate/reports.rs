//! What a report says beyond its rules: verdicts, fixes, HLSL lines and dxv's format.

use dxlens_base::Place;
use dxlens_container::{Container, FourCc};
use dxlens_validate::Verdict;

use crate::{assemble, cases, check_bytes, check_text, rule_names};

const DIVISION: &str = "+ %part = sdiv i32 %n, 0";

fn with_debug_info(edits: &[&str]) -> String {
    let debug_info = [
        "++ !llvm.dbg.cu = !{!20}\\n!llvm.module.flags = !{!24}\\n!dx.source.args = !{!25}",
        "++ !20 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !21, subprograms: !{!22})",
        "++ !21 = !DIFile(filename: \"hills.hlsl\", directory: \"\")",
        "++ !22 = !DISubprogram(name: \"main\", scope: !21, file: !21, line: 4, isDefinition: true, function: void ()* @main)",
        "++ !23 = !DILocation(line: 6, column: 11, scope: !22)",
        "++ !24 = !{i32 2, !\"Debug Info Version\", i32 3}\\n!25 = !{!\"-Zi\"}",
    ];
    cases::edited("vertex", &[&debug_info, edits].concat())
}

#[test]
fn debug_information_is_allowed_in_a_listing() {
    let text = with_debug_info(&[]);
    assert!(check_text(&text).is_valid() && check_bytes(&assemble(&text)).is_valid());
}

#[test]
fn faults_in_debug_information_do_not_decide_the_verdict() {
    let report = check_text(&with_debug_info(&["subprograms: !{!22} => subprograms: !{!21}"]));
    assert_eq!((report.verdict, rule_names(&report)), (Verdict::Valid, vec!["Bitcode.Valid"]));
    let call = "+ call void @llvm.dbg.value(metadata i32 %n, i64 0, metadata !26, metadata !27), !dbg !23, !dx.dbg.varlayout !0";
    let declarations = "++ declare void @llvm.dbg.value(metadata, i64, metadata, metadata)\\n!27 = !DIExpression()";
    let variable = "++ !26 = !DILocalVariable(tag: DW_TAG_auto_variable, name: \"n\", scope: !22)";
    assert_eq!(rule_names(&check_text(&with_debug_info(&[call, declarations, variable]))), [""; 0]);
}

#[test]
fn findings_name_the_hlsl_line() {
    let text = with_debug_info(&[&format!("{DIVISION}, !dbg !23"), "@main() { => @main() \"odd\" {"]);
    for report in [check_text(&text), check_bytes(&assemble(&text))] {
        let notes: Vec<_> = report.diagnostics.iter().map(|found| &found.notes.last().unwrap().message).collect();
        assert_eq!(notes, ["compiled from hills.hlsl:4", "compiled from hills.hlsl:6:11"]);
        assert!(report.dxv_text().contains("\nhills.hlsl:6:11: error: sdiv divides by 0"));
    }
}

#[test]
fn the_hlsl_line_points_into_the_debug_part_which_listings_show() {
    let bytes = assemble(&with_debug_info(&[&format!("{DIVISION}, !dbg !23")]));
    let note = check_bytes(&bytes).diagnostics[0].notes[1].clone();
    let Place::Field { bits, .. } = note.place else { panic!("{note:?}") };
    assert!(Container::read(&bytes).part(FourCc::ILDB).unwrap().bits().covers(bits));
}

#[test]
fn a_finding_in_bitcode_quotes_the_instruction_and_points_at_its_bits() {
    let bytes = assemble(&cases::edited("vertex", &[DIVISION]));
    let found = &check_bytes(&bytes).diagnostics[0];
    assert_eq!(found.notes[0].message, "at '%part = sdiv i32 %n, 0' in block '#0' of function 'main'");
    let Place::Field { bits, .. } = found.place else { panic!("{found:?}") };
    assert!(Container::read(&bytes).part(FourCc::DXIL).unwrap().bits().covers(bits) && (1..64).contains(&bits.len()));
}

#[test]
fn dxv_format_has_its_wording_for_the_rules_that_tests_match() {
    let edits =
        ["+ %view = call i32 @dx.op.viewID.i32(i32 138)", "+ %v = insertelement <2 x i32> undef, i32 %n, i32 0"];
    let report =
        check_text(&cases::edited("vertex", &[edits[0], edits[1], "null, null} => null, !{i32 0, i64 2097152}}"]));
    let expected = "\
Function: main: error: Instructions must be of an allowed type.
note: at '%v = insertelement <2 x i32> undef, i32 %n, i32 0' in block '#0' of function 'main'.
Function: main: error: Opcode ViewID not valid in shader model vs_6_0.
note: at '%view = call i32 @dx.op.viewID.i32(i32 138)' in block '#0' of function 'main'.
Function: main: error: Entry function performs some operation that is incompatible with the shader stage or other \
entry properties.  See other errors for details.
Function: main: error: Function uses features incompatible with the shader model.
Validation failed.
";
    assert_eq!(report.dxv_text(), expected);
    assert_eq!(check_text(&cases::edited("vertex", &[])).dxv_text(), "Validation succeeded.\n");
}

#[test]
fn the_advised_flags_make_the_module_valid() {
    let report = check_text(&cases::edited("pixel", &["i64 16 => i64 261"]));
    assert_eq!(
        report.diagnostics[0].message,
        "the flags 0x105 lack RawAndStructuredBuffers, and have Doubles, which the code does not need"
    );
    assert!(report.diagnostics[0].fix.as_ref().unwrap().contains("i64 273"));
    assert!(check_text(&cases::edited("pixel", &["i64 16 => i64 273"])).is_valid());
}

#[test]
fn a_newer_shader_model_is_not_checked_even_if_it_is_sound() {
    for minor in [10, 11] {
        let text = cases::edited("compute", &[&format!("!\"cs\", i32 6, i32 8 => !\"cs\", i32 6, i32 {minor}")]);
        let report = check_text(&text);
        assert_eq!((report.verdict, report.diagnostics.has_errors()), (Verdict::NotChecked, true));
    }
}

#[test]
fn a_name_that_disagrees_with_its_system_value_is_only_a_warning() {
    let report = check_text(&cases::edited("vertex", &["!\"SV_Position\" => !\"SV_Depth\""]));
    assert_eq!((report.verdict, rule_names(&report)), (Verdict::Valid, vec!["Meta.SemaKindMatchesName"]));
}
