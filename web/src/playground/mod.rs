//! The playground: its state, and how each input changes it.

mod arrangement;
mod dialogs;
mod examples;
mod panes;
mod shell;
mod source;
mod stages;

use std::rc::Rc;
use std::sync::Arc;

use dxlens::base::{Edit, Span};
use gloo::timers::callback::Timeout;
use wasm_bindgen::JsValue;
use web_sys::{Element, HtmlDialogElement};
use yew::prelude::*;

use self::arrangement::{Arrangement, Pane};
use self::dialogs::Dialog;
use self::examples::Example;
use crate::editor::{Editor, EditorEvent, Notes, local};
use crate::host::{Host, Listener, Options, items, string};
use crate::project::{File, Project};
use crate::results::{LARGE_CONTAINER_BYTES, Printed, Results};
use crate::views::{Action, Choice, Choices, Selection, Target};

/// A large container shows its bytes first, and all else this much later.
const FRAME_MILLISECONDS: u32 = 50;
const TOAST_MILLISECONDS: u32 = 1500;

#[derive(Properties, PartialEq)]
pub struct Setup {
    pub host: Host,
    pub options: Options,
}

pub enum Input {
    View(Action),
    Editor(EditorEvent),
    Host(String, JsValue),
    Flags(String),
    Kind(String),
    ShowFile(usize),
    Analyse(usize),
    NewFile(String),
    StartRenaming,
    Rename(String),
    CloseFile,
    KeepCopy,
    /// Adds a file and analyses it.
    EditCopy(File),
    ChooseFiles {
        folder: bool,
        add: bool,
    },
    Example(&'static Example),
    Blank,
    Arrange(Arrange),
    Dialog(Option<Dialog>),
    Share {
        embed: bool,
    },
    Dismiss,
    /// The first paint of a large container is done.
    Settle,
    ToastOver,
}

#[derive(Clone, Copy)]
pub enum Arrange {
    Show(Pane),
    Move(Pane, usize),
    Swap(usize, usize),
    Maximise(Option<usize>),
    Resize(usize, u32),
    /// The pointer has let go of an edge.
    Resized,
}

/// What the editor has yet to be told.
#[derive(Default)]
struct EditorWork {
    show: bool,
    annotate: bool,
    /// Whether to scroll to the selection, if that has changed.
    highlight: Option<bool>,
    edits: Vec<Edit>,
}

pub struct Playground {
    host: Host,
    send: Callback<Input>,
    project: Project,
    /// The file in the editor.
    active: usize,
    /// `None` while analysis is paused after a crash.
    results: Option<Rc<Results>>,
    /// Waits for the first paint of a large container.
    settling: Option<Timeout>,
    selection: Rc<Selection>,
    choices: Choices,
    arrangement: Arrangement,
    dialog: Option<Dialog>,
    notice: Option<String>,
    toast: Option<Timeout>,
    renaming: bool,
    editor: Option<Editor>,
    work: EditorWork,
    editor_node: NodeRef,
    dialog_node: NodeRef,
    _listener: Listener,
}

impl Playground {
    fn later(&self, milliseconds: u32, input: Input) -> Timeout {
        let send = self.send.clone();
        Timeout::new(milliseconds, move || send.emit(input))
    }

    /// Puts another project in place of this one. Its draft, if it has one, stays as it is.
    fn open(&mut self, project: Project) {
        if !project.view.is_empty() {
            let edges = std::mem::take(&mut self.arrangement).edges;
            self.arrangement.edges = edges;
        }
        self.arrangement.apply(&project.view);
        self.choices = Choices::from_words(&project.view);
        self.selection = Rc::default();
        self.project = project;
        self.dialog = None;
        self.show_file(self.project.main);
    }

    fn open_example(&mut self, example: &Example) {
        self.host.replaced(Some(example.name()));
        self.open(example.project());
        self.analyse();
    }

    fn open_files(&mut self, files: Vec<File>) {
        self.host.replaced(None);
        self.open(Project::of(files));
        self.edited();
    }

    fn show_file(&mut self, file: usize) {
        (self.active, self.renaming) = (file, false);
        self.work = EditorWork { show: true, annotate: true, highlight: Some(false), edits: Vec::new() };
    }

    fn analyse(&mut self) {
        self.host.busy(true);
        // The old results go first, so that the new ones can have their memory.
        self.results = None;
        self.results = Some(Results::of(&self.project));
        let main = self.project.main_file();
        let is_large =
            main.text.is_none() && main.bytes.as_ref().is_some_and(|bytes| bytes.len() > LARGE_CONTAINER_BYTES);
        self.settling = is_large.then(|| self.later(FRAME_MILLISECONDS, Input::Settle));
        self.work.annotate = true;
        self.select(Selection { serial: self.selection.serial + 1, ..Selection::default() }, false);
    }

