//! A project's analysis, with what the views keep beside it.

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::rc::Rc;

use dxlens::base::{BitRange, Diagnostics, LinkedText, Place, SourceFile, Span};
use dxlens::container::FieldTree;
use dxlens::{Analysis, Content, Input, Kind, LlvmRelease, Pick, Settings};

use crate::editor::{Explainer, Notes, local};
use crate::project::{File, Project};
use crate::syntax::Language;
use crate::views::text::{Document, Lines};
use crate::views::{Choice, Choices, Selection, Target};

/// Up to this size, naming every bitcode record takes a small part of a frame.
const SMALL_CONTAINER_BYTES: usize = 8 << 10;
/// Above this size, whatever reads all of the bitcode takes several frames.
pub const LARGE_CONTAINER_BYTES: usize = 256 << 10;
/// The most diagnostics of a container that are looked up in its listing.
const MAX_LISTED_PROBLEMS: usize = 50;

/// The spellings of YAML, in the order of [`Choice::Dialect`].
pub const DIALECTS: [(&str, Option<LlvmRelease>); 3] =
    [("Lossless", None), ("LLVM 21", Some(LlvmRelease::V21)), ("LLVM 22", Some(LlvmRelease::V22))];

pub struct Results {
    pub analysis: Analysis,
    /// The main file's name without its extension, for downloads.
    pub stem: String,
    descended: Cell<bool>,
    clang_ir: OnceCell<Option<LinkedText<Span>>>,
    lines: [OnceCell<Lines>; 3],
    /// A container's listing, read as text, which can explain its operands.
    reread: OnceCell<Analysis>,
}

impl PartialEq for Results {
    fn eq(&self, other: &Results) -> bool {
        std::ptr::eq(self, other)
    }
}

fn input(file: &File) -> Input {
    let content =
        file.text.clone().map_or_else(|| Content::Bytes(file.bytes.clone().unwrap_or_default()), Content::Text);
    Input { name: file.name.clone(), content, kind: None }
}

/// Analyses one file of a project with the others as its includes.
pub fn analyse(project: &Project, file: usize, flags: &str) -> Analysis {
    let inputs: Vec<Input> = project.files.iter().map(input).collect();
    let kind = Kind::from_name(&project.kind).filter(|_| file == project.main);
    let dialect = Choices::from_words(&project.view).get(Choice::Dialect);
    let llvm = DIALECTS.get(dialect).and_then(|(_, release)| *release);
    let original = project.files[file].text.as_ref().and(project.files[file].bytes.clone());
    let settings = Settings { links: true, llvm, original, ..Settings::with_flags(flags) };
    Analysis::with_includes(Input { kind, ..inputs[file].clone() }, &settings, &mut dxlens::files(&inputs))
}

/// One of the texts that an analysis prints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Printed {
    Yaml,
    Listing,
    ClangIr,
}

impl Results {
    pub fn of(project: &Project) -> Rc<Results> {
        Rc::new(Results {
            analysis: analyse(project, project.main, &project.flags),
            stem: project.main_file().stem().to_owned(),
            descended: Cell::new(false),
            clang_ir: OnceCell::new(),
            lines: Default::default(),
            reread: OnceCell::new(),
        })
    }

    pub fn bytes(&self) -> &[u8] {
        self.analysis.container().unwrap_or_default()
    }

    /// The container's fields, and its bitcode's records too if they are cheap or have been asked for.
    pub fn tree(&self) -> Option<&FieldTree> {
        let has_records = self.descended.get() || self.bytes().len() <= SMALL_CONTAINER_BYTES;
        if has_records { self.analysis.record_tree() } else { self.analysis.field_tree() }
    }

    /// Asks for the bitcode's records if `bits` lie in bitcode.
    pub fn descend(&self, bits: BitRange) {
        self.descended.set(self.descended.get() || self.is_in_bitcode(bits));
    }

