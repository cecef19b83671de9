//! The comments on an entry point's signatures, and on how its outputs depend on its inputs.

use dxlens_base::{Sink, Span};
use dxlens_reflect::signature::mask_letters;
use dxlens_spec::ShaderKind;

use super::{left, right, right_number};
use crate::DxilMetadata;
use crate::view_id::{Dependences, Table};

pub fn signatures(metadata: &DxilMetadata, out: &mut Sink<Span>) {
    let Some(entry) = metadata.entry() else { return };
    let titles = match metadata.model.kind {
        ShaderKind::Mesh => ["Input", "Vertex Output", "Primitive Output"],
        _ => ["Input", "Output", "Patch Constant"],
    };
    for (title, elements) in titles.iter().zip(&entry.signatures).filter(|(_, elements)| !elements.is_empty()) {
        write!(out, ";\n; {title} signature:\n;\n");
        out.push_str(
            "; Name                 Index             InterpMode DynIdx\n\
             ; -------------------- ----- ---------------------- ------\n",
        );
        for element in elements {
            let start = out.offset();
            out.push_str("; ");
            left(out, element.display_name(), 20);
            let (index, mode) =
                (element.indices.first().unwrap_or(&0), element.interpolation.label().unwrap_or("invalid"));
            out.push(' ');
            right_number(out, *index, 5);
            right(out, mode, 23);
            right(out, &mask_letters(element.dynamic_mask as u8), 7);
            out.push('\n');
            out.link(start, element.span);
        }
    }
}

pub fn view_id_state(metadata: &DxilMetadata, out: &mut Sink<Span>) {
    let Some(Dependences { streams, patch_constants }) = Dependences::of(metadata) else { return };
    let stage = metadata.model.kind;
    write!(out, ";\n; ViewId state:\n;\n; Number of inputs: {}", streams[0].inputs);
    let mut tables = Vec::new();
    if stage == ShaderKind::Geometry {
        out.push_str(", outputs per stream: ");
        set(out, &mut streams.iter().map(|stream| stream.outputs));
        let used = streams.into_iter().enumerate().filter(|(_, stream)| stream.outputs > 0);
        tables.extend(used.map(|(index, stream)| (format!("Outputs for Stream {index}"), stream)));
    } else {
        write!(out, ", outputs: {}", streams[0].outputs);
        tables.push(("Outputs".to_owned(), streams[0]));
    }
    match stage {
        ShaderKind::Domain => write!(out, ", patchconst: {}", patch_constants.inputs),
        ShaderKind::Hull => {
            write!(out, ", patchconst: {}", patch_constants.outputs);
            tables.push(("PCOutputs".to_owned(), patch_constants));
        }
        ShaderKind::Mesh => {
            write!(out, ", primitive outputs: {}", patch_constants.outputs);
            tables.push(("Primitive Outputs".to_owned(), patch_constants));
        }
        _ => {}
    }
    out.push('\n');
    for (name, table) in &tables {
        write!(out, "; {name} dependent on ViewId: ");
        set(out, &mut (0..table.outputs).filter(|&output| table.depends_on_view(output)));
        out.push('\n');
    }
    tables.iter().for_each(|(name, table)| contributions(out, "Inputs", name, table));
    if stage == ShaderKind::Domain {
        contributions(out, "PCInputs", "Outputs", &patch_constants);
    }
    out.push_str(";\n");
}

fn contributions(out: &mut Sink<Span>, inputs: &str, outputs: &str, table: &Table) {
    writeln!(out, "; {inputs} contributing to computation of {outputs}:");
    for output in 0..table.outputs {
        let mut inputs = (0..table.inputs).filter(|&input| table.depends_on(output, input)).peekable();
        if inputs.peek().is_some() {
            write!(out, ";   output {output} depends on inputs: ");
            set(out, &mut inputs);
            out.push('\n');
        }
    }
}

fn set(out: &mut Sink<Span>, numbers: &mut dyn Iterator<Item = u32>) {
    out.push_str("{ ");
    for (index, number) in numbers.enumerate() {
        out.push_str(if index == 0 { "" } else { ", " });
        out.integer(number);
    }
    out.push_str(" }");
}
