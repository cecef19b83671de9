//! Metadata nodes, named lists and attachments.

use dxlens_base::Span;

use super::*;

dxlens_base::define_id! {
    /// A metadata [`Node`].
    pub struct NodeId;
}

/// An operand of a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Metadata {
    #[default]
    Null,
    String(StrId),
    Node(NodeId),
    /// A constant or symbol; in a call's argument, any value.
    Value(Value),
    /// A number in a field of a debug node.
    Int(u64),
    /// Bare text in a field of a [`NodeKind::Modern`] node.
    Word(StrId),
}

impl Metadata {
    pub fn as_node(self) -> Option<NodeId> {
        if let Metadata::Node(id) = self { Some(id) } else { None }
    }

    pub fn as_value(self) -> Option<Value> {
        if let Metadata::Value(value) = self { Some(value) } else { None }
    }

    pub fn is_null(self) -> bool {
        self == Metadata::Null
    }
}

impl From<NodeId> for Metadata {
    fn from(id: NodeId) -> Metadata {
        Metadata::Node(id)
    }
}

impl From<Option<NodeId>> for Metadata {
    fn from(id: Option<NodeId>) -> Metadata {
        id.map_or(Metadata::Null, Metadata::Node)
    }
}

impl From<Value> for Metadata {
    fn from(value: Value) -> Metadata {
        Metadata::Value(value)
    }
}

/// Nodes may form cycles. Equal nodes stay apart, each with its span, until they are printed or written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Node {
    pub kind: NodeKind,
    pub distinct: bool,
    pub span: Span,
    operands: Run,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum NodeKind {
    #[default]
    Tuple,
    /// A debug node of LLVM 3.7. Its operands follow [`DebugKind::fields`].
    Debug(DebugKind),
    /// A debug node that LLVM 3.7 cannot hold, by its name. Its operands are pairs: a [`Metadata::Word`] key, which
    /// may be empty, and a value.
    Modern(StrId),
}

/// `!name = !{!0, !1}`
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NamedMetadata {
    pub name: StrId,
    pub nodes: Vec<NodeId>,
    pub span: Span,
}

/// `!kind !0` on an instruction or a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attachment {
    pub kind: StrId,
    pub node: NodeId,
}

/// The attachment kinds that LLVM 3.7 numbers in advance.
#[rustfmt::skip]
pub static FIXED_ATTACHMENT_KINDS: [&str; 14] = [
    "dbg", "tbaa", "prof", "fpmath", "range", "tbaa.struct", "invariant.load", "alias.scope", "noalias", "nontemporal",
    "llvm.mem.parallel_loop_access", "nonnull", "dereferenceable", "dereferenceable_or_null",
];

impl Module {
    pub fn add_node(&mut self, kind: NodeKind, distinct: bool, operands: &[Metadata], span: Span) -> NodeId {
        let id = self.nodes.push(Node { kind, distinct, span, operands: Run::default() });
        self.set_operands(id, operands, &[]);
        id
    }

    /// `!{operands...}`
    pub fn tuple(&mut self, operands: &[Metadata]) -> NodeId {
        self.add_node(NodeKind::Tuple, false, operands, Span::NONE)
    }

