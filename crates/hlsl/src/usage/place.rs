//! Variables and their parts: reading them, and storing into them.

use std::rc::Rc;

use super::graph::Node;
use super::value::{Data, Value};
use super::{Slot, Tracer};
use crate::builtin::{Object, Shape};
use crate::declare::{Entity, RecordId, Ty, TypeId, Types, swizzle};
use crate::symbol::{Symbol, word};
use crate::syntax::{ExprId, ExprKind};

/// From a value to a part of it.
#[derive(Clone, Copy)]
enum Step {
    /// A part, and how many there are.
    Part(usize, usize),
    /// Components, how many are chosen, and how many there are.
    Swizzle([u8; 4], u8, u8),
    /// Some part, which a node chooses.
    Any(Node),
}

/// An expression's value, and where it is kept if it can be assigned to.
#[derive(Clone, Default)]
pub struct Place {
    pub value: Value,
    slot: Option<usize>,
    /// Recorded only if the place may be stored into.
    steps: Option<Vec<Step>>,
    /// What chooses the memory, if it is a resource's or a record's and not the variable's own.
    address: Option<Node>,
}

impl Place {
    pub fn temporary(value: Value) -> Place {
        Place { value, ..Place::default() }
    }

    /// Whether it was evaluated so that it can be stored into.
    pub fn can_store(&self) -> bool {
        self.steps.is_some()
    }

    pub fn is_variable(&self) -> bool {
        self.slot.is_some() && self.address.is_none()
    }
}

impl Tracer<'_, '_> {
    pub(super) fn declare_local(&mut self, name: Symbol, value: Value) -> usize {
        let hidden = std::mem::replace(&mut self.locals[name.index()], self.slots.locals.len() as u32);
        self.slots.locals.push(Slot { value, control: self.control.number, name, hidden, ..Slot::default() });
        self.slots.locals.len() - 1
    }

    /// Ends the locals from slot `floor` on.
    pub(super) fn end_locals(&mut self, floor: usize) {
        for slot in self.slots.locals.drain(floor..).rev() {
            self.locals[slot.name.index()] = slot.hidden;
        }
    }

    pub(super) fn local(&self, name: Symbol) -> Option<usize> {
        Some(self.locals[name.index()] as usize).filter(|&slot| slot >= self.frame.floor)
    }

    pub(super) fn slot_place(&self, slot: usize, for_storing: bool) -> Place {
        Place {
            value: self.slots[slot].value.clone(),
            slot: Some(slot),
            steps: for_storing.then(Vec::new),
            address: None,
        }
    }

    pub(super) fn place(&mut self, expr: ExprId, for_storing: bool) -> Place {
        self.deeper(|this| match this.program.tree.exprs[expr].kind {
            ExprKind::Name(heap @ (word::RESOURCE_HEAP | word::SAMPLER_HEAP))
                if this.local(heap).is_none() && this.program.scopes.find(this.frame.scope, heap, true).is_none() =>
            {
                Place::temporary(Value::of_node(Types::UNKNOWN, this.heaps[usize::from(heap == word::SAMPLER_HEAP)]))
            }
            ExprKind::Name(name) => match this.local(name) {
                Some(slot) => this.slot_place(slot, for_storing),
                None => this.entity_place(this.program.scopes.find(this.frame.scope, name, true), for_storing),
            },
            ExprKind::Path(path) => {
                let entity = this.program.find_path(this.frame.scope, &this.program.tree.paths[path], true);
                this.entity_place(entity, for_storing)
            }
            ExprKind::This => this.this_place(for_storing),
            ExprKind::Member(base, name, _) => {
                let base = this.place(base, for_storing);
                this.member(base, name)
            }
            ExprKind::Index(base, index) => {
                let (base, index) = (this.place(base, for_storing), this.value(index));
                this.element(base, index)
            }
            // A cast can be assigned to, and passed as an `out` argument.
            ExprKind::Cast(ty, operand) if for_storing => {
                let mut place = this.place(operand, true);
                let ty = this.program.resolve_type(this.frame.scope, ty);
                let value = this.converted(place.value.clone(), ty);
                this.step(&mut place, Step::Any(Node::FIXED), ty);
                Place { value, ..place }
            }
            _ => Place::temporary(this.computed(expr)),
        })
    }

    pub(super) fn this_place(&self, for_storing: bool) -> Place {
        self.frame.this.map(|slot| self.slot_place(slot, for_storing)).unwrap_or_default()
    }

