//! `dxlens explain`.

use crate::{Failure, Outcome, tables::Table};

pub fn text(name: Option<&str>) -> Outcome<String> {
    let Some(name) = name else {
        let mut table = Table::new(&["Rule", "Says"]);
        dxlens::rules().iter().for_each(|rule| table.row(&[&rule.name, &rule.summary]));
        return Ok(table.to_string());
    };
    if let Some(rule) = dxlens::rule(name) {
        return Ok(format!("{}: {}\n\nWhy: {}\n\nFix: {}\n", rule.name, rule.summary, rule.why, rule.fix));
    }
    let wanted = name.rsplit('.').next().unwrap_or(name).to_lowercase();
    let names = dxlens::rules().into_iter().map(|rule| rule.name);
    let similar: Vec<_> = names.filter(|name| name.to_lowercase().contains(&wanted)).take(5).collect();
    let hint = if similar.is_empty() {
        "`dxlens explain` lists them all".into()
    } else {
        format!("similar: {}", similar.join(", "))
    };
    Err(Failure::Usage(format!("there is no rule {name}; {hint}")))
}
