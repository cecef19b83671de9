//! Finds or installs Chromium and its driver.

use std::path::PathBuf;

use crate::shell::{self, Outcome, Shell};
use crate::tools;

const BROWSERS: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "chrome"];

/// Linux package managers, each with the commands that install both programs.
const SYSTEM_PACKAGES: [(&str, &[&[&str]]); 3] = [
    ("apt-get", &[&["update"], &["install", "-y", "chromium", "chromium-driver"]]),
    ("dnf", &[&["install", "-y", "chromium", "chromedriver"]]),
    ("pacman", &[&["-S", "--noconfirm", "chromium"]]),
];

/// Sets `CHROME` and `CHROMEDRIVER`, which the browser tests read.
pub fn provide(shell: &mut Shell) -> Outcome {
    let (browser, driver) = match installed(shell) {
        Some(found) => found,
        None => install(shell)?,
    };
    shell.set("CHROME", browser);
    shell.set("CHROMEDRIVER", driver);
    Ok(())
}

fn installed(shell: &Shell) -> Option<(PathBuf, PathBuf)> {
    let set = |variable| std::env::var_os(variable).map(PathBuf::from);
    let browser = set("CHROME").or_else(|| BROWSERS.iter().find_map(|name| shell.find(name)))?;
    Some((browser, set("CHROMEDRIVER").or_else(|| shell.find("chromedriver"))?))
}

fn install(shell: &Shell) -> Outcome<(PathBuf, PathBuf)> {
    let Some((manager, commands)) = SYSTEM_PACKAGES.into_iter().find(|(manager, _)| shell.find(manager).is_some())
    else {
        return Ok((download(shell, "chrome")?, download(shell, "chromedriver")?));
    };
    if shell.ask("id", &["-u"]).as_deref() != Some("0") {
        let lines: Vec<_> = commands.iter().map(|words| format!("sudo {manager} {}", words.join(" "))).collect();
        return Err(format!("the tests need Chromium and its driver; install them with:\n    {}", lines.join(" && ")));
    }
    commands.iter().try_for_each(|words| shell.run(manager, words))?;
    installed(shell).ok_or_else(|| "Chromium or its driver is not on PATH; name them in CHROME and CHROMEDRIVER".into())
}

/// Fetches Google's build for testing, which needs no rights and comes with a matching driver.
fn download(shell: &Shell, program: &str) -> Outcome<PathBuf> {
    let words = ["--yes", "@puppeteer/browsers", "install", &format!("{program}@stable"), "--path"];
    let said = shell::output(shell.command("npx", &words).arg(tools::folder()))?;
    // The last line is `NAME@VERSION PATH`.
    let path = said.lines().last().and_then(|line| line.split_once(' ')).map(|(_, path)| PathBuf::from(path));
    path.ok_or_else(|| format!("cannot tell where {program} was installed; name it in CHROME or CHROMEDRIVER"))
}
