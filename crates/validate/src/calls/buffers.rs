//! Reading and writing buffers, and what all stores share.

use dxlens_ir::{self as ir, TypeId, Value};
use dxlens_spec::opcode::Op;
use dxlens_spec::{ResourceClass, ResourceKind as Kind};
use rustc_hash::FxHashMap;

use super::Call;
use super::handles::{Handle, Handles};
use super::operations::{argument_type, constant};
use super::textures::unfit;
use crate::context::Context;
use crate::findings::At;
use crate::module::resources::COUNTER_KIND;

dxlens_base::rules! {
    LOAD_CLASS = "Instr.ResourceClassForLoad", "A load reads something other than an SRV or a UAV.",
        "Constant buffers have their own operations, and samplers hold no data.", "Pass the right handle.";
    STORE_CLASS = "Instr.ResourceClassForUAVStore", "A store writes something other than a UAV.",
        "All other views are read-only.", "Declare the resource with its RW type.";
    BUFFER_KIND = "Instr.ResourceKindForBufferLoadStore", "A buffer operation gets the wrong kind of resource.",
        "Textures have their own operations, and raw accesses need a raw or structured buffer.",
        "Use the operation for this kind.";
    ONE_COORDINATE = "Instr.CoordinateCountForRawTypedBuf", "A raw or typed buffer gets a second coordinate.",
        "Only structured buffers have an offset within an element.", "Add it to the first, and pass undef.";
    TWO_COORDINATES = "Instr.CoordinateCountForStructBuf", "A structured buffer gets no offset within the element.",
        "It is addressed by element and byte.", "Pass the field's offset, be it 0.";
    ALIGNMENT = "Instr.ConstAlignForRawBuf", "The alignment of a raw access is not constant.",
        "The driver picks its instructions by it.", "Pass a literal.";
    RAW_64 = "Sm.64bitRawBufferLoadStore", "A raw buffer is accessed in 64 bits before shader model 6.3.",
        "Older drivers have 16-bit and 32-bit accesses only.", "Use two 32-bit words, or shader model 6.3.";
    TYPED_MASK = "Instr.WriteMaskForTypedUAVStore", "A store to a typed UAV does not write all four components.",
        "The hardware converts a whole element at once.", "Read the element, change it and write it whole.";
    MASK_GAP = "Instr.WriteMaskGapForUAV", "A store's mask is not x, xy, xyz or xyzw.",
        "A store writes one run of memory.", "Split it into several stores.";
    UNDEFINED_VALUE = "Instr.UndefinedValueForUAVStore", "An undefined value is written to a UAV.",
        "Other work would read garbage. Usually part of a vector or struct was never set.", "Initialise all of it.";
    MASK_MISMATCH = "Instr.WriteMaskMatchValueForUAVStore", "A store has values that its mask leaves out.",
        "Mask and values must agree on what is written.", "Widen the mask, or pass undef.";
    FULLY_MAPPED = "Instr.CheckAccessFullyMapped", "CheckAccessFullyMapped does not get the status of an access.",
        "A status is opaque, and tied to its instruction.", "Pass the status straight from the load or sample.";
    CBUFFER_CLASS = "Instr.CBufferClassForCBufferHandle", "A constant buffer load gets another kind of resource.",
        "Only CBVs can be read this way.", "Pass the right handle.";
    CBUFFER_BOUNDS = "Instr.CBufferOutOfBound", "A constant buffer is read past its end.",
        "The application binds only the declared size.", "Correct the index, or the buffer's size.";
    ATOMIC_CLASS = "Instr.AtomicIntrinNonUAV", "An atomic operation works on something other than a UAV.",
        "All other views are read-only.", "Declare the resource with its RW type.";
    COUNTER_CLASS = "Instr.BufferUpdateCounterOnUAV", "A counter is updated on something other than a UAV.",
        "Only UAVs have counters.", "Use an RWStructuredBuffer.";
    COUNTER_MISSING = "Instr.BufferUpdateCounterOnResHasCounter", "A counter is updated on a buffer that declares none.",
        "The runtime would not bind one.", "Set the counter flag in the resource's metadata and annotation.";
    COUNTER_DIRECTION = "Instr.OnlyOneAllocConsume", "A shader both increments and decrements one counter.",
        "Slots would be reused while other threads still hold them.", "Use two buffers, or two passes.";
}

