//! Folds constants, trivial phis and branches whose way is known.

use super::tidy_blocks;
use crate::scalar::*;
use rustc_hash::FxHashSet;

pub fn fold(program: &mut Program, function: &mut Function) {
    let flow = Flow::of(function);
    let mut edges = Edges { flow: &flow, taken: FxHashSet::default(), reached: Default::default() };
    edges.reached[Function::ENTRY] = true;
    rewrite(program, function, &flow, &mut |b, id| {
        let inst = &b.function.insts[id];
        if inst.op == Op::Phi {
            return edges.only_value(b.block, id, inst).into();
        }
        if inst.op.ends_block() {
            fold_branch(b, id);
            edges.leave(b.block, &b.function.insts[id]);
            return Step::Keep;
        }
        let (op, ty, args) = (inst.op, inst.ty, inst.args.clone());
        b.simplify(op, ty, &args).into()
    });
    tidy_blocks(function);
}

/// The edges found to be possible so far.
struct Edges<'f> {
    flow: &'f Flow,
    taken: FxHashSet<(BlockId, BlockId)>,
    reached: dxlens_base::IdMap<BlockId, bool>,
}

impl Edges<'_> {
    fn leave(&mut self, block: BlockId, end: &Inst) {
        // A loop with two ways in may yet be entered from a block that the sweep has not seen.
        let may_be_entered = |&from: &BlockId| self.flow.goes_back(from, block) && !self.flow.dominates(block, from);
        if self.reached[block] || self.flow.predecessors(block).iter().any(may_be_entered) {
            for &to in &end.blocks {
                self.taken.insert((block, to));
                self.reached[to] = true;
            }
        }
    }

    /// The value that a phi has whichever way its block is entered.
    fn only_value(&self, block: BlockId, id: InstId, phi: &Inst) -> Option<Value> {
        let incoming = || phi.blocks.iter().zip(&phi.args).filter(|&(_, &value)| value != Value::Inst(id));
        let is_taken = |from: BlockId| self.taken.contains(&(from, block));
        let is_forward = |from: BlockId| is_taken(from) && !self.flow.goes_back(from, block);
        let mut known = incoming().filter(|&(&from, _)| is_forward(from)).map(|(_, &value)| value);
        let value = known.clone().find(|value| !value.is_undef()).or_else(|| known.next())?;
        // Only a constant is sure to be available where the phi was undefined.
        let agrees = |other: Value| other == value || (other.is_undef() && !matches!(value, Value::Inst(_)));
        let mut possible = incoming().filter(|&(&from, _)| is_taken(from) || self.flow.goes_back(from, block));
        possible.all(|(_, &other)| agrees(other)).then_some(value)
    }
}

fn fold_branch(b: &mut Builder, id: InstId) {
    let Inst { op, args, blocks, .. } = &b.function.insts[id];
    let position = match op {
        Op::Branch(_) | Op::Switch(_) if blocks.iter().all(|&block| block == blocks[0]) => 0,
        Op::Branch(_) | Op::Switch(_) if matches!(args[0], Value::Inst(_)) => return,
        Op::Branch(_) => usize::from(args[0].bits() != Some(1)),
        Op::Switch(_) => args[1..].iter().position(|&case| case == args[0]).map_or(0, |case| case + 1),
        _ => return,
    };
    b.end(Op::Jump, &[], vec![blocks[position]]);
}
