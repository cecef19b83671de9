//! Which operands each operation takes. The parser, the bitcode reader and the verifier all ask here.

use crate::*;

type Checked<T> = Result<T, String>;

/// An operation's operands, with what is needed to tell their types.
#[derive(Clone, Copy)]
struct Operands<'a> {
    module: &'a Module,
    body: &'a Body,
    op: Op,
    values: &'a [Value],
}

impl Module {
    /// Whether variables, fields and instructions can have this type.
    #[inline]
    pub fn is_value_type(&self, ty: TypeId) -> bool {
        !matches!(self[ty], Type::Void | Type::Label | Type::Metadata | Type::Function(_))
    }

    /// What makes a type malformed, if anything does.
    pub fn type_fault(&self, ty: &Type) -> Option<String> {
        let (owner, bad) = match ty {
            Type::Vector { len: 0, .. } => return Some("a vector needs at least one element".into()),
            Type::Vector { element, .. } => {
                let is_scalar = self[*element].is_int() || self[*element].is_float() || self[*element].is_pointer();
                ("a vector cannot hold", (!is_scalar).then_some(*element))
            }
            Type::Ptr { pointee, .. } => (
                "a pointer cannot point to",
                pointee.filter(|&ty| !self.is_value_type(ty) && self[ty].as_function().is_none()),
            ),
            Type::Function(ty) if ty.result != TypeId::VOID && !self.is_value_type(ty.result) => {
                ("a function cannot return", Some(ty.result))
            }
            Type::Function(ty) => {
                let is_bad = |&&ty: &&TypeId| matches!(self[ty], Type::Void | Type::Function(_));
                ("a parameter cannot be", ty.parameters.iter().find(is_bad).copied())
            }
            Type::Target(_) => return None,
            _ => ("an array or struct cannot hold", ty.children().find(|&child| !self.is_value_type(child))),
        };
        Some(format!("{owner} {}", type_name(self, bad?)))
    }

    /// Whether constants are as many as an aggregate type has elements, and of the right types.
    pub fn elements_fit(&self, ty: TypeId, elements: &[Value]) -> bool {
        self[ty].element_count() == Some(elements.len() as u64)
            && (0..).zip(elements).all(|(index, &element)| self[ty].element(index) == Some(self.constant_type(element)))
    }

    /// Checks an operation's operands and returns the type of its result. `stated` is the type that a cast, phi, load,
    /// `va_arg` or `landingpad` names.
    #[inline(always)]
    pub fn checked_result(&mut self, body: &Body, op: Op, stated: Option<TypeId>, values: &[Value]) -> Checked<TypeId> {
        self.common_result(body, op, values).map_or_else(|| self.any_result(body, op, stated, values), Ok)
    }

    fn any_result(&mut self, body: &Body, op: Op, stated: Option<TypeId>, values: &[Value]) -> Checked<TypeId> {
        self.check_any_operands(body, op, stated.unwrap_or_default(), values)?;
        stated
            .or_else(|| self.result_type(body, op, values))
            .ok_or_else(|| format!("'{}' has no result type", op.keyword()))
    }

    /// A short cut for the three shapes that make up most of a shader. `None` leaves the verdict to the full rules.
    #[inline(always)]
    fn common_result(&self, body: &Body, op: Op, values: &[Value]) -> Option<TypeId> {
        match (op, values) {
            (Op::Binary(op), &[left, right]) => {
                let ty = self.type_of(body, left);
                (ty == if op.is_float() { TypeId::FLOAT } else { TypeId::I32 } && ty == self.type_of(body, right))
                    .then_some(ty)
            }
            (Op::ExtractValue, &[aggregate, Value::Index(index)]) => {
                self.fields(self.type_of(body, aggregate)).get(index as usize).copied()
            }
            (Op::Call(call), &[Value::Function(callee), ref arguments @ ..]) => {
                let ty = self[call.function_type].as_function()?;
                let fits = self[callee].symbol.value_type == call.function_type
                    && arguments.len() == ty.parameters.len()
                    && arguments.iter().zip(&ty.parameters).all(|(&argument, &ty)| self.type_of(body, argument) == ty);
                fits.then_some(ty.result)
            }
            _ => None,
        }
    }

    /// Checks the number and the types of an operation's operands.
    #[inline(always)]
    pub fn check_operands(&self, body: &Body, op: Op, result: TypeId, values: &[Value]) -> Checked<()> {
        if self.common_result(body, op, values) == Some(result) {
            Ok(())
        } else {
            self.check_any_operands(body, op, result, values)
        }
    }

