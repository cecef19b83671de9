//! Looking ahead to tell types from values, which the grammar alone cannot.

use dxlens_base::limits;

use super::Parser;
use crate::builtin::{self, Builtin};
use crate::symbol::{Symbol, Symbols, word};
use crate::syntax::Modifiers;
use crate::token::{Kind, flag};

const TYPE: u8 = 1;
const TEMPLATE: u8 = 2;
/// A local variable hides the other meanings.
const HIDDEN: u8 = 4;
/// The built-in meanings have been looked up.
const SEEN: u8 = 8;

/// What each name has been declared as, in any scope.
pub struct Names {
    meanings: Vec<std::cell::Cell<u8>>,
    /// The names that local variables hide, innermost last.
    hidden: Vec<Symbol>,
}

impl Names {
    pub fn new(symbols: &Symbols) -> Names {
        Names { meanings: vec![Default::default(); symbols.len()], hidden: Vec::new() }
    }

    pub fn declare_type(&mut self, name: Symbol) {
        *self.meanings[name.index()].get_mut() |= TYPE;
    }

    pub fn declare_template(&mut self, name: Symbol) {
        *self.meanings[name.index()].get_mut() |= TEMPLATE;
    }

    pub fn declare_variable(&mut self, name: Symbol) {
        let meaning = self.meanings[name.index()].get_mut();
        if *meaning & HIDDEN == 0 {
            *meaning |= HIDDEN;
            self.hidden.push(name);
        }
    }

    pub fn scope(&self) -> usize {
        self.hidden.len()
    }

    pub fn leave(&mut self, scope: usize) {
        for name in self.hidden.drain(scope..) {
            *self.meanings[name.index()].get_mut() &= !HIDDEN;
        }
    }
}

