//! The one pass over a function's instructions.

use dxlens_dxil::metadata::without_arrays;
use dxlens_dxil::ops::GROUP_SHARED_SPACE;
use dxlens_ir::{BinaryOp, Body, CastOp, ConstKind, FunctionId, InstId, Module, Op, Type, TypeId, Value};
use dxlens_spec::ShaderKind;

use super::memory::{self, Pointers};
use super::{attachments, types};
use crate::context::Context;
use crate::findings::At;

dxlens_base::rules! {
    ALLOWED = "Instr.Allowed", "An instruction is not one that DXIL has.",
        "DXIL is a subset of LLVM, and drivers implement only that.", "Express it with other instructions.";
    UNINITIALIZED = "Instr.NoReadingUninitialized", "An instruction reads an undefined value.",
        "The result would differ between drivers. Usually a variable is read before it is set.",
        "Initialise the variable on every path.";
    SIGNED_DIVISION = "Instr.NoIDivByZero", "A signed integer is divided by the constant 0.",
        "The result is undefined.", "Correct the divisor.";
    UNSIGNED_DIVISION = "Instr.NoUDivByZero", "An unsigned integer is divided by the constant 0.",
        "The result is undefined.", "Correct the divisor.";
    EXTRACT_VALUE = "Instr.ExtractValue", "extractvalue reads something other than the result of an operation.",
        "Other structs and arrays exist only in memory.", "Load the field through getelementptr.";
}

pub(crate) fn check(cx: &Context, function: FunctionId) {
    let body = &cx.module[function].body;
    let mut pointers = Pointers::new(cx, function);
    for &block in &body.order {
        let mut previous = None;
        for &inst in &body[block].instructions {
            let at = At::Instruction(function, inst);
            if !body.attachments(inst).is_empty() {
                attachments::check(cx, function, inst);
            }
            match body[inst].op {
                Op::Call(_) if body.callee(inst).is_some() => {}
                _ if is_routine(cx, body, inst) => {}
                _ if is_allowed(cx, body, inst, previous) => {
                    check_operands(cx, at, body, inst);
                    check_result(cx, function, inst);
                    check_meaning(cx, at, body, inst, &mut pointers);
                }
                op => refuse(cx, at, op),
            }
            previous = Some(inst);
        }
    }
}

/// Whether this is arithmetic on defined, ordinary scalars, or reads a result. Most instructions are, and break no rule.
#[inline]
fn is_routine(cx: &Context, body: &Body, inst: InstId) -> bool {
    let (instruction, operands) = (&body[inst], body.operands(inst));
    let is_ordinary = |&operand: &Value| match operand {
        Value::Inst(id) => is_plain(body[id].ty),
        Value::Const(id) => {
            let constant = &cx.module[id];
            matches!(constant.kind, ConstKind::Int(_) | ConstKind::Float(_)) && is_plain(constant.ty)
        }
        _ => matches!(operand, Value::Block(_)),
    };
    is_plain(instruction.ty)
        && match (instruction.op, operands) {
            (Op::Binary(BinaryOp::SDiv | BinaryOp::UDiv) | Op::Cast(CastOp::Bitcast), _) => false,
            (Op::Binary(_) | Op::Cmp(_) | Op::Select | Op::Cast(_) | Op::Phi | Op::Br, _) => {
                operands.iter().all(is_ordinary)
            }
            (Op::ExtractValue, &[Value::Inst(result), _]) => cx.types.is_result(body[result].ty),
            _ => false,
        }
}

fn is_allowed(cx: &Context, body: &Body, inst: InstId, previous: Option<InstId>) -> bool {
    let is_lenient = || matches!(cx.model.kind, ShaderKind::Library | ShaderKind::Mesh | ShaderKind::Amplification);
    match body[inst].op {
        Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => cx.model.at_least(6, 9) || is_lenient(),
        Op::Unreachable => {
            let ends = |callee| cx.uses.functions[callee].is_operation && never_returns(cx.module, callee);
            is_lenient() && previous.and_then(|previous| body.callee(previous)).is_some_and(ends)
        }
        Op::Cast(CastOp::PtrToInt | CastOp::IntToPtr) | Op::Call(_) | Op::Invoke(_) | Op::IndirectBr => false,
        Op::Resume | Op::LandingPad | Op::VaArg | Op::Fence(_) | Op::InsertValue | Op::FNeg | Op::Freeze => false,
        _ => true,
    }
}

fn never_returns(module: &Module, function: FunctionId) -> bool {
    module[module[function].attributes].has("noreturn")
}

