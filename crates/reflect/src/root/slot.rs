//! A root signature as a flat list of the runs of registers that it binds.

use super::{APPEND, DescriptorRange, Payload, RootSignature, Spanned, UNBOUNDED};
use crate::{Binding, Count};
use dxlens_base::Span;
use dxlens_spec::{ResourceClass, ShaderVisibility};
use std::fmt;

/// A part of a root signature, by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Parameter(usize),
    /// A parameter, and a range of its table.
    Range(usize, usize),
    Sampler(usize),
}

impl Origin {
    pub fn parameter(self) -> Option<usize> {
        match self {
            Origin::Parameter(parameter) | Origin::Range(parameter, _) => Some(parameter),
            Origin::Sampler(_) => None,
        }
    }

    /// Its path among a container's fields.
    pub(super) fn path(self) -> String {
        match self {
            Origin::Parameter(parameter) => format!("RTS0.Parameters[{parameter}]"),
            Origin::Range(parameter, range) => format!("RTS0.Parameters[{parameter}].Ranges[{range}]"),
            Origin::Sampler(sampler) => format!("RTS0.Samplers[{sampler}]"),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Origin::Parameter(parameter) => write!(f, "parameter {parameter}"),
            Origin::Range(parameter, range) => write!(f, "range {range} of parameter {parameter}"),
            Origin::Sampler(sampler) => write!(f, "static sampler {sampler}"),
        }
    }
}

/// Root constants, a root descriptor, one range of a table, or a static sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub origin: Origin,
    pub span: Span,
    pub class: ResourceClass,
    pub space: Spanned<u32>,
    pub register: Spanned<u32>,
    /// May be [`UNBOUNDED`].
    pub count: u32,
    pub visibility: ShaderVisibility,
    /// For a range, descriptors from the start of its table. It is past 32 bits after an unbounded range.
    pub table_offset: Option<u64>,
}

impl Slot {
    pub fn binding(&self) -> Binding {
        Binding::new(self.class, self.space.value, self.register.value, Count::from_range_size(self.count))
    }

    /// The register after its last.
    pub fn end(&self) -> u64 {
        if self.count == UNBOUNDED { 1 << 32 } else { u64::from(self.register.value) + u64::from(self.count) }
    }

    /// The order in which slots lie in the register files.
    pub(super) fn position(&self) -> (ResourceClass, u32, u32) {
        (self.class, self.space.value, self.register.value)
    }
}

/// The slots of the parameters in order, then those of the static samplers.
pub fn slots(signature: &RootSignature) -> Vec<Slot> {
    let single = |origin, span, class, register, space, visibility| Slot {
        origin,
        span,
        class,
        space,
        register,
        count: 1,
        visibility,
        table_offset: None,
    };
    let mut slots = Vec::new();
    for (index, parameter) in signature.parameters.iter().enumerate() {
        let visibility = parameter.visibility.value;
        let (register, space) = match &parameter.payload {
            Payload::Constants(constants) => (constants.register, constants.space),
            Payload::Descriptor(descriptor) => (descriptor.register, descriptor.space),
            Payload::Table(ranges) => {
                add_ranges(index, ranges, visibility, &mut slots);
                continue;
            }
            Payload::Unknown => continue,
        };
        let slot = |class| single(Origin::Parameter(index), parameter.span, class, register, space, visibility);
        slots.extend(parameter.kind.value.class().map(slot));
    }
    slots.extend(signature.samplers.iter().enumerate().map(|(index, each)| {
        single(
            Origin::Sampler(index),
            each.span,
            ResourceClass::Sampler,
            each.register,
            each.space,
            each.visibility.value,
        )
    }));
    slots
}

fn add_ranges(parameter: usize, ranges: &[DescriptorRange], visibility: ShaderVisibility, slots: &mut Vec<Slot>) {
    let mut next = 0u64;
    for (index, range) in ranges.iter().enumerate() {
        let DescriptorRange { span, register, space, .. } = *range;
        let (class, count) = (range.kind.value.class(), range.count.value);
        let offset = if range.offset.value == APPEND { next } else { range.offset.value.into() };
        next = if count == UNBOUNDED { 1 << 32 } else { offset.saturating_add(count.into()) };
        let origin = Origin::Range(parameter, index);
        slots.push(Slot { origin, span, class, space, register, count, visibility, table_offset: Some(offset) });
    }
}

/// Sorts slots by where they lie in the register files.
pub(super) fn sort(slots: &mut [Slot]) {
    slots.sort_by_key(Slot::position);
}
