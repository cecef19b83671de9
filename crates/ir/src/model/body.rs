//! A function's arguments, blocks and instructions.

use dxlens_base::{Arena, Span};

use super::*;

dxlens_base::define_id! {
    /// An instruction of one [`Body`].
    pub struct InstId;
    /// A block of one [`Body`].
    pub struct BlockId;
    /// A `metadata` argument in one [`Body`].
    pub struct MetadataArgId;
    pub(crate) struct ExtraId;
}

/// Index it with an [`InstId`] or a [`BlockId`].
///
/// Order is apart from identity: a block exists while `order` lists it, and an instruction while a block does. To edit
/// a body while adding to its module, `std::mem::take` it out and put it back afterwards.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub arguments: Vec<Argument>,
    /// The blocks as they are listed, the entry first. A declaration has none.
    pub order: Vec<BlockId>,
    pub blocks: Arena<BlockId, Block>,
    pub instructions: Arena<InstId, Instruction>,
    pub metadata_args: Arena<MetadataArgId, Metadata>,
    operands: Vec<Value>,
    extras: Arena<ExtraId, Extra>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Argument {
    pub ty: TypeId,
    pub name: StrId,
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    pub name: StrId,
    pub instructions: Vec<InstId>,
    /// The label, or the first instruction if there is none.
    pub span: Span,
    /// Where bitcode says that each predecessor stands in the listing's comment; mostly empty.
    pub use_order: Box<[u32]>,
}

/// An operand bundle of a call, such as `"convergencectrl"(token %0)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bundle {
    pub tag: StrId,
    pub values: Vec<Value>,
}

/// What few instructions have.
#[derive(Clone, Debug, Default)]
struct Extra {
    attachments: Vec<Attachment>,
    bundles: Vec<Bundle>,
}

impl Body {
    pub fn entry(&self) -> Option<BlockId> {
        self.order.first().copied()
    }

    /// Adds an empty block at the end.
    pub fn add_block(&mut self, name: StrId, span: Span) -> BlockId {
        let id = self.blocks.push(Block { name, span, ..Block::default() });
        self.order.push(id);
        id
    }

    /// Makes an instruction that no block lists yet. It has no attachments or bundles, even if it is a copy.
    #[inline]
    pub fn create(&mut self, instruction: Instruction, operands: &[Value]) -> InstId {
        let operands = Run::append(&mut self.operands, operands);
        self.instructions.push(Instruction { operands, extra: None, ..instruction })
    }

    /// Puts another instruction in an existing one's place, so that its uses stay as they are.
    pub fn replace(&mut self, id: InstId, instruction: Instruction, operands: &[Value]) {
        self[id] = Instruction { operands: Run::append(&mut self.operands, operands), extra: None, ..instruction };
    }

    /// Adds an instruction at the end of a block.
    #[inline]
    pub fn append(&mut self, block: BlockId, instruction: Instruction, operands: &[Value]) -> InstId {
        let id = self.create(instruction, operands);
        self.blocks[block].instructions.push(id);
        id
    }

    /// Makes room for about so many more instructions.
    pub fn reserve(&mut self, instructions: usize) {
        self.instructions.reserve(instructions);
        self.operands.reserve(instructions * 3);
    }

    pub(super) fn size(&self) -> usize {
        self.instructions.len() + self.operands.len()
    }

