//! The left column: file tabs, flags, the editor and the diagnostics.

use dxlens::container::DigestState;
use dxlens::{Analysis, Kind, Verdict};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;
use yew::virtual_dom::ListenerKind;

use super::arrangement::EDITOR;
use super::{Input, Playground, stages};
use crate::dom::{Tag, button, div, el, icon_button, select, span, text_field};
use crate::project::File;
use crate::views::{Scene, count, notice, problems};

/// With more files than this, a list replaces the tabs.
const MAX_TABS: usize = 8;
const MAX_MISSING_INCLUDES: usize = 3;

impl Playground {
    pub(super) fn focus_rename_field(&self) {
        let region =
            self.editor_node.cast::<Element>().filter(|_| self.renaming).and_then(|editor| editor.parent_element());
        if let Some(field) = region.and_then(|region| region.query_selector(".files input:not(:focus)").ok()?) {
            let field: HtmlInputElement = field.unchecked_into();
            field.set_value(&self.project.files[self.active].name);
            field.select();
            let _ = field.focus();
        }
    }

    fn rename_field(&self) -> Tag {
        let done =
            self.send.reform(|event: Event| Input::Rename(event.target_unchecked_into::<HtmlInputElement>().value()));
        let (finish, send) = (done.clone(), self.send.clone());
        let key = Callback::from(move |event: Event| match event.unchecked_ref::<KeyboardEvent>().key().as_str() {
            "Enter" => finish.emit(event),
            "Escape" => send.emit(Input::Rename(String::new())),
            _ => {}
        });
        el("input", "").attr("aria-label", "File name").on(ListenerKind::onblur, done).on(ListenerKind::onkeydown, key)
    }

    fn files(&self) -> Tag {
        let files = &self.project.files;
        let tab = |(index, file): (usize, &File)| {
            let tab = button(file.name.clone(), self.send.reform(move |_| Input::ShowFile(index))).class("tab");
            tab.state("aria-current", index == self.active)
                .on(ListenerKind::ondblclick, self.send.reform(|_| Input::StartRenaming))
        };
        let tabs = if self.renaming {
            vec![self.rename_field()]
        } else if files.len() > MAX_TABS {
            vec![select(
                "File",
                files.iter().map(|file| file.name.clone()).collect(),
                self.active,
                self.send.reform(Input::ShowFile),
            )]
        } else {
            files.iter().enumerate().map(tab).collect()
        };
        div("head files")
            .child(div("tabs").children(tabs))
            .child(icon_button("add", "New file", self.send.reform(|_| Input::NewFile("header.hlsli".into()))))
            .child(icon_button("rename", "Rename the file", self.send.reform(|_| Input::StartRenaming)))
            .maybe(
                (files.len() > 1)
                    .then(|| icon_button("close", "Close the file", self.send.reform(|_| Input::CloseFile))),
            )
            .child(self.maximise_button(EDITOR, "Source"))
    }

    fn settings(&self) -> Tag {
        let analysis = self.results.as_ref().map(|results| &results.analysis);
        let kinds: Vec<Kind> = Kind::all().filter(|&kind| kind != Kind::Container).collect();
        let chosen = kinds.iter().position(|kind| kind.name() == self.project.kind);
        let recognised =
            analysis.filter(|_| chosen.is_none()).map(|analysis| format!("{} (auto)", analysis.kind().label()));
        let mut labels = vec![recognised.unwrap_or_else(|| "Recognise".into())];
        labels.extend(kinds.iter().map(|kind| kind.label().to_owned()));
        let choose = self.send.reform(move |index: usize| {
            Input::Kind(index.checked_sub(1).map_or("", |index| kinds[index].name()).into())
        });
        let flags = text_field("DXC flags", &self.project.flags, self.send.reform(Input::Flags));
        let inferred = analysis.and_then(Analysis::hlsl).filter(|hlsl| hlsl.profile_is_inferred);
        let assumed = inferred.and_then(|hlsl| Some(format!("DXC flags; assuming -T {}", hlsl.interface.model?)));
        div("toolbar")
            .child(select("Kind of input", labels, chosen.map_or(0, |index| index + 1), choose))
            .maybe(analysis.and_then(|analysis| self.entry_picker(analysis)))
            .child(flags.attr("placeholder", assumed.unwrap_or_else(|| "DXC flags".into())))
    }

