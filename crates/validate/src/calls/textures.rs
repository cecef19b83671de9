//! Sampling, gathering, loading and measuring textures.

use dxlens_base::Rule;
use dxlens_ir::{self as ir, InstId};
use dxlens_spec::opcode::Op;
use dxlens_spec::{ComponentType, ResourceClass, ResourceKind as Kind};
use rustc_hash::FxHashSet;

use super::Call;
use super::buffers::{check_readable, check_store};
use super::handles::{Handle, Handles};
use super::operations::check_derivative;
use crate::code::types::STRUCT_USER;
use crate::context::Context;
use crate::findings::At;

dxlens_base::rules! {
    SAMPLER = "Instr.SamplerModeForSample", "A sample or gather does not get a plain sampler.",
        "A comparison sampler returns test results, not texels.", "Use a SamplerState.";
    COMPARISON_SAMPLER = "Instr.SamplerModeForSampleC", "A comparing sample or gather does not get a comparison sampler.",
        "The sampler holds the comparison function.", "Use a SamplerComparisonState.";
    LOD_SAMPLER = "Instr.SamplerModeForLOD", "The level of detail is asked of the wrong kind of sampler.",
        "Comparison samplers can answer from shader model 6.8 on.", "Use a SamplerState.";
    SAMPLED_CLASS = "Instr.ResourceClassForSamplerGather", "Something other than an SRV is sampled.",
        "The filtering hardware reads SRVs only.", "Bind the texture as an SRV, or load its texels.";
    SAMPLED_TYPE = "Instr.SampleCompType", "A texture of this element type cannot be sampled.",
        "Filtering needs 16-bit or 32-bit floats; shader model 6.7 adds integers, except for comparisons.",
        "Declare float elements, or use Load.";
    SAMPLE_KIND = "Instr.ResourceKindForSample", "This kind of resource cannot be sampled.",
        "Buffers and multisampled textures are not filtered.", "Use Load.";
    COMPARE_KIND = "Instr.ResourceKindForSampleC", "This kind of resource cannot be sampled with a comparison.",
        "Depth textures are 1D, 2D or cubes.", "Use one of those, or compare in the shader.";
    GATHER_KIND = "Instr.ResourceKindForGather", "This kind of resource cannot be gathered from.",
        "A gather returns a 2 by 2 block.", "Use a 2D or cube texture, or an array of them.";
    LOD_KIND = "Instr.ResourceKindForCalcLOD", "This kind of resource has no level of detail.",
        "Only textures that can be sampled have mip levels.", "Use such a texture.";
    LOAD_KIND = "Instr.ResourceKindForTextureLoad", "TextureLoad cannot read this kind of resource.",
        "Buffers have their own operations, and cubes have no integer coordinates.", "Use a 2D array for a cube's faces.";
    STORE_KIND = "Instr.ResourceKindForTextureStore", "TextureStore cannot write this kind of resource.",
        "Buffers have their own operations, and cubes cannot be UAVs.", "Use a 1D, 2D or 3D texture, or an array.";
    DIMENSIONS_KIND = "Instr.ResourceKindForGetDim", "This kind of resource has no dimensions.",
        "Only textures and buffers have a size to ask for.", "Pass the size in a constant.";
    COORDINATE_MISSING = "Instr.ResourceCoordinateMiss", "A texture coordinate is undefined.",
        "The texel that is read would be arbitrary.", "Initialise every coordinate.";
    COORDINATE_EXTRA = "Instr.ResourceCoordinateTooMany", "There are more coordinates than the texture has.",
        "The call and the resource disagree about its shape.", "Pass undef for the rest.";
    OFFSET_MISSING = "Instr.ResourceOffsetMiss", "Only some of a texture's offsets are given.",
        "Offsets come as a whole or not at all.", "Pass 0 for the rest.";
    OFFSET_EXTRA = "Instr.ResourceOffsetTooMany", "There are more offsets than the texture takes.",
        "Array slices and cubes cannot be offset.", "Pass undef for the rest.";
    OFFSET_RANGE = "Instr.TextureOffset", "A texel offset is not a constant from -8 to 7.",
        "Before shader model 6.7 it is a four-bit field of the instruction.",
        "Unroll the loop that computes it, add it to the coordinates, or use shader model 6.7.";
    BIAS = "Instr.ImmBiasForSampleB", "A constant mip bias is out of range.",
        "The hardware takes -16 to 15.99.", "Clamp it.";
    UAV_OFFSET = "Instr.OffsetOnUAVLoad", "A load from a UAV has an offset.",
        "Only SRV loads take one.", "Add it to the coordinates.";
    UAV_MIP = "Instr.MipOnUAVLoad", "A load from a UAV names a mip level.",
        "A UAV is a view of one level.", "Pass undef.";
    SAMPLE_INDEX = "Instr.SampleIndexForLoad2DMS", "A load from a multisampled texture names no sample.",
        "Each texel has several.", "Pass the sample's index.";
    BUFFER_MIP = "Instr.MipLevelForGetDimension", "The size of a buffer is asked for a mip level.",
        "Buffers have no levels.", "Pass undef.";
    DIMENSION_USED = "Instr.UndefResultForGetDimension", "A dimension is read that the resource does not have.",
        "Its value is undefined.", "Read only the dimensions of this kind of resource.";
    RESULT_INDEX = "Instr.DxilStructUserOutOfBound", "A field is read that an operation's result does not have.",
        "The struct is declared larger than DXIL defines it.", "Declare %dx.types.Dimensions as four i32.";
}

