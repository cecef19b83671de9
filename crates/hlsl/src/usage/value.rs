//! Abstract values, and operations on all their parts.

use std::rc::Rc;

use super::Tracer;
use super::graph::Node;
use crate::builtin::{Primitive, Shape};
use crate::declare::{Length, Numeric, Ty, TypeId, Types};
use crate::number::Number;
use crate::token::Kind;

/// The elements of longer arrays are not told apart, unless they hold resources.
const MAX_ELEMENTS: u32 = 64;

/// All but `Parts` stand for every component of a value alike.
#[derive(Clone, Debug, Default)]
pub enum Data {
    #[default]
    Undefined,
    Constant(Number),
    Node(Node),
    /// A struct's fields, an array's elements, a matrix's rows or a vector's components.
    Parts(Rc<Vec<Data>>),
}

impl Data {
    pub const ZERO: Data = Data::Constant(Number::ZERO);

    pub fn part(&self, index: usize) -> Data {
        match self {
            Data::Parts(parts) => parts.get(index).cloned().unwrap_or_default(),
            whole => whole.clone(),
        }
    }

    pub fn constant(&self) -> Option<Number> {
        if let Data::Constant(number) = self { Some(*number) } else { None }
    }

    pub fn is_zero(&self) -> bool {
        self.constant().is_some_and(|number| !number.is_true())
    }

    /// Equal nodes show only that two values depend on the same things.
    fn is_alike(&self, other: &Data) -> bool {
        match (self, other) {
            (Data::Undefined, Data::Undefined) => true,
            (Data::Constant(a), Data::Constant(b)) => a == b,
            (Data::Node(a), Data::Node(b)) => a == b,

            _ => false,
        }
    }

    /// Parts that are all the same need not be told apart.
    pub fn of_parts(parts: Vec<Data>) -> Data {
        match &parts[..] {
            [first, ..] if parts.iter().all(|part| part.is_alike(first)) => first.clone(),
            _ => Data::Parts(Rc::new(parts)),
        }
    }

    fn len(&self) -> Option<usize> {
        if let Data::Parts(parts) = self { Some(parts.len()) } else { None }
    }
}

#[derive(Clone, Debug)]
pub struct Value {
    pub ty: TypeId,
    pub data: Data,
}

impl Default for Value {
    fn default() -> Value {
        Value { ty: Types::UNKNOWN, data: Data::Undefined }
    }
}

impl Value {
    pub fn of_node(ty: TypeId, node: Node) -> Value {
        Value { ty, data: Data::Node(node) }
    }
}

/// Combines two values that have no parts.
type Combine<'c, 'a, 'p> = &'c dyn Fn(&mut Tracer<'a, 'p>, &Data, &Data) -> Data;

impl<'a, 'p> Tracer<'a, 'p> {
    /// A node that depends on all of `data`.
    pub(super) fn node(&mut self, data: &Data) -> Node {
        match data {
            Data::Node(node) => *node,
            Data::Parts(parts) => self.deeper(|this| parts.iter().fold(Node::FIXED, |all, part| this.with(all, part))),
            _ => Node::FIXED,
        }
    }

    pub(super) fn with(&mut self, node: Node, data: &Data) -> Node {
        let other = self.node(data);
        self.graph.join(node, other)
    }

    /// Combines two values part by part.
    pub(super) fn zip(&mut self, a: &Data, b: &Data, combine: Combine<'_, 'a, 'p>) -> Data {
        let Some(count) = a.len().into_iter().chain(b.len()).min() else { return combine(self, a, b) };
        self.spend(count);
        self.deeper(|this| {
            Data::of_parts((0..count).map(|index| this.zip(&a.part(index), &b.part(index), combine)).collect())
        })
    }

