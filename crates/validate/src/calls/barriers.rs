//! The modes and flags of barriers.

use dxlens_dxil::OpCall;
use dxlens_spec::ShaderKind;
use dxlens_spec::opcode::Op;

use super::Call;
use super::operations::constant;
use crate::context::Context;

dxlens_base::rules! {
    NO_GROUP = "Instr.BarrierModeForNonCS", "A barrier refers to a thread group in a stage that has none.",
        "Outside compute, mesh, amplification and node shaders only device-wide fences exist.",
        "Use DeviceMemoryBarrier().";
    NO_MEMORY = "Instr.BarrierModeNoMemory", "A barrier orders no memory.",
        "DXIL has no barrier that only waits.", "Add a fence, as GroupMemoryBarrierWithGroupSync() does.";
    BOTH_SCOPES = "Instr.BarrierModeUselessUGroup", "A barrier fences UAVs for both the device and the group.",
        "The device-wide fence includes the other.", "Keep one.";
    FLAG = "Instr.BarrierFlagInvalid", "A barrier has a flag that is not defined.",
        "Drivers would not know what to order.", "Clear the flag.";
    CONSTANT_FLAGS = "Instr.BarrierNonConstantFlagArgument", "A barrier's flags are not constant.",
        "They select the instruction that the driver emits.", "Pass a literal.";
    NEEDS_NODE = "Instr.BarrierRequiresNode", "A barrier orders node records outside a node shader.",
        "Only work graphs have them.", "Drop the node memory flags.";
}

const UAV_FENCE_DEVICE: u64 = 2;
const UAV_FENCE_GROUP: u64 = 4;
const SHARED_FENCE: u64 = 8;

pub(super) fn check(cx: &Context, call: &Call) {
    let is_open = call.stage == ShaderKind::Library;
    let may_have_group = is_open || call.stage.has_threads();
    let stage = call.stage.label().unwrap_or_default();
    if call.op == Op::Barrier {
        return match constant(cx, call, 1) {
            None | Some(UAV_FENCE_DEVICE) => {}
            Some(mode) if may_have_group => check_mode(cx, call, mode),
            Some(mode) => fail!(cx, call, NO_GROUP, "the mode is {mode}, but a {stage} shader allows only 2"),
        };
    }
    if call.op == Op::BarrierByMemoryType {
        check_flags(cx, call, 1, 0xF);
    }
    check_flags(cx, call, 2, if cx.model.at_least(6, 9) { 0xF } else { 0x7 });
    let barrier = OpCall { op: call.op, inst: call.inst, function: call.callee, arguments: call.arguments };
    if barrier.barrier_requires_node(cx.module) && !is_open && call.stage != ShaderKind::Node {
        fail!(cx, call, NEEDS_NODE, "a {stage} shader has no node records");
    }
    if barrier.barrier_requires_group(cx.module) && !may_have_group {
        fail!(cx, call, NO_GROUP, "a {stage} shader has no thread group to fence or wait for");
    }
}

fn check_mode(cx: &Context, call: &Call, mode: u64) {
    if mode & UAV_FENCE_DEVICE != 0 && mode & UAV_FENCE_GROUP != 0 {
        fail!(cx, call, BOTH_SCOPES, "mode {mode} has both UAV fences, 2 and 4");
        advise!(cx, "use mode {}", mode & !UAV_FENCE_GROUP);
    } else if mode & (UAV_FENCE_DEVICE | UAV_FENCE_GROUP | SHARED_FENCE) == 0 {
        fail!(cx, call, NO_MEMORY, "mode {mode} has none of the fences 2, 4 and 8");
    }
}

fn check_flags(cx: &Context, call: &Call, index: usize, defined: u64) {
    match call.int(index).map(|flags| flags & !defined) {
        Some(0) => {}
        Some(bits) => fail!(cx, call, FLAG, "`{}` has bits {bits:#x}, which {} lacks", call.parameter(index), cx.model),
        None => fail!(cx, call, CONSTANT_FLAGS, "`{}` is not a constant", call.parameter(index)),
    }
}
