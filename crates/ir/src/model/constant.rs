//! Values, and the constants among them.

use dxlens_base::hash_of;

use super::*;

dxlens_base::define_id! {
    /// An interned [`Constant`].
    pub struct ConstId;
}

/// An operand. Constants are interned, so `==` compares them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    Const(ConstId),
    Global(GlobalId),
    Function(FunctionId),
    Alias(AliasId),
    /// A parameter of the enclosing function.
    Arg(u32),
    Inst(InstId),
    Block(BlockId),
    /// A `metadata` argument of a call: `body[id]`.
    Metadata(MetadataArgId),
    /// A literal index of `extractvalue` or `insertvalue`.
    Index(u32),
}

impl Value {
    /// Whether this is a constant or the address of a symbol.
    pub fn is_constant(self) -> bool {
        matches!(self, Value::Const(_) | Value::Global(_) | Value::Function(_) | Value::Alias(_))
    }

    pub fn as_inst(self) -> Option<InstId> {
        if let Value::Inst(id) = self { Some(id) } else { None }
    }

    pub fn as_block(self) -> Option<BlockId> {
        if let Value::Block(id) = self { Some(id) } else { None }
    }

    pub fn as_function(self) -> Option<FunctionId> {
        if let Value::Function(id) = self { Some(id) } else { None }
    }

    pub fn as_global(self) -> Option<GlobalId> {
        if let Value::Global(id) = self { Some(id) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub ty: TypeId,
    pub kind: ConstKind,
}

impl Constant {
    /// The widest integer constant.
    pub const MAX_BITS: u32 = 1024;
}

/// In a module that was parsed or read, constants nest to a limited depth.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstKind {
    /// Zero-extended.
    Int(u64),
    /// The bits, in the type's own format.
    Float(u64),
    /// A scalar of more than 64 bits, low word first.
    Wide(Box<[u64]>),
    /// `null`, `zeroinitializer` or `none`; never a number.
    Null,
    Undef,
    Poison,
    /// The elements of an array, vector or struct. Strings and splats are these too.
    Aggregate(Box<[Value]>),
    /// A constant expression, with the operands that the instruction would have.
    Expr {
        op: Op,
        flags: Flags,
        operands: Box<[Value]>,
    },
    BlockAddress(FunctionId, BlockId),
    InlineAsm {
        text: StrId,
        constraints: StrId,
        /// Bits for `sideeffect`, `alignstack` and `inteldialect`.
        options: u8,
    },
}

impl ConstKind {
    /// The elements of an aggregate or the operands of an expression.
    #[inline]
    pub fn operands(&self) -> &[Value] {
        match self {
            ConstKind::Aggregate(operands) | ConstKind::Expr { operands, .. } => operands,
            _ => &[],
        }
    }
}

/// Reads the low `bits` bits of `value` as a signed number.
pub fn sign_extend(value: u64, bits: u32) -> i64 {
    let shift = 64 - bits.clamp(1, 64);
    (value << shift) as i64 >> shift
}

impl Module {
    /// Interns a constant as it is. The `const_` functions give each constant its one canonical form.
    pub fn intern_constant(&mut self, ty: TypeId, kind: ConstKind) -> Value {
        let constant = Constant { ty, kind };
        let hash = hash_of(&constant);
        if let Some(index) = self.constant_index.find(hash, |index| self.constants.values()[index] == constant) {
            return Value::Const(ConstId::from_index(index));
        }
        self.constant_index.insert(hash, self.constants.len());
        Value::Const(self.constants.push(constant))
    }

    /// Every constant that was ever interned, used or not. Operands come before their users.
    pub fn constants(&self) -> impl ExactSizeIterator<Item = (ConstId, &Constant)> {
        self.constants.iter()
    }

    /// An integer or a float from its bits, which are cut to the type's width.
    pub fn const_bits(&mut self, ty: TypeId, bits: u64) -> Value {
        self.const_words(ty, &[bits])
    }

    /// [`Module::const_bits`] for any width up to [`Constant::MAX_BITS`]; the low word comes first.
    #[inline]
    pub fn const_words(&mut self, ty: TypeId, words: &[u64]) -> Value {
        let width = self[ty].bits().unwrap_or(64).clamp(1, Constant::MAX_BITS);
        let word = |index: u32| {
            words.get(index as usize).map_or(0, |word| word & (u64::MAX >> 64u32.saturating_sub(width - index * 64)))
        };
        let kind = match width {
            65.. => ConstKind::Wide((0..width.div_ceil(64)).map(word).collect()),
            _ if self[ty].is_float() => ConstKind::Float(word(0)),
            _ => ConstKind::Int(word(0)),
        };
        self.intern_constant(ty, kind)
    }

    /// An integer, cut to the type's width.
    pub fn const_int(&mut self, ty: TypeId, value: u64) -> Value {
        self.const_bits(ty, value)
    }

    pub fn const_bool(&mut self, value: bool) -> Value {
        self.const_bits(TypeId::I1, value.into())
    }

    pub fn const_i8(&mut self, value: u8) -> Value {
        self.const_bits(TypeId::I8, value.into())
    }

    pub fn const_i32(&mut self, value: u32) -> Value {
        self.const_bits(TypeId::I32, value.into())
    }