    fn is_in_bitcode(&self, bits: BitRange) -> bool {
        let covers = |tree: &FieldTree| tree.bitcode().iter().any(|&field| tree[field].bits.covers(bits));
        self.analysis.field_tree().is_some_and(covers)
    }

    /// Where the YAML shows a selection. An instruction is only numbers there, not worth leaving the place for.
    pub fn in_yaml(&self, place: &dxlens::Selection) -> Vec<Range<u32>> {
        let is_code = !place.span.is_none() && self.analysis.kind() == Kind::Ir;
        let bits = place.bits.iter().copied().filter(|&bits| !(is_code && self.is_in_bitcode(bits))).collect();
        self.analysis.in_yaml(&dxlens::Selection { span: place.span, bits })
    }

    pub fn clang_ir(&self) -> Option<&LinkedText<Span>> {
        self.clang_ir.get_or_init(|| self.analysis.clang_ir(&mut Diagnostics::default())).as_ref()
    }

    pub fn text(&self, printed: Printed) -> Option<&str> {
        Some(match printed {
            Printed::Yaml => &self.analysis.yaml()?.text.text,
            Printed::Listing => &self.analysis.listing()?.text,
            Printed::ClangIr => &self.clang_ir()?.text,
        })
    }

    pub fn document(self: &Rc<Self>, printed: Printed) -> Option<Rc<dyn Document>> {
        self.text(printed)?;
        Some(Rc::new(Print(self.clone(), printed)))
    }

    /// Whether the input is a compiled shader, for which the editor shows the listing.
    pub fn is_binary(&self) -> bool {
        self.analysis.kind() == Kind::Container
    }

    pub fn language(&self) -> Language {
        match self.analysis.kind() {
            Kind::Ir | Kind::Container => Language::Llvm,
            Kind::Yaml => Language::Yaml,
            Kind::Hlsl | Kind::RootSignature | Kind::HexDump => Language::C,
        }
    }

    /// The analysed text of a project's file: the main file's, or one that it includes.
    pub fn source(&self, name: &str) -> Option<&SourceFile> {
        let files = self.analysis.sources().files();
        files
            .iter()
            .find(|file| file.name == name)
            .or_else(|| files.iter().find(|file| file.name.eq_ignore_ascii_case(name)))
    }

    /// What a cursor in the editor points at.
    pub fn target_at(&self, name: &str, offset: usize) -> Target {
        if self.is_binary() {
            return Target::Listing(offset as u32);
        }
        let at = self.source(name).map(|file| file.start as usize + offset);
        Target::Source(at.map_or(Span::NONE, |at| Span::new(at, at)))
    }

    pub fn select(&self, target: Target, serial: u32) -> Selection {
        let pick = match &target {
            Target::Source(span) => Pick::Source(*span),
            Target::Item(key, span) if span.is_none() => {
                self.tree().and_then(|tree| Some(tree[tree.find(key)?].bits)).map_or(Pick::Source(*span), Pick::Bits)
            }
            Target::Item(_, span) => Pick::Source(*span),
            Target::Bits(bits) => {
                self.descend(*bits);
                Pick::Bits(self.field_of(*bits).unwrap_or(*bits))
            }
            Target::Yaml(offset) => Pick::Yaml(*offset),
            Target::Listing(offset) => Pick::Listing(*offset),
        };
        let place = self.analysis.select(pick);
        let item = if let Target::Item(key, _) = target { Some(key) } else { self.record_at(&place) };
        Selection { serial, item: item.unwrap_or_default(), place }
    }

    /// One byte stands for the field that it is in, unless that is a long run of data.
    fn field_of(&self, byte: BitRange) -> Option<BitRange> {
        let tree = self.tree().filter(|_| byte.len() == 8)?;
        Some(tree[tree.at_byte(byte.byte_range().start)?].bits).filter(|field| field.len() <= 8 * 256)
    }

