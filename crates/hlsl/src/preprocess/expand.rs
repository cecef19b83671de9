//! Macro expansion: arguments, `#`, `##` and rescanning.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use dxlens_base::{Span, limits};

use super::lexer::Lexer;
use super::{MACRO_CALL, Preprocessor};
use crate::symbol::{Symbol, word};
use crate::token::{Expansion, ExpansionId, Kind, Token, flag};

#[derive(Default)]
pub struct Macro {
    pub name_span: Span,
    /// `None` for an object-like macro.
    pub parameter_count: Option<usize>,
    pub is_variadic: bool,
    /// Whether the preprocessor computes the body, as for `__LINE__`.
    pub is_dynamic: bool,
    /// Whether a missing include may have changed the definition.
    pub is_doubtful: bool,
    /// Each token, with its index in the parameter list if it is a [`Kind::Parameter`].
    pub body: Vec<(Token, u32)>,
    pub is_expanding: Cell<bool>,
}

/// A macro argument as written, and expanded once that is needed.
#[derive(Default)]
struct Argument {
    written: Vec<Token>,
    expanded: Option<Vec<Token>>,
}

impl Preprocessor<'_, '_> {
    #[inline]
    pub(super) fn expanded_token(&mut self) -> Token {
        loop {
            let token = self.unexpanded_token();
            if token.kind != Kind::Name || token.has(flag::PAINTED) {
                return token;
            }
            let Some(definition) = self.macro_named(token.symbol).cloned() else { return token };
            if !self.expand(token, &definition) {
                return token;
            }
        }
    }

    #[inline]
    pub(super) fn unexpanded_token(&mut self) -> Token {
        while !self.halted {
            let Some(&(mut token)) = self.pending.last() else { break };
            // The end of a list that is expanded alone stays until `within` removes it.
            if token.kind == Kind::End {
                return token;
            }
            self.pending.pop();
            let definition = self.macro_named(token.symbol);
            if token.kind == Kind::EndOfMacro {
                definition.inspect(|definition| definition.is_expanding.set(false));
                continue;
            }
            if token.kind == Kind::Name && definition.is_some_and(|definition| definition.is_expanding.get()) {
                token.flags |= flag::PAINTED;
            }
            return token;
        }
        self.file_token()
    }

    /// Runs `read` with `tokens` as the only input.
    pub(super) fn within(&mut self, tokens: &[Token], read: &mut dyn FnMut(&mut Self)) {
        let floor = self.pending.len();
        self.pending.push(Token::new(Kind::End, Span::NONE));
        self.pending.extend(tokens.iter().rev());
        read(self);
        while self.unexpanded_token().kind != Kind::End {}
        self.pending.truncate(floor);
    }

    pub(super) fn expand_all(&mut self, tokens: &[Token]) -> Vec<Token> {
        if tokens.iter().all(|token| token.kind != Kind::Name || self.macro_named(token.symbol).is_none()) {
            return tokens.to_vec();
        }
        let mut expanded = Vec::new();
        if self.depth > limits::MAX_NESTING {
            self.halt(limits::too_deep(self.out.site(tokens[0]), "macro calls"), tokens[0]);
            return expanded;
        }
        self.depth += 1;
        self.within(tokens, &mut |this| {
            expanded.extend(std::iter::repeat_with(|| this.expanded_token()).take_while(|next| next.kind != Kind::End));
        });
        self.depth -= 1;
        expanded
    }

    /// Replaces a macro's name by its body; returns false if the name is not a call after all.
    fn expand(&mut self, name: Token, definition: &Macro) -> bool {
        if definition.is_dynamic {
            return self.expand_dynamic(name);
        }
        let mut site = self.out.site(name);
        let mut arguments = Vec::new();
        if let Some(count) = definition.parameter_count {
            if !self.take_open_paren() {
                return false;
            }
            let Some(close) = self.collect_arguments(name, definition, &mut arguments) else { return true };
            site = self.out.join(site, self.out.site(close));
            if !self.fit_arguments(name, count, definition.is_variadic, &mut arguments) {
                return true;
            }
        }
        self.doubted |= definition.is_doubtful;
        let expansion = self.out.expansions.push(Expansion { name, site });
        let mut body = self.substitute(name, definition, &mut arguments, expansion);
        if let Some(first) = body.first_mut() {
            first.flags = first.flags & !flag::SPACE_BEFORE | name.flags & flag::SPACE_BEFORE;
        }
        if self.spend(2, name) {
            definition.is_expanding.set(true);
            self.pending.push(Token { kind: Kind::EndOfMacro, ..name });
            self.pending.extend(body.iter().rev().filter(|token| token.kind != Kind::Placeholder));
        }
        true
    }

