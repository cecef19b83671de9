//! Calls of `dx.op.*` that concern one thread.

use crate::buffers::View;
use crate::instructions::{Step, atomic};
use crate::thread::Scalars;
use crate::{Outcome, math};
use dxlens_dxil::metadata::Resource;
use dxlens_ir::AtomicOp;
use dxlens_spec::opcode::Op as Dx;
use smallvec::SmallVec;

impl Step<'_, '_> {
    pub fn call(&mut self) -> Outcome<Scalars> {
        let (shader, module) = (self.shader, self.shader.module);
        let Some(op) = shader.operation(self.inst) else {
            let name = shader.body.callee(self.inst).map_or("", |callee| module.function_name(callee));
            let is_hint = name.starts_with("llvm.lifetime.") || name.starts_with("llvm.dbg.");
            return if is_hint { Ok(Scalars::new()) } else { Err(format!("calls of `{name}` are not supported")) };
        };
        let operands = &shader.body.call_arguments(self.inst)[1..];
        if operands.len() != op.parameters().count() {
            return Err(format!("{} is called with the wrong number of arguments", op.name()));
        }
        let args: Vec<_> = operands.iter().map(|&operand| shader.scalar(self.thread, operand)).collect();
        let kind_at = |position: usize| shader.kind(shader.type_of(operands[position]));
        let ty = shader.body[self.inst].ty;
        let result = shader.kind(module.fields(ty).first().copied().unwrap_or(ty));
        let axis = args.first().map_or(0, |&axis| axis as usize % 3);
        let (group, id) = (u64::from(self.thread.group[axis]), u64::from(self.thread.id[axis]));
        Ok(SmallVec::from([match op {
            Dx::ThreadId => result.cut(group * u64::from(shader.threads[axis]) + id),
            Dx::GroupId => group,
            Dx::ThreadIdInGroup => id,
            Dx::FlattenedThreadIdInGroup => self.thread.index.into(),
            Dx::CreateHandle => return self.handle(args[0], &|resource| u64::from(resource.id) == args[1], args[2]),
            Dx::CreateHandleFromBinding => {
                let &[first, _, space, class] = &shader.value(self.thread, operands[0])[..] else {
                    return Err("a binding must have four fields".into());
                };
                return self.handle(
                    class,
                    &|resource| (resource.space, resource.lower_bound) == (space as u32, first as u32),
                    args[1],
                );
            }
            Dx::AnnotateHandle => return Ok(shader.value(self.thread, operands[0])),
            Dx::Pack4x8 => math::pack(kind_at(1), &args),
            Dx::CBufferLoadLegacy => return Ok(self.view()?.row(args[1], result, module.fields(ty).len() as u64)),
            Dx::BufferLoad | Dx::RawBufferLoad => return Ok(self.view()?.load(args[1], args[2], result)),
            Dx::BufferStore | Dx::RawBufferStore => {
                self.view()?.store(args[1], args[2], kind_at(3), &args[3..7], args[7]);
                0
            }
            Dx::AtomicBinOp => {
                use AtomicOp::*;
                let op = [Add, And, Or, Xor, Min, Max, UMin, UMax, Xchg][args[1] as usize % 9];
                self.view()?.update(args[2], args[3], result, &|old| atomic(op, result, old, args[5]))
            }
            Dx::AtomicCompareExchange => {
                self.view()?.update(args[1], args[2], result, &|old| if old == args[4] { args[5] } else { old })
            }
            Dx::BufferUpdateCounter => self.view()?.count(args[1] == 1).into(),
            Dx::GetDimensions => self.view()?.length(),
            _ => {
                let value = operands.first().and_then(|_| math::evaluate(op, kind_at(0), result, &args));
                return value.ok_or_else(|| format!("the operation {} is not supported", op.name()));
            }
        }]))
    }

    /// A handle holds the positions of its resource in the shader and of its buffer in the job.
    fn handle(&self, class: u64, is_wanted: &dyn Fn(&Resource) -> bool, register: u64) -> Outcome<Scalars> {
        let resources = &self.shader.resources;
        let resource =
            resources.iter().position(|resource| u64::from(resource.class.0) == class && is_wanted(resource));
        let resource = resource.ok_or("a handle names a resource that the shader does not list")?;
        let (letter, space) = (resources[resource].class.letter(), resources[resource].space);
        let mut bound =
            self.memory.buffers.iter().map(|buffer| (buffer.class as u64, buffer.space, buffer.register.into()));
        let buffer = bound.position(|binding| binding == (class, space, register));
        let buffer = buffer.ok_or_else(|| format!("the job has no buffer at {letter}{register}, space{space}"))?;
        Ok(SmallVec::from([resource as u64, buffer as u64]))
    }

    /// The buffer of the call's first argument.
    fn view(&mut self) -> Outcome<View<'_>> {
        let handle = self.shader.value(self.thread, self.shader.body.call_arguments(self.inst)[1]);
        let found = match handle[..] {
            [resource, buffer] => {
                self.shader.resources.get(resource as usize).zip(self.memory.buffers.get_mut(buffer as usize))
            }
            _ => None,
        };
        found.map(|(resource, buffer)| View { resource, buffer }).ok_or_else(|| "a handle is undefined".into())
    }
}
