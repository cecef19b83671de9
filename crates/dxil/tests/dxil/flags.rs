use dxlens_dxil::{Needs, ShaderFlags};
use dxlens_spec::ShaderKind;

use crate::*;

#[test]
fn derived_flags_are_those_that_dxc_states() {
    for fixture in ALL {
        let shader = parse(fixture.listing);
        assert_eq!(shader.analysis().flags.checked(), shader.metadata.flags.checked());
    }
}

/// What `@outer` needs in a library where it calls `@inner`, which runs `instruction`.
fn needs(validator: u32, instruction: &str) -> (Needs, Needs) {
    let shader = parse(&format!(
        "define void @inner() {{ {instruction} ret void }}
         define void @outer() {{ call void @inner() ret void }}
         declare float @dx.op.unary.f32(i32, float)
         declare void @dx.op.barrier(i32, i32)
         declare void @dx.op.barrierByMemoryType(i32, i32, i32)
         !dx.version = !{{!0}} !dx.valver = !{{!1}} !dx.shaderModel = !{{!2}} !dx.entryPoints = !{{!3}}
         !0 = !{{i32 1, i32 3}} !1 = !{{i32 1, i32 {validator}}} !2 = !{{!\"lib\", i32 6, i32 3}}
         !3 = !{{null, !\"\", null, null, null}}"
    ));
    let [inner, outer] =
        ["inner", "outer"].map(|name| shader.analysis().total[shader.module.find_function(name).unwrap()]);
    (inner, outer)
}

#[test]
fn callers_inherit_needs_from_validator_1_8_on() {
    let derivative = "call float @dx.op.unary.f32(i32 83, float 1.0)";
    let (inner, outer) = needs(8, derivative);
    assert_eq!((inner, inner.flags), (outer, ShaderFlags::UsesDerivatives));
    assert!(outer.allows(ShaderKind::Compute) && !outer.allows(ShaderKind::Vertex));
    let (inner, outer) = needs(7, derivative);
    assert!(inner.flags.is_empty() && !inner.allows(ShaderKind::Compute) && outer.allows(ShaderKind::Vertex));
}

#[test]
fn a_barrier_needs_what_its_flags_ask_for() {
    let cases = [
        ("barrier(i32 80, i32 2)", 0, true, true),
        ("barrier(i32 80, i32 9)", 0, false, true),
        ("barrierByMemoryType(i32 244, i32 15, i32 4)", 0, true, true),
        ("barrierByMemoryType(i32 244, i32 4, i32 0)", 8, false, false),
        ("barrierByMemoryType(i32 244, i32 1, i32 8)", 9, false, false),
    ];
    for (call, minor, in_pixel, in_compute) in cases {
        let (needs, _) = needs(9, &format!("call void @dx.op.{call}"));
        let found = (needs.minor, needs.allows(ShaderKind::Pixel), needs.allows(ShaderKind::Compute));
        assert_eq!(found, (minor, in_pixel, in_compute), "{call}");
    }
}

#[test]
fn dividing_doubles_needs_the_extensions() {
    assert_eq!(needs(9, "fadd double 1.0, 2.0").0.flags, ShaderFlags::Doubles);
    assert_eq!(needs(9, "fdiv double 1.0, 2.0").0.flags, ShaderFlags::Doubles | ShaderFlags::DoubleExtensions);
}
