//! From the model to `dx.*` metadata, in DXC's order and with what the validator version knows.

mod annotation;
mod entry;
mod subobject;

use dxlens_base::Span;
use dxlens_ir::{CastOp, Flags, Metadata, Module, NodeId, NodeKind, Op, TypeId};
use dxlens_spec::{ComponentType, ResourceClass, ResourceKind, Version};

use super::{DxilMetadata, Resource};

/// The named lists that the model stands for.
const LISTS: [&str; 11] = [
    "dx.version",
    "dx.valver",
    "dx.shaderModel",
    "dx.resources",
    "dx.typeAnnotations",
    "dx.viewIdState",
    "dx.dxrPayloadAnnotations",
    "dx.subobjects",
    "dx.entryPoints",
    "dx.rootSignature",
    "dx.counters",
];

impl DxilMetadata {
    /// Replaces the module's `dx.*` lists with what this states. [`crate::emit`] first derives what the code decides.
    pub fn write(&self, module: &mut Module) {
        module.retain_named_metadata(&|name| !LISTS.contains(&name));
        let mut writer = Writer { module, metadata: self };
        writer.versions();
        let resources = writer.resources();
        writer.name("dx.resources", &[resources]);
        writer.type_annotations();
        writer.view_id_state();
        writer.payloads();
        writer.subobjects();
        writer.entry_points(resources);
        let root_signature = self.root_signature.as_ref().map(|blob| writer.blob(&blob.bytes, blob.span));
        writer.name("dx.rootSignature", root_signature.as_slice());
        write_counters(module, &self.counters);
    }
}

pub(crate) fn write_validator_version(module: &mut Module, version: Version) {
    let numbers = [version.major, version.minor].map(|number| module.new_md_i32(number));
    let node = module.tuple(&numbers);
    module.set_named_metadata("dx.valver", &[node]);
}

pub(crate) fn write_counters(module: &mut Module, counters: &[(String, u32)]) {
    let pairs = counters.iter().flat_map(|(name, count)| [module.new_md_string(name), module.new_md_i32(*count)]);
    let operands: Vec<_> = pairs.collect();
    if !operands.is_empty() {
        let node = module.tuple(&operands);
        module.set_named_metadata("dx.counters", &[node]);
    }
}

struct Writer<'a> {
    module: &'a mut Module,
    metadata: &'a DxilMetadata,
}

/// A list of tags and values in the making.
type Tagged = Vec<Metadata>;

