//! The syntax tree. Nodes live in arenas, children before their parents, so no tree is dropped by recursion.

use std::ops::Range;

use dxlens_base::{Arena, define_id};

use crate::number::Number;
use crate::symbol::{Symbol, word};
use crate::token::{Extent, Kind};

define_id! {
    pub struct DeclId;
    pub struct StmtId;
    pub struct ExprId;
    pub struct PathId;
    pub struct TypeExprId;
}

#[derive(Debug, Default)]
pub struct Tree {
    pub top_level: Vec<DeclId>,
    pub decls: Arena<DeclId, Decl>,
    pub stmts: Arena<StmtId, Stmt>,
    pub exprs: Arena<ExprId, Expr>,
    pub paths: Arena<PathId, Path>,
    pub types: Arena<TypeExprId, TypeExpr>,
    /// What each [`ExprList`] points into.
    pub expr_lists: Vec<ExprId>,
}

impl Tree {
    /// The last name in what is called; empty if that is no name.
    pub fn callee_name(&self, callee: ExprId) -> Symbol {
        match self.exprs[callee].kind {
            ExprKind::Name(name) | ExprKind::Member(_, name, _) => name,
            ExprKind::Path(path) => self.paths[path].last.name.symbol,
            _ => word::EMPTY,
        }
    }

