//! Each rule fires on its fixture, at the right place.

use std::collections::BTreeSet;

use dxlens_base::Place;
use dxlens_validate::Verdict;

use crate::{assemble, cases, check_bytes, check_text, containers, rule_names};

/// The rules that no input breaks, and why.
const NEVER_REPORTED: [(&str, &str); 2] = [
    ("Instr.TGSMRaceCond", "it needs a value that differs between threads, and DXC takes every value as uniform"),
    ("Instr.ParamMinimumValue", "only operations of shader model 6.10 have such a parameter, and that is not checked"),
];

#[test]
fn base_modules_are_valid_as_text_and_as_containers() {
    for name in cases::base_names() {
        let text = cases::edited(&name, &[]);
        for report in [check_text(&text), check_bytes(&assemble(&text))] {
            assert_eq!((report.verdict, &report.diagnostics[..]), (Verdict::Valid, &[][..]), "{name}");
        }
    }
}

fn line_at(text: &str, offset: u32) -> &str {
    let start = text[..offset as usize].rfind('\n').map_or(0, |newline| newline + 1);
    text[start..].lines().next().unwrap_or_default()
}

#[test]
fn each_case_breaks_its_rule_at_its_place() {
    let mut failures = Vec::new();
    for case in cases::all() {
        let report = check_text(&case.module);
        let line = |place: &Place| if let Place::Source(span) = place { line_at(&case.module, span.start) } else { "" };
        let found: Vec<_> =
            report.diagnostics.iter().map(|found| (found.rule.name, &found.message, line(&found.place))).collect();
        if !found.iter().any(|(rule, message, line)| {
            *rule == case.rule && message.contains(&case.words) && line.contains(&case.line)
        }) {
            failures.push(format!(
                "{}: no {} with `{}` at `{}` in {found:#?}",
                case.origin, case.rule, case.words, case.line
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn each_case_breaks_its_rule_in_a_container_too() {
    // The assembler has nothing to work from when the shader model, the entry point or its properties are broken.
    let readable = cases::all().into_iter().filter(|case| !crate::shader(&case.module).metadata.is_malformed());
    for case in readable {
        let report = check_bytes(&assemble(&case.module));
        let found = report.diagnostics.iter().find(|found| found.rule.name == case.rule);
        let found = found.unwrap_or_else(|| panic!("{}: {:?}", case.origin, rule_names(&report)));
        assert!(!matches!(found.place, Place::Source(_)), "{}: {found:?}", case.origin);
    }
}

#[test]
fn every_rule_has_a_fixture_or_a_reason() {
    let cases = cases::all();
    let fired =
        cases.iter().map(|case| case.rule.as_str()).chain(containers::cases().into_iter().map(|case| case.rule));
    let mut covered: BTreeSet<_> = fired.collect();
    for (rule, reason) in NEVER_REPORTED {
        assert!(covered.insert(rule), "{rule} has a fixture, though {reason}");
    }
    let declared: Vec<_> = dxlens_validate::rules().chain([&dxlens_ir::INVALID]).map(|rule| rule.name).collect();
    assert_eq!(covered, declared.iter().copied().collect());
    // DXC's 275, and the one for input that is not checked.
    assert_eq!(declared.len(), 276);
}
