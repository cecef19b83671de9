//! Structs and enums.

use dxlens_base::limits;

use super::{
    Argument, Entity, GLOBALS, INVALID_TYPE, Length, MISPLACED, Program, RecordId, ScopeId, Scopes, TemplateId, Ty,
    TypeId, Types,
};
use crate::builtin::{self, Builtin, Primitive};
use crate::number::Number;
use crate::symbol::{Symbol, word};
use crate::syntax::{
    self, Annotation, Decl, DeclId, DeclKind, Declarator, ExprId, Modifiers, Name, PathId, TypeBase, TypeExprId,
};
use crate::token::Extent;

pub struct Record<'a> {
    /// With its namespaces and template arguments; empty for an anonymous struct.
    pub name: String,
    pub at: Extent,
    pub scope: ScopeId,
    /// Base classes first.
    pub fields: Vec<Field<'a>>,
    pub instance_of: Option<(TemplateId, Vec<Argument>)>,
    pub is_interface: bool,
    /// Whether its body has been entered. It gets only one, or it could come to hold itself.
    is_begun: bool,
    pub is_complete: bool,
    pub height: u32,
    pub components: u32,
    pub resource_count: u32,
    /// Its form for layouts, made once so that all uses share it.
    pub(super) reflected: Option<dxlens_reflect::Type>,
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// Empty for a base class, for bits that only pad, and for text that is missing or cannot be read.
    pub name: &'a str,
    /// Where the name is.
    pub at: Extent,
    pub ty: TypeId,
    pub modifiers: Modifiers,
    pub source: Option<(&'a Decl, &'a Declarator)>,
    pub is_base: bool,
    pub bit_width: Option<u32>,
}

impl Field<'_> {
    fn unnamed(ty: TypeId, at: Extent) -> Self {
        Field { name: "", at, ty, modifiers: Modifiers::default(), source: None, is_base: false, bit_width: None }
    }
}

impl<'a> Program<'a> {
    pub(super) fn new_record(&mut self, scope: ScopeId, name: Name) -> (RecordId, TypeId) {
        let record = Record {
            name: if name.symbol == word::EMPTY { String::new() } else { self.qualified_name(scope, name.symbol) },
            at: name.at(),
            scope: self.scopes.open(scope, name.symbol),
            fields: Vec::new(),
            instance_of: None,
            is_interface: false,
            is_begun: false,
            is_complete: false,
            height: 1,
            components: 0,
            resource_count: 0,
            reflected: None,
        };
        let id = self.records.push(record);
        let ty = self.types.intern(Ty::Record(id));
        self.define(self.records[id].scope, name, Entity::Type(ty));
        (id, ty)
    }

    pub(super) fn declare_record(&mut self, scope: ScopeId, written: &'a syntax::Record, at: Extent) -> TypeId {
        let path = written.name.map(|path| &self.tree.paths[path]);
        let name = path.map_or(Name { symbol: word::EMPTY, token: at.first }, |path| path.last.name);
        let scope = path.and_then(|path| self.qualifier_scope(scope, path).ok()?).unwrap_or(scope);
        let earlier = match self.scopes.own(scope, name.symbol, false) {
            Some(Entity::Type(ty)) => self.record_of(ty).map(|id| (id, ty)),
            _ => None,
        };
        let lacks_body = |record: &Record| !record.is_begun && !record.is_complete;
        let forward = earlier.filter(|&(id, _)| written.members.is_none() || lacks_body(&self.records[id]));
        let (id, ty) = forward.unwrap_or_else(|| self.new_record(scope, name));
        self.define(scope, name, Entity::Type(ty));
        self.complete_record(id, written, at);
        ty
    }

    pub fn record_of(&self, ty: TypeId) -> Option<RecordId> {
        if let Ty::Record(id) = self.types[ty] { Some(id) } else { None }
    }

    pub(super) fn complete_record(&mut self, id: RecordId, written: &'a syntax::Record, at: Extent) {
        let Some(members) = &written.members else { return };
        if std::mem::replace(&mut self.records[id].is_begun, true) {
            return;
        }
        self.records[id].is_interface = written.is_interface;
        written.bases.iter().for_each(|&base| self.add_base(id, base));
        members.iter().for_each(|&member| self.declare_member(id, member));
        let rest = members.last().map_or(at.first, |&last| self.tree.decls[last].at.last);
        self.note_doubtful_fields(id, Extent { first: rest + 1, last: at.last });
        self.records[id].is_complete = true;
    }

