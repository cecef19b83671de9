//! `dxlens-run CONTAINER < job.json` prints each buffer's final bytes, as a JSON list of hex strings.

use dxlens_base::Diagnostics;
use dxlens_container::{Container, FourCc};
use dxlens_run::Job;
use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [path] = &arguments[..] else { return fail(2, "usage: dxlens-run CONTAINER < job.json") };
    let (container, job) =
        match std::fs::read(path).and_then(|container| Ok((container, io::read_to_string(io::stdin())?))) {
            Ok(inputs) => inputs,
            Err(error) => return fail(2, &format!("cannot read {} or the job: {error}", path.display())),
        };
    match run(&container, &job) {
        Ok(buffers) if writeln!(io::stdout(), "{buffers}").is_ok() => ExitCode::SUCCESS,
        Ok(_) => ExitCode::from(2),
        Err(error) => fail(1, &error.to_string()),
    }
}

fn fail(status: u8, message: &str) -> ExitCode {
    eprintln!("error: {message}");
    ExitCode::from(status)
}

fn run(container: &[u8], job: &str) -> Result<String, Box<dyn Error>> {
    let mut job: Job = serde_json::from_str(job)?;
    let program = Container::read(container).program(FourCc::DXIL).and_then(Result::ok);
    let mut diagnostics = Diagnostics::default();
    let module = dxlens_bitcode::read(
        program.ok_or("the file is no container with a readable DXIL part")?.bitcode,
        &mut diagnostics,
    );
    dxlens_ir::verify(&module, &mut diagnostics);
    if let Some(error) = diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        return Err(error.message.as_str().into());
    }
    dxlens_run::execute(&module, &mut job)?;
    Ok(serde_json::to_string(&job.buffers.iter().map(|buffer| hex::encode(&buffer.bytes)).collect::<Vec<_>>())?)
}
