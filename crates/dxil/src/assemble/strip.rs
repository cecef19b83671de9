//! Takes debug information out of a module.

use dxlens_ir::{Module, NodeId};

use crate::Shader;

const VERSION_FLAGS: [&str; 2] = ["Debug Info Version", "Dwarf Version"];

pub fn has_debug_lists(module: &Module) -> bool {
    module.all_named_metadata().iter().any(|list| module[list.name].starts_with("llvm.dbg."))
}

fn flag_name(module: &Module, flag: NodeId) -> &str {
    module.md_str(module.operand(flag, 1)).unwrap_or_default()
}

impl Shader {
    /// Whether the module has debug information, be it only line numbers.
    pub fn has_debug_info(&self) -> bool {
        let states_version = |&flag: &NodeId| flag_name(&self.module, flag) == VERSION_FLAGS[0];
        has_debug_lists(&self.module) || self.module.named_nodes("llvm.module.flags").iter().any(states_version)
    }
}

pub fn debug_info(module: &mut Module) {
    module.strip_debug_info();
    let mut flags = module.named_nodes("llvm.module.flags").to_vec();
    flags.retain(|&flag| !VERSION_FLAGS.contains(&flag_name(module, flag)));
    let dropped = ["dx.source.", "dx.binding.table", "llvm.module.flags"];
    module.retain_named_metadata(&|name| !dropped.iter().any(|start| name.starts_with(start)));
    if !flags.is_empty() {
        module.set_named_metadata("llvm.module.flags", &flags);
    }
}
