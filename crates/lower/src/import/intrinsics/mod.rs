//! Turns calls of `llvm.*` and `llvm.dx.*` into DXIL operations and plain arithmetic.

mod floats;
mod integers;
mod resources;
mod stages;
mod table;
mod vectors;

use super::instructions::lane;
use super::*;

/// The name after `llvm.`, one letter for each argument, and how it is lowered.
///
/// The letters give the arguments' scalar types. `f`, `s`, `u` and `a` stand for one type throughout a call: a float,
/// a signed or an unsigned integer, or any number. `b`, `i`, `H`, `F` and `D` are `i1`, `i32`, `half`, `float` and
/// `double`, `n` is any integer, `p` a pointer, `h` a handle and `?` anything. A `*` at the end allows more arguments.
pub(super) struct Intrinsic(&'static str, &'static str, Form);

/// What is given the arguments of a call as a whole.
type Whole = fn(&mut Importer, &Call) -> Option<Values>;

#[derive(Clone, Copy)]
enum Form {
    /// A hint with no effect. A result of the first argument's type is that argument.
    Hint,
    /// One operation for each lane, with these constant bytes as further arguments.
    Direct(DxOp, &'static [u8]),
    Lane(fn(&mut Builder, &[Value]) -> Value),
    /// Two results for each lane, which the call gives as two vectors.
    Pair(fn(&mut Builder, &[Value]) -> [Value; 2]),
    /// Joins all lanes of all arguments with an instruction.
    Reduce(BinaryOp),
    /// The same with an operation.
    Extreme(DxOp),
    Barrier(i32),
    Atomic(AtomicOp),
    /// An operation whose arguments are the call's, each padded to a number of lanes, and whose results are a prefix.
    Spread(DxOp, &'static [(u8, u8)]),
    Whole(Whole),
}

struct Call<'c> {
    id: ir::InstId,
    operands: &'c [ir::Value],
    args: SmallVec<Values, 4>,
    /// The scalars of the result.
    types: &'c [Ty],
}

impl Call<'_> {
    /// An argument that is not a vector.
    fn scalar(&self, position: usize) -> Option<Value> {
        if let [value] = self.args.get(position)?[..] { Some(value) } else { None }
    }

    fn flat(&self) -> Values {
        self.args.iter().flatten().map(|value| value.defined()).collect()
    }
}

/// The longest known name that `name` starts with. As in LLVM, anything may follow the name of an overloaded intrinsic.
pub(super) fn find(name: &str) -> Option<&'static Intrinsic> {
    let matches = |&&Intrinsic(known, letters, form): &&Intrinsic| {
        let is_overloaded = matches!(form, Form::Hint | Form::Whole(_)) || letters.contains(['f', 's', 'u', 'a', 'h']);
        let is_suffix = |suffix: &str| is_overloaded || suffix.contains(|c: char| c.is_ascii_digit());
        name.strip_prefix(known).is_some_and(|rest| rest.is_empty() || rest.strip_prefix('.').is_some_and(is_suffix))
    };
    table::INTRINSICS.iter().filter(matches).max_by_key(|intrinsic| intrinsic.0.len())
}

impl Importer<'_, '_> {
    pub(super) fn intrinsic(&mut self, intrinsic: &Intrinsic, id: ir::InstId, types: &[Ty]) -> Option<Values> {
        let (&Intrinsic(_, letters, form), operands) = (intrinsic, self.body.call_arguments(id));
        if let Form::Hint = form {
            let same = operands.first().filter(|&&first| !types.is_empty() && self.type_of(first) == self.body[id].ty);
            return same.map_or(Some(types.iter().map(|&ty| Value::Undef(ty)).collect()), |&first| self.values(first));
        }
        let args = operands.iter().map(|&operand| self.values(operand)).collect::<Option<_>>()?;
        let call = Call { id, operands, args, types };
        if !accepts(&self.b, letters, &call.args) {
            return None;
        }
        let b = &mut self.b;
        let signed = letters.starts_with('s');
        let lanes = |count: usize| {
            (0..count).map(|index| Some(lane(&call.args, index)?.into_iter().map(Value::defined).collect::<Values>()))
        };
        match form {
            Form::Hint => None,
            Form::Direct(op, _) if types.is_empty() => b.effect(op, &call.flat()),
            Form::Direct(op, extra) => {
                lanes(types.len()).map(|args| Some(b.direct(op, args?, extra, signed, types[0]))).collect()
            }
            Form::Lane(lower) => lanes(types.len()).map(|args| Some(lower(b, &args?))).collect(),
            Form::Pair(lower) => {
                let pairs = lanes(types.len() / 2).map(|args| Some(lower(b, &args?))).collect::<Option<Vec<_>>>()?;
                Some((0..2).flat_map(|half| pairs.iter().map(move |pair| pair[half])).collect())
            }
            Form::Reduce(op) => Some(call.flat().into_iter().reduce(|a, c| b.binary(op, a, c)).into_iter().collect()),
            Form::Extreme(op) => {
                let join = |a, c| b.direct(op, Values::from([a, c]), &[], signed, b.ty(a));
                Some(call.flat().into_iter().reduce(join).into_iter().collect())
            }
            Form::Barrier(mode) => b.effect(DxOp::Barrier, &[Value::i32(mode)]),
            Form::Atomic(op) => Some([b.atomic(op, call.scalar(0)?, call.scalar(1)?)?].into_iter().collect()),
            Form::Spread(op, pattern) => resources::spread(b, op, pattern, &call),
            Form::Whole(lower) => lower(self, &call),
        }
    }
}

fn accepts(b: &Builder, letters: &str, args: &[Values]) -> bool {
    let required = letters.trim_end_matches('*');
    let mut overload = None;
    let mut fits = |letter: u8, ty: Ty| match letter {
        b'f' | b's' | b'u' | b'a' => {
            let is_kind = if ty.is_float() { matches!(letter, b'f' | b'a') } else { ty.is_int() && letter != b'f' };
            is_kind && *overload.get_or_insert(ty) == ty
        }
        b'n' => ty.is_int(),
        b'b' => ty == I1,
        b'i' => ty == I32,
        b'H' => ty == Ty::Half,
        b'F' => ty == Ty::Float,
        b'D' => ty == Ty::Double,
        b'p' => ty == Ty::Pointer,
        b'h' => ty == Ty::Handle,
        _ => true,
    };
    let has_count = args.len() == required.len() || (args.len() > required.len() && required != letters);
    has_count
        && required
            .bytes()
            .zip(args)
            .all(|(letter, arg)| !arg.is_empty() && arg.iter().all(|&value| fits(letter, b.ty(value))))
}

impl Builder<'_, '_> {
    fn effect(&mut self, op: DxOp, args: &[Value]) -> Option<Values> {
        self.dx(op, Ty::Void, Ty::Void, args);
        Some(Values::new())
    }

    /// An operation that is overloaded on its first argument, or else on its result. Narrow integers are extended.
    fn direct(&mut self, op: DxOp, mut args: Values, extra: &[u8], signed: bool, result: Ty) -> Value {
        for arg in &mut args {
            *arg = self.resize(*arg, self.program.legal(self.ty(*arg)), signed);
        }
        let wide = self.program.legal(result);
        let overload = op.overloads().next().map_or(Ty::Void, |_| args.first().map_or(wide, |&first| self.ty(first)));
        args.extend(extra.iter().map(|&byte| Value::Const(I8, byte.into())));
        let value = self.dx(op, overload, wide, &args);
        self.resize(value, result, false)
    }
}
