//! The container as a tree of fields, as YAML and as a listing.

use dxlens_base::{Diagnostic, LinkedText, Span};
use dxlens_container::{Container, Damage, FieldTree};

use super::read::Origin;
use crate::{Analysis, pending};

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
    pub fn yaml(&self) -> Option<&pending::Yaml> {
        self.yaml.get_or_init(|| Some(pending::yaml_print(self.field_tree()?))).as_ref()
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
