//! Checks that a root signature binds what a shader uses, and names the near miss where it does not.

use super::{Origin, RootSignature, Slot, check::place, slot};
use crate::{Assignment, Binding, Resource};
use dxlens_base::{Diagnostic, Diagnostics, Rule, Severity};
use dxlens_spec::{DescriptorRangeType, ResourceClass, ResourceKind, RootFlags, ShaderKind, ShaderVisibility};

dxlens_base::rules! {
    UNBOUND = "RootSignature.UnboundResource",
    "The shader uses a resource that the root signature does not bind.",
    "All registers of a resource must lie in one parameter or range that the stage can see, or no pipeline is created.",
    "Add a range for it, widen the one beside it, or correct the register, the space or the visibility.";

    NEEDS_TABLE = "RootSignature.NeedsTable",
    "A texture, typed buffer or buffer with a counter is bound as a root descriptor.",
    "A root descriptor is only an address. It has no format, size or counter.",
    "Put the resource in a DescriptorTable.";

    DENIED = "RootSignature.StageDenied",
    "The shader uses resources, but the root signature denies its stage all access.",
    "A DENY_..._ROOT_ACCESS flag promises that the stage binds nothing.",
    "Remove the flag from RootFlags.";
}

/// Only this many unbound resources are given a near miss, since each search reads all slots.
const MAX_EXPLAINED: usize = 100;

/// The slots that one stage can see, ready for look-ups.
pub struct Coverage {
    slots: Vec<Slot>,
    /// For each slot, the one up to it in its class and space that reaches furthest.
    furthest: Vec<usize>,
}

impl Coverage {
    pub fn new(signature: &RootSignature, stage: ShaderKind) -> Coverage {
        let mut slots = slot::slots(signature);
        slots.retain(|slot| slot.visibility.includes(stage));
        slot::sort(&mut slots);
        let reach = |slot: &Slot| (slot.class, slot.space.value, slot.end());
        let mut best = 0;
        let furthest = (0..slots.len()).map(|index| {
            best = if reach(&slots[index]) > reach(&slots[best]) { index } else { best };
            best
        });
        Coverage { furthest: furthest.collect(), slots }
    }

    /// The slot that holds all of `binding`; of an unbounded array, only the first register has to be held.
    pub fn find(&self, binding: Binding) -> Option<&Slot> {
        let (space, first) = (binding.space?, binding.register?);
        let after = self.slots.partition_point(|slot| slot.position() <= (binding.class, space, first));
        let slot = &self.slots[self.furthest[after.checked_sub(1)?]];
        ((slot.class, slot.space.value) == (binding.class, space) && slot.end() >= needed_end(binding)).then_some(slot)
    }
}

fn needed_end(binding: Binding) -> u64 {
    u64::from(binding.register.unwrap_or(0)) + u64::from(binding.count.bounded().unwrap_or(1))
}

/// What `resource` is, if that keeps it out of root descriptors.
pub fn needs_table(resource: &Resource) -> Option<&'static str> {
    match resource.kind {
        ResourceKind::TypedBuffer => Some("a typed buffer"),
        ResourceKind::TBuffer => Some("a tbuffer"),
        kind if kind.is_texture() || kind.is_feedback() => Some("a texture"),
        _ if resource.has_counter && resource.binding.class == ResourceClass::UAV => Some("a buffer with a counter"),
        _ => None,
    }
}

