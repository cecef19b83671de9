//! The limits of geometry, mesh, ray tracing and node shaders.

use dxlens_base::Rule;
use dxlens_dxil::metadata::{GeometryState, PropertyTag};
use dxlens_spec::{InputPrimitive, NodeIoFlags, NodeLaunchType, PrimitiveTopology, ShaderKind, SignatureKind};

use super::{Element, Entry, Field};
use crate::context::Context;
use crate::findings::At;

dxlens_base::rules! {
    NO_BODY = "Meta.EntryFunction", "An entry point has no body.",
        "Only a hull shader may pass its input through.", "Define the function.";
    GEOMETRY_VERTICES = "Sm.GSOutputVertexCountRange", "A geometry shader makes more than 1,024 vertices.",
        "Its output is buffered on the chip.", "Lower [maxvertexcount].";
    GEOMETRY_SCALARS = "Sm.GSTotalOutputVertexDataRange", "A geometry shader's output is too large.",
        "All its vertices together may hold 1,024 scalars.", "Lower [maxvertexcount], or use instances.";
    GEOMETRY_INSTANCES = "Sm.GSInstanceCountRange", "A geometry shader does not have 1 to 32 instances.",
        "The hardware runs no more for one primitive.", "Correct [instance].";
    GEOMETRY_INPUT = "Sm.GSValidInputPrimitive", "A geometry shader's input primitive is not known.",
        "It decides how many vertices the shader sees.", "Use point, line, triangle, lineadj or triangleadj.";
    GEOMETRY_OUTPUT = "Sm.GSValidOutputPrimitiveTopology", "A geometry shader has no stream of points or strips.",
        "It can make nothing else.", "Use a PointStream, LineStream or TriangleStream.";
    MESH_VERTICES = "Sm.MeshShaderMaxVertexCount", "A mesh shader makes more than 256 vertices.",
        "Its output is buffered on the chip.", "Use smaller meshlets.";
    MESH_PRIMITIVES = "Sm.MeshShaderMaxPrimitiveCount", "A mesh shader makes more than 256 primitives.",
        "Its output is buffered on the chip.", "Use smaller meshlets.";
    MESH_VERTEX_ROWS = "Sm.MeshVSigRowCount", "A mesh shader's vertices take more than 32 rows.",
        "The rasteriser has 32 registers.", "Pack or drop attributes.";
    MESH_PRIMITIVE_ROWS = "Sm.MeshPSigRowCount", "A mesh shader's primitives take more than 32 rows.",
        "The rasteriser has 32 registers.", "Pack or drop attributes.";
    MESH_ROWS = "Sm.MeshTotalSigRowCount", "A mesh shader's vertices and primitives together take more than 32 rows.",
        "They share the pixel shader's 32 input registers.", "Pack or drop attributes.";
    MESH_OUTPUT = "Sm.MeshShaderOutputSize", "A mesh shader's output takes more than 32 KiB.",
        "Each scalar takes 4 bytes, and counts are rounded up to 32.", "Use smaller meshlets or fewer attributes.";
    MESH_INPUT_OUTPUT = "Sm.MeshShaderInOutSize", "A mesh shader's payload and output take more than 47 KiB.",
        "They share one memory.", "Shrink the payload or the output.";
    RAY_SIZE = "Sm.RayShaderPayloadSize", "A payload or attribute struct is larger than its shader declares.",
        "The runtime reserves only the declared size.", "Declare the size of the struct.";
    NODE_INPUTS = "Decl.MultipleNodeInputs", "A node has more than one input.",
        "One kind of record launches it.", "Merge the records into one struct.";
    NODE_INPUT_KIND = "Decl.NodeLaunchInputType", "A node's input does not fit its launch mode.",
        "The mode decides who shares a record: a dispatch, a group or a thread.", "Change the input or [NodeLaunch].";
    COMPUTE_NODE = "Meta.ComputeWithNode", "A compute shader has the properties of a node.",
        "An entry point has one stage.", "Make it a node shader, or remove the properties.";
}

pub(crate) fn check(cx: &Context, entry: &Entry) {
    if cx.module[entry.function].is_declaration() && entry.stage != ShaderKind::Hull {
        fail!(cx, entry.function, NO_BODY, "`{}` is only declared", cx.function_name(entry.function));
    } else if entry.is_node() {
        check_node(cx, entry);
    }
    match entry.stage {
        ShaderKind::Geometry => check_geometry(cx, entry),
        ShaderKind::Mesh => check_mesh(cx, entry),
        ShaderKind::Miss | ShaderKind::Callable => check_ray_data(cx, entry, 1),
        ShaderKind::AnyHit | ShaderKind::ClosestHit => check_ray_data(cx, entry, 2),
        _ => {}
    }
}

fn at_most(cx: &Context, at: At, rule: &'static Rule, what: &str, value: u64, limit: u64) {
    if value > limit {
        fail!(cx, at, rule, "there are {value} {what}; the limit is {limit}");
    }
}

