//! Tokens to a syntax tree. After an error, parsing goes on at the next statement or declaration.

mod budget;
mod declaration;
mod declarator;
mod expression;
mod names;
mod statement;
mod types;

use dxlens_base::{Diagnostics, Severity, limits};

use crate::symbol::Symbol;
use crate::syntax::{ExprId, ExprList, Name, Tree};
use crate::token::{Extent, Kind, Token, Tokens, flag};
use budget::{Budget, MAX_NAME_BYTES};
use names::Names;

dxlens_base::rules! {
    SYNTAX = "Hlsl.Syntax",
    "The source does not follow HLSL's grammar.",
    "The declaration or statement cannot be read, so what it would decide is unknown.",
    "Look just before the marked place, where a semicolon or bracket is often missing.";
}

/// An error that has been reported.
struct Failed;

type Parsed<T> = Result<T, Failed>;

/// The kinds of nesting, each of which has the full limit.
#[derive(Clone, Copy)]
enum Nesting {
    Declarations,
    Statements,
    Expressions,
}

struct Parser<'a> {
    tokens: &'a Tokens,
    diagnostics: &'a mut Diagnostics,
    tree: Tree,
    position: u32,
    /// The current token's kind: `>` once the first half of a `>>` is taken.
    kind: Kind,
    names: Names,
    depths: [u32; 3],
    /// Whether a `>` closes template arguments rather than compares.
    in_angles: bool,
    /// The elements of the lists that are being read.
    open_lists: Vec<ExprId>,
    /// Where the last error was, so that no token is blamed twice.
    last_error: Option<u32>,
    budget: Budget,
}

pub fn parse(tokens: &Tokens, diagnostics: &mut Diagnostics) -> Tree {
    let mut parser = Parser {
        tokens,
        diagnostics,
        tree: Tree::default(),
        position: 0,
        kind: tokens.list[0].kind,
        names: Names::new(&tokens.symbols),
        depths: [0; 3],
        in_angles: false,
        open_lists: Vec::new(),
        last_error: None,
        budget: Budget::default(),
    };
    parser.tree.exprs.reserve(tokens.list.len() / 2);
    parser.tree.top_level = parser.translation_unit();
    parser.finish()
}

