//! The `dxlens` program: reads files, calls the library and prints.
//!
//! It decides nothing about shaders.

mod arguments;
mod commands;
mod files;
mod messages;
mod tables;

use std::process::ExitCode;

/// Why a command did not succeed.
enum Failure {
    /// The input has errors, which were printed.
    Input,
    /// Wrong usage, or a file that cannot be read or written.
    Usage(String),
}

type Outcome<T = ()> = Result<T, Failure>;

/// Room for the deepest nesting that is accepted. The main thread has only 1 MiB on Windows.
const STACK_BYTES: usize = 64 << 20;

fn main() -> ExitCode {
    let run = || arguments::parse().and_then(|(command, flags)| commands::run(command, flags));
    let outcome = match std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => Err(Failure::Usage(format!("cannot start: {error}"))),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Input) => ExitCode::from(1),
        Err(Failure::Usage(message)) => {
            messages::error(&message);
            ExitCode::from(2)
        }
    }
}
