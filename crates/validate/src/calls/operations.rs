//! Whether an operation may be used where it is, and which further checks it gets.

use dxlens_ir::{FunctionId, TypeId};
use dxlens_spec::ShaderKind;
use dxlens_spec::opcode::{Class, Op};

use super::declarations::Declarations;
use super::handles::Handles;
use super::{Call, barriers, buffers, inputs, mesh, nodes, rays, textures};
use crate::code::memory::check_atomic_width;
use crate::context::Context;
use crate::findings::At;

dxlens_base::rules! {
    OPCODE = "Sm.Opcode", "An operation is not available in this stage or shader model.",
        "Drivers implement each operation only where DXIL defines it.",
        "Raise the shader model, or move the work to a stage that has the operation.";
    WRONG_FUNCTION = "Sm.OpcodeInInvalidFunction", "An operation is used in a function or profile that cannot have it.",
        "Some operations depend on the kind of function or target, not just on the stage.",
        "Use it where the message says that it belongs.";
    CONSTANT = "Instr.OpConst", "An argument that must be constant is not.",
        "It selects the instruction or register that the driver emits.", "Pass a literal; branch if the value varies.";
    OPERAND_RANGE = "Instr.OperandRange", "A constant argument is out of range.",
        "It names a row, column, vertex or stream that does not exist.", "Correct the index or the declaration.";
    INFINITE_ASIN = "Instr.NoIndefiniteAsin", "asin is taken of infinity.",
        "The result is undefined.", "Look for a division by zero that was folded.";
    INFINITE_ACOS = "Instr.NoIndefiniteAcos", "acos is taken of infinity.",
        "The result is undefined.", "Look for a division by zero that was folded.";
    INFINITE_LOG = "Instr.NoIndefiniteLog", "log is taken of infinity.",
        "The result is undefined.", "Look for a division by zero that was folded.";
    INFINITE_DERIVATIVE = "Instr.NoIndefiniteDsxy", "A derivative is taken of infinity.",
        "The result is undefined.", "Look for a division by zero that was folded.";
    SPECIAL_HALF = "Sm.IsSpecialFloat", "A 16-bit float is classified before shader model 6.9.",
        "Older drivers have IsNaN and its kin for 32 bits only.", "Convert to float first, or use shader model 6.9.";
}

/// What the checks of calls remember across functions.
pub(crate) struct Checker<'a> {
    cx: &'a Context<'a>,
    declarations: Declarations<'a>,
    handles: Handles<'a>,
    counters: buffers::Counters,
}

impl<'a> Checker<'a> {
    pub fn new(cx: &'a Context<'a>) -> Checker<'a> {
        let declarations = Declarations::new(cx);
        Checker { cx, handles: Handles::new(cx, &declarations), declarations, counters: buffers::Counters::default() }
    }

    pub fn check(&mut self, function: FunctionId) {
        let (cx, module) = (self.cx, self.cx.module);
        let stage = match cx.entry_of(function) {
            _ if !cx.is_library => cx.model.kind,
            Some(entry) => entry.stage,
            None if cx.hull_shaders[function].is_empty() => ShaderKind::Library,
            None => ShaderKind::Hull,
        };
        for site in cx.uses.calls_in(function) {
            let Some(op) = self.declarations.check(site) else { continue };
            let arguments = module[function].body.call_arguments(site.inst);
            let call = Call { module, function, inst: site.inst, callee: site.callee, op, stage, arguments };
            if is_available(cx, &call) {
                self.handles.check_arguments(&call);
                self.check_operation(&call);
            }
        }
        mesh::check(cx, function, &self.declarations);
        nodes::check_completed_records(cx, function, &self.declarations);
    }

    fn check_operation(&mut self, call: &Call) {
        let (cx, handles) = (self.cx, &self.handles);
        match call.op.class() {
            Class::Unary => check_unary(cx, call),
            Class::Binary | Class::Tertiary => {}
            Class::IsSpecialFloat if !cx.model.at_least(6, 9) => {
                if cx.module.scalar_type(argument_type(call, 1)) == TypeId::HALF {
                    fail!(
                        cx,
                        call,
                        SPECIAL_HALF,
                        "{} takes half from shader model 6.9 on, not in {}",
                        call.name(),
                        cx.model
                    );
                }
            }
            Class::CreateHandle | Class::CreateHandleForLib => check_handle_kind(cx, call),
            Class::AtomicBinOp | Class::AtomicCompareExchange => {
                check_atomic_width(cx, call.into(), cx.module[call.function].body[call.inst].ty);
                buffers::check_atomic(cx, call, handles);
            }
            Class::BufferUpdateCounter => self.counters.check(cx, call, handles),
            _ if call.op.is_barrier() => barriers::check(cx, call),
            _ => {
                textures::check(cx, call, handles);
                buffers::check(cx, call, handles);
                inputs::check(cx, call);
                rays::check(cx, call, handles);
                nodes::check(cx, call);
            }
        }
    }
}

