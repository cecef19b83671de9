//! What the text under the pointer means, for an editor's hover.

use dxlens_base::Span;
use dxlens_ir::{Function, Module, Value};
use dxlens_spec::opcode::{Op, OperandType, Parameter};
use dxlens_spec::{Name, ShaderKind};

use crate::metadata::{self, EntryPoint};
use crate::ops::{Handles, OpCall, ResourceIndex};
use crate::{DxilMetadata, ResourceProperties, interface};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Explanation {
    /// The call or operand that is explained.
    pub span: Span,
    /// Plain text of one or more lines.
    pub text: String,
}

/// Explains the `dx.op` call, or the operand of `dx.*` metadata, at an offset in the module's source.
pub fn explain(module: &Module, offset: u32) -> Option<Explanation> {
    for (function, Function { body, .. }) in module.functions() {
        if let Some(id) = body.insts().find(|&id| body[id].span.touches(offset)) {
            let call = OpCall::at(module, body, id)?;
            let metadata = DxilMetadata::read(module);
            let index = ResourceIndex::new(&metadata.resources);
            let entry = metadata.entry().or(metadata.entries_by_function()[function]);
            let text = Describer { module, call, entry, handles: Handles::new(module, body, &index) }.describe();
            return Some(Explanation { span: body[id].span, text });
        }
    }
    metadata::explain_operand(module, offset).map(|(span, text)| Explanation { span, text })
}

struct Describer<'a> {
    module: &'a Module,
    call: OpCall<'a>,
    entry: Option<&'a EntryPoint>,
    handles: Handles<'a>,
}

impl Describer<'_> {
    fn describe(&mut self) -> String {
        let OpCall { op, arguments, .. } = self.call;
        let summary = op.summary().map(|summary| format!(": {summary}")).unwrap_or_default();
        let mut lines = vec![
            format!("{} (opcode {}){summary}", op.name(), op.number()),
            format!("Shader model 6.{} and later{}", op.minimum_minor(), stages(op)),
        ];
        for (index, (parameter, &argument)) in op.parameters().zip(&arguments[1..]).enumerate() {
            let element = if index == 0 { self.element() } else { None };
            lines.push(match element.or_else(|| self.argument(&parameter, argument)) {
                Some(value) => format!("{} = {value}", parameter.name),
                None => parameter.name.to_owned(),
            });
        }
        lines.join("\n")
    }

    /// The signature element that the call reads or writes.
    fn element(&self) -> Option<String> {
        let id = self.call.int(self.module, 1)?;
        let element = self.entry?.signature(self.call.signature()?).get(usize::try_from(id).ok()?)?;
        Some(format!("{id} ({}{})", element.display_name(), element.indices.first()?))
    }

    fn argument(&mut self, parameter: &Parameter, value: Value) -> Option<String> {
        let module = self.module;
        match parameter.ty {
            _ if module.is_undef(value) => Some("unused".to_owned()),
            OperandType::Named("ResourceProperties") => Some(ResourceProperties::read(module, value)?.to_string()),
            OperandType::Named("Handle") => match self.handles.resource(value) {
                Some(resource) => Some(interface::binding(resource).to_string()),
                None => Some(self.handles.properties(value)?.to_string()),
            },
            OperandType::Int(1) => Some((module.int(value)? != 0).to_string()),
            _ => {
                let number = module.signed_int(value)?;
                let name = usize::try_from(number).ok().and_then(|at| self.call.op.value_names(parameter).get(at));
                Some(name.map_or_else(|| number.to_string(), |&name| name.to_owned()))
            }
        }
    }
}

fn stages(op: Op) -> String {
    let is_stage = |name: &&Name| name.value <= ShaderKind::Node.0.into() && name.value != ShaderKind::Library.0.into();
    let all = ShaderKind::NAMES.entries.iter().filter(is_stage);
    let allowed: Vec<_> =
        all.clone().filter(|name| op.stages() >> name.value & 1 != 0).map(|name| name.label).collect();
    if allowed.len() == all.count() { String::new() } else { format!(", in {} shaders", allowed.join(", ")) }
}
