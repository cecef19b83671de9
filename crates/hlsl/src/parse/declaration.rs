//! Declarations, at file level and within namespaces, buffers, structs and functions.

use super::{Nesting, Parsed, Parser};
use crate::symbol::{Symbol, word};
use crate::syntax::{
    Attribute, DeclId, DeclKind, Declarator, Function, Parameter, TemplateParameter, TypeBase, TypeExprId,
};
use crate::token::Kind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    File,
    Record,
    Function,
}

impl Parser<'_> {
    pub(super) fn translation_unit(&mut self) -> Vec<DeclId> {
        let mut decls = self.declarations(Context::File);
        while self.kind != Kind::End {
            self.expected("a declaration");
            self.bump();
            decls.extend(self.declarations(Context::File));
        }
        decls
    }

    fn declarations(&mut self, context: Context) -> Vec<DeclId> {
        let mut decls = Vec::new();
        while !matches!(self.kind, Kind::CloseBrace | Kind::End) {
            if context == Context::Record && matches!(self.word(), word::CBUFFER | word::TBUFFER | word::NAMESPACE) {
                break;
            }
            let first = self.position;
            if self.eat(Kind::Semicolon) || self.skip_technique() {
                continue;
            }
            decls.push(self.declaration(context).unwrap_or_else(|_| {
                self.recover(first);
                self.add_decl(DeclKind::Error, Vec::new(), self.since(first))
            }));
        }
        decls
    }

    /// Declarations in braces. Without the closing brace, those that were read are kept.
    pub(super) fn members(&mut self, context: Context) -> Parsed<Vec<DeclId>> {
        self.expect(Kind::OpenBrace)?;
        let members = self.declarations(context);
        if !self.eat(Kind::CloseBrace) {
            self.expected("`}`");
        }
        Ok(members)
    }

    /// Passes over a technique of the effects framework, as DXC does.
    fn skip_technique(&mut self) -> bool {
        let text = self.tokens.symbols.text(self.word());
        let is_technique =
            self.word() == word::TECHNIQUE || matches!(text, "Technique" | "technique10" | "technique11");
        if !is_technique || self.is_type_at(self.position) {
            return false;
        }
        while !matches!(self.kind, Kind::OpenBrace | Kind::End) {
            self.bump();
        }
        if self.kind == Kind::End || self.skip_brackets().is_err() {
            self.expected("the technique's passes in braces");
            self.seek(u32::MAX);
        }
        true
    }

    pub(super) fn declaration(&mut self, context: Context) -> Parsed<DeclId> {
        let first = self.position;
        let mut attributes = Vec::new();
        self.attributes(&mut attributes)?;
        let words = (self.word(), self.word_at(self.position + 1));
        if matches!(words, (word::INLINE, word::NAMESPACE) | (word::SHARED, word::CBUFFER | word::TBUFFER)) {
            self.bump();
        }
        let kind = match self.word() {
            word::CBUFFER | word::TBUFFER => self.nested(Nesting::Declarations, Self::buffer)?,
            word::NAMESPACE => self.nested(Nesting::Declarations, Self::namespace)?,
            word::TEMPLATE => self.nested(Nesting::Declarations, |this| this.template(context))?,
            word::USING => self.using()?,
            word::STATIC_ASSERT | word::PLAIN_STATIC_ASSERT if self.peek(1) == Kind::OpenParen => {
                self.static_assert()?
            }
            _ => self.variables_or_function(context, &mut attributes)?,
        };
        Ok(self.add_decl(kind, attributes, self.since(first)))
    }

    fn buffer(&mut self) -> Parsed<DeclKind> {
        let is_texture = self.word() == word::TBUFFER;
        self.bump();
        let mut declarator = Declarator { name: self.name()?, ..Declarator::default() };
        self.annotations(&mut declarator, Context::File)?;
        Ok(DeclKind::Buffer { is_texture, declarator: Box::new(declarator), members: self.members(Context::File)? })
    }

    /// Starts at `namespace`, or at the `::` of `namespace a::b`.
    fn namespace(&mut self) -> Parsed<DeclKind> {
        self.bump();
        let name = self.optional_name()?;
        if self.kind != Kind::Scope {
            return Ok(DeclKind::Namespace(name, self.members(Context::File)?));
        }
        let inner = self.nested(Nesting::Declarations, Self::namespace)?;
        Ok(DeclKind::Namespace(name, vec![self.add_decl(inner, Vec::new(), self.since(name.token))]))
    }

    fn using(&mut self) -> Parsed<DeclKind> {
        self.bump();
        let kind = if self.peek(1) == Kind::Assign {
            let name = self.name()?;
            self.bump();
            let ty = self.abstract_type()?;
            self.tree.types[ty].modifiers.insert(word::TYPEDEF);
            self.names.declare_type(name.symbol);
            self.count_declaration();
            DeclKind::Variables(ty, vec![Declarator { name, ..Declarator::default() }])
        } else {
            let is_namespace = self.eat_word(word::NAMESPACE);
            self.eat_word(word::TYPENAME);
            DeclKind::Using { is_namespace, path: self.path(true)? }
        };
        self.semicolon()?;
        Ok(kind)
    }

    fn static_assert(&mut self) -> Parsed<DeclKind> {
        self.seek(self.position + 2);
        let condition = self.assignment()?;
        if self.eat(Kind::Comma) {
            self.assignment()?;
        }
        self.expect(Kind::CloseParen)?;
        self.semicolon()?;
        Ok(DeclKind::StaticAssert(condition))
    }

    fn template(&mut self, context: Context) -> Parsed<DeclKind> {
        self.bump();
        let scope = self.names.scope();
        // `template struct S<int>;` asks for an instance, and has no parameters.
        let parameters = if self.kind == Kind::Less { self.template_parameters()? } else { Vec::new() };
        if matches!(self.word(), word::STRUCT | word::CLASS) {
            self.names.declare_template(self.word_at(self.position + 1));
        }
        let inner = self.declaration(context);
        self.names.leave(scope);
        let inner = inner?;
        self.names.declare_template(self.declared_symbol(inner));
        Ok(DeclKind::Template(parameters, inner))
    }

    fn declared_symbol(&self, decl: DeclId) -> Symbol {
        match &self.tree.decls[decl].kind {
            DeclKind::Function(function) => function.declarator.name.symbol,
            DeclKind::Variables(_, declarators) => declarators.first().map_or(word::EMPTY, |first| first.name.symbol),
            _ => word::EMPTY,
        }
    }

    fn template_parameters(&mut self) -> Parsed<Vec<TemplateParameter>> {
        self.expect(Kind::Less)?;
        let mut parameters = Vec::new();
        while self.kind != Kind::Greater {
            let is_template = self.eat_word(word::TEMPLATE);
            if is_template {
                self.nested(Nesting::Declarations, Self::template_parameters)?;
            }
            let is_type = matches!(self.word(), word::TYPENAME | word::CLASS)
                && !matches!(self.peek(2), Kind::Scope | Kind::Less);
            let ty = if is_type && self.eat(Kind::Name) { None } else { Some(self.type_specifier(&mut Vec::new())?) };
            let name = self.optional_name()?;
            match ty {
                Some(_) => self.names.declare_variable(name.symbol),
                None if is_template => self.names.declare_template(name.symbol),
                None => self.names.declare_type(name.symbol),
            }
            let default = if self.eat(Kind::Assign) { Some(self.template_argument()?) } else { None };
            parameters.push(TemplateParameter { name, ty, default });
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.close_angles()?;
        Ok(parameters)
    }

    fn variables_or_function(&mut self, context: Context, attributes: &mut Vec<Attribute>) -> Parsed<DeclKind> {
        let is_conversion = self.word() == word::OPERATOR;
        let start = self.position;
        self.seek(start + u32::from(is_conversion));
        let ty = self.type_specifier(attributes)?;
        if is_conversion {
            self.seek(start);
        }
        if self.lacks_declarators(ty) {
            self.semicolon()?;
            return Ok(DeclKind::Variables(ty, Vec::new()));
        }
        let mut declarators = Vec::with_capacity(1);
        loop {
            let is_padding = context == Context::Record && self.kind == Kind::Colon;
            let mut declarator = if is_padding {
                Declarator { name: self.optional_name()?, ..Declarator::default() }
            } else {
                self.declared_name()?
            };
            if self.kind == Kind::OpenParen && declarators.is_empty() && !self.starts_direct_initializer(context) {
                return self.function(ty, declarator);
            }
            if self.kind == Kind::OpenParen {
                declarator.initializer = Some(self.parenthesized()?);
            }
            self.declare(ty, &declarator, context);
            self.declarator_tail(&mut declarator, context)?;
            declarators.push(declarator);
            if !self.eat(Kind::Comma) {
                self.semicolon()?;
                return Ok(DeclKind::Variables(ty, declarators));
            }
        }
    }

    /// Whether the parenthesis here holds a value, as in `float x(1)`, and not parameters.
    fn starts_direct_initializer(&self, context: Context) -> bool {
        let next = self.position + 1;
        let is_parameter = self.peek(1) == Kind::CloseParen || self.is_type_at(next) || self.is_type_keyword_at(next);
        self.peek(1) == Kind::Number || context == Context::Function && !is_parameter
    }

    /// Also true where the `;` after a struct is missing, and the next declaration follows.
    fn lacks_declarators(&self, ty: TypeExprId) -> bool {
        let is_declared = matches!(self.tree.types[ty].base, TypeBase::Declared(_));
        let has_name = self.is_name_at(self.position) && self.peek(1) != Kind::Name;
        self.kind == Kind::Semicolon || is_declared && !has_name && self.word() != word::OPERATOR
    }

    pub(super) fn declare(&mut self, ty: TypeExprId, declarator: &Declarator, context: Context) {
        if self.tree.types[ty].modifiers.has(word::TYPEDEF) {
            self.names.declare_type(declarator.name.symbol);
        } else if context == Context::Function {
            self.names.declare_variable(declarator.name.symbol);
        }
    }

    fn function(&mut self, result: TypeExprId, declarator: Declarator) -> Parsed<DeclKind> {
        let scope = self.names.scope();
        let operator = (declarator.name.symbol == word::OPERATOR).then(|| self.token(declarator.name.token + 1).kind);
        let (first_expression, errors_before) = (self.tree.exprs.len(), self.last_error);
        let parameters = Vec::new();
        let mut function =
            Function { result, declarator, operator, parameters, body: None, expressions: 0..0, is_damaged: false };
        let outcome = self.function_tail(&mut function);
        self.names.leave(scope);
        outcome?;
        function.expressions = first_expression..self.tree.exprs.len();
        function.is_damaged = self.last_error != errors_before;
        Ok(DeclKind::Function(Box::new(function)))
    }

    fn function_tail(&mut self, function: &mut Function) -> Parsed<()> {
        self.bump();
        if self.peek(1) == Kind::CloseParen && self.tokens.symbols.text(self.word()) == "void" {
            self.bump();
        }
        while self.kind != Kind::CloseParen || !function.parameters.is_empty() {
            let ty = self.type_specifier(&mut Vec::new())?;
            let mut declarator = Declarator { name: self.optional_name()?, ..Declarator::default() };
            self.declarator_tail(&mut declarator, Context::Function)?;
            function.parameters.push(Parameter { ty, declarator });
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::CloseParen)?;
        function.parameters.shrink_to_fit();
        function
            .parameters
            .iter()
            .for_each(|parameter| self.declare(parameter.ty, &parameter.declarator, Context::Function));
        self.eat_word(word::CONST);
        // A function that returns an array has the sizes after its parameters.
        function.declarator.dimensions = self.dimensions()?;
        self.annotations(&mut function.declarator, Context::Function)?;
        if self.kind != Kind::OpenBrace {
            return self.semicolon();
        }
        function.body = Some(self.nested(Nesting::Statements, Self::block)?);
        Ok(())
    }
}
