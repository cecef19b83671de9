//! Compares two field trees.

use std::hash::BuildHasher;

use dxlens_base::BitRange;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::record::Role;
use crate::tree::Value;
use crate::{FieldTree, FourCc, Kind, NodeId};

/// The most fields in the summary of a record that only one side has.
const MAX_SUMMARY: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Side {
    /// With its name, as in `5 (Pixel)`. For a whole record, its first fields.
    pub value: String,
    pub bits: BitRange,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// On the left side, if it is there.
    pub path: String,
    /// Whether it is a size, an offset, padding or the digest. Those show only where nothing else explains them.
    pub is_layout: bool,
    /// `None` on the side that lacks it.
    pub left: Option<Side>,
    pub right: Option<Side>,
}

/// The fields in which two containers differ; none only if their bytes are equal. Parts are matched by name, and the
/// records of a list by their content, so one that is inserted is one difference.
pub fn diff(left: &FieldTree, right: &FieldTree) -> Vec<Difference> {
    let mut differ = Differ { trees: [left, right], found: Vec::new() };
    if left.bytes() == right.bytes() {
        return Vec::new();
    }
    let mut header = Vec::new();
    for pair in differ.pair_by_name([FieldTree::ROOT; 2]) {
        let first = differ.found.len();
        differ.compare(pair, false);
        let mut own = differ.found.split_off(first);
        if own.iter().any(|difference| !difference.is_layout) {
            own.retain(|difference| !difference.is_layout);
        }
        let is_header = pair[0].is_some_and(|id| left[id].name == "Header");
        if is_header { &mut header } else { &mut differ.found }.append(&mut own);
    }
    header.retain(|difference| !difference.is_layout || differ.found.is_empty());
    header.append(&mut differ.found);
    if header.is_empty() {
        let [a, b] = first_unequal_byte([left.bytes(), right.bytes()], [0, 0]);
        let path = left.at_byte(a.bits.byte_range().start).map(|id| left.path(id)).unwrap_or_default();
        header.push(Difference { path, is_layout: true, left: Some(a), right: Some(b) });
    }
    header
}

/// Compares the data of two parts. Bits count from the start of each. `stage` is as for [`FieldTree::of_part`].
pub fn diff_parts(name: FourCc, left: &[u8], right: &[u8], stage: Option<u32>) -> Vec<Difference> {
    if left == right {
        return Vec::new();
    }
    diff(&FieldTree::of_part(name, left, stage), &FieldTree::of_part(name, right, stage))
}

type Pair = [Option<NodeId>; 2];

struct Differ<'a> {
    trees: [&'a FieldTree; 2],
    found: Vec<Difference>,
}

fn is_layout(tree: &FieldTree, id: NodeId) -> bool {
    matches!(tree[id].role, Role::Layout | Role::Hint | Role::Hidden)
}

