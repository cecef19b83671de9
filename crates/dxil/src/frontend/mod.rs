//! What a front end's IR declares beside its code: root signatures and buffer layouts.

mod buffers;
mod padded_types;
mod root_signatures;

pub use buffers::buffers;
pub use root_signatures::{RULES, RootSignatures, is_root_signature_target, root_signatures};

/// Whether a module is more than declarations: it has an entry point, lists resources, or is a library with code.
pub fn has_shader(module: &dxlens_ir::Module) -> bool {
    let is_library = module.triple.ends_with("-library");
    let is_root = |function: &dxlens_ir::Function| {
        let is_exported = is_library && !function.is_declaration() && !function.symbol.linkage.is_local();
        is_exported || module.string_attribute(function.attributes, "hlsl.shader").is_some()
    };
    module.functions().any(|(_, function)| is_root(function))
        || ["hlsl.cbufs", "hlsl.srvs", "hlsl.uavs"].iter().any(|list| module.named_metadata(list).is_some())
}