impl Writer<'_> {
    fn int(&mut self, value: u32) -> Metadata {
        self.module.new_md_i32(value)
    }

    fn byte(&mut self, value: u32) -> Metadata {
        self.module.new_md_int(TypeId::I8, value.into())
    }

    fn flag(&mut self, value: bool) -> Metadata {
        self.module.const_bool(value).into()
    }

    fn text(&mut self, text: &str) -> Metadata {
        self.module.new_md_string(text)
    }

    fn record(&mut self, operands: &[Metadata], span: Span) -> Metadata {
        self.module.add_node(NodeKind::Tuple, false, operands, span).into()
    }

    fn tuple(&mut self, operands: &[Metadata]) -> Metadata {
        self.record(operands, Span::NONE)
    }

    /// Null if there is nothing in it.
    fn list(&mut self, operands: &[Metadata]) -> Metadata {
        if operands.iter().all(|operand| operand.is_null()) { Metadata::Null } else { self.tuple(operands) }
    }

    fn ints(&mut self, values: &[u32]) -> Metadata {
        let operands: Vec<_> = values.iter().map(|&value| self.int(value)).collect();
        self.tuple(&operands)
    }

    fn blob(&mut self, bytes: &[u8], span: Span) -> Metadata {
        let array = self.module.const_string(bytes);
        self.record(&[array.into()], span)
    }

    fn tag(&mut self, list: &mut Tagged, tag: u32, value: Metadata) {
        list.extend([self.int(tag), value]);
    }

    fn tag_int(&mut self, list: &mut Tagged, tag: u32, value: Option<u32>) {
        list.extend(value.into_iter().flat_map(|value| [self.int(tag), self.int(value)]));
    }

    /// Zero is left out.
    fn tag_count(&mut self, list: &mut Tagged, tag: u32, value: u32) {
        self.tag_int(list, tag, (value != 0).then_some(value));
    }

    fn tag_flag(&mut self, list: &mut Tagged, tag: u32, is_set: bool) {
        if is_set {
            list.extend([self.int(tag), self.flag(true)]);
        }
    }

    /// Lists the nodes among `operands`, if there are any.
    fn name(&mut self, name: &str, operands: &[Metadata]) {
        let nodes: Vec<NodeId> = operands.iter().filter_map(|operand| operand.as_node()).collect();
        if !nodes.is_empty() {
            self.module.set_named_metadata(name, &nodes);
        }
    }

    fn versions(&mut self) {
        let DxilMetadata { model, model_span, dxil_version, validator_version, .. } = *self.metadata;
        let version = self.ints(&[dxil_version.major, dxil_version.minor]);
        self.name("dx.version", &[version]);
        validator_version.into_iter().for_each(|version| write_validator_version(self.module, version));
        let prefix = self.text(model.kind.prefix().unwrap_or("invalid"));
        let operands = [prefix, self.int(model.version.major), self.int(model.version.minor)];
        let model = self.record(&operands, model_span);
        self.name("dx.shaderModel", &[model]);
    }

    fn view_id_state(&mut self) {
        let words = &self.metadata.view_id_state;
        if words.iter().any(|&word| word != 0) {
            let words: Vec<_> = words.iter().map(|&word| self.module.const_i32(word)).collect();
            let ty = self.module.array_type(TypeId::I32, words.len() as u64);
            let array = self.module.const_aggregate(ty, &words);
            let node = self.tuple(&[array.into()]);
            self.name("dx.viewIdState", &[node]);
        }
    }

    fn resources(&mut self) -> Metadata {
        let lists = self.metadata.resources.by_class.each_ref().map(|resources| {
            let records: Vec<_> = resources.iter().map(|resource| self.resource(resource)).collect();
            self.list(&records)
        });
        self.list(&lists)
    }

    fn symbol(&mut self, resource: &Resource) -> Metadata {
        let pointer = self.module.pointer_type(resource.ty, 0);
        match resource.symbol {
            None => self.module.const_undef(pointer),
            Some(symbol) if self.module[self.module.constant_type(symbol)].pointee() == Some(resource.ty) => symbol,
            Some(symbol) => self.module.const_expr(pointer, Op::Cast(CastOp::Bitcast), Flags::NONE, &[symbol]),
        }
        .into()
    }

    fn resource(&mut self, resource: &Resource) -> Metadata {
        let mut operands = vec![self.int(resource.id), self.symbol(resource), self.text(&resource.name)];
        operands.extend([resource.space, resource.lower_bound, resource.range_size].map(|value| self.int(value)));
        let mut extras = Tagged::new();
        match resource.class {
            ResourceClass::CBuffer => {
                operands.push(self.int(resource.size));
                self.tag_flag(&mut extras, 0, resource.kind == ResourceKind::TBuffer);
            }
            ResourceClass::Sampler => operands.push(self.int(resource.sampler_kind.0)),
            ResourceClass::SRV => {
                operands.extend([self.int(resource.kind.0), self.int(resource.sample_count)]);
                extras = self.view_extras(resource);
            }
            _ => {
                operands.push(self.int(resource.kind.0));
                let flags = [resource.globally_coherent, resource.has_counter, resource.rasterizer_ordered];
                operands.extend(flags.map(|flag| self.flag(flag)));
                extras = self.view_extras(resource);
            }
        }
        operands.push(self.list(&extras));
        self.record(&operands, resource.span)
    }

    fn view_extras(&mut self, resource: &Resource) -> Tagged {
        let mut extras = Tagged::new();
        let has_type = resource.class == ResourceClass::SRV || resource.element_type != ComponentType::Invalid;
        match resource.kind {
            ResourceKind::StructuredBuffer => self.tag_int(&mut extras, 1, Some(resource.stride)),
            ResourceKind::RawBuffer => {}
            _ => self.tag_int(&mut extras, 0, has_type.then_some(resource.element_type.0)),
        }
        self.tag_int(&mut extras, 2, resource.kind.is_feedback().then_some(resource.feedback.0));
        self.tag_count(&mut extras, 3, (resource.has_atomic64_use && self.metadata.validator_at_least(6)).into());
        self.tag_flag(&mut extras, 4, resource.reorder_coherent && self.metadata.validator_at_least(9));
        extras
    }
}
