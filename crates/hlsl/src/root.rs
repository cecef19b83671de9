//! Root signatures in attributes, macros and subobjects.

use std::ops::Range;

use dxlens_base::{Diagnostics, SourceMap, Span, limits};
use dxlens_reflect::root::{self, ParseOptions, Scope};
use dxlens_reflect::{NamedRootSignature, RootSignature};
use dxlens_spec::RootVersion;

use crate::Profile;
use crate::builtin::Object;
use crate::declare::{Entity, FunctionId, NOT_CONSTANT, Program, ScopeId};
use crate::literal;
use crate::syntax::{ExprId, ExprKind};
use crate::token::{Kind, Token, flag};

/// For all root signatures together, since a macro can repeat a long one any number of times.
pub const MAX_BYTES: usize = 16 << 20;

/// A root signature that has been parsed and checked.
pub struct Compiled {
    pub signature: RootSignature,
    pub has_errors: bool,
}

/// The text of a root signature, with the source of each byte.
#[derive(Default)]
struct Text {
    text: String,
    spans: Vec<Span>,
}

impl Text {
    fn push(&mut self, character: char, span: Span) {
        self.text.push(character);
        self.spans.resize(self.text.len(), span);
    }
}

/// Compiles string literals, or the expansion of a macro, which may also have bare words.
pub fn compile(
    program: &mut Program<'_>,
    sources: &SourceMap,
    tokens: &[Token],
    scope: Scope,
    place: Span,
) -> Compiled {
    let spend = |fuel: usize, &token: &Token| fuel.checked_sub(program.tokens.spelling(token).len());
    let left = tokens.iter().try_fold(program.root_signature_fuel, spend);
    program.root_signature_fuel = left.unwrap_or(0);
    if left.is_none() {
        program.refuse(limits::too_many(place, MAX_BYTES >> 20, "MiB of root signature strings"));
        return Compiled { signature: RootSignature::default(), has_errors: true };
    }
    let mut text = Text::default();
    for (index, &token) in tokens.iter().enumerate() {
        let (site, written) = (program.tokens.site(token), sources.text(token.span));
        if token.kind != Kind::String {
            let space =
                (token.has(flag::SPACE_BEFORE) && index > 0 && tokens[index - 1].kind != Kind::String).then_some(' ');
            space
                .into_iter()
                .chain(program.tokens.spelling(token).chars())
                .for_each(|character| text.push(character, site));
        } else if written.starts_with('"') {
            literal::for_each_character(written, &mut |character, offset| {
                let start = token.span.start as usize + offset;
                text.push(character, Span::new(start, start + character.len_utf8()));
            });
        } else {
            literal::for_each_character(program.tokens.spelling(token), &mut |character, _| text.push(character, site));
        }
    }
    let span_of = |range: Range<usize>| {
        let at = |index: usize| text.spans.get(index).or(text.spans.last()).map_or(place, |span| span.or(place));
        let (first, last) = (at(range.start), at(range.end.saturating_sub(1).max(range.start)));
        program.tokens.join(first, last)
    };
    let version = match program.options.profile {
        Some(Profile::RootSignature(version)) => version,
        _ => program.options.root_version.unwrap_or(RootVersion::V1_1),
    };
    let mut found = Diagnostics::default();
    let signature = root::parse(&text.text, ParseOptions { version, scope }, &span_of, &mut found);
    root::check(&signature, &mut found);
    let has_errors = found.has_errors();
    program.diagnostics.append(found);
    Compiled { signature, has_errors }
}

/// The root signature in a function's attribute.
pub fn of_function(program: &mut Program<'_>, sources: &SourceMap, id: FunctionId) -> Option<Compiled> {
    let argument = *program.tree.list(program.attribute(id, "RootSignature")?.arguments).first()?;
    of_expression(program, sources, program.functions[id].scope, argument, Scope::Global)
}

/// The `GlobalRootSignature` and `LocalRootSignature` subobjects.
pub fn subobjects(program: &mut Program<'_>, sources: &SourceMap) -> Vec<NamedRootSignature> {
    let ids = program.variables.ids();
    let subobject = |id| {
        let variable = &program.variables[id];
        let Object::RootSignature { is_local } = program.types.object(variable.ty)?.object else { return None };
        let (declarator, scope) = (variable.declarator, if is_local { Scope::Local } else { Scope::Global });
        let compiled = of_expression(program, sources, variable.scope, declarator.initializer?, scope)?;
        Some(NamedRootSignature {
            name: program.text(declarator.name.symbol).to_owned(),
            signature: compiled.signature,
        })
    };
    ids.filter_map(subobject).collect()
}

fn of_expression(
    program: &mut Program<'_>,
    sources: &SourceMap,
    names: ScopeId,
    mut expr: ExprId,
    scope: Scope,
) -> Option<Compiled> {
    let at = program.tree.exprs[expr].at;
    // Each step leads to an earlier expression, so this ends.
    let found = loop {
        let next = match program.tree.exprs[expr].kind {
            ExprKind::String => break Some(program.tree.exprs[expr].at),
            ExprKind::List(list) => program.tree.list(list).first().copied(),
            ExprKind::Name(name) => match program.scopes.find(names, name, true) {
                Some(Entity::Variable(id)) => program.variables[id].declarator.initializer,
                _ => None,
            },
            _ => None,
        };
        let Some(earlier) = next.filter(|&next| next < expr) else { break None };
        expr = earlier;
    };
    let Some(strings) = found else {
        if !program.tokens.follows_gap(at.first) {
            program.error(
                &NOT_CONSTANT,
                at,
                "expected a root signature in quotes, or a macro that gives one".to_owned(),
            );
        }
        return None;
    };
    let tokens = program.tokens.slice(strings);
    Some(compile(program, sources, tokens, scope, program.tokens.span(at)))
}
