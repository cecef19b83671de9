//! The playground: its state, and how each input changes it.

mod arrangement;
mod dialogs;
mod editing;
mod examples;
mod files;
mod panes;
mod shell;
mod source;
mod stages;
mod words;

use std::rc::Rc;

use dxlens::base::Span;
use gloo::timers::callback::Timeout;
use wasm_bindgen::JsValue;
use web_sys::{Element, HtmlDialogElement};
use yew::prelude::*;

use self::arrangement::{Arrangement, Pane};
use self::dialogs::Dialog;
use self::editing::EditorWork;
use self::examples::Example;
use crate::editor::{Editor, EditorEvent};
use crate::host::{Host, Listener, Options, items, string};
use crate::project::{File, Project};
use crate::results::{LARGE_CONTAINER_BYTES, Results};
use crate::views::{Action, Choice, Choices, Selection};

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
    CopyWords(Pane),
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
            Input::CopyWords(pane) => self.copy_words(pane),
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
        if work.highlight.is_some() {
            self.host.reveal_linked();
        }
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
