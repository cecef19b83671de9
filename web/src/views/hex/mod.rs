//! The container's bytes, coloured by part and field.

mod bytes;
mod row;

use std::ops::Range;
use std::rc::Rc;

use dxlens::base::BitRange;
use dxlens::container::{FieldTree, NodeId};
use wasm_bindgen::JsCast;
use yew::prelude::*;
use yew::virtual_dom::ListenerKind;

pub use self::row::part_colour;
use super::rows::{Gesture, Grid, Reveal};
use super::{Action, Purpose, Scene, Target};
use crate::dom::{Tag, button, div, el, menu, remark, span, text_field};
use crate::results::{LARGE_CONTAINER_BYTES, Results};

/// The most parts that get a button.
const MAX_PARTS: usize = 64;
const PART_HEADER_BYTES: usize = 8;

#[derive(Properties, PartialEq)]
pub struct HexView {
    pub scene: Scene,
    /// It has a container.
    pub results: Rc<Results>,
    /// The bytes that differ from another container's, when the view is part of a comparison.
    pub changed: Option<Rc<[BitRange]>>,
}

impl From<HexView> for Html {
    fn from(view: HexView) -> Html {
        yew::virtual_dom::VChild::<Hex>::new(view, None).into()
    }
}

pub fn nothing() -> Tag {
    let advice = "Drop a compiled shader, paste a DXIL listing or IR, or give HLSL an entry point or a root signature.";
    super::empty("No container", advice)
}

pub fn view(scene: &Scene, results: &Rc<Results>) -> Html {
    match results.tree() {
        Some(_) => HexView { scene: scene.clone(), results: results.clone(), changed: None }.into(),
        None => nothing().into(),
    }
}

enum Input {
    Point(Option<usize>),
    Act(usize, Gesture),
    GoTo(String),
    Find(String),
    FindNext,
}

#[derive(Default)]
struct Hex {
    pointed: Option<usize>,
    /// The byte that the user last went to, and the serial of the selection that came of it.
    cursor: Option<(usize, u32)>,
    anchor: usize,
    offset: String,
    query: String,
}

impl Hex {
    fn go(&mut self, scene: &Scene, byte: usize, bytes: Range<usize>) {
        self.cursor = Some((byte, scene.selection.serial + 1));
        scene.pick(Target::Bits(BitRange::bytes(bytes.start, bytes.len())));
    }

    fn find_next(&mut self, scene: &Scene, bytes: &[u8]) {
        if let Some(found) = bytes::find(bytes, &self.query, self.cursor.map_or(0, |(byte, _)| byte + 1)) {
            self.go(scene, found.start, found);
        }
    }

    /// The byte that the user went to, if the selection still comes from that.
    fn own_cursor(&self, scene: &Scene) -> Option<usize> {
        self.cursor.filter(|&(_, serial)| serial == scene.selection.serial).map(|(byte, _)| byte)
    }

    /// The byte that the status line describes.
    fn current(&self, scene: &Scene) -> Option<usize> {
        self.own_cursor(scene).or(scene.selection.place.bits.first().map(|bits| bits.byte_range().start))
    }

    fn toolbar(&self, context: &Context<Self>, tree: &FieldTree) -> Tag {
        let link = context.link();
        let in_range = bytes::parse_offset(&self.offset).is_some_and(|offset| offset < tree.bytes().len());
        let go_to = text_field("Go to offset", &self.offset, link.callback(Input::GoTo));
        let found = self.query.is_empty() || self.cursor.is_some();
        let next = link.batch_callback(|event: Event| {
            (event.unchecked_ref::<KeyboardEvent>().key() == "Enter").then_some(Input::FindNext)
        });
        let find = text_field("Find bytes or text", &self.query, link.callback(Input::Find));
        div("toolbar")
            .child(go_to.state("aria-invalid", !in_range && !self.offset.is_empty()))
            .child(find.state("aria-invalid", !found).on(ListenerKind::onkeydown, next))
            .child(menu("export-bytes", "Export", exports(context.props(), tree)))
    }
}

fn exports(HexView { scene, results, .. }: &HexView, tree: &FieldTree) -> Vec<Tag> {
    let copy = |label, print: fn(&[u8]) -> String, range: Range<usize>| {
        let results = results.clone();
        scene.copy(label, move || print(results.bytes().get(range.clone()).unwrap_or_default()))
    };
    let download = |label: String, extension: &str, range: Range<usize>| {
        let (host, results, name) = (scene.host.clone(), results.clone(), format!("{}.{extension}", results.stem));
        button(
            label,
            Callback::from(move |_| host.download(&name, results.bytes().get(range.clone()).unwrap_or_default())),
        )
    };
    let whole = 0..tree.bytes().len();
    let mut items = vec![
        copy("Copy as hex", bytes::hex_dump, whole.clone()),
        copy("Copy as a C array", bytes::c_array, whole.clone()),
        copy("Copy as a Rust array", bytes::rust_array, whole.clone()),
    ];
    if let Some(bits) = scene.selection.place.bits.first() {
        items.push(copy("Copy the selection as hex", bytes::hex_dump, bits.byte_range()));
    }
    items.push(download("Download the container".into(), "dxo", whole));
    for &part in tree.parts().iter().take(MAX_PARTS) {
        let (name, range) = (&tree[part].name, tree[part].bits.byte_range());
        items.push(download(
            format!("Download {name}"),
            &format!("{name}.bin"),
            range.start + PART_HEADER_BYTES..range.end,
        ));
    }
    items
}

