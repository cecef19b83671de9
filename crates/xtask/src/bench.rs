//! Times each job natively, in Chromium and, if asked, in DXC, and prints one table.

use std::fs;
use std::path::PathBuf;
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
const ROUNDS: usize = 5;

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

/// Each file's time in milliseconds. A timing program prints `file, bytes, microseconds, ok` for each.
fn times(command: &dyn Fn() -> Command, job: &str, files: &[PathBuf]) -> Outcome<Vec<f64>> {
    let printed = shell::output(command().args(["time", job]).args(files))?;
    let time = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
        [_, _, time, "ok"] => time.parse().map(|time: f64| time / 1000.0).map_err(|error| format!("{line}: {error}")),
        _ => Err(format!("{job} did not succeed: {line}")),
    };
    printed.lines().map(time).collect()
}

/// For each program, the sum of the files' best times. The programs take turns, since a machine's speed drifts.
fn totals(programs: &[&dyn Fn() -> Command], job: &str, files: &[PathBuf]) -> Outcome<Vec<f64>> {
    let mut totals = vec![0.0; programs.len()];
    for files in files.chunks(FILES_PER_RUN) {
        let mut bests = vec![vec![f64::MAX; files.len()]; programs.len()];
        for _ in 0..ROUNDS {
            for (program, bests) in programs.iter().zip(&mut bests) {
                bests.iter_mut().zip(times(program, job, files)?).for_each(|(best, time)| *best = time.min(*best));
            }
        }
        totals.iter_mut().zip(bests).for_each(|(total, bests)| *total += bests.iter().sum::<f64>());
    }
    Ok(totals)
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

    /// Builds the program that times the library, and returns its path.
    fn library_timer(&self) -> Outcome<PathBuf> {
        let build = ["bench", "--quiet", "--package", "dxlens", "--bench", "jobs", "--", "path"];
        Ok(shell::output(&mut self.native.command("cargo", &build))?.trim().into())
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
        let library = self.library_timer()?;
        println!(
            "| Job | Input | Native ms | Chromium ms | DXC ms | Native vs DXC | Chromium vs DXC |\n|---|---|--:|--:|--:|--:|--:|"
        );
        for (job, input, files) in rows {
            let natively = || Command::new(&library);
            let in_dxc =
                self.dxc_probe.as_ref().filter(|_| JOBS_OF_DXC.contains(&job)).map(|probe| move || Command::new(probe));
            let mut programs: Vec<&dyn Fn() -> Command> = vec![&natively];
            programs.extend(in_dxc.as_ref().map(|program| program as &dyn Fn() -> Command));
            let in_browser = self.browser.as_ref().filter(|_| files.len() == 1);
            let in_browser = in_browser.map(|shell| move || shell.command("node", &["web/api/bench.mjs"]));
            programs.extend(in_browser.as_ref().map(|program| program as &dyn Fn() -> Command));
            let mut found = totals(&programs, job, &files)?;
            let wasm = in_browser.and_then(|_| found.pop());
            let (native, dxc) = (found[0], found.get(1).copied());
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