pub(super) fn argument_type(call: &Call, index: usize) -> TypeId {
    call.module.type_of(&call.module[call.function].body, call.argument(index))
}

/// The stages of a mask with a bit for each, in words.
pub(crate) fn stage_list(mask: u32) -> String {
    let stages = ShaderKind::all().filter(|&stage| mask >> stage.0 & 1 != 0 && stage != ShaderKind::Library);
    stages.filter_map(ShaderKind::label).collect::<Vec<_>>().join(", ")
}

#[inline]
fn is_available(cx: &Context, call: &Call) -> bool {
    let (stages, minor) = (call.op.stages(), call.op.minimum_minor());
    let in_stage = stages == u32::from(u16::MAX) || stages.checked_shr(call.stage.0).is_some_and(|bits| bits & 1 != 0);
    if in_stage && cx.model.version.minor >= minor {
        return true;
    }
    let (name, model, stage) = (call.name(), cx.model, call.stage.label().unwrap_or_default());
    if in_stage {
        fail!(cx, call, OPCODE, "{name} needs shader model 6.{minor}; this module declares {model}");
        advise!(cx, "compile for {}_6_{minor} or later", model.kind.prefix().unwrap_or_default());
    } else {
        fail!(cx, call, OPCODE, "{name} is not available in a {stage} shader, only in: {}", stage_list(stages));
    }
    let stage = if cx.is_library { format!("({})", call.stage.prefix().unwrap_or(stage)) } else { String::new() };
    cx.findings.dxv_wording(format_args!("Opcode {name} not valid in shader model {model}{stage}."));
    false
}

fn check_unary(cx: &Context, call: &Call) {
    let rule = match call.op {
        Op::Asin => &INFINITE_ASIN,
        Op::Acos => &INFINITE_ACOS,
        Op::Log => &INFINITE_LOG,
        Op::DerivCoarseX | Op::DerivCoarseY | Op::DerivFineX | Op::DerivFineY => {
            check_derivative(cx, call);
            &INFINITE_DERIVATIVE
        }
        _ => return,
    };
    if cx.module.float(call.argument(1)).is_some_and(f64::is_infinite) {
        fail!(cx, call, rule, "the argument of {} is infinite", call.name());
    }
}

pub(super) fn check_derivative(cx: &Context, call: &Call) {
    if cx.model.kind.has_threads() && !cx.model.at_least(6, 6) {
        let (name, model) = (call.name(), cx.model);
        fail!(cx, call, WRONG_FUNCTION, "{name} takes derivatives, which {model} lacks: they need shader model 6.6");
        advise!(cx, "compile for shader model 6.6, or give the level or the gradients yourself");
    }
}

fn check_handle_kind(cx: &Context, call: &Call) {
    if call.op == Op::CreateHandleForLib && !cx.is_library {
        fail!(cx, call, WRONG_FUNCTION, "CreateHandleForLib is for libraries, not for {}", cx.model);
    } else if call.op == Op::CreateHandle && cx.is_library {
        fail!(cx, call, WRONG_FUNCTION, "CreateHandle is not for libraries");
        advise!(cx, "use CreateHandleForLib");
    } else if call.op == Op::CreateHandle && cx.dxil_at_least(6) {
        fail!(cx, call, WRONG_FUNCTION, "CreateHandle ends with DXIL 1.5; this module is DXIL {}", cx.dxil_version);
        advise!(cx, "use CreateHandleFromBinding and AnnotateHandle");
    }
}

/// An argument that must be a constant integer.
pub(super) fn constant(cx: &Context, call: &Call, index: usize) -> Option<u64> {
    let value = call.int(index);
    if value.is_none() {
        fail!(cx, call, CONSTANT, "`{}` of {} is not a constant", call.parameter(index), call.name());
    }
    value
}

/// Reports that there are only `count` of `what`, and `value` is not one of them.
pub(super) fn out_of_range(cx: &Context, at: At, what: &str, value: i64, count: u32) {
    match count {
        0 => fail!(cx, at, OPERAND_RANGE, "{what} {value} does not exist: there are none"),
        _ => fail!(cx, at, OPERAND_RANGE, "{what} {value} is outside 0 to {}", count - 1),
    }
}
