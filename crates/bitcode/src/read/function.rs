//! A function's block: its basic blocks, and the numbering of its values.

use super::*;
use crate::codes::{function, use_list};

/// The fewest bits that an instruction takes, as DXC writes them, and about how many on average.
const LEAST_INSTRUCTION_BITS: u64 = 2;
const USUAL_INSTRUCTION_BITS: u64 = 48;

/// Functions share types, so a few records could ask for any number of parameters.
const MAX_PARAMETERS: usize = 1 << 22;

#[derive(Default)]
pub struct FunctionState {
    pub body: Body,
    /// The operands of the instruction that is being read.
    pub operands: Vec<Value>,
    /// Every instruction so far, in order.
    pub listed: Vec<InstId>,
    pub attachments: Vec<Attachment>,
    is_open: bool,
    /// The index of the block that is being filled, and where in `listed` it starts.
    block: usize,
    block_start: usize,
    /// The placeholders, by their index, of the values that were used before their definition.
    awaited: FxHashMap<u64, usize>,
    last_location: Option<NodeId>,
    parameters: usize,
}

impl FunctionState {
    pub fn count_parameters(&mut self, count: usize) -> Read<()> {
        self.parameters += count;
        if self.parameters > MAX_PARAMETERS {
            return Err(fault(format!("functions have more parameters in all than the limit of {MAX_PARAMETERS}")));
        }
        Ok(())
    }

    fn close_block(&mut self) {
        let instructions = self.listed[self.block_start..].to_vec();
        let span = self.body[instructions[0]].span;
        let block = &mut self.body[BlockId::from_index(self.block)];
        (block.instructions, block.span) = (instructions, span);
        (self.block, self.block_start) = (self.block + 1, self.listed.len());
    }
}