    fn add_base(&mut self, id: RecordId, path: PathId) {
        let (scope, at) = (self.records[id].scope, self.tree.paths[path].at);
        let ty = self.named_type(scope, path);
        if self.height(ty) > limits::MAX_NESTING {
            self.too_high(at);
            return self.add_field(id, Field::unnamed(Types::UNKNOWN, at));
        }
        if let Some(base) = self.record_of(ty) {
            self.import(scope, self.records[base].scope, at);
            if self.records[base].is_interface {
                return;
            }
            if !self.records[id].fields.is_empty() {
                self.error(&INVALID_TYPE, at, "a struct can have only one base that is not an interface".to_owned());
            }
        } else if !self.types.is_unknown(ty) {
            return self.error(&INVALID_TYPE, at, "a base must be a struct, class or interface".to_owned());
        }
        self.add_field(id, Field { is_base: true, ..Field::unnamed(ty, at) });
    }

    fn note_doubtful_fields(&mut self, id: RecordId, at: Extent) {
        if self.tokens.is_doubtful(at) {
            self.add_field(id, Field::unnamed(Types::UNKNOWN, at));
        }
    }

    fn declare_member(&mut self, id: RecordId, member: DeclId) {
        let (scope, decl) = (self.records[id].scope, &self.tree.decls[member]);
        match &decl.kind {
            DeclKind::Variables(ty, declarators)
                if self.modifiers(*ty).has(word::STATIC) || self.modifiers(*ty).has(word::TYPEDEF) =>
            {
                self.declare_variables(scope, GLOBALS, decl, *ty, declarators);
            }
            DeclKind::Variables(ty, declarators) => {
                self.note_doubtful_fields(id, decl.at);
                self.declare_fields(id, decl, *ty, declarators);
            }
            DeclKind::Error => self.add_field(id, Field::unnamed(Types::UNKNOWN, decl.at)),
            _ => {
                self.note_doubtful_fields(id, Extent::token(decl.at.first));
                self.declare_other(scope, decl, Some(id));
            }
        }
    }

    fn declare_fields(&mut self, id: RecordId, decl: &'a Decl, written: TypeExprId, declarators: &'a [Declarator]) {
        let (scope, modifiers) = (self.records[id].scope, self.modifiers(written));
        let base = self.resolve_type(scope, written);
        let is_declared_here = matches!(self.tree.types[written].base, TypeBase::Declared(_));
        if let Some(inner) = self
            .record_of(base)
            .filter(|&inner| declarators.is_empty() && is_declared_here && self.records[inner].name.is_empty())
        {
            // The fields of an anonymous struct are reached as if they were the outer one's.
            self.import(scope, self.records[inner].scope, decl.at);
            self.add_field(id, Field::unnamed(base, decl.at));
        }
        for declarator in declarators {
            let (name, mut ty) = (declarator.name, self.declared_type(scope, base, declarator));
            self.check_field(declarator, ty);
            let bit_width = declarator.bit_width.and_then(|width| self.bit_width(scope, width, ty));
            if bit_width == Some(0) && name.symbol != word::EMPTY {
                self.error(&INVALID_TYPE, name.at(), "a bit-field of no bits cannot have a name".to_owned());
            }
            if declarator.bit_width.is_some() && bit_width.is_none() {
                ty = Types::UNKNOWN;
            }
            self.define(scope, name, Entity::Field(id, self.records[id].fields.len() as u32));
            let (name, at, source) = (self.text(name.symbol), name.at(), Some((decl, declarator)));
            self.add_field(id, Field { name, at, ty, modifiers, source, is_base: false, bit_width });
        }
    }

    fn check_field(&mut self, declarator: &Declarator, ty: TypeId) {
        let (name, at) = (self.text(declarator.name.symbol), declarator.name.at());
        if declarator.initializer.is_some() {
            self.error(&INVALID_TYPE, at, format!("the field `{name}` cannot have an initial value"));
        }
        if matches!(self.types[ty], Ty::Array(_, Length::Unsized)) {
            self.error(&INVALID_TYPE, at, format!("the field `{name}` needs an array size"));
        }
        for annotation in &declarator.annotations {
            if let Annotation::PackOffset { at, .. } = *annotation {
                self.error(&MISPLACED, at, "`packoffset` is for the members of a cbuffer, not of a struct".to_owned());
            }
        }
    }

