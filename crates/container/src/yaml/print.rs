//! From the field tree to YAML.

use std::fmt::Write;

use dxlens_base::BitRange;

use super::emit::{Emitter, push_string};
use super::{Dialect, Hint, OTHER_FLAGS, Yaml, body_key, exact};
use crate::parts::Form;
use crate::record::{Format, NULL, Names, Role, spell_float};
use crate::tree::Value;
use crate::{Container, FieldTree, FourCc, Kind, NodeId, Part, Program};

/// Prints any tree from [`FieldTree::new`], as far as its damage lets it be read. Links and hints are made only with
/// `record_links`.
pub fn print(tree: &FieldTree, dialect: Dialect, record_links: bool) -> Yaml {
    let container = Container::read(tree.bytes());
    let mut printer =
        Printer { tree, dialect, out: Emitter::new(record_links), hints: Vec::new(), shows_layout: false };
    printer.out.sink.push_str("--- !dxcontainer");
    tree.children(FieldTree::ROOT).take(1).for_each(|header| printer.entry(header));
    printer.out.key("Parts");
    if container.parts.is_empty() {
        printer.out.value().push_str("[]");
    }
    printer.out.indent = 4;
    let stage = container.shader_kind();
    let parts = container.parts.iter().zip(tree.parts()).zip(&tree.is_damaged);
    let parts = parts.map(|((part, &id), &is_damaged)| printer.part(part, id, stage, is_damaged)).collect();
    printer.out.indent = 0;
    if dialect == Dialect::Lossless && !exact::is_regular(&container) {
        printer.bytes("Contents", container.bytes, 0);
    }
    printer.out.sink.push_str("\n...\n");
    Yaml { text: printer.out.sink.finish(), hints: printer.hints, parts }
}

struct Printer<'a> {
    tree: &'a FieldTree,
    dialect: Dialect,
    out: Emitter,
    hints: Vec<Hint>,
    /// Whether this part needs its fields of [`Role::Hint`].
    shows_layout: bool,
}

/// Whether obj2yaml prints more of a part than its name and size.
fn llvm_decodes(part: &Part) -> bool {
    match part.name {
        FourCc::SFI0 | FourCc::HASH => {
            part.data.iter().take(if part.name == FourCc::SFI0 { 8 } else { 20 }).any(|&byte| byte != 0)
        }
        name => [FourCc::DXIL, FourCc::PSV0, FourCc::RTS0, FourCc::ISG1, FourCc::OSG1, FourCc::PSG1].contains(&name),
    }
}

