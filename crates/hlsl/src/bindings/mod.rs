//! The resources that a source declares, and their registers.

mod allocate;

use dxlens_base::{Diagnostic, IdMap, Severity, Span, limits};
use dxlens_reflect::{Assignment, Binding, Buffer, Count, Interface, Resource, layout};
use dxlens_spec::{ComponentType, ResourceClass, ResourceKind, SamplerFeedbackType, SamplerKind};

pub use allocate::{Allocation, RULES, allocate};

use crate::builtin::Object;
use crate::declare::{
    BlockId, BlockMember, Length, MISPLACED, Numeric, ObjectType, Program, Source, Storage, Ty, TypeId, VariableId,
};
use crate::symbol::word;
use crate::syntax::{Annotation, Declarator, Modifiers, Register};

/// The most resources within structs and cbuffers, where each element of an array is one.
pub const MAX_NESTED_RESOURCES: u32 = 1 << 16;

/// When DXC comes to give a resource its register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    /// With the token at which its declaration ends.
    Declared(u32),
    /// A resource within a struct or cbuffer is made when its use is lowered. With the index of the cbuffer.
    Nested(usize),
    /// A tbuffer becomes a resource of class `t` last.
    TextureBuffer,
}

/// All resources in the order of the source, with the registers that the source states.
#[derive(Default)]
pub struct Catalog {
    pub resources: Vec<Resource>,
    pub turns: Vec<Turn>,
    /// The resource that a variable is, or the cbuffer that it lies in.
    pub holder_of: IdMap<VariableId, Option<usize>>,
    /// The resources within a variable.
    pub nested_in: IdMap<VariableId, std::ops::Range<usize>>,
    nested: u32,
}

/// A variable's resources as they are being listed.
struct Nest {
    holder: usize,
    span: Span,
    binding_span: Span,
    /// The next register of each class, if the variable has a `register` of that class.
    next: [Option<u32>; 4],
}

impl Catalog {
    /// Also adds the buffers of resources within structs to `interface`, whose buffers `sources` declare.
    pub fn new(program: &mut Program<'_>, interface: &mut Interface, sources: &[Source]) -> Catalog {
        let mut catalog = Catalog::default();
        let mut sizes = sources.iter().zip(interface.buffers.iter().map(|buffer| buffer.size)).peekable();
        let mut nested_buffers = Vec::new();
        for source in program.sources() {
            let size = sizes.next_if(|entry| *entry.0 == source).and_then(|entry| entry.1);
            match source {
                Source::Block(id) if program.has_buffer(id) => catalog.add_block(program, id, size),
                Source::Block(_) => {}
                Source::Variable(id) => catalog.add_variable(program, id, size, &mut nested_buffers),
            }
        }
        layout::lay_out(&mut nested_buffers, program.diagnostics);
        interface.buffers.append(&mut nested_buffers);
        catalog
    }

    /// The resources that reading a variable can use.
    pub fn resources_of(&self, id: VariableId) -> impl Iterator<Item = usize> + use<> {
        self.nested_in[id].clone().chain(self.holder_of[id])
    }

    fn push(&mut self, resource: Resource, turn: Turn) -> usize {
        self.turns.push(if resource.kind == ResourceKind::TBuffer { Turn::TextureBuffer } else { turn });
        self.resources.push(resource);
        self.resources.len() - 1
    }

    fn add_block(&mut self, program: &mut Program<'_>, id: BlockId, size: Option<u64>) {
        let (name, span) = program.block_name(id);
        let (class, kind, keyword) = match program.blocks[id].is_texture {
            true => (ResourceClass::SRV, ResourceKind::TBuffer, "tbuffer"),
            false => (ResourceClass::CBuffer, ResourceKind::CBuffer, "cbuffer"),
        };
        let mut resource =
            Resource { name: name.to_owned(), span, type_name: keyword.to_owned(), kind, size, ..unbound(class) };
        match program.blocks[id].declarator {
            Some(declarator) => bind(program, &mut resource, declarator),
            None => resource.binding.space = Some(0),
        }
        let index = self.push(resource, Turn::Declared(program.blocks[id].end));
        for member in &program.blocks[id].members {
            if let BlockMember::Variable(variable) = *member {
                self.holder_of[variable] = Some(index);
            }
        }
    }

