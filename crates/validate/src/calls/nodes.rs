//! What a work graph's node may read, and for how long it holds a record.

use dxlens_ir::{Cfg, Dominators, FunctionId, InstId};
use dxlens_spec::opcode::{Class, Op};
use dxlens_spec::{NodeLaunchType, ShaderKind};
use rustc_hash::FxHashMap;

use super::Call;
use super::declarations::Declarations;
use crate::context::Context;
use crate::findings::At;

dxlens_base::rules! {
    LAUNCH = "Instr.SVConflictingLaunchMode", "A node reads a thread ID that its launch mode lacks.",
        "Only broadcasting nodes have a grid, and thread nodes have no group.",
        "Change the launch mode, or pass the value in the record.";
    USE_AFTER_COMPLETE = "Instr.NodeRecordHandleUseAfterComplete", "A record is used after OutputComplete.",
        "By then it belongs to the next node.", "Call OutputComplete once, after the last use.";
}

#[inline]
pub(super) fn check(cx: &Context, call: &Call) {
    let Some(entry) = cx.entry_of(call.function).filter(|_| call.stage == ShaderKind::Node) else { return };
    let (semantic, needs_grid) = match call.op {
        Op::ThreadId => ("SV_DispatchThreadID", true),
        Op::GroupId => ("SV_GroupID", true),
        Op::ThreadIdInGroup => ("SV_GroupThreadID", false),
        Op::FlattenedThreadIdInGroup => ("SV_GroupIndex", false),
        _ => return,
    };
    let launch = entry.work.launch;
    if launch != NodeLaunchType::Broadcasting && (needs_grid || launch != NodeLaunchType::Coalescing) {
        fail!(cx, call, LAUNCH, "a node with {launch} launch has no {semantic}");
    }
}

pub(super) fn check_completed_records(cx: &Context, function: FunctionId, declarations: &Declarations) {
    let body = &cx.module[function].body;
    let mut completions = FxHashMap::<InstId, Vec<InstId>>::default();
    let mut records = Vec::new();
    for call in declarations.calls_of(function, Class::OutputComplete) {
        let Some(record) = body.call_arguments(call.inst).get(1).and_then(|record| record.as_inst()) else { continue };
        records.extend((!completions.contains_key(&record)).then_some(record));
        completions.entry(record).or_default().push(call.inst);
    }
    if records.is_empty() {
        return;
    }
    let (dominators, users) = (Dominators::new(&Cfg::new(body)), cx.users(function));
    for record in records {
        for user in users.of(record) {
            if let Some(&call) = completions[&record].iter().find(|&&call| users.precedes(&dominators, call, user)) {
                fail!(cx, At::Instruction(function, user), USE_AFTER_COMPLETE, "the record is already complete");
                cx.findings.note(At::Instruction(function, call), "OutputComplete gave it away here");
            }
        }
    }
}
