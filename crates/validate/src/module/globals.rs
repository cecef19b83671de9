//! Global variables, and the group-shared memory that each entry point reaches.

use dxlens_base::IdMap;
use dxlens_dxil::ops::GROUP_SHARED_SPACE;
use dxlens_ir::{FunctionId, GlobalId, Linkage, TypeId};
use dxlens_spec::ShaderKind;

use crate::analysis::{Visit, Walker};
use crate::code::types;
use crate::context::{Context, unmangled};
use crate::findings::At;

dxlens_base::rules! {
    EXTERNAL = "Decl.NotUsedExternal", "Code uses a variable from outside the module.",
        "Nothing would give it storage.", "Make it static or groupshared, or put it in a constant buffer.";
    UNUSED = "Decl.UsedInternal", "A variable is never used.",
        "The driver would set memory aside for it.", "Remove it.";
    SHARED_STAGE = "Sm.TGSMUnsupported", "Group-shared memory is used in a stage that has no groups.",
        "Only compute, mesh, amplification and node shaders have it.", "Use a static variable or a UAV.";
    SHARED_SIZE = "Sm.MaxTGSMSizeOnEntry", "An entry point uses too much group-shared memory.",
        "A group gets 32 KiB, or 28 KiB in a mesh shader.", "Use smaller arrays, or reuse one for several phases.";
    SHARED_LIMIT = "Sm.ExplicitTGSMSizeOnEntry", "An entry point uses more group-shared memory than its own limit.",
        "The runtime checks that limit against the device.", "Raise [GroupSharedLimit], or use less.";
    SHARED_RACE = "Instr.TGSMRaceCond", "All threads write different values to one group-shared address.",
        "Which value stays is undefined. DXC declares this rule but never reports it, and neither does dxlens.",
        "Write from one thread, or use an atomic.";
}

pub(super) fn check(cx: &Context) {
    let mut is_resource = IdMap::default();
    let symbols = cx.metadata.resources.iter().filter_map(|resource| resource.symbol?.as_global());
    symbols.for_each(|global| is_resource[global] = true);
    for (id, global) in cx.module.globals() {
        let (symbol, uses, name) = (&global.symbol, cx.uses.globals[id], unmangled(cx.module.global_name(id)));
        let is_storage = symbol.space == GROUP_SHARED_SPACE || (symbol.linkage, symbol.space) == (Linkage::Internal, 0);
        let is_linked = cx.is_library && (is_resource[id] || (name, symbol.value_type) == ("dx.ishelper", TypeId::I32));
        if is_storage {
            types::check(cx, symbol.span.into(), symbol.value_type);
        }
        if (is_storage || is_linked) && !uses.is_used {
            fail!(cx, symbol.span, UNUSED, "nothing uses `{name}`");
        } else if let Some((function, inst)) = uses.instruction.filter(|_| !is_storage && !is_linked) {
            fail!(cx, symbol.span, EXTERNAL, "`{name}` is used, but is neither internal nor group-shared");
            cx.findings.note(At::Instruction(function, inst), "it is used here");
        }
    }
    if cx.module.globals().any(|(_, global)| global.symbol.space == GROUP_SHARED_SPACE) {
        let (mut walker, mut counted_for) = (Walker::new(&cx.uses), IdMap::default());
        for (id, _) in
            cx.module.functions().filter(|&(id, _)| cx.entry_of(id).is_some() || !cx.hull_shaders[id].is_empty())
        {
            check_shared_memory(cx, id, &mut walker, &mut counted_for);
        }
    }
}

fn check_shared_memory(
    cx: &Context,
    root: FunctionId,
    walker: &mut Walker,
    counted_for: &mut IdMap<GlobalId, Option<FunctionId>>,
) {
    let mut total = 0u64;
    let mut largest: Option<(u64, GlobalId, At)> = None;
    walker.forget();
    walker.walk(root, &mut |visit| {
        let Visit::Done(function) = visit else { return };
        for &(global, inst) in &cx.uses.functions[function].shared {
            if counted_for[global].replace(root) != Some(root) {
                let size = cx.size_of(cx.module[global].symbol.value_type);
                total = total.saturating_add(size);
                if largest.is_none_or(|(most, ..)| size > most) {
                    largest = Some((size, global, At::Instruction(function, inst)));
                }
            }
        }
    });
    let Some((size @ 1.., global, at)) = largest else { return };
    let (name, variable) = (cx.function_name(root), unmangled(cx.module.global_name(global)));
    let Some(entry) = cx.entry_of(root).filter(|entry| entry.stage.has_threads()) else {
        return fail!(cx, at, SHARED_STAGE, "`{name}` has no thread group, but uses the group-shared `{variable}`");
    };
    let (rule, limit) = match entry.group_shared_limit {
        Some(limit) => (&SHARED_LIMIT, limit),
        None => (&SHARED_SIZE, if entry.stage == ShaderKind::Mesh { 28 * 1024 } else { 32 * 1024 }),
    };
    if total > limit.into() {
        fail!(
            cx,
            at,
            rule,
            "`{name}` uses {total} group-shared bytes, {size} of them in `{variable}`; the limit is {limit}"
        );
    }
}
