//! Which variables and functions each function mentions.

use dxlens_base::IdMap;
use dxlens_ir::{ConstId, DataLayout, FunctionId, GlobalId, Module, Value};
use rustc_hash::FxHashSet;

use crate::ops::GROUP_SHARED_SPACE;

/// The size of a variable in group-shared memory; 0 for any other.
pub fn shared_bytes(module: &Module, layout: &DataLayout, global: GlobalId) -> u32 {
    let symbol = &module[global].symbol;
    if symbol.space == GROUP_SHARED_SPACE { layout.size(module, symbol.value_type).unwrap_or(0) as u32 } else { 0 }
}

pub struct Uses<'a> {
    module: &'a Module,
    layout: DataLayout,
    symbols: IdMap<FunctionId, Vec<Value>>,
    has_shared_memory: bool,
}

impl<'a> Uses<'a> {
    pub fn new(module: &'a Module) -> Uses<'a> {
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
            symbols[id] =
                reach(
                    operands.filter(|&value| leads_to_symbol(&holds_symbol, value)).collect(),
                    &|value| match value {
                        Value::Const(id) if holds_symbol[id] => module[id].kind.operands(),
                        Value::Global(id) => module[id].initializer.as_slice(),
                        _ => &[],
                    },
                );
        }
        let has_shared_memory = module.globals().any(|(_, global)| global.symbol.space == GROUP_SHARED_SPACE);
        Uses { module, layout: DataLayout::new(&module.data_layout), symbols, has_shared_memory }
    }

    /// Each once, in no order.
    pub fn symbols(&self, function: FunctionId) -> &[Value] {
        &self.symbols[function]
    }

    /// The group-shared memory that a function and its callees use.
    pub fn shared_bytes(&self, function: FunctionId) -> u32 {
        let start = self.has_shared_memory.then_some(Value::Function(function));
        let symbols = reach(Vec::from_iter(start), &|value| value.as_function().map_or(&[], |id| self.symbols(id)));
        let globals = symbols.into_iter().filter_map(Value::as_global);
        globals.map(|global| shared_bytes(self.module, &self.layout, global)).fold(0, u32::wrapping_add)
    }
}

/// The symbols among `pending` and among all that `next` leads to from them.
fn reach<'a>(mut pending: Vec<Value>, next: &dyn Fn(Value) -> &'a [Value]) -> Vec<Value> {
    let (mut seen, mut symbols) = (FxHashSet::default(), Vec::new());
    while let Some(value) = pending.pop() {
        if seen.insert(value) {
            pending.extend(next(value));
            symbols.extend((!matches!(value, Value::Const(_))).then_some(value));
        }
    }
    symbols
}
