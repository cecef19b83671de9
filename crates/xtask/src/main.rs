//! The repository's tasks. Each installs the tools that it lacks.
//!
//! It only starts other programs, and depends on no other crate so that it builds at once.

mod bench;
mod browser;
mod package;
mod shell;
mod tools;

use std::process::ExitCode;

use shell::{Outcome, Shell};
use tools::WASM_TARGET;

const USAGE: &str = "\
usage: cargo xtask TASK

  serve [TRUNK OPTIONS]   serve the playground at http://127.0.0.1:8080
  test                    run every test, those in a browser too
  lint                    run rustfmt, clippy, ESLint and tsc
  dist                    build the site into dist/ and the npm package into target/npm/
  bench [OPTIONS]         time each job natively and in Chromium
      --inputs DIR        the timing inputs (default: ../shared/bench)
      --dxc-probe FILE    also time DXC with this program, and print ratios
      --native            leave the browser out";

fn serve(options: &[&str]) -> Outcome {
    tools::for_building()?.run("trunk", &[&["serve"], options].concat())
}

fn dist(shell: &Shell) -> Outcome {
    shell.run("trunk", &["build", "--release"])?;
    package::build(shell)
}

fn test() -> Outcome {
    let mut shell = tools::for_building()?;
    browser::provide(&mut shell)?;
    shell.run("cargo", &["test", "--locked"])?;
    shell.set("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER", "wasm-bindgen-test-runner");
    shell.run("cargo", &["test", "--locked", "--package", "dxlens-web", "--lib", "--target", WASM_TARGET])?;
    dist(&shell)?;
    shell.npm(&["test"])?;
    shell.run("node", &["--test", "web/api/package.test.mjs"])?;
    shell.npm(&["run", "size"])
}

fn lint() -> Outcome {
    let shell = tools::for_building()?;
    let strict = ["--locked", "--all-targets", "--", "-D", "warnings"];
    shell.run("cargo", &["fmt", "--all", "--check"])?;
    shell.run("cargo", &[&["clippy"], &strict[..]].concat())?;
    shell.run("cargo", &[&["clippy", "--package", "dxlens-web*", "--target", WASM_TARGET], &strict[..]].concat())?;
    shell.npm(&["run", "lint"])?;
    shell.npm(&["run", "typecheck"])
}

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["serve", ref options @ ..] => serve(options),
        ["test"] => test(),
        ["lint"] => lint(),
        ["dist"] => tools::for_building().and_then(|shell| dist(&shell)),
        ["bench", ref options @ ..] => bench::run(options),
        _ => Err(USAGE.into()),
    };
    if let Err(message) = &outcome {
        eprintln!("{message}");
    }
    ExitCode::from(u8::from(outcome.is_err()))
}