impl Differ<'_> {
    fn compare(&mut self, pair: Pair, in_layout: bool) {
        let [left, right] = self.trees;
        let Some((tree, id)) = pair[0].map(|id| (left, id)).or(pair[1].map(|id| (right, id))) else { return };
        let is_layout = in_layout || is_layout(tree, id);
        let [left, right] = match pair {
            [Some(a), Some(b)] if left[a].is_group() && right[b].is_group() => {
                let pairs =
                    if left[a].kind == Kind::List { self.pair_by_content([a, b]) } else { self.pair_by_name([a, b]) };
                return pairs.into_iter().for_each(|pair| self.compare(pair, is_layout));
            }
            [Some(a), Some(b)] => match (bytes(left, a), bytes(right, b)) {
                (Some(x), Some(y)) if x == y => return,
                (None, None) if left[a].value == right[b].value => return,
                (Some(x), Some(y)) if left[a].value == Value::Raw && x.len().max(y.len()) > 32 => {
                    first_unequal_byte([x, y], [left[a].bits, right[b].bits].map(|bits| bits.byte_range().start))
                        .map(Some)
                }
                _ => [Some(side(left, a)), Some(side(right, b))],
            },
            [a, b] => [a.map(|id| side(left, id)), b.map(|id| side(right, id))],
        };
        self.found.push(Difference { path: tree.path(id), is_layout, left, right });
    }

    fn pair_by_name(&self, groups: [NodeId; 2]) -> Vec<Pair> {
        let [left, right] =
            [0, 1].map(|side| self.hashed(side, groups[side], |tree, id| FxBuildHasher.hash_one(&tree[id].name)));
        let mut places = places(&right);
        let mut unpaired: Vec<Option<NodeId>> = right.iter().map(|entry| Some(entry.1)).collect();
        let mut partner = |key| unpaired[places.get_mut(&key)?.pop()?].take();
        let mut pairs: Vec<Pair> = left.iter().map(|&(key, id)| [Some(id), partner(key)]).collect();
        pairs.extend(unpaired.into_iter().flatten().map(|id| [None, Some(id)]));
        pairs
    }

    /// Walks both lists. Where they part, it skips what one side has before the nearest item that the other is at.
    fn pair_by_content(&self, lists: [NodeId; 2]) -> Vec<Pair> {
        let items = [0, 1].map(|side| self.hashed(side, lists[side], content));
        let names = [0, 1].map(|side| self.hashed(side, lists[side], identity));
        let (item_places, name_places) =
            (items.each_ref().map(|all| places(all)), names.each_ref().map(|all| places(all)));
        let (mut at, mut pairs) = ([0, 0], Vec::new());
        while at[0] < items[0].len() || at[1] < items[1].len() {
            let key = |all: &[Vec<(u64, NodeId)>; 2], side: usize, ahead| {
                all[side].get(at[side] + ahead).map(|entry: &(u64, _)| entry.0)
            };
            // How many items `side` would have to skip to reach the other side's item.
            let distance = |side: usize| {
                [(&items, &item_places), (&names, &name_places)]
                    .into_iter()
                    .filter_map(|(all, places)| {
                        let falling = places[side].get(&key(all, 1 - side, 0)?)?;
                        Some(falling[..falling.partition_point(|&place| place >= at[side])].last()? - at[side])
                    })
                    .min()
            };
            let next_agree = key(&items, 0, 1) == key(&items, 1, 1) && items[0].len() - at[0] == items[1].len() - at[1];
            let step = match (distance(0), distance(1)) {
                _ if at[0] == items[0].len() => [false, true],
                _ if at[1] == items[1].len() => [true, false],
                (Some(0), _) | (None, None) => [true, true],
                _ if next_agree => [true, true],
                (Some(a), b) if b.is_none_or(|b| a <= b) => [true, false],
                _ => [false, true],
            };
            pairs.push([0, 1].map(|side| step[side].then(|| items[side][at[side]].1)));
            at = [0, 1].map(|side| at[side] + usize::from(step[side]));
        }
        pairs
    }

    fn hashed(&self, side: usize, parent: NodeId, hash: fn(&FieldTree, NodeId) -> u64) -> Vec<(u64, NodeId)> {
        self.trees[side].children(parent).map(|id| (hash(self.trees[side], id), id)).collect()
    }
}

/// Where each key occurs, last place first.
fn places(keys: &[(u64, NodeId)]) -> FxHashMap<u64, Vec<usize>> {
    let mut places: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    keys.iter().enumerate().rev().for_each(|(place, entry)| places.entry(entry.0).or_default().push(place));
    places
}

fn data_children(tree: &FieldTree, id: NodeId) -> impl Iterator<Item = NodeId> {
    tree.children(id).filter(|&child| !is_layout(tree, child))
}

fn content(tree: &FieldTree, id: NodeId) -> u64 {
    let own = FxBuildHasher.hash_one(&tree[id].value);
    data_children(tree, id).fold(own, |hash, child| FxBuildHasher.hash_one((hash, content(tree, child))))
}

/// What stays the same when a record is edited: its name and semantic index, or the type of a table.
fn identity(tree: &FieldTree, id: NodeId) -> u64 {
    let value = |name| tree.child(id, name).map(|child| &tree[child].value);
    match value("Name").or(value("Stride").and(value("Type"))) {
        Some(name) if *name != Value::Text(String::new()) => {
            FxBuildHasher.hash_one((name, value("Index").or(value("Indices"))))
        }
        _ => content(tree, id),
    }
}

fn bytes(tree: &FieldTree, id: NodeId) -> Option<&[u8]> {
    (tree[id].value == Value::Raw).then(|| tree.bytes_of(id))
}

fn first_unequal_byte(runs: [&[u8]; 2], offsets: [usize; 2]) -> [Side; 2] {
    let at = runs[0].iter().zip(runs[1]).take_while(|(a, b)| a == b).count();
    [0, 1].map(|side| {
        let detail = runs[side].get(at).map(|byte| format!(", {byte:#04x} at byte {at}")).unwrap_or_default();
        Side {
            value: format!("{} bytes{detail}", runs[side].len()),
            bits: BitRange::bytes(offsets[side] + at, runs[side].len() - at),
        }
    })
}

fn side(tree: &FieldTree, id: NodeId) -> Side {
    let (mut fields, mut pending) = (Vec::new(), vec![id]);
    while let Some(next) = pending.pop().filter(|_| tree[id].is_group() && fields.len() <= MAX_SUMMARY) {
        if tree[next].is_group() {
            let first = pending.len();
            pending.extend(data_children(tree, next).take(MAX_SUMMARY + 1));
            pending[first..].reverse();
        } else if fields.len() < MAX_SUMMARY {
            fields.push(format!("{}: {}", tree[next].label(), tree.describe(next)));
        } else {
            fields.push("…".to_owned());
        }
    }
    let value = if tree[id].is_group() { format!("{{ {} }}", fields.join(", ")) } else { tree.describe(id) };
    Side { value, bits: tree[id].bits }
}
