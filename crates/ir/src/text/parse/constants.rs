//! Operands: references, literals, aggregates and constant expressions.

use super::*;
use crate::text::{floats, keywords};

/// The most elements that `splat` spreads to.
const MAX_SPLAT: u32 = 4096;

impl Parser<'_> {
    #[inline]
    pub(super) fn typed_value(&mut self) -> Parsed<Value> {
        let ty = self.ty()?;
        self.value(ty)
    }

    #[inline]
    pub(super) fn value(&mut self, ty: TypeId) -> Parsed<Value> {
        if self.cursor.peek() == b'%' { self.local(ty) } else { self.constant(ty) }
    }

    pub(super) fn typed_constant(&mut self) -> Parsed<Value> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    #[inline]
    pub(super) fn constant(&mut self, ty: TypeId) -> Parsed<Value> {
        match self.cursor.digits(0) {
            Some((number, len)) if matches!(self.module[ty], Type::Int(..=64)) => {
                self.cursor.advance(len);
                Ok(self.module.const_int(ty, number))
            }
            _ => self.other_constant(ty),
        }
    }

    fn other_constant(&mut self, ty: TypeId) -> Parsed<Value> {
        let start = self.cursor.position();
        let value = match (self.cursor.peek(), self.cursor.byte(1)) {
            (b'@', _) => self.symbol_reference()?,
            (b'0'..=b'9' | b'-' | b'+', _) | (b'f' | b'u' | b's', b'0') => self.number(ty)?,
            (b'{' | b'[' | b'<', _) => self.aggregate(ty)?,
            (b'c', b'"') => {
                let bytes = self.quoted(1)?;
                self.module.const_string(&bytes)
            }
            _ => self.keyword_constant(ty)?,
        };
        self.require_type(value, self.module.constant_type(value), ty, start)
    }

    /// Passes on a value that was written from `start` on, if it has the wanted type.
    #[inline]
    pub(super) fn require_type(&mut self, value: Value, found: TypeId, wanted: TypeId, start: usize) -> Parsed<Value> {
        if found == wanted { Ok(value) } else { Err(self.wrong_type(self.cursor.span_from(start), found, wanted)) }
    }

    #[cold]
    pub(super) fn wrong_type(&mut self, span: Span, found: TypeId, wanted: TypeId) -> Stop {
        let [found, wanted] = [found, wanted].map(|ty| type_name(&self.module, ty));
        self.complain(&TYPE_MISMATCH, span, &format!("has type {found}, but is used as {wanted}"))
    }

    #[cold]
    fn not_of_type<T>(&mut self, start: usize, ty: TypeId) -> Parsed<T> {
        let complaint = format!("is not a value of type {}", type_name(&self.module, ty));
        Err(self.complain(&TYPE_MISMATCH, self.cursor.span_from(start), &complaint))
    }

    pub(super) fn find_symbol(&self, name: Name) -> Option<Value> {
        match name {
            Name::Text(name) => self.module.symbol_named(name),
            Name::Number(number) => Some(self.numbered_symbols[*self.known.get(&Key::Symbol(number))?]),
        }
    }

    fn symbol_reference(&mut self) -> Parsed<Value> {
        let start = self.cursor.position();
        let name = self.name(1)?;
        self.find_symbol(name).ok_or_else(|| self.complain(&UNDEFINED, self.cursor.span_from(start), "is not declared"))
    }

    fn keyword_constant(&mut self, ty: TypeId) -> Parsed<Value> {
        let (start, word) = (self.cursor.position(), self.cursor.word());
        let (fits, kind) = match word {
            "undef" => (self.module.is_value_type(ty), ConstKind::Undef),
            "poison" => (self.module.is_value_type(ty), ConstKind::Poison),
            "zeroinitializer" => (self.module.is_value_type(ty), ConstKind::Null),
            "null" => (self.module[ty].is_pointer(), ConstKind::Null),
            "none" => (ty == TypeId::TOKEN, ConstKind::Null),
            "true" => (ty == TypeId::I1, ConstKind::Int(1)),
            "false" => (ty == TypeId::I1, ConstKind::Int(0)),
            "splat" => return self.splat(ty),
            "blockaddress" => return self.block_address(),
            "asm" => return self.inline_asm(ty),
            "inf" | "qnan" | "nan" | "snan" => return self.number(ty),
            _ => return self.constant_expression(),
        };
        self.cursor.advance(word.len());
        if word == "poison" {
            self.modern(word)?;
        }
        if !fits || self.module[ty].bits() > Some(Constant::MAX_BITS) {
            return self.not_of_type(start, ty);
        }
        Ok(if kind == ConstKind::Null { self.module.const_zero(ty) } else { self.module.intern_constant(ty, kind) })
    }

    fn number(&mut self, ty: TypeId) -> Parsed<Value> {
        let start = self.cursor.position();
        let mut len = 1 + self.cursor.name_len(1);
        if self.cursor.byte(len) == b'+' && matches!(self.cursor.byte(len - 1), b'e' | b'E') {
            len += 1 + self.cursor.name_len(len + 1);
        }
        let text = self.cursor.take(len);
        let value = match self.module[ty] {
            Type::Int(bits @ ..=Constant::MAX_BITS) => {
                integer_words(text, bits).map(|words| self.module.const_words(ty, &words))
            }
            ref other if other.is_float() => self.float(text, ty)?,
            _ => None,
        };
        value.map_or_else(|| self.not_of_type(start, ty), Ok)
    }

    fn float(&mut self, text: &str, ty: TypeId) -> Parsed<Option<Value>> {
        let hex = |digits: &str| u64::from_str_radix(digits, 16).ok();
        if let Type::Foreign(foreign) = self.module[ty] {
            return Ok(floats::foreign_words(text, foreign).map(|words| self.module.const_words(ty, &words)));
        }
        let unsigned = text.trim_start_matches(['+', '-']);
        let bits = if let Some(digits) = text.strip_prefix("0xH") {
            hex(digits).filter(|&bits| ty == TypeId::HALF && bits <= 0xFFFF)
        } else if let Some(digits) = text.strip_prefix("0x") {
            hex(digits).map(|bits| self.narrowed(bits, ty, false))
        } else if let Some(digits) = text.strip_prefix("f0x") {
            self.modern(text)?;
            hex(digits).filter(|_| self.module[ty].bits() >= Some(digits.len() as u32 * 4))
        } else if matches!(unsigned, "inf" | "qnan" | "nan" | "snan") {
            self.modern(text)?;
            let payload = if unsigned.ends_with("nan") && self.cursor.eat(b'(') { self.nan_payload()? } else { 0 };
            Some(floats::non_finite(ty, text.starts_with('-'), matches!(unsigned, "qnan" | "nan"), payload))
        } else {
            let decimal = text.parse::<f64>().ok().filter(|_| text.contains('.'));
            decimal.map(|value| self.narrowed(value.to_bits(), ty, self.is_modern()))
        };
        Ok(bits.map(|bits| self.module.const_bits(ty, bits)))
    }

    /// Narrows a double. Unless it `may_round`, an inexact one is reported with its exact spelling, and still used.
    fn narrowed(&mut self, double: u64, ty: TypeId, may_round: bool) -> u64 {
        let (bits, exact) = floats::narrow(double, ty);
        if !exact && !may_round {
            let nearest = self.module.const_bits(ty, bits);
            let message = format!("type {} cannot hold this number exactly", type_name(&self.module, ty));
            let fix = format!("write the nearest value, {}", scalar_text(&self.module, nearest));
            self.errors.push(Diagnostic::error(&TYPE_MISMATCH, self.cursor.previous_token(), message).with_fix(fix));
        }
        bits
    }

    fn nan_payload(&mut self) -> Parsed<u64> {
        let digits = self.cursor.word().strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
        let Some(payload) = digits else { return self.expected("a hexadecimal payload") };
        self.cursor.take_word();
        self.expect(b')')?;
        Ok(payload)
    }

    fn aggregate(&mut self, ty: TypeId) -> Parsed<Value> {
        let start = self.cursor.position();
        let angled = self.cursor.eat(b'<');
        let close = match self.cursor.peek() {
            b'{' => b'}',
            _ if angled => b'>',
            _ => b']',
        };
        self.cursor.advance(usize::from(close != b'>'));
        self.descend(Nesting::Constants)?;
        let mut elements = Vec::new();
        self.list(close, &mut |parser| parser.typed_constant().map(|element| elements.push(element)))?;
        self.ascend(Nesting::Constants);
        if angled && close == b'}' {
            self.expect(b'>')?;
        }
        let right_brackets = match &self.module[ty] {
            Type::Struct(ty) => close == b'}' && ty.packed == angled,
            Type::Array { .. } => close == b']',
            _ => close == b'>',
        };
        if !right_brackets || !self.module.elements_fit(ty, &elements) {
            return self.not_of_type(start, ty);
        }
        Ok(self.module.const_aggregate(ty, &elements))
    }

    fn splat(&mut self, ty: TypeId) -> Parsed<Value> {
        let start = self.cursor.position();
        self.cursor.take_word();
        self.modern("splat")?;
        self.expect(b'(')?;
        self.descend(Nesting::Constants)?;
        let element = self.typed_constant()?;
        self.ascend(Nesting::Constants);
        self.expect(b')')?;
        match self.module[ty] {
            Type::Vector { len, .. } if len > MAX_SPLAT => {
                let message = format!("a splat has more elements than the limit of {MAX_SPLAT}");
                self.fail(&limits::LIMIT, self.cursor.span_from(start), message)
            }
            Type::Vector { len, element: wanted } if self.module.constant_type(element) == wanted => {
                Ok(self.module.const_aggregate(ty, &vec![element; len as usize]))
            }
            _ => self.not_of_type(start, ty),
        }
    }

    fn inline_asm(&mut self, ty: TypeId) -> Parsed<Value> {
        self.cursor.take_word();
        let options =
            (0..).zip(keywords::ASM_OPTIONS).map(|(bit, word)| u8::from(self.cursor.eat_word(word)) << bit).sum();
        let text = self.interned_string()?;
        self.expect(b',')?;
        let constraints = self.interned_string()?;
        Ok(self.module.intern_constant(ty, ConstKind::InlineAsm { text, constraints, options }))
    }

    /// The block may not have been read yet, so the constant holds a ticket until `resolve_block_addresses`.
    fn block_address(&mut self) -> Parsed<Value> {
        let start = self.cursor.position();
        self.cursor.take_word();
        self.expect(b'(')?;
        let function = if self.cursor.peek() == b'@' { self.symbol_reference()?.as_function() } else { None };
        let Some(function) = function else { return self.expected("a function") };
        self.expect(b',')?;
        let name = if self.cursor.peek() == b'%' { self.name(1)? } else { return self.expected("a block") };
        self.expect(b')')?;
        let ticket = *self.known.entry(Key::BlockAddress(function, name)).or_insert_with(|| {
            self.addressed_blocks.push((function, name, self.cursor.span_from(start)));
            self.addressed_blocks.len() - 1
        });
        let ty = self.module.pointer_type(TypeId::I8, 0);
        Ok(self.module.intern_constant(ty, ConstKind::BlockAddress(function, BlockId::from_index(ticket))))
    }

    pub(super) fn resolve_block_addresses(&mut self) {
        let addressed = std::mem::take(&mut self.addressed_blocks);
        for id in self.module.constants.ids().filter(|_| !addressed.is_empty()) {
            let ConstKind::BlockAddress(function, ticket) = self.module[id].kind else { continue };
            let (_, name, span) = addressed[ticket.index()];
            let block = self.known.get(&Key::Block(function, name)).map(|&index| BlockId::from_index(index));
            if block.is_none() {
                self.complain(&UNDEFINED, span, "names no block");
            }
            self.module.constants[id].kind =
                block.map_or(ConstKind::Undef, |block| ConstKind::BlockAddress(function, block));
        }
    }

    pub(super) fn constant_expression(&mut self) -> Parsed<Value> {
        let start = self.cursor.position();
        let is_expression = |op: &Op| {
            use Op::*;
            matches!(
                op,
                Binary(_) | Cast(_) | Cmp(_) | Select | Gep { .. } | ExtractElement | InsertElement | ShuffleVector
            )
        };
        let Some(op) = instructions::op_named(self.cursor.word()).filter(is_expression) else {
            return self.expected("a value");
        };
        self.cursor.take_word();
        let flags = self.flags(op)?;
        let mut op = self.with_predicate(op)?;
        self.expect(b'(')?;
        self.descend(Nesting::Constants)?;
        if let Op::Gep { source } = &mut op {
            *source = self.ty()?;
            self.expect(b',')?;
        }
        let mut operands = vec![self.typed_constant()?];
        let stated =
            if matches!(op, Op::Cast(_)) { Some(self.expect_word("to").and_then(|()| self.ty())?) } else { None };
        while self.cursor.eat(b',') {
            operands.push(self.typed_constant()?);
        }
        self.ascend(Nesting::Constants);
        self.expect(b')')?;
        match self.module.checked_result(&Body::default(), op, stated, &operands) {
            Ok(ty) => Ok(self.module.const_expr(ty, op, flags, &operands)),
            Err(fault) => self.fail(&TYPE_MISMATCH, self.cursor.span_from(start), fault),
        }
    }
}

/// The words of an integer of `bits` bits, low first, from decimal digits or from `u0x` or `s0x` and hexadecimal ones.
fn integer_words(text: &str, bits: u32) -> Option<smallvec::SmallVec<u64, 2>> {
    let (radix, digits) = match text.strip_prefix("u0x").or(text.strip_prefix("s0x")) {
        Some(digits) => (16, digits),
        None => (10, text.strip_prefix('-').unwrap_or(text)),
    };
    let mut words = smallvec::from_elem(0u64, bits.div_ceil(64) as usize);
    for digit in digits.chars() {
        let mut carry = u128::from(digit.to_digit(radix)?);
        for word in &mut words {
            carry += u128::from(*word) * u128::from(radix);
            (*word, carry) = (carry as u64, carry >> 64);
        }
    }
    if text.starts_with('-') {
        floats::negate_words(&mut words);
    }
    (!digits.is_empty()).then_some(words)
}
