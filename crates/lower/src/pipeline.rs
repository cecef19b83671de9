//! The order of the passes.

use crate::import::Functions;
use crate::passes::{self, Bodies, IsPrivate};
use crate::resources::{self, Shape};
use crate::scalar::*;
use crate::target::{Role, constructors};
use dxlens_ir::FunctionId;

/// Each round sees through one more level of pointers that are kept in variables. HLSL has two or three.
const MAX_ROUNDS: usize = 16;

/// A function of the result, with everything inlined.
pub struct Root {
    pub source: FunctionId,
    pub role: Role,
    pub function: Function,
    /// What its pointer parameters point to, by their number among its scalar parameters.
    pub pointees: Vec<(u32, ObjectId)>,
}

pub fn run(program: &mut Program, mut roots: Vec<(FunctionId, Role)>) -> Option<Vec<Root>> {
    let module = program.source;
    let mut shapes = module.types().filter_map(|(ty, _)| Shape::of(module, &program.layout, ty));
    let needs_16_bit = shapes.any(|shape| shape.needs_16_bit(&program.layout));
    program.target.native_16_bit |= needs_16_bit && program.target.model.at_least(6, 2);

    let constructors = constructors(module);
    let mut functions = Functions::new(program);
    for &function in roots.iter().map(|(root, _)| root).chain(&constructors) {
        functions.read(program, function);
    }
    if program.has_failed() {
        return None;
    }
    let mut setup = Bodies::default();
    for &constructor in &constructors {
        setup.insert(constructor, prepare_constructor(program, &functions.bodies, constructor));
        if program.target.is_library() && !roots.iter().any(|root| root.0 == constructor) {
            roots.push((constructor, Role::Constructor));
        }
    }
    let mut finished = Vec::new();
    for (source, role) in roots {
        let mut root = Root { source, role, function: functions.bodies[&source].clone(), pointees: Vec::new() };
        // Clang has an entry point call the constructors itself, and they must not run twice.
        let calls = |&callee: &FunctionId| root.function.listed().any(|(_, _, inst)| inst.op == Op::Call(callee));
        let missing: Vec<_> = constructors.iter().copied().filter(|constructor| !calls(constructor)).collect();
        passes::inline(program, &mut root.function, &functions.bodies);
        call_first(program, &mut root.function, &missing, &setup);
        lower_to_memory(program, &mut root)?;
        if role != Role::Constructor || root.function.contains(|inst| inst.op.has_effect() && !inst.op.ends_block()) {
            finished.push(root);
        }
    }
    // Only now is it known how each global is accessed.
    for root in &mut finished {
        finish(program, &mut root.function);
    }
    (!program.has_failed()).then_some(finished)
}

/// What each root has to run of a constructor. A library runs its constructors once, but handles cannot be shared.
fn prepare_constructor(program: &mut Program, bodies: &Bodies, constructor: FunctionId) -> Function {
    let mut function = bodies[&constructor].clone();
    passes::inline(program, &mut function, bodies);
    if program.target.is_library() && !program.has_failed() {
        simplify(program, &mut function, |program, object| program.objects[object].kind == ObjectKind::Local);
        let flow = Flow::of(&function);
        rewrite(program, &mut function, &flow, &mut |b, id| {
            let inst = &b.function.insts[id];
            let stored = Some(inst)
                .filter(|inst| inst.op == Op::Store)
                .and_then(|inst| Address::of(b.function, inst.args[0]).object());
            let is_seen = inst.op.has_effect() && !stored.is_some_and(|object| b.program.is_private(object));
            if is_seen { Step::Replace(Value::Undef(inst.ty)) } else { Step::Keep }
        });
    }
    function
}

fn call_first(program: &mut Program, function: &mut Function, callees: &[FunctionId], bodies: &Bodies) {
    if callees.is_empty() || program.has_failed() {
        return;
    }
    let mut b = Builder::new(program, function);
    for &callee in callees {
        b.append(Op::Call(callee), Ty::Tuple, &[]);
    }
    function.blocks[Function::ENTRY].insts.rotate_right(callees.len());
    passes::inline(program, function, bodies);
}

fn clean(program: &mut Program, function: &mut Function) {
    passes::fold(program, function);
    passes::remove_dead_code(function);
}

/// Goes on until every pointer and handle is seen to come from its variable or resource.
fn simplify(program: &mut Program, function: &mut Function, is_private: IsPrivate) {
    let promote = |program: &mut Program, function: &mut Function| passes::promote(program, function, is_private);
    let steps: [&dyn Fn(&mut Program, &mut Function) -> bool; 4] =
        [&passes::expand_copies, &passes::select_handles, &promote, &passes::untangle];
    clean(program, function);
    for _ in 0..MAX_ROUNDS {
        let mut changed = false;
        for step in steps {
            changed |= resources::resolve_bindings(program, function);
            if !program.has_failed() && step(program, function) && !program.has_failed() {
                clean(program, function);
                changed = true;
            }
        }
        if !changed {
            break;
        }
    }
}

/// Leaves no memory but variables.
fn lower_to_memory(program: &mut Program, root: &mut Root) -> Option<()> {
    let function = &mut root.function;
    (!program.has_failed()).then_some(())?;
    if root.role == Role::Export {
        rewrite(program, function, &Flow::of(function), &mut |b, id| {
            let Inst { op: Op::Parameter(number), ty: Ty::Pointer, .. } = *b.inst(id) else { return Step::Keep };
            let object = b.program.objects.push(Object::new(ObjectKind::Parameter, None, 0, b.span));
            root.pointees.push((number, object));
            Step::Replace(Value::Object(object))
        });
    }
    simplify(program, function, |program, object| program.is_private(object));
    (!program.has_failed()).then_some(())?;
    passes::share(program, function);
    resources::lower_accesses(program, function);
    passes::remove_dead_code(function);
    passes::choose_storage(program, function);
    (!program.has_failed()).then_some(())
}

fn finish(program: &mut Program, function: &mut Function) {
    passes::flatten(program, function);
    clean(program, function);
    passes::widen(program, function);
    resources::mark_non_uniform(program, function);
    passes::share(program, function);
    clean(program, function);
    for (_, _, inst) in function.listed() {
        if let Op::Handle(resource) = inst.op {
            program.resources[resource].is_listed = true;
        }
    }
}
