//! Where a container stops making sense.

use dxlens_base::{BitRange, Diagnostic, Place};

use crate::Part;

dxlens_base::rules! {
    DAMAGED = "Container.Damaged",
    "The container is cut short, or a size or offset in it points outside the data.",
    "D3D12 refuses it, and nothing after the damage can be trusted.",
    "Copy the file again in binary mode, or rebuild it.";
}

/// The first field of a container or of a part that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damage {
    /// Such as `PSV0.Resources[2].Space`.
    pub path: String,
    pub bits: BitRange,
    pub message: String,
}

impl Damage {
    pub fn offset(&self) -> usize {
        self.bits.byte_range().start
    }

    /// Turns damage found in a part's data into damage of the container.
    #[must_use]
    pub fn in_part(self, part: &Part) -> Damage {
        let dot = if self.path.is_empty() { "" } else { "." };
        Damage { path: format!("{}{dot}{}", part.name, self.path), bits: self.bits.shifted(part.data_offset()), ..self }
    }

    pub fn diagnostic(&self) -> Diagnostic {
        Diagnostic::error(&DAMAGED, Place::Field { path: self.path.clone(), bits: self.bits }, self.to_string())
    }
}

impl std::fmt::Display for Damage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "cannot read {} at offset {:#x}: {}", self.path, self.offset(), self.message)
    }
}

impl std::error::Error for Damage {}
