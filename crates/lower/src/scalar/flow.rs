//! A snapshot of a function's control flow.

use super::{BlockId, Function, Program};
use dxlens_base::{IdMap, Span};
use dxlens_ir::{Cfg, Dominators};

/// It holds the reachable blocks, and one edge at most between any two.
pub struct Flow {
    cfg: Cfg,
    dominators: Dominators,
    /// Down the dominator tree, and each block after every predecessor but those that close a loop.
    pub order: Vec<BlockId>,
}

impl Flow {
    pub fn of(function: &Function) -> Flow {
        let mut reached_from = IdMap::filled(function.blocks.len(), None);
        let mut edges = Vec::new();
        let mut work = vec![Function::ENTRY];
        while let Some(from) = work.pop() {
            // In reverse, so that the first target comes first in reverse postorder.
            for &to in function.insts[function.blocks[from].end].blocks.iter().rev() {
                let earlier = reached_from[to].replace(from);
                edges.extend((earlier != Some(from)).then_some((from, to)));
                work.extend((earlier.is_none() && to != Function::ENTRY).then_some(to));
            }
        }
        let cfg = Cfg::from_edges(function.blocks.len(), Some(Function::ENTRY), &edges);
        let dominators = Dominators::new(&cfg);
        let mut children: IdMap<BlockId, Vec<BlockId>> = IdMap::default();
        for &block in cfg.reverse_postorder().iter().rev() {
            dominators.parent(block).into_iter().for_each(|parent| children[parent].push(block));
        }
        let mut order = Vec::new();
        work.push(Function::ENTRY);
        while let Some(block) = work.pop() {
            order.push(block);
            work.append(&mut children[block]);
        }
        Flow { cfg, dominators, order }
    }

    pub fn reverse_postorder(&self) -> &[BlockId] {
        self.cfg.reverse_postorder()
    }

    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        self.cfg.predecessors(block)
    }

    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        self.cfg.successors(block)
    }

    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        self.dominators.dominates(dominator, block)
    }

    /// Whether the edge closes a loop.
    pub fn goes_back(&self, from: BlockId, to: BlockId) -> bool {
        self.cfg.position(from) >= self.cfg.position(to)
    }

    /// The joins where each block's dominance ends. Deeply nested loops have very many, so they count as work.
    pub fn frontiers(&self, program: &mut Program) -> IdMap<BlockId, Vec<BlockId>> {
        let mut frontiers: IdMap<BlockId, Vec<BlockId>> = IdMap::default();
        for &join in &self.order {
            let mut work: Vec<_> = self.predecessors(join).to_vec();
            while let Some(block) = work.pop() {
                let is_new = Some(block) != self.dominators.parent(join) && frontiers[block].last() != Some(&join);
                if is_new && program.spend(1, Span::NONE) {
                    frontiers[block].push(join);
                    work.extend(self.dominators.parent(block));
                }
            }
        }
        frontiers
    }
}
