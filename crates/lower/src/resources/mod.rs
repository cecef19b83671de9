//! Resources: which there are, where they are bound, and how their memory is reached.

mod access;
mod bind;
mod cbuffer;
mod front_end;
mod raw;
mod registers;
mod shape;
mod typed;

pub use access::lower_accesses;
pub use bind::{binding_of, from_constant_call, mark_non_uniform, resolve_bindings};
pub use front_end::declare_front_end_records;
pub use registers::assign_registers;
pub use shape::{Shape, check_layout};

use crate::scalar::{Binding, ResourceId};
use dxlens_base::{Arena, Span};
use dxlens_ir::TypeId;
use rustc_hash::FxHashMap;

#[derive(Clone, Debug)]
pub struct Resource {
    pub name: String,
    pub shape: Shape,
    pub binding: Binding,
    pub space: u32,
    /// For an implicit binding, its place in the order of declarations until it gets a register.
    pub register: u32,
    /// All ones for an unbounded array.
    pub count: u32,
    pub span: Span,
    /// Whether the container lists it: code uses it, or the input declares it outright.
    pub is_listed: bool,
    /// The number among the listed resources of its class.
    pub id: u32,
    /// What its counter is changed by, if it has one.
    pub counter_step: Option<i64>,
    pub has_64_bit_atomics: bool,
}

impl Resource {
    fn new(shape: Shape, binding: Binding, [space, register, count]: [u32; 3], span: Span) -> Resource {
        let (name, id, counter_step) = (String::new(), 0, None);
        Resource {
            name,
            shape,
            binding,
            space,
            register,
            count,
            span,
            is_listed: false,
            id,
            counter_step,
            has_64_bit_atomics: false,
        }
    }
}

#[derive(Default)]
pub struct Resources {
    all: Arena<ResourceId, Resource>,
    by_binding: FxHashMap<(TypeId, Binding, [u32; 3], String), ResourceId>,
}

impl std::ops::Index<ResourceId> for Resources {
    type Output = Resource;

    fn index(&self, id: ResourceId) -> &Resource {
        &self.all[id]
    }
}

impl std::ops::IndexMut<ResourceId> for Resources {
    fn index_mut(&mut self, id: ResourceId) -> &mut Resource {
        &mut self.all[id]
    }
}
