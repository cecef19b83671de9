//! Every bit of a container, with its name, value and meaning.

mod cover;
mod describe;

use std::borrow::Cow;
use std::ops::{Index, Range};

use dxlens_base::{Arena, BitRange};

use crate::record::{Field, Format, Reader, Role, word};
use crate::{Container, Damage, FourCc, Part, parts};

dxlens_base::define_id! {
    /// A node of a [`FieldTree`].
    pub struct NodeId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The container, its header, a part or a record.
    Group,
    /// A group whose children are numbered.
    List,
    Field,
    /// Bits that nothing uses, and that hold zero or a writer's usual filler.
    Padding,
    /// Bits whose meaning is not known.
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    #[default]
    None,
    /// A reference to nothing.
    Null,
    Number(u64),
    Numbers(Vec<u32>),
    Text(String),
    Texts(Vec<String>),
    Bytes(Vec<u8>),
    /// The node's own bytes.
    Raw,
    /// The node is what its parent points to.
    Parent,
}

#[derive(Clone, Debug)]
pub struct Node {
    /// Empty for an item of a list.
    pub name: Cow<'static, str>,
    /// The number of an item of a list.
    pub index: Option<u32>,
    /// Children lie within these bits, except those that the node points to.
    pub bits: BitRange,
    pub kind: Kind,
    /// What the node is for; may be empty.
    pub meaning: &'static str,
    pub parent: Option<NodeId>,
    pub(crate) value: Value,
    pub(crate) format: Format,
    pub(crate) role: Role,
    pub(crate) children: Option<(NodeId, NodeId)>,
    pub(crate) next: Option<NodeId>,
}

impl Node {
    pub(crate) fn new(field: &Field, kind: Kind, bits: BitRange) -> Node {
        let (name, value) = (Cow::Borrowed(field.name), Value::None);
        let Field { meaning, format, role, .. } = *field;
        Node { name, index: None, bits, kind, meaning, parent: None, value, format, role, children: None, next: None }
    }

    /// The name, or `[2]` for an item of a list.
    pub fn label(&self) -> String {
        let mut label = String::new();
        push_step(&mut label, &self.name, self.index);
        label
    }

    pub fn has_children(&self) -> bool {
        self.children.is_some()
    }

    pub fn number(&self) -> Option<u64> {
        if let Value::Number(number) = self.value { Some(number) } else { None }
    }

    pub(crate) fn is_group(&self) -> bool {
        matches!(self.kind, Kind::Group | Kind::List)
    }
}

pub(crate) fn push_step(path: &mut String, name: &str, index: Option<u32>) {
    if !path.is_empty() && !name.is_empty() {
        path.push('.');
    }
    path.push_str(name);
    if let Some(index) = index {
        path.push_str(&format!("[{index}]"));
    }
}

/// Bits that all belong to one innermost node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub bits: BitRange,
    pub node: NodeId,
}

/// A node from another reader, such as the bitcode's; see [`FieldTree::graft`].
#[derive(Clone, Debug, Default)]
pub struct Annotation {
    /// 0 for a child of the node that is grafted on. Parents come before their children.
    pub depth: u32,
    pub name: Cow<'static, str>,
    /// Counted from the start of the node that is grafted on.
    pub bits: BitRange,
    pub value: String,
    pub meaning: &'static str,
}

#[derive(Clone, Debug, Default)]
pub struct FieldTree {
    bytes: Vec<u8>,
    nodes: Arena<NodeId, Node>,
    runs: Vec<Run>,
    parts: Vec<NodeId>,
    /// For each part of a container, whether there is damage within it.
    pub(crate) is_damaged: Vec<bool>,
    /// What is wrong with the container and within its parts. All that comes before it is in the tree.
    pub damage: Vec<Damage>,
}

impl Index<NodeId> for FieldTree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl FieldTree {
    /// The whole container. Its children are the header, the parts, and what lies between them.
    pub const ROOT: NodeId = NodeId::from_index(0);

    pub fn new(bytes: &[u8]) -> FieldTree {
        let mut tree = FieldTree::empty(bytes);
        let container = Container::read_with(bytes, &mut Reader::annotating(bytes, 0, &mut tree, Self::ROOT));
        let stage = container.shader_kind();
        tree.damage = container.damage;
        // The parts share one budget, or many small ones could each take all of it.
        let mut fuel = Reader::annotating(bytes, 0, &mut tree, Self::ROOT).fuel;
        for part in &container.parts {
            let id = tree.add_part(part.name, part.bits());
            annotate_part_header(&mut Reader::annotating(bytes, 0, &mut tree, id), part);
            let mut reader = Reader::annotating(part.data, part.data_offset(), &mut tree, id);
            reader.fuel = fuel;
            let damage = parts::annotate(&mut reader, part.name, stage).err();
            fuel = reader.fuel;
            tree.is_damaged.push(damage.is_some());
            tree.damage.extend(damage.map(|damage| damage.in_part(part)));
        }
        tree.cover();
        tree
    }