fn part_buttons(scene: &Scene, tree: &FieldTree) -> Tag {
    let part = |&part: &NodeId| {
        let node = &tree[part];
        let pick = scene.on(Action::Pick(Target::Bits(node.bits)));
        button(node.label(), pick).colour(part_colour(tree, part)).attr("title", node.meaning)
    };
    div("parts").children(tree.parts().iter().take(MAX_PARTS).map(part))
}

/// Names a field with its value and meaning.
pub fn describe(tree: &FieldTree, node: NodeId, offset: usize) -> Tag {
    let value = tree.describe(node);
    let meaning = tree.ancestors(node).map(|node| tree[node].meaning).find(|meaning| !meaning.is_empty());
    let name = div("mono").child(span("quiet", format!("{offset:#x} "))).child(el("b", "").text(tree.path(node)));
    div("status")
        .child(if value.is_empty() { name } else { name.text(format!(" = {value}")) })
        .child(div("").text(meaning.unwrap_or_default()))
}

/// `field` is the byte that is pointed at or selected, with its node.
fn status(tree: &FieldTree, field: Option<(usize, NodeId)>) -> Tag {
    let status = match field {
        Some((byte, node)) => {
            // Within a small field, the numbers that matter start where the field does.
            let field = tree[node].bits.byte_range();
            let start = if field.len() <= 8 { field.start } else { byte };
            describe(tree, node, start).child(div("quiet").text(bytes::inspect(&tree.bytes()[start..])))
        }
        None => div("status").child(remark(format!(
            "{} bytes. Point at one to name its field; click it to follow it.",
            tree.bytes().len()
        ))),
    };
    status.attr("role", "status").attr("tabindex", "0")
}

impl Component for Hex {
    type Message = Input;
    type Properties = HexView;

    fn create(_: &Context<Self>) -> Hex {
        Hex::default()
    }

    fn update(&mut self, context: &Context<Self>, input: Input) -> bool {
        let HexView { scene, results, .. } = context.props();
        let bytes = results.bytes();
        match input {
            Input::Point(byte) => {
                if let Some(byte) = byte.filter(|_| bytes.len() <= LARGE_CONTAINER_BYTES) {
                    results.descend(BitRange::bytes(byte, 1));
                }
                return std::mem::replace(&mut self.pointed, byte) != byte;
            }
            Input::Act(byte, Gesture::Extend) => self.go(scene, byte, self.anchor.min(byte)..self.anchor.max(byte) + 1),
            Input::Act(byte, _) => {
                (self.anchor, self.pointed) = (byte, None);
                self.go(scene, byte, byte..byte + 1);
            }
            Input::GoTo(text) => {
                if let Some(byte) = bytes::parse_offset(&text).filter(|&byte| byte < bytes.len()) {
                    self.go(scene, byte, byte..byte + 1);
                }
                self.offset = text;
            }
            Input::Find(query) => {
                (self.query, self.cursor) = (query, None);
                self.find_next(scene, bytes);
            }
            Input::FindNext => self.find_next(scene, bytes),
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let HexView { scene, results, changed } = context.props();
        let Some(tree) = results.tree() else { return Html::default() };
        let current = self.current(scene);
        let pointed = self.pointed.and_then(|byte| tree.at_byte(byte));
        // A record need not start on a byte, so the selection's bits name it better than its first byte does.
        let selected = scene.selection.place.bits.first().and_then(|&bits| tree.covering(bits));
        let selected =
            if self.own_cursor(scene).is_some() { current.and_then(|byte| tree.at_byte(byte)) } else { selected };
        let (drawn, selection, marked) =
            (results.clone(), scene.selection.clone(), changed.clone().unwrap_or_default());
        let render = Rc::new(move |rows| {
            let marks = row::Marks { lit: &selection.place.bits, changed: &marked, pointed };
            drawn.tree().map(|tree| row::rows(tree, rows, &marks)).unwrap_or_default()
        });
        let grid = Grid {
            label: "Bytes of the container",
            cells: tree.bytes().len(),
            columns: row::COLUMNS,
            render,
            reveal: current.map(|cell| Reveal { serial: scene.selection.serial, cell }),
            home: changed
                .iter()
                .flat_map(|changed| changed.iter())
                .map(|bits| bits.byte_range().start)
                .min()
                .unwrap_or(0),
            act: context.link().callback(|(byte, gesture)| Input::Act(byte, gesture)),
            hover: Some(context.link().callback(Input::Point)),
        };
        div("view hex")
            .maybe((changed.is_none() && scene.purpose == Purpose::Pane).then(|| self.toolbar(context, tree)))
            .maybe(changed.is_none().then(|| part_buttons(scene, tree)))
            .child(grid)
            .child(status(tree, self.pointed.zip(pointed).or(current.zip(selected))))
            .into()
    }
}
