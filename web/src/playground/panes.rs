//! What each pane shows for a project.

use std::ops::Range;
use std::rc::Rc;

use dxlens::base::{Diagnostics, Span};
use dxlens::container::{Container, FourCc};
use dxlens::reflect::{Interface, RootSignature, root};
use dxlens::{Analysis, advice};
use yew::prelude::*;

use super::arrangement::Pane;
use super::{Input, stages};
use crate::dom::{Tag, button, div, el, remark, select};
use crate::project::{File, Project};
use crate::results::{DIALECTS, Printed, Results, analyse};
use crate::syntax::Language;
use crate::views::text::{Document, Plain, TextView, coloured};
use crate::views::tree::TreeView;
use crate::views::{self, Action, Choice, Scene, Target, empty, hex, notice, root_signature, signatures};

/// The most shaders that one root signature is proposed for.
const MAX_SHADERS: usize = 32;

pub struct Panes<'a> {
    pub scene: &'a Scene,
    pub project: &'a Project,
    pub results: &'a Rc<Results>,
    pub send: &'a Callback<Input>,
}

impl Panes<'_> {
    pub fn view(&self, pane: Pane) -> Html {
        let Panes { scene, results, .. } = *self;
        let tag = match pane {
            Pane::Container => return hex::view(scene, results),
            Pane::Parts if results.tree().is_none() => hex::nothing(),
            Pane::Parts => return TreeView { scene: scene.clone(), results: results.clone() }.into(),
            Pane::RootSignature => self.root_signature(),
            Pane::Diff => self.diff(),
            Pane::Yaml => self.yaml(),
            Pane::Listing => self.listing(),
            Pane::ClangIr => self.clang_ir(),
            Pane::HostStructs => self.host_structs(),
            Pane::Layouts => views::layouts::advice::view(scene, results),
            Pane::Bindings => views::bindings::view(scene, self.interface()),
            Pane::Signatures => self.signatures(),
        };
        tag.into()
    }

    fn interface(&self) -> &Interface {
        self.results.analysis.interface()
    }

    fn text_view(&self, label: &'static str, document: Rc<dyn Document>, language: Language) -> TextView {
        TextView {
            label,
            document,
            language,
            lit: Vec::new(),
            serial: self.scene.selection.serial,
            home: 0,
            pick: Callback::noop(),
        }
    }

    /// A text under a toolbar that gets its Copy and Download buttons here.
    fn text_pane(&self, toolbar: Tag, extension: &str, text: TextView) -> Tag {
        let (copied, saved, host) = (text.document.clone(), text.document.clone(), self.scene.host.clone());
        let name = format!("{}.{extension}", self.results.stem);
        let toolbar = toolbar
            .child(self.scene.copy("Copy", move || copied.text().to_owned()).class("push"))
            .child(button("Download", Callback::from(move |_| host.download(&name, saved.text().as_bytes()))));
        div("view").child(toolbar).child(text)
    }

    /// Picks a line by its last character, where its narrowest link lies.
    fn picker(&self, target: fn(u32) -> Target) -> Callback<Range<u32>> {
        self.scene.send.reform(move |line: Range<u32>| Action::Pick(target(line.end.saturating_sub(1).max(line.start))))
    }

    fn edit_button(&self, printed: Printed, extension: &'static str) -> Tag {
        let results = self.results.clone();
        let edit = self.send.reform(move |_| {
            Input::EditCopy(File::new(&format!("{}.{extension}", results.stem), results.text(printed), None))
        });
        button("Edit a copy", edit).attr("title", "Open this text as a file, and build a container from it")
    }

    fn yaml(&self) -> Tag {
        let Some(document) = self.results.document(Printed::Yaml) else { return hex::nothing() };
        let home = document.text().rfind("RTS0\n").unwrap_or(0) as u32;
        let lit = self.results.in_yaml(&self.scene.selection.place);
        let text =
            TextView { lit, home, pick: self.picker(Target::Yaml), ..self.text_view("YAML", document, Language::Yaml) };
        let (names, chosen) =
            (DIALECTS.map(|(name, _)| name.to_owned()).into(), self.scene.choices.get(Choice::Dialect));
        let dialect = select("Spelling", names, chosen, self.scene.chooser(Choice::Dialect));
        self.text_pane(div("toolbar").child(dialect).child(self.edit_button(Printed::Yaml, "yaml")), "yaml", text)
    }

    fn listing(&self) -> Tag {
        let Some(document) = self.results.document(Printed::Listing) else {
            if let Some(refusal) = self.results.analysis.listing_refusal() {
                return empty("Too long to list", refusal.message);
            }
            return empty(
                "No DXIL",
                "Drop a compiled shader, or paste a listing or Clang's IR. HLSL function bodies are not compiled.",
            );
        };
        let lit = self.results.analysis.in_listing(&self.scene.selection.place);
        let (results, send) = (self.results.clone(), self.scene.send.clone());
        let pick = Callback::from(move |line: Range<u32>| {
            let text = results.text(Printed::Listing).unwrap_or_default();
            let indent = text[line.start as usize..line.end as usize].bytes().take_while(|&byte| byte == b' ').count();
            send.emit(Action::Pick(Target::Listing(line.start + indent as u32)));
        });
        let text = TextView { lit, pick, ..self.text_view("Listing", document, Language::Llvm) };
        self.text_pane(div("toolbar").child(self.edit_button(Printed::Listing, "ll")), "ll", text)
    }

    fn clang_ir(&self) -> Tag {
        let shown = self.results.document(Printed::ClangIr).zip(self.results.clang_ir());
        let Some((document, ir)) = shown.filter(|_| !self.interface().buffers.is_empty()) else {
            return empty(
                "No HLSL buffers",
                "Declare a cbuffer in HLSL to see the padded types and globals that Clang emits for it.",
            );
        };
        let span = self.scene.selection.place.span;
        let lit = ir
            .links
            .iter()
            .filter(|link| !span.is_none() && link.target == span)
            .map(|link| link.start..link.end)
            .collect();
        let results = self.results.clone();
        let pick = self.scene.send.reform(move |line: Range<u32>| {
            let link = results.clang_ir().and_then(|ir| ir.links.iter().find(|link| line.contains(&link.start)));
            Action::Pick(Target::Source(link.map_or(Span::NONE, |link| link.target)))
        });
        let text = TextView { lit, pick, ..self.text_view("Clang's IR", document, Language::Llvm) };
        self.text_pane(div("toolbar").child(remark("For the declarations alone.")), "ll", text)
    }

    fn host_structs(&self) -> Tag {
        const LANGUAGES: [(advice::Language, &str); 3] =
            [(advice::Language::Cpp, "h"), (advice::Language::Rust, "rs"), (advice::Language::CSharp, "cs")];
        if self.interface().buffers.is_empty() {
            return views::layouts::nothing();
        }
        let (language, extension) = LANGUAGES[self.scene.choices.get(Choice::Language) % LANGUAGES.len()];
        let mut diagnostics = Diagnostics::default();
        let document = Plain::shared(advice::mirror(&self.interface().buffers, language, &mut diagnostics));
        let toolbar = div("toolbar").child(self.scene.segments(Choice::Language, "C++|Rust|C#"));
        // Helper types come first; the user's own are the ones to see.
        let home = document.text().find("#endif\n").map_or(0, |helpers| (helpers + "#endif\n".len()) as u32);
        let text = TextView { home, ..self.text_view("Host structs", document, Language::C) };
        self.text_pane(toolbar, extension, text).children(findings(&diagnostics))
    }

    fn root_signature(&self) -> Tag {
        let scene = self.scene;
        let toolbar = div("toolbar").child(scene.segments(Choice::RootText, "Slots|HLSL|C++|Propose"));
        let all = root_signature::all(self.interface());
        let (extension, print): (_, fn(&RootSignature) -> String) = match scene.choices.get(Choice::RootText) {
            1 if !all.is_empty() => ("hlsl", as_macro),
            2 if !all.is_empty() => ("cpp", advice::root_signature_cpp),
            3 => return self.proposal(toolbar),
            _ if all.is_empty() && Container::read(self.results.bytes()).part(FourCc::RTS0).is_some() => {
                let advice = "The RTS0 part is damaged. The YAML and the bytes show what comes before the damage.";
                return scene.view(toolbar, vec![views::empty("The root signature cannot be read", advice)]);
            }
            _ => return scene.view(toolbar.child(scene.copy_tables()), root_signature::cards(scene, self.interface())),
        };
        let section = |(name, signature): &(&str, &RootSignature)| {
            if all.len() > 1 { format!("// {}\n{}\n", name.escape_debug(), print(signature)) } else { print(signature) }
        };
        let document = Plain::shared(all.iter().map(section).collect());
        self.text_pane(toolbar, extension, self.text_view("Root signature", document, Language::C))
    }

    fn proposal(&self, toolbar: Tag) -> Tag {
        let scene = self.scene;
        let stages =
            if scene.choices.get(Choice::RootScope) > 0 { stages::all(self.project, self.results) } else { Vec::new() };
        let analyses: Vec<Analysis> =
            stages.iter().take(MAX_SHADERS).map(|stage| stage.analyse(self.project)).collect();
        let mut shaders: Vec<&Interface> = analyses.iter().map(Analysis::interface).collect();
        shaders.extend(shaders.is_empty().then(|| self.interface()));
        let mut diagnostics = Diagnostics::default();
        let signature = advice::generate_root_signature(&shaders, &mut diagnostics);
        let text = as_macro(&signature);
        let covered: Vec<&str> = stages.iter().take(MAX_SHADERS).map(|stage| stage.label.as_str()).collect();
        let card = div("card")
            .child(scene.segments(Choice::RootScope, "For this shader|For all entry points and files"))
            .maybe((!covered.is_empty()).then(|| remark(format!("It covers {}.", covered.join(", ")))))
            .children(findings(&diagnostics))
            .child(coloured(el("pre", "code").attr("tabindex", "0"), &text, Language::C));
        let toolbar = toolbar.child(scene.copy("Copy", move || text.clone()).class("push"));
        scene.view(toolbar, vec![card, root_signature::card(scene, "Proposal", &signature, &shaders)])
    }

    fn signatures(&self) -> Tag {
        let scene = self.scene;
        let cards = match scene.choices.get(Choice::Signature) {
            1 => self.link(),
            2 => signatures::semantics::cards(scene),
            _ => signatures::cards(scene, self.interface()),
        };
        scene.view(
            div("toolbar")
                .child(scene.segments(Choice::Signature, "This stage|Link two|Semantics"))
                .child(scene.copy_tables()),
            cards,
        )
    }

    fn link(&self) -> Vec<Tag> {
        let scene = self.scene;
        let stages = stages::all(self.project, self.results);
        if stages.len() < 2 {
            let advice =
                "Write a second entry point in the source, or add the next stage's file: source, listing or compiled.";
            return vec![empty("Only one stage", advice).child(self.add_file())];
        }
        // The consumer is counted from the second stage, so that at first the two differ.
        let count = stages.len();
        let chosen =
            [scene.choices.get(Choice::Producer) % count, (scene.choices.get(Choice::Consumer) % count + 1) % count];
        let labels = || stages.iter().map(|stage| stage.label.clone()).collect();
        let consumer = scene.chooser(Choice::Consumer).reform(move |index| (index + count - 1) % count);
        let pickers = div("toolbar")
            .child(select("First stage", labels(), chosen[0], scene.chooser(Choice::Producer)))
            .text("→")
            .child(select("Next stage", labels(), chosen[1], consumer));
        let [producer, consumer] = chosen.map(|index| stages[index].analyse(self.project));
        let card = match producer.interface().entry().zip(consumer.interface().entry()) {
            Some((producer, consumer)) => signatures::link::card(scene, producer, consumer),
            None => empty("Not two shaders", "Each side needs exactly one entry point."),
        };
        vec![pickers, card]
    }

    fn add_file(&self) -> Tag {
        button("Add a file…", self.send.reform(|_| Input::ChooseFiles { folder: false, add: true }))
    }

    fn diff(&self) -> Tag {
        let files = &self.project.files;
        let is_other = |&file: &usize| file != self.project.main && self.results.source(&files[file].name).is_none();
        let others: Vec<usize> = (0..files.len()).rev().filter(is_other).collect();
        let keep = button("Keep a copy", self.send.reform(|_| Input::KeepCopy));
        let chosen = self.scene.choices.get(Choice::Baseline).min(others.len().saturating_sub(1));
        let Some(&baseline) = others.get(chosen) else {
            let advice = "Keep a copy of this input and then edit it, or add another shader's file.";
            return empty("Nothing to compare with", advice).child(div("buttons").child(keep).child(self.add_file()));
        };
        let names = others.iter().map(|&file| files[file].name.clone()).collect();
        let toolbar = div("toolbar")
            .child(remark("Since"))
            .child(select("File to compare with", names, chosen, self.scene.chooser(Choice::Baseline)))
            .child(keep)
            .child(self.scene.copy_tables());
        let baseline = analyse(self.project, baseline, &self.project.flags);
        views::diff::compare(div("view diff").child(toolbar), self.scene, &baseline, self.results)
    }
}

fn as_macro(signature: &RootSignature) -> String {
    root::to_hlsl_macro(signature, "RS")
}

/// The first few things that a generator could not do.
fn findings(diagnostics: &Diagnostics) -> impl Iterator<Item = Tag> {
    diagnostics.iter().take(3).map(|found| notice(found.severity.name(), found.message.clone()))
}
