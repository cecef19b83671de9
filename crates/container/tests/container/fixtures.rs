//! Containers of every kind of part, and what the tests do with them.

use dxlens_base::{Diagnostics, Links, Span};
use dxlens_container::psv::{self, Packing, Psv, RuntimeInfo};
use dxlens_container::rdat::{self, Function, Library, NodeId, NodeIo, NodeShader, Subobject, SubobjectKind};
use dxlens_container::root_signature::{self, SamplersOffset};
use dxlens_container::signature::{self, Row, Signature};
use dxlens_container::yaml::{self, Dialect};
use dxlens_container::*;
use dxlens_reflect::{Location, RootSignature, SignatureElement, root};
use dxlens_spec::{ComponentType, RootVersion, SemanticKind, SigPoint, Version};

pub const ROOT: &str = "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), RootConstants(num32BitConstants = 4, b7), \
    CBV(b1, space = 2), DescriptorTable(SRV(t3, numDescriptors = 2), UAV(u0, numDescriptors = unbounded), \
    visibility = SHADER_VISIBILITY_PIXEL), StaticSampler(s5, mipLODBias = 0.1234567)";

pub fn root(text: &str, version: RootVersion) -> RootSignature {
    let mut diagnostics = Diagnostics::default();
    let options = root::ParseOptions { version, ..Default::default() };
    let parsed = root::parse(text, options, &|range| Span::new(range.start, range.end), &mut diagnostics);
    assert!(diagnostics.is_empty(), "{diagnostics:?}");
    parsed
}

pub fn rts0(text: &str) -> Vec<u8> {
    root_signature::write(&root(text, RootVersion::V1_1), SamplersOffset::End, &mut Links::default())
}

pub fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn container(parts: Vec<(FourCc, Vec<u8>)>) -> Vec<u8> {
    let mut writer = Writer::default();
    parts.into_iter().for_each(|(name, data)| writer.add(name, data));
    let mut bytes = writer.finish(&mut Links::default());
    sign(&mut bytes);
    bytes
}

pub fn element(name: &str, index: u32, row: u32, column: u32, columns: u32) -> SignatureElement {
    SignatureElement {
        name: name.into(),
        kind: SemanticKind::of(name),
        indices: vec![index],
        component_type: ComponentType::F32,
        rows: 1,
        columns,
        location: Some(Location { row, column }),
        ..Default::default()
    }
}

pub fn isg1(elements: &[SignatureElement], point: SigPoint, minor: u32) -> Vec<u8> {
    let options = signature::Options { point: Some(point), validator: Version::new(1, minor), ..Default::default() };
    signature::write(elements, options, &mut Links::default())
}

pub fn varyings() -> [SignatureElement; 3] {
    [element("TEXCOORD", 0, 1, 0, 2), element("sv_position", 0, 0, 0, 4), element("TEXCOORD", 1, 1, 2, 2)]
}

pub fn binding(resource_type: u32, register: u32) -> psv::Resource {
    psv::Resource { resource_type, lower_bound: register, upper_bound: register, ..Default::default() }
}

pub fn hull_psv() -> Psv {
    let element = |name: &str, indices: &[u32], start_row| psv::Element {
        name: name.into(),
        indices: indices.to_vec(),
        packing: Packing {
            start_row,
            columns: 2,
            allocated: true,
            component_type: 3,
            interpolation: 2,
            ..Default::default()
        },
    };
    let mut psv = Psv {
        version: 3,
        info: RuntimeInfo {
            stage: 3,
            input_control_points: 3,
            output_control_points: 4,
            tessellator_domain: 2,
            max_wave_lanes: u32::MAX,
            uses_view_id: 1,
            input_vectors: 2,
            output_vectors: [1, 0, 0, 0],
            patch_constant_vectors: 3,
            ..Default::default()
        },
        entry_name: "patches".into(),
        resources: vec![binding(psv::Resource::CBV, 1), binding(psv::Resource::UAV_RAW, 0)],
        elements: [
            vec![element("TEXCOORD", &[0], 1)],
            vec![element("COORD", &[1], 0)],
            vec![element("", &[0, 1, 2], 0)],
        ],
        ..Default::default()
    };
    psv.size_tables();
    psv.inputs_to_patch_constants[5] = 0x31;
    psv
}

pub fn shader() -> Vec<u8> {
    let bitcode: Vec<u8> = (0..120).map(|byte| byte * 2).collect();
    let program = Program::new(3, (6, 8), (1, 8), &bitcode).write();
    container(vec![
        (FourCc::SFI0, FeatureInfo(1 << 16).write()),
        (FourCc::ISG1, isg1(&varyings(), SigPoint::HSCPIn, 8)),
        (FourCc::OSG1, isg1(&varyings(), SigPoint::HSCPOut, 4)),
        (FourCc::PSV0, hull_psv().write()),
        (FourCc::RTS0, rts0(ROOT)),
        (FourCc::STAT, program.clone()),
        (FourCc::ILDN, DebugName { flags: 0, name: "é: 'a'.pdb".into() }.write()),
        (FourCc::HASH, ShaderHash::of(&bitcode, false).write()),
        (FourCc::DXIL, program),
    ])
}