#[inline]
pub(super) fn check(cx: &Context, call: &Call, handles: &Handles) {
    match call.op {
        Op::BufferLoad | Op::RawBufferLoad | Op::RawBufferVectorLoad => {
            let buffer = handles.used(call, 1);
            check_readable(cx, call, buffer);
            if call.op == Op::RawBufferLoad {
                let result = cx.module[call.function].body[call.inst].ty;
                check_width(cx, call, cx.module[result].element(0).unwrap_or(result));
            }
            check_address(cx, call, buffer);
        }
        Op::BufferStore | Op::RawBufferStore => {
            let buffer = handles.used(call, 1);
            if call.op == Op::RawBufferStore {
                check_width(cx, call, argument_type(call, 4));
            }
            if check_store(cx, call, buffer, 4, call.op == Op::BufferStore && is_typed(buffer)) {
                check_address(cx, call, buffer);
            }
        }
        Op::RawBufferVectorStore => {
            let buffer = handles.used(call, 1);
            check_writable(cx, call, buffer);
            if call.is_undef(4) {
                fail!(cx, call, UNDEFINED_VALUE, "the vector that is stored is undefined");
            }
            check_address(cx, call, buffer);
        }
        Op::CBufferLoad => check_constants(cx, call, handles, 1),
        Op::CBufferLoadLegacy => check_constants(cx, call, handles, 16),
        Op::CheckAccessFullyMapped if !is_status(cx, call) => {
            fail!(cx, call, FULLY_MAPPED, "the argument is not the last field of a resource access's result");
        }
        _ => {}
    }
}

fn is_typed(buffer: Handle) -> bool {
    matches!(buffer.kind(), Kind::TypedBuffer | Kind::TBuffer)
}

pub(super) fn check_readable(cx: &Context, call: &Call, resource: Handle) {
    if !matches!(resource.class(), Some(ResourceClass::SRV | ResourceClass::UAV)) {
        fail!(cx, call, LOAD_CLASS, "{} needs an SRV or a UAV, but gets {resource}", call.name());
    }
}

fn check_writable(cx: &Context, call: &Call, resource: Handle) {
    if resource.class() != Some(ResourceClass::UAV) {
        fail!(cx, call, STORE_CLASS, "{} needs a UAV, but gets {resource}", call.name());
    }
}

pub(super) fn check_atomic(cx: &Context, call: &Call, handles: &Handles) {
    let resource = handles.made_by_call(call, 1);
    if resource.class() != Some(ResourceClass::UAV) {
        fail!(cx, call, ATOMIC_CLASS, "{} needs a UAV, but gets {resource}", call.name());
    }
}

fn check_width(cx: &Context, call: &Call, element: TypeId) {
    if !cx.model.at_least(6, 3) && cx.size_of(element) > 4 {
        fail!(cx, call, RAW_64, "{} takes 64-bit values from shader model 6.3 on, not in {}", call.name(), cx.model);
    }
}

fn check_address(cx: &Context, call: &Call, buffer: Handle) {
    const OFFSET: usize = 3;
    let is_raw_access = !matches!(call.op, Op::BufferLoad | Op::BufferStore);
    if is_raw_access && call.int(call.arguments.len() - 1).is_none() {
        fail!(cx, call, ALIGNMENT, "the alignment of {} is not a constant", call.name());
    }
    if buffer.kind() == Kind::StructuredBuffer {
        if call.is_undef(OFFSET) {
            fail!(cx, call, TWO_COORDINATES, "`{}` is undefined for {buffer}", call.parameter(OFFSET));
        }
    } else if buffer.kind() != Kind::RawBuffer && (is_raw_access || !is_typed(buffer)) {
        unfit(cx, call, &BUFFER_KIND, buffer);
    } else if !call.is_undef(OFFSET) {
        fail!(cx, call, ONE_COORDINATE, "`{}` is given for {buffer}", call.parameter(OFFSET));
    }
}

