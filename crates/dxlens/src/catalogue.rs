//! Every rule that a diagnostic can name.

use dxlens_base::Rule;

/// All rules, by name.
pub fn rules() -> Vec<&'static Rule> {
    let own = [dxlens_base::limits::RULES, crate::input::RULES, crate::analysis::RULES];
    let mut rules: Vec<_> = own.into_iter().flatten().copied().collect();
    rules.extend(dxlens_advice::rules());
    rules.extend(dxlens_container::rules());
    rules.extend(dxlens_bitcode::rules());
    rules.extend(dxlens_dxil::rules());
    rules.extend(dxlens_lower::rules());
    rules.extend(dxlens_validate::rules());
    rules.extend(dxlens_hlsl::rules());
    rules.extend(dxlens_ir::rules());
    rules.extend(dxlens_reflect::rules());
    rules.sort_by_key(|rule| rule.name);
    rules
}

/// The rule of a name, in any letter case.
///
/// ```
/// assert_eq!(dxlens::rule("sm.opcode").map(|rule| rule.name), Some("Sm.Opcode"));
/// ```
pub fn rule(name: &str) -> Option<&'static Rule> {
    rules().into_iter().find(|rule| rule.name.eq_ignore_ascii_case(name))
}
