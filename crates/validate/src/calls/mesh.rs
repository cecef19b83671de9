//! The order and number of the calls that drive mesh and amplification shaders.

use dxlens_base::Rule;
use dxlens_dxil::metadata::PropertyTag;
use dxlens_ir::{Cfg, Dominators, FunctionId, InstId};
use dxlens_spec::ShaderKind;
use dxlens_spec::opcode::{Class, Op};

use super::declarations::Declarations;
use crate::context::Context;
use crate::entry::Entry;
use crate::findings::At;

dxlens_base::rules! {
    COUNTS_MISSING = "Instr.MissingSetMeshOutputCounts", "A mesh shader writes outputs but never sets their counts.",
        "The counts allocate the outputs.", "Call SetMeshOutputCounts first.";
    COUNTS_REPEATED = "Instr.MultipleSetMeshOutputCounts", "SetMeshOutputCounts is called in more than one place.",
        "Outputs are allocated once.", "Compute the counts first, then make one call.";
    COUNTS_SKIPPED = "Instr.NonDominatingSetMeshOutputCounts", "An output can be written before the counts are set.",
        "It would not be allocated yet.", "Move SetMeshOutputCounts out of the branch.";
    PAYLOAD_REPEATED = "Instr.MultipleGetMeshPayload", "GetMeshPayload is called in more than one place.",
        "A mesh shader has one payload.", "Keep the first result.";
    MESH_PAYLOAD = "Sm.MeshShaderPayloadSize", "A mesh shader's payload is too large.",
        "Drivers reserve 16,384 bytes for it.", "Pass indices into a buffer instead.";
    MESH_PAYLOAD_DECLARED = "Sm.MeshShaderPayloadSizeDeclared", "A mesh shader's payload is larger than it declares.",
        "The runtime copies only the declared size.", "Declare the size of the payload's type.";
    DISPATCH_ONCE = "Instr.NotOnceDispatchMesh", "An amplification shader does not call DispatchMesh exactly once.",
        "That call ends the shader and launches the mesh shaders.", "Make one call; counts of 0 launch nothing.";
    DISPATCH_SKIPPED = "Instr.NonDominatingDispatchMesh", "An amplification shader can end without DispatchMesh.",
        "All threads of the group must reach it.", "Move it out of the branch; counts of 0 launch nothing.";
    DISPATCH_PAYLOAD = "Sm.AmplificationShaderPayloadSize", "An amplification shader's payload is too large.",
        "Drivers reserve 16,384 bytes for it.", "Pass indices into a buffer instead.";
    DISPATCH_PAYLOAD_DECLARED = "Sm.AmplificationShaderPayloadSizeDeclared",
        "An amplification shader's payload is larger than it declares.",
        "The runtime copies only the declared size.", "Declare the size of the payload's type.";
}

const MAX_PAYLOAD: u64 = 16 * 1024;

pub(super) fn check(cx: &Context, function: FunctionId, declarations: &Declarations) {
    let only_call = |op: Op, rule: &'static Rule| {
        let mut last = None;
        for call in declarations.calls_of(function, op.class()).filter(|call| call.op == Some(op)) {
            if let Some(earlier) = last.replace(call.inst) {
                fail!(cx, At::Instruction(function, call.inst), rule, "{} is called again", op.name());
                cx.findings.note(At::Instruction(function, earlier), "the earlier call is here");
            }
        }
        last
    };
    let counts = only_call(Op::SetMeshOutputCounts, &COUNTS_REPEATED);
    let payload = only_call(Op::GetMeshPayload, &PAYLOAD_REPEATED);
    let dispatch = only_call(Op::DispatchMesh, &DISPATCH_ONCE);
    match (cx.entry_of(function).map(|entry| (entry, entry.stage)), dispatch) {
        (Some((entry, ShaderKind::Mesh)), _) => {
            check_outputs(cx, function, counts);
            payload.into_iter().for_each(|call| check_mesh_payload(cx, entry, call));
        }
        (Some((entry, ShaderKind::Amplification)), Some(call)) => check_dispatch(cx, entry, call),
        (Some((_, ShaderKind::Amplification)), None) => {
            fail!(cx, function, DISPATCH_ONCE, "`{}` never calls DispatchMesh", cx.function_name(function));
        }
        _ => {}
    }
}

fn check_outputs(cx: &Context, function: FunctionId, counts: Option<InstId>) {
    let (dominators, users) = (Dominators::new(&Cfg::new(&cx.module[function].body)), cx.users(function));
    for call in cx.uses.calls_in(function) {
        let writes =
            |op: &Op| matches!(op.class(), Class::StoreVertexOutput | Class::StorePrimitiveOutput | Class::EmitIndices);
        let (Some(op), at) = (call.op.filter(writes), At::Instruction(function, call.inst)) else { continue };
        let Some(counts) = counts else {
            fail!(cx, at, COUNTS_MISSING, "{} is called, but SetMeshOutputCounts never is", op.name());
            continue;
        };
        // As in DXC, the order within one block does not matter.
        if users.block(counts) != users.block(call.inst) && !users.precedes(&dominators, counts, call.inst) {
            fail!(cx, at, COUNTS_SKIPPED, "a path reaches {} without passing SetMeshOutputCounts", op.name());
            cx.findings.note(At::Instruction(function, counts), "the counts are set here");
        }
    }
}

fn check_mesh_payload(cx: &Context, entry: &Entry, call: InstId) {
    let pointer = cx.module[entry.function].body[call].ty;
    let (size, declared) = (cx.module[pointer].pointee().map_or(0, |ty| cx.size_of(ty)), u64::from(entry.payload_size));
    let at = entry.field(cx, PropertyTag::Mesh, 4);
    if declared < size {
        fail!(cx, at, MESH_PAYLOAD_DECLARED, "the payload has {size} bytes, but {declared} are declared");
    }
    if declared > MAX_PAYLOAD {
        fail!(cx, at, MESH_PAYLOAD, "the payload has {declared} bytes; the limit is {MAX_PAYLOAD}");
    }
}

fn check_dispatch(cx: &Context, entry: &Entry, call: InstId) {
    let (body, at) = (&cx.module[entry.function].body, At::Instruction(entry.function, call));
    let Some(&payload) = body.call_arguments(call).last() else { return };
    let (pointer, declared) = (cx.module.type_of(body, payload), u64::from(entry.payload_size));
    let size = cx.module[pointer].pointee().map_or(0, |ty| cx.size_of(ty));
    // DXC measures the pointer here, and so accepts any size from 4 up.
    if declared < cx.size_of(pointer) {
        fail!(cx, at, DISPATCH_PAYLOAD_DECLARED, "the payload has {size} bytes, but {declared} are declared");
    }
    if size.max(declared) > MAX_PAYLOAD {
        fail!(cx, at, DISPATCH_PAYLOAD, "the payload has {} bytes; the limit is {MAX_PAYLOAD}", size.max(declared));
    }
    let post_dominators = Dominators::post(body, &Cfg::new(body));
    if let (Some(block), Some(start)) = (cx.users(entry.function).block(call), body.entry())
        && !post_dominators.dominates(block, start)
    {
        fail!(cx, at, DISPATCH_SKIPPED, "a path leaves the shader without passing this call");
    }
}
