//! Overlaps between stated registers, and the choice of those that are left to the compiler.

use dxlens_base::{Diagnostic, Diagnostics, Severity};
use dxlens_reflect::{Assignment, Count, Resource};

use dxlens_spec::ResourceKind;

use super::{Catalog, Turn};
use crate::usage::Liveness;

dxlens_base::rules! {
    OVERLAP = "Hlsl.RegisterOverlap",
    "Two resources that the shader uses share a register.",
    "Each register of a space holds one resource, and an array takes one for each element, or all that follow it.",
    "Move one of them, or put an unbounded array in a space of its own.";
    NO_ROOM = "Hlsl.NoFreeRegister",
    "A resource without a register finds no free one.",
    "An unbounded array takes every register after its first, so a space has room for only one.",
    "Give the array a space of its own, as in `register(t0, space1)`.";
    LOST = "Hlsl.RegisterLost",
    "A resource is declared inside a cbuffer, where DXC can lose its register.",
    "Unless $Globals and every earlier cbuffer are used, DXC gives it a free register, or that of another resource.",
    "Declare the resource outside the cbuffer.";
    TOO_LARGE =  "Hlsl.BufferTooLarge",
    "A buffer that the shader uses is larger than Direct3D allows.",
    "A cbuffer holds at most 65,536 bytes, and an element of a structured buffer 2,048.",
    "Move large arrays into a structured buffer, one element for each.";
}

/// One past the last register.
const END: u64 = 1 << 32;

/// How registers are given out.
#[derive(Clone, Copy)]
pub struct Allocation {
    /// The space of resources that state none; `None` in a library that leaves registers to its linker.
    pub space: Option<u32>,
    /// Whether the stated registers of unused resources are kept free.
    pub reserves_unused: bool,
    /// Whether declarations are missing, which may take any register.
    pub is_incomplete: bool,
}

/// The catalog's resources with their usage and registers.
pub fn allocate(
    catalog: &Catalog,
    liveness: &[Liveness],
    allocation: Allocation,
    diagnostics: &mut Diagnostics,
) -> Vec<Resource> {
    let mut resources = catalog.resources.clone();
    if !allocation.is_incomplete {
        drop_lost_registers(&mut resources, catalog, liveness, diagnostics);
    }
    for (resource, &liveness) in resources.iter_mut().zip(liveness) {
        resource.used = liveness.used().filter(|&used| used || !allocation.is_incomplete);
        diagnostics.extend(too_large(resource));
        if resource.assignment == Assignment::Explicit {
            continue;
        }
        if allocation.space.is_none() || resource.used == Some(false) {
            resource.assignment = Assignment::Unassigned;
        } else if allocation.is_incomplete {
            resource.assignment = Assignment::Uncertain;
        }
    }
    let Some(default_space) = allocation.space else { return resources };
    let group_of = |index: usize| {
        let binding = catalog.resources[index].binding;
        (binding.class, binding.space.unwrap_or(default_space))
    };
    let mut order: Vec<usize> = (0..resources.len())
        .filter(|&index| liveness[index] > Liveness::Unreached || allocation.reserves_unused)
        .collect();
    // Stated registers first, in rising order; then the others in their turn.
    order.sort_unstable_by_key(|&index| {
        (group_of(index), resources[index].binding.register.map_or(END, u64::from), catalog.turns[index], index)
    });
    for group in order.chunk_by(|&a, &b| group_of(a) == group_of(b)) {
        let (stated, open) =
            group.split_at(group.partition_point(|&index| resources[index].binding.register.is_some()));
        let mut space = Space { number: group_of(group[0]).1, free: Vec::new(), first_free: 0, doubt: END };
        space.reserve(&resources, liveness, stated, allocation, diagnostics);
        let is_nested = |index: usize| matches!(catalog.turns[index], Turn::Nested(_));
        let has_rivals =
            open.iter().filter(|&&index| is_nested(index) && liveness[index] >= Liveness::Possible).count() > 1;
        for &index in open.iter().filter(|_| !allocation.is_incomplete) {
            let casts_doubt = match liveness[index] {
                Liveness::Unreached => false,
                Liveness::Dropped => !is_nested(index),
                Liveness::Possible => true,
                Liveness::Live => is_nested(index) && has_rivals,
            };
            if casts_doubt {
                space.doubt = 0;
            }
            if liveness[index] >= Liveness::Possible {
                space.assign(&mut resources[index], diagnostics);
            }
        }
    }
    resources
}