    fn add_variable(
        &mut self,
        program: &mut Program<'_>,
        id: VariableId,
        size: Option<u64>,
        buffers: &mut Vec<Buffer>,
    ) {
        let variable = &program.variables[id];
        let (declarator, mut ty, modifiers) = (variable.declarator, variable.ty, variable.modifiers);
        let (name, span) = (program.text(declarator.name.symbol), program.span_of(declarator.name));
        if variable.storage == Storage::Resource {
            let Some(mut resource) = described(program, name.to_owned(), span, ty, modifiers) else { return };
            resource.size = size;
            resource.binding.count = array_count(program, ty);
            bind(program, &mut resource, declarator);
            self.holder_of[id] = Some(self.push(resource, Turn::Declared(declarator.name.token)));
            let Some(held) = program.held_resources(ty) else { return };
            ty = held;
        }
        self.nested = self.nested.saturating_add(program.resource_count(ty));
        if self.nested > MAX_NESTED_RESOURCES {
            let message = format!("structs and cbuffers hold more than the limit of {MAX_NESTED_RESOURCES} resources");
            return program.refuse(Diagnostic::error(&limits::LIMIT, span, message));
        }
        let mut nest =
            Nest { holder: self.holder_of[id].unwrap_or(0), span, binding_span: Span::NONE, next: [None; 4] };
        let mut name = program.variable_name(id);
        for register in registers(program, declarator) {
            if let Some((class, number)) =
                register.slot.and_then(|slot| Some((ResourceClass::from_letter(slot.0)?, slot.1)))
            {
                nest.next[class.0 as usize] = Some(number);
                nest.binding_span = program.tokens.span(register.at);
            }
        }
        let first = self.resources.len();
        self.add_nested(program, &mut name, (ty, modifiers), &mut nest, buffers);
        self.nested_in[id] = first..self.resources.len();
    }

    fn add_nested(
        &mut self,
        program: &mut Program<'_>,
        path: &mut String,
        (ty, modifiers): (TypeId, Modifiers),
        nest: &mut Nest,
        buffers: &mut Vec<Buffer>,
    ) {
        let parts: Vec<(String, (TypeId, Modifiers))> = match program.types[ty] {
            _ if program.resource_count(ty) == 0 => return,
            Ty::Array(element, length) => {
                let count = if let Length::Known(count) = length { count } else { 1 };
                (0..count).map(|index| (index.to_string(), (element, modifiers))).collect()
            }
            Ty::Record(record) => {
                let fields = program.records[record].fields.iter().filter(|field| program.resource_count(field.ty) > 0);
                let base_name = |ty| program.record_of(ty).map_or("", |base| &program.records[base].name);
                fields
                    .map(|field| {
                        (
                            if field.is_base { base_name(field.ty) } else { field.name }.to_owned(),
                            (field.ty, field.modifiers),
                        )
                    })
                    .collect()
            }
            _ => return self.add_leaf(program, path, (ty, modifiers), nest, buffers),
        };
        let length = path.len();
        for (name, part) in parts {
            path.extend([".", &name]);
            self.add_nested(program, path, part, nest, buffers);
            path.truncate(length);
        }
    }

    fn add_leaf(
        &mut self,
        program: &mut Program<'_>,
        path: &str,
        (ty, modifiers): (TypeId, Modifiers),
        nest: &mut Nest,
        buffers: &mut Vec<Buffer>,
    ) {
        let Some(mut resource) = described(program, path.to_owned(), nest.span, ty, modifiers) else { return };
        buffers.extend(program.element_buffer(path, nest.span, ty));
        if let Some(next) = &mut nest.next[resource.binding.class.0 as usize] {
            (resource.binding.register, resource.assignment, resource.binding_span) =
                (Some(*next), Assignment::Explicit, nest.binding_span);
            *next = next.saturating_add(1);
        }
        // DXC passes over any space that is stated for these.
        resource.binding.space = Some(0);
        self.push(resource, Turn::Nested(nest.holder));
    }
}

fn unbound(class: ResourceClass) -> Resource {
    Resource {
        binding: Binding { class, ..Binding::default() },
        assignment: Assignment::Implicit,
        ..Resource::default()
    }
}

