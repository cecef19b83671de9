//! The HLSL front end, through its public API.

mod bindings;
mod errors;
mod layouts;
mod limits;
mod mutation;
mod options;
mod preprocessor;
mod root_signatures;
mod signatures;
mod usage;

use std::sync::Arc;

use dxlens_base::{Diagnostic, Diagnostics, Severity, SourceMap};
use dxlens_hlsl::{Analysis, Options};
use dxlens_reflect::{Buffer, Resource};

/// A pixel shader that returns `value`.
fn returning(value: &str) -> String {
    format!("\nfloat4 main() : SV_Target {{ return {value}; }}")
}

struct Run {
    analysis: Analysis,
    diagnostics: Diagnostics,
    sources: SourceMap,
}

fn run(flags: &str, text: &str) -> Run {
    run_files(flags, &[("main.hlsl", text)])
}

/// The first file is the main one.
fn run_files(flags: &str, files: &[(&str, &str)]) -> Run {
    let (options, _) = Options::parse(&Options::split(flags)).unwrap();
    let (mut sources, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
    let main = sources.add(files[0].0, files[0].1.to_owned()).unwrap();
    let mut resolver = |path: &str| files.iter().find(|file| file.0 == path).map(|file| Arc::new(file.1.to_owned()));
    let analysis = dxlens_hlsl::analyze(&mut sources, main, &options, &mut resolver, &mut diagnostics);
    Run { analysis, diagnostics, sources }
}

impl Run {
    /// Demands that there are no errors and no warnings.
    #[track_caller]
    fn clean(self) -> Run {
        let complaints: Vec<_> =
            self.diagnostics.iter().filter(|it| it.severity > Severity::Note).map(|it| &it.message).collect();
        assert!(complaints.is_empty(), "{complaints:#?}");
        self
    }

    fn errors(&self) -> Vec<&Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).collect()
    }

    fn text_at(&self, diagnostic: &Diagnostic) -> &str {
        self.sources.text(diagnostic.place.span())
    }

    #[track_caller]
    fn buffer(&self, name: &str) -> &Buffer {
        self.analysis.interface.buffers.iter().find(|buffer| buffer.name == name).unwrap()
    }

    #[track_caller]
    fn resource(&self, name: &str) -> &Resource {
        self.analysis.interface.resources.iter().find(|resource| resource.name == name).unwrap()
    }

    /// `a@0 b@16`, with `?` for an unknown offset.
    #[track_caller]
    fn offsets(&self, buffer: &str) -> String {
        let fields = self.buffer(buffer).fields().iter();
        joined(fields.map(|field| {
            format!("{}@{}", field.name, field.offset.map_or("?".to_owned(), |offset| offset.to_string()))
        }))
    }

    /// The resources that are used, with `?` after those that only may be.
    fn needed(&self) -> String {
        let needed = self.analysis.interface.resources.iter().filter(|resource| resource.is_needed());
        joined(needed.map(|resource| format!("{}{}", resource.name, if resource.used.is_none() { "?" } else { "" })))
    }
}

fn joined(words: impl Iterator<Item = String>) -> String {
    words.collect::<Vec<_>>().join(" ")
}
