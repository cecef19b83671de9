//! The comments that come from a container's parts.

use dxlens_base::{Sink, Span};
use dxlens_container::psv::{Psv, RuntimeInfo};
use dxlens_container::signature::{Row, Signature};
use dxlens_container::{Container, DebugName, FeatureInfo, FourCc, ShaderHash};
use dxlens_spec::{
    FeatureFlags, InputPrimitive, MeshOutputTopology, PrimitiveTopology, ShaderKind, TessellatorDomain,
    TessellatorOutputPrimitive,
};

use super::{hex, left, right, right_number};

/// Feature flags from this bit on are optional.
const FIRST_OPTIONAL_FEATURE: u64 = 1 << 40;

/// The system values from 0 on, from 23 on and from 64 on.
const SYSTEM_VALUES: [(u32, &str); 3] = [
    (
        0,
        "NONE POS CLIPDST CULLDST RTINDEX VPINDEX VERTID PRIMID INSTID FFACE SAMPLE QUADEDGE QUADINT TRIEDGE TRIINT LINEDET LINEDEN",
    ),
    (23, "BARYCEN SHDINGRATE CULLPRIM"),
    (64, "TARGET DEPTH COVERAGE DEPTHGE DEPTHLE STENCILREF INNERCOV"),
];
const PRIMITIVE_ID: u32 = 7;
const FORMATS: &str = "unknown uint int float uint16 int16 fp16 uint64 int64 double";

/// What stands for the register of these outputs.
const SPECIAL_REGISTERS: [(&str, &str); 5] = [
    ("SV_Depth", "   oDepth"),
    ("SV_DepthGreaterEqual", " oDepthGE"),
    ("SV_DepthLessEqual", " oDepthLE"),
    ("SV_Coverage", "    oMask"),
    ("SV_StencilRef", "    oStencilRef"),
];

pub fn describe(container: &Container, out: &mut Sink<Span>) {
    let data = |name| container.part(name).map(|part| part.data);
    if let Some(Ok(FeatureInfo(flags @ 1..))) = data(FourCc::SFI0).map(FeatureInfo::read) {
        features(
            FeatureFlags(flags % FIRST_OPTIONAL_FEATURE),
            ";\n; Note: shader requires additional functionality:",
            out,
        );
        if flags >= FIRST_OPTIONAL_FEATURE {
            features(
                FeatureFlags(flags & !(FIRST_OPTIONAL_FEATURE - 1)),
                "; Note: shader has optional feature flags set:",
                out,
            );
        }
    }
    for (name, title) in [(FourCc::ISG1, "Input"), (FourCc::OSG1, "Output"), (FourCc::PSG1, "Patch Constant")] {
        if let Some(Ok(rows)) = data(name).map(|data| Signature::read(data, name)) {
            signature(title, &rows.rows, name == FourCc::ISG1, out);
        }
    }
    match data(FourCc::ILDN).map(DebugName::read) {
        Some(Ok(DebugName { name, .. })) if !name.is_empty() => writeln!(out, "; shader debug name: {name}"),
        Some(Err(_)) => out.push_str("; shader debug name present; corruption detected\n"),
        _ => {}
    }
    if let Some(Ok(hash)) = data(FourCc::HASH).map(ShaderHash::read) {
        let remark = if hash.includes_source { " (includes source)" } else { "" };
        writeln!(out, "; shader hash: {}{remark}", hex(hash.digest));
    }
    if let Some(Ok(psv)) = data(FourCc::PSV0).map(|data| Psv::read(data, container.shader_kind())) {
        runtime_info(&psv, out);
    }
}

fn features(flags: FeatureFlags, title: &str, out: &mut Sink<Span>) {
    writeln!(out, "{title}");
    flags.names().for_each(|name| writeln!(out, ";       {}", name.label));
    out.push_str(";\n");
}

fn signature(title: &str, rows: &[(String, Row)], is_input: bool, out: &mut Sink<Span>) {
    write!(out, ";\n; {title} signature:\n;\n");
    out.push_str(
        "; Name                 Index   Mask Register SysValue  Format   Used\n\
         ; -------------------- ----- ------ -------- -------- ------- ------\n",
    );
    let has_streams = rows.iter().any(|(_, row)| row.stream != 0);
    for (name, row) in rows {
        out.push_str("; ");
        if has_streams {
            write!(out, "m{}:", row.stream);
        }
        left(out, name, if has_streams { 17 } else { 20 });
        signature_row(name, row, if is_input { row.exclusive_mask } else { !row.exclusive_mask & 0xFF }, out);
    }
    out.push_str(if rows.is_empty() { "; no parameters\n" } else { ";\n" });
}

