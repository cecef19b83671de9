//! Dominator and post-dominator trees, by Lengauer and Tarjan's algorithm.

use dxlens_base::IdMap;

use super::cfg::{Edges, Step};
use crate::{BlockId, Body, Cfg};

#[derive(Clone, Debug)]
pub struct Dominators {
    parents: IdMap<BlockId, Option<BlockId>>,
    children: Edges,
    /// When a walk of the tree enters and leaves each block; zeros for a block outside the tree.
    intervals: IdMap<BlockId, (u32, u32)>,
}

impl Dominators {
    pub fn new(cfg: &Cfg) -> Dominators {
        Dominators::of(&cfg.successors, &cfg.predecessors, cfg.reverse_postorder().first().copied())
    }

    /// Post-dominators. Every block without successors is an exit; a block that reaches none is outside the tree.
    pub fn post(body: &Body, cfg: &Cfg) -> Dominators {
        let exit = body.blocks.next_id();
        let mut edges = Vec::new();
        for &block in &body.order {
            edges.extend(cfg.successors(block).iter().map(|&successor| (successor, block)));
            edges.extend(cfg.successors(block).is_empty().then_some((exit, block)));
        }
        let vertices = exit.index() + 1;
        let mut tree = Dominators::of(&Edges::new(vertices, &edges), &Edges::reversed(vertices, &edges), Some(exit));
        tree.children.from(exit).iter().for_each(|&block| tree.parents[block] = None);
        tree
    }

    fn of(forward: &Edges, backward: &Edges, root: Option<BlockId>) -> Dominators {
        let edges = root.map_or(Vec::new(), |root| tree_edges(forward, backward, root));
        let mut parents = IdMap::filled(forward.vertices(), None);
        edges.iter().for_each(|&(parent, child)| parents[child] = Some(parent));
        let children = Edges::new(forward.vertices(), &edges);
        let (mut intervals, mut clock) = (IdMap::filled(forward.vertices(), (0, 0)), 0);
        if let Some(root) = root {
            children.walk(root, &mut |step| {
                clock += 1;
                match step {
                    Step::Enter { vertex, .. } => intervals[vertex].0 = clock,
                    Step::Leave(vertex) => intervals[vertex].1 = clock,
                }
            });
        }
        Dominators { parents, children, intervals }
    }

    /// The immediate dominator.
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.parents[block]
    }

    pub fn children(&self, block: BlockId) -> &[BlockId] {
        self.children.from(block)
    }

    /// Whether the tree holds the block.
    pub fn contains(&self, block: BlockId) -> bool {
        self.intervals[block].0 != 0
    }

    /// A block dominates itself and, as in LLVM, every block outside the tree.
    #[inline]
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let (outer, inner) = (self.intervals[dominator], self.intervals[block]);
        inner.0 == 0 || (outer.0 <= inner.0 && inner.1 <= outer.1)
    }
}

const NONE: usize = usize::MAX;

/// A vertex's state; every field but `block` is a number in depth-first order.
#[derive(Clone, Copy)]
struct Vertex {
    block: BlockId,
    parent: usize,
    semi: usize,
    ancestor: usize,
    best: usize,
    dominator: usize,
    bucket: usize,
    next_in_bucket: usize,
}

/// Pairs of an immediate dominator and its child.
fn tree_edges(forward: &Edges, backward: &Edges, root: BlockId) -> Vec<(BlockId, BlockId)> {
    let mut numbers = vec![NONE; forward.vertices()];
    let mut all: Vec<Vertex> = Vec::new();
    forward.walk(root, &mut |step| {
        if let Step::Enter { vertex: block, parent } = step {
            let own = all.len();
            numbers[block.index()] = own;
            let (parent, ancestor, bucket, next_in_bucket) = (numbers[parent.index()], NONE, NONE, NONE);
            all.push(Vertex { block, parent, semi: own, ancestor, best: own, dominator: 0, bucket, next_in_bucket });
        }
    });
    let mut path = Vec::new();
    for own in (1..all.len()).rev() {
        for from in backward.from(all[own].block).iter().map(|block| numbers[block.index()]).filter(|&n| n != NONE) {
            let best = lowest_on_path(&mut all, from, &mut path);
            all[own].semi = all[own].semi.min(all[best].semi);
        }
        let Vertex { semi, parent, .. } = all[own];
        all[own].next_in_bucket = std::mem::replace(&mut all[semi].bucket, own);
        all[own].ancestor = parent;
        let mut waiting = std::mem::replace(&mut all[parent].bucket, NONE);
        while waiting != NONE {
            let best = lowest_on_path(&mut all, waiting, &mut path);
            all[waiting].dominator = if all[best].semi < all[waiting].semi { best } else { parent };
            waiting = all[waiting].next_in_bucket;
        }
    }
    for own in 1..all.len() {
        if all[own].dominator != all[own].semi {
            all[own].dominator = all[all[own].dominator].dominator;
        }
    }
    all[1..].iter().map(|vertex| (all[vertex.dominator].block, vertex.block)).collect()
}

/// The vertex with the lowest semidominator among `start` and its linked ancestors. Compresses the path.
fn lowest_on_path(all: &mut [Vertex], start: usize, path: &mut Vec<usize>) -> usize {
    let mut at = start;
    while all[at].ancestor != NONE && all[all[at].ancestor].ancestor != NONE {
        path.push(at);
        at = all[at].ancestor;
    }
    while let Some(at) = path.pop() {
        let above = all[all[at].ancestor];
        if all[above.best].semi < all[all[at].best].semi {
            all[at].best = above.best;
        }
        all[at].ancestor = above.ancestor;
    }
    all[start].best
}
