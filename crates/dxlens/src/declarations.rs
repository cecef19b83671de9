//! Reads declarations, and writes the container parts that they alone determine.

use dxlens_base::{Diagnostics, FileId, Links, SourceMap, Span};
use dxlens_container::root_signature::{self, SamplersOffset};
use dxlens_container::signature;
use dxlens_container::{FourCc, Writer};
use dxlens_hlsl::{Options, Profile};
use dxlens_reflect::root::{self, ParseOptions, Scope};
use dxlens_reflect::{Interface, RootSignature};
use dxlens_spec::{RootVersion, SigPoint, SignatureKind, Version};

/// Reads a file that is a root signature with no quotes around it.
pub(crate) fn bare_root_signature(
    sources: &SourceMap,
    file: FileId,
    flags: &Options,
    diagnostics: &mut Diagnostics,
) -> RootSignature {
    let version = match flags.profile {
        Some(Profile::RootSignature(version)) => version,
        _ => flags.root_version.unwrap_or(RootVersion::V1_1),
    };
    let options = ParseOptions { version, scope: Scope::Any };
    // In HLSL the lines would be separate strings; DXC's grammar takes only spaces.
    let text = sources.file(file).text.replace(['\n', '\r', '\t'], " ");
    let errors_before = diagnostics.error_count();
    let signature = root::parse(&text, options, &|range| Span::new(range.start, range.end), diagnostics);
    if diagnostics.error_count() == errors_before {
        root::check(&signature, diagnostics);
    }
    signature
}

/// An RTS0 part and its links.
pub(crate) fn root_part(signature: &RootSignature, offset: SamplersOffset, like: &Links) -> (Vec<u8>, Links) {
    let mut links = like.fresh();
    (root_signature::write(signature, offset, &mut links), links)
}

/// An unsigned container of the signatures and the root signature, or `None` if there are none.
pub(crate) fn container(interface: &Interface, offset: SamplersOffset, links: &mut Links) -> Option<Vec<u8>> {
    let mut writer = Writer::default();
    let shader = interface.entry().filter(|_| !interface.is_library());
    if let Some(entry) = shader {
        let parts = [
            (FourCc::ISG1, SignatureKind::Input),
            (FourCc::OSG1, SignatureKind::Output),
            (FourCc::PSG1, SignatureKind::PatchConstant),
        ];
        for (name, kind) in parts {
            let elements = entry.signatures.get(kind);
            if kind == SignatureKind::PatchConstant && elements.is_empty() {
                continue;
            }
            let options = signature::Options {
                point: SigPoint::of(entry.stage, kind),
                validator: interface.validator_version.unwrap_or(Version::LATEST_VALIDATOR),
                domain: entry.domain.unwrap_or_default(),
                native_16bit: interface.native_16bit,
            };
            let mut part_links = links.fresh();
            writer.add_linked(name, signature::write(elements, options, &mut part_links), part_links);
        }
    }
    if let Some(signature) = &interface.root_signature {
        let (data, part_links) = root_part(signature, offset, links);
        writer.add_linked(FourCc::RTS0, data, part_links);
    }
    (shader.is_some() || interface.root_signature.is_some()).then(|| writer.finish(links))
}
