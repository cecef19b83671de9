//! Keywords where they do not belong: as names, on the wrong kind of declaration, or beside one that they contradict.
//!
//! None of this changes a layout, so it is checked apart from what declarations mean.

use dxlens_base::{Diagnostics, IdMap, Rule};
use rustc_hash::FxHashSet;

use crate::declare::REDECLARED;
use crate::symbol::{Symbol, word};
use crate::syntax::{Decl, DeclId, DeclKind, Function, Modifiers, Name, Tree, TypeBase, TypeExprId};
use crate::token::{Extent, Tokens};

dxlens_base::rules! {
    KEYWORD = "Hlsl.Keyword",
    "A keyword is used as a name, or on a declaration that it cannot modify.",
    "DXC refuses it. HLSL reserves C++'s keywords, and words such as `point`, `line` and `linear`.",
    "Choose another name, or remove the modifier.";
}

/// What is being declared.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Site {
    #[default]
    Local,
    Global,
    Field,
    Parameter,
    Typedef,
    Function,
    Method,
}

impl Site {
    const fn noun(self) -> &'static str {
        ["a local variable", "a global variable", "a field", "a parameter", "a typedef", "a function", "a method"]
            [self as usize]
    }
}

const SMOOTH: &[Symbol] = &[word::LINEAR, word::CENTER, word::CENTROID, word::NOPERSPECTIVE, word::SAMPLE];
const USAGE: &[Symbol] = &[word::IN, word::OUT, word::INOUT];
const TOPOLOGY: &[Symbol] = &[word::POINT, word::LINE, word::LINEADJ, word::TRIANGLE, word::TRIANGLEADJ];
const MESH: &[Symbol] = &[word::INDICES, word::VERTICES, word::PRIMITIVES, word::PAYLOAD];
const VARYING: &[Site] = &[Site::Field, Site::Parameter, Site::Function];

/// Modifiers with the only sites that take them.
const SITES: &[(&[Symbol], &[Site])] = &[
    (SMOOTH, VARYING),
    (&[word::NOINTERPOLATION], VARYING),
    (USAGE, &[Site::Parameter]),
    (TOPOLOGY, &[Site::Parameter]),
    (MESH, &[Site::Parameter]),
    (&[word::UNIFORM, word::GROUPSHARED], &[Site::Global, Site::Parameter]),
    (&[word::SHARED, word::EXTERN], &[Site::Global]),
    (&[word::EXPORT], &[Site::Function]),
    (&[word::INLINE], &[Site::Function, Site::Method]),
    (&[word::STATIC], &[Site::Local, Site::Global, Site::Field, Site::Function, Site::Method]),
    (&[word::VOLATILE], &[]),
];

/// No modifier on the left goes with one on the right.
const CONFLICTS: &[(&[Symbol], &[Symbol])] = &[
    (&[word::STATIC], &[word::UNIFORM, word::EXTERN, word::SHARED, word::EXPORT]),
    (&[word::GROUPSHARED], &[word::EXTERN, word::IN, word::OUT, word::INOUT]),
    (&[word::UNIFORM], &[word::OUT, word::INOUT, word::NOINTERPOLATION]),
    (&[word::UNIFORM, word::NOINTERPOLATION], SMOOTH),
    (&[word::ROW_MAJOR], &[word::COLUMN_MAJOR]),
    (&[word::SNORM], &[word::UNORM]),
];

/// Words that the parser takes for names where it can, so that the rest of the declaration is still understood.
#[rustfmt::skip]
fn is_reserved(name: &str) -> bool {
    matches!(
        name,
        "asm" | "auto" | "bool" | "catch" | "centroid" | "char" | "const_cast" | "delete" | "double" | "dynamic_cast"
            | "explicit" | "float" | "friend" | "goto" | "int" | "line" | "lineadj" | "linear" | "long" | "mutable"
            | "new" | "noperspective" | "packoffset" | "point" | "private" | "protected" | "public" | "register"
            | "reinterpret_cast" | "sampler_state" | "shared" | "short" | "signed" | "snorm" | "static_cast"
            | "technique" | "throw" | "triangle" | "triangleadj" | "try" | "typeid" | "union" | "unorm" | "unsigned"
            | "virtual" | "void"
    )
}

struct Checker<'a> {
    tokens: &'a Tokens,
    tree: &'a Tree,
    diagnostics: &'a mut Diagnostics,
}

pub fn check(tokens: &Tokens, tree: &Tree, diagnostics: &mut Diagnostics) {
    let mut checker = Checker { tokens, tree, diagnostics };
    let sites = checker.sites();
    tree.decls.iter().for_each(|(id, decl)| checker.declaration(decl, sites[id]));
}

