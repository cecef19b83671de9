//! Global constructors, which make the handles and give static variables their values.
//!
//! A shader runs them at its start. A library lists them for the linker, but handles cannot be kept in memory, so each
//! of its functions also runs the part that makes handles.

use crate::passes::{self, Bodies};
use crate::pipeline::simplify;
use crate::rules::CALL;
use crate::scalar::*;
use crate::target::is_procedure;
use dxlens_ir::FunctionId;
use rustc_hash::FxHashMap;

/// The functions of `@llvm.global_ctors`, in the order in which they run.
pub fn find_constructors(program: &mut Program) -> Vec<FunctionId> {
    let module = program.source;
    let list = module.find_global("llvm.global_ctors").and_then(|list| module.const_kind(module[list].initializer?));
    let mut found = Vec::new();
    for &record in list.map_or(&[][..], |list| list.operands()) {
        if let Some(&[priority, function, ..]) = module.const_kind(record).map(|record| record.operands()) {
            found.extend(function.as_function().map(|function| (module.int(priority), found.len(), function)));
        }
    }
    found.retain(|&(_, _, id)| {
        let can_run = !module[id].is_declaration() && is_procedure(module, id);
        if !can_run {
            program.error(&CALL, module[id].symbol.span, "a constructor must be defined, with no parameters or result");
        }
        can_run
    });
    found.sort_unstable();
    found.into_iter().map(|(_, _, function)| function).collect()
}

/// The offset, resource and index of each handle in each global.
type HandleTable = FxHashMap<ObjectId, Vec<(i64, ResourceId, Value)>>;

/// What each entry point and exported function starts with.
#[derive(Default)]
pub struct Prologue {
    order: Vec<FunctionId>,
    bodies: Bodies,
    /// Stands for a constructor that only stores constant handles, so that a function pays only for those it uses.
    handles: HandleTable,
}

impl Prologue {
    pub fn new(program: &mut Program, bodies: &Bodies, constructors: &[FunctionId]) -> Prologue {
        let mut prologue = Prologue::default();
        for &constructor in constructors {
            let mut function = bodies[&constructor].clone();
            passes::inline(program, &mut function, bodies);
            if program.target.is_library() && !program.has_failed() {
                keep_handles_only(program, &mut function);
                if let Some(handles) = handle_table(&function).filter(|_| constructors.len() == 1) {
                    return Prologue { handles, ..prologue };
                }
            }
            prologue.order.push(constructor);
            prologue.bodies.insert(constructor, function);
        }
        prologue
    }

    /// `function` is `original` with its calls inlined.
    pub fn insert(&self, program: &mut Program, function: &mut Function, original: &Function) {
        let mut b = Builder::new(program, function);
        let own = std::mem::take(&mut b.function.blocks[Function::ENTRY].insts);
        // Clang has an entry point call the constructors itself, and they must not run twice.
        for &callee in self.order.iter().filter(|&&it| original.listed().all(|(_, _, inst)| inst.op != Op::Call(it))) {
            b.append(Op::Call(callee), Ty::Tuple, &[]);
        }
        let objects = b.function.insts.values().iter().flat_map(|inst| &inst.args).filter_map(|arg| arg.object());
        let mut objects: Vec<_> = objects.filter(|object| self.handles.contains_key(object)).collect();
        objects.sort_unstable();
        objects.dedup();
        for object in objects {
            for &(offset, resource, index) in &self.handles[&object] {
                b.span = b.program.resources[resource].span;
                let handle = b.push(Op::Handle(resource), Ty::Handle, &[index]);
                let place = b.advance(Value::Object(object), offset);
                b.push(Op::Store, Ty::Void, &[place, handle]);
            }
        }
        function.blocks[Function::ENTRY].insts.extend(own);
        if !self.order.is_empty() {
            passes::inline(program, function, &self.bodies);
        }
    }
}

/// Removes every effect that other functions could see.
fn keep_handles_only(program: &mut Program, function: &mut Function) {
    simplify(program, function, |program, object| program.objects[object].kind == ObjectKind::Local);
    rewrite(program, function, &Flow::of(function), &mut |b, id| {
        let inst = &b.function.insts[id];
        let stored = (inst.op == Op::Store).then(|| Address::of(b.function, inst.args[0]).object()).flatten();
        let is_seen = inst.op.has_effect() && !stored.is_some_and(|object| b.program.is_private(object));
        if is_seen { Step::Replace(Value::Undef(inst.ty)) } else { Step::Keep }
    });
}

fn handle_table(function: &Function) -> Option<HandleTable> {
    let mut table = HandleTable::default();
    for (block, _, store) in function.listed().filter(|(_, _, inst)| inst.op == Op::Store && !inst.args[1].is_undef()) {
        let (address, handle) = (Address::of(function, store.args[0]), function.definition(store.args[1])?);
        let (Op::Handle(resource), &[index @ Value::Const(..)]) = (handle.op, &handle.args[..]) else { return None };
        let object = address.object().filter(|_| block == Function::ENTRY && address.terms.is_empty())?;
        table.entry(object).or_default().push((address.constant, resource, index));
    }
    Some(table)
}