    pub fn const_i64(&mut self, value: u64) -> Value {
        self.const_bits(TypeId::I64, value)
    }

    pub fn const_f32(&mut self, value: f32) -> Value {
        self.const_bits(TypeId::FLOAT, value.to_bits().into())
    }

    /// The zero of any type.
    pub fn const_zero(&mut self, ty: TypeId) -> Value {
        if self[ty].bits().is_some() { self.const_bits(ty, 0) } else { self.intern_constant(ty, ConstKind::Null) }
    }

    pub fn const_undef(&mut self, ty: TypeId) -> Value {
        self.intern_constant(ty, ConstKind::Undef)
    }

    pub fn const_poison(&mut self, ty: TypeId) -> Value {
        self.intern_constant(ty, ConstKind::Poison)
    }

    /// An array, vector or struct. As in LLVM, all zeros become `zeroinitializer` and all `undef` becomes `undef`.
    pub fn const_aggregate(&mut self, ty: TypeId, elements: &[Value]) -> Value {
        let all = |kind: &ConstKind| elements.iter().all(|&element| self.const_kind(element) == Some(kind));
        let kind = if elements.iter().all(|&element| self.is_zero(element)) {
            ConstKind::Null
        } else if all(&ConstKind::Undef) {
            ConstKind::Undef
        } else if all(&ConstKind::Poison) {
            ConstKind::Poison
        } else {
            ConstKind::Aggregate(elements.into())
        };
        self.intern_constant(ty, kind)
    }

    /// An array of `i8`; no terminator is added.
    pub fn const_string(&mut self, bytes: &[u8]) -> Value {
        let elements: Vec<Value> = bytes.iter().map(|&byte| self.const_i8(byte)).collect();
        let ty = self.array_type(TypeId::I8, bytes.len() as u64);
        self.const_aggregate(ty, &elements)
    }

    pub fn const_expr(&mut self, ty: TypeId, op: Op, flags: Flags, operands: &[Value]) -> Value {
        self.intern_constant(ty, ConstKind::Expr { op, flags, operands: operands.into() })
    }

    #[inline]
    pub fn const_kind(&self, value: Value) -> Option<&ConstKind> {
        if let Value::Const(id) = value { Some(&self[id].kind) } else { None }
    }

    /// A constant integer, zero-extended, or a literal index.
    #[inline]
    pub fn int(&self, value: Value) -> Option<u64> {
        match (value, self.const_kind(value)) {
            (Value::Index(index), _) => Some(index.into()),
            (_, Some(ConstKind::Int(int))) => Some(*int),
            _ => None,
        }
    }

    /// A constant integer, sign-extended.
    pub fn signed_int(&self, value: Value) -> Option<i64> {
        Some(sign_extend(self.int(value)?, self[self.constant_type(value)].bits()?))
    }

    /// A constant half, float or double.
    pub fn float(&self, value: Value) -> Option<f64> {
        let &ConstKind::Float(bits) = self.const_kind(value)? else { return None };
        match self.constant_type(value) {
            TypeId::HALF => Some(half::f16::from_bits(bits as u16).to_f64()),
            TypeId::FLOAT => Some(f32::from_bits(bits as u32).into()),
            TypeId::DOUBLE => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    /// Whether this is `undef` or `poison`.
    #[inline]
    pub fn is_undef(&self, value: Value) -> bool {
        matches!(self.const_kind(value), Some(ConstKind::Undef | ConstKind::Poison))
    }

    /// Whether this is a constant with every bit clear.
    pub fn is_zero(&self, value: Value) -> bool {
        match self.const_kind(value) {
            Some(ConstKind::Wide(words)) => words.iter().all(|&word| word == 0),
            kind => matches!(kind, Some(ConstKind::Null | ConstKind::Int(0) | ConstKind::Float(0))),
        }
    }

    /// An integer element of a constant array, vector or struct, be that `zeroinitializer`.
    pub fn int_element(&self, value: Value, index: u64) -> Option<u64> {
        match self.const_kind(value)? {
            ConstKind::Aggregate(elements) => self.int(*elements.get(usize::try_from(index).ok()?)?),
            ConstKind::Null => (Some(index) < self[self.constant_type(value)].element_count()).then_some(0),
            _ => None,
        }
    }

    /// The one value that every element of an aggregate has.
    pub fn splat_value(&self, value: Value) -> Option<Value> {
        let ConstKind::Aggregate(elements) = self.const_kind(value)? else { return None };
        elements.first().copied().filter(|first| elements.iter().all(|element| element == first))
    }

    /// The bytes of a constant array of `i8`.
    pub fn string_constant(&self, value: Value) -> Option<Vec<u8>> {
        let ConstKind::Aggregate(elements) = self.const_kind(value)? else { return None };
        let Type::Array { element: TypeId::I8, .. } = self[self.constant_type(value)] else { return None };
        elements.iter().map(|&element| Some(self.int(element)? as u8)).collect()
    }

    /// What lies under constant casts and constant `getelementptr`s.
    pub fn constant_base(&self, mut value: Value) -> Value {
        while let Some(ConstKind::Expr { op: Op::Cast(_) | Op::Gep { .. }, operands, .. }) = self.const_kind(value) {
            value = operands[0];
        }
        value
    }
}
