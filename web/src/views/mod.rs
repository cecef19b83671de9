//! The panes' contents, shared by the playground and the widgets.

pub mod bindings;
pub mod diff;
pub mod hex;
pub mod layouts;
mod picture;
pub mod problems;
pub mod root_signature;
mod rows;
pub mod signatures;
pub mod text;
pub mod tree;

use std::rc::Rc;

use dxlens::base::{BitRange, Edit, Span};
use wasm_bindgen::JsCast;
use yew::prelude::*;
use yew::virtual_dom::ListenerKind;

use crate::dom::{Tag, button, div, el, remark};
use crate::host::Host;

/// What the user pointed at.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Source(Span),
    Bits(BitRange),
    /// An offset in the YAML.
    Yaml(u32),
    /// An offset in the listing.
    Listing(u32),
    /// A member, resource, element or parameter: its key among the panes, and its source if it has any.
    Item(String, Span),
}

/// The same thing, as each pane knows it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// Grows with each pick. A pane scrolls to the selection once for each value.
    pub serial: u32,
    pub item: String,
    pub place: dxlens::Selection,
}

/// A setting within a pane. Each is a small number, and 0 at first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Layout,
    Language,
    Dialect,
    Signature,
    RootText,
    RootScope,
    Producer,
    Consumer,
    Baseline,
    Semantic,
    /// How often "Show more" was pressed.
    More,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Choices([usize; Choices::NAMES.len()]);

impl Choices {
    /// Their names in links, in the order of [`Choice`].
    const NAMES: [&str; 11] = [
        "layout",
        "language",
        "dialect",
        "signature",
        "root-text",
        "root-scope",
        "producer",
        "consumer",
        "baseline",
        "semantic",
        "more",
    ];

    pub fn set(&mut self, choice: Choice, value: usize) {
        self.0[choice as usize] = value;
    }

    pub fn get(&self, choice: Choice) -> usize {
        self.0[choice as usize]
    }

    pub fn words(&self) -> impl Iterator<Item = String> {
        let kept = Self::NAMES.iter().zip(self.0).take(Choice::More as usize);
        kept.filter(|(_, value)| *value != 0).map(|(name, value)| format!("{name}={value}"))
    }

    pub fn from_words(view: &str) -> Choices {
        let value = |name| view.split(' ').find_map(|word| word.strip_prefix(name)?.strip_prefix('=')?.parse().ok());
        let mut choices = Choices(Self::NAMES.map(|name| value(name).unwrap_or(0)));
        choices.set(Choice::More, 0);
        choices
    }
}

/// What a pane asks of the component that holds it.
#[derive(Clone, Debug)]
pub enum Action {
    Pick(Target),
    Choose(Choice, usize),
    Edit(Vec<Edit>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Pane,
    /// With none of the toolbars that only the playground needs.
    Widget,
    /// For the clipboard: lists are whole, and pictures are left out.
    Words,
}

/// What every view is drawn with.
#[derive(Clone)]
pub struct Scene {
    pub host: Host,
    pub selection: Rc<Selection>,
    pub choices: Choices,
    pub send: Callback<Action>,
    pub copy_words: Callback<Event>,
    pub purpose: Purpose,
}

/// Components that take a scene are redrawn whenever their holder is.
impl PartialEq for Scene {
    fn eq(&self, _: &Scene) -> bool {
        false
    }
}

impl Scene {
    pub fn on(&self, action: Action) -> Callback<Event> {
        let send = self.send.clone();
        Callback::from(move |_| send.emit(action.clone()))
    }

    pub fn pick(&self, target: Target) {
        self.send.emit(Action::Pick(target));
    }

    pub fn chooser(&self, choice: Choice) -> Callback<usize> {
        self.send.reform(move |value| Action::Choose(choice, value))
    }

    pub fn is_lit(&self, key: &str, span: Span) -> bool {
        self.selection.item == key || span.covers(self.selection.place.span)
    }

    /// Makes an element stand for an item: a click picks it, and it is lit while the item is selected.
    pub fn item(&self, tag: Tag, key: String, span: Span) -> Tag {
        let tag = tag.class("pick").class_if(self.is_lit(&key, span), "linked");
        tag.on_click(self.on(Action::Pick(Target::Item(key, span))))
    }

    /// Like [`Scene::item`], and reachable with the keyboard.
    pub fn focusable_item(&self, tag: Tag, key: String, span: Span) -> Tag {
        let press = Callback::from(|event: Event| {
            if matches!(event.unchecked_ref::<KeyboardEvent>().key().as_str(), "Enter" | " ") {
                event.prevent_default();
                event.target_unchecked_into::<web_sys::HtmlElement>().click();
            }
        });
        self.item(tag, key, span).attr("tabindex", "0").on(ListenerKind::onkeydown, press)
    }

    /// One button for each value of a choice; `labels` are separated by `|`.
    pub fn segments(&self, choice: Choice, labels: &'static str) -> Tag {
        let segment = |(value, label)| {
            button(label, self.on(Action::Choose(choice, value)))
                .state("aria-pressed", self.choices.get(choice) == value)
        };
        div("segments").children(labels.split('|').enumerate().map(segment))
    }

    /// A button that copies a text, which is made only when it is pressed.
    pub fn copy(&self, label: &'static str, text: impl Fn() -> String + 'static) -> Tag {
        self.copy_from(label, Box::new(text))
    }

    fn copy_from(&self, label: &'static str, text: Box<dyn Fn() -> String>) -> Tag {
        let host = self.host.clone();
        button(label, Callback::from(move |_| host.copy(&text())))
    }

    /// A button that copies the tables of its view, with tabs between their columns.
    pub fn copy_tables(&self) -> Tag {
        button("Copy", self.copy_words.clone()).class("push")
    }

    /// How many of a long list's items to draw, given that `usual` are drawn at first.
    pub fn limit(&self, usual: usize) -> usize {
        if self.purpose == Purpose::Words { usize::MAX } else { usual << (2 * self.choices.get(Choice::More).min(8)) }
    }

    /// The button that raises [`Scene::limit`], if any `things` are left out.
    pub fn more(&self, total: usize, shown: usize, things: &str) -> Option<Tag> {
        let more = Action::Choose(Choice::More, self.choices.get(Choice::More) + 1);
        (total > shown).then(|| button(format!("Show more ({shown} of {total} {things})"), self.on(more)))
    }

    /// A view of a toolbar over cards that scroll.
    pub fn view(&self, toolbar: Tag, cards: Vec<Tag>) -> Tag {
        div("view")
            .maybe((self.purpose != Purpose::Widget).then_some(toolbar))
            .child(div("scroll").attr("tabindex", "0").children(cards))
    }
}

/// Says what a pane lacks, and what input would fill it.
pub fn empty(lack: &'static str, advice: impl Into<AttrValue>) -> Tag {
    div("empty").child(el("h2", "").text(lack)).child(remark(advice))
}

/// The heading of a card.
pub fn title(name: impl Into<AttrValue>, details: impl Into<AttrValue>) -> Tag {
    div("title").child(el("h2", "").text(name)).child(remark(details))
}

/// A line across a pane; `class` gives its colour.
pub fn notice(class: &'static str, text: impl Into<AttrValue>) -> Tag {
    div("notice").class(class).child(crate::dom::span("", text))
}

/// A number, or a question mark where it is unknown.
pub fn figure(number: Option<u64>) -> String {
    number.map_or_else(|| "?".into(), |number| number.to_string())
}

/// `1 byte`, `2 bytes`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
