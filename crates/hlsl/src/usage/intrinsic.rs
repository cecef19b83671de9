//! What HLSL's own functions and methods do with their arguments.

use dxlens_spec::ResourceKind;

use super::Tracer;
use super::graph::Node;
use super::place::Place;
use super::value::{Data, Value};
use crate::builtin::{self, Object, Primitive, Shape, is_listed};
use crate::declare::{Argument, Numeric, TypeId, Types};
use crate::symbol::Symbol;
use crate::syntax::{ExprId, PathId};
use crate::token::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    Constructor,
    /// Works on each component; with the primitive of its result, where that is not the arguments'.
    Componentwise(Option<Primitive>),
    /// Gives one number.
    Reduction,
    /// Gives a value like its first argument, of which each component depends on all.
    Mixing,
    Multiply,
    MultiplyAdd,
    Select,
    /// Stores its results in all arguments but the first.
    Splitting,
    /// `GetDimensions`.
    Dimensions,
    /// Reads a resource, and may give a status in its last argument.
    Read,
    /// Has an effect; and may store in its last argument.
    Effect {
        has_output: bool,
    },
    /// Changes the memory in its first argument, or in its receiver.
    Atomic,
    /// Uses a buffer's counter.
    Counter,
    Other,
}

const COMPONENTWISE: &str = "abs acos asin atan atan2 ceil clamp cos cosh ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine \
    degrees exp exp2 floor fma fmod frac fwidth ldexp lerp log log10 log2 max min pow radians rcp reversebits round \
    rsqrt saturate sign sin sinh smoothstep sqrt step tan tanh trunc NonUniformResourceIndex and or";

/// With a constant zero among its arguments, each of these may lose the others.
const ABSORBING: &str = "and dot lerp mul pow cross";

impl Intrinsic {
    fn named(name: &str) -> Intrinsic {
        let starts = |list: &str| list.split(' ').any(|start| name.starts_with(start));
        match name {
            "mul" => Intrinsic::Multiply,
            "mad" => Intrinsic::MultiplyAdd,
            "select" => Intrinsic::Select,
            "dot" | "length" | "distance" | "determinant" | "any" | "all" => Intrinsic::Reduction,
            "normalize" | "cross" | "reflect" | "refract" | "faceforward" => Intrinsic::Mixing,
            "asfloat" | "f16tof32" => Intrinsic::Componentwise(Some(Primitive::Float)),
            "asint" => Intrinsic::Componentwise(Some(Primitive::Int)),
            "asuint" | "f32tof16" | "countbits" | "firstbithigh" | "firstbitlow" => {
                Intrinsic::Componentwise(Some(Primitive::Uint))
            }
            "isnan" | "isinf" | "isfinite" => Intrinsic::Componentwise(Some(Primitive::Bool)),
            "sincos" | "modf" | "frexp" => Intrinsic::Splitting,
            "GetDimensions" => Intrinsic::Dimensions,
            "Append" | "Consume" | "IncrementCounter" | "DecrementCounter" => Intrinsic::Counter,
            "TraceRay" | "CallShader" | "Invoke" => Intrinsic::Effect { has_output: true },
            _ if builtin::type_named(name).is_some() => Intrinsic::Constructor,
            _ if is_listed(COMPONENTWISE, name) => Intrinsic::Componentwise(None),
            _ if starts("Process") => Intrinsic::Splitting,
            _ if starts("Interlocked") => Intrinsic::Atomic,
            _ if starts("Load Sample Gather") => Intrinsic::Read,
            _ if name.contains("Barrier")
                || starts(
                    "clip abort printf Store Write Wave Quad ReportHit IgnoreHit AcceptHit DispatchMesh SetMesh MaybeReorder __builtin",
                ) =>
            {
                Intrinsic::Effect { has_output: false }
            }
            _ => Intrinsic::Other,
        }
    }

    /// Whether it may store in the argument at `position`, of `count`.
    pub fn writes(self, position: usize, count: usize) -> bool {
        let is_last = position + 1 == count;
        match self {
            Intrinsic::Splitting => position > 0,
            Intrinsic::Componentwise(Some(Primitive::Uint)) => position > 0,
            Intrinsic::Dimensions => true,
            Intrinsic::Read => is_last && count > 1,
            Intrinsic::Atomic => position == 0 || is_last && count > 2,
            Intrinsic::Effect { has_output } => has_output && is_last,
            _ => false,
        }
    }
}

