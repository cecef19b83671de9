//! What each computed value depends on.

/// A value that is computed from at most two others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Node(u32);

impl Node {
    /// Depends on nothing: a constant, though perhaps not one that is known here.
    pub const FIXED: Node = Node(0);
    /// Depends on what is known only when the shader runs.
    pub const INPUT: Node = Node(1);

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    sources: [Node; 2],
    /// Whether it can differ from one run to the next.
    varies: bool,
    /// Whether an optimiser may find that its sources are not needed after all.
    is_weak: bool,
}

pub struct Graph {
    entries: Vec<Entry>,
}

impl Default for Graph {
    fn default() -> Graph {
        Graph { entries: vec![Entry::default(), Entry { varies: true, ..Entry::default() }] }
    }
}

impl Graph {
    fn push(&mut self, first: Node, second: Node, is_weak: bool) -> Node {
        self.entries.push(Entry {
            sources: [first, second],
            varies: self.varies(first) || self.varies(second),
            is_weak,
        });
        Node(self.entries.len() as u32 - 1)
    }

    pub fn varies(&self, node: Node) -> bool {
        self.entries[node.index()].varies
    }

    pub fn join(&mut self, a: Node, b: Node) -> Node {
        let (older, newer) = if a.0 < b.0 { (a, b) } else { (b, a) };
        let adds_nothing = older == newer || older == Node::FIXED || older == Node::INPUT && self.varies(newer);
        if adds_nothing { newer } else { self.push(older, newer, false) }
    }

    /// A node of its own that depends on `first`, and on whatever [`Graph::extend`] adds later.
    pub fn open(&mut self, first: Node) -> Node {
        self.push(first, Node::FIXED, false)
    }

    pub fn extend(&mut self, open: Node, source: Node) {
        self.entries[open.index()].sources[1] = self.join(self.entries[open.index()].sources[1], source);
    }

    pub fn weak(&mut self, node: Node) -> Node {
        if node.0 <= Node::INPUT.0 { node } else { self.push(node, Node::FIXED, true) }
    }

    /// A weak node that is likely to be folded to a constant.
    pub fn vanishing(&mut self, node: Node) -> Node {
        let weak = self.push(node, Node::FIXED, true);
        self.entries[weak.index()].varies = false;
        weak
    }

    /// For each node, whether `root` depends on it.
    pub fn reach(&self, root: Node, follows_weak: bool) -> Vec<bool> {
        let mut reached = vec![false; self.entries.len()];
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            let entry = self.entries[node.index()];
            if !std::mem::replace(&mut reached[node.index()], true) && (follows_weak || !entry.is_weak) {
                pending.extend(entry.sources);
            }
        }
        reached
    }
}
