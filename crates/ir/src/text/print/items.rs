//! The order of a module's items, and those that are neither functions nor metadata.

use super::operand::alignment;
use super::spelling::{self, address_space, quoted};
use super::*;

/// About how long an instruction's line is.
const LINE_LEN: usize = 72;

impl Writer<'_> {
    pub(super) fn items(&mut self, out: &mut Sink<Span>, annotator: &mut dyn Annotator) {
        let (module, numbers) = (self.module, self.numbers);
        let instructions: usize = module.functions().map(|(_, function)| function.body.instructions.len()).sum();
        out.reserve((instructions + numbers.nodes.len()) * LINE_LEN);
        self.settings(out);
        section(out, &mut numbers.structs.iter().copied(), &mut |out, ty| self.struct_definition(out, ty));
        self.comdats(out.text());
        section(out, &mut module.globals().map(|(id, _)| Value::Global(id)), &mut |out, id| self.variable(out, id));
        section(out, &mut module.aliases().map(|(id, _)| Value::Alias(id)), &mut |out, id| self.variable(out, id));
        module.functions().for_each(|(id, _)| self.function(out, id, annotator));
        section(out, &mut numbers.groups.iter().enumerate(), &mut |out, (number, set)| {
            write!(out, "attributes #{number} = {{");
            set.iter().for_each(|&attribute| self.attribute(out.text(), attribute, true));
            out.push_str(" }");
        });
        section(out, &mut module.all_named_metadata().iter(), &mut |out, named| self.named_metadata(out, named));
        section(out, &mut numbers.nodes.iter().copied(), &mut |out, id| self.node_definition(out, id));
    }

    fn settings(&self, out: &mut Sink<Span>) {
        let module = self.module;
        let mut setting = |head: &str, text: &str, span| {
            if !text.is_empty() {
                let start = out.offset();
                out.push_str(head);
                quoted(out.text(), text.as_bytes());
                link(out, start, span);
                out.push('\n');
            }
        };
        setting("source_filename = ", if self.modern { &module.source_filename } else { "" }, Span::NONE);
        setting("target datalayout = ", &module.data_layout, module.data_layout_span);
        setting("target triple = ", &module.triple, module.triple_span);
        section(out, &mut module.inline_asm.lines(), &mut |out, line| {
            out.push_str("module asm ");
            quoted(out.text(), line.as_bytes());
        });
    }

    fn struct_definition(&mut self, out: &mut Sink<Span>, id: TypeId) {
        let (start, Some(ty)) = (out.offset(), self.module[id].as_struct()) else { return };
        self.ty(out.text(), id);
        out.push_str(" = type ");
        self.speller(|speller| speller.struct_body(out.text(), ty));
        link(out, start, ty.span);
    }

    /// Those that are used, with the functions' first.
    fn comdats(&self, out: &mut String) {
        let mut seen = IdMap::<ComdatId, bool>::default();
        let functions = self.module.functions().map(|(_, function)| function.symbol.comdat);
        for id in functions.chain(self.module.globals().map(|(_, global)| global.symbol.comdat)).flatten() {
            if !std::mem::replace(&mut seen[id], true) {
                out.push_str("\n$");
                spelling::name(out, self.module, self.module[id].name);
                let selection = self.module[id].selection;
                let was_renamed = self.modern && selection == Selection::NoDuplicates;
                out.extend([" = comdat ", if was_renamed { "nodeduplicate" } else { selection.keyword() }, "\n"]);
            }
        }
    }

    /// A global variable or an alias.
    fn variable(&mut self, sink: &mut Sink<Span>, value: Value) {
        let (start, Some(symbol)) = (sink.offset(), self.module.symbol(value)) else { return };
        let out = sink.text();
        self.value(out, value);
        out.push_str(" =");
        let is_declared = value.as_global().is_some_and(|id| self.module[id].initializer.is_none());
        word(out, if is_declared && symbol.linkage == Linkage::External { "external" } else { "" });
        symbol_options(out, symbol, self.modern);
        word(out, self.unnamed_addr(symbol));
        match value {
            Value::Global(id) => self.global_contents(out, &self.module[id]),
            Value::Alias(id) => {
                out.push_str(" alias ");
                if self.modern {
                    self.ty(out, symbol.value_type);
                    out.push_str(", ");
                }
                self.typed_values(out, self.module[id].target.as_slice());
            }
            _ => {}
        }
        link(sink, start, symbol.span);
    }

    fn global_contents(&mut self, out: &mut String, global: &Global) {
        address_space(out, global.symbol.space);
        word(out, if global.externally_initialized { "externally_initialized" } else { "" });
        out.push_str(if global.constant { " constant " } else { " global " });
        self.ty(out, global.symbol.value_type);
        if let Some(initializer) = global.initializer {
            out.push(' ');
            self.value(out, initializer);
        }
        self.placement(out, ", ", &global.symbol);
        self.attachments(out, ", ", &global.symbol.attachments);
    }

    /// A symbol's section, comdat and alignment.
    pub(super) fn placement(&self, out: &mut String, separator: &str, symbol: &Symbol) {
        if !symbol.section.is_empty() {
            out.extend([separator, "section "]);
            quoted(out, self.module.bytes(symbol.section));
        }
        if let Some(name) = symbol.comdat.map(|id| self.module[id].name) {
            out.extend([separator, "comdat"]);
            if name != symbol.name {
                out.push_str("($");
                spelling::name(out, self.module, name);
                out.push(')');
            }
        }
        alignment(out, separator, symbol.align);
    }

    pub(super) fn unnamed_addr(&self, symbol: &Symbol) -> &'static str {
        if self.modern || symbol.unnamed_addr == UnnamedAddr::Global { symbol.unnamed_addr.keyword() } else { "" }
    }
}

/// An empty line and then a line for each item, unless there are none.
fn section<T>(out: &mut Sink<Span>, items: &mut dyn Iterator<Item = T>, print: &mut dyn FnMut(&mut Sink<Span>, T)) {
    for (index, item) in items.enumerate() {
        out.push_str(if index == 0 { "\n" } else { "" });
        print(out, item);
        out.push('\n');
    }
}

/// A word with a space before it, unless it is empty.
pub fn word(out: &mut String, word: &str) {
    if !word.is_empty() {
        out.extend([" ", word]);
    }
}

pub fn symbol_options(out: &mut String, symbol: &Symbol, modern: bool) {
    word(out, if symbol.linkage == Linkage::External { "" } else { symbol.linkage.keyword() });
    word(out, if modern && symbol.dso_local { "dso_local" } else { "" });
    word(out, if symbol.visibility == Visibility::Default { "" } else { symbol.visibility.keyword() });
    word(out, symbol.dll_storage.keyword());
    match symbol.thread_local {
        ThreadLocal::No => {}
        ThreadLocal::General => out.push_str(" thread_local"),
        model => out.extend([" thread_local(", model.keyword(), ")"]),
    }
}
