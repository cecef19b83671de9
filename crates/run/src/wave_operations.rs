//! The operations that read other lanes.

use crate::Outcome;
use crate::instructions::binary;
use crate::math;
use crate::number::Kind;
use crate::thread::Scalars;
use dxlens_ir::BinaryOp;
use dxlens_spec::opcode::Op as Dx;
use smallvec::SmallVec;

/// An active lane, with the arguments that it passes after the opcode.
pub struct Lane {
    pub index: usize,
    pub args: Vec<u64>,
}

impl Lane {
    fn arg(&self, position: usize) -> u64 {
        self.args.get(position).copied().unwrap_or(0)
    }
}

pub fn result(op: Dx, kind: Kind, active: &[Lane], own: &Lane, wave_size: usize) -> Outcome<Scalars> {
    let values = || active.iter().map(|lane| lane.arg(0));
    let earlier = || active.iter().take_while(|lane| lane.index < own.index).map(|lane| lane.arg(0));
    let at = |index: usize| active.iter().find(|lane| lane.index == index).map_or(0, |lane| lane.arg(0));
    let ballot = |wanted: u64| {
        let mask = active.iter().filter(|lane| lane.arg(0) == wanted).fold(0u128, |mask, lane| mask | 1 << lane.index);
        Ok((0..4).map(|word| u64::from((mask >> (32 * word)) as u32)).collect())
    };
    let join = |a, b| combine(own.arg(1), own.arg(2) != 0, kind, a, b);
    let slope = |from: usize, step: usize| binary(BinaryOp::FSub, kind, at(from | step), at(from & !step));
    Ok(SmallVec::from([match op {
        Dx::WaveIsFirstLane => (own.index == active[0].index).into(),
        Dx::WaveGetLaneIndex => own.index as u64,
        Dx::WaveGetLaneCount => wave_size as u64,
        Dx::WaveAnyTrue => values().any(|value| value != 0).into(),
        Dx::WaveAllTrue => values().all(|value| value != 0).into(),
        Dx::WaveActiveAllEqual => values().all(|value| value == own.arg(0)).into(),
        Dx::WaveActiveBallot => return ballot(1),
        Dx::WaveMatch => return ballot(own.arg(0)),
        Dx::WaveReadLaneAt => at(own.arg(1) as usize),
        Dx::WaveReadLaneFirst => active[0].arg(0),
        Dx::WaveActiveOp => values().reduce(join).unwrap_or(0),
        Dx::WavePrefixOp => {
            earlier().fold(if kind.is_float { kind.round(own.arg(1) as f64) } else { own.arg(1) }, join)
        }
        Dx::WaveActiveBit => {
            let op = [BinaryOp::And, BinaryOp::Or, BinaryOp::Xor][own.arg(1) as usize % 3];
            values().reduce(|a, b| binary(op, kind, a, b)).unwrap_or(0)
        }
        Dx::WaveAllBitCount => values().filter(|&value| value != 0).count() as u64,
        Dx::WavePrefixBitCount => earlier().filter(|&value| value != 0).count() as u64,
        Dx::QuadReadLaneAt => at(own.index & !3 | own.arg(1) as usize & 3),
        Dx::QuadOp => at(own.index ^ (own.arg(1) as usize % 3 + 1)),
        Dx::DerivCoarseX => slope(own.index & !3, 1),
        Dx::DerivCoarseY => slope(own.index & !3, 2),
        Dx::DerivFineX => slope(own.index, 1),
        Dx::DerivFineY => slope(own.index, 2),
        _ => return Err(format!("the operation {} is not supported", op.name())),
    }]))
}

/// `how` counts through sum, product, minimum and maximum.
fn combine(how: u64, unsigned: bool, kind: Kind, a: u64, b: u64) -> u64 {
    let extreme = |[float, unsigned_op, signed_op]: [Dx; 3]| {
        let op = if kind.is_float { float } else { [signed_op, unsigned_op][usize::from(unsigned)] };
        math::scalar(op, kind, &[a, b]).unwrap_or(0)
    };
    match how {
        0 => binary(if kind.is_float { BinaryOp::FAdd } else { BinaryOp::Add }, kind, a, b),
        1 => binary(if kind.is_float { BinaryOp::FMul } else { BinaryOp::Mul }, kind, a, b),
        2 => extreme([Dx::FMin, Dx::UMin, Dx::IMin]),
        _ => extreme([Dx::FMax, Dx::UMax, Dx::IMax]),
    }
}
