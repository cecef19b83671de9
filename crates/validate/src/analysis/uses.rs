//! Who uses each function and global variable.

use std::ops::Range;

use dxlens_base::IdMap;
use dxlens_dxil::ops::GROUP_SHARED_SPACE;
use dxlens_ir::{self as ir, ConstId, FunctionId, GlobalId, InstId, Module, Value};
use dxlens_spec::opcode::{FUNCTION_PREFIX, Op};

/// A call of a function that is declared as `dx.op.*`.
#[derive(Clone, Copy)]
pub(crate) struct OperationCall {
    pub function: FunctionId,
    pub inst: InstId,
    pub callee: FunctionId,
    /// `None` if the opcode is not constant or not known.
    pub op: Option<Op>,
}

#[derive(Clone, Default)]
pub(crate) struct FunctionUse {
    /// Whether this declares a DXIL operation.
    pub is_operation: bool,
    pub is_used: bool,
    /// Whether something other than a call uses it.
    pub escapes: bool,
    /// The first instruction that does so.
    pub escape: Option<(FunctionId, InstId)>,
    pub last_call: Option<OperationCall>,
    /// The defined functions that it calls, each with the call.
    pub callees: Vec<(FunctionId, InstId)>,
    /// The group-shared variables that it uses, each with its first use.
    pub shared: Vec<(GlobalId, InstId)>,
    /// Its own calls among [`Uses::calls`].
    calls: Range<usize>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct GlobalUse {
    pub is_used: bool,
    /// The first instruction that has the variable itself as an operand.
    pub instruction: Option<(FunctionId, InstId)>,
    last_function: Option<FunctionId>,
}

#[derive(Default)]
pub(crate) struct Uses {
    pub functions: IdMap<FunctionId, FunctionUse>,
    pub globals: IdMap<GlobalId, GlobalUse>,
    /// In the order of the module.
    pub calls: Vec<OperationCall>,
    /// The group-shared variable that a constant is made from.
    shared_within: IdMap<ConstId, Option<GlobalId>>,
}

impl Uses {
    pub fn new(module: &Module) -> Uses {
        let functions = IdMap::filled(module.functions().count(), FunctionUse::default());
        let mut uses = Uses { functions, calls: Vec::with_capacity(64), ..Uses::default() };
        for (id, function) in module.functions() {
            uses.functions[id].is_operation = function.is_declaration()
                && !function.body.arguments.is_empty()
                && module.function_name(id).starts_with(FUNCTION_PREFIX);
        }
        for (id, constant) in module.constants() {
            for &operand in constant.kind.operands() {
                uses.mark(operand);
                if let Some(global) = uses.shared_variable(module, operand) {
                    uses.shared_within[id] = Some(global);
                }
            }
        }
        module.globals().filter_map(|(_, global)| global.initializer).for_each(|value| uses.mark(value));
        module.aliases().filter_map(|(_, alias)| alias.target).for_each(|value| uses.mark(value));
        module.functions().for_each(|(id, _)| uses.scan(module, id));
        uses
    }

    pub fn calls_in(&self, function: FunctionId) -> &[OperationCall] {
        &self.calls[self.functions[function].calls.clone()]
    }

    /// Notes a use that is not a call.
    fn mark(&mut self, value: Value) {
        match value {
            Value::Global(id) => self.globals[id].is_used = true,
            Value::Function(id) => (self.functions[id].is_used, self.functions[id].escapes) = (true, true),
            _ => {}
        }
    }

    #[inline]
    fn shared_variable(&self, module: &Module, value: Value) -> Option<GlobalId> {
        match value {
            Value::Global(id) if module[id].symbol.space == GROUP_SHARED_SPACE => Some(id),
            Value::Const(id) => self.shared_within[id],
            _ => None,
        }
    }

    fn scan(&mut self, module: &Module, function: FunctionId) {
        let body = &module[function].body;
        let first_call = self.calls.len();
        for &block in &body.order {
            for &inst in &body[block].instructions {
                let mut operands = body.operands(inst);
                if let (ir::Op::Call(_), [Value::Function(callee), arguments @ ..]) = (body[inst].op, operands) {
                    self.call(module, OperationCall { function, inst, callee: *callee, op: None }, arguments);
                    operands = arguments;
                }
                for &operand in operands {
                    match operand {
                        Value::Const(id) if self.shared_within[id].is_none() => {}
                        Value::Const(_) | Value::Global(_) | Value::Function(_) => {
                            self.symbol_use(module, function, inst, operand);
                        }
                        _ => {}
                    }
                }
            }
        }
        self.functions[function].calls = first_call..self.calls.len();
    }

    fn call(&mut self, module: &Module, mut call: OperationCall, arguments: &[Value]) {
        let callee = &mut self.functions[call.callee];
        callee.is_used = true;
        if callee.is_operation {
            call.op = arguments.first().and_then(|&opcode| Op::from_number(module.int(opcode)? as u32));
            callee.last_call = Some(call);
            self.calls.push(call);
        } else if !module[call.callee].is_declaration() {
            self.functions[call.function].callees.push((call.callee, call.inst));
        }
    }

    fn symbol_use(&mut self, module: &Module, function: FunctionId, inst: InstId, value: Value) {
        self.mark(value);
        match value {
            Value::Global(id) => _ = self.globals[id].instruction.get_or_insert((function, inst)),
            Value::Function(id) => _ = self.functions[id].escape.get_or_insert((function, inst)),
            _ => {}
        }
        if let Some(global) = self.shared_variable(module, value)
            && self.globals[global].last_function.replace(function) != Some(function)
        {
            self.functions[function].shared.push((global, inst));
        }
    }
}
