//! The typed model of a module's `dx.*` metadata. Bad values, duplicates and order survive reading.

mod annotation;
mod entry;
mod read;
mod resource;
mod signature;
mod write;

pub use annotation::*;
pub use dxlens_container::rdat::{Subobject, SubobjectKind};
pub use entry::*;
pub(crate) use read::explain_operand;
pub use resource::*;
pub use signature::*;
pub(crate) use write::{write_counters, write_validator_version};

use dxlens_base::Span;
use dxlens_ir::{FunctionId, NodeId};
use dxlens_spec::{ShaderKind, ShaderModel, Version};

use crate::ShaderFlags;

/// All that the `dx.*` lists of one module state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DxilMetadata {
    /// Its kind is `Invalid` if the module names none.
    pub model: ShaderModel,
    pub model_span: Span,
    /// `dx.version`, as stated.
    pub dxil_version: Version,
    /// `dx.valver`; see [`DxilMetadata::validator`].
    pub validator_version: Option<Version>,
    /// The flags as stated.
    pub flags: ShaderFlags,
    pub flags_span: Span,
    pub auto_binding_space: Option<u32>,
    /// The first record of `dx.entryPoints`, which in a library stands for the module.
    pub node: Option<NodeId>,
    /// A shader's one entry point, or those of a library.
    pub entries: Vec<EntryPoint>,
    pub resources: Resources,
    pub annotations: Annotations,
    /// `dx.subobjects`, which only a library has.
    pub subobjects: Vec<Subobject>,
    /// `dx.viewIdState`: see [`crate::view_id::Dependences`].
    pub view_id_state: Vec<u32>,
    pub counters: Vec<(String, u32)>,
    /// `dx.rootSignature`: the bytes of RTS0.
    pub root_signature: Option<Blob>,
    /// What could not be read. Such a field is zero, or left out.
    pub faults: Vec<Fault>,
}

/// A constant array of bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Blob {
    pub bytes: Vec<u8>,
    pub span: Span,
}

/// Metadata that does not have the form that DXIL gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// DXC gives up loading the module.
    Malformed,
    /// An unknown tag or a broken annotation: DXC loads the module, and its validator refuses it.
    Unrecognised,
}

impl DxilMetadata {
    /// The validator version, which is 1.0 if none is stated.
    pub fn validator(&self) -> Version {
        self.validator_version.unwrap_or(Version::new(1, 0))
    }

    /// Whether the validator version is 1.`minor` or later.
    pub fn validator_at_least(&self, minor: u32) -> bool {
        self.validator().validator_at_least(1, minor)
    }

    pub fn is_library(&self) -> bool {
        self.model.kind == ShaderKind::Library
    }

    /// Whether 16-bit types are real, and not minimum precision.
    pub fn native_16bit(&self) -> bool {
        self.flags.contains(ShaderFlags::UseNativeLowPrecision)
    }

    /// The entry point of a module that is not a library.
    pub fn entry(&self) -> Option<&EntryPoint> {
        self.entries.first().filter(|_| !self.is_library())
    }

    /// The entry point of each function that has one. Of two records for one function, the later counts.
    pub fn entries_by_function(&self) -> dxlens_base::IdMap<FunctionId, Option<&EntryPoint>> {
        let mut entries = dxlens_base::IdMap::default();
        for entry in &self.entries {
            entry.function.into_iter().for_each(|function| entries[function] = Some(entry));
        }
        entries
    }

    /// Whether DXC could not load the module.
    pub fn is_malformed(&self) -> bool {
        self.faults.iter().any(|fault| fault.kind == FaultKind::Malformed)
    }
}

/// The number by which metadata and RDAT know a kind of subobject.
pub(crate) fn subobject_number(kind: &SubobjectKind) -> dxlens_spec::SubobjectKind {
    use dxlens_spec::SubobjectKind as Number;
    match kind {
        SubobjectKind::StateObjectConfig { .. } => Number::StateObjectConfig,
        SubobjectKind::GlobalRootSignature(_) => Number::GlobalRootSignature,
        SubobjectKind::LocalRootSignature(_) => Number::LocalRootSignature,
        SubobjectKind::Association { .. } => Number::SubobjectToExportsAssociation,
        SubobjectKind::ShaderConfig { .. } => Number::RaytracingShaderConfig,
        SubobjectKind::PipelineConfig { .. } => Number::RaytracingPipelineConfig,
        SubobjectKind::HitGroup { .. } => Number::HitGroup,
        SubobjectKind::PipelineConfig1 { .. } => Number::RaytracingPipelineConfig1,
        SubobjectKind::Unknown(number) => Number(*number),
    }
}
