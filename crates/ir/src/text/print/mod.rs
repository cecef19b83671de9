//! The printer. For DXC's dialect it gives the text of `dxc -dumpbin` to the byte, less the comments on DXIL.

mod function;
mod instruction;
mod items;
mod metadata;
mod numbering;
mod operand;
mod spelling;

use std::cell::RefCell;

use dxlens_base::{IdMap, Sink, Span};

pub use self::metadata::expression_text;
use self::numbering::{LocalNumbers, Numbers};
pub(crate) use self::spelling::scalar_text;
pub use self::spelling::type_name;
use crate::*;

/// Adds comments to a listing. `()` adds none.
pub trait Annotator {
    /// Appends to an instruction's line.
    fn instruction(&mut self, function: FunctionId, inst: InstId, out: &mut Sink<Span>);
}

impl Annotator for () {
    fn instruction(&mut self, _: FunctionId, _: InstId, _: &mut Sink<Span>) {}
}

/// A whole module as text, in its own dialect.
pub fn print(module: &Module) -> String {
    let mut out = Sink::new(false);
    Printer::new(module).module(&mut out, &mut ());
    out.finish().text
}

/// Prints a module or its pieces, with the numbers of the listing. Making one takes a pass over the module.
pub struct Printer<'a> {
    module: &'a Module,
    numbers: Numbers<'a>,
    cache: RefCell<Cache>,
}

/// Text that is worked out once and used often.
#[derive(Default)]
struct Cache {
    text: String,
    /// Ranges of `text`, which are empty until the first use.
    types: IdMap<TypeId, (u32, u32)>,
    constants: IdMap<ConstId, (u32, u32)>,
    functions: IdMap<FunctionId, (u32, u32)>,
    /// The function that `locals` is for.
    function: Option<FunctionId>,
    locals: LocalNumbers,
    /// The numbers of the blocks of each function that a `blockaddress` names.
    addressed_blocks: IdMap<FunctionId, Option<IdMap<BlockId, u32>>>,
}

impl Cache {
    fn new(module: &Module) -> Cache {
        Cache {
            text: String::with_capacity(1000),
            types: IdMap::filled(module.types.len(), (0, 0)),
            constants: IdMap::filled(module.constants.len(), (0, 0)),
            functions: IdMap::filled(module.functions.len(), (0, 0)),
            ..Cache::default()
        }
    }

    /// Prints a range, unless it is empty.
    #[inline]
    fn print(&self, out: &mut String, (start, end): (u32, u32)) -> bool {
        out.push_str(&self.text[start as usize..end as usize]);
        start < end
    }

    /// Long text is seldom used twice, and is not kept.
    fn keep(&mut self, text: &str) -> (u32, u32) {
        let start = self.text.len() as u32;
        self.text.push_str(if text.len() <= MAX_CACHED_LEN { text } else { "" });
        (start, self.text.len() as u32)
    }
}

const MAX_CACHED_LEN: usize = 200;

/// A [`Printer`] at work.
struct Writer<'a> {
    module: &'a Module,
    numbers: &'a Numbers<'a>,
    cache: &'a mut Cache,
    /// The function that is being printed.
    body: &'a Body,
    modern: bool,
}

impl<'a> Printer<'a> {
    pub fn new(module: &'a Module) -> Printer<'a> {
        Printer { module, numbers: Numbers::new(module), cache: RefCell::new(Cache::new(module)) }
    }

    /// Prints everything, and links each definition, instruction and metadata operand to its span.
    pub fn module(&self, out: &mut Sink<Span>, annotator: &mut dyn Annotator) {
        self.piece(None, &mut |writer, _| writer.items(out, annotator));
    }

    /// An instruction, without its indent.
    pub fn instruction(&self, function: FunctionId, inst: InstId) -> String {
        self.piece(Some(function), &mut |writer, out| writer.instruction(out, inst))
    }

    /// An operand without its type, such as `%3`.
    pub fn value(&self, function: FunctionId, value: Value) -> String {
        self.piece(Some(function), &mut |writer, out| writer.value(out, value))
    }

    /// A block's name or number, without `%`.
    pub fn block_name(&self, function: FunctionId, block: BlockId) -> String {
        self.value(function, Value::Block(block)).split_off(1)
    }

    /// A constant or symbol with its type.
    pub fn constant(&self, value: Value) -> String {
        self.piece(None, &mut |writer, out| writer.typed_value(out, value))
    }

    pub fn ty(&self, ty: TypeId) -> String {
        self.piece(None, &mut |writer, out| writer.ty(out, ty))
    }

    /// A node's definition: `!3 = !{i32 1}`.
    pub fn node(&self, id: NodeId) -> String {
        self.sunk(&mut |writer, out| writer.node_definition(out, id))
    }

    /// What follows `=` in a node's definition.
    pub fn node_body(&self, id: NodeId) -> String {
        self.sunk(&mut |writer, out| writer.node_body(out, id))
    }

    fn sunk(&self, print: &mut dyn FnMut(&mut Writer, &mut Sink<Span>)) -> String {
        let mut out = Sink::new(false);
        self.piece(None, &mut |writer, _| print(writer, &mut out));
        out.finish().text
    }

    fn piece(&self, function: Option<FunctionId>, print: &mut dyn FnMut(&mut Writer, &mut String)) -> String {
        // An annotator may print pieces while the module is being printed.
        let (mut cache, outside, mut text) = (self.cache.take(), Body::default(), String::new());
        let modern = self.module.dialect() == Dialect::Modern;
        let mut writer =
            Writer { module: self.module, numbers: &self.numbers, cache: &mut cache, body: &outside, modern };
        function.into_iter().for_each(|function| writer.enter(function));
        print(&mut writer, &mut text);
        self.cache.replace(cache);
        text
    }
}

impl Writer<'_> {
    fn enter(&mut self, function: FunctionId) {
        self.body = &self.module[function].body;
        if self.cache.function.replace(function) != Some(function) {
            self.cache.locals.count(self.body);
        }
    }
}

#[inline]
fn link(out: &mut Sink<Span>, start: usize, span: Span) {
    if !span.is_none() {
        out.link(start, span);
    }
}
