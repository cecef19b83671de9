//! The second stage: the container, and the verdict on it.

use std::sync::Arc;

use dxlens_base::{Diagnostic, Diagnostics, Links, Place};
use dxlens_container::root_signature::SamplersOffset;
use dxlens_container::{Container, DigestState, sign};
use dxlens_dxil::Extras;
use dxlens_hlsl::Profile;
use dxlens_reflect::root;
use dxlens_validate::Report;

use super::MAX_KEPT_SIZE;
use super::read::{Origin, ReadModule};
use crate::{Analysis, Kind, LlvmRelease, declarations};

dxlens_base::rules! {
    NOT_CARRIED_OVER = "Input.NotCarriedOver",
    "A part of the original container is not in the one that was assembled from its listing.",
    "The part describes the original code, so after an edit it may no longer be true.",
    "Compile the source again if you need the part.";
}

/// What can be said of an input as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The container passes every rule.
    Valid,
    /// The input has errors.
    Invalid,
    /// Validation is switched off, or the rules for the input are not known.
    NotChecked,
    /// HLSL whose syntax and declarations have no errors. Its function bodies are not compiled.
    Declarations,
}

impl Verdict {
    /// The word for it in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Valid => "valid",
            Verdict::Invalid => "invalid",
            Verdict::NotChecked => "not-checked",
            Verdict::Declarations => "declarations",
        }
    }

    /// A sentence for people.
    pub fn sentence(self) -> &'static str {
        match self {
            Verdict::Valid => "valid",
            Verdict::Invalid => "not valid",
            Verdict::NotChecked => "not checked",
            Verdict::Declarations => "syntax and declarations checked; function bodies are not compiled",
        }
    }
}

#[derive(Default)]
pub(super) struct Built {
    pub bytes: Option<Arc<[u8]>>,
    pub links: Links,
    pub report: Report,
    /// What the validator does not see: parts that are left behind, and a root signature from metadata.
    pub remarks: Diagnostics,
    /// Whether the validator has seen all of the container, and passed it.
    pub is_validated: bool,
}

impl Analysis {
    pub(super) fn built(&self) -> &Built {
        self.built.get_or_init(|| {
            let mut built = Built { links: self.settings.new_links(), ..Built::default() };
            let bytes = match &self.origin {
                Origin::Declarations(declared) => self.build_declarations(declared, &mut built),
                Origin::Module(module) => self.build_module(module, &mut built),
                Origin::Bytes(bytes, _) => {
                    self.validate(bytes, &mut built);
                    (self.kind == Kind::Yaml && !bytes.is_empty()).then(|| bytes.to_vec())
                }
            };
            built.bytes = bytes.map(|mut bytes| {
                if built.is_validated {
                    sign(&mut bytes);
                }
                bytes.into()
            });
            built
        })
    }

    fn validates(&self) -> bool {
        !self.settings.flags.skip_validation
    }

    fn validate(&self, container: &[u8], built: &mut Built) {
        if self.validates() && !self.reading.has_errors() {
            let (report, code) = dxlens_validate::validate_and_keep(&Container::read(container));
            if matches!(self.origin, Origin::Bytes(..)) && self.bitcode_damage.get().is_none() {
                self.validated_code.set(code.filter(|code| code.module.size() <= MAX_KEPT_SIZE).map(Box::new));
            }
            built.report = report;
            built.is_validated = built.report.is_valid();
        }
    }

    /// LLVM 21 differs from DXC and from later releases.
    fn samplers_offset(&self) -> SamplersOffset {
        let as_llvm_21 = self.kind == Kind::Ir && self.settings.llvm != Some(LlvmRelease::V22);
        if as_llvm_21 { SamplersOffset::Zero } else { SamplersOffset::End }
    }

    fn build_declarations(&self, declared: &dxlens_hlsl::Analysis, built: &mut Built) -> Option<Vec<u8>> {
        let bytes = declarations::container(&declared.interface, self.samplers_offset(), &mut built.links)?;
        if self.is_root_signature_alone() {
            self.validate(&bytes, built);
        }
        Some(bytes)
    }

