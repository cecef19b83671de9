//! Writes the annotations of structs, functions and ray payloads.

use dxlens_ir::{Metadata, Value};

use super::{Tagged, Writer};
use crate::metadata::*;

impl Writer<'_> {
    /// A tag and its pairs; null if there are none.
    fn annotation_list(&mut self, tag: u32, mut pairs: Vec<Metadata>) -> Metadata {
        if !pairs.is_empty() {
            pairs.insert(0, self.int(tag));
        }
        self.list(&pairs)
    }

    pub(super) fn type_annotations(&mut self) {
        let annotations = &self.metadata.annotations;
        let (mut structs, mut functions) = (Vec::new(), Vec::new());
        for annotation in annotations.structs() {
            structs.extend([self.module.const_undef(annotation.ty).into(), self.struct_annotation(annotation)]);
        }
        for annotation in &annotations.functions {
            let parameters: Vec<_> = annotation.parameters.iter().map(|parameter| self.parameter(parameter)).collect();
            functions.extend([Value::Function(annotation.function).into(), self.tuple(&parameters)]);
        }
        let lists = [self.annotation_list(0, structs), self.annotation_list(1, functions)];
        self.name("dx.typeAnnotations", &lists);
    }

    fn struct_annotation(&mut self, annotation: &StructAnnotation) -> Metadata {
        let mut operands = vec![self.int(annotation.size)];
        operands.extend(annotation.fields.iter().map(|field| self.field(field)));
        if !annotation.template_arguments.is_empty() {
            let arguments: Vec<_> = annotation.template_arguments.iter().map(|&item| self.argument(item)).collect();
            let extras = [self.int(0), self.tuple(&arguments)];
            operands.push(self.tuple(&extras));
        }
        self.record(&operands, annotation.span)
    }

    fn argument(&mut self, argument: TemplateArgument) -> Metadata {
        let operands = match argument {
            TemplateArgument::Type(ty) => [self.int(0), self.module.const_undef(ty).into()],
            TemplateArgument::Integer(value) => [self.int(1), self.module.const_i64(value).into()],
        };
        self.tuple(&operands)
    }

    fn parameter(&mut self, parameter: &ParameterAnnotation) -> Metadata {
        let indices = self.ints(&parameter.semantic_indices);
        let operands = [self.int(parameter.qualifier), self.field(&parameter.field), indices];
        self.tuple(&operands)
    }

    fn tag_text(&mut self, list: &mut Tagged, tag: u32, text: &str) {
        if !text.is_empty() {
            list.extend([self.int(tag), self.text(text)]);
        }
    }

    fn field(&mut self, field: &FieldAnnotation) -> Metadata {
        let list = &mut Tagged::new();
        self.tag_text(list, 6, &field.name);
        self.tag_flag(list, 8, field.is_precise);
        if let Some(matrix) = field.matrix {
            list.extend([self.int(2), self.ints(&[matrix.rows, matrix.columns, matrix.order.0])]);
        }
        self.tag_int(list, 3, field.offset);
        self.tag_text(list, 4, &field.semantic);
        self.tag_count(list, 5, field.interpolation.0);
        self.tag_count(list, 7, field.component_type.0);
        self.tag_flag(list, 9, field.is_used && self.metadata.validator_at_least(5));
        if let Some(properties) = field.resource.filter(|_| self.metadata.validator_at_least(8)) {
            list.extend([self.int(10), properties.constant(self.module).into()]);
        }
        if !field.bit_fields.is_empty() && self.metadata.validator_at_least(7) {
            let bit_fields: Vec<_> = field.bit_fields.iter().map(|bits| self.field(bits)).collect();
            list.extend([self.int(11), self.tuple(&bit_fields)]);
        }
        self.tag_count(list, 12, field.bit_width);
        if self.metadata.validator_at_least(8) {
            self.tag_count(list, 13, field.vector_size);
        }
        self.record(list, field.span)
    }

    pub(super) fn payloads(&mut self) {
        let mut pairs = Vec::new();
        for payload in &self.metadata.annotations.payloads {
            let fields: Vec<_> = payload.access.iter().map(|&access| self.ints(&[0, access])).collect();
            pairs.extend([self.module.const_undef(payload.ty).into(), self.tuple(&fields)]);
        }
        let list = self.annotation_list(0, pairs);
        self.name("dx.dxrPayloadAnnotations", &[list]);
    }
}
