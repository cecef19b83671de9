//! The name, type and overloads of the function through which an operation is called.

use dxlens_ir::{FunctionId, Module, Type, TypeId};
use dxlens_spec::opcode::{FUNCTION_PREFIX, Op, OperandType, Slot};

use super::GROUP_SHARED_SPACE;

const SCALARS: [(TypeId, Slot, &str); 8] = [
    (TypeId::HALF, Slot::Half, "f16"),
    (TypeId::FLOAT, Slot::Float, "f32"),
    (TypeId::DOUBLE, Slot::Double, "f64"),
    (TypeId::I1, Slot::I1, "i1"),
    (TypeId::I8, Slot::I8, "i8"),
    (TypeId::I16, Slot::I16, "i16"),
    (TypeId::I32, Slot::I32, "i32"),
    (TypeId::I64, Slot::I64, "i64"),
];

fn slot(module: &Module, ty: TypeId) -> Option<Slot> {
    let pointee = module[ty].pointee();
    let ty = pointee.unwrap_or(ty);
    match &module[ty] {
        Type::Struct(_) if pointee.is_some() => Some(Slot::UserType),
        Type::Struct(structure) => structure.name.map(|_| Slot::Object),
        _ => SCALARS.iter().find(|scalar| scalar.0 == ty).map(|scalar| scalar.1),
    }
}

/// How a type is spelled in the names of functions and of `dx.types`.
fn mangle(module: &Module, ty: TypeId, out: &mut String) {
    let ty = module[ty].pointee().unwrap_or(ty);
    if let Some(name) = module.struct_name(ty) {
        return out.extend(name.strip_prefix("dx.types.LinAlgMatrix").map_or(["", name], |shape| ["m", shape]));
    }
    if let Some(len) = module[ty].vector_len() {
        out.extend(["v", &len.to_string()]);
    }
    let element = module.scalar_type(ty);
    out.push_str(SCALARS.iter().find(|scalar| scalar.0 == element).map_or("?", |scalar| scalar.2));
}

/// The overloaded types that a function of type `function_type` has for `op`; `None` if it lacks their places.
pub fn overloads_of(module: &Module, op: Op, function_type: TypeId) -> Option<Vec<TypeId>> {
    let function = module[function_type].as_function()?;
    let places = || {
        let parameters = op.parameters().map(|parameter| parameter.ty).zip(function.parameters.iter().skip(1).copied());
        [(op.result(), function.result)].into_iter().chain(parameters)
    };
    let overload = |index| match places().find(|(place, _)| gives_overload(op, *place, index))? {
        (OperandType::Overload(_) | OperandType::IntPerElement(_), ty) => Some(ty),
        (OperandType::SharedPointer(_), ty) => module[ty].pointee(),
        (_, ty) => module[ty].element(0),
    };
    (0..op.overloads().count()).map(overload).collect()
}

fn gives_overload(op: Op, place: OperandType, index: usize) -> bool {
    let only_follows = matches!(place, OperandType::IntPerElement(_) | OperandType::Element) && op != Op::QuadVote;
    place.overload_index() == Some(index) && !only_follows
}

pub fn is_overload_legal(module: &Module, op: Op, overloads: &[TypeId]) -> bool {
    op.overloads().count() == overloads.len()
        && op.overloads().zip(overloads).all(|(allowed, &ty)| match module[ty] {
            Type::Vector { element, .. } => slot(module, element).is_some_and(|slot| allowed.allows_vector_of(slot)),
            _ => slot(module, ty).is_some_and(|slot| allowed.allows(slot)),
        })
}

/// `dx.op.unary.f32`.
pub fn function_name(module: &Module, op: Op, overloads: &[TypeId]) -> String {
    let mut name = String::with_capacity(64);
    name.extend([FUNCTION_PREFIX, op.class().name()]);
    for &ty in overloads {
        name.push('.');
        mangle(module, ty, &mut name);
    }
    name
}

