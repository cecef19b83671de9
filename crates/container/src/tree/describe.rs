//! Values as text for people.

use super::{FieldTree, NodeId, Value};
use crate::record::{Format, NULL};

/// The most bytes, or items of a list, that a value shows.
const MAX_SHOWN: usize = 32;

impl FieldTree {
    /// A node's value, shortened if it is a long run; empty for a group.
    pub fn value(&self, id: NodeId) -> String {
        let node = &self[id];
        match &node.value {
            Value::None => String::new(),
            Value::Null => "null".to_owned(),
            Value::Number(number) => spell_number(*number, node.format),
            Value::Numbers(all) => spell_list(all.len(), &|index| spell_number(all[index].into(), node.format)),
            Value::Text(text) => text.clone(),
            Value::Texts(all) => spell_list(all.len(), &|index| all[index].clone()),
            Value::Bytes(bytes) => spell_bytes(bytes),
            Value::Raw => spell_bytes(self.bytes_of(id)),
            Value::Parent => node.parent.map(|parent| self.value(parent)).unwrap_or_default(),
        }
    }

    /// What a number stands for: the name of an enum's value, the names of flags, or a mask's components.
    pub fn value_name(&self, id: NodeId) -> Option<String> {
        let number = self[id].number()?;
        match self[id].format {
            Format::Named(names) | Format::Numbered(names) | Format::Renamed(names) => {
                names.name(number).map(Into::into)
            }
            Format::Flags(names) | Format::FlagKeys(names) | Format::FlagMap(names) => Some(names.spell_flags(number)),
            Format::Count if number == u64::from(NULL) => Some("unbounded".to_owned()),
            Format::Mask if number & 15 != 0 => {
                Some("xyzw".char_indices().filter(|(bit, _)| number >> bit & 1 != 0).map(|entry| entry.1).collect())
            }
            _ => None,
        }
    }

    /// The value with its name, such as `5 (Pixel)`.
    pub fn describe(&self, id: NodeId) -> String {
        match self.value_name(id) {
            Some(name) => format!("{} ({name})", self.value(id)),
            None => self.value(id),
        }
    }
}

fn spell_number(number: u64, format: Format) -> String {
    match format {
        Format::Hex | Format::Flags(_) | Format::FlagKeys(_) | Format::FlagMap(_) => format!("{number:#X}"),
        Format::Count if number == u64::from(NULL) => "-1".to_owned(),
        Format::Float => crate::record::spell_float(number as u32, true),
        Format::Bool => (number != 0).to_string(),
        Format::Quad => spell_list(4, &|index| (number >> (index * 8) & 0xFF).to_string()),
        _ => number.to_string(),
    }
}

fn spell_list(len: usize, item: &dyn Fn(usize) -> String) -> String {
    let shown = (0..len.min(MAX_SHOWN)).map(item).collect::<Vec<_>>().join(", ");
    if len > MAX_SHOWN { format!("[{shown}, … {len} in all]") } else { format!("[{shown}]") }
}

fn spell_bytes(bytes: &[u8]) -> String {
    if bytes.len() > MAX_SHOWN || bytes.is_empty() {
        return format!("{} bytes", bytes.len());
    }
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
