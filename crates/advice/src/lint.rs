//! Warnings for code that compiles and then misbehaves.

use dxlens_base::{Diagnostic, Diagnostics};
use dxlens_reflect::{
    Binding, Buffer, BufferKind, Interface, Member, Resource, RootSignature, Scalar, layout,
    root::{self, MAX_COST, Payload, RootConstants},
};
use dxlens_spec::ShaderKind;
use rustc_hash::FxHashMap;

dxlens_base::rules! {
    TOO_LARGE = "Lint.RootSignatureTooLarge",
    "A root signature takes more than 64 DWORDs.",
    "Compilers accept it, and then D3D12 refuses to create it. A table costs 1, a descriptor 2 and each constant 1.",
    "Replace large root constants with a root CBV, or gather root descriptors into a table.";

    CONSTANTS_TOO_SMALL = "Lint.RootConstantsTooSmall",
    "Root constants are fewer than the cbuffer that they feed, its padding counted.",
    "Members past the last constant are undefined. Nothing checks this when the pipeline is created.",
    "Raise num32BitConstants, and send the padding as well; or order the members so that there is none.";

    IGNORED_INITIALIZER = "Lint.IgnoredInitializer",
    "A variable in a constant buffer has an initial value, which has no effect.",
    "A global that is not static lives in the $Globals cbuffer, even if it is const. Its value comes from the application.",
    "Write `static const` for a constant. Otherwise remove the value, and set it from the application.";

    MIN_PRECISION = "Lint.MinPrecisionInBuffer",
    "A buffer has a member of a minimum-precision type.",
    "It takes 4 bytes, not 2, and a cbuffer may give it a row apart. With -enable-16bit-types the layout changes.",
    "Use float, int or uint in buffers, or enable 16-bit types and use float16_t, int16_t or uint16_t.";

    MIXED_PACK_OFFSET = "Lint.MixedPackOffset",
    "Some members of a cbuffer have packoffset and others do not.",
    "DXC puts those without it after the last placed member, whatever the order in the source.",
    "Give packoffset to all members or to none.";

    UNASSIGNED_REGISTER = "Lint.UnassignedRegister",
    "A resource in a ray tracing or work graph library has no register.",
    "In a library the compiler assigns none, so no root signature can bind it and the state object is not created.",
    "Add register(...), or compile with -auto-binding-space.";

    REGISTER_VARIES = "Lint.RegisterVariesByEntry",
    "A resource with no register() gets different registers for different entry points of one source.",
    "Registers are assigned after unused resources are dropped. One root signature will feed some shader the wrong one.",
    "Add register(...).";

    IGNORED_REGISTER = "Lint.IgnoredRegister",
    "A register() stands on a variable that is not a resource, and binds nothing.",
    "The variable is a member of a cbuffer, $Globals if it is loose, and is read from wherever that is bound.",
    "Wrap the variable in a cbuffer and put the register on that, or declare it as ConstantBuffer<T>.";
}

/// Reports each finding as a warning.
pub fn lint(interface: &Interface, diagnostics: &mut Diagnostics) {
    let resources: FxHashMap<&str, &Resource> = interface.resources.iter().map(|each| (&*each.name, each)).collect();
    for buffer in &interface.buffers {
        initializers(buffer, diagnostics);
        if resources.get(&*buffer.name).is_none_or(|resource| resource.is_needed()) {
            min_precision(buffer, diagnostics);
            mixed_pack_offset(buffer, diagnostics);
        }
    }
    // Other libraries are made to be linked, which assigns registers.
    let goes_in_state_object = |stage: ShaderKind| stage.is_ray_tracing() || stage == ShaderKind::Node;
    let needs_registers = interface.entries.iter().any(|entry| goes_in_state_object(entry.stage))
        && interface.is_library()
        && !interface.model.is_some_and(|model| model.is_offline_library());
    for resource in &interface.resources {
        if needs_registers && resource.is_needed() && resource.binding.register.is_none() {
            let message = format!("{} has no register, and in a library it is not given one", resource.name);
            diagnostics.warning(&UNASSIGNED_REGISTER, resource.span, message);
        }
        varying_register(resource, diagnostics);
    }
    for ignored in &interface.ignored_registers {
        let message = format!("register({}) does not bind {}, which is not a resource", ignored.register, ignored.name);
        diagnostics.warning(&IGNORED_REGISTER, ignored.span, message);
    }
    root_signatures(interface, diagnostics);
}

fn initializers(buffer: &Buffer, diagnostics: &mut Diagnostics) {
    for member in buffer.members.iter().filter(|member| member.size != Some(0)) {
        if let Some(span) = member.initializer {
            let message = format!("the initial value of {} is ignored: it is read from {}", member.name, buffer.name);
            diagnostics.warning(&IGNORED_INITIALIZER, span.or(member.span), message);
        }
    }
}

