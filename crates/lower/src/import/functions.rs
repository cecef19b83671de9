//! Reads the functions that the roots reach, and makes sure that all their calls can be inlined.

use super::{Symbols, globals, import_function};
use crate::passes::Bodies;
use crate::rules::CALL;
use crate::scalar::*;
use dxlens_base::{IdMap, Span};
use dxlens_ir::FunctionId;

pub struct Functions {
    pub bodies: Bodies,
    symbols: Symbols,
    /// How many instructions each finished function has once its calls are inlined.
    sizes: IdMap<FunctionId, Option<u64>>,
}

/// A function whose callees are being read.
struct Frame {
    function: FunctionId,
    calls: Vec<(FunctionId, Span)>,
    size: u64,
}

impl Functions {
    pub fn new(program: &mut Program) -> Functions {
        let mut symbols = Symbols::default();
        globals::declare_buffer_members(program, &mut symbols);
        Functions { bodies: Bodies::default(), symbols, sizes: IdMap::default() }
    }

    /// Reads `root` and all that it calls. A function that would outgrow the limit is refused before any is inlined.
    pub fn read(&mut self, program: &mut Program, root: FunctionId) {
        let mut path = Vec::new();
        if self.sizes[root].is_none() {
            path.push(self.open(program, root));
        }
        while let Some(frame) = path.last_mut().filter(|_| !program.is_exhausted()) {
            let Some(&(callee, span)) = frame.calls.last() else {
                self.sizes[frame.function] = Some(frame.size);
                path.pop();
                continue;
            };
            match self.sizes[callee] {
                Some(size) => frame.size = frame.size.saturating_add(size),
                None if self.bodies.contains_key(&callee) => {
                    program.error(&CALL, span, &format!("`{}` calls itself", program.source.function_name(callee)));
                }
                None => {
                    path.push(self.open(program, callee));
                    continue;
                }
            }
            program.foresee(frame.size, span);
            frame.calls.pop();
        }
    }

    fn open(&mut self, program: &mut Program, function: FunctionId) -> Frame {
        let body = import_function(program, &mut self.symbols, function);
        let call = |(_, _, inst): (_, _, &Inst)| match inst.op {
            Op::Call(callee) if !program.source[callee].is_declaration() => Some((callee, inst.span)),
            _ => None,
        };
        let frame = Frame { function, calls: body.listed().filter_map(call).collect(), size: body.insts.len() as u64 };
        self.bodies.insert(function, body);
        frame
    }
}
