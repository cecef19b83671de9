//! From `dx.*` metadata to the model.

mod annotation;
mod cursor;
mod entry;
mod resource;
mod subobject;

use dxlens_base::Span;
use dxlens_ir::{ConstKind, Module, Type, TypeId};
use dxlens_spec::{ShaderKind, ShaderModel, Version};

use super::DxilMetadata;
use cursor::{Operand, Reader, Tuple};

impl DxilMetadata {
    /// Reads all that can be read; [`DxilMetadata::faults`] says what cannot.
    pub fn read(module: &Module) -> DxilMetadata {
        Reader::new(module, None).metadata()
    }
}

/// The `dx.*` operand at a source offset, and what it means.
pub(crate) fn explain_operand(module: &Module, offset: u32) -> Option<(Span, String)> {
    let mut reader = Reader::new(module, Some(offset));
    reader.metadata();
    reader.explanation
}

impl Reader<'_> {
    fn metadata(&mut self) -> DxilMetadata {
        let mut metadata = DxilMetadata {
            validator_version: self.version("dx.valver", false),
            dxil_version: self.version("dx.version", true).unwrap_or_default(),
            ..DxilMetadata::default()
        };
        (metadata.model, metadata.model_span) = self.model();
        self.intermediate_options();
        self.entry_points(&mut metadata);
        if metadata.is_library() {
            metadata.subobjects = self.subobjects();
        }
        self.annotations(&mut metadata);
        let root_signature = self.named("dx.rootSignature", 1, false);
        metadata.root_signature = self.blob(root_signature);
        metadata.view_id_state = self.view_id_state();
        metadata.counters = self.counters();
        metadata.faults = std::mem::take(&mut self.faults);
        metadata
    }

    fn version(&mut self, name: &str, is_required: bool) -> Option<Version> {
        let tuple = self.named(name, 2, is_required);
        tuple.node.map(|_| self.version_at(tuple, 0))
    }

    fn version_at(&mut self, tuple: Tuple, at: usize) -> Version {
        Version::new(self.int(tuple.at(at, "the major version")), self.int(tuple.at(at + 1, "the minor version")))
    }

    fn model(&mut self) -> (ShaderModel, Span) {
        let tuple = self.named("dx.shaderModel", 3, true);
        let prefix = self.text(tuple.at(0, "the kind of shader"));
        let kind = ShaderKind::from_prefix(&prefix).unwrap_or(ShaderKind::Invalid);
        let model = ShaderModel { kind, version: self.version_at(tuple, 1) };
        if tuple.node.is_some() && !model.exists() {
            let Version { major, minor } = model.version;
            self.fault(tuple.span, format!("there is no shader model {prefix}_{major}_{minor}"));
        }
        (model, tuple.span)
    }

    /// These steer DXC's own passes, so only their form matters.
    fn intermediate_options(&mut self) {
        for &node in self.module.named_nodes("dx.intermediateOptions") {
            let tuple = self.open(node);
            let tuple = self.sized(tuple, 2, "an intermediate option");
            let tag = tuple.at(0, "the option's tag");
            if self.int(tag) != 0 {
                self.must_be(tag, "0");
            }
            self.int(tuple.at(1, "the compiler's flags"));
        }
    }

    fn view_id_state(&mut self) -> Vec<u32> {
        let operand = self.named("dx.viewIdState", 1, false).at(0, "the table of which outputs depend on which inputs");
        let module = self.module;
        let Some(value) = self.value(operand) else { return Vec::new() };
        match (module.const_kind(value), &module[module.constant_type(value)]) {
            (Some(ConstKind::Null), _) => Some(Vec::new()),
            (Some(ConstKind::Aggregate(words)), Type::Array { element: TypeId::I32, .. }) => {
                words.iter().map(|&word| Some(module.int(word)? as u32)).collect()
            }
            _ => None,
        }
        .unwrap_or_else(|| self.expected(operand, "an array of i32"))
    }

    /// Nothing depends on these, so a bad one is passed over.
    fn counters(&mut self) -> Vec<(String, u32)> {
        let module = self.module;
        let operands = module.named_nodes("dx.counters").first().map_or(&[][..], |&node| module.operands(node));
        let counter = |&[name, count]: &[_; 2]| Some((module.md_str(name)?.to_owned(), module.md_int(count)? as u32));
        operands.as_chunks().0.iter().take(64).filter_map(counter).collect()
    }

    /// The type of a constant that stands for its type.
    fn type_witness(&mut self, operand: Operand) -> TypeId {
        self.value(operand).map_or(TypeId::VOID, |value| self.module.constant_type(value))
    }
}
