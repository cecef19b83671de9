//! Computes each value once: an instruction gives way to an equal one that dominates it.

use crate::scalar::*;
use rustc_hash::FxHashMap;

pub fn share(program: &mut Program, function: &mut Function) {
    let flow = Flow::of(function);
    let mut seen: FxHashMap<(Op, Ty, bool, Values), (BlockId, InstId)> = FxHashMap::default();
    rewrite(program, function, &flow, &mut |b, id| {
        let inst = &b.function.insts[id];
        if !depends_on_arguments_alone(inst.op) {
            return Step::Keep;
        }
        let first = seen.entry((inst.op, inst.ty, inst.fast, inst.args.clone())).or_insert((b.block, id));
        if first.1 != id && flow.dominates(first.0, b.block) {
            return Step::Replace(Value::Inst(first.1));
        }
        *first = (b.block, id);
        Step::Keep
    });
}

fn depends_on_arguments_alone(op: Op) -> bool {
    match op {
        Op::Dx(DxOp::CBufferLoadLegacy, _) => true,
        Op::Dx(op, _) => op.attribute() == Some("readnone"),
        Op::Phi | Op::Load | Op::Mapped => false,
        op => !op.has_effect(),
    }
}