    fn check_any_operands(&self, body: &Body, op: Op, result: TypeId, values: &[Value]) -> Checked<()> {
        let count = values.len();
        let fits = match op {
            Op::Ret => count <= 1,
            Op::Br => count == 1 || count == 3,
            Op::Switch => count >= 2 && count.is_multiple_of(2),
            Op::Phi => count.is_multiple_of(2),
            Op::Unreachable | Op::Fence(_) => count == 0,
            Op::Resume | Op::FNeg | Op::Freeze | Op::Cast(_) | Op::Alloca { .. } | Op::Load { .. } | Op::VaArg => {
                count == 1
            }
            Op::Binary(_) | Op::Cmp(_) | Op::Store { .. } | Op::AtomicRmw { .. } | Op::ExtractElement => count == 2,
            Op::Select | Op::CmpXchg { .. } | Op::InsertElement | Op::ShuffleVector => count == 3,
            Op::IndirectBr | Op::Gep { .. } | Op::Call(_) => count >= 1,
            Op::ExtractValue => count >= 2,
            Op::InsertValue | Op::Invoke(_) => count >= 3,
            Op::LandingPad => true,
        };
        if !fits {
            return Err(format!("'{}' has the wrong number of operands", op.keyword()));
        }
        Operands { module: self, body, op, values }.check(result)
    }

    /// Checks the operands of `ret` against the function's result type. The instruction's own type is void.
    pub fn check_return(&self, body: &Body, values: &[Value], result: TypeId) -> Checked<TypeId> {
        let found = values.first().map_or(TypeId::VOID, |&value| self.type_of(body, value));
        if found == result {
            return Ok(TypeId::VOID);
        }
        Err(format!("the function returns {}, but 'ret' gives {}", type_name(self, result), type_name(self, found)))
    }
}

