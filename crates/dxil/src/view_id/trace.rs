//! Works out `dx.viewIdState` for a vertex or pixel shader whose calls are all inlined.
//!
//! Sources flow forwards through a graph of values, of the conditions under which blocks run, and of variables.

use dxlens_base::IdMap;
use dxlens_ir::{self as ir, BlockId, Body, Cfg, Dominators, InstId, Module, Value};
use dxlens_spec::SignatureKind;
use dxlens_spec::opcode::Op;

use super::MAX_SCALARS;
use crate::metadata::{Element, EntryPoint};
use crate::ops::OpCall;

#[derive(Clone, Copy, Default, PartialEq)]
struct Sources {
    inputs: u128,
    view: bool,
}

impl Sources {
    /// Returns whether that added any.
    fn add(&mut self, other: Sources) -> bool {
        let union = Sources { inputs: self.inputs | other.inputs, view: self.view | other.view };
        std::mem::replace(self, union) != union
    }
}

pub fn trace(module: &Module, body: &Body, entry: &EntryPoint, uses_view: bool) -> Vec<u32> {
    let [inputs, outputs] = [SignatureKind::Input, SignatureKind::Output].map(|kind| entry.signature(kind));
    let graph = Graph::new(module, body);
    let mut sources = vec![Sources::default(); graph.users.len()];
    let calls = || body.insts().filter_map(|id| OpCall::at(module, body, id));
    for call in calls() {
        let inputs = if call.op == Op::LoadInput { scalars(module, &call, inputs) } else { 0 };
        sources[call.inst.index()] = Sources { inputs, view: call.op == Op::ViewID };
    }
    graph.propagate(&mut sources);

    let (input_count, output_count) = (scalar_count(inputs), scalar_count(outputs));
    // The outputs that depend on the view, then those that depend on each input.
    let mut masks = vec![0u128; 1 + input_count as usize];
    for call in calls().filter(|call| call.op == Op::StoreOutput) {
        let (written, from) = (scalars(module, &call, outputs), sources[call.inst.index()]);
        for (row, mask) in masks.iter_mut().enumerate() {
            let depends = row.checked_sub(1).map_or(from.view, |input| from.inputs >> input & 1 != 0);
            *mask |= if depends { written } else { 0 };
        }
    }
    let words = |mask: &u128| {
        let mask = *mask;
        (0..output_count.div_ceil(32)).map(move |word| (mask >> (word * 32)) as u32)
    };
    [input_count, output_count].into_iter().chain(masks[usize::from(!uses_view)..].iter().flat_map(words)).collect()
}

fn scalar(element: &Element, row: u64, column: u64) -> Option<u32> {
    let location = element.location()?;
    let index = (row.checked_add(location.row.into())?).checked_mul(4)?.checked_add(column)?;
    u32::try_from(index.checked_add(location.column.into())?).ok().filter(|&index| index < MAX_SCALARS)
}

fn scalar_count(elements: &[Element]) -> u32 {
    let last = |e: &Element| scalar(e, e.rows.checked_sub(1)?.into(), e.columns.checked_sub(1)?.into());
    elements.iter().filter_map(last).max().map_or(0, |last| last + 1)
}

/// The scalars that a `LoadInput` or `StoreOutput` may touch.
fn scalars(module: &Module, call: &OpCall, elements: &[Element]) -> u128 {
    let element = call.int(module, 1).and_then(|id| elements.get(usize::try_from(id).ok()?));
    let (Some(element), Some(column)) = (element, call.int(module, 3)) else { return 0 };
    let rows = call.int(module, 2).map_or(0..element.rows.min(MAX_SCALARS).into(), |row| row..row.saturating_add(1));
    rows.filter_map(|row| scalar(element, row, column)).fold(0, |mask, index| mask | 1 << index)
}

/// Vertices are the instructions, then the blocks, then the global variables. An `alloca` stands for its contents.
struct Graph<'a> {
    module: &'a Module,
    body: &'a Body,
    users: Vec<Vec<u32>>,
    /// The variable that each pointer instruction points into.
    variables: IdMap<InstId, Option<usize>>,
}

impl<'a> Graph<'a> {
    fn new(module: &'a Module, body: &'a Body) -> Graph<'a> {
        let globals = module.globals().next_back().map_or(0, |(last, _)| last.index() + 1);
        let users = vec![Vec::new(); body.instructions.len() + body.blocks.len() + globals];
        let mut graph = Graph { module, body, users, variables: IdMap::default() };
        let cfg = Cfg::new(body);
        graph.add_control(&cfg);
        for &block in cfg.reverse_postorder() {
            body[block].instructions.iter().for_each(|&id| graph.add_instruction(block, id));
        }
        graph
    }

    fn block(&self, block: BlockId) -> usize {
        self.body.instructions.len() + block.index()
    }

    fn edge(&mut self, from: usize, to: usize) {
        if let Some(users) = self.users.get_mut(from) {
            users.push(to as u32);
        }
    }

    /// A block depends on each branch that decides whether it runs.
    fn add_control(&mut self, cfg: &Cfg) {
        let post = Dominators::post(self.body, cfg);
        let mut marked: IdMap<BlockId, Option<BlockId>> = IdMap::default();
        for &block in cfg.reverse_postorder() {
            let Some(branch) = self.body.terminator(block) else { continue };
            for &successor in cfg.successors(block) {
                let mut runner = Some(successor);
                while let Some(at) = runner.filter(|&at| Some(at) != post.parent(block) && marked[at] != Some(block)) {
                    marked[at] = Some(block);
                    self.edge(branch.index(), self.block(at));
                    runner = post.parent(at);
                }
            }
        }
    }

    fn variable(&self, pointer: Value) -> Option<usize> {
        match self.module.constant_base(pointer) {
            Value::Inst(id) => self.variables[id],
            Value::Global(id) => Some(self.body.instructions.len() + self.body.blocks.len() + id.index()),
            _ => None,
        }
        .filter(|&vertex| vertex < self.users.len())
    }

    fn add_instruction(&mut self, block: BlockId, id: InstId) {
        let (body, vertex) = (self.body, id.index());
        let operands = body.operands(id);
        self.edge(self.block(block), vertex);
        // Of an output, only the value counts, and not which row it goes to.
        let is_output = OpCall::at(self.module, body, id).is_some_and(|call| call.op == Op::StoreOutput);
        for operand in operands.iter().skip(if is_output { 5 } else { 0 }).filter_map(|operand| operand.as_inst()) {
            self.edge(operand.index(), vertex);
        }
        match body[id].op {
            ir::Op::Alloca { .. } => self.variables[id] = Some(vertex),
            ir::Op::Gep { .. } | ir::Op::Cast(_) => self.variables[id] = self.variable(operands[0]),
            ir::Op::Load { .. } => self.variable(operands[0]).into_iter().for_each(|from| self.edge(from, vertex)),
            ir::Op::Store { .. } => self.variable(operands[1]).into_iter().for_each(|to| self.edge(vertex, to)),
            ir::Op::Phi => {
                for (_, from) in body.incoming(id).filter(|(value, _)| value.is_constant()) {
                    self.edge(self.block(from), vertex);
                }
            }
            _ => {}
        }
    }

    fn propagate(&self, sources: &mut [Sources]) {
        let mut changed: Vec<_> = (0..sources.len()).filter(|&vertex| sources[vertex] != Sources::default()).collect();
        while let Some(vertex) = changed.pop() {
            let from = sources[vertex];
            changed
                .extend(self.users[vertex].iter().map(|&user| user as usize).filter(|&user| sources[user].add(from)));
        }
    }
}
