//! What declarations mean: scopes, types, templates, constants, variables and functions.

mod buffers;
mod constant;
mod globals;
mod records;
mod resolve;
mod scope;
mod template;
mod types;

use dxlens_base::{Arena, Diagnostic, Diagnostics, Rule, Severity, Span, define_id, limits};
use rustc_hash::FxHashMap;

pub use buffers::Source;
pub use constant::{Constant, swizzle};
pub use records::{Field, Record};
pub use scope::{Entity, Scopes};
pub use template::Argument;
pub use types::{Length, Numeric, ObjectType, Ty, Types};

use crate::Options;
use crate::symbol::Symbol;
use crate::syntax::{self, Decl, DeclId, DeclKind, Declarator, Modifiers, Name, TemplateParameter, Tree};
use crate::token::{Extent, Tokens};
use template::Template;

dxlens_base::rules! {
    UNDECLARED = "Hlsl.Undeclared",
    "A declaration uses a type or constant that is not declared.",
    "Its size is unknown, and so is the offset of all that follows it.",
    "Correct the spelling, or declare or include it earlier; a macro may need a -D flag.";
    REDECLARED = "Hlsl.Redeclared",
    "A name is declared twice in one scope.",
    "Uses of the name could mean either declaration.",
    "Rename one of them, or guard the header that holds it with #pragma once.";
    INVALID_TYPE = "Hlsl.InvalidType",
    "A type is malformed, or cannot be used in this place.",
    "The compiler cannot give it a layout.",
    "Follow the message: it names the part of the type that is at fault.";
    NOT_CONSTANT = "Hlsl.NotConstant",
    "A size or setting is not a constant that is known when compiling.",
    "A global without `static` is a cbuffer member, even if it is `const`: its value comes from the application.",
    "Use a literal, a macro, an enumerator or a `static const`.";
    NEEDS_FLAG = "Hlsl.NeedsFlag",
    "A feature needs another language version, shader model or flag.",
    "DXC refuses it with the flags that were given.",
    "Pass the flag that the message names.";
    MISPLACED = "Hlsl.Placement",
    "A `packoffset` or `register` does not fit its declaration.",
    "The variable cannot go where it is asked to.",
    "Use b for cbuffers, t for read-only resources, u for writable ones and s for samplers; use `packoffset` in cbuffers.";
    ASSERTION = "Hlsl.StaticAssert",
    "A static assertion does not hold.",
    "The source's author relies on the condition.",
    "Correct the declaration that it tests.";
}

define_id! {
    pub struct TypeId;
    pub struct ScopeId;
    pub struct RecordId;
    pub struct TemplateId;
    pub struct VariableId;
    pub struct FunctionId;
    pub struct OverloadsId;
    pub struct BlockId;
}

/// How deep types, templates and constants may refer to each other. One level of the source takes several of these.
const MAX_DEPTH: u32 = limits::MAX_NESTING * 3 + 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// A member of a cbuffer, a tbuffer or `$Globals`.
    Uniform(BlockId),
    /// A resource of its own.
    Resource,
    Static,
    GroupShared,
    /// A state subobject, a string or an object of the effects framework.
    Inert,
}

/// A variable outside any function.
pub struct Variable<'a> {
    pub declarator: &'a Declarator,
    pub decl: &'a Decl,
    pub modifiers: Modifiers,
    pub scope: ScopeId,
    pub ty: TypeId,
    pub storage: Storage,
    pub constant: Option<Constant>,
}

#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub syntax: &'a syntax::Function,
    pub decl: &'a Decl,
    /// Where its names are looked up.
    pub scope: ScopeId,
    pub template: Option<&'a [TemplateParameter]>,
    /// The struct of which it is a method.
    pub owner: Option<RecordId>,
}

/// One entry of a [`Block`].
#[derive(Clone, Copy)]
pub enum BlockMember {
    Variable(VariableId),
    /// Text that is missing or cannot be read, and may declare members.
    Gap(Extent),
}

