//! The values that pass between stages, and how they are packed into registers.

mod allocator;
mod pack;

pub use allocator::{Allocator, Conflict, Item};
pub use pack::{MAX_ROWS, Packing, pack};

use dxlens_base::Span;
use dxlens_spec::{ComponentType, InterpolationMode, SemanticKind, SignatureKind};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signatures {
    pub input: Vec<SignatureElement>,
    pub output: Vec<SignatureElement>,
    /// Also a mesh shader's primitive outputs.
    pub patch_constant: Vec<SignatureElement>,
}

impl Signatures {
    pub fn get(&self, kind: SignatureKind) -> &[SignatureElement] {
        match kind {
            SignatureKind::Input => &self.input,
            SignatureKind::Output => &self.output,
            SignatureKind::PatchConstant => &self.patch_constant,
        }
    }

    pub fn get_mut(&mut self, kind: SignatureKind) -> &mut Vec<SignatureElement> {
        match kind {
            SignatureKind::Input => &mut self.input,
            SignatureKind::Output => &mut self.output,
            SignatureKind::PatchConstant => &mut self.patch_constant,
        }
    }
}

/// The first register and component of an element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    pub row: u32,
    pub column: u32,
}

/// A block of rows by columns, as in DXIL's metadata.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SignatureElement {
    pub id: u32,
    /// The semantic without its index.
    pub name: String,
    pub span: Span,
    /// The parameter or field in HLSL; empty if unknown.
    pub variable: String,
    /// `Arbitrary` also for a system value at a point where it has no special meaning.
    pub kind: SemanticKind,
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    pub component_type: ComponentType,
    pub interpolation: InterpolationMode,
    pub rows: u32,
    pub columns: u32,
    /// `None` for an element with no register.
    pub location: Option<Location>,
    pub stream: u32,
    /// The columns that are indexed dynamically, from the element's first.
    pub dynamic_mask: u32,
    /// The columns that are read or written, from the element's first.
    pub usage_mask: Option<u32>,
}

impl SignatureElement {
    /// The components of a register that it takes, x as bit 0.
    pub fn mask(&self) -> u8 {
        let first = self.location.map_or(0, |location| location.column.min(4));
        ((((1u32 << self.columns.min(4)) - 1) << first) & 0xF) as u8
    }

    /// The semantic index and the register of each row.
    pub fn row_entries(&self) -> impl Iterator<Item = (u32, Option<u32>)> {
        let register = |row| self.location.map(|location| location.row.saturating_add(row));
        self.indices.iter().zip(0..).map(move |(&index, row)| (index, register(row)))
    }
}

/// `xz` for the mask 5.
pub fn mask_letters(mask: u8) -> String {
    "xyzw".chars().zip(0..).filter(|(_, bit)| mask >> bit & 1 != 0).map(|(letter, _)| letter).collect()
}
