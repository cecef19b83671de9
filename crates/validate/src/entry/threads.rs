//! The sizes of thread groups and of waves.

use dxlens_dxil::metadata::{PropertyTag, WaveSize};
use dxlens_ir::{Metadata, Module, NodeId};
use dxlens_spec::{ShaderKind, ShaderModel};

use super::Entry;
use crate::context::Context;
use crate::findings::Findings;

dxlens_base::rules! {
    AXIS = "Sm.ThreadGroupChannelRange", "One dimension of a thread group is out of range.",
        "Compute groups reach 1024 by 1024 by 64; mesh and amplification groups 128 each way.", "Correct [numthreads].";
    TOTAL = "Sm.MaxTheadGroup", "A thread group has too many threads.",
        "A group must fit one compute unit.", "Use more and smaller groups.";
    WAVE_STAGE = "Sm.WaveSizeOnComputeOrNode", "A wave size is set outside a compute or node shader.",
        "In other stages the driver chooses it.", "Remove [WaveSize].";
    WAVE_VALUE = "Sm.WaveSizeValue", "A wave size is not a power of two from 4 to 128.",
        "No hardware has other sizes.", "Correct [WaveSize].";
    WAVE_UNDEFINED = "Sm.WaveSizeAllZeroWhenUndefined", "A greatest or preferred wave size has no least one.",
        "A least size of 0 means that none is asked for.", "Set the least size, or clear the others.";
    WAVE_SINGLE = "Sm.WaveSizeMaxAndPreferredZeroWhenNoRange", "A preferred wave size is given without a range.",
        "With one size there is nothing to prefer.", "Set the greatest size, or clear the preferred one.";
    WAVE_ORDER = "Sm.WaveSizeMaxGreaterThanMin", "The greatest wave size is below the least.",
        "No size is in the range.", "Swap them.";
    WAVE_PREFERRED = "Sm.WaveSizePreferredInRange", "The preferred wave size is outside the range.",
        "The driver could never pick it.", "Widen the range, or prefer another size.";
    WAVE_REPEATED = "Sm.WaveSizeTagDuplicate", "An entry point states its wave size twice.",
        "Drivers may take either.", "Keep one.";
    WAVE_ONE = "Sm.WaveSizeExpectsOneParam", "A single wave size is not one number.",
        "Tag 11 holds one size.", "Use tag 23 for a range.";
    WAVE_THREE = "Sm.WaveSizeRangeExpectsThreeParams", "A range of wave sizes is not three numbers.",
        "Tag 23 holds the least, the greatest and the preferred size.", "Write 0 for those that are not given.";
    WAVE_CONSTANTS = "Sm.WaveSizeNeedsConstantOperands", "A wave size is not a number.",
        "The runtime compares it with the device's range.", "Write an i32 constant.";
    WAVE_MODEL = "Sm.WaveSizeNeedsSM66or67", "A single wave size is used outside shader models 6.6 and 6.7.",
        "Older models have no wave size, and newer ones state a range.", "Use 6.6 or later, and from 6.8 on tag 23.";
    WAVE_RANGE_MODEL = "Sm.WaveSizeRangeNeedsSM68Plus", "A range of wave sizes is used before shader model 6.8.",
        "Older runtimes know one size only.", "Give one size, or use shader model 6.8.";
}

pub(crate) fn check(cx: &Context, entry: &Entry) {
    check_wave_size(cx, entry);
    let state = |tag| entry.property_node(cx, tag).and_then(|node| cx.module.operand(node, 0).as_node());
    let (limits, node) = match entry.stage {
        _ if entry.stage == ShaderKind::Compute || entry.is_node() => {
            ([1024, 1024, 64], entry.property_node(cx, PropertyTag::Threads))
        }
        ShaderKind::Mesh => ([128; 3], state(PropertyTag::Mesh)),
        ShaderKind::Amplification => ([128; 3], state(PropertyTag::Amplification)),
        _ => return,
    };
    for (index, axis) in ['x', 'y', 'z'].into_iter().enumerate() {
        let (count, limit) = (entry.threads[index], limits[index]);
        if !(1..=limit).contains(&count) {
            let at = entry.at(node.map(|node| cx.module.operand_span(node, index)).unwrap_or_default());
            fail!(cx, at, AXIS, "the group has {count} threads along {axis}, outside 1 to {limit}");
        }
    }
    let [x, y, z] = entry.threads;
    let total = u64::from(x).saturating_mul(y.into()).saturating_mul(z.into());
    if total > limits[0].into() {
        let at = entry.at(node.map(|node| cx.module[node].span).unwrap_or_default());
        fail!(cx, at, TOTAL, "{x} by {y} by {z} is {total} threads; the limit is {}", limits[0]);
    }
}

