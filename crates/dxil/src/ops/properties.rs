//! The two words with which `AnnotateHandle` describes a resource.

use std::fmt;

use dxlens_ir::{Module, Type, TypeId, Value};
use dxlens_spec::{ComponentType, ResourceClass, ResourceKind, SamplerFeedbackType, SamplerKind};

use crate::metadata::Resource;

const UAV: u32 = 1 << 12;
const RASTERIZER_ORDERED: u32 = 1 << 13;
const GLOBALLY_COHERENT: u32 = 1 << 14;
const COMPARISON_OR_COUNTER: u32 = 1 << 15;
const REORDER_COHERENT: u32 = 1 << 16;

/// The first word holds the kind and flags. What the second holds depends on the kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ResourceProperties(pub [u32; 2]);

impl ResourceProperties {
    /// Reads a constant `dx.types.ResourceProperties`.
    pub fn read(module: &Module, constant: Value) -> Option<ResourceProperties> {
        Some(ResourceProperties([module.int_element(constant, 0)? as u32, module.int_element(constant, 1)? as u32]))
    }

    /// The number of components comes from the resource's declared type.
    pub fn of(module: &Module, resource: &Resource) -> ResourceProperties {
        let flags = [
            (UAV, resource.class == ResourceClass::UAV),
            (RASTERIZER_ORDERED, resource.rasterizer_ordered),
            (GLOBALLY_COHERENT, resource.globally_coherent),
            (COMPARISON_OR_COUNTER, resource.has_counter || resource.sampler_kind == SamplerKind::Comparison),
            (REORDER_COHERENT, resource.reorder_coherent),
        ];
        let basic = flags.iter().filter(|flag| flag.1).fold(resource.kind.0 & 0xFF, |word, flag| word | flag.0);
        let detail = match resource.kind {
            _ if resource.class == ResourceClass::CBuffer => resource.size,
            ResourceKind::StructuredBuffer => resource.stride,
            kind if kind.is_feedback() => resource.feedback.0,
            kind if kind.is_typed() => {
                let count = resource.content_type(module).map_or(0, |ty| component_count(module, ty, &mut 256));
                u32::from_le_bytes([resource.element_type.0 as u8, count, resource.sample_count as u8, 0])
            }
            _ => 0,
        };
        ResourceProperties([basic, detail])
    }

    /// These with the alignment of a structured buffer's element, which metadata does not hold.
    #[must_use]
    pub fn with_alignment(self, bytes: u32) -> ResourceProperties {
        ResourceProperties([self.0[0] & !0xF00 | bytes.max(1).ilog2().min(15) << 8, self.0[1]])
    }

    pub fn constant(self, module: &mut Module) -> Value {
        let ty = super::named_type(module, "ResourceProperties");
        let words = self.0.map(|word| module.const_i32(word));
        module.const_aggregate(ty, &words)
    }

    pub fn kind(self) -> ResourceKind {
        ResourceKind(self.0[0] & 0xFF)
    }

    /// `None` if the kind is `Invalid`.
    pub fn class(self) -> Option<ResourceClass> {
        match self.kind() {
            ResourceKind::Invalid => None,
            ResourceKind::CBuffer => Some(ResourceClass::CBuffer),
            ResourceKind::Sampler => Some(ResourceClass::Sampler),
            _ => Some(if self.is_uav() { ResourceClass::UAV } else { ResourceClass::SRV }),
        }
    }

    pub fn is_uav(self) -> bool {
        self.0[0] & UAV != 0
    }

    pub fn is_rasterizer_ordered(self) -> bool {
        self.0[0] & RASTERIZER_ORDERED != 0
    }

    pub fn is_globally_coherent(self) -> bool {
        self.0[0] & GLOBALLY_COHERENT != 0
    }

    pub fn is_reorder_coherent(self) -> bool {
        self.0[0] & REORDER_COHERENT != 0
    }

    /// Whether a sampler compares, or a UAV has a counter.
    pub fn compares_or_counts(self) -> bool {
        self.0[0] & COMPARISON_OR_COUNTER != 0
    }

    /// Of a texture or typed buffer.
    pub fn component_type(self) -> ComponentType {
        ComponentType(self.0[1] & 0xFF)
    }

    /// Of a texture or typed buffer.
    pub fn component_count(self) -> u32 {
        self.0[1] >> 8 & 0xFF
    }

    /// A structured buffer's stride, or a cbuffer's size.
    pub fn bytes(self) -> u32 {
        self.0[1]
    }
}

/// The scalars in a type, as a byte. `fuel` bounds the types that are visited.
fn component_count(module: &Module, ty: TypeId, fuel: &mut u32) -> u8 {
    *fuel = fuel.saturating_sub(1);
    match &module[ty] {
        _ if *fuel == 0 => 0,
        Type::Array { len, element } => (*len as u8).wrapping_mul(component_count(module, *element, fuel)),
        Type::Struct(structure) => {
            let fields = structure.fields.iter().take(*fuel as usize);
            fields.fold(0, |sum, &field| sum.wrapping_add(component_count(module, field, fuel)))
        }
        Type::Vector { len, .. } => *len as u8,
        _ => 1,
    }
}

/// As in a listing: `RWTexture2D<4xF32>`.
impl fmt::Display for ResourceProperties {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = self.kind();
        match kind {
            ResourceKind::Sampler if self.compares_or_counts() => return f.write_str("SamplerComparisonState"),
            ResourceKind::Sampler => return f.write_str("SamplerState"),
            ResourceKind::CBuffer | ResourceKind::RTAccelerationStructure => return kind.fmt(f),
            ResourceKind::TBuffer if !self.is_uav() => return kind.fmt(f),
            _ if kind.is_feedback() => {
                let feedback =
                    SamplerFeedbackType(self.0[1] & 0xFF).name().unwrap_or("<invalid sampler feedback type>");
                return write!(f, "{kind}<{feedback}>");
            }
            ResourceKind::RawBuffer | ResourceKind::StructuredBuffer => {}
            _ if kind.is_typed() => {}
            _ => return f.write_str("<invalid resource properties>"),
        }
        if self.is_uav() {
            f.write_str(if self.is_globally_coherent() { "globallycoherent " } else { "" })?;
            f.write_str(if self.is_reorder_coherent() { "reordercoherent " } else { "" })?;
            f.write_str(if self.is_rasterizer_ordered() { "ROV" } else { "RW" })?;
        }
        let component = self.component_type();
        let component = component.name().filter(|_| (ComponentType::I1..=ComponentType::UNormF64).contains(&component));
        let component = component.unwrap_or("<invalid CompType>");
        match (kind, self.component_count()) {
            (ResourceKind::RawBuffer, _) => f.write_str("ByteAddressBuffer"),
            (ResourceKind::StructuredBuffer, _) => {
                let counter = if self.is_uav() && self.compares_or_counts() { ", counter" } else { "" };
                write!(f, "{kind}<stride={}{counter}>", self.bytes())
            }
            (_, count @ 2..) => write!(f, "{kind}<{count}x{component}>"),
            _ => write!(f, "{kind}<{component}>"),
        }
    }
}
