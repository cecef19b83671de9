//! The order of the passes.

use crate::constructors::{Prologue, find_constructors};
use crate::import::Functions;
use crate::passes::{self, IsPrivate};
use crate::resources::{self, Shape};
use crate::scalar::*;
use crate::target::Role;
use dxlens_ir::FunctionId;

/// Each round sees through one more level of pointers that are kept in variables. HLSL has two or three.
const MAX_ROUNDS: usize = 16;

/// Says whether it changed anything.
type Pass<'a> = &'a dyn Fn(&mut Program, &mut Function) -> bool;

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

    let constructors = find_constructors(program);
    let mut functions = Functions::new(program);
    for &function in roots.iter().map(|(root, _)| root).chain(&constructors) {
        functions.read(program, function);
    }
    if program.has_failed() {
        return None;
    }
    let prologue = Prologue::new(program, &functions.bodies, &constructors);
    if program.target.is_library() {
        roots.retain(|(root, _)| !constructors.contains(root));
        roots.extend(constructors.iter().map(|&constructor| (constructor, Role::Constructor)));
    }
    let mut finished = Vec::new();
    for (source, role) in roots {
        let original = &functions.bodies[&source];
        let mut root = Root { source, role, function: original.clone(), pointees: Vec::new() };
        passes::inline(program, &mut root.function, &functions.bodies);
        prologue.insert(program, &mut root.function, original);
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

fn clean(program: &mut Program, function: &mut Function) {
    passes::fold(program, function);
    passes::remove_dead_code(function);
}

/// Goes on until every pointer and handle is seen to come from its variable or resource.
pub fn simplify(program: &mut Program, function: &mut Function, is_private: IsPrivate) {
    let promote = |program: &mut Program, function: &mut Function| passes::promote(program, function, is_private);
    let steps: [Pass; 4] = [&passes::expand_copies, &passes::select_handles, &promote, &passes::untangle];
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