fn array_count(program: &Program<'_>, ty: TypeId) -> Count {
    program.types.lengths(ty).fold(Count::Bounded(1), |total, length| match (total, length) {
        (Count::Unbounded, _) | (_, Length::Unsized) => Count::Unbounded,
        (Count::Bounded(total), Length::Known(count)) => Count::from_range_size(total.saturating_mul(count)),
        _ => Count::Unknown,
    })
}

/// All that a resource's type says about it.
fn described(
    program: &mut Program<'_>,
    name: String,
    span: Span,
    ty: TypeId,
    modifiers: Modifiers,
) -> Option<Resource> {
    let ObjectType { name: type_symbol, object: Object::Resource(class, kind), element, count } =
        program.types.object(ty)?
    else {
        return None;
    };
    let keyword = program.text(type_symbol);
    let format = element.and_then(|element| program.types.as_numeric(element)).filter(|_| kind.is_typed());
    let sampler_kind = if keyword == "SamplerComparisonState" { SamplerKind::Comparison } else { SamplerKind::Default };
    Some(Resource {
        name,
        span,
        type_name: program.type_name(program.types.innermost(ty)),
        kind,
        element_type: format.map(component_type),
        element_count: format.map(|format| format.shape.components()),
        sample_count: kind.is_multisampled().then(|| count.unwrap_or(0)),
        sampler_kind: (class == ResourceClass::Sampler).then_some(sampler_kind),
        feedback: count.filter(|_| kind.is_feedback()).map(SamplerFeedbackType),
        globally_coherent: modifiers.has(word::GLOBALLYCOHERENT),
        reorder_coherent: modifiers.has(word::REORDERCOHERENT),
        rasterizer_ordered: keyword.starts_with("RasterizerOrdered"),
        ..unbound(class)
    })
}

pub fn component_type(numeric: Numeric) -> ComponentType {
    let plain = numeric.primitive.scalar().component_type();
    match numeric.norm {
        Some(norm) if plain.is_float() => ComponentType(
            ComponentType::SNormF16.0 + (plain.0 - ComponentType::F16.0) * 2 + u32::from(norm == word::UNORM),
        ),
        _ => plain,
    }
}

/// The registers that apply, with those for this very stage last, as they win.
fn registers(program: &Program<'_>, declarator: &Declarator) -> Vec<Register> {
    let all = declarator.annotations.iter().filter_map(|annotation| match annotation {
        Annotation::Register(register) if program.applies(register) => Some(*register),
        _ => None,
    });
    let (general, specific): (Vec<_>, Vec<_>) = all.partition(|register| register.profile.is_none());
    [general, specific].concat()
}

fn bind(program: &mut Program<'_>, resource: &mut Resource, declarator: &Declarator) {
    let wanted = resource.binding.class.letter();
    // Direct3D 9 bound a texture and its sampler as one.
    let is_legacy =
        |letter| "st".contains(letter) && "st".contains(wanted) && (wanted == 's' || resource.kind.is_texture());
    let mut earlier: Option<Register> = None;
    for register in registers(program, declarator) {
        resource.binding_span = program.tokens.span(register.at);
        resource.binding.space = register.space;
        let Some((letter, number)) = register.slot else { continue };
        if letter != wanted && !is_legacy(letter) {
            let message = format!(
                "`{}` is a {}, so it takes a register of type {wanted}, not {letter}",
                resource.name, resource.type_name
            );
            // DXC does not check the letter of the newest kinds.
            let is_checked = resource.kind != ResourceKind::RTAccelerationStructure
                && !(wanted == 'u' && resource.kind.is_multisampled());
            let severity = if is_checked { Severity::Error } else { Severity::Warning };
            program.report(program.tokens.diagnostic(severity, &MISPLACED, register.at, message));
        } else if earlier.is_some_and(|it| {
            it.profile == register.profile && it.slot.is_some_and(|slot| slot.0 == letter && slot.1 != number)
        }) {
            program.error(&MISPLACED, register.at, format!("`{}` is given two different registers", resource.name));
        }
        earlier = Some(register);
        resource.binding = Binding { register: Some(number), space: register.space.or(Some(0)), ..resource.binding };
        resource.assignment = Assignment::Explicit;
    }
    for annotation in &declarator.annotations {
        if let Annotation::PackOffset { at, .. } = *annotation {
            program.error(&MISPLACED, at, "`packoffset` is for the members of a cbuffer, not for resources".to_owned());
        }
    }
}