impl Parser<'_> {
    /// Whether the name at an index has one of the meanings.
    fn means(&self, index: u32, wanted: u8) -> bool {
        let name = self.word_at(index);
        let meaning = &self.names.meanings[name.index()];
        let is_member = index > 0 && matches!(self.token(index - 1).kind, Kind::Scope | Kind::Dot);
        if meaning.get() & HIDDEN != 0 && !is_member {
            return false;
        }
        if meaning.get() & SEEN == 0 {
            let built_in = match builtin::type_named(self.tokens.symbols.text(name)) {
                Some(Builtin::Void | Builtin::Numeric(..)) => TYPE,
                Some(_) => TYPE | TEMPLATE,
                None => u8::from(builtin::struct_named(self.tokens.symbols.text(name)).is_some()) * TYPE,
            };
            meaning.set(meaning.get() | SEEN | built_in);
        }
        name != word::EMPTY && meaning.get() & wanted != 0
    }

    pub(super) fn is_type_at(&self, index: u32) -> bool {
        self.means(index, TYPE)
    }

    /// Whether the word at an index modifies a type that follows it.
    pub(super) fn is_modifier_at(&self, index: u32) -> bool {
        let word = self.word_at(index);
        Modifiers::RESERVED.has(word)
            || Modifiers::CONTEXTUAL.has(word)
                && matches!(self.token(index + 1).kind, Kind::Name | Kind::Scope)
                && !(self.is_type_at(index) && self.token(index + 2).kind != Kind::Name)
    }

    /// Whether only a type can start with the word at an index.
    pub(super) fn is_type_keyword_at(&self, index: u32) -> bool {
        match self.word_at(index) {
            word::STRUCT | word::CLASS | word::INTERFACE | word::ENUM | word::UNSIGNED => true,
            word::DECLTYPE | word::PLAIN_DECLTYPE => self.token(index + 1).kind == Kind::OpenParen,
            _ => self.is_modifier_at(index),
        }
    }

    /// The index after the `>` that would close the `<` at `open`, or of the `>>` whose first half would.
    fn after_angles(&self, open: u32) -> Option<u32> {
        let mut depth = 0;
        let mut index = open;
        loop {
            match self.token(index).kind {
                Kind::Less if index == open || self.is_name_at(index - 1) && !self.is_value_at(index - 1) => depth += 1,
                Kind::ShiftRight if depth == 1 => return Some(index),
                Kind::Greater => depth -= 1,
                Kind::ShiftRight => depth -= 2,
                Kind::OpenParen | Kind::OpenBracket => index = self.after_brackets(index, LOOK_AHEAD)? - 1,
                Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::CloseParen | Kind::CloseBracket => {
                    return None;
                }
                Kind::End | Kind::Assign => return None,
                _ => {}
            }
            index += 1;
            if depth == 0 {
                return Some(index);
            }
            if depth > limits::MAX_NESTING + 2 || index - open > LOOK_AHEAD {
                return None;
            }
        }
    }

    fn is_value_at(&self, index: u32) -> bool {
        self.names.meanings[self.word_at(index).index()].get() & HIDDEN != 0
    }

    /// The index of the last name of the path at `index`, and the index after the path.
    fn scan_path(&self, mut index: u32) -> Option<(u32, u32)> {
        index += u32::from(self.token(index).kind == Kind::Scope);
        loop {
            index += u32::from(self.word_at(index) == word::TEMPLATE);
            let last = self.is_name_at(index).then_some(index)?;
            index += 1;
            if self.token(index).kind == Kind::Less && !self.is_value_at(last) {
                index = self.after_angles(index)?;
            }
            if self.token(index).kind != Kind::Scope {
                return Some((last, index));
            }
            index += 1;
        }
    }

    /// Like `scan_path`, with array sizes after the path.
    fn scan_type(&self, index: u32) -> Option<(u32, u32)> {
        let (last, mut after) = self.scan_path(index)?;
        while self.token(after).kind == Kind::OpenBracket && self.is_type_at(last) {
            after = self.after_brackets(after, LOOK_AHEAD)?;
        }
        Some((last, after + u32::from(self.word_at(after) == word::CONST)))
    }

    pub(super) fn starts_foreign_attribute(&self, index: u32) -> bool {
        self.token(index).kind == Kind::OpenBracket && self.token(index + 1).kind == Kind::OpenBracket
    }

    pub(super) fn starts_declaration(&self) -> bool {
        self.is_type_keyword_at(self.position)
            || self.scan_path(self.position).is_some_and(|(_, after)| {
                self.is_name_at(after)
                    || self.starts_foreign_attribute(after)
                    || Modifiers::RESERVED.has(self.word_at(after))
            })
    }

    /// Whether the parenthesis here holds a type that is applied to what follows it.
    pub(super) fn starts_cast(&self) -> bool {
        self.is_type_keyword_at(self.position + 1)
            || self.scan_type(self.position + 1).is_some_and(|(last, after)| {
                self.token(after).kind == Kind::CloseParen
                    && match self.token(after + 1).kind {
                        Kind::Name | Kind::Number | Kind::Character | Kind::Not | Kind::Tilde => true,
                        Kind::OpenParen
                        | Kind::Plus
                        | Kind::Minus
                        | Kind::Increment
                        | Kind::Decrement
                        | Kind::Scope => self.is_type_at(last),
                        _ => false,
                    }
            })
    }

    /// Whether the template argument or `sizeof` operand here is a type, or a bare name that may be one.
    pub(super) fn starts_type_argument(&self) -> bool {
        let is_too_long_to_scan =
            || self.peek(1) == Kind::Less && self.is_type_at(self.position) && self.scan_path(self.position).is_none();
        self.is_type_keyword_at(self.position)
            || is_too_long_to_scan()
            || self.scan_type(self.position).is_some_and(|(last, after)| match self.token(after).kind {
                Kind::Comma | Kind::Greater => true,
                Kind::CloseParen => self.is_type_at(last),
                Kind::ShiftRight => true,
                _ => false,
            })
    }

    /// Whether the `<` here, after a name in an expression, opens template arguments.
    pub(super) fn starts_template_arguments(&self) -> bool {
        let (open, first) = (self.position, self.position + 1);
        let is_likely = self.means(open - 1, TEMPLATE)
            || self.word_at(open.saturating_sub(2)) == word::TEMPLATE
            || self.is_type_keyword_at(first)
            || self.is_type_at(first) && !matches!(self.peek(2), Kind::OpenParen | Kind::Scope)
            || self.peek(1) == Kind::Name && self.peek(2) == Kind::Greater
            || self.peek(2) == Kind::Scope
                && !self.is_value_at(open - 1)
                && matches!(self.peek(4), Kind::Greater | Kind::Comma);
        // What follows a variable template could not follow a `>` that compares.
        let fits = |next: Kind| {
            matches!(
                next,
                Kind::OpenParen
                    | Kind::Scope
                    | Kind::CloseParen
                    | Kind::CloseBracket
                    | Kind::Semicolon
                    | Kind::Comma
                    | Kind::Question
                    | Kind::AndAnd
                    | Kind::OrOr
            )
        };
        is_likely && self.after_angles(open).is_some_and(|after| fits(self.token(after).kind))
    }

    /// Whether a buffer, namespace or function definition starts here, which shows that a `}` is missing before it.
    pub(super) fn starts_file_level_item(&self) -> bool {
        if matches!(self.word(), word::CBUFFER | word::TBUFFER | word::NAMESPACE) {
            return true;
        }
        self.token(self.position).has(flag::LINE_START)
            && self.peek(2) == Kind::OpenParen
            && self.is_name_at(self.position)
            && self.is_name_at(self.position + 1)
            && self
                .after_brackets(self.position + 2, LOOK_AHEAD / 16)
                .is_some_and(|after| matches!(self.token(after).kind, Kind::OpenBrace | Kind::Colon))
    }
}

/// How many tokens of template arguments are looked at before a `<` is taken for a comparison.
const LOOK_AHEAD: u32 = 4096;
