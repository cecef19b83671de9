//! Reads a call's input and options.

use std::collections::BTreeMap;

use dxlens::{Analysis, Input, Kind, LlvmRelease, Settings};
use js_sys::Uint8Array;
use serde::Deserialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Text, or a file's bytes.
    #[wasm_bindgen(typescript_type = "string | Uint8Array")]
    pub type Source;

    #[wasm_bindgen(typescript_type = "Options")]
    pub type JsOptions;

    /// wasm-bindgen copies a string one character at a time, which adds a quarter to the time of assembling it.
    type TextEncoder;
    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;
    #[wasm_bindgen(method)]
    fn encode(this: &TextEncoder, text: &Source) -> Vec<u8>;
}

/// How an input is read.
#[derive(Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Options {
    /// The name in diagnostics, and the place from which includes are sought.
    name: Option<String>,
    /// DXC's flags, such as `-T ps_6_6 -E main`.
    flags: Option<String>,
    /// The files that may be included, by path.
    #[tsify(type = "Record<string, string>")]
    files: BTreeMap<String, String>,
    /// What the input is, where it is not recognised.
    #[tsify(type = r#""hlsl" | "root-signature" | "ir" | "yaml" | "hex""#)]
    kind: Option<String>,
    /// The release of LLVM whose YAML is to be matched.
    #[tsify(type = "21 | 22")]
    llvm: Option<u32>,
}

/// Throws only for arguments of the wrong type; a faulty shader gives diagnostics.
pub fn analyse(source: &Source, options: Option<JsOptions>) -> Result<Analysis, JsError> {
    let options: Options =
        options.map(|given| serde_wasm_bindgen::from_value(given.into())).transpose()?.unwrap_or_default();
    let name = options.name.unwrap_or_else(|| "input".into());
    let input = match source.dyn_ref::<Uint8Array>() {
        Some(bytes) => Input::decode(name, bytes.to_vec()),
        None if source.is_string() => Input::text(name, String::from_utf8(TextEncoder::new().encode(source))?),
        None => return Err(JsError::new("the input must be a string or a Uint8Array")),
    };
    let kind = |name: String| Kind::from_name(&name).ok_or_else(|| JsError::new(&format!("there is no kind {name}")));
    let llvm = match options.llvm {
        None => None,
        Some(21) => Some(LlvmRelease::V21),
        Some(22) => Some(LlvmRelease::V22),
        Some(other) => return Err(JsError::new(&format!("llvm must be 21 or 22, not {other}"))),
    };
    let settings = Settings { llvm, ..Settings::with_flags(&options.flags.unwrap_or_default()) };
    let files: Vec<_> = options.files.into_iter().map(|(path, text)| Input::text(path, text)).collect();
    let input = Input { kind: options.kind.map(kind).transpose()?, ..input };
    Ok(Analysis::with_includes(input, &settings, &mut dxlens::files(&files)))
}