/// Checks the target, and the mask that follows the four values at `values`. Returns whether the mask is constant.
pub(super) fn check_store(cx: &Context, call: &Call, target: Handle, values: usize, is_typed: bool) -> bool {
    check_writable(cx, call, target);
    let Some(mask) = constant(cx, call, values + 4) else { return false };
    let given = (0..4).filter(|index| !call.is_undef(values + index)).fold(0, |given, index| given | 1 << index);
    if is_typed && mask != 15 {
        fail!(cx, call, TYPED_MASK, "the mask is {mask}, but {target} needs 15");
    }
    if !matches!(mask, 1 | 3 | 7 | 15) {
        fail!(cx, call, MASK_GAP, "the mask is {mask}, not 1, 3, 7 or 15");
    }
    if mask & !given != 0 {
        let index = (mask & !given).trailing_zeros();
        fail!(cx, call, UNDEFINED_VALUE, "mask {mask} writes component {index}, which is undefined");
    } else if mask != given {
        fail!(cx, call, MASK_MISMATCH, "the mask is {mask}, but the values that are given make {given}");
    }
    true
}

fn check_constants(cx: &Context, call: &Call, handles: &Handles, unit: u32) {
    let Some(index) = call.int(2) else { return };
    let buffer = handles.used(call, 1);
    let Some(size) = buffer.cbuffer_size() else {
        return fail!(cx, call, CBUFFER_CLASS, "{} needs a constant buffer, but gets {buffer}", call.name());
    };
    // DXC compares signed numbers, so a negative index passes.
    let offset = (index as u32).wrapping_mul(unit) as i32;
    if size as i32 > 0 && offset >= size as i32 {
        fail!(cx, call, CBUFFER_BOUNDS, "byte {offset} is read, but the constant buffer has {size} bytes");
    }
}

fn is_status(cx: &Context, call: &Call) -> bool {
    let (module, body) = (cx.module, &cx.module[call.function].body);
    let Some(inst) = call.argument(1).as_inst().filter(|&inst| body[inst].op == ir::Op::ExtractValue) else {
        return false;
    };
    let &[result, Value::Index(index)] = body.operands(inst) else { return false };
    let ty = module.type_of(body, result);
    let is_access = module.struct_name(ty).is_some_and(|name| name.starts_with("dx.types.ResRet."));
    is_access && cx.types.is_result(ty) && index as usize + 1 == module.fields(ty).len()
}

/// For each UAV of a shader, the first update of its counter and whether that counts up.
#[derive(Default)]
pub(super) struct Counters(FxHashMap<u32, (At, bool)>);

impl Counters {
    pub fn check(&mut self, cx: &Context, call: &Call, handles: &Handles) {
        let buffer = handles.known(call, 1);
        if !buffer.is_uav() {
            fail!(cx, call, COUNTER_CLASS, "a counter needs a UAV, but this is {buffer}");
        }
        if buffer.kind() != Kind::StructuredBuffer {
            fail!(cx, call, COUNTER_KIND, "a counter needs a structured buffer, but this is {buffer}");
        }
        if !buffer.has_counter() {
            fail!(cx, call, COUNTER_MISSING, "no counter is declared for {buffer}");
        }
        let (Some(step), Some(id)) = (constant(cx, call, 2), buffer.range_id()) else { return };
        let &mut (first, counts_up) = self.0.entry(id).or_insert((call.into(), step == 1));
        if counts_up != (step == 1) {
            fail!(cx, call, COUNTER_DIRECTION, "the counter of UAV {id} goes both up and down");
            cx.findings.note(first, "it goes the other way here");
        }
    }
}