fn signature_row(name: &str, row: &Row, used: u32, out: &mut Sink<Span>) {
    let word = |words: &'static str, index: u32| words.split_ascii_whitespace().nth(index as usize);
    let system_value = SYSTEM_VALUES
        .iter()
        .rfind(|run| run.0 <= row.system_value)
        .and_then(|&(first, words)| word(words, row.system_value - first));
    let (system_value, format) =
        (system_value.unwrap_or("NONE"), word(FORMATS, row.component_type).unwrap_or("unknown"));
    out.push(' ');
    right_number(out, row.index, 5);
    out.push_str("   ");
    if row.register == u32::MAX {
        let special = SPECIAL_REGISTERS.iter().find(|special| special.0.eq_ignore_ascii_case(name));
        let other = if row.system_value == PRIMITIVE_ID { "   primID" } else { "  special" };
        out.text().extend([" N/A", special.map_or(other, |special| special.1)]);
    } else {
        columns(row.mask, out);
        out.push(' ');
        right_number(out, row.register, 8);
    }
    right(out, system_value, 9);
    right(out, format, 8);
    out.push_str("   ");
    match (row.register, used) {
        (u32::MAX, 0) => out.push_str("  NO"),
        (u32::MAX, _) => out.push_str(" YES"),
        _ => columns(used, out),
    }
    out.push('\n');
}

fn columns(mask: u32, out: &mut Sink<Span>) {
    for (bit, letter) in ['x', 'y', 'z', 'w'].into_iter().enumerate() {
        out.push(if mask >> bit & 1 != 0 { letter } else { ' ' });
    }
}

/// A line of `label` and a number.
fn count(label: &str, number: u32, out: &mut Sink<Span>) {
    out.push_str(label);
    out.integer(number);
    out.push('\n');
}

fn runtime_info(psv: &Psv, out: &mut Sink<Span>) {
    let info = &psv.info;
    out.push_str(";\n; Pipeline Runtime Information: \n;\n;PSVRuntimeInfo:\n");
    stage_info(info, psv.version, out);
    if info.min_wave_lanes == info.max_wave_lanes {
        count("; WaveSize=", info.min_wave_lanes, out);
    } else {
        count("; MinimumExpectedWaveLaneCount: ", info.min_wave_lanes, out);
        count("; MaximumExpectedWaveLaneCount: ", info.max_wave_lanes, out);
    }
    if psv.version >= 1 {
        writeln!(out, "; UsesViewID: {}", info.uses_view_id != 0);
        for (name, elements) in ["Input", "Output", "PatchConstOrPrim"].iter().zip(&psv.elements) {
            out.text().extend(["; Sig", name]);
            count("Elements: ", elements.len() as u32, out);
        }
        count("; SigInputVectors: ", info.input_vectors, out);
        for (stream, vectors) in info.output_vectors.iter().enumerate() {
            out.push_str("; SigOutputVectors[");
            out.integer(stream);
            count("]: ", (*vectors).into(), out);
        }
    }
    if psv.version >= 3 {
        writeln!(out, "; EntryFunctionName: {}", psv.entry_name);
    }
    out.push_str(";\n");
}

fn stage_info(info: &RuntimeInfo, version: u32, out: &mut Sink<Span>) {
    let stage = ShaderKind(info.stage);
    if stage.prefix().is_none() || stage == ShaderKind::Library {
        return;
    }
    writeln!(out, "; {stage} Shader");
    for (key, value) in settings(info, version) {
        writeln!(out, "; {key}={value}");
    }
    if stage.has_threads() && version >= 2 {
        writeln!(out, "; NumThreads=({},{},{})", info.threads_x, info.threads_y, info.threads_z);
    }
    if stage.has_threads() && version >= 4 {
        writeln!(out, "; NumBytesGroupSharedMemory: {}", info.group_shared_memory);
    }
}

fn settings(info: &RuntimeInfo, version: u32) -> Vec<(&'static str, String)> {
    let flag = |value: u32| value.min(1).to_string();
    let word = |label: Option<&str>| label.filter(|&label| label != "undefined").unwrap_or("invalid").to_owned();
    let position = ("OutputPositionPresent", flag(info.output_position_present));
    let input_points = ("InputControlPointCount", info.input_control_points.to_string());
    match ShaderKind(info.stage) {
        ShaderKind::Vertex => vec![position],
        ShaderKind::Domain => vec![input_points, position],
        ShaderKind::Pixel => {
            vec![("DepthOutput", flag(info.depth_output)), ("SampleFrequency", flag(info.sample_frequency))]
        }
        ShaderKind::Hull => vec![
            input_points,
            ("OutputControlPointCount", info.output_control_points.to_string()),
            ("Domain", word(TessellatorDomain(info.tessellator_domain).label())),
            ("OutputPrimitive", word(TessellatorOutputPrimitive(info.tessellator_output_primitive).label())),
        ],
        ShaderKind::Geometry => {
            let primitive = InputPrimitive(info.input_primitive);
            let patch = primitive.control_points().map(|points| format!("patch{points}"));
            let topology = match PrimitiveTopology(info.output_topology) {
                PrimitiveTopology::PointList => Some("point"),
                PrimitiveTopology::LineStrip => Some("line"),
                PrimitiveTopology::TriangleStrip => Some("triangle"),
                _ => None,
            };
            vec![
                ("InputPrimitive", word(patch.as_deref().or(primitive.label()))),
                ("OutputTopology", word(topology)),
                ("OutputStreamMask", info.output_stream_mask.to_string()),
                position,
            ]
        }
        ShaderKind::Mesh if version >= 1 => {
            let topology = MeshOutputTopology(info.mesh_output_topology).label().unwrap_or("invalid");
            vec![("MeshOutputTopology", topology.to_owned())]
        }
        _ => Vec::new(),
    }
}
