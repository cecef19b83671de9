//! The operations whose result depends on their arguments alone.

use crate::number::Kind;
use crate::thread::Scalars;
use dxlens_spec::opcode::Op as Dx;
use smallvec::SmallVec;

const WORD: Kind = Kind::int(32);

/// `kind` is the type of the first argument.
pub fn evaluate(op: Dx, kind: Kind, result: Kind, args: &[u64]) -> Option<Scalars> {
    let arg = |position: usize| args.get(position).copied().unwrap_or(0);
    let (a, b) = (arg(0), arg(1));
    let words = |first: u64, second: u64| Some(SmallVec::from([WORD.cut(first), WORD.cut(second)]));
    match op {
        Dx::SplitDouble => words(a, a >> 32),
        Dx::UAddc => words(a.wrapping_add(b), a.wrapping_add(b) >> 32),
        Dx::USubb => words(a.wrapping_sub(b), (a < b).into()),
        Dx::UDiv => words(a.checked_div(b).unwrap_or(!0), a.checked_rem(b).unwrap_or(!0)),
        Dx::UMul => words(a.wrapping_mul(b) >> 32, a.wrapping_mul(b)),
        Dx::IMul => words((WORD.signed(a) * WORD.signed(b)) as u64 >> 32, a.wrapping_mul(b)),
        Dx::Unpack4x8 => Some((0..4).map(|byte| result.cut(byte_of(b, byte, a == 1) as u64)).collect()),
        _ => Some(SmallVec::from([result.cut(scalar(op, kind, args)?)])),
    }
}

fn byte_of(word: u64, byte: u32, signed: bool) -> i64 {
    let byte = (word >> (8 * byte)) as u8;
    if signed { (byte as i8).into() } else { byte.into() }
}

pub fn scalar(op: Dx, kind: Kind, args: &[u64]) -> Option<u64> {
    if kind.is_float { float(op, kind, args) } else { integer(op, kind, args) }
}

fn float(op: Dx, kind: Kind, args: &[u64]) -> Option<u64> {
    let real = |position: usize| kind.real(args.get(position).copied().unwrap_or(0));
    let (bits, x, y) = (*args.first()?, real(0), real(1));
    let half = |position: usize| args.get(position).map(|&bits| Kind::HALF.real(bits));
    let lanes = args.len() / 2;
    Some(kind.round(match op {
        Dx::FAbs => return Some(bits & !(1 << (kind.bits - 1))),
        Dx::IsNaN => return Some(x.is_nan().into()),
        Dx::IsInf => return Some(x.is_infinite().into()),
        Dx::IsFinite => return Some(x.is_finite().into()),
        Dx::IsNormal => return Some((x.is_normal() && (kind != Kind::HALF || x.abs() >= 2f64.powi(-14))).into()),
        Dx::LegacyF32ToF16 => return Some(half_toward_zero(x)),
        Dx::LegacyDoubleToFloat => return Some(Kind::FLOAT.round(x)),
        Dx::LegacyDoubleToSInt32 => return Some(x as i32 as u64),
        Dx::LegacyDoubleToUInt32 => return Some((x as u32).into()),
        Dx::BitcastF16toI16 | Dx::BitcastF32toI32 | Dx::BitcastF64toI64 => return Some(bits),
        Dx::Saturate if x > 0.0 => x.min(1.0),
        Dx::Saturate => 0.0,
        Dx::Cos => x.cos(),
        Dx::Sin => x.sin(),
        Dx::Tan => x.tan(),
        Dx::Acos => x.acos(),
        Dx::Asin => x.asin(),
        Dx::Atan => x.atan(),
        Dx::Hcos => x.cosh(),
        Dx::Hsin => x.sinh(),
        Dx::Htan => x.tanh(),
        Dx::Exp => x.exp2(),
        Dx::Frc => x - x.floor(),
        Dx::Log => x.log2(),
        Dx::Sqrt => x.sqrt(),
        Dx::Rsqrt => x.sqrt().recip(),
        Dx::RoundNe => x.round_ties_even(),
        Dx::RoundNi => x.floor(),
        Dx::RoundPi => x.ceil(),
        Dx::RoundZ => x.trunc(),
        Dx::FMax => x.max(y),
        Dx::FMin => x.min(y),
        Dx::FMad => x * y + real(2),
        Dx::Fma => x.mul_add(y, real(2)),
        Dx::Dot2 | Dx::Dot3 | Dx::Dot4 => (0..lanes).map(|lane| real(lane) * real(lanes + lane)).sum(),
        Dx::Dot2AddHalf => x + half(1)? * half(3)? + half(2)? * half(4)?,
        _ => return None,
    }))
}

