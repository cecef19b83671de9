//! The JavaScript API: a function for each job, taking text or bytes and returning plain objects.
//!
//! It only translates, and knows nothing of the DOM, so that it runs in Node too.

mod options;

use std::borrow::Cow;

use dxlens::base::Diagnostics;
use dxlens::reflect::root;
use dxlens::report::{Diagnostic, Reflection, Validation};
use dxlens::{Analysis, advice};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use options::{JsOptions, Source, analyse};

type Returned = Result<JsValue, JsError>;

/// Text, or `null` if the input gives none, with what went wrong in making it.
#[derive(Serialize, Tsify)]
#[tsify(missing_as_null)]
struct Text<'a> {
    #[tsify(type = "string | null")]
    text: Option<Cow<'a, str>>,
    diagnostics: Vec<Diagnostic>,
}

/// A container, or `null` if the input gives none. It is signed only if it is valid.
#[derive(Serialize, Tsify)]
#[tsify(missing_as_null)]
struct Built {
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array | null")]
    container: Option<Vec<u8>>,
    signed: bool,
    diagnostics: Vec<Diagnostic>,
}

/// Whether two stages fit together, and if not, why.
#[derive(Serialize, Tsify)]
#[tsify(missing_as_null)]
struct Linked {
    links: bool,
    diagnostics: Vec<Diagnostic>,
}

/// A member, binding or field that differs; `null` on the side that lacks it.
#[derive(Serialize, Tsify)]
#[tsify(missing_as_null)]
struct Difference {
    path: String,
    a: Option<String>,
    b: Option<String>,
}

/// What a rule says, why, and how to keep to it.
#[derive(Serialize, Tsify)]
struct Rule {
    name: String,
    summary: String,
    why: String,
    fix: String,
}

fn plain(value: &impl Serialize) -> Returned {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::new().serialize_missing_as_null(true))?)
}

fn text<'a>(analysis: &Analysis, make: &dyn Fn(&mut Diagnostics) -> Option<Cow<'a, str>>) -> Returned {
    let mut own = Diagnostics::default();
    let text = make(&mut own);
    let mut all = analysis.reading_diagnostics();
    all.append(own);
    plain(&Text { text, diagnostics: Diagnostic::all(&all, analysis.sources()) })
}

/// Layouts, bindings, signatures and the root signature.
#[wasm_bindgen(unchecked_return_type = "Reflection")]
pub fn reflect(input: &Source, options: Option<JsOptions>) -> Returned {
    plain(&Reflection::of(&analyse(input, options)?))
}

/// The verdict, with every error and warning.
#[wasm_bindgen(unchecked_return_type = "Validation")]
pub fn validate(input: &Source, options: Option<JsOptions>) -> Returned {
    plain(&Validation::of(&analyse(input, options)?))
}

/// Builds a container, validates it and signs it. HLSL gives the parts that declarations determine.
#[wasm_bindgen(unchecked_return_type = "Built")]
pub fn build(input: &Source, options: Option<JsOptions>) -> Returned {
    let analysis = analyse(input, options)?;
    let signed = analysis.signed_container();
    let diagnostics = Diagnostic::all(&analysis.build_diagnostics(), analysis.sources());
    let unsigned = || analysis.container().filter(|_| analysis.is_whole()).map(<[u8]>::to_vec);
    plain(&Built { signed: signed.is_some(), container: signed.or_else(unsigned), diagnostics })
}

/// The container as YAML.
#[wasm_bindgen(unchecked_return_type = "Text")]
pub fn yaml(input: &Source, options: Option<JsOptions>) -> Returned {
    let analysis = analyse(input, options)?;
    text(&analysis, &|_| analysis.yaml().map(|yaml| yaml.text.text.as_str().into()))
}

/// The listing of `dxc -dumpbin`.
#[wasm_bindgen(unchecked_return_type = "Text")]
pub fn disassemble(input: &Source, options: Option<JsOptions>) -> Returned {
    let analysis = analyse(input, options)?;
    text(&analysis, &|_| analysis.listing().map(|listing| listing.text.as_str().into()))
}

/// Clang's IR for the buffers that HLSL declares.
#[wasm_bindgen(js_name = clangIr, unchecked_return_type = "Text")]
pub fn clang_ir(input: &Source, options: Option<JsOptions>) -> Returned {
    let analysis = analyse(input, options)?;
    text(&analysis, &|diagnostics| analysis.clang_ir(diagnostics).map(|module| module.text.into()))
}

