//! Loops. A body is followed once, with each variable that it may change standing for its value in any round.

use std::rc::Rc;

use super::Tracer;
use super::graph::Node;
use super::value::Data;
use crate::declare::Entity;
use crate::syntax::{ExprId, ExprKind, Loop};

impl Tracer<'_, '_> {
    pub(super) fn loop_statement(&mut self, written: &Loop) {
        let floor = self.slots.locals.len();
        written.start.map(|start| self.statement(start));
        let first_test = written.condition.filter(|_| written.tests_first).map(|condition| self.condition(condition));
        if !first_test.as_ref().is_some_and(Data::is_zero) {
            self.rounds(written, first_test);
        }
        // Before HLSL 2021, a `for` declares its variables in the enclosing block.
        if self.program.options.language_version() >= 2021 {
            self.end_locals(floor);
        }
    }

    fn rounds(&mut self, written: &Loop, first_test: Option<Data>) {
        let (outer, exits) = (self.control, (self.frame.returns, self.frame.breaks));
        self.frame.breaks = None;
        let is_false =
            |value| matches!(self.program.tree.exprs[value].kind, ExprKind::Number(number) if !number.is_true());
        if written.condition.is_some_and(|condition| is_false(condition.value)) {
            self.statement(written.body);
        } else {
            let carried = self.open_changed_variables(written);
            let entry = first_test.filter(|test| test.constant().is_none()).map(|test| self.node(&test));
            let repeats = self.graph.open(entry.unwrap_or_default());
            self.narrow(repeats, entry.is_some_and(|entry| !self.graph.varies(entry)));
            self.statement(written.body);
            written.step.map(|step| self.value(step));
            let test = written.condition.map(|condition| self.condition(condition)).unwrap_or_default();
            let ends = self.graph.join(self.frame.breaks.unwrap_or_default(), self.frame.returns.unwrap_or_default());
            let ends = self.with(ends, &test);
            self.graph.extend(repeats, ends);
            for (slot, before) in carried {
                let after = self.slots[slot].value.data.clone();
                self.close(&before, &after);
            }
        }
        self.frame.breaks = exits.1;
        self.widen(outer, exits);
    }

    /// Gives each variable that the loop may change open nodes, and returns them.
    fn open_changed_variables(&mut self, written: &Loop) -> Vec<(usize, Data)> {
        let tree = self.program.tree;
        let mut slots = Vec::new();
        let mut calls_functions = false;
        self.spend(written.expressions.len() / 8);
        for expr in &tree.exprs.values()[written.expressions.clone()] {
            match expr.kind {
                ExprKind::Assign(_, target, _) | ExprKind::Step { target, .. } => slots.extend(self.root_slot(target)),
                ExprKind::Call(callee, arguments) => {
                    let name = tree.callee_name(callee);
                    if self.mentions.is_function(name) {
                        calls_functions = true;
                        slots.extend(
                            matches!(tree.exprs[callee].kind, ExprKind::Member(..))
                                .then(|| self.root_slot(callee))
                                .flatten(),
                        );
                    }
                    for (position, &argument) in tree.list(arguments).iter().enumerate() {
                        if self.mentions.has_outputs(name)
                            || self.intrinsic(name).writes(position, tree.list(arguments).len())
                        {
                            slots.extend(self.root_slot(argument));
                        }
                    }
                }
                _ => {}
            }
        }
        if calls_functions && self.spend(self.statics.len()) {
            slots.extend(self.frame.this);
            for index in 0..self.statics.len() {
                let id = self.statics[index];
                if !self.program.variables[id].modifiers.has(crate::symbol::word::CONST) {
                    slots.push(self.global_slot(id));
                }
            }
        }
        slots.sort_unstable();
        slots.dedup();
        let open = |slot: usize| {
            let before = self.slots[slot].value.data.clone();
            self.slots[slot].value.data = self.opened(&before);
            (slot, self.slots[slot].value.data.clone())
        };
        slots.into_iter().map(open).collect()
    }

    /// The slot of the variable that an expression is a part of.
    fn root_slot(&mut self, mut expr: ExprId) -> Option<usize> {
        let tree = self.program.tree;
        let entity = loop {
            match tree.exprs[expr].kind {
                ExprKind::Member(base, ..) | ExprKind::Index(base, _) | ExprKind::Cast(_, base) if self.spend(1) => {
                    expr = base
                }
                ExprKind::Name(name) if self.local(name).is_some() => return self.local(name),
                ExprKind::Name(name) => break self.program.scopes.find(self.frame.scope, name, true),
                ExprKind::Path(path) => break self.program.find_path(self.frame.scope, &tree.paths[path], true),
                ExprKind::This => return self.frame.this,
                _ => return None,
            }
        };
        match entity? {
            Entity::Variable(id) if self.program.variables[id].storage == crate::declare::Storage::Static => {
                Some(self.global_slot(id))
            }
            Entity::Field(..) => self.frame.this,
            _ => None,
        }
    }

    fn opened(&mut self, data: &Data) -> Data {
        match data {
            Data::Parts(parts) if self.spend(parts.len()) => {
                Data::Parts(Rc::new(parts.iter().map(|part| self.opened(part)).collect()))
            }
            Data::Node(node) => Data::Node(self.graph.open(*node)),
            _ => Data::Node(self.graph.open(Node::FIXED)),
        }
    }

    /// Lets what a round leaves in a variable flow into the next round.
    fn close(&mut self, before: &Data, after: &Data) {
        match before {
            Data::Parts(parts) => {
                parts.iter().enumerate().for_each(|(index, part)| self.close(part, &after.part(index)))
            }
            Data::Node(open) => {
                let source = self.node(after);
                self.graph.extend(*open, source);
            }
            _ => {}
        }
    }
}