/// Checks the resources that are needed and have a register. A finding about an uncertain one is a warning.
pub fn check_shader(
    signature: &RootSignature,
    stage: ShaderKind,
    resources: &[Resource],
    diagnostics: &mut Diagnostics,
) {
    let coverage = Coverage::new(signature, stage);
    let mut needed = resources.iter().filter(|resource| resource.is_needed() && resource.binding.register.is_some());
    let mut unbound = 0;
    for resource in needed.clone() {
        let binding = Binding { space: resource.binding.space.or(Some(0)), ..resource.binding };
        match (coverage.find(binding), needs_table(resource)) {
            (None, _) => {
                unbound += 1;
                let slots = if unbound <= MAX_EXPLAINED { slot::slots(signature) } else { Vec::new() };
                diagnostics.push(not_bound(signature, resource, binding, stage, &slots));
            }
            (Some(slot @ Slot { origin: Origin::Parameter(_), .. }), Some(what)) => {
                let message = format!("{} is {what}, but {} is a root descriptor", resource.describe(), slot.origin);
                let fix = format!("write DescriptorTable({})", range_for(binding));
                diagnostics.push(with_slot(finding(&NEEDS_TABLE, signature, resource, message), slot).with_fix(fix));
            }
            _ => {}
        }
    }
    let denial = RootFlags::denying(stage).filter(|flag| signature.flags.value.contains(*flag));
    if let (Some(flag), Some(resource)) = (denial, needed.next()) {
        let flag = RootFlags::NAMES.describe_by_label(flag.0.into());
        let message = format!("the shader uses {}, but the root signature has {flag}", resource.describe());
        let set_at = place(signature.flags.span, None, "Flags");
        diagnostics.push(finding(&DENIED, signature, resource, message).with_note(set_at, "the flag is set here"));
    }
}

fn finding(rule: &'static Rule, signature: &RootSignature, resource: &Resource, message: String) -> Diagnostic {
    let severity = if resource.assignment == Assignment::Uncertain { Severity::Warning } else { Severity::Error };
    Diagnostic::new(severity, rule, place(resource.span.or(signature.span), None, ""), message)
}

fn with_slot(diagnostic: Diagnostic, slot: &Slot) -> Diagnostic {
    diagnostic.with_note(place(slot.span, Some(slot.origin), ""), format!("{} is here", slot.origin))
}

/// `SRV(t3, numDescriptors=2, space=1)`.
fn range_for(binding: Binding) -> String {
    super::print::range(&super::DescriptorRange {
        kind: DescriptorRangeType::of(binding.class).into(),
        count: binding.count.bounded().unwrap_or(super::UNBOUNDED).into(),
        register: binding.register.unwrap_or(0).into(),
        space: binding.space.unwrap_or(0).into(),
        ..Default::default()
    })
}

fn not_bound(
    signature: &RootSignature,
    resource: &Resource,
    binding: Binding,
    stage: ShaderKind,
    slots: &[Slot],
) -> Diagnostic {
    let mut message = format!("{} is not bound", resource.describe());
    let mut fix = format!("add {} to a descriptor table", range_for(binding));
    let nearest =
        slots.iter().filter(|slot| slot.class == binding.class).min_by_key(|slot| distance(slot, binding, stage));
    let Some(slot) = nearest else { return finding(&UNBOUND, signature, resource, message).with_fix(fix) };
    let owner = slot.origin.parameter().map_or(slot.origin, Origin::Parameter);
    message += &format!("; {owner} covers {} in space{}", slot.binding().registers(), slot.space.value);
    if !slot.visibility.includes(stage) {
        let [has, needs] = [slot.visibility, ShaderVisibility::of(stage)].map(|each| each.label().unwrap_or("?"));
        message += &format!(", with {has}");
        if distance(slot, binding, stage).0 == 0 {
            fix = format!("give {owner} the visibility {needs}, or none");
        }
    }
    with_slot(finding(&UNBOUND, signature, resource, message), slot).with_fix(fix)
}

/// How unlike the slot that `binding` needs this one is: by kind of mistake, then by registers.
fn distance(slot: &Slot, binding: Binding, stage: ShaderKind) -> (u8, u64) {
    let before = u64::from(slot.register.value.saturating_sub(binding.register.unwrap_or(0)));
    let registers = before + needed_end(binding).saturating_sub(slot.end());
    let mistake = match (Some(slot.space.value) == binding.space, registers == 0, slot.visibility.includes(stage)) {
        (true, true, _) => 0,
        (true, false, true) => 1,
        (false, true, true) => 2,
        (true, false, false) => 3,
        _ => 4,
    };
    (mistake, registers)
}