    fn take_open_paren(&mut self) -> bool {
        let next = self.unexpanded_token();
        if !matches!(next.kind, Kind::OpenParen | Kind::End) {
            self.pending.push(next);
        }
        next.kind == Kind::OpenParen
    }

    /// Reads up to the closing parenthesis, and returns it.
    fn collect_arguments(&mut self, name: Token, definition: &Macro, arguments: &mut Vec<Argument>) -> Option<Token> {
        let mut written = Vec::new();
        let mut depth = 0usize;
        loop {
            let token = self.unexpanded_token();
            let takes_commas = definition.is_variadic && Some(arguments.len() + 1) == definition.parameter_count;
            match token.kind {
                Kind::End => {
                    let message = format!("the call of the macro `{}` has no closing `)`", self.out.spelling(name));
                    self.error(&MACRO_CALL, name, message);
                    return None;
                }
                Kind::CloseParen | Kind::Comma if depth == 0 && !(token.kind == Kind::Comma && takes_commas) => {
                    self.spend(written.len(), name).then_some(())?;
                    arguments.push(Argument { written: std::mem::take(&mut written), expanded: None });
                    if token.kind == Kind::CloseParen {
                        return Some(token);
                    }
                    continue;
                }
                Kind::OpenParen => depth += 1,
                Kind::CloseParen => depth -= 1,
                _ => {}
            }
            written.push(Token { flags: token.flags | flag::ARGUMENT, ..token });
        }
    }

    fn fit_arguments(&mut self, name: Token, count: usize, is_variadic: bool, arguments: &mut Vec<Argument>) -> bool {
        if count == 0 && arguments.len() == 1 && arguments[0].written.is_empty() {
            arguments.clear();
        } else if is_variadic && arguments.len() + 1 == count {
            arguments.push(Argument::default());
        }
        if arguments.len() != count {
            let (spelling, found) = (self.out.spelling(name), arguments.len());
            let wanted = if is_variadic { format!("at least {}", count - 1) } else { count.to_string() };
            self.error(
                &MACRO_CALL,
                name,
                format!("arguments of the macro `{spelling}`: found {found}, expected {wanted}"),
            );
        }
        arguments.len() == count
    }

    fn substitute(
        &mut self,
        name: Token,
        definition: &Macro,
        arguments: &mut [Argument],
        id: ExpansionId,
    ) -> Vec<Token> {
        let body = &definition.body[..];
        let kind_at = |index: usize| body.get(index).map_or(Kind::End, |entry| entry.0.kind);
        let mut result: Vec<Token> = Vec::with_capacity(body.len());
        let mut index = 0;
        while index < body.len() {
            let pasted = kind_at(index) == Kind::Paste && index + 1 < body.len();
            index += usize::from(pasted);
            let (token, parameter) = (Token { expansion: Some(id), ..body[index].0 }, body[index].1 as usize);
            let start = result.len();
            let mut glued = pasted;
            if token.kind == Kind::Hash && kind_at(index + 1) == Kind::Parameter {
                index += 1;
                let text = self.stringified(&arguments[body[index].1 as usize].written);
                result.push(self.made_token(Kind::String, &text, token));
            } else if token.kind == Kind::Parameter {
                let is_rest = definition.is_variadic && parameter + 1 == arguments.len();
                let argument = &mut arguments[parameter];
                // In `, ## __VA_ARGS__` nothing is pasted, and the comma goes if no argument follows it.
                if pasted && is_rest && result.last().is_some_and(|last| last.kind == Kind::Comma) {
                    glued = false;
                    result.truncate(start - usize::from(argument.written.is_empty()));
                }
                let as_written = (pasted || kind_at(index + 1) == Kind::Paste) && !self.options.legacy_macro_expansion;
                self.push_argument(&mut result, argument, as_written, token);
            } else {
                result.push(token);
            }
            if !self.spend(result.len().saturating_sub(start), name) {
                break;
            }
            if glued && start > 0 {
                self.paste(&mut result, start);
            }
            index += 1;
        }
        result
    }

