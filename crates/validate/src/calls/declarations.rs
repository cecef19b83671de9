//! Whether each operation is called through the function that DXIL prescribes for it.

use dxlens_base::IdMap;
use dxlens_dxil::ops::{function_name, has_function_type, is_overload_legal, overloads_of};
use dxlens_ir::{FunctionId, TypeId};
use dxlens_spec::opcode::{Class, Op, Slot};
use rustc_hash::FxHashMap;

use super::operations::CONSTANT;
use crate::analysis::OperationCall;
use crate::code::functions::UNUSED;
use crate::context::Context;
use crate::findings::At;

dxlens_base::rules! {
    UNKNOWN_OPCODE = "Instr.IllegalDXILOpCode", "An opcode names no operation.",
        "The first argument of a dx.op function tells the driver what to do.", "Correct the number.";
    EXPERIMENTAL = "Instr.ExpDXILOpCodeRequiresExpSM", "An experimental operation is used in a released shader model.",
        "Released drivers do not have it.", "Do without it, or use the preview shader model.";
    WRONG_CALLEE = "Instr.IllegalDXILOpFunction", "An opcode is passed to the wrong dx.op function.",
        "Each class of operations and each overload has one function, which drivers find by name.",
        "Correct the opcode, or call the function of its class.";
    OVERLOAD = "Instr.Oload", "An operation is used with a type that it does not have.",
        "Drivers implement the listed overloads only.", "Convert the operands, and check the declaration.";
    CALL_TYPE = "Instr.CallOload", "A call's types are not those of its operation.",
        "The driver would misread the arguments.", "Correct the opcode, or the declaration.";
}

/// The types that a function is overloaded on; `None` if its type lacks their places.
type Overloads = Option<Vec<TypeId>>;

/// What becomes of an operation that is called through some function.
#[derive(Clone, Copy, Default)]
struct Binding {
    is_legal_overload: bool,
    /// Whether the function has the type that the operation needs.
    fits: bool,
    /// The function that DXIL prescribes; `None` if the callee's type does not even say which overload is meant.
    prescribed: Option<Prescribed>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Prescribed {
    Declared(FunctionId),
    WrongType,
    Missing,
}

pub(super) struct Declarations<'a> {
    cx: &'a Context<'a>,
    /// The class that a function counts as. DXC decides that by the last call of each function.
    classes: IdMap<FunctionId, Option<Class>>,
    present: Vec<Class>,
    /// The operations of a class differ only in which overloads they allow.
    bindings: FxHashMap<(FunctionId, Class), (Overloads, Binding)>,
    /// For each operation, the function through which it was last called rightly.
    sound_callees: Vec<Option<FunctionId>>,
}

