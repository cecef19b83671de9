//! Counts instructions for `dx.counters`, from which D3D12's reflection fills in `D3D12_SHADER_DESC`.

use dxlens_base::IdMap;
use dxlens_ir::{self as ir, BinaryOp, Body, CastOp, DataLayout, Global, InstId, Linkage, Module, Type, TypeId, Value};
use dxlens_spec::opcode::Op;

use crate::ops::{GROUP_SHARED_SPACE, OpCall};

/// In the order of DXC's list. Each kind of array has its bytes, and then its loads and stores.
#[rustfmt::skip]
const NAMES: [&str; 24] = [
    "array_local_bytes", "array_local_ldst", "array_static_bytes", "array_static_ldst", "array_tgsm_bytes",
    "array_tgsm_ldst", "atomic", "barrier", "branches", "fence", "floats", "gs_cut", "gs_emit", "insts", "ints", "sig_ld",
    "sig_st", "tex_bias", "tex_cmp", "tex_grad", "tex_load", "tex_norm", "tex_store", "uints",
];

/// A place in [`NAMES`].
type Counter = usize;
const LOCAL_ARRAYS: Counter = 0;
const STATIC_ARRAYS: Counter = 2;
const SHARED_ARRAYS: Counter = 4;
const ATOMIC: Counter = 6;
const BRANCHES: Counter = 8;
const FENCE: Counter = 9;
const FLOATS: Counter = 10;
const INSTRUCTIONS: Counter = 13;
const INTS: Counter = 14;
const UINTS: Counter = 23;

struct Tally<'a> {
    module: &'a Module,
    layout: DataLayout,
    counts: [u32; NAMES.len()],
    /// By [`Op`].
    calls: Vec<u32>,
}

/// The counters that are not zero.
pub fn count(module: &Module) -> Vec<(String, u32)> {
    let layout = DataLayout::new(&module.data_layout);
    let mut tally = Tally { module, layout, counts: [0; _], calls: vec![0; Op::all().count()] };
    for (_, global) in module.globals() {
        tally.add_array(global_array(module, global), global.symbol.value_type);
    }
    module.functions().for_each(|(_, function)| tally.add_body(&function.body));
    for (op, calls) in Op::all().zip(tally.calls).filter(|(_, calls)| *calls != 0) {
        for counter in op.counters().filter_map(|name| NAMES.iter().position(|known| *known == name)) {
            tally.counts[counter] += calls;
        }
    }
    NAMES
        .iter()
        .zip(tally.counts)
        .filter(|(_, count)| *count != 0)
        .map(|(&name, count)| (name.to_owned(), count))
        .collect()
}

fn global_array(module: &Module, global: &Global) -> Option<Counter> {
    let symbol = &global.symbol;
    let is_static = symbol.space == 0 && !global.constant && symbol.linkage == Linkage::Internal;
    let counter =
        if symbol.space == GROUP_SHARED_SPACE { Some(SHARED_ARRAYS) } else { is_static.then_some(STATIC_ARRAYS) };
    counter.filter(|_| matches!(module[symbol.value_type], Type::Array { .. }))
}

impl Tally<'_> {
    fn add_array(&mut self, counter: Option<Counter>, ty: TypeId) {
        if let Some(counter) = counter {
            self.counts[counter] =
                self.counts[counter].wrapping_add(self.layout.size(self.module, ty).unwrap_or(0) as u32);
        }
    }

    fn add_body(&mut self, body: &Body) {
        let module = self.module;
        // The kind of array that each instruction points into.
        let mut arrays: IdMap<InstId, Option<Counter>> = IdMap::default();
        for id in body.insts() {
            self.counts[INSTRUCTIONS] += 1;
            let array_at = |index: usize| match module.constant_base(body.operands(id)[index]) {
                Value::Inst(pointer) => arrays[pointer],
                pointer => global_array(module, &module[pointer.as_global()?]),
            };
            let counter = match body[id].op {
                ir::Op::Alloca { allocated, .. } if matches!(module[allocated], Type::Array { .. }) => {
                    arrays[id] = Some(LOCAL_ARRAYS);
                    self.add_array(Some(LOCAL_ARRAYS), allocated);
                    None
                }
                ir::Op::Gep { .. } | ir::Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => {
                    array_at(0).into_iter().for_each(|array| arrays[id] = Some(array));
                    None
                }
                ir::Op::Load { .. } => array_at(0).map(|bytes| bytes + 1),
                ir::Op::Store { .. } => array_at(1).map(|bytes| bytes + 1),
                ir::Op::Call(_) => {
                    OpCall::at(module, body, id).into_iter().for_each(|call| self.calls[call.op as usize] += 1);
                    None
                }
                ir::Op::Br => (body.operands(id).len() > 1).then_some(BRANCHES),
                op => counter_of(op),
            };
            counter.into_iter().for_each(|counter| self.counts[counter] += 1);
        }
    }
}

fn counter_of(op: ir::Op) -> Option<Counter> {
    use BinaryOp::{AShr, Add, Mul, SDiv, SRem, Sub};
    Some(match op {
        ir::Op::Binary(op) if op.is_float() => FLOATS,
        ir::Op::Binary(Add | Sub | Mul | SDiv | SRem | AShr) | ir::Op::Cast(CastOp::Trunc | CastOp::SExt) => INTS,
        ir::Op::Binary(_) | ir::Op::Cast(CastOp::ZExt) => UINTS,
        ir::Op::Cast(op) if (CastOp::FpToUi..=CastOp::FpExt).contains(&op) => FLOATS,
        ir::Op::Cmp(ir::Predicate::Int(_)) => INTS,
        ir::Op::Cmp(ir::Predicate::Float(_)) => FLOATS,
        ir::Op::CmpXchg { .. } | ir::Op::AtomicRmw { .. } => ATOMIC,
        ir::Op::Fence(_) => FENCE,
        _ => return None,
    })
}