/// Where the coordinates and the offsets start among the arguments of a sample or gather.
const COORDINATES: usize = 3;
const OFFSETS: usize = 7;

/// The coordinates, those of them that are not an array index, and the offsets of a kind of resource.
fn shape(kind: Kind) -> (usize, usize, usize) {
    match kind {
        Kind::Texture1D | Kind::TBuffer => (1, 1, 1),
        Kind::Texture1DArray => (2, 1, 1),
        Kind::Texture2D | Kind::Texture2DMS | Kind::FeedbackTexture2D => (2, 2, 2),
        Kind::Texture2DArray | Kind::Texture2DMSArray | Kind::FeedbackTexture2DArray => (3, 2, 2),
        Kind::Texture3D => (3, 3, 3),
        Kind::TextureCube => (3, 3, 0),
        Kind::TextureCubeArray => (4, 3, 0),
        Kind::TypedBuffer | Kind::RawBuffer => (1, 1, 0),
        Kind::StructuredBuffer => (2, 2, 0),
        _ => (0, 0, 0),
    }
}

fn can_be_sampled(kind: Kind) -> bool {
    kind.is_texture() && !kind.is_multisampled()
}

pub(crate) fn is_cube(kind: Kind) -> bool {
    matches!(kind, Kind::TextureCube | Kind::TextureCubeArray)
}

#[inline]
pub(super) fn check(cx: &Context, call: &Call, handles: &Handles) {
    match call.op {
        Op::Sample | Op::SampleBias | Op::SampleLevel | Op::SampleGrad => check_sample(cx, call, handles, false),
        Op::SampleCmp | Op::SampleCmpBias | Op::SampleCmpLevel | Op::SampleCmpLevelZero | Op::SampleCmpGrad => {
            check_sample(cx, call, handles, true);
        }
        Op::TextureGather | Op::TextureGatherCmp => check_gather(cx, call, handles),
        Op::CalculateLOD => check_level_of_detail(cx, call, handles),
        Op::TextureLoad => check_load(cx, call, handles.used(call, 1)),
        Op::TextureStore => {
            let texture = handles.used(call, 1);
            if check_store(cx, call, texture, 5, true) && (!texture.kind().is_texture() || is_cube(texture.kind())) {
                unfit(cx, call, &STORE_KIND, texture);
            }
        }
        Op::GetDimensions => check_dimensions(cx, call, handles.used(call, 1)),
        _ => {}
    }
}

/// Reports that an operation cannot work on a resource of this kind.
pub(super) fn unfit(cx: &Context, call: &Call, rule: &'static Rule, resource: Handle) {
    fail!(cx, call, rule, "{} cannot work on {resource}", call.name());
}

fn check_sampler(cx: &Context, call: &Call, sampler: Handle, compares: bool) {
    if sampler.compares() != Some(compares) {
        let (rule, kind) = if compares { (&COMPARISON_SAMPLER, "comparison") } else { (&SAMPLER, "plain") };
        fail!(cx, call, rule, "{} needs a {kind} sampler, but gets {sampler}", call.name());
    }
}

