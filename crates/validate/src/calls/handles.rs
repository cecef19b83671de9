//! How handles are made, and which resource each stands for.

use std::fmt;

use dxlens_base::IdMap;
use dxlens_dxil::ResourceProperties;
use dxlens_dxil::metadata::Resource;
use dxlens_ir::{self as ir, CastOp, ConstKind, FunctionId, InstId, Type, Value};
use dxlens_spec::opcode::{Class, Op};
use dxlens_spec::{ComponentType, ResourceClass, ResourceKind};
use rustc_hash::FxHashMap;

use super::Call;
use super::declarations::Declarations;
use crate::analysis::{OperationCall, Roots};
use crate::code::instructions::{UNINITIALIZED, is_plain};
use crate::context::Context;
use crate::findings::At;
use crate::module::resources::{INVALID_SAMPLER, REORDER_COHERENT, describe};

dxlens_base::rules! {
    CONSTANT_RANGE = "Instr.OpConstRange", "An argument names a resource, register or element that is not declared.",
        "The driver would look outside its tables.", "Correct the number, or the declaration.";
    NOT_CREATED = "Instr.HandleNotFromCreateHandle", "A handle does not come straight from the call that describes it.",
        "The driver must know the kind of resource at each use.",
        "Choose between indices rather than handles; from shader model 6.6 on, pass it through AnnotateHandle.";
    RESOURCE_USER = "Instr.ResourceUser", "A library's resource variable is used as ordinary data.",
        "The linker must be able to replace each use with a handle.", "Only index it, load it and create a handle.";
    SHARED_VARIABLE = "Instr.ResourceMapToSingleEntry", "One variable stands for resources of different kinds.",
        "A handle that is made from it would be ambiguous.", "Give each resource its own variable.";
}

/// What a handle stands for. Its kind is `Invalid` if that is not known.
#[derive(Clone, Copy, Default)]
pub(super) struct Handle {
    properties: ResourceProperties,
    range_id: Option<u32>,
}

impl Handle {
    pub fn kind(self) -> ResourceKind {
        self.properties.kind()
    }

    pub fn class(self) -> Option<ResourceClass> {
        self.properties.class()
    }

    pub fn is_uav(self) -> bool {
        self.properties.is_uav()
    }

    pub fn has_counter(self) -> bool {
        self.properties.compares_or_counts()
    }

    /// `None` if this is not a sampler.
    pub fn compares(self) -> Option<bool> {
        (self.kind() == ResourceKind::Sampler).then_some(self.properties.compares_or_counts())
    }

    pub fn cbuffer_size(self) -> Option<u32> {
        (self.kind() == ResourceKind::CBuffer).then_some(self.properties.bytes())
    }

    pub fn element_type(self) -> ComponentType {
        let is_view = matches!(self.class(), Some(ResourceClass::SRV | ResourceClass::UAV));
        let has_format = is_view && self.kind() != ResourceKind::StructuredBuffer;
        if has_format { self.properties.component_type() } else { ComponentType::Invalid }
    }

    /// The resource's ID, for a handle from `CreateHandle`.
    pub fn range_id(self) -> Option<u32> {
        self.range_id
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.class() {
            None => f.write_str("an unknown resource"),
            Some(_) => write!(f, "`{}`", self.properties),
        }
    }
}

pub(super) struct Handles<'a> {
    cx: &'a Context<'a>,
    known: FxHashMap<(FunctionId, InstId), Handle>,
}

