//! What a handle's type says about its resource.

use crate::layout::Layout;
use crate::rules::LAYOUT;
use crate::scalar::{Program, ResourceId, Ty};
use dxlens_ir::{Module, TypeId};
use dxlens_spec::{ComponentType, ResourceClass, ResourceKind};

#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    pub class: ResourceClass,
    pub kind: ResourceKind,
    /// The type of an element, or of a whole constant buffer.
    pub contents: Option<TypeId>,
    pub component: Option<ComponentType>,
    /// The bytes of a constant buffer, or the stride of a structured one.
    pub size: Option<u32>,
    pub rasterizer_ordered: bool,
    /// The sample count, or the kind of sampler or of feedback.
    pub detail: u32,
}

impl Shape {
    pub fn of(module: &Module, layout: &Layout, handle: TypeId) -> Option<Shape> {
        let ty = module[handle].as_target()?;
        let contents = ty.types.first().copied();
        let int = |index: usize| ty.ints.get(index).copied().unwrap_or(0);
        let class = if int(0) == 0 { ResourceClass::SRV } else { ResourceClass::UAV };
        let view = Shape { class, contents, rasterizer_ordered: int(1) != 0, ..Shape::default() };
        let typed = |kind: ResourceKind| {
            let scalar = layout.of(module.scalar_type(contents?)).scalar?;
            let fits = layout.of(contents?).count * u64::from(scalar.bytes().max(4)) <= 16;
            (fits && kind.is_typed()).then_some(Shape {
                kind,
                component: Some(component(scalar, int(2) != 0)?),
                ..view
            })
        };
        let plain = |class, kind| Shape { class, kind, detail: int(0), ..Shape::default() };
        match &module[ty.name] {
            "dx.TypedBuffer" => typed(ResourceKind::TypedBuffer),
            "dx.Texture" => typed(ResourceKind(int(3))),
            "dx.MSTexture" => Some(Shape { rasterizer_ordered: false, detail: int(1), ..typed(ResourceKind(int(3)))? }),
            "dx.RawBuffer" if matches!(contents?, TypeId::I8 | TypeId::VOID) => {
                Some(Shape { kind: ResourceKind::RawBuffer, contents: None, ..view })
            }
            "dx.RawBuffer" => {
                let size = Some(layout.of(contents?).size.try_into().ok()?);
                Some(Shape { kind: ResourceKind::StructuredBuffer, size, ..view })
            }
            "dx.CBuffer" => {
                let facts = layout.of(contents?);
                let size = if module[contents?].as_target().is_some() { facts.cbuffer_size } else { facts.size };
                Some(Shape {
                    contents,
                    size: Some(size.try_into().ok()?),
                    ..plain(ResourceClass::CBuffer, ResourceKind::CBuffer)
                })
            }
            "dx.Sampler" => Some(plain(ResourceClass::Sampler, ResourceKind::Sampler)),
            "dx.FeedbackTexture" => {
                Some(plain(ResourceClass::UAV, ResourceKind(int(1)))).filter(|shape| shape.kind.is_feedback())
            }
            "dx.RTAccelerationStructure" => Some(plain(ResourceClass::SRV, ResourceKind::RTAccelerationStructure)),
            _ => None,
        }
    }

    /// Whether its bytes are laid out with 16-bit values, which only native 16-bit types can reach.
    pub fn needs_16_bit(&self, layout: &Layout) -> bool {
        !self.kind.is_typed() && self.contents.is_some_and(|contents| layout.of(contents).has_16_bit)
    }
}

/// Warns of a structured buffer whose element is not laid out as Direct3D applications expect.
pub fn check_layout(program: &mut Program, resource: ResourceId) {
    let resource = &program.resources[resource];
    let element = resource.shape.contents.filter(|_| resource.shape.kind == ResourceKind::StructuredBuffer);
    let Some(facts) = element.map(|element| program.layout.of(element)) else { return };
    let (size, expected) = (facts.size, facts.structured.0);
    if facts.is_displaced || size != expected {
        let message = if size == expected {
            "the IR puts the element's members at other offsets than DXC does".into()
        } else {
            format!("the IR gives the element {size} bytes, where DXC gives it {expected}")
        };
        program.diagnostics.warning(&LAYOUT, resource.span, message);
    }
}

fn component(scalar: Ty, signed: bool) -> Option<ComponentType> {
    Some(match (scalar, signed) {
        (Ty::Int(1), _) => ComponentType::I1,
        (Ty::Int(16), true) => ComponentType::I16,
        (Ty::Int(16), false) => ComponentType::U16,
        (Ty::Int(32), true) => ComponentType::I32,
        (Ty::Int(32), false) => ComponentType::U32,
        (Ty::Int(64), true) => ComponentType::I64,
        (Ty::Int(64), false) => ComponentType::U64,
        (Ty::Half, _) => ComponentType::F16,
        (Ty::Float, _) => ComponentType::F32,
        (Ty::Double, _) => ComponentType::F64,
        _ => return None,
    })
}
