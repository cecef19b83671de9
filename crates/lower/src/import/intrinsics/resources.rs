//! Intrinsics for memory and resources. Loads and stores of buffers become plain ones through an element's address.

use super::*;
use crate::resources::{binding_of, from_constant_call};
use dxlens_spec::opcode::OperandType;

fn one(value: Value) -> Option<Values> {
    Some([value].into_iter().collect())
}

pub fn copy(this: &mut Importer, call: &Call) -> Option<Values> {
    let args = [call.scalar(0)?, call.scalar(1)?, call.scalar(2)?];
    let op = match this.b.ty(args[1]) {
        Ty::Pointer => Op::Copy,
        I8 => Op::Fill,
        _ => return None,
    };
    this.b.push(op, Ty::Void, &args);
    Some(Values::new())
}

pub fn non_uniform(b: &mut Builder, index: &[Value]) -> Value {
    b.push(Op::NonUniform, I32, index)
}

pub fn bind(this: &mut Importer, call: &Call) -> Option<Values> {
    let binding = binding_of(this.module, this.body, call.id)?;
    // A handle that nothing uses can only be there to declare its resource.
    if !this.is_used[call.id]
        && let Some(resource) = from_constant_call(this.b.program, this.body, call.id)
    {
        this.b.program.resources[resource].is_listed = true;
    }
    let mut args = [Value::i32(0), Value::i32(0), Value::i32(-1), Value::UNDEF, Value::Undef(Ty::Pointer)];
    let given = call.args.len().min(4);
    for position in 0..given {
        args[4 - given + position] = call.scalar(position)?.defined();
    }
    for &extra in call.args.iter().skip(4).flatten() {
        match this.b.ty(extra) {
            Ty::Pointer => args[4] = extra,
            _ if extra.defined().bits() == Some(0) => {}
            _ => args[3] = non_uniform(&mut this.b, &[args[3]]),
        }
    }
    one(this.b.push(Op::Bind(this.body[call.id].ty, binding), Ty::Handle, &args))
}

/// The address that the first `count` arguments name: a handle, an index and a byte offset.
fn address(this: &mut Importer, call: &Call, count: usize) -> Option<Value> {
    let handle = call.scalar(0)?;
    let index = call.args[..count].get(1).map_or(&[][..], |index| index);
    let index: Values = index.iter().map(|&axis| this.b.resize(axis, I32, false)).collect();
    if &this.module[this.module[this.type_of(call.operands[0])].as_target()?.name] == "dx.CBuffer" {
        let start = this.b.element(handle, &[]);
        return Some(this.b.offset(start, index.first().copied().unwrap_or(Value::UNDEF), 1));
    }
    let element = this.b.element(handle, &index);
    Some(if count > 2 { this.b.offset(element, call.scalar(2)?, 1) } else { element })
}

pub fn pointer(this: &mut Importer, call: &Call) -> Option<Values> {
    one(address(this, call, call.args.len())?)
}

pub fn load(this: &mut Importer, call: &Call) -> Option<Values> {
    let (pointer, ty) = (address(this, call, call.args.len())?, this.body[call.id].ty);
    let &[value, TypeId::I1] = this.module.fields(ty) else { return this.load(pointer, ty) };
    let mut values = this.load(pointer, value)?;
    values.push(this.b.push(Op::Mapped, I1, &[pointer]));
    Some(values)
}

pub fn load_row(this: &mut Importer, call: &Call) -> Option<Values> {
    let start = address(this, call, 1)?;
    let row = this.b.offset(start, call.scalar(1)?, 16);
    this.load(row, this.body[call.id].ty)
}

pub fn store(this: &mut Importer, call: &Call) -> Option<Values> {
    let pointer = address(this, call, call.args.len() - 1)?;
    this.store(pointer, *call.operands.last()?)
}

pub fn update_counter(this: &mut Importer, call: &Call) -> Option<Values> {
    let step = call.scalar(1)?.signed().filter(|step| matches!(step, 1 | -1))?;
    one(this.b.dx(DxOp::BufferUpdateCounter, Ty::Void, I32, &[call.scalar(0)?, Value::int(I8, step)]))
}

pub fn dimensions(this: &mut Importer, call: &Call) -> Option<Values> {
    let ty = this.module[this.type_of(call.operands[0])].as_target()?;
    let has_levels = &this.module[ty.name] == "dx.Texture" && ty.ints.first() == Some(&0);
    let level = call.scalar(1).map_or(if has_levels { Value::i32(0) } else { Value::UNDEF }, Value::defined);
    let sizes = this.b.dx(DxOp::GetDimensions, Ty::Void, Ty::Tuple, &[call.scalar(0)?, level]);
    Some([0, 1, 3].into_iter().take(call.types.len()).map(|part| this.b.part(sizes, part, I32)).collect())
}

pub fn level_of_detail(this: &mut Importer, call: &Call, clamped: bool) -> Option<Values> {
    let mut args = call.flat();
    args.resize(5, Value::Undef(Ty::Float));
    args.push(Value::Const(I1, clamped.into()));
    one(this.b.dx(DxOp::CalculateLOD, Ty::Float, Ty::Float, &args))
}

pub fn spread(b: &mut Builder, op: DxOp, pattern: &[(u8, u8)], call: &Call) -> Option<Values> {
    let mut parameters = op.parameters();
    let mut args = Values::new();
    for &(position, width) in pattern {
        let given = call.args.get(usize::from(position)).map_or(&[][..], |given| given);
        let is_zero = given.iter().all(|value| value.defined().bits() == Some(0));
        for (lane, parameter) in parameters.by_ref().take(width.into()).enumerate() {
            // Offsets of zero are left out, as a cube may have none.
            let value = given.get(lane).filter(|_| !(is_zero && parameter.name.starts_with("offset")));
            let unused = Value::Undef(if parameter.ty == OperandType::Float { Ty::Float } else { I32 });
            args.push(value.map_or(unused, |value| value.defined()));
        }
    }
    let element =
        *call.types.first().filter(|&first| call.types.len() <= 4 && call.types.iter().all(|ty| ty == first))?;
    let result = b.dx(op, op.overloads().next().map_or(Ty::Void, |_| element), Ty::Tuple, &args);
    Some(b.parts(result, call.types))
}
