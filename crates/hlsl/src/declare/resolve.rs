//! From a type as it is written to the type that it means.

use dxlens_base::limits;
use dxlens_spec::{ResourceClass, ResourceKind};

use super::{
    Argument, Entity, INVALID_TYPE, Length, NEEDS_FLAG, Numeric, ObjectType, Program, ScopeId, Ty, TypeId, Types,
};
use crate::builtin::{self, Builtin, Object, Primitive, Shape};
use crate::symbol::{Symbol, word};
use crate::syntax::{DeclKind, Declarator, ExprId, ExprKind, Name, PathId, Segment, TypeBase, TypeExpr, TypeExprId};
use crate::token::{Extent, flag};

/// The longest vector, from shader model 6.9 on.
const MAX_VECTOR_LENGTH: u32 = 1024;

impl Program<'_> {
    /// Also declares a struct or enum that the type defines.
    pub fn resolve_type(&mut self, scope: ScopeId, id: TypeExprId) -> TypeId {
        let written = &self.tree.types[id];
        let base = self.deeper(written.at, |this| match written.base {
            TypeBase::Named(path) => this.named_type(scope, path),
            TypeBase::Declared(decl) => match &this.tree.decls[decl].kind {
                DeclKind::Record(record) => this.declare_record(scope, record, this.tree.decls[decl].at),
                DeclKind::Enum(enumeration) => this.declare_enum(scope, enumeration),
                _ => Types::UNKNOWN,
            },
            TypeBase::Of(expr) => this.type_of(scope, expr),
        });
        let modified = self.modified(base.unwrap_or(Types::UNKNOWN), written);
        self.with_dimensions(scope, modified, &written.dimensions, written.at)
    }

    /// The type of one declarator in a declaration whose type is `base`.
    pub fn declared_type(&mut self, scope: ScopeId, base: TypeId, declarator: &Declarator) -> TypeId {
        self.with_dimensions(scope, base, &declarator.dimensions, declarator.name.at())
    }

    /// The type of an expression, as far as declarations alone tell it.
    pub(super) fn type_of(&mut self, scope: ScopeId, expr: ExprId) -> TypeId {
        let entity = match self.tree.exprs[expr].kind {
            ExprKind::Name(name) => self.scopes.find(scope, name, true),
            ExprKind::Path(path) => self.find_path(scope, &self.tree.paths[path], true),
            ExprKind::Cast(ty, _) => return self.resolve_type(scope, ty),
            _ => None,
        };
        match entity {
            Some(Entity::Variable(variable)) => self.variables[variable].ty,
            Some(Entity::Field(record, index)) => self.records[record].fields[index as usize].ty,
            _ => Types::UNKNOWN,
        }
    }

    pub fn named_type(&mut self, scope: ScopeId, path: PathId) -> TypeId {
        let path = &self.tree.paths[path];
        let found = match self.find_path(scope, path, false) {
            Some(entity) => self.entity_type(scope, entity, &path.last),
            None => self.builtin_type(scope, &path.last),
        };
        found.unwrap_or_else(|| {
            // The `vk` namespace exists only for another target.
            if path.qualifiers.first().is_none_or(|first| self.text(first.name.symbol) != "vk") {
                self.undeclared("type", path.last.name);
            }
            self.types.intern(Ty::Unknown(path.last.name.symbol))
        })
    }

    /// The type that an entity is, or makes from a segment's template arguments.
    pub fn entity_type(&mut self, scope: ScopeId, entity: Entity, segment: &Segment) -> Option<TypeId> {
        match entity {
            Entity::Type(ty) => match (self.types[ty], &segment.arguments) {
                // Within a template, its own name means the instance unless arguments follow.
                (Ty::Record(record), Some(_)) => {
                    let template = self.records[record].instance_of.as_ref().map(|instance| instance.0);
                    template.map_or(Some(ty), |template| self.entity_type(scope, Entity::Template(template), segment))
                }
                _ => Some(ty),
            },
            Entity::Template(template) => {
                let arguments = self.arguments(scope, segment);
                Some(self.instantiate(template, arguments, segment.name))
            }
            _ => None,
        }
    }

    pub fn builtin_type(&mut self, scope: ScopeId, segment: &Segment) -> Option<TypeId> {
        let name = segment.name;
        let Some(builtin) = builtin::type_named(self.text(name.symbol)) else { return self.builtin_record(name) };
        let arguments = self.arguments(scope, segment);
        let ty = match builtin {
            Builtin::Void => Ty::Void,
            Builtin::Numeric(primitive, shape) => {
                let is_promoted = self.options.native_16bit && primitive.scalar().is_min_precision();
                Ty::Numeric(Numeric { is_promoted, ..Numeric::new(self.available(primitive, name), shape) })
            }
            Builtin::Vector | Builtin::Matrix => self
                .numeric_instance(builtin == Builtin::Matrix, &arguments, name)
                .map_or(Ty::Unknown(name.symbol), Ty::Numeric),
            Builtin::Object(object) => self.object_instance(object, &arguments, name),
        };
        Some(self.types.intern(ty))
    }

    fn available(&mut self, primitive: Primitive, name: Name) -> Primitive {
        if self.options.native_16bit {
            return primitive.with_native_16bit();
        }
        if matches!(primitive, Primitive::Int16 | Primitive::Uint16 | Primitive::Float16) {
            self.error(&NEEDS_FLAG, name.at(), format!("`{}` needs -enable-16bit-types", self.text(name.symbol)));
        }
        primitive
    }

    fn numeric_instance(&mut self, is_matrix: bool, arguments: &[Argument], name: Name) -> Option<Numeric> {
        let element = match arguments.first() {
            None => Some(Numeric::new(Primitive::Float, Shape::Scalar)),
            Some(&Argument::Type(ty)) if self.types.is_unknown(ty) => return None,
            Some(&Argument::Type(ty)) => self.types.as_numeric(ty).filter(|element| element.shape == Shape::Scalar),
            Some(Argument::Value(_)) => None,
        };
        let mut sizes = [4; 2];
        for (size, argument) in sizes.iter_mut().zip(arguments.iter().skip(1)) {
            *size = u32::try_from(argument.integer(&self.types)?).unwrap_or(0);
        }
        let most = if is_matrix { 4 } else { MAX_VECTOR_LENGTH };
        if element.is_none()
            || arguments.len() > 2 + usize::from(is_matrix)
            || sizes.iter().any(|size| !(1..=most).contains(size))
        {
            let sizes = if is_matrix { "two sizes" } else { "a length" };
            self.error(
                &INVALID_TYPE,
                name.at(),
                format!("`{}` takes a scalar type and {sizes} from 1 to {most}", self.text(name.symbol)),
            );
            return None;
        }
        if sizes[0] > 4 && self.options.model().is_some_and(|model| !model.at_least(6, 9)) {
            self.error(&NEEDS_FLAG, name.at(), "vectors longer than 4 need shader model 6.9".to_owned());
        }
        Some(Numeric {
            shape: if is_matrix { Shape::Matrix(sizes[0], sizes[1]) } else { Shape::Vector(sizes[0]) },
            ..element?
        })
    }

    fn object_instance(&mut self, object: Object, arguments: &[Argument], name: Name) -> Ty {
        let mut instance = ObjectType { name: name.symbol, object, element: None, count: None };
        for (index, argument) in arguments.iter().enumerate() {
            match *argument {
                Argument::Type(ty) if index == 0 && self.height(ty) > limits::MAX_NESTING => {
                    return Ty::Unknown(name.symbol);
                }
                Argument::Type(ty) if index == 0 => instance.element = Some(ty),
                _ => instance.count = argument.integer(&self.types).and_then(|count| count.try_into().ok()),
            }
        }
        if let Object::Resource(class, kind) = object {
            let fault = self.argument_fault(class, kind, arguments.len(), instance.element);
            if kind.is_typed() && instance.element.is_none() {
                instance.element = Some(self.types.numeric(Primitive::Float, Shape::Vector(4)));
            }
            if let Some(wanted) = fault {
                self.error(&INVALID_TYPE, name.at(), format!("`{}` needs {wanted}", self.text(name.symbol)));
            }
        }
        Ty::Object(instance)
    }

    /// What a resource needs in its angle brackets, if it has something else.
    fn argument_fault(
        &self,
        class: ResourceClass,
        kind: ResourceKind,
        count: usize,
        element: Option<TypeId>,
    ) -> Option<&'static str> {
        let is_buffer = matches!(kind, ResourceKind::CBuffer | ResourceKind::TBuffer);
        let lacks_default = kind.is_typed() && (class != ResourceClass::SRV || kind.is_multisampled());
        let element = match (count, element) {
            (1.., _) if matches!(kind, ResourceKind::RawBuffer | ResourceKind::Sampler) => {
                return Some("no angle brackets");
            }
            (2.., _) if !kind.is_multisampled() => return Some("one argument in angle brackets"),
            (_, Some(element)) => element,
            (_, None) => {
                let needs_element = is_buffer || kind == ResourceKind::StructuredBuffer || count == 0 && lacks_default;
                return needs_element.then_some("an element type in angle brackets");
            }
        };
        let bytes = |numeric: Numeric| numeric.primitive.scalar().size().max(4) * u64::from(numeric.shape.components());
        match self.types[element] {
            Ty::Unknown(_) => None,
            Ty::Void => Some("an element type that is not `void`"),
            Ty::Record(record) if !self.records[record].is_complete => None,
            Ty::Record(_) if is_buffer => None,
            _ if is_buffer => Some("a struct as its element type"),
            Ty::Numeric(numeric)
                if kind.is_typed() && !matches!(numeric.shape, Shape::Matrix(..)) && bytes(numeric) <= 16 =>
            {
                None
            }
            Ty::Enum(..) => None,
            _ if kind.is_typed() => Some("a scalar or a vector of at most 16 bytes as its element type"),
            _ => None,
        }
    }

    /// Applies `unsigned`, `snorm`, `unorm` and the matrix order.
    fn modified(&mut self, base: TypeId, written: &TypeExpr) -> TypeId {
        let modifiers = written.modifiers;
        let stated = [word::ROW_MAJOR, word::COLUMN_MAJOR].into_iter().find(|&order| modifiers.has(order));
        let innermost = self.types.innermost(base);
        let is_matrix =
            matches!(self.types[innermost], Ty::Numeric(Numeric { shape: Shape::Matrix(..), .. }) | Ty::Unknown(_));
        if let Some(order) = stated.filter(|_| !is_matrix) {
            self.error(&INVALID_TYPE, written.at, format!("`{}` needs a matrix type", self.text(order)));
        }
        let Ty::Numeric(plain) = self.types[innermost] else { return base };
        let mut numeric = plain;
        let is_float = plain.primitive.scalar().component_type().is_float();
        let misfit = if is_float { &[word::UNSIGNED][..] } else { &[word::SNORM, word::UNORM] };
        if let Some(&misfit) = misfit.iter().find(|&&word| modifiers.has(word)) {
            let wanted = if is_float { "an integer" } else { "a floating-point" };
            self.error(&INVALID_TYPE, written.at, format!("`{}` needs {wanted} type", self.text(misfit)));
        }
        if modifiers.has(word::UNSIGNED) {
            numeric.primitive = unsigned(numeric.primitive);
        }
        numeric.norm = [word::SNORM, word::UNORM].into_iter().find(|&norm| modifiers.has(norm)).or(numeric.norm);
        if is_matrix {
            let token = self.tokens.list[written.at.first as usize];
            let pragma = token.has(flag::ROW_MAJOR | flag::COLUMN_MAJOR).then(|| token.has(flag::ROW_MAJOR));
            numeric.row_major = stated
                .map(|order| order == word::ROW_MAJOR)
                .or(numeric.row_major)
                .or(pragma.filter(|_| base == innermost));
        }
        if numeric == plain {
            return base;
        }
        let lengths: Vec<Length> = self.types.lengths(base).collect();
        let element = self.types.intern(Ty::Numeric(numeric));
        lengths.into_iter().rev().fold(element, |element, length| self.types.intern(Ty::Array(element, length)))
    }

    fn with_dimensions(&mut self, scope: ScopeId, mut ty: TypeId, dimensions: &[Option<ExprId>], at: Extent) -> TypeId {
        if dimensions.is_empty() {
            return ty;
        }
        if self.height(ty) as usize + dimensions.len() > limits::MAX_NESTING as usize + 1 {
            return self.too_high(at);
        }
        if dimensions[1..].contains(&None) {
            self.error(&INVALID_TYPE, at, "only the first size of an array may be left out".to_owned());
        }
        for dimension in dimensions.iter().rev() {
            let length = dimension.map_or(Length::Unsized, |size| self.array_length(scope, size));
            ty = self.types.intern(Ty::Array(ty, length));
        }
        ty
    }

    pub(super) fn too_high(&mut self, at: Extent) -> TypeId {
        self.refuse(limits::too_deep(self.tokens.span(at), "types"));
        self.types.intern(Ty::Unknown(Symbol::default()))
    }

    fn array_length(&mut self, scope: ScopeId, size: ExprId) -> Length {
        let Some(value) = self.integer(scope, size) else { return Length::Unknown };
        u32::try_from(value).ok().filter(|&count| count > 0).map(Length::Known).unwrap_or_else(|| {
            let message = format!("an array's size must be from 1 to {}, not {value}", u32::MAX);
            self.error(&INVALID_TYPE, self.tree.exprs[size].at, message);
            Length::Unknown
        })
    }
}

fn unsigned(primitive: Primitive) -> Primitive {
    match primitive {
        Primitive::Int => Primitive::Uint,
        Primitive::Int16 => Primitive::Uint16,
        Primitive::Int64 => Primitive::Uint64,
        Primitive::Min16Int => Primitive::Min16Uint,
        other => other,
    }
}
