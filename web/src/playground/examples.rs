//! The gallery. Each example teaches one thing.

use crate::project::{File, Project};

/// The name of text that was typed or pasted. It has no extension, so that its content alone decides its kind.
pub const UNNAMED: &str = "input";

pub struct Example {
    pub title: &'static str,
    pub lesson: &'static str,
    pub file: &'static str,
    pub text: &'static str,
    pub flags: &'static str,
    pub view: &'static str,
}

macro_rules! examples {
    ($($file:literal, $flags:literal, $view:literal, $title:literal, $lesson:literal;)*) => {
        pub static EXAMPLES: &[Example] = &[$(Example {
            title: $title,
            lesson: $lesson,
            file: $file,
            text: include_str!(concat!("../../examples/", $file)),
            flags: $flags,
            view: $view,
        }),*];
    };
}

examples! {
    "packing.hlsl", "", "",
    "A cbuffer and its root signature", "Where each member lands, and why there are gaps.";
    "arrays.hlsl", "", "clang-ir",
    "Arrays and matrices", "Why float[4] takes 52 bytes, and what row_major changes.";
    "shared-struct.hlsl", "", "host-structs layout=1",
    "One struct, two layouts", "The same struct as a cbuffer, a structured buffer and C.";
    "quiet-bugs.hlsl", "", "root-signature bindings",
    "Code that compiles and misbehaves", "Ignored initial values and registers, and too few root constants.";
    "unbound.hlsl", "", "root-signature bindings",
    "A root signature that misses", "Which slot feeds which resource, and the one left out.";
    "semantics.hlsl", "", "signatures",
    "Semantics and signature packing", "How elements share rows, and where a system value is allowed.";
    "link.hlsl", "-E vertexMain", "signatures signature=1",
    "Stages that do not link", "A vertex shader's outputs against a pixel shader's inputs.";
    "root-signature.ll", "", "",
    "Root signature metadata", "From !dx.rootsignatures to the bytes of RTS0.";
    "padded-types.ll", "", "",
    "Padded types", "How Clang writes a cbuffer's layout into its IR.";
    "resources.ll", "", "listing bindings",
    "Resource metadata", "From !hlsl.uavs and !hlsl.cbufs to the table of bindings.";
    "lowering.ll", "", "listing",
    "From Clang's IR to DXIL", "Intrinsics become dx.op calls, and vectors become scalars.";
    "validation.ll", "", "parts bindings",
    "A module that does not validate", "A vector operation in a shader model that has none.";
}

impl Example {
    /// The example with this name, or else the first.
    pub fn named(name: &str) -> &'static Example {
        EXAMPLES.iter().find(|example| example.name() == name).unwrap_or(&EXAMPLES[0])
    }

    /// Forgets the example that a project began as, once its text has been replaced by the user's own.
    pub fn forget(project: &mut Project) {
        let [file] = &mut project.files[..] else { return };
        let Some(example) = EXAMPLES.iter().find(|example| example.file == file.name) else { return };
        file.name = UNNAMED.into();
        if project.flags == example.flags {
            project.flags.clear();
        }
    }

    pub fn name(&self) -> &'static str {
        self.file.split('.').next().unwrap_or_default()
    }

    pub fn project(&self) -> Project {
        let files = vec![File::new(self.file, Some(self.text), None)];
        Project { flags: self.flags.into(), view: format!("container {}", self.view), ..Project::of(files) }
    }
}
