//! Which resources and cbuffer members an entry point needs.
//!
//! DXC drops what no output depends on before it assigns registers. This module runs the code abstractly, with calls
//! inlined and constants folded, and records only what each value depends on. Code under a condition that is not
//! constant runs once, and its assignments are merged with the old values.

mod call;
mod expression;
mod graph;
mod intrinsic;
mod looping;
mod mention;
mod place;
mod statement;
mod value;

use dxlens_base::IdMap;

use crate::bindings::Catalog;
use crate::declare::{FunctionId, Program, ScopeId, Scopes, Storage, VariableId};
use crate::symbol::Symbol;
use graph::{Graph, Node};
use intrinsic::Intrinsic;
pub use mention::Mentions;
use value::{Data, Value};

/// How many steps all tracing of one source may take. Past it, whatever the code mentions may be used.
pub const MAX_STEPS: u32 = 1 << 20;

/// How deep expressions, statements and calls are followed, all counted together.
const MAX_DEPTH: u32 = 400;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Liveness {
    /// No code that can run names it.
    #[default]
    Unreached,
    /// Code names it, but no output depends on that code.
    Dropped,
    /// Whether it is needed hangs on the optimiser.
    Possible,
    Live,
}

impl Liveness {
    pub fn used(self) -> Option<bool> {
        (self != Liveness::Possible).then_some(self == Liveness::Live)
    }
}

pub struct Usage {
    /// In the order of the [`Catalog`].
    pub resources: Vec<Liveness>,
    /// For each resource, whether its counter is used.
    pub counters: Vec<bool>,
    pub variables: IdMap<VariableId, Liveness>,
    /// Whether the resource heap, and the sampler heap, are indexed.
    pub heaps: [bool; 2],
}

/// The condition under which code runs.
#[derive(Clone, Copy, Default)]
struct Control {
    node: Node,
    /// Code with the same number runs exactly as often.
    number: u32,
    /// Whether a condition is constant, but was not worked out.
    is_doubtful: bool,
}

/// A variable's storage.
#[derive(Clone, Default)]
struct Slot {
    value: Value,
    /// The number of the control under which it was declared.
    control: u32,
    /// Whether what is stored is seen by others.
    escapes: bool,
    is_written: bool,
    /// A local's name, and the slot that the name had before.
    name: Symbol,
    hidden: u32,
    /// For a global, the root function for which it was last initialised, counted from 1.
    epoch: u32,
}

/// The slots of locals, which are a stack, and from [`FIRST_GLOBAL`] on those of global variables.
#[derive(Default)]
struct Slots {
    locals: Vec<Slot>,
    globals: IdMap<VariableId, Slot>,
}

const FIRST_GLOBAL: usize = 1 << 30;

impl std::ops::Index<usize> for Slots {
    type Output = Slot;

    fn index(&self, slot: usize) -> &Slot {
        slot.checked_sub(FIRST_GLOBAL)
            .map_or_else(|| &self.locals[slot], |index| &self.globals[VariableId::from_index(index)])
    }
}

impl std::ops::IndexMut<usize> for Slots {
    fn index_mut(&mut self, slot: usize) -> &mut Slot {
        match slot.checked_sub(FIRST_GLOBAL) {
            Some(index) => &mut self.globals[VariableId::from_index(index)],
            None => &mut self.locals[slot],
        }
    }
}

/// The function that is being followed.
#[derive(Clone)]
struct Frame {
    scope: ScopeId,
    /// Slots below this one are not its locals.
    floor: usize,
    this: Option<usize>,
    control: u32,
    result: Value,
    /// What decides whether it has returned, and whether the innermost loop or switch was left.
    returns: Option<Node>,
    breaks: Option<Node>,
}

impl Frame {
    fn new(scope: ScopeId, floor: usize, control: Control) -> Frame {
        Frame {
            scope,
            floor,
            this: None,
            control: control.number,
            result: Value::default(),
            returns: None,
            breaks: None,
        }
    }
}

struct Tracer<'a, 'p> {
    program: &'p mut Program<'a>,
    catalog: &'p Catalog,
    mentions: &'p Mentions,
    graph: Graph,
    resource_nodes: Vec<Node>,
    /// Set once a variable has been read.
    variable_nodes: IdMap<VariableId, Option<Node>>,
    /// Depends on all that the shader does.
    effects: Node,
    counters: Node,
    heaps: [Node; 2],
    slots: Slots,
    /// The slot of each name, by symbol; 0 for none.
    locals: Vec<u32>,
    intrinsics: Vec<Option<Intrinsic>>,
    /// The statics that a call can change.
    statics: Vec<VariableId>,
    frame: Frame,
    control: Control,
    controls: u32,
    epoch: u32,
    depth: u32,
    fuel: u32,
    has_given_up: bool,
    /// The names of functions that may be called, but were not followed.
    suspects: Vec<Symbol>,
}

