//! The entry points of a project, for the picker and for questions about several shaders.

use dxlens::Analysis;
use dxlens::hlsl::{EntryPoint, Options};
use dxlens::spec::ShaderModel;

use crate::project::Project;
use crate::results::{Results, analyse};

/// The most files whose entry points are offered.
const MAX_FILES: usize = 16;

/// A shader that the project holds.
pub struct Stage {
    pub label: String,
    file: usize,
    flags: String,
}

impl Stage {
    pub fn analyse(&self, project: &Project) -> Analysis {
        analyse(project, self.file, &self.flags)
    }
}

pub fn label(entry: &EntryPoint) -> String {
    format!("{} ({})", entry.name, entry.stage.prefix().unwrap_or("?"))
}

/// The main file's entry points, and then those of the files that it does not include.
pub fn all(project: &Project, results: &Results) -> Vec<Stage> {
    let mut stages = Vec::new();
    let others = (0..project.files.len())
        .filter(|&file| file != project.main && results.source(&project.files[file].name).is_none());
    for file in std::iter::once(project.main).chain(others).take(MAX_FILES) {
        let other = (file != project.main).then(|| analyse(project, file, &project.flags));
        let name = &project.files[file].name;
        match other.as_ref().unwrap_or(&results.analysis).hlsl() {
            Some(hlsl) => stages.extend(hlsl.entry_points.iter().map(|entry| {
                let label = if file == project.main { label(entry) } else { format!("{name}: {}", label(entry)) };
                Stage { label, file, flags: with_entry(&project.flags, entry) }
            })),
            None => stages.push(Stage { label: name.clone(), file, flags: project.flags.clone() }),
        }
    }
    stages
}

/// The flags with `-E` set to an entry point, and with the stage of `-T`, if that is there, set to match.
pub fn with_entry(flags: &str, entry: &EntryPoint) -> String {
    let mut kept = Vec::new();
    let mut words = Options::split(flags).into_iter();
    while let Some(word) = words.next() {
        let Some((option @ ("E" | "T"), joined)) =
            word.strip_prefix(['-', '/']).and_then(|rest| rest.split_at_checked(1))
        else {
            let needs_quotes = word.contains([' ', '"']);
            kept.push(if needs_quotes { format!("\"{}\"", word.replace('"', "\\\"")) } else { word });
            continue;
        };
        let value = if joined.is_empty() { words.next().unwrap_or_default() } else { joined.to_owned() };
        if option == "T"
            && let Some(model) = ShaderModel::parse(&value)
            && entry.stage.prefix().is_some()
        {
            kept.push(format!("-T {}", ShaderModel { kind: entry.stage, ..model }));
        }
    }
    kept.push(format!("-E {}", entry.name));
    kept.join(" ")
}

#[cfg(test)]
mod tests {
    use dxlens::spec::ShaderKind;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test]
    fn choosing_an_entry_point_keeps_the_other_flags_and_the_model() {
        let entry = EntryPoint { name: "shade".into(), stage: ShaderKind::Pixel, ..EntryPoint::default() };
        assert_eq!(with_entry("", &entry), "-E shade");
        assert_eq!(with_entry("/Emain -T vs_6_6 -I \"my headers\"", &entry), "-T ps_6_6 -I \"my headers\" -E shade");
    }
}