    /// Every node that was ever made, used or not.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = (NodeId, &Node)> {
        self.nodes.iter()
    }

    #[inline]
    pub fn operands(&self, id: NodeId) -> &[Metadata] {
        &self.node_operands[self[id].operands.range()]
    }

    pub fn operands_mut(&mut self, id: NodeId) -> &mut [Metadata] {
        &mut self.node_operands[self.nodes[id].operands.range()]
    }

    /// Replaces a node's operands. `spans` has one span for each, or none.
    pub fn set_operands(&mut self, id: NodeId, operands: &[Metadata], spans: &[Span]) {
        if !spans.is_empty() {
            // The spans grow when the operands do, and no more often.
            self.node_operand_spans
                .reserve(self.node_operands.capacity().saturating_sub(self.node_operand_spans.len()));
            self.node_operand_spans.resize(self.node_operands.len(), Span::NONE);
            self.node_operand_spans.extend_from_slice(&spans[..operands.len()]);
        }
        self[id].operands = Run::append(&mut self.node_operands, operands);
    }

    /// Null past the end.
    #[inline]
    pub fn operand(&self, id: NodeId, index: usize) -> Metadata {
        self.operands(id).get(index).copied().unwrap_or_default()
    }

    /// The span of one operand, or else of its node.
    pub fn operand_span(&self, id: NodeId, index: usize) -> Span {
        let own = self[id].operands.range().nth(index).and_then(|at| self.node_operand_spans.get(at));
        own.copied().unwrap_or_default().or(self[id].span)
    }

    /// A debug node's field by its name in text, such as `line`; null if there is none.
    pub fn field(&self, id: NodeId, name: &str) -> Metadata {
        let index = match self[id].kind {
            NodeKind::Tuple => None,
            NodeKind::Debug(kind) => kind.fields().iter().position(|field| field.name == name),
            NodeKind::Modern(_) => {
                let is_key = |pair: &[Metadata]| matches!(pair[0], Metadata::Word(key) if &self[key] == name);
                self.operands(id).chunks(2).position(is_key).map(|pair| pair * 2 + 1)
            }
        };
        index.map_or(Metadata::Null, |index| self.operand(id, index))
    }

    /// The file, line and column that a `!dbg` location names.
    pub fn source_location(&self, location: NodeId) -> Option<(&str, u64, u64)> {
        let scope = self.field(location, "scope").as_node()?;
        let file = self.field(scope, "file").as_node().unwrap_or(scope);
        let number = |name| self.md_int(self.field(location, name)).unwrap_or(0);
        Some((self.md_str(self.field(file, "filename"))?, number("line"), number("column")))
    }

    /// A constant integer, zero-extended, or a debug node's number.
    #[inline]
    pub fn md_int(&self, metadata: Metadata) -> Option<u64> {
        if let Metadata::Int(int) = metadata { Some(int) } else { self.int(metadata.as_value()?) }
    }

    pub fn md_float(&self, metadata: Metadata) -> Option<f64> {
        self.float(metadata.as_value()?)
    }

    pub fn md_str(&self, metadata: Metadata) -> Option<&str> {
        if let Metadata::String(id) = metadata { Some(&self[id]) } else { None }
    }

    /// The operands of a node; `None` for anything else.
    pub fn md_operands(&self, metadata: Metadata) -> Option<&[Metadata]> {
        Some(self.operands(metadata.as_node()?))
    }

    pub fn new_md_string(&mut self, text: &str) -> Metadata {
        Metadata::String(self.intern(text))
    }

    pub fn new_md_int(&mut self, ty: TypeId, value: u64) -> Metadata {
        Metadata::Value(self.const_int(ty, value))
    }

    pub fn new_md_i32(&mut self, value: u32) -> Metadata {
        Metadata::Value(self.const_i32(value))
    }

    pub fn all_named_metadata(&self) -> &[NamedMetadata] {
        &self.named_metadata
    }

    pub fn named_metadata(&self, name: &str) -> Option<&NamedMetadata> {
        Some(&self.named_metadata[self.named_metadata_by_name[self.find_string(name)?]? as usize])
    }

    /// The nodes that `!name` lists; none if there is no such name.
    pub fn named_nodes(&self, name: &str) -> &[NodeId] {
        self.named_metadata(name).map_or(&[], |named| &named.nodes)
    }

    /// The list of this name, added at the end if it is new.
    pub fn named_metadata_mut(&mut self, name: StrId) -> &mut NamedMetadata {
        let index = *self.named_metadata_by_name[name].get_or_insert_with(|| {
            self.named_metadata.push(NamedMetadata { name, ..NamedMetadata::default() });
            self.named_metadata.len() as u32 - 1
        });
        &mut self.named_metadata[index as usize]
    }

    pub fn set_named_metadata(&mut self, name: &str, nodes: &[NodeId]) {
        let name = self.intern(name);
        self.named_metadata_mut(name).nodes = nodes.to_vec();
    }

    /// Removes the lists whose names `keep` refuses.
    pub fn retain_named_metadata(&mut self, keep: &dyn Fn(&str) -> bool) {
        let count = self.named_metadata.len();
        self.named_metadata.retain(|named| keep(self.strings.text(named.name)));
        if self.named_metadata.len() == count {
            return;
        }
        self.named_metadata_by_name.clear();
        for (index, named) in self.named_metadata.iter().enumerate() {
            self.named_metadata_by_name[named.name] = Some(index as u32);
        }
    }

    /// The node that is attached as `kind`, such as `dx.precise`.
    pub fn find_attachment(&self, attachments: &[Attachment], kind: &str) -> Option<NodeId> {
        attachments.iter().find(|attachment| &self[attachment.kind] == kind).map(|attachment| attachment.node)
    }
}
