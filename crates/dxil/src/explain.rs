//! What the text under the pointer means, for an editor's hover.

use dxlens_base::Span;
use dxlens_ir::{Module, Value};
use dxlens_spec::opcode::{Op, OperandType, Parameter};
use dxlens_spec::{Name, ShaderKind};

use crate::ops::{Handles, OpCall, ResourceIndex};
use crate::{DxilMetadata, ResourceProperties, metadata};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Explanation {
    /// The call or operand that is explained.
    pub span: Span,
    /// Plain text of one or more lines.
    pub text: String,
}

/// Explains the `dx.op` call, or the operand of `dx.*` metadata, at an offset in the module's source.
pub fn explain(module: &Module, offset: u32) -> Option<Explanation> {
    for (_, function) in module.functions() {
        let body = &function.body;
        if let Some(id) = body.insts().find(|&id| body[id].span.touches(offset)) {
            let call = OpCall::at(module, body, id)?;
            let metadata = DxilMetadata::read(module);
            let index = ResourceIndex::new(&metadata.resources);
            let text = describe_call(module, &call, &mut Handles::new(module, body, &index));
            return Some(Explanation { span: body[id].span, text });
        }
    }
    metadata::explain_operand(module, offset).map(|(span, text)| Explanation { span, text })
}

fn describe_call(module: &Module, call: &OpCall, handles: &mut Handles) -> String {
    let op = call.op;
    let mut text = format!("{} (opcode {}): shader model 6.{} and later", op.name(), op.number(), op.minimum_minor());
    text += &stages(op);
    for (parameter, &argument) in op.parameters().zip(&call.arguments[1..]) {
        text += "\n";
        text += parameter.name;
        if let Some(value) = describe_argument(module, op, &parameter, argument, handles) {
            text += " = ";
            text += &value;
        }
    }
    text
}

fn stages(op: Op) -> String {
    let is_stage = |name: &&Name| name.value <= ShaderKind::Node.0.into() && name.value != ShaderKind::Library.0.into();
    let all = ShaderKind::NAMES.entries.iter().filter(is_stage);
    let allowed: Vec<_> =
        all.clone().filter(|name| op.stages() >> name.value & 1 != 0).map(|name| name.label).collect();
    if allowed.len() == all.count() { String::new() } else { format!(", in {} shaders", allowed.join(", ")) }
}

fn describe_argument(
    module: &Module,
    op: Op,
    parameter: &Parameter,
    value: Value,
    handles: &mut Handles,
) -> Option<String> {
    match parameter.ty {
        _ if module.is_undef(value) => Some("unused".to_owned()),
        OperandType::Named("ResourceProperties") => Some(ResourceProperties::read(module, value)?.to_string()),
        OperandType::Named("Handle") => match handles.resource(value) {
            Some(resource) => Some(crate::interface::binding(resource).to_string()),
            None => Some(handles.properties(value)?.to_string()),
        },
        _ => {
            let number = module.int(value).and_then(|number| usize::try_from(number).ok());
            let name = number.and_then(|number| op.value_names(parameter).get(number));
            name.map(|name| (*name).to_owned()).or_else(|| Some(module.int(value)?.to_string()))
        }
    }
}
