//! Scopes, and looking names up in them.

use std::cell::Cell;

use dxlens_base::{Arena, Diagnostic, limits};
use rustc_hash::FxHashMap;

use super::{OverloadsId, Program, REDECLARED, RecordId, ScopeId, TemplateId, Ty, TypeId, UNDECLARED, VariableId};
use crate::number::Number;
use crate::symbol::{Symbol, word};
use crate::syntax::{Name, Path, PathId};
use crate::token::Extent;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entity {
    Namespace(ScopeId),
    Type(TypeId),
    Template(TemplateId),
    /// An enumerator or a template's value parameter; `None` if its value is unknown.
    Constant(Option<Number>),
    Variable(VariableId),
    /// A field, by its index in its struct.
    Field(RecordId, u32),
    Functions(OverloadsId),
}

impl Entity {
    /// Types and values are kept apart, so that `Light Light;` leaves the type usable.
    const fn is_value(self) -> bool {
        !matches!(self, Entity::Namespace(_) | Entity::Type(_) | Entity::Template(_))
    }
}

#[derive(Default)]
struct Scope {
    parent: Option<ScopeId>,
    /// Empty unless it is a namespace or a struct.
    name: Symbol,
    /// Base classes, and namespaces that are used.
    imports: Vec<ScopeId>,
    /// The number of the last search that came here.
    searched: Cell<u64>,
}

pub struct Scopes {
    list: Arena<ScopeId, Scope>,
    /// By scope, name and whether it is a value; with the token that declared it.
    entities: FxHashMap<(ScopeId, Symbol, bool), (Entity, u32)>,
    /// By symbol, whether any scope has the name.
    is_bound: Vec<bool>,
    searches: Cell<u64>,
}

impl Default for Scopes {
    fn default() -> Scopes {
        let mut list = Arena::default();
        list.push(Scope::default());
        Scopes { list, entities: FxHashMap::default(), is_bound: Vec::new(), searches: Cell::new(0) }
    }
}

impl Scopes {
    pub const GLOBAL: ScopeId = ScopeId::from_index(0);

    pub fn open(&mut self, parent: ScopeId, name: Symbol) -> ScopeId {
        self.list.push(Scope { parent: Some(parent), name, ..Scope::default() })
    }

    pub fn name(&self, scope: ScopeId) -> Symbol {
        self.list[scope].name
    }

    /// Binds a name, replacing what it meant in this scope.
    pub fn bind(&mut self, scope: ScopeId, name: Name, entity: Entity) -> Option<(Entity, u32)> {
        self.is_bound.resize(self.is_bound.len().max(name.symbol.index() + 1), false);
        self.is_bound[name.symbol.index()] = true;
        self.entities.insert((scope, name.symbol, entity.is_value()), (entity, name.token))
    }

    /// What a name means in this very scope.
    pub fn own(&self, scope: ScopeId, name: Symbol, is_value: bool) -> Option<Entity> {
        self.entities.get(&(scope, name, is_value)).map(|entry| entry.0)
    }

    /// Looks in a scope and in what it imports. Unless `wants_value`, only types and namespaces are seen.
    pub fn member(&self, scope: ScopeId, name: Symbol, wants_value: bool) -> Option<Entity> {
        let own =
            |scope| wants_value.then(|| self.own(scope, name, true)).flatten().or_else(|| self.own(scope, name, false));
        self.search(scope, &own)
    }

    pub fn imports(&self, scope: ScopeId, other: ScopeId) -> bool {
        self.search(scope, &|scope| (scope == other).then_some(Entity::Namespace(scope))).is_some()
    }

    /// Asks a scope, and then all that it imports, directly or not, nearest first.
    fn search(&self, scope: ScopeId, ask: &dyn Fn(ScopeId) -> Option<Entity>) -> Option<Entity> {
        if self.list[scope].imports.is_empty() {
            return ask(scope);
        }
        self.searches.set(self.searches.get() + 1);
        let is_new = |scope: &&ScopeId| self.list[**scope].searched.replace(self.searches.get()) != self.searches.get();
        let (mut queue, mut next) = (vec![scope], 0);
        while let Some(&scope) = queue.get(next) {
            if let Some(entity) = ask(scope) {
                return Some(entity);
            }
            queue.extend(self.list[scope].imports.iter().filter(is_new));
            next += 1;
        }
        None
    }

    /// Looks from a scope outwards.
    pub fn find(&self, scope: ScopeId, name: Symbol, wants_value: bool) -> Option<Entity> {
        self.is_bound.get(name.index()).filter(|&&is_bound| is_bound)?;
        self.chain(scope).find_map(|scope| self.member(scope, name, wants_value))
    }

    /// A scope and those around it.
    pub fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.list[scope].parent)
    }
}

/// The most base classes or used namespaces of one scope.
const MAX_IMPORTS: usize = 256;

