use dxlens_reflect::SignatureElement;
use dxlens_reflect::signature::mask_letters;
use dxlens_spec::{InterpolationMode, ShaderKind};

use crate::{joined, run};

/// `NAME0=register.mask` for each row.
fn rows(elements: &[SignatureElement]) -> String {
    let row = |element: &SignatureElement, (index, register): (u32, Option<u32>)| {
        format!(
            "{}{index}={}.{}",
            element.name,
            register.map_or("-".to_owned(), |register| register.to_string()),
            mask_letters(element.mask())
        )
    };
    joined(elements.iter().flat_map(|element| element.row_entries().map(move |entry| row(element, entry))))
}

#[track_caller]
fn signatures(flags: &str, text: &str) -> [String; 3] {
    let run = run(flags, text).clean();
    let signatures = &run.analysis.interface.entry().unwrap().signatures;
    [&signatures.input, &signatures.output, &signatures.patch_constant].map(|elements| rows(elements))
}

#[test]
fn parameters_are_flattened_and_packed() {
    let text = "struct Pair { float x; float2 y; };
        void main(Pair pairs[2] : P3, nointerpolation float k : K, uint cover : sv_coverage, out float4 c[2] : SV_Target1, out float d : SV_Depth) {}";
    assert_eq!(
        signatures("-T ps_6_0", text),
        ["P3=0.x P5=1.x P4=0.yz P6=1.yz K0=2.x", "SV_Target1=1.xyzw SV_Target2=2.xyzw SV_Depth0=-.x", ""]
    );
}

#[test]
fn the_packing_strategy_is_a_flag() {
    let text = "void main(out float2 a : A, out float3 b : B, out float c : C, out float2 d : D) {}";
    assert_eq!(signatures("-T vs_6_0", text)[1], "A0=0.xy B0=1.xyz C0=0.z D0=2.xy");
    assert_eq!(signatures("-T vs_6_0 -pack-optimized", text)[1], "A0=1.xy B0=0.xyz C0=0.w D0=1.zw");
}

#[test]
fn patches_streams_and_mesh_arrays_go_to_their_signatures() {
    let vertex = "struct V { float4 p : SV_Position; };";
    let hull = "struct F { float e[2] : SV_TessFactor; }; F factors(InputPatch<V, 2> v, uint id : SV_PrimitiveID) { return (F)0; }
        [domain(\"isoline\")] [partitioning(\"integer\")] [outputtopology(\"line\")] [outputcontrolpoints(2)] [patchconstantfunc(\"factors\")]
        float main(InputPatch<V, 2> v, uint i : SV_OutputControlPointID) : K { return 0; }";
    let geometry = "[maxvertexcount(1)] void main(line V v[2], uint id : SV_PrimitiveID, inout PointStream<V> a) {}";
    let mesh = "struct P { uint k : K; }; [numthreads(1, 1, 1)] [outputtopology(\"line\")]
        void main(out vertices V v[2], out primitives P p[1], out indices uint2 i[1]) {}";
    let position = "SV_Position0=0.xyzw";
    for (flags, text, expected) in [
        ("-T hs_6_0", hull, [position, "K0=0.x", "SV_TessFactor0=0.w SV_TessFactor1=1.w"]),
        ("-T gs_6_0", geometry, ["SV_Position0=0.xyzw SV_PrimitiveID0=-.x", position, ""]),
        ("-T ms_6_5", mesh, ["", position, "K0=0.x"]),
    ] {
        let text = format!("{vertex} {text}");
        assert_eq!(signatures(flags, &text), expected);
        assert_eq!(signatures("", &text), expected, "the stage can be told from the source");
    }
}

#[test]
fn interpolation_follows_modifiers_and_types() {
    use InterpolationMode as Mode;
    let text =
        "struct S { float a : A; sample float b : B; }; void main(centroid S s, int i : I, float4 p : SV_Position) {}";
    let run = run("-T ps_6_0", text).clean();
    let modes: Vec<Mode> =
        run.analysis.interface.entries[0].signatures.input.iter().map(|element| element.interpolation).collect();
    assert_eq!(modes, [Mode::LinearCentroid, Mode::LinearSample, Mode::Constant, Mode::LinearNoperspective]);
}

#[test]
fn a_misplaced_semantic_is_told_where_it_belongs() {
    let message = |flags, text| run(flags, text).errors()[0].message.clone();
    let vertex_id = message("-T ps_6_0", "void main(uint i : SV_VertexID) {}");
    assert_eq!(vertex_id, "SV_VertexID cannot be a pixel shader input; it is allowed as vertex shader input (VSIn)");
    assert!(message("-T ps_6_0", "void main(uint i : SV_ViewID) {}").ends_with("needs shader model 6.1, not 6.0"));
}

#[test]
fn entry_points_are_found_with_their_stages() {
    let text = "struct V { float4 p : SV_Position; }; V helper(V v) { return v; } float plain(float x) { return x; }
        V Transform(float3 p : POSITION) { return helper((V)0); }
        float4 Shade(V v) : SV_Target { return 0; }
        [numthreads(8, 8, 1)] void Blur() {}
        [shader(\"miss\")] void Sky(inout V v) {}";
    let analysis = run("", text).clean().analysis;
    let found: Vec<_> = analysis.entry_points.iter().map(|entry| (entry.name.as_str(), entry.stage)).collect();
    use ShaderKind as Stage;
    assert_eq!(
        found,
        [("Transform", Stage::Vertex), ("Shade", Stage::Pixel), ("Blur", Stage::Compute), ("Sky", Stage::Miss)]
    );
    assert_eq!((analysis.entry.as_deref(), analysis.profile_is_inferred), (Some("Transform"), true));
}
