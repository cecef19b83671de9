//! The command line: dxlens's own options, among DXC's flags.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use dxlens::hlsl::Options;
use dxlens::{Kind, LlvmRelease};

use crate::{Failure, Outcome};

const FLAGS: &str = "\
DXC's flags are spelled as DXC spells them:
  -T PROFILE  -E ENTRY  -D NAME=VALUE  -I FOLDER  -HV YEAR  -Zpr  -Zpc  -enable-16bit-types  -pack-optimized
  -auto-binding-space N  -rootsig-define MACRO  -force-rootsig-ver PROFILE  -validator-version 1.N
  -WX (warnings are errors)  -no-warnings  -Vd (neither validate nor sign)  -o FILE (write the result there)
Flags that only affect code generation are accepted.";

const EXAMPLES: &str = "\
Examples:
  dxlens reflect lighting.hlsl -T ps_6_6 -E main     layouts, bindings and signatures
  dxlens yaml shader.cso                             every part of a compiled shader
  dxlens disasm shader.cso -o shader.ll              its listing
  dxlens build shader.ll -o shader.cso               assemble, validate and sign
  dxlens validate -WX build/*.dxil                   check many files
  dxlens mirror lighting.hlsl --lang cpp             structs for the host program
  dxlens link vs.cso ps.cso                          do the stages fit together?

An input is HLSL, LLVM IR, a DXIL listing, container YAML, a hex dump or a container; `-` is standard input.
Exit status: 0 done, 1 the input has errors, 2 wrong usage or I/O.";

/// Inspect, assemble, validate and reflect Direct3D 12 shaders.
#[derive(Parser)]
#[command(name = "dxlens", version, after_help = format!("{EXAMPLES}\n\n{FLAGS}"))]
pub struct Program {
    #[command(subcommand)]
    command: Command,
}

#[derive(Args)]
pub struct OneInput {
    /// The input file, or `-`
    pub input: String,
    /// What the input is, where it is not recognised
    #[arg(long, value_parser = kinds())]
    pub kind: Option<Kind>,
}

fn kinds() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::all().map(Kind::name)).try_map(|name| Kind::from_name(&name).ok_or("no such kind"))
}

fn releases() -> impl TypedValueParser<Value = LlvmRelease> {
    PossibleValuesParser::new(["21", "22"]).map(|name| if name == "21" { LlvmRelease::V21 } else { LlvmRelease::V22 })
}

#[derive(Args)]
pub struct TwoInputs {
    /// The first input
    pub a: String,
    /// The second input
    pub b: String,
    /// The entry point of the first, for HLSL or a library
    #[arg(long, value_name = "NAME")]
    pub entry_a: Option<String>,
    /// The entry point of the second
    #[arg(long, value_name = "NAME")]
    pub entry_b: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum HostLanguage {
    Cpp,
    Rust,
    Csharp,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum RootLanguage {
    Hlsl,
    Cpp,
}

#[derive(Subcommand)]
pub enum Command {
    /// Build a container, validate it and sign it; `-o FILE` names the output
    #[command(after_help = FLAGS)]
    Build {
        #[command(flatten)]
        input: OneInput,
        /// For HLSL: write the parts that declarations determine, with no code
        #[arg(long)]
        declarations: bool,
        /// For IR: write that LLVM release's StaticSamplersOffset
        #[arg(long, value_parser = releases())]
        llvm: Option<LlvmRelease>,
        /// For a listing: carry over what it cannot hold from this container
        #[arg(long, value_name = "CONTAINER")]
        original: Option<String>,
    },
    /// Print the container as YAML
    #[command(after_help = FLAGS)]
    Yaml {
        #[command(flatten)]
        input: OneInput,
        /// Print exactly what that release's obj2yaml prints
        #[arg(long, value_parser = releases())]
        llvm: Option<LlvmRelease>,
    },
    /// Print the DXIL listing, as `dxc -dumpbin` does
    Disasm(OneInput),
    /// Print Clang's IR for the buffers that HLSL declares
    #[command(after_help = FLAGS)]
    Ir(OneInput),
    /// Check inputs, and say where, why and how to fix
    #[command(after_help = FLAGS)]
    Validate {
        /// The input files, or `-`
        #[arg(required = true)]
        inputs: Vec<String>,
        /// What the inputs are, where it is not recognised
        #[arg(long, value_parser = kinds())]
        kind: Option<Kind>,
        /// Print in the line format of DXC's dxv
        #[arg(long, conflicts_with = "json")]
        dxv: bool,
        /// Print one line of JSON for each input
        #[arg(long)]
        json: bool,
    },
    /// Print layouts, bindings and signatures
    #[command(after_help = FLAGS)]
    Reflect {
        #[command(flatten)]
        input: OneInput,
        /// Print JSON
        #[arg(long, conflicts_with = "compare")]
        json: bool,
        /// Show each buffer as cbuffer, structured buffer and plain C side by side
        #[arg(long)]
        compare: bool,
    },
    /// Print host structs that match the buffers
    #[command(after_help = FLAGS)]
    Mirror {
        #[command(flatten)]
        input: OneInput,
        /// The host language
        #[arg(long)]
        lang: HostLanguage,
    },
    /// Check one stage's outputs against the next one's inputs
    #[command(after_help = FLAGS)]
    Link(TwoInputs),
    /// Print an input's root signature, or propose one
    #[command(after_help = FLAGS)]
    RootSignature {
        /// The input file, or `-`; several with --generate
        #[arg(required = true)]
        inputs: Vec<String>,
        /// Propose a root signature for the bindings of all inputs
        #[arg(long)]
        generate: bool,
        /// HLSL's string, or D3D12's structures
        #[arg(long, default_value = "hlsl")]
        lang: RootLanguage,
        /// Show each parameter's cost and the resources that it feeds
        #[arg(long, conflicts_with = "lang")]
        map: bool,
    },
    /// Compare two inputs part by part and field by field
    #[command(after_help = FLAGS)]
    Diff(TwoInputs),
    /// Explain a rule, or list them all
    Explain {
        /// A rule's name, such as Sm.Opcode
        rule: Option<String>,
    },
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// The command, and DXC's flags. Those start with one dash, which clap cannot read, so they are taken out first.
pub fn parse() -> Outcome<(Command, Options)> {
    let text =
        |word: std::ffi::OsString| word.into_string().map_err(|word| format!("{} is not Unicode", word.display()));
    let mut own: Vec<String> = std::env::args_os().map(text).collect::<Result<_, _>>().map_err(Failure::Usage)?;
    let mut words = own.split_off(own.len().min(2)).into_iter();
    let program = Program::command();
    let command = own.get(1).and_then(|name| program.find_subcommand(name));
    let takes_value = |name: &str| {
        let mut arguments = command.into_iter().flat_map(|command| command.get_arguments());
        arguments.any(|argument| argument.get_long() == Some(name) && argument.get_action().takes_values())
    };
    let mut others = Vec::new();
    while let Some(word) = words.next() {
        match word.strip_prefix("--") {
            Some("") => others.extend([word].into_iter().chain(words.by_ref())),
            Some(name) => {
                let value = takes_value(name).then(|| words.next()).flatten();
                own.extend([word].into_iter().chain(value));
            }
            None if word == "-h" => own.push(word),
            None => others.push(word),
        }
    }
    let (flags, inputs) = Options::parse(&others).map_err(|error| Failure::Usage(error.0))?;
    if !inputs.is_empty() {
        own.extend(["--".to_owned()].into_iter().chain(inputs));
    }
    Ok((Program::parse_from(own).command, flags))
}