    /// A value that is `new` or `old`, as `choice` decides.
    pub(super) fn merge(&mut self, new: &Data, old: &Data, choice: Node, is_doubtful: bool) -> Data {
        self.zip(new, old, &|this, new, old| match (new, old) {
            (Data::Constant(a), Data::Constant(b)) if a == b => old.clone(),
            (Data::Undefined | Data::Constant(_), Data::Undefined) => new.clone(),
            (Data::Undefined, _) => old.clone(),
            _ => {
                let mut node = this.with(choice, new);
                if is_doubtful {
                    node = this.graph.weak(node);
                }
                Data::Node(this.with(node, old))
            }
        })
    }

    /// How many parts a value of a type can be split into.
    pub(super) fn part_count(&self, ty: TypeId) -> Option<usize> {
        Some(match self.program.types[ty] {
            Ty::Numeric(Numeric {
                shape: Shape::Vector(count @ ..=MAX_ELEMENTS) | Shape::Matrix(count, _), ..
            }) => count as usize,
            Ty::Array(_, Length::Known(count @ ..=MAX_ELEMENTS)) => count as usize,
            Ty::Record(record) => self.program.records[record].fields.len(),
            _ => return None,
        })
    }

    pub(super) fn part_type(&mut self, ty: TypeId, index: usize) -> TypeId {
        match self.program.record_of(ty) {
            Some(record) => self.program.records[record].fields[index].ty,
            None => self.program.element_type(ty).unwrap_or(Types::UNKNOWN),
        }
    }

    /// A cbuffer member in which each resource is told apart; `next` counts through the catalog.
    pub(super) fn with_resources(&mut self, ty: TypeId, member: Node, next: &mut usize) -> Data {
        let count = match self.program.types[ty] {
            _ if self.program.components(ty) == 0 => return Data::Undefined,
            _ if self.program.resource_count(ty) == 0 => return Data::Node(member),
            Ty::Array(_, Length::Known(count)) => count as usize,
            Ty::Array(..) => 1,
            Ty::Record(record) => self.program.records[record].fields.len(),
            _ => {
                *next += 1;
                return Data::Node(self.resource_nodes[*next - 1]);
            }
        };
        let part = |index| {
            let part = self.part_type(ty, index);
            self.with_resources(part, member, next)
        };
        Data::Parts(Rc::new((0..count).map(part).collect()))
    }

    /// The value after a cast or an implicit conversion.
    pub(super) fn converted(&mut self, value: Value, ty: TypeId) -> Value {
        if self.program.types.is_unknown(ty) {
            return value;
        }
        let (from, to) = (self.program.types.as_numeric(value.ty), self.program.types.as_numeric(ty));
        let is_matrix = |numeric: Numeric| matches!(numeric.shape, Shape::Matrix(..));
        let data = match (&value.data, to) {
            (Data::Constant(number), Some(to)) => Data::Constant(number.converted(to.primitive.domain())),
            (Data::Parts(_), _) if value.ty == ty => value.data,
            (Data::Parts(_), Some(to)) if from.is_some_and(|from| is_matrix(from) == is_matrix(to)) => {
                let part = self.part_type(ty, 0);
                let from = self.part_type(value.ty, 0);
                let convert = |index| self.converted(Value { ty: from, data: value.data.part(index) }, part).data;
                let count =
                    if let Shape::Matrix(count, _) | Shape::Vector(count) = to.shape { count as usize } else { 1 };
                Data::of_parts((0..count.min(value.data.len().unwrap_or(0))).map(convert).collect())
            }
            (Data::Parts(_), _) => self.assembled(ty, vec![value]),
            _ => value.data,
        };
        Value { ty, data }
    }

    /// A value of type `ty` from the components of `items`, as in a constructor or an initialiser list.
    pub(super) fn assembled(&mut self, ty: TypeId, mut items: Vec<Value>) -> Data {
        let all = items.clone();
        items.reverse();
        self.take_parts(ty, &mut items).unwrap_or_else(|| {
            let node = all.iter().fold(Node::FIXED, |node, item| self.with(node, &item.data));
            // With resources in it, it is likely that only some are used.
            Data::Node(if self.program.resource_count(ty) > 1 { self.graph.weak(node) } else { node })
        })
    }

