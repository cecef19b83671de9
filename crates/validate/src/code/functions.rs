//! The heads of functions: what is declared, and with which parameters and attributes.

use dxlens_base::IdMap;
use dxlens_dxil::metadata::without_arrays;
use dxlens_ir::{Attribute, FunctionId, Module, Type, TypeId};
use dxlens_spec::ShaderKind;

use super::attachments::USED;
use super::instructions::is_lifetime_marker;
use crate::context::Context;
use crate::findings::At;

dxlens_base::rules! {
    EXTERNAL = "Decl.DxilFnExtern", "A function is declared but not defined.",
        "Only libraries are linked; a shader may declare DXIL operations only.", "Define the function, or link it in.";
    UNUSED = "Decl.UsedExternalFunction", "A declared function is never called.",
        "Drivers and tools take each declaration as a feature in use.", "Remove the declaration.";
    CALLED = "Decl.FnIsCalled", "A declared function is used other than by calling it.",
        "DXIL has no function pointers.", "Call it directly.";
    ATTRIBUTE = "Decl.FnAttribute", "A function has a string attribute that DXIL does not define.",
        "Only \"fp32-denorm-mode\" and \"waveops-include-helper-lanes\" mean anything to drivers.", "Remove it.";
    FLATTEN = "Decl.FnFlattenParam", "A function takes a struct.",
        "Outside libraries, parameters are scalars or arrays.", "Pass each field, or inline the function.";
    RESOURCE = "Decl.ResourceInFnSig", "A function takes or returns a resource or other object.",
        "The driver must see which resource each operation uses.", "Inline the function, or use a global resource.";
    ENTRY_PARAMETERS = "Flow.FunctionCall", "An entry point has parameters.",
        "Inputs and outputs pass through operations such as LoadInput.", "Remove the parameters.";
    RETURN_VOID = "Decl.ShaderReturnVoid", "An entry point returns a value.",
        "Outputs pass through operations such as StoreOutput.", "Return void.";
    EXTRA_ARGUMENTS = "Decl.ExtraArgs", "A ray tracing shader has too many parameters.",
        "The runtime passes a payload, and attributes to hit shaders only.", "Move the data into the payload.";
    MISSING_ARGUMENT = "Decl.ShaderMissingArg", "A ray tracing shader lacks a parameter.",
        "The runtime always passes it.", "Add the parameter, even if it is unused.";
    PAYLOAD_STRUCT = "Decl.PayloadStruct", "A ray's payload is not a struct.",
        "Caller and shader agree on the payload through a struct type.", "Wrap the value in a struct.";
    ATTRIBUTE_STRUCT = "Decl.AttrStruct", "A hit's attributes are not a struct.",
        "Intersection and hit shaders agree on them through a struct type.", "Wrap the value in a struct.";
    PARAMETER_STRUCT = "Decl.ParamStruct", "A callable shader's parameter is not a struct.",
        "Caller and shader agree on it through a struct type.", "Wrap the value in a struct.";
}

pub(crate) fn check(cx: &Context) {
    let mut free_of_objects = IdMap::default();
    for (id, function) in cx.module.functions() {
        let name = cx.module.function_name(id);
        if cx.strips_debug_info && name.starts_with("llvm.dbg.") {
            continue;
        }
        if function.is_declaration() {
            check_declaration(cx, id, name);
            if name.starts_with("llvm.") || cx.uses.functions[id].is_operation {
                continue;
            }
        } else {
            check_parameters(cx, id);
        }
        let mut types = function.body.arguments.iter().map(|argument| argument.ty).chain([cx.module.return_type(id)]);
        if let Some(object) = types.find_map(|ty| find_object(cx.module, ty, &mut free_of_objects)) {
            fail!(cx, id, RESOURCE, "`{}` passes `{}`", cx.function_name(id), cx.type_name(object));
            continue;
        }
        if !cx.is_library {
            check_attributes(cx, id);
        }
        for attachment in function.symbol.attachments.iter().filter(|attachment| &cx.module[attachment.kind] != "dbg") {
            fail!(cx, id, USED, "DXIL does not use `!{}` on a function", &cx.module[attachment.kind]);
        }
    }
}

fn check_declaration(cx: &Context, id: FunctionId, name: &str) {
    let uses = &cx.uses.functions[id];
    if is_lifetime_marker(name) && cx.dxil_at_least(6) {
        return;
    }
    if !uses.is_operation && !cx.is_library {
        fail!(cx, id, EXTERNAL, "`{}` has no body and is not a DXIL operation", cx.function_name(id));
    } else if !uses.is_used {
        fail!(cx, id, UNUSED, "nothing calls `{}`", cx.function_name(id));
    } else if uses.escapes {
        let at = uses.escape.map_or(At::Function(id), |(function, inst)| At::Instruction(function, inst));
        fail!(cx, at, CALLED, "the address of `{}` is taken", cx.function_name(id));
    }
}

