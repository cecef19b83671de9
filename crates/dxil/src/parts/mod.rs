//! The parts of a container that follow from its module.

mod psv;
mod rdat;
mod uses;

use dxlens_base::{BitRange, Links, Span};
use dxlens_container::{FeatureInfo, FourCc, signature};
use dxlens_ir::Module;
use dxlens_spec::{SigPoint, SignatureKind, Version};

use crate::metadata::{DxilMetadata, EntryPoint, Subobject};
use crate::{Analysis, interface};

#[derive(Clone, Debug, Default)]
pub struct Part {
    pub name: FourCc,
    pub bytes: Vec<u8>,
    /// Bits count from the start of `bytes`.
    pub links: Links,
}

impl Part {
    /// A part that is linked to `span` as a whole, if `links` is recording.
    pub(crate) fn new(name: FourCc, bytes: Vec<u8>, links: &Links, span: Span) -> Part {
        let mut links = links.fresh();
        links.add(BitRange::bytes(0, bytes.len()), span);
        Part { name, bytes, links }
    }
}

/// `SFI0`, and then `RDAT` for a library or `ISG1`, `OSG1`, `PSG1` and `PSV0` for a shader, as the module's validator
/// version lays them out. The parts record links if `links` does.
pub fn derive(
    module: &Module,
    metadata: &DxilMetadata,
    analysis: &Analysis,
    subobjects: &[Subobject],
    links: &Links,
) -> Vec<Part> {
    let features = FeatureInfo(metadata.flags.features().0).write();
    let mut parts = Vec::with_capacity(12);
    parts.push(Part::new(FourCc::SFI0, features, links, metadata.flags_span));
    if metadata.is_library() {
        let library = rdat::library(module, metadata, analysis, subobjects);
        let bytes = library.write(pair(metadata.validator()), metadata.model.version > Version::LATEST_MODEL);
        parts.push(Part::new(FourCc::RDAT, bytes, links, metadata.node.map_or(Span::NONE, |node| module[node].span)));
    } else if let Some(entry) = metadata.entry() {
        for (kind, name) in SIGNATURE_PARTS {
            if kind != SignatureKind::PatchConstant || !entry.signature(kind).is_empty() {
                let mut links = links.fresh();
                parts.push(Part { name, bytes: signature_part(metadata, entry, kind, &mut links), links });
            }
        }
        parts.push(psv::part(module, metadata, analysis, entry, links));
    }
    parts
}

const SIGNATURE_PARTS: [(SignatureKind, FourCc); 3] = [
    (SignatureKind::Input, FourCc::ISG1),
    (SignatureKind::Output, FourCc::OSG1),
    (SignatureKind::PatchConstant, FourCc::PSG1),
];

pub(crate) fn pair(version: Version) -> (u32, u32) {
    (version.major, version.minor)
}

fn signature_part(metadata: &DxilMetadata, entry: &EntryPoint, kind: SignatureKind, links: &mut Links) -> Vec<u8> {
    let options = signature::Options {
        point: SigPoint::of(metadata.model.kind, kind),

        validator: metadata.validator(),
        domain: entry.tessellation.domain,
        native_16bit: metadata.native_16bit(),
    };
    signature::write(&interface::elements(metadata, entry, kind), options, links)
}
