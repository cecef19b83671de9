//! A module together with what has been read and worked out from it.

use std::cell::OnceCell;

use dxlens_container::{Container, FourCc};
use dxlens_ir::Module;
use dxlens_spec::Version;

use crate::metadata::write_validator_version;
use crate::{Analysis, DxilMetadata};

/// A shader or library. Make a new one after changing the module.
#[derive(Clone, Debug)]
pub struct Shader {
    pub module: Module,
    pub metadata: DxilMetadata,
    analysis: OnceCell<Analysis>,
}

impl Shader {
    pub fn new(module: Module) -> Shader {
        Shader { metadata: DxilMetadata::read(&module), module, analysis: OnceCell::new() }
    }

    /// Like [`Shader::new`], but a module that names no validator version gets the newest, as in DXC's assembler.
    pub fn from_listing(module: Module) -> Shader {
        let mut shader = Shader::new(module);
        if shader.is_dxil() && shader.module.named_metadata("dx.valver").is_none() {
            let version = Version::LATEST_VALIDATOR.max(shader.metadata.model.dxil_version());
            write_validator_version(&mut shader.module, version);
            shader.metadata.validator_version = Some(version);
        }
        shader
    }

    /// Whether the module claims to be DXIL.
    pub fn is_dxil(&self) -> bool {
        self.module.named_metadata("dx.version").is_some()
    }

    /// Worked out at the first call.
    pub fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| Analysis::new(&self.module, &self.metadata))
    }
}

/// The modules of a container that a listing and reflection draw on.
#[derive(Clone, Debug, Default)]
pub struct Programs {
    /// From the part that [`Programs::code_part`] names.
    pub code: Option<Shader>,
    /// From `STAT`: no code, but the names and type annotations that the compiler strips from `DXIL`.
    pub reflection: Option<Shader>,
}

impl Programs {
    /// `ILDB` if the container has that, or else `DXIL`.
    pub fn code_part(container: &Container) -> FourCc {
        if container.part(FourCc::ILDB).is_some() { FourCc::ILDB } else { FourCc::DXIL }
    }

    /// The sum of the modules' [`Module::size`].
    pub fn size(&self) -> usize {
        self.code.iter().chain(&self.reflection).map(|shader| shader.module.size()).sum()
    }

    /// The module that says the most about resources.
    pub fn most_reflective(&self) -> Option<&Shader> {
        self.reflection.iter().find(|shader| !shader.metadata.is_malformed()).or(self.code.as_ref())
    }
}
