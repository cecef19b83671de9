//! The source editor. Offsets on this side are UTF-8 bytes within the file that shows.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use dxlens::base::{Diagnostic, Diagnostics, Severity, SourceFile, Span};
use dxlens::reflect::Buffer;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::Callback;

use crate::host::{Host, Listener, array, index, items, string};
use crate::offsets::Offsets;
use crate::syntax::{self, Language};
use crate::views::layouts::offset_labels;

#[wasm_bindgen]
extern "C" {
    /// `Editor` of ts/editor/editor.ts.
    pub type CodeMirror;

    #[wasm_bindgen(method)]
    fn show(this: &CodeMirror, file: u32, text: &str, editable: bool, keep: &[u32]);
    #[wasm_bindgen(method)]
    fn annotate(this: &CodeMirror, language: &str, problems: JsValue, labels: JsValue);
    #[wasm_bindgen(method)]
    fn highlight(this: &CodeMirror, ranges: JsValue, reveal: bool);
    #[wasm_bindgen(method)]
    fn replace(this: &CodeMirror, edits: JsValue);
    #[wasm_bindgen(method)]
    fn destroy(this: &CodeMirror);
}

pub enum EditorEvent {
    /// A file's new text, and the cursor if it has moved.
    Edit(u32, Arc<String>, Option<usize>),
    Cursor(usize),
    /// All of the text is gone or typed over. Its edit follows.
    Replaced,
}

/// Explains what lies at an offset.
pub type Explainer = Box<dyn Fn(usize) -> Option<(Range<usize>, String)>>;

/// What is drawn over the text.
#[derive(Default)]
pub struct Notes<'a> {
    pub problems: Vec<(Range<usize>, &'a Diagnostic)>,
    /// Each goes at the end of the line of its offset.
    pub labels: Vec<(usize, String)>,
    pub explainer: Option<Explainer>,
}

/// A span's offsets within a file, if it lies there.
pub fn local(file: &SourceFile, span: Span) -> Option<Range<usize>> {
    file.span().touches(span.start).then(|| file.local(span))
}

impl<'a> Notes<'a> {
    /// The diagnostics and members' offsets that lie in a file. One from elsewhere goes where a note of its points.
    pub fn of(file: &SourceFile, diagnostics: &'a Diagnostics, buffers: &[Buffer]) -> Notes<'a> {
        let problem = |diagnostic: &'a Diagnostic| {
            let mut places = std::iter::once(&diagnostic.place).chain(diagnostic.notes.iter().map(|note| &note.place));
            Some((places.find_map(|place| local(file, place.span()))?, diagnostic))
        };
        let label = |(span, label)| Some((local(file, span)?.start, label));
        Notes {
            problems: diagnostics.iter().filter(|found| found.severity != Severity::Note).filter_map(problem).collect(),
            labels: offset_labels(buffers).into_iter().filter_map(label).collect(),
            explainer: None,
        }
    }
}

/// What the editor's questions are answered from.
struct Shown {
    /// As of the last edit. It is empty until then, and the first edit brings all of it.
    edited: Arc<String>,
    offsets: Offsets,
    language: Language,
    explainer: Option<Explainer>,
}

impl Shown {
    /// A range for JavaScript, with more values after it.
    fn entry(offsets: &Offsets, range: Range<usize>, more: &[JsValue]) -> JsValue {
        array(&[&[range.start, range.end].map(|offset| offsets.to_utf16(offset).into())[..], more].concat())
    }

    /// Keeps `head` and `tail` UTF-16 units at the ends of the text, and puts `between` in place of the rest.
    fn edit(&mut self, head: usize, between: &str, tail: usize) {
        let Shown { edited, offsets, .. } = self;
        let (start, end) = (offsets.to_utf8(head), offsets.to_utf8(offsets.to_utf16(edited.len()) - tail));
        *edited = Arc::new([&edited[..start], between, &edited[end..]].concat());
        *offsets = Offsets::of(edited);
    }

