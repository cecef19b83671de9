use crate::reflect;
use dxlens_advice::diff;

const SHADER: &str = "cbuffer View : register(b0) { float2 size; float zoom; };
    Texture2D<float4> image : register(t0);
    float4 main(float2 uv : UV) : SV_Target { return image[uv * size] * zoom; }";

fn changes(from: &str, to: &str) -> Vec<String> {
    let [before, after] = [SHADER.to_string(), SHADER.replace(from, to)].map(|source| reflect("-T ps_6_0", &source));
    let side = |side: Option<String>| side.unwrap_or("nothing".into());
    diff(&before, &after)
        .into_iter()
        .map(|each| format!("{}: {} -> {}", each.path, side(each.before), side(each.after)))
        .collect()
}

#[test]
fn white_space_changes_nothing() {
    assert_eq!(changes(" ", "  "), [""; 0]);
}

#[test]
fn members_are_matched_by_name() {
    let expected = [
        "View.zoom: float, offset 8, size 4 -> float, offset 12, size 4",
        "View.time: nothing -> float, offset 8, size 4",
    ];
    assert_eq!(changes("float zoom", "float time; float zoom"), expected);
}

#[test]
fn bindings_and_signatures_are_compared() {
    assert_eq!(changes("t0", "t2"), ["image: t0, space0, Texture2D, f32 -> t2, space0, Texture2D, f32"]);
    let expected =
        ["input UV0: register 0, xy, f32, linear -> nothing", "input UV1: nothing -> register 0, xy, f32, linear"];
    assert_eq!(changes("UV", "UV1"), expected);
}
