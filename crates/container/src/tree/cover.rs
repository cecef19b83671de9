//! Gives each bit to one node, and makes nodes for the bits that no field claims.

use dxlens_base::BitRange;

use super::{Annotation, FieldTree, Kind, Node, NodeId, Run, Value};
use crate::record::{Format, Role, get_bits, word};

/// What D3D's tools fill unused bytes with.
const FILLER: u8 = 0xAB;

impl FieldTree {
    pub(super) fn cover(&mut self) {
        // Outer nodes come first. Of fields that share their bits, the one that was read first comes last, and wins.
        let mut order: Vec<(u64, u64, u32)> = Vec::with_capacity(self.nodes.len());
        for (id, node) in self.nodes.iter() {
            let rank = if node.is_group() { id.index() as u32 } else { !(id.index() as u32) };
            order.push((node.bits.start, !node.bits.end, rank));
        }
        order.sort_unstable();
        let mut ids = order.iter().map(|&(.., rank)| NodeId::from_index(rank.min(!rank) as usize));
        let mut runs = self.paint(&mut ids);
        for run in &mut runs {
            if self[run.node].is_group() {
                run.node = self.add_gap(*run);
            }
        }
        self.runs = runs;
    }

    /// Lays nodes, sorted by their start, over each other. The first must cover the rest.
    fn paint(&self, mut ids: &mut dyn Iterator<Item = NodeId>) -> Vec<Run> {
        let mut runs = Vec::new();
        let mut open: Vec<NodeId> = Vec::new();
        let mut at = 0;
        loop {
            let next = (&mut ids).find(|&id| !self[id].bits.is_empty());
            let limit = next.map_or(u64::MAX, |id| self[id].bits.start);
            while let Some(&node) = open.last() {
                let end = self[node].bits.end.min(limit);
                if end > at {
                    runs.push(Run { bits: BitRange { start: at, end }, node });
                    at = end;
                }
                if self[node].bits.end > limit {
                    break;
                }
                open.pop();
            }
            let Some(next) = next else { return runs };
            at = at.max(limit);
            open.push(next);
        }
    }

    fn add_gap(&mut self, Run { bits, node: parent }: Run) -> NodeId {
        let within_byte = bits.len() < 8;
        let number = within_byte.then(|| get_bits(&self.bytes, bits.start as usize, bits.len() as usize));
        let whole = &self.bytes[bits.start.div_ceil(8) as usize..bits.end.div_ceil(8) as usize];
        let lead = if bits.start % 8 == 0 { 0 } else { self.bytes[(bits.start / 8) as usize] >> (bits.start % 8) };
        let blank =
            number.map_or_else(|| lead == 0 && whole.iter().all(|&byte| byte == 0 || byte == FILLER), |n| n == 0);
        let (field, kind) = if blank {
            (word(0, "Padding", "Not used.").hidden(), Kind::Padding)
        } else {
            (word(0, "Unknown", "No known field lies here. The bytes are kept.").role(Role::Kept), Kind::Unknown)
        };
        let format = if within_byte { Format::Hex } else { Format::Bytes };
        let node = Node::new(&field.shown(format), kind, bits);
        self.add(parent, Node { value: number.map_or(Value::Raw, Value::Number), ..node })
    }

    /// Adds nodes, in the order of their bits, beneath a field such as one of [`bitcode`](Self::bitcode).
    pub fn graft(&mut self, under: NodeId, annotations: &mut dyn Iterator<Item = Annotation>) {
        let (whole, first) = (self[under].bits, self.nodes.len());
        self.nodes.reserve(annotations.size_hint().0);
        let mut parents = vec![under];
        for Annotation { depth, name, bits, value, meaning } in annotations {
            parents.truncate((depth as usize).saturating_add(1));
            let [start, end] = [bits.start, bits.end].map(|bit| whole.start.saturating_add(bit).min(whole.end));
            let node = Node::new(
                &word(0, "", meaning).role(Role::Hidden),
                Kind::Field,
                BitRange { start, end: end.max(start) },
            );
            let parent = parents[parents.len() - 1];
            if parent != under {
                self.nodes[parent].kind = Kind::Group;
            }
            parents.push(self.add(parent, Node { name, value: Value::Text(value), ..node }));
        }
        let mut ids = std::iter::once(under).chain((first..self.nodes.len()).map(NodeId::from_index));
        let painted = self.paint(&mut ids);
        // Where parts overlap, the field may have lost bits to another, and then keeps the runs it has.
        if let Some(place) = self.runs.iter().position(|&run| run == Run { bits: whole, node: under }) {
            self.runs.splice(place..=place, painted);
        }
    }
}