impl Program<'_> {
    pub(super) fn import(&mut self, scope: ScopeId, imported: ScopeId, at: Extent) {
        let imports = &mut self.scopes.list[scope].imports;
        if imports.contains(&imported) {
            return;
        }
        if imports.len() < MAX_IMPORTS {
            return imports.push(imported);
        }
        let message = format!("a scope has more than the limit of {MAX_IMPORTS} base classes or used namespaces");
        self.refuse(Diagnostic::error(&limits::LIMIT, self.tokens.span(at), message));
    }

    /// Binds a name, and reports it if the scope has it already.
    pub(super) fn define(&mut self, scope: ScopeId, name: Name, entity: Entity) {
        if name.symbol == word::EMPTY {
            return;
        }
        let Some((earlier, token)) = self.scopes.bind(scope, name, entity) else { return };
        // Under a missing include, both may be branches of a condition that went the wrong way.
        if earlier != entity && !self.tokens.follows_gap(name.token) {
            let error =
                self.tokens.error(&REDECLARED, name.at(), format!("`{}` is declared again", self.text(name.symbol)));
            self.report(error.with_note(self.span_of(Name { token, ..name }), "the earlier declaration"));
        }
    }

    pub(super) fn open_namespace(&mut self, scope: ScopeId, name: Name) -> ScopeId {
        if let Some(Entity::Namespace(known)) = self.scopes.own(scope, name.symbol, false) {
            return known;
        }
        let inner = self.scopes.open(scope, name.symbol);
        self.scopes.bind(scope, name, Entity::Namespace(inner));
        if name.symbol == word::EMPTY || self.tokens.list[name.token.saturating_sub(2) as usize].is_word(word::INLINE) {
            self.import(scope, inner, name.at());
        }
        inner
    }

    pub fn declare_using(&mut self, scope: ScopeId, is_namespace: bool, path: PathId) {
        let path = &self.tree.paths[path];
        match self.find_path(scope, path, !is_namespace) {
            Some(Entity::Namespace(used)) => self.import(scope, used, path.at),
            Some(entity) => drop(self.scopes.bind(scope, path.last.name, entity)),
            None => {}
        }
    }

    /// `Outer::Inner::name`.
    pub fn qualified_name(&self, scope: ScopeId, name: Symbol) -> String {
        self.name_within(scope, name, None)
    }

    pub(super) fn name_within(&self, scope: ScopeId, name: Symbol, outermost: Option<ScopeId>) -> String {
        let outer = self
            .scopes
            .chain(scope)
            .take_while(|&scope| Some(scope) != outermost)
            .map(|scope| self.scopes.name(scope))
            .filter(|&name| name != word::EMPTY);
        let mut names: Vec<&str> = std::iter::once(name).chain(outer).map(|name| self.text(name)).collect();
        names.reverse();
        names.join("::")
    }

    /// The scope that a path's qualifiers name. If one cannot be found, the result is its name.
    pub(super) fn qualifier_scope(&mut self, scope: ScopeId, path: &Path) -> Result<Option<ScopeId>, Option<Name>> {
        let mut within = path.is_global.then_some(Scopes::GLOBAL);
        for segment in &path.qualifiers {
            let entity = self.find_segment(scope, within, segment.name.symbol, false).ok_or(Some(segment.name))?;
            within = Some(match entity {
                Entity::Namespace(inner) => inner,
                _ => {
                    let ty = self.entity_type(scope, entity, segment).ok_or(Some(segment.name))?;
                    match self.types[ty] {
                        Ty::Record(record) => self.records[record].scope,
                        Ty::Enum(_, inner) => inner,
                        Ty::Unknown(_) => return Err(None),
                        _ => return Err(Some(segment.name)),
                    }
                }
            });
        }
        Ok(within)
    }

    fn find_segment(&self, scope: ScopeId, within: Option<ScopeId>, name: Symbol, wants_value: bool) -> Option<Entity> {
        match within {
            Some(within) => self.scopes.member(within, name, wants_value),
            None => self.scopes.find(scope, name, wants_value),
        }
    }

    /// What a path names. The last segment's template arguments are not applied.
    pub fn find_path(&mut self, scope: ScopeId, path: &Path, wants_value: bool) -> Option<Entity> {
        match self.qualifier_scope(scope, path) {
            Ok(within) => self.find_segment(scope, within, path.last.name.symbol, wants_value),
            // What lies within an unknown type is unknown too, and no further error.
            Err(None) if wants_value => Some(Entity::Constant(None)),
            Err(None) => Some(Entity::Type(self.types.intern(Ty::Unknown(path.last.name.symbol)))),
            Err(Some(_)) => None,
        }
    }

    /// Reports a name that was not found, unless text that is missing or unreadable may declare it.
    pub(super) fn undeclared(&mut self, what: &str, name: Name) {
        if !self.tokens.follows_gap(name.token)
            && !self.has_hit_limit
            && self.first_damage.is_none_or(|damage| name.token < damage)
        {
            self.error(&UNDECLARED, name.at(), format!("the {what} `{}` is not declared", self.text(name.symbol)));
        }
    }
}
