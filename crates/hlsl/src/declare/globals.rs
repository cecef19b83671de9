//! Variables, typedefs and functions outside any function.

use super::{
    BlockId, BlockMember, Entity, Function, INVALID_TYPE, Length, Program, REDECLARED, ScopeId, Storage, Ty, TypeId,
    Variable,
};
use crate::builtin::Object;
use crate::symbol::word;
use crate::syntax::{Decl, Declarator, Modifiers, Parameter, TypeExprId};

impl<'a> Program<'a> {
    pub(super) fn declare_variables(
        &mut self,
        scope: ScopeId,
        block: BlockId,
        decl: &'a Decl,
        written: TypeExprId,
        declarators: &'a [Declarator],
    ) {
        let (base, modifiers) = (self.resolve_type(scope, written), self.modifiers(written));
        for declarator in declarators {
            let mut ty = self.declared_type(scope, base, declarator);
            if self.tokens.is_doubtful(decl.at) && modifiers.has(word::TYPEDEF) && self.record_of(ty).is_none() {
                ty = self.types.intern(Ty::Unknown(declarator.name.symbol));
            }
            if modifiers.has(word::TYPEDEF) {
                self.declare_typedef(scope, declarator, ty);
                continue;
            }
            let ty = self.sized_by_initializer(scope, ty, declarator);
            let ty = self.storable(ty, declarator.name.at());
            let storage = self.storage(ty, modifiers, declarator, block);
            let is_constant = modifiers.has(word::CONST) || modifiers.has(word::CONSTEXPR);
            // From HLSL 2017 on, `const` alone makes a cbuffer member, whose initial value means nothing.
            let is_constant = is_constant && (storage == Storage::Static || self.options.language_version() < 2017);
            let initializer = declarator.initializer.filter(|_| is_constant && !self.tokens.is_doubtful(decl.at));
            let constant = initializer.and_then(|initializer| self.initial_value(scope, ty, initializer));
            self.add_variable(Variable { declarator, decl, modifiers, scope, ty, storage, constant });
        }
    }

    fn sized_by_initializer(&mut self, scope: ScopeId, ty: TypeId, declarator: &Declarator) -> TypeId {
        let (Ty::Array(element, Length::Unsized), Some(initializer)) = (self.types[ty], declarator.initializer) else {
            return ty;
        };
        let Some(value) = self.initial_value(scope, ty, initializer) else { return ty };
        let count = value.numbers().len() as u32 / self.components(element).max(1);
        self.types.intern(Ty::Array(element, Length::Known(count.max(1))))
    }

    pub fn declare_typedef(&mut self, scope: ScopeId, declarator: &Declarator, ty: TypeId) {
        if let Some(record) = self.record_of(ty).filter(|&record| self.records[record].name.is_empty()) {
            self.records[record].name = self.qualified_name(scope, declarator.name.symbol);
        }
        self.define(scope, declarator.name, Entity::Type(ty));
    }

    fn storage(&self, ty: TypeId, modifiers: Modifiers, declarator: &Declarator, block: BlockId) -> Storage {
        match self.types.object(ty).map(|object| object.object) {
            Some(Object::Inert | Object::RootSignature { .. }) => Storage::Inert,
            _ if modifiers.has(word::GROUPSHARED) => Storage::GroupShared,
            _ if modifiers.has(word::STATIC) || modifiers.has(word::CONSTEXPR) || declarator.path.is_some() => {
                Storage::Static
            }
            // A resource with an initial value is only another name for that value.
            Some(Object::Resource(..)) if declarator.initializer.is_some() => Storage::Static,
            Some(Object::Resource(..)) if block == super::GLOBALS => Storage::Resource,
            _ => Storage::Uniform(block),
        }
    }

