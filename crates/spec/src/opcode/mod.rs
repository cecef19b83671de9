//! DXIL's operations: the `dx.op.*` calls, whose first argument is the opcode.

/// Declares [`Class`] and its rows.
macro_rules! classes {
    ($($class:ident $name:literal $signature:literal;)*) => {
        /// Operations that are called through the same functions.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Class { $($class),* }

        pub(super) static CLASSES: &[(&str, &str)] = &[$(($name, $signature)),*];
    };
}

/// Declares [`Op`] and its rows.
macro_rules! operations {
    (@name $op:ident) => { stringify!($op) };
    (@name $op:ident $name:literal) => { $name };
    ($($number:literal $op:ident $(($name:literal))? $class:ident $overloads:literal $model:literal
        $($stage:ident)|+ [$($property:ident)*];)*) => {
        /// An operation. Its [`number`](Op::number) is the opcode.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Op { $($op),* }

        pub(super) static ROWS: &[super::Row] = &[$(super::Row {
            op: Op::$op,
            name: operations!(@name $op $($name)?),
            class: Class::$class,
            overloads: $overloads,
            model: $model,
            stages: $($stage)|+,
            properties: 0 $(| $property)*,
        }),*];

        #[cfg(test)]
        pub(super) static NUMBERS: &[u32] = &[$($number),*];
    };
}

mod bits;
mod classes;
mod signature;
mod summary;
mod table;

pub use classes::Class;
pub use signature::{OperandType, Overloads, Parameter, Slot};
pub use table::Op;

/// The start of the name of every function through which an operation is called.
pub const FUNCTION_PREFIX: &str = "dx.op.";

/// The opcode of the first experimental operation.
const EXPERIMENTAL: u32 = 0x8000_0000;
const CORE_COUNT: u32 = Op::ExperimentalNop as u32;

struct Row {
    op: Op,
    name: &'static str,
    class: Class,
    overloads: &'static str,
    model: u8,
    stages: u16,
    properties: u32,
}

impl Class {
    /// The name that follows `dx.op.`, such as `unary`.
    pub fn name(self) -> &'static str {
        classes::CLASSES[self as usize].0
    }
}

impl Op {
    pub fn all() -> impl Iterator<Item = Op> {
        table::ROWS.iter().map(|row| row.op)
    }

    /// The operation with this opcode. Reserved opcodes have one too: see [`Op::is_reserved`].
    #[inline]
    pub fn from_number(number: u32) -> Option<Op> {
        let index = match number {
            0..CORE_COUNT => number,
            _ => number.checked_sub(EXPERIMENTAL)? + CORE_COUNT,
        };
        table::ROWS.get(index as usize).map(|row| row.op)
    }

    pub const fn number(self) -> u32 {
        if self.is_experimental() { self as u32 - CORE_COUNT + EXPERIMENTAL } else { self as u32 }
    }

    pub const fn is_experimental(self) -> bool {
        self as u32 >= CORE_COUNT
    }

    #[inline]
    fn row(self) -> &'static Row {
        &table::ROWS[self as usize]
    }

    #[inline]
    fn has(self, property: u32) -> bool {
        self.row().properties & property != 0
    }

    /// DXC's name, such as `RayQuery_Proceed`.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    #[inline]
    pub fn class(self) -> Class {
        self.row().class
    }

    pub fn is_reserved(self) -> bool {
        self.class() == Class::Reserved
    }

    /// The `x` of the first shader model 6.x that has the operation.
    #[inline]
    pub fn minimum_minor(self) -> u32 {
        self.row().model.into()
    }

    /// Whether a linker can rewrite the operation for shader model 6.0.
    #[inline]
    pub fn is_translatable(self) -> bool {
        self.has(bits::TRANSLATED)
    }

    /// The stages that allow the operation: bit `n` stands for shader kind `n`.
    #[inline]
    pub fn stages(self) -> u32 {
        self.row().stages.into()
    }

    /// The attribute that the function has beside `nounwind`, as LLVM spells it.
    pub fn attribute(self) -> Option<&'static str> {
        bits::ATTRIBUTES.iter().find(|(bit, _)| self.has(*bit)).map(|(_, name)| *name)
    }

    /// Whether a call neither writes memory nor has another effect, and so may be dropped if its result is unused.
    pub fn is_pure(self) -> bool {
        self.has(bits::READ_NONE | bits::READ_ONLY)
    }

    #[inline]
    pub fn is_wave(self) -> bool {
        self.has(bits::WAVE)
    }

    /// Whether the operation needs derivatives, be they implicit as in `Sample`.
    #[inline]
    pub fn is_gradient(self) -> bool {
        self.has(bits::GRADIENT)
    }

    /// Whether the operation returns a derivative.
    pub fn is_derivative(self) -> bool {
        self.has(bits::DERIVATIVE)
    }

    pub fn is_feedback(self) -> bool {
        self.has(bits::FEEDBACK)
    }

    #[inline]
    pub fn is_barrier(self) -> bool {
        self.has(bits::BARRIER)
    }

    /// The entries of `dx.counters` that a call adds to.
    pub fn counters(self) -> impl Iterator<Item = &'static str> {
        bits::COUNTERS.iter().filter(move |(bit, _)| self.has(*bit)).map(|(_, name)| *name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_sits_at_its_number() {
        for (op, &number) in Op::all().zip(table::NUMBERS) {
            assert_eq!((op.number(), Op::from_number(number)), (number, Some(op)));
        }
        assert_eq!(Op::from_number(CORE_COUNT), None);
        assert_eq!(Op::from_number(u32::MAX), None);
    }

    #[test]
    fn every_signature_is_understood_and_matches_its_overloads() {
        for op in Op::all() {
            let types: Vec<_> = op.parameters().map(|parameter| parameter.ty).chain([op.result()]).collect();
            assert!(!types.contains(&OperandType::Unknown), "{op:?}");
            let used = types.iter().filter_map(|ty| ty.overload_index()).map(|index| index + 1).max();
            assert_eq!(used.unwrap_or(0), op.overloads().count(), "{op:?}");
        }
    }

    #[test]
    fn a_row_reads_back() {
        let op = Op::WaveActiveOp;
        assert_eq!((op.class().name(), op.is_wave(), op.attribute()), ("waveActiveOp", true, None));
        let kind = op.parameters().nth(1).unwrap();
        assert_eq!((kind.name, kind.is_constant, op.value_names(&kind)[2]), ("op", true, "Min"));
        let overloads = Op::Sin.overloads().next().unwrap();
        assert!(overloads.allows(Slot::Half) && overloads.allows_vector_of(Slot::Float));
        assert!(!overloads.allows(Slot::Double));
    }
}
