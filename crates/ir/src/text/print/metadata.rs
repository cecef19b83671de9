//! Metadata.

use super::numbering::is_printed_in_place;
use super::spelling::{integer, metadata_name, quoted, separated};
use super::*;
use crate::debug_info::{Field, FieldType};
use crate::text::dwarf;

/// The tag of a local variable that is not a parameter.
const AUTO_VARIABLE: u64 = 0x100;

impl Writer<'_> {
    pub(super) fn metadata(&mut self, out: &mut String, metadata: Metadata) {
        match self.numbers.merged.operand(metadata) {
            Metadata::Null => out.push_str("null"),
            Metadata::String(text) => {
                out.push('!');
                quoted(out, self.module.bytes(text));
            }
            Metadata::Node(id) if is_printed_in_place(self.module, id) => self.debug_node(out, id),
            Metadata::Node(id) => match self.numbers.node_numbers[id] {
                Some(number) => {
                    out.push('!');
                    integer(out, number);
                }
                None => out.push_str("<unlisted>"),
            },
            Metadata::Value(value) => self.typed_value(out, value),
            Metadata::Int(number) => integer(out, number),
            Metadata::Word(text) => out.push_str(&self.module[text]),
        }
    }

    #[inline]
    pub(super) fn attachments(&mut self, out: &mut String, separator: &str, attachments: &[Attachment]) {
        for attachment in attachments {
            out.push_str(separator);
            metadata_name(out, self.module, attachment.kind);
            out.push(' ');
            self.metadata(out, Metadata::Node(attachment.node));
        }
    }

    pub(super) fn named_metadata(&mut self, out: &mut Sink<Span>, named: &NamedMetadata) {
        let start = out.offset();
        metadata_name(out.text(), self.module, named.name);
        out.push_str(" = !{");
        separated(out.text(), &named.nodes, |out, &id| self.metadata(out, Metadata::Node(id)));
        out.push('}');
        link(out, start, named.span);
    }

    pub(super) fn node_definition(&mut self, out: &mut Sink<Span>, id: NodeId) {
        let start = out.offset();
        self.metadata(out.text(), Metadata::Node(id));
        out.push_str(" = ");
        self.node_body(out, id);
        link(out, start, self.module[id].span);
    }

    pub(super) fn node_body(&mut self, out: &mut Sink<Span>, id: NodeId) {
        if self.numbers.merged.is_distinct(id) {
            out.push_str("distinct ");
        }
        if self.module[id].kind != NodeKind::Tuple {
            return self.debug_node(out.text(), id);
        }
        out.push_str("!{");
        for (index, &operand) in self.module.operands(id).iter().enumerate() {
            if index > 0 {
                out.push_str(", ");
            }
            let start = out.offset();
            self.metadata(out.text(), operand);
            if out.is_recording() && self.module.operand_span(id, index) != self.module[id].span {
                link(out, start, self.module.operand_span(id, index));
            }
        }
        out.push('}');
    }

    fn debug_node(&mut self, out: &mut String, id: NodeId) {
        let operands = self.module.operands(id);
        match self.module[id].kind {
            NodeKind::Debug(kind) => {
                out.extend(["!", kind.keyword(), "("]);
                if kind == DebugKind::Expression { expression(out, operands) } else { self.fields(out, kind, operands) }
            }
            NodeKind::Modern(name) => {
                out.extend(["!", &self.module[name], "("]);
                separated(out, operands.as_chunks().0, |out, &[key, value]| self.modern_field(out, key, value));
            }
            NodeKind::Tuple => return,
        }
        out.push(')');
    }

    fn fields(&mut self, out: &mut String, kind: DebugKind, operands: &[Metadata]) {
        let merged = &self.numbers.merged;
        let operand = |index: usize| merged.operand(operands.get(index).copied().unwrap_or_default());
        let is_parameter = kind == DebugKind::LocalVariable && operand(0) != Metadata::Int(AUTO_VARIABLE);
        let is_shown = |(field, value): &(&Field, Metadata)| {
            let is_default = value.is_null() || *value == Metadata::Int(field.default.into());
            field.always_printed || !is_default || (is_parameter && field.name == "arg")
        };
        let in_order =
            kind.print_order().iter().map(|&index| (&kind.fields()[usize::from(index)], operand(index.into())));
        separated(out, in_order.filter(is_shown), |out, (field, value)| {
            out.extend([field.name, ": "]);
            match (field.ty, value) {
                (FieldType::Text, Metadata::String(text)) => quoted(out, self.module.bytes(text)),
                (FieldType::Text, Metadata::Null) => out.push_str("\"\""),
                (FieldType::Flags, Metadata::Int(flags)) => debug_flags(out, flags),
                (_, Metadata::Int(number)) => named_number(out, field.ty, number),
                _ => self.metadata(out, value),
            }
        });
        if let Some(rest @ [_, ..]) = operands.get(kind.fields().len()..) {
            out.push_str(", operands: {");
            separated(out, rest, |out, &operand| self.metadata(out, operand));
            out.push('}');
        }
    }

    fn modern_field(&mut self, out: &mut String, key: Metadata, value: Metadata) {
        if key != Metadata::Word(StrId::EMPTY) {
            self.metadata(out, key);
            out.push_str(": ");
        }
        match value {
            Metadata::String(text) => quoted(out, self.module.bytes(text)),
            _ => self.metadata(out, value),
        }
    }
}

fn named_number(out: &mut String, ty: FieldType, number: u64) {
    match dwarf::dwarf_name(ty, number) {
        Some(name) => out.extend([dwarf::names(ty).0, name]),
        None if matches!(ty, FieldType::Signed | FieldType::Rotated) => integer(out, number as i64),
        None => integer(out, number),
    }
}

/// The access, which takes two bits, then each named bit, then the rest as a number.
fn debug_flags(out: &mut String, flags: u64) {
    let masks = std::iter::once(3).chain((2..15).map(|bit| 1 << bit)).chain([u64::MAX << 15]);
    for (index, part) in masks.map(|mask| flags & mask).filter(|&part| part != 0).enumerate() {
        out.push_str(if index == 0 { "" } else { " | " });
        named_number(out, FieldType::Flags, part);
    }
}

/// A `DIExpression` as it is defined: `!DIExpression(DW_OP_bit_piece, 0, 32)`.
pub fn expression_text(module: &Module, id: NodeId) -> String {
    let mut text = String::from("!DIExpression(");
    expression(&mut text, module.operands(id));
    text + ")"
}

fn expression(out: &mut String, operands: &[Metadata]) {
    let names = dwarf::expression_operations(operands).unwrap_or_default();
    separated(out, operands.iter().enumerate(), |out, (index, operand)| match (names.get(index), operand) {
        (Some(Some(name)), _) => out.push_str(name),
        (_, Metadata::Int(number)) => integer(out, *number),
        _ => {}
    });
}
