//! Directives: definitions, conditional groups and pragmas.

use std::rc::Rc;

use dxlens_base::{Diagnostic, Severity, Span};
use rustc_hash::FxHashMap;

use super::expand::Macro;
use super::{DIRECTIVE, Preprocessor, REDEFINED, USER_MESSAGE};
use crate::literal;
use crate::symbol::{Symbol, word};
use crate::token::{Kind, Token, flag};

/// An `#if` whose `#endif` is still to come.
pub struct Conditional {
    pub opening: Token,
    has_taken_branch: bool,
    has_else: bool,
    /// Whether a missing include may have changed which branch is taken, here or in an enclosing group.
    is_doubtful: bool,
    /// The macro of an `#ifndef` that opens its file.
    guard: Option<Symbol>,
}

impl Preprocessor<'_, '_> {
    pub(super) fn directive(&mut self, hash: Token) {
        let opens_file = std::mem::take(&mut self.file.is_pristine);
        let Some(name) = self.line_token() else { return };
        let name = Token { span: hash.span.to(name.span), ..name };
        match self.out.spelling(name) {
            "define" => {
                let line = self.rest_of_line();
                self.define(name, &line);
            }
            "undef" => self.macro_operand(name).into_iter().for_each(|operand| self.set_macro(operand, None)),
            "include" => self.include(name),
            "if" | "ifdef" | "ifndef" => self.open_conditional(name, opens_file),
            "elif" | "else" | "endif" => {
                if !self.continue_conditional(name) {
                    self.skip_group();
                }
            }
            "error" => self.user_message(name, Severity::Error),
            "warning" => self.user_message(name, Severity::Warning),
            "pragma" => {
                self.file.is_pristine = opens_file;
                let line = self.rest_of_line();
                self.pragma(&line);
            }
            "line" => self.line_directive(name, None),
            _ if name.kind == Kind::Number => self.line_directive(name, Some(name)),
            unknown => {
                self.error(&DIRECTIVE, name, format!("`#{unknown}` is not a directive"));
                self.file.lexer.skip_line();
            }
        }
    }

    fn line_token(&mut self) -> Option<Token> {
        (!self.file.lexer.at_line_end()).then(|| self.file.lexer.token(&mut self.out.symbols))
    }

    pub(super) fn rest_of_line(&mut self) -> Vec<Token> {
        let mut line = Vec::new();
        while let Some(token) = self.line_token() {
            if !self.spend(1, token) {
                return Vec::new();
            }
            line.push(token);
        }
        line
    }

    fn macro_operand(&mut self, directive: Token) -> Option<Symbol> {
        let operand = self.line_token().filter(|token| token.kind == Kind::Name);
        self.file.lexer.skip_line();
        if operand.is_none() {
            self.error(&DIRECTIVE, directive, format!("`#{}` needs a macro name", self.out.spelling(directive)));
        }
        operand.map(|token| token.symbol)
    }

    pub(super) fn define(&mut self, directive: Token, line: &[Token]) {
        let Some((&name, mut body)) = line.split_first().filter(|(name, _)| name.kind == Kind::Name) else {
            return self.error(&DIRECTIVE, directive, "`#define` needs a macro name".to_owned());
        };
        let is_doubtful = self.conditionals.last().is_some_and(|group| group.is_doubtful);
        let mut definition = Macro { name_span: name.span, is_doubtful, ..Macro::default() };
        let mut parameters = FxHashMap::default();
        if body.first().is_some_and(|next| next.kind == Kind::OpenParen && !next.has(flag::SPACE_BEFORE)) {
            let Some(rest) = read_parameters(&body[1..], &mut parameters, &mut definition.is_variadic) else {
                let message = format!("the parameters of `{}` must be distinct names", self.out.spelling(name));
                return self.error(&DIRECTIVE, name, message + ", with commas between them and `)` after them");
            };
            definition.parameter_count = Some(parameters.len());
            body = rest;
        }
        let entry = |token: &Token| match parameters.get(&token.symbol) {
            Some(&index) => (Token { kind: Kind::Parameter, ..*token }, index),
            None => (*token, 0),
        };
        definition.body = body.iter().map(entry).collect();
        if let Some(&edge) = [body.first(), body.last()].into_iter().flatten().find(|end| end.kind == Kind::Paste) {
            return self.error(&DIRECTIVE, edge, "`##` needs a token on each side".to_owned());
        }
        let is_lone_hash = |(index, entry): &(usize, &(Token, u32))| {
            entry.0.kind == Kind::Hash
                && definition.body.get(index + 1).is_none_or(|next| next.0.kind != Kind::Parameter)
        };
        if let Some((_, &(hash, _))) =
            definition.body.iter().enumerate().find(is_lone_hash).filter(|_| definition.parameter_count.is_some())
        {
            return self.error(&DIRECTIVE, hash, "`#` needs a parameter after it".to_owned());
        }
        if let Some(old) = self.macro_named(name.symbol).filter(|old| !is_same(old, &definition)) {
            let message = format!("`{}` is defined again with a different body", self.out.spelling(name));
            let warning = Diagnostic::warning(&REDEFINED, name.span, message);
            self.diagnostics.push(warning.with_note(old.name_span, "the earlier definition"));
        }
        self.set_macro(name.symbol, Some(Rc::new(definition)));
    }

