//! The module's metadata, and a function's locations and attachments.

use dxlens_ir::debug_info::FieldType;

use super::*;
use crate::codes::{function, metadata};

impl Writer<'_> {
    pub(super) fn module_metadata(&mut self) {
        let module = self.module;
        for index in 0..self.numbers.metadata.len() {
            self.ensure_open(block::METADATA);
            match self.numbers.metadata[index] {
                Metadata::Node(id) => self.node(id),
                Metadata::Value(value) => self.value_as_metadata(module.constant_type(value), value),
                Metadata::String(text) => {
                    self.push_string(text);
                    self.emit(metadata::STRING, Span::NONE);
                }
                _ => {}
            }
        }
        for named in module.all_named_metadata() {
            self.ensure_open(block::METADATA);
            self.push_string(named.name);
            self.emit(metadata::NAME, named.span);
            named.nodes.iter().for_each(|&id| self.push_node(id));
            self.emit(metadata::NAMED_NODE, named.span);
        }
        self.leave_if_open(block::METADATA);
        self.enter(block::METADATA);
        let own = std::mem::take(&mut self.numbers.kinds).into_iter().map(|kind| module.bytes(kind));
        for (number, name) in (0u32..).zip(FIXED_ATTACHMENT_KINDS.iter().map(|name| name.as_bytes()).chain(own)) {
            self.push(number);
            self.push_bytes(name);
            self.emit(metadata::KIND, Span::NONE);
        }
        self.leave();
    }

    pub(super) fn value_as_metadata(&mut self, ty: TypeId, value: Value) {
        self.push_type(ty);
        self.push(self.numbers.value(value));
        self.emit(metadata::VALUE, Span::NONE);
    }

    fn push_node(&mut self, id: NodeId) {
        self.push(self.numbers.metadata(id.into()).unwrap_or(0));
    }

    /// The number plus one, or zero for null.
    fn push_optional(&mut self, operand: Metadata) {
        self.push(self.numbers.metadata(operand).map_or(0, |number| number + 1));
    }

    fn node(&mut self, id: NodeId) {
        let (operands, is_distinct) = (self.module.operands(id), self.numbers.merged.is_distinct(id));
        let Node { kind, span, .. } = self.module[id];
        let NodeKind::Debug(kind) = kind else {
            operands.iter().filter(|_| kind == NodeKind::Tuple).for_each(|&operand| self.push_optional(operand));
            return self.emit(if is_distinct { metadata::DISTINCT_NODE } else { metadata::NODE }, span);
        };
        self.push(is_distinct);
        for (index, &operand) in operands.iter().enumerate() {
            match (kind.fields().get(index).map(|field| field.ty), operand) {
                (Some(FieldType::Rotated), Metadata::Int(number)) => self.push(codes::encode_rotated(number)),
                (_, Metadata::Int(number)) => self.push(number),
                (Some(FieldType::Node), _) => self.push(self.numbers.metadata(operand).unwrap_or(0)),
                _ => self.push_optional(operand),
            }
        }
        self.emit(kind as u32, span);
    }

    /// Follows an instruction with its location, unless that is some other kind of node.
    pub(super) fn location(&mut self, id: NodeId, last: &mut Option<NodeId>) {
        let (NodeKind::Debug(DebugKind::Location), &[Metadata::Int(line), Metadata::Int(column), scope, inlined_at]) =
            (self.module[id].kind, self.module.operands(id))
        else {
            return;
        };
        if last.replace(self.numbers.merged.node(id)) == *last {
            return self.emit(function::DEBUG_LOC_AGAIN, self.module[id].span);
        }
        self.record.extend([line, column]);
        self.push_optional(scope);
        self.push_optional(inlined_at);
        self.emit(function::DEBUG_LOC, self.module[id].span);
    }

    /// `instruction` counts every instruction of the function; `None` is for the function itself.
    #[inline]
    pub(super) fn attachments(&mut self, instruction: Option<u64>, attachments: &[Attachment], span: Span) {
        if attachments.is_empty() {
            return;
        }
        self.ensure_open(block::METADATA_ATTACHMENT);
        self.record.extend(instruction);
        for attachment in attachments {
            self.push(self.numbers.kind(attachment.kind));
            self.push_node(attachment.node);
        }
        self.emit(metadata::ATTACHMENT, span);
    }
}
