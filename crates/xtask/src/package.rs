//! Lays out the npm package in `target/npm`: the JavaScript API for browsers and Node, and the widgets.

use std::fs;
use std::path::Path;

use crate::shell::{Outcome, Shell, root};
use crate::tools::WASM_TARGET;

/// What is copied, and its name in the package. The widgets come with the playground that they link to.
const FILES: [(&str, &str); 5] = [
    ("web/api/package.json", "package.json"),
    ("docs/javascript.md", "README.md"),
    ("LICENSE-MIT", "LICENSE-MIT"),
    ("LICENSE-APACHE", "LICENSE-APACHE"),
    ("dist", "site"),
];

fn copy(from: &Path, to: &Path) -> std::io::Result<()> {
    if from.is_file() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.try_for_each(|entry| entry.and_then(|entry| copy(&entry.path(), &to.join(entry.file_name()))))
}

pub fn build(shell: &Shell) -> Outcome {
    let package = root().join("target/npm");
    if package.exists() {
        fs::remove_dir_all(&package).map_err(|error| format!("{}: {error}", package.display()))?;
    }
    let options = ["--profile", "wasm", "--target", WASM_TARGET, "--target-dir", "target"];
    shell.run("cargo", &[&["build", "--locked", "--package", "dxlens-web-api"], &options[..]].concat())?;
    let wasm = format!("target/{WASM_TARGET}/wasm/dxlens_web_api.wasm");
    for (target, folder) in [("web", "target/npm/web"), ("nodejs", "target/npm/node")] {
        shell.run("wasm-bindgen", &[&wasm, "--target", target, "--out-name", "dxlens", "--out-dir", folder])?;
    }
    fs::write(package.join("node/package.json"), "{ \"type\": \"commonjs\" }\n").map_err(|error| error.to_string())?;
    FILES.iter().try_for_each(|(from, to)| {
        copy(&root().join(from), &package.join(to)).map_err(|error| format!("{from}: {error}"))
    })
}
