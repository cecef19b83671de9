//! The parser. It first finds where each top-level item starts, then reads the items kind by kind, so that every type
//! and symbol is known before its uses, and a fault in one item spares the others.

mod attributes;
mod body;
mod calls;
mod constants;
mod cursor;
mod instructions;
mod metadata;
mod outline;
mod symbols;
mod types;

use dxlens_base::{Diagnostic, Diagnostics, Rule, Span, limits};
use rustc_hash::FxHashMap;

use self::cursor::{Cursor, Name};
use self::outline::{Item, ItemKind};
use crate::*;

dxlens_base::rules! {
    SYNTAX = "Ir.Syntax",
    "The text is not valid LLVM assembly.",
    "Nothing can be built from the part that was not understood.",
    "Compare the line with its neighbours. DXC's listings use LLVM 3.7's syntax, with typed pointers.";

    UNDEFINED = "Ir.Undefined",
    "A value, block, type, symbol or metadata node is used but never defined.",
    "A module must define or declare everything that it names.",
    "Correct the name, or add the definition or declaration.";

    REDEFINED = "Ir.Redefined",
    "A name is defined twice, or a numbered value is out of sequence.",
    "Each name has one definition, and unnamed values and blocks count up from zero without gaps.",
    "Give new values a name, such as %sum, so that the numbers of the others stay as they are.";

    TYPE_MISMATCH = "Ir.Type",
    "A value has a type that its use does not allow.",
    "LLVM IR never converts values implicitly.",
    "Correct the type, or convert the value with a cast instruction.";
}

/// Reads a module in either dialect. Spans are offsets in `text`.
///
/// What has errors is left out, and its uses become `undef`. Every block that remains ends in a terminator.
pub fn parse(text: &str, diagnostics: &mut Diagnostics) -> Module {
    if text.len() > limits::MAX_INPUT_BYTES {
        diagnostics.push(limits::too_large(Span::NONE));
        return Module::default();
    }
    let outline = outline::outline(text);
    let dialect = if outline.names_shader_model { Dialect::Modern } else { Dialect::Dxc };
    let mut parser = Parser::new(text, dialect, outline.has_typed_pointers);
    parser.module_items(&outline.items);
    if parser.needs_modern {
        parser = Parser::new(text, Dialect::Modern, false);
        parser.module_items(&outline.items);
    }
    parser.errors.sort_by_key(|error| error.place.span().start);
    diagnostics.extend(parser.errors);
    parser.module.strip_unversioned_debug_info();
    parser.module
}

/// An error has been reported, and the item or instruction is given up.
struct Stop;

type Parsed<T> = Result<T, Stop>;

/// What may nest, each to its own limit.
#[derive(Clone, Copy)]
enum Nesting {
    Types,
    Constants,
    Metadata,
}

