//! Blocks of constants.

use super::instructions::{binary_code, predicate_code};
use super::*;
use crate::codes::constant;

/// Whether an array or vector is written as plain numbers. LLVM 3.7 does not do that for halves or `i1`.
pub fn is_data(module: &Module, id: ConstId) -> bool {
    let Constant { ty, kind: ConstKind::Aggregate(elements) } = &module[id] else { return false };
    let (Type::Array { element, .. } | Type::Vector { element, .. }) = module[*ty] else { return false };
    matches!(module[element], Type::Float | Type::Double | Type::Int(8 | 16 | 32 | 64))
        && elements.iter().all(|&element| bits(module, element).is_some())
}

fn bits(module: &Module, value: Value) -> Option<u64> {
    if let ConstKind::Int(bits) | ConstKind::Float(bits) = module.const_kind(value)? { Some(*bits) } else { None }
}

impl Writer<'_> {
    /// Writes the numbered constants from index `first` on.
    pub(super) fn constants(&mut self, first: usize) {
        let mut current = None;
        for index in first..self.numbers.constants.len() {
            let id = self.numbers.constants[index];
            self.ensure_open(block::CONSTANTS);
            if current.replace(self.module[id].ty) != current {
                self.push_type(self.module[id].ty);
                self.emit(constant::SETTYPE, Span::NONE);
            }
            let code = self.constant(id);
            self.emit(code, Span::NONE);
        }
        self.leave_if_open(block::CONSTANTS);
    }

    /// Pushes a constant's operands and returns its code.
    fn constant(&mut self, id: ConstId) -> u32 {
        let module = self.module;
        match &module[id].kind {
            ConstKind::Null | ConstKind::Int(0) | ConstKind::Float(0) => constant::NULL,
            ConstKind::Undef | ConstKind::Poison => constant::UNDEF,
            ConstKind::Int(_) => {
                self.record.extend(module.signed_int(Value::Const(id)).map(codes::encode_signed));
                constant::INTEGER
            }
            ConstKind::Float(bits) => {
                self.push(*bits);
                constant::FLOAT
            }
            ConstKind::Wide(words) => self.wide(&module[module[id].ty], words),
            ConstKind::Aggregate(elements) if is_data(module, id) => {
                self.record.extend(elements.iter().filter_map(|&element| bits(module, element)));
                let is_string = matches!(module[module[id].ty], Type::Array { element: TypeId::I8, .. });
                if is_string { constant::STRING } else { constant::DATA }
            }
            ConstKind::Aggregate(elements) => {
                self.push_constants(elements, false);
                constant::AGGREGATE
            }
            ConstKind::Expr { op, flags, operands } => self.expression(module[id].ty, *op, *flags, operands),
            ConstKind::BlockAddress(function, block) => {
                self.push_constants(&[Value::Function(*function)], true);
                let places = self.addressed_blocks[*function].get_or_insert_with(|| {
                    let mut places = IdMap::default();
                    (0..).zip(&module[*function].body.order).for_each(|(place, &listed)| places[listed] = place);
                    places
                });
                self.record.push(places[*block]);
                constant::BLOCKADDRESS
            }
            ConstKind::InlineAsm { text, constraints, options } => {
                self.push(*options);
                for &string in [text, constraints] {
                    self.push(module.bytes(string).len() as u64);
                    self.push_string(string);
                }
                constant::INLINEASM
            }
        }
    }

    fn wide(&mut self, ty: &Type, words: &[u64]) -> u32 {
        match (ty, words) {
            (Type::Int(_), _) => self.record.extend(words.iter().map(|&word| codes::encode_signed(word as i64))),
            (Type::Foreign(ForeignType::X86Fp80), &[low, high]) => {
                self.record.extend([high << 48 | low >> 16, low & 0xFFFF])
            }
            _ => self.record.extend(words),
        }
        if ty.is_int() { constant::WIDE_INTEGER } else { constant::FLOAT }
    }

    fn push_constants(&mut self, constants: &[Value], with_types: bool) {
        for &constant in constants {
            if with_types {
                self.push_type(self.module.constant_type(constant));
            }
            self.push(self.numbers.value(constant));
        }
    }

    fn expression(&mut self, ty: TypeId, op: Op, flags: Flags, operands: &[Value]) -> u32 {
        let keeps_type = self.module.constant_type(operands[0]) == ty;
        // The code, what comes before and after the operands, and which of them have their types.
        let (code, before, typed, after) = match op {
            Op::Binary(binary) => {
                let flags = Some(codes::encode_flags(op, flags)).filter(|&flags| flags != 0);
                (constant::CE_BINOP, Some(binary_code(binary)), 0..0, flags)
            }
            Op::Cast(cast) => (constant::CE_CAST, Some(cast as u64), 0..1, None),
            Op::Gep { source } => {
                let code = if flags.contains(Flags::INBOUNDS) { constant::CE_INBOUNDS_GEP } else { constant::CE_GEP };
                (code, Some(self.numbers.ty(source).into()), 0..operands.len(), None)
            }
            Op::Cmp(predicate) => (constant::CE_CMP, None, 0..1, Some(predicate_code(predicate))),
            Op::Select => (constant::CE_SELECT, None, 0..0, None),
            Op::ExtractElement => (constant::CE_EXTRACTELT, None, 0..2, None),
            Op::InsertElement => (constant::CE_INSERTELT, None, 2..3, None),
            Op::ShuffleVector if keeps_type => (constant::CE_SHUFFLEVEC, None, 0..0, None),
            Op::ShuffleVector => (constant::CE_SHUFVEC_EX, None, 0..1, None),
            _ => return constant::UNDEF,
        };
        self.record.extend(before);
        (0..operands.len()).for_each(|index| self.push_constants(&operands[index..=index], typed.contains(&index)));
        self.record.extend(after);
        code
    }
}
