//! From a container to its modules.

use dxlens_base::Diagnostics;
use dxlens_container::{Container, FourCc};

use crate::{Programs, Shader};

/// Reads a container's modules, as far as they are sound.
pub fn open(container: &Container, diagnostics: &mut Diagnostics) -> Programs {
    Programs {
        code: Shader::from_part(container, Programs::code_part(container), diagnostics),
        reflection: Shader::from_part(container, FourCc::STAT, diagnostics),
    }
}

impl Shader {
    /// Reads the `DXIL`, `ILDB` or `STAT` part. `None` if there is none, or if its header is damaged.
    pub fn from_part(container: &Container, name: FourCc, diagnostics: &mut Diagnostics) -> Option<Shader> {
        let program = container.program(name)?.map_err(|damage| diagnostics.push(damage.diagnostic())).ok()?;
        let offset = container.part(name)?.data_offset() + program.bitcode_offset();
        let mut found = Diagnostics::default();
        let module = dxlens_bitcode::read(program.bitcode, &mut found);
        diagnostics.append(dxlens_bitcode::locate(found, &name.to_string(), offset));
        Some(Shader::new(module))
    }
}
