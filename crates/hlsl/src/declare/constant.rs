//! Constant expressions.

use std::rc::Rc;

use dxlens_reflect::layout::{Layouter, Rules};

use super::{Entity, Length, NOT_CONSTANT, Program, ScopeId, Storage, Ty, TypeId};
use crate::builtin::{self, Shape};
use crate::number::{Domain, Number};
use crate::symbol::{Symbol, word};
use crate::syntax::{ExprId, ExprKind, ExprList, Name, Segment, TemplateArgument, TypeBase, TypeExprId};
use crate::token::{Extent, Kind};

/// Larger constants are treated as unknown.
const MAX_COMPONENTS: usize = 256;

#[derive(Clone, Debug)]
pub enum Constant {
    Scalar(Number),
    /// The scalars of a vector, matrix, array or struct, in order.
    Compound(TypeId, Rc<[Number]>),
}

impl Constant {
    pub fn numbers(&self) -> &[Number] {
        match self {
            Constant::Scalar(number) => std::slice::from_ref(number),
            Constant::Compound(_, numbers) => numbers,
        }
    }

    fn scalar(&self) -> Option<Number> {
        if let [number] = self.numbers() { Some(*number) } else { None }
    }
}

/// Why an expression has no value.
enum Fault {
    /// It hangs on something that is unknown, which has been reported where that is needed.
    Unknown,
    /// It may be constant, but not in a way that is computed here.
    Unsupported(Extent),
}

type Evaluated = Result<Constant, Fault>;

/// The index of each letter in a swizzle such as `xzy`.
pub fn swizzle(text: &str) -> Option<impl ExactSizeIterator<Item = usize>> {
    let letters = [b"xyzw", b"rgba"]
        .into_iter()
        .find(|letters| text.len() <= 4 && text.bytes().all(|letter| letters.contains(&letter)))?;
    Some(text.bytes().map(|letter| letters.iter().position(|&known| known == letter).unwrap_or(0)))
}

const FOLDED_FUNCTIONS: &str = "min max asuint";

fn folded_call(name: &str, arguments: &[Number]) -> Option<Number> {
    let bits = |number: Number| number.integer().map_or((number.real() as f32).to_bits(), |value| value as u32);
    Some(match (name, arguments) {
        ("min" | "max", &[a, b]) => {
            let takes_first = Number::binary(Kind::Less, a, b)?.is_true() == (name == "min");
            if takes_first { a } else { b }.converted(a.domain.max(b.domain))
        }
        ("asuint", &[value]) => Number::new(Domain::Uint32, bits(value).into()),

        _ => return None,
    })
}