    fn build_module(&self, read: &ReadModule, built: &mut Built) -> Option<Vec<u8>> {
        let Some(shader) = read.programs.code.as_ref().filter(|_| read.is_parsed) else {
            return declarations::container(&read.declared, self.samplers_offset(), &mut built.links);
        };
        let original = self.settings.original.as_deref().map(Container::read);
        let mut extras = original.as_ref().map(Extras::carried_from).unwrap_or_default();
        extras.always_hash = read.is_lowered;
        for lost in extras.lost(shader) {
            built.remarks.warning(&NOT_CARRIED_OVER, Place::Whole, format!("the new container lacks {lost}"));
        }
        let carries_checked_parts =
            extras.root_signature.is_some() || !extras.subobjects.is_empty() || !extras.parts.is_empty();
        if let Some(signature) = &read.declared.root_signature {
            extras.root_signature = Some(declarations::root_part(signature, self.samplers_offset(), &built.links));
        }
        let bytes = dxlens_dxil::assemble(shader, &extras, &mut built.links);
        if !self.validates() {
            return Some(bytes);
        }
        built.report = dxlens_validate::validate_module(shader);
        if let Some(signature) = read.declared.root_signature.as_ref().filter(|_| !self.reading.has_errors()) {
            root::check_shader(signature, shader.metadata.model.kind, &self.interface().resources, &mut built.remarks);
        }
        built.is_validated = built.report.is_valid() && !self.reading.has_errors() && !built.remarks.has_errors();
        if built.is_validated && carries_checked_parts {
            self.validate(&bytes, built);
        }
        Some(bytes)
    }

    fn is_root_signature_alone(&self) -> bool {
        matches!(&self.origin, Origin::Declarations(declared) if matches!(declared.profile, Some(Profile::RootSignature(_))))
    }

    /// Whether [`container`](Self::container) holds only the parts that declarations determine, and no code.
    pub fn is_declarations_only(&self) -> bool {
        match &self.origin {
            Origin::Declarations(_) => !self.is_root_signature_alone(),
            Origin::Module(read) => !read.is_parsed || read.programs.code.is_none(),
            Origin::Bytes(..) => false,
        }
    }

    /// The container: as it was given, or built from the input and signed if it is valid.
    pub fn container(&self) -> Option<&[u8]> {
        match &self.origin {
            Origin::Bytes(bytes, _) if self.kind != Kind::Yaml => Some(&bytes[..]).filter(|bytes| !bytes.is_empty()),
            _ => self.built().bytes.as_deref(),
        }
    }

    /// The container with the right digest, if it is valid. Of one that was given, nothing else changes.
    pub fn signed_container(&self) -> Option<Vec<u8>> {
        let built = self.built();
        let mut bytes = self.container().filter(|_| built.is_validated)?.to_vec();
        if built.bytes.is_none() {
            sign(&mut bytes);
        }
        Some(bytes)
    }

    /// Whether [`container`](Self::container) is signed, and rightly so.
    pub fn digest_state(&self) -> Option<DigestState> {
        self.container().map(DigestState::of)
    }

    /// A YAML's digest goes stale with every edit, so only that of a given container is held against it.
    pub(super) fn digest_error(&self) -> Option<Diagnostic> {
        matches!(self.kind, Kind::Container | Kind::HexDump).then(|| self.digest_state()?.diagnostic()).flatten()
    }

    /// The verdict on the input. Warnings do not change it, not even with `-WX`.
    pub fn verdict(&self) -> Verdict {
        let built = self.built();
        if self.reading.has_errors()
            || built.report.verdict == dxlens_validate::Verdict::Invalid
            || built.remarks.has_errors()
            || self.digest_error().is_some()
        {
            Verdict::Invalid
        } else if built.is_validated {
            Verdict::Valid
        } else if self.is_declarations_only() {
            Verdict::Declarations
        } else {
            Verdict::NotChecked
        }
    }

    /// The errors and the verdict in the line format of DXC's `dxv`.
    pub fn dxv_text(&self) -> String {
        let mut earlier = self.reading.clone();
        earlier.extend(self.digest_error());
        let Built { report, remarks, .. } = self.built();
        earlier.append(remarks.clone());
        match self.verdict() {
            Verdict::Declarations => "Validation of syntax and declarations succeeded.\n".into(),
            Verdict::NotChecked if report.is_valid() => "Not checked.\n".into(),
            _ if earlier.has_errors() && report.is_valid() => Report::from(earlier).dxv_text(),
            _ => report.dxv_text(),
        }
    }

    pub(super) fn links(&self) -> &Links {
        if let Origin::Bytes(_, links) = &self.origin { links } else { &self.built().links }
    }
}
