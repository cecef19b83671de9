//! Replaces every call of a defined function by its body.

use crate::scalar::*;
use dxlens_base::IdMap;
use dxlens_ir::FunctionId;
use rustc_hash::FxHashMap;

/// The functions that can be inlined. None of them may reach itself.
pub type Bodies = FxHashMap<FunctionId, Function>;

/// Works from the caller down, so that each instruction of the result is copied once.
pub fn inline(program: &mut Program, function: &mut Function, bodies: &Bodies) {
    let mut work: Vec<_> = function.blocks.ids().collect();
    let mut tails = IdMap::default();
    let mut b = Builder::new(program, function);
    while let Some(block) = work.pop() {
        b.block = block;
        let mut returns = Vec::new();
        for id in std::mem::take(&mut b.function.blocks[block].insts) {
            let inst = &b.function.insts[id];
            match inst.op {
                Op::Call(callee) if let Some(body) = bodies.get(&callee) => {
                    let args = inst.args.clone();
                    b.span = inst.span;
                    if !b.program.spend(body.insts.len() as u64, b.span) {
                        return;
                    }
                    returns = expand(&mut b, body, &args, &mut work);
                    continue;
                }
                // The parts of a call's result come right after it, and so start the block that it returns to.
                Op::Part(index) if !is_result_of_kept(b.function, id, bodies) => {
                    let phi = b.inst(id);
                    phi.op = Op::Phi;
                    phi.blocks = returns.iter().map(|(from, _)| *from).collect();
                    phi.args = returns.iter().map(|(_, values): &(_, Values)| values[index as usize]).collect();
                }
                _ => {}
            }
            b.function.blocks[b.block].insts.push(id);
        }
        tails[block] = Some(b.block);
    }
    function.follow_splits(&tails);
}

fn is_result_of_kept(function: &Function, part: InstId, bodies: &Bodies) -> bool {
    let tuple = function.definition(function.insts[part].args[0]);
    !matches!(tuple, Some(Inst { op: Op::Call(callee), .. }) if bodies.contains_key(callee))
}

/// Ends the block with a jump to a copy of `body`, and goes on in a new block. Gives each way back with its values.
fn expand(b: &mut Builder, body: &Function, args: &[Value], work: &mut Vec<BlockId>) -> Vec<(BlockId, Values)> {
    let tail = b.split();
    let (first_inst, first_block) = (b.function.insts.len(), b.function.blocks.len());
    let copy_of = |inst: InstId| InstId::from_index(first_inst + inst.index());
    let block_of = |block: BlockId| BlockId::from_index(first_block + block.index());
    let mut locals = FxHashMap::default();
    for inst in body.insts.values() {
        let mut inst = inst.clone();
        inst.blocks.iter_mut().for_each(|block| *block = block_of(*block));
        for arg in &mut inst.args {
            let objects = &mut b.program.objects;
            *arg = match *arg {
                Value::Inst(id) if let Op::Parameter(index) = body.insts[id].op => args[index as usize],
                Value::Inst(id) => Value::Inst(copy_of(id)),
                Value::Object(id) if objects[id].kind == ObjectKind::Local => {
                    Value::Object(*locals.entry(id).or_insert_with(|| objects.push(objects[id].clone())))
                }
                other => other,
            };
        }
        b.function.insts.push(inst);
    }
    let mut returns = Vec::new();
    for block in body.blocks.values() {
        let insts = block.insts.iter().filter(|&&id| !matches!(body.insts[id].op, Op::Parameter(_)));
        let copy = Block { insts: insts.map(|&id| copy_of(id)).collect(), end: copy_of(block.end) };
        let copy = b.function.blocks.push(copy);
        work.push(copy);
        let end = b.inst(copy_of(block.end));
        if end.op == Op::Return {
            (end.op, end.blocks) = (Op::Jump, vec![tail]);
            returns.push((copy, std::mem::take(&mut end.args)));
        }
    }
    b.end(Op::Jump, &[], vec![block_of(Function::ENTRY)]);
    b.block = tail;
    returns
}
