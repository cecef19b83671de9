//! Runs the threads of a wave in lockstep. Those that part at a branch meet again at its immediate post-dominator.

use crate::Outcome;
use crate::instructions::Step;
use crate::shader::Shader;
use crate::thread::{Memory, Scalars, Thread};
use crate::wave_operations;
use dxlens_ir::{BlockId, InstId, Op};
use dxlens_spec::opcode::Op as Dx;

/// Lanes that run together until they reach `meeting`.
struct Path {
    block: BlockId,
    position: usize,
    meeting: Option<BlockId>,
    lanes: Vec<usize>,
}

pub struct Wave<'s> {
    shader: &'s Shader<'s>,
    threads: Vec<Thread>,
    paths: Vec<Path>,
}

impl<'s> Wave<'s> {
    pub fn new(shader: &'s Shader<'s>, threads: Vec<Thread>) -> Wave<'s> {
        let lanes = (0..threads.len()).collect();
        Wave { shader, threads, paths: vec![Path { block: shader.body.order[0], position: 0, meeting: None, lanes }] }
    }

    pub fn is_running(&self) -> bool {
        !self.paths.is_empty()
    }

    /// Runs to the end, or past the next barrier.
    pub fn run(&mut self, memory: &mut Memory) -> Outcome<()> {
        let (shader, body) = (self.shader, self.shader.body);
        while let Some(mut path) = self.paths.pop() {
            if path.position == 0 {
                path.lanes.iter().for_each(|&lane| enter(shader, &mut self.threads[lane], path.block));
            }
            while let Some(&inst) = body[path.block].instructions.get(path.position) {
                path.position += 1;
                let fuel = memory.fuel.checked_sub(path.lanes.len() as u64);
                memory.fuel = fuel.ok_or("the shader runs too long; it may have an endless loop")?;
                match (body[inst].op, shader.operation(inst)) {
                    (Op::Phi | Op::Ret | Op::Unreachable, _) => {}
                    (Op::Br | Op::Switch, _) => self.branch(&path, inst),
                    (_, Some(op)) if op.is_barrier() => {
                        self.paths.push(path);
                        return Ok(());
                    }
                    (_, Some(op)) if op.is_wave() || op.is_derivative() => self.across_lanes(op, inst, &path.lanes)?,
                    _ => {
                        for &lane in &path.lanes {
                            let thread = &mut self.threads[lane];
                            thread.registers[inst] = Step { shader, thread, memory, inst }.run()?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn branch(&mut self, path: &Path, inst: InstId) {
        let (shader, body) = (self.shader, self.shader.body);
        let mut ways: Vec<(BlockId, Vec<usize>)> = Vec::new();
        for &lane in &path.lanes {
            let thread = &mut self.threads[lane];
            thread.came_from = Some(path.block);
            let operands = body.operands(inst);
            let value = shader.scalar(thread, operands[0]);
            let target = match (body[inst].op, operands) {
                (Op::Br, [target]) => target.as_block(),
                (Op::Br, _) => operands[2 - (value & 1) as usize].as_block(),
                _ => {
                    let case = body.incoming(inst).find(|&(case, _)| shader.scalar(thread, case) == value);
                    case.map(|(_, target)| target).or(operands[1].as_block())
                }
            };
            match ways.iter_mut().find(|way| Some(way.0) == target) {
                Some(way) => way.1.push(lane),
                None => ways.extend(target.map(|target| (target, vec![lane]))),
            }
        }
        let meeting = shader.post_dominators.parent(path.block).filter(|_| ways.len() > 1).or(path.meeting);
        if let Some(block) = meeting.filter(|_| meeting != path.meeting) {
            self.paths.push(Path { block, position: 0, meeting: path.meeting, lanes: path.lanes.clone() });
        }
        let going_on = ways.into_iter().rev().filter(|way| Some(way.0) != meeting);
        self.paths.extend(going_on.map(|(block, lanes)| Path { block, position: 0, meeting, lanes }));
    }

    fn across_lanes(&mut self, op: Dx, inst: InstId, active: &[usize]) -> Outcome<()> {
        let shader = self.shader;
        let operands = &shader.body.call_arguments(inst)[1..];
        let arguments = |&lane: &usize| {
            let thread = &self.threads[lane];
            wave_operations::Lane {
                index: lane,
                args: operands.iter().map(|&arg| shader.scalar(thread, arg)).collect(),
            }
        };
        let lanes: Vec<_> = active.iter().map(arguments).collect();
        let kind = shader.kind(operands.first().map_or(shader.body[inst].ty, |&first| shader.type_of(first)));
        for lane in &lanes {
            self.threads[lane.index].registers[inst] =
                wave_operations::result(op, kind, &lanes, lane, shader.wave_size)?;
        }
        Ok(())
    }
}

/// Gives the block's phis their values, all at once.
fn enter(shader: &Shader, thread: &mut Thread, block: BlockId) {
    let body = shader.body;
    let value_of = |&phi: &InstId| {
        let (value, _) = body.incoming(phi).find(|&(_, from)| Some(from) == thread.came_from)?;
        Some((phi, shader.value(thread, value)))
    };
    let phis = body[block].instructions.iter().take_while(|&&inst| body[inst].op == Op::Phi);
    for (phi, value) in phis.filter_map(value_of).collect::<Vec<(InstId, Scalars)>>() {
        thread.registers[phi] = value;
    }
}
