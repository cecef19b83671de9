//! DXC's command line.

use std::fmt;

use dxlens_spec::{RootVersion, ShaderKind, ShaderModel, Version};

/// What `-T` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    Shader(ShaderModel),
    /// `rootsig_1_x`: the output is the root signature in the macro that `-E` names.
    RootSignature(RootVersion),
}

impl Profile {
    pub fn parse(name: &str) -> Option<Profile> {
        let Some(mut model) = ShaderModel::parse(name) else {
            return RootVersion::from_profile(name).map(Profile::RootSignature);
        };
        // DXC compiles FXC's profiles as 6.0.
        if matches!(model.version.major, 4 | 5) && model.version.minor <= 1 {
            model.version = Version::new(6, 0);
        }
        model.exists().then_some(Profile::Shader(model))
    }

    pub fn model(self) -> Option<ShaderModel> {
        if let Profile::Shader(model) = self { Some(model) } else { None }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Profile::Shader(model) => model.fmt(f),
            Profile::RootSignature(version) => write!(f, "rootsig_{}", version.label().unwrap_or("").replace('.', "_")),
        }
    }
}

/// The flags of DXC that bear on declarations. The default is that of an empty command line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// `-T`. Without it, the entry point's likely stage is used.
    pub profile: Option<Profile>,
    /// `-E`. Without it, `main`; or, with no profile either, the source's only entry point.
    pub entry: Option<String>,
    /// `-D`, each as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// `-I`.
    pub include_dirs: Vec<String>,
    /// `-HV`, with `202x` as 2029.
    pub language: Option<u32>,
    /// `-Zpr` or `-Zpc`.
    pub row_major: Option<bool>,
    /// `-enable-16bit-types`.
    pub native_16bit: bool,
    /// `-pack-optimized`.
    pub pack_optimized: bool,
    pub auto_binding_space: Option<u32>,
    pub rootsig_define: Option<String>,
    /// `-force-rootsig-ver`.
    pub root_version: Option<RootVersion>,
    pub validator_version: Option<Version>,
    /// `-default-linkage external` or `internal`.
    pub external_linkage: Option<bool>,
    /// The functions that `-exports` names, by their names in the source.
    pub exports: Vec<String>,
    pub export_shaders_only: bool,
    pub legacy_macro_expansion: bool,
    pub legacy_resource_reservation: bool,
    /// `-Gec`: Direct3D 9's semantics are accepted.
    pub dx9_compatible: bool,
    /// `-Od` or `-O0`.
    pub unoptimized: bool,
    /// `-Gis`.
    pub strict_floats: bool,
    /// `-Qstrip_rootsignature`.
    pub strip_root_signature: bool,
    /// `-WX`.
    pub warnings_as_errors: bool,
    /// `-no-warnings` or `-w`.
    pub no_warnings: bool,
    /// `-Vd`.
    pub skip_validation: bool,
    /// `-Fo` or `-o`.
    pub output: Option<String>,
}

/// A command line that cannot be used; the text says why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionError(pub String);

impl fmt::Display for OptionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for OptionError {}

/// Flags that change only code, messages or side outputs. `_` and `-` count as the same.
const IGNORED: &str = "H Vi O4 Odump Qunused-arguments verbose v time nologo Zi Zs Zss Zsb Gfa Gfp Ges Cc Ni No Lx M MD \
    fcgl preserve-intermediate-values no-legacy-cbuf-layout not-use-legacy-cbuf-load ignore-line-directives \
    print-before-all print-after-all ignore-opt-semdefs force-zero-store-lifetimes enable-lifetime-markers \
    disable-lifetime-markers enable-payload-qualifiers disable-payload-qualifiers disable-exception-handling \
    skip-serialization Qstrip-reflect Qstrip-debug Qembed-debug Qstrip-priv Qsource-in-debug-module Qpdb-in-private \
    Qkeep-reflect-in-dxil Qstrip-reflect-from-dxil enable-unbounded-descriptor-tables res-may-alias \
    all-resources-bound fnew-inlining-behavior fdisable-loc-tracking funroll-loops freroll-loops fsigned-zeros \
    funsafe-math-optimizations fassociative-math ffinite-math-only fspell-checking";

