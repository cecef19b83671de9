//! Statements, and the conditions under which they run.

use super::graph::Node;
use super::value::{Data, Value};
use super::{Control, Tracer};
use crate::number::Number;
use crate::symbol::{Symbol, word};
use crate::syntax::{Condition, DeclId, DeclKind, Stmt, StmtId, TypeBase};
use crate::token::Kind;

/// Whether the code after a statement can be reached from it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Flow {
    Continues,
    #[default]
    Stops,
}

impl Tracer<'_, '_> {
    /// From here on, code runs only if `condition` lets it.
    pub(super) fn narrow(&mut self, condition: Node, is_doubtful: bool) {
        self.controls += 1;
        let node = self.graph.join(self.control.node, condition);
        self.control = Control { node, number: self.controls, is_doubtful: self.control.is_doubtful || is_doubtful };
    }

    /// Goes back to `outer`, less the ways out that have been taken since.
    pub(super) fn widen(&mut self, outer: Control, exits_before: (Option<Node>, Option<Node>)) {
        self.control = outer;
        if (self.frame.returns, self.frame.breaks) != exits_before {
            let exits = self.graph.join(self.frame.returns.unwrap_or_default(), self.frame.breaks.unwrap_or_default());
            self.narrow(exits, !self.graph.varies(exits));
        }
    }