    fn entry_picker(&self, analysis: &Analysis) -> Option<Tag> {
        let hlsl = analysis.hlsl().filter(|hlsl| !hlsl.entry_points.is_empty())?;
        let mut labels: Vec<String> = hlsl.entry_points.iter().map(stages::label).collect();
        let chosen = hlsl.entry_points.iter().position(|entry| Some(&entry.name) == hlsl.entry.as_ref());
        labels.extend(chosen.is_none().then(|| "Choose an entry point".into()));
        let (entries, flags) = (hlsl.entry_points.clone(), self.project.flags.clone());
        let choose = self.send.reform(move |index: usize| {
            Input::Flags(entries.get(index).map_or_else(|| flags.clone(), |entry| stages::with_entry(&flags, entry)))
        });
        Some(select("Entry point", labels, chosen.unwrap_or(hlsl.entry_points.len()), choose))
    }

    /// Says what the editor holds, where that is not simply the input.
    fn editor_notice(&self) -> Option<Tag> {
        let (active, file) = (self.active, &self.project.files[self.active]);
        let analyse = |label| button(label, self.send.reform(move |_| Input::Analyse(active)));
        if self.results.is_none() {
            return Some(
                notice("warning", "This input stopped the page last time, so it waits for an edit.")
                    .child(analyse("Try again")),
            );
        }
        if active != self.project.main {
            let text = format!("The panes show {}.", self.project.main_file().name);
            return Some(notice("note", text).child(analyse("Show this file")));
        }
        let has_listing = file.text.is_some() || self.settled()?.analysis.listing().is_some();
        let text = match (file.bytes.as_ref().and(Some(&file.text))?, has_listing) {
            (Some(_), _) => "The container is assembled from this listing, with the original's other parts.",
            (None, true) => "This is the container's listing. Edit it to assemble a new container.",
            (None, false) => "This container has no DXIL to list. The panes show all that it holds.",
        };
        Some(notice("note", text))
    }

    fn missing_includes(&self) -> Tag {
        let offer = |path: String| {
            let (text, create) =
                (format!("{path} is missing."), self.send.reform(move |_| Input::NewFile(path.clone())));
            let add = button("Add file…", self.send.reform(|_| Input::ChooseFiles { folder: false, add: true }));
            notice("error", text).child(div("buttons").child(add).child(button("Create", create)))
        };
        div("").children(self.missing_paths().into_iter().take(MAX_MISSING_INCLUDES).map(offer))
    }

    pub(super) fn source_region(&self, scene: &Scene) -> Tag {
        let findings = self.settled().map(|results| {
            let analysis = &results.analysis;
            let list = problems::list(scene, analysis.diagnostics(), analysis.sources());
            div("problems").attr("tabindex", "0").child(verdict(analysis)).child(self.missing_includes()).child(list)
        });
        self.region(EDITOR, "source", "Source")
            .child(self.files())
            .child(self.settings())
            .maybe(self.editor_notice())
            .child(div("editor").node_ref(&self.editor_node))
            .maybe(findings)
    }
}

fn verdict(analysis: &Analysis) -> Tag {
    let is_signed = analysis.digest_state() == Some(DigestState::Valid);
    let no_code = "The container holds the declared parts and no code: function bodies are not compiled.";
    let has_container = analysis.container().is_some();
    let (class, word, detail) = match analysis.verdict() {
        Verdict::Valid if is_signed => ("good", "Valid and signed".into(), ""),
        Verdict::Valid => ("good", "Valid".into(), "It is not signed yet. Download signs it."),
        Verdict::Declarations => ("good", "Declarations checked".into(), if has_container { no_code } else { "" }),
        Verdict::NotChecked => {
            ("warning", "Not checked".into(), "The validator has not passed it, so dxlens does not sign it.")
        }
        Verdict::Invalid => {
            let detail = match (has_container && !is_signed, analysis.is_declarations_only()) {
                (true, true) => "The container holds the declared parts and no code, and is not signed.",
                (true, false) => "The container is not signed.",
                (false, _) => "",
            };
            ("error", count(analysis.diagnostics().error_count() as u64, "error"), detail)
        }
    };
    div("verdict").class(class).attr("role", "status").child(el("b", "").text(word)).child(span("quiet", detail))
}
