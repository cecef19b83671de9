//! Which variables and functions each function mentions.

use std::cell::LazyCell;

use dxlens_base::IdMap;
use dxlens_ir::{ConstId, DataLayout, FunctionId, GlobalId, Module, Value};
use rustc_hash::FxHashSet;

use crate::ops::GROUP_SHARED_SPACE;

/// The variables in group-shared memory, each with its size.
pub fn shared_variables(module: &Module) -> impl Iterator<Item = (GlobalId, u32)> {
    let layout = LazyCell::new(|| DataLayout::new(&module.data_layout));
    let shared = module.globals().filter(|(_, global)| global.symbol.space == GROUP_SHARED_SPACE);
    shared.map(move |(id, global)| (id, layout.size(module, global.symbol.value_type).unwrap_or(0) as u32))
}

/// The symbols that each function's code mentions, directly or through constants: each once, in no order.
pub fn symbols(module: &Module) -> IdMap<FunctionId, Vec<Value>> {
    let mut holds_symbol: IdMap<ConstId, bool> = IdMap::default();
    let leads_to_symbol = |holds_symbol: &IdMap<ConstId, bool>, value: Value| match value {
        Value::Const(id) => holds_symbol[id],
        _ => value.is_constant(),
    };
    for (id, constant) in module.constants() {
        holds_symbol[id] = constant.kind.operands().iter().any(|&operand| leads_to_symbol(&holds_symbol, operand));
    }
    let mut symbols: IdMap<FunctionId, Vec<Value>> = IdMap::default();
    for (id, function) in module.functions() {
        let operands = function.body.insts().flat_map(|inst| function.body.operands(inst)).copied();
        let mut pending: Vec<_> = operands.filter(|&value| leads_to_symbol(&holds_symbol, value)).collect();
        let mut seen = FxHashSet::default();
        while let Some(value) = pending.pop() {
            match value {
                _ if !leads_to_symbol(&holds_symbol, value) || !seen.insert(value) => {}
                Value::Const(constant) => pending.extend(module[constant].kind.operands()),
                _ => {
                    pending.extend(value.as_global().and_then(|global| module[global].initializer));
                    symbols[id].push(value);
                }
            }
        }
    }
    symbols
}

/// The group-shared memory that each function and its callees use.
pub fn shared_bytes(module: &Module, symbols: &IdMap<FunctionId, Vec<Value>>) -> IdMap<FunctionId, u32> {
    let mut callers: IdMap<FunctionId, Vec<FunctionId>> = IdMap::default();
    let mut users: IdMap<GlobalId, Vec<FunctionId>> = IdMap::default();
    for (function, _) in module.functions() {
        for &symbol in &symbols[function] {
            match symbol {
                Value::Function(callee) => callers[callee].push(function),
                Value::Global(global) => users[global].push(function),
                _ => {}
            }
        }
    }
    let mut bytes: IdMap<FunctionId, u32> = IdMap::default();
    let mut last_added: IdMap<FunctionId, Option<GlobalId>> = IdMap::default();
    for (variable, size) in shared_variables(module) {
        let mut pending = std::mem::take(&mut users[variable]);
        while let Some(function) = pending.pop() {
            if last_added[function].replace(variable) != Some(variable) {
                bytes[function] = bytes[function].wrapping_add(size);
                pending.extend(&callers[function]);
            }
        }
    }
    bytes
}
