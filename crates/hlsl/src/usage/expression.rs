//! Operators, casts and assignments.

use super::Tracer;
use super::graph::Node;
use super::place::Place;
use super::value::{Data, Value};
use crate::builtin::{Primitive, Shape};
use crate::declare::{Length, Ty, TypeId, Types};
use crate::number::{Domain, Number};
use crate::syntax::{ExprId, ExprKind, TemplateArgument};
use crate::token::Kind;

impl Tracer<'_, '_> {
    pub(super) fn value(&mut self, expr: ExprId) -> Value {
        self.place(expr, false).value
    }

    pub(super) fn number_value(&mut self, number: Number) -> Value {
        let primitive = match number.domain {
            Domain::Bool => Primitive::Bool,
            Domain::Uint16 | Domain::Uint32 | Domain::Uint64 => Primitive::Uint,
            Domain::Float32 | Domain::Float64 => Primitive::Float,
            _ => Primitive::Int,
        };
        Value { ty: self.program.types.numeric(primitive, Shape::Scalar), data: Data::Constant(number) }
    }

    /// The value of an expression that names no variable.
    pub(super) fn computed(&mut self, expr: ExprId) -> Value {
        match self.program.tree.exprs[expr].kind {
            ExprKind::Number(number) => self.number_value(number),
            ExprKind::Unary(operator, operand) => {
                let operand = self.value(operand);
                self.unary(operator, operand)
            }
            ExprKind::Binary(..) => self.chain(expr),
            ExprKind::Conditional(test, then, otherwise) => self.conditional(test, then, otherwise),
            ExprKind::Assign(operator, target, source) => {
                let source = self.value(source);
                self.assign(operator, target, source).1
            }
            ExprKind::Step { operator, is_prefix, target } => {
                let one = self.number_value(Number::new(Domain::Literal, 1));
                let (before, after) =
                    self.assign(Some(if operator == Kind::Increment { Kind::Plus } else { Kind::Minus }), target, one);
                if is_prefix { after } else { before }
            }
            ExprKind::Cast(ty, operand) => {
                let (ty, operand) = (self.program.resolve_type(self.frame.scope, ty), self.value(operand));
                self.converted(operand, ty)
            }
            ExprKind::Call(callee, arguments) => self.call(callee, self.program.tree.list(arguments)),
            ExprKind::SizeOf(TemplateArgument::Type(_)) => match self.program.number(self.frame.scope, expr) {
                Some(size) => self.number_value(size),
                None => Value::of_node(Types::UNKNOWN, Node::FIXED),
            },
            _ => Value::of_node(Types::UNKNOWN, Node::FIXED),
        }
    }

    fn unary(&mut self, operator: Kind, operand: Value) -> Value {
        if self.program.record_of(operand.ty).is_some() {
            return self.operator(operator, Place::temporary(operand), Vec::new());
        }
        let data = self.zip(&operand.data, &Data::Undefined, &|_, part, _| match part {
            Data::Constant(number) => Number::unary(operator, *number).map_or(Data::Node(Node::FIXED), Data::Constant),
            other => other.clone(),
        });
        Value {
            ty: if operator == Kind::Not { self.with_primitive(operand.ty, Primitive::Bool) } else { operand.ty },
            data,
        }
    }

    /// Binary operators that group to the left, however many.
    fn chain(&mut self, expr: ExprId) -> Value {
        let (mut links, mut first) = (Vec::new(), expr);
        while let ExprKind::Binary(operator, left, right) = self.program.tree.exprs[first].kind {
            links.push((operator, right));
            first = left;
        }
        let start = self.value(first);
        links.into_iter().rev().fold(start, |left, (operator, right)| {
            let is_lazy =
                matches!(operator, Kind::AndAnd | Kind::OrOr) && self.program.options.language_version() >= 2021;
            let right = match left.data.constant() {
                Some(known) if is_lazy && known.is_true() == (operator == Kind::OrOr) => left.clone(),
                None if is_lazy => self.under(&left.data, |this| this.value(right)),
                _ => self.value(right),
            };
            if operator == Kind::Comma { right } else { self.binary(operator, left, right) }
        })
    }

    fn binary(&mut self, operator: Kind, left: Value, right: Value) -> Value {
        if self.program.record_of(left.ty).is_some() {
            return self.operator(operator, Place::temporary(left), vec![Place::temporary(right)]);
        }
        self.arithmetic(operator, &left, &right)
    }

    fn conditional(&mut self, test: ExprId, then: ExprId, otherwise: ExprId) -> Value {
        let test = self.value(test);
        let is_lazy = self.program.options.language_version() >= 2021;
        let mut branch = |expr, is_taken: bool| match test.data.constant() {
            Some(known) if is_lazy && known.is_true() != is_taken => None,
            None if is_lazy => Some(self.under(&test.data, |this| this.value(expr))),
            _ => Some(self.value(expr)),
        };
        match (branch(then, true), branch(otherwise, false)) {
            (Some(then), Some(otherwise)) => self.select(&test, &then, &otherwise),
            (then, otherwise) => then.or(otherwise).unwrap_or_default(),
        }
    }

    pub(super) fn select(&mut self, test: &Value, then: &Value, otherwise: &Value) -> Value {
        let mut ty = self.common_type(then.ty, otherwise.ty);
        if let Some(numeric) = self.program.types.as_numeric(ty).filter(|numeric| numeric.shape == Shape::Scalar) {
            ty = self.with_primitive(test.ty, numeric.primitive);
        }
        let data = match test.data.constant() {
            Some(known) => if known.is_true() { then } else { otherwise }.data.clone(),
            None => {
                let choice = self.node(&test.data);
                let merged = self.merge(&then.data, &otherwise.data, choice, false);
                if self.graph.varies(choice) { merged } else { self.weakened(&merged) }
            }
        };
        Value { ty, data }
    }

    pub(super) fn weakened(&mut self, data: &Data) -> Data {
        self.zip(data, &Data::Undefined, &|this, part, _| match part {
            Data::Node(node) => Data::Node(this.graph.weak(*node)),
            other => other.clone(),
        })
    }

    /// Returns the target's value before and after.
    fn assign(&mut self, operator: Option<Kind>, target: ExprId, source: Value) -> (Value, Value) {
        let place = self.place(target, true);
        let new = match operator {
            Some(operator) => self.binary(operator, place.value.clone(), source),
            None => source,
        };
        let new = self.converted(new, place.value.ty);
        self.store(&place, new.clone());
        (place.value, new)
    }

    pub(super) fn initial_value(&mut self, mut ty: TypeId, initializer: ExprId) -> Value {
        if !matches!(self.program.tree.exprs[initializer].kind, ExprKind::List(_)) {
            let value = self.value(initializer);
            return self.converted(value, ty);
        }
        // Inner braces mean nothing in HLSL.
        let (mut items, mut pending) = (Vec::new(), vec![initializer]);
        while let Some(next) = pending.pop() {
            match self.program.tree.exprs[next].kind {
                ExprKind::List(list) => pending.extend(self.program.tree.list(list).iter().rev()),
                _ => items.push(self.value(next)),
            }
        }
        if let Ty::Array(element, Length::Unsized) = self.program.types[ty] {
            let total = items.iter().map(|item| self.program.components(item.ty)).fold(0, u32::saturating_add);
            ty = self
                .program
                .types
                .intern(Ty::Array(element, Length::Known(total / self.program.components(element).max(1))));
        }
        Value { ty, data: self.assembled(ty, items) }
    }
}
