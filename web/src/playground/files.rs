//! Adding, choosing, renaming and closing a project's files.

use super::Playground;
use crate::project::File;
use crate::views::Choice;

/// A path's last step.
fn leaf(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Where `#include "name"` in the file `from` looks first.
fn beside(from: &str, name: &str) -> String {
    let mut steps: Vec<&str> = from.split('/').collect();
    steps.pop();
    for step in name.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")) {
        if step == ".." && steps.last().is_some_and(|last| *last != "..") {
            steps.pop();
        } else {
            steps.push(step);
        }
    }
    steps.join("/")
}

impl Playground {
    /// The names that files need in order to satisfy the missing includes.
    pub(super) fn missing_paths(&self) -> Vec<String> {
        let Some(analysis) = self.results.as_ref().map(|results| &results.analysis) else { return Vec::new() };
        let missing = analysis.hlsl().into_iter().flat_map(|hlsl| &hlsl.missing_includes);
        missing
            .map(|include| {
                beside(analysis.sources().file_of(include.span).map_or("", |file| &file.name), &include.name)
            })
            .collect()
    }

    /// A file that the main one includes is only shown; any other is analysed.
    pub(super) fn switch_to(&mut self, file: usize) {
        self.show_file(file);
        let name = &self.project.files[file].name;
        if file != self.project.main && self.results.as_ref().is_some_and(|results| results.source(name).is_none()) {
            self.make_main(file);
        }
    }

    pub(super) fn new_file(&mut self, name: &str) {
        let file = self.project.add(File::new(name, Some(""), None));
        self.show_file(file);
        self.edited();
    }

    pub(super) fn rename(&mut self, name: &str) {
        if !std::mem::take(&mut self.renaming) || name.is_empty() || name == self.project.files[self.active].name {
            return;
        }
        if self.project.position(name).is_some() {
            self.notice = Some(format!("There is already a file named {name}."));
            return;
        }
        self.project.files[self.active].name = name.to_owned();
        self.edited();
    }

    /// What is left becomes a new draft, so that the closed file can still be found in the old one.
    pub(super) fn close_file(&mut self) {
        self.host.replaced(None);
        self.project.files.remove(self.active);
        if self.project.main >= self.active {
            self.project.main = self.project.main.saturating_sub(1);
        }
        self.show_file(self.project.main);
        self.edited();
    }

    pub(super) fn keep_copy(&mut self) {
        let File { name, text, bytes, .. } = self.project.main_file();
        let copy = File::new(name, text.as_ref().map(|text| text.as_str()), bytes.clone());
        self.project.add(copy);
        self.choices.set(Choice::Baseline, 0);
        self.edited();
    }

    pub(super) fn make_main(&mut self, file: usize) {
        if self.project.main != file {
            self.project.kind.clear();
        }
        self.project.main = file;
        self.save(false);
        self.analyse();
    }

    pub(super) fn is_missing(&self, name: &str) -> bool {
        let missing =
            self.results.iter().filter_map(|results| results.analysis.hlsl()).flat_map(|hlsl| &hlsl.missing_includes);
        missing.into_iter().any(|include| leaf(&include.name).eq_ignore_ascii_case(leaf(name)))
    }

    /// Adds files. One that a missing include asks for is put where that looks for it.
    pub(super) fn add_files(&mut self, files: Vec<File>) {
        let wanted = self.missing_paths();
        for mut file in files {
            if let Some(path) = wanted.iter().find(|path| leaf(path).eq_ignore_ascii_case(&file.name)) {
                file.name = path.clone();
            }
            self.project.add(file);
        }
        self.edited();
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test]
    fn a_missing_include_is_named_relative_to_the_file_that_asks_for_it() {
        assert_eq!(beside("passes/sky.hlsl", "..\\shared/./fog.h"), "shared/fog.h");
        assert_eq!(beside("sky.hlsl", "../fog.h"), "../fog.h");
    }
}
