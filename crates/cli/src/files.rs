//! Reads inputs and writes results.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use dxlens::base::limits::MAX_INPUT_BYTES;
use dxlens::{Analysis, Content, Input, Kind, Settings};

use crate::{Failure, Outcome};

/// Reads no more than it takes to tell that a file is past the limit; UTF-16 needs two bytes for one.
fn read_limited(source: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let most = 2 * MAX_INPUT_BYTES as u64 + 4;
    let mut bytes = Vec::with_capacity(size.min(most) as usize);
    source.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_limited(file, size)
}

pub fn read(path: &str) -> Outcome<Vec<u8>> {
    let bytes = if path == "-" { read_limited(io::stdin().lock(), 0) } else { read_file(path.as_ref()) };
    bytes.map_err(|error| Failure::Usage(format!("cannot read {path}: {error}")))
}

/// Finds included files as Windows would: sources written there often spell a path in another letter case.
#[derive(Default)]
struct Includes {
    /// The entries of each folder that was searched, by their names in lower case.
    folders: HashMap<PathBuf, HashMap<OsString, PathBuf>>,
}

impl Includes {
    fn in_any_case(&mut self, folder: PathBuf, name: &OsStr) -> Option<PathBuf> {
        let entries = self.folders.entry(folder).or_insert_with_key(|folder| {
            let listed = fs::read_dir(folder).into_iter().flatten().flatten();
            listed.map(|entry| (entry.file_name().to_ascii_lowercase(), entry.path())).collect()
        });
        entries.get(&name.to_ascii_lowercase()).cloned()
    }

    fn text(&mut self, path: &str) -> Option<Arc<String>> {
        let found = Path::new(path).components().try_fold(PathBuf::from("."), |folder, step| match step {
            Component::Normal(name) if !folder.join(name).exists() => self.in_any_case(folder, name),
            _ => Some(folder.join(step)),
        });
        match Input::decode(path, read_file(&found.filter(|found| found.is_file())?).ok()?).content {
            Content::Text(text) => Some(text),
            Content::Bytes(_) => None,
        }
    }
}

pub fn analyse(path: &str, kind: Option<Kind>, settings: &Settings) -> Outcome<Analysis> {
    let (name, bytes) = (if path == "-" { "<stdin>" } else { path }, read(path)?);
    let input = if kind == Some(Kind::Container) { Input::container(name, bytes) } else { Input::decode(name, bytes) };
    let mut includes = Includes::default();
    Ok(Analysis::with_includes(Input { kind, ..input }, settings, &mut |path| includes.text(path)))
}

/// Puts a whole new file in place of the old one, so that a failure leaves that untouched.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let Ok(existing) = fs::metadata(path) else { return fs::write(path, bytes) };
    if !existing.is_file() {
        return fs::write(path, bytes);
    }
    let path = path.canonicalize()?;
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(bytes)?;
    file.as_file().set_permissions(existing.permissions())?;
    file.persist(&path)?;
    Ok(())
}

/// Writes a result to the file of `-o`, or else to standard output.
pub fn write(settings: &Settings, bytes: impl AsRef<[u8]>) -> Outcome {
    let (name, written) = match settings.flags.output.as_deref() {
        Some(path) if path != "-" => (path, replace(path.as_ref(), bytes.as_ref())),
        _ => ("standard output", io::stdout().write_all(bytes.as_ref()).and_then(|()| io::stdout().flush())),
    };
    match written {
        // The reader has seen enough, as `head` does.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Usage(format!("cannot write {name}: {error}")))
        }
        _ => Ok(()),
    }
}