    pub fn list(&self, list: ExprList) -> &[ExprId] {
        &self.expr_lists[list.start as usize..list.end as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Name {
    /// Empty where the name is left out.
    pub symbol: Symbol,
    pub token: u32,
}

impl Name {
    pub const fn at(self) -> Extent {
        Extent::token(self.token)
    }
}

/// `::a::b<int>::c`.
#[derive(Debug)]
pub struct Path {
    pub is_global: bool,
    pub qualifiers: Vec<Segment>,
    pub last: Segment,
    pub at: Extent,
}

#[derive(Debug)]
pub struct Segment {
    pub name: Name,
    pub arguments: Option<Vec<TemplateArgument>>,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateArgument {
    /// Also a bare name that turns out to be a constant.
    Type(TypeExprId),
    Value(ExprId),
}

/// A set of the keywords that may come before or after a type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers(u128);

impl Modifiers {
    /// Reserved words that are always modifiers.
    pub const RESERVED: Modifiers = Modifiers::of(&[
        word::COLUMN_MAJOR,
        word::CONST,
        word::EXPORT,
        word::EXTERN,
        word::GROUPSHARED,
        word::IN,
        word::INLINE,
        word::INOUT,
        word::NOINTERPOLATION,
        word::OUT,
        word::ROW_MAJOR,
        word::STATIC,
        word::TYPEDEF,
        word::TYPENAME,
        word::UNIFORM,
        word::VOLATILE,
    ]);
    /// Words that are modifiers before a name, and names otherwise.
    pub const CONTEXTUAL: Modifiers = Modifiers::of(&[
        word::CENTER,
        word::CENTROID,
        word::CONSTEXPR,
        word::GLOBALLYCOHERENT,
        word::INDICES,
        word::LINE,
        word::LINEADJ,
        word::LINEAR,
        word::NOPERSPECTIVE,
        word::PAYLOAD,
        word::POINT,
        word::PRECISE,
        word::PRIMITIVES,
        word::REORDERCOHERENT,
        word::SAMPLE,
        word::SHARED,
        word::SNORM,
        word::TRIANGLE,
        word::TRIANGLEADJ,
        word::UNORM,
        word::UNSIGNED,
        word::VERTICES,
    ]);

    pub const fn of(words: &[Symbol]) -> Modifiers {
        match words {
            [] => Modifiers(0),
            [first, rest @ ..] => Modifiers(1 << first.index() | Modifiers::of(rest).0),
        }
    }

    pub const fn has(self, keyword: Symbol) -> bool {
        keyword.index() < 128 && self.0 >> keyword.index() & 1 != 0
    }

    pub fn insert(&mut self, keyword: Symbol) {
        self.0 |= Modifiers::of(&[keyword]).0;
    }

    /// Whether a parameter gives a value back.
    pub const fn is_output(self) -> bool {
        self.has(word::OUT) || self.has(word::INOUT)
    }

    pub const fn is_input(self) -> bool {
        !self.has(word::OUT) || self.has(word::IN) || self.has(word::INOUT)
    }
}

/// Array sizes, outermost first; `None` for `[]`.
pub type Dimensions = Vec<Option<ExprId>>;

#[derive(Debug)]
pub struct TypeExpr {
    pub modifiers: Modifiers,
    pub base: TypeBase,
    /// Those of a type that has no declarator, as in a cast.
    pub dimensions: Dimensions,
    pub at: Extent,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeBase {
    Named(PathId),
    /// A struct or enum that is declared in place.
    Declared(DeclId),
    /// The type of an expression.
    Of(ExprId),
}

#[derive(Debug)]
pub struct Attribute {
    pub name: Name,
    pub arguments: ExprList,
}

/// What follows a colon after a declarator.
#[derive(Clone, Copy, Debug)]
pub enum Annotation {
    Semantic(Name),
    Register(Register),
    PackOffset { bytes: u64, at: Extent },
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Register {
    /// The stage or profile to which it is limited.
    pub profile: Option<Symbol>,
    /// The letter, in lower case, and the number.
    pub slot: Option<(char, u32)>,
    /// The `2` of `t0[2]`.
    pub offset: Option<ExprId>,
    pub space: Option<u32>,
    pub at: Extent,
}

#[derive(Debug, Default)]
pub struct Declarator {
    pub name: Name,
    /// The whole path, if the name is qualified or has template arguments.
    pub path: Option<PathId>,
    pub dimensions: Dimensions,
    pub annotations: Vec<Annotation>,
    pub bit_width: Option<ExprId>,
    /// Also a parameter's default.
    pub initializer: Option<ExprId>,
}

impl Declarator {
    pub fn semantic(&self) -> Option<Name> {
        self.annotations.iter().find_map(|annotation| match annotation {
            Annotation::Semantic(name) => Some(*name),
            _ => None,
        })
    }
}

#[derive(Debug)]
pub struct Decl {
    pub kind: DeclKind,
    pub attributes: Vec<Attribute>,
    pub at: Extent,
}

#[derive(Debug)]
pub enum DeclKind {
    /// Variables, fields or typedefs; none at all in `struct S {};`.
    Variables(TypeExprId, Vec<Declarator>),
    Function(Box<Function>),
    Record(Record),
    Enum(Enum),
    /// `cbuffer` or `tbuffer`.
    Buffer {
        is_texture: bool,
        declarator: Box<Declarator>,
        members: Vec<DeclId>,
    },
    Namespace(Name, Vec<DeclId>),
    Using {
        is_namespace: bool,
        path: PathId,
    },
    Template(Vec<TemplateParameter>, DeclId),
    StaticAssert(ExprId),
    /// Text that could not be read.
    Error,
}

#[derive(Debug)]
pub struct Function {
    pub result: TypeExprId,
    /// An operator's name is `operator`.
    pub declarator: Declarator,
    /// The first token after `operator`.
    pub operator: Option<Kind>,
    pub parameters: Vec<Parameter>,
    pub body: Option<StmtId>,
    /// The indices of all expressions within it.
    pub expressions: Range<usize>,
    /// Whether some of it could not be read.
    pub is_damaged: bool,
}

#[derive(Debug)]
pub struct Parameter {
    pub ty: TypeExprId,
    pub declarator: Declarator,
}

/// A struct, class or interface.
#[derive(Debug)]
pub struct Record {
    pub is_interface: bool,
    /// It has template arguments in a specialisation.
    pub name: Option<PathId>,
    pub bases: Vec<PathId>,
    /// `None` in a forward declaration.
    pub members: Option<Vec<DeclId>>,
}

#[derive(Debug)]
pub struct Enum {
    pub name: Name,
    pub is_scoped: bool,
    pub underlying: Option<TypeExprId>,
    pub enumerators: Vec<(Name, Option<ExprId>)>,
}

#[derive(Debug)]
pub struct TemplateParameter {
    pub name: Name,
    /// The type of a value parameter.
    pub ty: Option<TypeExprId>,
    pub default: Option<TemplateArgument>,
}

#[derive(Debug)]
pub enum Stmt {
    Block(Vec<StmtId>),
    Decl(DeclId),
    Expr(ExprId),
    /// `if`, with each `else if` as a further arm.
    If {
        arms: Vec<(Condition, StmtId)>,
        otherwise: Option<StmtId>,
    },
    Loop(Box<Loop>),
    Switch(Condition, StmtId),
    /// `case` with its value, or `default`.
    Label(Option<ExprId>),
    Break,
    Continue,
    Discard,
    Return(Option<ExprId>),
    Empty,
}

#[derive(Clone, Copy, Debug)]
pub struct Condition {
    /// The variable of `if (bool b = f())`, which `value` then names.
    pub declaration: Option<DeclId>,
    pub value: ExprId,
}

/// `for`, `while` or `do`.
#[derive(Debug)]
pub struct Loop {
    pub start: Option<StmtId>,
    pub condition: Option<Condition>,
    pub step: Option<ExprId>,
    pub body: StmtId,
    pub tests_first: bool,
    /// The indices of the expressions that are repeated.
    pub expressions: Range<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ExprList {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub at: Extent,
}

/// Chains of operators make deep trees: walk their spines in a loop.
#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Number(Number),
    /// Adjacent string literals: every token of the extent.
    String,
    Name(Symbol),
    /// A name that is qualified or has template arguments.
    Path(PathId),
    This,
    Unary(Kind, ExprId),
    /// `++` or `--`.
    Step {
        operator: Kind,
        is_prefix: bool,
        target: ExprId,
    },
    /// Also the comma operator.
    Binary(Kind, ExprId, ExprId),
    /// With the operator of a compound assignment.
    Assign(Option<Kind>, ExprId, ExprId),
    Conditional(ExprId, ExprId, ExprId),
    /// Also a constructor such as `float2(1, 2)`.
    Call(ExprId, ExprList),
    /// With the member's path if it is qualified or has template arguments.
    Member(ExprId, Symbol, Option<PathId>),
    Index(ExprId, ExprId),
    Cast(TypeExprId, ExprId),
    SizeOf(TemplateArgument),
    /// `{ a, b }`.
    List(ExprList),
}