fn check_is_srv(cx: &Context, call: &Call, texture: Handle) -> bool {
    let is_srv = texture.class() == Some(ResourceClass::SRV);
    if !is_srv {
        fail!(cx, call, SAMPLED_CLASS, "{} needs an SRV, but gets {texture}", call.name());
    }
    is_srv
}

fn check_sample(cx: &Context, call: &Call, handles: &Handles, compares: bool) {
    let texture = handles.used(call, 1);
    check_sampler(cx, call, handles.used(call, 2), compares);
    let element = texture.element_type();
    let takes_integers = cx.model.at_least(6, 7) && !compares;
    let is_integer =
        matches!(element, ComponentType::I16 | ComponentType::U16 | ComponentType::I32 | ComponentType::U32);
    if !(element.is_float() && element.bits() <= 32 || is_integer && takes_integers) {
        fail!(cx, call, SAMPLED_TYPE, "{} cannot filter {element} elements in {}", call.name(), cx.model);
    }
    check_is_srv(cx, call, texture);
    if !can_be_sampled(texture.kind()) || (compares && texture.kind() == Kind::Texture3D) {
        unfit(cx, call, if compares { &COMPARE_KIND } else { &SAMPLE_KIND }, texture);
    }
    if can_be_sampled(texture.kind()) {
        check_coordinates(cx, call, texture, 4, shape(texture.kind()).0);
        check_offsets(cx, call, texture, OFFSETS);
    }
    if matches!(call.op, Op::SampleBias | Op::SampleCmpBias)
        && let Some(bias) = cx.module.float(call.argument(OFFSETS + 3 + usize::from(compares)))
        && !bias.is_nan()
        && !(-16.0..=15.99).contains(&(bias as f32))
    {
        fail!(cx, call, BIAS, "the bias is {}, outside -16 to 15.99", bias as f32);
    }
    if matches!(call.op, Op::Sample | Op::SampleCmp | Op::SampleBias | Op::SampleCmpBias) {
        check_derivative(cx, call);
    }
}

fn check_coordinates(cx: &Context, call: &Call, texture: Handle, slots: usize, count: usize) {
    let is_undef = |index| call.is_undef(COORDINATES + index);
    if let Some(index) = (0..count).find(|&index| is_undef(index)) {
        fail!(cx, call, COORDINATE_MISSING, "{texture} takes {count} coordinates, but coord{index} is undefined");
    }
    if let Some(index) = (count..slots).find(|&index| !is_undef(index)) {
        fail!(cx, call, COORDINATE_EXTRA, "{texture} takes {count} coordinates, but coord{index} is given");
    }
}

/// Checks which offsets are given, from `from` to `slots`. Returns whether there are any.
fn check_offset_count(cx: &Context, call: &Call, texture: Handle, first: usize, slots: std::ops::Range<usize>) -> bool {
    let (count, is_undef) = (shape(texture.kind()).2, |index| call.is_undef(first + index));
    if let Some(index) = (1..count).find(|&index| !is_undef(0) && is_undef(index)) {
        fail!(cx, call, OFFSET_MISSING, "{texture} takes {count} offsets, but offset{index} is undefined");
    }
    if let Some(index) = (count.max(slots.start)..slots.end).find(|&index| !is_undef(index)) {
        fail!(cx, call, OFFSET_EXTRA, "{texture} takes {count} offsets, but offset{index} is given");
    }
    !is_undef(0)
}

fn check_offsets(cx: &Context, call: &Call, texture: Handle, first: usize) {
    // DXC lets a cube have a first offset.
    if !check_offset_count(cx, call, texture, first, 1..3) || cx.model.at_least(6, 7) {
        return;
    }
    for index in (0..shape(texture.kind()).2.max(1)).filter(|index| !call.is_undef(first + index)) {
        match cx.module.signed_int(call.argument(first + index)) {
            Some(-8..=7) => {}
            Some(offset) => fail!(cx, call, OFFSET_RANGE, "offset{index} is {offset}, outside -8 to 7"),
            None => fail!(cx, call, OFFSET_RANGE, "offset{index} is not a constant, which {} needs", cx.model),
        }
    }
}

