//! Expressions. Only brackets recurse: chains of operators are read in loops.

use super::{Nesting, Parsed, Parser};
use crate::literal;
use crate::number::Number;
use crate::symbol::word;
use crate::syntax::{Expr, ExprId, ExprKind, TemplateArgument, TypeExprId};
use crate::token::Kind;

/// The left part of an operator that groups to the right.
enum Pending {
    Assign(Option<Kind>, ExprId),
    Conditional(ExprId, ExprId),
}

enum Prefix {
    Operator(Kind),
    Cast(TypeExprId),
    SizeOf,
}

impl Parser<'_> {
    #[inline]
    pub(super) fn add_expr(&mut self, kind: ExprKind, first: u32) -> ExprId {
        self.tree.exprs.push(Expr { kind, at: self.since(first) })
    }

    fn start_of(&self, id: ExprId) -> u32 {
        self.tree.exprs[id].at.first
    }

    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        let first = self.position;
        let mut left = self.assignment()?;
        while self.eat(Kind::Comma) {
            let right = self.assignment()?;
            left = self.add_expr(ExprKind::Binary(Kind::Comma, left, right), first);
        }
        Ok(left)
    }

    /// An expression, and the bracket that closes it.
    pub(super) fn enclosed(&mut self, close: Kind) -> Parsed<ExprId> {
        let in_angles = std::mem::take(&mut self.in_angles);
        let inner = self.expression()?;
        self.in_angles = in_angles;
        self.expect(close)?;
        Ok(inner)
    }

    pub(super) fn parenthesized(&mut self) -> Parsed<ExprId> {
        self.expect(Kind::OpenParen)?;
        self.enclosed(Kind::CloseParen)
    }

    pub(super) fn assignment(&mut self) -> Parsed<ExprId> {
        self.nested(Nesting::Expressions, |this| {
            let mut pending = Vec::new();
            let mut right = this.binary()?;
            loop {
                let operator = this.kind.compounded();
                if this.eat(Kind::Question) {
                    pending.push(Pending::Conditional(right, this.enclosed(Kind::Colon)?));
                } else if operator.is_some() || this.kind == Kind::Assign {
                    this.bump();
                    pending.push(Pending::Assign(operator, right));
                } else {
                    break;
                }
                right = this.binary()?;
            }
            Ok(pending.into_iter().rev().fold(right, |right, left| match left {
                Pending::Assign(operator, target) => {
                    this.add_expr(ExprKind::Assign(operator, target, right), this.start_of(target))
                }
                Pending::Conditional(test, then) => {
                    this.add_expr(ExprKind::Conditional(test, then, right), this.start_of(test))
                }
            }))
        })
    }

    fn precedence(&self) -> u8 {
        if self.in_angles && matches!(self.kind, Kind::Greater | Kind::ShiftRight) { 0 } else { self.kind.precedence() }
    }

    pub(super) fn binary(&mut self) -> Parsed<ExprId> {
        let mut right = self.unary()?;
        if self.precedence() == 0 {
            return Ok(right);
        }
        // Operators wait in rising precedence, so there are never more than there are levels.
        let (mut waiting, mut count) = ([(Kind::End, right); 10], 0);
        loop {
            let precedence = self.precedence();
            while count > 0 && waiting[count - 1].0.precedence() >= precedence {
                count -= 1;
                let (operator, left) = waiting[count];
                right = self.add_expr(ExprKind::Binary(operator, left, right), self.start_of(left));
            }
            if precedence == 0 {
                return Ok(right);
            }
            waiting[count] = (self.kind, right);
            count += 1;
            self.bump();
            right = self.unary()?;
        }
    }

    fn unary(&mut self) -> Parsed<ExprId> {
        let mut prefixes = Vec::new();
        let operand = loop {
            let first = self.position;
            let prefix = match self.kind {
                Kind::Plus | Kind::Minus | Kind::Not | Kind::Tilde | Kind::Increment | Kind::Decrement => {
                    let operator = self.kind;
                    self.bump();
                    Prefix::Operator(operator)
                }
                Kind::OpenParen if self.starts_cast() => Prefix::Cast(self.type_in_parentheses()?),
                Kind::Name if self.word() == word::SIZEOF => match self.size_of_type()? {
                    Some(ty) => break self.add_expr(ExprKind::SizeOf(TemplateArgument::Type(ty)), first),
                    None => Prefix::SizeOf,
                },
                _ => break self.primary()?,
            };
            prefixes.push((prefix, first));
        };
        let mut operand = self.postfix(operand)?;
        while let Some((prefix, first)) = prefixes.pop() {
            let kind = match prefix {
                Prefix::Operator(operator @ (Kind::Increment | Kind::Decrement)) => {
                    ExprKind::Step { operator, is_prefix: true, target: operand }
                }
                Prefix::Operator(operator) => ExprKind::Unary(operator, operand),
                Prefix::Cast(ty) => ExprKind::Cast(ty, operand),
                Prefix::SizeOf => ExprKind::SizeOf(TemplateArgument::Value(operand)),
            };
            operand = self.add_expr(kind, first);
        }
        Ok(operand)
    }

    fn type_in_parentheses(&mut self) -> Parsed<TypeExprId> {
        self.bump();
        let ty = self.nested(Nesting::Expressions, Self::abstract_type)?;
        self.expect(Kind::CloseParen)?;
        Ok(ty)
    }

    fn size_of_type(&mut self) -> Parsed<Option<TypeExprId>> {
        self.bump();
        let open = self.position;
        let is_type = self.eat(Kind::OpenParen) && self.starts_type_argument();
        self.seek(open);
        if is_type { self.type_in_parentheses().map(Some) } else { Ok(None) }
    }

    fn postfix(&mut self, mut operand: ExprId) -> Parsed<ExprId> {
        let first = self.start_of(operand);
        loop {
            let operator = self.kind;
            if !matches!(operator, Kind::OpenParen | Kind::OpenBracket | Kind::Dot | Kind::Increment | Kind::Decrement)
            {
                return Ok(operand);
            }
            self.bump();
            let kind = match operator {
                Kind::OpenParen => ExprKind::Call(operand, self.list(Kind::CloseParen, Self::assignment)?),
                Kind::OpenBracket => ExprKind::Index(operand, self.enclosed(Kind::CloseBracket)?),
                Kind::Dot => match self.name_or_path()? {
                    ExprKind::Path(path) => {
                        ExprKind::Member(operand, self.tree.paths[path].last.name.symbol, Some(path))
                    }
                    _ => ExprKind::Member(operand, self.word_at(self.position - 1), None),
                },
                _ => ExprKind::Step { operator, is_prefix: false, target: operand },
            };
            operand = self.add_expr(kind, first);
        }
    }

    fn name_or_path(&mut self) -> Parsed<ExprKind> {
        let first = self.position;
        if self.is_name_at(first) {
            let symbol = self.word();
            self.bump();
            if self.kind != Kind::Scope && !(self.kind == Kind::Less && self.starts_template_arguments()) {
                return Ok(ExprKind::Name(symbol));
            }
            self.seek(first);
        }
        self.path(false).map(ExprKind::Path)
    }

    fn primary(&mut self) -> Parsed<ExprId> {
        let first = self.position;
        let kind = match (self.kind, self.word()) {
            (Kind::OpenParen, _) => return self.parenthesized(),
            (Kind::Number | Kind::Character, _) => ExprKind::Number(self.number()?),
            (Kind::String, _) => {
                while self.eat(Kind::String) {}
                ExprKind::String
            }
            (_, truth @ (word::TRUE | word::FALSE)) if self.eat(Kind::Name) => {
                ExprKind::Number(Number::boolean(truth == word::TRUE))
            }
            (_, word::THIS) if self.eat(Kind::Name) => ExprKind::This,
            (_, word::UNSIGNED | word::TYPENAME) => {
                let ty = self.nested(Nesting::Expressions, |this| this.type_specifier(&mut Vec::new()))?;
                ExprKind::Cast(ty, self.parenthesized()?)
            }
            (Kind::Scope, _) | (_, word::OPERATOR) => self.name_or_path()?,
            _ if self.is_name_at(first) => self.name_or_path()?,
            _ => return Err(self.expected("an expression")),
        };
        Ok(self.add_expr(kind, first))
    }

    fn number(&mut self) -> Parsed<Number> {
        let spelling = self.tokens.spelling(*self.token(self.position));
        let value = if self.kind == Kind::Number { literal::number(spelling) } else { literal::character(spelling) };
        let value = value.ok_or_else(|| self.expected("a well-formed number of at most 64 bits"))?;
        self.bump();
        Ok(value)
    }
}
