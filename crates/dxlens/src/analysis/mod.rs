//! One input and all that follows from it, each result computed when it is first asked for.

mod build;
mod interface;
mod invisible;
mod read;
mod select;
mod views;

use std::cell::{Cell, OnceCell};

use dxlens_base::{Diagnostic, Diagnostics, LinkedText, Severity, SourceMap, Span, limits};
use dxlens_container::{Damage, FieldTree};
use dxlens_dxil::{Programs, Shader};
use dxlens_hlsl::Resolver;
use dxlens_reflect::Interface;

pub(crate) use build::RULES;
pub use build::Verdict;
pub use select::{Pick, Selection};

use crate::{Input, Kind, Settings};
use build::Built;
use read::Origin;

/// Larger modules are read again for each job, so that two analyses can be compared within the memory of one.
const MAX_KEPT_SIZE: usize = 1 << 21;

/// An input of any kind, read. Every method returns what could be understood, also of broken input.
pub struct Analysis {
    kind: Kind,
    settings: Settings,
    sources: SourceMap,
    origin: Origin,
    reading: Diagnostics,
    built: OnceCell<Built>,
    diagnostics: OnceCell<Diagnostics>,
    /// The modules of a container that was given.
    opened: OnceCell<Programs>,
    /// The one that the validator has read, until they are opened.
    validated_code: Cell<Option<Box<Shader>>>,
    /// What is wrong with their bitcode.
    bitcode_damage: OnceCell<Diagnostics>,
    /// What keeps other parts out of the interface.
    part_damage: OnceCell<Vec<Damage>>,
    interface: OnceCell<(Interface, Diagnostics)>,
    tree: OnceCell<Option<FieldTree>>,
    record_tree: OnceCell<Option<FieldTree>>,
    yaml: OnceCell<Option<dxlens_container::yaml::Yaml>>,
    listing: OnceCell<Option<LinkedText<Span>>>,
}

impl Analysis {
    /// Reads an input that includes no other file.
    pub fn new(input: Input, settings: &Settings) -> Analysis {
        Analysis::with_includes(input, settings, &mut |_| None)
    }

    /// Reads an input. `includes` is asked for each path at which an `#include` may lie; see [`files`](crate::files).
    ///
    /// ```
    /// use dxlens::{Analysis, Input, Settings};
    ///
    /// let headers = [Input::text("sizes.hlsli", "#define LIGHTS 4")];
    /// let main = Input::text("main.hlsl", "#include \"sizes.hlsli\"\ncbuffer Scene { float4 lights[LIGHTS]; };");
    /// let analysis = Analysis::with_includes(main, &Settings::default(), &mut dxlens::files(&headers));
    /// assert_eq!(analysis.interface().buffers[0].size, Some(64));
    /// ```
    pub fn with_includes(input: Input, settings: &Settings, includes: &mut Resolver<'_>) -> Analysis {
        let kind = Kind::of(&input);
        let mut reading = Diagnostics::default();
        let (sources, origin) = read::read(input, kind, settings, includes, &mut reading);
        invisible::explain(&mut reading, &sources);
        Analysis {
            kind,
            settings: settings.clone(),
            sources,
            origin,
            reading,
            built: OnceCell::new(),
            diagnostics: OnceCell::new(),
            interface: OnceCell::new(),
            tree: OnceCell::new(),
            record_tree: OnceCell::new(),
            opened: OnceCell::new(),
            validated_code: Cell::new(None),
            bitcode_damage: OnceCell::new(),
            part_damage: OnceCell::new(),
            yaml: OnceCell::new(),
            listing: OnceCell::new(),
        }
    }

    /// What the input was taken for.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The texts that spans point into: the input first, then the files that it includes.
    pub fn sources(&self) -> &SourceMap {
        &self.sources
    }

    /// For HLSL: the profile, the entry points and the missing includes.
    pub fn hlsl(&self) -> Option<&dxlens_hlsl::Analysis> {
        match &self.origin {
            Origin::Declarations(declared) if self.kind == Kind::Hlsl => Some(declared),
            _ => None,
        }
    }

    /// The settings that it was read with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// What went wrong in reading the input, with no validation. Of a container, it covers what was asked for so far.
    pub fn reading_diagnostics(&self) -> Diagnostics {
        let mut all = self.reading.clone();
        all.extend(self.damage());
        all.extend(self.listing_refusal());
        all.extend(self.interface.get().into_iter().flat_map(|(_, found)| found.to_vec()));
        self.with_warning_flags(all)
    }

    /// Whether all of the input was understood, valid or not, so that its container leaves nothing out.
    pub fn is_whole(&self) -> bool {
        match &self.origin {
            Origin::Module(read) => read.is_whole,
            _ => self.is_reflected(),
        }
    }

    /// Whether the declarations were understood, so that [`interface`](Self::interface) leaves nothing out.
    pub fn is_reflected(&self) -> bool {
        match &self.origin {
            Origin::Module(read) => read.is_parsed,
            Origin::Declarations(_) => self.reading.iter().all(|found| !found.is_error() || read::leaves_whole(found)),
            Origin::Bytes(..) => !self.reading.has_errors() && !self.damage().iter().any(Diagnostic::is_error),
        }
    }

    /// What keeps the container from being signed: errors of reading, and the validator's findings.
    pub fn build_diagnostics(&self) -> Diagnostics {
        let mut all = self.reading.clone();
        all.append(self.built().report.diagnostics.clone());
        all.append(self.built().remarks.clone());
        self.with_warning_flags(all)
    }

    /// All that is wrong with the input: errors of reading, the validator's findings, and lints.
    pub fn diagnostics(&self) -> &Diagnostics {
        self.diagnostics.get_or_init(|| {
            let mut all = self.build_diagnostics();
            all.extend(self.digest_error());
            // Reflecting a container would only run into the same limit again.
            if self.kind != Kind::Container || all.iter().all(|found| found.rule != &limits::LIMIT) {
                dxlens_advice::lint(self.interface(), &mut all);
            }
            self.with_warning_flags(all)
        })
    }

    /// Applies `-WX` and `-no-warnings`.
    fn with_warning_flags(&self, diagnostics: Diagnostics) -> Diagnostics {
        let flags = &self.settings.flags;
        if !flags.warnings_as_errors && !flags.no_warnings {
            return diagnostics;
        }
        let kept = diagnostics.into_iter().filter(|found| !flags.no_warnings || found.severity != Severity::Warning);
        let mut changed = Diagnostics::default();
        changed.extend(kept.map(|found| match found.severity {
            Severity::Warning => Diagnostic { severity: Severity::Error, ..found },
            _ => found,
        }));
        changed
    }
}
