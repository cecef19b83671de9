//! Limits the memory that a module takes. An abbreviated record can take two bits of input, and stand for kilobytes.
//!
//! The prices are fixed, so that every platform refuses the same modules.

use super::*;

/// It holds 2.6 million usual instructions. Growing vectors take up to three times as much.
const MAX_BYTES: usize = 256 << 20;

/// How many more bytes may be unpacked. Modules that are held together share one.
#[derive(Clone, Copy, Debug)]
pub struct Budget(usize);

impl Default for Budget {
    fn default() -> Budget {
        Budget(MAX_BYTES)
    }
}

impl Budget {
    pub(super) fn is_spent(self) -> bool {
        self.0 == 0
    }
}

pub const BASIC_BLOCK: usize = 200;
pub const ABBREVIATION_OPERAND: usize = 32;
const NODE_OPERAND: usize = 16;
pub const AWAITED_OPERAND: usize = 48;

/// A node with more operands is charged for the two buffers that hold them on the way, too.
const WIDE_NODE: usize = 1 << 20;

/// What a record and each of its operands take once they are read.
#[derive(Clone, Copy)]
pub struct Prices {
    record: usize,
    operand: usize,
}

impl Prices {
    pub fn of(block: u32) -> Prices {
        let (record, operand) = match block {
            block::FUNCTION => (44, 8),
            block::METADATA | block::VALUE_SYMTAB => (64, 2),
            block::MODULE => (400, 2),
            _ => (128, 24),
        };
        Prices { record, operand }
    }

    #[inline(always)]
    pub fn record(self, operands: usize) -> usize {
        self.record + self.operand * operands
    }
}

impl Reader<'_> {
    #[inline(always)]
    pub(super) fn spend(&mut self, bytes: usize) -> Read<()> {
        self.budget.0 = self.budget.0.saturating_sub(bytes);
        if self.budget.is_spent() { Err(self.over_budget()) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn spend_on_node(&mut self, operands: usize) -> Read<()> {
        self.spend(operands * if operands > WIDE_NODE { 3 * NODE_OPERAND } else { NODE_OPERAND })
    }

    #[cold]
    fn over_budget(&self) -> Box<Fault> {
        let refusal = limits::too_many(self.span(), MAX_BYTES >> 20, "MiB once the bitcode is unpacked");
        Box::new(Fault::Placed(refusal))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rule that stops a module from being read within 100 KB.
    fn refusal(text: &str) -> Option<&'static str> {
        let diagnostics = &mut Diagnostics::default();
        let bytes = crate::write(&dxlens_ir::parse(text, diagnostics), &mut dxlens_base::Links::default());
        assert!(!diagnostics.has_errors(), "{diagnostics:?}");
        read_within(&bytes, &mut Budget(100_000), diagnostics);
        diagnostics.iter().next().map(|refusal| refusal.rule.name)
    }

    #[test]
    fn each_kind_of_record_and_operand_is_charged() {
        let body = |code: String| format!("declare void @g(...)\ndefine void @f() {{\n{code}\nret void\n}}");
        let shapes: [(usize, &dyn Fn(usize) -> String); 6] = [
            (3000, &|count| body("add i32 1, 1\n".repeat(count))),
            (600, &|count| body("ret void\n".repeat(count))),
            (15_000, &|count| body(format!("call void (...) @g({}i32 1)", "i32 1, ".repeat(count)))),
            (7000, &|count| format!("!all = !{{!0}}\n!0 = !{{{}null}}", "null, ".repeat(count))),
            (5000, &|count| format!("@g = global [{count} x i8] c\"{}\"", "a".repeat(count))),
            (300, &|count| (0..count).map(|index| format!("@g{index} = external global i8\n")).collect()),
        ];
        for (count, shape) in shapes {
            assert_eq!(
                [refusal(&shape(count / 4)), refusal(&shape(count))],
                [None, Some("Input.Limit")],
                "{}",
                shape(1)
            );
        }
    }
}
