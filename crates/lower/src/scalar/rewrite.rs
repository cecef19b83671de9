//! The one sweep that passes are built on.

use super::*;
use dxlens_base::IdMap;

/// What becomes of an instruction. A terminator can only be changed in place.
pub enum Step {
    Keep,
    Remove,
    Replace(Value),
}

impl From<Option<Value>> for Step {
    fn from(replacement: Option<Value>) -> Step {
        replacement.map_or(Step::Keep, Step::Replace)
    }
}

/// Shows `visit` each reachable instruction, in [`Flow::order`], with earlier replacements applied to its arguments.
///
/// What `visit` builds goes before the instruction and has its span. It may [split](Builder::split) the block, and
/// then leaves the builder in the tail.
pub fn rewrite<'m>(
    program: &mut Program<'m>,
    function: &mut Function,
    flow: &Flow,
    visit: &mut dyn FnMut(&mut Builder<'_, 'm>, InstId) -> Step,
) {
    let mut replacements = IdMap::filled(function.insts.len(), None);
    let mut tails = IdMap::default();
    let mut b = Builder::new(program, function);
    for &block in &flow.order {
        b.block = block;
        let Block { insts, end } = &mut b.function.blocks[block];
        let old = std::mem::replace(insts, Vec::with_capacity(insts.len()));
        for id in old.into_iter().chain([*end]) {
            let inst = b.inst(id);
            substitute(inst, &replacements);
            let ends_block = inst.op.ends_block();
            (b.span, b.fast) = (inst.span, inst.fast);
            match if b.program.is_exhausted() { Step::Keep } else { visit(&mut b, id) } {
                Step::Keep if !ends_block => b.function.blocks[b.block].insts.push(id),
                Step::Replace(value) => replacements[id] = Some(value),
                _ => {}
            }
        }
        if b.block != block {
            tails[block] = Some(b.block);
        }
    }
    // Only a phi can use a value before the sweep has passed its definition.
    function.update(&mut |_, inst| {
        if inst.op == Op::Phi {
            substitute(inst, &replacements);
        }
    });
    function.follow_splits(&tails);
}

fn substitute(inst: &mut Inst, replacements: &IdMap<InstId, Option<Value>>) {
    for arg in &mut inst.args {
        if let Value::Inst(id) = *arg {
            *arg = replacements[id].unwrap_or(*arg);
        }
    }
}