impl Printer<'_> {
    /// Returns where the part's first line starts.
    fn part(&mut self, part: &Part, id: NodeId, stage: Option<u32>, is_damaged: bool) -> u32 {
        let line = self.out.sink.offset() + 1;
        self.out.dash = true;
        let start = self.out.key("Name");
        push_string(self.out.value().text(), &part.name.0.map(char::from).iter().collect::<String>(), false);
        self.out.link(start, BitRange::bytes(part.offset, 4));
        let size = self.out.key("Size");
        self.out.value().integer(part.size);
        self.out.link(size, BitRange::bytes(part.offset + 4, 4));

        let (form, lossless) = (Form::of(part.name, Program::is_in(part.data)), self.dialect == Dialect::Lossless);
        let exact = if lossless && !is_damaged { exact::check(part, form, stage) } else { None };
        self.shows_layout = exact.as_ref().is_some_and(|exact| exact.needs_hints);
        if lossless || llvm_decodes(part) {
            match body_key(form) {
                Some(key) => self.mapping(key, id, BitRange::bytes(part.data_offset(), part.data.len())),
                None => self.entries(id),
            }
        }
        if form == Form::Psv && self.shows_layout {
            self.out.indent += 2;
            self.out.key("StringLayout");
            self.out.value().push_str("DXC");
            self.out.indent -= 2;
        }
        match exact {
            None if lossless => self.bytes("Contents", part.data, part.data_offset()),
            Some(exact) if !exact.tail.is_empty() => {
                self.bytes("Tail", exact.tail, part.bits().byte_range().end - exact.tail.len())
            }
            _ => {}
        }
        self.out.link(start - 2, part.bits());
        line as u32
    }

    fn bytes(&mut self, key: &str, bytes: &[u8], at: usize) {
        let start = self.out.key(key);
        self.out.hex(bytes, Some(at));
        self.out.link(start, BitRange::bytes(at, bytes.len()));
    }

    fn shows(&self, id: NodeId) -> bool {
        let role = self.tree[id].role;
        self.dialect.shows(role) || (role == Role::Hint && self.shows_layout)
    }

    fn mapping(&mut self, key: &str, id: NodeId, bits: BitRange) {
        let start = self.out.key(key);
        let before = self.out.sink.offset();
        self.out.indent += 2;
        self.entries(id);
        self.out.indent -= 2;
        if self.out.sink.offset() == before {
            self.out.value().push_str("{}");
        }
        self.out.link(start, bits);
    }

    /// Prints a group's fields, flags last.
    fn entries(&mut self, group: NodeId) {
        let (tree, mut flags) = (self.tree, None);
        for id in tree.children(group) {
            match tree[id].format {
                _ if !self.shows(id) => {}
                Format::FlagKeys(names) => flags = Some((id, names)),
                _ => self.entry(id),
            }
        }
        if let Some((id, names)) = flags {
            self.flags(id, names, false);
        }
    }

    fn entry(&mut self, id: NodeId) {
        let node = &self.tree[id];
        if node.kind == Kind::Group {
            return self.mapping(&node.name, id, node.bits);
        }
        let start = self.out.key(&node.name);
        match (node.kind, node.format) {
            (Kind::List, _) => self.items(id),
            (_, Format::FlagMap(names)) => {
                self.out.indent += 2;
                self.flags(id, names, true);
                self.out.indent -= 2;
            }
            _ => self.value(id),
        }
        self.out.link(start, node.bits);
        if let Some(target) = self.tree.children(id).next().filter(|&child| self.tree[child].value == Value::Parent) {
            self.out.link(start, self.tree[target].bits);
        }
    }

    fn items(&mut self, list: NodeId) {
        let (tree, before) = (self.tree, self.out.sink.offset());
        self.out.indent += 4;
        for id in tree.children(list).filter(|&id| tree[id].index.is_some()) {
            let start = self.out.sink.offset() + self.out.indent - 1;
            self.out.dash = true;
            if tree[id].is_group() {
                self.entries(id);
            }
            if self.out.dash {
                self.out.start();
                self.value(id);
            }
            self.out.link(start, tree[id].bits);
        }
        self.out.indent -= 4;
        if self.out.sink.offset() == before {
            self.out.value().push_str("[]");
        }
    }

    fn flags(&mut self, id: NodeId, names: &Names, all: bool) {
        let (flags, bits) = (self.tree[id].number().unwrap_or(0), self.tree[id].bits);
        for (bit, name) in names.iter().filter(|(bit, _)| all || flags >> bit & 1 != 0) {
            let start = self.out.key(name);
            self.out.value().push_str(if flags >> bit & 1 != 0 { "true" } else { "false" });
            self.out.link(start, bits);
        }
        if self.dialect == Dialect::Lossless && names.unnamed(flags) != 0 {
            let start = self.out.key(OTHER_FLAGS);
            write!(self.out.value(), "{:#X}", names.unnamed(flags));
            self.out.link(start, bits);
        }
    }

    fn value(&mut self, id: NodeId) {
        let (tree, out) = (self.tree, &mut self.out);
        let (node, at) = (&tree[id], tree[id].bits.byte_range().start);
        match &node.value {
            Value::Number(number) => self.number(id, *number),
            Value::Numbers(numbers) => out.flow(numbers.len(), &mut |text, index| {
                let number = numbers[index];
                if node.format == Format::Hex { write!(text, "{number:#X}") } else { write!(text, "{number}") }.ok();
            }),
            Value::Text(text) => push_string(out.value().text(), text, false),
            Value::Texts(texts) => out.flow(texts.len(), &mut |text, index| push_string(text, &texts[index], true)),
            Value::Bytes(bytes) => out.hex(bytes, None),
            Value::Raw if node.format == Format::ByteList => out.byte_list(tree.bytes_of(id), at),
            Value::Raw => out.hex(tree.bytes_of(id), Some(at)),
            Value::Null => out.value().push_str("null"),
            Value::None | Value::Parent => out.value().push_str("{}"),
        }
    }

    fn number(&mut self, id: NodeId, number: u64) {
        let name = match self.tree[id].format {
            Format::Named(names) => names.name(number),
            Format::Renamed(names) if self.dialect == Dialect::Llvm22 => names.name(number),
            Format::Bool => Some(if number == 0 { "false" } else { "true" }),
            _ => None,
        };
        let sink = self.out.value();
        match (name, self.tree[id].format) {
            (Some(name), _) => return sink.push_str(name),
            (_, Format::Version { llvm }) if self.dialect != Dialect::Lossless => sink.integer(number.min(llvm.into())),
            (_, Format::Quad) => sink.push_str(&self.tree.value(id).replace('[', "[ ").replace(']', " ]")),
            (_, Format::Hex | Format::Flags(_)) => write!(sink, "{number:#X}"),
            (_, Format::Count) if number == u64::from(NULL) => sink.push_str("-1"),
            (_, Format::Float) => sink.push_str(&spell_float(number as u32, self.dialect == Dialect::Lossless)),
            _ => sink.integer(number),
        }
        if sink.is_recording() {
            self.hints.extend(self.tree.value_name(id).map(|text| Hint { offset: sink.offset() as u32, text }));
        }
    }
}
