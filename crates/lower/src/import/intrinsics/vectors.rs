//! Intrinsics that work across the lanes of vectors.

use super::*;

pub fn test_lanes(this: &mut Importer, call: &Call, join: BinaryOp) -> Option<Values> {
    let b = &mut this.b;
    let mut result = Value::Const(I1, (join == BinaryOp::And).into());
    for x in call.flat() {
        let zero = Value::zero(b.ty(x));
        let is_set = match b.ty(x) {
            I1 => x,
            Ty::Int(_) => b.compare(IntPredicate::Ne, x, zero),
            _ => b.compare_floats(FloatPredicate::Une, x, zero),
        };
        result = b.binary(join, result, is_set);
    }
    Some([result].into_iter().collect())
}

/// `lanes` holds one vector and then the other, and `mad` multiplies and adds their type.
fn dot_product(b: &mut Builder, lanes: &[Value], mad: DxOp) -> Option<Value> {
    let ty = b.ty(*lanes.first()?);
    if !lanes.len().is_multiple_of(2) || lanes.iter().any(|&lane| b.ty(lane) != ty) {
        return None;
    }
    let (left, right) = lanes.split_at(lanes.len() / 2);
    if let (Ty::Half | Ty::Float, 2..=4) = (ty, left.len()) {
        return Some(b.math([DxOp::Dot2, DxOp::Dot3, DxOp::Dot4][left.len() - 2], lanes));
    }
    let first = b.binary(if ty.is_float() { BinaryOp::FMul } else { BinaryOp::Mul }, left[0], right[0]);
    let add = |sum, (&x, &y)| b.direct(mad, Values::from([x, y, sum]), &[], false, ty);
    Some(left.iter().zip(right).skip(1).fold(first, add))
}

pub fn dot(this: &mut Importer, call: &Call, mad: DxOp) -> Option<Values> {
    Some([dot_product(&mut this.b, &call.flat(), mad)?].into_iter().collect())
}

pub fn normalize(this: &mut Importer, call: &Call) -> Option<Values> {
    let (b, lanes) = (&mut this.b, call.flat());
    let square = dot_product(b, &lanes.repeat(2), DxOp::FMad)?;
    let factor = b.math(DxOp::Rsqrt, &[square]);
    Some(lanes.into_iter().map(|lane| b.binary(BinaryOp::FMul, lane, factor)).collect())
}

pub fn cross(this: &mut Importer, call: &Call) -> Option<Values> {
    let (b, lanes) = (&mut this.b, call.flat());
    let &[x0, x1, x2, y0, y1, y2] = &lanes[..] else { return None };
    let component = |[a, c, d, e]: [Value; 4]| {
        let (plus, minus) = (b.binary(BinaryOp::FMul, a, c), b.binary(BinaryOp::FMul, d, e));
        b.binary(BinaryOp::FSub, plus, minus)
    };
    Some([[x1, y2, x2, y1], [x2, y0, x0, y2], [x0, y1, x1, y0]].into_iter().map(component).collect())
}

/// The rows and columns of the matrix in argument `matrix`, which LLVM stores column by column.
fn dimensions(call: &Call, matrix: usize, first: usize) -> Option<(usize, usize)> {
    let (rows, columns) = (call.scalar(first)?.bits()? as usize, call.scalar(first + 1)?.bits()? as usize);
    (rows.checked_mul(columns)? == call.args[matrix].len()).then_some((rows, columns))
}

pub fn transpose(_: &mut Importer, call: &Call) -> Option<Values> {
    let (rows, _) = dimensions(call, 0, 1)?;
    Some((0..rows).flat_map(|row| call.args[0][row..].iter().step_by(rows).copied()).collect())
}

pub fn multiply_matrices(this: &mut Importer, call: &Call) -> Option<Values> {
    let ((rows, inner), _) = (dimensions(call, 0, 2)?, dimensions(call, 1, 3)?);
    let mad = if this.b.ty(call.args[0][0]).is_float() { DxOp::FMad } else { DxOp::IMad };
    let mut product = Values::new();
    for column in call.args[1].chunks(inner) {
        for row in 0..rows {
            let lanes = call.args[0][row..].iter().step_by(rows).chain(column);
            let lanes: Vec<_> = lanes.map(|lane| lane.defined()).collect();
            product.push(dot_product(&mut this.b, &lanes, mad).filter(|_| !this.b.program.is_exhausted())?);
        }
    }
    Some(product)
}
