//! The declarations of resources.

use dxlens_base::Span;
use dxlens_dxil::interface;
use dxlens_dxil::metadata::Resource;
use dxlens_spec::{
    ComponentType as Type, ResourceClass, ResourceKind as Kind, SamplerFeedbackType, SamplerKind, ShaderKind,
};

use crate::analysis::{Interval, overlaps};
use crate::calls::textures::is_cube;
use crate::context::Context;

dxlens_base::rules! {
    DENSE_IDS = "Meta.DenseResIDs", "The IDs of a class of resources do not count up from 0.",
        "An ID is an index into the list.", "Number them in order.";
    OVERLAP = "Sm.ResourceRangeOverlap", "Two resources share a register.",
        "Only one descriptor can be bound there.", "Move one; an unbounded array needs a space of its own.";
    KIND = "Sm.InvalidResourceKind", "An SRV or UAV is not a texture, buffer or acceleration structure.",
        "The kind tells the driver how to read the descriptor.", "Correct the kind.";
    ELEMENT_TYPE = "Sm.InvalidResourceCompType", "A typed resource has an element type that no format gives.",
        "The hardware converts texels to integers and floats only.", "Use float, int or uint.";
    ELEMENT_SIZE = "Meta.TextureType", "The element of a texture or typed buffer is larger than 16 bytes.",
        "No format is wider.", "Use a structured buffer.";
    SAMPLE_COUNT = "Sm.SampleCountOnlyOn2DMS", "A resource that is not multisampled has a sample count.",
        "Only Texture2DMS and its arrays have samples.", "Set the count to 0.";
    FEEDBACK = "Sm.InvalidSamplerFeedbackType", "A feedback texture's type is not known.",
        "There are only MinMip (0) and MipRegionUsed (1).", "Use one of those.";
    CUBE_UAV = "Sm.InvalidTextureKindOnUAV", "A UAV is a cube.",
        "Direct3D has no such view.", "Use an RWTexture2DArray with six slices.";
    ORDERED_STAGE = "Sm.ROVOnlyInPS", "A rasterizer-ordered view is used outside a pixel shader.",
        "The order is that of the pixels.", "Use a plain UAV.";
    COUNTER_KIND = "Sm.CounterOnlyOnStructBuf", "Something other than a structured buffer has a counter.",
        "Direct3D attaches counters only to those.", "Use an RWStructuredBuffer, or an atomic add.";
    COUNTER_COHERENCE = "Meta.CoherenceNotOnAppendConsume", "A buffer with a counter is marked coherent.",
        "Direct3D does not define the two together.", "Remove globallycoherent or reordercoherent.";
    REORDER_COHERENT = "Instr.ReorderCoherentRequiresSM69", "A resource is reordercoherent before shader model 6.9.",
        "Older drivers do not reorder threads.", "Use globallycoherent, or shader model 6.9.";
    STRIDE_ALIGNMENT = "Meta.StructBufAlignment", "A structured buffer's stride is not a multiple of 4.",
        "Without native 16-bit types every field takes whole words.", "Pad the struct.";
    STRIDE_SIZE = "Meta.StructBufAlignmentOutOfBound", "A structured buffer's element is larger than 2,048 bytes.",
        "Direct3D allows no longer stride.", "Split the struct, or use a ByteAddressBuffer.";
    SAMPLER_KIND = "Meta.ValidSamplerMode", "A sampler's kind is invalid.",
        "It says whether the sampler compares.", "Use 0 for a plain sampler or 1 for a comparing one.";
}

pub(crate) const INVALID_SAMPLER: SamplerKind = SamplerKind(3);

/// Operands of a resource's node.
const ID: usize = 0;
const REGISTER: usize = 4;
pub(super) const SHAPE: usize = 6;

/// `` `albedo` (t3, space1) ``, or the class and ID of a resource with no name.
pub(crate) fn describe(resource: &Resource) -> String {
    let (class, binding) = (resource.class, interface::binding(resource));
    match resource.name.as_str() {
        "" => format!("{class} {} ({binding})", resource.id),
        name => format!("`{name}` ({binding})"),
    }
}

pub(super) fn field(cx: &Context, resource: &Resource, index: usize) -> Span {
    resource.node.map_or(resource.span, |node| cx.module.operand_span(node, index))
}

pub(super) fn check(cx: &Context) {
    for resources in &cx.metadata.resources.by_class {
        if let Some((resource, index)) = resources.iter().zip(0..).find(|(resource, index)| resource.id != *index) {
            fail!(
                cx,
                field(cx, resource, ID),
                DENSE_IDS,
                "{} has the ID {}, not {index}",
                describe(resource),
                resource.id
            );
        }
        for resource in resources {
            match resource.class {
                ResourceClass::SRV => check_view(cx, resource),
                ResourceClass::UAV => check_uav(cx, resource),
                _ if resource.sampler_kind == INVALID_SAMPLER => {
                    fail!(cx, field(cx, resource, SHAPE), SAMPLER_KIND, "the kind of {} is 3", describe(resource));
                }
                _ => {}
            }
        }
        check_overlaps(cx, resources);
    }
}