    /// Takes the components of one `ty` from the end of `items`.
    fn take_parts(&mut self, ty: TypeId, items: &mut Vec<Value>) -> Option<Data> {
        let wanted = self.program.components(ty);
        if wanted == 0 {
            return Some(Data::Undefined);
        }
        loop {
            let next = items.last().filter(|next| !self.program.types.is_unknown(next.ty))?;
            let (offered, own_parts) = (self.program.components(next.ty), self.part_count(next.ty));
            if next.ty == ty || offered == wanted && next.data.len().is_none() {
                return items.pop().map(|next| self.converted(next, ty).data);
            }
            if offered > 0 && offered < wanted {
                break;
            }
            let next = items.pop().filter(|_| self.spend(own_parts.unwrap_or(1)))?;
            for index in (0..own_parts?).rev() {
                items.push(Value { ty: self.part_type(next.ty, index), data: next.data.part(index) });
            }
        }
        let count = self.part_count(ty)?;
        let mut part = |this: &mut Self, index| {
            let part = this.part_type(ty, index);
            this.take_parts(part, items)
        };
        self.deeper(|this| (0..count).map(|index| part(this, index)).collect::<Option<Vec<Data>>>()).map(Data::of_parts)
    }

    /// The type of an operation on each pair of components.
    pub(super) fn common_type(&mut self, a: TypeId, b: TypeId) -> TypeId {
        let types = &mut self.program.types;
        let Some((left, right)) = types.as_numeric(a).zip(types.as_numeric(b)).filter(|_| a != b) else {
            return if a == b { a } else { Types::UNKNOWN };
        };
        let primitive =
            if right.primitive.domain() > left.primitive.domain() { right.primitive } else { left.primitive };
        let width = |shape: Shape| shape.components().wrapping_sub(2);
        let shape = if width(right.shape) < width(left.shape) { right.shape } else { left.shape };
        if (primitive, shape) == (left.primitive, left.shape) { a } else { types.numeric(primitive, shape) }
    }

    pub(super) fn with_primitive(&mut self, ty: TypeId, primitive: Primitive) -> TypeId {
        self.program
            .types
            .as_numeric(ty)
            .map_or(Types::UNKNOWN, |numeric| self.program.types.numeric(primitive, numeric.shape))
    }

    pub(super) fn arithmetic(&mut self, operator: Kind, left: &Value, right: &Value) -> Value {
        let mut ty = self.common_type(left.ty, right.ty);
        if matches!(operator.precedence(), 1 | 2 | 6 | 7) {
            ty = self.with_primitive(ty, Primitive::Bool);
        }
        let data = self.zip(&left.data, &right.data, &|this, a, b| this.fold(operator, a, b));
        Value { ty, data }
    }

    fn fold(&mut self, operator: Kind, a: &Data, b: &Data) -> Data {
        if let Some(result) = a.constant().zip(b.constant()).and_then(|(a, b)| Number::binary(operator, a, b)) {
            return Data::Constant(result);
        }
        let is_true = |data: &Data| data.constant().is_some_and(Number::is_true);
        let vanishes = match operator {
            Kind::OrOr if is_true(a) || is_true(b) => return Data::Constant(Number::boolean(true)),
            Kind::Star => !self.program.options.strict_floats && (a.is_zero() || b.is_zero()),
            Kind::And | Kind::AndAnd => a.is_zero() || b.is_zero(),
            Kind::Slash | Kind::Percent | Kind::ShiftLeft | Kind::ShiftRight => a.is_zero(),
            _ => false,
        };
        let node = self.node(a);
        let node = self.with(node, b);
        if vanishes && !self.program.options.unoptimized {
            return Data::ZERO;
        }
        // An optimiser may give an undefined operand whatever value suits it.
        let is_wild = |data: &Data| {
            matches!(data, Data::Undefined) || data.constant().is_some_and(|number| number.real().is_nan())
        };
        Data::Node(if vanishes || is_wild(a) || is_wild(b) { self.graph.vanishing(node) } else { node })
    }
}