impl Reader<'_> {
    pub(super) fn function(&mut self) -> Read<()> {
        let id = self.tables.symbols.next_body().ok_or_else(|| fault("there are more bodies than functions"))?;
        let (values, metadata) = (self.tables.values.len(), self.tables.metadata.len());
        let state = &mut self.tables.function;
        state.body = std::mem::take(&mut self.module[id].body);
        let expected = (self.stream.bits_left() / USUAL_INSTRUCTION_BITS).min(1 << 18) as usize;
        state.body.reserve(expected);
        state.listed.clear();
        state.listed.reserve(expected);
        self.tables.values.reserve(expected);
        (state.is_open, state.block, state.block_start, state.last_location) = (true, 0, 0, None);
        self.tables.values.extend((0..state.body.arguments.len() as u32).map(Value::Arg));
        let outcome = self.entries(Self::function_record, Self::function_block).and_then(|()| {
            let state = &self.tables.function;
            if !state.awaited.is_empty() {
                return Err(fault("the function uses a value that it never defines"));
            }
            known((state.block > 0 && state.block == state.body.order.len()).then_some(()), "the number of blocks")
        });
        if outcome.is_err() && !self.budget.is_spent() {
            self.mend_body();
        }
        self.tables.function.is_open = false;
        self.module[id].body = std::mem::take(&mut self.tables.function.body);
        self.module[id].symbol.attachments = std::mem::take(&mut self.tables.function.attachments);
        self.tables.values.truncate(values);
        self.tables.metadata.truncate(metadata);
        outcome
    }

    /// Ends every unfinished block, and turns what was never defined into `undef`.
    fn mend_body(&mut self) {
        let state = &mut self.tables.function;
        while state.block < state.body.order.len() {
            state.listed.push(state.body.create(Instruction::new(Op::Unreachable, TypeId::VOID, Span::NONE), &[]));
            state.close_block();
        }
        let mut undefined = vec![None; state.body.instructions.len()];
        for (_, index) in state.awaited.drain() {
            undefined[index] = Some(self.module.const_undef(state.body[InstId::from_index(index)].ty));
        }
        state.body.map_values(&mut |value| value.as_inst().and_then(|id| undefined[id.index()]).unwrap_or(value));
    }

    fn function_block(&mut self, id: u32) -> Read<()> {
        match id {
            block::CONSTANTS => self.constants(),
            block::METADATA => self.metadata(),
            block::VALUE_SYMTAB => self.records(&mut Self::name),
            block::METADATA_ATTACHMENT => self.records(&mut Self::attachments),
            block::USELIST => self.records(&mut Self::use_order),
            _ => self.unknown_block(id),
        }
    }

    fn use_order(&mut self, code: u32, record: Record) -> Read<()> {
        if let (use_list::BB, [places @ .., number]) = (code, record.0) {
            let block = self.block(*number)?;
            self.tables.function.body[block].use_order = places.iter().map(|&place| place as u32).collect();
        }
        Ok(())
    }

    #[inline(always)]
    fn function_record(&mut self, code: u32, mut record: Record) -> Read<()> {
        match code {
            function::DECLAREBLOCKS => {
                let (count, body) = (record.next()?, &self.tables.function.body);
                let fits = body.order.is_empty() && count <= self.stream.bits_left() / LEAST_INSTRUCTION_BITS;
                known(fits.then_some(()), "the number of blocks")?;
                self.spend((count as usize).saturating_mul(budget::BASIC_BLOCK))?;
                let body = &mut self.tables.function.body;
                (0..count).for_each(|_| _ = body.add_block(StrId::EMPTY, Span::NONE));
            }
            function::DEBUG_LOC | function::DEBUG_LOC_AGAIN => {
                if code == function::DEBUG_LOC {
                    self.tables.function.last_location = self.location(record)?;
                }
                let state = &mut self.tables.function;
                state.body[*known(state.listed.last(), "a location before any instruction")?].location =
                    state.last_location;
            }
            _ => {
                self.tables.function.operands.clear();
                let instruction = self.instruction(code, record)?;
                self.append(instruction)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn append(&mut self, instruction: Instruction) -> Read<()> {
        let Tables { function: state, values, .. } = &mut self.tables;
        if state.block >= state.body.order.len() {
            return Err(fault("the instruction comes after the function's last block"));
        }
        let has_value = instruction.ty != TypeId::VOID;
        let number = values.len() as u64;
        let id = match (has_value && !state.awaited.is_empty()).then(|| state.awaited.get(&number)).flatten() {
            Some(&index) => {
                let id = InstId::from_index(index);
                known((state.body[id].ty == instruction.ty).then_some(()), "the type that an earlier use gave it")?;
                state.awaited.remove(&number);
                state.body.replace(id, instruction, &state.operands);
                id
            }
            None => state.body.create(instruction, &state.operands),
        };
        if has_value {
            values.push(Value::Inst(id));
        }
        state.listed.push(id);
        if instruction.op.is_terminator() {
            state.close_block();
        }
        Ok(())
    }

    #[inline]
    pub(super) fn block(&self, number: u64) -> Read<BlockId> {
        item(&self.tables.function.body.order, number, "the number of a block")
    }

    #[inline]
    pub(super) fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(&self.tables.function.body, value)
    }

    /// The number of the value that lies so far before the next one.
    #[inline]
    pub(super) fn back(&self, distance: u64) -> u32 {
        (self.tables.values.len() as u32).wrapping_sub(distance as u32)
    }

    /// A value by its number. `ty` is for one that is yet to be defined.
    #[inline]
    pub(super) fn absolute_value(&mut self, number: u32, ty: TypeId) -> Read<Value> {
        match self.tables.values.get(number as usize) {
            Some(&value) => Ok(value),
            None => self.awaited_value(number, ty),
        }
    }

    fn awaited_value(&mut self, number: u32, ty: TypeId) -> Read<Value> {
        let state = &mut self.tables.function;
        known((state.is_open && self.module.is_value_type(ty)).then_some(()), "the number of a value")?;
        let placeholder = || state.body.create(Instruction::new(Op::Unreachable, ty, Span::NONE), &[]).index();
        Ok(Value::Inst(InstId::from_index(*state.awaited.entry(number.into()).or_insert_with(placeholder))))
    }
}
