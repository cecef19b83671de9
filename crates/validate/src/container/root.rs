//! A root signature on its own and against its shader.

use dxlens_base::{BitRange, Diagnostic, Diagnostics, Place};
use dxlens_container::{Container, Damage, FieldTree, Part, root_signature};
use dxlens_dxil::{Shader, metadata};
use dxlens_reflect::{Binding, Count, Resource, RootSignature, root};

use super::whole;
use crate::report::Report;

dxlens_base::rules! {
    INCOMPATIBLE = "Container.RootSignatureIncompatible", "The root signature is invalid, or does not fit the shader.",
        "Creating the pipeline would fail. The findings that follow say why.", "Mend those.";
}

/// Checks `RTS0`; with no shader, on its own.
pub(super) fn check_part(report: &mut Report, container: &Container, part: &Part, shader: Option<&Shader>) {
    let tree = std::cell::LazyCell::new(|| FieldTree::new(container.bytes));
    let locate = |place: &mut Place| {
        if let Place::Field { path, bits } = place
            && bits.is_empty()
        {
            *bits = tree.find(path).map_or(part.bits(), |field| tree[field].bits);
        }
    };
    check(report, part.read(read), shader, whole(part), &locate);
}

/// Checks `!dx.rootSignature`, which assembling turns into `RTS0`.
pub(crate) fn check_in_module(report: &mut Report, shader: &Shader) {
    let Some(blob) = shader.metadata.root_signature.as_ref().filter(|blob| !blob.bytes.is_empty()) else { return };
    let locate = |place: &mut Place| {
        if matches!(place, Place::Field { .. }) {
            *place = blob.span.into();
        }
    };
    check(report, read(&blob.bytes), Some(shader), blob.span.into(), &locate);
}

/// Like DXC, this refuses an offset past the end even where it leads to an empty list.
fn read(data: &[u8]) -> Result<RootSignature, Damage> {
    let signature = root_signature::read(data)?;
    for (name, at) in [("RootParametersOffset", 8), ("StaticSamplersOffset", 16)] {
        let offset = data.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |&word| u32::from_le_bytes(word));
        if offset as usize > data.len() {
            let message = format!("it points to byte {offset} of {}", data.len());
            return Err(Damage { path: name.to_owned(), bits: BitRange::bytes(at, 4), message });
        }
    }
    Ok(signature)
}

fn check(
    report: &mut Report,
    signature: Result<RootSignature, Damage>,
    shader: Option<&Shader>,
    at: Place,
    locate: &dyn Fn(&mut Place),
) {
    let mut found = Diagnostics::default();
    match &signature {
        Ok(signature) => root::check(signature, &mut found),
        Err(damage) => found.push(damage.diagnostic()),
    }
    let problem = if found.has_errors() { "is invalid" } else { "does not fit the shader" };
    if let (Ok(signature), Some(Shader { metadata, .. }), false) = (&signature, shader, found.has_errors()) {
        let resources: Vec<_> = metadata.resources.iter().map(reflected).collect();
        root::check_shader(signature, metadata.model.kind, &resources, &mut found);
    }
    if found.has_errors() && shader.is_some() {
        report.push(Diagnostic::error(&INCOMPATIBLE, at, format!("the root signature {problem}")));
    }
    for mut diagnostic in found {
        locate(&mut diagnostic.place);
        diagnostic.notes.iter_mut().for_each(|note| locate(&mut note.place));
        report.push(diagnostic);
    }
}

fn reflected(resource: &metadata::Resource) -> Resource {
    let count = Count::from_range_size(resource.range_size);
    Resource {
        name: resource.name.clone(),
        span: resource.span,
        kind: resource.kind,
        binding: Binding::new(resource.class, resource.space, resource.lower_bound, count),
        has_counter: resource.has_counter,
        ..Resource::default()
    }
}