fn min_precision(buffer: &Buffer, diagnostics: &mut Diagnostics) {
    fn first(members: &[Member]) -> Option<&Member> {
        let is_narrow = |member: &Member| member.ty.scalar().is_some_and(Scalar::is_min_precision);
        members.iter().find_map(|member| if is_narrow(member) { Some(member) } else { first(member.ty.members()) })
    }
    if let Some(member) = first(&buffer.members) {
        let message = format!("{} {} takes 4 bytes for each scalar in {}, not 2", member.ty, member.name, buffer.name);
        diagnostics.warning(&MIN_PRECISION, member.span.or(buffer.span), message);
    }
}

fn mixed_pack_offset(buffer: &Buffer, diagnostics: &mut Diagnostics) {
    let with_data = || buffer.members.iter().filter(|member| member.size != Some(0));
    let placed = with_data().find(|member| member.pack_offset.is_some()).filter(|_| buffer.name != "$Globals");
    if let Some((placed, loose)) = placed.zip(with_data().find(|member| member.pack_offset.is_none())) {
        let at = loose.offset.map(|offset| format!(", at byte {offset}")).unwrap_or_default();
        let message = format!("{} has no packoffset, so it goes after all members that have one{at}", loose.name);
        let note = format!("{} has one", placed.name);
        diagnostics.push(Diagnostic::warning(&MIXED_PACK_OFFSET, loose.span, message).with_note(placed.span, note));
    }
}

fn varying_register(resource: &Resource, diagnostics: &mut Diagnostics) {
    let [first, others @ ..] = &resource.registers_by_entry[..] else { return };
    if let Some(other) = others.iter().find(|other| other.register != first.register) {
        let letter = resource.binding.class.letter();
        let [a, b] = [first, other].map(|each| format!("{letter}{} for {}", each.register, each.entry));
        diagnostics.warning(&REGISTER_VARIES, resource.span, format!("{} is {a} but {b}", resource.name));
    }
}

fn root_signatures(interface: &Interface, diagnostics: &mut Diagnostics) {
    let named = interface.named_root_signatures.iter().map(|named| &named.signature);
    let signatures: Vec<&RootSignature> = interface.root_signature.iter().chain(named).collect();
    for signature in signatures.iter().filter(|signature| !signature.is_local() && signature.cost() > MAX_COST) {
        let message = format!("the root signature takes {} DWORDs; D3D12 allows {MAX_COST}", signature.cost());
        diagnostics.warning(&TOO_LARGE, signature.span, message);
    }
    let constants = root_constants(&signatures, interface.stage().unwrap_or(ShaderKind::Library));
    let cbuffers = interface.buffers.iter().filter(|buffer| buffer.kind == BufferKind::Constant);
    let cbuffers: FxHashMap<&str, &Buffer> = cbuffers.map(|buffer| (&*buffer.name, buffer)).collect();
    for resource in interface.resources.iter().filter(|resource| resource.is_needed()) {
        if let Some(Some(constants)) = constants.get(&resource.binding) {
            diagnostics.extend(too_few_constants(constants, resource, cbuffers.get(&*resource.name).copied()));
        }
    }
}

/// The constants at each binding that `stage` sees. Where signatures of a library compete, any may be meant: `None`.
fn root_constants(signatures: &[&RootSignature], stage: ShaderKind) -> FxHashMap<Binding, Option<RootConstants>> {
    let mut by_binding = FxHashMap::default();
    for signature in signatures {
        for slot in root::slots(signature).iter().filter(|slot| slot.visibility.includes(stage)) {
            let constants = match slot.origin.parameter().map(|parameter| &signature.parameters[parameter].payload) {
                Some(Payload::Constants(constants)) => Some(*constants),
                _ => None,
            };
            by_binding.entry(slot.binding()).and_modify(|first| *first = None).or_insert(constants);
        }
    }
    by_binding
}

fn too_few_constants(constants: &RootConstants, resource: &Resource, buffer: Option<&Buffer>) -> Option<Diagnostic> {
    let given = u64::from(constants.count.value);
    let (bytes, cut) = match buffer.filter(|buffer| !buffer.members.is_empty()) {
        Some(buffer) => {
            let with_data = || buffer.fields().iter().filter(|member| member.size != Some(0));
            let cut = with_data().find(|member| member.used != Some(false) && member.end() > Some(4 * given))?;
            (with_data().filter_map(Member::end).max()?, format!(", so {} is not fully set", cut.name))
        }
        None => (resource.size?, String::new()),
    };
    let needed = Some(bytes.div_ceil(4)).filter(|needed| *needed > given)?;
    let is_padded = buffer.is_some_and(|buffer| layout::gaps(buffer).iter().any(|gap| gap.offset < bytes));
    let padding = if is_padded { " with its padding" } else { "" };
    let message =
        format!("{} is {needed} DWORDs long{padding}, but gets {given} root constants{cut}", resource.describe());
    let warning = Diagnostic::warning(&CONSTANTS_TOO_SMALL, constants.count.span.or(resource.span), message);
    Some(warning.with_fix(format!("write num32BitConstants={needed}")))
}
