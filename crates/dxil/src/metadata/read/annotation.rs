//! Reads the annotations of structs, functions and ray payloads.

use dxlens_ir::TypeId;
use dxlens_spec::InterpolationMode;

use super::{Operand, Reader, Tuple};
use crate::ResourceProperties;
use crate::metadata::*;

const FIELD_TAGS: [&str; 14] = [
    "",
    "",
    "the shape of the matrix",
    "the offset in a cbuffer, in bytes",
    "the semantic",
    "the interpolation mode",
    "the field's name",
    "the component type",
    "whether it is precise",
    "whether the shader uses it",
    "the resource's properties",
    "the bit-fields that it stores",
    "the width in bits",
    "the length of the vector",
];

/// The bits that a payload field's access may have.
const ACCESS_BITS: u32 = 0x3333;

impl Reader<'_> {
    pub(super) fn annotations(&mut self, metadata: &mut DxilMetadata) {
        self.strictness = FaultKind::Unrecognised;
        if let Some(list) = self.module.named_metadata("dx.typeAnnotations") {
            if list.nodes.len() > 2 {
                self.fault(list.span, "!dx.typeAnnotations must list at most two nodes".to_owned());
            }
            for &node in &list.nodes {
                let tuple = self.open(node);
                self.type_annotations(tuple, &mut metadata.annotations);
            }
        }
        if let Some(list) = self.module.named_metadata("dx.dxrPayloadAnnotations") {
            if !metadata.model.at_least(6, 6) {
                self.fault(list.span, "payload annotations need shader model 6.6".to_owned());
            }
            for &node in &list.nodes {
                let tuple = self.open(node);
                self.payloads(tuple, &mut metadata.annotations.payloads);
            }
        }
        self.strictness = FaultKind::Malformed;
    }

    /// Where each pair starts in a tag that is followed by pairs.
    fn pairs(&mut self, tuple: Tuple) -> impl Iterator<Item = usize> + use<> {
        if tuple.len.is_multiple_of(2) {
            self.fault(tuple.span, "a list of annotations must hold a tag, and then pairs".to_owned());
        }
        (1..tuple.len.saturating_sub(1)).step_by(2)
    }

    fn type_annotations(&mut self, tuple: Tuple, annotations: &mut Annotations) {
        let of_structs = self.int(tuple.at(0, "what is annotated: 0 for structs, 1 for functions")) == 0;
        for at in self.pairs(tuple) {
            if of_structs {
                let ty = self.struct_type(tuple.at(at, "the annotated struct"));
                let annotation = self.struct_annotation(ty, tuple.at(at + 1, "the struct's size and fields"));
                annotations.add_struct(annotation);
            } else if let Some(function) = self.function(tuple.at(at, "the annotated function")) {
                let count = self.module[function].body.arguments.len() + 1;
                let list = self.record(tuple.at(at + 1, "the list of the result and the parameters"), count);
                let parameters = list.each("a result or parameter").map(|item| self.parameter(item)).collect();
                annotations.functions.push(FunctionAnnotation { function, parameters });
            }
        }
    }

    fn struct_type(&mut self, operand: Operand) -> TypeId {
        let ty = self.type_witness(operand);
        if self.module[ty].as_struct().is_some() { ty } else { self.expected(operand, "a constant of a struct type") }
    }

    fn struct_annotation(&mut self, ty: TypeId, operand: Operand) -> StructAnnotation {
        let mut tuple = self.list(operand);
        let count = if tuple.len == 1 { 0 } else { self.module.fields(ty).len() };
        let mut template_arguments = Vec::new();
        if tuple.len == count + 2 {
            let extras = self.optional_list(tuple.at(count + 1, "the struct's further properties"));
            for (_, list) in self.tagged(extras, &["the template's arguments"]) {
                let arguments = self.list(list).each("a template argument");
                template_arguments = arguments.filter_map(|argument| self.template_argument(argument)).collect();
            }
        } else {
            tuple = self.sized(tuple, count + 1, "the struct's annotation");
        }
        StructAnnotation {
            ty,
            size: self.int(tuple.at(0, "the size in a cbuffer, in bytes")),
            fields: tuple.each("a field").skip(1).take(count).map(|field| self.field(field, true)).collect(),
            template_arguments,
            span: tuple.span,
        }
    }

    fn template_argument(&mut self, operand: Operand) -> Option<TemplateArgument> {
        let tuple = self.record(operand, 2);
        Some(match self.tagged(tuple, &["a type", "an integer"]).pop()? {
            (0, value) => TemplateArgument::Type(self.type_witness(value)),
            (_, value) => TemplateArgument::Integer(self.wide_int(value)),
        })
    }

    fn parameter(&mut self, operand: Operand) -> ParameterAnnotation {
        let tuple = self.record(operand, 3);
        ParameterAnnotation {
            qualifier: self.int(tuple.at(0, "the direction: 0 for in, 1 for out, 2 for inout")),
            field: self.field(tuple.at(1, "the parameter's properties"), true),
            semantic_indices: self.ints(tuple.at(2, "the semantic indices"), "a semantic index"),
        }
    }

    fn field(&mut self, operand: Operand, may_store_bits: bool) -> FieldAnnotation {
        let tuple = self.list(operand);
        let mut field = FieldAnnotation { span: tuple.span, ..FieldAnnotation::default() };
        for (tag, value) in self.tagged(tuple, &FIELD_TAGS) {
            match tag {
                2 => field.matrix = Some(self.matrix(value)),
                3 => field.offset = Some(self.int(value)),
                4 => field.semantic = self.text(value),
                5 => field.interpolation = InterpolationMode(self.choice(value, InterpolationMode::NAMES)),
                6 => field.name = self.text(value),
                7 => field.component_type = self.component_type(value),
                8 => field.is_precise = self.flag(value),
                9 => field.is_used = self.flag(value),
                10 => {
                    let properties = self.value(value).and_then(|words| ResourceProperties::read(self.module, words));
                    field.resource = properties.or_else(|| self.expected(value, "a struct of two integers"));
                }
                11 if may_store_bits => {
                    field.bit_fields =
                        self.list(value).each("a bit-field").map(|bits| self.field(bits, false)).collect();
                }
                12 => field.bit_width = self.int(value),
                13 => field.vector_size = self.int(value),
                _ => self.must_be(value, "left out of a bit-field"),
            }
        }
        field
    }

    fn matrix(&mut self, operand: Operand) -> MatrixAnnotation {
        let tuple = self.record(operand, 3);
        MatrixAnnotation {
            rows: self.int(tuple.at(0, "the number of rows")),
            columns: self.int(tuple.at(1, "the number of columns")),
            order: MatrixOrder(self.choice(tuple.at(2, "the order in memory"), MatrixOrder::NAMES)),
        }
    }

    fn payloads(&mut self, tuple: Tuple, payloads: &mut Vec<PayloadAnnotation>) {
        let tag = tuple.at(0, "the tag of payload annotations");
        if self.int(tag) != 0 {
            self.must_be(tag, "0");
        }
        for at in self.pairs(tuple) {
            let ty = self.struct_type(tuple.at(at, "the payload's struct"));
            let fields =
                self.record(tuple.at(at + 1, "the list of the payload's fields"), self.module.fields(ty).len());
            payloads.push(PayloadAnnotation { ty, access: fields.each("a field").map(|f| self.access(f)).collect() });
        }
    }

    fn access(&mut self, field: Operand) -> u32 {
        let tuple = self.list(field);
        let Some((_, value)) = self.tagged(tuple, &["the mask of the stages that read and write it"]).pop() else {
            return 0;
        };
        let access = self.int(value);
        if access & !ACCESS_BITS != 0 {
            self.must_be(value, "within 0x3333");
        }
        access
    }
}
