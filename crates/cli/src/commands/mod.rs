//! What each command does.

mod convert;
mod explain;
mod pairs;
mod root_signature;
mod validate;

use clap::CommandFactory;
use dxlens::base::Diagnostics;
use dxlens::hlsl::Options;
use dxlens::{Analysis, Kind, Settings};

use crate::arguments::{Command, OneInput, Program};
use crate::{Failure, Outcome, files, messages};

pub fn run(command: Command, flags: Options) -> Outcome {
    let settings = Settings { flags, ..Settings::default() };
    match command {
        Command::Build { input, declarations, llvm, original } => {
            let original = original.map(|path| files::read(&path)).transpose()?.map(Into::into);
            convert::build(&Opened::one(&input, &Settings { llvm, original, ..settings })?, declarations)
        }
        Command::Yaml { input, llvm } => convert::yaml(&Opened::one(&input, &Settings { llvm, ..settings })?),
        Command::Disasm(input) => convert::disassemble(&Opened::one(&input, &settings)?),
        Command::Ir(input) => convert::clang_ir(&Opened::one(&input, &settings)?),
        Command::Reflect { input, json, compare } => convert::reflect(&Opened::one(&input, &settings)?, json, compare),
        Command::Mirror { input, lang } => convert::mirror(&Opened::one(&input, &settings)?, lang),
        Command::Validate { inputs, kind, dxv, json } => validate::run(&inputs, kind, &settings, dxv, json),
        Command::Link(inputs) => pairs::link(&inputs, &settings),
        Command::Diff(inputs) => pairs::diff(&inputs, &settings),
        Command::RootSignature { inputs, generate, lang, map } => {
            root_signature::run(&inputs, &settings, generate, lang, map)
        }
        Command::Explain { rule } => files::write(&settings, explain::text(rule.as_deref())?),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Program::command(), "dxlens", &mut script);
            files::write(&settings, script)
        }
    }
}

/// An input that was read.
struct Opened {
    name: String,
    analysis: Analysis,
}

impl Opened {
    fn new(path: &str, kind: Option<Kind>, settings: &Settings) -> Outcome<Opened> {
        Ok(Opened { name: path.to_owned(), analysis: files::analyse(path, kind, settings)? })
    }

    fn one(input: &OneInput, settings: &Settings) -> Outcome<Opened> {
        Opened::new(&input.input, input.kind, settings)
    }

    fn tell(&self, diagnostics: &Diagnostics) {
        messages::say(&messages::render(diagnostics, &self.name, self.analysis.sources()));
    }

    /// Prints diagnostics, and fails if one is an error.
    fn check(&self, diagnostics: &Diagnostics) -> Outcome {
        self.tell(diagnostics);
        if diagnostics.has_errors() { Err(Failure::Input) } else { Ok(()) }
    }

    /// Fails if the input could not be read in full, since a result would then be wrong or partial.
    fn check_reading(&self) -> Outcome {
        self.check(&self.analysis.reading_diagnostics())
    }

    /// Fails, saying that the input lacks what the command needs.
    fn lacks<T>(&self, what: &str) -> Outcome<T> {
        messages::error(&format!("{} {what}", self.name));
        Err(Failure::Input)
    }

    fn write(&self, result: impl AsRef<[u8]>) -> Outcome {
        files::write(self.analysis.settings(), result)
    }
}

fn json_line(value: &impl serde::Serialize) -> Outcome<String> {
    serde_json::to_string(value).map(|line| line + "\n").map_err(|error| Failure::Usage(error.to_string()))
}
