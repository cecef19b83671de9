//! The types that memory may have, and the structs that DXIL defines.

use std::cell::RefCell;

use dxlens_base::{IdMap, Rule};
use dxlens_dxil::metadata::without_arrays;
use dxlens_ir::{Module, Type, TypeId};

use crate::context::Context;
use crate::findings::At;

dxlens_base::rules! {
    DEFINED = "Types.Defined", "A type is not one that DXIL has.",
        "GPUs hold only integers, half, float, double, and arrays and structs of them.", "Use one of those types.";
    INT_WIDTH = "Types.IntWidth", "An integer has a width that DXIL lacks.",
        "Drivers know integers of 1, 8, 16, 32 and 64 bits only.", "Widen it to the next of those.";
    I8 = "Types.I8", "An instruction computes with i8.",
        "DXIL has i8 only for constant arguments of operations and for lifetime markers.", "Use i16 or i32.";
    NO_MULTI_DIM = "Types.NoMultiDim", "An array has more than one dimension.",
        "Drivers index variables with one number.", "Flatten the array and compute the index.";
    NO_POINTER_TO_POINTER = "Types.NoPtrToPtr", "Memory holds a pointer.",
        "A driver must see what each pointer refers to when it compiles.", "Store an index instead.";
    NO_VECTOR = "Types.NoVector", "Memory holds a vector that the shader model does not allow.",
        "Vectors need shader model 6.9 and at least two elements.", "Use an array or scalars.";
    RESERVED = "Decl.DxilNsReserved", "A variable's type has a name that starts with `dx.`.",
        "Those names belong to DXIL.", "Rename the struct.";
    STRUCT_USER = "Instr.DxilStructUser", "The result of a DXIL operation is used as a whole.",
        "Result structs exist only to be taken apart.", "Take out each field with extractvalue, and use that.";
}

static FAULTS: [(&Rule, &str); 7] = [
    (&DEFINED, "is not a type of DXIL"),
    (&INT_WIDTH, "is not 1, 8, 16, 32 or 64 bits wide"),
    (&NO_MULTI_DIM, "has more than one dimension"),
    (&NO_POINTER_TO_POINTER, "puts a pointer in memory"),
    (&NO_VECTOR, "is a vector, which needs shader model 6.9 and at least two elements"),
    (&STRUCT_USER, "is the result of an operation, and may not be stored"),
    (&RESERVED, "has a name that is reserved for DXIL"),
];

/// An index into [`FAULTS`].
#[derive(Clone, Copy)]
enum Fault {
    Undefined,
    Width,
    Dimensions,
    Pointer,
    Vector,
    Result,
    Reserved,
}

/// For each kind of fault, a type that has it.
type Faults = [Option<TypeId>; 7];

fn only(fault: Fault, ty: TypeId) -> Faults {
    let mut faults = Faults::default();
    faults[fault as usize] = Some(ty);
    faults
}

pub(crate) struct Types {
    pub handle: Option<TypeId>,
    pub node_handles: [Option<TypeId>; 2],
    is_result: IdMap<TypeId, bool>,
    struct_faults: RefCell<IdMap<TypeId, Option<Faults>>>,
}

impl Types {
    pub fn new(module: &Module, native_16bit: bool) -> Types {
        let mut is_result = IdMap::default();
        module
            .types()
            .filter(|&(id, _)| names_result(module, id, native_16bit))
            .for_each(|(id, _)| is_result[id] = true);
        Types {
            handle: module.find_struct("dx.types.Handle"),
            node_handles: ["dx.types.NodeHandle", "dx.types.NodeRecordHandle"].map(|name| module.find_struct(name)),
            is_result,
            struct_faults: RefCell::default(),
        }
    }

    /// Whether this is a struct that an operation returns.
    #[inline]
    pub fn is_result(&self, ty: TypeId) -> bool {
        self.is_result[ty]
    }
}