/// A `cbuffer`, a `tbuffer`, or `$Globals`, which has no declarator.
#[derive(Default)]
pub struct Block<'a> {
    pub declarator: Option<&'a Declarator>,
    pub scope: Option<ScopeId>,
    /// Its last token.
    pub end: u32,
    pub is_texture: bool,
    pub members: Vec<BlockMember>,
}

type Signature = Vec<(TypeId, Symbol)>;

pub const GLOBALS: BlockId = BlockId::from_index(0);

/// A translation unit's declarations.
pub struct Program<'a> {
    pub tokens: &'a Tokens,
    pub tree: &'a Tree,
    pub options: &'a Options,
    pub diagnostics: &'a mut Diagnostics,
    pub types: Types,
    pub scopes: Scopes,
    pub records: Arena<RecordId, Record<'a>>,
    pub variables: Arena<VariableId, Variable<'a>>,
    pub functions: Arena<FunctionId, Function<'a>>,
    pub overloads: Arena<OverloadsId, Vec<FunctionId>>,
    pub blocks: Arena<BlockId, Block<'a>>,
    /// Whether errors go unreported, as they do in function bodies, which are not checked.
    pub is_quiet: bool,
    /// The bytes of root signature strings that may still be compiled.
    pub root_signature_fuel: usize,
    templates: Arena<TemplateId, Template<'a>>,
    instances: FxHashMap<(TemplateId, Vec<Argument>), TypeId>,
    /// The functions that have a body, by scope, name, and each word of each parameter's type.
    bodies: FxHashMap<(ScopeId, Symbol, Signature), Name>,
    /// The tokens of templates that may still be instantiated.
    template_fuel: u32,
    /// The first token of a declaration that could not be read, which may have declared anything.
    first_damage: Option<u32>,
    depth: u32,
    has_hit_limit: bool,
}

