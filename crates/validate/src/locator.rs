//! Says where a finding lies in the code and, with debug information, in the HLSL.

use dxlens_base::{IdMap, Place, limits};
use dxlens_ir::{Body, DebugKind, FunctionId, InstId, Metadata, Module, NodeId, NodeKind, Printer, Value};

use crate::findings::At;

/// One instruction can be of any length, and have any number of findings.
const MAX_PRINTED_BYTES: usize = 16 << 20;

/// The code under validation with its debug information, which may be the same module.
#[derive(Clone, Copy)]
pub(crate) struct DebugInfo<'a> {
    pub module: &'a Module,
    /// Where its bitcode starts in the container, if it comes from an `ILDB` part.
    pub bitcode_offset: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct Position {
    /// The place of the instruction's block in the function.
    block: usize,
    /// The same instruction in the module with debug information.
    twin: Option<InstId>,
}

pub(crate) struct Locator<'a> {
    module: &'a Module,
    debug: DebugInfo<'a>,
    printer: Printer<'a>,
    printed: usize,
    positions: IdMap<FunctionId, Option<IdMap<InstId, Position>>>,
    subprograms: IdMap<FunctionId, Option<NodeId>>,
}

/// Whether an instruction only describes a variable to a debugger.
pub(crate) fn is_debug_call(module: &Module, body: &Body, inst: InstId) -> bool {
    body.callee(inst).is_some_and(|callee| module.function_name(callee).starts_with("llvm.dbg."))
}

impl<'a> Locator<'a> {
    pub fn new(module: &'a Module, debug: DebugInfo<'a>) -> Locator<'a> {
        let mut subprograms = IdMap::default();
        for (id, _) in debug.module.nodes().filter(|(_, node)| node.kind == NodeKind::Debug(DebugKind::Subprogram)) {
            if let Metadata::Value(Value::Function(function)) = debug.module.field(id, "function") {
                subprograms[function] = Some(id);
            }
        }
        Locator { module, debug, printer: Printer::new(module), printed: 0, positions: IdMap::default(), subprograms }
    }

    fn twin(&self, function: FunctionId) -> Option<FunctionId> {
        self.debug.module.find_function(self.module.function_name(function))
    }

    fn position(&mut self, function: FunctionId, inst: InstId) -> Position {
        let (module, debug, twin) = (self.module, self.debug.module, self.twin(function));
        let positions = self.positions[function].get_or_insert_with(|| {
            // The two functions have the same instructions, but for those that describe variables.
            let mut twins = twin.into_iter().flat_map(|twin| {
                let body = &debug[twin].body;
                body.insts().filter(|&inst| !is_debug_call(debug, body, inst))
            });
            let body = &module[function].body;
            let mut positions = IdMap::default();
            for (block, &id) in body.order.iter().enumerate() {
                for &inst in &body[id].instructions {
                    let twin = if is_debug_call(module, body, inst) { None } else { twins.next() };
                    positions[inst] = Position { block, twin };
                }
            }
            positions
        });
        positions[inst]
    }

    /// `file:line:column` or `file:line`, and the same instruction or function in the `ILDB` part.
    pub fn hlsl_line(&mut self, at: At) -> Option<(String, Place)> {
        let (debug, twin) = (self.debug.module, self.twin(at.function()?)?);
        let (span, (file, line, column)) = if let At::Instruction(function, inst) = at {
            let instruction = &debug[twin].body[self.position(function, inst).twin?];
            (instruction.span, debug.source_location(instruction.location?)?)
        } else {
            let subprogram = self.subprograms[twin]?;
            let file = debug.md_str(debug.field(debug.field(subprogram, "file").as_node()?, "filename"))?;
            (debug[twin].symbol.span, (file, debug.md_int(debug.field(subprogram, "line"))?, 0))
        };
        let place = match dxlens_bitcode::bits_of(span).zip(self.debug.bitcode_offset) {
            Some((bits, offset)) => Place::Field { path: "ILDB".to_owned(), bits: bits.shifted(offset) },
            None => Place::Whole,
        };
        Some((if column == 0 { format!("{file}:{line}") } else { format!("{file}:{line}:{column}") }, place))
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
        let text =
            if self.printed < MAX_PRINTED_BYTES { self.printer.instruction(function, inst) } else { "…".into() };
        self.printed += text.len() + block.len();
        let (text, name) = (text.trim_start(), self.module.function_name(function));
        limits::clipped(format_args!("at '{text}' in block '{block}' of function '{name}'"))
    }
}
