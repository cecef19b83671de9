//! Finding, entering and leaving included files.

use std::sync::Arc;

use dxlens_base::{Diagnostic, FileId, SourceMap, Span, limits};

use super::lexer::Lexer;
use super::{DIRECTIVE, MISSING_INCLUDE, Preprocessor, predefined};
use crate::symbol::Symbol;
use crate::token::{Inclusion, Kind, Token};

/// Gives the text of the file at a path, or `None` if there is none.
///
/// Paths use `/`, hold no `.`, and hold `..` only at their start. They are relative where the main file's name or
/// the `-I` folder is.
pub type Resolver<'a> = dyn FnMut(&str) -> Option<Arc<String>> + 'a;

/// An `#include` whose file was not found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MissingInclude {
    /// As written, without its quotes.
    pub name: String,
    /// The first path that was tried: a file added there will be found.
    pub path: String,
    pub span: Span,
}

/// What reading a file costs besides its length, so that many empty files also reach the limit.
const OPENING_COST: usize = 256;
/// Each is a question to the file system, whether or not a file is there.
const MAX_PATHS: usize = 1 << 16;

#[derive(Clone, Copy)]
pub struct Header {
    id: FileId,
    is_once: bool,
    /// The macro that, once defined, empties the file.
    guard: Option<Symbol>,
}

pub struct OpenFile {
    pub id: FileId,
    pub lexer: Lexer,
    /// How many conditional groups were open when the file was entered.
    pub outer_conditionals: usize,
    /// Whether nothing but pragmas has been read.
    pub is_pristine: bool,
    pub is_once: bool,
    pub guard: Option<Symbol>,
    pub line_shift: i64,
    pub presumed_name: Option<Symbol>,
}

impl OpenFile {
    pub fn new(sources: &SourceMap, id: FileId, outer_conditionals: usize) -> OpenFile {
        let file = sources.file(id);
        OpenFile {
            id,
            lexer: Lexer::new(file.text.clone(), file.start),
            outer_conditionals,
            is_pristine: true,
            is_once: false,
            guard: None,
            line_shift: 0,
            presumed_name: None,
        }
    }
}

impl Preprocessor<'_, '_> {
    pub(super) fn register_main(&mut self, id: FileId) {
        let file = self.sources.file(id);
        self.out.inclusions.push(Inclusion { text: file.span(), directive: Span::NONE });
        self.headers.insert(joined("", &file.name), Some(Header { id, is_once: false, guard: None }));
    }

    pub(super) fn include(&mut self, directive: Token) {
        let written = self.file.lexer.header_name();
        let line = self.rest_of_line();
        let Some((name, span)) = written.or_else(|| {
            let span = self.out.join(line.first()?.span, line.last()?.span);
            let expanded = self.expand_all(&line);
            Some((self.spelled_header_name(&expanded)?, span))
        }) else {
            return self.error(&DIRECTIVE, directive, "`#include` needs \"a file name\" or <a file name>".to_owned());
        };
        let at = Token { span, ..directive };
        match self.find_header(&name, span) {
            Some(header) => self.enter(header, at),
            None => self.report_missing(&name[1..name.len() - 1], at),
        }
    }

    /// The file name that tokens spell, with its quotes or angle brackets.
    pub(super) fn spelled_header_name(&self, tokens: &[Token]) -> Option<String> {
        match (tokens.first()?.kind, tokens.last()?.kind) {
            (Kind::String, _) => Some(self.out.spelling(tokens[0]).to_owned()),
            (Kind::Less, Kind::Greater) => Some(tokens.iter().map(|&token| self.out.spelling(token)).collect()),
            _ => None,
        }
    }

    /// Looks beside each open file, innermost first, and then in the `-I` folders; for `<name>` the other way round.
    pub(super) fn find_header(&mut self, quoted: &str, directive: Span) -> Option<Header> {
        let name = &quoted[1..quoted.len() - 1];
        let open_files = std::iter::once(&self.file).chain(self.includers.iter().rev());
        let mut folders: Vec<&str> = open_files.map(|file| folder_of(&self.sources.file(file.id).name)).collect();
        folders.dedup();
        let at = if quoted.starts_with('<') { 0 } else { folders.len() };
        folders.splice(at..at, self.options.include_dirs.iter().map(String::as_str));
        let paths: Vec<String> = folders.iter().map(|folder| joined(folder, name)).collect();
        self.include_fuel = self.include_fuel.saturating_sub(paths.iter().map(String::len).sum());
        paths.into_iter().find_map(|path| self.header_at(path, None, directive)).or_else(|| {
            let text = predefined::header(name)?;
            self.header_at(format!("<{name}>"), Some(text), directive)
        })
    }

