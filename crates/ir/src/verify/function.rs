//! Blocks, instructions, and whether each definition dominates its uses.

use std::cell::OnceCell;

use dxlens_base::Diagnostic;

use super::*;

/// A function with what its checks need to look up.
pub struct Code<'a> {
    pub id: FunctionId,
    pub body: &'a Body,
    cfg: Cfg,
    /// Only a use in another block needs them.
    dominators: OnceCell<Dominators>,
    /// The block that lists each instruction, and its index there.
    places: Vec<Option<(BlockId, u32)>>,
}

impl Code<'_> {
    /// Whether an instruction has run by the time that control reaches `index` in `block`.
    #[inline]
    fn is_available(&self, definition: InstId, block: BlockId, index: u32) -> bool {
        match self.places[definition.index()] {
            Some((home, at)) if home == block && at < index => true,
            Some((home, _)) if home == block => !self.cfg.is_reachable(block),
            Some((home, _)) => self.dominators.get_or_init(|| Dominators::new(&self.cfg)).dominates(home, block),
            None => false,
        }
    }
}

impl Verifier<'_> {
    pub(super) fn body(&mut self, id: FunctionId, body: &Body) {
        let cfg = Cfg::new(body);
        let mut code = Code { id, body, dominators: OnceCell::new(), cfg, places: vec![None; body.instructions.len()] };
        for &block in &body.order {
            (0..).zip(&body[block].instructions).for_each(|(index, id)| code.places[id.index()] = Some((block, index)));
        }
        let entry = body.order[0];
        self.require(
            code.cfg.predecessors(entry).is_empty(),
            body[entry].span,
            "nothing may branch to the first block",
        );
        body.order.iter().for_each(|&block| self.block(&code, block));
    }

    fn block(&mut self, code: &Code, block: BlockId) {
        let (body, listed) = (code.body, &code.body[block].instructions);
        self.require(body.terminator(block).is_some(), body[block].span, "the block does not end in a terminator");
        let phis = listed.iter().take_while(|&&id| matches!(body[id].op, Op::Phi)).count();
        self.phis(code, block, &listed[..phis]);
        for (index, &id) in listed.iter().enumerate() {
            let (instruction, operands) = (&body[id], body.operands(id));
            if let Err(fault) = self.module.check_operands(body, instruction.op, instruction.ty, operands) {
                self.report(instruction.span, fault);
                continue;
            }
            let used = match (instruction.op, operands) {
                (Op::Phi, _) => &[],
                (Op::Call(_), [Value::Function(_), arguments @ ..]) => arguments,
                _ => operands,
            };
            self.uses(code, id, used, block, index as u32);
            match instruction.op {
                Op::Binary(_) | Op::ExtractValue | Op::Cmp(_) | Op::Cast(_) | Op::Select => {}
                Op::Call(call) => self.call(code, id, call, &listed[index + 1..]),
                _ => self.placed_instruction(code, block, index, phis),
            }
            if instruction.location.is_some() || instruction.extra.is_some() || !body.metadata_args.is_empty() {
                self.instruction_metadata(body, id);
            }
        }
    }

    #[inline]
    fn uses(&mut self, code: &Code, user: InstId, operands: &[Value], block: BlockId, index: u32) {
        for &operand in operands {
            match operand {
                Value::Inst(id) if !code.is_available(id, block, index) => self.undominated(code, id, user),
                Value::Function(id) if self.intrinsics[id.index()] => {
                    self.require(false, code.body[user].span, "an intrinsic can only be called");
                }
                _ => {}
            }
        }
    }

    /// The checks of the instruction at `index` in a block that starts with so many `phis`.
    #[inline(never)]
    fn placed_instruction(&mut self, code: &Code, block: BlockId, index: usize, phis: usize) {
        let listed = &code.body[block].instructions;
        let (id, Instruction { op, span, .. }) = (listed[index], code.body[listed[index]]);
        self.require(!op.is_terminator() || index + 1 == listed.len(), span, "a terminator must end its block");
        match op {
            Op::Phi => self.require(index < phis, span, "a phi must come before every other instruction of its block"),
            Op::Invoke(call) => {
                self.call(code, id, call, &[]);
                self.invoke(code.body, id);
            }
            Op::LandingPad => self.landing_pad(code, id, block, index == phis),
            _ => self.other_instruction(code, id),
        }
    }

    #[cold]
    fn undominated(&mut self, code: &Code, definition: InstId, user: InstId) {
        let message = match definition == user {
            true => "only a phi can use its own result",
            false => "the instruction uses a value that is not computed on every path to it",
        };
        let error = Diagnostic::error(&INVALID, code.body[user].span, message);
        self.diagnostics.push(error.with_note(code.body[definition].span, "the value is computed here"));
    }

    fn phis(&mut self, code: &Code, block: BlockId, phis: &[InstId]) {
        let from = code.cfg.predecessors(block).iter().take_while(|_| !phis.is_empty());
        let mut predecessors: smallvec::SmallVec<u64, 8> = from.map(|from| from.index() as u64).collect();
        predecessors.sort_unstable();
        phis.iter().for_each(|&id| self.phi(code, id, &predecessors));
    }

    /// `predecessors` holds the sorted indices of the blocks that branch here.
    fn phi(&mut self, code: &Code, id: InstId, predecessors: &[u64]) {
        let (span, operands) = (code.body[id].span, code.body.operands(id));
        let mut entries = smallvec::SmallVec::<u64, 8>::new();
        for (index, (value, from)) in code.body.incoming(id).enumerate() {
            entries.push((from.index() as u64) << 32 | index as u64);
            if let Some(definition) =
                value.as_inst().filter(|&definition| !code.is_available(definition, from, u32::MAX))
            {
                self.undominated(code, definition, id);
            }
        }
        entries.sort_unstable();
        let value = |entry: u64| operands[entry as u32 as usize * 2];
        let agrees = entries.windows(2).all(|pair| pair[0] >> 32 != pair[1] >> 32 || value(pair[0]) == value(pair[1]));
        self.require(agrees, span, "the phi has different values for the same block");
        let matches = entries.iter().map(|entry| entry >> 32).eq(predecessors.iter().copied());
        self.require(matches && !entries.is_empty(), span, "the phi must have one value for each branch to its block");
    }

    fn landing_pad(&mut self, code: &Code, id: InstId, block: BlockId, is_first: bool) {
        let (body, span) = (code.body, code.body[id].span);
        let unwinds_here = |&from: &BlockId| {
            body.terminator(from).is_some_and(|id| matches!(body[id].op, Op::Invoke(_)))
                && code.cfg.successors(from)[0] != block
        };
        let is_placed = is_first && code.cfg.predecessors(block).iter().all(unwinds_here);
        self.require(is_placed, span, "a landing pad must start a block that only unwinding reaches");
        self.require(
            self.module[code.id].personality.is_some(),
            span,
            "a landing pad needs a function with a personality",
        );
        let has_purpose = !body.operands(id).is_empty() || body[id].flags.contains(Flags::CLEANUP);
        self.require(has_purpose, span, "a landing pad needs a clause or 'cleanup'");
    }

    #[inline]
    fn other_instruction(&mut self, code: &Code, id: InstId) {
        let (Instruction { op, ty, span, .. }, operands) = (code.body[id], code.body.operands(id));
        match op {
            Op::Ret => {
                if let Err(fault) = self.module.check_return(code.body, operands, self.module.return_type(code.id)) {
                    self.report(span, fault);
                }
            }
            Op::Alloca { allocated: held, .. } | Op::Gep { source: held } if !self.is_sized(held) => {
                self.report(span, format!("{} has no size", type_name(self.module, held)));
            }
            Op::Load { ordering, .. } | Op::Store { ordering, .. }
                if ordering != Ordering::NotAtomic && self.is_dxc =>
            {
                let accessed = if ty == TypeId::VOID { self.module.type_of(code.body, operands[0]) } else { ty };
                let fits = match self.module[accessed] {
                    Type::Int(bits) => bits >= 8 && bits.is_power_of_two(),
                    ref other => other.is_pointer(),
                };
                self.require(fits, span, "an atomic access needs a pointer or an integer of 8, 16, 32 or 64 bits");
            }
            _ => {}
        }
    }
}