/// Whether a struct has the name of an operation's result, and the name agrees with its fields.
fn names_result(module: &Module, ty: TypeId, native_16bit: bool) -> bool {
    const PLAIN: [&str; 8] =
        ["i32c", "twoi32", "fouri32", "fouri16", "Dimensions", "Handle", "SamplePos", "splitdouble"];
    let Some(name) = module.struct_name(ty).and_then(|name| name.strip_prefix("dx.types.")) else { return false };
    let fields @ &[first, ..] = module.fields(ty) else { return PLAIN.contains(&name) };
    let scalar = &module[module.scalar_type(first)];
    let (letter, bits) = (if scalar.is_float() { 'f' } else { 'i' }, scalar.bits().unwrap_or(0));
    let expected = match (fields.len(), module[first].vector_len()) {
        _ if PLAIN.contains(&name) => return true,
        (2 | 5, Some(len)) => format!("ResRet.v{len}{letter}{bits}"),
        (5, None) => format!("ResRet.{letter}{bits}"),
        (2 | 4 | 8, None) => format!("CBufRet.{letter}{bits}{}", if native_16bit && bits == 16 { ".8" } else { "" }),
        _ => return false,
    };
    name == expected
}

/// Checks the type of a variable, or of what is loaded or stored. Returns whether it is sound.
#[inline]
pub(crate) fn check(cx: &Context, at: At, ty: TypeId) -> bool {
    matches!(ty, TypeId::FLOAT | TypeId::I32) || check_any(cx, at, ty)
}

fn check_any(cx: &Context, at: At, ty: TypeId) -> bool {
    let module = cx.module;
    let held = module[ty].pointee().unwrap_or(ty);
    let faults = match module[held] {
        Type::Ptr { .. } => only(Fault::Pointer, ty),
        Type::Array { element, .. } if matches!(module[element], Type::Array { .. }) => only(Fault::Dimensions, held),
        _ => element_faults(cx, held),
    };
    for (ty, (rule, problem)) in faults.iter().zip(FAULTS) {
        ty.iter().for_each(|&ty| fail!(cx, at, rule, "`{}` {problem}", cx.type_name(ty)));
    }
    faults == Faults::default()
}

fn element_faults(cx: &Context, ty: TypeId) -> Faults {
    let ty = without_arrays(cx.module, ty);
    match cx.module[ty] {
        Type::Struct(_) => {
            let known = cx.types.struct_faults.borrow()[ty];
            let faults = known.unwrap_or_else(|| struct_faults(cx, ty));
            cx.types.struct_faults.borrow_mut()[ty] = Some(faults);
            faults
        }
        Type::Half | Type::Float | Type::Double | Type::Int(1 | 8 | 16 | 32 | 64) => Faults::default(),
        Type::Int(_) => only(Fault::Width, ty),
        _ if cx.is_library => Faults::default(),
        Type::Vector { len: 2.., .. } if cx.model.at_least(6, 9) => Faults::default(),
        Type::Vector { .. } => only(Fault::Vector, ty),
        _ => only(Fault::Undefined, ty),
    }
}

fn struct_faults(cx: &Context, ty: TypeId) -> Faults {
    let mut faults = Faults::default();
    match cx.module.struct_name(ty).and_then(|name| name.strip_prefix("dx.")) {
        Some(name) if matches!(name, "types.Handle" | "types.HitObject") || name.starts_with("types.LinAlgMatrix") => {
            return faults;
        }
        Some(_) => {
            faults[Fault::Reserved as usize] = Some(ty);
            faults[Fault::Result as usize] = cx.types.is_result(ty).then_some(ty);
        }
        None => {}
    }
    for &field in cx.module.fields(ty) {
        let inner = if cx.module[field].is_pointer() { only(Fault::Pointer, field) } else { element_faults(cx, field) };
        faults.iter_mut().zip(inner).for_each(|(fault, inner)| *fault = fault.or(inner));
    }
    faults
}
