//! `dxlens root-signature`.

use dxlens::base::Diagnostics;
use dxlens::reflect::{Interface, RootSignature, root};
use dxlens::{Settings, advice};

use super::Opened;
use crate::arguments::RootLanguage;
use crate::{Failure, Outcome, messages, tables};

pub fn run(paths: &[String], settings: &Settings, generate: bool, language: RootLanguage, map: bool) -> Outcome {
    if paths.len() > 1 && !generate {
        return Err(Failure::Usage("several inputs need --generate".into()));
    }
    let inputs: Vec<_> = paths.iter().map(|path| Opened::new(path, None, settings)).collect::<Outcome<_>>()?;
    let interfaces: Vec<&Interface> = inputs.iter().map(|input| input.analysis.interface()).collect();
    inputs.iter().for_each(|input| input.tell(&input.analysis.reading_diagnostics()));
    let spell = |signature: &RootSignature| match language {
        _ if map => tables::root_map(&advice::root_map(signature, &interfaces)),
        RootLanguage::Hlsl => root::to_hlsl(signature) + "\n",
        RootLanguage::Cpp => advice::root_signature_cpp(signature),
    };
    let first = &inputs[0];
    if generate {
        if !inputs.iter().all(|input| input.analysis.is_reflected()) {
            return Err(Failure::Input);
        }
        let mut diagnostics = Diagnostics::default();
        let signature = advice::generate_root_signature(&interfaces, &mut diagnostics);
        let no_sources = Default::default();
        let sources = if inputs.len() == 1 { first.analysis.sources() } else { &no_sources };
        messages::say(&messages::render(&diagnostics, &paths.join(", "), sources));
        return if diagnostics.has_errors() { Err(Failure::Input) } else { first.write(spell(&signature)) };
    }
    let named = interfaces[0]
        .named_root_signatures
        .iter()
        .map(|named| format!("// {}\n{}", named.name.escape_debug(), spell(&named.signature)));
    let text: String = interfaces[0].root_signature.iter().map(spell).chain(named).collect();
    if text.is_empty() && !first.analysis.is_reflected() {
        return Err(Failure::Input);
    } else if text.is_empty() {
        return first.lacks("has no root signature; --generate proposes one");
    }
    first.write(text)?;
    if first.analysis.is_whole() { Ok(()) } else { Err(Failure::Input) }
}