fn check_wave_size(cx: &Context, entry: &Entry) {
    let WaveSize { min, max, preferred } = entry.wave_size;
    let is_range = entry.property_node(cx, PropertyTag::WaveSizeRange).is_some();
    let at = |index| entry.field(cx, if is_range { PropertyTag::WaveSizeRange } else { PropertyTag::WaveSize }, index);
    let is_size = |size: u32| size.is_power_of_two() && (4..=128).contains(&size);
    let refuse = |index, size| fail!(cx, at(index), WAVE_VALUE, "{size} is not a power of two from 4 to 128");
    match (min, max, preferred) {
        (0, 0, 0) => {}
        (0, _, _) => fail!(cx, at(0), WAVE_UNDEFINED, "the least size is 0, but the others are {max} and {preferred}"),
        _ if !is_size(min) => refuse(0, min),
        (_, 0, 0) => {}
        (_, 0, _) => fail!(cx, at(2), WAVE_SINGLE, "{preferred} is preferred, but the only size is {min}"),
        _ if !is_size(max) => refuse(1, max),
        _ if max < min => fail!(cx, at(1), WAVE_ORDER, "the greatest size is {max}, and the least {min}"),
        _ if max == min || preferred == 0 => {}
        _ if !is_size(preferred) => refuse(2, preferred),
        _ if !(min..=max).contains(&preferred) => {
            fail!(cx, at(2), WAVE_PREFERRED, "{preferred} is outside {min} to {max}")
        }
        _ => {}
    }
    if min != 0 && entry.stage != ShaderKind::Compute && !entry.is_node() {
        fail!(cx, at(0), WAVE_STAGE, "a {} shader asks for waves of {min}", entry.stage.label().unwrap_or_default());
    }
}

/// Checks the form of the wave size properties, which reading them smooths over.
pub(crate) fn check_wave_tags(findings: &Findings, module: &Module, model: ShaderModel) {
    if !matches!(model.kind, ShaderKind::Compute | ShaderKind::Library) {
        return;
    }
    for list in module.named_nodes("dx.entryPoints").iter().filter_map(|&entry| module.operand(entry, 4).as_node()) {
        let mut is_stated = false;
        for (index, pair) in module.operands(list).as_chunks::<2>().0.iter().enumerate() {
            let tag = module.md_int(pair[0]).map(|tag| PropertyTag(tag as u32));
            let Some(tag @ (PropertyTag::WaveSize | PropertyTag::WaveSizeRange)) = tag else { continue };
            if std::mem::replace(&mut is_stated, true) {
                fail!(findings, module.operand_span(list, index * 2), WAVE_REPEATED, "the wave size is stated again");
            } else if let Some(node) = pair[1].as_node() {
                check_wave_node(findings, module, model, node, tag == PropertyTag::WaveSizeRange);
            }
        }
    }
}

fn check_wave_node(findings: &Findings, module: &Module, model: ShaderModel, node: NodeId, is_range: bool) {
    let (operands, span) = (module.operands(node), module[node].span);
    let has_single_sizes = matches!(model.version.minor, 6 | 7);
    if is_range && has_single_sizes {
        fail!(findings, span, WAVE_RANGE_MODEL, "a range needs shader model 6.8; this module declares {model}");
    } else if is_range && operands.len() != 3 {
        fail!(findings, span, WAVE_THREE, "the range has {} operands, not 3", operands.len());
    } else if !is_range && operands.len() != 1 {
        fail!(findings, span, WAVE_ONE, "the size has {} operands, not 1", operands.len());
    } else if let Some(index) = operands.iter().position(|operand| !matches!(operand, Metadata::Value(_))) {
        fail!(findings, module.operand_span(node, index), WAVE_CONSTANTS, "operand {} is not a constant", index + 1);
    } else if !is_range && !has_single_sizes {
        fail!(findings, span, WAVE_MODEL, "a single size needs shader model 6.6 or 6.7; this module declares {model}");
    }
}
