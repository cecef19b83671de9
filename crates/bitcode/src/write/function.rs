//! A function's block.

use dxlens_base::IdMap;

use super::instructions::Code;
use super::*;
use crate::codes::{function, metadata};

impl Writer<'_> {
    pub(super) fn function(&mut self, Function { symbol, body, .. }: &Function) {
        let start = self.stream.position();
        let (first_constant, next) = self.numbers.enter(body);
        self.enter(block::FUNCTION);
        self.emit_numbers(function::DECLAREBLOCKS, &[body.order.len() as u64]);
        self.constants(first_constant);
        let mut code = Code { body, next, metadata_numbers: self.metadata_arguments(body) };
        let (mut last_location, mut has_names, mut has_attachments) = (None, false, false);
        for id in body.insts() {
            let instruction = &body[id];
            let record = self.instruction(&code, id);
            self.emit(record, instruction.span);
            code.next += u32::from(instruction.ty != TypeId::VOID);
            instruction.location.into_iter().for_each(|location| self.location(location, &mut last_location));
            has_names |= !instruction.name.is_empty();
            has_attachments |= !body.attachments(id).is_empty();
        }
        (0..)
            .zip(&body.arguments)
            .for_each(|(index, argument)| self.name(Value::Arg(index), argument.name, argument.span));
        body.order.iter().for_each(|&block| self.name(Value::Block(block), body[block].name, body[block].span));
        for id in body.insts().take_while(|_| has_names).filter(|&id| body[id].ty != TypeId::VOID) {
            self.name(Value::Inst(id), body[id].name, body[id].span);
        }
        self.leave_if_open(block::VALUE_SYMTAB);
        self.attachments(None, &symbol.attachments, symbol.span);
        for (number, id) in (0..).zip(body.insts().take_while(|_| has_attachments)) {
            self.attachments(Some(number), body.attachments(id), body[id].span);
        }
        self.leave_if_open(block::METADATA_ATTACHMENT);
        self.leave();
        self.numbers.leave(first_constant);
        self.links.add(BitRange { start, end: self.stream.position() }, symbol.span);
    }

    /// Numbers the `metadata` arguments, and writes those that the module's metadata does not hold.
    fn metadata_arguments(&mut self, body: &Body) -> IdMap<MetadataArgId, u32> {
        let (mut numbers, mut next) = (IdMap::default(), self.numbers.metadata.len() as u32);
        for &operand in body.insts().take_while(|_| !body.metadata_args.is_empty()).flat_map(|id| body.operands(id)) {
            let Value::Metadata(id) = operand else { continue };
            numbers[id] = self.numbers.metadata(body[id]).unwrap_or_else(|| {
                self.ensure_open(block::METADATA);
                match self.numbers.merged.operand(body[id]) {
                    Metadata::Value(value) => self.value_as_metadata(self.module.type_of(body, value), value),
                    _ => self.emit(metadata::NODE, Span::NONE),
                }
                next += 1;
                next - 1
            });
        }
        self.leave_if_open(block::METADATA);
        numbers
    }
}
