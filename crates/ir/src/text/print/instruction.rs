//! Instructions.

use super::operand::{alignment, convention};
use super::spelling::{address_space, quoted, separated};
use super::*;
use crate::text::keywords::{FLAGS, TAIL_CALLS, allowed_flags};

impl Writer<'_> {
    pub(super) fn instruction(&mut self, out: &mut String, id: InstId) {
        let instruction @ &Instruction { op, ty, flags, .. } = &self.body[id];
        if ty != TypeId::VOID {
            self.value(out, Value::Inst(id));
            out.push_str(" = ");
        }
        if let Some((word, _)) = TAIL_CALLS.iter().find(|entry| flags.contains(entry.1)) {
            out.extend([word, " "]);
        }
        self.operation(out, op, flags);
        self.operands(out, id);
        if let Some(location) = instruction.location {
            out.push_str(", !dbg ");
            self.metadata(out, Metadata::Node(location));
        }
        self.attachments(out, ", ", self.body.attachments(id));
    }

    /// The name, the flags and the predicate.
    pub(super) fn operation(&self, out: &mut String, op: Op, flags: Flags) {
        out.push_str(op.keyword());
        if matches!(op, Op::Load { ordering, .. } | Op::Store { ordering, .. } if ordering != Ordering::NotAtomic) {
            out.push_str(" atomic");
        }
        let mut rest = match allowed_flags(op) {
            (old, new) if self.modern => flags & (old | new),
            (old, _) => flags.in_dxc() & old,
        };
        for &(word, flag) in &FLAGS {
            if rest == Flags::NONE {
                break;
            }
            if rest.contains(flag) {
                out.push(' ');
                out.push_str(word);
                rest = rest.without(flag);
            }
        }
        match op {
            Op::Cmp(Predicate::Int(predicate)) => out.extend([" ", predicate.keyword()]),
            Op::Cmp(Predicate::Float(predicate)) => out.extend([" ", predicate.keyword()]),
            Op::AtomicRmw { op, .. } => out.extend([" ", op.keyword()]),
            _ => {}
        }
    }

    fn operands(&mut self, out: &mut String, id: InstId) {
        let (&Instruction { op, ty, flags, .. }, operands) = (&self.body[id], self.body.operands(id));
        match (op, operands) {
            (Op::Call(call) | Op::Invoke(call), _) => self.call(out, id, call),
            (Op::Binary(_) | Op::Cmp(_), &[left, right]) => {
                out.push(' ');
                self.typed_value(out, left);
                out.push_str(", ");
                self.value(out, right);
            }
            (Op::Ret, []) => out.push_str(" void"),
            (Op::Phi, _) => self.phi(out, ty, operands),
            (Op::Switch | Op::IndirectBr, _) => self.jump_table(out, op, operands),
            (Op::Alloca { allocated, align }, _) => self.alloca(out, id, allocated, align),
            (Op::LandingPad, _) => self.landing_pad(out, id),
            _ => {
                out.extend(operands.first().map(|_| ' '));
                self.plain_operands(out, op, ty, operands);
                self.memory_options(out, op, flags);
            }
        }
    }

    /// The operands, each with its type, and the types that the operation names. Constant expressions have these too.
    pub(super) fn plain_operands(&mut self, out: &mut String, op: Op, ty: TypeId, operands: &[Value]) {
        if let (Op::Gep { source: first }, _) | (Op::Load { .. }, first) = (op, ty) {
            self.ty(out, first);
            out.push_str(", ");
        }
        self.typed_values(out, operands);
        if matches!(op, Op::Cast(_) | Op::VaArg) {
            out.push_str(if op == Op::VaArg { ", " } else { " to " });
            self.ty(out, ty);
        }
    }

    fn memory_options(&self, out: &mut String, op: Op, flags: Flags) {
        let none = Ordering::NotAtomic;
        let shown = |align| if self.modern { align } else { Align::NONE };
        let (orderings, align) = match op {
            Op::Load { align, ordering } | Op::Store { align, ordering } => ([ordering, none], align),
            Op::Fence(ordering) => ([ordering, none], Align::NONE),
            Op::CmpXchg { success, failure, align } => ([success, failure], shown(align)),
            Op::AtomicRmw { ordering, align, .. } => ([ordering, none], shown(align)),
            _ => return,
        };
        if flags.contains(Flags::SINGLE_THREAD) {
            out.push_str(if self.modern { " syncscope(\"singlethread\")" } else { " singlethread" });
        }
        orderings
            .iter()
            .filter(|&&ordering| ordering != none)
            .for_each(|ordering| out.extend([" ", ordering.keyword()]));
        alignment(out, ", ", align);
    }

    fn call(&mut self, out: &mut String, id: InstId, call: Call) {
        let (attributes, operands) = (&self.module[call.attributes], self.body.operands(id));
        convention(out, call.convention);
        self.attributes(out, &attributes.result);
        out.push(' ');
        let is_variadic = self.module[call.function_type].as_function().is_some_and(|ty| ty.variadic);
        self.ty(out, if is_variadic { call.function_type } else { self.body[id].ty });
        out.push(' ');
        self.value(out, operands[0]);
        out.push('(');
        separated(out, self.body.call_arguments(id).iter().enumerate(), |out, (index, &argument)| {
            self.ty(out, self.module.type_of(self.body, argument));
            self.attributes(out, attributes.parameter(index));
            out.push(' ');
            self.value(out, argument);
        });
        out.push(')');
        self.attribute_group(out, call.attributes);
        self.bundles(out, self.body.bundles(id));
        if let (Op::Invoke(_), &[.., normal, unwind]) = (self.body[id].op, operands) {
            out.push_str("\n          to ");
            self.typed_value(out, normal);
            out.push_str(" unwind ");
            self.typed_value(out, unwind);
        }
    }

    fn bundles(&mut self, out: &mut String, bundles: &[Bundle]) {
        if bundles.is_empty() {
            return;
        }
        out.push_str(" [ ");
        separated(out, bundles, |out, bundle| {
            quoted(out, self.module.bytes(bundle.tag));
            out.push('(');
            self.typed_values(out, &bundle.values);
            out.push(')');
        });
        out.push_str(" ]");
    }

    fn phi(&mut self, out: &mut String, ty: TypeId, operands: &[Value]) {
        out.push(' ');
        self.ty(out, ty);
        out.push(' ');
        separated(out, operands.chunks(2), |out, pair| {
            out.push_str("[ ");
            separated(out, pair, |out, &value| self.value(out, value));
            out.push_str(" ]");
        });
    }

    fn jump_table(&mut self, out: &mut String, op: Op, operands: &[Value]) {
        let (head, table) = operands.split_at(if op == Op::Switch { 2 } else { 1 });
        out.push(' ');
        self.typed_values(out, head);
        if op == Op::IndirectBr {
            out.push_str(", [");
            self.typed_values(out, table);
            return out.push(']');
        }
        out.push_str(" [");
        for case in table.chunks(2) {
            out.push_str("\n    ");
            self.typed_values(out, case);
        }
        out.push_str("\n  ]");
    }

    fn alloca(&mut self, out: &mut String, id: InstId, allocated: TypeId, align: Align) {
        out.push_str(if self.body[id].flags.contains(Flags::INALLOCA) { " inalloca " } else { " " });
        self.ty(out, allocated);
        let count = self.body.operands(id)[0];
        if self.module.int(count) != Some(1) || self.module.constant_type(count) != TypeId::I32 {
            out.push_str(", ");
            self.typed_value(out, count);
        }
        alignment(out, ", ", align);
        if let Some(space @ 1..) = self.module[self.body[id].ty].address_space() {
            out.push(',');
            address_space(out, space);
        }
    }

    fn landing_pad(&mut self, out: &mut String, id: InstId) {
        out.push(' ');
        self.ty(out, self.body[id].ty);
        if self.body[id].flags.contains(Flags::CLEANUP) {
            out.push_str("\n          cleanup");
        }
        for &clause in self.body.operands(id) {
            let is_filter = matches!(self.module[self.module.constant_type(clause)], Type::Array { .. });
            out.push_str(if is_filter { "\n          filter " } else { "\n          catch " });
            self.typed_value(out, clause);
        }
    }
}