impl Tracer<'_, '_> {
    pub(super) fn intrinsic(&mut self, name: Symbol) -> Intrinsic {
        *self.intrinsics[name.index()].get_or_insert_with(|| Intrinsic::named(self.program.text(name)))
    }

    pub(super) fn intrinsic_call(
        &mut self,
        name: Symbol,
        path: Option<PathId>,
        receiver: Option<Place>,
        arguments: &[ExprId],
    ) -> Value {
        let intrinsic = self.intrinsic(name);
        let place =
            |(position, &argument): (usize, &ExprId)| self.place(argument, intrinsic.writes(position, arguments.len()));
        let arguments: Vec<Place> = arguments.iter().enumerate().map(place).collect();
        self.builtin(name, path, receiver.map(|receiver| receiver.value), &arguments)
    }

    pub(super) fn builtin(
        &mut self,
        name: Symbol,
        path: Option<PathId>,
        receiver: Option<Value>,
        arguments: &[Place],
    ) -> Value {
        let intrinsic = self.intrinsic(name);
        let may_absorb = arguments.iter().any(|argument| argument.value.data.is_zero())
            && is_listed(ABSORBING, self.program.text(name));
        let mut result = match (intrinsic, arguments, &receiver) {
            (Intrinsic::MultiplyAdd, [left, right, addend], None) => {
                let product = self.arithmetic(Kind::Star, &left.value, &right.value);
                self.arithmetic(Kind::Plus, &product, &addend.value)
            }
            (Intrinsic::Select, [test, then, otherwise], None) => {
                self.select(&test.value, &then.value, &otherwise.value)
            }
            (Intrinsic::Componentwise(primitive), [first, rest @ ..], None)
                if rest.is_empty() || primitive.is_none() =>
            {
                self.componentwise(&first.value, rest, primitive)
            }
            _ => {
                let node = self.whole_call(intrinsic, receiver.as_ref(), arguments);
                Value::of_node(self.result_type(intrinsic, name, path, receiver.as_ref(), arguments), node)
            }
        };
        if may_absorb {
            let kept = arguments.first().filter(|_| self.program.text(name) == "lerp");
            if kept.is_none_or(|_| arguments.last().is_some_and(|weight| weight.value.data.is_zero())) {
                result.data = self.weakened(&result.data);
            }
        }
        result
    }

    fn componentwise(&mut self, first: &Value, rest: &[Place], primitive: Option<Primitive>) -> Value {
        let combine = |this: &mut Self, a: &Data, b: &Data| {
            let node = this.node(a);
            Data::Node(this.with(node, b))
        };
        let mut result = Value { ty: first.ty, data: self.zip(&first.data, &Data::Undefined, &combine) };
        for next in rest {
            result = Value {
                ty: self.common_type(result.ty, next.value.ty),
                data: self.zip(&result.data, &next.value.data, &combine),
            };
        }
        Value { ty: primitive.map_or(result.ty, |primitive| self.with_primitive(result.ty, primitive)), ..result }
    }

