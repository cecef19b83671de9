//! Finds and runs programs, with the tools that set-up installed on their PATH.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// A task's outcome; the error is ready to print.
pub type Outcome<T = ()> = Result<T, String>;

/// The repository's top folder.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap_or(Path::new(".")).to_owned()
}

/// The environment in which programs run.
pub struct Shell {
    path: Vec<PathBuf>,
    variables: Vec<(&'static str, OsString)>,
}

impl Shell {
    pub fn new() -> Shell {
        Shell { path: env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect(), variables: Vec::new() }
    }

    pub fn also_search(&mut self, folder: PathBuf) {
        self.path.push(folder);
    }

    pub fn set(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.variables.push((name, value.into()));
    }

    /// Where a program is. Windows needs the whole name to start `npm.cmd`.
    pub fn find(&self, program: impl AsRef<Path>) -> Option<PathBuf> {
        let endings: &[&str] = if cfg!(windows) { &["exe", "cmd"] } else { &[""] };
        let in_folder = |folder: &PathBuf| {
            let file = folder.join(&program);
            let ended = move |ending: &&str| if ending.is_empty() { file.clone() } else { file.with_extension(ending) };
            endings.iter().map(ended)
        };
        self.path.iter().flat_map(in_folder).find(|file| file.is_file())
    }

    /// A command that starts in the repository's top folder.
    pub fn command(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Command {
        let mut command = Command::new(self.find(&program).unwrap_or_else(|| program.as_ref().to_owned()));
        command.args(arguments).current_dir(root()).envs(self.variables.iter().cloned());
        if let Ok(path) = env::join_paths(&self.path) {
            command.env("PATH", path);
        }
        // `cargo xtask` names its own cargo and package here, which would mislead the builds that it starts.
        for (name, _) in env::vars_os() {
            let inherited =
                |name: &str| name == "CARGO" || name.starts_with("CARGO_PKG") || name.starts_with("CARGO_MANIFEST");
            if name.to_str().is_some_and(inherited) {
                command.env_remove(name);
            }
        }
        command
    }

    pub fn run(&self, program: &str, arguments: &[&str]) -> Outcome {
        run(&mut self.command(program, arguments))
    }

    /// Runs npm in `web/`.
    pub fn npm(&self, arguments: &[&str]) -> Outcome {
        run(self.command("npm", arguments).current_dir(root().join("web")))
    }

    /// What a program prints, if it exists and succeeds.
    pub fn ask(&self, program: &str, arguments: &[&str]) -> Option<String> {
        output(self.command(program, arguments).stderr(Stdio::null())).ok()
    }
}

fn spelled(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    let words: Vec<_> = [program].into_iter().chain(command.get_args()).map(OsStr::to_string_lossy).collect();
    words.join(" ")
}

/// Shows a command, runs it and waits for it.
pub fn run(command: &mut Command) -> Outcome {
    eprintln!("$ {}", spelled(command));
    let status = command.status().map_err(|error| format!("cannot start `{}`: {error}", spelled(command)))?;
    if status.success() { Ok(()) } else { Err(format!("`{}` failed ({status})", spelled(command))) }
}

/// Runs a command for its standard output.
pub fn output(command: &mut Command) -> Outcome<String> {
    let child = command.stdout(Stdio::piped()).spawn();
    let done = child.and_then(|child| child.wait_with_output());
    let done = done.map_err(|error| format!("cannot start `{}`: {error}", spelled(command)))?;
    if !done.status.success() {
        return Err(format!("`{}` failed ({})", spelled(command), done.status));
    }
    Ok(String::from_utf8_lossy(&done.stdout).trim().to_owned())
}
