//! Installs what building for the browser needs: the wasm target, Trunk, wasm-bindgen and the npm packages.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::shell::{Outcome, Shell, root};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";
const TRUNK_VERSION: &str = "0.22.1";

fn cargo_home() -> PathBuf {
    env::var_os("CARGO_HOME").map_or_else(|| env::home_dir().unwrap_or_default().join(".cargo"), PathBuf::from)
}

/// Where tools go that neither rustup, cargo nor the system installs.
pub fn folder() -> PathBuf {
    cargo_home().join("dxlens-tools")
}

/// A shell in which the site can be built.
pub fn for_building() -> Outcome<Shell> {
    let mut shell = Shell::new();
    shell.also_search(cargo_home().join("bin"));
    if shell.find("npm").is_none() {
        return Err("npm is missing: install Node.js 26 or later from https://nodejs.org".into());
    }
    wasm_target(&shell)?;
    trunk(&shell)?;
    wasm_bindgen(&shell)?;
    npm_packages(&shell)?;
    Ok(shell)
}

fn wasm_target(shell: &Shell) -> Outcome {
    let libraries = shell.ask("rustc", &["--print", "target-libdir", "--target", WASM_TARGET]);
    if libraries.is_some_and(|folder| Path::new(&folder).is_dir()) {
        return Ok(());
    }
    let advice = |_| format!("Rust's wasm target is missing; add it with:\n    rustup target add {WASM_TARGET}");
    shell.run("rustup", &["target", "add", WASM_TARGET]).map_err(advice)
}

/// Whether conda is here, and installed the packages in `prefix`.
#[cfg(unix)]
fn conda_install(shell: &Shell, prefix: &Path, packages: &[&str]) -> bool {
    let create = ["create", "--yes", "--quiet", "--prefix", &prefix.to_string_lossy(), "--channel", "conda-forge"];
    let conda = ["micromamba", "mamba", "conda"].into_iter().find(|name| shell.find(name).is_some());
    conda.is_some_and(|conda| shell.run(conda, &[&create[..], packages].concat()).is_ok())
}

/// Ready-made programs from conda-forge save minutes. Without them Trunk is compiled, and fetches wasm-opt itself.
fn trunk(shell: &Shell) -> Outcome {
    #[cfg(unix)]
    {
        let missing: Vec<_> = ["trunk", "wasm-opt"].into_iter().filter(|name| shell.find(name).is_none()).collect();
        let (prefix, programs) = (folder().join("trunk"), cargo_home().join("bin"));
        if !missing.is_empty() && conda_install(shell, &prefix, &["trunk", "binaryen"]) {
            // A link left by an earlier installation works again by now.
            for name in missing.into_iter().filter(|name| shell.find(name).is_none()) {
                let link = || std::os::unix::fs::symlink(prefix.join("bin").join(name), programs.join(name));
                fs::create_dir_all(&programs).and_then(|()| link()).map_err(|error| format!("{name}: {error}"))?;
            }
        }
    }
    if shell.find("trunk").is_some() { Ok(()) } else { cargo_install(shell, "trunk", TRUNK_VERSION) }
}

/// Unoptimised builds install in a fraction of the time, and these tools run only briefly.
fn cargo_install(shell: &Shell, package: &str, version: &str) -> Outcome {
    let home = cargo_home();
    let root = home.to_string_lossy();
    shell.run("cargo", &["install", "--locked", "--debug", "--force", "--root", &root, "--version", version, package])
}

/// The version of a package in a `Cargo.lock`.
fn locked_version<'a>(lock: &'a str, package: &str) -> Option<&'a str> {
    let name = format!("name = \"{package}\"");
    lock.lines().skip_while(|line| *line != name).nth(1)?.split('"').nth(1)
}

/// The program must have the very version of the library that the site links.
fn wasm_bindgen(shell: &Shell) -> Outcome {
    let lock = fs::read_to_string(root().join("Cargo.lock")).map_err(|error| format!("Cargo.lock: {error}"))?;
    let wanted = locked_version(&lock, "wasm-bindgen").ok_or("Cargo.lock has no wasm-bindgen")?;
    let found = shell.ask("wasm-bindgen", &["--version"]).unwrap_or_default();
    if found.split(' ').nth(1) == Some(wanted) && shell.find("wasm-bindgen-test-runner").is_some() {
        return Ok(());
    }
    cargo_install(shell, "wasm-bindgen-cli", wanted)
}

fn npm_packages(shell: &Shell) -> Outcome {
    let changed = |file: &str| fs::metadata(root().join("web").join(file)).and_then(|file| file.modified()).ok();
    if changed("node_modules/.package-lock.json") >= changed("package-lock.json") {
        return Ok(());
    }
    shell.npm(&["ci", "--no-audit", "--no-fund"])
}

#[cfg(test)]
mod tests {
    use super::locked_version;

    #[test]
    fn a_locked_version_is_found_by_its_whole_name() {
        let lock = "name = \"tool-macro\"\r\nversion = \"1.0.0\"\r\n\r\nname = \"tool\"\r\nversion = \"2.3.4\"\r\n";
        assert_eq!(locked_version(lock, "tool"), Some("2.3.4"));
        assert_eq!(locked_version(lock, "other"), None);
    }
}