/// How the names of further such flags start.
const IGNORED_FAMILIES: &str =
    "W fno- fdiagnostics- ftime- fconstexpr- ferror-limit= fhonor- fshow- flimited-precision=";

/// Flags with a value, which may be joined to them. A longer name comes before one that starts it.
const WITH_VALUE: &str = "HV rootsig-define auto-binding-space exports default-linkage validator-version \
    force-rootsig-ver denorm encoding precise-output opt-disable opt-enable opt-select memdep-block-scan-limit \
    print-before print-after ignore-semdef override-semdef setprivate MF Fre Frs Fsh Fo Fc Fh Fe Fd Vn D I T E o";

impl Options {
    /// Reads DXC's flags, and returns the other words, which name input files.
    ///
    /// A word that starts with `/` is a flag if DXC has such a flag and the word does not look like a path.
    pub fn parse(words: &[impl AsRef<str>]) -> Result<(Options, Vec<String>), OptionError> {
        Options::parse_words(&mut words.iter().map(AsRef::as_ref)).map_err(OptionError)
    }

    /// Splits a typed command line into words. Quotes group, and a leading `dxc` is dropped.
    pub fn split(line: &str) -> Vec<String> {
        let mut words = Vec::new();
        let (mut word, mut quote) = (None::<String>, None);
        for character in line.chars() {
            match quote {
                Some(open) if character == open => quote = None,
                None if matches!(character, '"' | '\'') => quote = Some(character),
                None if character.is_whitespace() => words.extend(word.take()),
                _ => word.get_or_insert_default().push(character),
            }
        }
        words.extend(word);
        // What continues a line in sh, cmd and PowerShell.
        words.retain(|word| !matches!(word.as_str(), "\\" | "^" | "`"));
        let program = words.first().and_then(|first| first.rsplit(['/', '\\']).next());
        if program.is_some_and(|name| name.eq_ignore_ascii_case("dxc") || name.eq_ignore_ascii_case("dxc.exe")) {
            words.remove(0);
        }
        words
    }

    pub fn language_version(&self) -> u32 {
        self.language.unwrap_or(if self.dx9_compatible { 2016 } else { 2021 })
    }

    pub fn model(&self) -> Option<ShaderModel> {
        self.profile?.model()
    }

    pub(crate) fn entry_name(&self) -> &str {
        self.entry.as_deref().unwrap_or("main")
    }

    /// The macro that holds the root signature, if one does.
    pub(crate) fn root_signature_macro(&self) -> Option<&str> {
        match self.profile {
            Some(Profile::RootSignature(_)) => Some(self.entry_name()),
            _ => self.rootsig_define.as_deref(),
        }
    }

    fn parse_words(words: &mut dyn Iterator<Item = &str>) -> Result<(Options, Vec<String>), String> {
        let (mut options, mut inputs) = (Options::default(), Vec::new());
        while let Some(word) = words.next() {
            if word == "--" {
                inputs.extend(words.map(str::to_owned));
                break;
            }
            let flag = word.strip_prefix('-').or_else(|| word.strip_prefix('/').filter(|rest| !is_path(rest)));
            let is_flag = match flag.filter(|flag| !flag.is_empty()) {
                Some(flag) => options.take_flag(flag, words)?,
                None => false,
            };
            if !is_flag && word.starts_with('-') && word.len() > 1 {
                return Err(unknown_flag(word));
            }
            inputs.extend((!is_flag).then(|| word.to_owned()));
        }
        options.check()?;
        Ok((options, inputs))
    }

    /// Returns whether there is such a flag.
    fn take_flag(&mut self, flag: &str, words: &mut dyn Iterator<Item = &str>) -> Result<bool, String> {
        let dashed = flag.replace('_', "-");
        if self.take_switch(&dashed) {
            return Ok(true);
        }
        let Some(name) = WITH_VALUE.split(' ').find(|name| dashed.starts_with(name)) else { return Ok(false) };
        let value = match &flag[name.len()..] {
            "" => words.next().ok_or_else(|| format!("-{name} needs a value"))?,
            joined => joined.strip_prefix('=').unwrap_or(joined),
        };
        self.take_value(name, value).map_err(|wanted| format!("-{name} takes {wanted}, not `{value}`"))?;
        if name == "opt-select" {
            words.next();
        }
        Ok(true)
    }

