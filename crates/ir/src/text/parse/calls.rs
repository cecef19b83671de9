//! Calls, invokes and debug records.

use super::*;

/// The text names a callee before the arguments that decide its type.
enum Callee<'a> {
    Known(Value),
    /// An intrinsic, which modern LLVM declares on first use.
    Undeclared(StrId),
    /// To be read from here, once its type is known.
    Deferred(Cursor<'a>),
}

impl<'a> Parser<'a> {
    pub(super) fn call(&mut self, instruction: &mut Instruction) -> Parsed<()> {
        let convention = self.convention()?;
        let mut attributes = Attributes::default();
        self.attributes(AttributePlace::Result, &mut attributes.result)?;
        let written = self.type_or_void()?;
        let start = self.cursor.position();
        let callee = self.callee()?;
        let callee_span = self.cursor.span_from(start);
        self.function.operands.push(Value::Index(0));
        self.expect(b'(')?;
        if !self.cursor.eat(b')') {
            self.arguments(&mut attributes)?;
        }
        let function_type = self.called_type(written, &callee, start)?;
        self.function.operands[0] = self.resolve_callee(callee, function_type, callee_span)?;
        let call = Call { function_type, convention, attributes: self.finish_attributes(&mut attributes)? };
        if self.cursor.eat(b'[') {
            self.modern("an operand bundle")?;
            self.list(b']', &mut Self::bundle)?;
        }
        if let Op::Invoke(_) = instruction.op {
            instruction.op = Op::Invoke(call);
            for word in ["to", "unwind"] {
                self.expect_word(word)?;
                self.typed_operands(1)?;
            }
        } else {
            instruction.op = Op::Call(call);
        }
        Ok(())
    }

    fn callee(&mut self) -> Parsed<Callee<'a>> {
        let before = self.cursor;
        if before.peek() == b'@' {
            let name = self.name(1)?;
            return Ok(match self.find_symbol(name) {
                Some(symbol) => Callee::Known(symbol),
                None if !self.strict && self.module[name.text()].starts_with("llvm.") => {
                    self.modern("an undeclared intrinsic")?;
                    Callee::Undeclared(name.text())
                }
                None => Callee::Deferred(before),
            });
        }
        if instructions::op_named(before.word()).is_some() {
            return self.constant_expression().map(Callee::Known);
        }
        while !self.cursor.at_end() && !self.cursor.after_line_break() && self.cursor.peek() != b'(' {
            self.cursor.skip_token();
        }
        Ok(Callee::Deferred(before))
    }

    fn arguments(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        while !(self.cursor.peek() == b'.' && self.cursor.eat_ellipsis()) {
            let ty = self.ty()?;
            if ty == TypeId::METADATA {
                self.metadata_argument()?;
            } else {
                self.parameter_attributes(self.function.operands.len() - 1, attributes)?;
                self.operand(ty)?;
            }
            if !self.cursor.eat(b',') {
                break;
            }
        }
        self.expect(b')')
    }

    fn metadata_argument(&mut self) -> Parsed<()> {
        let metadata = match self.cursor.peek() {
            b'!' => self.metadata()?,
            _ => Metadata::Value(self.typed_value()?),
        };
        self.function.operands.push(Value::Metadata(self.function.body.metadata_args.push(metadata)));
        Ok(())
    }

    /// The function type of a call. What was `written` is that type, or only its result.
    fn called_type(&mut self, written: TypeId, callee: &Callee, start: usize) -> Parsed<TypeId> {
        if self.module[written].as_function().is_some() {
            return Ok(written);
        }
        let body::FunctionState { body, operands, .. } = &self.function;
        let parameters = operands[1..].iter().map(|&argument| self.module.type_of(body, argument));
        if let Callee::Known(Value::Function(id)) = *callee {
            let declared = self.module[id].symbol.value_type;
            let fits = |ty: &FunctionType| {
                !ty.variadic && ty.result == written && parameters.clone().eq(ty.parameters.iter().copied())
            };
            if self.module[declared].as_function().is_some_and(fits) {
                return Ok(declared);
            }
        }
        let ty = FunctionType { result: written, parameters: parameters.collect(), variadic: false };
        self.checked_type(Type::Function(ty), start)
    }

    fn resolve_callee(&mut self, callee: Callee<'a>, function_type: TypeId, span: Span) -> Parsed<Value> {
        match callee {
            Callee::Known(value) => match self.module[self.module.constant_type(value)].pointee() {
                Some(declared) if declared != function_type => Err(self.wrong_type(span, declared, function_type)),
                _ => Ok(value),
            },
            Callee::Undeclared(name) => {
                let symbol = Symbol { name, value_type: function_type, span, ..Symbol::default() };
                Ok(Value::Function(self.module.add_function(Function { symbol, ..Function::default() })))
            }
            Callee::Deferred(at) => {
                let after = std::mem::replace(&mut self.cursor, at);
                let pointer = self.module.pointer_type(function_type, 0);
                let value = self.value(pointer)?;
                if self.cursor.peek() != b'(' {
                    return self.expected("'('");
                }
                self.cursor = after;
                Ok(value)
            }
        }
    }

    fn bundle(&mut self) -> Parsed<()> {
        let (tag, mut values) = (self.interned_string()?, Vec::new());
        self.expect(b'(')?;
        self.list(b')', &mut |parser| parser.typed_value().map(|value| values.push(value)))?;
        self.function.bundles.push(Bundle { tag, values });
        Ok(())
    }

    /// `#dbg_value(arguments..., location)`, as the call of `llvm.dbg.value` that it replaced.
    pub(super) fn debug_record(&mut self) -> Parsed<Instruction> {
        let record = self.cursor.take(self.cursor.token_len());
        self.modern(record)?;
        self.function.operands.push(Value::Index(0));
        self.expect(b'(')?;
        self.list(b')', &mut Self::metadata_argument)?;
        let location = match self.function.operands.pop() {
            Some(Value::Metadata(id)) => self.function.body[id].as_node(),
            _ => return self.expected("a location"),
        };
        let parameters = vec![TypeId::METADATA; self.function.operands.len() - 1];
        let function_type = self.module.function_type(TypeId::VOID, &parameters);
        let name = format!("llvm.dbg.{}", &record["#dbg_".len()..]);
        self.function.operands[0] =
            Value::Function(self.module.declare_function(&name, function_type, AttributesId::NONE));
        let call = Op::Call(Call { function_type, ..Call::default() });
        Ok(Instruction { location, ..Instruction::new(call, TypeId::VOID, Span::NONE) })
    }
}