impl Operands<'_> {
    #[inline]
    fn ty(&self, index: usize) -> TypeId {
        self.module.type_of(self.body, self.values[index])
    }

    #[inline]
    fn scalar(&self, index: usize) -> &Type {
        &self.module[self.module.scalar_type(self.ty(index))]
    }

    #[inline]
    fn need(&self, index: usize, holds: bool, what: &str) -> Checked<()> {
        if holds { Ok(()) } else { Err(self.mismatch(index, what)) }
    }

    #[cold]
    fn mismatch(&self, index: usize, what: &str) -> String {
        let place = match self.op {
            Op::Call(_) | Op::Invoke(_) if index > 0 => format!("argument {index}"),
            _ => format!("operand {}", index + 1),
        };
        format!("'{}' needs {what} as {place}, but has {}", self.op.keyword(), type_name(self.module, self.ty(index)))
    }

    #[inline]
    fn need_type(&self, index: usize, ty: TypeId) -> Checked<()> {
        if self.ty(index) == ty { Ok(()) } else { Err(self.mismatch(index, &type_name(self.module, ty))) }
    }

    fn require(&self, holds: bool, complaint: &str) -> Checked<()> {
        if holds { Ok(()) } else { Err(format!("'{}' {complaint}", self.op.keyword())) }
    }

    /// Needs an opaque pointer, or one to `pointee`.
    fn need_pointer(&self, index: usize, pointee: TypeId) -> Checked<()> {
        match self.module[self.ty(index)] {
            Type::Ptr { pointee: found, .. } if found.is_none_or(|found| found == pointee) => Ok(()),
            _ => Err(self.mismatch(index, &format!("a pointer to {}", type_name(self.module, pointee)))),
        }
    }

    fn need_labels(&self, from: usize, step: usize) -> Checked<()> {
        let is_block = |index: usize| self.values[index].as_block().is_some();
        (from..self.values.len()).step_by(step).try_for_each(|index| self.need(index, is_block(index), "a block"))
    }

    #[inline]
    fn check(&self, result: TypeId) -> Checked<()> {
        let module = self.module;
        match self.op {
            Op::Call(call) | Op::Invoke(call) => self.call(call),
            Op::Binary(op) if op.is_float() => self.pair(self.scalar(0).is_float(), "a float"),
            Op::Binary(_) => self.pair(self.scalar(0).is_int(), "an integer"),
            Op::Cmp(Predicate::Float(_)) => self.pair(self.scalar(0).is_float(), "a float"),
            Op::Cmp(_) => self.pair(self.scalar(0).is_int() || self.scalar(0).is_pointer(), "an integer or a pointer"),
            Op::FNeg => self.need(0, self.scalar(0).is_float(), "a float"),
            Op::Cast(op) => self.cast(op, result),
            Op::ExtractValue | Op::InsertValue => self.aggregate_access(),
            Op::Select => {
                let shape = module[self.ty(0)].vector_len();
                let fits =
                    *self.scalar(0) == Type::Int(1) && (shape.is_none() || shape == module[self.ty(1)].vector_len());
                self.need(0, fits, "i1, or one for each element,")?;
                self.need(1, module.is_value_type(self.ty(1)), "a value")?;
                self.need_type(2, self.ty(1))
            }
            Op::Phi => {
                self.require(module.is_value_type(result), "needs the type of a value")?;
                (0..self.values.len()).step_by(2).try_for_each(|index| self.need_type(index, result))?;
                self.need_labels(1, 2)
            }
            Op::Br if self.values.len() == 1 => self.need_labels(0, 1),
            Op::Br => self.need_type(0, TypeId::I1).and_then(|()| self.need_labels(1, 1)),
            Op::Switch => self.switch(),
            Op::IndirectBr => {
                self.need(0, self.scalar(0).is_pointer(), "a pointer").and_then(|()| self.need_labels(1, 1))
            }
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => self.vector_access(),
            Op::Ret | Op::Resume | Op::Freeze => (0..self.values.len())
                .try_for_each(|index| self.need(index, module.is_value_type(self.ty(index)), "a value")),
            Op::VaArg | Op::LandingPad => self.require(module.is_value_type(result), "needs the type of a value"),
            Op::Unreachable => Ok(()),
            _ => self.memory_access(result),
        }
    }

    #[inline]
    fn pair(&self, holds: bool, what: &str) -> Checked<()> {
        self.need(0, holds, what)?;
        self.need_type(1, self.ty(0))
    }

    fn call(&self, call: Call) -> Checked<()> {
        let Some(ty) = self.module[call.function_type].as_function() else {
            return self.require(false, "needs the type of a function");
        };
        self.need_pointer(0, call.function_type)?;
        let count = self.values.len() - if matches!(self.op, Op::Invoke(_)) { 3 } else { 1 };
        if count < ty.parameters.len() || (count > ty.parameters.len() && !ty.variadic) {
            return Err(format!("the function takes {} arguments, but is given {count}", ty.parameters.len()));
        }
        (1..).zip(&ty.parameters).try_for_each(|(index, &parameter)| self.need_type(index, parameter))?;
        self.need_labels(count + 1, 1)
    }

    fn switch(&self) -> Checked<()> {
        self.need(0, self.module[self.ty(0)].is_int(), "an integer")?;
        self.need_labels(1, 2)?;
        let mut cases = Vec::new();
        for index in (2..self.values.len()).step_by(2) {
            self.need_type(index, self.ty(0))?;
            match (self.values[index], self.module.const_kind(self.values[index])) {
                (Value::Const(id), Some(ConstKind::Int(_) | ConstKind::Wide(_))) => cases.push(id.index() as u64),
                _ => return self.require(false, "has a case that is not a constant integer"),
            }
        }
        cases.sort_unstable();
        self.require(cases.windows(2).all(|pair| pair[0] != pair[1]), "has the same case twice")
    }

    fn cast(&self, op: CastOp, result: TypeId) -> Checked<()> {
        let module = self.module;
        let (from, to) = (self.scalar(0), &module[module.scalar_type(result)]);
        let [from_len, to_len] = [self.ty(0), result].map(|ty| module[ty].vector_len());
        let total = |ty: &Type, len: Option<u32>| Some(u64::from(ty.bits()?) * u64::from(len.unwrap_or(1)));
        let fits = match op {
            CastOp::Bitcast if from.is_pointer() => from.address_space() == to.address_space() && from_len == to_len,
            CastOp::Bitcast => from.bits().is_some() && total(from, from_len) == total(to, to_len),
            _ if from_len != to_len => false,
            CastOp::Trunc => from.is_int() && to.is_int() && from.bits() > to.bits(),
            CastOp::ZExt | CastOp::SExt => from.is_int() && to.is_int() && from.bits() < to.bits(),
            CastOp::FpTrunc => from.is_float() && to.is_float() && from.bits() > to.bits(),
            CastOp::FpExt => from.is_float() && to.is_float() && from.bits() < to.bits(),
            CastOp::FpToUi | CastOp::FpToSi => from.is_float() && to.is_int(),
            CastOp::UiToFp | CastOp::SiToFp => from.is_int() && to.is_float(),
            CastOp::PtrToInt => from.is_pointer() && to.is_int(),
            CastOp::IntToPtr => from.is_int() && to.is_pointer(),
            CastOp::AddrSpaceCast => from.is_pointer() && to.is_pointer() && from.address_space() != to.address_space(),
        };
        if fits {
            return Ok(());
        }
        Err(format!(
            "'{}' cannot turn {} into {}",
            op.keyword(),
            type_name(module, self.ty(0)),
            type_name(module, result)
        ))
    }

    fn aggregate_access(&self) -> Checked<()> {
        let inserts = self.op == Op::InsertValue;
        let mut ty = self.ty(0);
        for &index in &self.values[1 + usize::from(inserts)..] {
            let (outer, index) = (&self.module[ty], self.module.int(index).unwrap_or(u64::MAX));
            match outer.element(index) {
                Some(element) if outer.is_aggregate() && Some(index) < outer.element_count() => ty = element,
                _ => return Err(format!("{} has no member {index}", type_name(self.module, ty))),
            }
        }
        if inserts { self.need_type(1, ty) } else { Ok(()) }
    }

    fn vector_access(&self) -> Checked<()> {
        let Type::Vector { len, element } = self.module[self.ty(0)] else { return self.need(0, false, "a vector") };
        let last = self.values.len() - 1;
        if self.op != Op::ShuffleVector {
            self.need(last, self.module[self.ty(last)].is_int(), "an integer")?;
            return if self.op == Op::InsertElement { self.need_type(1, element) } else { Ok(()) };
        }
        self.need_type(1, self.ty(0))?;
        let mask = self.module.const_kind(self.values[2]).filter(|mask| !matches!(mask, ConstKind::Expr { .. }));
        let is_mask = mask.is_some() && matches!(self.module[self.ty(2)], Type::Vector { element: TypeId::I32, .. });
        self.need(2, is_mask, "a constant vector of i32")?;
        let in_range = |&lane: &Value| {
            self.module.is_undef(lane) || self.module.int(lane).is_some_and(|lane| lane < 2 * u64::from(len))
        };
        self.require(
            mask.is_some_and(|mask| mask.operands().iter().all(in_range)),
            "selects an element that is not there",
        )
    }

    fn memory_access(&self, result: TypeId) -> Checked<()> {
        use Ordering::*;
        let module = self.module;
        let atomic_access = |align: Align, ordering: Ordering, refused: Ordering| {
            self.require(ordering == NotAtomic || align != Align::NONE, "needs an alignment when it is atomic")?;
            self.require(ordering != refused && ordering != AcqRel, "cannot have this ordering")
        };
        match self.op {
            Op::Alloca { allocated, .. } => {
                self.require(module.is_value_type(allocated), "needs the type of a value")?;
                self.need(0, module[self.ty(0)].is_int(), "an integer")
            }
            Op::Load { align, ordering } => {
                self.require(module.is_value_type(result), "needs the type of a value")?;
                self.need_pointer(0, result).and_then(|()| atomic_access(align, ordering, Release))
            }
            Op::Store { align, ordering } => {
                self.need(0, module.is_value_type(self.ty(0)), "a value")?;
                self.need_pointer(1, self.ty(0)).and_then(|()| atomic_access(align, ordering, Acquire))
            }
            Op::Gep { source } => self.gep(source),
            Op::Fence(ordering) => self.require(ordering > Monotonic, "cannot have this ordering"),
            Op::CmpXchg { success, failure, .. } => {
                let ordered = success >= Monotonic && matches!(failure, Monotonic | Acquire | SeqCst);
                self.require(
                    ordered && (success >= failure || module.dialect() == Dialect::Modern),
                    "cannot have these orderings",
                )?;
                self.need_type(2, self.ty(1)).and_then(|()| self.atomic_value())
            }
            Op::AtomicRmw { ordering, .. } => {
                self.require(ordering >= Monotonic, "cannot have this ordering").and_then(|()| self.atomic_value())
            }
            _ => Ok(()),
        }
    }

    fn atomic_value(&self) -> Checked<()> {
        let fits = match self.module[self.ty(1)] {
            Type::Int(bits) => bits >= 8 && bits.is_power_of_two(),
            ref other => self.module.dialect() == Dialect::Modern && (other.is_float() || other.is_pointer()),
        };
        self.need(1, fits, "an integer of 8, 16, 32 or 64 bits")?;
        self.need_pointer(0, self.ty(1))
    }

    fn gep(&self, source: TypeId) -> Checked<()> {
        let module = self.module;
        if !matches!(*self.scalar(0), Type::Ptr { pointee, .. } if pointee.is_none_or(|pointee| pointee == source)) {
            return self.need_pointer(0, source);
        }
        let (mut ty, mut lanes) = (source, module[self.ty(0)].vector_len());
        for (index, &value) in self.values.iter().enumerate().skip(1) {
            let own_lanes = module[self.ty(index)].vector_len();
            lanes = lanes.or(own_lanes);
            self.need(index, self.scalar(index).is_int() && (own_lanes.is_none() || own_lanes == lanes), "an integer")?;
            if index > 1 {
                self.need(
                    index,
                    module[ty].as_struct().is_none() || *self.scalar(index) == Type::Int(32),
                    "a constant i32",
                )?;
                let element = module.indexed_type(ty, &[value]);
                ty = element
                    .ok_or_else(|| format!("operand {} selects nothing in {}", index + 1, type_name(module, ty)))?;
            }
        }
        Ok(())
    }
}
