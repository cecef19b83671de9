//! Gives registers to the resources that state none, and numbers to all.

use crate::rules::BINDING;
use crate::scalar::*;
use rustc_hash::FxHashMap;

/// The listed resources, by class, space and register.
pub fn assign_registers(program: &mut Program) -> Vec<ResourceId> {
    let listed =
        program.resources.all.iter().filter(|(_, resource)| resource.is_listed && resource.binding != Binding::Heap);
    let mut order: Vec<_> = listed.map(|(id, it)| (it.shape.class.0, it.space, it.binding, it.register, id)).collect();
    order.sort_unstable();
    for group in order.chunk_by_mut(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let mut free = FreeRegisters::default();
        for (_, _, binding, register, id) in group {
            let resource = &mut program.resources[*id];
            if *binding == Binding::Explicit {
                free.reserve(resource.register, resource.count);
            } else if let Some(first) = free.take(resource.count) {
                (resource.register, *register, *binding) = (first, first, Binding::Explicit);
            } else {
                let (span, space) = (resource.span, resource.space);
                program.error(&BINDING, span, &format!("space {space} has no room left for the resource"));
            }
        }
    }
    order.sort_unstable();
    for class in order.chunk_by(|a, b| a.0 == b.0) {
        (0..).zip(class).for_each(|(number, entry)| program.resources[entry.4].id = number);
    }
    order.into_iter().map(|entry| entry.4).collect()
}

/// The registers of one class in one space.
#[derive(Default)]
struct FreeRegisters {
    /// The first register and the length of each gap below `end`.
    gaps: Vec<(u64, u64)>,
    end: u64,
    /// For each count asked for, how many gaps were found too small. Gaps only shrink.
    too_small: FxHashMap<u32, usize>,
}

const REGISTERS: u64 = 1 << 32;

impl FreeRegisters {
    /// Ranges must come in order of their first register.
    fn reserve(&mut self, first: u32, count: u32) {
        let first = u64::from(first);
        if first > self.end {
            self.gaps.push((self.end, first - self.end));
        }
        self.end = self.end.max(if count == u32::MAX { REGISTERS } else { first + u64::from(count) });
    }

    /// The first fit.
    fn take(&mut self, count: u32) -> Option<u32> {
        let skipped = self.too_small.entry(count).or_default();
        *skipped += self.gaps[*skipped..].iter().take_while(|gap| gap.1 < count.into()).count();
        if let Some(gap) = self.gaps.get_mut(*skipped) {
            let first = gap.0 as u32;
            *gap = (gap.0 + u64::from(count), gap.1 - u64::from(count));
            return Some(first);
        }
        let first = u32::try_from(self.end).ok()?;
        self.reserve(first, count);
        (self.end <= REGISTERS).then_some(first)
    }
}
