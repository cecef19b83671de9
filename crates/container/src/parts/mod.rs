//! The parts: a model for each, with its reader and writer.

pub(crate) mod names;
pub(crate) mod program;
pub mod psv;
pub mod rdat;
pub(crate) mod rdef;
pub mod root_signature;
pub mod signature;
pub(crate) mod small;
pub(crate) mod source_info;

use crate::record::{Format, Reader, Role, word};
use crate::{CompilerVersion, Damage, DebugName, FeatureInfo, FourCc, Program, ShaderHash, SourceInfo};

/// How a part's data is laid out. Several names share each of the first two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Program,
    Signature,
    Features,
    Hash,
    DebugName,
    Version,
    Psv,
    RootSignature,
    RuntimeData,
    SourceInfo,
    FxcReflection,
    FxcCode,
    Opaque,
}

impl Form {
    /// `is_program` tells DXC's `STAT` from FXC's.
    pub fn of(name: FourCc, is_program: bool) -> Form {
        match name {
            FourCc::DXIL | FourCc::ILDB => Form::Program,
            FourCc::STAT if is_program => Form::Program,
            FourCc::ISG1 | FourCc::OSG1 | FourCc::PSG1 => Form::Signature,
            FourCc::ISGN | FourCc::OSGN | FourCc::OSG5 | FourCc::PCSG => Form::Signature,
            FourCc::SFI0 => Form::Features,
            FourCc::HASH => Form::Hash,
            FourCc::ILDN => Form::DebugName,
            FourCc::VERS => Form::Version,
            FourCc::PSV0 => Form::Psv,
            FourCc::RTS0 => Form::RootSignature,
            FourCc::RDAT => Form::RuntimeData,
            FourCc::SRCI => Form::SourceInfo,
            FourCc::RDEF => Form::FxcReflection,
            FourCc::SHDR | FourCc::SHEX => Form::FxcCode,
            _ => Form::Opaque,
        }
    }
}

pub(crate) fn annotate(reader: &mut Reader, name: FourCc, stage: Option<u32>) -> Result<(), Damage> {
    match Form::of(name, Program::is_in(reader.data)) {
        Form::Program => Program::read_with(reader, name == FourCc::DXIL).map(drop),
        Form::Signature => signature::Signature::read_with(reader, name).map(drop),
        Form::Features => FeatureInfo::read_with(reader).map(drop),
        Form::Hash => ShaderHash::read_with(reader).map(drop),
        Form::DebugName => DebugName::read_with(reader).map(drop),
        Form::Version => CompilerVersion::read_with(reader).map(drop),
        Form::Psv => psv::Psv::read_with(reader, stage, &mut psv::Places::default()).map(drop),
        Form::RootSignature => root_signature::read_with(reader).map(drop),
        Form::RuntimeData => rdat::tables::Tables::read_with(reader).map(drop),
        Form::SourceInfo => SourceInfo::read_with(reader, None).map(drop),
        Form::FxcReflection => rdef::read_with(reader, &mut Default::default()),
        Form::FxcCode => program::read_fxc_code(reader).map(drop),
        Form::Opaque => {
            let Some(meaning) = name.meaning() else { return Ok(()) };
            reader
                .bytes(&word(0, "Contents", meaning).shown(Format::Bytes).role(Role::Kept), 0, reader.data.len())
                .map(drop)
        }
    }
}

/// Compares validator versions as DXC does, for which 0.0 stands for the newest.
fn is_at_least(validator: (u32, u32), first: (u32, u32)) -> bool {
    dxlens_spec::Version::new(validator.0, validator.1).validator_at_least(first.0, first.1)
}