/// DXC looks up the register of a resource within a cbuffer by the cbuffer's number, after it has dropped and
/// renumbered the cbuffers that no code names, `$Globals` first. It then finds none, or another resource's.
fn drop_lost_registers(
    resources: &mut [Resource],
    catalog: &Catalog,
    liveness: &[Liveness],
    diagnostics: &mut Diagnostics,
) {
    let is_dropped = |(resource, &liveness): (&Resource, &Liveness)| {
        matches!(resource.kind, ResourceKind::CBuffer | ResourceKind::TBuffer) && liveness == Liveness::Unreached
    };
    let has_globals = resources.first().is_some_and(|first| first.name == "$Globals");
    let first_moved =
        if has_globals { resources.iter().zip(liveness).position(is_dropped).unwrap_or(usize::MAX) } else { 0 };
    for (index, resource) in resources.iter_mut().enumerate() {
        let is_moved = matches!(catalog.turns[index], Turn::Nested(holder) if holder >= first_moved);
        if is_moved && liveness[index] >= Liveness::Possible && resource.binding.register.take().is_some() {
            resource.assignment = Assignment::Uncertain;
            diagnostics.warning(
                &LOST,
                resource.binding_span,
                format!("DXC does not give `{}` this register", resource.name),
            );
        }
    }
}

/// The registers of one class in one space.
struct Space {
    number: u32,
    /// Rising ranges of free registers, some of them empty.
    free: Vec<(u64, u64)>,
    /// All ranges before this one are empty.
    first_free: usize,
    /// From this register on, what is free hangs on the optimiser.
    doubt: u64,
}

fn range(resource: &Resource) -> (u64, u64) {
    let first = u64::from(resource.binding.register.unwrap_or(0));
    match resource.binding.count {
        Count::Bounded(count) => (first, first + u64::from(count)),
        Count::Unbounded => (first, END),
        Count::Unknown => (first, first + 1),
    }
}

impl Space {
    fn reserve(
        &mut self,
        resources: &[Resource],
        liveness: &[Liveness],
        stated: &[usize],
        allocation: Allocation,
        diagnostics: &mut Diagnostics,
    ) {
        let mut next_free = 0;
        // Of the resources so far that are needed, and of those that are surely needed, the one that reaches furthest.
        let mut furthest: [Option<&Resource>; 2] = [None; 2];
        for &index in stated {
            let (resource, liveness) = (&resources[index], liveness[index]);
            let (first, end) = range(resource);
            if !allocation.reserves_unused && liveness != Liveness::Live || resource.binding.count == Count::Unknown {
                self.doubt = self.doubt.min(first);
            }
            if liveness >= Liveness::Possible || allocation.reserves_unused {
                self.free.push((next_free, first.max(next_free)));
                next_free = next_free.max(end);
            }
            if liveness < Liveness::Possible {
                continue;
            }
            let ranks = 1 + usize::from(liveness == Liveness::Live);
            if let Some(other) = furthest[..ranks].iter().rev().flatten().find(|other| range(other).1 > first) {
                diagnostics.push(overlap(resource, other));
            }
            for slot in &mut furthest[..ranks] {
                *slot = slot.filter(|other| range(other).1 >= end).or(Some(resource));
            }
        }
        self.free.push((next_free.min(END), END));
    }

    fn assign(&mut self, resource: &mut Resource, diagnostics: &mut Diagnostics) {
        while self.first_free + 1 < self.free.len() && self.free[self.first_free].0 == self.free[self.first_free].1 {
            self.first_free += 1;
        }
        let (count, is_unbounded) = (range(resource).1, resource.binding.count == Count::Unbounded);
        let fits = |free: &&mut (u64, u64)| {
            if is_unbounded { free.0 < END && free.1 == END } else { free.1 - free.0 >= count }
        };
        let Some(free) = self.free[self.first_free..].iter_mut().find(fits) else {
            let message = format!("`{}` finds no free registers in space{}", resource.name, self.number);
            let severity = if self.doubt == END { Severity::Error } else { Severity::Warning };
            return diagnostics.push(Diagnostic::new(severity, &NO_ROOM, resource.span.into(), message));
        };
        (resource.binding.register, resource.binding.space) = (Some(free.0 as u32), Some(self.number));
        free.0 = (free.0 + count).min(END);
        if free.0 > self.doubt {
            resource.assignment = Assignment::Uncertain;
        }
        if resource.binding.count == Count::Unknown {
            self.doubt = 0;
        }
    }
}

fn too_large(resource: &Resource) -> Option<Diagnostic> {
    let (what, most) = match resource.kind {
        ResourceKind::CBuffer => ("a cbuffer", 65536),
        ResourceKind::StructuredBuffer => ("an element of a structured buffer", 2048),
        _ => return None,
    };
    let size = resource.size.filter(|&size| size > most && resource.is_needed())?;
    let severity = if resource.used.is_some() { Severity::Error } else { Severity::Warning };
    let message = format!("`{}` takes {size} bytes, and {what} can have {most}", resource.name);
    Some(Diagnostic::new(severity, &TOO_LARGE, resource.span.into(), message))
}

fn overlap(resource: &Resource, other: &Resource) -> Diagnostic {
    let is_sure = resource.used.and(other.used).is_some();
    let proviso = if is_sure { "" } else { ", which is an error unless one of them is optimised away" };
    let message = format!("{} overlaps {}{proviso}", resource.describe(), other.describe());
    let severity = if is_sure { Severity::Error } else { Severity::Warning };
    Diagnostic::new(severity, &OVERLAP, resource.binding_span.into(), message)
        .with_note(other.binding_span, format!("{} is bound here", other.name))
}