fn check_geometry(cx: &Context, entry: &Entry) {
    let GeometryState { input_primitive, max_vertices, instance_count, .. } = entry.geometry;
    let at = |index| entry.field(cx, PropertyTag::Geometry, index);
    if input_primitive != InputPrimitive::Undefined && input_primitive.vertex_count().is_none() {
        fail!(cx, at(0), GEOMETRY_INPUT, "{input_primitive} is not a primitive");
    }
    at_most(cx, at(1), &GEOMETRY_VERTICES, "output vertices", max_vertices.into(), 1024);
    let scalars = entry.scalars(SignatureKind::Output).saturating_mul(max_vertices.into());
    at_most(cx, at(1), &GEOMETRY_SCALARS, "scalars in all vertices", scalars, 1024);
    match entry.geometry.active_topology() {
        PrimitiveTopology::PointList | PrimitiveTopology::LineStrip | PrimitiveTopology::TriangleStrip => {}
        other => fail!(
            cx,
            at(3),
            GEOMETRY_OUTPUT,
            "the active streams are {other}, not PointList, LineStrip or TriangleStrip"
        ),
    }
    if !(1..=32).contains(&instance_count) {
        fail!(cx, at(4), GEOMETRY_INSTANCES, "there are {instance_count} instances, outside 1 to 32");
    }
}

fn check_mesh(cx: &Context, entry: &Entry) {
    let at = |index| entry.field(cx, PropertyTag::Mesh, index);
    let outputs = [
        (SignatureKind::Output, entry.mesh.max_vertices, "vertices", &MESH_VERTICES, &MESH_VERTEX_ROWS),
        (SignatureKind::PatchConstant, entry.mesh.max_primitives, "primitives", &MESH_PRIMITIVES, &MESH_PRIMITIVE_ROWS),
    ];
    let (mut rows, mut bytes) = (0, 0u64);
    for (index, (kind, count, what, count_rule, rows_rule)) in outputs.into_iter().enumerate() {
        at_most(cx, at(1 + index), count_rule, what, count.into(), 256);
        let end = |element: &Element| u64::from((element.start_row as u32).wrapping_add(element.rows));
        if let Some(last) = entry.signature(kind).iter().max_by_key(|element| end(element)) {
            at_most(cx, entry.at(last.field(cx, Field::Row)), rows_rule, "rows", end(last), 32);
            rows += end(last);
        }
        bytes = bytes.saturating_add(entry.scalars(kind).saturating_mul(4 * u64::from(count).next_multiple_of(32)));
    }
    at_most(cx, entry.at(entry.span), &MESH_ROWS, "rows for vertices and primitives", rows, 32);
    at_most(cx, at(1), &MESH_OUTPUT, "bytes of output", bytes, 32 * 1024);
    let bytes = bytes.saturating_add(entry.payload_size.into());
    at_most(cx, at(4), &MESH_INPUT_OUTPUT, "bytes of payload and output", bytes, 47 * 1024);
}

fn check_ray_data(cx: &Context, entry: &Entry, count: usize) {
    let declared = [(PropertyTag::PayloadSize, entry.payload_size), (PropertyTag::AttributeSize, entry.attribute_size)];
    for (argument, (tag, declared)) in cx.module[entry.function].body.arguments.iter().zip(declared).take(count) {
        let ty = cx.module[argument.ty].pointee().unwrap_or(argument.ty);
        let size = cx.size_of(ty);
        if size > declared.into() {
            let at = entry.at(entry.span_of(tag));
            fail!(cx, at, RAY_SIZE, "`{}` has {size} bytes, but {declared} are declared", cx.type_name(ty));
        }
    }
}

fn check_node(cx: &Context, entry: &Entry) {
    let (name, launch, inputs) = (cx.function_name(entry.function), entry.work.launch, &entry.work.inputs);
    if entry.stage == ShaderKind::Compute {
        fail!(cx, entry.function, COMPUTE_NODE, "the compute shader `{name}` has the launch mode {launch}");
    }
    if inputs.len() > 1 {
        fail!(cx, entry.field(cx, PropertyTag::NodeInputs, 1), NODE_INPUTS, "`{name}` has {} inputs", inputs.len());
    }
    let (thread, group) = (NodeIoFlags::ThreadRecord, NodeIoFlags::GroupRecord);
    let (shared_by, record) = match launch {
        NodeLaunchType::Broadcasting => (Some(thread | group), "DispatchNodeInputRecord"),
        NodeLaunchType::Coalescing => (Some(group), "GroupNodeInputRecords"),
        NodeLaunchType::Thread => (Some(thread), "ThreadNodeInputRecord"),
        _ => (None, "no record"),
    };
    for (index, input) in inputs.iter().enumerate() {
        let is_empty = input.flags.contains(NodeIoFlags::Input | NodeIoFlags::EmptyRecord);
        if !is_empty && Some(NodeIoFlags(input.flags.0 & (thread | group).0)) != shared_by {
            let at = entry.field(cx, PropertyTag::NodeInputs, index);
            fail!(
                cx,
                at,
                NODE_INPUT_KIND,
                "{launch} launch takes {record}, but the input of `{name}` is {}",
                input.flags
            );
        }
    }
}
