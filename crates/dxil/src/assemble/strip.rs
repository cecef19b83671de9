//! Takes debug information out of a module.

use dxlens_ir::{Module, NodeId, Value};

const VERSION_FLAGS: [&str; 2] = ["Debug Info Version", "Dwarf Version"];

pub fn has_debug_info(module: &Module) -> bool {
    module.all_named_metadata().iter().any(|list| module[list.name].starts_with("llvm.dbg."))
}

fn flag_name(module: &Module, flag: NodeId) -> &str {
    module.md_str(module.operand(flag, 1)).unwrap_or_default()
}

pub fn has_debug_version(module: &Module) -> bool {
    module.named_nodes("llvm.module.flags").iter().any(|&flag| flag_name(module, flag) == VERSION_FLAGS[0])
}

pub fn debug_info(module: &mut Module) {
    let intrinsics = ["llvm.dbg.declare", "llvm.dbg.value"].map(|name| module.find_function(name));
    for function in module.function_ids() {
        let body = &mut module[function].body;
        let is_kept = |id| body.callee(id).is_none_or(|callee| !intrinsics.contains(&Some(callee)));
        let kept: Vec<bool> = body.instructions.ids().map(is_kept).collect();
        body.retain(&mut |id| kept[id.index()]);
        body.instructions.values_mut().iter_mut().for_each(|instruction| instruction.location = None);
    }
    intrinsics.into_iter().flatten().for_each(|intrinsic| module.remove(Value::Function(intrinsic)));

    let mut flags = module.named_nodes("llvm.module.flags").to_vec();
    flags.retain(|&flag| !VERSION_FLAGS.contains(&flag_name(module, flag)));
    let dropped = ["llvm.dbg.", "dx.source.", "dx.binding.table", "llvm.module.flags"];
    module.retain_named_metadata(&|name| !dropped.iter().any(|start| name.starts_with(start)));
    if !flags.is_empty() {
        module.set_named_metadata("llvm.module.flags", &flags);
    }
}