    /// Runs `work` under a condition that is not known.
    pub(super) fn under<T>(&mut self, condition: &Data, work: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, exits) = (self.control, (self.frame.returns, self.frame.breaks));
        let condition = self.node(condition);
        self.narrow(condition, !self.graph.varies(condition));
        let result = work(self);
        self.widen(outer, exits);
        result
    }

    pub(super) fn statement(&mut self, id: StmtId) -> Flow {
        self.deeper(|this| {
            match &this.program.tree.stmts[id] {
                Stmt::Block(statements) => return this.block(statements),
                Stmt::If { arms, otherwise } => return this.if_statement(arms, *otherwise),
                Stmt::Loop(written) => this.loop_statement(written),
                Stmt::Switch(selector, body) => return this.switch(*selector, *body),
                Stmt::Decl(decl) => this.declaration(*decl),
                Stmt::Expr(expr) => drop(this.value(*expr)),
                Stmt::Discard => this.effect(Node::FIXED),
                Stmt::Break | Stmt::Continue => {
                    this.frame.breaks = Some(this.exit(this.frame.breaks));
                    return Flow::Stops;
                }
                Stmt::Return(value) => {
                    let value = value.map(|value| this.value(value));
                    this.return_statement(value.unwrap_or_default());
                    return Flow::Stops;
                }
                Stmt::Label(_) | Stmt::Empty => {}
            }
            Flow::Continues
        })
    }

    /// A new node for the ways out so far and the one here.
    fn exit(&mut self, earlier: Option<Node>) -> Node {
        let all = self.graph.join(earlier.unwrap_or_default(), self.control.node);
        self.graph.open(all)
    }

    fn block(&mut self, statements: &[StmtId]) -> Flow {
        let (floor, scope) = (self.slots.locals.len(), self.frame.scope);
        let continues = statements.iter().all(|&statement| self.statement(statement) == Flow::Continues);
        self.end_locals(floor);
        self.frame.scope = scope;
        if continues { Flow::Continues } else { Flow::Stops }
    }

    fn return_statement(&mut self, value: Value) {
        let (old, control) = (self.frame.result.clone(), self.control);
        let new = self.converted(value, old.ty);
        let data = if control.number == self.frame.control {
            new.data
        } else {
            self.merge(&new.data, &old.data, control.node, control.is_doubtful)
        };
        self.frame.result = Value { ty: new.ty, data };
        self.frame.returns = Some(self.exit(self.frame.returns));
    }

    pub(super) fn condition(&mut self, condition: Condition) -> Data {
        condition.declaration.into_iter().for_each(|decl| self.declaration(decl));
        self.value(condition.value).data
    }

    fn if_statement(&mut self, arms: &[(Condition, StmtId)], mut otherwise: Option<StmtId>) -> Flow {
        let (outer, exits) = (self.control, (self.frame.returns, self.frame.breaks));
        let (mut any_continues, mut is_decided) = (false, true);
        for &(condition, body) in arms {
            let condition = self.condition(condition);
            match condition.constant().map(Number::is_true) {
                Some(false) => {}
                Some(true) => {
                    otherwise = Some(body);
                    break;
                }
                None => {
                    any_continues |= self.under(&condition, |this| this.statement(body)) == Flow::Continues;
                    is_decided = false;
                    let node = self.node(&condition);
                    self.narrow(node, !self.graph.varies(node));
                }
            }
        }
        any_continues |= otherwise.is_none_or(|body| self.statement(body) == Flow::Continues);
        if !is_decided {
            self.widen(outer, exits);
        }
        if any_continues { Flow::Continues } else { Flow::Stops }
    }

    fn switch(&mut self, selector: Condition, body: StmtId) -> Flow {
        let selector = self.condition(selector);
        let tree = self.program.tree;
        let statements =
            if let Stmt::Block(statements) = &tree.stmts[body] { &statements[..] } else { std::slice::from_ref(&body) };
        let (outer, exits, floor) = (self.control, (self.frame.returns, self.frame.breaks), self.slots.locals.len());
        self.frame.breaks = None;
        let mut flow = Flow::Continues;
        if let Some(start) = selector.constant().and_then(|selector| self.chosen_label(selector, statements)) {
            if self.block(&statements[start..]) == Flow::Stops && self.frame.breaks.is_none() {
                flow = Flow::Stops;
            }
        } else {
            for case in statements.split(|&statement| matches!(tree.stmts[statement], Stmt::Label(_))) {
                self.under(&selector, |this| {
                    case.iter().all(|&statement| this.statement(statement) == Flow::Continues)
                });
            }
        }
        self.end_locals(floor);
        self.frame.breaks = exits.1;
        self.widen(outer, exits);
        flow
    }

    /// Where a switch on a constant goes, unless a label's value is not known.
    fn chosen_label(&mut self, selector: Number, statements: &[StmtId]) -> Option<usize> {
        let mut default = statements.len();
        for (index, &statement) in statements.iter().enumerate() {
            match self.program.tree.stmts[statement] {
                Stmt::Label(Some(label)) => {
                    let value = self.value(label).data.constant()?;
                    if Number::binary(Kind::Equal, value, selector)?.is_true() {
                        return Some(index);
                    }
                }
                Stmt::Label(None) => default = index,
                _ => {}
            }
        }
        Some(default)
    }

    fn declaration(&mut self, id: DeclId) {
        let tree = self.program.tree;
        match &tree.decls[id].kind {
            DeclKind::Variables(written, declarators) => {
                let modifiers = self.program.modifiers(*written);
                if modifiers.has(word::TYPEDEF) || matches!(tree.types[*written].base, TypeBase::Declared(_)) {
                    self.open_scope();
                }
                let base = self.program.resolve_type(self.frame.scope, *written);
                for declarator in declarators {
                    let ty = self.program.declared_type(self.frame.scope, base, declarator);
                    if modifiers.has(word::TYPEDEF) {
                        self.program.declare_typedef(self.frame.scope, declarator, ty);
                        continue;
                    }
                    let mut value = declarator
                        .initializer
                        .map_or(Value { ty, data: Data::Undefined }, |initializer| self.initial_value(ty, initializer));
                    // A static local carries values from one call to the next.
                    let escapes = modifiers.has(word::STATIC)
                        && !modifiers.has(word::CONST)
                        && self.program.resource_count(ty) == 0;
                    if escapes {
                        value.data = Data::Node(self.with(Node::INPUT, &value.data));
                    }
                    let slot = self.declare_local(declarator.name.symbol, value);
                    self.slots[slot].escapes = escapes;
                }
            }
            DeclKind::Using { is_namespace, path } => {
                self.open_scope();
                self.program.declare_using(self.frame.scope, *is_namespace, *path);
            }
            _ => {}
        }
    }

    /// Gives the current block a scope of its own for types.
    fn open_scope(&mut self) {
        self.spend(self.program.scopes.chain(self.frame.scope).count() * 8);
        self.frame.scope = self.program.scopes.open(self.frame.scope, Symbol::default());
    }
}
