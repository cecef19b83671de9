//! The user's files and settings: what a draft or a share link holds.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use crate::host::{array, get, index, items, object, string};

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// Tells the editor which of its documents this is.
    pub id: u32,
    pub name: String,
    /// For a container: its listing, once that has been edited.
    pub text: Option<Arc<String>>,
    pub bytes: Option<Arc<[u8]>>,
}

impl File {
    pub fn new(name: &str, text: Option<&str>, bytes: Option<Arc<[u8]>>) -> File {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        // The editor counts a line ending as one character, and offsets must agree with it.
        let text = text.map(|text| text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"));
        File { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), name: name.into(), text: text.map(Arc::new), bytes }
    }

    pub fn read(file: &JsValue) -> File {
        let bytes = get(file, "bytes");
        let bytes = bytes.is_truthy().then(|| bytes.unchecked_into::<Uint8Array>().to_vec().into());
        File::new(&string(&get(file, "name")), get(file, "text").as_string().as_deref(), bytes)
    }

    fn write(&self) -> JsValue {
        let text = self.text.as_ref().map_or(JsValue::UNDEFINED, |text| text.as_str().into());
        let bytes = self.bytes.as_ref().map_or(JsValue::UNDEFINED, |bytes| Uint8Array::from(&bytes[..]).into());
        object(&[("name", self.name.as_str().into()), ("text", text), ("bytes", bytes)])
    }

    /// The name without its folders and extension.
    pub fn stem(&self) -> &str {
        let name = self.name.rsplit('/').next().unwrap_or_default();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }
}

/// `Project` of ts/project.ts. It always has a file at `main`.
#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    pub files: Vec<File>,
    pub main: usize,
    pub flags: String,
    pub kind: String,
    pub view: String,
}

impl Project {
    /// Takes the likeliest of `files`, of which there is at least one, as the main file.
    pub fn of(files: Vec<File>) -> Project {
        let is_header =
            |file: &File| [".h", ".hlsli", ".fxh", ".inc", ".ush"].iter().any(|end| file.name.ends_with(end));
        let main = files.iter().position(|file| file.name.ends_with(".hlsl"));
        let main = main.or_else(|| files.iter().position(|file| !is_header(file))).unwrap_or(0);
        Project { files, main, flags: String::new(), kind: String::new(), view: String::new() }
    }

    pub fn read(project: &JsValue) -> Project {
        let text = |key| string(&get(project, key));
        Project {
            files: items(&get(project, "files")).iter().map(File::read).collect(),
            main: index(&get(project, "main")).unwrap_or(0),
            flags: text("flags"),
            kind: text("kind"),
            view: text("view"),
        }
    }

    pub fn write(&self) -> JsValue {
        object(&[
            ("files", array(&self.files.iter().map(File::write).collect::<Vec<_>>())),
            ("main", self.main.into()),
            ("flags", self.flags.as_str().into()),
            ("kind", self.kind.as_str().into()),
            ("view", self.view.as_str().into()),
        ])
    }

    pub fn main_file(&self) -> &File {
        &self.files[self.main]
    }

    /// Adds a file, under another name if its own is taken, and returns its index.
    pub fn add(&mut self, mut file: File) -> usize {
        let wanted = file.name.clone();
        let (stem, extension) = wanted.split_at(wanted.rfind('.').unwrap_or(wanted.len()));
        for number in 2.. {
            if self.position(&file.name).is_none() {
                break;
            }
            file.name = format!("{stem}-{number}{extension}");
        }
        self.files.push(file);
        self.files.len() - 1
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.files.iter().position(|file| file.name == name)
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    fn named(name: &str) -> File {
        File::new(name, Some("\u{feff}a\r\nb\rc"), None)
    }

    #[wasm_bindgen_test]
    fn text_is_normalised_and_survives_the_trip_through_javascript() {
        let project =
            Project::of(vec![named("common.h"), named("sky.hlsl"), File::new("a.dxo", None, Some([1, 2].into()))]);
        let back = Project::read(&project.write());
        assert_eq!(back.main_file().name, "sky.hlsl");
        assert_eq!(back.main_file().text.as_deref().unwrap(), "a\nb\nc");
        assert_eq!((back.files[2].text.as_ref(), back.files[2].bytes.as_deref()), (None, Some(&[1, 2][..])));
    }

    #[wasm_bindgen_test]
    fn an_added_file_never_replaces_its_namesake() {
        let mut project = Project::of(vec![named("a.hlsl")]);
        project.add(named("a.hlsl"));
        project.add(named("a.hlsl"));
        assert_eq!(project.files.iter().map(File::stem).collect::<Vec<_>>(), ["a", "a-2", "a-3"]);
    }
}
