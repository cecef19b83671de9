//! What a barrier's flags ask of the stage that runs it.

use dxlens_ir::Module;
use dxlens_spec::opcode::Op;

use super::OpCall;

/// The mode of `Barrier` that fences device memory and nothing else.
const GLOBAL_FENCE_ONLY: u64 = 2;

const UAV_MEMORY: u64 = 1;
const GROUP_SHARED_MEMORY: u64 = 2;
const NODE_MEMORY: u64 = 4 | 8;
/// Stands for whatever memory the stage has.
const ALL_MEMORY: u64 = 0xF;

const GROUP_SYNC: u64 = 1;
const GROUP_SCOPE: u64 = 2;
const DEVICE_SCOPE: u64 = 4;
const REORDER_SCOPE: u64 = 8;

impl OpCall<'_> {
    /// The kinds of memory that are named one by one.
    fn named_memory(&self, module: &Module) -> u64 {
        let memory = self.int(module, 1).filter(|&memory| self.op == Op::BarrierByMemoryType && memory != ALL_MEMORY);
        memory.unwrap_or(0)
    }

    fn semantics(&self, module: &Module) -> u64 {
        self.int(module, 2).filter(|_| self.op.is_barrier() && self.op != Op::Barrier).unwrap_or(0)
    }

    /// Whether this is a barrier that needs a thread group.
    pub fn barrier_requires_group(&self, module: &Module) -> bool {
        if self.op == Op::Barrier {
            return self.int(module, 1).is_some_and(|mode| mode != GLOBAL_FENCE_ONLY);
        }
        self.named_memory(module) & GROUP_SHARED_MEMORY != 0 || self.semantics(module) & (GROUP_SYNC | GROUP_SCOPE) != 0
    }

    /// Whether this is a barrier on a node's records.
    pub fn barrier_requires_node(&self, module: &Module) -> bool {
        self.op == Op::BarrierByNodeRecordHandle || self.named_memory(module) & NODE_MEMORY != 0
    }

    /// Whether this is a barrier across the reordering of threads.
    pub fn barrier_requires_reorder(&self, module: &Module) -> bool {
        self.op != Op::BarrierByNodeRecordHandle && self.semantics(module) & REORDER_SCOPE != 0
    }

    /// Whether a `BarrierByMemoryType` could be written as a plain `Barrier`.
    pub(crate) fn has_legacy_barrier_mode(&self, module: &Module) -> bool {
        let (memory, semantics) = (self.int(module, 1).unwrap_or(0), self.semantics(module));
        let is_legacy = semantics & !(GROUP_SYNC | GROUP_SCOPE | DEVICE_SCOPE) == 0
            && self.named_memory(module) & !(UAV_MEMORY | GROUP_SHARED_MEMORY) == 0;
        let fences_uavs = memory & UAV_MEMORY != 0 && semantics & (GROUP_SCOPE | DEVICE_SCOPE) != 0;
        is_legacy && (fences_uavs || memory & GROUP_SHARED_MEMORY != 0 || semantics & GROUP_SYNC != 0)
    }
}
