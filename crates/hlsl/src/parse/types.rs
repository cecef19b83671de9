//! Types, paths, and the structs and enums that types can declare.

use super::declaration::Context;
use super::{Nesting, Parsed, Parser};
use crate::symbol::word;
use crate::syntax::{
    Attribute, Decl, DeclId, DeclKind, Dimensions, Enum, Modifiers, Name, Path, PathId, Record, Segment,
    TemplateArgument, TypeBase, TypeExpr, TypeExprId,
};
use crate::token::{Extent, Kind};

impl Parser<'_> {
    /// A type with its modifiers, as it starts a declaration. Attributes among them go to `attributes`.
    pub(super) fn type_specifier(&mut self, attributes: &mut Vec<Attribute>) -> Parsed<TypeExprId> {
        let first = self.position;
        let mut modifiers = Modifiers::default();
        loop {
            self.attributes(attributes)?;
            if !self.is_modifier_at(self.position) && self.word() != word::UNSIGNED {
                break;
            }
            modifiers.insert(self.word());
            self.bump();
        }
        let base = match self.word() {
            word::STRUCT | word::CLASS | word::INTERFACE => self.nested(Nesting::Declarations, Self::record)?,
            word::ENUM => self.nested(Nesting::Declarations, Self::enumeration)?,
            word::DECLTYPE | word::PLAIN_DECLTYPE if self.peek(1) == Kind::OpenParen => {
                self.bump();
                TypeBase::Of(self.parenthesized()?)
            }
            _ if modifiers.has(word::UNSIGNED) && !self.is_type_at(self.position) => {
                TypeBase::Named(self.simple_path(Name { symbol: word::INT, token: self.position - 1 }))
            }
            _ if self.is_name_at(self.position) || self.kind == Kind::Scope => TypeBase::Named(self.path(true)?),
            _ => return Err(self.expected("a type")),
        };
        while self.is_modifier_at(self.position) {
            modifiers.insert(self.word());
            self.bump();
        }
        self.skip_foreign_attributes()?;
        Ok(self.tree.types.push(TypeExpr { modifiers, base, dimensions: Vec::new(), at: self.since(first) }))
    }

    /// A type that no declarator follows.
    pub(super) fn abstract_type(&mut self) -> Parsed<TypeExprId> {
        let id = self.type_specifier(&mut Vec::new())?;
        self.tree.types[id].dimensions = self.dimensions()?;
        Ok(id)
    }

    pub(super) fn dimensions(&mut self) -> Parsed<Dimensions> {
        let mut dimensions = Vec::new();
        while self.kind == Kind::OpenBracket && !self.starts_foreign_attribute(self.position) {
            self.bump();
            dimensions.push(if self.eat(Kind::CloseBracket) { None } else { Some(self.enclosed(Kind::CloseBracket)?) });
        }
        Ok(dimensions)
    }

    pub(super) fn simple_path(&mut self, name: Name) -> PathId {
        self.count_naming();
        let last = Segment { name, arguments: None };
        self.tree.paths.push(Path { is_global: false, qualifiers: Vec::new(), last, at: name.at() })
    }

    /// Where `is_type`, every `<` opens template arguments.
    pub(super) fn path(&mut self, is_type: bool) -> Parsed<PathId> {
        let first = self.position;
        let is_global = self.eat(Kind::Scope);
        let mut qualifiers = Vec::new();
        loop {
            self.eat_word(word::TEMPLATE);
            let name = if self.word() == word::OPERATOR { self.operator_name()? } else { self.name()? };
            let has_arguments = self.kind == Kind::Less && (is_type || self.starts_template_arguments());
            let arguments =
                if has_arguments { Some(self.nested(Nesting::Expressions, Self::template_arguments)?) } else { None };
            self.count_naming();
            let last = Segment { name, arguments };
            if !self.eat(Kind::Scope) {
                return Ok(self.tree.paths.push(Path { is_global, qualifiers, last, at: self.since(first) }));
            }
            qualifiers.push(last);
        }
    }

    /// Takes `operator` and the operator or type after it.
    fn operator_name(&mut self) -> Parsed<Name> {
        let name = Name { symbol: word::OPERATOR, token: self.position };
        self.bump();
        match self.kind {
            Kind::OpenParen | Kind::OpenBracket => self.skip_brackets()?,
            Kind::Name => drop(self.nested(Nesting::Expressions, |this| this.type_specifier(&mut Vec::new()))?),
            _ => self.bump(),
        }
        Ok(name)
    }

    fn template_arguments(&mut self) -> Parsed<Vec<TemplateArgument>> {
        self.bump();
        let mut arguments = Vec::new();
        while !matches!(self.kind, Kind::Greater | Kind::ShiftRight) {
            arguments.push(self.template_argument()?);
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.close_angles()?;
        Ok(arguments)
    }

    pub(super) fn template_argument(&mut self) -> Parsed<TemplateArgument> {
        if self.starts_type_argument() {
            return Ok(TemplateArgument::Type(self.abstract_type()?));
        }
        let outer = std::mem::replace(&mut self.in_angles, true);
        let value = self.assignment();
        self.in_angles = outer;
        Ok(TemplateArgument::Value(value?))
    }

    pub(super) fn close_angles(&mut self) -> Parsed<()> {
        match self.kind {
            Kind::ShiftRight => self.kind = Kind::Greater,
            Kind::GreaterEqual => self.kind = Kind::Assign,
            _ => return self.expect(Kind::Greater),
        }
        Ok(())
    }

    fn record(&mut self) -> Parsed<TypeBase> {
        let (first, is_interface) = (self.position, self.word() == word::INTERFACE);
        self.bump();
        let mut attributes = Vec::new();
        self.attributes(&mut attributes)?;
        let name = if self.kind == Kind::OpenBrace || self.kind == Kind::Colon { None } else { Some(self.path(true)?) };
        if let Some(name) = name {
            self.names.declare_type(self.tree.paths[name].last.name.symbol);
            if !matches!(self.kind, Kind::OpenBrace | Kind::Colon | Kind::Semicolon) {
                return Ok(TypeBase::Named(name));
            }
        }
        let mut bases = Vec::new();
        while self.eat(if bases.is_empty() { Kind::Colon } else { Kind::Comma }) {
            bases.push(self.path(true)?);
        }
        let members = if self.kind == Kind::Semicolon { None } else { Some(self.members(Context::Record)?) };
        let kind = DeclKind::Record(Record { is_interface, name, bases, members });
        Ok(TypeBase::Declared(self.add_decl(kind, attributes, self.since(first))))
    }

    fn enumeration(&mut self) -> Parsed<TypeBase> {
        let first = self.position;
        self.bump();
        let is_scoped = self.eat_word(word::CLASS) || self.eat_word(word::STRUCT);
        self.skip_foreign_attributes()?;
        if self.is_name_at(self.position) && matches!(self.peek(1), Kind::Name | Kind::Scope | Kind::CloseParen) {
            return Ok(TypeBase::Named(self.path(true)?));
        }
        let name = self.optional_name()?;
        self.names.declare_type(name.symbol);
        let underlying = if self.eat(Kind::Colon) { Some(self.type_specifier(&mut Vec::new())?) } else { None };
        let mut enumerators = Vec::new();
        if self.kind != Kind::Semicolon {
            self.expect(Kind::OpenBrace)?;
            while self.kind != Kind::CloseBrace {
                let enumerator = self.name()?;
                self.count_declaration();
                enumerators.push((enumerator, if self.eat(Kind::Assign) { Some(self.assignment()?) } else { None }));
                if !self.eat(Kind::Comma) {
                    break;
                }
            }
            self.expect(Kind::CloseBrace)?;
        }
        let kind = DeclKind::Enum(Enum { name, is_scoped, underlying, enumerators });
        Ok(TypeBase::Declared(self.add_decl(kind, Vec::new(), self.since(first))))
    }

    pub(super) fn add_decl(&mut self, kind: DeclKind, mut attributes: Vec<Attribute>, at: Extent) -> DeclId {
        // Each variable was counted with its declarator.
        if !matches!(&kind, DeclKind::Variables(_, declarators) if !declarators.is_empty()) {
            self.count_declaration();
        }
        attributes.shrink_to_fit();
        self.tree.decls.push(Decl { kind, attributes, at })
    }
}