impl<'a> Handles<'a> {
    pub fn new(cx: &'a Context<'a>, declarations: &Declarations) -> Handles<'a> {
        let mut handles = Handles { cx, known: FxHashMap::default() };
        let declared = cx
            .metadata
            .resources
            .by_class
            .each_ref()
            .map(|resources| resources.iter().map(|resource| properties_of(cx, resource)).collect::<Vec<_>>());
        if cx.is_library {
            handles.follow_variables(&declared);
        }
        for site in &cx.uses.calls {
            let handle = match declarations.class(site.callee) {
                Some(Class::CreateHandle) if !cx.is_library => from_range(cx, site, &declared),
                Some(Class::CreateHandleFromBinding) => from_binding(cx, site),
                Some(Class::AnnotateHandle) => from_annotation(cx, site),
                _ => None,
            };
            handles.known.extend(handle.map(|handle| ((site.function, site.inst), handle)));
        }
        handles
    }

    pub fn known(&self, call: &Call, index: usize) -> Handle {
        let handle = call.argument(index).as_inst().and_then(|inst| self.known.get(&(call.function, inst)));
        handle.copied().unwrap_or_default()
    }

    /// A library's loaded variable does not count.
    pub fn made_by_call(&self, call: &Call, index: usize) -> Handle {
        let body = &self.cx.module[call.function].body;
        let is_call = call.argument(index).as_inst().is_some_and(|inst| matches!(body[inst].op, ir::Op::Call(_)));
        if is_call { self.known(call, index) } else { Handle::default() }
    }

    /// The resource of an operation that depends on its kind.
    pub fn used(&self, call: &Call, index: usize) -> Handle {
        if self.is_blank(call.argument(index)) {
            fail!(self.cx, call, NOT_CREATED, "`{}` of {} stands for no resource", call.parameter(index), call.name());
        }
        self.made_by_call(call, index)
    }

    fn is_blank(&self, value: Value) -> bool {
        matches!(self.cx.module.const_kind(value), Some(ConstKind::Undef | ConstKind::Poison | ConstKind::Null))
    }

    #[inline]
    pub fn check_arguments(&self, call: &Call) {
        if matches!(
            call.op,
            Op::AnnotateHandle | Op::AnnotateNodeHandle | Op::AnnotateNodeRecordHandle | Op::CreateHandleForLib
        ) {
            return;
        }
        let (cx, types) = (self.cx, &self.cx.types);
        let parameters = cx.module[call.callee].body.arguments.iter().enumerate();
        for (index, parameter) in parameters.filter(|(_, parameter)| !is_plain(parameter.ty)) {
            let is_resource = Some(parameter.ty) == types.handle;
            if (is_resource || types.node_handles.contains(&Some(parameter.ty))) && self.is_blank(call.argument(index))
            {
                fail!(
                    cx,
                    call,
                    UNINITIALIZED,
                    "the handle `{}` of {} is undefined",
                    call.parameter(index),
                    call.name()
                );
            } else if is_resource {
                self.check_origin(call, index);
            }
        }
    }

    fn check_origin(&self, call: &Call, index: usize) {
        let (cx, handle) = (self.cx, self.made_by_call(call, index));
        if handle.class().is_none() {
            fail!(
                cx,
                call,
                NOT_CREATED,
                "the resource behind `{}` of {} is not known",
                call.parameter(index),
                call.name()
            );
            if let Some(origin) = call.argument(index).as_inst() {
                cx.findings.note(At::Instruction(call.function, origin), "the handle comes from here");
            }
        } else if handle.properties.is_reorder_coherent() && !cx.model.at_least(6, 9) {
            fail!(cx, call, REORDER_COHERENT, "{handle} needs shader model 6.9; this module declares {}", cx.model);
        }
    }

    /// Follows a library's resource variables through indexing and loads to their handles.
    fn follow_variables(&mut self, declared: &[Vec<ResourceProperties>; 4]) {
        let cx = self.cx;
        let mut variables = FxHashMap::<Value, (&Resource, ResourceProperties)>::default();
        for (resource, &properties) in cx.metadata.resources.by_class.iter().flatten().zip(declared.iter().flatten()) {
            let Some(symbol) = resource.symbol else { continue };
            let &mut (first, first_properties) = variables.entry(symbol).or_insert((resource, properties));
            if first_properties != properties {
                let (this, other) = (describe(resource), describe(first));
                fail!(
                    cx,
                    resource.span,
                    SHARED_VARIABLE,
                    "{this} has the variable of {other}, which is of another kind"
                );
            }
        }
        let mut globals = IdMap::default();
        variables
            .iter()
            .filter_map(|(symbol, &known)| Some((symbol.as_global()?, known)))
            .for_each(|(id, known)| globals[id] = Some(known));
        if !variables.is_empty() {
            cx.module.functions().for_each(|(function, _)| self.follow_in(function, &globals));
        }
    }

    fn follow_in(
        &mut self,
        function: FunctionId,
        globals: &IdMap<ir::GlobalId, Option<(&Resource, ResourceProperties)>>,
    ) {
        let (cx, body) = (self.cx, &self.cx.module[function].body);
        let mut roots = Roots::new(cx.module, body, |op| matches!(op, ir::Op::Gep { .. } | ir::Op::Load { .. }));
        for inst in body.insts() {
            for &operand in body.operands(inst) {
                let root = roots.of(operand);
                let Some((resource, properties)) = cx.module.constant_base(root).as_global().and_then(|id| globals[id])
                else {
                    continue;
                };
                let is_allowed = root.as_global().is_some()
                    && match body[inst].op {
                        ir::Op::Gep { .. } | ir::Op::Load { .. } | ir::Op::Call(_) => true,
                        ir::Op::Cast(CastOp::Bitcast) => cx.users(function).of(inst).next().is_none(),
                        _ => false,
                    };
                let opcode = dxlens_dxil::OpCall::at(cx.module, body, inst).map(|call| call.op);
                if !is_allowed {
                    let (at, user) = (At::Instruction(function, inst), body[inst].op.keyword());
                    fail!(cx, at, RESOURCE_USER, "{user} uses the variable of {}", describe(resource));
                } else if opcode == Some(Op::CreateHandleForLib) || matches!(body[inst].op, ir::Op::Load { .. }) {
                    self.known.insert((function, inst), Handle { properties, range_id: None });
                }
            }
        }
    }
}

