//! Says why a gap is there. It goes by what lies around the gap, so it serves stated offsets too.

use super::{
    ROW,
    cursor::{is_narrow, needs_own_row, start_in_row, start_of_field},
};
use crate::{Matrix, Member, Scalar, Type};

pub(super) const BUFFER_TAIL: &str = "a cbuffer's size is rounded up to a whole 16-byte row";
const STATED: &str = "the input states this offset";
const WIDE_MATRIX: &str = "DXC reserves 4 bytes for each 16-bit scalar in the last row or column of a matrix";

/// `a float3`, `an int`.
fn with_article(ty: &Type) -> String {
    let name = ty.to_string();
    format!("{} {name}", if name.starts_with('i') { "an" } else { "a" })
}

/// What comes before a member in its struct.
#[derive(Clone, Copy, Default)]
pub(super) struct Before<'a> {
    /// The last type that takes room.
    last: Option<&'a Type>,
    /// The last of those that is not an array, which decides the kind of row.
    last_in_row: Option<&'a Type>,
}

impl<'a> Before<'a> {
    pub fn pass(&mut self, member: &'a Member) {
        if member.size != Some(0) {
            self.last = Some(&member.ty);
            self.last_in_row = self.last.filter(|ty| !matches!(ty, Type::Array(_))).or(self.last_in_row);
        }
    }
}

/// Why `next` does not start at `end`. Offsets count from the start of their struct.
pub(super) fn before_member(rows: bool, before: Before, end: u64, next: &Member) -> String {
    if let Some(packed) = next.pack_offset {
        let component = char::from(b"xyzw"[(packed.bytes % ROW / 4) as usize]);
        return format!("{} is placed by hand at c{}.{component}", next.name, packed.bytes / ROW);
    }
    if !rows {
        return alignment(next, end);
    }
    let size = next.size.unwrap_or(0);
    if start_in_row(end, &next.ty, size) == next.offset {
        return row_rule(&next.ty, end, size);
    }
    if start_of_field(end, next, size) == next.offset {
        return match next.ty {
            Type::Matrix(matrix) if matrix.overrides_order => {
                "in a struct, DXC starts a matrix as if it had the default order"
            }
            _ => "in a struct, DXC starts an enum or a minimum-precision type at a multiple of 4 bytes",
        }
        .into();
    }
    if before.last.is_some_and(ends_in_16bit_matrix) {
        return WIDE_MATRIX.into();
    }
    if next.offset != end.checked_next_multiple_of(ROW) {
        return STATED.into();
    }
    let sides = [Some(&next.ty), before.last_in_row];
    match sides.into_iter().flatten().find(|ty| is_narrow(ty)).and_then(Type::scalar) {
        Some(Scalar::Bool) => "DXC keeps a bool matrix out of rows that hold 32-bit types".into(),
        Some(_) => "DXC keeps minimum-precision types and other types in separate rows".into(),
        None if ends_in_16bit_matrix(&next.ty) => WIDE_MATRIX.into(),
        None => STATED.into(),
    }
}

fn row_rule(ty: &Type, end: u64, size: u64) -> String {
    match ty {
        Type::Array(_) => "an array starts a new 16-byte row".into(),
        Type::Struct(_) if size == 0 => "in a struct, DXC starts a new 16-byte row even for an empty struct".into(),
        Type::Struct(_) => "a struct starts a new 16-byte row".into(),
        Type::Matrix(matrix) if needs_own_row(ty) => within_matrix(matrix),
        _ if size > ROW => format!("{} is longer than a 16-byte row, so it starts a new one", with_article(ty)),
        _ if end % ROW + size > ROW => format!("{} may not cross a 16-byte row", with_article(ty)),
        _ => scalar_alignment(ty, ty.scalar().map_or(1, Scalar::size)),
    }
}

fn scalar_alignment(ty: &Type, bytes: u64) -> String {
    format!("{} starts at a multiple of {bytes} bytes", with_article(ty))
}

/// The cause outside cbuffers, where only alignment leaves gaps.
fn alignment(next: &Member, end: u64) -> String {
    let widest = widest_scalar(&next.ty);
    // Narrower than `widest` in plain C, for the scalars that are smaller there.
    let reaching = [widest, 2].into_iter().find(|bytes| end.checked_next_multiple_of(*bytes) == next.offset);
    match (reaching, next.ty.scalar()) {
        (None, _) => STATED.into(),
        (Some(bytes), Some(_)) => scalar_alignment(next.ty.innermost(), bytes),
        (Some(bytes), None) => format!("a struct starts at a multiple of its widest scalar, {bytes} bytes"),
    }
}

fn widest_scalar(ty: &Type) -> u64 {
    let of_members = || ty.members().iter().map(|member| widest_scalar(&member.ty)).max();
    ty.scalar().map(Scalar::size).or_else(of_members).unwrap_or(1)
}

fn ends_in_16bit_matrix(ty: &Type) -> bool {
    match ty.innermost() {
        Type::Matrix(matrix) => matrix.scalar.size() == 2,
        ty => ty.members().last().is_some_and(|last| ends_in_16bit_matrix(&last.ty)),
    }
}

pub(super) fn within_matrix(matrix: &Matrix) -> String {
    let (vector, order) = if matrix.row_major { ("row", "row_major") } else { ("column", "column_major") };
    format!("each {vector} of a {order} matrix starts a new 16-byte row")
}

pub(super) fn within_array(rows: bool) -> String {
    if rows { "each element of an array starts a new 16-byte row" } else { "the input states this stride" }.into()
}

/// Why a struct is longer than its members.
pub(super) fn after_members(rows: bool, members: &[Member]) -> String {
    match (rows, members.iter().all(|member| member.size == Some(0))) {
        (true, _) => "the input states this size",
        (false, true) => "an empty struct takes 1 byte in C++",
        (false, false) => "a struct's size is rounded up to a multiple of its widest scalar",
    }
    .into()
}