    fn entity_place(&mut self, entity: Option<Entity>, for_storing: bool) -> Place {
        match entity {
            Some(Entity::Variable(id)) => {
                let slot = self.global_slot(id);
                self.slot_place(slot, for_storing)
            }
            Some(Entity::Field(record, index)) => self.field(self.this_place(for_storing), record, index),
            Some(Entity::Constant(Some(number))) => Place::temporary(self.number_value(number)),
            _ => Place::temporary(Value::of_node(Types::UNKNOWN, Node::FIXED)),
        }
    }

    fn step(&mut self, place: &mut Place, step: Step, ty: TypeId) {
        let whole = &place.value.data;
        let data = match step {
            Step::Any(choice) => match whole {
                Data::Undefined if self.program.types.object(ty).is_some() => Data::Node(choice),
                Data::Undefined | Data::Constant(_) => whole.clone(),
                _ if self.program.types.as_numeric(ty).is_some() || self.program.types.is_unknown(ty) => {
                    Data::Node(self.with(choice, whole))
                }
                Data::Parts(parts) => {
                    let is_doubtful = !self.graph.varies(choice) && self.program.resource_count(ty) > 0;
                    parts.iter().fold(Data::Undefined, |any, part| self.merge(part, &any, choice, is_doubtful))
                }
                Data::Node(node) => Data::Node(self.graph.join(*node, choice)),
            },
            _ if !matches!(whole, Data::Parts(_)) => whole.clone(),
            Step::Part(index, _) => whole.part(index),
            Step::Swizzle(chosen, count, _) => {
                Data::of_parts(chosen[..count.into()].iter().map(|&index| whole.part(index.into())).collect())
            }
        };
        place.value = Value { ty, data };
        if let (Step::Any(choice), Some(address)) = (step, place.address) {
            place.address = Some(self.graph.join(address, choice));
        }
        place.steps.iter_mut().for_each(|steps| steps.push(step));
    }

    /// The part of a struct that is its base class `wanted`, or the struct itself.
    pub(super) fn base(&mut self, mut place: Place, wanted: RecordId) -> Place {
        while let Some(record) = self.program.record_of(place.value.ty).filter(|&record| record != wanted) {
            if !self.spend(self.program.records[record].height as usize) {
                break;
            }
            let (records, program) = (&self.program.records, &*self.program);
            let leads_there = |inner: RecordId| {
                inner == wanted || program.scopes.imports(records[inner].scope, records[wanted].scope)
            };
            let fields = &records[record].fields;
            let Some(index) = fields
                .iter()
                .position(|field| field.name.is_empty() && program.record_of(field.ty).is_some_and(leads_there))
            else {
                break;
            };
            let (step, ty) = (Step::Part(index, fields.len()), fields[index].ty);
            self.step(&mut place, step, ty);
        }
        place
    }

    fn field(&mut self, place: Place, record: RecordId, index: u32) -> Place {
        let mut place = self.base(place, record);
        let fields = &self.program.records[record].fields;
        let is_there = self.program.record_of(place.value.ty) == Some(record);
        let step = if is_there { Step::Part(index as usize, fields.len()) } else { Step::Any(Node::FIXED) };
        self.step(&mut place, step, fields[index as usize].ty);
        place
    }

    /// Goes from an object to what it holds.
    pub(super) fn contents(&mut self, place: &mut Place, choice: Node) {
        let Ty::Object(object) = self.program.types[place.value.ty] else { return };
        let address = self.with(choice, &place.value.data);
        place.address = Some(address);
        place.value = Value::of_node(object.element.unwrap_or(Types::UNKNOWN), self.graph.join(address, Node::INPUT));
    }

    fn member(&mut self, mut place: Place, name: Symbol) -> Place {
        self.contents(&mut place, Node::FIXED);
        if let Some(record) = self.program.record_of(place.value.ty) {
            match self.program.scopes.member(self.program.records[record].scope, name, true) {
                Some(Entity::Field(record, index)) => return self.field(place, record, index),
                Some(entity) => return self.entity_place(Some(entity), place.steps.is_some()),
                None => {}
            }
        }
        let vector = self
            .program
            .types
            .as_numeric(place.value.ty)
            .filter(|numeric| numeric.shape.components() <= 4 && !matches!(numeric.shape, Shape::Matrix(..)));
        let Some((vector, letters)) = vector.zip(swizzle(self.program.text(name))) else {
            self.step(&mut place, Step::Any(Node::FIXED), Types::UNKNOWN);
            return place;
        };
        let (mut chosen, count) = ([0; 4], letters.len() as u8);
        chosen.iter_mut().zip(letters).for_each(|(slot, index)| *slot = index as u8);
        let ty = self
            .program
            .types
            .numeric(vector.primitive, if count == 1 { Shape::Scalar } else { Shape::Vector(count.into()) });
        self.step(&mut place, Step::Swizzle(chosen, count, vector.shape.components() as u8), ty);
        place
    }