fn properties_of(cx: &Context, resource: &Resource) -> ResourceProperties {
    match resource.sampler_kind {
        INVALID_SAMPLER => ResourceProperties::default(),
        _ => ResourceProperties::of(cx.module, resource),
    }
}

fn argument(cx: &Context, site: &OperationCall, index: usize) -> Value {
    cx.module[site.function].body.call_arguments(site.inst).get(index).copied().unwrap_or(Value::Index(0))
}

/// Reports a call that makes no handle.
fn refuse(cx: &Context, site: &OperationCall, message: fmt::Arguments) -> Option<Handle> {
    cx.findings.error(At::Instruction(site.function, site.inst), &CONSTANT_RANGE, message);
    None
}

fn from_range(cx: &Context, site: &OperationCall, declared: &[Vec<ResourceProperties>; 4]) -> Option<Handle> {
    let [class, id, register] =
        [1, 2, 3].map(|index| cx.module.int(argument(cx, site, index)).map(|value| value as u32));
    let (Some(class @ 0..4), Some(id)) = (class, id) else {
        return refuse(cx, site, format_args!("the class must be a constant from 0 to 3, and the ID a constant"));
    };
    let resources = cx.metadata.resources.of(ResourceClass(class));
    let Some(resource) = resources.get(id as usize) else {
        let (class, count) = (ResourceClass(class), resources.len());
        return refuse(cx, site, format_args!("no {class} has the ID {id}: the module declares {count}"));
    };
    match register {
        None if !matches!(cx.module[resource.ty], Type::Array { .. }) => {
            refuse(cx, site, format_args!("the register is not a constant, but {} is not an array", describe(resource)))
        }
        Some(register) if !(resource.lower_bound..=resource.upper_bound()).contains(&register) => {
            refuse(cx, site, format_args!("register {register} is outside {}", describe(resource)))
        }
        _ => Some(Handle { properties: declared[class as usize][id as usize], range_id: Some(id) }),
    }
}

/// Such a handle is not known until it is annotated.
fn from_binding(cx: &Context, site: &OperationCall) -> Option<Handle> {
    let binding = [0, 1, 2, 3].map(|field| cx.module.int_element(argument(cx, site, 1), field));
    let [Some(first), Some(last), Some(_), Some(0..4)] = binding else {
        return refuse(cx, site, format_args!("the binding must be a constant with a class from 0 to 3"));
    };
    let register = cx.module.int(argument(cx, site, 2)).filter(|register| !(first..=last).contains(register))?;
    refuse(cx, site, format_args!("register {register} is outside the binding's {first} to {last}"))
}

fn from_annotation(cx: &Context, site: &OperationCall) -> Option<Handle> {
    match ResourceProperties::read(cx.module, argument(cx, site, 2)) {
        Some(properties) if properties.class().is_some() => Some(Handle { properties, range_id: None }),
        _ => refuse(cx, site, format_args!("the properties must be a constant that names a kind of resource")),
    }
}
