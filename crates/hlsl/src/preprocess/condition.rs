//! The expression after `#if` and `#elif`.

use dxlens_base::{Span, limits};

use super::{DIRECTIVE, Preprocessor};
use crate::literal;
use crate::number::Number;
use crate::symbol::{Symbol, word};
use crate::token::{Kind, Token, Tokens};

impl Preprocessor<'_, '_> {
    pub(super) fn condition(&mut self, directive: Token) -> bool {
        let line = self.rest_of_line();
        let mut operands = Vec::new();
        self.within(&line, &mut |this| operands.extend(std::iter::from_fn(|| this.condition_token())));
        operands.push(Token::new(Kind::End, directive.span));
        let mut reader = Reader { tokens: &self.out, rest: &operands, depth: 0 };
        let outcome = reader.conditional(true).and_then(|value| reader.expect(Kind::End).map(|()| value));
        match outcome {
            Ok(value) => return value.is_true(),
            Err(Fault::TooDeep) => self.diagnostics.push(limits::too_deep(directive.span, "parentheses")),
            // A function-like macro of a missing include leaves a call that cannot be read.
            Err(Fault::Malformed(..)) if self.doubted => {}
            Err(Fault::Malformed(token, message)) => self.error(&DIRECTIVE, token, message),
        }
        false
    }

    pub(super) fn is_defined(&mut self, name: Symbol) -> bool {
        let doubt = self.macro_named(name).map(|definition| definition.is_doubtful);
        // Names with two leading underscores belong to compilers, not to headers.
        let may_be_missing = self.out.first_gap.is_some() && !self.out.symbols.text(name).starts_with("__");
        self.doubted |= doubt.unwrap_or(may_be_missing);
        doubt.is_some()
    }

    /// The next token, with `defined` and `__has_include` turned into `true` or `false`.
    fn condition_token(&mut self) -> Option<Token> {
        let token = self.expanded_token();
        let answer = match (token.kind, token.symbol) {
            (Kind::End, _) => return None,
            (Kind::Name, word::DEFINED) => self.defined_operand().map(|name| self.is_defined(name)),
            (Kind::Name, word::HAS_INCLUDE) => self.has_include(),
            (Kind::Name, name) if !name.is_reserved() => {
                self.is_defined(name);
                return Some(token);
            }
            _ => return Some(token),
        };
        Some(match answer {
            Some(holds) => Token { symbol: if holds { word::TRUE } else { word::FALSE }, ..token },
            None => Token { kind: Kind::Stray, ..token },
        })
    }

    fn defined_operand(&mut self) -> Option<Symbol> {
        let mut name = self.unexpanded_token();
        if name.kind == Kind::OpenParen {
            name = self.unexpanded_token();
            (self.unexpanded_token().kind == Kind::CloseParen).then_some(())?;
        }
        (name.kind == Kind::Name).then_some(name.symbol)
    }

    fn has_include(&mut self) -> Option<bool> {
        (self.unexpanded_token().kind == Kind::OpenParen).then_some(())?;
        let operand: Vec<Token> = std::iter::repeat_with(|| self.expanded_token())
            .take_while(|token| !matches!(token.kind, Kind::CloseParen | Kind::End))
            .collect();
        let name = self.spelled_header_name(&operand)?;
        Some(self.find_header(&name, Span::NONE).is_some())
    }
}

enum Fault {
    TooDeep,
    Malformed(Token, String),
}

/// Evaluates as it reads. Where `live` is false the operand is not used, so it may divide by zero.
struct Reader<'a> {
    tokens: &'a Tokens,
    /// Ends with [`Kind::End`], which is never taken.
    rest: &'a [Token],
    depth: u32,
}

impl Reader<'_> {
    fn take(&mut self) -> Token {
        let token = self.rest[0];
        self.rest = &self.rest[usize::from(token.kind != Kind::End)..];
        token
    }

    fn expect(&mut self, kind: Kind) -> Result<(), Fault> {
        let token = self.take();
        if token.kind == kind { Ok(()) } else { Err(self.unexpected(token)) }
    }

    fn unexpected(&self, token: Token) -> Fault {
        let message = match token.kind {
            Kind::End => "the condition is incomplete".to_owned(),
            _ => format!("`{}` does not fit here in a condition", self.tokens.spelling(token)),
        };
        Fault::Malformed(token, message)
    }

    fn conditional(&mut self, mut live: bool) -> Result<Number, Fault> {
        if self.depth > limits::MAX_NESTING {
            return Err(Fault::TooDeep);
        }
        self.depth += 1;
        let mut chosen = None;
        let mut value = self.binary(1, live)?;
        while self.rest[0].kind == Kind::Question {
            self.take();
            let then = self.conditional(live && value.is_true())?;
            self.expect(Kind::Colon)?;
            if value.is_true() {
                chosen.get_or_insert(then);
                live = false;
            }
            value = self.binary(1, live)?;
        }
        self.depth -= 1;
        Ok(chosen.unwrap_or(value))
    }

    fn binary(&mut self, weakest: u8, live: bool) -> Result<Number, Fault> {
        let mut left = self.unary(live)?;
        while self.rest[0].kind.precedence() >= weakest {
            let operator = self.take();
            let is_decided = operator.kind == if left.is_true() { Kind::OrOr } else { Kind::AndAnd };
            let right = self.binary(operator.kind.precedence() + 1, live && !is_decided)?;
            left = match Number::binary(operator.kind, left, right) {
                Some(result) => result.widened(),
                None if live => return Err(Fault::Malformed(operator, "the condition divides by zero".to_owned())),
                None => left,
            };
        }
        Ok(left)
    }

    fn unary(&mut self, live: bool) -> Result<Number, Fault> {
        let is_prefix = |token: &&Token| matches!(token.kind, Kind::Plus | Kind::Minus | Kind::Not | Kind::Tilde);
        let (prefixes, rest) = self.rest.split_at(self.rest.iter().take_while(is_prefix).count());
        self.rest = rest;
        let token = self.take();
        let spelling = self.tokens.spelling(token);
        let value = match token.kind {
            Kind::Name => Some(Number::boolean(token.symbol == word::TRUE)),
            Kind::Number => literal::number(spelling).filter(|number| number.integer().is_some()),
            Kind::Character => literal::character(spelling),
            Kind::OpenParen => {
                let inner = self.conditional(live)?;
                self.expect(Kind::CloseParen)?;
                Some(inner)
            }
            _ => None,
        };
        let apply = |value: Option<Number>, prefix: &Token| Number::unary(prefix.kind, value?).map(Number::widened);
        prefixes.iter().rev().fold(value.map(Number::widened), apply).ok_or_else(|| self.unexpected(token))
    }
}
