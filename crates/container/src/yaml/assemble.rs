//! From YAML to a container.

use dxlens_base::limits::{self, MAX_INPUT_BYTES};
use dxlens_base::{Diagnostics, Links};

use super::document::{self, Item};
use super::input::Input;
use super::overlay::{Overlay, link};
use super::source::Source;
use super::{CONTENTS, KEY, body_key};
use crate::container::{HEADER_SIZE, PART_HEADER_SIZE, VERSION};
use crate::parts::Form;
use crate::record::{Format, Shape, put_bits};
use crate::{Container, FieldTree, FourCc, writer};

/// Builds the container that a text describes, in LLVM 21's spelling, 22's, or the lossless one. Of a text with
/// errors it builds what can be understood. The digest is the one that the text states. Spans count from the start
/// of `text`.
pub fn build(text: &str, links: &mut Links, diagnostics: &mut Diagnostics) -> Vec<u8> {
    if text.len() > MAX_INPUT_BYTES {
        diagnostics.push(limits::too_large(dxlens_base::Place::Whole));
        return Vec::new();
    }
    let source = Source::new(text);
    let (root, fault) = document::parse(&source);
    let mut input = Input { is_partial: fault.is_some(), diagnostics };
    input.diagnostics.extend(fault);
    let (header, list) = (root.get("Header"), input.require(&root, "Parts"));
    let items = input.items(list);
    let (mut parts, mut total) = (Vec::new(), 0);
    for item in items {
        let part = input.part(item);
        total += part.data.len();
        if total > MAX_INPUT_BYTES {
            input.diagnostics.push(limits::too_large(item.head()));
            return Vec::new();
        }
        parts.push(part);
    }
    let kept = root.get("Contents").and_then(|contents| input.over_contents(contents, header, &parts));
    let bytes = kept.unwrap_or_else(|| input.lay_out(header.unwrap_or(&Item::default()), &parts));
    input.finish(&root);
    if links.is_recording() {
        link_all(header, items, &FieldTree::new(&bytes), links);
    }
    bytes
}

struct BuiltPart {
    name: FourCc,
    data: Vec<u8>,
    stated_size: Option<u32>,
    /// Whether `data` has just the size that the part must have.
    is_verbatim: bool,
}

impl BuiltPart {
    /// As in yaml2obj, zeros fill a part up to its stated size. One that has outgrown it gets a new size.
    fn size(&self) -> u64 {
        match self.stated_size {
            _ if self.is_verbatim => self.data.len() as u64,
            Some(size) if size as usize >= self.data.len() => size.into(),
            _ => self.data.len().next_multiple_of(4) as u64,
        }
    }
}

fn body<'i, 'a>(item: &'i Item<'a>, form: Form) -> Option<&'i Item<'a>> {
    item.get(if form == Form::Features { "Flags" } else { body_key(form)? })
}

fn name_of(text: &str) -> Option<FourCc> {
    let bytes: Vec<u8> = text.chars().map(|c| u8::try_from(c).ok()).collect::<Option<_>>()?;
    bytes.try_into().ok().map(FourCc)
}

