//! What a container holds and its listing does not.

use dxlens_base::{Diagnostics, Links};
use dxlens_container::rdat::Library;
use dxlens_container::{Container, FourCc};
use dxlens_ir::{Module, TypeId};

use crate::metadata::{Resource, Subobject};
use crate::{Shader, interface};

/// The parts that assembling makes anew.
const DERIVED: [FourCc; 8] =
    [FourCc::SFI0, FourCc::ISG1, FourCc::OSG1, FourCc::PSG1, FourCc::PSV0, FourCc::ILDB, FourCc::HASH, FourCc::DXIL];

/// Where the module's metadata has a root signature or subobjects, those are used instead.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// The data of `RTS0`, and its links.
    pub root_signature: Option<(Vec<u8>, Links)>,
    pub subobjects: Vec<Subobject>,
    /// The data of a library's `VERS`.
    pub compiler_version: Option<Vec<u8>>,
    /// An earlier `STAT`, whose names and layouts are kept while they fit.
    pub reflection: Option<Shader>,
    /// Whether to write `HASH` also for validators before 1.5, as LLVM does.
    pub always_hash: bool,
    /// Whether the earlier container named a PDB file.
    pub had_debug_name: bool,
    /// `PRIV` and others, which are copied to the end as they are.
    pub parts: Vec<(FourCc, Vec<u8>)>,
    /// The earlier parts that could not be read.
    pub damaged: Vec<FourCc>,
}

impl Extras {
    /// What to keep of `container` when its edited listing is assembled.
    pub fn carried_from(container: &Container) -> Extras {
        let mut extras = Extras::default();
        for part in &container.parts {
            match part.name {
                FourCc::RTS0 => extras.root_signature = Some((part.data.to_vec(), Links::default())),
                FourCc::VERS => extras.compiler_version = Some(part.data.to_vec()),
                FourCc::ILDN => extras.had_debug_name = true,
                FourCc::RDAT => match Library::read(part.data) {
                    Ok(library) => extras.subobjects = library.subobjects,
                    Err(_) => extras.damaged.push(part.name),
                },
                FourCc::STAT => {
                    let mut diagnostics = Diagnostics::default();
                    extras.reflection = Shader::from_part(container, part.name, &mut diagnostics);
                    if diagnostics.has_errors() {
                        extras.reflection = None;
                        extras.damaged.push(part.name);
                    }
                }
                name if DERIVED.contains(&name) => {}
                name => extras.parts.push((name, part.data.to_vec())),
            }
        }
        extras
    }

    /// The earlier reflection, if it still describes `shader` and `shader` has no annotations of its own.
    pub(super) fn reflection_for(&self, shader: &Shader) -> Option<&Shader> {
        self.reflection.as_ref().filter(|earlier| !annotates_types(shader) && fits(earlier, shader))
    }

    /// What assembling `shader` has to leave behind, each as a phrase with its reason.
    pub fn lost(&self, shader: &Shader) -> Vec<String> {
        let is_library = shader.metadata.is_library();
        let loses_names = self.reflection.as_ref().is_some_and(annotates_types) && !annotates_types(shader);
        let losses = [
            (is_library && self.root_signature.is_some(), "the root signature (RTS0), which a library cannot have"),
            (!is_library && !self.subobjects.is_empty(), "the subobjects (RDAT), which only a library can have"),
            (
                self.compiler_version.is_some() && !(is_library && shader.metadata.validator_at_least(8)),
                "the compiler's version (VERS), which only a library for validator 1.8 or later can have",
            ),
            (
                loses_names && self.reflection_for(shader).is_none(),
                "the names and layouts for reflection (STAT), as the resources, entry points or flags have changed",
            ),
            (self.had_debug_name, "the name of the PDB file (ILDN), which belongs to the earlier code"),
        ];
        let losses = losses.into_iter().filter(|loss| loss.0).map(|loss| loss.1.to_owned());
        losses.chain(self.damaged.iter().map(|name| format!("the contents of {name}, which is damaged"))).collect()
    }
}

/// Whether a shader says more of its resources than a stripped one does.
fn annotates_types(shader: &Shader) -> bool {
    let metadata = &shader.metadata;
    match metadata.is_library() {
        true => metadata.resources.iter().any(|resource| is_annotated(shader, resource)),
        false => metadata.resources.iter().any(|resource| !resource.name.is_empty()),
    }
}

fn is_annotated(shader: &Shader, resource: &Resource) -> bool {
    shader.metadata.annotations.of_struct(resource.object_type(&shader.module)).is_some()
}

fn fits(earlier: &Shader, shader: &Shader) -> bool {
    let (a, b) = (&earlier.metadata, &shader.metadata);
    let keeps_names = b.is_library();
    let bare = |resource: &Resource| Resource {
        name: if keeps_names { resource.name.clone() } else { String::new() },
        symbol: None,
        ty: TypeId::VOID,
        node: None,
        span: Default::default(),
        // Older validators' metadata leaves these out.
        has_atomic64_use: false,
        reorder_coherent: false,
        ..resource.clone()
    };
    let entries = |shader: &Shader| -> Vec<_> {
        let mut entries = interface::entries(&shader.metadata);
        interface::forget_spans(&mut entries);
        let masks = entries.iter_mut().flat_map(|entry| {
            let signatures = &mut entry.signatures;
            signatures.input.iter_mut().chain(&mut signatures.output).chain(&mut signatures.patch_constant)
        });
        masks.filter(|_| !b.validator_at_least(5)).for_each(|element| element.usage_mask = None);
        entries
    };
    (a.model, a.flags) == (b.model, b.flags)
        && a.resources.iter().map(bare).eq(b.resources.iter().map(bare))
        && entries(earlier) == entries(shader)
        && (!keeps_names || has_functions_of(&earlier.module, &shader.module))
}

/// Whether `earlier` knows every function that `module` defines.
fn has_functions_of(earlier: &Module, module: &Module) -> bool {
    let mut defined = module.functions().filter(|(_, function)| !function.is_declaration());
    defined.all(|(id, _)| earlier.find_function(module.function_name(id)).is_some())
}