    /// The path of the list item that a selection lies in, which is also the key of a root signature's items.
    fn record_at(&self, place: &dxlens::Selection) -> Option<String> {
        let bits = *place.bits.first()?;
        let tree = self.analysis.field_tree()?;
        tree.ancestors(tree.covering(bits)?).find(|&node| tree[node].index.is_some()).map(|node| tree.path(node))
    }

    /// Where the editor shows a selection while it holds the file `name`.
    pub fn in_editor(&self, name: &str, place: &dxlens::Selection) -> Vec<Range<usize>> {
        if self.is_binary() {
            return self
                .analysis
                .in_listing(place)
                .iter()
                .map(|range| range.start as usize..range.end as usize)
                .collect();
        }
        self.source(name).and_then(|file| local(file, place.span)).into_iter().collect()
    }

    /// What the editor draws over the file `name`.
    pub fn notes<'a>(self: &'a Rc<Self>, name: &str) -> Notes<'a> {
        let diagnostics = self.analysis.diagnostics();
        let mut notes = match self.source(name) {
            Some(file) if self.analysis.kind() == Kind::Hlsl => {
                Notes::of(file, diagnostics, &self.analysis.interface().buffers)
            }
            Some(file) => Notes::of(file, diagnostics, &[]),
            None => Notes::default(),
        };
        if self.is_binary() {
            for diagnostic in diagnostics.iter().take(MAX_LISTED_PROBLEMS) {
                // With debug information the listing is that of ILDB, where a note points.
                let mut places = diagnostic.notes.iter().map(|note| &note.place).chain([&diagnostic.place]).rev();
                let range = places.find_map(|place| {
                    let &Place::Field { bits, .. } = place else { return None };
                    self.in_editor(name, &self.analysis.select(Pick::Bits(bits))).into_iter().next()
                });
                notes.problems.extend(range.map(|range| (range, diagnostic)));
            }
        }
        Notes { explainer: Some(self.explainer(name.to_owned())), ..notes }
    }

    fn explainer(self: &Rc<Self>, name: String) -> Explainer {
        let results = self.clone();
        Box::new(move |offset| {
            let reread =
                |listing| results.reread.get_or_init(|| Analysis::new(Input::text("", listing), &Settings::default()));
            let analysis =
                if results.is_binary() { reread(results.text(Printed::Listing)?) } else { &results.analysis };
            analysis
                .hover(offset as u32)
                .map(|(span, text)| (span.range(), text))
                .or_else(|| results.field_at(&name, offset))
        })
    }

    /// Explains source by the one field of the container that it becomes, as with a root signature's operands.
    fn field_at(&self, name: &str, offset: usize) -> Option<(Range<usize>, String)> {
        let Target::Source(cursor) = self.target_at(name, offset) else { return None };
        let (place, tree) = (self.analysis.select(Pick::Source(cursor)), self.analysis.field_tree()?);
        let bits = *place.bits.first()?;
        let node = tree.covering(bits).filter(|&node| tree[node].bits == bits && tree[node].number().is_some())?;
        let text = format!("{} = {}\n{}", tree.path(node), tree.describe(node), tree[node].meaning);
        Some((local(self.source(name)?, place.span)?, text))
    }
}

struct Print(Rc<Results>, Printed);

impl Document for Print {
    fn text(&self) -> &str {
        self.0.text(self.1).unwrap_or_default()
    }

    fn lines(&self) -> &Lines {
        self.0.lines[self.1 as usize].get_or_init(|| Lines::of(self.text()))
    }

    fn label(&self, line: Range<u32>) -> Option<String> {
        if self.1 != Printed::Yaml {
            return None;
        }
        let hints = &self.0.analysis.yaml()?.hints;
        let hint = hints.get(hints.partition_point(|hint| hint.offset < line.start))?;
        (hint.offset <= line.end).then(|| hint.text.clone())
    }
}
