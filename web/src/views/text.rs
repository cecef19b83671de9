//! Long printed text: YAML, listings and generated code.

use std::ops::Range;
use std::rc::Rc;

use yew::prelude::*;

use super::rows::{Grid, Reveal};
use crate::dom::{Tag, div, span};
use crate::syntax::{self, Language};

/// A longer line is shown cut off, and copied whole.
const MAX_LINE_BYTES: usize = 4000;

/// Where the lines of a text start.
pub struct Lines(Vec<u32>);

impl Lines {
    pub fn of(text: &str) -> Lines {
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1);
        let mut starts: Vec<u32> = std::iter::once(0).chain(ends).collect();
        if !text.is_empty() && !text.ends_with('\n') {
            starts.push(text.len() as u32 + 1);
        }
        Lines(starts)
    }

    fn count(&self) -> usize {
        self.0.len() - 1
    }

    /// A line's offsets, without its ending.
    fn range(&self, line: usize) -> Range<u32> {
        self.0[line]..self.0[line + 1] - 1
    }

    pub fn line_at(&self, offset: u32) -> usize {
        self.0.partition_point(|&start| start <= offset) - 1
    }
}

/// A text that a pane can show.
pub trait Document {
    fn text(&self) -> &str;

    fn lines(&self) -> &Lines;

    /// What to show after a line without making it part of the text.
    fn label(&self, _line: Range<u32>) -> Option<String> {
        None
    }
}

pub struct Plain(String, Lines);

impl Plain {
    pub fn shared(text: String) -> Rc<dyn Document> {
        let lines = Lines::of(&text);
        Rc::new(Plain(text, lines))
    }
}

impl Document for Plain {
    fn text(&self) -> &str {
        &self.0
    }

    fn lines(&self) -> &Lines {
        &self.1
    }
}

pub struct TextView {
    pub label: &'static str,
    pub document: Rc<dyn Document>,
    pub language: Language,
    pub lit: Vec<Range<u32>>,
    /// The serial of the selection, for which the first lit line is brought into sight.
    pub serial: u32,
    /// The offset that is at the top while nothing is selected.
    pub home: u32,
    /// Gets the offsets of a line that the user picks.
    pub pick: Callback<Range<u32>>,
}

impl From<TextView> for Html {
    fn from(TextView { label, document, language, lit, serial, home, pick }: TextView) -> Html {
        let lines = document.lines();
        let reveal = lit.iter().map(|lit| lit.start).min().map(|first| Reveal { serial, cell: lines.line_at(first) });
        let (cells, home) = (lines.count(), lines.line_at(home));
        let picked = document.clone();
        let act = Callback::from(move |(line, _)| pick.emit(picked.lines().range(line)));
        let row = move |line| {
            let range = document.lines().range(line);
            let text = &document.text()[range.start as usize..range.end as usize];
            let shown = &text[..text.floor_char_boundary(MAX_LINE_BYTES)];
            let is_lit = lit.iter().any(|lit| lit.start < range.end && range.start < lit.end);
            let label =
                if shown.len() < text.len() { Some("… Copy has the rest".into()) } else { document.label(range) };
            let row = coloured(div("row").class_if(is_lit, "linked"), shown, language);
            row.maybe(label.map(|label| crate::dom::el("span", "hint").attr("data-label", label)))
        };
        let render = Rc::new(move |lines: Range<usize>| lines.map(&row).collect());
        Grid { label, cells, columns: 1, render, reveal, home, act, hover: None }.into()
    }
}

/// Adds `text` to an element in its syntax colours.
pub fn coloured(mut parent: Tag, text: &str, language: Language) -> Tag {
    let mut done = 0;
    for (range, class) in syntax::tokens(text, language) {
        if done < range.start {
            parent = parent.text(text[done..range.start].to_owned());
        }
        done = range.end;
        parent.push(span(class, text[range].to_owned()));
    }
    if done < text.len() { parent.text(text[done..].to_owned()) } else { parent }
}