fn check_attributes(cx: &Context, id: FunctionId) {
    for &attribute in &cx.module[cx.module[id].attributes].function {
        let Attribute::String(key, value) = attribute else { continue };
        match (&cx.module[key], &cx.module[value]) {
            ("fp32-denorm-mode", "any" | "ftz" | "preserve") | ("waveops-include-helper-lanes", _) => {}
            ("fp32-denorm-mode", mode) => {
                fail!(cx, id, ATTRIBUTE, "the denormal mode is \"{mode}\", not \"any\", \"ftz\" or \"preserve\"");
            }
            (key, _) => fail!(cx, id, ATTRIBUTE, "`{}` has the unknown attribute \"{key}\"", cx.function_name(id)),
        }
    }
}

fn check_parameters(cx: &Context, id: FunctionId) {
    let (module, arguments) = (cx.module, &cx.module[id].body.arguments);
    let stage = cx.entry_of(id).map(|entry| entry.stage);
    let is_shader = stage.is_some() || !cx.hull_shaders[id].is_empty();
    let (payload, attributes) = (("payload", &PAYLOAD_STRUCT), ("attributes", &ATTRIBUTE_STRUCT));
    let expected: &[_] = match stage {
        Some(ShaderKind::AnyHit | ShaderKind::ClosestHit) => &[payload, attributes],
        Some(ShaderKind::Miss) => &[payload],
        Some(ShaderKind::Callable) => &[("data", &PARAMETER_STRUCT)],
        _ => &[],
    };
    let name = || cx.function_name(id);
    if is_shader && expected.is_empty() && !arguments.is_empty() {
        fail!(cx, id, ENTRY_PARAMETERS, "`{}` may have no parameters, but has {}", name(), arguments.len());
    }
    if is_shader && module.return_type(id) != TypeId::VOID {
        fail!(cx, id, RETURN_VOID, "`{}` returns `{}`, not void", name(), cx.type_name(module.return_type(id)));
    }
    for (index, argument) in arguments.iter().enumerate() {
        let (at, ty) = (At::Property(id, argument.span), module[argument.ty].pointee().unwrap_or(argument.ty));
        match expected.get(index) {
            Some((role, rule)) if module[ty].as_struct().is_none() => {
                fail!(cx, at, rule, "`{}` takes its {role} as `{}`, not as a struct", name(), cx.type_name(ty));
            }
            Some(_) => {}
            None if !expected.is_empty() => {
                let (count, allowed) = (arguments.len(), expected.len());
                return fail!(cx, at, EXTRA_ARGUMENTS, "`{}` has {count} parameters, not {allowed}", name());
            }
            None if !cx.is_library && module[without_arrays(module, ty)].as_struct().is_some() => {
                return fail!(cx, at, FLATTEN, "`{}` takes `{}`", name(), cx.type_name(ty));
            }
            None => {}
        }
    }
    for (role, _) in expected.iter().skip(arguments.len()) {
        fail!(cx, id, MISSING_ARGUMENT, "`{}` has no parameter for its {role}", name());
    }
}

/// An object within `ty`. `visited` holds types that are known to have none.
fn find_object(module: &Module, ty: TypeId, visited: &mut IdMap<TypeId, bool>) -> Option<TypeId> {
    let (mut pending, mut marked) = (vec![ty], Vec::new());
    while let Some(ty) = pending.pop() {
        if std::mem::replace(&mut visited[ty], true) {
            continue;
        }
        marked.push(ty);
        if module.struct_name(ty).is_some_and(names_object) {
            marked.iter().for_each(|&ty| visited[ty] = false);
            return Some(ty);
        }
        if !matches!(module[ty], Type::Function(_)) {
            pending.extend(module[ty].children());
        }
    }
    None
}

/// Whether this is the name of a struct that stands for a resource, a stream, a node's records or a DXIL object.
fn names_object(name: &str) -> bool {
    const PLAIN: &str = "SamplerState SamplerComparisonState RaytracingAccelerationStructure ByteAddressBuffer \
        EmptyNodeInput EmptyNodeOutput EmptyNodeOutputArray";
    const TEMPLATES: &str = "Buffer StructuredBuffer AppendStructuredBuffer ConsumeStructuredBuffer ConstantBuffer \
        TextureBuffer Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray Texture3D \
        TextureCube TextureCubeArray FeedbackTexture2D FeedbackTexture2DArray PointStream LineStream TriangleStream \
        NodeOutput NodeOutputArray DispatchNodeInputRecord GroupNodeInputRecords ThreadNodeInputRecord \
        GroupNodeOutputRecords ThreadNodeOutputRecords";
    let prefixes = ["class.", "struct.", "RasterizerOrdered", "RW"];
    let bare = prefixes.iter().fold(name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
    let (known, bare) = bare.split_once('<').map_or((PLAIN, bare), |(template, _)| (TEMPLATES, template));
    name.starts_with("dx.types.")
        || (!name.ends_with("_slice_type") && known.split_ascii_whitespace().any(|word| word == bare))
}