/// A type that need not be in the module yet.
enum Wanted {
    Existing(TypeId),
    Derived(Type),
    /// `dx.types.NAME` and its fields.
    Named(String, Vec<TypeId>),
    /// `dx.types.NAME`, which no overload changes.
    Fixed(&'static str),
}

impl Wanted {
    fn new(module: &Module, place: OperandType, overloads: &[TypeId], native_16bit: bool) -> Wanted {
        let overload = place.overload_index().and_then(|index| overloads.get(index).copied()).unwrap_or_default();
        let int = |bits| SCALARS[3..].iter().map(|scalar| scalar.0).find(|&ty| module[ty].bits() == Some(bits));
        let named = |prefix: &str, suffix: &str, fields| {
            let mut name = String::with_capacity(24);
            name.push_str(prefix);
            mangle(module, overload, &mut name);
            name.push_str(suffix);
            Wanted::Named(name, fields)
        };
        match (place, module[overload].vector_len()) {
            (OperandType::Void | OperandType::Unknown, _) => Wanted::Existing(TypeId::VOID),
            (OperandType::Half, _) => Wanted::Existing(TypeId::HALF),
            (OperandType::Float, _) => Wanted::Existing(TypeId::FLOAT),
            (OperandType::Double, _) => Wanted::Existing(TypeId::DOUBLE),
            (OperandType::Int(bits), _) | (OperandType::IntPerElement(bits), None) => Wanted::Derived(Type::Int(bits)),
            (OperandType::IntPerElement(bits), Some(len)) => {
                Wanted::Derived(Type::Vector { len, element: int(bits).unwrap_or_default() })
            }
            (OperandType::FloatPointer, _) => Wanted::Derived(Type::Ptr { space: 0, pointee: Some(TypeId::FLOAT) }),
            (OperandType::IntPair, _) => Wanted::Derived(Type::Vector { len: 2, element: TypeId::I32 }),
            (OperandType::Named(name), _) => Wanted::Fixed(name),
            (OperandType::Overload(_), _) => Wanted::Existing(overload),
            (OperandType::SharedPointer(_), _) => {
                Wanted::Derived(Type::Ptr { space: GROUP_SHARED_SPACE, pointee: Some(overload) })
            }
            (OperandType::Element, _) => Wanted::Existing(module.scalar_type(overload)),
            (OperandType::Nine, _) => Wanted::Derived(Type::Vector { len: 9, element: overload }),
            (OperandType::Four, _) => named("four", "", vec![overload; 4]),
            (OperandType::ResourceResult, Some(_)) => named("ResRet.", "", vec![overload, TypeId::I32]),
            (OperandType::ResourceResult, None) => named("ResRet.", "", [&[overload; 4][..], &[TypeId::I32]].concat()),
            (OperandType::CBufferResult, _) => match module[overload].bits() {
                Some(64) => named("CBufRet.", "", vec![overload; 2]),
                Some(16) if native_16bit => named("CBufRet.", ".8", vec![overload; 8]),
                _ => named("CBufRet.", "", vec![overload; 4]),
            },
        }
    }

    fn intern(self, module: &mut Module) -> TypeId {
        match self {
            Wanted::Existing(ty) => ty,
            Wanted::Derived(ty) => module.intern_type(ty),
            Wanted::Named(name, fields) => module.named_struct(&format!("dx.types.{name}"), &fields, false),
            Wanted::Fixed(name) => named_type(module, name),
        }
    }

    /// As in DXC, a struct is known by its name alone.
    fn is(&self, module: &Module, ty: TypeId) -> bool {
        let name = || module.struct_name(ty).and_then(|name| name.strip_prefix("dx.types."));
        match self {
            Wanted::Existing(wanted) => *wanted == ty,
            Wanted::Derived(wanted) => *wanted == module[ty],
            Wanted::Named(wanted, _) => name() == Some(wanted),
            Wanted::Fixed(wanted) => name() == Some(wanted),
        }
    }
}

/// The result, the opcode, then the other parameters.
fn signature(module: &Module, op: Op, overloads: &[TypeId], native_16bit: bool) -> impl Iterator<Item = Wanted> {
    let places = [op.result(), OperandType::Int(32)].into_iter().chain(op.parameters().map(|parameter| parameter.ty));
    places.map(move |place| Wanted::new(module, place, overloads, native_16bit))
}

/// The struct `dx.types.NAME` that no overload changes, such as `Handle` or `ResBind`.
pub fn named_type(module: &mut Module, name: &'static str) -> TypeId {
    let fields: &[TypeId] = match name {
        "Handle" | "HitObject" | "NodeHandle" | "NodeRecordHandle" => {
            &[module.intern_type(Type::Ptr { space: 0, pointee: Some(TypeId::I8) })]
        }
        "ResBind" => &[TypeId::I32, TypeId::I32, TypeId::I32, TypeId::I8],
        "Dimensions" | "fouri32" => &[TypeId::I32; 4],
        "SamplePos" => &[TypeId::FLOAT; 2],
        "i32c" => &[TypeId::I32, TypeId::I1],
        _ => &[TypeId::I32; 2],
    };
    Wanted::Named(name.to_owned(), fields.to_vec()).intern(module)
}

/// Whether `function_type` is the one that [`declare`] would give the function.
pub fn has_function_type(
    module: &Module,
    op: Op,
    overloads: &[TypeId],
    native_16bit: bool,
    function_type: TypeId,
) -> bool {
    module[function_type].as_function().is_some_and(|function| {
        let mut types = [&function.result].into_iter().chain(&function.parameters);
        !function.variadic
            && signature(module, op, overloads, native_16bit)
                .all(|wanted| types.next().is_some_and(|&ty| wanted.is(module, ty)))
            && types.next().is_none()
    })
}

/// The function for `op`, declared with its types if it is new. Overloads that the operation has no use for are ignored.
pub fn declare(module: &mut Module, op: Op, overloads: &[TypeId], native_16bit: bool) -> FunctionId {
    let overloads = &overloads[..op.overloads().count().min(overloads.len())];
    let name = function_name(module, op, overloads);
    module.find_function(&name).unwrap_or_else(|| {
        let wanted: Vec<_> = signature(module, op, overloads, native_16bit).collect();
        let types: Vec<_> = wanted.into_iter().map(|wanted| wanted.intern(module)).collect();
        let function_type = module.function_type(types[0], &types[1..]);
        let keywords: Vec<_> = op.attribute().into_iter().chain(["nounwind"]).collect();
        let attributes = module.function_attributes(&keywords);
        module.declare_function(&name, function_type, attributes)
    })
}
