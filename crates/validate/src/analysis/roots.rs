//! Follows chains of instructions back to the value that they start from.

use dxlens_base::IdMap;
use dxlens_ir::{Body, ConstKind, InstId, Module, Op, Value};

pub(crate) struct Roots<'a> {
    module: &'a Module,
    body: &'a Body,
    /// Whether a chain goes on through an operation's first operand.
    passes: fn(Op) -> bool,
    known: IdMap<InstId, Option<Value>>,
    path: Vec<InstId>,
}

impl<'a> Roots<'a> {
    pub fn new(module: &'a Module, body: &'a Body, passes: fn(Op) -> bool) -> Roots<'a> {
        Roots { module, body, passes, known: IdMap::default(), path: Vec::new() }
    }

    pub fn of(&mut self, mut value: Value) -> Value {
        loop {
            match (value, self.module.const_kind(value)) {
                (Value::Inst(inst), _) if (self.passes)(self.body[inst].op) => {
                    if let Some(root) = self.known[inst] {
                        value = root;
                        break;
                    }
                    // This also ends a cycle, which unreachable code may hold.
                    self.known[inst] = Some(value);
                    self.path.push(inst);
                    value = self.body.operands(inst)[0];
                }
                (_, Some(ConstKind::Expr { op, operands, .. })) if (self.passes)(*op) => value = operands[0],
                _ => break,
            }
        }
        self.path.drain(..).for_each(|inst| self.known[inst] = Some(value));
        value
    }
}