impl Checker<'_> {
    /// What a variable would be, if each declaration were one.
    fn sites(&self) -> IdMap<DeclId, Site> {
        let mut sites = IdMap::filled(self.tree.decls.len(), Site::Local);
        self.tree.top_level.iter().for_each(|&id| sites[id] = Site::Global);
        // Parents come after their children.
        for (id, decl) in self.tree.decls.iter().rev() {
            let (members, site) = match &decl.kind {
                DeclKind::Buffer { members, .. } | DeclKind::Namespace(_, members) => (&members[..], Site::Global),
                DeclKind::Record(record) => (record.members.as_deref().unwrap_or_default(), Site::Field),
                DeclKind::Template(_, inner) => (std::slice::from_ref(inner), sites[id]),
                _ => continue,
            };
            members.iter().for_each(|&member| sites[member] = site);
        }
        sites
    }

    /// After a missing include, any word may be a macro.
    fn error(&mut self, rule: &'static Rule, at: Extent, message: String) {
        if !self.tokens.follows_gap(at.last) {
            self.diagnostics.push(self.tokens.error(rule, at, message));
        }
    }

    fn declaration(&mut self, decl: &Decl, site: Site) {
        match &decl.kind {
            DeclKind::Variables(ty, declarators) if !declarators.is_empty() => {
                let is_typedef = self.tree.types[*ty].modifiers.has(word::TYPEDEF);
                self.modifiers(*ty, if is_typedef { Site::Typedef } else { site });
                declarators.iter().for_each(|declarator| self.name(declarator.name));
            }
            DeclKind::Function(function) => self.function(function, site),
            DeclKind::Buffer { members, .. } => members.iter().for_each(|&member| self.buffer_member(member)),
            _ => {}
        }
    }

    fn buffer_member(&mut self, member: DeclId) {
        let DeclKind::Variables(ty, _) = self.tree.decls[member].kind else { return };
        let ty = &self.tree.types[ty];
        let is_enum =
            matches!(ty.base, TypeBase::Declared(id) if matches!(self.tree.decls[id].kind, DeclKind::Enum(_)));
        if is_enum || ty.modifiers.has(word::TYPEDEF) {
            self.error(&KEYWORD, ty.at, "a typedef or an enum must be declared outside the buffer".to_owned());
        }
    }

    fn function(&mut self, function: &Function, site: Site) {
        if !self.tree.types[function.result].modifiers.has(word::TYPEDEF) {
            self.modifiers(function.result, if site == Site::Field { Site::Method } else { Site::Function });
        }
        let mut names = FxHashSet::default();
        for parameter in &function.parameters {
            let name = parameter.declarator.name;
            self.modifiers(parameter.ty, Site::Parameter);
            self.name(name);
            if name.symbol != word::EMPTY && !names.insert(name.symbol) {
                let message = format!("two parameters are called `{}`", self.tokens.symbols.text(name.symbol));
                self.error(&REDECLARED, name.at(), message);
            }
        }
    }

    fn name(&mut self, name: Name) {
        let text = self.tokens.symbols.text(name.symbol);
        if is_reserved(text) {
            self.error(&KEYWORD, name.at(), format!("`{text}` is a keyword, and cannot be a name"));
        }
    }

    fn modifiers(&mut self, ty: TypeExprId, site: Site) {
        let (ty, symbols) = (&self.tree.types[ty], &self.tokens.symbols);
        if ty.modifiers == Modifiers::default() {
            return;
        }
        let first_of = |words: &[Symbol]| words.iter().copied().find(|&word| ty.modifiers.has(word));
        let misplaced = SITES.iter().filter(|(_, sites)| !sites.contains(&site)).find_map(|(words, _)| first_of(words));
        let constant_field =
            first_of(&[word::CONST]).filter(|_| site == Site::Field && !ty.modifiers.has(word::STATIC));
        let is_unsigned = |name: Name| self.tokens.list[name.token as usize].is_word(word::UNSIGNED);
        let lacks_type = matches!(ty.base, TypeBase::Named(path) if is_unsigned(self.tree.paths[path].last.name));
        let message = if let Some(word) = misplaced.or(constant_field) {
            format!("{} cannot be `{}`", site.noun(), symbols.text(word))
        } else if let Some((one, other)) =
            CONFLICTS.iter().find_map(|(left, right)| first_of(left).zip(first_of(right)))
        {
            format!("{} cannot be both `{}` and `{}`", site.noun(), symbols.text(one), symbols.text(other))
        } else if lacks_type {
            "`unsigned` needs a type after it, as in `unsigned int`".to_owned()
        } else {
            return;
        };
        self.error(&KEYWORD, ty.at, message);
    }
}
