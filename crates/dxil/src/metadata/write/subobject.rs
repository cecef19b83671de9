//! Writes `dx.subobjects`.

use dxlens_base::Span;
use dxlens_ir::Metadata;

use super::Writer;
use crate::metadata::{Subobject, SubobjectKind, subobject_number};

impl Writer<'_> {
    pub(super) fn subobjects(&mut self) {
        let records: Vec<_> = self.metadata.subobjects.iter().map(|subobject| self.subobject(subobject)).collect();
        self.name("dx.subobjects", &records);
    }

    fn subobject(&mut self, Subobject { name, kind }: &Subobject) -> Metadata {
        let mut operands = vec![self.text(name), self.int(subobject_number(kind).0)];
        match *kind {
            SubobjectKind::StateObjectConfig { flags: only }
            | SubobjectKind::PipelineConfig { max_recursion_depth: only } => {
                operands.push(self.int(only));
            }
            SubobjectKind::ShaderConfig { max_payload_size: first, max_attribute_size: second }
            | SubobjectKind::PipelineConfig1 { max_recursion_depth: first, flags: second } => {
                operands.extend([self.int(first), self.int(second)]);
            }
            SubobjectKind::GlobalRootSignature(ref bytes) | SubobjectKind::LocalRootSignature(ref bytes) => {
                operands.extend([self.blob(bytes, Span::NONE), self.text("")]);
            }
            SubobjectKind::Association { ref subobject, ref exports } => {
                let exports: Vec<_> = exports.iter().map(|export| self.text(export)).collect();
                operands.extend([self.text(subobject), self.tuple(&exports)]);
            }
            SubobjectKind::HitGroup { procedural, ref any_hit, ref closest_hit, ref intersection } => {
                operands.push(self.int(procedural.into()));
                operands.extend([intersection, any_hit, closest_hit].map(|shader| self.text(shader)));
            }
            SubobjectKind::Unknown(_) => {}
        }
        self.tuple(&operands)
    }
}