    /// The tree of one part's data alone. `stage` is DXIL's kind of shader, which the oldest `PSV0` does not hold.
    pub fn of_part(name: FourCc, data: &[u8], stage: Option<u32>) -> FieldTree {
        let mut tree = FieldTree::empty(data);
        let id = tree.add_part(name, BitRange::bytes(0, data.len()));
        let damage = parts::annotate(&mut Reader::annotating(data, 0, &mut tree, id), name, stage).err();
        tree.damage.extend(damage);
        tree.cover();
        tree
    }

    fn empty(bytes: &[u8]) -> FieldTree {
        let mut tree = FieldTree { bytes: bytes.to_vec(), ..FieldTree::default() };
        tree.nodes.push(Node::new(&word(0, "", "The container."), Kind::Group, BitRange::bytes(0, bytes.len())));
        tree
    }

    fn add_part(&mut self, name: FourCc, bits: BitRange) -> NodeId {
        let node = Node::new(&word(0, "", name.meaning().unwrap_or("A part of an unknown kind.")), Kind::Group, bits);
        let id = self.add(Self::ROOT, Node { name: name.to_string().into(), ..node });
        self.parts.push(id);
        id
    }

    pub(crate) fn add(&mut self, parent: NodeId, node: Node) -> NodeId {
        let id = self.nodes.push(Node { parent: Some(parent), ..node });
        let (first, last) = self.nodes[parent].children.unwrap_or((id, id));
        if last != id {
            self.nodes[last].next = Some(id);
        }
        self.nodes[parent].children = Some((first, id));
        id
    }

    pub(crate) fn next_index(&self, list: NodeId) -> u32 {
        self[list].children.and_then(|(_, last)| self[last].index).map_or(0, |index| index + 1)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Every node, parents before their children.
    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        self.nodes.ids()
    }

    /// In the order of YAML, and then what YAML leaves out.
    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self[id].children.map(|(first, _)| first), |&child| self[child].next)
    }

    pub fn child(&self, id: NodeId, name: &str) -> Option<NodeId> {
        self.children(id).find(|&child| self[child].name == name)
    }

    /// The node itself, its parent, and so on up to the root.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    /// The parts' nodes, in the order of [`Container::parts`].
    pub fn parts(&self) -> &[NodeId] {
        &self.parts
    }

    /// The child of the root that holds a node: the header, a part, or a gap.
    pub fn top(&self, id: NodeId) -> NodeId {
        self.ancestors(id).find(|&id| self[id].parent == Some(Self::ROOT)).unwrap_or(id)
    }

    /// Such as `PSV0.Resources[2].Space`.
    pub fn path(&self, id: NodeId) -> String {
        let mut path = String::new();
        let steps: Vec<NodeId> = self.ancestors(id).collect();
        steps.iter().rev().for_each(|&step| push_step(&mut path, &self[step].name, self[step].index));
        path
    }

    /// The first node with a path.
    pub fn find(&self, path: &str) -> Option<NodeId> {
        path.split(['.', '[']).try_fold(Self::ROOT, |id, step| match step.strip_suffix(']') {
            Some(index) => self.children(id).find(|&child| self[child].index.is_some_and(|i| index.parse() == Ok(i))),
            None => self.child(id, step),
        })
    }

    /// The runs that touch a range of bytes, in order. All runs together cover each bit exactly once.
    pub fn runs(&self, bytes: Range<usize>) -> &[Run] {
        let bits = BitRange::bytes(bytes.start, bytes.len());
        let rest = &self.runs[self.runs.partition_point(|run| run.bits.end <= bits.start)..];
        &rest[..rest.partition_point(|run| run.bits.start < bits.end)]
    }

    /// The innermost node at the first bit of a byte.
    pub fn at_byte(&self, offset: usize) -> Option<NodeId> {
        self.runs(offset..offset.saturating_add(1)).first().map(|run| run.node)
    }

    /// The innermost node that holds all of `bits`.
    pub fn covering(&self, bits: BitRange) -> Option<NodeId> {
        let run = self.runs(bits.byte_range()).iter().find(|run| run.bits.end > bits.start)?;
        self.ancestors(run.node).find(|&id| self[id].bits.covers(bits))
    }

    /// The bytes that hold a node's bits.
    pub fn bytes_of(&self, id: NodeId) -> &[u8] {
        &self.bytes[self[id].bits.byte_range()]
    }

    /// The nodes that hold LLVM bitcode.
    pub fn bitcode(&self) -> Vec<NodeId> {
        self.parts.iter().filter_map(|&part| self.child(part, "DXIL")).collect()
    }
}

fn annotate_part_header(reader: &mut Reader, part: &Part) {
    reader.open(&word(0, "PartHeader", "The name and size of the part.").hidden(), part.offset, 8);
    reader.note(&word(0, "Name", "The kind of part."), part.offset, 4, Value::Text(part.name.to_string()));
    reader.note(
        &word(0, "Size", "Bytes that follow in the part."),
        part.offset + 4,
        4,
        Value::Number(part.size.into()),
    );
}
