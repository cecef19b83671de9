//! Resources and where they are bound.

use dxlens_base::Span;
use dxlens_spec::{ComponentType, ResourceClass, ResourceKind, SamplerFeedbackType, SamplerKind};
use std::fmt;

/// How many registers a resource takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Count {
    Bounded(u32),
    Unbounded,
    Unknown,
}

impl Default for Count {
    fn default() -> Count {
        Count::Bounded(1)
    }
}

impl Count {
    /// Reads a range size as DXIL and root signatures write it, with all bits set for unbounded.
    pub const fn from_range_size(size: u32) -> Count {
        if size == u32::MAX { Count::Unbounded } else { Count::Bounded(size) }
    }

    pub const fn bounded(self) -> Option<u32> {
        if let Count::Bounded(count) = self { Some(count) } else { None }
    }
}

/// A run of registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Binding {
    pub class: ResourceClass,
    pub space: Option<u32>,
    pub register: Option<u32>,
    pub count: Count,
}

impl Binding {
    pub const fn new(class: ResourceClass, space: u32, register: u32, count: Count) -> Binding {
        Binding { class, space: Some(space), register: Some(register), count }
    }

    /// `t3`, `t0-t2`, `t4 and up`, or `t?` with no register.
    pub fn registers(self) -> String {
        let letter = self.class.letter();
        match (self.register, self.count) {
            (None, _) => format!("{letter}?"),
            (Some(first), Count::Unbounded) => format!("{letter}{first} and up"),
            (Some(first), Count::Bounded(count @ 2..)) => {
                format!("{letter}{first}-{letter}{}", u64::from(first) + u64::from(count) - 1)
            }
            (Some(first), _) => format!("{letter}{first}"),
        }
    }
}

/// `t3, space1`.
impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.registers())?;
        self.space.map_or(Ok(()), |space| write!(f, ", space{space}"))
    }
}

/// Where a resource's register comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Assignment {
    /// The input states it.
    #[default]
    Explicit,
    /// The compiler chooses it, from what the entry point reaches.
    Implicit,
    /// Implicit, and the choice hangs on what the compiler optimises away.
    Uncertain,
    /// It has none: the resource is unused, or left for a linker to place.
    Unassigned,
}

impl Assignment {
    pub const fn name(self) -> &'static str {
        match self {
            Assignment::Explicit => "explicit",
            Assignment::Implicit => "implicit",
            Assignment::Uncertain => "uncertain",
            Assignment::Unassigned => "unassigned",
        }
    }
}

/// The register that a resource gets when `entry` is compiled.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EntryRegister {
    pub entry: String,
    pub register: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resource {
    /// `outer.inner` for a resource in a struct; empty where a container is stripped of names.
    pub name: String,
    /// Where the name is declared.
    pub span: Span,
    /// The type as HLSL spells it, such as `Texture2D<float4>`; empty if unknown.
    pub type_name: String,
    /// The number among the resources of its class in a module.
    pub id: Option<u32>,
    pub kind: ResourceKind,
    pub binding: Binding,
    /// Where `register(...)` is written.
    pub binding_span: Span,
    pub assignment: Assignment,
    pub used: Option<bool>,
    /// For a resource with no `register()`: its register under each entry point of the source that reaches it.
    pub registers_by_entry: Vec<EntryRegister>,
    /// The format of a texture or typed buffer.
    pub element_type: Option<ComponentType>,
    pub element_count: Option<u32>,
    /// The bytes of a cbuffer or tbuffer, or a structured buffer's stride.
    pub size: Option<u64>,
    pub sample_count: Option<u32>,
    pub sampler_kind: Option<SamplerKind>,
    pub feedback: Option<SamplerFeedbackType>,
    pub has_counter: bool,
    pub globally_coherent: bool,
    pub reorder_coherent: bool,
    pub rasterizer_ordered: bool,
}

impl Resource {
    /// Whether a pipeline has to bind it: it is used, or may be.
    pub fn is_needed(&self) -> bool {
        self.used != Some(false)
    }

    /// `albedo (t3, space1)`, or the registers alone if it has no name.
    pub fn describe(&self) -> String {
        if self.name.is_empty() { self.binding.to_string() } else { format!("{} ({})", self.name, self.binding) }
    }
}
