//! Loads from constant buffers, which are read one 16-byte row at a time.

use super::access::{Place, load_in_pieces};
use crate::layout::{ROW_BYTES, next_row};
use crate::scalar::*;
use dxlens_ir::TypeId;

const ROW: u32 = ROW_BYTES as u32;

pub fn load(b: &mut Builder, place: &Place, ty: Ty) -> Value {
    let (address, size) = (&place.address, ty.bytes());
    let has_overload = match size {
        2 => b.program.target.native_16_bit,
        8 => ty == Ty::Double || place.holds_64_bits(b),
        _ => size == 4,
    };
    if !has_overload || address.constant % i64::from(size) != 0 {
        return load_in_pieces(b, place, ty, &mut load);
    }
    let index = b.distance(address, ROW);
    let row = b.dx(DxOp::CBufferLoadLegacy, ty, Ty::Tuple, &[place.handle, index]);
    if address.variable_alignment() >= ROW {
        return b.part(row, address.constant as u32 % ROW / size, ty);
    }
    let columns: Vec<_> = (0..ROW / size).map(|column| b.part(row, column, ty)).collect();
    let position = b.distance(address, size);
    let column = b.with_constant(BinaryOp::And, position, ROW / size - 1);
    b.choose(column, &columns)
}

/// Moves an address from where it would be in a packed `ty`, as LLVM 21 computes it, to where the buffer has it.
pub fn unpack(program: &Program, mut ty: TypeId, address: &mut Address) -> Option<()> {
    let layout = &program.layout;
    let mut packed = std::mem::take(&mut address.terms);
    let mut rest = std::mem::take(&mut address.constant);
    loop {
        if let Some((element, _)) = layout.stride(ty).filter(|_| !program.source[ty].is_vector()) {
            let from = u32::try_from(layout.of(element).packed_size).ok().filter(|&size| size > 0)?;
            let to = u32::try_from(next_row(layout.of(element).cbuffer_size)).ok()?;
            for &(index, scale) in packed.iter().filter(|term| term.1 % from == 0) {
                address.terms.push((index, (scale / from).checked_mul(to)?));
            }
            packed.retain(|term| term.1 % from != 0);
            address.constant = address.constant.checked_add(rest.div_euclid(from.into()).checked_mul(to.into())?)?;
            (ty, rest) = (element, rest.rem_euclid(from.into()));
            continue;
        }
        let fields = &layout.of(ty).fields;
        let Some(field) = fields[..fields.partition_point(|field| field.packed_offset <= rest as u64)].last() else {
            break;
        };
        address.constant = address.constant.checked_add(field.cbuffer_offset.try_into().ok()?)?;
        (ty, rest) = (field.ty, u32::try_from(rest).ok().map(i64::from)? - field.packed_offset as i64);
    }
    // What is left can only choose a lane of a vector.
    let is_lane = |term: &(Value, u32)| program.source[ty].is_vector() && term.1 == layout.of(ty).grain;
    address.constant = i32::try_from(address.constant.checked_add(rest)?).ok()?.into();
    packed.iter().all(is_lane).then(|| address.terms.extend(packed))
}
