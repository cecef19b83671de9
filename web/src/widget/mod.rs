//! One view beside its source, for a docs page.

pub mod jobs;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use dxlens::base::Span;
use js_sys::Function;
use web_sys::Element;
use yew::prelude::*;

use self::jobs::{Figure, Job};
use crate::dom::{Tag, div, el};
use crate::editor::{Editor, EditorEvent, Notes, local};
use crate::host::{self, Host, Options};
use crate::project::{File, Project};
use crate::syntax::Language;
use crate::views::text::coloured;
use crate::views::{Action, Choices, Purpose, Scene, Selection, Target, problems};

#[derive(Properties)]
struct Setup {
    host: Host,
    options: Options,
    job: Job,
}

/// A widget is set up once.
impl PartialEq for Setup {
    fn eq(&self, _: &Setup) -> bool {
        true
    }
}

pub fn mount(root: Element, host: Host, options: Options, job: Job) -> Function {
    host::mount::<Widget>(root, Setup { host, options, job })
}

enum Input {
    View(Action),
    Editor(EditorEvent),
}

struct Widget {
    project: Project,
    figure: Box<dyn Figure>,
    selection: Rc<Selection>,
    choices: Choices,
    source: NodeRef,
    editor: Option<Editor>,
    /// Whether the selection was made outside the editor, which then scrolls to it.
    reveal: bool,
}

impl Widget {
    fn pick(&mut self, target: Target, reveal: bool) {
        self.selection = Rc::new(self.figure.select(target, self.selection.serial + 1));
        self.reveal = reveal;
    }

    fn lit(&self) -> Option<std::ops::Range<usize>> {
        local(self.figure.sources().files().first()?, self.selection.place.span)
    }

    /// The source of a widget that cannot be edited.
    fn listing(&self, text: &str) -> Tag {
        let (lit, language) = (self.lit().unwrap_or_default(), self.figure.language());
        let before = coloured(el("pre", ""), &text[..lit.start], language);
        let within = coloured(el("span", "linked"), &text[lit.clone()], language);
        div("source").attr("tabindex", "0").child(coloured(before.child(within), &text[lit.end..], language))
    }
}

impl Component for Widget {
    type Message = Input;
    type Properties = Setup;

    fn create(context: &Context<Self>) -> Widget {
        let Setup { options, job, .. } = context.props();
        let project = options.project.clone().unwrap_or_else(|| Project::of(vec![File::new("", Some(""), None)]));
        let figure = job(&project, &options.view);
        let (selection, choices, source) = Default::default();
        Widget { project, figure, selection, choices, source, editor: None, reveal: false }
    }

    fn update(&mut self, context: &Context<Self>, input: Input) -> bool {
        let Setup { host, options, job } = context.props();
        let at = |cursor: Option<usize>| Target::Source(cursor.map_or(Span::NONE, |at| Span::new(at, at)));
        match input {
            Input::View(Action::Pick(target)) => self.pick(target, true),
            Input::View(Action::Choose(choice, value)) => self.choices.set(choice, value),
            // These concern the playground alone.
            Input::View(Action::Edit(_)) | Input::Editor(EditorEvent::Replaced) => return false,
            Input::Editor(EditorEvent::Cursor(cursor)) => self.pick(at(Some(cursor)), false),
            Input::Editor(EditorEvent::Edit(_, text, cursor)) => {
                self.project.files[0].text = Some(text);
                host.changed(&self.project.write(), true);
                self.figure = job(&self.project, &options.view);
                self.pick(at(cursor), false);
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Setup { host, options, .. } = context.props();
        let send = context.link().callback(Input::View);
        let scene = Scene {
            host: host.clone(),
            selection: self.selection.clone(),
            choices: self.choices,
            send,
            copy_words: Callback::noop(),
            purpose: Purpose::Widget,
        };
        let (sources, diagnostics) = (self.figure.sources(), self.figure.diagnostics());
        let source = sources.files().first().map(|file| match options.editable {
            true => div("source editor").node_ref(&self.source),
            false => self.listing(&file.text),
        });
        div("embedded")
            .maybe(source)
            .child(self.figure.view(&scene))
            .maybe(
                problems::listed(diagnostics)
                    .next()
                    .is_some()
                    .then(|| div("problems").child(problems::list(&scene, diagnostics, sources))),
            )
            .into()
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        let (Some(parent), Some(file)) = (self.source.cast::<Element>(), self.figure.sources().files().first()) else {
            return;
        };
        let lit = self.lit();
        let editor = self.editor.get_or_insert_with(|| {
            let editor = Editor::new(&context.props().host, &parent, context.link().callback(Input::Editor));
            editor.show(0, &file.text, true, &[]);
            editor
        });
        let language = self.figure.language();
        let buffers = if language == Language::C { &self.figure.interface().buffers[..] } else { &[] };
        editor.annotate(language, Notes::of(file, self.figure.diagnostics(), buffers));
        editor.highlight(lit.into_iter().collect(), std::mem::take(&mut self.reveal));
    }
}