    fn open_conditional(&mut self, directive: Token, opens_file: bool) {
        let doubted_before = std::mem::take(&mut self.doubted);
        let mut guard = None;
        let holds = match self.out.spelling(directive) {
            "if" => self.condition(directive),
            spelling => {
                let wanted = spelling == "ifdef";
                let operand = self.macro_operand(directive);
                guard = operand.filter(|_| opens_file && !wanted);
                operand.is_some_and(|operand| self.is_defined(operand) == wanted)
            }
        };
        let is_doubtful = (self.doubted && guard.is_none()) || self.in_doubtful_group();
        self.doubted = doubted_before || is_doubtful;
        let group = Conditional { opening: directive, has_taken_branch: holds, has_else: false, is_doubtful, guard };
        self.conditionals.push(group);
        if !holds {
            self.skip_group();
        }
    }

    fn in_doubtful_group(&self) -> bool {
        self.conditionals.last().is_some_and(|group| group.is_doubtful)
    }

    /// Handles `#elif`, `#else` or `#endif`; returns whether the text after it is kept.
    fn continue_conditional(&mut self, directive: Token) -> bool {
        let is_open = self.conditionals.len() > self.file.outer_conditionals;
        let Some(mut group) = self.conditionals.pop_if(|_| is_open) else {
            self.error(&DIRECTIVE, directive, format!("`#{}` has no `#if`", self.out.spelling(directive)));
            self.file.lexer.skip_line();
            return true;
        };
        let is_else = directive.symbol == word::ELSE;
        if self.out.spelling(directive) == "endif" {
            self.file.lexer.skip_line();
            self.doubted |= group.is_doubtful;
            self.file.guard = group.guard.filter(|_| self.file.lexer.at_end());
            return true;
        }
        if group.has_else {
            self.error(&DIRECTIVE, directive, format!("`#{}` follows `#else`", self.out.spelling(directive)));
        }
        let doubted_before = std::mem::take(&mut self.doubted);
        let holds = !group.has_taken_branch && (is_else || self.condition(directive));
        self.file.lexer.skip_line();
        group.is_doubtful |= self.doubted;
        self.doubted |= doubted_before;
        group.has_taken_branch |= holds;
        group.has_else |= is_else;
        group.guard = None;
        self.conditionals.push(group);
        holds
    }

    /// Passes over text up to the branch that is taken, or the group's end.
    fn skip_group(&mut self) {
        let mut depth = 0usize;
        while let Some(token) = self.file.lexer.next_directive() {
            let Some(name) = self.line_token() else { continue };
            match self.out.spelling(name) {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "endif" if depth > 0 => depth -= 1,
                "elif" | "else" | "endif" if depth == 0 => {
                    let directive = Token { span: token.span.to(name.span), ..name };
                    if self.continue_conditional(directive) {
                        return;
                    }
                }
                _ => {}
            }
        }
    }

    fn user_message(&mut self, directive: Token, severity: Severity) {
        let message = format!("#{} {}", self.out.spelling(directive), self.file.lexer.skip_line());
        // The missing include may be all that led here.
        let severity = if self.in_doubtful_group() { Severity::Warning } else { severity };
        self.report(severity, &USER_MESSAGE, directive, message);
    }