pub fn library_model() -> Library {
    let id = |name: &str| NodeId { name: name.into(), index: 2 };
    let input = NodeIo {
        flags: 0x61,
        record_size: 12,
        record_alignment: 4,
        dispatch_grid: Some([4, 5, 2]),
        ..Default::default()
    };
    let output =
        NodeIo { flags: 6, output_id: id("next"), max_records: 8, allow_sparse_nodes: true, ..Default::default() };
    let node = NodeShader {
        launch: 1,
        is_program_entry: true,
        id: id("spread"),
        threads: [8, 4, 1],
        max_dispatch_grid: [9, 1, 1],
        local_root_arguments_index: Some(0),
        inputs: vec![input],
        outputs: vec![output],
        ..Default::default()
    };
    let function = |name: &str, kind| Function {
        name: format!("\x01?{name}@@YAXXZ"),
        unmangled_name: name.into(),
        resources: vec![0],
        kind,
        min_model: (6, 3),
        ..Default::default()
    };
    let subobjects = [
        SubobjectKind::StateObjectConfig { flags: 4 },
        SubobjectKind::GlobalRootSignature(rts0("SRV(t4)")),
        SubobjectKind::Association { subobject: "s1".into(), exports: vec!["miss".into(), "a,b".into()] },
        SubobjectKind::ShaderConfig { max_payload_size: 16, max_attribute_size: 8 },
        SubobjectKind::HitGroup {
            procedural: true,
            any_hit: String::new(),
            closest_hit: "hit".into(),
            intersection: "box".into(),
        },
        SubobjectKind::PipelineConfig1 { max_recursion_depth: 2, flags: 0x100 },
    ];
    Library {
        resources: vec![rdat::Resource {
            kind: 16,
            lower_bound: 4,
            upper_bound: 4,
            name: "scene".into(),
            ..Default::default()
        }],
        functions: vec![
            Function { payload_size: 16, dependencies: vec!["shade".into()], ..function("miss", 11) },
            Function { node: Some(node), ..function("spread", 15) },
        ],
        declarations: vec!["shade".into()],
        subobjects: subobjects
            .into_iter()
            .zip(0..)
            .map(|(kind, n)| Subobject { name: format!("s{n}"), kind })
            .collect(),
    }
}

pub fn source_info() -> SourceInfo {
    SourceInfo {
        sources: vec![Source { name: "sky.hlsl".into(), content: b"void main() {}".to_vec() }],
        arguments: vec![("T".into(), "lib_6_8".into()), ("Zs".into(), String::new())],
    }
}

pub fn library() -> Vec<u8> {
    container(vec![
        (FourCc::VERS, CompilerVersion { major: 1, minor: 8, commit: "12e4".into(), ..Default::default() }.write()),
        (FourCc::RDAT, library_model().write((1, 8), false)),
        (FourCc::SRCI, source_info().write()),
        (FourCc::DXIL, Program::new(6, (6, 8), (1, 8), b"BC\xC0\xDE").write()),
        (FourCc::PRIV, b"odd".to_vec()),
    ])
}

/// Shader model 4's reflection of `cbuffer Frame : register(b3) { struct { float3 tint; } light; }`, 16 bytes in.
pub fn rdef() -> Vec<u8> {
    let mut data = words(&[1, 60, 1, 28, 0xFFFF_0400, 0, 152]);
    data.extend(words(&[156, 0, 0, 0, 0, 3, 1, 0]));
    data.extend(words(&[156, 1, 84, 32, 0, 0]));
    data.extend(words(&[162, 16, 12, 2, 108, 0]));
    data.extend(words(&[5, 0x3_0001, 0x1_0000, 124]));
    data.extend(words(&[168, 136, 0]));
    data.extend(words(&[0x3_0001, 0x3_0001, 0, 0]));
    data.extend(b"fxc\0Frame\0light\0tint\0\xAB\xAB\xAB");
    data
}

pub fn fxc() -> Vec<u8> {
    let target = Row { component_type: 3, mask: 15, ..Default::default() };
    let mut outputs = Signature { rows: vec![("SV_Target".into(), target)] }.write(FourCc::OSGN);
    outputs.extend([0xAB; 2]);
    container(vec![
        (FourCc::RDEF, rdef()),
        (FourCc::OSGN, outputs),
        (FourCc::SHDR, words(&[0x40, 3, 0x0100_003E])),
        (FourCc::STAT, words(&[1, 0, 0, 1])),
        (FourCc(*b"X\0\xFF'"), vec![1, 2, 3, 4]),
    ])
}

pub fn all() -> [Vec<u8>; 3] {
    [shader(), library(), fxc()]
}

pub fn print(bytes: &[u8], dialect: Dialect) -> String {
    yaml::print(&FieldTree::new(bytes), dialect, false).text.text
}

pub fn try_build(text: &str) -> (Vec<u8>, Diagnostics) {
    let mut diagnostics = Diagnostics::default();
    (yaml::build(text, &mut Links::default(), &mut diagnostics), diagnostics)
}

pub fn build(text: &str) -> Vec<u8> {
    let (bytes, diagnostics) = try_build(text);
    assert!(diagnostics.is_empty(), "{diagnostics:?} in\n{text}");
    bytes
}

/// The value of the field at a path.
pub fn field(bytes: &[u8], path: &str) -> String {
    let tree = FieldTree::new(bytes);
    tree.describe(tree.find(path).unwrap_or_else(|| panic!("no {path}")))
}

/// The offset of the field at a path.
pub fn offset(bytes: &[u8], path: &str) -> usize {
    let tree = FieldTree::new(bytes);
    tree[tree.find(path).unwrap()].bits.byte_range().start
}

pub fn patched(bytes: &[u8], at: usize, value: u32) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
    bytes
}
