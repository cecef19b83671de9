//! Which names each function mentions: a coarse answer for code that cannot be followed.

use crate::declare::Program;
use crate::symbol::{Symbol, word};
use crate::syntax::{DeclKind, ExprKind, Tree};
use crate::token::{Extent, Kind};

const IS_FUNCTION: u8 = 1;
const HAS_OUTPUTS: u8 = 2;
const IS_CALLED: u8 = 4;

/// Facts about names, whatever their scope.
pub struct Mentions {
    /// By symbol.
    facts: Vec<u8>,
    /// The text of each function and initialised variable, sorted by name.
    definitions: Vec<(Symbol, Extent)>,
}

impl Mentions {
    pub fn new(program: &Program<'_>) -> Mentions {
        let tree: &Tree = program.tree;
        let mut facts = vec![0; program.tokens.symbols.len()];
        let mut definitions = Vec::new();
        for decl in tree.decls.values() {
            if let DeclKind::Function(function) = &decl.kind {
                let name = function.declarator.name.symbol;
                let has_outputs =
                    function.parameters.iter().any(|parameter| program.modifiers(parameter.ty).is_output());
                facts[name.index()] |= IS_FUNCTION | if has_outputs { HAS_OUTPUTS } else { 0 };
                definitions.push((name, decl.at));
            }
        }
        for declarator in program.variables.values().iter().map(|variable| variable.declarator) {
            definitions.extend(declarator.initializer.map(|value| (declarator.name.symbol, tree.exprs[value].at)));
        }
        for expr in tree.exprs.values() {
            if let ExprKind::Call(callee, _) = expr.kind {
                facts[tree.callee_name(callee).index()] |= IS_CALLED;
            }
        }
        definitions.sort_unstable_by_key(|definition| definition.0.index());
        Mentions { facts, definitions }
    }

    pub fn is_function(&self, name: Symbol) -> bool {
        self.facts[name.index()] & IS_FUNCTION != 0
    }

    /// Whether some function of this name has an `out` parameter.
    pub fn has_outputs(&self, name: Symbol) -> bool {
        self.facts[name.index()] & HAS_OUTPUTS != 0
    }

    pub fn is_called(&self, name: Symbol) -> bool {
        self.facts[name.index()] & IS_CALLED != 0
    }

    /// By symbol, whether a name is mentioned, directly or not, by the functions named in `pending`.
    pub fn reach(&self, program: &Program<'_>, mut pending: Vec<Symbol>) -> Vec<bool> {
        let mut reached = vec![false; self.facts.len()];
        // Any operator in them may be an overloaded one.
        pending.extend((!pending.is_empty()).then_some(word::OPERATOR));
        while let Some(name) = pending.pop() {
            if std::mem::replace(&mut reached[name.index()], true) {
                continue;
            }
            let first = self.definitions.partition_point(|definition| definition.0.index() < name.index());
            for (_, at) in self.definitions[first..].iter().take_while(|definition| definition.0 == name) {
                let tokens = program.tokens.slice(*at);
                pending.extend(tokens.iter().filter(|token| token.kind == Kind::Name).map(|token| token.symbol));
            }
        }
        reached
    }
}
