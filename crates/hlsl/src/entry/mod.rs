//! Entry points: finding them, and what their attributes and parameters say.

mod attributes;
mod detect;
mod flatten;
mod signature;
mod system_value;

use dxlens_base::Rule;
use dxlens_reflect::Entry;
use dxlens_spec::{ShaderKind, Version};

pub use detect::{declared_stage, find_entry_points, likely_stage};

use crate::declare::{Entity, Function, FunctionId, Program, Scopes};
use crate::syntax::{Attribute, ExprId, ExprKind};

dxlens_base::rules! {
    NO_ENTRY = "Hlsl.EntryPoint",
    "The entry point or patch constant function is missing, or has overloads.",
    "The compiler needs exactly one function of that name, with a body.",
    "Name the function with -E, which defaults to `main`.";
    ATTRIBUTE = "Hlsl.EntryAttribute",
    "An entry point lacks an attribute that its stage needs, or has one with a bad value.",
    "Attributes give the pipeline its thread counts, topologies and limits.",
    "Add or correct the attribute that the message names.";
    PARAMETER = "Hlsl.EntryParameter",
    "A parameter or result of an entry point does not fit its stage.",
    "Each stage takes and gives only certain kinds of value.",
    "Check the parameter's type and its `in`, `out` or primitive keyword, and the profile.";
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [RULES, signature::RULES, system_value::RULES].into_iter().flatten().copied()
}

/// An entry point with what its stage adds to it.
pub struct Described {
    pub entry: Entry,
    pub patch_function: Option<FunctionId>,
}

pub fn describe(program: &mut Program<'_>, id: FunctionId, stage: ShaderKind, model: Version) -> Described {
    let name = program.functions[id].syntax.declarator.name;
    let mut entry =
        Entry { name: program.text(name.symbol).to_owned(), span: program.span_of(name), stage, ..Entry::default() };
    let patch_function = attributes::read(program, id, &mut entry);
    signature::build(program, id, patch_function, &mut entry, model);
    Described { entry, patch_function }
}

impl<'a> Program<'a> {
    /// The functions with a body that a name at file level stands for.
    pub fn definitions_named(&self, name: &str) -> Vec<FunctionId> {
        let entity = self.tokens.symbols.find(name).and_then(|symbol| self.scopes.find(Scopes::GLOBAL, symbol, true));
        let Some(Entity::Functions(overloads)) = entity else { return Vec::new() };
        let is_defined =
            |&id: &FunctionId| self.functions[id].syntax.body.is_some() && self.functions[id].template.is_none();
        self.overloads[overloads].iter().copied().filter(is_defined).collect()
    }

    /// An attribute of a function or of its prototype. Letter case does not matter, and the last one wins.
    pub fn attribute(&self, id: FunctionId, name: &str) -> Option<&'a Attribute> {
        let own = |function: &Function<'a>| {
            function
                .decl
                .attributes
                .iter()
                .rfind(|attribute| self.text(attribute.name.symbol).eq_ignore_ascii_case(name))
        };
        let function = &self.functions[id];
        own(function).or_else(|| {
            let Entity::Functions(overloads) =
                self.scopes.own(function.scope, function.syntax.declarator.name.symbol, true)?
            else {
                return None;
            };
            let first = &self.functions[self.overloads[overloads][0]];
            own(first).filter(|_| first.syntax.body.is_none())
        })
    }

    pub fn string(&self, expr: ExprId) -> Option<String> {
        let expr = self.tree.exprs[expr];
        let tokens = self.tokens.slice(expr.at);
        matches!(expr.kind, ExprKind::String)
            .then(|| tokens.iter().map(|&token| crate::literal::string_value(self.tokens.spelling(token))).collect())
    }

    /// The string that is an attribute's first argument.
    pub fn string_attribute(&self, id: FunctionId, name: &str) -> Option<String> {
        self.string(*self.tree.list(self.attribute(id, name)?.arguments).first()?)
    }
}
