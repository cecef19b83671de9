//! Tokens, and the way from each back to the text that the user wrote.

use dxlens_base::{Arena, Diagnostic, Rule, Severity, Span, define_id};

use crate::symbol::{Symbol, Symbols};

macro_rules! kinds {
    ($($name:ident $text:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind { $($name),* }

        impl Kind {
            /// The spelling of a punctuator; empty for tokens that carry their own.
            pub const fn text(self) -> &'static str {
                match self { $(Kind::$name => $text),* }
            }
        }
    };
}

kinds! {
    Name "" Number "" String "" Character "" Stray "" End ""
    // These three live only inside the preprocessor.
    Parameter "" Placeholder "" EndOfMacro ""
    OpenParen "(" CloseParen ")" OpenBracket "[" CloseBracket "]" OpenBrace "{" CloseBrace "}"
    Comma "," Semicolon ";" Colon ":" Scope "::" Dot "." Ellipsis "..." Arrow "->" Question "?" Hash "#" Paste "##"
    Plus "+" Minus "-" Star "*" Slash "/" Percent "%" And "&" Or "|" Xor "^" Tilde "~" Not "!"
    ShiftLeft "<<" ShiftRight ">>" Less "<" Greater ">" LessEqual "<=" GreaterEqual ">=" Equal "==" NotEqual "!="
    AndAnd "&&" OrOr "||" Increment "++" Decrement "--"
    Assign "=" PlusAssign "+=" MinusAssign "-=" StarAssign "*=" SlashAssign "/=" PercentAssign "%=" AndAssign "&="
    OrAssign "|=" XorAssign "^=" ShiftLeftAssign "<<=" ShiftRightAssign ">>="
}

impl Kind {
    /// How tightly a binary operator binds, from 1 for `||`; 0 for other tokens.
    pub const fn precedence(self) -> u8 {
        match self {
            Kind::OrOr => 1,
            Kind::AndAnd => 2,
            Kind::Or => 3,
            Kind::Xor => 4,
            Kind::And => 5,
            Kind::Equal | Kind::NotEqual => 6,
            Kind::Less | Kind::Greater | Kind::LessEqual | Kind::GreaterEqual => 7,
            Kind::ShiftLeft | Kind::ShiftRight => 8,
            Kind::Plus | Kind::Minus => 9,
            Kind::Star | Kind::Slash | Kind::Percent => 10,
            _ => 0,
        }
    }

    /// The operator that a compound assignment applies.
    pub const fn compounded(self) -> Option<Kind> {
        Some(match self {
            Kind::PlusAssign => Kind::Plus,
            Kind::MinusAssign => Kind::Minus,
            Kind::StarAssign => Kind::Star,
            Kind::SlashAssign => Kind::Slash,
            Kind::PercentAssign => Kind::Percent,
            Kind::AndAssign => Kind::And,
            Kind::OrAssign => Kind::Or,
            Kind::XorAssign => Kind::Xor,
            Kind::ShiftLeftAssign => Kind::ShiftLeft,
            Kind::ShiftRightAssign => Kind::ShiftRight,
            _ => return None,
        })
    }
}

/// The bits of [`Token::flags`].
pub mod flag {
    pub const LINE_START: u8 = 1;
    pub const SPACE_BEFORE: u8 = 2;
    /// A macro's name met inside its own expansion: it never expands.
    pub const PAINTED: u8 = 4;
    /// `#pragma pack_matrix(row_major)` is in force.
    pub const ROW_MAJOR: u8 = 8;
    /// `#pragma pack_matrix(column_major)` is in force.
    pub const COLUMN_MAJOR: u8 = 16;
    /// The spelling holds a backslash and a line break.
    pub const SPLICED: u8 = 32;
    /// It was passed to a macro.
    pub const ARGUMENT: u8 = 64;
}

define_id! {
    pub struct ExpansionId;
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub flags: u8,
    /// The spelling, unless the kind is a punctuator.
    pub symbol: Symbol,
    /// Where it is spelled: for a token from a macro's body, in the `#define`.
    pub span: Span,
    pub expansion: Option<ExpansionId>,
}

impl Token {
    pub fn new(kind: Kind, span: Span) -> Token {
        Token { kind, flags: 0, symbol: Symbol::default(), span, expansion: None }
    }

    pub fn has(self, flags: u8) -> bool {
        self.flags & flags != 0
    }

    pub fn is_word(self, word: Symbol) -> bool {
        self.kind == Kind::Name && self.symbol == word
    }
}

/// One use of a macro.
#[derive(Clone, Copy, Debug)]
pub struct Expansion {
    /// The macro's name where it is used.
    pub name: Token,
    /// The outermost macro call around it, which lies in plain source text.
    pub site: Span,
}

