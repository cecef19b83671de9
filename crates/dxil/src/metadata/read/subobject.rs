//! Reads `dx.subobjects`.

use dxlens_spec::{HitGroupType, SubobjectKind as Number};

use rustc_hash::FxHashSet;

use super::{Reader, Tuple};
use crate::metadata::{Subobject, SubobjectKind};

const STATE_OBJECT_FLAGS: u32 = 0x7;
const PIPELINE_FLAGS: u32 = 0x700;

impl Reader<'_> {
    pub(super) fn subobjects(&mut self) -> Vec<Subobject> {
        let nodes = self.module.named_nodes("dx.subobjects");
        let mut names = FxHashSet::default();
        let subobject = |&node| {
            let tuple = self.open(node);
            let operand = tuple.at(0, "the subobject's name");
            let name = self.text(operand);
            if name.is_empty() || !names.insert(self.get(operand)) {
                self.must_be(operand, "unique, and not empty");
            }
            Subobject { name, kind: self.subobject(tuple) }
        };
        nodes.iter().map(subobject).collect()
    }

    fn subobject(&mut self, tuple: Tuple) -> SubobjectKind {
        let (kind, depth) = (tuple.at(1, "the kind of subobject"), tuple.at(2, "the deepest recursion of rays"));
        match Number(self.choice(kind, Number::NAMES)) {
            Number::StateObjectConfig => {
                SubobjectKind::StateObjectConfig { flags: self.flags(tuple, 2, STATE_OBJECT_FLAGS) }
            }
            Number::GlobalRootSignature => SubobjectKind::GlobalRootSignature(self.root_signature(tuple)),
            Number::LocalRootSignature => SubobjectKind::LocalRootSignature(self.root_signature(tuple)),
            Number::SubobjectToExportsAssociation => SubobjectKind::Association {
                subobject: self.text(tuple.at(2, "the associated subobject")),
                exports: self.list(tuple.at(3, "the exports")).each("an export").map(|name| self.text(name)).collect(),
            },
            Number::RaytracingShaderConfig => SubobjectKind::ShaderConfig {
                max_payload_size: self.int(tuple.at(2, "the largest payload, in bytes")),
                max_attribute_size: self.int(tuple.at(3, "the largest hit attributes, in bytes")),
            },
            Number::RaytracingPipelineConfig => SubobjectKind::PipelineConfig { max_recursion_depth: self.int(depth) },
            Number::RaytracingPipelineConfig1 => SubobjectKind::PipelineConfig1 {
                max_recursion_depth: self.int(depth),
                flags: self.flags(tuple, 3, PIPELINE_FLAGS),
            },
            Number::HitGroup => SubobjectKind::HitGroup {
                procedural: self.choice(tuple.at(2, "the kind of geometry"), HitGroupType::NAMES) != 0,
                intersection: self.text(tuple.at(3, "the intersection shader")),
                any_hit: self.text(tuple.at(4, "the any-hit shader")),
                closest_hit: self.text(tuple.at(5, "the closest-hit shader")),
            },
            unknown => {
                self.must_be(kind, "0 to 2 or 8 to 12");
                SubobjectKind::Unknown(unknown.0)
            }
        }
    }

    fn flags(&mut self, tuple: Tuple, at: usize, known: u32) -> u32 {
        let operand = tuple.at(at, "the subobject's flags");
        let flags = self.int(operand);
        if flags & !known != 0 {
            self.must_be(operand, &format!("within {known:#x}"));
        }
        flags
    }

    fn root_signature(&mut self, tuple: Tuple) -> Vec<u8> {
        let data = self.record(tuple.at(2, "the root signature"), 1);
        self.text(tuple.at(3, "the root signature's source"));
        self.blob(data).unwrap_or_default().bytes
    }
}
