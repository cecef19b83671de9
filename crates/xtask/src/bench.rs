//! Times each job natively, in Chromium and, if asked, in DXC, and prints one table.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::shell::{self, Outcome, Shell, root};
use crate::{USAGE, browser, tools};

const SIZES: [&str; 4] = ["small", "medium", "large", "huge"];
/// Each job and the extension of its input. DXC's timing program has the first three, and `rootsig`.
const JOBS: [(&str, &str); 8] = [
    ("assemble", "ll"),
    ("validate", "dxo"),
    ("disasm", "dxo"),
    ("build", "ll"),
    ("yaml", "dxo"),
    ("diff", "dxo"),
    ("reflect", "hlsl"),
    ("mirror", "hlsl"),
];
const JOBS_OF_DXC: [&str; 4] = ["assemble", "validate", "disasm", "rootsig"];
/// Few enough paths for one command line on Windows.
const FILES_PER_RUN: usize = 150;

struct Bench {
    inputs: PathBuf,
    dxc_probe: Option<PathBuf>,
    native: Shell,
    browser: Option<Shell>,
}

pub fn run(options: &[&str]) -> Outcome {
    let mut bench =
        Bench { inputs: root().join("../shared/bench"), dxc_probe: None, native: Shell::new(), browser: None };
    let (mut options, mut in_browser) = (options.iter(), true);
    while let Some(&option) = options.next() {
        let mut path = || std::path::absolute(options.next().ok_or(USAGE)?).map_err(|error| error.to_string());
        match option {
            "--inputs" => bench.inputs = path()?,
            "--dxc-probe" => bench.dxc_probe = Some(path()?),
            "--native" => in_browser = false,
            _ => return Err(USAGE.into()),
        }
    }
    if !bench.inputs.join("small.dxo").exists() {
        return Err(format!("{} holds no timing inputs; name their folder with --inputs", bench.inputs.display()));
    }
    if in_browser {
        let mut shell = tools::for_building()?;
        browser::provide(&mut shell)?;
        crate::dist(&shell)?;
        bench.browser = Some(shell);
    }
    bench.print_table()?;
    bench.browser.iter().try_for_each(|shell| shell.npm(&["run", "bench", "--", &bench.inputs.to_string_lossy()]))
}

/// The sum of the files' times in milliseconds. A timing program prints `file, bytes, microseconds, ok` for each.
fn total(command: &dyn Fn() -> Command, job: &str, files: &[PathBuf]) -> Outcome<f64> {
    let mut microseconds = 0.0;
    for files in files.chunks(FILES_PER_RUN) {
        for line in shell::output(command().args(["time", job]).args(files))?.lines() {
            match line.split('\t').collect::<Vec<_>>()[..] {
                [_, _, time, "ok"] => {
                    microseconds += time.parse::<f64>().map_err(|error| format!("{line}: {error}"))?
                }
                _ => return Err(format!("{job} did not succeed: {line}")),
            }
        }
    }
    Ok(microseconds / 1000.0)
}

impl Bench {
    /// An input; a listing that is not there is made from its container.
    fn input(&self, size: &str, extension: &str) -> Outcome<PathBuf> {
        let given = self.inputs.join(size).with_extension(extension);
        let made = root().join("target").join(size).with_extension(extension);
        if given.exists() {
            return Ok(given);
        }
        let disassemble = ["run", "--quiet", "--release", "--package", "dxlens-cli", "--", "disasm"];
        shell::run(self.native.command("cargo", &disassemble).arg(given.with_extension("dxo")).arg("-o").arg(&made))?;
        Ok(made)
    }

    /// A file of each conformance shader that has a listing, if those lie beside the timing inputs.
    fn corpus(&self, extension: &str) -> Vec<PathBuf> {
        let cases = fs::read_dir(self.inputs.join("../conformance/cases/shaders")).into_iter().flatten().flatten();
        let listings = cases.map(|case| case.path().join("dxc.ll")).filter(|listing| listing.exists());
        listings.map(|listing| listing.with_extension(extension)).collect()
    }

    fn print_table(&self) -> Outcome {
        let mut rows = Vec::new();
        for (job, extension) in JOBS {
            for size in SIZES {
                rows.push((job, size.to_owned(), vec![self.input(size, extension)?]));
            }
            let corpus = self.corpus(extension);
            if JOBS_OF_DXC.contains(&job) && !corpus.is_empty() {
                rows.push((job, format!("{} shaders", corpus.len()), corpus));
            }
        }
        rows.push(("rootsig", "10 elements".into(), vec![root().join("crates/dxlens/benches/root.hlsl")]));
        let bench = ["bench", "--quiet", "--package", "dxlens", "--bench", "jobs"];
        self.native.run("cargo", &[&bench[..], &["--no-run"]].concat())?;
        println!(
            "| Job | Input | Native ms | Chromium ms | DXC ms | Native vs DXC | Chromium vs DXC |\n|---|---|--:|--:|--:|--:|--:|"
        );
        for (job, input, files) in rows {
            let native = total(&|| self.native.command("cargo", &[&bench[..], &["--"]].concat()), job, &files)?;
            let in_browser = |shell: &Shell| total(&|| shell.command("node", &["web/api/bench.mjs"]), job, &files);
            let wasm = self.browser.as_ref().filter(|_| files.len() == 1).map(in_browser).transpose()?;
            let in_dxc = |probe: &Path| total(&|| Command::new(probe), job, &files);
            let dxc = self.dxc_probe.as_deref().filter(|_| JOBS_OF_DXC.contains(&job)).map(in_dxc).transpose()?;
            let time = |time: Option<f64>| {
                time.map_or(String::new(), |time| format!("{time:.*}", if time < 10.0 { 3 } else { 1 }))
            };
            let ratio =
                |ours: Option<f64>| dxc.zip(ours).map_or(String::new(), |(dxc, ours)| format!("{:.1}x", dxc / ours));
            let cells = [time(Some(native)), time(wasm), time(dxc), ratio(Some(native)), ratio(wasm)];
            println!("| {job} | {input} | {} |", cells.join(" | "));
        }
        Ok(())
    }
}
