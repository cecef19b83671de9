//! The records of entry points: their thread counts, wave sizes and signatures.

use crate::rules::{ENTRY, SIGNATURE};
use crate::scalar::Program;
use dxlens_base::IdMap;
use dxlens_dxil::metadata::{Element, EntryPoint, WaveSize};
use dxlens_ir::{FunctionId, Metadata, Module, NodeId};
use dxlens_reflect::signature::{Packing, pack};
use dxlens_reflect::{Location, SignatureElement};
use dxlens_spec::{ComponentType, InterpolationMode, SemanticKind, ShaderKind, SigPoint, SignatureKind};

/// The node of `!dx.semantic.signatures` for each function that has one.
pub fn signature_nodes(module: &Module) -> IdMap<FunctionId, Option<NodeId>> {
    let mut nodes = IdMap::default();
    for &node in module.named_nodes("dx.semantic.signatures") {
        if let Some(function) = module.operand(node, 0).as_value().and_then(|value| value.as_function()) {
            nodes[function] = Some(node);
        }
    }
    nodes
}

pub fn entry_point(
    program: &mut Program,
    source: FunctionId,
    stage: ShaderKind,
    signatures: Option<NodeId>,
) -> EntryPoint {
    let (name, span) = (program.source.function_name(source).into(), program.source[source].symbol.span);
    let threads = three_numbers(program, source, "hlsl.numthreads");
    let [min, max, preferred] = three_numbers(program, source, "hlsl.wavesize");
    let mut entry =
        EntryPoint { name, stage, threads, wave_size: WaveSize { min, max, preferred }, span, ..Default::default() };
    for (kind, operand) in [(SignatureKind::Input, 1), (SignatureKind::Output, 2)] {
        if let Some(list) = signatures.and_then(|node| program.source.operand(node, operand).as_node()) {
            entry.signatures[kind as usize] = signature(program, list, stage, kind);
        }
    }
    entry
}

/// An attribute such as `"8,8,1"`; zeros if there is none.
fn three_numbers(program: &mut Program, function: FunctionId, key: &str) -> [u32; 3] {
    let function = &program.source[function];
    let Some(text) = program.source.string_attribute(function.attributes, key) else { return [0; 3] };
    let numbers: Option<Vec<u32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).unwrap_or_else(|| {
        program.error(&ENTRY, function.symbol.span, &format!("\"{key}\" must be three numbers, but is \"{text}\""));
        [0; 3]
    })
}

fn signature(program: &mut Program, list: NodeId, stage: ShaderKind, kind: SignatureKind) -> Vec<Element> {
    let module = program.source;
    let Some(point) = SigPoint::of(stage, kind) else {
        program.error(&SIGNATURE, module[list].span, "a shader of this stage has no such signature");
        return Vec::new();
    };
    let mut elements = Vec::new();
    for (position, &node) in module.operands(list).iter().enumerate() {
        match element(module, node).filter(|element| element.id as usize == position) {
            Some(element) => {
                elements.push(SignatureElement { interpolation: interpolation(&element, point), ..element })
            }
            None => {
                let message =
                    format!("expected an element of 13 operands with the id {position}, and an index for each row");
                program.error(&SIGNATURE, module.operand_span(list, position), &message);
            }
        }
    }
    let is_placed = elements.iter().any(|element| element.location.is_some());
    if !is_placed && !pack(&mut elements, point, Packing::PrefixStable, program.target.native_16_bit) {
        program.error(&SIGNATURE, module[list].span, "the elements do not fit in the registers of a signature");
    }
    elements.iter().map(|element| Element::new(element, Some(point))).collect()
}

/// The masks of used columns are left out: they come from the code.
fn element(module: &Module, node: Metadata) -> Option<SignatureElement> {
    let &[id, name, ty, kind, indices, interpolation, rows, columns, row, column, _, _, stream] =
        module.md_operands(node)?
    else {
        return None;
    };
    let int = |operand: Metadata| Some(module.md_int(operand)? as u32);
    let location = Location { row: int(row)?, column: int(column)? };
    let element = SignatureElement {
        id: int(id)?,
        name: module.md_str(name)?.into(),
        span: module[node.as_node()?].span,
        kind: SemanticKind(int(kind)?),
        indices: module.md_operands(indices)?.iter().map(|&index| int(index)).collect::<Option<_>>()?,
        component_type: ComponentType(int(ty)?),
        interpolation: InterpolationMode(int(interpolation)?),
        rows: int(rows)?,
        columns: int(columns).filter(|columns| (1..=4).contains(columns))?,
        location: (location.row != u32::MAX).then_some(location),
        stream: int(stream)?,
        ..Default::default()
    };
    (element.indices.len() == element.rows as usize).then_some(element)
}

/// The default, where the rasteriser may see the value.
fn interpolation(element: &SignatureElement, point: SigPoint) -> InterpolationMode {
    let is_interpolated = !matches!(point, SigPoint::VSIn | SigPoint::PSOut);
    match element.interpolation {
        InterpolationMode::Undefined if is_interpolated => match element.component_type {
            _ if element.kind == SemanticKind::Position => InterpolationMode::LinearNoperspective,
            ty if ty.is_float() && ty.bits() < 64 => InterpolationMode::Linear,
            _ => InterpolationMode::Constant,
        },
        stated => stated,
    }
}