fn refuse(cx: &Context, at: At, op: Op) {
    let keyword = op.keyword();
    match op {
        Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => {
            fail!(cx, at, ALLOWED, "{keyword} needs shader model 6.9; this module declares {}", cx.model);
            advise!(cx, "compile for shader model 6.9, or work on scalars");
        }
        Op::Unreachable => {
            fail!(cx, at, ALLOWED, "unreachable may only follow an operation that ends a shader, such as IgnoreHit");
            advise!(cx, "end the block with ret");
        }
        Op::Call(_) => fail!(cx, at, ALLOWED, "DXIL has no calls through pointers"),
        _ => fail!(cx, at, ALLOWED, "DXIL has no {keyword} instruction"),
    }
    cx.findings.dxv_wording(format_args!("Instructions must be of an allowed type."));
}

/// Whether a type is a scalar that no rule objects to, or void. Its id tells, with no look-up.
#[inline]
pub(crate) fn is_plain(ty: TypeId) -> bool {
    ty != TypeId::I8 && ty <= TypeId::I64
}

fn check_operands(cx: &Context, at: At, body: &Body, inst: InstId) {
    let (module, operands) = (cx.module, body.operands(inst));
    let mut has_i8 = false;
    for (index, &operand) in operands.iter().enumerate() {
        let is_undefined = match module.const_kind(operand) {
            Some(ConstKind::Undef | ConstKind::Poison) => match body[inst].op {
                Op::Phi => false,
                Op::InsertElement | Op::Store { .. } => operand != operands[0],
                Op::ShuffleVector => operand != operands[1],
                _ => true,
            },
            Some(ConstKind::Expr { operands, .. }) => operands.iter().any(|&inner| module.is_undef(inner)),
            _ => false,
        };
        if is_undefined {
            fail!(cx, at, UNINITIALIZED, "operand {} of {} is undefined", index + 1, body[inst].op.keyword());
        }
        let ty = module.type_of(body, operand);
        if !is_plain(ty) && module[ty].is_int() && ty != body[inst].ty {
            has_i8 |= ty == TypeId::I8;
            types::check(cx, at, ty);
        }
    }
    if has_i8 {
        fail!(cx, at, types::I8, "{} takes an i8", body[inst].op.keyword());
    }
}

fn check_result(cx: &Context, function: FunctionId, inst: InstId) {
    let (module, at) = (cx.module, At::Instruction(function, inst));
    let instruction = &module[function].body[inst];
    if is_plain(instruction.ty) {
        return;
    }
    let ty = without_arrays(module, module[instruction.ty].pointee().unwrap_or(instruction.ty));
    if ty == TypeId::I8 && !marks_lifetime(cx, function, inst) {
        fail!(cx, at, types::I8, "{} gives `{}`", instruction.op.keyword(), cx.type_name(instruction.ty));
    } else if module[ty].is_int() && !matches!(instruction.op, Op::Alloca { .. } | Op::Load { .. } | Op::Gep { .. }) {
        types::check(cx, at, ty);
    }
}

pub(crate) fn is_lifetime_marker(name: &str) -> bool {
    matches!(name, "llvm.lifetime.start" | "llvm.lifetime.end")
}

/// Whether this is a cast that only lifetime markers use.
fn marks_lifetime(cx: &Context, function: FunctionId, inst: InstId) -> bool {
    let body = &cx.module[function].body;
    let is_marker = |user| body.callee(user).is_some_and(|callee| is_lifetime_marker(cx.module.function_name(callee)));
    cx.model.at_least(6, 6) && body[inst].op == Op::Cast(CastOp::Bitcast) && cx.users(function).of(inst).all(is_marker)
}

fn check_meaning(cx: &Context, at: At, body: &Body, inst: InstId, pointers: &mut Pointers) {
    let (module, operands) = (cx.module, body.operands(inst));
    match body[inst].op {
        Op::Binary(op @ (BinaryOp::SDiv | BinaryOp::UDiv)) if module.int(operands[1]) == Some(0) => {
            let rule = if op == BinaryOp::SDiv { &SIGNED_DIVISION } else { &UNSIGNED_DIVISION };
            fail!(cx, at, rule, "{} divides by 0", op.keyword());
        }
        Op::ExtractValue => {
            let ty = module.type_of(body, operands[0]);
            let is_exchange = matches!(operands[0], Value::Inst(id) if matches!(body[id].op, Op::CmpXchg { .. }));
            if !cx.types.is_result(ty) && !is_exchange {
                fail!(cx, at, EXTRACT_VALUE, "`{}` is not the result of a DXIL operation", cx.type_name(ty));
            }
        }
        _ => {
            let is_sound = memory::check(cx, at, body, inst, pointers);
            if is_sound && matches!(module[body[inst].ty], Type::Ptr { space: GROUP_SHARED_SPACE, .. }) {
                pointers.check_shared(cx, at, inst);
            }
        }
    }
}
