//! The records of `!hlsl.uavs`, `!hlsl.srvs` and `!hlsl.cbufs`, which Clang wrote before it had handle intrinsics.

use super::{Resource, Shape};
use crate::rules::BINDING;
use crate::scalar::*;
use dxlens_ir::{GlobalId, Metadata, NodeId, Type};
use dxlens_spec::{ComponentType, ResourceClass, ResourceKind};

/// Lists every record's resource, used or not. Gives the globals that hold the contents of constant buffers.
pub fn declare_front_end_records(program: &mut Program) -> Vec<(GlobalId, ObjectKind)> {
    let module = program.source;
    let mut buffers = Vec::new();
    let lists =
        [("hlsl.srvs", ResourceClass::SRV), ("hlsl.uavs", ResourceClass::UAV), ("hlsl.cbufs", ResourceClass::CBuffer)];
    for (list, class) in lists {
        for &record in module.named_nodes(list) {
            let Some((global, resource)) = read(program, record, class) else {
                let message =
                    format!("a record of `!{list}` must hold a global, a kind of resource, a register and a space");
                program.error(&BINDING, module[record].span, &message);
                continue;
            };
            let buffer = program.resources.all.push(Resource { is_listed: true, ..resource });
            if class == ResourceClass::CBuffer {
                buffers.push((global, ObjectKind::Member { buffer, offset: 0, packed: true }));
            }
        }
    }
    buffers
}

fn read(program: &Program, record: NodeId, class: ResourceClass) -> Option<(GlobalId, Resource)> {
    let module = program.source;
    let int = |operand: Metadata| Some(module.md_int(operand)? as u32);
    let &[global, second, ref rest @ ..] = module.operands(record) else { return None };
    let spelling = module.md_str(second);
    let (kind, rasterizer_ordered, binding, register, space) = match *rest {
        [order] => {
            (kind_named(spelling?, class), spelling?.starts_with("Rasterizer"), Binding::Implicit, int(order)?, 0)
        }
        [kind, register, space] => (ResourceKind(int(kind)?), false, Binding::Explicit, int(register)?, int(space)?),
        [third, ordered, register, space] => {
            let kind = ResourceKind(int(if spelling.is_some() { third } else { second })?);
            (kind, int(ordered)? != 0, Binding::Explicit, int(register)?, int(space)?)
        }
        _ => return None,
    };
    let argument = spelling.and_then(|spelling| spelling.split_once('<')).map(|(_, argument)| argument);
    let component =
        if spelling.is_some() { argument.and_then(component_named) } else { int(rest[0]).map(ComponentType) };
    let global = global.as_value()?.as_global()?;
    let (contents, count) = match module[module[global].symbol.value_type] {
        Type::Array { len, element } => (element, u32::try_from(len).ok().filter(|&len| len > 0).unwrap_or(u32::MAX)),
        _ => (module[global].symbol.value_type, 1),
    };
    let mut shape = Shape { class, kind, rasterizer_ordered, ..Shape::default() };
    match kind {
        ResourceKind::CBuffer | ResourceKind::TBuffer => {
            (shape.contents, shape.size) =
                (Some(contents), Some(program.layout.of(contents).cbuffer_size.try_into().ok()?));
        }
        ResourceKind::StructuredBuffer => shape.size = stride(program, argument, component),
        _ if kind.is_typed() => shape.component = component,
        _ => {}
    }
    // Clang wrote -1 for a resource with no `register()`.
    let binding = if register == u32::MAX { Binding::Implicit } else { binding };
    kind.is_known().then(|| (global, Resource::new(shape, binding, [space, register, count], module[record].span)))
}

fn kind_named(spelling: &str, class: ResourceClass) -> ResourceKind {
    let name = spelling.split('<').next().unwrap_or_default();
    match name.trim_start_matches("RasterizerOrdered").trim_start_matches("RW") {
        _ if class == ResourceClass::CBuffer => ResourceKind::CBuffer,
        "Buffer" => ResourceKind::TypedBuffer,
        "ByteAddressBuffer" => ResourceKind::RawBuffer,
        name if name.ends_with("StructuredBuffer") => ResourceKind::StructuredBuffer,
        name => ResourceKind::from_name(name).unwrap_or(ResourceKind(u32::MAX)),
    }
}

/// The scalar in a template argument such as `vector<float, 4> >`.
fn component_named(argument: &str) -> Option<ComponentType> {
    use ComponentType as C;
    let names = [
        ("bool", C::I1),
        ("int16_t", C::I16),
        ("uint16_t", C::U16),
        ("int64_t", C::I64),
        ("uint64_t", C::U64),
        ("int", C::I32),
        ("uint", C::U32),
        ("unsigned int", C::U32),
        ("half", C::F16),
        ("float", C::F32),
        ("double", C::F64),
        ("snorm half", C::SNormF16),
        ("unorm half", C::UNormF16),
        ("snorm float", C::SNormF32),
        ("unorm float", C::UNormF32),
        ("snorm double", C::SNormF64),
        ("unorm double", C::UNormF64),
    ];
    let scalar = argument.trim_start().trim_start_matches("hlsl::").trim_start_matches("vector<");
    names.into_iter().find(|(name, _)| scalar.starts_with(name)).map(|(_, component)| component)
}

fn stride(program: &Program, argument: Option<&str>, component: Option<ComponentType>) -> Option<u32> {
    let name = argument.unwrap_or_default().trim_end_matches(['>', ' ']);
    if let Some(element) = program.source.find_struct(&format!("struct.{name}")) {
        return program.layout.of(element).size.try_into().ok();
    }
    let lanes = name.chars().last().and_then(|last| last.to_digit(10)).unwrap_or(1);
    Some(lanes * if component? == ComponentType::I1 { 4 } else { component?.bits() / 8 }).filter(|&stride| stride > 0)
}
