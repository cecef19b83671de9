//! Metadata blocks, attachments and locations.

use std::ops::Range;

use dxlens_ir::debug_info::FieldType;
use rustc_hash::FxBuildHasher;

use super::*;
use crate::codes::metadata;

#[derive(Default)]
struct MetadataBlock {
    /// The name of the list that follows.
    name: StrId,
    /// The operands that name later metadata: the node, the operand's index, and the number.
    awaited: Vec<(NodeId, usize, u64)>,
}

/// The kinds of attachment. Every module names some twenty and uses few, so a name is interned at its first use.
pub struct Kinds {
    names: Vec<u8>,
    by_number: FxHashMap<u64, (Range<usize>, Option<StrId>)>,
}

impl Default for Kinds {
    fn default() -> Kinds {
        Kinds { names: Vec::with_capacity(400), by_number: FxHashMap::with_capacity_and_hasher(24, FxBuildHasher) }
    }
}

impl Kinds {
    fn define(&mut self, number: u64, name: Record) -> Read<()> {
        let start = self.names.len();
        self.names.extend(name.bytes());
        known(self.by_number.insert(number, (start..self.names.len(), None)).is_none().then_some(()), "a second name")
    }

    fn name(&mut self, number: u64, module: &mut Module) -> Option<StrId> {
        let (range, interned) = self.by_number.get_mut(&number)?;
        Some(*interned.get_or_insert_with(|| module.intern_bytes(&self.names[range.clone()])))
    }
}

