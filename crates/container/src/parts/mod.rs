//! The parts: a model for each, with its reader and writer.

pub(crate) mod names;
pub(crate) mod program;
pub mod psv;
pub mod rdat;
pub(crate) mod small;

use crate::record::Reader;
use crate::{Damage, FourCc};

pub(crate) fn annotate(reader: &mut Reader, name: FourCc, stage: Option<u32>) -> Result<(), Damage> {
    match name {
        FourCc::DXIL => program::Program::read_with(reader, true).map(drop),
        FourCc::PSV0 => psv::Psv::read_with(reader, stage).map(drop),
        _ => Ok(()),
    }
}

/// Compares validator versions as DXC does, for which 0.0 stands for the newest.
fn is_at_least(validator: (u32, u32), first: (u32, u32)) -> bool {
    validator == (0, 0) || validator >= first
}
