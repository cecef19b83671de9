//! A function's blocks, and the names that are local to it.

use dxlens_base::IdMap;

use super::*;

#[derive(Clone, Copy, Default)]
enum Local {
    #[default]
    Unknown,
    /// Used, but not yet defined: the instruction or block is a placeholder that its definition fills.
    Awaited(Value),
    Defined(Value),
    /// Its instruction had an error, so its uses report nothing more.
    Broken,
}

#[derive(Default)]
pub struct FunctionState {
    pub body: Body,
    pub operands: Vec<Value>,
    pub bundles: Vec<Bundle>,
    pub result: TypeId,
    /// Zero outside a function. No real number can pass it, as each value takes some text.
    number_limit: usize,
    numbered: Vec<Local>,
    named: IdMap<StrId, Local>,
    used_names: Vec<StrId>,
    next_number: u32,
    /// Each name that was used before its definition, with that use.
    awaited: Vec<(Name, Value, Span)>,
    /// The instructions of the block that is being read.
    listed: Vec<InstId>,
}

impl<'a> Parser<'a> {
    pub(super) fn body(&mut self, id: FunctionId, arguments: &[Option<Name>]) -> Parsed<()> {
        self.expect(b'{')?;
        self.function.body = std::mem::take(&mut self.module[id].body);
        self.function.result = self.module.return_type(id);
        self.function.number_limit = self.cursor.rest().len() + arguments.len() + 1;
        self.function.body.reserve(self.cursor.rest().len() / 64);
        for (index, &name) in arguments.iter().enumerate() {
            let span = self.function.body.arguments[index].span;
            let name = self.claim(name, span);
            self.bind(name, Local::Defined(Value::Arg(index as u32)), span);
        }
        while !self.at_body_end() && !self.needs_modern {
            self.block(id);
        }
        let is_empty = self.function.body.order.is_empty();
        self.finish_body();
        self.module[id].body = std::mem::take(&mut self.function.body);
        if is_empty { self.expected("an instruction") } else { self.expect(b'}') }
    }

    fn at_body_end(&mut self) -> bool {
        while self.cursor.peek() == b'u' && self.cursor.at_word("uselistorder") {
            self.cursor.skip_line();
        }
        self.cursor.at_end() || self.cursor.peek() == b'}'
    }

    #[inline]
    fn at_label(&self) -> bool {
        self.cursor.peek() != b'%' && self.cursor.byte(self.cursor.token_len()) == b':'
    }

    fn block(&mut self, function: FunctionId) {
        let start = self.cursor.position();
        let label = if self.at_label() { self.label() } else { None };
        let span = self.cursor.span_from(start);
        let name = self.claim(label, span);
        let block = match *self.slot(name) {
            Local::Awaited(Value::Block(block)) => block,
            _ => self.function.body.blocks.push(Block::default()),
        };
        self.bind(name, Local::Defined(Value::Block(block)), span);
        if self.may_address_blocks {
            self.known.insert(Key::Block(function, name), block.index());
        }
        self.function.body.order.push(block);
        self.block_instructions();
        let body = &mut self.function.body;
        let span = if label.is_some() { span } else { body[self.function.listed[0]].span };
        body[block] = Block { name: name.text(), span, instructions: self.function.listed.clone(), ..Block::default() };
    }

    fn label(&mut self) -> Option<Name> {
        let before = self.cursor;
        let name = self.name(0);
        self.cursor = before.after_token().after_token();
        if let Ok(Name::Number(_)) = name {
            let _ = self.modern("a numbered label");
        }
        name.ok()
    }

    /// Fills `listed`, always ending it in a terminator.
    fn block_instructions(&mut self) {
        self.function.listed.clear();
        let mut failed = false;
        while !self.at_body_end() && !self.at_label() {
            let before = self.cursor;
            match self.statement() {
                Ok(id) => {
                    self.function.listed.push(id);
                    if self.function.body[id].op.is_terminator() {
                        return;
                    }
                    failed = false;
                }
                Err(Stop) => {
                    failed = true;
                    if self.skip_statement(before) {
                        break;
                    }
                }
            }
        }
        let span = self.cursor.previous_token();
        if !failed {
            self.report(&SYNTAX, span, "the block does not end in a terminator, such as 'ret' or 'br'".into());
        }
        self.function
            .listed
            .push(self.function.body.create(Instruction::new(Op::Unreachable, TypeId::VOID, span), &[]));
    }

