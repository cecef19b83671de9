//! Reads the resources that the first entry point lists.

use dxlens_ir::{CastOp, ConstKind, Op, TypeId};
use dxlens_spec::{ResourceClass, ResourceKind, SamplerFeedbackType, SamplerKind, ShaderModel};

use super::{Operand, Reader, Tuple};
use crate::metadata::{Resource, Resources};

/// For each class: its list, one of its records, and the operands of a record.
const CLASSES: [(&str, &str, usize); 4] = [
    ("the SRVs", "an SRV", 9),
    ("the UAVs", "a UAV", 11),
    ("the cbuffers", "a cbuffer", 8),
    ("the samplers", "a sampler", 8),
];

const VIEW_TAGS: [&str; 5] = [
    "the element type",
    "the stride in bytes",
    "the kind of sampler feedback",
    "whether 64-bit atomics use it",
    "whether it is reordercoherent",
];

impl Reader<'_> {
    pub(super) fn resources(&mut self, operand: Operand, model: ShaderModel) -> Resources {
        let lists = self.optional_record(operand, 4);
        let mut resources = Resources::default();
        for (class, (list, record, len)) in CLASSES.into_iter().enumerate() {
            for operand in self.optional_list(lists.at(class, list)).each(record) {
                let tuple = self.record(operand, len);
                if tuple.node.is_some() {
                    resources.by_class[class].push(self.resource(tuple, ResourceClass(class as u32), model));
                }
            }
        }
        resources
    }

    fn resource(&mut self, tuple: Tuple, class: ResourceClass, model: ShaderModel) -> Resource {
        let module = self.module;
        let stated = self.value(tuple.at(1, "the resource's variable, which gives its type"));
        let symbol = match stated.and_then(|symbol| module.const_kind(symbol)) {
            // From 6.6 on, a library's variable is a handle that is cast to the declared type.
            Some(ConstKind::Expr { op: Op::Cast(CastOp::Bitcast), operands, .. }) if model.at_least(6, 6) => {
                operands.first().copied()
            }
            _ => stated,
        };
        let mut resource = Resource {
            class,
            id: self.int(tuple.at(0, "the resource's ID within its class")),
            symbol,
            ty: stated.and_then(|symbol| module[module.constant_type(symbol)].pointee()).unwrap_or(TypeId::VOID),
            name: self.text(tuple.at(2, "the resource's name")),
            space: self.int(tuple.at(3, "the register space")),
            lower_bound: self.int(tuple.at(4, "the first register")),
            range_size: self.int(tuple.at(5, "the number of registers, or -1 for unbounded")),
            node: tuple.node,
            span: tuple.span,
            ..Resource::default()
        };
        let extras = tuple.at(tuple.len - 1, "the resource's further properties");
        match class {
            ResourceClass::CBuffer => self.cbuffer(tuple, extras, &mut resource),
            ResourceClass::Sampler => {
                resource.kind = ResourceKind::Sampler;
                resource.sampler_kind =
                    SamplerKind(self.choice(tuple.at(6, "the kind of sampler"), SamplerKind::NAMES));
            }
            _ => self.view(tuple, extras, &mut resource),
        }
        resource
    }

    fn cbuffer(&mut self, tuple: Tuple, extras: Operand, resource: &mut Resource) {
        resource.kind = ResourceKind::CBuffer;
        resource.size = self.int(tuple.at(6, "the size in bytes"));
        let extras = self.optional_list(extras);
        for (_, value) in self.tagged(extras, &["whether it is a tbuffer"]) {
            if self.flag(value) {
                resource.kind = ResourceKind::TBuffer;
            }
        }
    }

    fn view(&mut self, tuple: Tuple, extras: Operand, resource: &mut Resource) {
        resource.kind = ResourceKind(self.choice(tuple.at(6, "the kind of resource"), ResourceKind::NAMES));
        resource.stride = if resource.kind == ResourceKind::RawBuffer { 1 } else { 4 };
        let is_uav = resource.class == ResourceClass::UAV;
        if is_uav {
            resource.globally_coherent = self.flag(tuple.at(7, "whether it is globallycoherent"));
            resource.has_counter = self.flag(tuple.at(8, "whether it has a counter"));
            resource.rasterizer_ordered = self.flag(tuple.at(9, "whether it is rasterizer ordered"));
        } else {
            resource.sample_count = self.int(tuple.at(7, "the number of samples"));
        }
        let extras = self.optional_list(extras);
        for (tag, value) in self.tagged(extras, if is_uav { &VIEW_TAGS } else { &VIEW_TAGS[..2] }) {
            match tag {
                0 => resource.element_type = self.component_type(value),
                1 => resource.stride = self.int(value),
                2 => resource.feedback = SamplerFeedbackType(self.choice(value, SamplerFeedbackType::NAMES)),
                3 => resource.has_atomic64_use = self.flag(value),
                _ => resource.reorder_coherent = self.flag(value),
            }
        }
    }
}
