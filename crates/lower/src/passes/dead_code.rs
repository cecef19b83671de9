//! Removes the instructions that no effect depends on.

use crate::scalar::*;
use dxlens_base::IdMap;

pub fn remove_dead_code(function: &mut Function) {
    let mut live = IdMap::filled(function.insts.len(), false);
    let mut work: Vec<_> = function.listed().filter(|(_, _, inst)| inst.op.has_effect()).map(|(_, id, _)| id).collect();
    while let Some(id) = work.pop() {
        if !std::mem::replace(&mut live[id], true) {
            let args = function.insts[id].args.iter();
            work.extend(args.filter_map(|arg| if let Value::Inst(arg) = *arg { Some(arg) } else { None }));
        }
    }
    for block in function.blocks.values_mut() {
        block.insts.retain(|&id| live[id]);
    }
}
