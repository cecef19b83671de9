use crate::{reflect, rule_names};
use dxlens_advice::{Linkage, link};
use dxlens_base::Diagnostics;
use dxlens_reflect::Entry;
use dxlens_spec::{ShaderKind, TessellatorDomain};

fn vertex(outputs: &str) -> Entry {
    let source = format!("struct Out {{ {outputs} }}; Out main() {{ return (Out)0; }}");
    reflect("-T vs_6_5", &source).entries.remove(0)
}

fn pixel(inputs: &str) -> Entry {
    let source = format!("struct In {{ {inputs} }}; float4 main(In i) : SV_Target {{ return 0; }}");
    reflect("-T ps_6_5", &source).entries.remove(0)
}

fn linked(producer: &Entry, consumer: &Entry) -> (Linkage, Vec<&'static str>) {
    let mut diagnostics = Diagnostics::default();
    (link(producer, consumer, &mut diagnostics), rule_names(&diagnostics))
}

const OUTPUTS: &str = "float4 p : SV_Position; float3 n : NORMAL; float2 uv : TEXCOORD1;";

#[test]
fn each_kind_of_mismatch_has_its_rule() {
    let cases: [(&str, &[&str]); 7] = [
        (OUTPUTS, &[]),
        ("float4 p : sv_position; float2 n : normal; bool front : SV_IsFrontFace;", &[]),
        ("float3 n : NORMAL;", &["Link.Register"]),
        ("float4 p : SV_Position; float2 uv : TEXCOORD1; float3 n : NORMAL;", &["Link.Register"; 2]),
        ("float4 p : SV_Position; float3 n : NORMAL; float2 uv : TEXCOORD0;", &["Link.MissingOutput"]),
        ("float4 p : SV_Position; float4 n : NORMAL;", &["Link.Type"]),
        ("float4 p : SV_Position; int3 n : NORMAL;", &["Link.Type"]),
    ];
    for (inputs, rules) in cases {
        assert_eq!(linked(&vertex(OUTPUTS), &pixel(inputs)).1, rules, "{inputs}");
    }
}

#[test]
fn rows_pair_both_sides_and_list_unread_outputs() {
    let (linkage, _) = linked(&vertex(OUTPUTS), &pixel("float3 n : NORMAL;"));
    let names: Vec<_> = linkage.rows.iter().map(|row| (&*row.semantic, row.input.is_some())).collect();
    assert_eq!(names, [("NORMAL", true), ("SV_Position", false), ("TEXCOORD", false)]);
    let problem =
        "NORMAL0 is written to register 1.xyz by the vertex shader, but read from register 0.xyz by the pixel shader";
    assert_eq!(linkage.rows[0].problem.as_deref(), Some(problem));
}

#[test]
fn the_rasteriser_needs_a_position() {
    assert_eq!(linked(&vertex("float2 uv : UV;"), &pixel("float2 uv : UV;")).1, ["Link.MissingOutput"]);
}

#[test]
fn a_mesh_shader_links_by_semantic_and_must_write_the_primitive_id() {
    let mesh = Entry { stage: ShaderKind::Mesh, ..vertex(OUTPUTS) };
    assert_eq!(linked(&mesh, &pixel("float2 uv : TEXCOORD1;")).1, [""; 0]);
    assert_eq!(linked(&mesh, &pixel("uint id : SV_PrimitiveID;")).1, ["Link.MissingOutput"]);
}

#[test]
fn stages_must_be_neighbours_that_agree() {
    assert_eq!(linked(&pixel(OUTPUTS), &vertex(OUTPUTS)).1, ["Link.Stages"]);
    let stage = |stage, domain| Entry { stage, domain: Some(domain), ..Entry::default() };
    let (hull, domain) =
        (stage(ShaderKind::Hull, TessellatorDomain::Tri), stage(ShaderKind::Domain, TessellatorDomain::Quad));
    assert_eq!(linked(&hull, &domain).1, ["Link.Setting"]);
}
