use std::fmt::Write;

#[test]
fn rule_names_are_unique() {
    let rules = dxlens::rules();
    let repeated: Vec<_> =
        rules.windows(2).filter(|pair| pair[0].name == pair[1].name).map(|pair| pair[0].name).collect();
    assert_eq!(repeated, [""; 0]);
}

fn reference() -> String {
    let mut page = "# Rules\n\nEvery rule that a diagnostic can name. `dxlens explain RULE` and the playground show the same text.\n\
                    The page is generated from the rules' declarations by `BLESS=1 cargo test -p dxlens`.\n"
        .to_owned();
    let cell = |text: &str| text.replace('|', "\\|").replace('<', "&lt;").replace('*', "\\*");
    for topic in dxlens::rules().chunk_by(|a, b| a.name.split('.').next() == b.name.split('.').next()) {
        write!(
            page,
            "\n## {}\n\n| Rule | What is wrong | Why | Fix |\n|---|---|---|---|\n",
            topic[0].name.split('.').next().unwrap()
        )
        .unwrap();
        for rule in topic {
            writeln!(page, "| `{}` | {} | {} | {} |", rule.name, cell(rule.summary), cell(rule.why), cell(rule.fix))
                .unwrap();
        }
    }
    page
}

#[test]
fn the_rule_reference_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/rules.md");
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(path, reference()).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == reference(), "run `BLESS=1 cargo test -p dxlens`");
}
