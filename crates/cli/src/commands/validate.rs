//! `dxlens validate`, for any number of inputs.

use std::io::{IsTerminal, Write};

use dxlens::report::Validation;
use dxlens::{Analysis, Kind, Settings, Verdict};
use serde::Serialize;

use super::json_line;
use crate::{Failure, Outcome, files, messages};

#[derive(Serialize)]
struct FileValidation<'a> {
    file: &'a str,
    #[serde(flatten)]
    validation: Validation,
}

/// An input that cannot be read does not keep the others from being checked.
pub fn run(paths: &[String], kind: Option<Kind>, settings: &Settings, dxv: bool, json: bool) -> Outcome {
    let (mut text, mut unreadable, mut all_pass) = (String::new(), Vec::new(), true);
    for path in paths {
        let analysis = match files::analyse(path, kind, settings) {
            Ok(analysis) => analysis,
            Err(failure) => {
                unreadable.extend(if let Failure::Usage(message) = failure { Some(message) } else { None });
                continue;
            }
        };
        all_pass &= !analysis.diagnostics().has_errors() && analysis.verdict() != Verdict::NotChecked;
        text += &match (json, dxv) {
            (true, _) => json_line(&FileValidation { file: path, validation: Validation::of(&analysis) })?,
            (_, true) if paths.len() > 1 => format!("{path}:\n{}", analysis.dxv_text()),
            (_, true) => analysis.dxv_text(),
            _ => for_people(path, &analysis),
        };
    }
    if settings.flags.output.is_none() && std::io::stdout().is_terminal() {
        let _ = anstream::stdout().write_all(text.as_bytes());
    } else {
        files::write(settings, anstream::adapter::strip_str(&text).to_string())?;
    }
    match (unreadable.is_empty(), all_pass) {
        (false, _) => Err(Failure::Usage(unreadable.join("\n"))),
        (_, false) => Err(Failure::Input),
        _ => Ok(()),
    }
}

fn for_people(path: &str, analysis: &Analysis) -> String {
    let (diagnostics, verdict) = (analysis.diagnostics(), analysis.verdict());
    let only_by_flag = diagnostics.has_errors() && matches!(verdict, Verdict::Valid | Verdict::Declarations);
    let suffix = if only_by_flag { "; -WX makes its warnings errors" } else { "" };
    format!("{}{path}: {}{suffix}\n", messages::render(diagnostics, path, analysis.sources()), verdict.sentence())
}
