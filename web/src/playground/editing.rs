//! Keeps the editor, the project and the selection in step.

use std::rc::Rc;

use dxlens::base::{Edit, Span};

use super::Playground;
use super::examples::Example;
use crate::editor::{Editor, EditorEvent, Notes, local};
use crate::results::{LARGE_CONTAINER_BYTES, Printed};
use crate::syntax::Language;
use crate::views::{Selection, Target};

/// What the editor has yet to be told.
#[derive(Default)]
pub struct EditorWork {
    pub show: bool,
    pub annotate: bool,
    /// Whether to scroll to the selection, if that has changed.
    pub highlight: Option<bool>,
    pub edits: Vec<Edit>,
}

impl Playground {
    pub(super) fn select(&mut self, selection: Selection, reveal: bool) {
        self.selection = Rc::new(selection);
        self.work.highlight = Some(reveal);
    }

    pub(super) fn pick(&mut self, target: Target, reveal: bool) {
        let Some(results) = &self.results else { return };
        let selection = results.select(target, self.selection.serial + 1);
        if reveal {
            self.show_span(selection.place.span);
        }
        self.select(selection, reveal);
    }

    fn pick_cursor(&mut self, cursor: usize) {
        if let Some(results) = &self.results {
            self.pick(results.target_at(&self.project.files[self.active].name, cursor), false);
        }
    }

    /// Has the selected bitcode record named, where that is quick. Typing never waits for it.
    pub(super) fn descend(&self) {
        let results = self.results.as_ref().filter(|results| results.bytes().len() <= LARGE_CONTAINER_BYTES);
        if let Some((results, &bits)) = results.zip(self.selection.place.bits.first()) {
            results.descend(bits);
        }
    }

    /// Brings up the file that a span lies in.
    pub(super) fn show_span(&mut self, span: Span) {
        let source = self.results.as_ref().and_then(|results| results.analysis.sources().file_of(span));
        let file = source
            .and_then(|source| self.project.files.iter().position(|file| file.name.eq_ignore_ascii_case(&source.name)));
        if let Some(file) = file.filter(|&file| file != self.active) {
            self.show_file(file);
        }
    }

    pub(super) fn on_editor(&mut self, event: EditorEvent) {
        match event {
            EditorEvent::Replaced => Example::forget(&mut self.project),
            EditorEvent::Cursor(cursor) => {
                self.pick_cursor(cursor);
                self.descend();
            }
            EditorEvent::Edit(id, text, cursor) => {
                let Some(file) = self.project.files.iter_mut().find(|file| file.id == id) else { return };
                file.text = Some(text);
                self.edited();
                cursor.into_iter().for_each(|cursor| self.pick_cursor(cursor));
            }
        }
    }

    pub(super) fn update_editor(&self, editor: &Editor, work: EditorWork) {
        let file = &self.project.files[self.active];
        let results = self.settled();
        if work.show {
            let listing = || results.filter(|_| self.active == self.project.main)?.text(Printed::Listing);
            let text = file.text.as_ref().map(|text| text.as_str()).or_else(listing);
            let ids: Vec<u32> = self.project.files.iter().map(|file| file.id).collect();
            editor.show(file.id, text.unwrap_or_default(), text.is_some(), &ids);
        }
        let Some(results) = results else { return editor.annotate(Language::C, Notes::default()) };
        if work.annotate {
            editor.annotate(results.language(), results.notes(&file.name));
        }
        if let Some(reveal) = work.highlight {
            editor.highlight(results.in_editor(&file.name, &self.selection.place), reveal);
        }
        if let Some(source) = results.source(&file.name).filter(|_| !work.edits.is_empty()) {
            editor.replace(
                work.edits.into_iter().filter_map(|edit| Some((local(source, edit.span)?, edit.replacement))).collect(),
            );
        }
    }
}
