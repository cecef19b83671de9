//! The rules that choose the offset of the next member.

use super::{Rules, engine::Extent};
use crate::{Matrix, Member, Scalar, Type};

/// The bytes in a row of a cbuffer.
pub const ROW: u64 = 16;

/// Whether `ty` starts a row whatever its size.
pub(super) fn needs_own_row(ty: &Type) -> bool {
    match ty {
        Type::Array(_) | Type::Struct(_) => true,
        Type::Matrix(matrix) => matrix.vectors().0 > 1,
        _ => false,
    }
}

/// Where a cbuffer member of `size` bytes goes after byte `end`, by the rules that all compilers share.
pub fn start_in_row(end: u64, ty: &Type, size: u64) -> Option<u64> {
    fit(end, size, ty.scalar().map_or(1, Scalar::size), needs_own_row(ty))
}

/// Like [`start_in_row`], with DXC's special cases for the fields of structs.
pub(super) fn start_of_field(end: u64, field: &Member, size: u64) -> Option<u64> {
    let alignment = if field.aligns_as_int { 4 } else { field.ty.scalar().map_or(1, Scalar::size) };
    let (size, own_row) = match field.ty {
        Type::Matrix(matrix) if matrix.overrides_order => {
            let (count, length) = matrix.vectors();
            (u64::from(count) * matrix.scalar.size(), length > 1)
        }
        _ => (size, needs_own_row(&field.ty)),
    };
    fit(end.checked_next_multiple_of(alignment)?, size, alignment, own_row)
}

fn fit(end: u64, size: u64, alignment: u64, own_row: bool) -> Option<u64> {
    let crosses = (end % ROW).saturating_add(size) > ROW;
    end.checked_next_multiple_of(if own_row || crosses { ROW } else { alignment })
}

/// Whether DXC keeps a cbuffer variable of this type out of rows that hold wider ones.
pub fn is_narrow(ty: &Type) -> bool {
    match ty {
        // DXC looks at the one-bit form of a matrix's booleans.
        Type::Matrix(Matrix { scalar: Scalar::Bool, .. }) => true,
        Type::Array(_) => false,
        _ => ty.scalar().is_some_and(Scalar::is_min_precision),
    }
}

/// The storage of the run of bit-fields that the last member belongs to.
#[derive(Clone, Copy)]
struct Unit {
    offset: Option<u64>,
    size: u64,
    used_bits: u64,
}

/// Walks the members of one struct or buffer.
pub(super) struct Cursor {
    rules: Rules,
    /// Whether the members are a cbuffer's own variables, which DXC places apart from the fields of structs.
    variables: bool,
    separates_narrow: bool,
    in_narrow_row: bool,
    unit: Option<Unit>,
    /// The end of what is reserved so far.
    pub end: Option<u64>,
}

impl Cursor {
    pub fn for_fields(rules: Rules) -> Cursor {
        Cursor { rules, variables: false, separates_narrow: false, in_narrow_row: false, unit: None, end: Some(0) }
    }

    pub fn for_variables(rules: Rules, native_16bit: bool) -> Cursor {
        let variables = rules == Rules::Cbuffer;
        Cursor { variables, separates_narrow: variables && !native_16bit, ..Cursor::for_fields(rules) }
    }

    /// Takes note of `reserved` bytes at `offset`.
    pub fn reserve(&mut self, offset: Option<u64>, reserved: Option<u64>) {
        self.end = (|| Some(self.end?.max(offset?.checked_add(reserved?)?)))();
    }

    /// Gives `member` the next free offset.
    pub fn place(&mut self, member: &mut Member, extent: &Extent) {
        let open_unit = self.unit.take();
        let Some(mut bits) = member.bits else {
            member.offset = self.start(member, extent);
            return self.reserve(member.offset, extent.reserved);
        };
        let (width, size) = (u64::from(bits.width), extent.size.unwrap_or(0));
        if width == 0 {
            let realigns = open_unit.is_some() && !self.rules.has_rows();
            member.offset = if realigns { self.start(member, extent) } else { self.end };
            member.size = Some(0);
            return self.reserve(member.offset, member.size);
        }
        let shared = open_unit.filter(|unit| unit.size == size && unit.used_bits + width <= size.saturating_mul(8));
        let unit = shared.unwrap_or_else(|| Unit { offset: self.start(member, extent), size, used_bits: 0 });
        bits.first = unit.used_bits as u32;
        (member.offset, member.bits) = (unit.offset, Some(bits));
        self.unit = Some(Unit { used_bits: unit.used_bits + width, ..unit });
        self.reserve(unit.offset, extent.reserved);
    }

    fn start(&mut self, member: &Member, extent: &Extent) -> Option<u64> {
        let (end, ty) = (self.end?, &member.ty);
        if !self.rules.has_rows() {
            return end.checked_next_multiple_of(extent.alignment?);
        }
        if extent.reserved == Some(0) && (self.variables || member.is_base || self.rules == Rules::ClangCbuffer) {
            return Some(end);
        }
        match ty {
            Type::Object(_) => Some(end),
            Type::Unknown(_) => (end % ROW == 0).then_some(end),
            Type::Array(_) => end.checked_next_multiple_of(ROW),
            _ if self.variables => self.start_of_variable(end, ty, extent),
            _ if self.rules == Rules::Cbuffer => start_of_field(end, member, extent.size.unwrap_or(0)),
            _ => start_in_row(end, ty, extent.size.unwrap_or(0)),
        }
    }

    fn start_of_variable(&mut self, end: u64, ty: &Type, extent: &Extent) -> Option<u64> {
        let narrow = self.separates_narrow && is_narrow(ty);
        let changes_width = std::mem::replace(&mut self.in_narrow_row, narrow) != narrow;
        // DXC does not align a matrix that fits in the rest of a row.
        let alignment = if let Type::Matrix(_) = ty { 1 } else { extent.alignment.unwrap_or(1) };
        fit(end, extent.reserved.unwrap_or(0), alignment, needs_own_row(ty) || changes_width)
    }
}
