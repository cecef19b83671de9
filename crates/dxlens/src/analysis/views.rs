//! The container as a tree of fields, as YAML and as a listing.

use dxlens_base::{Diagnostic, Diagnostics, LinkedText, Place, Sink, Span, limits};
use dxlens_container::yaml::{self, Dialect, Yaml};
use dxlens_container::{Annotation, Container, Damage, FieldTree, FourCc};
use dxlens_dxil::{Programs, Shader, listing};

use super::read::Origin;
use crate::{Analysis, LlvmRelease};

impl Analysis {
    /// The damage that has come to light in a container that was given.
    pub(super) fn damage(&self) -> Vec<Diagnostic> {
        let Origin::Bytes(bytes, _) = &self.origin else { return Vec::new() };
        let mut found: Vec<_> = match self.tree.get() {
            _ if self.reading.has_errors() => Vec::new(),
            Some(Some(tree)) => tree.damage.iter().map(Damage::diagnostic).collect(),
            _ => {
                let in_parts = self.part_damage.get().into_iter().flatten();
                Container::read(bytes).damage.iter().chain(in_parts).map(Damage::diagnostic).collect()
            }
        };
        for in_bitcode in self.bitcode_damage.get().into_iter().flat_map(|found| found.iter()) {
            if !found.contains(in_bitcode) {
                found.push(in_bitcode.clone());
            }
        }
        found
    }

    pub(super) fn open(&self, container: &Container) -> Programs {
        let mut found = Diagnostics::default();
        let programs = match self.validated_code.take() {
            Some(code) => {
                Programs { code: Some(*code), reflection: Shader::from_part(container, FourCc::STAT, &mut found) }
            }
            None => dxlens_dxil::open(container, &mut found),
        };
        self.bitcode_damage.get_or_init(|| found);
        programs
    }

    pub(super) fn programs(&self) -> &Programs {
        match &self.origin {
            Origin::Module(read) => &read.programs,
            Origin::Bytes(bytes, _) => self.opened.get_or_init(|| self.open(&Container::read(bytes))),
            Origin::Declarations(_) => self.opened.get_or_init(Programs::default),
        }
    }

    /// Every bit of the container with its name, value and meaning. Bitcode is one field here.
    pub fn field_tree(&self) -> Option<&FieldTree> {
        self.tree.get_or_init(|| self.container().map(FieldTree::new)).as_ref()
    }

    /// The [`field_tree`](Self::field_tree), with the same ids, and the blocks and records of the bitcode added.
    pub fn record_tree(&self) -> Option<&FieldTree> {
        let grafted = || {
            let mut tree = self.field_tree()?.clone();
            for field in tree.bitcode() {
                let records = dxlens_bitcode::annotate(tree.bytes_of(field)).into_iter();
                let convert = |dxlens_bitcode::Annotation { depth, name, bits, value }| Annotation {
                    depth: depth as u32,
                    name: name.into(),
                    bits,
                    value,
                    meaning: "",
                };
                tree.graft(field, &mut records.map(convert));
            }
            Some(tree)
        };
        self.record_tree.get_or_init(grafted).as_ref()
    }

    /// The container's YAML, in the dialect that the settings ask for.
    pub fn yaml(&self) -> Option<&Yaml> {
        let dialect = match self.settings.llvm {
            None => Dialect::Lossless,
            Some(LlvmRelease::V21) => Dialect::Llvm21,
            Some(LlvmRelease::V22) => Dialect::Llvm22,
        };
        self.yaml.get_or_init(|| Some(yaml::print(self.field_tree()?, dialect, self.settings.links))).as_ref()
    }

    /// The listing of `dxc -dumpbin`, if there is DXIL and its listing is within the limit.
    pub fn listing(&self) -> Option<&LinkedText<Span>> {
        let list = || {
            let (programs, mut sink) = (self.programs(), Sink::new(self.settings.links));
            let code = programs.code.as_ref()?;
            match self.container().filter(|_| !self.is_declarations_only()) {
                Some(bytes) => listing::of_container(&Container::read(bytes), programs, &mut sink),
                None => listing::of_shader(code, &mut sink),
            }
            Some(sink.finish()).filter(|listing| listing.text.len() <= limits::MAX_LISTING_BYTES)
        };
        self.listing.get_or_init(list).as_ref()
    }

    /// The error for a listing that was asked for and is too long to give.
    pub fn listing_refusal(&self) -> Option<Diagnostic> {
        let is_refused = matches!(self.listing.get(), Some(None)) && self.programs().code.is_some();
        is_refused.then(|| limits::too_many(Place::Whole, limits::MAX_LISTING_BYTES >> 20, "MiB in the listing"))
    }

    /// For a listing: the meaning of the opcode or metadata operand at an offset of the input.
    pub fn hover(&self, offset: u32) -> Option<(Span, String)> {
        let Origin::Module(read) = &self.origin else { return None };
        let found = dxlens_dxil::explain(&read.programs.code.as_ref()?.module, offset)?;
        Some((found.span, found.text))
    }
}
