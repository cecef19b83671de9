//! Metadata: definitions, tuples, attachments and debug nodes.

use super::cursor::unescape;
use super::*;
use crate::debug_info::{Field, FieldType};
use crate::text::dwarf;

impl Parser<'_> {
    /// `!0 = ...` or `!name = !{...}`
    pub(super) fn metadata_item(&mut self) -> Parsed<()> {
        let start = self.cursor.position();
        if !self.cursor.byte(1).is_ascii_digit() {
            return self.named_metadata();
        }
        let id = self.node_reference()?;
        if !self.module[id].span.is_none() {
            return Err(self.complain(&REDEFINED, self.cursor.span_from(start), "is already defined"));
        }
        self.expect(b'=')?;
        self.module[id].distinct = self.cursor.eat_word("distinct");
        let outcome = self.node_body(id);
        self.module[id].span = self.cursor.span_from(start);
        outcome
    }

    fn named_metadata(&mut self) -> Parsed<()> {
        let start = self.cursor.position();
        let name = self.metadata_name()?;
        let mut nodes = Vec::new();
        let outcome = b"=!{".iter().try_for_each(|&byte| self.expect(byte));
        let outcome = outcome.and_then(|()| self.list(b'}', &mut |parser| parser.node().map(|node| nodes.push(node))));
        let named = self.module.named_metadata_mut(name);
        named.nodes.append(&mut nodes);
        named.span = named.span.or(self.cursor.span_from(start));
        outcome
    }

    fn metadata_name(&mut self) -> Parsed<StrId> {
        let len = self.cursor.token_len();
        if self.cursor.peek() != b'!' || len < 2 || matches!(self.cursor.byte(1), b'"' | b'0'..=b'9') {
            return self.expected("a metadata name, such as '!dbg'");
        }
        Ok(self.module.intern_bytes(&unescape(&self.cursor.take(len).as_bytes()[1..])))
    }

    /// `!kind !0`
    pub(super) fn attachment(&mut self) -> Parsed<Attachment> {
        let kind = self.metadata_name()?;
        self.known.entry(Key::AttachmentKind(kind)).or_insert_with(|| {
            self.attachment_kinds += 1;
            FIXED_ATTACHMENT_KINDS
                .iter()
                .position(|&fixed| fixed == &self.module[kind])
                .unwrap_or(self.attachment_kinds)
        });
        Ok(Attachment { kind, node: self.node()? })
    }

    /// `!0`. A node has no span until it is defined.
    fn node_reference(&mut self) -> Parsed<NodeId> {
        let start = self.cursor.position();
        let number = self.numbered(1)?;
        Ok(NodeId::from_index(*self.known.entry(Key::Node(number)).or_insert_with(|| {
            let id = self.module.tuple(&[]);
            self.awaited_nodes.push((id, self.cursor.span_from(start)));
            id.index()
        })))
    }

    pub(super) fn report_missing_nodes(&mut self) {
        for (id, span) in std::mem::take(&mut self.awaited_nodes) {
            if self.module[id].span.is_none() {
                self.module[id].span = span;
                self.complain(&UNDEFINED, span, "is not defined");
            }
        }
    }

    /// A reference to a node, or a node written in place.
    fn node(&mut self) -> Parsed<NodeId> {
        if self.cursor.peek() == b'!' && self.cursor.byte(1).is_ascii_digit() {
            return self.node_reference();
        }
        let (start, id) = (self.cursor.position(), self.module.tuple(&[]));
        self.node_body(id)?;
        self.module[id].span = self.cursor.span_from(start);
        Ok(id)
    }

    /// Any operand but `null`.
    pub(super) fn metadata(&mut self) -> Parsed<Metadata> {
        match (self.cursor.peek(), self.cursor.byte(1)) {
            (b'!', b'"') => self.quoted(1).map(|bytes| Metadata::String(self.module.intern_bytes(&bytes))),
            (b'!', _) => self.node().map(Metadata::Node),
            _ => self.typed_constant().map(Metadata::Value),
        }
    }

    fn metadata_or_null(&mut self) -> Parsed<Metadata> {
        if self.cursor.eat_word("null") { Ok(Metadata::Null) } else { self.metadata() }
    }

    /// Fills a node. After an error, a tuple keeps the operands before it.
    fn node_body(&mut self, id: NodeId) -> Parsed<()> {
        if self.cursor.peek() != b'!' {
            return self.expected("a metadata node, such as '!{}'");
        }
        self.descend(Nesting::Metadata)?;
        let first = self.node_operands.len();
        let outcome = if self.cursor.byte(1).is_ascii_alphabetic() { self.debug_node(first) } else { self.tuple() };
        self.module[id].kind = *outcome.as_ref().unwrap_or(&NodeKind::Tuple);
        self.module.set_operands(id, &self.node_operands[first..], &self.node_operand_spans[first..]);
        self.drop_operands(first);
        self.ascend(Nesting::Metadata);
        outcome.map(|_| ())
    }

    fn drop_operands(&mut self, first: usize) {
        self.node_operands.truncate(first);
        self.node_operand_spans.truncate(first);
    }

    fn push_operand(&mut self, operand: Metadata, start: usize) {
        self.node_operands.push(operand);
        self.node_operand_spans.push(self.cursor.span_from(start));
    }

    fn tuple(&mut self) -> Parsed<NodeKind> {
        self.cursor.advance(1);
        self.expect(b'{')?;
        self.list(b'}', &mut |parser| {
            let start = parser.cursor.position();
            parser.metadata_or_null().map(|operand| parser.push_operand(operand, start))
        })?;
        Ok(NodeKind::Tuple)
    }

    fn debug_node(&mut self, first: usize) -> Parsed<NodeKind> {
        let name = &self.cursor.take(self.cursor.token_len())[1..];
        let kind = DebugKind::from_keyword(name);
        if kind.is_none() {
            self.modern(name)?;
        }
        self.expect(b'(')?;
        let outcome = match kind.filter(|&kind| !self.is_modern() || self.suits_old_table(kind)) {
            Some(DebugKind::Expression) => {
                self.list(b')', &mut Self::expression_item).map(|()| kind.map(NodeKind::Debug))
            }
            Some(kind) => self.debug_fields(kind, first).map(|()| Some(NodeKind::Debug(kind))),
            None => self.list(b')', &mut Self::modern_field).map(|()| None),
        };
        let kind = outcome.inspect_err(|_| self.drop_operands(first))?;
        Ok(kind.unwrap_or_else(|| NodeKind::Modern(self.module.intern(name))))
    }

    /// Whether the modern node ahead is an empty expression or a plain location, which have not changed.
    fn suits_old_table(&self, kind: DebugKind) -> bool {
        let mut ahead = self.cursor;
        while kind == DebugKind::Location && kind.fields().iter().any(|field| field.name == ahead.word()) {
            ahead = ahead.after_token().after_token().after_token();
            ahead.eat(b',');
        }
        matches!(kind, DebugKind::Location | DebugKind::Expression) && ahead.peek() == b')'
    }

    fn expression_item(&mut self) -> Parsed<()> {
        let start = self.cursor.position();
        let operation =
            self.keyword(|word| dwarf::OPERATIONS.iter().find(|entry| entry.1 == word).map(|entry| entry.0));
        if operation.is_none() && self.cursor.peek() == b'D' {
            let word = self.cursor.take_word();
            self.modern(word)?;
        }
        operation.map_or_else(|| self.u64(), Ok).map(|number| self.push_operand(Metadata::Int(number), start))
    }

    fn debug_fields(&mut self, kind: DebugKind, first: usize) -> Parsed<()> {
        let (fields, start) = (kind.fields(), self.cursor.position());
        let blank =
            |field: &Field| if field.ty.is_number() { Metadata::Int(field.default.into()) } else { Metadata::Null };
        self.node_operands.extend(fields.iter().map(blank));
        self.node_operand_spans.resize(self.node_operands.len(), Span::NONE);
        self.list(b')', &mut |parser| parser.debug_field(kind, first))?;
        let spans = &self.node_operand_spans[first..];
        match fields.iter().zip(spans).find(|(field, span)| field.required && span.is_none()) {
            Some((field, _)) if self.strict => {
                self.fail(&SYNTAX, self.cursor.span_from(start), format!("the field '{}' is missing", field.name))
            }
            Some(_) if !self.is_modern() => self.modern(kind.keyword()),
            _ => Ok(()),
        }
    }

    fn debug_field(&mut self, kind: DebugKind, first: usize) -> Parsed<()> {
        let name = self.cursor.word();
        if name.is_empty() {
            return self.expected("a field");
        }
        self.cursor.advance(name.len());
        let label = self.cursor.previous_token();
        if kind == DebugKind::Generic && name == "operands" {
            return if self.cursor.peek() == b':' { self.tuple().map(|_| ()) } else { self.expected("':'") };
        }
        let Some(index) = kind.fields().iter().position(|field| field.name == name) else {
            self.needs_modern |= !self.strict;
            return Err(self.complain(&SYNTAX, label, &format!("is not a field of {} in LLVM 3.7", kind.keyword())));
        };
        if !self.node_operand_spans[first + index].is_none() {
            return Err(self.complain(&REDEFINED, label, "is given twice"));
        }
        self.expect(b':')?;
        let start = self.cursor.position();
        self.node_operands[first + index] = self.field_value(kind.fields()[index].ty)?;
        self.node_operand_spans[first + index] = self.cursor.span_from(start);
        Ok(())
    }

    fn field_value(&mut self, ty: FieldType) -> Parsed<Metadata> {
        Ok(match ty {
            FieldType::Ref => self.metadata_or_null()?,
            FieldType::Node => self.metadata()?,
            FieldType::Text => {
                Some(self.interned_string()?).filter(|text| !text.is_empty()).map_or(Metadata::Null, Metadata::String)
            }
            FieldType::Signed | FieldType::Rotated => match self.cursor.word().parse::<i64>() {
                Ok(number) => {
                    self.cursor.take_word();
                    Metadata::Int(number as u64)
                }
                Err(_) => return self.expected("a signed number"),
            },
            _ => {
                let mut number = self.field_number(ty)?;
                while ty == FieldType::Flags && self.cursor.eat(b'|') {
                    number |= self.field_number(ty)?;
                }
                Metadata::Int(number)
            }
        })
    }

    fn field_number(&mut self, ty: FieldType) -> Parsed<u64> {
        if let Some(number) = dwarf::number(ty, self.cursor.word()) {
            self.cursor.take_word();
            return Ok(number);
        }
        let most = match ty {
            FieldType::Bool => return self.expected("'true' or 'false'"),
            FieldType::U64 => u64::MAX,
            FieldType::U32 | FieldType::Flags => u32::MAX.into(),
            _ => u16::MAX.into(),
        };
        self.number_up_to(0, most)
    }

    /// `key: value` or `value`, kept without knowing what either means.
    fn modern_field(&mut self) -> Parsed<()> {
        let start = self.cursor.position();
        let has_key = self.cursor.byte(self.cursor.name_len(0)) == b':';
        let key = if has_key { self.cursor.take_word() } else { "" };
        self.cursor.eat(b':');
        let key = self.module.intern(key);
        self.push_operand(Metadata::Word(key), start);
        let start = self.cursor.position();
        let value = match (self.cursor.peek(), self.cursor.digits(0)) {
            (b'"', _) => Metadata::String(self.interned_string()?),
            (b'!', _) => self.metadata()?,
            (_, Some(_)) => Metadata::Int(self.u64()?),
            _ if self.cursor.eat_word("null") => Metadata::Null,
            _ => Metadata::Word(self.raw_text(true)),
        };
        self.push_operand(value, start);
        Ok(())
    }
}
