//! Tells the kinds of input apart.

use dxlens_container::{pasted, yaml};

use crate::{Content, Input};

/// What an input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// HLSL source.
    Hlsl,
    /// A root signature in HLSL's grammar, with no quotes around it.
    RootSignature,
    /// LLVM IR as text: what Clang emits, or a DXIL listing.
    Ir,
    /// Container YAML.
    Yaml,
    /// A container spelled as a hex dump or a byte array.
    HexDump,
    /// A compiled shader or root signature.
    Container,
}

/// Each kind with its name and its label, in the order of the enum.
const KINDS: [(Kind, &str, &str); 6] = [
    (Kind::Hlsl, "hlsl", "HLSL"),
    (Kind::RootSignature, "root-signature", "Root signature"),
    (Kind::Ir, "ir", "LLVM IR or DXIL"),
    (Kind::Yaml, "yaml", "Container YAML"),
    (Kind::HexDump, "hex", "Hex dump"),
    (Kind::Container, "container", "Container"),
];

const ROOT_ELEMENTS: [&str; 7] =
    ["RootFlags", "RootConstants", "CBV", "SRV", "UAV", "DescriptorTable", "StaticSampler"];
const IR_LINE_STARTS: [&str; 6] =
    ["target triple", "target datalayout", "source_filename", "define ", "declare ", "attributes #"];

impl Kind {
    /// Every kind.
    pub fn all() -> impl Iterator<Item = Kind> {
        KINDS.iter().map(|entry| entry.0)
    }

    /// The word for it in options and share links.
    pub fn name(self) -> &'static str {
        KINDS[self as usize].1
    }

    /// The words for it in a menu.
    pub fn label(self) -> &'static str {
        KINDS[self as usize].2
    }

    /// The kind with a [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Kind> {
        Kind::all().find(|kind| kind.name() == name)
    }

    /// Recognises an input by its content, and by its extension where the content does not say.
    pub fn of(input: &Input) -> Kind {
        let Content::Text(text) = &input.content else { return Kind::Container };
        let extension = input.name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let by_extension = match extension.to_ascii_lowercase().as_str() {
            "ll" => Kind::Ir,
            "yaml" | "yml" => Kind::Yaml,
            _ => Kind::Hlsl,
        };
        input.kind.filter(|&kind| kind != Kind::Container).or_else(|| Kind::of_text(text)).unwrap_or(by_extension)
    }

    fn of_text(text: &str) -> Option<Kind> {
        if yaml::looks_like(text) {
            return Some(Kind::Yaml);
        }
        if pasted::looks_like(text) {
            return Some(Kind::HexDump);
        }
        // A listing opens with comments, and no HLSL opens with a semicolon.
        let first = text.lines().map(str::trim).find(|line| !line.is_empty())?;
        if first.starts_with([';', '%', '@', '!']) || IR_LINE_STARTS.iter().any(|start| first.starts_with(start)) {
            return Some(Kind::Ir);
        }
        is_root_signature(text).then_some(Kind::RootSignature)
    }
}

/// Whether the text is a bare root signature, and not HLSL that opens with a macro such as `CBV(...)`.
pub(crate) fn is_root_signature(text: &str) -> bool {
    let word = text.split_once('(').map_or("", |(word, _)| word.trim());
    ROOT_ELEMENTS.iter().any(|element| element.eq_ignore_ascii_case(word)) && !text.contains([';', '{', '#'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_decides_before_the_extension() {
        let kind = |name, text| Kind::of(&Input::text(name, text));
        assert_eq!(kind("a.hlsl", "\r\n; Input signature:\r\n"), Kind::Ir);
        assert_eq!(kind("a.txt", "%T = type <{ float }>"), Kind::Ir);
        assert_eq!(kind("a.hlsl", " descriptortable (SRV(t0))"), Kind::RootSignature);
        assert_eq!(kind("a", "CBV(Frame, 0) { float time; };"), Kind::Hlsl);
        assert_eq!(kind("A.LL", ""), Kind::Ir);
    }
}