    fn header_at(&mut self, path: String, built_in: Option<&str>, directive: Span) -> Option<Header> {
        if let Some(&known) = self.headers.get(&path) {
            return known;
        }
        if self.headers.len() >= MAX_PATHS {
            let refusal = limits::too_many(directive, MAX_PATHS, "paths at which includes are sought");
            self.halt(refusal, Token::new(Kind::String, directive));
            return None;
        }
        let text = built_in.map(|text| Arc::new(text.to_owned())).or_else(|| (self.resolver)(&path));
        let header = text.and_then(|text| {
            let Some(id) = self.sources.add(path.as_str(), text) else {
                self.halt(limits::too_large(directive), Token::new(Kind::String, directive));
                return None;
            };
            self.out.inclusions.push(Inclusion { text: self.sources.file(id).span(), directive });
            Some(Header { id, is_once: false, guard: None })
        });
        self.headers.insert(path, header);
        header
    }

    fn enter(&mut self, header: Header, at: Token) {
        let is_open_once = self.includers.iter().chain([&self.file]).any(|file| file.is_once && file.id == header.id);
        if header.is_once || is_open_once || header.guard.is_some_and(|guard| self.macro_named(guard).is_some()) {
            return;
        }
        if self.includers.len() >= limits::MAX_NESTING as usize {
            return self.halt(limits::too_deep(at.span, "includes"), at);
        }
        match self.include_fuel.checked_sub(self.sources.file(header.id).text.len() + OPENING_COST) {
            Some(left) => self.include_fuel = left,
            None => return self.halt(limits::too_large(at.span), at),
        }
        let entered = OpenFile::new(self.sources, header.id, self.conditionals.len());
        self.includers.push(std::mem::replace(&mut self.file, entered));
    }

    fn report_missing(&mut self, name: &str, at: Token) {
        self.out.first_gap.get_or_insert(self.out.list.len() as u32);
        self.doubted = true;
        if self.halted || self.missing_includes.len() >= limits::MAX_DIAGNOSTICS {
            return;
        }
        if self.missing_includes.iter().all(|known| known.span != at.span) {
            let path = joined(folder_of(&self.sources.file(self.file.id).name), name);
            let error = Diagnostic::error(&MISSING_INCLUDE, at.span, format!("`{name}` was not found"));
            self.diagnostics.push(self.out.traced(error, at));
            self.missing_includes.push(MissingInclude { name: name.to_owned(), path, span: at.span });
        }
    }

    /// Leaves the file that has just ended; returns whether there is one to go back to.
    pub(super) fn close_file(&mut self) -> bool {
        if let Some(span) = self.file.lexer.open_comment.take() {
            self.error(&crate::parse::SYNTAX, Token::new(Kind::Stray, span), "the comment has no `*/`".to_owned());
        }
        for group in self.conditionals.split_off(self.file.outer_conditionals) {
            self.error(&DIRECTIVE, group.opening, format!("`#{}` has no `#endif`", self.out.spelling(group.opening)));
        }
        let Some(includer) = self.includers.pop() else { return false };
        let OpenFile { id, is_once, guard, .. } = std::mem::replace(&mut self.file, includer);
        if is_once || guard.is_some() {
            self.headers.insert(self.sources.file(id).name.clone(), Some(Header { id, is_once, guard }));
        }
        true
    }
}

/// The folder of a path, with its last separator.
fn folder_of(path: &str) -> &str {
    &path[..path.rfind(['/', '\\']).map_or(0, |at| at + 1)]
}

/// The path of `name` within `folder`, in the form that a [`Resolver`] is promised.
fn joined(folder: &str, name: &str) -> String {
    let is_absolute = name.starts_with(['/', '\\']) || name.get(1..2) == Some(":");
    let whole = if is_absolute || folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") };
    let mut segments: Vec<&str> = Vec::new();
    for segment in whole.split(['/', '\\']).filter(|segment| !matches!(*segment, "" | ".")) {
        if segment != ".." || segments.pop_if(|last| *last != "..").is_none() {
            segments.push(segment);
        }
    }
    let root = if whole.starts_with("\\\\") {
        "//"
    } else if whole.starts_with(['/', '\\']) {
        "/"
    } else {
        ""
    };
    root.to_owned() + &segments.join("/")
}
