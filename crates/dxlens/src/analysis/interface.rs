//! Reflection, whatever the kind of input.

use dxlens_base::{Diagnostics, LinkedText, Span};
use dxlens_hlsl::clang;
use dxlens_reflect::layout::{Layouter, Rules};
use dxlens_reflect::{Buffer, BufferKind, Interface};

use super::read::Origin;
use crate::{Analysis, Kind};

impl Analysis {
    /// Layouts, bindings, signatures, entry points and root signatures. What the input does not say is `None`.
    pub fn interface(&self) -> &Interface {
        match &self.origin {
            Origin::Declarations(declared) => &declared.interface,
            Origin::Module(read) => self.interface.get_or_init(|| read.declared.clone()),
            Origin::Bytes(..) => self.interface.get_or_init(Interface::default),
        }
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
