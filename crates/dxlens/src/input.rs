//! What is analysed, and how.

use std::sync::Arc;

use dxlens_base::{Diagnostics, FileId, Place, SourceMap, limits};
use dxlens_hlsl::{OptionError, Options};

use crate::Kind;

dxlens_base::rules! {
    FLAGS = "Input.Flags",
    "The compiler flags cannot be used.",
    "Flags such as -T, -D and -Zpr change layouts and bindings, so one that is misread would give wrong results.",
    "Spell the flags as DXC does.";

    EMPTY = "Input.Empty",
    "The input holds nothing to analyse.",
    "An empty file is what a failed export or redirection leaves behind.",
    "Check the step that wrote it.";
}

/// An input's text or bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// Source of any kind.
    Text(Arc<String>),
    /// A container.
    Bytes(Arc<[u8]>),
}

/// One file, or what was pasted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    /// The name that diagnostics show, and from which includes are sought.
    pub name: String,
    /// The text or bytes.
    pub content: Content,
    /// Overrides the recognition of text.
    pub kind: Option<Kind>,
}

impl Input {
    /// Source of any kind.
    pub fn text(name: impl Into<String>, text: impl Into<String>) -> Input {
        Input { name: name.into(), content: Content::Text(Arc::new(text.into())), kind: None }
    }

    /// A compiled shader.
    pub fn container(name: impl Into<String>, bytes: impl Into<Arc<[u8]>>) -> Input {
        Input { name: name.into(), content: Content::Bytes(bytes.into()), kind: None }
    }

    /// A file as it was saved: a container, or text in UTF-8 or the encoding that its byte order mark names.
    #[cfg(feature = "decode")]
    pub fn decode(name: impl Into<String>, bytes: Vec<u8>) -> Input {
        let name = name.into();
        let extension = name.rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_ascii_lowercase());
        // A listing is often saved as .dxil too, but no text holds a zero byte so early.
        let is_damaged_container = matches!(&*extension, "dxil" | "dxo" | "cso" | "dxbc")
            && encoding_rs::Encoding::for_bom(&bytes).is_none()
            && (bytes.len() < 32 || bytes[..32].contains(&0));
        if dxlens_container::is_container(&bytes) || is_damaged_container {
            return Input::container(name, bytes);
        }
        Input::text(name, encoding_rs::UTF_8.decode(&bytes).0)
    }
}

/// A release of LLVM whose output is to be matched exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LlvmRelease {
    /// Enums are numbers, and `StaticSamplersOffset` is 0 where there are no samplers.
    V21,
    /// Enums are names, and `StaticSamplersOffset` is the end of the parameters.
    V22,
}

/// How an input is analysed.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// DXC's flags. `-WX`, `-no-warnings` and `-Vd` bear on every kind of input, the others on HLSL.
    pub flags: Options,
    /// Flags that could not be read; reported with the input's diagnostics.
    pub flags_error: Option<OptionError>,
    /// Without it, YAML is LLVM 21's, extended so that nothing is lost.
    pub llvm: Option<LlvmRelease>,
    /// Whether to record the links that [`Analysis::select`](crate::Analysis::select) follows.
    pub links: bool,
    /// The container that a listing came from. What a listing cannot hold is carried over from it.
    pub original: Option<Arc<[u8]>>,
}

impl Settings {
    /// Settings from a DXC command line such as `-T ps_6_6 -E main -D FOG=1`. File names in it are passed over.
    pub fn with_flags(line: &str) -> Settings {
        match Options::parse(&Options::split(line)) {
            Ok((flags, _)) => Settings { flags, ..Settings::default() },
            Err(error) => Settings { flags_error: Some(error), ..Settings::default() },
        }
    }

    /// Starts a job on one text. Past the limit of size, the text is refused and read as empty.
    pub(crate) fn open(&self, name: &str, text: Arc<String>, diagnostics: &mut Diagnostics) -> (SourceMap, FileId) {
        if let Some(error) = &self.flags_error {
            diagnostics.error(&FLAGS, Place::Whole, error.0.clone());
        }
        let mut sources = SourceMap::default();
        if sources.add(name, text).is_none() {
            diagnostics.push(limits::too_large(Place::Whole));
            sources.add(name, String::new());
        }
        (sources, FileId::from_index(0))
    }
}

/// Finds includes among files in memory. As on Windows, letter case and the kind of slash do not matter.
pub fn files(files: &[Input]) -> impl FnMut(&str) -> Option<Arc<String>> {
    let same = |a: &str, b: &str| a.replace('\\', "/").eq_ignore_ascii_case(b);
    move |path| {
        let exact = files.iter().find(|file| file.name == path);
        match &exact.or_else(|| files.iter().find(|file| same(&file.name, path)))?.content {
            Content::Text(text) => Some(text.clone()),
            Content::Bytes(_) => None,
        }
    }
}