    /// Records a call's effects and outputs, and returns what its result depends on.
    fn whole_call(&mut self, intrinsic: Intrinsic, receiver: Option<&Value>, arguments: &[Place]) -> Node {
        let is_pure =
            matches!(intrinsic, Intrinsic::Reduction | Intrinsic::Mixing | Intrinsic::Multiply | Intrinsic::Splitting);
        let mut all = if is_pure { Node::FIXED } else { Node::INPUT };
        // `GetDimensions` reads at most a mip level, which comes before two or more outputs.
        let read = if intrinsic == Intrinsic::Dimensions { usize::from(arguments.len() > 2) } else { arguments.len() };
        for value in arguments[..read].iter().map(|argument| &argument.value).chain(receiver) {
            all = self.with(all, &value.data);
        }
        let object = receiver.and_then(|receiver| self.program.types.object(receiver.ty));
        let is_stateful = object.is_some_and(|object| matches!(object.object, Object::Stream | Object::Stateful));
        if is_stateful || matches!(intrinsic, Intrinsic::Effect { .. } | Intrinsic::Atomic | Intrinsic::Counter) {
            self.effect(all);
        } else if intrinsic == Intrinsic::Other && self.program.is_incomplete() {
            let possible = self.graph.weak(all);
            self.effect(possible);
        }
        if let Some(buffer) = receiver.filter(|_| intrinsic == Intrinsic::Counter) {
            self.counters = self.with(self.counters, &buffer.data);
        }
        // DXC takes the stride from the type, and does not ask the buffer.
        let has_stride = intrinsic == Intrinsic::Dimensions
            && object
                .is_some_and(|object| matches!(object.object, Object::Resource(_, ResourceKind::StructuredBuffer)));
        for (position, argument) in arguments.iter().enumerate() {
            let is_status = |numeric: Numeric| numeric.shape == Shape::Scalar && numeric.primitive == Primitive::Uint;
            let is_output = match intrinsic {
                Intrinsic::Read => {
                    argument.is_variable() && self.program.types.as_numeric(argument.value.ty).is_some_and(is_status)
                }
                Intrinsic::Atomic if position == 0 => false,
                _ => true,
            };
            if is_output && argument.can_store() && intrinsic.writes(position, arguments.len()) {
                let is_stride = has_stride && position == 1;
                self.store(argument, Value::of_node(argument.value.ty, if is_stride { Node::FIXED } else { all }));
            }
        }
        all
    }

    fn result_type(
        &mut self,
        intrinsic: Intrinsic,
        name: Symbol,
        path: Option<PathId>,
        receiver: Option<&Value>,
        arguments: &[Place],
    ) -> TypeId {
        let given = path.map(|path| self.program.arguments(self.frame.scope, &self.program.tree.paths[path].last));
        if let Some([Argument::Type(ty)]) = given.as_deref() {
            return *ty;
        }
        let text = self.program.text(name);
        let types = &mut self.program.types;
        let numeric = |index: usize| arguments.get(index).and_then(|argument| types.as_numeric(argument.value.ty));
        let (first, second) = (numeric(0), numeric(1));
        let element = receiver.and_then(|receiver| types.object(receiver.ty)?.element);
        let shaped = match (intrinsic, first, second) {
            (Intrinsic::Mixing, Some(first), _) => Some((first.primitive, first.shape)),
            (Intrinsic::Reduction, first, _) => {
                Some((first.map_or(Primitive::Float, |first| first.primitive), Shape::Scalar))
            }
            (Intrinsic::Multiply, Some(first), Some(second)) => {
                Some((first.primitive, product_shape(first.shape, second.shape)))
            }
            (Intrinsic::Read, ..) if text.starts_with("Gather") => element
                .and_then(|element| types.as_numeric(element))
                .map(|element| (element.primitive, Shape::Vector(4))),
            (Intrinsic::Read, ..) if text.starts_with("SampleCmp") => Some((Primitive::Float, Shape::Scalar)),
            (Intrinsic::Read, ..) if element.is_none() => {
                Some((Primitive::Uint, text[4..].parse().map_or(Shape::Scalar, Shape::Vector)))
            }
            _ if intrinsic == Intrinsic::Read || matches!(text, "Get" | "Consume") => {
                return element.unwrap_or(Types::UNKNOWN);
            }
            _ => None,
        };
        shaped.map_or(Types::UNKNOWN, |(primitive, shape)| types.numeric(primitive, shape))
    }
}

fn product_shape(left: Shape, right: Shape) -> Shape {
    match (left, right) {
        (Shape::Scalar, other) | (other, Shape::Scalar) => other,
        (Shape::Vector(_), Shape::Vector(_)) => Shape::Scalar,
        (Shape::Vector(_), Shape::Matrix(_, count)) | (Shape::Matrix(count, _), Shape::Vector(_)) => {
            Shape::Vector(count)
        }
        (Shape::Matrix(rows, _), Shape::Matrix(_, columns)) => Shape::Matrix(rows, columns),
    }
}