/// Direct3D rounds toward zero when it packs a half.
fn half_toward_zero(value: f64) -> u64 {
    let nearest = Kind::HALF.round(value);
    nearest - u64::from(Kind::HALF.real(nearest).abs() > value.abs())
}

fn integer(op: Dx, kind: Kind, args: &[u64]) -> Option<u64> {
    let arg = |position: usize| args.get(position).copied().unwrap_or(0);
    let (a, b, c, spare) = (arg(0), arg(1), arg(2), 64 - kind.bits);
    let from_top = |value: u64| if value == 0 { u64::MAX } else { (value.leading_zeros() - spare).into() };
    let dot = |signed| (0..4).map(|byte| byte_of(b, byte, signed) * byte_of(c, byte, signed)).sum::<i64>();
    let (width, offset) = (a as u32 % kind.bits, b as u32 % kind.bits);
    Some(match op {
        Dx::Bfrev => a.reverse_bits() >> spare,
        Dx::Countbits => a.count_ones().into(),
        Dx::FirstbitLo if a == 0 => u64::MAX,
        Dx::FirstbitLo => a.trailing_zeros().into(),
        Dx::FirstbitSHi if kind.signed(a) < 0 => from_top(kind.cut(!a)),
        Dx::FirstbitHi | Dx::FirstbitSHi => from_top(a),
        Dx::IMax => kind.cut(kind.signed(a).max(kind.signed(b)) as u64),
        Dx::IMin => kind.cut(kind.signed(a).min(kind.signed(b)) as u64),
        Dx::UMax => a.max(b),
        Dx::UMin => a.min(b),
        Dx::IMad | Dx::UMad => a.wrapping_mul(b).wrapping_add(c),
        Dx::Ibfe | Dx::Ubfe if width == 0 => 0,
        Dx::Ibfe => Kind::int(width).signed((kind.signed(c) >> offset) as u64) as u64,
        Dx::Ubfe => Kind::int(width).cut(c >> offset),
        Dx::Bfi => {
            let mask = ((1 << width) - 1) << offset;
            c << offset & mask | arg(3) & !mask
        }
        Dx::Msad => {
            let bytes = (0..4).map(|byte| (byte_of(a, byte, false), byte_of(b, byte, false)));
            c.wrapping_add(bytes.filter(|pair| pair.0 != 0).map(|(reference, source)| reference.abs_diff(source)).sum())
        }
        Dx::Dot4AddI8Packed => a.wrapping_add_signed(dot(true)),
        Dx::Dot4AddU8Packed => a.wrapping_add_signed(dot(false)),
        Dx::MakeDouble => a | b << 32,
        Dx::LegacyF16ToF32 => Kind::FLOAT.round(Kind::HALF.real(a)),
        Dx::BitcastI16toF16 | Dx::BitcastI32toF32 | Dx::BitcastI64toF64 => a,
        Dx::CheckAccessFullyMapped => 1,
        _ => return None,
    })
}

/// `args` are the mode and four values of type `kind`.
pub fn pack(kind: Kind, args: &[u64]) -> u64 {
    let (low, high) = [(i64::MIN, i64::MAX), (0, 255), (-128, 127)][args[0] as usize % 3];
    args[1..].iter().rev().fold(0, |word, &value| word << 8 | kind.signed(value).clamp(low, high) as u64 & 255)
}
