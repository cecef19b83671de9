//! Ray queries, hit objects and the reordering of threads.

use dxlens_spec::ResourceKind;
use dxlens_spec::opcode::{Class, Op};

use super::Call;
use super::handles::Handles;
use super::operations::{constant, out_of_range};
use super::textures::unfit;
use crate::code::instructions::UNINITIALIZED;
use crate::context::Context;

dxlens_base::rules! {
    QUERY_FLAGS = "Decl.AllocateRayQueryFlagsAreConst", "A ray query's flags are not constant.",
        "The driver specialises the query by them.", "Pass flags that vary to TraceRayInline instead.";
    QUERY_2_FLAGS = "Decl.AllocateRayQuery2FlagsAreConst", "A ray query's ray flags or query flags are not constant.",
        "The driver specialises the query by them.", "Pass flags that vary to TraceRayInline instead.";
    MICROMAPS = "Decl.AllowOpacityMicromapsExpectedGivenForceOMM2State",
        "A ray query forces two-state micromaps without allowing micromaps.",
        "The ray flag means nothing unless the query may meet them.", "Add RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS.";
    SCENE = "Instr.ResourceKindForTraceRay", "A ray is traced through something other than an acceleration structure.",
        "Traversal reads a format of the driver's own.", "Pass a RaytracingAccelerationStructure.";
    HIT_OBJECT = "Instr.UndefHitObject", "A hit object is undefined.",
        "It was read before it was made.", "Initialise it, with MakeNop if need be.";
    HINT = "Instr.MayReorderThreadUndefCoherenceHintParam", "A coherence hint or its bit count is undefined.",
        "Threads would be sorted by garbage.", "Pass a count of 0 for no hint.";
    MULTIPLE = "Instr.ParamMultiple", "An offset or alignment is not a multiple of its unit.",
        "The hardware reads aligned words.", "Round it to the unit.";
    MINIMUM = "Instr.ParamMinimumValue", "An alignment is 0.",
        "It promises the driver how the address is aligned.", "Pass the real alignment.";
}

const FORCE_TWO_STATE_MICROMAPS: u64 = 0x400;
const ALLOW_MICROMAPS: u64 = 1;

#[inline]
pub(super) fn check(cx: &Context, call: &Call, handles: &Handles) {
    match call.op.class() {
        Class::AllocateRayQuery if !call.argument(1).is_constant() => {
            fail!(cx, call, QUERY_FLAGS, "the ray flags are not a constant");
        }
        Class::AllocateRayQuery2 => check_query(cx, call),
        Class::MaybeReorderThread => {
            check_hit_object(cx, call);
            if call.is_undef(3) {
                fail!(cx, call, HINT, "the number of bits in the hint is undefined");
            } else if let Some(bits @ 1..) = call.int(3).filter(|_| call.is_undef(2)) {
                fail!(cx, call, HINT, "the hint is undefined, though {bits} of its bits are used");
            }
        }
        Class::HitObjectTraceRay => {
            let scene = handles.known(call, 1);
            if scene.kind() != ResourceKind::RTAccelerationStructure {
                unfit(cx, call, &SCENE, scene);
            }
            check_defined(cx, call, 2..call.arguments.len());
        }
        Class::HitObjectFromRayQuery | Class::HitObjectFromRayQueryWithAttrs => {
            check_defined(cx, call, 1..call.arguments.len());
        }
        Class::HitObjectMakeMiss => check_defined(cx, call, 1..3),
        Class::HitObjectStateScalar => check_hit_object(cx, call),
        Class::HitObjectStateVector => check_indices(cx, call, &[("component", 3)]),
        Class::HitObjectStateMatrix => check_indices(cx, call, &[("row", 3), ("column", 4)]),
        Class::HitObjectInvoke | Class::HitObjectSetShaderTableIndex | Class::HitObjectLoadLocalRootTableConstant => {
            check_hit_object(cx, call);
            check_defined(cx, call, 2..3);
            if call.op == Op::HitObjectLoadLocalRootTableConstant
                && let Some(offset) = call.int(2).filter(|offset| offset % 4 != 0)
            {
                fail!(cx, call, MULTIPLE, "offset {offset} is not a multiple of 4");
            }
        }
        _ => {}
    }
}

fn check_query(cx: &Context, call: &Call) {
    let has = |index, flag| call.int(index).is_some_and(|flags| flags & flag != 0);
    if let Some(index) = (1..3).find(|&index| !call.argument(index).is_constant()) {
        fail!(cx, call, QUERY_2_FLAGS, "`{}` is not a constant", call.parameter(index));
    } else if has(1, FORCE_TWO_STATE_MICROMAPS) && !has(2, ALLOW_MICROMAPS) {
        fail!(cx, call, MICROMAPS, "RAY_FLAG_FORCE_OMM_2_STATE is set, but the query does not allow micromaps");
    }
}

fn check_hit_object(cx: &Context, call: &Call) {
    if call.is_undef(1) {
        fail!(cx, call, HIT_OBJECT, "{} gets an undefined hit object", call.name());
    }
}

fn check_defined(cx: &Context, call: &Call, indices: std::ops::Range<usize>) {
    for index in indices.filter(|&index| call.is_undef(index)) {
        fail!(cx, call, UNINITIALIZED, "`{}` of {} is undefined", call.parameter(index), call.name());
    }
}

fn check_indices(cx: &Context, call: &Call, indices: &[(&str, u32)]) {
    check_hit_object(cx, call);
    for (index, &(what, count)) in indices.iter().enumerate() {
        if let Some(value) = constant(cx, call, 2 + index).filter(|&value| value >= count.into()) {
            out_of_range(cx, call.into(), what, value as i64, count);
        }
    }
}