impl<'a> Declarations<'a> {
    pub fn new(cx: &'a Context<'a>) -> Declarations<'a> {
        let count = cx.module.functions().count();
        let classes = IdMap::filled(count, None);
        let bindings = FxHashMap::with_capacity_and_hasher(count, Default::default());
        let sound_callees = vec![None; Op::all().count()];
        let mut declarations = Declarations { cx, classes, present: Vec::new(), bindings, sound_callees };
        for call in cx.module.functions().filter_map(|(id, _)| cx.uses.functions[id].last_call) {
            let Some(op) = call.op else { continue };
            let (overloads, binding) = bind(cx, call.callee, op);
            declarations.bindings.insert((call.callee, op.class()), (overloads, binding));
            if let Some(Prescribed::Declared(function)) = binding.prescribed {
                declarations.classes[function] = Some(op.class());
                if !declarations.present.contains(&op.class()) {
                    declarations.present.push(op.class());
                }
            }
        }
        declarations
    }

    pub fn class(&self, function: FunctionId) -> Option<Class> {
        self.classes[function]
    }

    /// The calls in `function` of the functions of one class.
    pub fn calls_of(&self, function: FunctionId, class: Class) -> impl Iterator<Item = &OperationCall> {
        let calls = if self.present.contains(&class) { self.cx.uses.calls_in(function) } else { &[] };
        calls.iter().filter(move |call| self.classes[call.callee] == Some(class))
    }

    fn binding(&mut self, callee: FunctionId, op: Op) -> Binding {
        let cx = self.cx;
        let (overloads, binding) = self.bindings.entry((callee, op.class())).or_insert_with(|| bind(cx, callee, op));
        let is_legal_overload = overloads.as_ref().is_some_and(|overloads| is_overload_legal(cx.module, op, overloads));
        Binding { is_legal_overload, ..*binding }
    }

    /// Returns the operation if the call has its types.
    #[inline]
    pub fn check(&mut self, call: &OperationCall) -> Option<Op> {
        let Some(op) = call.op.filter(|op| !op.is_experimental()) else {
            self.refuse_opcode(call);
            return None;
        };
        if self.sound_callees[op as usize] == Some(call.callee) {
            return Some(op);
        }
        let binding = self.binding(call.callee, op);
        if !binding.is_legal_overload || binding.prescribed != Some(Prescribed::Declared(call.callee)) {
            return self.refuse_callee(call, op, binding).then_some(op);
        }
        self.sound_callees[op as usize] = Some(call.callee);
        Some(op)
    }

    fn is_last_call(&self, call: &OperationCall) -> bool {
        let last = self.cx.uses.functions[call.callee].last_call;
        last.is_some_and(|last| (last.function, last.inst) == (call.function, call.inst))
    }

    #[cold]
    fn refuse_opcode(&mut self, call: &OperationCall) {
        let (cx, at) = (self.cx, At::Instruction(call.function, call.inst));
        let arguments = cx.module[call.function].body.call_arguments(call.inst);
        match (call.op, arguments.first().and_then(|&opcode| cx.module.int(opcode))) {
            (Some(op), _) => fail!(cx, at, EXPERIMENTAL, "{} is experimental, and {} is not", op.name(), cx.model),
            (None, Some(number)) => fail!(cx, at, UNKNOWN_OPCODE, "no operation has the opcode {number}"),
            (None, None) => fail!(cx, at, CONSTANT, "the opcode is not a constant"),
        }
        let is_sound = |other: &OperationCall| other.callee == call.callee && other.op.is_some();
        if call.op.is_none() && self.is_last_call(call) && !cx.findings.is_full() && cx.uses.calls.iter().any(is_sound)
        {
            let name = cx.function_name(call.callee);
            fail!(cx, at, WRONG_CALLEE, "DXC identifies `{name}` by this call, and so refuses its other calls too");
        }
    }

    /// Returns whether the arguments can be checked all the same.
    #[cold]
    fn refuse_callee(&self, call: &OperationCall, op: Op, binding: Binding) -> bool {
        let (cx, at, name) = (self.cx, At::Instruction(call.function, call.inst), op.name());
        let (callee, ty) = (cx.function_name(call.callee), cx.module[call.callee].symbol.value_type);
        let overloads = overloads_of(cx.module, op, ty).unwrap_or_default();
        let right = function_name(cx.module, op, &overloads);
        if binding.prescribed == Some(Prescribed::WrongType) && right == callee {
            fail!(cx, at, WRONG_CALLEE, "`{callee}` is not declared as {name} needs it");
        } else if binding.prescribed != Some(Prescribed::Declared(call.callee)) {
            fail!(
                cx,
                at,
                WRONG_CALLEE,
                "opcode {} is {name}, which is called through `{right}`, not `{callee}`",
                op.number()
            );
        }
        if !binding.is_legal_overload {
            let types: Vec<_> = overloads.iter().map(|&ty| cx.type_name(ty)).collect();
            let types = if types.is_empty() { cx.type_name(ty) } else { types.join(", ") };
            fail!(cx, at, OVERLOAD, "{name} has no overload for `{types}`");
        } else if binding.prescribed == Some(Prescribed::WrongType) {
            fail!(cx, at, OVERLOAD, "`{right}` does not have the type that {name} needs");
        } else if !binding.fits {
            fail!(cx, at, CALL_TYPE, "`{}` is not the type of {name}", cx.type_name(ty));
        }
        if binding.prescribed == Some(Prescribed::Missing) && (binding.is_legal_overload || self.is_last_call(call)) {
            fail!(cx, at, UNUSED, "DXC declares `{right}` for this opcode, and nothing calls that");
        }
        binding.is_legal_overload && binding.fits && binding.prescribed != Some(Prescribed::WrongType)
    }
}

/// Whether the overload is legal is left to the caller, as that differs within a class.
fn bind(cx: &Context, callee: FunctionId, op: Op) -> (Overloads, Binding) {
    let (module, type_of) = (cx.module, |function: FunctionId| cx.module[function].symbol.value_type);
    let Some(overloads) = overloads_of(module, op, type_of(callee)) else { return (None, Binding::default()) };
    let has_type = |function| has_function_type(module, op, &overloads, cx.native_16bit, type_of(function));
    // Linking may rename a struct, so DXC corrects the name of a function that is overloaded on one.
    let renamed = || {
        let takes_structs = op.overloads().any(|kinds| kinds.allows(Slot::UserType) || kinds.allows(Slot::Object));
        (takes_structs && is_overload_legal(module, op, &overloads)).then_some(callee)
    };
    let fits = has_type(callee);
    let prescribed = match module.find_function(&function_name(module, op, &overloads)).or_else(renamed) {
        Some(function) if function == callee && fits || function != callee && has_type(function) => {
            Prescribed::Declared(function)
        }
        Some(_) => Prescribed::WrongType,
        None => Prescribed::Missing,
    };
    (Some(overloads), Binding { fits, prescribed: Some(prescribed), ..Binding::default() })
}