    fn push_argument(&mut self, result: &mut Vec<Token>, argument: &mut Argument, as_written: bool, parameter: Token) {
        let Argument { written, expanded } = argument;
        let tokens = if as_written { &*written } else { expanded.get_or_insert_with(|| self.expand_all(written)) };
        let Some((first, rest)) = tokens.split_first() else {
            return result.push(Token { kind: Kind::Placeholder, ..parameter });
        };
        let flags = first.flags & !flag::SPACE_BEFORE | parameter.flags & flag::SPACE_BEFORE;
        result.push(Token { flags, ..*first });
        result.extend_from_slice(rest);
    }

    /// Joins the tokens on either side of `seam`.
    fn paste(&mut self, tokens: &mut Vec<Token>, seam: usize) {
        let (left, right) = (tokens[seam - 1], tokens[seam]);
        if left.kind == Kind::Placeholder || right.kind == Kind::Placeholder {
            tokens.remove(seam - usize::from(left.kind == Kind::Placeholder));
            return;
        }
        let text = Arc::new([self.out.spelling(left), self.out.spelling(right)].concat());
        let mut lexer = Lexer::new(text.clone(), 0);
        let joined = lexer.token(&mut self.out.symbols);
        if joined.span.len() as usize == text.len() && self.spend(text.len() / 4, left) {
            let flags = left.flags & flag::SPACE_BEFORE;
            tokens[seam - 1] = Token { kind: joined.kind, symbol: joined.symbol, flags, ..left };
            tokens.remove(seam);
        } else if !self.options.legacy_macro_expansion {
            self.error(
                &MACRO_CALL,
                left,
                format!("`##` makes `{}`, which is not one token", &text[..text.floor_char_boundary(60)]),
            );
        }
    }

    fn stringified(&self, tokens: &[Token]) -> String {
        let mut text = String::from('"');
        for (index, &token) in tokens.iter().enumerate() {
            if index > 0 && token.has(flag::SPACE_BEFORE) {
                text.push(' ');
            }
            for character in self.out.spelling(token).chars() {
                if matches!(token.kind, Kind::String | Kind::Character) && matches!(character, '"' | '\\') {
                    text.push('\\');
                }
                text.push(character);
            }
            if text.len() / 4 > self.fuel {
                break;
            }
        }
        text + "\""
    }

    /// A token that is not spelled anywhere, standing in the place of another.
    fn made_token(&mut self, kind: Kind, text: &str, place: Token) -> Token {
        self.spend(text.len() / 4, place);
        Token { kind, symbol: self.out.symbols.intern(text), ..place }
    }

    fn expand_dynamic(&mut self, name: Token) -> bool {
        let (kind, text) = match name.symbol {
            word::LINE_MACRO => (Kind::Number, self.presumed_line(self.out.site(name)).to_string()),
            word::FILE_MACRO => (Kind::String, self.presumed_file()),
            word::COUNTER_MACRO => {
                self.counter += 1;
                (Kind::Number, (self.counter - 1).to_string())
            }
            word::PRAGMA_OPERATOR => return self.pragma_operator(name),
            _ => return false,
        };
        let token = self.made_token(kind, &text, name);
        self.pending.push(token);
        true
    }

    fn pragma_operator(&mut self, name: Token) -> bool {
        let mut arguments = Vec::new();
        if !self.take_open_paren() {
            return false;
        }
        self.collect_arguments(name, &Macro::default(), &mut arguments);
        let operand = arguments.first().map(|argument| self.expand_all(&argument.written)).unwrap_or_default();
        if let [string @ Token { kind: Kind::String, .. }] = operand[..] {
            let tokens = self.tokens_of(&crate::literal::string_value(self.out.spelling(string)));
            self.pragma(&tokens);
        } else {
            self.error(&MACRO_CALL, name, "`_Pragma` takes one string".to_owned());
        }
        true
    }

    /// The tokens of text that is in no file.
    pub(super) fn tokens_of(&mut self, text: &str) -> Vec<Token> {
        let mut lexer = Lexer::new(Arc::new(text.to_owned()), 0);
        std::iter::repeat_with(|| Token { span: Span::NONE, ..lexer.token(&mut self.out.symbols) })
            .take_while(|token| token.kind != Kind::End)
            .collect()
    }

    pub(super) fn define_dynamic(&mut self, name: Symbol) {
        self.set_macro(name, Some(Rc::new(Macro { is_dynamic: true, ..Macro::default() })));
    }
}
