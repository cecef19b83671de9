//! The C preprocessor, as DXC runs it.

mod condition;
mod directive;
mod expand;
mod include;
mod lexer;
mod predefined;

use std::rc::Rc;

use dxlens_base::{Diagnostic, Diagnostics, FileId, Rule, Severity, SourceMap, Span, limits};
use rustc_hash::FxHashMap;

pub use include::{MissingInclude, Resolver};
pub use lexer::splice_length;

use crate::Options;
use crate::symbol::Symbol;
use crate::token::{Kind, Token, Tokens, flag};
use directive::Conditional;
use expand::Macro;
use include::{Header, OpenFile};

dxlens_base::rules! {
    DIRECTIVE = "Hlsl.Directive",
    "A preprocessor directive is malformed or out of place.",
    "The preprocessor cannot tell which text to keep or what to define.",
    "Correct the directive, and pair each #if with an #endif in the same file.";
    USER_MESSAGE = "Hlsl.ErrorDirective",
    "An #error or #warning directive was reached.",
    "The source's author ruled out this combination of macros.",
    "Read the message; it usually asks for a -D flag or another profile.";
    MACRO_CALL = "Hlsl.MacroCall",
    "A macro cannot be expanded.",
    "Its arguments do not fit its parameters, or pasting gives no single token.",
    "Compare the call with the #define; put arguments that hold commas in parentheses.";
    REDEFINED = "Hlsl.MacroRedefined",
    "A macro is defined again with a different body.",
    "Code before and after the second definition sees different values, which can change a layout.",
    "Remove one definition, or #undef the macro first.";
    MISSING_INCLUDE = "Hlsl.MissingInclude",
    "An included file was not found.",
    "Whatever depends on that file's declarations and macros is unknown.",
    "Add the file, or name its folder with -I.";
}

/// The most tokens that macros and includes may produce, intermediate ones counted.
pub const MAX_TOKENS: usize = 1 << 23;

/// What the preprocessor leaves.
pub struct Preprocessed {
    pub tokens: Tokens,
    pub missing_includes: Vec<MissingInclude>,
    /// The macro that the options name as a root signature; with no profile and no such name, one that looks like it.
    pub root_macro: Option<ExpandedMacro>,
}

pub struct ExpandedMacro {
    pub name: Token,
    pub tokens: Vec<Token>,
}

struct Preprocessor<'a, 'r> {
    sources: &'a mut SourceMap,
    options: &'a Options,
    resolver: &'a mut Resolver<'r>,
    diagnostics: &'a mut Diagnostics,
    out: Tokens,
    file: OpenFile,
    /// The files whose `#include` is being followed.
    includers: Vec<OpenFile>,
    /// By path; `None` where there is no such file.
    headers: FxHashMap<String, Option<Header>>,
    missing_includes: Vec<MissingInclude>,
    conditionals: Vec<Conditional>,
    /// By symbol.
    macros: Vec<Option<Rc<Macro>>>,
    /// What `#pragma push_macro` saved.
    saved_macros: FxHashMap<Symbol, Vec<Option<Rc<Macro>>>>,
    /// Tokens to read before the file goes on, last first.
    pending: Vec<Token>,
    /// How many macro arguments are being expanded, one inside the other.
    depth: u32,
    fuel: usize,
    /// Bytes of included text that may still be read.
    include_fuel: usize,
    halted: bool,
    counter: u32,
    /// The token flag that `#pragma pack_matrix` has set.
    matrix_order: u8,
    /// Whether something was looked up that a missing include may have changed.
    doubted: bool,
}

pub fn preprocess(
    sources: &mut SourceMap,
    main: FileId,
    options: &Options,
    resolver: &mut Resolver<'_>,
    diagnostics: &mut Diagnostics,
) -> Preprocessed {
    let main_span = sources.file(main).span();
    let mut preprocessor = Preprocessor {
        file: OpenFile::new(sources, main, 0),
        sources,
        options,
        resolver,
        diagnostics,
        out: Tokens::default(),
        includers: Vec::new(),
        headers: FxHashMap::default(),
        missing_includes: Vec::new(),
        conditionals: Vec::new(),
        macros: Vec::new(),
        saved_macros: FxHashMap::default(),
        pending: Vec::new(),
        depth: 0,
        fuel: MAX_TOKENS,
        include_fuel: limits::MAX_INPUT_BYTES,
        halted: false,
        counter: 0,
        matrix_order: 0,
        doubted: false,
    };
    preprocessor.out.list.reserve((main_span.len() as usize / 2).min(1 << 20));
    preprocessor.register_main(main);
    preprocessor.predefine();
    preprocessor.run();
    preprocessor.out.list.push(Token::new(Kind::End, Span { start: main_span.end, end: main_span.end }));
    let root_name = match options.root_signature_macro() {
        Some(name) => preprocessor.out.symbols.find(name),
        None => preprocessor.likely_root_macro(main_span).filter(|_| options.profile.is_none()),
    };
    let root_macro = root_name.and_then(|name| preprocessor.expansion_of(name));
    Preprocessed { tokens: preprocessor.out, missing_includes: preprocessor.missing_includes, root_macro }
}

