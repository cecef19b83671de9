//! A builder for Yew's virtual nodes. `html!` inlines its code at every use, which makes the wasm several times larger.

use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;
use yew::virtual_dom::{AttributeOrProperty, Attributes, Listener, ListenerKind, VTag};

/// Nearly all elements have only these attributes, and Yew compares a fixed list far faster than a map.
const COMMON_ATTRIBUTES: &[&str] = &["class", "style", "title"];

/// An element under construction.
pub struct Tag(Box<Parts>);

struct Parts {
    tag: VTag,
    attributes: Vec<(&'static str, AttributeOrProperty)>,
    class: AttrValue,
}

#[inline(never)]
pub fn el(name: &'static str, class: &'static str) -> Tag {
    Tag(Box::new(Parts { tag: VTag::new(name), attributes: Vec::new(), class: class.into() }))
}

pub fn div(class: &'static str) -> Tag {
    el("div", class)
}

pub fn span(class: &'static str, text: impl Into<AttrValue>) -> Tag {
    el("span", class).text(text)
}

/// A paragraph of quiet text.
pub fn remark(text: impl Into<AttrValue>) -> Tag {
    el("p", "remark").text(text)
}

pub fn button(label: impl Into<AttrValue>, click: Callback<Event>) -> Tag {
    el("button", "").text(label).on(ListenerKind::onclick, click)
}

/// A button that shows only the icon which the style sheet gives its class.
pub fn icon_button(class: &'static str, label: impl Into<AttrValue>, click: Callback<Event>) -> Tag {
    let label = label.into();
    el("button", "icon").class(class).attr("aria-label", label.clone()).attr("title", label).on_click(click)
}

/// A drop-down list; `choose` gets the index of the option.
pub fn select(label: &'static str, options: Vec<String>, chosen: usize, choose: Callback<usize>) -> Tag {
    let change = Callback::from(move |event: Event| {
        choose.emit(event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize);
    });
    let mut list = el("select", "").attr("aria-label", label).attr("title", label).on(ListenerKind::onchange, change);
    for (index, text) in options.into_iter().enumerate() {
        let mut option = el("option", "").text(text);
        option.0.attributes.push(("selected", AttributeOrProperty::Property((index == chosen).into())));
        list.push(option);
    }
    list
}

pub fn text_field(label: &'static str, value: &str, input: Callback<String>) -> Tag {
    let typed =
        Callback::from(move |event: Event| input.emit(event.target_unchecked_into::<HtmlInputElement>().value()));
    let field = el("input", "").attr("aria-label", label).attr("placeholder", label).attr("spellcheck", "false");
    field.value(value).on(ListenerKind::oninput, typed)
}

/// A button that opens a list of `items`; `id` is unique in the page.
pub fn menu(id: &'static str, label: &'static str, items: Vec<Tag>) -> Tag {
    let mut list = div("menu").attr("id", id).attr("popover", "auto");
    for item in items {
        list.push(item.attr("popovertarget", id).attr("popovertargetaction", "hide"));
    }
    div("menu-anchor").child(el("button", "opens").attr("popovertarget", id).text(label)).child(list)
}

/// A table with a row of headings, separated by `|`.
pub fn table(headings: &'static str, rows: Vec<Tag>) -> Tag {
    let head = el("tr", "").children(headings.split('|').map(|heading| el("th", "").text(heading)));
    el("table", "").child(el("thead", "").child(head)).child(el("tbody", "").children(rows))
}

pub fn cell(class: &'static str, text: impl Into<AttrValue>) -> Tag {
    el("td", class).text(text)
}

impl Tag {
    pub fn attr(self, name: &'static str, value: impl Into<AttrValue>) -> Tag {
        self.set(name, value.into())
    }

    #[inline(never)]
    fn set(mut self, name: &'static str, value: AttrValue) -> Tag {
        self.0.attributes.push((name, AttributeOrProperty::Attribute(value)));
        self
    }