impl Reader<'_> {
    pub(super) fn metadata(&mut self) -> Read<()> {
        let mut block = MetadataBlock::default();
        self.records(&mut |reader, code, record| reader.metadata_record(&mut block, code, record))?;
        for (id, index, number) in block.awaited {
            self.module.operands_mut(id)[index] = self.node_operand(number)?;
        }
        Ok(())
    }

    fn metadata_record(&mut self, block: &mut MetadataBlock, code: u32, mut record: Record) -> Read<()> {
        let defined = match code {
            metadata::STRING => Metadata::String(self.intern(record)),
            metadata::VALUE => {
                let (ty, number) = (self.ty(&mut record)?, record.next()?);
                let value = self.absolute_value(number as u32, ty)?;
                Metadata::Value(known((self.type_of(value) == ty).then_some(value), "the type of a value")?)
            }
            metadata::NODE | metadata::DISTINCT_NODE => {
                let id = self.module.add_node(NodeKind::Tuple, code == metadata::DISTINCT_NODE, &[], self.span());
                self.fill_tuple(block, id, record)?
            }
            metadata::NAME => {
                block.name = self.intern(record);
                return Ok(());
            }
            metadata::NAMED_NODE => return self.named_metadata(std::mem::take(&mut block.name), record),
            metadata::KIND => return self.tables.kinds.define(record.next()?, record),
            _ => {
                let kind = known(DebugKind::from_code(code.into()), "its code")?;
                let id = self.module.add_node(NodeKind::Debug(kind), record.next()? & 1 == 1, &[], self.span());
                self.fill_debug_node(block, id, kind, record)?
            }
        };
        self.tables.metadata.push(defined);
        Ok(())
    }

    fn fill_tuple(&mut self, block: &mut MetadataBlock, id: NodeId, record: Record) -> Read<Metadata> {
        self.spend_on_node(record.0.len())?;
        self.tables.node_operands.clear();
        for stored in record.0 {
            self.push_reference(block, id, stored.checked_sub(1))?;
        }
        self.module.set_operands(id, &self.tables.node_operands, &[]);
        Ok(Metadata::Node(id))
    }

    fn fill_debug_node(
        &mut self,
        block: &mut MetadataBlock,
        id: NodeId,
        kind: DebugKind,
        mut record: Record,
    ) -> Read<Metadata> {
        let (fields, is_open) = (kind.fields(), matches!(kind, DebugKind::Expression | DebugKind::Generic));
        // A compile unit's last field is optional.
        let least = fields.len() - usize::from(kind == DebugKind::CompileUnit);
        if record.0.len() < least || (record.0.len() > fields.len() && !is_open) {
            return Err(unknown("the number of operands"));
        }
        let rest = if kind == DebugKind::Expression { FieldType::U64 } else { FieldType::Ref };
        self.spend_on_node(record.0.len())?;
        self.tables.node_operands.clear();
        for index in 0..record.0.len().max(fields.len()) {
            let stored = record.optional();
            match fields.get(index).map_or(rest, |field| field.ty) {
                FieldType::Rotated => self.tables.node_operands.push(Metadata::Int(codes::decode_rotated(stored))),
                ty if ty.is_number() => self.tables.node_operands.push(Metadata::Int(stored)),
                FieldType::Node => self.push_reference(block, id, Some(stored))?,
                _ => self.push_reference(block, id, stored.checked_sub(1))?,
            }
        }
        self.module.set_operands(id, &self.tables.node_operands, &[]);
        Ok(Metadata::Node(id))
    }

    /// Adds the next operand of a node. One that is defined later is null until the block ends.
    #[inline(always)]
    fn push_reference(&mut self, block: &mut MetadataBlock, id: NodeId, number: Option<u64>) -> Read<()> {
        let operand = match number {
            Some(number) if number < self.tables.metadata.len() as u64 => self.node_operand(number)?,
            Some(later) => {
                self.spend(budget::AWAITED_OPERAND)?;
                block.awaited.push((id, self.tables.node_operands.len(), later));
                Metadata::Null
            }
            None => Metadata::Null,
        };
        self.tables.node_operands.push(operand);
        Ok(())
    }

    /// Nodes belong to the module, so they cannot hold a function's values.
    #[inline]
    fn node_operand(&self, number: u64) -> Read<Metadata> {
        let operand = item(&self.tables.metadata, number, "the number of an operand")?;
        known(operand.as_value().is_none_or(Value::is_constant).then_some(operand), "a local value in a node")
    }

    fn node(&self, number: u64) -> Read<NodeId> {
        known(item(&self.tables.metadata, number, "the number of a node")?.as_node(), "the number of a node")
    }

    fn named_metadata(&mut self, name: StrId, record: Record) -> Read<()> {
        self.spend_on_node(record.0.len())?;
        let mut nodes = Vec::with_capacity(record.0.len());
        for &number in record.0 {
            nodes.push(self.node(number)?);
        }
        let span = self.span();
        let named = self.module.named_metadata_mut(name);
        if named.nodes.is_empty() {
            named.nodes = nodes
        } else {
            named.nodes.extend(nodes)
        }
        named.span = span;
        Ok(())
    }

    /// A `DEBUG_LOC` record; `None` if it has no scope.
    pub(super) fn location(&mut self, mut record: Record) -> Read<Option<NodeId>> {
        let (line, column) = (Metadata::Int(record.next()?), Metadata::Int(record.next()?));
        let mut node = || record.next()?.checked_sub(1).map(|number| self.node(number)).transpose();
        let (Some(scope), inlined_at) = (node()?, node()?) else { return Ok(None) };
        let operands = [line, column, scope.into(), inlined_at.into()];
        Ok(Some(self.module.add_node(NodeKind::Debug(DebugKind::Location), false, &operands, self.span())))
    }

    /// The attachments of an instruction or, if the record does not start with one, of the function.
    pub(super) fn attachments(&mut self, code: u32, mut record: Record) -> Read<()> {
        if code != metadata::ATTACHMENT {
            return Ok(());
        }
        let owner = match record.0.len() % 2 {
            1 => Some(item(&self.tables.function.listed, record.next()?, "the number of an instruction")?),
            _ => None,
        };
        let mut attachments = Vec::new();
        while !record.is_empty() {
            let kind = known(self.tables.kinds.name(record.next()?, &mut self.module), "the kind of an attachment")?;
            attachments.push(Attachment { kind, node: self.node(record.next()?)? });
        }
        match owner {
            Some(id) => *self.tables.function.body.attachments_mut(id) = attachments,
            None => self.tables.function.attachments = attachments,
        }
        Ok(())
    }
}
