//! The comments at the ends of instructions.

use dxlens_base::{Sink, Span};
use dxlens_ir::{self as ir, Annotator, Body, DebugKind, FunctionId, InstId, Module, NodeId, NodeKind, Value};
use dxlens_spec::opcode::Op;
use rustc_hash::FxHashMap;

use crate::ResourceProperties;
use crate::ops::is_op_function;

/// The most scopes between a variable and its function.
const MAX_SCOPES: usize = 1024;

pub struct Comments<'a> {
    module: &'a Module,
    /// The comment for each opcode so far; for `AnnotateHandle`, its start.
    comments: String,
    /// Where each starts and ends.
    by_op: Vec<(u32, u32)>,
    by_properties: FxHashMap<Value, String>,
}

impl Annotator for Comments<'_> {
    fn instruction(&mut self, function: FunctionId, id: InstId, out: &mut Sink<Span>) {
        let module = self.module;
        let body = &module[function].body;
        let callee = body.callee(id).filter(|_| matches!(body[id].op, ir::Op::Call(_)));
        if callee.is_some_and(|callee| matches!(module.function_name(callee), "llvm.dbg.declare" | "llvm.dbg.value")) {
            self.variable(body, id, out);
        } else if let Some(location) = body[id].location {
            self.location(location, out);
        }
        if callee.is_some_and(|callee| is_op_function(module, callee)) {
            self.operation(body.call_arguments(id), out);
        }
    }
}

impl<'a> Comments<'a> {
    pub fn new(module: &'a Module) -> Comments<'a> {
        Comments {
            module,
            comments: String::with_capacity(1024),
            by_op: vec![(0, 0); Op::all().count()],
            by_properties: FxHashMap::default(),
        }
    }

    fn location(&self, location: NodeId, out: &mut Sink<Span>) {
        let number = |name| self.module.md_int(self.module.field(location, name)).unwrap_or(0);
        let line = number("line");
        if line != 0 {
            out.push_str(" ; line:");
            out.integer(line);
            out.push_str(" col:");
            out.integer(number("column"));
        }
    }

    fn variable(&self, body: &Body, id: InstId, out: &mut Sink<Span>) -> Option<()> {
        let module = self.module;
        let &[.., Value::Metadata(variable), Value::Metadata(expression)] = body.call_arguments(id) else {
            return None;
        };
        let (variable, expression) = (body[variable].as_node()?, body[expression].as_node()?);
        let name = |node| module.md_str(module.field(node, "name")).unwrap_or_default();
        write!(out, " ; var:\"{}\" {}", name(variable), ir::expression_text(module, expression));
        let mut scopes =
            std::iter::successors(Some(variable), |&node| module.field(node, "scope").as_node()).take(MAX_SCOPES);
        let function = scopes.find(|&scope| module[scope].kind == NodeKind::Debug(DebugKind::Subprogram))?;
        write!(out, " func:\"{}\"", name(function));
        Some(())
    }

    fn operation(&mut self, arguments: &[Value], out: &mut Sink<Span>) {
        let Some(number) = arguments.first().and_then(|&opcode| self.module.int(opcode)) else { return };
        let Some(op) = Op::from_number(number as u32) else {
            return write!(out, "  ; invalid DXIL opcode #{}", number as u32);
        };
        let (comments, (start, end)) = (&mut self.comments, &mut self.by_op[op as usize]);
        if *end == 0 {
            *start = comments.len() as u32;
            comments.extend(["  ; ", op.name(), "("]);
            for (index, parameter) in op.parameters().enumerate() {
                if index > 0 {
                    comments.push(',');
                }
                comments.push_str(parameter.name);
            }
            comments.push(')');
            *end = comments.len() as u32;
        }
        out.push_str(&comments[*start as usize..*end as usize]);
        if let (Op::AnnotateHandle, Some(&words)) = (op, arguments.get(2).filter(|words| words.is_constant())) {
            let describe =
                || format!("  resource: {}", ResourceProperties::read(self.module, words).unwrap_or_default());
            out.push_str(self.by_properties.entry(words).or_insert_with(describe));
        }
    }
}
