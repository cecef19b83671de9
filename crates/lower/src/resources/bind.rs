//! Finds the resource behind each call that makes a handle.

use super::{Resource, Shape};
use crate::rules::BINDING;
use crate::scalar::*;
use dxlens_base::{IdMap, Span};
use dxlens_ir as ir;

/// How a call binds its handle, if it makes one.
pub fn binding_of(module: &ir::Module, body: &ir::Body, call: ir::InstId) -> Option<Binding> {
    let name = module.function_name(body.callee(call)?).strip_prefix("llvm.dx.")?;
    let forms = [
        ("resource.handlefrombinding", Binding::Explicit),
        ("handle.fromBinding", Binding::Explicit),
        ("resource.handlefromimplicitbinding", Binding::Implicit),
        ("resource.handlefromheap", Binding::Heap),
    ];
    forms.into_iter().find(|form| name.starts_with(form.0)).map(|form| form.1)
}

/// The resource of a call whose binding is constant as it is written.
pub fn from_constant_call(program: &mut Program, body: &ir::Body, call: ir::InstId) -> Option<ResourceId> {
    let (module, args) = (program.source, body.call_arguments(call));
    let number = |position: usize| Some(module.int(*args.get(position)?)? as u32);
    let name = args.last()?.as_global().and_then(|name| module.string_constant(module[name].initializer?));
    let numbers = [number(0)?, number(1)?, number(2)?];
    intern(program, body[call].ty, binding_of(module, body, call)?, numbers, &name.unwrap_or_default(), body[call].span)
}

fn intern(
    program: &mut Program,
    ty: ir::TypeId,
    binding: Binding,
    mut numbers: [u32; 3],
    name: &[u8],
    span: Span,
) -> Option<ResourceId> {
    if binding == Binding::Implicit {
        numbers.swap(0, 1);
    }
    // LLVM has written an unbounded count both as -1 and as 0.
    numbers[2] = if numbers[2] == 0 { u32::MAX } else { numbers[2] };
    let name = String::from_utf8_lossy(name.split(|&byte| byte == 0).next()?).into_owned();
    let key = (ty, binding, numbers, name);
    if let Some(&known) = program.resources.by_binding.get(&key) {
        return Some(known);
    }
    let Some(shape) = Shape::of(program.source, &program.layout, ty) else {
        program.error(
            &BINDING,
            span,
            &format!("`{}` is not the type of a resource", ir::type_name(program.source, ty)),
        );
        return None;
    };
    let id =
        program.resources.all.push(Resource { name: key.3.clone(), ..Resource::new(shape, binding, numbers, span) });
    program.resources.by_binding.insert(key, id);
    Some(id)
}

/// Resolves the bindings that have become constant, and says whether there were any.
pub fn resolve_bindings(program: &mut Program, function: &mut Function) -> bool {
    let mut changed = false;
    function.update(&mut |_, inst| {
        let (Op::Bind(ty, binding), &[first, second, count, index, name]) = (inst.op, &inst.args[..]) else { return };
        let [Some(first), Some(second), Some(count)] = [first, second, count].map(Value::bits) else { return };
        let name = match name {
            Value::Object(name) => program.objects[name].initial.clone(),
            Value::Inst(_) => return,
            _ => Vec::new(),
        };
        if let Some(resource) = intern(program, ty, binding, [first, second, count].map(|n| n as u32), &name, inst.span)
        {
            (inst.op, inst.args) = (Op::Handle(resource), [index].into_iter().collect());
            changed = true;
        }
    });
    changed
}

/// Gives each handle a second argument that says whether its index depends on one that is marked as non-uniform.
pub fn mark_non_uniform(program: &mut Program, function: &mut Function) {
    let is_marked = dependents_of_marks(function);
    function.update(&mut |_, inst| {
        if let Op::Handle(_) = inst.op {
            let is_non_uniform = matches!(inst.args[0], Value::Inst(index) if is_marked[index]);
            inst.args.push(Value::Const(I1, is_non_uniform.into()));
        }
    });
    if function.contains(|inst| inst.op == Op::NonUniform) {
        rewrite(program, function, &Flow::of(function), &mut |b, id| {
            b.function.operand_of(Value::Inst(id), Op::NonUniform).into()
        });
    }
}

fn dependents_of_marks(function: &Function) -> IdMap<InstId, bool> {
    let mut is_marked = IdMap::default();
    let mut work: Vec<_> =
        function.listed().filter(|(_, _, inst)| inst.op == Op::NonUniform).map(|(_, id, _)| id).collect();
    if work.is_empty() {
        return is_marked;
    }
    let mut users: IdMap<InstId, Vec<InstId>> = IdMap::default();
    let mut loads = Vec::new();
    for (_, id, inst) in function.listed() {
        if inst.op == Op::Load {
            loads.push(id);
        }
        for arg in &inst.args {
            if let Value::Inst(arg) = *arg {
                users[arg].push(id);
            }
        }
    }
    while let Some(id) = work.pop() {
        is_marked[id] = true;
        work.append(&mut users[id]);
        // An index that goes through a variable in memory may come out of any load.
        if function.insts[id].op == Op::Store {
            work.append(&mut loads);
        }
    }
    is_marked
}
