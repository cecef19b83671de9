//! Commands that turn one input into one result.

use dxlens::advice::{self, Language};
use dxlens::base::Diagnostics;
use dxlens::report::Reflection;
use dxlens::{Kind, Verdict};

use super::{Opened, json_line};
use crate::arguments::HostLanguage;
use crate::{Failure, Outcome, tables};

pub fn build(input: &Opened, declarations: bool) -> Outcome {
    let analysis = &input.analysis;
    let flags = &analysis.settings().flags;
    if flags.output.is_none() {
        return Err(Failure::Usage(
            "a container is binary: name its file with -o FILE, or give -o - for standard output".into(),
        ));
    }
    if analysis.kind() == Kind::Hlsl && analysis.is_declarations_only() && !declarations {
        let message = "HLSL function bodies are not compiled; --declarations writes the parts that need no code";
        return Err(Failure::Usage(message.into()));
    }
    let diagnostics = analysis.build_diagnostics();
    if flags.skip_validation && analysis.is_whole() {
        input.tell(&diagnostics);
    } else {
        input.check(&diagnostics)?;
    }
    match (analysis.signed_container(), analysis.container()) {
        (Some(signed), _) => input.write(signed),
        (None, Some(unsigned)) if flags.skip_validation || analysis.verdict() == Verdict::Declarations => {
            input.write(unsigned)
        }
        (None, Some(_)) => input.lacks("cannot be validated, and so is not signed; -Vd writes it as it is"),
        (None, None) => input.lacks("declares no entry point and no root signature, so a container would be empty"),
    }
}

impl Opened {
    /// Prints a view of the input. Being invalid is no failure here, as long as all of it was understood.
    fn show(&self, view: Option<&str>, lack: &str) -> Outcome {
        self.tell(&self.analysis.reading_diagnostics());
        match view {
            Some(text) => self.write(text)?,
            None if self.analysis.reading_diagnostics().has_errors() => return Err(Failure::Input),
            None => self.lacks(lack)?,
        }
        if self.analysis.is_whole() { Ok(()) } else { Err(Failure::Input) }
    }
}

pub fn yaml(input: &Opened) -> Outcome {
    let text = input.analysis.yaml().map(|yaml| yaml.text.text.as_str());
    input.show(text, "gives no container: that needs a shader, an entry point or a root signature")
}

pub fn disassemble(input: &Opened) -> Outcome {
    let lack = if input.analysis.kind() == Kind::Hlsl {
        "is HLSL, whose function bodies are not compiled"
    } else {
        "holds no DXIL"
    };
    input.show(input.analysis.listing().map(|listing| listing.text.as_str()), lack)
}

pub fn clang_ir(input: &Opened) -> Outcome {
    input.check_reading()?;
    let mut diagnostics = Diagnostics::default();
    let Some(module) = input.analysis.clang_ir(&mut diagnostics) else {
        return Err(Failure::Usage(format!("{} is not HLSL; `dxlens disasm` prints DXIL", input.name)));
    };
    input.check(&diagnostics)?;
    input.write(module.text)
}

pub fn reflect(input: &Opened, json: bool, compare: bool) -> Outcome {
    let analysis = &input.analysis;
    let text = match (json, compare) {
        (true, _) => json_line(&Reflection::of(analysis))?,
        (_, true) => tables::comparisons(analysis.interface()),
        _ => tables::reflection(analysis),
    };
    input.tell(&analysis.reading_diagnostics());
    input.write(text)?;
    if analysis.is_reflected() { Ok(()) } else { Err(Failure::Input) }
}

pub fn mirror(input: &Opened, language: HostLanguage) -> Outcome {
    let buffers = &input.analysis.interface().buffers;
    input.tell(&input.analysis.reading_diagnostics());
    if !input.analysis.is_reflected() {
        return Err(Failure::Input);
    }
    if buffers.is_empty() {
        return input.lacks("states the layout of no buffer");
    }
    let language = match language {
        HostLanguage::Cpp => Language::Cpp,
        HostLanguage::Rust => Language::Rust,
        HostLanguage::Csharp => Language::CSharp,
    };
    let mut diagnostics = Diagnostics::default();
    let code = advice::mirror(buffers, language, &mut diagnostics);
    input.check(&diagnostics)?;
    input.write(code)
}
