//! The metadata that is attached to instructions.

use dxlens_ir::{FunctionId, InstId, Metadata, NodeId, Op, TypeId};

use crate::context::Context;
use crate::findings::At;
use crate::locator::is_debug_call;
use crate::module::metadata::WELL_FORMED;

dxlens_base::rules! {
    USED = "Meta.Used", "Metadata is attached that DXIL gives no meaning.",
        "Drivers would drop it silently.", "Remove the attachment.";
    VALUE_RANGE = "Meta.ValueRange", "An attachment holds a value outside its range.",
        "Drivers test for the defined values only.", "Use 1, or remove the attachment.";
    PRECISE = "Instr.MinPrecisionNotPrecise", "A precise instruction takes a minimum-precision value.",
        "The driver chooses that value's precision, so the result cannot be repeatable.",
        "Use 32-bit or native 16-bit types, or drop `precise`.";
    HINT_PLACE = "Meta.ControlFlowHintNotOnControlFlow", "A control flow hint is not on a branch.",
        "Hints say how to compile a branch or switch.", "Move it to the block's last instruction.";
    HINT_VALUE = "Meta.InvalidControlFlowHint", "A control flow hint is not one that drivers take.",
        "DXIL has only branch (1), flatten (2) and forcecase (5).", "Remove the hint.";
    BRANCH_FLATTEN = "Meta.BranchFlatten", "A branch is marked both [branch] and [flatten].",
        "They ask for opposite things.", "Keep one.";
    FORCE_CASE = "Meta.ForceCaseOnSwitch", "[forcecase] is on something other than a switch.",
        "It asks for a jump table.", "Remove the hint.";
}

pub(super) fn check(cx: &Context, function: FunctionId, inst: InstId) {
    let (body, at) = (&cx.module[function].body, At::Instruction(function, inst));
    if cx.strips_debug_info && is_debug_call(cx.module, body, inst) {
        return;
    }
    let op = body[inst].op;
    for attachment in body.attachments(inst) {
        let (node, kind) = (attachment.node, &cx.module[attachment.kind]);
        let malformed = |problem: Option<(NodeId, &str)>| {
            if let Some((node, expected)) = problem {
                fail!(cx, cx.module[node].span, WELL_FORMED, "a node of `!{kind}` must hold {expected}");
                cx.findings.note(at, "it is attached here");
            }
        };
        match kind {
            "dx.controlflow.hints" if op.is_terminator() => malformed(check_hints(cx, function, node, op)),
            "dx.controlflow.hints" => fail!(cx, at, HINT_PLACE, "{} has a control flow hint", op.keyword()),
            "dx.precise" if cx.minimum_precision => malformed(check_precise(cx, function, inst, node)),
            "dx.nonuniform" => malformed(check_non_uniform(cx, at, node, op)),
            "llvm.loop" => malformed(loop_problem(cx, node)),
            "tbaa" => malformed(alias_type_problem(cx, node)),
            "dx.precise" | "range" | "noalias" | "alias.scope" => {}
            _ => fail!(cx, at, USED, "DXIL does not use `!{kind}`"),
        }
    }
}

/// A node that is not well formed, and what it should hold.
type Problem = Option<(NodeId, &'static str)>;

fn check_hints(cx: &Context, function: FunctionId, node: NodeId, op: Op) -> Problem {
    let (mut branch, mut flatten) = (false, false);
    let operands = cx.module.operands(node).iter().enumerate().skip(2);
    for (index, &operand) in operands.clone() {
        let at = At::Property(function, cx.module.operand_span(node, index));
        match cx.module.md_int(operand) {
            Some(1) => branch = true,
            Some(2) => flatten = true,
            Some(5) if op != Op::Switch => fail!(cx, at, FORCE_CASE, "{} is marked [forcecase]", op.keyword()),
            Some(5) | None => {}
            Some(hint) => fail!(cx, at, HINT_VALUE, "hint {hint} is not 1, 2 or 5"),
        }
    }
    if branch && flatten {
        fail!(cx, At::Property(function, cx.module[node].span), BRANCH_FLATTEN, "the hints ask for branch and flatten");
    }
    operands.into_iter().any(|(_, &operand)| cx.module.md_int(operand).is_none()).then_some((node, "integer hints"))
}

fn sole_integer(cx: &Context, node: NodeId) -> Option<u64> {
    if let &[operand] = cx.module.operands(node) { cx.module.md_int(operand) } else { None }
}

fn check_precise(cx: &Context, function: FunctionId, inst: InstId, node: NodeId) -> Problem {
    let body = &cx.module[function].body;
    let mut types = body.operands(inst).iter().map(|&operand| cx.module.type_of(body, operand));
    match (sole_integer(cx, node), types.find(|&ty| ty == TypeId::HALF || ty == TypeId::I16)) {
        (None, _) => return Some((node, "one integer")),
        (Some(1), Some(ty)) => {
            fail!(cx, At::Instruction(function, inst), PRECISE, "a precise instruction takes `{}`", cx.type_name(ty));
        }
        (Some(0 | 1), _) => {}
        (Some(value), _) => fail!(cx, cx.module[node].span, VALUE_RANGE, "`!dx.precise` is {value}, not 0 or 1"),
    }
    None
}

fn check_non_uniform(cx: &Context, at: At, node: NodeId, op: Op) -> Problem {
    if !cx.is_library {
        fail!(cx, at, USED, "`!dx.nonuniform` is for libraries; a shader says it when it creates the handle");
    }
    if !matches!(op, Op::Gep { .. }) {
        fail!(cx, at, WELL_FORMED, "`!dx.nonuniform` is on {}, not on getelementptr", op.keyword());
    }
    if cx.module.md_int(cx.module.operand(node, 0)) != Some(1) {
        fail!(cx, cx.module[node].span, VALUE_RANGE, "`!dx.nonuniform` is not 1");
    }
    sole_integer(cx, node).is_none().then_some((node, "one integer"))
}

/// How many nodes of a chain are followed. Only a cycle makes one longer.
const MAX_CHAIN: usize = 1024;

fn loop_problem(cx: &Context, mut node: NodeId) -> Problem {
    let module = cx.module;
    for depth in 0..MAX_CHAIN {
        let (operands, is_identity) = (module.operands(node), module.operand(node, 0) == Metadata::Node(node));
        let name = module.md_str(module.operand(node, 0)).filter(|_| depth > 0);
        match (name.and_then(|name| name.strip_prefix("llvm.loop.unroll.")), operands) {
            (_, [_]) if is_identity => return None,
            (_, &[_, Metadata::Node(next)]) if is_identity => node = next,
            (Some("full" | "disable"), [_] | [_, _]) => return None,
            (Some("count"), &[_, count]) if module.md_int(count).is_some() => return None,
            _ => break,
        }
    }
    Some((node, "itself and at most one of llvm.loop.unroll.full, .disable and .count"))
}

fn alias_type_problem(cx: &Context, mut node: NodeId) -> Problem {
    for _ in 0..MAX_CHAIN {
        match *cx.module.operands(node) {
            [Metadata::String(_)] => return None,
            [_, Metadata::Node(parent)] => node = parent,
            [_, Metadata::Node(parent), constant] if matches!(cx.module.md_int(constant), Some(0 | 1)) => node = parent,
            _ => break,
        }
    }
    Some((node, "a root's name, or a name, a parent and perhaps 0 or 1"))
}