    /// Passes over a faulty instruction that began at `start`, and says whether it was to end its block.
    fn skip_statement(&mut self, start: Cursor<'a>) -> bool {
        (self.cursor, self.depths) = (start, [0; 3]);
        let op = instructions::op_named(self.cursor.word());
        let mut braces = 0u32;
        let mut in_cases = false;
        loop {
            match self.cursor.peek() {
                b'{' => braces += 1,
                b'}' if braces == 0 => break,
                b'}' => braces -= 1,
                bracket @ (b'[' | b']') => in_cases = op == Some(Op::Switch) && bracket == b'[',
                _ => {}
            }
            self.cursor.skip_token();
            let goes_on = in_cases && matches!(self.cursor.peek(), b'i' | b']');
            if self.cursor.at_end() || (self.cursor.after_line_break() && !goes_on) {
                break;
            }
        }
        op.is_some_and(Op::is_terminator)
    }

    /// An instruction with its name and attachments.
    fn statement(&mut self) -> Parsed<InstId> {
        let start = self.cursor.position();
        let written = if self.cursor.peek() == b'%' { Some(self.name(1)?) } else { None };
        let name_span = self.cursor.span_from(start);
        let mut attachments = Vec::new();
        let outcome = self.named_instruction(written.is_some(), &mut attachments);
        let mut instruction = outcome.inspect_err(|_| {
            if written.is_some() {
                let name = self.claim(written, name_span);
                self.bind(name, Local::Broken, name_span);
            }
        })?;
        instruction.span = self.cursor.span_from(start);
        let id = if instruction.ty == TypeId::VOID {
            if written.is_some() {
                self.complain(&TYPE_MISMATCH, name_span, "names an instruction that has no result");
            }
            self.function.body.create(instruction, &self.function.operands)
        } else {
            let name = self.claim(written, name_span);
            self.define_result(name, Instruction { name: name.text(), ..instruction }, name_span)
        };
        if !attachments.is_empty() {
            *self.function.body.attachments_mut(id) = attachments;
        }
        if !self.function.bundles.is_empty() {
            *self.function.body.bundles_mut(id) = std::mem::take(&mut self.function.bundles);
        }
        Ok(id)
    }

    #[inline]
    fn named_instruction(&mut self, has_name: bool, attachments: &mut Vec<Attachment>) -> Parsed<Instruction> {
        if has_name {
            self.expect(b'=')?;
        }
        self.function.operands.clear();
        self.function.bundles.clear();
        let mut instruction = self.instruction()?;
        while self.cursor.eat(b',') {
            let attachment = self.attachment()?;
            if &self.module[attachment.kind] == "dbg" {
                instruction.location = Some(attachment.node);
            } else {
                attachments.push(attachment);
            }
        }
        if attachments.len() > 1 {
            // LLVM keeps one of each kind, the last, in the order in which the kinds first appeared.
            attachments.reverse();
            attachments.sort_by_key(|attachment| self.known.get(&Key::AttachmentKind(attachment.kind)).copied());
            attachments.dedup_by_key(|attachment| attachment.kind);
        }
        Ok(instruction)
    }

    #[inline]
    fn define_result(&mut self, name: Name, instruction: Instruction, span: Span) -> InstId {
        let slot = *self.slot(name);
        let FunctionState { body, operands, .. } = &mut self.function;
        let id = match slot {
            Local::Awaited(Value::Inst(id)) if body[id].ty == instruction.ty => {
                body.replace(id, instruction, operands);
                id
            }
            _ => body.create(instruction, operands),
        };
        self.bind(name, Local::Defined(Value::Inst(id)), span);
        id
    }

    /// The name of the next definition: the one that was written, or else the next number.
    #[inline]
    fn claim(&mut self, written: Option<Name>, span: Span) -> Name {
        let next = self.function.next_number;
        let name = written.unwrap_or(Name::Number(next));
        if let Name::Number(number) = name {
            if number < next || (number > next && !self.is_modern()) {
                self.complain(&REDEFINED, span, &format!("is out of sequence: the next number is %{next}"));
            }
            self.function.next_number = number.saturating_add(1);
        }
        name
    }

