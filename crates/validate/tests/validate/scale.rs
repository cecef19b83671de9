//! Shapes of input that would overflow the stack, or never finish, if a check were recursive or quadratic.

use dxlens_base::limits::MAX_DIAGNOSTICS;

use crate::{cases, check_text, rule_names};

fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|index| line(index, index - 1)).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_long_chain_of_calls_is_followed_to_its_end() {
    let chain =
        lines(5000, |this, last| format!("define internal void @f{this}() {{ call void @f{last}() ret void }}"));
    let end = "++ define internal void @f0() { call void @f5000() ret void }";
    let report = check_text(&cases::edited("vertex", &["+ call void @f5000()", &format!("++ {chain}"), end]));
    assert_eq!(rule_names(&report), ["Flow.NoRecursion"]);
}

#[test]
fn a_long_chain_of_pointers_leads_to_its_variable() {
    let chain =
        lines(10_000, |this, last| format!("%p{this} = bitcast i32 addrspace(3)* %p{last} to i32 addrspace(3)*"));
    let start = "+ %p0 = bitcast i32 addrspace(3)* %cell to i32 addrspace(3)*";
    assert!(check_text(&cases::edited("compute", &[start, &format!("+ {chain}")])).is_valid());
}

#[test]
fn a_struct_that_doubles_at_each_level_is_checked_once() {
    let structs = lines(60, |this, last| format!("%s{this} = type {{ %s{last}, %s{last} }}"));
    let edits = ["++ %s0 = type { i24 }", &format!("++ {structs}"), "+ %huge = alloca %s60"];
    assert_eq!(rule_names(&check_text(&cases::edited("vertex", &edits))), ["Types.IntWidth"]);
}

#[test]
fn a_flood_of_findings_is_counted_but_not_kept() {
    let flood = lines(3000, |this, _| format!("%q{this} = udiv i32 %n, 0"));
    let report = check_text(&cases::edited("vertex", &[&format!("+ {flood}")]));
    assert_eq!((report.diagnostics.len(), report.diagnostics.error_count()), (MAX_DIAGNOSTICS, 3000));
}

#[test]
fn metadata_that_refers_to_itself_is_refused() {
    let edits = ["++ !8 = distinct !{!8, !8}", "+ %sum = add i32 %n, 1, !llvm.loop !8"];
    assert_eq!(rule_names(&check_text(&cases::edited("vertex", &edits))), ["Meta.WellFormed"]);
}
