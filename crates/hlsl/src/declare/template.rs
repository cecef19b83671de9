//! Templates of structs and aliases, with their specialisations.

use dxlens_base::{Diagnostic, limits};

use super::{
    Entity, Function, INVALID_TYPE, Length, Numeric, Program, RecordId, ScopeId, TemplateId, Ty, TypeId, Types,
};
use crate::builtin::Shape;
use crate::number::{Domain, Number};
use crate::symbol::{Symbol, word};
use crate::syntax::{
    self, Decl, DeclKind, ExprKind, Name, Segment, TemplateArgument, TemplateParameter, TypeBase, TypeExprId,
};

/// The most tokens of templates that are instantiated in one translation unit.
pub const MAX_INSTANTIATED_TOKENS: u32 = 1 << 21;

/// Names of instances are cut to this length, as they can double with each level.
const MAX_NAME_LENGTH: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Type(TypeId),
    /// `None` if it is unknown.
    Value(Option<i64>),
}

impl Argument {
    /// `None` if it is unknown; a known type counts as a number that fits nowhere.
    pub fn integer(self, types: &Types) -> Option<i64> {
        match self {
            Argument::Type(ty) => (!types.is_unknown(ty)).then_some(-1),
            Argument::Value(value) => value,
        }
    }

    fn entity(self) -> Entity {
        match self {
            Argument::Type(ty) => Entity::Type(ty),
            Argument::Value(value) => Entity::Constant(value.map(|value| Number::new(Domain::Literal, value.into()))),
        }
    }
}

/// The primary template or a specialisation.
#[derive(Clone, Copy)]
struct Definition<'a> {
    parameters: &'a [TemplateParameter],
    /// A declaration of a struct, or of one alias.
    decl: &'a Decl,
}

pub struct Template<'a> {
    scope: ScopeId,
    primary: Definition<'a>,
    /// The parameters of its first declaration, which may have the defaults.
    first_parameters: &'a [TemplateParameter],
    specialisations: Vec<(Definition<'a>, &'a Segment)>,
}

impl<'a> Program<'a> {
    pub(super) fn declare_template(
        &mut self,
        scope: ScopeId,
        parameters: &'a [TemplateParameter],
        decl: &'a Decl,
        owner: Option<RecordId>,
    ) {
        self.needs_language(2021, "templates", decl.at);
        let definition = Definition { parameters, decl };
        let name = match (&decl.kind, self.record_in(decl)) {
            (DeclKind::Function(syntax), _) => {
                return self.declare_function(Function { syntax, decl, scope, template: Some(parameters), owner });
            }
            (_, Some(syntax::Record { name: Some(path), .. })) => {
                let path = &self.tree.paths[*path];
                if path.last.arguments.is_some() {
                    if let Some(Entity::Template(id)) = self.quietly(|this| this.find_path(scope, path, false)) {
                        self.templates[id].specialisations.push((definition, &path.last));
                    }
                    return;
                }
                path.last.name
            }
            (DeclKind::Variables(ty, declarators), _)
                if declarators.len() == 1 && self.modifiers(*ty).has(word::TYPEDEF) =>
            {
                declarators[0].name
            }
            // The values of variable templates are not worked out.
            (DeclKind::Variables(_, declarators), None) => {
                return declarators
                    .iter()
                    .for_each(|declarator| self.define(scope, declarator.name, Entity::Constant(None)));
            }
            _ => return,
        };
        match self.scopes.own(scope, name.symbol, false) {
            Some(Entity::Template(_)) if self.record_in(decl).is_some_and(|record| record.members.is_none()) => {}
            Some(Entity::Template(id)) => self.templates[id].primary = definition,
            _ => {
                let template =
                    Template { scope, primary: definition, first_parameters: parameters, specialisations: Vec::new() };
                let id = self.templates.push(template);
                self.define(scope, name, Entity::Template(id));
            }
        }
    }

