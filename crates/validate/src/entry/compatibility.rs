//! Whether an entry point can run all the code that it reaches.

use dxlens_dxil::{Analysis, Needs, OpCall, ShaderFlags};
use dxlens_ir::FunctionId;
use dxlens_spec::{NodeLaunchType, ShaderKind};

use super::Entry;
use crate::analysis::{Visit, Walker};
use crate::context::Context;
use crate::findings::At;

dxlens_base::rules! {
    OPERATION = "Sm.IncompatibleOperation", "An entry point does something that its stage or properties rule out.",
        "This sums up the findings that follow it.", "Mend those.";
    CALL = "Sm.IncompatibleCallInEntry", "An entry point calls a function that it cannot run.",
        "A function that suits one entry point may not suit another. The findings that follow say why.", "Mend those.";
    STAGE = "Sm.IncompatibleStage", "Code uses a feature that the entry point's stage lacks.",
        "Drivers implement each feature only in some stages.", "Move the work to another stage.";
    MODEL = "Sm.IncompatibleShaderModel", "Code uses a feature that the shader model lacks.",
        "The runtime decides by the shader model whether a device can run it.", "Raise the shader model.";
    DERIVATIVE_LAUNCH = "Sm.IncompatibleDerivLaunch", "A node with thread launch takes derivatives.",
        "They need four neighbouring threads.", "Use SampleLevel, or a launch mode with groups.";
    DERIVATIVE_GROUP = "Sm.IncompatibleThreadGroupDim", "Derivatives are taken in a group that does not divide into quads.",
        "They need four neighbouring threads.", "Make x a multiple of 4 in a flat group, or else x and y even.";
    DERIVATIVE_MODEL = "Sm.IncompatibleDerivInComputeShaderModel", "A thread group takes derivatives before shader model 6.6.",
        "Older drivers have them in pixel shaders only.", "Use SampleLevel or SampleGrad, or shader model 6.6.";
    NEEDS_GROUP = "Sm.IncompatibleRequiresGroup", "Code needs a thread group that the entry point lacks.",
        "Group barriers and group-shared memory need one.", "Use a stage or launch mode with groups.";
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Conflict {
    Stage,
    Model,
    DerivativeLaunch,
    DerivativeGroup,
    DerivativeModel,
    Group,
}

impl Conflict {
    const ALL: [Conflict; 6] =
        [Self::Stage, Self::Model, Self::DerivativeLaunch, Self::DerivativeGroup, Self::DerivativeModel, Self::Group];

    fn arises(self, cx: &Context, entry: &Entry, needs: Needs) -> bool {
        let derives_in_group = entry.stage.has_threads() && needs.flags.contains(ShaderFlags::UsesDerivatives);
        let is_node = entry.stage == ShaderKind::Node;
        let is_lone_thread = is_node && entry.work.launch == NodeLaunchType::Thread;
        match self {
            Self::Stage => !needs.allows(entry.stage),
            Self::Model => !cx.model.at_least(6, needs.minor),
            Self::DerivativeLaunch => derives_in_group && is_lone_thread,
            Self::DerivativeGroup => derives_in_group && !divides_into_quads(entry.threads),
            Self::DerivativeModel => derives_in_group && !is_node && !cx.model.at_least(6, 6),
            Self::Group => {
                needs.flags.contains(ShaderFlags::RequiresGroup) && (is_lone_thread || !entry.stage.has_threads())
            }
        }
    }

    /// Whether this call alone would cause the conflict.
    fn is_caused_by(self, cx: &Context, entry: &Entry, call: OpCall) -> bool {
        match self {
            Self::Stage => !Needs { stages: call.op.stages(), ..Needs::default() }.allows(entry.stage),
            Self::Model => !cx.model.at_least(6, call.op.minimum_minor()),
            Self::Group => call.barrier_requires_group(cx.module),
            _ => call.op.is_gradient(),
        }
    }
}

fn divides_into_quads(threads: [u32; 3]) -> bool {
    match threads {
        [0, 0, 0] => false,
        [x, 1, 1] => x % 4 == 0,
        [x, y, _] => x % 2 == 0 && y % 2 == 0,
    }
}

pub(crate) fn check(cx: &Context, analysis: &Analysis) {
    let mut walker = Walker::new(&cx.uses);
    for entry in &cx.entries {
        let arises_in = |function, conflict: &Conflict| conflict.arises(cx, entry, analysis.total[function]);
        let mut open: Vec<_> =
            Conflict::ALL.into_iter().filter(|conflict| arises_in(entry.function, conflict)).collect();
        if open.is_empty() || cx.findings.is_full() {
            continue;
        }
        // Callees come first, so each conflict is blamed on the function that brings it in.
        walker.forget();
        walker.walk(entry.function, &mut |visit| {
            let Visit::Done(function) = visit else { return };
            let found: Vec<_> = open.extract_if(.., |conflict| arises_in(function, conflict)).collect();
            if !found.is_empty() {
                summarise(cx, entry, function);
            }
            found.into_iter().for_each(|conflict| report(cx, entry, function, conflict, analysis.total[function]));
        });
    }
}

fn summarise(cx: &Context, entry: &Entry, function: FunctionId) {
    let name = cx.function_name(entry.function);
    if function != entry.function {
        return fail!(
            cx,
            entry.function,
            CALL,
            "`{name}` reaches `{}`, which it cannot run",
            cx.function_name(function)
        );
    }
    fail!(cx, function, OPERATION, "`{name}` does something that its stage, shader model or properties rule out");
    cx.findings.dxv_wording(format_args!(
        "Entry function performs some operation that is incompatible with the shader stage or other entry properties.  \
         See other errors for details."
    ));
}

fn report(cx: &Context, entry: &Entry, function: FunctionId, conflict: Conflict, needs: Needs) {
    let (name, model, [x, y, z]) = (cx.function_name(function), cx.model, entry.threads);
    let (stage, minor) = (entry.stage.label().unwrap_or_default(), needs.minor);
    match conflict {
        Conflict::Stage => fail!(cx, function, STAGE, "`{name}` uses a feature that a {stage} shader lacks"),
        Conflict::Model => {
            fail!(cx, function, MODEL, "`{name}` needs shader model 6.{minor}; this module declares {model}");
            advise!(cx, "compile for {}_6_{minor} or later", model.kind.prefix().unwrap_or_default());
            cx.findings.dxv_wording(format_args!("Function uses features incompatible with the shader model."));
        }
        Conflict::DerivativeLaunch => {
            fail!(cx, function, DERIVATIVE_LAUNCH, "`{name}` takes derivatives in a thread launch")
        }
        Conflict::DerivativeGroup => {
            fail!(cx, function, DERIVATIVE_GROUP, "`{name}` takes derivatives in a group of {x} by {y} by {z}");
        }
        Conflict::DerivativeModel => {
            fail!(cx, function, DERIVATIVE_MODEL, "`{name}` takes derivatives in a {stage} shader of {model}");
        }
        Conflict::Group => {
            fail!(cx, function, NEEDS_GROUP, "`{name}` needs a thread group, which this {stage} shader lacks")
        }
    }
    let body = &cx.module[function].body;
    let mut calls = cx.uses.calls_in(function).iter().filter_map(|call| OpCall::at(cx.module, body, call.inst));
    if let Some(call) = calls.find(|&call| conflict.is_caused_by(cx, entry, call)) {
        cx.findings.note(At::Instruction(function, call.inst), &format!("it calls {} here", call.op.name()));
    }
}
