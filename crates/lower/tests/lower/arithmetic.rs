//! Integer operations at every width, and float intrinsics, agree with Rust's own: when run, and when folded.

use crate::{lowered, run, shader};

/// An operation on `%a` and `%b` of type `T`, and what it gives for them read as unsigned and as signed.
type Case = (&'static str, fn(Operands) -> Option<i128>);

#[derive(Clone, Copy)]
struct Operands {
    bits: u32,
    a: i128,
    b: i128,
    x: i128,
    y: i128,
}

impl Operands {
    fn saturate(self, value: i128) -> Option<i128> {
        Some(value.clamp(-1 << (self.bits - 1), (1 << (self.bits - 1)) - 1))
    }
}

const CASES: &[Case] = &[
    ("add T %a, %b", |o| Some(o.a + o.b)),
    ("sub T %a, %b", |o| Some(o.a - o.b)),
    ("mul T %a, %b", |o| Some(o.x * o.y)),
    ("udiv T %a, %b", |o| o.a.checked_div(o.b)),
    ("urem T %a, %b", |o| o.a.checked_rem(o.b)),
    ("sdiv T %a, %b", |o| o.x.checked_div(o.y)),
    ("srem T %a, %b", |o| o.x.checked_rem(o.y)),
    ("shl T %a, 2", |o| Some(o.a << 2)),
    ("lshr T %a, 2", |o| Some(o.a >> 2)),
    ("ashr T %a, 2", |o| Some(o.x >> 2)),
    ("select i1 %less, T %a, T %b", |o| Some(o.x.min(o.y))),
    ("call T @llvm.abs(T %a, i1 false)", |o| Some(o.x.abs())),
    ("call T @llvm.smax(T %a, T %b)", |o| Some(o.x.max(o.y))),
    ("call T @llvm.umin(T %a, T %b)", |o| Some(o.a.min(o.b))),
    ("call T @llvm.ctpop(T %a)", |o| Some(o.a.count_ones().into())),
    ("call T @llvm.ctlz(T %a, i1 false)", |o| Some((o.a.leading_zeros() + o.bits - 128).into())),
    ("call T @llvm.cttz(T %a, i1 false)", |o| Some(o.a.trailing_zeros().min(o.bits).into())),
    ("call T @llvm.bitreverse(T %a)", |o| Some(o.a.reverse_bits() >> (128 - o.bits))),
    ("call T @llvm.fshl(T %a, T %b, T %b)", |o| Some((o.a << o.bits | o.b) << (o.b % i128::from(o.bits)) >> o.bits)),
    ("call T @llvm.fshr(T %a, T %b, T %b)", |o| Some((o.a << o.bits | o.b) >> (o.b % i128::from(o.bits)))),
    ("call T @llvm.uadd.sat(T %a, T %b)", |o| Some((o.a + o.b).min((1 << o.bits) - 1))),
    ("call T @llvm.usub.sat(T %a, T %b)", |o| Some((o.a - o.b).max(0))),
    ("call T @llvm.sadd.sat(T %a, T %b)", |o| o.saturate(o.x + o.y)),
    ("call T @llvm.ssub.sat(T %a, T %b)", |o| o.saturate(o.x - o.y)),
    ("call T @llvm.scmp(T %a, T %b)", |o| Some(o.x.cmp(&o.y) as i128)),
    ("call T @llvm.ucmp(T %a, T %b)", |o| Some(o.a.cmp(&o.b) as i128)),
];

/// A shader that stores each case's result as an `i64`. `inputs` defines the two `i64` operands.
fn all_cases(bits: u32, inputs: &str) -> String {
    let (narrow, widen) = if bits == 64 { ("bitcast", "bitcast") } else { ("trunc", "zext") };
    let mut body =
        format!("{inputs}\n%a = {narrow} i64 %in0 to T\n%b = {narrow} i64 %in1 to T\n%less = icmp slt T %a, %b\n");
    for (n, (code, _)) in CASES.iter().enumerate() {
        body += &format!("%r{n} = {code}\n%w{n} = {widen} T %r{n} to i64\n");
        body += &format!("%p{n} = getelementptr i64, ptr %buffer, i32 {n}\nstore i64 %w{n}, ptr %p{n}\n");
    }
    shader("", &body.replace('T', &format!("i{bits}")))
}

#[test]
fn integers_of_every_width_compute_as_llvm_defines() {
    let loads =
        "%in0 = load i64, ptr %buffer\n%second = getelementptr i64, ptr %buffer, i32 1\n%in1 = load i64, ptr %second";
    for bits in [3, 8, 16, 24, 32, 33, 64] {
        let (mask, top) = ((1i128 << bits) - 1, 1i128 << (bits - 1));
        let computed = lowered(&all_cases(bits, loads));
        for (a, b) in
            [(0, 0), (1, mask), (top, 1), (top - 1, top - 1), (top, top + 1), (0x5A3C_96E1_7B2D_48F0 & mask, 5)]
        {
            let operands = Operands { bits, a, b, x: (a ^ top) - top, y: (b ^ top) - top };
            let mut input = [a as u64, b as u64].map(u64::to_le_bytes).concat();
            input.resize(8 * CASES.len(), 0);
            let folded =
                lowered(&all_cases(bits, &format!("%in0 = freeze i64 {}\n%in1 = freeze i64 {}", a as i64, b as i64)));
            for output in [run(&computed, input.clone()), run(&folded, input)] {
                for ((code, expected), result) in CASES.iter().zip(output.chunks(8)) {
                    let result = i128::from(u64::from_le_bytes(result.try_into().unwrap()));
                    assert_eq!(
                        expected(operands).map_or(result, |it| it & mask),
                        result,
                        "{code}: i{bits} {a:#x}, {b:#x}"
                    );
                }
            }
        }
    }
}

/// Lowers `code`, which computes the float `%r` from the floats `%x` and `%y`.
fn float_function(code: &str) -> impl Fn(f32, f32) -> f32 + use<> {
    let loads =
        "%x = load float, ptr %buffer\n%second = getelementptr float, ptr %buffer, i32 1\n%y = load float, ptr %second";
    let module = lowered(&shader("", &format!("{loads}\n{code}\nstore float %r, ptr %buffer")));
    move |x, y| f32::from_le_bytes(run(&module, [x, y].map(f32::to_le_bytes).concat())[..4].try_into().unwrap())
}

#[test]
fn float_intrinsics_are_close_to_their_definitions() {
    type Definition = fn(f32, f32) -> f32;
    let cases: [(&str, Definition); 11] = [
        ("atan2(float %x, float %y)", f32::atan2),
        ("copysign(float %x, float %y)", f32::copysign),
        ("exp(float %x)", |x, _| x.exp()),
        ("exp10(float %x)", |x, _| 10f32.powf(x)),
        ("ldexp(float %x, i32 %n)", |x, y| x * 2f32.powi(y as i32)),
        ("powi(float %x, i32 %n)", |x, y| x.powi(y as i32)),
        ("powi(float %x, i32 -3)", |x, _| x.powi(-3)),
        ("round(float %x)", |x, _| x.round()),
        ("dx.degrees(float %x)", |x, _| x.to_degrees()),
        ("dx.lerp(float %x, float %y, float 0.25)", |x, y| 0.75 * x + 0.25 * y),
        ("dx.step(float %x, float %y)", |x, y| u8::from(y >= x).into()),
    ];
    for (call, definition) in cases {
        let function = float_function(&format!("%n = fptosi float %y to i32\n%r = call float @llvm.{call}"));
        for (x, y) in [(2.5, 3.0), (-2.5, 3.0), (-0.75, -2.0), (1.25, -5.0), (0.25, 0.0), (-3.5, 0.0)] {
            let (result, expected) = (function(x, y), definition(x, y));
            assert!((result - expected).abs() <= 1e-5 * expected.abs(), "{call} of {x}, {y}: {result}, not {expected}");
        }
    }
}

#[test]
fn each_class_of_floats_is_told_from_the_others() {
    let tiny = f32::from_bits(1);
    let by_class = [
        f32::from_bits(0x7F80_0001),
        f32::NAN,
        f32::NEG_INFINITY,
        -1.0,
        -tiny,
        -0.0,
        0.0,
        tiny,
        f32::MAX,
        f32::INFINITY,
    ];
    for mask in (0..10).map(|class| 1 << class).chain([3, 516, 504]) {
        let function = float_function(&format!(
            "%is = call i1 @llvm.is.fpclass(float %x, i32 {mask})\n%r = uitofp i1 %is to float"
        ));
        for (class, value) in by_class.into_iter().enumerate() {
            assert_eq!(function(value, 0.0) == 1.0, mask >> class & 1 != 0, "mask {mask}, class {class}");
        }
    }
}
