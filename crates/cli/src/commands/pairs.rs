//! Commands on two inputs.

use dxlens::base::Diagnostics;
use dxlens::hlsl::Options;
use dxlens::reflect::Entry;
use dxlens::{Analysis, Kind, Settings, advice, compare};

use super::Opened;
use crate::arguments::TwoInputs;
use crate::{Failure, Outcome, tables};

/// Opens both inputs, and fails unless enough of each is understood.
fn open(inputs: &TwoInputs, settings: &Settings, is_understood: fn(&Analysis) -> bool) -> Outcome<[Opened; 2]> {
    let one = |path, entry: &Option<String>| {
        let flags = Options { entry: entry.clone().or(settings.flags.entry.clone()), ..settings.flags.clone() };
        let input = Opened::new(path, None, &Settings { flags, ..settings.clone() })?;
        // Damage in a container's bitcode comes to light only as it is reflected.
        input.analysis.interface();
        input.tell(&input.analysis.reading_diagnostics());
        if is_understood(&input.analysis) { Ok(input) } else { Err(Failure::Input) }
    };
    Ok([one(&inputs.a, &inputs.entry_a)?, one(&inputs.b, &inputs.entry_b)?])
}

fn entry<'a>(input: &'a Opened, name: Option<&str>, option: &str) -> Outcome<&'a Entry> {
    let interface = input.analysis.interface();
    let found = match name {
        Some(name) => interface.entries.iter().find(|entry| entry.name == name || entry.name.is_empty()),
        None => interface.entry(),
    };
    found.ok_or_else(|| {
        let in_source = input.analysis.hlsl().into_iter().flat_map(|hlsl| &hlsl.entry_points).map(|entry| &*entry.name);
        let mut names: Vec<_> = in_source.collect();
        if names.is_empty() {
            names.extend(interface.entries.iter().map(|entry| &*entry.name));
        }
        let choice = if names.is_empty() { "it has none".into() } else { format!("it has {}", names.join(", ")) };
        Failure::Usage(format!("name an entry point of {} with {option}: {choice}", input.name))
    })
}

pub fn link(inputs: &TwoInputs, settings: &Settings) -> Outcome {
    let [a, b] = open(inputs, settings, Analysis::is_reflected)?;
    let producer = entry(&a, inputs.entry_a.as_deref(), "--entry-a")?;
    let consumer = entry(&b, inputs.entry_b.as_deref(), "--entry-b")?;
    let mut found = Diagnostics::default();
    let linkage = advice::link(producer, consumer, &mut found);
    let verdict = if found.has_errors() { "do not link" } else { "link" };
    a.write(format!(
        "{}\nThe {} and {} stages {verdict}.\n",
        tables::linkage(&linkage),
        label(producer),
        label(consumer)
    ))?;
    // The findings point into the later stage.
    b.check(&found)
}

fn label(entry: &Entry) -> &'static str {
    entry.stage.label().unwrap_or("unknown")
}

pub fn diff(inputs: &TwoInputs, settings: &Settings) -> Outcome {
    // A damaged container can still be compared byte for byte.
    let [a, b] = open(inputs, settings, |analysis| analysis.kind() == Kind::Container || analysis.is_whole())?;
    let comparison = compare::diff(&a.analysis, &b.analysis);
    a.write(tables::differences(&comparison))?;
    if comparison.is_empty() { Ok(()) } else { Err(Failure::Input) }
}
