//! The container as a tree of fields, as YAML and as a listing.

use dxlens_base::{Diagnostic, LinkedText, Span};
use dxlens_container::yaml::{self, Dialect, Yaml};
use dxlens_container::{Container, Damage, FieldTree};

use super::read::Origin;
use crate::{Analysis, LlvmRelease};

impl Analysis {
    /// The damage that has come to light in a container that was given.
    pub(super) fn damage(&self) -> Vec<Diagnostic> {
        let (Origin::Bytes(..), Some(bytes)) = (&self.origin, self.container()) else { return Vec::new() };
        match self.tree.get() {
            Some(Some(tree)) => tree.damage.iter().map(Damage::diagnostic).collect(),
            _ => Container::read(bytes).damage.iter().map(Damage::diagnostic).collect(),
        }
    }

    /// Every bit of the container with its name, value and meaning. Bitcode is one field here.
    pub fn field_tree(&self) -> Option<&FieldTree> {
        self.tree.get_or_init(|| self.container().map(FieldTree::new)).as_ref()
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

    /// The listing of `dxc -dumpbin`, if there is DXIL.
    pub fn listing(&self) -> Option<&LinkedText<Span>> {
        self.listing.get_or_init(|| None).as_ref()
    }

    /// For IR: the meaning of the opcode or metadata operand at an offset of the input.
    pub fn hover(&self, _offset: u32) -> Option<(Span, String)> {
        None
    }
}
