//! The module's own records: settings, variables, functions and aliases, and the names of values.

use super::*;
use crate::codes::{module, symbol};

#[derive(Default)]
pub struct SymbolTables {
    sections: Vec<StrId>,
    collectors: Vec<StrId>,
    /// The functions whose bodies follow, in order.
    bodies: Vec<FunctionId>,
    bodies_read: usize,
    /// Each symbol with the numbers, plus one, of the constants that it names. These are defined later.
    constants: Vec<(Value, [u64; 3])>,
}

impl SymbolTables {
    pub fn next_body(&mut self) -> Option<FunctionId> {
        self.bodies_read += 1;
        self.bodies.get(self.bodies_read - 1).copied()
    }

    pub fn missing_bodies(&self) -> usize {
        self.bodies.len().saturating_sub(self.bodies_read)
    }
}

impl Reader<'_> {
    pub(super) fn module_record(&mut self, code: u32, mut record: Record) -> Read<()> {
        match code {
            module::VERSION if record.next()? != 1 => {
                return Err(fault("only version 1, which DXC writes, can be read"));
            }
            module::TRIPLE => (self.module.triple, self.module.triple_span) = (record.text(), self.span()),
            module::DATALAYOUT => {
                (self.module.data_layout, self.module.data_layout_span) = (record.text(), self.span())
            }
            module::ASM => self.module.inline_asm = record.text(),
            module::SECTIONNAME | module::GCNAME => {
                let (name, tables) = (self.intern(record), &mut self.tables.symbols);
                if code == module::GCNAME { tables.collectors.push(name) } else { tables.sections.push(name) }
            }
            module::COMDAT => {
                let (selection, len) = (Selection::from_code(record.next()?).unwrap_or_default(), record.next()?);
                let name = self.intern(record.take(len)?);
                self.module.comdats.push(Comdat { name, selection });
            }
            module::GLOBALVAR => self.variable(record)?,
            module::FUNCTION => self.function_head(record)?,
            module::ALIAS => self.alias(record)?,
            _ => {}
        }
        Ok(())
    }

    fn variable(&mut self, mut record: Record) -> Read<()> {
        let (ty, options, initializer) = (self.ty(&mut record)?, record.next()?, record.next()?);
        let mut symbol = match options & 2 {
            0 => self.symbol_behind(ty)?,
            _ => Symbol { value_type: ty, space: (options >> 2) as u32, span: self.span(), ..Symbol::default() },
        };
        known(self.module.is_value_type(symbol.value_type).then_some(()), "the type of a variable")?;
        (symbol.linkage, symbol.align) = (linkage(record.next()?), alignment(record.next()?)?);
        symbol.section = optional(&self.tables.symbols.sections, record.next()?, "the number of a section")?;
        symbol.visibility = visibility(record.optional(), symbol.linkage);
        (symbol.thread_local, symbol.unnamed_addr) = (thread_local(record.optional()), unnamed_addr(record.optional()));
        let externally_initialized = record.optional() != 0;
        (symbol.dll_storage, symbol.comdat) = (dll_storage(record.optional()), self.comdat(record.optional())?);
        let id = self.module.add_global(Global {
            symbol,
            constant: options & 1 == 1,
            externally_initialized,
            initializer: None,
        });
        self.add_symbol(Value::Global(id), [initializer, 0, 0]);
        Ok(())
    }

    fn function_head(&mut self, mut record: Record) -> Read<()> {
        let ty = self.ty(&mut record)?;
        let value_type = self.module[ty].pointee().unwrap_or(ty);
        let parameters = known(self.module[value_type].as_function(), "the type of a function")?.parameters.len();
        self.tables.function.count_parameters(parameters)?;
        if let Some(refusal) = self.module.refusal_of_function(self.span()) {
            return Err(Box::new(Fault::Placed(refusal)));
        }
        let mut symbol = Symbol { value_type, span: self.span(), ..Symbol::default() };
        let (convention, is_declaration) = (record.next()? as u16, record.next()? != 0);
        symbol.linkage = linkage(record.next()?);
        let attributes = self.attributes(record.next()?);
        symbol.align = alignment(record.next()?)?;
        symbol.section = optional(&self.tables.symbols.sections, record.next()?, "the number of a section")?;
        symbol.visibility = visibility(record.next()?, symbol.linkage);
        let gc = optional(&self.tables.symbols.collectors, record.optional(), "the number of a collector")?;
        symbol.unnamed_addr = unnamed_addr(record.optional());
        let prologue = record.optional();
        (symbol.dll_storage, symbol.comdat) = (dll_storage(record.optional()), self.comdat(record.optional())?);
        let id = self.module.add_function(Function { symbol, attributes, convention, gc, ..Function::default() });
        self.tables.symbols.bodies.extend((!is_declaration).then_some(id));
        self.add_symbol(Value::Function(id), [prologue, record.optional(), record.optional()]);
        Ok(())
    }

    fn alias(&mut self, mut record: Record) -> Read<()> {
        let mut symbol = self.symbol_behind(self.ty(&mut record)?)?;
        let target = record.next()?.saturating_add(1);
        symbol.linkage = linkage(record.next()?);
        (symbol.visibility, symbol.dll_storage) =
            (visibility(record.optional(), symbol.linkage), dll_storage(record.optional()));
        (symbol.thread_local, symbol.unnamed_addr) = (thread_local(record.optional()), unnamed_addr(record.optional()));
        let id = self.module.add_alias(Alias { symbol, target: None });
        self.add_symbol(Value::Alias(id), [target, 0, 0]);
        Ok(())
    }

    /// A symbol whose address has type `pointer`.
    fn symbol_behind(&self, pointer: TypeId) -> Read<Symbol> {
        let Type::Ptr { space, pointee: Some(value_type) } = self.module[pointer] else {
            return Err(unknown("the type of a symbol"));
        };
        Ok(Symbol { value_type, space, span: self.span(), ..Symbol::default() })
    }

    fn comdat(&self, number: u64) -> Read<Option<ComdatId>> {
        known((number <= self.module.comdats.len() as u64).then_some(()), "the number of a comdat")?;
        Ok(number.checked_sub(1).map(|index| ComdatId::from_index(index as usize)))
    }

    fn add_symbol(&mut self, value: Value, constants: [u64; 3]) {
        self.tables.values.push(value);
        self.tables.symbols.constants.extend((constants != [0; 3]).then_some((value, constants)));
    }

    /// Gives symbols the constants that they name.
    pub(super) fn finish_symbols(&mut self) {
        let is_whole = !self.diagnostics.has_errors();
        for (symbol, numbers) in std::mem::take(&mut self.tables.symbols.constants) {
            let constants = numbers.map(|number| item(&self.tables.values, number.checked_sub(1)?, "").ok());
            match symbol {
                Value::Global(id) => self.module[id].initializer = constants[0],
                Value::Alias(id) => self.module[id].target = constants[0],
                Value::Function(id) => {
                    let function = &mut self.module[id];
                    [function.prologue, function.prefix, function.personality] = constants;
                }
                _ => {}
            }
            if is_whole && numbers.iter().zip(constants).any(|(&number, constant)| number != 0 && constant.is_none()) {
                let span = self.module.symbol(symbol).map_or(Span::NONE, |symbol| symbol.span);
                self.diagnostics.push(malformed(
                    span,
                    block::MODULE,
                    None,
                    "a symbol names a constant that is never defined",
                ));
            }
        }
        self.check_block_addresses();
    }

    pub(super) fn name(&mut self, code: u32, mut record: Record) -> Read<()> {
        let (number, name) = (record.next()?, self.intern(record));
        if code == symbol::BBENTRY {
            let block = self.block(number)?;
            self.tables.function.body[block].name = name;
        } else if code == symbol::ENTRY {
            match item(&self.tables.values, number, "the number of a value")? {
                Value::Inst(id) => self.tables.function.body[id].name = name,
                Value::Arg(index) => self.tables.function.body.arguments[index as usize].name = name,
                symbol => self.module.rename(symbol, name),
            }
        }
        Ok(())
    }
}

