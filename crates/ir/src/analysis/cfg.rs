//! The control-flow graph of one function.

use crate::{BlockId, Body};

/// The edges that leave each vertex, stored end to end.
#[derive(Clone, Debug)]
pub(super) struct Edges {
    starts: Vec<u32>,
    targets: Vec<BlockId>,
}

impl Edges {
    pub fn new(vertices: usize, edges: &[(BlockId, BlockId)]) -> Edges {
        let mut starts = vec![0u32; vertices + 1];
        edges.iter().for_each(|edge| starts[edge.0.index()] += 1);
        (1..=vertices).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut targets = vec![BlockId::from_index(0); edges.len()];
        for &(from, to) in edges.iter().rev() {
            starts[from.index()] -= 1;
            targets[starts[from.index()] as usize] = to;
        }
        Edges { starts, targets }
    }

    pub fn reversed(vertices: usize, edges: &[(BlockId, BlockId)]) -> Edges {
        Edges::new(vertices, &edges.iter().map(|&(from, to)| (to, from)).collect::<Vec<_>>())
    }

    pub fn vertices(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn from(&self, vertex: BlockId) -> &[BlockId] {
        match self.starts.get(vertex.index()..vertex.index() + 2) {
            Some(&[start, end]) => &self.targets[start as usize..end as usize],
            _ => &[],
        }
    }

    /// Walks depth first, reporting each vertex on arrival and on leaving.
    pub fn walk(&self, root: BlockId, visit: &mut dyn FnMut(Step)) {
        let mut seen = vec![false; self.vertices()];
        seen[root.index()] = true;
        visit(Step::Enter { vertex: root, parent: root });
        let mut path = vec![(root, self.from(root).iter())];
        while let Some((parent, rest)) = path.last_mut() {
            let parent = *parent;
            if let Some(&vertex) = rest.find(|next| !seen[next.index()]) {
                seen[vertex.index()] = true;
                visit(Step::Enter { vertex, parent });
                path.push((vertex, self.from(vertex).iter()));
            } else {
                visit(Step::Leave(parent));
                path.pop();
            }
        }
    }
}

pub(super) enum Step {
    Enter { vertex: BlockId, parent: BlockId },
    Leave(BlockId),
}

/// A snapshot of a body's edges.
#[derive(Clone, Debug)]
pub struct Cfg {
    pub(super) successors: Edges,
    pub(super) predecessors: Edges,
    reverse_postorder: Vec<BlockId>,
    positions: Vec<Option<u32>>,
}

impl Cfg {
    pub fn new(body: &Body) -> Cfg {
        let edges: Vec<_> =
            body.order.iter().flat_map(|&from| body.successors(from).map(move |to| (from, to))).collect();
        Cfg::from_edges(body.blocks.len(), body.entry(), &edges)
    }

    /// Any graph whose vertices are numbered below `vertices`.
    pub fn from_edges(vertices: usize, entry: Option<BlockId>, edges: &[(BlockId, BlockId)]) -> Cfg {
        let successors = Edges::new(vertices, edges);
        let mut reverse_postorder = Vec::new();
        if let Some(entry) = entry {
            successors.walk(entry, &mut |step| {
                if let Step::Leave(block) = step {
                    reverse_postorder.push(block);
                }
            });
        }
        reverse_postorder.reverse();
        let mut positions = vec![None; vertices];
        (0..).zip(&reverse_postorder).for_each(|(position, block)| positions[block.index()] = Some(position));
        Cfg { successors, predecessors: Edges::reversed(vertices, edges), reverse_postorder, positions }
    }

    /// One entry for each edge.
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        self.successors.from(block)
    }

    /// One entry for each edge, in the order of the listing, unreachable blocks included.
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        self.predecessors.from(block)
    }

    /// The reachable blocks, each before its successors unless the edge closes a loop.
    pub fn reverse_postorder(&self) -> &[BlockId] {
        &self.reverse_postorder
    }

    /// Where a reachable block stands in [`Cfg::reverse_postorder`].
    pub fn position(&self, block: BlockId) -> Option<u32> {
        *self.positions.get(block.index())?
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.position(block).is_some()
    }
}