    fn answer(&mut self, event: &str, value: &JsValue, send: &Callback<EditorEvent>) -> Option<JsValue> {
        match event {
            "tokens" => {
                let text = string(value);
                let offsets = Offsets::of(&text);
                let token = |(range, class): (_, &str)| Shown::entry(&offsets, range, &[class.into()]);
                return Some(array(&syntax::tokens(&text, self.language).into_iter().map(token).collect::<Vec<_>>()));
            }
            "hover" => {
                let (range, text) = self.explainer.as_ref()?(self.offsets.to_utf8(index(value)?))?;
                return Some(Shown::entry(&self.offsets, range, &[text.into()]));
            }
            "replaced" => send.emit(EditorEvent::Replaced),
            "cursor" => send.emit(EditorEvent::Cursor(self.offsets.to_utf8(index(value)?))),
            _ => {
                let [file, head, between, tail, cursor] = &items(value)[..] else { return None };
                self.edit(index(head)?, &string(between), index(tail)?);
                let cursor = index(cursor).map(|cursor| self.offsets.to_utf8(cursor));
                send.emit(EditorEvent::Edit(index(file)? as u32, self.edited.clone(), cursor));
            }
        }
        None
    }
}

pub struct Editor {
    view: CodeMirror,
    shown: Rc<RefCell<Shown>>,
    _listener: Listener,
}

impl Editor {
    pub fn new(host: &Host, parent: &Element, send: Callback<EditorEvent>) -> Editor {
        let shown =
            Shown { edited: Arc::default(), offsets: Offsets::default(), language: Language::C, explainer: None };
        let shown = Rc::new(RefCell::new(shown));
        let asked = shown.clone();
        let listener = Listener::new(move |event: String, value| {
            asked.borrow_mut().answer(&event, &value, &send).unwrap_or_default()
        });
        Editor { view: host.create_editor(parent, &listener), shown, _listener: listener }
    }

    /// Shows a file, with the undo history that it had. `keep` lists the files that still exist.
    pub fn show(&self, file: u32, text: &str, editable: bool, keep: &[u32]) {
        self.shown.borrow_mut().edited = Arc::default();
        self.shown.borrow_mut().offsets = Offsets::of(text);
        self.view.show(file, text, editable, keep);
    }

    fn entry(&self, range: Range<usize>, more: &[JsValue]) -> JsValue {
        Shown::entry(&self.shown.borrow().offsets, range, more)
    }

    pub fn annotate(&self, language: Language, Notes { problems, labels, explainer }: Notes) {
        let problem = |(range, found): (Range<usize>, &Diagnostic)| {
            let message = found
                .fix
                .as_ref()
                .map_or_else(|| found.message.clone(), |fix| format!("{}\nFix: {fix}", found.message));
            self.entry(range, &[found.severity.name().into(), message.into(), found.rule.name.into()])
        };
        let problems: Vec<JsValue> = problems.into_iter().map(problem).collect();
        let labels: Vec<JsValue> = labels.into_iter().map(|(at, label)| self.entry(at..at, &[label.into()])).collect();
        self.shown.borrow_mut().language = language;
        self.shown.borrow_mut().explainer = explainer;
        self.view.annotate(language.name(), array(&problems), array(&labels));
    }

    /// Lights ranges, and scrolls to the first if `reveal` is set.
    pub fn highlight(&self, ranges: Vec<Range<usize>>, reveal: bool) {
        self.view.highlight(array(&ranges.into_iter().map(|range| self.entry(range, &[])).collect::<Vec<_>>()), reveal);
    }

    /// Makes one edit that the user can undo. It comes back as an [`EditorEvent::Edit`].
    pub fn replace(&self, edits: Vec<(Range<usize>, String)>) {
        self.view.replace(array(
            &edits.into_iter().map(|(range, text)| self.entry(range, &[text.into()])).collect::<Vec<_>>(),
        ));
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.view.destroy();
    }
}