/// An entry of a table that is counted from 1.
fn optional(table: &[StrId], number: u64, what: &str) -> Read<StrId> {
    number.checked_sub(1).map_or(Ok(StrId::EMPTY), |index| item(table, index, what))
}

pub fn alignment(code: u64) -> Read<Align> {
    known(Align::from_code(code), "an alignment")
}

/// Some linkages have an older number too.
fn linkage(code: u64) -> Linkage {
    match code {
        1 => Linkage::Weak,
        4 => Linkage::LinkOnce,
        10 => Linkage::WeakOdr,
        11 => Linkage::LinkOnceOdr,
        13 | 14 => Linkage::Private,
        _ => Linkage::from_code(code).unwrap_or_default(),
    }
}

fn visibility(code: u64, linkage: Linkage) -> Visibility {
    Visibility::from_code(code).filter(|_| !linkage.is_local()).unwrap_or_default()
}

fn thread_local(code: u64) -> ThreadLocal {
    ThreadLocal::from_code(code).unwrap_or(ThreadLocal::General)
}

fn unnamed_addr(code: u64) -> UnnamedAddr {
    if code == 0 { UnnamedAddr::No } else { UnnamedAddr::Global }
}

fn dll_storage(code: u64) -> DllStorage {
    DllStorage::from_code(code).unwrap_or_default()
}
