//! Removing debug information.

use super::*;

impl Module {
    /// Removes locations, calls of `llvm.dbg.` intrinsics with their declarations, and `!llvm.dbg.` lists.
    pub fn strip_debug_info(&mut self) {
        let is_debug: Vec<bool> =
            self.functions.ids().map(|id| self.function_name(id).starts_with("llvm.dbg.")).collect();
        let (has_debug_calls, dbg) = (is_debug.contains(&true), self.find_string("dbg"));
        for id in self.functions.ids() {
            let body = &mut self[id].body;
            body.instructions.values_mut().iter_mut().for_each(|instruction| instruction.location = None);
            if has_debug_calls {
                let is_debug_call = |inst| body.callee(inst).is_some_and(|callee| is_debug[callee.index()]);
                let removed: Vec<bool> = body.instructions.ids().map(is_debug_call).collect();
                body.retain(&mut |inst| !removed[inst.index()]);
            }
            if is_debug[id.index()] {
                self.remove(Value::Function(id));
            }
        }
        let functions = self.functions.values_mut().iter_mut().map(|function| &mut function.symbol);
        for symbol in functions.chain(self.globals.values_mut().iter_mut().map(|global| &mut global.symbol)) {
            symbol.attachments.retain(|attachment| Some(attachment.kind) != dbg);
        }
        self.retain_named_metadata(&|name| !name.starts_with("llvm.dbg."));
    }

    /// Strips a module in DXC's dialect unless its flags state version 3 of debug information, as DXC does on loading.
    pub fn strip_unversioned_debug_info(&mut self) {
        let states_version = |&flag: &NodeId| {
            self.md_str(self.operand(flag, 1)) == Some("Debug Info Version")
                && self.md_int(self.operand(flag, 2)) == Some(3)
        };
        if self.dialect == Dialect::Dxc && !self.named_nodes("llvm.module.flags").iter().any(states_version) {
            self.strip_debug_info();
        }
    }
}