/// Host structs that match the buffers.
#[wasm_bindgen(unchecked_return_type = "Text")]
pub fn mirror(
    input: &Source,
    #[wasm_bindgen(unchecked_param_type = "'cpp' | 'rust' | 'csharp'")] language: &str,
    options: Option<JsOptions>,
) -> Returned {
    let language = match language {
        "cpp" => advice::Language::Cpp,
        "rust" => advice::Language::Rust,
        "csharp" => advice::Language::CSharp,
        _ => return Err(JsError::new(&format!("the language must be cpp, rust or csharp, not {language}"))),
    };
    let analysis = analyse(input, options)?;
    let buffers = &analysis.interface().buffers;
    text(&analysis, &|diagnostics| {
        analysis.is_reflected().then(|| advice::mirror(buffers, language, diagnostics).into())
    })
}

/// The input's root signature in HLSL's grammar.
#[wasm_bindgen(js_name = rootSignature, unchecked_return_type = "Text")]
pub fn root_signature(input: &Source, options: Option<JsOptions>) -> Returned {
    let analysis = analyse(input, options)?;
    text(&analysis, &|_| analysis.interface().root_signature.as_ref().map(|signature| root::to_hlsl(signature).into()))
}

/// Proposes a root signature for the input's bindings.
#[wasm_bindgen(js_name = generateRootSignature, unchecked_return_type = "Text")]
pub fn generate_root_signature(input: &Source, options: Option<JsOptions>) -> Returned {
    let analysis = analyse(input, options)?;
    let generate =
        |diagnostics: &mut Diagnostics| advice::generate_root_signature(&[analysis.interface()], diagnostics);
    text(&analysis, &|diagnostics| analysis.is_reflected().then(|| root::to_hlsl(&generate(diagnostics)).into()))
}

/// Checks the outputs of stage `a` against the inputs of stage `b`. Each must have exactly one entry point.
#[wasm_bindgen(unchecked_return_type = "Linked")]
pub fn link(a: &Source, b: &Source, options_a: Option<JsOptions>, options_b: Option<JsOptions>) -> Returned {
    let stages = [analyse(a, options_a)?, analyse(b, options_b)?];
    let mut found = Diagnostics::default();
    let entries = stages[0].interface().entry().zip(stages[1].interface().entry());
    let is_read = stages.iter().all(Analysis::is_reflected);
    if is_read {
        let (producer, consumer) = entries.ok_or_else(|| JsError::new("name each input's entry point with -E"))?;
        advice::link(producer, consumer, &mut found);
    }
    let mut diagnostics: Vec<_> =
        stages.iter().flat_map(|stage| Diagnostic::all(&stage.reading_diagnostics(), stage.sources())).collect();
    diagnostics.extend(Diagnostic::all(&found, stages[1].sources()));
    plain(&Linked { links: is_read && !found.has_errors(), diagnostics })
}

/// What differs between two inputs: their interfaces by name, then their containers field by field.
#[wasm_bindgen(unchecked_return_type = "Difference[]")]
pub fn diff(a: &Source, b: &Source, options_a: Option<JsOptions>, options_b: Option<JsOptions>) -> Returned {
    let (a, b) = (analyse(a, options_a)?, analyse(b, options_b)?);
    let comparison = dxlens::compare::diff(&a, &b);
    let changes = comparison.changes.into_iter().map(|change| Difference {
        path: change.path,
        a: change.before,
        b: change.after,
    });
    let value = |side: Option<dxlens::container::Side>| side.map(|side| side.value);
    let fields = comparison.fields.into_iter().map(|field| Difference {
        path: field.path,
        a: value(field.left),
        b: value(field.right),
    });
    let size = |input: &Analysis| input.container().map(|bytes| format!("{} bytes", bytes.len()));
    let whole = comparison.lacks_container.then(|| Difference { path: "container".into(), a: size(&a), b: size(&b) });
    plain(&changes.chain(fields).chain(whole).collect::<Vec<_>>())
}

/// The rule that a diagnostic names.
#[wasm_bindgen(unchecked_return_type = "Rule | null")]
pub fn explain(name: &str) -> Returned {
    let owned = |rule: &dxlens::base::Rule| Rule {
        name: rule.name.into(),
        summary: rule.summary.into(),
        why: rule.why.into(),
        fix: rule.fix.into(),
    };
    plain(&dxlens::rule(name).map(owned))
}