impl Input<'_> {
    fn part(&mut self, item: &Item) -> BuiltPart {
        let name = self.require(item, "Name").and_then(|name| {
            let found = if let document::Content::Scalar(text) = &name.content { name_of(text) } else { None };
            if found.is_none() {
                self.expected(name, "four characters");
            }
            found
        });
        let name = name.unwrap_or(FourCc(*b"????"));
        let (form, stated_size) = (Form::of(name, true), self.optional_word(item, "Size"));
        let contents = item.get("Contents").map(|contents| (contents, self.bytes(contents)));
        let (mut data, is_verbatim) = match (body(item, form), contents) {
            (None, Some((_, bytes))) => (bytes, true),
            (None, None) if form == Form::Signature => (crate::signature::Signature::default().write(name), false),
            (None, None) => (Vec::new(), false),
            (Some(body), Some((contents, bytes))) => (self.part_over_contents(name, form, body, contents, bytes), true),
            (Some(body), None) => {
                let data = self.part_fields(name, form, body, stated_size, &[]);
                if data.is_none() {
                    self.error(
                        &KEY,
                        body,
                        format!("the key `Contents` is missing: a {name} part cannot be written from its fields alone"),
                    );
                }
                (data.unwrap_or_default(), false)
            }
        };
        if let Some(tail) = item.get("Tail") {
            data.append(&mut self.bytes(tail));
        }
        BuiltPart { name, data, stated_size, is_verbatim }
    }

    fn part_over_contents(
        &mut self,
        name: FourCc,
        form: Form,
        body: &Item,
        contents: &Item,
        bytes: Vec<u8>,
    ) -> Vec<u8> {
        let errors = self.diagnostics.error_count();
        let stage = body.get("ShaderStage").filter(|_| form == Form::Psv);
        let stage = stage.map(|item| self.number(item, Format::Numbered(&crate::parts::names::STAGES), 16) as u32);
        let tree = FieldTree::of_part(name, &bytes, stage);
        let part = tree.parts()[0];
        let node = if form == Form::Features { tree.child(part, "Flags") } else { Some(part) };
        let can_append = matches!(form, Form::Signature | Form::FxcReflection);
        let mut overlay = Overlay { input: self, tree: &tree, bytes, can_append };
        let fits = node.is_some_and(|node| overlay.lay(body, node));
        let bytes = overlay.bytes;
        if fits || self.diagnostics.error_count() > errors {
            return bytes;
        }
        let Some(mut afresh) = self.part_fields(name, form, body, None, tree.bytes()) else {
            self.error(
                &CONTENTS,
                body,
                format!("the records of a {name} part can be edited, but not added or removed"),
            );
            return bytes;
        };
        if form != Form::SourceInfo {
            self.warn_of_lost(contents, &name.to_string());
        }
        crate::record::align(&mut afresh);
        afresh
    }

    fn warn_of_lost(&mut self, contents: &Item, what: &str) {
        let message = format!("{what} is laid out afresh, without the bytes that only `Contents` holds");
        self.diagnostics.warning(&CONTENTS, contents.head(), message);
    }

    /// Puts the header and the parts back into the bytes of an irregular container, if they still fit.
    fn over_contents(&mut self, contents: &Item, header: Option<&Item>, parts: &[BuiltPart]) -> Option<Vec<u8>> {
        let bytes = self.bytes(contents);
        let tree = FieldTree::new(&bytes);
        let places = Container::read(tree.bytes()).parts;
        let mut overlay = Overlay { input: self, tree: &tree, bytes, can_append: false };
        let header_fits =
            header.zip(tree.child(FieldTree::ROOT, "Header")).is_none_or(|(item, id)| overlay.lay(item, id));
        let mut bytes = overlay.bytes;
        if !header_fits
            || places.len() != parts.len()
            || places.iter().zip(parts).any(|(old, new)| new.data.len() > old.data.len())
        {
            self.warn_of_lost(contents, "the container");
            return None;
        }
        for (old, new) in places.iter().zip(parts) {
            let mut whole = Vec::new();
            writer::put_part_header(&mut whole, new.name, new.stated_size.unwrap_or(old.size) as usize);
            whole.extend_from_slice(&new.data);
            whole.resize(PART_HEADER_SIZE + old.data.len(), 0);
            // Parts may overlap, so one that is unchanged is not written.
            let range = old.bits().byte_range();
            if whole != tree.bytes()[range.clone()] {
                bytes[range].copy_from_slice(&whole);
            }
        }
        Some(bytes)
    }

    /// Stated offsets and the stated size stand as long as the parts fit them.
    fn lay_out(&mut self, header: &Item, parts: &[BuiltPart]) -> Vec<u8> {
        let stated = header.get("PartOffsets").map(|list| self.words(Some(list)));
        let mut has_moved = stated.as_ref().is_some_and(|offsets| offsets.len() != parts.len());
        let (mut offsets, mut end) = (Vec::new(), (HEADER_SIZE + parts.len() * 4) as u64);
        for (index, part) in parts.iter().enumerate() {
            let wanted = stated.as_ref().filter(|_| !has_moved).map_or(end, |offsets| offsets[index].into());
            has_moved |= wanted < end || part.stated_size.map(u64::from) != Some(part.size());
            offsets.push(wanted.max(end) as u32);
            end = wanted.max(end) + PART_HEADER_SIZE as u64 + part.size();
        }
        self.optional_word(header, "PartCount");
        let size =
            self.optional_word(header, "FileSize").filter(|_| !has_moved).map_or(end, |size| end.max(size.into()));
        let digest = header.get("Hash").map_or([0; 16], |item| self.fixed_bytes(item));
        let version = header.get("Version").map(|item| self.record(item, VERSION, Shape::of(4)));
        if size > MAX_INPUT_BYTES as u64 {
            self.diagnostics.push(limits::too_large(header.head()));
            return Vec::new();
        }
        let mut out = writer::start(size as usize, &offsets);
        out[4..20].copy_from_slice(&digest);
        if let Some([major, minor, ..]) = version {
            put_bits(&mut out, 20 * 8, 32, (major | minor << 16).into());
        }
        for (part, offset) in parts.iter().zip(offsets) {
            out.resize(offset as usize, 0);
            writer::put_part_header(&mut out, part.name, part.size() as usize);
            out.extend_from_slice(&part.data);
        }
        out.resize(size as usize, 0);
        out
    }
}

fn link_all(header: Option<&Item>, items: &[Item], tree: &FieldTree, links: &mut Links) {
    if let Some((item, id)) = header.zip(tree.child(FieldTree::ROOT, "Header")) {
        link(item, tree, id, links);
    }
    for ((item, &id), part) in items.iter().zip(tree.parts()).zip(Container::read(tree.bytes()).parts) {
        links.add(tree[id].bits, item.span);
        for field in tree.child(id, "PartHeader").into_iter().flat_map(|header| tree.children(header)) {
            item.get(&tree[field].name).into_iter().for_each(|entry| links.add(tree[field].bits, entry.span));
        }
        let fields = body_key(Form::of(part.name, true)).map_or(Some(item), |key| item.get(key));
        fields.into_iter().for_each(|fields| link(fields, tree, id, links));
    }
}
