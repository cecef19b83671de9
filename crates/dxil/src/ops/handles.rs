//! From a handle to the resource that it stands for.

use dxlens_base::IdMap;
use dxlens_ir::{self as ir, Body, GlobalId, InstId, Module, Value};
use dxlens_spec::ResourceClass;
use dxlens_spec::opcode::Op;
use rustc_hash::FxHashMap;

use super::{OpCall, ResourceProperties};
use crate::metadata::{Resource, Resources};

/// Finds resources by their variable or their registers.
pub struct ResourceIndex<'a> {
    resources: &'a Resources,
    by_global: IdMap<GlobalId, Option<&'a Resource>>,
    /// The key is a `dx.types.ResBind`: first register, last register, space and class.
    by_binding: FxHashMap<[u32; 4], &'a Resource>,
}

impl<'a> ResourceIndex<'a> {
    pub fn new(resources: &'a Resources) -> ResourceIndex<'a> {
        let mut index = ResourceIndex { resources, by_global: IdMap::default(), by_binding: FxHashMap::default() };
        for resource in resources.iter() {
            if let Some(Value::Global(global)) = resource.symbol {
                index.by_global[global] = Some(resource);
            }
            let binding = [resource.lower_bound, resource.upper_bound(), resource.space, resource.class.0];
            index.by_binding.entry(binding).or_insert(resource);
        }
        index
    }

    pub fn of_global(&self, global: GlobalId) -> Option<&'a Resource> {
        self.by_global[global]
    }
}

/// Follows the handles of one function. Where control flow chooses between values, it takes the first, as DXC does.
pub struct Handles<'a> {
    module: &'a Module,
    body: &'a Body,
    index: &'a ResourceIndex<'a>,
    /// Where each `phi` and `select` that was followed leads; to itself if it is part of a cycle.
    chosen: IdMap<InstId, Option<Value>>,
}

impl<'a> Handles<'a> {
    pub fn new(module: &'a Module, body: &'a Body, index: &'a ResourceIndex<'a>) -> Handles<'a> {
        Handles { module, body, index, chosen: IdMap::default() }
    }

    fn first_choice(&mut self, mut value: Value) -> Value {
        let mut path = Vec::new();
        while let Value::Inst(id) = value {
            let next = match self.body[id].op {
                ir::Op::Phi => self.body.operands(id).first(),
                ir::Op::Select => self.body.operands(id).get(1),
                _ => None,
            };
            let Some(&next) = next else { break };
            if let Some(known) = self.chosen[id] {
                value = known;
                break;
            }
            self.chosen[id] = Some(value);
            path.push(id);
            value = next;
        }
        path.into_iter().for_each(|id| self.chosen[id] = Some(value));
        value
    }

    /// The call that gives a handle.
    pub fn origin(&mut self, handle: Value) -> Option<OpCall<'a>> {
        OpCall::at(self.module, self.body, self.first_choice(handle).as_inst()?)
    }

    /// The declared resource behind a handle, annotated or not; `None` for one from a heap.
    pub fn resource(&mut self, handle: Value) -> Option<&'a Resource> {
        let mut call = self.origin(handle)?;
        if call.op == Op::AnnotateHandle {
            call = self.origin(call.argument(1)?)?;
        }
        let (module, source) = (self.module, call.argument(1)?);
        match call.op {
            Op::CreateHandle => {
                let id = module.int(self.first_choice(call.argument(2)?))?;
                self.index.resources.of(ResourceClass(module.int(source)? as u32)).get(usize::try_from(id).ok()?)
            }
            Op::CreateHandleFromBinding => {
                let binding =
                    [0, 1, 2, 3].map(|field| module.int_element(source, field).map_or(u32::MAX, |v| v as u32));
                self.index.by_binding.get(&binding).copied()
            }
            Op::CreateHandleForLib => {
                let pointer = self.loaded_from(source)?;
                let element = pointer.as_inst().filter(|&id| matches!(self.body[id].op, ir::Op::Gep { .. }));
                let base = element.map_or(pointer, |id| self.body.operands(id)[0]);
                self.index.of_global(module.constant_base(base).as_global()?)
            }
            _ => None,
        }
    }

    /// The pointer from which a value is loaded.
    pub(crate) fn loaded_from(&self, value: Value) -> Option<Value> {
        let load = value.as_inst().filter(|&id| matches!(self.body[id].op, ir::Op::Load { .. }))?;
        self.body.operands(load).first().copied()
    }

    /// What a handle's annotation, or else its resource's record, says.
    pub fn properties(&mut self, handle: Value) -> Option<ResourceProperties> {
        match self.origin(handle)? {
            call if call.op == Op::AnnotateHandle => ResourceProperties::read(self.module, call.argument(2)?),
            _ => Some(ResourceProperties::of(self.module, self.resource(handle)?)),
        }
    }
}
