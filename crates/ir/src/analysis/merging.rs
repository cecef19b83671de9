//! Which metadata nodes are one node to LLVM, which merges equal nodes that are not `distinct`.

use std::hash::{Hash, Hasher};

use dxlens_base::{HashIndex, IdMap, hash_of};

use crate::*;

/// A module's metadata as it is printed and written.
#[derive(Clone, Debug)]
pub struct MergedNodes<'a> {
    module: &'a Module,
    representatives: IdMap<NodeId, Option<NodeId>>,
    has_removed_symbols: bool,
}

impl<'a> MergedNodes<'a> {
    pub fn new(module: &'a Module) -> MergedNodes<'a> {
        let has_removed_symbols =
            module.symbols().count() < module.globals.len() + module.functions.len() + module.aliases.len();
        let mut merged =
            MergedNodes { module, has_removed_symbols, representatives: IdMap::filled(module.nodes.len(), None) };
        let (mut index, mut path) = (HashIndex::with_room(module.nodes.len()), Vec::new());
        for root in module.nodes.ids() {
            // Nodes mostly come after those that they name, and then there is nothing to search.
            let is_done = |operand: &Metadata| operand.as_node().is_none_or(|id| merged.representatives[id].is_some());
            if merged.representatives[root].is_none() && module.operands(root).iter().all(is_done) {
                merged.representatives[root] = Some(root);
                merged.merge(root, &mut index);
                continue;
            }
            merged.enter(root, &mut path);
            while let Some((id, operands)) = path.last_mut() {
                let id = *id;
                match operands.find_map(|operand| operand.as_node()) {
                    Some(child) => merged.enter(child, &mut path),
                    None => {
                        path.pop();
                        merged.merge(id, &mut index);
                    }
                }
            }
        }
        merged
    }

    fn enter(&mut self, id: NodeId, path: &mut Vec<(NodeId, std::slice::Iter<'a, Metadata>)>) {
        if self.representatives[id].is_none() {
            self.representatives[id] = Some(id);
            path.push((id, self.module.operands(id).iter()));
        }
    }

    fn merge(&mut self, id: NodeId, index: &mut HashIndex) {
        if self.is_distinct(id) {
            return;
        }
        let mut hasher = rustc_hash::FxHasher::default();
        for operand in self.operands(id) {
            operand.hash(&mut hasher);
        }
        let hash = hash_of(&hasher.finish());
        let is_equal = |other: NodeId| {
            self.module[other].kind == self.module[id].kind && self.operands(other).eq(self.operands(id))
        };
        match index.find(hash, |other| is_equal(NodeId::from_index(other))) {
            Some(other) => self.representatives[id] = Some(NodeId::from_index(other)),
            None => index.insert(hash, id.index()),
        }
    }

    /// The node that stands for all that equal this one.
    #[inline]
    pub fn node(&self, id: NodeId) -> NodeId {
        // A node on a cycle can be chosen before it is merged itself, so that takes a second step.
        let first = self.representatives[id].unwrap_or(id);
        self.representatives[first].unwrap_or(first)
    }

    /// An operand with its node merged, or null if it names a removed symbol.
    #[inline]
    pub fn operand(&self, operand: Metadata) -> Metadata {
        match operand {
            Metadata::Node(id) => Metadata::Node(self.node(id)),
            Metadata::Value(value) if self.has_removed_symbols && self.is_removed(value) => Metadata::Null,
            other => other,
        }
    }

    fn is_removed(&self, value: Value) -> bool {
        self.module.symbol(self.module.constant_base(value)).is_some_and(|symbol| symbol.removed)
    }

    pub fn operands(&self, id: NodeId) -> impl Iterator<Item = Metadata> + '_ {
        self.module.operands(id).iter().map(|&operand| self.operand(operand))
    }

    /// A node that names itself is distinct whether it says so or not.
    pub fn is_distinct(&self, id: NodeId) -> bool {
        self.module[id].distinct || self.module.operands(id).contains(&Metadata::Node(id))
    }

    /// Visits, depth first in LLVM's order, what `root` leads to. `seen` marks the nodes that earlier walks covered.
    pub fn walk(&self, root: Metadata, seen: &mut IdMap<NodeId, bool>, visit: &mut dyn FnMut(Visit)) {
        let mut path = smallvec::SmallVec::<(NodeId, usize), 16>::new();
        path.extend(self.arrive(root, seen, visit).map(|id| (id, 0)));
        'path: while let Some((id, first_step)) = path.pop() {
            let (order, fields) = match self.module[id].kind {
                NodeKind::Debug(kind) => (kind.visit_order(), kind.fields().len()),
                _ => (&[][..], 0),
            };
            let operands = self.module.operands(id);
            for step in first_step..(operands.len() + order.len()).saturating_sub(fields) {
                let index = order.get(step).map_or_else(|| step - order.len() + fields, |&index| index.into());
                if let Some(child) = operands.get(index).and_then(|&operand| self.arrive(operand, seen, visit)) {
                    path.push((id, step + 1));
                    path.push((child, 0));
                    continue 'path;
                }
            }
            visit(Visit::Leave(id));
        }
    }

    /// Visits an operand, and returns it if it is a node that has not been seen.
    #[inline]
    fn arrive(
        &self,
        operand: Metadata,
        seen: &mut IdMap<NodeId, bool>,
        visit: &mut dyn FnMut(Visit),
    ) -> Option<NodeId> {
        match self.operand(operand) {
            Metadata::Node(id) if !std::mem::replace(&mut seen[id], true) => {
                visit(Visit::Enter(id));
                return Some(id);
            }
            leaf @ (Metadata::String(_) | Metadata::Value(_)) => visit(Visit::Leaf(leaf)),
            _ => {}
        }
        None
    }
}

/// A step of [`MergedNodes::walk`].
#[derive(Clone, Copy, Debug)]
pub enum Visit {
    Enter(NodeId),
    Leave(NodeId),
    /// A string or a value.
    Leaf(Metadata),
}
