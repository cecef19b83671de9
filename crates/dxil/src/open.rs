//! From a container to its modules.

use dxlens_base::Diagnostics;
use dxlens_bitcode::Budget;
use dxlens_container::{Container, FourCc};

use crate::{Programs, Shader};

/// Reads a container's modules, as far as they are sound.
pub fn open(container: &Container, diagnostics: &mut Diagnostics) -> Programs {
    let [code, reflection] = Shader::from_parts(container, [Programs::code_part(container), FourCc::STAT], diagnostics);
    Programs { code, reflection }
}

impl Shader {
    /// Reads the `DXIL`, `ILDB` or `STAT` part. `None` if there is none, or if its header is damaged.
    pub fn from_part(container: &Container, name: FourCc, diagnostics: &mut Diagnostics) -> Option<Shader> {
        Shader::within(container, name, &mut Budget::default(), diagnostics)
    }

    /// Reads two parts within one limit of memory.
    pub fn from_parts(container: &Container, names: [FourCc; 2], diagnostics: &mut Diagnostics) -> [Option<Shader>; 2] {
        let mut budget = Budget::default();
        names.map(|name| Shader::within(container, name, &mut budget, diagnostics))
    }

    fn within(
        container: &Container,
        name: FourCc,
        budget: &mut Budget,
        diagnostics: &mut Diagnostics,
    ) -> Option<Shader> {
        let program = container.program(name)?.map_err(|damage| diagnostics.push(damage.diagnostic())).ok()?;
        let offset = container.part(name)?.data_offset() + program.bitcode_offset();
        let mut found = Diagnostics::default();
        let module = dxlens_bitcode::read_within(program.bitcode, budget, &mut found);
        diagnostics.append(dxlens_bitcode::locate(found, &name.to_string(), offset));
        Some(Shader::new(module))
    }
}
