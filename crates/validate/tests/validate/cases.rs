//! Reads the fixtures: a valid module `NAME.ll`, and in `NAME.cases` the edits that each break one rule.
//!
//! A case opens with the rule's name and, after a colon, words that the message must hold. Its indented lines are:
//!
//! | Line | Meaning |
//! |---|---|
//! | `old => new` | replaces the first `old` |
//! | `+ code` | adds an instruction at `; more code` |
//! | `++ text` | adds a line to the module |
//! | `@ text` | the finding must start on a line with this text; by default it is the line of the first edit |
//!
//! `\n` is a line break. Functions `dx.op.*` are declared as they are called.

use std::path::Path;

const MORE_CODE: &str = "; more code";

pub struct Case {
    /// The file and line, for messages.
    pub origin: String,
    pub rule: String,
    pub words: String,
    /// Text on the line at which the finding must point.
    pub line: String,
    pub module: String,
}

fn read(name: &str) -> String {
    std::fs::read_to_string(Path::new(FOLDER).join(name)).unwrap().replace('\r', "")
}

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/validate/fixtures");

pub fn base_names() -> Vec<String> {
    let files = std::fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = files.filter_map(|file| Some(file.strip_suffix(".cases")?.to_owned())).collect();
    names.sort();
    names
}

/// A base module with edits, written as in a case.
pub fn edited(name: &str, edits: &[&str]) -> String {
    let mut module = read("prelude.ll") + &read(&format!("{name}.ll"));
    edits.iter().for_each(|edit| drop(apply(&mut module, edit)));
    declare_operations(module)
}

pub fn all() -> Vec<Case> {
    let mut cases = Vec::new();
    for name in base_names() {
        let base = read("prelude.ll") + &read(&format!("{name}.ll"));
        for (index, line) in read(&format!("{name}.cases")).lines().enumerate() {
            if let Some(step) = line.strip_prefix("  ") {
                let case: &mut Case = cases.last_mut().unwrap();
                if let Some(text) = step.strip_prefix("@ ") {
                    case.line = text.to_owned();
                } else {
                    let changed = apply(&mut case.module, step);
                    if case.line.is_empty() {
                        case.line = changed;
                    }
                }
            } else if !line.is_empty() && !line.starts_with('#') {
                let (rule, words) = line.split_once(": ").unwrap_or((line, ""));
                let (origin, module) = (format!("{name}.cases:{}", index + 1), base.clone());
                cases.push(Case { origin, rule: rule.into(), words: words.into(), line: String::new(), module });
            }
        }
    }
    cases.into_iter().map(|case| Case { module: declare_operations(case.module), ..case }).collect()
}

/// Makes one edit, and returns the start of the line that it changed.
fn apply(module: &mut String, edit: &str) -> String {
    let edit = edit.replace("\\n", "\n");
    let (old, new) = if let Some(text) = edit.strip_prefix("++ ") {
        ("!dx.version", format!("{text}\n!dx.version"))
    } else if let Some(code) = edit.strip_prefix("+ ") {
        (MORE_CODE, format!("{code}\n  {MORE_CODE}"))
    } else {
        let (old, new) = edit.split_once(" =>").unwrap_or_else(|| panic!("not an edit: {edit}"));
        (old, new.trim_start().to_owned())
    };
    let at = module.find(old).unwrap_or_else(|| panic!("the module lacks `{old}`"));
    module.replace_range(at..at + old.len(), &new);
    let start = module[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let line = module[start..].lines().next().unwrap();
    // A later edit may change the rest of a numbered node.
    line.split_once(" = !{").map_or(line.to_owned(), |(number, _)| format!("{number} = !{{"))
}

fn declare_operations(mut module: String) -> String {
    for line in module.clone().lines() {
        let Some((result, call)) = line.split_once("call ").and_then(|(_, rest)| rest.split_once(" @dx.op.")) else {
            continue;
        };
        let (name, arguments) = call.split_once('(').unwrap();
        let head = format!("declare {result} @dx.op.{name}(");
        if !module.contains(&head) {
            let types = argument_types(arguments.split_once(')').unwrap().0);
            module += &format!("{head}{})\n", types.join(", "));
        }
    }
    module
}

fn argument_types(arguments: &str) -> Vec<&str> {
    let outside_braces = arguments.split(['{', '}']).step_by(2);
    outside_braces.flat_map(|text| text.split(',')).filter_map(|argument| argument.split_whitespace().next()).collect()
}
