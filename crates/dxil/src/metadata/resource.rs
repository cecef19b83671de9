//! The records of `dx.resources`.

use dxlens_base::Span;
use dxlens_ir::{Module, NodeId, Type, TypeId, Value};
use dxlens_spec::{ComponentType, ResourceClass, ResourceKind, SamplerFeedbackType, SamplerKind};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resources {
    /// By [`ResourceClass`]: SRVs, UAVs, cbuffers and samplers.
    pub by_class: [Vec<Resource>; 4],
}

impl Resources {
    /// None for a class that does not exist.
    pub fn of(&self, class: ResourceClass) -> &[Resource] {
        self.by_class.get(class.0 as usize).map_or(&[], Vec::as_slice)
    }

    /// Adds a resource of one of the four classes with the next ID of that class, and returns the ID.
    pub fn push(&mut self, resource: Resource) -> u32 {
        let list = &mut self.by_class[resource.class.0 as usize % 4];
        let id = list.len() as u32;
        list.push(Resource { id, ..resource });
        id
    }

    /// Cbuffers, samplers, SRVs, then UAVs: the order of parts and listings.
    pub fn iter(&self) -> impl Iterator<Item = &Resource> {
        [2, 3, 0, 1].into_iter().flat_map(|class| &self.by_class[class])
    }

    pub fn is_empty(&self) -> bool {
        self.by_class.iter().all(Vec::is_empty)
    }
}

/// A field that the class or kind does not have is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resource {
    pub class: ResourceClass,
    pub id: u32,
    /// The global variable, or `undef`. `None` is written as `undef`.
    pub symbol: Option<Value>,
    /// The type that HLSL declares, arrays included; void if it is not known.
    pub ty: TypeId,
    pub name: String,
    /// All bits are set in a space or lower bound that is left to a linker, and in the size of an unbounded range.
    pub space: u32,
    pub lower_bound: u32,
    pub range_size: u32,
    pub kind: ResourceKind,
    pub sample_count: u32,
    pub element_type: ComponentType,
    /// Of a structured buffer. Reading gives other SRVs and UAVs DXC's defaults: 1 if raw, or else 4.
    pub stride: u32,
    /// Of a cbuffer, in bytes.
    pub size: u32,
    pub sampler_kind: SamplerKind,
    pub feedback: SamplerFeedbackType,
    pub globally_coherent: bool,
    pub reorder_coherent: bool,
    pub has_counter: bool,
    pub rasterizer_ordered: bool,
    pub has_atomic64_use: bool,
    pub node: Option<NodeId>,
    pub span: Span,
}

impl Resource {
    /// The last register. It wraps around as DXC's does.
    pub fn upper_bound(&self) -> u32 {
        if self.range_size == u32::MAX {
            u32::MAX
        } else {
            self.lower_bound.wrapping_add(self.range_size).wrapping_sub(1)
        }
    }

    /// The declared type less its arrays: a cbuffer's struct, or a class such as `Texture2D<float4>`.
    pub fn object_type(&self, module: &Module) -> TypeId {
        without_arrays(module, self.ty)
    }

    /// The `T` of a class such as `StructuredBuffer<T>`.
    pub fn content_type(&self, module: &Module) -> Option<TypeId> {
        module.fields(self.object_type(module)).first().copied()
    }
}

/// The type inside all arrays.
pub fn without_arrays(module: &Module, mut ty: TypeId) -> TypeId {
    while let Type::Array { element, .. } = module[ty] {
        ty = element;
    }
    ty
}
