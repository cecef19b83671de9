//! What surrounds a declared name: attributes, array sizes, semantics, registers and initial values.

use super::declaration::Context;
use super::{Nesting, Parsed, Parser};
use crate::builtin::{self, Builtin};
use crate::symbol::word;
use crate::syntax::{Annotation, Attribute, Declarator, ExprId, ExprKind, ExprList, Name, Register};
use crate::token::Kind;

impl Parser<'_> {
    pub(super) fn attributes(&mut self, attributes: &mut Vec<Attribute>) -> Parsed<()> {
        loop {
            self.skip_foreign_attributes()?;
            if !self.eat(Kind::OpenBracket) {
                return Ok(());
            }
            while self.kind != Kind::CloseBracket {
                let name = Name { symbol: self.word(), token: self.position };
                if !self.eat(Kind::Name) {
                    return Err(self.expected("an attribute's name"));
                }
                let has_arguments = self.eat(Kind::OpenParen);
                let arguments =
                    if has_arguments { self.list(Kind::CloseParen, Self::assignment)? } else { ExprList::default() };
                attributes.push(Attribute { name, arguments });
                if !self.eat(Kind::Comma) {
                    break;
                }
            }
            self.expect(Kind::CloseBracket)?;
        }
    }

    /// Passes over `[[vk::...]]` and other compilers' attributes.
    pub(super) fn skip_foreign_attributes(&mut self) -> Parsed<()> {
        loop {
            if matches!(self.word(), word::DECLSPEC | word::ATTRIBUTE) && self.peek(1) == Kind::OpenParen {
                self.bump();
            } else if !self.starts_foreign_attribute(self.position) {
                return Ok(());
            }
            self.skip_brackets()?;
        }
    }

    /// The name that a declaration introduces.
    pub(super) fn declared_name(&mut self) -> Parsed<Declarator> {
        // In a half-typed `float4` before `float b;`, the second type is not a name.
        if self.peek(1) == Kind::Name
            && matches!(builtin::type_named(self.tokens.symbols.text(self.word())), Some(Builtin::Numeric(..)))
        {
            return Err(self.expected("a name"));
        }
        let is_path = self.word() == word::OPERATOR
            || self.peek(1) == Kind::Scope
            || self.peek(1) == Kind::Less && !self.starts_effect_annotations(self.position + 1);
        if !is_path {
            return Ok(Declarator { name: self.name()?, ..Declarator::default() });
        }
        let path = self.path(true)?;
        Ok(Declarator { name: self.tree.paths[path].last.name, path: Some(path), ..Declarator::default() })
    }

    /// Whether the `<` at an index opens a block such as `<string UIName = "Tint";>`.
    fn starts_effect_annotations(&self, open: u32) -> bool {
        let is_empty = self.token(open + 1).kind == Kind::Greater && self.token(open + 2).kind != Kind::OpenParen;
        is_empty || self.is_name_at(open + 1) && self.is_name_at(open + 2) && !self.is_type_keyword_at(open + 1)
    }

    /// All that follows a variable's name.
    pub(super) fn declarator_tail(&mut self, declarator: &mut Declarator, context: Context) -> Parsed<()> {
        self.count_declaration();
        self.skip_foreign_attributes()?;
        declarator.dimensions = self.dimensions()?;
        self.annotations(declarator, context)?;
        if self.kind == Kind::Less {
            while !(self.kind == Kind::Greater
                && matches!(self.token(self.position - 1).kind, Kind::Semicolon | Kind::Less))
            {
                if self.kind == Kind::End {
                    return Err(self.expected("`>`"));
                }
                self.bump();
            }
            self.bump();
        }
        if self.eat(Kind::Assign) && !self.eat_word(word::SAMPLER_STATE) {
            declarator.initializer = Some(self.initializer()?);
        } else if self.kind == Kind::OpenBrace {
            // The effects framework's state blocks, which DXC ignores.
            self.skip_brackets()?;
        }
        Ok(())
    }

    fn initializer(&mut self) -> Parsed<ExprId> {
        let first = self.position;
        if !self.eat(Kind::OpenBrace) {
            return self.assignment();
        }
        let list = self.nested(Nesting::Expressions, |this| this.list(Kind::CloseBrace, Self::initializer))?;
        Ok(self.add_expr(ExprKind::List(list), first))
    }

    pub(super) fn annotations(&mut self, declarator: &mut Declarator, context: Context) -> Parsed<()> {
        while self.eat(Kind::Colon) {
            let is_call = self.kind == Kind::Name && self.peek(1) == Kind::OpenParen;
            let is_semantic = self.is_name_at(self.position)
                && matches!(self.peek(1), Kind::Semicolon | Kind::Comma | Kind::Colon | Kind::Name | Kind::CloseBrace);
            let annotation = match self.word() {
                word::REGISTER if is_call => Annotation::Register(self.register()?),
                word::PACKOFFSET if is_call => self.pack_offset()?,
                name if is_call && matches!(self.tokens.symbols.text(name), "read" | "write") => {
                    self.bump();
                    self.skip_brackets()?;
                    continue;
                }
                _ if context == Context::Record && !is_semantic => {
                    declarator.bit_width = Some(self.binary()?);
                    continue;
                }
                _ => Annotation::Semantic(self.name()?),
            };
            self.count_naming();
            declarator.annotations.reserve_exact(usize::from(declarator.annotations.is_empty()));
            declarator.annotations.push(annotation);
        }
        self.skip_foreign_attributes()
    }

    fn register(&mut self) -> Parsed<Register> {
        let first = self.position;
        self.seek(first + 2);
        let mut register = Register::default();
        loop {
            let text = self.tokens.symbols.text(self.word());
            let letter = text.chars().next().unwrap_or_default().to_ascii_lowercase();
            let is_first = self.position == first + 2;
            if let Some(space) = text.strip_prefix("space").filter(|_| register.space.is_none()) {
                register.space = Some(space.parse().map_err(|_| self.expected("a space such as `space1`"))?);
                self.bump();
            } else if let Some(number) = text.get(1..).and_then(register_number).filter(|_| register.slot.is_none()) {
                if !"bcistu".contains(letter) {
                    return Err(self.expected("a register of type b, t, u, s or c"));
                }
                register.slot = Some((letter, number));
                self.bump();
                if self.eat(Kind::OpenBracket) {
                    register.offset = Some(self.enclosed(Kind::CloseBracket)?);
                }
            } else if is_first && self.peek(1) == Kind::Comma {
                register.profile = Some(self.name()?.symbol);
            } else {
                return Err(self.expected("a register such as `t0`"));
            }
            if !self.eat(Kind::Comma) {
                self.expect(Kind::CloseParen)?;
                return Ok(Register { at: self.since(first), ..register });
            }
        }
    }

    fn pack_offset(&mut self) -> Parsed<Annotation> {
        let first = self.position;
        self.seek(first + 2);
        let row = self.tokens.symbols.text(self.word()).strip_prefix(['c', 'C']).and_then(register_number);
        let row = row.ok_or_else(|| self.expected("a row such as `c2`"))?;
        self.bump();
        let mut column = 0;
        if self.eat(Kind::Dot) {
            let letter = self.tokens.symbols.text(self.word());
            column =
                "xyzwrgba".find(letter).filter(|_| letter.len() == 1).ok_or_else(|| self.expected("x, y, z or w"))? % 4;
            self.bump();
        }
        self.expect(Kind::CloseParen)?;
        Ok(Annotation::PackOffset { bytes: u64::from(row) * 16 + column as u64 * 4, at: self.since(first) })
    }
}

/// A letter alone stands for its register 0.
fn register_number(digits: &str) -> Option<u32> {
    if digits.is_empty() { Some(0) } else { digits.parse().ok() }
}