impl Preprocessor<'_, '_> {
    fn run(&mut self) {
        loop {
            let mut token = self.expanded_token();
            if token.kind == Kind::End {
                return;
            }
            if std::mem::take(&mut self.doubted) {
                self.out.doubts.push(self.out.list.len() as u32);
            }
            token.flags |= self.matrix_order;
            self.out.list.push(token);
            if self.out.list.len() > MAX_TOKENS {
                self.halt_out_of_tokens(token);
            }
        }
    }

    /// The next token of the files, with directives carried out.
    #[inline]
    fn file_token(&mut self) -> Token {
        while !self.halted {
            let token = self.file.lexer.token(&mut self.out.symbols);
            match token.kind {
                Kind::Hash if token.has(flag::LINE_START) => self.directive(token),
                Kind::End if self.close_file() => {}
                _ => {
                    self.file.is_pristine = false;
                    return token;
                }
            }
        }
        Token::new(Kind::End, Span::NONE)
    }

    fn expansion_of(&mut self, symbol: Symbol) -> Option<ExpandedMacro> {
        let name = Token { symbol, ..Token::new(Kind::Name, self.macro_named(symbol)?.name_span) };
        Some(ExpandedMacro { name, tokens: self.expand_all(&[name]) })
    }

    /// The main file's last macro that has an element of a root signature and ends as one does.
    fn likely_root_macro(&self, main: Span) -> Option<Symbol> {
        let strings = |definition: &Macro, test: &dyn Fn(&str) -> bool| {
            definition.body.iter().any(|entry| entry.0.kind == Kind::String && test(self.out.spelling(entry.0)))
        };
        let has_element = |text: &str| {
            "RootFlags RootConstants DescriptorTable StaticSampler CBV( SRV( UAV("
                .split(' ')
                .any(|word| text.contains(word))
        };
        let is_likely = |definition: &Macro| {
            let ending =
                definition.body.last().map_or("", |entry| self.out.spelling(entry.0).trim_end_matches([' ', '"']));
            main.covers(definition.name_span)
                && definition.parameter_count.is_none()
                && !ending.ends_with(',')
                && strings(definition, &has_element)
        };
        let last = self
            .macros
            .iter()
            .flatten()
            .filter(|definition| is_likely(definition))
            .max_by_key(|definition| definition.name_span.start)?;
        self.out.symbols.find(self.sources.text(last.name_span))
    }

    fn macro_named(&self, name: Symbol) -> Option<&Rc<Macro>> {
        self.macros.get(name.index())?.as_ref()
    }

    fn set_macro(&mut self, name: Symbol, definition: Option<Rc<Macro>>) {
        if self.macros.len() <= name.index() {
            self.macros.resize(name.index() + 1, None);
        }
        self.macros[name.index()] = definition;
    }

    /// Accounts for work that input can multiply; stops everything when there has been too much.
    fn spend(&mut self, amount: usize, at: Token) -> bool {
        match self.fuel.checked_sub(amount) {
            Some(left) => self.fuel = left,
            None => self.halt_out_of_tokens(at),
        }
        !self.halted
    }

    fn halt_out_of_tokens(&mut self, at: Token) {
        let message = format!("the source expands to more than the limit of {MAX_TOKENS} tokens");
        self.halt(Diagnostic::error(&limits::LIMIT, self.out.site(at), message), at);
        // What a runaway macro has produced is not worth parsing.
        let runaway = self.out.list.iter().rposition(|token| token.expansion.is_none()).map_or(0, |last| last + 1);
        self.out.list.truncate(runaway);
        self.out.first_gap = self.out.first_gap.map(|gap| gap.min(runaway as u32));
    }

    /// Gives up on the rest of the source, which is then treated like a missing include.
    fn halt(&mut self, diagnostic: Diagnostic, at: Token) {
        if !std::mem::replace(&mut self.halted, true) {
            self.diagnostics.push(self.out.traced(diagnostic, at));
            self.out.first_gap.get_or_insert(self.out.list.len() as u32);
        }
    }

    fn error(&mut self, rule: &'static Rule, at: Token, message: String) {
        self.report(Severity::Error, rule, at, message);
    }

    fn report(&mut self, severity: Severity, rule: &'static Rule, at: Token, message: String) {
        if !self.halted {
            let diagnostic = Diagnostic::new(severity, rule, self.out.site(at).into(), message);
            self.diagnostics.push(self.out.traced(diagnostic, at));
        }
    }
}
