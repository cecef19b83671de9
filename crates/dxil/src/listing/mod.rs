//! The listing that `dxc -dumpbin` prints: comments about the container and the shader, and then the module.

mod buffers;
mod calls;
mod parts;
mod resources;
mod shader;
mod subobjects;

pub(crate) use buffers::component_from_name;
pub(crate) use resources::{CLASS_NAMES, ID_PREFIXES};

use dxlens_base::{Sink, Span};
use dxlens_container::rdat::Library;
use dxlens_container::{Container, FourCc};
use dxlens_ir::Printer;

use crate::metadata::Subobject;
use crate::{Programs, Shader};

const SPACES: &str = "                                ";
/// About the size of a small shader's listing.
const TYPICAL_BYTES: usize = 16 << 10;

/// Lists a container. What is missing or damaged is left out.
pub fn of_container(container: &Container, programs: &Programs, out: &mut Sink<Span>) {
    out.reserve(TYPICAL_BYTES);
    parts::describe(container, out);
    let library = container.part(FourCc::RDAT).and_then(|part| Library::read(part.data).ok()).unwrap_or_default();
    if let Some(code) = &programs.code {
        list(code, programs.most_reflective().unwrap_or(code), &library.subobjects, out);
    }
}

/// Lists a module on its own, without the comments that come from a container's parts.
pub fn of_shader(shader: &Shader, out: &mut Sink<Span>) {
    list(shader, shader, &[], out);
}

fn list(code: &Shader, reflection: &Shader, subobjects: &[Subobject], out: &mut Sink<Span>) {
    if code.is_dxil() {
        shader::signatures(&code.metadata, out);
        // The spans of another module would lead into the wrong part.
        let mut unlinked = Sink::new(false);
        let shared = if std::ptr::eq(code, reflection) { &mut *out } else { &mut unlinked };
        buffers::definitions(reflection, shared);
        resources::bindings(&reflection.metadata.resources, shared);
        shader::view_id_state(&reflection.metadata, shared);
        out.push_str(unlinked.text());
        subobjects::list(if subobjects.is_empty() { &code.metadata.subobjects } else { subobjects }, out);
    }
    Printer::new(&code.module).module(out, &mut calls::Comments::new(&code.module));
}

/// Writes `text` and then spaces up to `width` bytes.
fn left(out: &mut Sink<Span>, text: &str, width: usize) {
    out.push_str(text);
    spaces(out, width.saturating_sub(text.len()));
}

/// Writes spaces and then `text`, in `width` bytes or more.
fn right(out: &mut Sink<Span>, text: &str, width: usize) {
    spaces(out, width.saturating_sub(text.len()));
    out.push_str(text);
}

fn right_number(out: &mut Sink<Span>, number: u32, width: usize) {
    spaces(out, width.saturating_sub(number.max(1).ilog10() as usize + 1));
    out.integer(number);
}

/// Moves the text from `start` on to the right of a column of `width` bytes.
fn align_right(out: &mut Sink<Span>, start: usize, width: usize) {
    let missing = (start + width).saturating_sub(out.offset());
    out.text().insert_str(start, &SPACES[..missing]);
}

fn spaces(out: &mut Sink<Span>, count: usize) {
    (0..count / SPACES.len()).for_each(|_| out.push_str(SPACES));
    out.push_str(&SPACES[..count % SPACES.len()]);
}

/// A digest as listings and the names of PDB files spell it.
pub(crate) fn hex(digest: [u8; 16]) -> String {
    format!("{:032x}", u128::from_be_bytes(digest))
}