    fn element(&mut self, mut place: Place, index: Value) -> Place {
        let (ty, choice) = (place.value.ty, self.node(&index.data));
        match self.program.types[ty] {
            Ty::Record(_) => {
                return Place::temporary(self.operator(
                    crate::token::Kind::OpenBracket,
                    place,
                    vec![Place::temporary(index)],
                ));
            }
            Ty::Object(object) if object.object != Object::Inert => self.contents(&mut place, choice),
            _ => {
                let known_parts =
                    if let Data::Parts(parts) = &place.value.data { Some(parts.len()) } else { self.part_count(ty) };
                let position = index.data.constant().and_then(|number| usize::try_from(number.integer()?).ok());
                let step = position.zip(known_parts).filter(|(position, count)| position < count);
                let element = self.program.element_type(ty).unwrap_or(Types::UNKNOWN);
                self.step(
                    &mut place,
                    step.map_or(Step::Any(choice), |(position, count)| Step::Part(position, count)),
                    element,
                );
            }
        }
        place
    }

    pub(super) fn store(&mut self, place: &Place, value: Value) {
        let new = self.converted(value, place.value.ty).data;
        let steps = place.steps.as_deref().unwrap_or_default();
        let Some(slot) = place.slot.filter(|&slot| place.address.is_none() && !self.slots[slot].escapes) else {
            let choices = steps.iter().filter_map(|step| if let Step::Any(node) = step { Some(*node) } else { None });
            let address = choices.fold(place.address.unwrap_or_default(), |all, choice| self.graph.join(all, choice));
            let node = self.with(address, &new);
            return self.effect(node);
        };
        let is_certain = self.slots[slot].control == self.control.number;
        let mut data = std::mem::take(&mut self.slots[slot].value.data);
        self.update(&mut data, steps, &new, is_certain);
        // A variable of an unknown type may be a resource, which this writes to.
        if !steps.is_empty() && self.program.types.is_unknown(self.slots[slot].value.ty) {
            let node = self.node(&data);
            let node = self.graph.weak(node);
            self.effect(node);
        }
        (self.slots[slot].value.data, self.slots[slot].is_written) = (data, true);
    }

    fn update(&mut self, data: &mut Data, steps: &[Step], new: &Data, is_certain: bool) {
        let control = self.control;
        match steps {
            [] if is_certain => *data = new.clone(),
            [] => *data = self.merge(new, data, control.node, control.is_doubtful),
            [Step::Part(index, count), rest @ ..] => {
                if let Some(part) = self.parts_of(data, *count).get_mut(*index) {
                    self.update(part, rest, new, is_certain);
                }
            }
            [Step::Swizzle(_, _, 1)] => self.update(data, &[], new, is_certain),
            [Step::Swizzle(chosen, count, width)] => {
                for (position, &index) in chosen[..usize::from(*count)].iter().enumerate() {
                    self.update(data, &[Step::Part(index.into(), (*width).into())], &new.part(position), is_certain);
                }
            }
            _ => {
                let mut choice = self.with(control.node, new);
                for step in steps {
                    if let Step::Any(node) = step {
                        choice = self.graph.join(choice, *node);
                    }
                }
                *data = self.merge(&Data::Node(choice), data, Node::FIXED, control.is_doubtful);
            }
        }
    }

    /// Splits `data` if need be, so that one part can change.
    fn parts_of<'d>(&mut self, data: &'d mut Data, count: usize) -> &'d mut [Data] {
        if !matches!(data, Data::Parts(parts) if Rc::strong_count(parts) == 1) {
            self.spend(count / 16);
        }
        if !matches!(data, Data::Parts(_)) {
            *data = Data::Parts(Rc::new(vec![data.clone(); count]));
        }
        if let Data::Parts(parts) = data { Rc::make_mut(parts).as_mut_slice() } else { &mut [] }
    }
}
