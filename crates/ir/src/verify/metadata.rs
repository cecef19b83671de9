//! Attachments, and the named metadata that LLVM itself defines.

use super::*;

/// What a module flag's first operand can be.
const BEHAVIOURS: std::ops::RangeInclusive<u64> = 1..=6;
const REQUIRE: u64 = 3;
const FIRST_APPEND: u64 = 5;

impl Verifier<'_> {
    /// Notes the nodes that `root` leads to, for checking later.
    pub(super) fn use_metadata(&mut self, root: Metadata) {
        let mut next = self.nodes.len();
        let mut operands = std::slice::from_ref(&root);
        loop {
            for id in operands.iter().filter_map(|operand| operand.as_node()) {
                if !std::mem::replace(&mut self.seen_nodes[id], true) {
                    self.nodes.push(id);
                }
            }
            let Some(&id) = self.nodes.get(next) else { return };
            (operands, next) = (self.module.operands(id), next + 1);
        }
    }

    pub(super) fn instruction_metadata(&mut self, body: &Body, id: InstId) {
        let instruction = &body[id];
        if let Some(location) = instruction.location {
            let is_location = !self.is_dxc || self.module[location].kind == NodeKind::Debug(DebugKind::Location);
            self.require(is_location, instruction.span, "!dbg must be a DILocation");
            self.use_metadata(location.into());
        }
        body.metadata_operands(id).for_each(|operand| self.use_metadata(operand));
        for &attachment in body.attachments(id) {
            self.use_metadata(attachment.node.into());
            if self.is_dxc {
                self.attachment(instruction, attachment);
            }
        }
    }

    fn attachment(&mut self, instruction: &Instruction, Attachment { kind, node }: Attachment) {
        let (module, Instruction { op, ty, span, .. }) = (self.module, *instruction);
        let (is_load, operands) = (matches!(op, Op::Load { .. }), module.operands(node));
        match &module[kind] {
            "fpmath" => {
                let is_accuracy = |value| module.md_float(value).is_some_and(|value| value > 0.0 && value.is_finite());
                let fits = module[module.scalar_type(ty)].is_float() && operands.len() == 1 && is_accuracy(operands[0]);
                self.require(fits, span, "!fpmath must give one positive accuracy for a float result");
            }
            "range" => {
                let fits = (is_load || matches!(op, Op::Call(_) | Op::Invoke(_))) && self.are_ranges(operands, ty);
                self.require(fits, span, "!range must give separate, ordered ranges of a load's or call's result type");
            }
            "nonnull" => {
                self.require(is_load && module[ty].is_pointer(), span, "!nonnull is only for a load of a pointer")
            }
            _ => {}
        }
    }

    /// Whether pairs of bounds are not empty, in order, and neither overlap nor touch.
    fn are_ranges(&self, operands: &[Metadata], ty: TypeId) -> bool {
        let bound = |operand: &Metadata| {
            self.module.signed_int(operand.as_value().filter(|&value| self.module.constant_type(value) == ty)?)
        };
        let Some(bounds) = operands.iter().map(bound).collect::<Option<Vec<i64>>>() else { return false };
        // Only the last range can wrap round.
        let [ordered @ .., last] = &bounds[..] else { return false };
        let wraps_clear = bounds.len() == 2 || *last < bounds[0];
        bounds.len().is_multiple_of(2)
            && ordered.is_sorted_by(|left, right| left < right)
            && ordered.last().is_some_and(|start| start < last || (start > last && wraps_clear))
    }

    pub(super) fn metadata(&mut self) {
        let module = self.module;
        if !self.is_dxc {
            return;
        }
        module.all_named_metadata().iter().flat_map(|named| &named.nodes).for_each(|&id| self.use_metadata(id.into()));
        for &id in module.named_nodes("llvm.ident") {
            self.require(
                matches!(module.operands(id), [Metadata::String(_)]),
                module[id].span,
                "!llvm.ident must list single strings",
            );
        }
        self.module_flags();
        self.debug_nodes();
    }

    fn module_flags(&mut self) {
        let (module, mut values, mut required) = (self.module, IdMap::<StrId, Option<Metadata>>::default(), Vec::new());
        for &id in module.named_nodes("llvm.module.flags") {
            let (span, behaviour) =
                (module[id].span, module.md_int(module.operand(id, 0)).filter(|number| BEHAVIOURS.contains(number)));
            match (behaviour, module.operands(id)) {
                (Some(REQUIRE), &[_, Metadata::String(_), value]) => required.push((value, span)),
                (Some(behaviour), &[_, Metadata::String(name), value]) => {
                    self.require(values[name].replace(value).is_none(), span, "this module flag is set twice");
                    self.require(
                        behaviour < FIRST_APPEND || value.as_node().is_some(),
                        span,
                        "a flag that appends must have a node",
                    );
                }
                _ => self.require(false, span, "a module flag must be a behaviour from 1 to 6, a name and a value"),
            }
        }
        for (requirement, span) in required {
            let is_met = matches!(module.md_operands(requirement), Some(&[Metadata::String(name), value]) if values[name] == Some(value));
            self.require(is_met, span, "the flag that this one requires is missing or has another value");
        }
    }
}