    /// Sets an ARIA state.
    pub fn state(self, name: &'static str, on: bool) -> Tag {
        self.attr(name, if on { "true" } else { "false" })
    }

    /// Adds a class to those it has.
    #[inline(never)]
    pub fn class(mut self, class: &'static str) -> Tag {
        self.0.class = if self.0.class.is_empty() { class.into() } else { [&self.0.class, " ", class].concat().into() };
        self
    }

    pub fn class_if(self, condition: bool, class: &'static str) -> Tag {
        if condition { self.class(class) } else { self }
    }

    /// Gives the element one of the eight colours of the palette.
    pub fn colour(self, index: usize) -> Tag {
        self.class(["c0", "c1", "c2", "c3", "c4", "c5", "c6", "c7"][index % 8])
    }

    /// An element whose key changes is made anew, with the components in it.
    pub fn key(mut self, key: String) -> Tag {
        self.0.tag.key = Some(key.into());
        self
    }

    /// Sets the text of an `input` or a `textarea`.
    pub fn value(mut self, value: &str) -> Tag {
        self.0.tag.set_value(Some(AttrValue::from(value.to_owned())));
        self
    }

    pub fn node_ref(mut self, node: &NodeRef) -> Tag {
        self.0.tag.node_ref = node.clone();
        self
    }

    pub fn text(self, text: impl Into<AttrValue>) -> Tag {
        self.child(Html::VText(yew::virtual_dom::VText::new(text)))
    }

    pub fn child(mut self, child: impl Into<Html>) -> Tag {
        self.push(child);
        self
    }

    /// Adds a child or keeps its place empty, so that the children after it stay the same elements.
    pub fn maybe(self, child: Option<Tag>) -> Tag {
        self.child(child.map_or_else(Html::default, Html::from))
    }

    pub fn children(mut self, children: impl IntoIterator<Item = Tag>) -> Tag {
        for child in children {
            self.push(child);
        }
        self
    }

    pub fn push(&mut self, child: impl Into<Html>) {
        self.append(child.into());
    }

    #[inline(never)]
    fn append(&mut self, child: Html) {
        self.0.tag.add_child(child);
    }

    #[inline(never)]
    pub fn on(mut self, kind: ListenerKind, callback: Callback<Event>) -> Tag {
        self.0.tag.add_listener(std::rc::Rc::new(Handler { kind, callback }));
        self
    }

    pub fn on_click(self, callback: Callback<Event>) -> Tag {
        self.on(ListenerKind::onclick, callback)
    }
}

impl From<Tag> for Html {
    #[inline(never)]
    fn from(tag: Tag) -> Html {
        let Parts { mut tag, mut attributes, class } = *tag.0;
        if !class.is_empty() {
            attributes.push(("class", AttributeOrProperty::Attribute(class)));
        }
        if attributes.iter().all(|(name, _)| COMMON_ATTRIBUTES.contains(name)) {
            let value = |key: &&str| attributes.iter().find(|(name, _)| name == key).map(|(_, value)| value.clone());
            let values = COMMON_ATTRIBUTES.iter().map(value).collect();
            tag.attributes = Attributes::Dynamic { keys: COMMON_ATTRIBUTES, values };
        } else {
            let map = tag.attributes.get_mut_index_map();
            for (name, value) in attributes {
                map.insert(name.into(), value);
            }
        }
        tag.into()
    }
}

/// One listener type for every kind of event.
struct Handler {
    kind: ListenerKind,
    callback: Callback<Event>,
}

impl Listener for Handler {
    fn kind(&self) -> ListenerKind {
        self.kind.clone()
    }

    fn handle(&self, event: Event) {
        self.callback.emit(event);
    }

    fn passive(&self) -> bool {
        matches!(self.kind, ListenerKind::onscroll)
    }
}

/// The element at or around an event's target that matches `selector`.
pub fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}