    /// Every listed instruction, in order.
    pub fn insts(&self) -> impl Iterator<Item = InstId> + '_ {
        self.order.iter().flat_map(|&block| self[block].instructions.iter().copied())
    }

    #[inline]
    pub fn operands(&self, id: InstId) -> &[Value] {
        &self.operands[self[id].operands.range()]
    }

    #[inline]
    pub fn operands_mut(&mut self, id: InstId) -> &mut [Value] {
        &mut self.operands[self.instructions[id].operands.range()]
    }

    pub fn set_operands(&mut self, id: InstId, operands: &[Value]) {
        if operands.len() <= self.operands(id).len() {
            self[id].operands.len = operands.len() as u32;
            self.operands_mut(id).copy_from_slice(operands);
        } else {
            self[id].operands = Run::append(&mut self.operands, operands);
        }
    }

    /// Rewrites every use in one sweep: operands, bundles and values within `metadata` arguments.
    pub fn map_values(&mut self, map: &mut dyn FnMut(Value) -> Value) {
        for instruction in self.instructions.values() {
            self.operands[instruction.operands.range()].iter_mut().for_each(|value| *value = map(*value));
        }
        for bundle in self.extras.values_mut().iter_mut().flat_map(|extra| &mut extra.bundles) {
            bundle.values.iter_mut().for_each(|value| *value = map(*value));
        }
        for metadata in self.metadata_args.values_mut() {
            if let Metadata::Value(value) = metadata {
                *value = map(*value);
            }
        }
    }

    /// Unlists the instructions that `keep` refuses.
    pub fn retain(&mut self, keep: &mut dyn FnMut(InstId) -> bool) {
        self.blocks.values_mut().iter_mut().for_each(|block| block.instructions.retain(|&id| keep(id)));
    }

    /// The function that a call names directly.
    #[inline]
    pub fn callee(&self, id: InstId) -> Option<FunctionId> {
        if matches!(self[id].op, Op::Call(_) | Op::Invoke(_)) { self.operands(id)[0].as_function() } else { None }
    }

    /// The arguments of a call; none for any other instruction.
    #[inline]
    pub fn call_arguments(&self, id: InstId) -> &[Value] {
        match (self[id].op, self.operands(id)) {
            (Op::Call(_), [_, arguments @ ..]) | (Op::Invoke(_), [_, arguments @ .., _, _]) => arguments,
            _ => &[],
        }
    }

    /// What an instruction's `metadata` arguments hold.
    #[inline]
    pub fn metadata_operands(&self, id: InstId) -> impl Iterator<Item = Metadata> + '_ {
        let operands = if self.metadata_args.is_empty() { &[] } else { self.operands(id) };
        operands.iter().filter_map(|&value| if let Value::Metadata(id) = value { Some(self[id]) } else { None })
    }

    /// The values of a phi, or the cases of a switch, each with its block.
    pub fn incoming(&self, id: InstId) -> impl Iterator<Item = (Value, BlockId)> + '_ {
        let pairs = self.operands(id).as_chunks::<2>().0.iter().skip(usize::from(matches!(self[id].op, Op::Switch)));
        pairs.filter_map(|pair| Some((pair[0], pair[1].as_block()?)))
    }

    pub fn terminator(&self, block: BlockId) -> Option<InstId> {
        self[block].instructions.last().copied().filter(|&id| self[id].op.is_terminator())
    }

    /// The targets of a block's terminator, in order and with repeats.
    pub fn successors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> + '_ {
        self.terminator(block).map_or(&[][..], |id| self.operands(id)).iter().filter_map(|value| value.as_block())
    }

    /// An instruction's attachments other than `!dbg`.
    #[inline]
    pub fn attachments(&self, id: InstId) -> &[Attachment] {
        self[id].extra.map_or(&[], |extra| &self.extras[extra].attachments)
    }

    pub fn attachments_mut(&mut self, id: InstId) -> &mut Vec<Attachment> {
        &mut self.extra_mut(id).attachments
    }

    #[inline]
    pub fn bundles(&self, id: InstId) -> &[Bundle] {
        self[id].extra.map_or(&[], |extra| &self.extras[extra].bundles)
    }

    pub fn bundles_mut(&mut self, id: InstId) -> &mut Vec<Bundle> {
        &mut self.extra_mut(id).bundles
    }

    fn extra_mut(&mut self, id: InstId) -> &mut Extra {
        let extra = *self.instructions[id].extra.get_or_insert_with(|| self.extras.push(Extra::default()));
        &mut self.extras[extra]
    }
}
