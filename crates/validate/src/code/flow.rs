//! The shape of loops and of the call graph.

use dxlens_base::IdMap;
use dxlens_ir::{BlockId, Body, Cfg, Dominators, FunctionId};

use crate::analysis::{Visit, Walker};
use crate::context::Context;
use crate::findings::At;

dxlens_base::rules! {
    REDUCIBLE = "Flow.Reducible", "A loop can be entered at more than one block.",
        "GPUs need nested loops and branches to bring threads together again.",
        "Give the loop one header, copying blocks if need be.";
    DEAD_LOOP = "Flow.DeadLoop", "A loop has no way out.",
        "The shader would hang the GPU.", "Add a condition that ends the loop.";
    NO_RECURSION = "Flow.NoRecursion", "A function calls itself, directly or through others.",
        "Shaders have no call stack.", "Rewrite the recursion as a loop.";
}

pub(crate) fn check_loops(cx: &Context, function: FunctionId) {
    let body = &cx.module[function].body;
    if !jumps_backwards(body) {
        return;
    }
    let cfg = Cfg::new(body);
    let dominators = Dominators::new(&cfg);
    let can_leave = blocks_that_can_leave(body, &cfg);
    let mut endless = None;
    for &block in cfg.reverse_postorder() {
        let Some(at) = body.terminator(block).map(|inst| At::Instruction(function, inst)) else { continue };
        for &target in cfg.successors(block).iter().filter(|&&target| cfg.position(target) <= cfg.position(block)) {
            if !dominators.dominates(target, block) {
                return fail!(cx, at, REDUCIBLE, "this branch closes a loop that has more than one entry");
            }
            if !can_leave[block] {
                endless = Some(at);
            }
        }
    }
    if let Some(at) = endless {
        fail!(cx, at, DEAD_LOOP, "no branch leaves the loop that ends here");
    }
}

/// Without such a jump there is no loop.
fn jumps_backwards(body: &Body) -> bool {
    let mut seen = IdMap::filled(body.blocks.len(), false);
    body.order.iter().any(|&block| {
        seen[block] = true;
        body.successors(block).any(|target| seen[target])
    })
}

fn blocks_that_can_leave(body: &Body, cfg: &Cfg) -> IdMap<BlockId, bool> {
    let mut can_leave = IdMap::filled(body.blocks.len(), false);
    let mut pending: Vec<_> = body.order.iter().copied().filter(|&block| cfg.successors(block).is_empty()).collect();
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut can_leave[block], true) {
            pending.extend(cfg.predecessors(block));
        }
    }
    can_leave
}

/// Returns which functions the entry point reaches; in a library, those that other modules can reach.
pub(crate) fn check_recursion(cx: &Context) -> IdMap<FunctionId, bool> {
    let mut walker = Walker::new(&cx.uses);
    let mut walk = |root: FunctionId, reached: &mut IdMap<FunctionId, bool>| {
        walker.walk(root, &mut |visit| match visit {
            Visit::Done(function) => reached[function] = true,
            Visit::Recursion { caller, call, callee } => {
                let name = cx.function_name(callee);
                fail!(cx, At::Instruction(caller, call), NO_RECURSION, "`{name}` is called while it is still running");
            }
        });
    };
    let mut reached = IdMap::default();
    if cx.is_library {
        let is_open = |id: FunctionId| !cx.module[id].symbol.linkage.is_local() || cx.uses.functions[id].escapes;
        cx.module.functions().filter(|&(id, _)| is_open(id)).for_each(|(id, _)| walk(id, &mut reached));
    } else if let Some(entry) = cx.entries.first() {
        walk(entry.function, &mut reached);
        entry.patch_constant_function().into_iter().for_each(|function| walk(function, &mut IdMap::default()));
    }
    reached
}
