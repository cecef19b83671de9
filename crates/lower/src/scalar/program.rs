//! What the functions of one module share while they are lowered.

use super::{ObjectId, ResourceId, Ty, Value};
use crate::layout::Layout;
use crate::resources::Resources;
use crate::target::Target;
use dxlens_base::{Arena, Diagnostics, Rule, Span, limits};
use dxlens_ir::{Module, TypeId};

/// The most scalar instructions that lowering may create, those that it later removes included.
const MAX_INSTRUCTIONS: u64 = 3_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    Local,
    /// A global that each thread has its own copy of.
    Static,
    ReadOnly,
    Shared,
    /// A global that nothing in the module defines.
    External,
    /// What the pointer parameter of an exported function points to.
    Parameter,
    /// A member of a constant buffer. With `packed`, the code addresses it as if it had no cbuffer padding.
    Member {
        buffer: ResourceId,
        offset: u32,
        packed: bool,
    },
}

/// A piece of memory.
#[derive(Clone, Debug)]
pub struct Object {
    pub kind: ObjectKind,
    pub name: String,
    /// What it is declared to hold, once or several times. Only a hint: code may access it as any type.
    pub ty: Option<TypeId>,
    pub size: u64,
    /// A global's first bytes; the rest are zero.
    pub initial: Vec<u8>,
    /// The element and its stride in bytes, once the object has become an array.
    pub storage: Option<(Ty, u32)>,
    pub span: Span,
}

impl Object {
    pub fn new(kind: ObjectKind, ty: Option<TypeId>, size: u64, span: Span) -> Object {
        Object { kind, name: String::new(), ty, size, initial: Vec::new(), storage: None, span }
    }

    /// What a load gives before anything has been stored.
    pub fn initial_value(&self, offset: i64, ty: Ty) -> Value {
        let is_initialised = matches!(self.kind, ObjectKind::Static | ObjectKind::ReadOnly);
        match usize::try_from(offset) {
            Ok(offset) if is_initialised && !ty.is_reference() => {
                let bytes = self.initial.iter().skip(offset).take(ty.bytes() as usize);
                Value::int(ty, bytes.rev().fold(0, |bits, &byte| bits << 8 | i64::from(byte)))
            }
            _ => Value::Undef(ty),
        }
    }
}

pub struct Program<'m> {
    pub source: &'m Module,
    pub layout: Layout<'m>,
    pub target: Target,
    pub objects: Arena<ObjectId, Object>,
    pub resources: Resources,
    pub diagnostics: Diagnostics,
    spent: u64,
}

impl<'m> Program<'m> {
    pub fn new(source: &'m Module, target: Target) -> Program<'m> {
        Program {
            source,
            layout: Layout::new(source),
            target,
            objects: Arena::default(),
            resources: Resources::default(),
            diagnostics: Diagnostics::default(),
            spent: 0,
        }
    }

    /// Reports an error, once for all the scalars of one instruction.
    pub fn error(&mut self, rule: &'static Rule, span: Span, message: &str) {
        let repeats = self.diagnostics.last().is_some_and(|last| last.place.span() == span && last.is_error());
        if !repeats && !self.is_exhausted() {
            self.diagnostics.error(rule, span, message);
        }
    }

    pub fn has_failed(&self) -> bool {
        self.diagnostics.has_errors()
    }

    pub fn is_exhausted(&self) -> bool {
        self.spent > MAX_INSTRUCTIONS
    }

    /// Counts work against the limit, and says whether it may be done.
    pub fn spend(&mut self, instructions: u64, span: Span) -> bool {
        let spent = self.spent.saturating_add(instructions);
        if spent > MAX_INSTRUCTIONS && !self.is_exhausted() {
            let message = format!("lowering needs more than the limit of {MAX_INSTRUCTIONS} scalar instructions");
            self.diagnostics.error(&limits::LIMIT, span, message);
        }
        self.spent = spent;
        !self.is_exhausted()
    }

    /// Refuses at once work that is sure to go past the limit.
    pub fn foresee(&mut self, instructions: u64, span: Span) {
        if instructions > MAX_INSTRUCTIONS {
            self.spend(instructions, span);
        }
    }

    /// Whether only one function can see the object's contents, so that it may live in registers.
    pub fn is_private(&self, object: ObjectId) -> bool {
        let object = &self.objects[object];
        let only_handles = object.ty.map(|ty| self.layout.of(ty)).is_some_and(|ty| ty.has_handles && !ty.has_numbers);
        match object.kind {
            ObjectKind::Local => true,
            // Each function of a library makes its own handles.
            ObjectKind::Static => !self.target.is_library() || only_handles,
            _ => false,
        }
    }

    /// The type in which DXIL can compute on values of `ty`.
    pub fn legal(&self, ty: Ty) -> Ty {
        match ty {
            Ty::Int(16) if self.target.native_16_bit => ty,
            Ty::Int(2..=32) => Ty::Int(32),
            Ty::Int(33..) => Ty::Int(64),
            _ => ty,
        }
    }
}
