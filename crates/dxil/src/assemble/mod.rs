//! From a module to its container.

mod counters;
mod extras;
mod strip;

pub use extras::Extras;

use std::borrow::Cow;

use dxlens_base::{Links, Span};
use dxlens_container::{DebugName, FourCc, Program, ShaderHash, Writer};
use dxlens_ir::Module;
use dxlens_spec::{ShaderModel, Version};

use crate::Shader;
use crate::listing::hex;
use crate::metadata::{write_counters, write_validator_version};
use crate::parts::{self, Part, pair};

/// The container that DXC's assembler makes of a module, with `extras` added. It is neither validated nor signed.
pub fn assemble(shader: &Shader, extras: &Extras, links: &mut Links) -> Vec<u8> {
    let metadata = &shader.metadata;
    let subobjects = if metadata.subobjects.is_empty() { &extras.subobjects } else { &metadata.subobjects };
    let mut parts = parts::derive(&shader.module, metadata, shader.analysis(), subobjects, links);
    if metadata.is_library() {
        let version = extras.compiler_version.clone().filter(|_| metadata.validator_at_least(8));
        parts.splice(1..1, version.map(|bytes| Part::new(FourCc::VERS, bytes, links, Span::NONE)));
    } else if let Some(blob) = &metadata.root_signature {
        parts.push(Part::new(FourCc::RTS0, blob.bytes.clone(), links, blob.span));
    } else if let Some((bytes, links)) = extras.root_signature.clone() {
        parts.push(Part { name: FourCc::RTS0, bytes, links });
    }
    add_programs(&mut parts, shader, extras, links);
    let mut writer = Writer::default();
    parts.into_iter().for_each(|part| writer.add_linked(part.name, part.bytes, part.links));
    extras.parts.iter().for_each(|(name, bytes)| writer.add(*name, bytes.clone()));
    writer.finish(links)
}

/// `ILDB`, `STAT`, `ILDN`, `HASH` and `DXIL`.
fn add_programs(parts: &mut Vec<Part>, shader: &Shader, extras: &Extras, links: &Links) {
    let (metadata, model) = (&shader.metadata, shader.metadata.model);
    let mut module = Cow::Borrowed(&shader.module);
    let moved_to_a_part = if metadata.is_library() { "dx.subobjects" } else { "dx.rootSignature" };
    if module.named_metadata(moved_to_a_part).is_some() {
        module.to_mut().retain_named_metadata(&|name| name != moved_to_a_part);
    }
    let mut debug_hash = None;
    if strip::has_debug_lists(&module) {
        let debug = program(FourCc::ILDB, &module, model, links);
        debug_hash = Some(hash(&debug, true));
        parts.push(debug);
    }
    if shader.has_debug_info() {
        strip::debug_info(module.to_mut());
    }
    parts.push(program(FourCc::STAT, &reflection(&module, shader, extras), model, &Links::default()));
    let code = program(FourCc::DXIL, &module, model, links);
    if let Some(hash) = debug_hash.filter(|_| metadata.validator_at_least(1)) {
        let name = DebugName { flags: 0, name: hex(hash.digest) + ".pdb" };
        parts.push(Part::new(FourCc::ILDN, name.write(), links, Span::NONE));
    }
    if extras.always_hash || metadata.validator_at_least(5) {
        let hash = debug_hash.unwrap_or_else(|| hash(&code, false));
        parts.push(Part::new(FourCc::HASH, hash.write(), links, Span::NONE));
    }
    parts.push(code);
}

fn program(name: FourCc, module: &Module, model: ShaderModel, links: &Links) -> Part {
    let (mut links, mut bitcode_links) = (links.fresh(), links.fresh());
    let bitcode = dxlens_bitcode::write(module, &mut bitcode_links);
    let program = Program::new(model.kind.0, pair(model.version), pair(model.dxil_version()), &bitcode);
    links.append(&bitcode_links, program.bitcode_offset());
    Part { name, bytes: program.write(), links }
}

/// Bitcode is a whole number of words, so no padding follows it.
fn hash(program: &Part, includes_source: bool) -> ShaderHash {
    ShaderHash::of(&program.bytes[Program::HEADER_SIZE..], includes_source)
}

/// The module for `STAT`: no code, but counts of its instructions.
fn reflection(stripped: &Module, shader: &Shader, extras: &Extras) -> Module {
    let mut module = extras.reflection_for(shader).map_or(stripped, |earlier| &earlier.module).without_bodies();
    // Version 0.0 tells DXC's reflection that the metadata says what is used, which that of older validators does not.
    if shader.metadata.validator_at_least(5) {
        write_validator_version(&mut module, Version::UNVALIDATED);
    }
    write_counters(&mut module, &counters::count(stripped));
    module
}
