//! Results as plain data with no ids or spans in it, for JSON and for JavaScript.
//!
//! ```
//! use dxlens::{Analysis, Input, Settings, report::Reflection};
//!
//! let analysis = Analysis::new(Input::text("a.hlsl", "Texture2D albedo : register(t3, space1);"), &Settings::default());
//! let reflection = Reflection::of(&analysis);
//! assert_eq!((reflection.resources[0].register, reflection.resources[0].space), (Some(3), Some(1)));
//! ```

use dxlens_base::{self as base, Place, SourceMap};
use dxlens_reflect::{self as reflect, BufferKind, Count, layout, root};
use serde::Serialize;

use crate::Analysis;

/// Declares structs that serde writes and, for the JavaScript API, that TypeScript knows.
macro_rules! reports {
    ($($(#[$about:meta])* struct $name:ident { $($(#[$meta:meta])* $field:ident: $ty:ty,)* })*) => {$(
        $(#[$about])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
        #[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
        pub struct $name { $($(#[$meta])* pub $field: $ty,)* }
    )*};
}

reports! {
    /// The verdict on an input, and all that is wrong with it.
    struct Validation {
        /// `valid`, `invalid`, `not-checked` or `declarations`.
        verdict: String,
        diagnostics: Vec<Diagnostic>,
    }

    /// An error, a warning or a note.
    struct Diagnostic {
        rule: String,
        /// `error`, `warning` or `note`.
        severity: String,
        message: String,
        /// Absent for the input as a whole.
        place: Option<Location>,
        notes: Vec<Note>,
        fix: Option<String>,
    }

    /// More about a diagnostic.
    struct Note {
        message: String,
        place: Option<Location>,
    }

    /// A place in a text, with lines and columns from 1, or a field of a container.
    struct Location {
        file: Option<String>,
        line: Option<u32>,
        column: Option<u32>,
        field: Option<String>,
        /// Bytes from the start of the container, or of the text in UTF-8.
        offset: usize,
        length: usize,
    }

    /// Layouts, bindings and signatures. What is not known is absent.
    struct Reflection {
        profile: Option<String>,
        entry_points: Vec<EntryPoint>,
        features: Option<Vec<String>>,
        cbuffers: Vec<Buffer>,
        structured_buffers: Vec<StructuredBuffer>,
        resources: Vec<Resource>,
        /// Those of the entry point, if there is exactly one.
        signatures: Signatures,
        /// In HLSL's grammar.
        root_signature: Option<String>,
        /// What could not be read.
        diagnostics: Vec<Diagnostic>,
    }

    /// A function that the pipeline calls.
    struct EntryPoint {
        name: String,
        stage: String,
        threads: Option<[u32; 3]>,
    }

    /// A cbuffer or tbuffer.
    struct Buffer {
        name: String,
        /// Rounded up to 16.
        size: Option<u64>,
        members: Vec<Member>,
        gaps: Vec<Gap>,
    }

    /// One element of a structured buffer.
    struct StructuredBuffer {
        name: String,
        stride: Option<u64>,
        members: Vec<Member>,
        gaps: Vec<Gap>,
    }

    /// A variable or a field.
    struct Member {
        name: String,
        r#type: String,
        /// Bytes from the start of the buffer; inside an array, of its first element.
        offset: Option<u64>,
        size: Option<u64>,
        /// A bit-field's first bit and width.
        bits: Option<[u32; 2]>,
        members: Vec<Member>,
    }

    /// Padding, and why it is there.
    struct Gap {
        offset: u64,
        size: u64,
        /// How often it recurs in an array or matrix.
        count: u64,
        cause: String,
    }

    /// A resource and its binding.
    struct Resource {
        name: String,
        r#type: String,
        /// `cbv`, `srv`, `uav` or `sampler`.
        class: String,
        space: Option<u32>,
        register: Option<u32>,
        /// Absent if unbounded or unknown.
        count: Option<u32>,
        unbounded: bool,
        /// `explicit`, `implicit`, `uncertain` or `unassigned`.
        assignment: String,
        used: Option<bool>,
    }

    /// What passes between stages. A mesh shader's primitive outputs are under `patch_constant`.
    struct Signatures {
        input: Vec<SignatureRow>,
        output: Vec<SignatureRow>,
        patch_constant: Vec<SignatureRow>,
    }

    /// One row of a signature element.
    struct SignatureRow {
        semantic: String,
        index: u32,
        stream: u32,
        register: Option<u32>,
        /// The components that it takes, x as bit 0.
        mask: u8,
        r#type: String,
        interpolation: String,
    }
}

impl Validation {
    /// Validates an input.
    pub fn of(analysis: &Analysis) -> Validation {
        let diagnostics = Diagnostic::all(analysis.diagnostics(), analysis.sources());
        Validation { verdict: analysis.verdict().name().into(), diagnostics }
    }
}

impl Diagnostic {
    /// Resolves the spans of diagnostics to files and lines.
    pub fn all(diagnostics: &[base::Diagnostic], sources: &SourceMap) -> Vec<Diagnostic> {
        diagnostics.iter().map(|found| Diagnostic::of(found, sources)).collect()
    }

    fn of(found: &base::Diagnostic, sources: &SourceMap) -> Diagnostic {
        let note =
            |note: &base::Note| Note { message: note.message.clone(), place: Location::of(&note.place, sources) };
        Diagnostic {
            rule: found.rule.name.into(),
            severity: found.severity.name().into(),
            message: found.message.clone(),
            place: Location::of(&found.place, sources),
            notes: found.notes.iter().map(note).collect(),
            fix: found.fix.clone(),
        }
    }
}

impl Location {
    fn of(place: &Place, sources: &SourceMap) -> Option<Location> {
        match place {
            Place::Whole => None,
            Place::Source(span) => {
                let file = sources.file_of(*span)?;
                let (range, base::Position { line, column }) = (file.local(*span), file.position(span.start));
                let (file, line, column) = (Some(file.name.clone()), Some(line), Some(column));
                Some(Location { file, line, column, field: None, offset: range.start, length: range.len() })
            }
            Place::Field { path, bits } => {
                let range = bits.byte_range();
                Some(Location {
                    field: Some(path.clone()),
                    offset: range.start,
                    length: range.len(),
                    ..Location::default()
                })
            }
        }
    }
}

impl Reflection {
    /// Reflects an input.
    pub fn of(analysis: &Analysis) -> Reflection {
        let interface = analysis.interface();
        let mut reflection = Reflection {
            profile: interface.model.map(|model| model.to_string()),
            entry_points: interface.entries.iter().map(EntryPoint::of).collect(),
            features: interface.features.map(|flags| flags.names().map(|flag| flag.name.into()).collect()),
            resources: interface.resources.iter().map(Resource::of).collect(),
            signatures: interface.entry().map(|entry| Signatures::of(&entry.signatures)).unwrap_or_default(),
            root_signature: interface.root_signature.as_ref().map(root::to_hlsl),
            diagnostics: Diagnostic::all(&analysis.reading_diagnostics(), analysis.sources()),
            ..Reflection::default()
        };
        for buffer in &interface.buffers {
            let (name, size) = (buffer.name.clone(), buffer.padded_size());
            let gap = |layout::Gap { offset, size, count, cause, .. }| Gap { offset, size, count, cause };
            let gaps = layout::gaps(buffer).into_iter().map(gap).collect();
            if buffer.kind == BufferKind::Structured {
                let members = members(buffer.members.first().map_or(&[], |element| element.ty.members()), Some(0));
                reflection.structured_buffers.push(StructuredBuffer { name, stride: size, members, gaps });
            } else {
                reflection.cbuffers.push(Buffer { name, size, members: members(&buffer.members, Some(0)), gaps });
            }
        }
        reflection
    }
}

fn members(list: &[reflect::Member], base: Option<u64>) -> Vec<Member> {
    let convert = |member: &reflect::Member| {
        let offset = base.zip(member.offset).and_then(|(base, offset)| base.checked_add(offset));
        Member {
            name: member.name.clone(),
            r#type: member.ty.to_string(),
            offset,
            size: member.size,
            bits: member.bits.map(|bits| [bits.first, bits.width]),
            members: members(member.ty.members(), offset),
        }
    };
    list.iter().map(convert).collect()
}

impl EntryPoint {
    fn of(entry: &reflect::Entry) -> EntryPoint {
        EntryPoint {
            name: entry.name.clone(),
            stage: entry.stage.label().unwrap_or_default().into(),
            threads: entry.threads,
        }
    }
}

impl Resource {
    fn of(resource: &reflect::Resource) -> Resource {
        let reflect::Binding { class, space, register, count } = resource.binding;
        Resource {
            name: resource.name.clone(),
            r#type: if resource.type_name.is_empty() { resource.kind.to_string() } else { resource.type_name.clone() },
            class: class.label().unwrap_or_default().into(),
            space,
            register,
            count: count.bounded(),
            unbounded: count == Count::Unbounded,
            assignment: resource.assignment.name().into(),
            used: resource.used,
        }
    }
}

impl Signatures {
    fn of(signatures: &reflect::Signatures) -> Signatures {
        let reflect::Signatures { input, output, patch_constant } = signatures;
        Signatures { input: rows(input), output: rows(output), patch_constant: rows(patch_constant) }
    }
}

fn rows(elements: &[reflect::SignatureElement]) -> Vec<SignatureRow> {
    let entries = elements.iter().flat_map(|element| element.row_entries().map(move |row| (element, row)));
    let row = |(element, (index, register)): (&reflect::SignatureElement, _)| SignatureRow {
        semantic: element.name.clone(),
        index,
        stream: element.stream,
        register,
        mask: element.mask(),
        r#type: element.component_type.label().unwrap_or_default().into(),
        interpolation: element.interpolation.to_string(),
    };
    entries.map(row).collect()
}