/// A run of tokens, by their first and last index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    pub first: u32,
    pub last: u32,
}

impl Extent {
    pub const fn token(index: u32) -> Extent {
        Extent { first: index, last: index }
    }
}

/// A file that the preprocessor read.
#[derive(Clone, Copy, Debug)]
pub struct Inclusion {
    pub text: Span,
    /// The name in the `#include` that first brought it in.
    pub directive: Span,
}

/// A preprocessed translation unit. The last token is [`Kind::End`].
#[derive(Debug, Default)]
pub struct Tokens {
    pub list: Vec<Token>,
    pub symbols: Symbols,
    pub expansions: Arena<ExpansionId, Expansion>,
    /// Sorted by position.
    pub inclusions: Vec<Inclusion>,
    /// The index of the first token after an include that was not found.
    pub first_gap: Option<u32>,
    /// Sorted indices of tokens that, or whose predecessors, hang on a macro that a missing include may define.
    pub doubts: Vec<u32>,
}

/// How many macro expansions, and how many includes, a diagnostic is traced through.
const TRACE_LENGTH: usize = 6;

impl Tokens {
    pub fn spelling(&self, token: Token) -> &str {
        if token.symbol == Symbol::default() { token.kind.text() } else { self.symbols.text(token.symbol) }
    }

    /// Where a token stands in plain source text: at the outermost macro call, if it comes from a macro's body.
    pub fn site(&self, token: Token) -> Span {
        token.expansion.map_or(token.span, |id| self.expansions[id].site)
    }

    pub fn slice(&self, extent: Extent) -> &[Token] {
        &self.list[extent.first as usize..=extent.last as usize]
    }

    pub fn span(&self, extent: Extent) -> Span {
        let site = |index: u32| self.site(self.list[index as usize]);
        self.join(site(extent.first), site(extent.last.max(extent.first)))
    }

    /// The span of an extent if editing it changes those tokens alone, and otherwise [`Span::NONE`].
    pub fn editable_span(&self, extent: Extent) -> Span {
        let (first, last) = (self.list[extent.first as usize], self.list[extent.last as usize]);
        let previous = self.list[..extent.first as usize].last();
        let shares_call = previous.is_some_and(|&previous| self.site(first).covers(self.site(previous)));
        let is_plain = last.expansion.is_none() && !last.has(flag::ARGUMENT) && !first.has(flag::ARGUMENT);
        Some(self.span(extent)).filter(|span| is_plain && !shares_call && span.covers(last.span)).unwrap_or_default()
    }

    /// The span over both, or just the first if they are in different files.
    pub fn join(&self, first: Span, last: Span) -> Span {
        let same_file = self.inclusion(first).is_some_and(|file| file.text.covers(last));
        if same_file { first.to(last) } else { first }
    }

    /// Whether a token comes after an include that was not found, which may have declared anything.
    pub fn follows_gap(&self, index: u32) -> bool {
        self.first_gap.is_some_and(|gap| gap <= index)
    }

    /// Whether a missing include could change the tokens of an extent.
    pub fn is_doubtful(&self, extent: Extent) -> bool {
        let next = self.doubts.partition_point(|&doubt| doubt < extent.first);
        self.doubts.get(next).is_some_and(|&doubt| doubt <= extent.last)
    }

    pub fn error(&self, rule: &'static Rule, at: Extent, message: String) -> Diagnostic {
        self.diagnostic(Severity::Error, rule, at, message)
    }

    pub fn diagnostic(&self, severity: Severity, rule: &'static Rule, at: Extent, message: String) -> Diagnostic {
        self.traced(Diagnostic::new(severity, rule, self.span(at).into(), message), self.list[at.first as usize])
    }

    /// Adds notes for the macros and includes that led to `token`.
    pub fn traced(&self, mut diagnostic: Diagnostic, token: Token) -> Diagnostic {
        let mut inner = token;
        for _ in 0..TRACE_LENGTH {
            let Some(id) = inner.expansion else { break };
            let name = self.expansions[id].name;
            if !inner.span.is_none() {
                diagnostic = diagnostic.with_note(inner.span, format!("from the macro `{}`", self.spelling(name)));
            }
            inner = name;
        }
        let mut span = self.site(token);
        for _ in 0..TRACE_LENGTH {
            let Some(file) = self.inclusion(span).filter(|file| !file.directive.is_none()) else { break };
            span = file.directive;
            diagnostic = diagnostic.with_note(span, "in the file included here");
        }
        diagnostic
    }

    fn inclusion(&self, span: Span) -> Option<&Inclusion> {
        let after = self.inclusions.partition_point(|file| file.text.start <= span.start);
        self.inclusions[..after].last().filter(|file| file.text.touches(span.start))
    }
}