impl Parser<'_> {
    /// The token at an index, or the end.
    #[inline]
    fn token(&self, index: u32) -> &Token {
        let list = &self.tokens.list;
        &list[(index as usize).min(list.len() - 1)]
    }

    #[inline]
    fn peek(&self, ahead: u32) -> Kind {
        self.token(self.position + ahead).kind
    }

    /// The word at an index, or the empty symbol.
    #[inline]
    fn word_at(&self, index: u32) -> Symbol {
        let token = self.token(index);
        if token.kind == Kind::Name { token.symbol } else { Symbol::default() }
    }

    #[inline]
    fn word(&self) -> Symbol {
        self.word_at(self.position)
    }

    #[inline]
    fn is_name_at(&self, index: u32) -> bool {
        let token = self.token(index);
        token.kind == Kind::Name && !token.symbol.is_reserved()
    }

    #[inline]
    fn seek(&mut self, index: u32) {
        self.position = index.min(self.tokens.list.len() as u32 - 1);
        self.kind = self.peek(0);
    }

    #[inline]
    fn bump(&mut self) {
        self.seek(self.position + 1);
    }

    #[inline]
    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.kind == kind;
        if found {
            self.bump();
        }
        found
    }

    fn eat_word(&mut self, word: Symbol) -> bool {
        self.word() == word && self.eat(Kind::Name)
    }

    fn expect(&mut self, kind: Kind) -> Parsed<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.expected(&format!("`{}`", kind.text()))) }
    }

    fn name(&mut self) -> Parsed<Name> {
        if !self.is_name_at(self.position) {
            return Err(self.expected("a name"));
        }
        let name = Name { symbol: self.word(), token: self.position };
        if self.tokens.symbols.text(name.symbol).len() > MAX_NAME_BYTES {
            return Err(self.give_up(MAX_NAME_BYTES, "characters in a name"));
        }
        self.bump();
        Ok(name)
    }

    /// The name here, or an empty one.
    fn optional_name(&mut self) -> Parsed<Name> {
        if self.is_name_at(self.position) { self.name() } else { Ok(Name { token: self.position, ..Name::default() }) }
    }

    /// A semicolon that is missing at the end of a line is reported, and parsing goes on as if it were there.
    fn semicolon(&mut self) -> Parsed<()> {
        if self.eat(Kind::Semicolon) {
            return Ok(());
        }
        if !(self.token(self.position).has(flag::LINE_START) || matches!(self.kind, Kind::CloseBrace | Kind::End)) {
            return Err(self.expected("`;`"));
        }
        self.error_at(self.position.saturating_sub(1), "expected `;` after this".to_owned());
        Ok(())
    }

    /// From `first` to the last token taken.
    #[inline]
    fn since(&self, first: u32) -> Extent {
        Extent { first, last: self.position.saturating_sub(1).max(first) }
    }

    #[cold]
    fn expected(&mut self, what: &str) -> Failed {
        let spelling = self.tokens.spelling(*self.token(self.position));
        let found = match (self.kind, spelling.chars().next()) {
            (Kind::End, _) => "the end of the source".to_owned(),
            (Kind::Stray, Some('"' | '\'')) => "a quote that is not closed on its line".to_owned(),
            (Kind::Stray, Some(character)) => format!("the character `{character}` (U+{:04X})", u32::from(character)),
            _ => format!("`{}`", &spelling[..spelling.floor_char_boundary(60)]),
        };
        self.error_at(self.position, format!("expected {what}, found {found}"))
    }

    #[cold]
    fn error_at(&mut self, index: u32, mut message: String) -> Failed {
        if self.last_error.replace(self.position) != Some(self.position) {
            let mut severity = Severity::Error;
            if self.tokens.follows_gap(index) {
                severity = Severity::Warning;
                message += "; a macro in the part that is missing may explain it";
            }
            self.diagnostics.push(self.tokens.diagnostic(severity, &SYNTAX, Extent::token(index), message));
        }
        Failed
    }

    #[inline]
    fn nested<T>(&mut self, nesting: Nesting, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        // The outermost construct, such as a function's body and a statement in it, is not counted against the user.
        if self.depths[nesting as usize] > limits::MAX_NESTING + 2 {
            return Err(self.too_deep(nesting));
        }
        self.depths[nesting as usize] += 1;
        let result = parse(self);
        self.depths[nesting as usize] -= 1;
        result
    }

    #[cold]
    fn too_deep(&mut self, nesting: Nesting) -> Failed {
        let what = ["declarations", "statements", "expressions"][nesting as usize];
        self.last_error = Some(self.position);
        self.diagnostics.push(limits::too_deep(self.tokens.span(Extent::token(self.position)), what));
        Failed
    }

    /// The index after the bracket that closes the one at `open`, if that is within `most` tokens.
    fn after_brackets(&self, open: u32, most: u32) -> Option<u32> {
        let is_block = self.token(open).kind == Kind::OpenBrace;
        let mut depth = 0u32;
        for index in open..open.saturating_add(most) {
            match self.token(index).kind {
                Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace => depth += 1,
                Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace if depth <= 1 => return Some(index + 1),
                Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace => depth -= 1,
                Kind::Semicolon if !is_block => break,
                Kind::End => break,
                _ => {}
            }
        }
        None
    }

    /// Passes over the bracket here and all that it encloses.
    fn skip_brackets(&mut self) -> Parsed<()> {
        let Some(after) = self.after_brackets(self.position, u32::MAX) else {
            return Err(self.error_at(self.position, format!("this `{}` is not closed", self.kind.text())));
        };
        self.seek(after);
        Ok(())
    }

    /// After an error in what began at `start`, moves to where the next statement or declaration should begin.
    fn recover(&mut self, start: u32) {
        self.in_angles = false;
        let mut depth = 0u32;
        loop {
            match self.kind {
                Kind::End => return,
                Kind::CloseBrace if depth == 0 => return,
                Kind::Name if self.position > start && depth == 0 && self.starts_file_level_item() => return,
                Kind::OpenBrace => depth += 1,
                Kind::CloseBrace => depth -= 1,
                _ => {}
            }
            let ends = depth == 0 && matches!(self.kind, Kind::Semicolon | Kind::CloseBrace);
            self.bump();
            if ends {
                return;
            }
        }
    }

    /// Reads items with commas between them, up to and with `close`.
    fn list(&mut self, close: Kind, item: fn(&mut Self) -> Parsed<ExprId>) -> Parsed<ExprList> {
        let floor = self.open_lists.len();
        let in_angles = std::mem::take(&mut self.in_angles);
        let mut outcome = Ok(());
        while self.kind != close && outcome.is_ok() {
            outcome = item(self).map(|element| self.open_lists.push(element));
            if outcome.is_err() || !self.eat(Kind::Comma) {
                break;
            }
            if self.kind == Kind::CloseParen {
                outcome = Err(self.expected("an expression"));
            }
        }
        self.in_angles = in_angles;
        let start = self.tree.expr_lists.len() as u32;
        self.tree.expr_lists.extend(self.open_lists.drain(floor..));
        outcome?;
        self.expect(close)?;
        Ok(ExprList { start, end: self.tree.expr_lists.len() as u32 })
    }
}
