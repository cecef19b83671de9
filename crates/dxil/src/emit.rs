//! Gives a module that a compiler has just made its metadata.

use dxlens_ir::{Body, Module};
use dxlens_spec::opcode::Op;
use dxlens_spec::{ResourceClass, ShaderKind, SignatureKind};

use crate::metadata::{DxilMetadata, EntryPoint};
use crate::ops::OpCall;
use crate::{Analysis, ShaderFlags, view_id};

/// Fills in what the code decides, and writes the metadata into the module.
///
/// That is the DXIL version, the shader flags, the signatures' masks of used and dynamically indexed columns, the UAVs
/// with 64-bit atomics, and the view-ID state of a vertex or pixel shader, whose calls must all be inlined. On entry,
/// `metadata.flags` holds the [`ShaderFlags::OPTIONS`], and `ResMayNotAlias` unless resources may alias.
pub fn emit(module: &mut Module, metadata: &mut DxilMetadata) {
    metadata.dxil_version = metadata.model.dxil_version();
    let analysis = Analysis::new(module, metadata);
    let unasked = ShaderFlags::ResMayNotAlias.without(metadata.flags);
    metadata.flags = analysis.flags.without(unasked) | ShaderFlags(metadata.flags.0 & ShaderFlags::OPTIONS.0);
    for uav in &mut metadata.resources.by_class[ResourceClass::UAV.0 as usize] {
        uav.has_atomic64_use = analysis.has_atomic64_use(uav);
    }
    for entry in &mut metadata.entries {
        for function in [entry.function, entry.tessellation.patch_constant_function].into_iter().flatten() {
            mark_columns(module, &module[function].body, entry);
        }
    }
    let is_traced = matches!(metadata.model.kind, ShaderKind::Vertex | ShaderKind::Pixel);
    if let Some(entry @ &EntryPoint { function: Some(function), .. }) = metadata.entry()
        && is_traced
        && metadata.validator_at_least(1)
    {
        let uses_view = metadata.flags.contains(ShaderFlags::ViewID);
        metadata.view_id_state = view_id::trace(module, &module[function].body, entry, uses_view);
    }
    metadata.write(module);
}

fn mark_columns(module: &Module, body: &Body, entry: &mut EntryPoint) {
    for call in body.insts().filter_map(|id| OpCall::at(module, body, id)) {
        // DXC does not count an input that is only interpolated anew, or read at a vertex.
        let is_counted = |&kind: &SignatureKind| kind != SignatureKind::Input || call.op == Op::LoadInput;
        let Some(signature) = call.signature().filter(is_counted) else { continue };
        let elements = &mut entry.signatures[signature as usize];
        let element = call.int(module, 1).and_then(|id| elements.get_mut(usize::try_from(id).ok()?));
        if let (Some(element), Some(column @ 0..4)) = (element, call.int(module, 3)) {
            element.usage_mask |= 1 << column;
            element.dynamic_mask |= u32::from(call.int(module, 2).is_none()) << column;
        }
    }
}