fn check_gather(cx: &Context, call: &Call, handles: &Handles) {
    let texture = handles.used(call, 1);
    check_sampler(cx, call, handles.used(call, 2), call.op == Op::TextureGatherCmp);
    if !check_is_srv(cx, call, texture) {
        return;
    }
    check_coordinates(cx, call, texture, 4, shape(texture.kind()).0);
    if matches!(texture.kind(), Kind::Texture2D | Kind::Texture2DArray) || is_cube(texture.kind()) {
        check_offset_count(cx, call, texture, OFFSETS, 0..2);
    } else {
        unfit(cx, call, &GATHER_KIND, texture);
    }
}

fn check_level_of_detail(cx: &Context, call: &Call, handles: &Handles) {
    let (texture, sampler) = (handles.used(call, 1), handles.used(call, 2));
    if sampler.compares().is_none_or(|compares| compares && !cx.model.at_least(6, 8)) {
        fail!(cx, call, LOD_SAMPLER, "CalculateLOD cannot take {sampler} as its sampler in {}", cx.model);
    }
    if check_is_srv(cx, call, texture) {
        check_coordinates(cx, call, texture, 3, shape(texture.kind()).1);
        if !can_be_sampled(texture.kind()) {
            unfit(cx, call, &LOD_KIND, texture);
        }
        check_derivative(cx, call);
    }
}

fn check_load(cx: &Context, call: &Call, texture: Handle) {
    const LEVEL: usize = 2;
    const LOAD_OFFSETS: usize = 6;
    let kind = texture.kind();
    check_readable(cx, call, texture);
    if texture.class() == Some(ResourceClass::UAV) {
        if let Some(index) = (0..3).find(|index| !call.is_undef(LOAD_OFFSETS + index)) {
            fail!(cx, call, UAV_OFFSET, "offset{index} is given for {texture}");
        }
        if !call.is_undef(LEVEL) && !kind.is_multisampled() {
            fail!(cx, call, UAV_MIP, "a mip level is given for {texture}");
        }
    }
    if !kind.is_texture() || is_cube(kind) {
        return unfit(cx, call, &LOAD_KIND, texture);
    }
    if kind.is_multisampled() && call.is_undef(LEVEL) {
        fail!(cx, call, SAMPLE_INDEX, "the sample index for {texture} is undefined");
    }
    check_offsets(cx, call, texture, LOAD_OFFSETS);
}

fn check_dimensions(cx: &Context, call: &Call, resource: Handle) {
    // A bit for each of x, y, z and w that has a value; w is the count of levels or samples.
    let defined: u32 = match resource.kind() {
        Kind::Texture1D => 0b1001,
        Kind::Texture1DArray | Kind::Texture2D | Kind::Texture2DMS | Kind::TextureCube => 0b1011,
        kind if kind.is_texture() => 0b1111,
        Kind::TypedBuffer | Kind::RawBuffer | Kind::StructuredBuffer | Kind::TBuffer => {
            if !call.is_undef(2) {
                fail!(cx, call, BUFFER_MIP, "a mip level is given for {resource}");
            }
            0b0001
        }
        _ => {
            unfit(cx, call, &DIMENSIONS_KIND, resource);
            0b1111
        }
    };
    let undefined = fields_read(cx, call) & !defined;
    if let Some(field) = ["x", "y", "z", "w", "status"].get(undefined.trailing_zeros() as usize) {
        fail!(cx, call, DIMENSION_USED, "{field} of the size is read, but {resource} has none");
    }
}

/// A bit for each field of a call's result that is read.
fn fields_read(cx: &Context, call: &Call) -> u32 {
    let (body, users) = (&cx.module[call.function].body, cx.users(call.function));
    let (mut fields, mut pending, mut seen) = (0, vec![call.inst], FxHashSet::<InstId>::default());
    while let Some(inst) = pending.pop() {
        for user in users.of(inst) {
            let at = At::Instruction(call.function, user);
            match (body[user].op, body.operands(user)) {
                (ir::Op::ExtractValue, &[_, ir::Value::Index(index @ 0..=4), ..]) => fields |= 1 << index,
                (ir::Op::ExtractValue, _) => fail!(cx, at, RESULT_INDEX, "GetDimensions returns only four fields"),
                (ir::Op::Phi, _) => pending.extend(seen.insert(user).then_some(user)),
                (op, _) => fail!(cx, at, STRUCT_USER, "{} takes the whole result of GetDimensions", op.keyword()),
            }
        }
    }
    fields
}