    #[inline]
    fn bind(&mut self, name: Name, local: Local, span: Span) {
        // A number that is used twice has been reported as out of sequence.
        if let (Local::Defined(_), Name::Text(_)) = (std::mem::replace(self.slot(name), local), name) {
            self.complain(&REDEFINED, span, "is already defined");
        }
    }

    #[inline(always)]
    fn slot(&mut self, name: Name) -> &mut Local {
        match name {
            Name::Number(number) if (number as usize) < self.function.numbered.len() => {
                &mut self.function.numbered[number as usize]
            }
            _ => self.uncommon_slot(name),
        }
    }

    fn uncommon_slot(&mut self, name: Name) -> &mut Local {
        let state = &mut self.function;
        let key = match name {
            Name::Number(number) if (number as usize) < state.number_limit => {
                state.numbered.resize((number as usize + 64).min(state.number_limit), Local::Unknown);
                return &mut state.numbered[number as usize];
            }
            Name::Number(number) => self.module.intern(&format!("\0{number}")),
            Name::Text(text) => text,
        };
        if let Local::Unknown = state.named[key] {
            state.used_names.push(key);
        }
        &mut state.named[key]
    }

    /// A use of `%name` as a value or block of type `ty`.
    #[inline]
    pub(super) fn local(&mut self, ty: TypeId) -> Parsed<Value> {
        let (before, start) = (self.cursor, self.cursor.position());
        let name = self.name(1)?;
        if self.cursor.peek() == b'=' {
            // The line is unfinished, and this is the start of the next.
            self.cursor = before;
            return self.expected("a value");
        }
        match *self.slot(name) {
            Local::Defined(value) | Local::Awaited(value) => {
                self.require_type(value, self.module.type_of(&self.function.body, value), ty, start)
            }
            _ => self.await_local(name, ty, self.cursor.span_from(start)),
        }
    }

    fn await_local(&mut self, name: Name, ty: TypeId, span: Span) -> Parsed<Value> {
        if self.function.number_limit == 0 || !(ty == TypeId::LABEL || self.module.is_value_type(ty)) {
            return Err(self.complain(&TYPE_MISMATCH, span, "cannot be a local value here"));
        }
        let is_broken = matches!(self.slot(name), Local::Broken);
        let value = match ty {
            TypeId::LABEL => Value::Block(self.function.body.blocks.push(Block::default())),
            _ if is_broken => return Ok(self.module.const_undef(ty)),
            _ => Value::Inst(self.function.body.create(Instruction::new(Op::Unreachable, ty, span), &[])),
        };
        *self.slot(name) = Local::Awaited(value);
        self.function.awaited.push((name, value, span));
        Ok(value)
    }

    /// Reports the placeholders that no definition filled, mends their uses, and forgets the local names.
    fn finish_body(&mut self) {
        let mut undefined: IdMap<InstId, Option<Value>> = IdMap::default();
        let mut any_undefined = false;
        for (name, value, span) in std::mem::take(&mut self.function.awaited) {
            let ty = self.module.type_of(&self.function.body, value);
            match *self.slot(name) {
                Local::Defined(defined) if defined == value => continue,
                Local::Defined(defined) => self.wrong_type(span, self.module.type_of(&self.function.body, defined), ty),
                Local::Broken => Stop,
                _ => self.complain(&UNDEFINED, span, "is not defined"),
            };
            let body = &mut self.function.body;
            match value {
                Value::Inst(id) => (undefined[id], any_undefined) = (Some(self.module.const_undef(ty)), true),
                Value::Block(block) if body[block].instructions.is_empty() => {
                    body.order.push(block);
                    body.append(block, Instruction::new(Op::Unreachable, TypeId::VOID, span), &[]);
                }
                _ => {}
            }
        }
        let state = &mut self.function;
        if any_undefined {
            state.body.map_values(&mut |value| value.as_inst().and_then(|id| undefined[id]).unwrap_or(value));
        }
        state.used_names.drain(..).for_each(|name| state.named[name] = Local::Unknown);
        state.numbered.clear();
        (state.next_number, state.number_limit) = (0, 0);
    }
}
