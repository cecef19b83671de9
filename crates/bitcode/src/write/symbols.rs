//! The module's own records, and the names of its symbols.

use dxlens_base::IdMap;

use super::*;
use crate::codes::symbol;

/// The numbers, counted from 1, of the names of sections and of collectors.
#[derive(Default)]
struct Names {
    numbers: IdMap<StrId, u32>,
    count: u32,
}

impl Writer<'_> {
    pub(super) fn symbols(&mut self) {
        let module = self.module;
        for comdat in module.comdats.values() {
            self.record.extend([comdat.selection as u64, module.bytes(comdat.name).len() as u64]);
            self.push_string(comdat.name);
            self.emit(module::COMDAT, Span::NONE);
        }
        self.setting(module::TRIPLE, &module.triple, module.triple_span);
        self.setting(module::DATALAYOUT, &module.data_layout, module.data_layout_span);
        self.setting(module::ASM, &module.inline_asm, Span::NONE);
        let (mut sections, mut collectors) = (Names::default(), Names::default());
        for (_, global) in module.globals() {
            let section = self.name_number(&mut sections, module::SECTIONNAME, global.symbol.section);
            self.variable(global, section);
        }
        for (_, function) in module.functions() {
            let section = self.name_number(&mut sections, module::SECTIONNAME, function.symbol.section);
            let collector = self.name_number(&mut collectors, module::GCNAME, function.gc);
            self.function_head(function, section, collector);
        }
        module.aliases().for_each(|(_, alias)| self.alias(alias));
    }

    fn setting(&mut self, code: u32, text: &str, span: Span) {
        if !text.is_empty() {
            self.push_bytes(text.as_bytes());
            self.emit(code, span);
        }
    }

    /// Writes a name on its first use.
    fn name_number(&mut self, names: &mut Names, code: u32, name: StrId) -> u64 {
        if !name.is_empty() && names.numbers[name] == 0 {
            names.count += 1;
            names.numbers[name] = names.count;
            self.push_string(name);
            self.emit(code, Span::NONE);
        }
        names.numbers[name].into()
    }

    /// A constant's number plus one, or zero.
    fn optional(&self, constant: Option<Value>) -> u64 {
        constant.map_or(0, |constant| u64::from(self.numbers.value(constant)) + 1)
    }

    fn variable(&mut self, global: &Global, section: u64) {
        const STATES_TYPE: u64 = 2;
        let symbol = &global.symbol;
        self.push_type(symbol.value_type);
        self.record.extend([
            u64::from(symbol.space) << 2 | STATES_TYPE | u64::from(global.constant),
            self.optional(global.initializer),
            symbol.linkage as u64,
            symbol.align.code(),
            section,
            symbol.visibility as u64,
            symbol.thread_local as u64,
            unnamed_addr(symbol),
            global.externally_initialized.into(),
            symbol.dll_storage as u64,
            comdat(symbol),
        ]);
        self.emit(module::GLOBALVAR, symbol.span);
    }

    fn function_head(&mut self, function: &Function, section: u64, collector: u64) {
        let symbol = &function.symbol;
        self.push_type(symbol.value_type);
        self.record.extend([
            function.convention.into(),
            function.is_declaration().into(),
            symbol.linkage as u64,
            self.numbers.attribute_numbers[function.attributes].into(),
            symbol.align.code(),
            section,
            symbol.visibility as u64,
            collector,
            unnamed_addr(symbol),
            self.optional(function.prologue),
            symbol.dll_storage as u64,
            comdat(symbol),
            self.optional(function.prefix),
            self.optional(function.personality),
        ]);
        self.emit(module::FUNCTION, symbol.span);
    }

    fn alias(&mut self, Alias { symbol, target }: &Alias) {
        self.push_type(symbol.ty);
        self.record.extend([
            self.optional(*target).saturating_sub(1),
            symbol.linkage as u64,
            symbol.visibility as u64,
            symbol.dll_storage as u64,
            symbol.thread_local as u64,
            unnamed_addr(symbol),
        ]);
        self.emit(module::ALIAS, symbol.span);
    }

    pub(super) fn symbol_names(&mut self) {
        let module = self.module;
        for (value, symbol) in module.symbols().filter_map(|value| Some((value, module.symbol(value)?))) {
            self.name(value, symbol.name, symbol.span);
        }
        self.leave_if_open(block::VALUE_SYMTAB);
    }

    #[inline]
    pub(super) fn name(&mut self, value: Value, name: StrId, span: Span) {
        if !name.is_empty() {
            self.ensure_open(block::VALUE_SYMTAB);
            self.push(self.numbers.value(value));
            self.push_string(name);
            self.emit(if value.as_block().is_some() { symbol::BBENTRY } else { symbol::ENTRY }, span);
        }
    }
}

fn unnamed_addr(symbol: &Symbol) -> u64 {
    (symbol.unnamed_addr == UnnamedAddr::Global).into()
}

fn comdat(symbol: &Symbol) -> u64 {
    symbol.comdat.map_or(0, |id| id.index() as u64 + 1)
}
