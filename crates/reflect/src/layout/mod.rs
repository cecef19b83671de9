//! Where the members of a buffer lie, and why there are gaps between them.

mod cause;
mod cursor;
mod engine;
mod flatten;
mod overlap;

pub use cursor::{ROW, is_narrow, start_in_row};
pub use engine::Layouter;
pub use flatten::{Cell, CellKind, Entry, Gap, cells, entries, gaps, padding};
pub use overlap::RULES;

use crate::{Buffer, BufferKind, Type};
use dxlens_base::{Diagnostic, Diagnostics, limits};
use engine::Weight;

/// The most members in the buffers of one input, a struct's counted again at each use.
pub const MAX_MEMBERS: u64 = 500_000;

/// The most bytes in the full paths of those members.
const MAX_PATH_BYTES: u64 = limits::MAX_INPUT_BYTES as u64;

/// One way to place members.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// DXC's cbuffer: 16-byte rows.
    Cbuffer,
    /// Clang's cbuffer, which has none of DXC's special cases for empty structs and narrow types.
    ClangCbuffer,
    /// A structured buffer: each scalar is aligned to its size.
    Structured,
    /// The same declarations in C++: `bool` and an empty struct take 1 byte, and minimum-precision types 2.
    C,
}

impl Rules {
    /// DXC's rules for a kind of buffer.
    pub fn of(kind: BufferKind) -> Rules {
        if kind == BufferKind::Structured { Rules::Structured } else { Rules::Cbuffer }
    }

    pub fn has_rows(self) -> bool {
        matches!(self, Rules::Cbuffer | Rules::ClangCbuffer)
    }
}

/// Fills in every offset, size and stride that is still `None`, as DXC would, and checks `packoffset`.
///
/// Afterwards each member tree is small enough to walk: one past the limits is refused and cut off at its top.
pub fn lay_out(buffers: &mut [Buffer], diagnostics: &mut Diagnostics) {
    let mut cbuffers = Layouter::completing(Rules::Cbuffer);
    let mut structured = Layouter::completing(Rules::Structured);
    let mut dense = Layouter::new(Rules::Structured);
    let mut total = Weight::default();
    for buffer in buffers {
        let layouter = if buffer.kind == BufferKind::Structured { &mut structured } else { &mut cbuffers };
        let (laid_out, weight) = layouter.weigh_buffer(buffer);
        *buffer = laid_out;
        if let Some(refusal) = refusal(buffer, total.beside(weight)) {
            diagnostics.push(refusal);
            cut_off(buffer);
        } else {
            total = total.beside(weight);
            overlap::check(buffer, &mut dense, diagnostics);
        }
    }
}

fn refusal(buffer: &Buffer, weight: Weight) -> Option<Diagnostic> {
    let name = &buffer.name;
    let message = if weight.depth > engine::MAX_DEPTH {
        return Some(limits::too_deep(buffer.span, "types"));
    } else if weight.members > MAX_MEMBERS {
        format!("with {name}, buffers have more members than the limit of {MAX_MEMBERS}, nested ones counted")
    } else if weight.path_bytes > MAX_PATH_BYTES {
        format!("with {name}, the full names of members are longer than the limit of {} MiB", MAX_PATH_BYTES >> 20)
    } else if weight.overflowed {
        format!("the size of {name} is past the limit of 64 bits")
    } else {
        return None;
    };
    Some(Diagnostic::error(&limits::LIMIT, buffer.span, message))
}

fn cut_off(buffer: &mut Buffer) {
    for member in &mut buffer.members {
        if matches!(member.ty, Type::Struct(_) | Type::Array(_)) {
            member.ty = Type::Unknown(member.ty.innermost().to_string().into());
        }
    }
}