impl<'a> Program<'a> {
    pub fn new(
        tokens: &'a Tokens,
        tree: &'a Tree,
        options: &'a Options,
        diagnostics: &'a mut Diagnostics,
    ) -> Program<'a> {
        let mut program = Program {
            tokens,
            tree,
            options,
            diagnostics,
            types: Types::default(),
            scopes: Scopes::default(),
            records: Arena::default(),
            variables: Arena::default(),
            functions: Arena::default(),
            overloads: Arena::default(),
            blocks: Arena::default(),
            is_quiet: false,
            root_signature_fuel: crate::root::MAX_BYTES,
            templates: Arena::default(),
            instances: FxHashMap::default(),
            bodies: FxHashMap::default(),
            template_fuel: template::MAX_INSTANTIATED_TOKENS,
            first_damage: None,
            depth: 0,
            has_hit_limit: false,
        };
        program.blocks.push(Block::default());
        program.declare_all(Scopes::GLOBAL, GLOBALS, &tree.top_level);
        program
    }

    pub fn text(&self, symbol: Symbol) -> &'a str {
        self.tokens.symbols.text(symbol)
    }

    pub fn span_of(&self, name: Name) -> Span {
        self.tokens.span(name.at())
    }

    pub fn modifiers(&self, ty: syntax::TypeExprId) -> Modifiers {
        self.tree.types[ty].modifiers
    }

    /// Whether some declarations are missing or could not be read.
    pub fn is_incomplete(&self) -> bool {
        self.tokens.first_gap.is_some() || self.first_damage.is_some()
    }

    pub fn error(&mut self, rule: &'static Rule, at: Extent, message: String) {
        self.report(self.tokens.error(rule, at, message));
    }

    pub fn warning(&mut self, rule: &'static Rule, at: Extent, message: String) {
        self.report(self.tokens.diagnostic(Severity::Warning, rule, at, message));
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.is_quiet {
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_quiet = std::mem::replace(&mut self.is_quiet, true);
        let result = work(self);
        self.is_quiet = was_quiet;
        result
    }

    /// Runs `work` one level deeper, unless that is too deep.
    fn deeper<T>(&mut self, at: Extent, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            self.refuse(limits::too_deep(self.tokens.span(at), "types, templates or constants"));
            return None;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    /// Reports the first limit that is passed, even where other errors are not reported.
    pub fn refuse(&mut self, diagnostic: Diagnostic) {
        if !std::mem::replace(&mut self.has_hit_limit, true) {
            self.diagnostics.push(diagnostic);
        }
    }

    fn needs_language(&mut self, version: u32, feature: &str, at: Extent) {
        if self.options.language_version() < version {
            self.error(&NEEDS_FLAG, at, format!("{feature} need -HV {version} or later"));
        }
    }

    fn declare_all(&mut self, scope: ScopeId, block: BlockId, decls: &'a [DeclId]) {
        for &id in decls {
            let decl = &self.tree.decls[id];
            self.note_gap_before(block, decl);
            match &decl.kind {
                DeclKind::Variables(ty, declarators) => self.declare_variables(scope, block, decl, *ty, declarators),
                DeclKind::Buffer { is_texture, declarator, members } => {
                    let inner = Block {
                        declarator: Some(declarator),
                        scope: Some(scope),
                        end: decl.at.last,
                        is_texture: *is_texture,
                        members: Vec::new(),
                    };
                    let inner = self.blocks.push(inner);
                    self.declare_all(scope, inner, members);
                    let rest = members.last().map_or(declarator.name.token, |&last| self.tree.decls[last].at.last);
                    self.note_doubt(inner, Extent { first: rest + 1, last: decl.at.last });
                }
                DeclKind::Namespace(name, members) => {
                    let inner = self.open_namespace(scope, *name);
                    self.declare_all(inner, block, members);
                }
                DeclKind::Error => {
                    self.first_damage.get_or_insert(decl.at.first);
                    self.blocks[block].members.push(BlockMember::Gap(decl.at));
                }
                _ => self.declare_other(scope, decl, None),
            }
        }
    }

    /// Marks the place where a missing include may have added, removed or changed members.
    fn note_gap_before(&mut self, block: BlockId, decl: &Decl) {
        if block != GLOBALS {
            self.note_doubt(block, decl.at);
        } else if let Some(gap) = self.tokens.first_gap.filter(|&gap| gap <= decl.at.first) {
            let members = &mut self.blocks[block].members;
            let is_after_gap = |member: &BlockMember| match *member {
                BlockMember::Variable(id) => self.variables[id].decl.at.first >= gap,
                BlockMember::Gap(_) => true,
            };
            if !members.last().is_some_and(is_after_gap) {
                members.push(BlockMember::Gap(Extent::token(gap)));
            }
        }
    }

    fn note_doubt(&mut self, block: BlockId, at: Extent) {
        if self.tokens.is_doubtful(at) {
            self.blocks[block].members.push(BlockMember::Gap(at));
        }
    }

    /// Declares what means the same at file level and in a struct.
    fn declare_other(&mut self, scope: ScopeId, decl: &'a Decl, owner: Option<RecordId>) {
        match &decl.kind {
            DeclKind::Function(syntax) => {
                self.declare_function(Function { syntax, decl, scope, template: None, owner })
            }
            DeclKind::Template(parameters, inner) => {
                self.declare_template(scope, parameters, &self.tree.decls[*inner], owner)
            }
            DeclKind::Using { is_namespace, path } => self.declare_using(scope, *is_namespace, *path),
            DeclKind::StaticAssert(condition) => {
                let value = self.quietly(|this| this.number(scope, *condition));
                if value.is_some_and(|value| !value.is_true()) {
                    self.error(&ASSERTION, self.tree.exprs[*condition].at, "this condition is false".to_owned());
                }
            }
            _ => {}
        }
    }
}
