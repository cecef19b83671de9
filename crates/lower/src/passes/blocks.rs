//! Drops unreachable blocks, and joins each block that has one way in to a block that has one way out.

use crate::scalar::*;
use dxlens_base::{Arena, IdMap};

pub fn tidy_blocks(function: &mut Function) {
    let flow = Flow::of(function);
    let mut kept: Arena<BlockId, Block> = Arena::default();
    let mut renamed: IdMap<BlockId, Option<BlockId>> = IdMap::default();
    let mut leads_to = IdMap::default();
    // The dominator tree's order puts a block after its only predecessor, but the listing reads better in the source's.
    for &block in flow.reverse_postorder() {
        let Block { insts, end } = &mut function.blocks[block];
        let (insts, end) = (std::mem::take(insts), *end);
        flow.predecessors(block).iter().for_each(|&from| leads_to[from] = Some(block));
        let mut has_phis = false;
        for &id in &insts {
            let inst = &mut function.insts[id];
            if inst.op == Op::Phi {
                has_phis = true;
                let mut from = inst.blocks.iter();
                inst.args.retain(|_| from.next().is_some_and(|&from| leads_to[from] == Some(block)));
                inst.blocks.retain(|&from| leads_to[from] == Some(block));
            }
        }
        let head = match *flow.predecessors(block) {
            [only] if !has_phis => renamed[only].filter(|&head| function.insts[kept[head].end].op == Op::Jump),
            _ => None,
        };
        renamed[block] = Some(match head {
            Some(head) => {
                kept[head].insts.extend(insts);
                kept[head].end = end;
                head
            }
            None => kept.push(Block { insts, end }),
        });
    }
    function.blocks = kept;
    function.update(&mut |_, inst| inst.blocks.iter_mut().for_each(|block| *block = renamed[*block].unwrap_or(*block)));
}