    fn add_variable(&mut self, mut variable: Variable<'a>) {
        let name = variable.declarator.name;
        // `const int S::count = 4;` defines a member that is declared already.
        let owner = variable
            .declarator
            .path
            .and_then(|path| self.qualifier_scope(variable.scope, &self.tree.paths[path]).ok()?);
        variable.scope = owner.unwrap_or(variable.scope);
        let Variable { scope, storage, ty, .. } = variable;
        let earlier = self.scopes.own(scope, name.symbol, true);
        if let Some(Entity::Variable(id)) = earlier {
            if owner.is_some() && variable.declarator.initializer.is_some() {
                self.variables[id] = variable;
                return;
            }
            if owner.is_some() {
                return;
            }
        }
        let needs_size =
            storage != Storage::Resource && storage != Storage::Inert && variable.declarator.initializer.is_none();
        if needs_size
            && matches!(self.types[ty], Ty::Array(_, Length::Unsized))
            && !self.types.is_unknown(ty)
            && self.resource_count(ty) == 0
        {
            self.error(&INVALID_TYPE, name.at(), format!("`{}` needs an array size", self.text(name.symbol)));
        }
        let id = self.variables.push(variable);
        self.define(scope, name, Entity::Variable(id));
        if let Storage::Uniform(block) = storage {
            self.blocks[block].members.push(BlockMember::Variable(id));
        }
    }

    pub(super) fn declare_function(&mut self, mut function: Function<'a>) {
        let declarator = &function.syntax.declarator;
        let mut home = function.scope;
        if let Some(path) =
            declarator.path.map(|path| &self.tree.paths[path]).filter(|path| !path.qualifiers.is_empty())
        {
            let Ok(Some(within)) = self.quietly(|this| this.qualifier_scope(home, path)) else { return };
            (home, function.scope) = (within, within);
            let own_type = self.scopes.own(within, self.scopes.name(within), false);
            function.owner = if let Some(Entity::Type(ty)) = own_type { self.record_of(ty) } else { None };
        }
        // The methods of an instance are looked at only when they are called.
        if function.template.is_none() && function.owner.is_none_or(|owner| self.records[owner].instance_of.is_none()) {
            self.check_signature(home, function);
        }
        let id = self.functions.push(function);
        match self.scopes.own(home, declarator.name.symbol, true) {
            Some(Entity::Functions(overloads)) => self.overloads[overloads].push(id),
            _ => {
                let overloads = self.overloads.push(vec![id]);
                self.define(home, declarator.name, Entity::Functions(overloads));
            }
        }
    }

    /// Resolves a function's types, which reports those that are wrong, and looks for a second body.
    fn check_signature(&mut self, home: ScopeId, function: Function<'_>) {
        let name = function.syntax.declarator.name;
        self.resolve_type(home, function.syntax.result);
        let mut signature = Vec::new();
        for parameter in &function.syntax.parameters {
            let ty = self.parameter_type(home, parameter);
            // Types that are laid out alike, such as `uint` and `uint32_t`, can still be told apart as overloads.
            let at = self.tree.types[parameter.ty].at;
            signature.extend(self.tokens.slice(at).iter().map(|token| (ty, token.symbol)));
        }
        // Methods may differ in `const` alone.
        let is_comparable = function.owner.is_none()
            && name.symbol != word::OPERATOR
            && !self.tokens.follows_gap(name.token)
            && signature.iter().all(|entry| !self.types.is_unknown(entry.0));
        if let Some(earlier) = function
            .syntax
            .body
            .filter(|_| is_comparable)
            .and_then(|_| self.bodies.insert((home, name.symbol, signature), name))
        {
            let error = self.tokens.error(
                &REDECLARED,
                name.at(),
                format!("`{}` is defined again with the same parameters", self.text(name.symbol)),
            );
            self.report(error.with_note(self.span_of(earlier), "the earlier definition"));
        }
    }

    pub fn parameter_type(&mut self, scope: ScopeId, parameter: &Parameter) -> TypeId {
        let base = self.resolve_type(scope, parameter.ty);
        self.declared_type(scope, base, &parameter.declarator)
    }
}
