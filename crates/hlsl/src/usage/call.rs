//! Calls of the source's own functions and methods.

use super::graph::Node;
use super::place::Place;
use super::value::{Data, Value};
use super::{Frame, Tracer};
use crate::builtin::Shape;
use crate::declare::{Argument, Entity, Function, FunctionId, OverloadsId, ScopeId, Ty, Types};
use crate::symbol::{Symbol, word};
use crate::syntax::{ExprId, ExprKind, Parameter, PathId, TemplateArgument};
use crate::token::Kind;

/// A call whose function is still to be chosen.
struct Call {
    name: Symbol,
    /// The path that may have template arguments.
    path: Option<PathId>,
    operator: Option<Kind>,
    receiver: Place,
    arguments: Vec<Place>,
}

impl<'a> Tracer<'a, '_> {
    pub(super) fn run_root(&mut self, id: FunctionId) {
        self.epoch += 1;
        // Initialisers of statics can have effects.
        for index in 0..if self.epoch == 1 { self.statics.len() } else { 0 } {
            self.global_slot(self.statics[index]);
        }
        let function = self.program.functions[id];
        let mut effects = Node::FIXED;
        for attribute in function.decl.attributes.iter() {
            if self.program.text(attribute.name.symbol).eq_ignore_ascii_case("clipplanes") {
                for &plane in self.program.tree.list(attribute.arguments) {
                    let plane = self.value(plane);
                    effects = self.with(effects, &plane.data);
                }
            }
        }
        let input = || Place::temporary(Value::of_node(Types::UNKNOWN, Node::INPUT));
        let arguments: Vec<Place> = function.syntax.parameters.iter().map(|_| input()).collect();
        let (result, outputs) = self.run(function, function.scope, &input(), &arguments);
        for value in outputs.iter().flatten().chain([&result]) {
            effects = self.with(effects, &value.data);
        }
        self.effect(effects);
    }

    pub(super) fn call(&mut self, callee: ExprId, arguments: &[ExprId]) -> Value {
        let (tree, scope) = (self.program.tree, self.frame.scope);
        let name = tree.callee_name(callee);
        let (mut receiver, mut operator) = (None, None);
        let (entity, path) = match tree.exprs[callee].kind {
            ExprKind::Name(name) if self.local(name).is_none() => (self.program.scopes.find(scope, name, true), None),
            ExprKind::Path(path) => (self.program.find_path(scope, &tree.paths[path], true), Some(path)),
            ExprKind::Member(base, _, path) => {
                let object = receiver.insert(self.place(base, self.mentions.is_function(name)));
                (self.method(object, name), path)
            }
            _ => (Some(Entity::Constant(None)), None),
        };
        let overloads = match entity {
            Some(Entity::Functions(overloads)) => Some(overloads),
            Some(Entity::Variable(_) | Entity::Field(..) | Entity::Constant(_)) => {
                operator = Some(Kind::OpenParen);
                let object = receiver.insert(self.place(callee, true));
                if let Some(Entity::Functions(overloads)) = self.method(object, word::OPERATOR) {
                    Some(overloads)
                } else {
                    None
                }
            }
            _ if receiver.is_some() => None,
            _ => match self.constructed(callee, name, entity.is_some(), arguments) {
                Some(value) => return value,
                None => None,
            },
        };
        let Some(overloads) = overloads else {
            if self.mentions.is_function(name)
                && receiver.as_ref().is_some_and(|object| self.program.types.object(object.value.ty).is_none())
            {
                return self.unfollowed_call(name, receiver, arguments);
            }
            return self.intrinsic_call(name, path, receiver, arguments);
        };
        let may_store = self.mentions.has_outputs(name) || operator.is_some();
        let arguments = arguments.iter().map(|&argument| self.place(argument, may_store)).collect();
        let receiver = receiver.unwrap_or_else(|| self.this_place(true));
        self.overloaded_call(overloads, Call { name, path, operator, receiver, arguments })
    }

    /// Looks a method up in a struct, or in the struct of a `ConstantBuffer`.
    fn method(&mut self, object: &mut Place, name: Symbol) -> Option<Entity> {
        let held =
            self.program.types.object(object.value.ty).filter(|held| self.program.text(held.name) == "ConstantBuffer");
        if held.is_some() {
            self.contents(object, Node::FIXED);
        }
        let record = self.program.record_of(object.value.ty)?;
        self.program.scopes.member(self.program.records[record].scope, name, true)
    }

    fn constructed(&mut self, callee: ExprId, name: Symbol, is_declared: bool, arguments: &[ExprId]) -> Option<Value> {
        (is_declared || self.intrinsic(name) == super::Intrinsic::Constructor).then_some(())?;
        let ty = self.program.constructed_type(self.frame.scope, callee)?;
        let mut items: Vec<Value> = arguments.iter().map(|&argument| self.value(argument)).collect();
        if items.len() == 1 {
            return items.pop().map(|only| self.converted(only, ty));
        }
        Some(Value { ty, data: self.assembled(ty, items) })
    }

    pub(super) fn operator(&mut self, operator: Kind, mut receiver: Place, arguments: Vec<Place>) -> Value {
        let Some(Entity::Functions(overloads)) = self.method(&mut receiver, word::OPERATOR) else {
            return self.opaque_call(word::OPERATOR, &receiver, &arguments);
        };
        self.overloaded_call(
            overloads,
            Call { name: word::OPERATOR, path: None, operator: Some(operator), receiver, arguments },
        )
    }

    fn unfollowed_call(&mut self, name: Symbol, receiver: Option<Place>, arguments: &[ExprId]) -> Value {
        let arguments: Vec<Place> = arguments.iter().map(|&argument| self.place(argument, true)).collect();
        self.opaque_call(name, &receiver.unwrap_or_default(), &arguments)
    }

    /// A call whose body is not known may do anything with what it is given.
    fn opaque_call(&mut self, name: Symbol, receiver: &Place, arguments: &[Place]) -> Value {
        self.suspects.push(name);
        let all = arguments.iter().chain([receiver]).fold(Node::INPUT, |all, place| self.with(all, &place.value.data));
        let possible = self.graph.weak(all);
        self.effect(possible);
        for place in arguments.iter().chain([receiver]).filter(|place| place.can_store() && place.is_variable()) {
            let data = self.merge(&Data::Node(possible), &place.value.data, Node::FIXED, false);
            self.store(place, Value { data, ..place.value });
        }
        Value::of_node(Types::UNKNOWN, all)
    }

    fn overloaded_call(&mut self, overloads: OverloadsId, call: Call) -> Value {
        let Some((function, scope)) = self.choose(overloads, &call) else {
            // The source's overloads may stand beside an intrinsic's.
            if self.intrinsic(call.name) != super::Intrinsic::Other {
                return self.builtin(call.name, None, None, &call.arguments);
            }
            return self.opaque_call(call.name, &call.receiver, &call.arguments);
        };
        let receiver = match function.owner {
            Some(owner) => self.base(call.receiver, owner),
            None => Place::default(),
        };
        let (result, outputs) = self.run(function, scope, &receiver, &call.arguments);
        for (place, value) in [&receiver].into_iter().chain(&call.arguments).zip(outputs) {
            if let Some(value) = value.filter(|_| place.can_store()) {
                self.store(place, value);
            }
        }
        result
    }

    /// The overload that fits best, and the scope of its template arguments.
    fn choose(&mut self, overloads: OverloadsId, call: &Call) -> Option<(Function<'a>, ScopeId)> {
        let (mut best, mut is_tied) = (None, false);
        let count = self.program.overloads[overloads].len();
        for index in 0..count {
            let function = self.program.functions[self.program.overloads[overloads][index]];
            let parameters = &function.syntax.parameters;
            let fits = function.syntax.operator == call.operator.or(function.syntax.operator)
                && parameters.len() >= call.arguments.len();
            if !self.spend(1 + parameters.len()) || !fits || function.syntax.body.is_none() {
                continue;
            }
            let Some(scope) = self.template_scope(function, call) else { continue };
            let mismatch = self.mismatch(parameters, scope, &call.arguments).saturating_mul(4);
            let generality = function.template.map_or(0, |parameters| 1 + u32::from(!parameters.is_empty()));
            let cost = mismatch.saturating_add(generality);
            if cost == u32::MAX {
                continue;
            }
            match best {
                Some((_, _, least)) if cost >= least => is_tied |= cost == least,
                _ => (best, is_tied) = (Some((function, scope, cost)), false),
            }
        }
        if is_tied {
            self.suspects.push(call.name);
        }
        best.map(|(function, scope, _)| (function, scope))
    }

    /// Binds a template's parameters; `None` if the function is a specialisation for other arguments.
    fn template_scope(&mut self, function: Function<'_>, call: &Call) -> Option<ScopeId> {
        let Some(parameters) = function.template else { return Some(function.scope) };
        self.spend(8);
        let tree = self.program.tree;
        let given =
            call.path.map(|path| self.program.arguments(self.frame.scope, &tree.paths[path].last)).unwrap_or_default();
        if let Some(own) = function.syntax.declarator.path.filter(|_| parameters.is_empty()) {
            let own = self.program.arguments(function.scope, &tree.paths[own].last);
            return own.iter().zip(&given).all(|(own, given)| own == given).then_some(function.scope);
        }
        let scope = self.program.bind_parameters(function.scope, parameters, &given);
        for (parameter, argument) in function.syntax.parameters.iter().zip(&call.arguments) {
            let ty =
                self.program.deduce_dimensions(scope, parameters, &parameter.declarator.dimensions, argument.value.ty);
            self.program.deduce(scope, parameters, TemplateArgument::Type(parameter.ty), Argument::Type(ty));
        }
        self.program.bind_remaining(scope, parameters);
        Some(scope)
    }

    /// How far arguments are from the parameters' types; the greatest number if they cannot be converted.
    fn mismatch(&mut self, parameters: &[Parameter], scope: ScopeId, arguments: &[Place]) -> u32 {
        // The defaults may be in a prototype, so their absence only counts against the function.
        let lacking =
            parameters[arguments.len()..].iter().filter(|parameter| parameter.declarator.initializer.is_none()).count();
        let distance = |(parameter, argument): (&Parameter, &Place)| {
            let (wanted, given) = (self.program.parameter_type(scope, parameter), argument.value.ty);
            let types = &self.program.types;
            match (types[wanted], types[given], types.as_numeric(wanted).zip(types.as_numeric(given))) {
                _ if wanted == given || types.is_unknown(wanted) || types.is_unknown(given) => 0,
                (_, _, Some((wanted, given))) if wanted.shape == given.shape => {
                    1 + u32::from(wanted.primitive.domain() != given.primitive.domain())
                }
                (_, _, Some((_, given))) => {
                    if given.shape == Shape::Scalar {
                        4
                    } else {
                        8
                    }
                }
                (Ty::Object(wanted), Ty::Object(given), _) if wanted.object == given.object => 2,
                (Ty::Array(..), Ty::Array(..), _) | (Ty::Record(_), Ty::Record(_) | Ty::Object(_), _) => 16,
                _ => u32::MAX,
            }
        };
        parameters.iter().zip(arguments).map(distance).fold((lacking as u32).saturating_mul(64), u32::saturating_add)
    }

    /// Follows a function. Returns its result, and the new value of the receiver and of each `out` parameter.
    fn run(
        &mut self,
        function: Function<'_>,
        scope: ScopeId,
        receiver: &Place,
        arguments: &[Place],
    ) -> (Value, Vec<Option<Value>>) {
        self.spend(4 + function.syntax.parameters.len());
        let (control, floor, syntax) = (self.control, self.slots.locals.len(), function.syntax);
        let caller = std::mem::replace(&mut self.frame, Frame::new(scope, floor, control));
        let this = self.declare_local(word::THIS, receiver.value.clone());
        self.frame.this = function.owner.map(|_| this);
        let result = self.program.resolve_type(scope, syntax.result);
        self.frame.result.ty = self.program.declared_type(scope, result, &syntax.declarator);
        for (index, parameter) in syntax.parameters.iter().enumerate() {
            let ty = self.program.parameter_type(scope, parameter);
            let value = match (arguments.get(index), parameter.declarator.initializer) {
                _ if !self.program.modifiers(parameter.ty).is_input() => Value { ty, data: Data::Undefined },
                (Some(argument), _) => self.converted(argument.value.clone(), ty),
                (None, Some(default)) => self.initial_value(ty, default),
                (None, None) => Value::of_node(ty, Node::FIXED),
            };
            self.declare_local(parameter.declarator.name.symbol, value);
        }
        if syntax.is_damaged {
            self.opaque_call(syntax.declarator.name.symbol, receiver, arguments);
        }
        syntax.body.map(|body| self.statement(body));
        let changed_receiver = self.slots[this].is_written.then(|| self.slots[this].value.clone());
        let output = |(parameter, slot): (&Parameter, &super::Slot)| {
            self.program.modifiers(parameter.ty).is_output().then(|| slot.value.clone())
        };
        let outputs = [changed_receiver]
            .into_iter()
            .chain(syntax.parameters.iter().zip(&self.slots.locals[this + 1..]).map(output))
            .collect();
        self.end_locals(floor);
        self.control = control;
        (std::mem::replace(&mut self.frame, caller).result, outputs)
    }
}