/// The module-level tables that are not the module's own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Type(Name),
    Symbol(u32),
    Comdat(StrId),
    Group(u32),
    Node(u32),
    AttachmentKind(StrId),
    BlockAddress(FunctionId, Name),
    Block(FunctionId, Name),
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    module: Module,
    errors: Vec<Diagnostic>,
    /// Whether the text has shown itself to be in DXC's dialect, so that modern syntax is an error.
    strict: bool,
    needs_modern: bool,
    depths: [u32; 3],
    /// Indices, whose meaning depends on the key.
    known: FxHashMap<Key, usize>,
    numbered_symbols: Vec<Value>,
    /// Nodes that were used before their definition, each with its first use.
    awaited_nodes: Vec<(NodeId, Span)>,
    /// The operands of the nodes that are being read, outermost first.
    node_operands: Vec<Metadata>,
    node_operand_spans: Vec<Span>,
    attachment_kinds: usize,
    stored_attributes: usize,
    function: body::FunctionState,
    /// Whether blocks must be remembered after their function ends.
    may_address_blocks: bool,
    /// The blocks that `blockaddress` names, with their functions.
    addressed_blocks: Vec<(FunctionId, Name, Span)>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, dialect: Dialect, strict: bool) -> Parser<'a> {
        Parser {
            cursor: Cursor::new(text),
            module: Module::new(dialect),
            errors: Vec::new(),
            strict,
            needs_modern: false,
            depths: [0; 3],
            known: FxHashMap::default(),
            numbered_symbols: Vec::new(),
            awaited_nodes: Vec::with_capacity(32),
            node_operands: Vec::with_capacity(24),
            node_operand_spans: Vec::with_capacity(24),
            attachment_kinds: FIXED_ATTACHMENT_KINDS.len(),
            stored_attributes: 0,
            function: body::FunctionState::default(),
            may_address_blocks: memchr::memmem::find(text.as_bytes(), b"blockaddress").is_some(),
            addressed_blocks: Vec::new(),
        }
    }

    fn module_items(&mut self, items: &[Item]) {
        self.known.reserve(items.len());
        self.each(items, ItemKind::Setting, Self::setting);
        self.each(items, ItemKind::Type, Self::declare_type);
        self.each(items, ItemKind::Type, Self::define_type);
        self.errors.extend(self.module.cut_deep_structs());
        self.each(items, ItemKind::Comdat, Self::comdat);
        self.each(items, ItemKind::Attributes, Self::attribute_group);
        let mut declared = Vec::new();
        for item in items.iter().filter(|item| item.kind == ItemKind::Symbol) {
            self.enter(item.start, item.end);
            let head = Span::new(item.start, item.start + self.cursor.token_len());
            if let Some(refusal) = self.module.refusal_of_function(head).filter(|_| self.cursor.peek() != b'@') {
                self.refuse(refusal);
                return;
            }
            if let Ok(symbol) = self.symbol_head() {
                declared.push((symbol, self.cursor));
            }
        }
        for (symbol, cursor) in declared {
            (self.cursor, self.depths) = (cursor, [0; 3]);
            let _ = self.symbol_tail(symbol).and_then(|()| self.end_of_item());
        }
        self.each(items, ItemKind::Metadata, Self::metadata_item);
        self.report_missing_nodes();
        self.resolve_block_addresses();
    }

    fn each(&mut self, items: &[Item], kind: ItemKind, read: fn(&mut Self) -> Parsed<()>) {
        for item in items.iter().filter(|item| item.kind == kind) {
            self.enter(item.start, item.end);
            let _ = read(self).and_then(|()| self.end_of_item());
        }
    }

    fn enter(&mut self, start: usize, end: usize) {
        self.depths = [0; 3];
        self.cursor.limit_to(start, end);
    }

    fn end_of_item(&mut self) -> Parsed<()> {
        if self.cursor.at_end() { Ok(()) } else { self.expected("a new definition or declaration") }
    }

    /// `target triple = "..."` and its like.
    fn setting(&mut self) -> Parsed<()> {
        let start = self.cursor.position();
        let mut word = self.cursor.word();
        if !matches!(word, "target" | "source_filename" | "module" | "deplibs" | "uselistorder" | "uselistorder_bb") {
            return self.end_of_item();
        }
        self.cursor.take_word();
        match word {
            "target" | "module" => word = self.cursor.take_word(),
            "source_filename" => self.modern("source_filename")?,
            _ => {
                self.cursor.skip_rest();
                return Ok(());
            }
        }
        if word != "asm" {
            self.expect(b'=')?;
        }
        let text = String::from_utf8_lossy(&self.string()?).into_owned();
        let span = self.cursor.span_from(start);
        match word {
            "triple" => (self.module.triple, self.module.triple_span) = (text, span),
            "datalayout" if !DataLayout::is_well_formed(&text) => {
                return self.fail(&SYNTAX, span, "the data layout has an item that LLVM does not accept");
            }
            "datalayout" => (self.module.data_layout, self.module.data_layout_span) = (text, span),
            "source_filename" => self.module.source_filename = text,
            "asm" => self.module.inline_asm.extend([&text, "\n"]),
            _ => return self.fail(&SYNTAX, span, format!("there is no target setting called '{word}'")),
        }
        Ok(())
    }

    #[cold]
    fn report(&mut self, rule: &'static Rule, span: Span, message: String) {
        self.refuse(Diagnostic::error(rule, span, message));
    }

    #[cold]
    fn refuse(&mut self, error: Diagnostic) -> Stop {
        if self.errors.len() <= limits::MAX_DIAGNOSTICS {
            self.errors.push(error);
        }
        Stop
    }

    #[cold]
    fn fail<T>(&mut self, rule: &'static Rule, span: Span, message: impl Into<String>) -> Parsed<T> {
        self.report(rule, span, message.into());
        Err(Stop)
    }

    /// Reports the text of a span, as in "'%x' is not defined".
    #[cold]
    fn complain(&mut self, rule: &'static Rule, span: Span, complaint: &str) -> Stop {
        self.report(rule, span, format!("'{}' {complaint}", self.cursor.excerpt(span)));
        Stop
    }

    #[cold]
    fn report_expected(&mut self, what: &str) {
        let (span, found) = self.cursor.describe_next();
        self.report(&SYNTAX, span, format!("expected {what}, found {found}"));
    }

    #[cold]
    fn expected<T>(&mut self, what: &str) -> Parsed<T> {
        self.report_expected(what);
        Err(Stop)
    }

    #[inline]
    fn expect(&mut self, byte: u8) -> Parsed<()> {
        if self.cursor.eat(byte) { Ok(()) } else { Err(self.missing(byte)) }
    }

    #[cold]
    fn missing(&mut self, byte: u8) -> Stop {
        self.report_expected(&format!("'{}'", char::from(byte)));
        Stop
    }

    fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.cursor.eat_word(word) { Ok(()) } else { self.expected(&format!("'{word}'")) }
    }

    /// Takes the next word if `from_keyword` knows it.
    fn keyword<T>(&mut self, from_keyword: fn(&str) -> Option<T>) -> Option<T> {
        let found = from_keyword(Some(self.cursor.word()).filter(|word| !word.is_empty())?)?;
        self.cursor.take_word();
        Some(found)
    }

    /// Reads items with commas between them, and then `close`.
    fn list(&mut self, close: u8, item: &mut dyn FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        if self.cursor.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.cursor.eat(b',') {
                return self.expect(close);
            }
        }
    }

    fn is_modern(&self) -> bool {
        self.module.dialect() == Dialect::Modern
    }

    /// Notes that what was just read is syntax that LLVM 3.7 lacks.
    fn modern(&mut self, what: &str) -> Parsed<()> {
        if self.is_modern() {
            return Ok(());
        }
        if !self.strict {
            self.needs_modern = true;
            return Err(Stop);
        }
        let message = format!("'{what}' is newer than LLVM 3.7, whose typed pointers this module uses");
        self.fail(&SYNTAX, self.cursor.previous_token(), message)
    }

    /// Goes one level deeper. Only success comes back up: recovery resets the depths.
    fn descend(&mut self, nesting: Nesting) -> Parsed<()> {
        self.depths[nesting as usize] += 1;
        if self.depths[nesting as usize] <= limits::MAX_NESTING { Ok(()) } else { Err(self.too_deep(nesting)) }
    }

    fn ascend(&mut self, nesting: Nesting) {
        self.depths[nesting as usize] -= 1;
    }

    #[cold]
    fn too_deep(&mut self, nesting: Nesting) -> Stop {
        let what = ["types", "constants", "metadata nodes"][nesting as usize];
        self.errors.push(limits::too_deep(self.cursor.previous_token(), what));
        Stop
    }

    /// Records a definition, and reports a second one.
    fn define(&mut self, key: Key, index: usize, span: Span) -> Parsed<()> {
        if self.known.contains_key(&key) {
            return Err(self.complain(&REDEFINED, span, "is already defined"));
        }
        self.known.insert(key, index);
        Ok(())
    }
}