/// Follows `roots`, and takes the steps that it needs from `fuel`.
pub fn trace(
    program: &mut Program<'_>,
    catalog: &Catalog,
    mentions: &Mentions,
    roots: &[FunctionId],
    fuel: &mut u32,
) -> Usage {
    let mut graph = Graph::default();
    let is_changeable =
        |&id: &VariableId| program.variables[id].storage == Storage::Static && program.variables[id].constant.is_none();
    let symbol_count = program.tokens.symbols.len();
    let mut tracer = Tracer {
        resource_nodes: catalog.resources.iter().map(|_| graph.open(Node::INPUT)).collect(),
        heaps: [(); 2].map(|()| graph.open(Node::INPUT)),
        graph,
        variable_nodes: IdMap::default(),
        effects: Node::FIXED,
        counters: Node::FIXED,
        // Slot 0 stands for no local.
        slots: Slots { locals: vec![Slot::default()], ..Slots::default() },
        locals: vec![0; symbol_count],
        intrinsics: vec![None; symbol_count],
        statics: program.variables.ids().filter(is_changeable).collect(),
        frame: Frame::new(Scopes::GLOBAL, 1, Control::default()),
        control: Control::default(),
        controls: 0,
        epoch: 0,
        depth: 0,
        fuel: *fuel,
        has_given_up: false,
        suspects: Vec::new(),
        program,
        catalog,
        mentions,
    };
    let was_quiet = std::mem::replace(&mut tracer.program.is_quiet, true);
    roots.iter().for_each(|&root| tracer.run_root(root));
    if tracer.has_given_up {
        tracer.suspects.extend(roots.iter().map(|&root| tracer.program.functions[root].syntax.declarator.name.symbol));
    }
    tracer.program.is_quiet = was_quiet;
    *fuel = tracer.fuel;
    tracer.finish()
}

impl Tracer<'_, '_> {
    /// Accounts for work; returns false once there has been too much.
    fn spend(&mut self, steps: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(steps.try_into().unwrap_or(u32::MAX));
        self.has_given_up |= self.fuel == 0;
        !self.has_given_up
    }

    /// Runs `work` one level deeper, unless a limit is reached.
    #[inline]
    fn deeper<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.has_given_up |= self.depth >= MAX_DEPTH;
        if !self.spend(1) {
            return T::default();
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// Records that the code here has an effect, which depends on `node`.
    fn effect(&mut self, node: Node) {
        let mut node = self.graph.join(node, self.control.node);
        if self.control.is_doubtful {
            node = self.graph.weak(node);
        }
        self.effects = self.graph.join(self.effects, node);
    }

    fn finish(mut self) -> Usage {
        let (sure, possible) = (self.graph.reach(self.effects, false), self.graph.reach(self.effects, true));
        let liveness = |node: Node, otherwise| match (sure[node.index()], possible[node.index()]) {
            (true, _) => Liveness::Live,
            (_, true) => Liveness::Possible,
            _ => otherwise,
        };
        let mut resources: Vec<Liveness> =
            self.resource_nodes.iter().map(|&node| liveness(node, Liveness::Unreached)).collect();
        let suspected = self.mentions.reach(self.program, std::mem::take(&mut self.suspects));
        let mut variables = IdMap::default();
        for (id, variable) in self.program.variables.iter() {
            let is_suspected = suspected[variable.declarator.name.symbol.index()];
            let read = self.variable_nodes[id];
            let least =
                if is_suspected { Liveness::Possible } else { read.map_or(Liveness::Unreached, |_| Liveness::Dropped) };
            variables[id] = read.map_or(least, |node| liveness(node, least));
            for index in self.catalog.resources_of(id) {
                resources[index] = resources[index].max(least);
            }
        }
        let counted = self.graph.reach(self.counters, true);
        Usage {
            heaps: self.heaps.map(|heap| possible[heap.index()]),
            counters: self.resource_nodes.iter().map(|node| counted[node.index()]).collect(),
            resources,
            variables,
        }
    }

    /// The slot of a global variable, which is initialised when it is first used.
    fn global_slot(&mut self, id: VariableId) -> usize {
        let variable = &self.program.variables[id];
        let (ty, storage, scope, initializer) =
            (variable.ty, variable.storage, variable.scope, variable.declarator.initializer);
        let slot = FIRST_GLOBAL + id.index();
        if std::mem::replace(&mut self.slots[slot].epoch, self.epoch) == self.epoch {
            return slot;
        }
        let value = match (storage, initializer) {
            (Storage::Uniform(_) | Storage::Resource, _) => self.bound_value(id),
            (Storage::Static, Some(initializer)) => {
                let control = std::mem::take(&mut self.control);
                let frame =
                    std::mem::replace(&mut self.frame, Frame::new(scope, self.slots.locals.len(), self.control));
                let value = self.initial_value(ty, initializer);
                (self.frame, self.control) = (frame, control);
                value
            }
            (Storage::Static, None) => Value { ty, data: Data::ZERO },
            _ => Value { ty, data: Data::Node(Node::INPUT) },
        };
        self.slots[slot] =
            Slot { value, escapes: storage == Storage::GroupShared, epoch: self.epoch, ..Slot::default() };
        slot
    }

    /// The contents of a variable that the application fills.
    fn bound_value(&mut self, id: VariableId) -> Value {
        let (ty, nested) = (self.program.variables[id].ty, self.catalog.nested_in[id].clone());
        let source = self.catalog.holder_of[id].map_or(Node::INPUT, |index| self.resource_nodes[index]);
        let node = *self.variable_nodes[id].get_or_insert_with(|| self.graph.open(source));
        if nested.is_empty() {
            return Value {
                ty,
                data: if self.program.components(ty) == 0 { Data::Undefined } else { Data::Node(node) },
            };
        }
        let ty = self.program.held_resources(ty).unwrap_or(ty);
        self.spend(nested.len());
        Value { ty, data: self.with_resources(ty, node, &mut { nested.start }) }
    }
}
