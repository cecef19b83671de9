//! The container as a tree of parts, records and fields.

use std::ops::Range;
use std::rc::Rc;

use dxlens::container::{FieldTree, NodeId};
use yew::prelude::*;

use super::hex::{describe, part_colour};
use super::rows::{Gesture, Grid, Reveal};
use super::{Scene, Target, count};
use crate::dom::{Tag, div, el, remark, span};
use crate::results::Results;

#[derive(Properties, PartialEq)]
pub struct TreeView {
    pub scene: Scene,
    /// It has a container.
    pub results: Rc<Results>,
}

impl From<TreeView> for Html {
    fn from(view: TreeView) -> Html {
        yew::virtual_dom::VChild::<Tree>::new(view, None).into()
    }
}

#[derive(Default)]
struct Tree {
    open: Vec<NodeId>,
    /// The nodes in sight with their depth.
    shown: Rc<[(NodeId, usize)]>,
    selected: Option<NodeId>,
    /// The serial of the selection that `selected` stands for.
    serial: u32,
}

impl Tree {
    /// Opens the way to a selection that was made elsewhere, and lists what is open.
    fn refresh(&mut self, TreeView { scene, results }: &TreeView) {
        let Some(tree) = results.tree() else { return };
        let exists = |node: &NodeId| tree.ids().nth(dxlens::base::Id::index(*node)).is_some();
        self.selected = self.selected.filter(exists);
        if scene.selection.serial > self.serial {
            self.serial = scene.selection.serial;
            self.selected = scene.selection.place.bits.first().and_then(|&bits| tree.covering(bits));
            for ancestor in self.selected.iter().flat_map(|&node| tree.ancestors(node).skip(1)) {
                if !self.open.contains(&ancestor) {
                    self.open.push(ancestor);
                }
            }
        }
        let mut shown = Vec::new();
        let mut path = vec![tree.children(FieldTree::ROOT)];
        while let Some(siblings) = path.last_mut() {
            match siblings.next() {
                Some(node) => {
                    shown.push((node, path.len() - 1));
                    path.extend(self.open.contains(&node).then(|| tree.children(node)));
                }
                None => drop(path.pop()),
            }
        }
        self.shown = shown.into();
    }
}

fn line(tree: &FieldTree, node: NodeId, depth: usize, is_open: bool) -> (String, String, String) {
    let arrow = [["  ", "  "], ["▸ ", "▾ "]][usize::from(tree[node].has_children())][usize::from(is_open)];
    let value = tree.describe(node);
    let value = if value.is_empty() { count(tree.bytes_of(node).len() as u64, "byte") } else { value };
    ("  ".repeat(depth) + arrow, tree[node].label(), format!("  {value}"))
}

fn row(tree: &FieldTree, node: NodeId, depth: usize, is_open: bool) -> Tag {
    let (indent, label, value) = line(tree, node, depth, is_open);
    div("row")
        .child(span("quiet", indent))
        .maybe((depth == 0).then(|| el("span", "swatch").colour(part_colour(tree, node))))
        .child(span("name", label))
        .child(span(if tree[node].has_children() { "quiet" } else { "" }, value))
}

impl Component for Tree {
    type Message = (usize, Gesture);
    type Properties = TreeView;

    fn create(context: &Context<Self>) -> Tree {
        let mut tree = Tree::default();
        tree.refresh(context.props());
        tree
    }

    fn changed(&mut self, context: &Context<Self>, _: &TreeView) -> bool {
        self.refresh(context.props());
        true
    }

    fn update(&mut self, context: &Context<Self>, (index, gesture): (usize, Gesture)) -> bool {
        let TreeView { scene, results } = context.props();
        let (Some(tree), Some(&(node, _))) = (results.tree(), self.shown.get(index)) else { return false };
        if gesture == Gesture::Press {
            match self.open.iter().position(|&open| open == node) {
                Some(position) => drop(self.open.swap_remove(position)),
                None => self.open.push(node),
            }
        }
        (self.selected, self.serial) = (Some(node), scene.selection.serial + 1);
        scene.pick(Target::Bits(tree[node].bits));
        false
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let TreeView { scene, results } = context.props();
        let Some(tree) = results.tree() else { return Html::default() };
        let (drawn, shown, open, selected) = (results.clone(), self.shown.clone(), self.open.clone(), self.selected);
        let render = Rc::new(move |rows: Range<usize>| {
            let Some(tree) = drawn.tree() else { return Vec::new() };
            let draw = |&(node, depth)| {
                row(tree, node, depth, open.contains(&node)).class_if(selected == Some(node), "linked")
            };
            shown[rows].iter().map(draw).collect()
        });
        let (copied, shown, open) = (results.clone(), self.shown.clone(), self.open.clone());
        let copy = scene.copy("Copy", move || {
            let Some(tree) = copied.tree() else { return String::new() };
            let lines = shown.iter().map(|&(node, depth)| line(tree, node, depth, open.contains(&node)));
            lines.map(|(indent, label, value)| format!("{indent}{label}{value}\n")).collect()
        });
        let cell = self.shown.iter().position(|&(node, _)| Some(node) == selected);
        let reveal = cell.map(|cell| Reveal { serial: self.serial, cell });
        let act = context.link().callback(|input| input);
        let summary = format!("{} in {} bytes", count(tree.parts().len() as u64, "part"), tree.bytes().len());
        div("view tree")
            .child(div("toolbar").child(remark(summary)).child(copy.class("push")))
            .child(Grid {
                label: "Parts and fields",
                cells: self.shown.len(),
                columns: 1,
                render,
                reveal,
                home: 0,
                act,
                hover: None,
            })
            .maybe(selected.map(|node| describe(tree, node, tree[node].bits.byte_range().start).attr("role", "status")))
            .into()
    }
}