    /// `#line` changes `__LINE__` and `__FILE__`; diagnostics keep pointing at the text itself.
    fn line_directive(&mut self, directive: Token, number: Option<Token>) {
        let mut line = self.rest_of_line();
        line.splice(..0, number);
        let line = self.expand_all(&line);
        let Some(number) = line.first().and_then(|&token| self.out.spelling(token).parse::<u32>().ok()) else {
            return self.error(&DIRECTIVE, directive, "`#line` needs a line number".to_owned());
        };
        self.file.line_shift = 0;
        self.file.line_shift = i64::from(number) - self.presumed_line(directive.span) - 1;
        if let Some(name) = line.get(1).filter(|token| token.kind == Kind::String) {
            self.file.presumed_name = Some(name.symbol);
        }
    }

    pub(super) fn presumed_line(&self, span: Span) -> i64 {
        i64::from(self.sources.file(self.file.id).line(span.start)) + self.file.line_shift
    }

    /// What `__FILE__` gives, in quotes.
    pub(super) fn presumed_file(&self) -> String {
        match self.file.presumed_name {
            Some(name) => self.out.symbols.text(name).to_owned(),
            None => format!("\"{}\"", self.sources.file(self.file.id).name.replace('\\', "/")),
        }
    }

    /// Pragmas that do not bear on declarations are passed over.
    pub(super) fn pragma(&mut self, line: &[Token]) {
        let Some((&name, operands)) = line.split_first() else { return };
        match self.out.spelling(name) {
            "once" => self.file.is_once = true,
            "pack_matrix" => match self.expand_all(operands).get(1).map(|order| order.symbol) {
                Some(word::ROW_MAJOR) => self.matrix_order = flag::ROW_MAJOR,
                Some(word::COLUMN_MAJOR) => self.matrix_order = flag::COLUMN_MAJOR,
                _ => {
                    let message = "`pack_matrix` takes `(row_major)` or `(column_major)`".to_owned();
                    self.report(Severity::Warning, &DIRECTIVE, name, message);
                }
            },
            action @ ("push_macro" | "pop_macro") => {
                let pushes = action == "push_macro";
                let Some(&quoted) = operands.get(1).filter(|token| token.kind == Kind::String) else { return };
                let target = self.out.symbols.intern(&literal::string_value(self.out.spelling(quoted)));
                let current = self.macro_named(target).cloned();
                let saved = self.saved_macros.entry(target).or_default();
                if pushes {
                    saved.push(current);
                } else if let Some(restored) = saved.pop() {
                    self.set_macro(target, restored);
                }
            }
            _ => {}
        }
    }
}

/// Numbers the parameters that follow `(`, and returns what follows `)`.
fn read_parameters<'t>(
    mut tokens: &'t [Token],
    parameters: &mut FxHashMap<Symbol, u32>,
    is_variadic: &mut bool,
) -> Option<&'t [Token]> {
    if tokens.first()?.kind == Kind::CloseParen {
        return Some(&tokens[1..]);
    }
    loop {
        let (name, length) = match (tokens.first()?.kind, tokens.get(1)?.kind) {
            (Kind::Ellipsis, _) => (word::VA_ARGS, 1),
            (Kind::Name, next) => (tokens[0].symbol, 1 + usize::from(next == Kind::Ellipsis)),
            _ => return None,
        };
        *is_variadic = tokens[length - 1].kind == Kind::Ellipsis;
        if parameters.insert(name, parameters.len() as u32).is_some() {
            return None;
        }
        let separator = tokens.get(length)?.kind;
        tokens = &tokens[length + 1..];
        match separator {
            Kind::CloseParen => return Some(tokens),
            Kind::Comma if !*is_variadic => {}
            _ => return None,
        }
    }
}

fn is_same(old: &Macro, new: &Macro) -> bool {
    let essence = |entry: &(Token, u32)| (entry.0.kind, entry.0.symbol);
    old.parameter_count == new.parameter_count && old.body.iter().map(essence).eq(new.body.iter().map(essence))
}
