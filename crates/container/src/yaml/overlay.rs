//! Walks YAML and a field tree side by side: to lay fields over `Contents`, and to link bits to their lines.

use dxlens_base::Links;

use super::Dialect;
use super::document::{Content, Item};
use super::input::Input;
use crate::record::{Format, Role, align, get_bits, put_bits, put_text};
use crate::tree::Value;
use crate::{FieldTree, Kind, NodeId};

/// Changes a copy of the bytes that a tree was read from.
pub struct Overlay<'a, 'd> {
    pub input: &'a mut Input<'d>,
    pub tree: &'a FieldTree,
    pub bytes: Vec<u8>,
    /// Whether names are found by their offset in `bytes`, so that a new one can go at the end.
    pub can_append: bool,
}

impl Overlay<'_, '_> {
    /// Returns whether every value found a place.
    pub fn lay(&mut self, item: &Item, id: NodeId) -> bool {
        let tree = self.tree;
        match tree[id].kind {
            Kind::Group => {
                let shown = tree.children(id).filter(|&child| Dialect::Lossless.shows(tree[child].role));
                // Every entry is laid, so that those that fit are not reported as unknown.
                let misfits = shown.filter(|&child| !self.lay_entry(item, child)).count();
                misfits == 0 && item.entries().iter().all(|entry| entry.used.get())
            }
            Kind::List => {
                let (items, ids) =
                    (self.input.items(Some(item)), || tree.children(id).filter(|&child| tree[child].index.is_some()));
                items
                    .iter()
                    .zip(ids())
                    .fold(items.len() == ids().count(), |fits, (item, child)| self.lay(item, child) && fits)
            }
            _ => self.lay_value(item, id),
        }
    }

    fn lay_entry(&mut self, mapping: &Item, id: NodeId) -> bool {
        let node = &self.tree[id];
        if let Format::FlagKeys(names) = node.format {
            let flags = self.input.flags(mapping, names, node.bits.len() as usize);
            return self.lay_number(id, flags);
        }
        mapping.get(&node.name).map_or(node.role == Role::Layout, |entry| self.lay(entry, id))
    }

    fn lay_number(&mut self, id: NodeId, number: u64) -> bool {
        let node = &self.tree[id];
        let (start, width) = (node.bits.start as usize, node.bits.len() as usize);
        // Other fields may share these bits, so a value that is unchanged is not written.
        if node.number() == Some(number) {
            return true;
        }
        let is_stored = width > 0 && node.number() == Some(get_bits(self.tree.bytes(), start, width));
        if is_stored {
            put_bits(&mut self.bytes, start, width, number);
        }
        is_stored
    }

    fn lay_bytes(&mut self, id: NodeId, bytes: &[u8]) -> bool {
        let old = self.tree.bytes_of(id);
        if old.len() == bytes.len() && old != bytes {
            self.bytes[self.tree[id].bits.byte_range()].copy_from_slice(bytes);
        }
        old.len() == bytes.len()
    }

    fn lay_value(&mut self, item: &Item, id: NodeId) -> bool {
        let node = &self.tree[id];
        match &node.value {
            Value::Number(_) if node.format != Format::Row => {
                let format = if node.format == Format::Text { Format::Decimal } else { node.format };
                let number =
                    self.input.number(item, format, if node.bits.is_empty() { 32 } else { node.bits.len() as usize });
                self.lay_number(id, number)
            }
            Value::Raw => {
                let bytes = self.input.bytes(item);
                self.lay_bytes(id, &bytes)
            }
            Value::Numbers(_) if node.format != Format::Indices => {
                let bytes: Vec<u8> = self.input.words(Some(item)).iter().flat_map(|word| word.to_le_bytes()).collect();
                self.lay_bytes(id, &bytes)
            }
            Value::Text(old) => {
                let text = self.input.text(item);
                if text != *old && self.can_append {
                    let end = self.bytes.len() as u64;
                    put_bits(&mut self.bytes, node.bits.start as usize, 32, end);
                    put_text(&mut self.bytes, &text);
                    align(&mut self.bytes);
                }
                text == *old || self.can_append
            }
            old => match self.input.value(item, node.format, 32) {
                Value::Number(number) => self.lay_number(id, number),
                new => new == *old,
            },
        }
    }
}

/// Links the bits of a node, and of all within it, to the items that they came from.
pub fn link(item: &Item, tree: &FieldTree, id: NodeId, links: &mut Links) {
    if !tree[id].bits.is_empty() {
        links.add(tree[id].bits, item.span);
    }
    for (index, child) in tree.children(id).enumerate() {
        match (&item.content, tree[child].format) {
            _ if tree[child].value == Value::Parent => links.add(tree[child].bits, item.span),
            (Content::Sequence(items), _) if tree[child].index.is_some() => {
                items.get(index).into_iter().for_each(|item| link(item, tree, child, links))
            }
            (Content::Mapping(_), Format::FlagKeys(names)) => {
                names
                    .iter()
                    .filter_map(|(_, name)| item.get(name))
                    .for_each(|flag| links.add(tree[child].bits, flag.span));
            }
            (Content::Mapping(_), _) if tree[child].role != Role::Hidden => {
                item.get(&tree[child].name).into_iter().for_each(|entry| link(entry, tree, child, links))
            }
            _ => {}
        }
    }
}
