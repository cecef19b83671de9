//! Instructions that make, convert or follow pointers.

use dxlens_dxil::metadata::without_arrays;
use dxlens_dxil::ops::GROUP_SHARED_SPACE;
use dxlens_ir::{Body, CastOp, FunctionId, InstId, Op, Type, TypeId, Value};

use super::types;
use crate::analysis::Roots;
use crate::calls::operations::WRONG_FUNCTION;
use crate::context::{Context, unmangled};
use crate::findings::At;

dxlens_base::rules! {
    IN_BOUNDS = "Instr.InBoundsAccess", "A constant index lies outside its variable.",
        "The access would touch other memory.", "Correct the index, or enlarge the array.";
    SPACE_CAST = "Instr.NoGenericPtrAddrSpaceCast", "A pointer is cast between two specific address spaces.",
        "They are separate memories; only the generic space 4 can stand for another.", "Copy the value instead.";
    POINTER_CAST = "Instr.PtrBitCast", "A pointer is cast to a type of another size.",
        "Variables may live in registers, which have no byte layout.", "Load the value, then convert it.";
    STRUCT_CAST = "Instr.StructBitCast", "A pointer is cast to or from a struct.",
        "Outside libraries, structs have no byte layout.", "Reach each field with getelementptr.";
    MINIMUM_PRECISION_CAST = "Instr.MinPrecisonBitCast", "The bits of a minimum-precision value are reinterpreted.",
        "The driver chooses how wide such a value is.", "Use 32-bit types, or compile with -enable-16bit-types.";
    ATOMIC_SPACE = "Instr.AtomicOpNonGroupsharedOrRecord", "An atomic instruction works on private memory.",
        "Only group-shared variables and node records are shared through pointers.",
        "Make the variable groupshared, or use an atomic operation on a UAV.";
    ATOMIC_CONSTANT = "Instr.AtomicConst", "An atomic instruction writes to a constant.",
        "Constants may be folded or placed in read-only memory.", "Make the variable writable.";
    SHARED_POINTER = "Instr.FailToResloveTGSMPointer", "A group-shared pointer does not come from one variable.",
        "The driver must know which variable each access touches.", "Choose between indices or values, not pointers.";
}

const GENERIC_SPACE: u32 = 4;
const NODE_RECORD_SPACE: u32 = 6;

/// Finds the variables that one function's pointers come from.
pub(super) struct Pointers<'a> {
    body: &'a Body,
    roots: Roots<'a>,
}