    fn take_switch(&mut self, flag: &str) -> bool {
        match flag {
            "Zpr" | "Zpc" => self.row_major = Some(flag == "Zpr"),
            "enable-16bit-types" => self.native_16bit = true,
            "pack-optimized" | "pack-prefix-stable" => self.pack_optimized = flag == "pack-optimized",
            "export-shaders-only" => self.export_shaders_only = true,
            "flegacy-macro-expansion" => self.legacy_macro_expansion = true,
            "flegacy-resource-reservation" => self.legacy_resource_reservation = true,
            "Gec" => self.dx9_compatible = true,
            "Od" | "O0" | "O1" | "O2" | "O3" => self.unoptimized = matches!(flag, "Od" | "O0"),
            "Gis" => self.strict_floats = true,
            "Qstrip-rootsignature" => self.strip_root_signature = true,
            "WX" => self.warnings_as_errors = true,
            "no-warnings" | "w" => self.no_warnings = true,
            "Vd" => self.skip_validation = true,
            _ => {
                return IGNORED.split(' ').any(|name| name == flag)
                    || IGNORED_FAMILIES.split(' ').any(|start| flag.starts_with(start));
            }
        }
        true
    }

    /// The error says what the flag takes.
    fn take_value(&mut self, flag: &str, value: &str) -> Result<(), &'static str> {
        match flag {
            "T" => {
                self.profile = Some(Profile::parse(value).ok_or("a profile such as ps_6_6, lib_6_8 or rootsig_1_1")?)
            }
            "E" => self.entry = Some(value.to_owned()),
            "D" => self.defines.push(value.to_owned()),
            "I" => self.include_dirs.push(value.to_owned()),
            "o" | "Fo" => self.output = Some(value.to_owned()),
            "HV" => {
                let year =
                    value.replace('x', "9").parse().ok().filter(|year| matches!(year, 2016..=2018 | 2021 | 2029));
                self.language = Some(year.ok_or("2016, 2017, 2018, 2021 or 202x")?);
            }
            "rootsig-define" => self.rootsig_define = Some(value.to_owned()),
            "auto-binding-space" => self.auto_binding_space = Some(value.parse().map_err(|_| "a space's number")?),
            "validator-version" => self.validator_version = Some(Version::parse(value).ok_or("a version such as 1.8")?),
            "force-rootsig-ver" => {
                self.root_version = Some(RootVersion::from_profile(value).ok_or("rootsig_1_0, _1_1 or _1_2")?);
            }
            "default-linkage" => {
                let is_external = value.eq_ignore_ascii_case("external");
                (is_external || value.eq_ignore_ascii_case("internal")).then_some(()).ok_or("internal or external")?;
                self.external_linkage = Some(is_external);
            }
            "exports" => {
                self.exports.extend(value.split(';').filter_map(|export| export.rsplit('=').next()).map(str::to_owned));
            }
            _ => {}
        }
        Ok(())
    }

    fn check(&self) -> Result<(), String> {
        let fault = if self.native_16bit && self.model().is_some_and(|model| !model.at_least(6, 2)) {
            "-enable-16bit-types needs shader model 6.2 or later"
        } else if self.native_16bit && self.language_version() < 2018 {
            "-enable-16bit-types needs -HV 2018 or later"
        } else if self.dx9_compatible && self.language_version() > 2016 {
            "-Gec needs -HV 2016"
        } else if !self.exports.is_empty() && self.model().is_some_and(|model| model.kind != ShaderKind::Library) {
            "-exports needs a library profile"
        } else {
            return Ok(());
        };
        Err(fault.to_owned())
    }
}

/// Whether the text after a leading `/` is more likely the rest of an absolute path than a flag.
fn is_path(rest: &str) -> bool {
    let name = rest.split('=').next().unwrap_or(rest);
    let last = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let takes_path =
        name.starts_with("Fo") || name.starts_with('I') && !last.trim_start_matches(['I', '.']).contains('.');
    !takes_path && name.contains(['/', '.'])
}

fn unknown_flag(word: &str) -> String {
    if ["-spirv", "-fspv", "-fvk", "-metal"].iter().any(|start| word.starts_with(start)) {
        return format!("{word} asks for a target other than DXIL, with other layouts and bindings; leave it out");
    }
    format!("{word} is not a flag of DXC that dxlens knows")
}