    fn save(&mut self, edited: bool) {
        let words: Vec<String> = self.arrangement.words().into_iter().chain(self.choices.words()).collect();
        self.project.view = words.join(" ");
        self.host.changed(&self.project.write(), edited);
    }

    /// Saves first, so that the edit is kept whatever the analysis does.
    fn edited(&mut self) {
        self.save(true);
        self.analyse();
    }

    fn select(&mut self, selection: Selection, reveal: bool) {
        self.selection = Rc::new(selection);
        self.work.highlight = Some(reveal);
    }

    fn pick(&mut self, target: Target, reveal: bool) {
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
    fn descend(&self) {
        let results = self.results.as_ref().filter(|results| results.bytes().len() <= LARGE_CONTAINER_BYTES);
        if let Some((results, &bits)) = results.zip(self.selection.place.bits.first()) {
            results.descend(bits);
        }
    }

    /// Brings up the file that a span lies in.
    fn show_span(&mut self, span: Span) {
        let source = self.results.as_ref().and_then(|results| results.analysis.sources().file_of(span));
        let file = source
            .and_then(|source| self.project.files.iter().position(|file| file.name.eq_ignore_ascii_case(&source.name)));
        if let Some(file) = file.filter(|&file| file != self.active) {
            self.show_file(file);
        }
    }

    fn make_main(&mut self, file: usize) {
        if self.project.main != file {
            self.project.kind.clear();
        }
        self.project.main = file;
        self.save(false);
        self.analyse();
    }

    fn is_missing(&self, name: &str) -> bool {
        let missing =
            self.results.iter().filter_map(|results| results.analysis.hlsl()).flat_map(|hlsl| &hlsl.missing_includes);
        missing.into_iter().any(|include| source::leaf(&include.name).eq_ignore_ascii_case(source::leaf(name)))
    }

    /// Adds files. One that a missing include asks for is put where that looks for it.
    fn add_files(&mut self, files: Vec<File>) {
        let wanted = self.missing_paths();
        for mut file in files {
            if let Some(path) = wanted.iter().find(|path| source::leaf(path).eq_ignore_ascii_case(&file.name)) {
                file.name = path.clone();
            }
            self.project.add(file);
        }
        self.edited();
    }

    fn on_host(&mut self, event: &str, value: &JsValue) {
        let files = || items(value).iter().map(File::read).collect::<Vec<_>>();
        match event {
            "project" | "draft" => {
                if event == "project" {
                    self.host.replaced(None);
                }
                self.open(Project::read(value));
                self.analyse();
            }
            "files" | "add" => match files() {
                files if event == "add" || files.iter().all(|file| self.is_missing(&file.name)) => {
                    self.add_files(files)
                }
                files => self.open_files(files),
            },
            "example" => self.open_example(Example::named(&string(value))),
            "copied" => self.toast = Some(self.later(TOAST_MILLISECONDS, Input::ToastOver)),
            "notice" => self.notice = Some(string(value)),
            _ => self.dialog.iter_mut().for_each(|dialog| dialog.fill(event, value)),
        }
    }

    fn on_view(&mut self, action: Action) {
        match action {
            Action::Pick(target) => {
                self.pick(target, true);
                self.descend();
            }
            Action::Choose(choice, value) => {
                self.choices.set(choice, value);
                self.save(false);
                if choice == Choice::Dialect {
                    self.analyse();
                }
            }
            Action::Edit(edits) => {
                self.show_span(edits.first().map_or(Span::NONE, |edit| edit.span));
                self.work.edits = edits;
            }
        }
    }

    fn on_editor(&mut self, event: EditorEvent) {
        match event {
            EditorEvent::Replaced => Example::forget(&mut self.project),
            EditorEvent::Cursor(cursor) => {
                self.pick_cursor(cursor);
                self.descend();
            }
            EditorEvent::Edit(id, text, cursor) => {
                let Some(file) = self.project.files.iter_mut().find(|file| file.id == id) else { return };
                file.text = Some(Arc::new(text));
                self.edited();
                cursor.into_iter().for_each(|cursor| self.pick_cursor(cursor));
            }
        }
    }

    fn arrange(&mut self, change: Arrange) {
        match change {
            Arrange::Show(pane) => self.arrangement.show(pane),
            Arrange::Move(pane, slot) => self.arrangement.move_to(pane, slot),
            Arrange::Swap(a, b) => self.arrangement.swap(a, b),
            Arrange::Maximise(slot) => self.arrangement.maximised = slot,
            Arrange::Resize(edge, percent) => return self.arrangement.resize(edge, percent),
            Arrange::Resized => {}
        }
        self.save(false);
    }

    /// The results, unless only a large container's bytes are to be drawn yet.
    fn settled(&self) -> Option<&Rc<Results>> {
        self.results.as_ref().filter(|_| self.settling.is_none())
    }

    fn update_editor(&self, editor: &Editor, work: EditorWork) {
        let file = &self.project.files[self.active];
        let results = self.settled();
        if work.show {
            let listing = || results.filter(|_| self.active == self.project.main)?.text(Printed::Listing);
            let text = file.text.as_ref().map(|text| text.as_str()).or_else(listing);
            let ids: Vec<u32> = self.project.files.iter().map(|file| file.id).collect();
            editor.show(file.id, text.unwrap_or_default(), text.is_some(), &ids);
        }
        let Some(results) = results else { return editor.annotate(crate::syntax::Language::C, Notes::default()) };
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

impl Component for Playground {
    type Message = Input;
    type Properties = Setup;

    fn create(context: &Context<Self>) -> Playground {
        let Setup { host, options } = context.props();
        let send = context.link().callback(|input| input);
        let heard = send.clone();
        let listener = Listener::new(move |event, value| {
            heard.emit(Input::Host(event, value));
            JsValue::UNDEFINED
        });
        host.listen(&listener);
        let project = options.project.clone().unwrap_or_else(|| Example::named(&options.example).project());
        let mut playground = Playground {
            host: host.clone(),
            send,
            project: project.clone(),
            active: 0,
            results: None,
            settling: None,
            selection: Rc::default(),
            choices: Choices::default(),
            arrangement: Arrangement::default(),
            dialog: None,
            notice: None,
            toast: None,
            renaming: false,
            editor: None,
            work: EditorWork::default(),
            editor_node: NodeRef::default(),
            dialog_node: NodeRef::default(),
            _listener: listener,
        };
        playground.open(project);
        if !options.paused {
            playground.analyse();
        }
        playground
    }

    fn update(&mut self, _: &Context<Self>, input: Input) -> bool {
        match input {
            Input::View(action) => self.on_view(action),
            Input::Editor(event) => self.on_editor(event),
            Input::Host(event, value) => self.on_host(&event, &value),
            Input::Flags(flags) => {
                self.project.flags = flags;
                self.edited();
            }
            Input::Kind(kind) => {
                self.project.kind = kind;
                self.edited();
            }
            Input::ShowFile(file) => self.switch_to(file),
            Input::Analyse(file) => {
                self.show_file(file);
                self.make_main(file);
            }
            Input::NewFile(name) => self.new_file(&name),
            Input::StartRenaming => self.renaming = true,
            Input::Rename(name) => self.rename(name.trim()),
            Input::CloseFile => self.close_file(),
            Input::KeepCopy => self.keep_copy(),
            Input::EditCopy(file) => {
                self.project.main = self.project.add(file);
                self.project.kind.clear();
                self.show_file(self.project.main);
                self.edited();
            }
            Input::ChooseFiles { folder, add } => self.host.choose_files(folder, add),
            Input::Example(example) => self.open_example(example),
            Input::Blank => {
                self.host.replaced(None);
                self.open(Project::of(vec![File::new(examples::UNNAMED, Some(""), None)]));
                self.analyse();
            }
            Input::Arrange(change) => self.arrange(change),
            Input::Dialog(dialog) => {
                if matches!(dialog, Some(Dialog::Drafts(_))) {
                    self.host.list_drafts();
                }
                self.dialog = dialog;
            }
            Input::Share { embed } => {
                self.save(false);
                self.host.share(&self.project.write());
                self.dialog = Some(Dialog::sharing(embed));
            }
            Input::Dismiss => self.notice = None,
            Input::Settle => {
                self.host.busy(true);
                self.settling = None;
                self.show_file(self.active);
            }
            Input::ToastOver => self.toast = None,
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        self.shell(context.props().options.view == "page").into()
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        if self.editor.is_none()
            && let Some(parent) = self.editor_node.cast::<Element>()
        {
            self.editor = Some(Editor::new(&self.host, &parent, self.send.reform(Input::Editor)));
        }
        let work = std::mem::take(&mut self.work);
        if let Some(editor) = &self.editor {
            self.update_editor(editor, work);
        }
        if let Some(dialog) = self.dialog_node.cast::<HtmlDialogElement>()
            && dialog.open() != self.dialog.is_some()
        {
            if dialog.open() { dialog.close() } else { drop(dialog.show_modal()) }
        }
        self.focus_rename_field();
        if self.results.is_some() {
            self.host.busy(false);
        }
    }
}