impl<'a> Pointers<'a> {
    pub fn new(cx: &Context<'a>, function: FunctionId) -> Pointers<'a> {
        let body = &cx.module[function].body;
        let passes = |op| matches!(op, Op::Gep { .. } | Op::Cast(CastOp::Bitcast));
        Pointers { body, roots: Roots::new(cx.module, body, passes) }
    }

    pub fn check_shared(&mut self, cx: &Context, at: At, inst: InstId) {
        let source = match self.roots.of(Value::Inst(inst)) {
            Value::Global(_) => return,
            Value::Inst(root) => self.body[root].op.keyword(),
            Value::Arg(_) => "a parameter",
            _ => "a constant",
        };
        fail!(cx, at, SHARED_POINTER, "this group-shared pointer comes from {source}, not from one variable");
    }
}

/// Returns whether the instruction's types are sound enough for further checks.
pub(super) fn check(cx: &Context, at: At, body: &Body, inst: InstId, pointers: &mut Pointers) -> bool {
    let (module, operands, result) = (cx.module, body.operands(inst), body[inst].ty);
    let first = || module.type_of(body, operands[0]);
    match body[inst].op {
        Op::Alloca { allocated, .. } => return types::check(cx, at, allocated),
        Op::Load { .. } => return types::check(cx, at, result),
        Op::Store { .. } => return types::check(cx, at, first()),
        Op::Cast(CastOp::Bitcast) => return check_bitcast(cx, at, first(), result),
        Op::Gep { source } => {
            let element = module[result].pointee().unwrap_or(TypeId::I32);
            if !types::check(cx, at, element) {
                return false;
            }
            check_bounds(cx, at, source, element, &operands[1..]);
        }
        Op::Cast(CastOp::AddrSpaceCast) => {
            let [from, to] = [first(), result].map(|ty| module[module.scalar_type(ty)].address_space().unwrap_or(0));
            if from != GENERIC_SPACE && to != GENERIC_SPACE {
                fail!(cx, at, SPACE_CAST, "the cast goes from address space {from} to {to}; one of them must be 4");
            }
        }
        Op::CmpXchg { .. } | Op::AtomicRmw { .. } => check_atomic(cx, at, first(), pointers.roots.of(operands[0])),
        _ => {}
    }
    true
}

fn check_bounds(cx: &Context, at: At, source: TypeId, element: TypeId, indices: &[Value]) {
    let Some(offset) = constant_offset(cx, source, indices) else { return };
    let (size, length) = (cx.size_of(source), cx.size_of(element));
    // DXC compares in 32 bits, so an access that ends at offset 0 passes.
    if (offset as u32).wrapping_add(length as u32) > size as u32 {
        fail!(cx, at, IN_BOUNDS, "offset {offset} is outside `{}`, which has {size} bytes", cx.type_name(source));
    }
}

fn constant_offset(cx: &Context, mut ty: TypeId, indices: &[Value]) -> Option<i64> {
    let module = cx.module;
    indices.iter().try_for_each(|&index| module.int(index).map(drop))?;
    let mut offset = module.signed_int(*indices.first()?)?.wrapping_mul(cx.size_of(ty) as i64);
    for &index in &indices[1..] {
        let index = module.signed_int(index)?;
        let element = module[ty].element(index as u64)?;
        offset = offset.wrapping_add(match module[ty] {
            Type::Struct(_) => cx.layout().offset(module, ty, index as u64)? as i64,
            _ => index.wrapping_mul(cx.size_of(element) as i64),
        });
        ty = element;
    }
    Some(offset)
}

fn check_bitcast(cx: &Context, at: At, mut from: TypeId, mut to: TypeId) -> bool {
    let module = cx.module;
    if cx.model.at_least(6, 6) && module[to] == (Type::Ptr { space: 0, pointee: Some(TypeId::I8) }) {
        return false;
    }
    let name = |ty| cx.type_name(ty);
    if let (Some(old), Some(new)) = (module[from].pointee(), module[to].pointee()) {
        let (old_size, new_size) = (cx.size_of(old), cx.size_of(new));
        if old_size != new_size {
            fail!(cx, at, POINTER_CAST, "`{}` has {old_size} bytes, but `{}` has {new_size}", name(old), name(new));
            return false;
        }
        (from, to) = (without_arrays(module, old), without_arrays(module, new));
    }
    if !cx.is_library && [from, to].iter().any(|&ty| module[ty].as_struct().is_some()) {
        fail!(cx, at, STRUCT_CAST, "`{}` is reinterpreted as `{}`", name(from), name(to));
        return false;
    }
    if !cx.native_16bit && [from, to].iter().any(|&ty| cx.layout().store_size(module, ty).is_some_and(|size| size < 4))
    {
        fail!(
            cx,
            at,
            MINIMUM_PRECISION_CAST,
            "`{}` is reinterpreted as `{}` without native 16-bit types",
            name(from),
            name(to)
        );
    }
    true
}

/// Reports a 64-bit atomic, be it an instruction or an operation, in a shader model without them.
pub(crate) fn check_atomic_width(cx: &Context, at: At, ty: TypeId) {
    if ty == TypeId::I64 && !cx.model.at_least(6, 6) {
        fail!(cx, at, WRONG_FUNCTION, "64-bit atomics need shader model 6.6; this module declares {}", cx.model);
    }
}

fn check_atomic(cx: &Context, at: At, pointer: TypeId, root: Value) {
    let Type::Ptr { space, pointee } = cx.module[pointer] else { return };
    check_atomic_width(cx, at, pointee.unwrap_or_default());
    if space != GROUP_SHARED_SPACE && space != NODE_RECORD_SPACE {
        fail!(cx, at, ATOMIC_SPACE, "the pointer is in address space {space}, not 3 (group-shared) or 6 (node record)");
    }
    if let Some(global) = root.as_global().filter(|&global| cx.module[global].constant) {
        fail!(cx, at, ATOMIC_CONSTANT, "`{}` is constant", unmangled(cx.module.global_name(global)));
    }
}
