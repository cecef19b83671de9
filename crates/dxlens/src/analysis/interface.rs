//! Reflection, whatever the kind of input.

use dxlens_base::{Diagnostics, LinkedText, Span};
use dxlens_container::Container;
use dxlens_dxil::interface;
use dxlens_hlsl::clang;
use dxlens_reflect::layout::{Layouter, Rules};
use dxlens_reflect::{Buffer, BufferKind, Interface};

use super::MAX_KEPT_SIZE;
use super::read::{Origin, ReadModule};
use crate::{Analysis, Kind};

impl Analysis {
    /// Layouts, bindings, signatures, entry points and root signatures. What the input does not say is `None`.
    pub fn interface(&self) -> &Interface {
        match &self.origin {
            Origin::Declarations(declared) => &declared.interface,
            Origin::Module(read) => &self.interface.get_or_init(|| self.reflect_module(read)).0,
            Origin::Bytes(bytes, _) => &self.interface.get_or_init(|| self.reflect_container(bytes)).0,
        }
    }

    fn reflect_container(&self, bytes: &[u8]) -> (Interface, Diagnostics) {
        let (container, mut found) = (Container::read(bytes), Diagnostics::default());
        let unkept = self.opened.get().is_none().then(|| self.open(&container));
        let programs = unkept.as_ref().unwrap_or_else(|| self.programs());
        let (from_parts, damage) = dxlens_container::interface_and_damage(&container);
        self.part_damage.get_or_init(|| damage);
        let interface = interface::of_container(from_parts, programs, &mut found);
        if let Some(programs) = unkept.filter(|programs| programs.size() <= MAX_KEPT_SIZE) {
            self.opened.get_or_init(|| programs);
        }
        (interface, found)
    }

    fn reflect_module(&self, read: &ReadModule) -> (Interface, Diagnostics) {
        let mut found = Diagnostics::default();
        let Some(shader) = &read.programs.code else { return (read.declared.clone(), found) };
        let listing = self.sources.files().first().filter(|_| !read.is_lowered).map(|file| file.text.as_str());
        let mut whole = interface::of_shader(shader, listing, &mut found);
        if read.is_lowered {
            whole.buffers.clone_from(&read.declared.buffers);
        }
        let carried =
            || dxlens_container::interface(&Container::read(self.settings.original.as_deref()?)).root_signature;
        whole.root_signature = whole.root_signature.or_else(|| read.declared.root_signature.clone()).or_else(carried);
        whole.named_root_signatures.extend_from_slice(&read.declared.named_root_signatures);
        (whole, found)
    }

    /// For HLSL: the IR that Clang emits for its buffers, linked to their declarations.
    pub fn clang_ir(&self, diagnostics: &mut Diagnostics) -> Option<LinkedText<Span>> {
        let main = self.sources.files().first().filter(|_| self.kind == Kind::Hlsl)?;
        Some(clang::module(self.interface(), &main.name, diagnostics))
    }

    /// The IR types of a buffer with their `dx.Padding`: Clang's for HLSL, and otherwise at the stated offsets.
    pub fn padded_types(&self, buffer: &Buffer) -> Option<LinkedText<Span>> {
        if self.kind == Kind::Hlsl && buffer.kind != BufferKind::Structured {
            return clang::padded_types(&Layouter::new(Rules::ClangCbuffer).lay_out_buffer(buffer));
        }
        clang::padded_types(buffer)
    }
}
