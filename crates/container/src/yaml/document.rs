//! YAML text as a tree of items with their spans.

use std::borrow::Cow;
use std::cell::Cell;

use dxlens_base::limits::{self, MAX_NESTING};
use dxlens_base::{Diagnostic, Span};
use saphyr_parser::{Event, ParseOptions, Parser};

use super::input::parse_number;
use super::source::Source;
use super::{SYNTAX, VALUE};

/// A struct in `RDEF` takes three levels.
const MAX_DEPTH: usize = 3 * MAX_NESTING as usize + 16;
/// The bytes of a program are not counted.
const MAX_ITEMS: usize = 2_000_000;

#[derive(Default)]
pub enum Content<'a> {
    #[default]
    Missing,
    Scalar(Cow<'a, str>),
    Sequence(Vec<Item<'a>>),
    Mapping(Vec<Item<'a>>),
    /// The list under the key `DXIL`, which may have millions of items.
    Bytes(Vec<u8>),
}

/// An item of a sequence, or an entry of a mapping.
#[derive(Default)]
pub struct Item<'a> {
    pub key: Cow<'a, str>,
    /// From the key, if there is one, to the end of the value.
    pub span: Span,
    pub content: Content<'a>,
    /// Whether the key has been looked up.
    pub used: Cell<bool>,
}

impl<'a> Item<'a> {
    pub fn entries(&self) -> &[Item<'a>] {
        if let Content::Mapping(entries) = &self.content { entries } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Item<'a>> {
        self.entries().iter().find(|entry| entry.key == key).inspect(|entry| entry.used.set(true))
    }

    /// The key, or else the first key within: a place for messages that is not many lines long.
    pub fn head(&self) -> Span {
        match self.entries().first() {
            _ if matches!(&self.content, Content::Scalar(text) if !text.contains('\n')) => self.span,
            Some(first) if self.key.is_empty() => first.head(),
            _ if self.key.is_empty() => self.span,
            _ => Span { end: self.span.start.saturating_add(self.key.len() as u32).min(self.span.end), ..self.span },
        }
    }

    /// Visits each key that nothing has looked up, with the mapping that it is in.
    pub fn each_unused(&self, visit: &mut dyn FnMut(&Item<'a>, &Item<'a>)) {
        match &self.content {
            Content::Sequence(items) => items.iter().for_each(|item| item.each_unused(visit)),
            Content::Mapping(entries) => {
                entries
                    .iter()
                    .for_each(|entry| if entry.used.get() { entry.each_unused(visit) } else { visit(entry, self) });
            }
            _ => {}
        }
    }
}

struct Loader<'a> {
    source: &'a Source,
    /// The collections that are open, outermost first.
    open: Vec<Item<'a>>,
    /// A key whose value is still to come.
    key: Option<(Cow<'a, str>, Span)>,
    root: Option<Item<'a>>,
    items: usize,
}

impl<'a> Loader<'a> {
    fn expects_key(&self) -> bool {
        self.key.is_none() && self.open.last().is_some_and(|item| matches!(item.content, Content::Mapping(_)))
    }

    fn item(&mut self, span: Span, content: Content<'a>) -> Item<'a> {
        self.items += 1;
        let (key, key_span) = self.key.take().unwrap_or_default();
        Item { key, span: key_span.to(span), content, used: Cell::new(false) }
    }

    fn finish(&mut self, item: Item<'a>) {
        let Some(parent) = self.open.last_mut() else { return self.root = Some(item) };
        parent.span = parent.span.to(item.span);
        if let Content::Sequence(items) | Content::Mapping(items) = &mut parent.content {
            items.push(item);
        }
    }

    fn close(&mut self) -> Option<()> {
        self.open.pop().map(|item| self.finish(item))
    }

    fn take(&mut self, event: Event<'a>, span: Span) -> Result<(), Box<Diagnostic>> {
        let refuse = |message: &str| Err(Box::new(Diagnostic::error(&SYNTAX, span, message)));
        if let Some(Item { content: Content::Bytes(bytes), span: whole, .. }) = self.open.last_mut()
            && !matches!(event, Event::SequenceEnd)
        {
            let byte = if let Event::Scalar(text, ..) = &event {
                parse_number(text).and_then(|number| u8::try_from(number).ok())
            } else {
                None
            };
            bytes.push(byte.ok_or_else(|| Diagnostic::error(&VALUE, span, "expected a byte, from 0x0 to 0xFF"))?);
            whole.end = span.end;
            return Ok(());
        }
        if self.items > MAX_ITEMS {
            return Err(Box::new(limits::too_many(span, MAX_ITEMS, "values in the YAML")));
        }
        let content = match event {
            Event::Scalar(text, ..) if self.expects_key() => {
                self.key = Some((text, span));
                return Ok(());
            }
            Event::Scalar(text, ..) => {
                // The parser puts an empty value where the next token is.
                let span = self.key.as_ref().filter(|_| text.is_empty()).map_or(span, |key| key.1);
                let item = self.item(span, Content::Scalar(text));
                self.finish(item);
                return Ok(());
            }
            Event::SequenceStart(..) | Event::MappingStart(..) if self.expects_key() => {
                return refuse("a key must be a plain word");
            }
            Event::SequenceStart(..) if self.key.as_ref().is_some_and(|key| key.0 == "DXIL") => {
                Content::Bytes(self.source.list_at(span.start).to_vec())
            }
            Event::SequenceStart(..) => Content::Sequence(Vec::new()),
            Event::MappingStart(..) => Content::Mapping(Vec::new()),
            Event::SequenceEnd | Event::MappingEnd => {
                self.close();
                return Ok(());
            }
            Event::Alias(_) => return refuse("container YAML has no aliases: write the value out"),
            Event::DocumentStart(_) if self.root.is_some() => {
                return refuse("a second document starts here, but a file holds one container");
            }
            _ => return Ok(()),
        };
        if self.open.len() >= MAX_DEPTH {
            return Err(Box::new(limits::too_deep(span, "mappings and lists")));
        }
        let item = self.item(span, content);
        self.open.push(item);
        Ok(())
    }
}

/// Returns what comes before the first fault, and that fault.
pub fn parse(source: &Source) -> (Item<'_>, Option<Diagnostic>) {
    // The parser holds a whole list in brackets before it gives the first item, and takes seconds to reach the limit.
    if let Some((at, _)) =
        source.text.chars().enumerate().filter(|(_, letter)| matches!(letter, ',' | '[' | '{' | '\n')).nth(MAX_ITEMS)
    {
        return (
            Item::default(),
            Some(limits::too_many(source.span(at, at + 1), MAX_ITEMS, "values or lines in the YAML")),
        );
    }
    let mut loader = Loader { source, open: Vec::new(), key: None, root: None, items: 0 };
    // The loader has its own limit, which it names.
    let options = ParseOptions::default().max_block_depth(usize::MAX);
    let fault = Parser::new_from_str_with_options(&source.text, options).find_map(|next| match next {
        Ok((event, span)) => {
            loader.take(event, source.span(span.start.index(), span.end.index())).err().map(|fault| *fault)
        }
        Err(error) => {
            let at = error.marker().index();
            Some(Diagnostic::error(&SYNTAX, source.span(at, at + 1), error.info()))
        }
    });
    while loader.close().is_some() {}
    (loader.root.unwrap_or_default(), fault)
}