    /// Reports a type that no variable can have, and gives an unknown one in its place.
    pub(super) fn storable(&mut self, ty: TypeId, at: Extent) -> TypeId {
        let fault = match self.types[self.types.innermost(ty)] {
            Ty::Void => "nothing can be of type `void`".to_owned(),
            Ty::Record(id) if !self.records[id].is_complete => {
                format!("`{}` is not complete here", self.records[id].name)
            }
            _ => return ty,
        };
        if !self.tokens.follows_gap(at.first) {
            self.error(&INVALID_TYPE, at, fault);
        }
        Types::UNKNOWN
    }

    fn add_field(&mut self, id: RecordId, mut field: Field<'a>) {
        field.ty = self.storable(field.ty, field.at);
        if self.height(field.ty) > limits::MAX_NESTING {
            field.ty = self.too_high(field.at);
        }
        let (height, components, resources) =
            (self.height(field.ty), self.components(field.ty), self.resource_count(field.ty));
        let record = &mut self.records[id];
        record.height = record.height.max(height + 1);
        record.components = record.components.saturating_add(components);
        record.resource_count = record.resource_count.saturating_add(resources);
        record.fields.push(field);
    }

    fn bit_width(&mut self, scope: ScopeId, width: ExprId, ty: TypeId) -> Option<u32> {
        let at = self.tree.exprs[width].at;
        self.needs_language(2021, "bit-fields", at);
        let value = self.integer(scope, width).filter(|_| !self.types.is_unknown(ty))?;
        let is_integer = |numeric: &super::Numeric| {
            numeric.shape.components() == 1 && !numeric.primitive.scalar().component_type().is_float()
        };
        let most = self.types.as_numeric(ty).filter(is_integer).map(|numeric| numeric.primitive.scalar().size() * 8);
        let fault = match most {
            Some(most) if (0..=i128::from(most)).contains(&value) => return Some(value as u32),
            Some(most) => format!("a bit-field of this type has at most {most} bits, not {value}"),
            None => "a bit-field needs an integer or enum type".to_owned(),
        };
        self.error(&INVALID_TYPE, at, fault);
        None
    }

    /// Declares a built-in struct such as `RayDesc` when it is first used.
    pub(super) fn builtin_record(&mut self, name: Name) -> Option<TypeId> {
        let fields = builtin::struct_named(self.text(name.symbol))?;
        let (id, ty) = self.new_record(Scopes::GLOBAL, name);
        for (type_name, field_name) in fields.split(',').filter_map(|field| field.split_once(' ')) {
            let Some(Builtin::Numeric(primitive, shape)) = builtin::type_named(type_name) else { continue };
            if let Some(symbol) = self.tokens.symbols.find(field_name) {
                let field = Entity::Field(id, self.records[id].fields.len() as u32);
                self.scopes.bind(self.records[id].scope, Name { symbol, ..name }, field);
            }
            let field_type = self.types.numeric(primitive, shape);
            self.add_field(id, Field { name: field_name, ..Field::unnamed(field_type, name.at()) });
        }
        self.records[id].is_complete = true;
        self.scopes.bind(Scopes::GLOBAL, name, Entity::Type(ty));
        Some(ty)
    }

    pub(super) fn declare_enum(&mut self, scope: ScopeId, written: &syntax::Enum) -> TypeId {
        self.needs_language(2017, "enums", written.name.at());
        let underlying = written.underlying.map(|ty| self.resolve_type(scope, ty));
        let primitive =
            underlying.map_or(Some(Primitive::Int), |ty| self.types.as_numeric(ty).map(|numeric| numeric.primitive));
        let inner = self.scopes.open(scope, Symbol::default());
        let ty = self
            .types
            .intern(primitive.map_or(Ty::Unknown(written.name.symbol), |primitive| Ty::Enum(primitive, inner)));
        if written.name.symbol != word::EMPTY {
            self.scopes.bind(scope, written.name, Entity::Type(ty));
        }
        let mut next = Some(0);
        for &(name, value) in &written.enumerators {
            let value = value.map_or(next, |value| self.integer(inner, value));
            let entity =
                Entity::Constant(value.zip(primitive).map(|(value, primitive)| Number::new(primitive.domain(), value)));
            self.scopes.bind(inner, name, entity);
            if !written.is_scoped {
                self.define(scope, name, entity);
            }
            next = value.map(|value| value + 1);
        }
        ty
    }
}