fn check_overlaps(cx: &Context, resources: &[Resource]) {
    let interval = |(item, resource): (usize, &Resource)| {
        let (first, size) = (resource.lower_bound, resource.range_size);
        // As in DXC, a range that wraps around ends at its size, which suits an unbounded one.
        let last = Some(first.wrapping_add(size).wrapping_sub(1)).filter(|&last| last >= first).unwrap_or(size);
        Interval { space: resource.space, first, last, item }
    };
    let placed =
        resources.iter().enumerate().filter(|(_, resource)| !cx.is_library || resource.lower_bound != u32::MAX);
    for (earlier, later) in overlaps(placed.map(interval).collect()) {
        let (earlier, later) = (&resources[earlier], &resources[later]);
        fail!(cx, field(cx, later, REGISTER), OVERLAP, "{} overlaps {}", describe(later), describe(earlier));
        cx.findings.note(earlier.span.into(), "the other is declared here");
    }
}

fn check_uav(cx: &Context, uav: &Resource) {
    let (kind, name, at) = (uav.kind, || describe(uav), |offset| field(cx, uav, SHAPE + offset));
    if is_cube(kind) {
        fail!(cx, at(0), CUBE_UAV, "{} is a {kind}", name());
    }
    if uav.has_counter && (uav.globally_coherent || uav.reorder_coherent) {
        fail!(cx, at(1), COUNTER_COHERENCE, "{} is coherent and has a counter", name());
    }
    if uav.has_counter && kind != Kind::StructuredBuffer {
        fail!(cx, at(2), COUNTER_KIND, "{} has a counter, but is a {kind}", name());
    }
    if uav.rasterizer_ordered && !matches!(cx.model.kind, ShaderKind::Pixel | ShaderKind::Library) {
        fail!(cx, at(3), ORDERED_STAGE, "{} is rasterizer ordered, but the module is {}", name(), cx.model);
    }
    if uav.reorder_coherent && !cx.model.at_least(6, 9) {
        fail!(cx, at(4), REORDER_COHERENT, "{} needs shader model 6.9; this module declares {}", name(), cx.model);
    }
    check_view(cx, uav);
}

fn check_view(cx: &Context, view: &Resource) {
    let (kind, name) = (view.kind, || describe(view));
    let extras = field(cx, view, if view.class == ResourceClass::UAV { 10 } else { 8 });
    match kind {
        _ if kind.is_multisampled() || kind == Kind::RTAccelerationStructure => {}
        // DXC keeps only the low byte.
        _ if kind.is_feedback() && SamplerFeedbackType(view.feedback.0 & 0xFF).is_known() => {}
        _ if kind.is_feedback() => fail!(cx, extras, FEEDBACK, "the feedback type of {} is {}", name(), view.feedback),
        _ if !kind.is_typed() && !matches!(kind, Kind::RawBuffer | Kind::StructuredBuffer | Kind::TBuffer) => {
            fail!(cx, field(cx, view, SHAPE), KIND, "the kind of {} is {kind}", name());
        }
        _ if view.sample_count > 0 => {
            fail!(
                cx,
                field(cx, view, SHAPE + 1),
                SAMPLE_COUNT,
                "{} is a {kind} with {} samples",
                name(),
                view.sample_count
            );
        }
        _ => {}
    }
    let has_format =
        (Type::I16..=Type::F64).contains(&view.element_type) || view.element_type.without_norm() == Type::F32;
    if !has_format && !matches!(kind, Kind::RawBuffer | Kind::StructuredBuffer) && !kind.is_feedback() {
        fail!(cx, extras, ELEMENT_TYPE, "the element type of {} is {}", name(), view.element_type);
    }
    if kind == Kind::StructuredBuffer && !view.stride.is_multiple_of(4) && !cx.native_16bit {
        fail!(cx, extras, STRIDE_ALIGNMENT, "the stride of {} is {}, not a multiple of 4", name(), view.stride);
    }
    if kind == Kind::StructuredBuffer && view.stride > 2048 {
        fail!(cx, extras, STRIDE_SIZE, "the stride of {} is {}; the limit is 2048", name(), view.stride);
    }
    if let Some(size @ 17..) = view.content_type(cx.module).filter(|_| kind.is_typed()).map(|ty| cx.size_of(ty)) {
        fail!(cx, field(cx, view, 1), ELEMENT_SIZE, "an element of {} has {size} bytes; the limit is 16", name());
    }
}
