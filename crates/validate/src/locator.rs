//! Says where a finding lies in the code and, with debug information, in the HLSL.

use dxlens_base::IdMap;
use dxlens_ir::{Body, DebugKind, FunctionId, InstId, Metadata, Module, NodeId, NodeKind, Printer, Value};

use crate::findings::At;

#[derive(Clone, Copy, Default)]
struct Position {
    /// The place of the instruction's block in the function.
    block: usize,
    location: Option<NodeId>,
}

pub(crate) struct Locator<'a> {
    module: &'a Module,
    debug: &'a Module,
    printer: Printer<'a>,
    positions: IdMap<FunctionId, Option<IdMap<InstId, Position>>>,
    subprograms: IdMap<FunctionId, Option<NodeId>>,
}

/// Whether an instruction only describes a variable to a debugger.
pub(crate) fn is_debug_call(module: &Module, body: &Body, inst: InstId) -> bool {
    body.callee(inst).is_some_and(|callee| module.function_name(callee).starts_with("llvm.dbg."))
}

impl<'a> Locator<'a> {
    pub fn new(module: &'a Module, debug: &'a Module) -> Locator<'a> {
        let mut subprograms = IdMap::default();
        for (id, _) in debug.nodes().filter(|(_, node)| node.kind == NodeKind::Debug(DebugKind::Subprogram)) {
            if let Metadata::Value(Value::Function(function)) = debug.field(id, "function") {
                subprograms[function] = Some(id);
            }
        }
        Locator { module, debug, printer: Printer::new(module), positions: IdMap::default(), subprograms }
    }

    fn twin(&self, function: FunctionId) -> Option<FunctionId> {
        self.debug.find_function(self.module.function_name(function))
    }

    fn position(&mut self, function: FunctionId, inst: InstId) -> Position {
        let (module, debug, twin) = (self.module, self.debug, self.twin(function));
        let positions = self.positions[function].get_or_insert_with(|| {
            // The two functions have the same instructions, but for those that describe variables.
            let mut locations = twin.into_iter().flat_map(|twin| {
                let body = &debug[twin].body;
                body.insts().filter(|&inst| !is_debug_call(debug, body, inst)).map(|inst| body[inst].location)
            });
            let body = &module[function].body;
            let mut positions = IdMap::default();
            for (block, &id) in body.order.iter().enumerate() {
                for &inst in &body[id].instructions {
                    let location = if is_debug_call(module, body, inst) { None } else { locations.next().flatten() };
                    positions[inst] = Position { block, location };
                }
            }
            positions
        });
        positions[inst]
    }

    /// `file:line:column`, or `file:line`.
    pub fn hlsl_line(&mut self, at: At) -> Option<String> {
        let debug = self.debug;
        let (file, line, column) = if let At::Instruction(function, inst) = at {
            debug.source_location(self.position(function, inst).location?)?
        } else {
            let subprogram = self.subprograms[self.twin(at.function()?)?]?;
            let file = debug.field(debug.field(subprogram, "file").as_node()?, "filename");
            (debug.md_str(file)?, debug.md_int(debug.field(subprogram, "line"))?, 0)
        };
        Some(if column == 0 { format!("{file}:{line}") } else { format!("{file}:{line}:{column}") })
    }

    /// The instruction with its block and function, as dxv quotes it; empty for any other place.
    pub fn instruction(&mut self, at: At) -> String {
        let At::Instruction(function, inst) = at else { return String::new() };
        let index = self.position(function, inst).block;
        let body = &self.module[function].body;
        let block = match &self.module[body[body.order[index]].name] {
            "" => format!("#{index}"),
            name => name.to_owned(),
        };
        let text = self.printer.instruction(function, inst);
        format!("at '{}' in block '{block}' of function '{}'", text.trim_start(), self.module.function_name(function))
    }
}