impl Program<'_> {
    /// The value of an expression that has to be a constant scalar.
    pub fn number(&mut self, scope: ScopeId, expr: ExprId) -> Option<Number> {
        match self.scalar(scope, expr) {
            Ok(number) => return Some(number),
            Err(Fault::Unknown) => {}
            Err(Fault::Unsupported(at)) => {
                self.warning(
                    &NOT_CONSTANT,
                    at,
                    "dxlens cannot compute this value, so what depends on it is unknown".to_owned(),
                );
            }
        }
        None
    }

    pub fn integer(&mut self, scope: ScopeId, expr: ExprId) -> Option<i128> {
        let number = self.number(scope, expr)?;
        if number.integer().is_none() {
            self.error(
                &NOT_CONSTANT,
                self.tree.exprs[expr].at,
                format!("expected an integer, found {}", number.real()),
            );
        }
        number.integer()
    }

    /// The value that an initialiser gives a variable, if it is constant.
    pub fn initial_value(&mut self, scope: ScopeId, ty: TypeId, initializer: ExprId) -> Option<Constant> {
        let at = self.tree.exprs[initializer].at;
        let is_small = self.components(ty) as usize <= MAX_COMPONENTS;
        let value = is_small.then(|| self.quietly(|this| this.evaluate(scope, initializer)))?.ok()?;
        self.converted(value.numbers(), ty, at).ok()
    }

    /// The value of a template argument that was parsed as a type, if it names a constant instead.
    pub(super) fn constant_in_type(&mut self, scope: ScopeId, ty: TypeExprId) -> Option<Option<Number>> {
        let written = &self.tree.types[ty];
        let TypeBase::Named(path) = written.base else { return None };
        let path = &self.tree.paths[path];
        if path.last.arguments.is_some() || self.quietly(|this| this.find_path(scope, path, false)).is_some() {
            return None;
        }
        let entity = self.quietly(|this| this.find_path(scope, path, true));
        let is_constant = entity.is_some() || builtin::constant_named(self.text(path.last.name.symbol)).is_some();
        is_constant.then(|| self.named_value(entity, path.last.name).ok()?.scalar())
    }

    fn scalar(&mut self, scope: ScopeId, expr: ExprId) -> Result<Number, Fault> {
        self.evaluate(scope, expr)?.scalar().ok_or(Fault::Unsupported(self.tree.exprs[expr].at))
    }

    /// Follows first operands in a loop, and then applies the operators on the way back.
    fn evaluate(&mut self, scope: ScopeId, expr: ExprId) -> Evaluated {
        let work = |this: &mut Self| {
            let (mut spine, mut next) = (Vec::new(), expr);
            loop {
                next = match this.tree.exprs[next].kind {
                    ExprKind::Conditional(test, then, otherwise) => {
                        if this.scalar(scope, test)?.is_true() {
                            then
                        } else {
                            otherwise
                        }
                    }
                    ExprKind::Unary(_, first)
                    | ExprKind::Binary(_, first, _)
                    | ExprKind::Cast(_, first)
                    | ExprKind::Index(first, _)
                    | ExprKind::Member(first, ..) => {
                        spine.push(next);
                        first
                    }
                    _ => break,
                };
            }
            let innermost = this.operand(scope, next)?;
            spine.into_iter().rev().try_fold(innermost, |value, outer| this.apply(scope, outer, &value))
        };
        self.deeper(self.tree.exprs[expr].at, work).unwrap_or(Err(Fault::Unknown))
    }

    fn operand(&mut self, scope: ScopeId, expr: ExprId) -> Evaluated {
        let at = self.tree.exprs[expr].at;
        match self.tree.exprs[expr].kind {
            ExprKind::Number(number) => Ok(Constant::Scalar(number)),
            ExprKind::Name(symbol) => {
                self.named_value(self.scopes.find(scope, symbol, true), Name { symbol, token: at.first })
            }
            ExprKind::Path(path) => {
                let entity = self.find_path(scope, &self.tree.paths[path], true);
                self.named_value(entity, self.tree.paths[path].last.name)
            }
            ExprKind::List(list) => Ok(Constant::Compound(super::Types::UNKNOWN, self.flattened(scope, list)?.into())),
            ExprKind::Call(callee, arguments) => {
                let ty = self.constructed_type(scope, callee);
                let name = self.text(self.tree.callee_name(callee));
                if ty.is_none() && !builtin::is_listed(FOLDED_FUNCTIONS, name) {
                    return Err(Fault::Unsupported(at));
                }
                let numbers = self.flattened(scope, arguments)?;
                match ty {
                    Some(ty) => self.converted(&numbers, ty, at),
                    None => folded_call(name, &numbers).map(Constant::Scalar).ok_or(Fault::Unsupported(at)),
                }
            }
            ExprKind::SizeOf(operand) => {
                let ty = match operand {
                    TemplateArgument::Type(ty) => self.resolve_type(scope, ty),
                    TemplateArgument::Value(value) => self.type_of(scope, value),
                };
                self.size_of(ty).map(Constant::Scalar).ok_or(Fault::Unsupported(at))
            }
            _ => Err(Fault::Unsupported(at)),
        }
    }

    pub fn size_of(&mut self, ty: TypeId) -> Option<Number> {
        let size = Layouter::new(Rules::Structured).size_of(&self.reflected(ty))?;
        Some(Number::new(Domain::Uint32, size.into()))
    }

    /// The type that a call constructs, if its callee is a type.
    pub fn constructed_type(&mut self, scope: ScopeId, callee: ExprId) -> Option<TypeId> {
        let expr = self.tree.exprs[callee];
        let simple;
        let (entity, segment) = match expr.kind {
            ExprKind::Name(symbol) => {
                simple = Segment { name: Name { symbol, token: expr.at.first }, arguments: None };
                (self.scopes.find(scope, symbol, true), &simple)
            }
            ExprKind::Path(path) => (self.find_path(scope, &self.tree.paths[path], true), &self.tree.paths[path].last),
            _ => return None,
        };
        match entity {
            Some(entity) => self.entity_type(scope, entity, segment),
            None => self.builtin_type(scope, segment),
        }
    }

    fn flattened(&mut self, scope: ScopeId, list: ExprList) -> Result<Vec<Number>, Fault> {
        let mut numbers = Vec::new();
        for &element in self.tree.list(list) {
            numbers.extend_from_slice(self.evaluate(scope, element)?.numbers());
            if numbers.len() > MAX_COMPONENTS {
                return Err(Fault::Unsupported(self.tree.exprs[element].at));
            }
        }
        Ok(numbers)
    }

    fn named_value(&mut self, entity: Option<Entity>, name: Name) -> Evaluated {
        let text = self.text(name.symbol);
        match entity {
            Some(Entity::Constant(value)) => return value.map(Constant::Scalar).ok_or(Fault::Unknown),
            Some(Entity::Variable(id)) => {
                let variable = &self.variables[id];
                match &variable.constant {
                    Some(constant) => return Ok(constant.clone()),
                    None if self.is_incomplete() => {}
                    None if variable.storage == Storage::Static
                        && (variable.modifiers.has(word::CONST) || variable.modifiers.has(word::CONSTEXPR)) =>
                    {
                        return Err(Fault::Unsupported(name.at()));
                    }
                    None => self.error(&NOT_CONSTANT, name.at(), format!("`{text}` is not `static const`")),
                }
            }
            Some(_) => self.error(&NOT_CONSTANT, name.at(), format!("`{text}` is not a constant")),
            None => match builtin::constant_named(text) {
                Some(value) => {
                    return value
                        .map(|value| Constant::Scalar(Number::new(Domain::Uint32, value.into())))
                        .ok_or(Fault::Unknown);
                }
                None => self.undeclared("constant", name),
            },
        }
        Err(Fault::Unknown)
    }

    fn apply(&mut self, scope: ScopeId, expr: ExprId, first: &Constant) -> Evaluated {
        let at = self.tree.exprs[expr].at;
        let result = match (self.tree.exprs[expr].kind, first) {
            (ExprKind::Cast(ty, _), _) => {
                let ty = self.resolve_type(scope, ty);
                return self.converted(first.numbers(), ty, at);
            }
            (ExprKind::Binary(Kind::Comma, _, right), _) => return self.evaluate(scope, right),
            (ExprKind::Binary(operator, ..), Constant::Scalar(left))
                if operator == if left.is_true() { Kind::OrOr } else { Kind::AndAnd } =>
            {
                Some(Constant::Scalar(Number::boolean(left.is_true())))
            }
            (ExprKind::Binary(operator, _, right), Constant::Scalar(left)) => {
                let right = self.scalar(scope, right)?;
                if matches!(operator, Kind::Slash | Kind::Percent)
                    && right.integer() == Some(0)
                    && left.integer().is_some()
                {
                    self.error(&NOT_CONSTANT, at, "this divides by zero".to_owned());
                    return Err(Fault::Unknown);
                }
                Number::binary(operator, *left, right).map(Constant::Scalar)
            }
            (ExprKind::Unary(operator, _), Constant::Scalar(operand)) => {
                Number::unary(operator, *operand).map(Constant::Scalar)
            }
            (ExprKind::Index(_, index), Constant::Compound(ty, numbers)) => {
                let index = self.scalar(scope, index)?.integer().and_then(|index| u32::try_from(index).ok());
                self.element_type(*ty).zip(index).and_then(|(element, index)| {
                    self.part(numbers, index.checked_mul(self.components(element))?, element)
                })
            }
            (ExprKind::Member(_, name, _), Constant::Compound(ty, numbers)) => self.constant_member(*ty, numbers, name),
            _ => None,
        };
        result.ok_or(Fault::Unsupported(at))
    }

    /// The type that indexing an array, vector or matrix gives.
    pub fn element_type(&mut self, ty: TypeId) -> Option<TypeId> {
        match self.types[ty] {
            Ty::Array(element, _) => Some(element),
            Ty::Numeric(numeric) => {
                let shape =
                    if let Shape::Matrix(_, columns) = numeric.shape { Shape::Vector(columns) } else { Shape::Scalar };
                Some(self.types.numeric(numeric.primitive, shape))
            }
            _ => None,
        }
    }

    fn constant_member(&mut self, ty: TypeId, numbers: &[Number], name: Symbol) -> Option<Constant> {
        let Some(record) = self.record_of(ty) else {
            let mut letters = swizzle(self.text(name)).filter(|letters| letters.len() == 1)?;
            return numbers.get(letters.next()?).copied().map(Constant::Scalar);
        };
        let Entity::Field(_, index) = self.scopes.own(self.records[record].scope, name, true)? else { return None };
        let (before, rest) = self.records[record].fields.split_at(index as usize);
        let (offset, ty) = (before.iter().map(|field| self.components(field.ty)).sum(), rest[0].ty);
        self.part(numbers, offset, ty)
    }

    fn part(&self, numbers: &[Number], offset: u32, ty: TypeId) -> Option<Constant> {
        self.converted(numbers.get(offset as usize..).filter(|rest| !rest.is_empty())?, ty, Extent::default()).ok()
    }

    /// A value of type `ty` from its scalars; a single one fills it.
    fn converted(&self, numbers: &[Number], ty: TypeId, at: Extent) -> Evaluated {
        if self.types.is_unknown(ty) {
            return Err(Fault::Unknown);
        }
        let count = if matches!(self.types[ty], Ty::Array(_, Length::Unsized)) {
            numbers.len()
        } else {
            self.components(ty) as usize
        };
        if count > MAX_COMPONENTS || numbers.len() != 1 && numbers.len() < count {
            return Err(Fault::Unsupported(at));
        }
        let numeric = self.types.as_numeric(self.types.innermost(ty));
        let convert = |&number: &Number| numeric.map_or(number, |numeric| number.converted(numeric.primitive.domain()));
        Ok(match self.types.as_numeric(ty) {
            Some(numeric) if numeric.shape == Shape::Scalar => Constant::Scalar(convert(&numbers[0])),
            _ => Constant::Compound(ty, numbers.iter().cycle().take(count).map(convert).collect()),
        })
    }
}
