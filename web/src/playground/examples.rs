//! The gallery. Each example teaches one thing.

use crate::project::{File, Project};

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
    "packing.hlsl", "-T ps_6_6", "",
    "A cbuffer and its root signature", "Where each member lands, and why there are gaps.";
    "arrays.hlsl", "", "clang-ir",
    "Arrays and matrices", "Why float[4] takes 52 bytes, and what row_major changes.";
    "shared-struct.hlsl", "-T cs_6_6", "host-structs layout=1",
    "One struct, two layouts", "The same struct as a cbuffer, a structured buffer and C.";
    "quiet-bugs.hlsl", "-T ps_6_6", "root-signature bindings",
    "Code that compiles and misbehaves", "Ignored initial values and registers, and too few root constants.";
    "unbound.hlsl", "-T ps_6_6", "root-signature bindings",
    "A root signature that misses", "Which slot feeds which resource, and the one left out.";
    "semantics.hlsl", "-T ps_6_6", "signatures",
    "Semantics and signature packing", "How elements share rows, and where a system value is allowed.";
    "link.hlsl", "-T vs_6_6 -E vertexMain", "signatures signature=1",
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

    pub fn name(&self) -> &'static str {
        self.file.split('.').next().unwrap_or_default()
    }

    pub fn project(&self) -> Project {
        let files = vec![File::new(self.file, Some(self.text), None)];
        Project { flags: self.flags.into(), view: self.view.into(), ..Project::of(files) }
    }
}