    fn record_in(&self, decl: &Decl) -> Option<&'a syntax::Record> {
        let DeclKind::Variables(ty, _) = decl.kind else { return None };
        let TypeBase::Declared(inner) = self.tree.types[ty].base else { return None };
        if let DeclKind::Record(record) = &self.tree.decls[inner].kind { Some(record) } else { None }
    }

    pub fn arguments(&mut self, scope: ScopeId, segment: &Segment) -> Vec<Argument> {
        segment.arguments.iter().flatten().map(|&argument| self.argument(scope, argument)).collect()
    }

    fn argument(&mut self, scope: ScopeId, written: TemplateArgument) -> Argument {
        let value = match written {
            TemplateArgument::Value(expr) => self.number(scope, expr),
            TemplateArgument::Type(ty) => match self.constant_in_type(scope, ty) {
                Some(value) => value,
                None => return Argument::Type(self.resolve_type(scope, ty)),
            },
        };
        Argument::Value(value.and_then(Number::integer).map(|value| value as i64))
    }

    /// Opens a scope in which `parameters` stand for `arguments`, or else for their defaults or what is deduced.
    pub fn bind_parameters(
        &mut self,
        outer: ScopeId,
        parameters: &[TemplateParameter],
        arguments: &[Argument],
    ) -> ScopeId {
        let scope = self.scopes.open(outer, Symbol::default());
        for (parameter, argument) in parameters.iter().zip(arguments) {
            self.scopes.bind(scope, parameter.name, argument.entity());
        }
        scope
    }

    fn is_bound(&self, scope: ScopeId, parameter: &TemplateParameter) -> bool {
        [false, true].into_iter().any(|is_value| self.scopes.own(scope, parameter.name.symbol, is_value).is_some())
    }

    /// Gives each parameter that is still free its default, or makes it unknown.
    pub fn bind_remaining(&mut self, scope: ScopeId, parameters: &[TemplateParameter]) {
        for parameter in parameters {
            if !self.is_bound(scope, parameter) {
                let unknown =
                    if parameter.ty.is_some() { Argument::Value(None) } else { Argument::Type(Types::UNKNOWN) };
                let argument = parameter.default.map_or(unknown, |default| self.argument(scope, default));
                self.scopes.bind(scope, parameter.name, argument.entity());
            }
        }
    }

    pub(super) fn instantiate(&mut self, id: TemplateId, arguments: Vec<Argument>, name: Name) -> TypeId {
        let unknown = self.types.intern(Ty::Unknown(name.symbol));
        self.deeper(name.at(), |this| {
            let key = (id, this.completed_arguments(id, arguments, name)?);
            this.instances.get(&key).copied().or_else(|| this.new_instance(key, name))
        })
        .flatten()
        .unwrap_or(unknown)
    }

    /// The arguments with defaults added and matrices in the default order, as they identify an instance.
    fn completed_arguments(
        &mut self,
        id: TemplateId,
        mut arguments: Vec<Argument>,
        name: Name,
    ) -> Option<Vec<Argument>> {
        let Template { scope, primary, first_parameters, .. } = self.templates[id];
        let given = arguments.len();
        while let Some(parameter) = primary.parameters.get(arguments.len()) {
            let owner = if parameter.default.is_some() { primary.parameters } else { first_parameters };
            let Some(default) = owner.get(arguments.len()).and_then(|parameter| parameter.default) else { break };
            self.spend_on_templates(arguments.len() as u32, name)?;
            let inner = self.bind_parameters(scope, owner, &arguments);
            arguments.push(self.argument(inner, default));
        }
        if arguments.len() != primary.parameters.len() {
            let (text, wanted) = (self.text(name.symbol), primary.parameters.len());
            self.error(
                &INVALID_TYPE,
                name.at(),
                format!("template arguments of `{text}`: found {given}, expected {wanted}"),
            );
            return None;
        }
        let default_order = self.options.row_major.or(Some(false));
        for (argument, parameter) in arguments.iter_mut().zip(primary.parameters) {
            let Argument::Type(ty) = *argument else { continue };
            *argument = match self.types[ty] {
                _ if parameter.ty.is_some() => Argument::Value(None),
                Ty::Numeric(numeric) => Argument::Type(self.types.intern(Ty::Numeric(Numeric {
                    row_major: default_order.filter(|_| matches!(numeric.shape, Shape::Matrix(..))),
                    norm: None,
                    ..numeric
                }))),
                _ => *argument,
            };
        }
        Some(arguments)
    }

    fn spend_on_templates(&mut self, tokens: u32, name: Name) -> Option<()> {
        let left = self.template_fuel.checked_sub(tokens + 8).filter(|_| !self.has_hit_limit);
        self.template_fuel = left.unwrap_or(0);
        if left.is_none() {
            let message = format!("templates expand to more than the limit of {MAX_INSTANTIATED_TOKENS} tokens");
            self.refuse(Diagnostic::error(&limits::LIMIT, self.span_of(name), message));
        }
        left.map(drop)
    }

    fn new_instance(&mut self, key: (TemplateId, Vec<Argument>), name: Name) -> Option<TypeId> {
        let (definition, scope) = self.best_definition(key.0, &key.1, name)?;
        let at = definition.decl.at;
        self.spend_on_templates(at.last - at.first, name)?;
        let Some(written) = self.record_in(definition.decl) else {
            let DeclKind::Variables(ty, _) = definition.decl.kind else { return None };
            let aliased = self.resolve_type(scope, ty);
            self.instances.insert(key, aliased);
            return Some(aliased);
        };
        let (record, ty) = self.new_record(scope, written.name.map_or(name, |path| self.tree.paths[path].last.name));
        let mut list = key.1.iter().map(|&argument| self.argument_name(argument)).collect::<Vec<_>>().join(", ");
        list.truncate(list.floor_char_boundary(MAX_NAME_LENGTH));
        self.records[record].name += &format!("<{list}>");
        self.records[record].instance_of = Some(key.clone());
        // A template that is only declared so far may be defined before its next use.
        if written.members.is_some() {
            self.instances.insert(key, ty);
        }
        self.complete_record(record, written, at);
        Some(ty)
    }

    fn argument_name(&mut self, argument: Argument) -> String {
        match argument {
            Argument::Type(ty) => match self.record_of(ty) {
                Some(record) => self.records[record].name.clone(),
                None => self.type_name(ty),
            },
            Argument::Value(value) => value.map_or("?".to_owned(), |value| value.to_string()),
        }
    }

    /// The matching specialisation with the fewest parameters, or the primary template; and its parameters' scope.
    fn best_definition(
        &mut self,
        id: TemplateId,
        arguments: &[Argument],
        name: Name,
    ) -> Option<(Definition<'a>, ScopeId)> {
        let Template { scope: outer, primary, .. } = self.templates[id];
        let mut best: Option<(Definition<'a>, ScopeId)> = None;
        for index in 0..self.templates[id].specialisations.len() {
            // Which one applies cannot be told from an unknown argument.
            arguments.iter().try_for_each(|argument| argument.integer(&self.types).map(drop))?;
            self.spend_on_templates(0, name)?;
            let (candidate, pattern) = self.templates[id].specialisations[index];
            let scope = self.bind_parameters(outer, &[], &[]);
            for (&written, &actual) in pattern.arguments.iter().flatten().zip(arguments) {
                self.deduce(scope, candidate.parameters, written, actual);
            }
            let is_match = candidate.parameters.iter().all(|parameter| self.is_bound(scope, parameter))
                && self.quietly(|this| {
                    let substituted = this.arguments(scope, pattern);
                    this.completed_arguments(id, substituted, name).is_some_and(|substituted| substituted == arguments)
                });
            if is_match && best.is_none_or(|(best, _)| candidate.parameters.len() < best.parameters.len()) {
                best = Some((candidate, scope));
            }
        }
        Some(best.unwrap_or_else(|| (primary, self.bind_parameters(outer, primary.parameters, arguments))))
    }

    /// Binds the free parameters in `written` to the parts of `actual` in their places.
    pub fn deduce(
        &mut self,
        scope: ScopeId,
        parameters: &[TemplateParameter],
        written: TemplateArgument,
        actual: Argument,
    ) {
        match (written, actual) {
            (TemplateArgument::Type(ty), _) => self.deduce_type(scope, parameters, ty, actual),
            (TemplateArgument::Value(expr), Argument::Value(_)) => {
                if let ExprKind::Name(name) = self.tree.exprs[expr].kind {
                    self.deduce_name(scope, parameters, name, actual);
                }
            }
            _ => {}
        }
    }

    fn deduce_name(&mut self, scope: ScopeId, parameters: &[TemplateParameter], name: Symbol, actual: Argument) {
        if let Some(parameter) =
            parameters.iter().find(|parameter| parameter.name.symbol == name && !self.is_bound(scope, parameter))
        {
            self.scopes.bind(scope, parameter.name, actual.entity());
        }
    }

    /// Takes array sizes off `actual` for `dimensions`, and deduces from them.
    pub fn deduce_dimensions(
        &mut self,
        scope: ScopeId,
        parameters: &[TemplateParameter],
        dimensions: &syntax::Dimensions,
        mut actual: TypeId,
    ) -> TypeId {
        for dimension in dimensions {
            let Ty::Array(element, length) = self.types[actual] else { return Types::UNKNOWN };
            if let (Some(size), Length::Known(count)) = (*dimension, length) {
                self.deduce(scope, parameters, TemplateArgument::Value(size), Argument::Value(Some(count.into())));
            }
            actual = element;
        }
        actual
    }

    fn deduce_type(
        &mut self,
        scope: ScopeId,
        parameters: &[TemplateParameter],
        written: TypeExprId,
        mut actual: Argument,
    ) {
        let written = &self.tree.types[written];
        let TypeBase::Named(path) = written.base else { return };
        if let Argument::Type(ty) = actual {
            actual = Argument::Type(self.deduce_dimensions(scope, parameters, &written.dimensions, ty));
        }
        let last = &self.tree.paths[path].last;
        let (Some(patterns), Argument::Type(ty)) = (&last.arguments, actual) else {
            return self.deduce_name(scope, parameters, last.name.symbol, actual);
        };
        for (&pattern, part) in patterns.iter().zip(self.arguments_of(ty)) {
            self.deduce(scope, parameters, pattern, part);
        }
    }

    /// The template arguments that make a type.
    fn arguments_of(&mut self, ty: TypeId) -> Vec<Argument> {
        let size = |count: u32| Argument::Value(Some(count.into()));
        match self.types[ty] {
            Ty::Numeric(Numeric { primitive, shape, .. }) => {
                let scalar = Argument::Type(self.types.numeric(primitive, Shape::Scalar));
                match shape {
                    Shape::Scalar => Vec::new(),
                    Shape::Vector(count) => vec![scalar, size(count)],
                    Shape::Matrix(rows, columns) => vec![scalar, size(rows), size(columns)],
                }
            }
            Ty::Object(object) => {
                object.element.map(Argument::Type).into_iter().chain(object.count.map(size)).collect()
            }
            Ty::Record(record) => {
                self.records[record].instance_of.as_ref().map_or(Vec::new(), |instance| instance.1.clone())
            }
            _ => Vec::new(),
        }
    }
}
