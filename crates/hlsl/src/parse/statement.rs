//! Statements.

use super::declaration::Context;
use super::{Nesting, Parsed, Parser};
use crate::symbol::word;
use crate::syntax::{Condition, DeclKind, ExprId, ExprKind, Loop, Stmt, StmtId};
use crate::token::Kind;

impl Parser<'_> {
    /// Statements in braces. Those that cannot be read are left out.
    pub(super) fn block(&mut self) -> Parsed<StmtId> {
        self.bump();
        let scope = self.names.scope();
        let mut statements = Vec::new();
        while !matches!(self.kind, Kind::CloseBrace | Kind::End) && !self.starts_file_level_item() {
            let first = self.position;
            match self.nested(Nesting::Statements, Self::statement) {
                Ok(statement) => statements.push(statement),
                Err(_) => self.recover(first),
            }
        }
        self.names.leave(scope);
        if !self.eat(Kind::CloseBrace) {
            self.expected("`}`");
        }
        Ok(self.tree.stmts.push(Stmt::Block(statements)))
    }

    /// The statement that an `if` or a loop controls. Its braces are not a further level of nesting.
    fn controlled(&mut self) -> Parsed<StmtId> {
        if self.kind == Kind::OpenBrace { self.block() } else { self.nested(Nesting::Statements, Self::statement) }
    }

    fn statement(&mut self) -> Parsed<StmtId> {
        // Hints such as `[unroll]` change no declaration.
        self.attributes(&mut Vec::new())?;
        let statement = match self.word() {
            _ if self.kind == Kind::OpenBrace => return self.block(),
            word::IF => self.if_statement()?,
            word::FOR | word::WHILE | word::DO => self.loop_statement()?,
            word::SWITCH => {
                self.bump();
                Stmt::Switch(self.condition_in_parentheses()?, self.controlled()?)
            }
            _ => self.simple_statement()?,
        };
        Ok(self.tree.stmts.push(statement))
    }

    fn simple_statement(&mut self) -> Parsed<Stmt> {
        let keyword = self.word();
        let statement = match keyword {
            word::CASE | word::DEFAULT => {
                self.bump();
                let value = if keyword == word::CASE { Some(self.assignment()?) } else { None };
                self.expect(Kind::Colon)?;
                return Ok(Stmt::Label(value));
            }
            word::BREAK if self.eat(Kind::Name) => Stmt::Break,
            word::CONTINUE if self.eat(Kind::Name) => Stmt::Continue,
            word::DISCARD if self.eat(Kind::Name) => Stmt::Discard,
            word::RETURN if self.eat(Kind::Name) => Stmt::Return(self.expression_before(Kind::Semicolon)?),
            _ if self.kind == Kind::Semicolon => Stmt::Empty,
            _ if matches!(keyword, word::USING | word::STATIC_ASSERT | word::PLAIN_STATIC_ASSERT)
                || self.starts_declaration() =>
            {
                return Ok(Stmt::Decl(self.declaration(Context::Function)?));
            }
            _ => Stmt::Expr(self.expression()?),
        };
        self.semicolon()?;
        Ok(statement)
    }

    fn expression_before(&mut self, end: Kind) -> Parsed<Option<ExprId>> {
        if self.kind == end { Ok(None) } else { self.expression().map(Some) }
    }

    fn if_statement(&mut self) -> Parsed<Stmt> {
        let mut arms = Vec::new();
        while self.eat_word(word::IF) {
            arms.push((self.condition_in_parentheses()?, self.controlled()?));
            if !self.eat_word(word::ELSE) {
                return Ok(Stmt::If { arms, otherwise: None });
            }
            self.attributes(&mut Vec::new())?;
        }
        Ok(Stmt::If { arms, otherwise: Some(self.controlled()?) })
    }

    fn loop_statement(&mut self) -> Parsed<Stmt> {
        let keyword = self.word();
        self.bump();
        let (mut start, mut condition, mut step) = (None, None, None);
        let mut first_expression = self.tree.exprs.len();
        if keyword == word::FOR {
            self.expect(Kind::OpenParen)?;
            let statement = self.simple_statement()?;
            start = Some(self.tree.stmts.push(statement));
            first_expression = self.tree.exprs.len();
            condition = if self.kind == Kind::Semicolon { None } else { Some(self.condition()?) };
            self.expect(Kind::Semicolon)?;
            step = self.expression_before(Kind::CloseParen)?;
            self.expect(Kind::CloseParen)?;
        } else if keyword == word::WHILE {
            condition = Some(self.condition_in_parentheses()?);
        }
        let body = self.controlled()?;
        if keyword == word::DO {
            if !self.eat_word(word::WHILE) {
                return Err(self.expected("`while`"));
            }
            condition = Some(self.condition_in_parentheses()?);
            self.semicolon()?;
        }
        let expressions = first_expression..self.tree.exprs.len();
        Ok(Stmt::Loop(Box::new(Loop { start, condition, step, body, tests_first: keyword != word::DO, expressions })))
    }

    fn condition_in_parentheses(&mut self) -> Parsed<Condition> {
        self.expect(Kind::OpenParen)?;
        let condition = self.condition()?;
        self.expect(Kind::CloseParen)?;
        Ok(condition)
    }

    fn condition(&mut self) -> Parsed<Condition> {
        if !self.starts_declaration() {
            return Ok(Condition { declaration: None, value: self.expression()? });
        }
        let first = self.position;
        let ty = self.type_specifier(&mut Vec::new())?;
        let mut declarator = self.declared_name()?;
        self.declarator_tail(&mut declarator, Context::Function)?;
        let value = self.add_expr(ExprKind::Name(declarator.name.symbol), declarator.name.token);
        let declaration = self.add_decl(DeclKind::Variables(ty, vec![declarator]), Vec::new(), self.since(first));
        Ok(Condition { declaration: Some(declaration), value })
    }
}
