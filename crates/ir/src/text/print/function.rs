//! Functions and their blocks.

use super::items::{symbol_options, word};
use super::operand::convention;
use super::spelling::{self, address_space, ellipsis, integer, is_full, quoted, separated};
use super::*;

/// Where the comment on a block's predecessors starts.
const COMMENT_COLUMN: usize = 50;

impl Writer<'_> {
    pub(super) fn function(&mut self, out: &mut Sink<Span>, id: FunctionId, annotator: &mut dyn Annotator) {
        let function @ Function { body, .. } = &self.module[id];
        self.enter(id);
        out.push('\n');
        let keywords =
            self.module[function.attributes].function.iter().filter(|attribute| attribute.keyword().is_some());
        if keywords.clone().next().is_some() {
            out.push_str("; Function Attrs:");
            keywords.for_each(|&attribute| self.attribute(out.text(), attribute, false));
            out.push('\n');
        }
        let start = out.offset();
        self.function_head(out.text(), id);
        self.function_properties(out.text(), function);
        link(out, start, function.symbol.span);
        if function.is_declaration() {
            return out.push('\n');
        }
        out.push_str(" {");
        let has_edges = body.order.iter().any(|&block| body.successors(block).next().is_some());
        let cfg = has_edges.then(|| Cfg::new(body));
        for &block in &body.order {
            if is_full(out.text()) {
                return;
            }
            self.label(out, block, cfg.as_ref().map_or(&[], |cfg| cfg.predecessors(block)));
            for &inst in &body[block].instructions {
                if is_full(out.text()) {
                    return;
                }
                out.push_str("  ");
                let start = out.offset();
                self.instruction(out.text(), inst);
                annotator.instruction(id, inst, out);
                link(out, start, body[inst].span);
                out.push('\n');
            }
        }
        out.push_str("}\n");
    }

    fn function_head(&mut self, out: &mut String, id: FunctionId) {
        let function @ Function { symbol, body, .. } = &self.module[id];
        let attributes = &self.module[function.attributes];
        out.push_str(if function.is_declaration() { "declare" } else { "define" });
        if function.is_declaration() {
            self.attachments(out, " ", &symbol.attachments);
        }
        symbol_options(out, symbol, self.modern);
        convention(out, function.convention);
        self.attributes(out, &attributes.result);
        out.push(' ');
        self.ty(out, self.module.return_type(id));
        out.push(' ');
        self.value(out, Value::Function(id));
        out.push('(');
        separated(out, body.arguments.iter().enumerate(), |out, (index, argument)| {
            self.ty(out, argument.ty);
            self.attributes(out, attributes.parameter(index));
            if !function.is_declaration() && (self.modern || !argument.name.is_empty()) {
                out.push(' ');
                self.value(out, Value::Arg(index as u32));
            }
        });
        self.module[symbol.value_type].as_function().into_iter().for_each(|ty| ellipsis(out, ty));
        out.push(')');
    }

    fn function_properties(&mut self, out: &mut String, function: &Function) {
        word(out, self.unnamed_addr(&function.symbol));
        address_space(out, function.symbol.space);
        self.attribute_group(out, function.attributes);
        self.placement(out, " ", &function.symbol);
        if !function.gc.is_empty() {
            out.push_str(" gc ");
            quoted(out, self.module.bytes(function.gc));
        }
        let constants = [function.prefix, function.prologue, function.personality];
        for (keyword, constant) in [" prefix ", " prologue ", " personality "].into_iter().zip(constants) {
            if let Some(constant) = constant {
                out.push_str(keyword);
                self.typed_value(out, constant);
            }
        }
        if !function.is_declaration() {
            self.attachments(out, " ", &function.symbol.attachments);
        }
    }

    fn label(&mut self, sink: &mut Sink<Span>, id: BlockId, predecessors: &[BlockId]) {
        let (block, is_entry, out) = (&self.body[id], self.body.entry() == Some(id), sink.text());
        let is_shown = !block.name.is_empty() || !predecessors.is_empty() || (self.modern && !is_entry);
        out.extend(is_shown.then_some('\n'));
        let start = out.len();
        if !block.name.is_empty() {
            spelling::name(out, self.module, block.name);
        } else if is_shown {
            out.push_str(if self.modern { "" } else { "; <label>:" });
            integer(out, self.cache.locals.blocks[id]);
        }
        out.extend((is_shown && (self.modern || !block.name.is_empty())).then_some(':'));
        if !is_entry {
            out.extend(std::iter::repeat_n(' ', COMMENT_COLUMN.saturating_sub(out.len() - start).max(1)));
            out.push_str(if predecessors.is_empty() { "; No predecessors!" } else { "; preds = " });
            separated(out, in_use_order(predecessors, &block.use_order), |out, from| {
                self.value(out, Value::Block(from))
            });
        }
        link(sink, start, block.span);
        sink.push('\n');
    }
}

/// LLVM lists the latest use first, unless the bitcode gave each use a place.
fn in_use_order(predecessors: &[BlockId], places: &[u32]) -> impl Iterator<Item = BlockId> {
    let place = |index: usize| if places.len() == predecessors.len() { places[index] } else { index as u32 };
    let latest_first = predecessors.iter().rev().enumerate();
    let mut keys: smallvec::SmallVec<u64, 8> =
        latest_first.map(|(index, block)| u64::from(place(index)) << 32 | block.index() as u64).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| BlockId::from_index(key as u32 as usize))
}
