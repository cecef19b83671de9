//! Which resource each slot of a root signature feeds.

use dxlens_base::Span;
use dxlens_reflect::{
    Binding, Interface, RootSignature,
    root::{self, Coverage, Origin, Slot},
};
use dxlens_spec::{RootParameterType, ShaderKind, ShaderVisibility};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RootMap {
    /// DWORDs, of the [`root::MAX_COST`] that a global root signature may take.
    pub cost: u64,
    pub parameters: Vec<MappedParameter>,
    pub samplers: Vec<MappedSlot>,
    /// Resources that a shader needs and no slot feeds.
    pub unbound: Vec<Feed>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MappedParameter {
    pub kind: RootParameterType,
    pub visibility: ShaderVisibility,
    pub cost: u64,
    pub span: Span,
    /// One, or a table's ranges.
    pub slots: Vec<MappedSlot>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MappedSlot {
    pub slot: Slot,
    pub feeds: Vec<Feed>,
}

/// A resource of a shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Feed {
    pub name: String,
    pub span: Span,
    pub binding: Binding,
    pub used: Option<bool>,
    /// The position of its shader among those given.
    pub shader: usize,
}

pub fn root_map(signature: &RootSignature, shaders: &[&Interface]) -> RootMap {
    let parameters = signature.parameters.iter().map(|parameter| MappedParameter {
        kind: parameter.kind.value,
        visibility: parameter.visibility.value,
        cost: parameter.cost(),
        span: parameter.span,
        slots: Vec::new(),
    });
    let mut map = RootMap { cost: signature.cost(), parameters: parameters.collect(), ..RootMap::default() };
    for slot in root::slots(signature) {
        let slots = slot.origin.parameter().map_or(&mut map.samplers, |parameter| &mut map.parameters[parameter].slots);
        slots.push(MappedSlot { slot, feeds: Vec::new() });
    }
    for (shader, interface) in shaders.iter().enumerate() {
        let coverage = Coverage::new(signature, interface.stage().unwrap_or(ShaderKind::Library));
        for resource in &interface.resources {
            let feeds = match coverage.find(resource.binding).map(|slot| slot.origin) {
                Some(Origin::Parameter(parameter)) => &mut map.parameters[parameter].slots[0].feeds,
                Some(Origin::Range(parameter, range)) => &mut map.parameters[parameter].slots[range].feeds,
                Some(Origin::Sampler(sampler)) => &mut map.samplers[sampler].feeds,
                None if resource.is_needed() => &mut map.unbound,
                None => continue,
            };
            let (name, span) = (resource.name.clone(), resource.span);
            feeds.push(Feed { name, span, binding: resource.binding, used: resource.used, shader });
        }
    }
    map
}
