//! Global variables, aliases, comdats and the heads of functions.
//!
//! A symbol's head, which gives its type, is read before any tail, which may name other symbols.

use super::*;

/// A symbol whose head has been read.
pub struct Declared {
    value: Value,
    /// Whether an initialiser or a body follows.
    defined: bool,
    /// The numbers that a function's arguments were given.
    arguments: Vec<Option<Name>>,
}

impl Parser<'_> {
    /// `$name = comdat any`
    pub(super) fn comdat(&mut self) -> Parsed<()> {
        let start = self.cursor.position();
        let name = self.text_name(1)?;
        let span = self.cursor.span_from(start);
        self.expect(b'=')?;
        self.expect_word("comdat")?;
        let renamed = self.cursor.eat_word("nodeduplicate").then_some(Selection::NoDuplicates);
        let Some(selection) = renamed.or_else(|| self.keyword(Selection::from_keyword)) else {
            return self.expected("a kind of comdat, such as 'any'");
        };
        self.define(Key::Comdat(name), self.module.comdats.len(), span)?;
        self.module.comdats.push(Comdat { name, selection });
        Ok(())
    }

    pub(super) fn symbol_head(&mut self) -> Parsed<Declared> {
        let start = self.cursor.position();
        let (name, declared) = if self.cursor.peek() == b'@' { self.variable_head()? } else { self.function_head()? };
        let span = self.cursor.span_from(start);
        self.module.symbol_mut(declared.value).into_iter().for_each(|symbol| symbol.span = span);
        if let Name::Number(number) = name {
            self.known.insert(Key::Symbol(number), self.numbered_symbols.len());
            self.numbered_symbols.push(declared.value);
        }
        Ok(declared)
    }

    fn new_symbol_name(&mut self) -> Parsed<Name> {
        let start = self.cursor.position();
        let name = if self.cursor.peek() == b'@' { self.name(1)? } else { return self.expected("a name with '@'") };
        let (span, next) = (self.cursor.span_from(start), self.numbered_symbols.len());
        if self.find_symbol(name).is_some() {
            return Err(self.complain(&REDEFINED, span, "is already defined"));
        }
        if matches!(name, Name::Number(number) if number as usize != next) && !self.is_modern() {
            self.complain(&REDEFINED, span, &format!("is out of sequence: the next number is @{next}"));
        }
        Ok(name)
    }

    /// Linkage and its like. Also returns whether a linkage was written.
    fn symbol_options(&mut self) -> Parsed<(Symbol, bool)> {
        let linkage = self.keyword(Linkage::from_keyword);
        let dso_local = self.cursor.eat_word("dso_local");
        if dso_local || self.cursor.eat_word("dso_preemptable") {
            self.modern("dso_local")?;
        }
        let visibility = self.keyword(Visibility::from_keyword).unwrap_or_default();
        if linkage.is_some_and(Linkage::is_local) && visibility != Visibility::Default {
            self.complain(&SYNTAX, self.cursor.previous_token(), "is not for an internal or private symbol");
        }
        let dll_storage = self.keyword(DllStorage::from_keyword).unwrap_or_default();
        let symbol =
            Symbol { linkage: linkage.unwrap_or_default(), dso_local, visibility, dll_storage, ..Symbol::default() };
        Ok((symbol, linkage.is_some()))
    }

    fn unnamed_addr(&mut self) -> Parsed<UnnamedAddr> {
        let unnamed_addr = self.keyword(UnnamedAddr::from_keyword).unwrap_or_default();
        if unnamed_addr == UnnamedAddr::Local {
            self.modern(unnamed_addr.keyword())?;
        }
        Ok(unnamed_addr)
    }

    fn thread_local(&mut self) -> Parsed<ThreadLocal> {
        if !self.cursor.eat_word("thread_local") {
            return Ok(ThreadLocal::No);
        }
        if !self.cursor.eat(b'(') {
            return Ok(ThreadLocal::General);
        }
        let Some(model) = self.keyword(ThreadLocal::from_keyword) else { return self.expected("a thread-local model") };
        self.expect(b')')?;
        Ok(model)
    }

    fn variable_head(&mut self) -> Parsed<(Name, Declared)> {
        let name = self.new_symbol_name()?;
        self.expect(b'=')?;
        let (mut symbol, has_linkage) = self.symbol_options()?;
        (symbol.name, symbol.thread_local, symbol.unnamed_addr) =
            (name.text(), self.thread_local()?, self.unnamed_addr()?);
        if self.cursor.eat_word("alias") {
            let value = Value::Alias(self.alias_head(symbol)?);
            return Ok((name, Declared { value, defined: true, arguments: Vec::new() }));
        }
        symbol.space = self.address_space()?;
        let externally_initialized = self.cursor.eat_word("externally_initialized");
        let constant = self.cursor.eat_word("constant");
        if !constant && !self.cursor.eat_word("global") {
            return self.expected("'global' or 'constant'");
        }
        let start = self.cursor.position();
        symbol.value_type = self.ty()?;
        if !self.module.is_value_type(symbol.value_type) {
            return Err(self.complain(&TYPE_MISMATCH, self.cursor.span_from(start), "is no type for a variable"));
        }
        let defined = !(has_linkage && matches!(symbol.linkage, Linkage::External | Linkage::ExternWeak));
        let id = self.module.add_global(Global { symbol, constant, externally_initialized, initializer: None });
        Ok((name, Declared { value: Value::Global(id), defined, arguments: Vec::new() }))
    }

    /// LLVM 3.7 has `alias T* @target`, and modern LLVM `alias T, ptr @target`.
    fn alias_head(&mut self, mut symbol: Symbol) -> Parsed<AliasId> {
        symbol.value_type = self.ty()?;
        let mut pointer = symbol.value_type;
        if self.cursor.eat(b',') {
            self.modern("alias with two types")?;
            pointer = self.ty()?;
        }
        let Type::Ptr { space, pointee } = self.module[pointer] else {
            return self.fail(&TYPE_MISMATCH, self.cursor.previous_token(), "an alias needs a pointer type");
        };
        (symbol.space, symbol.value_type) = (space, pointee.unwrap_or(symbol.value_type));
        Ok(self.module.add_alias(Alias { symbol, target: None }))
    }

    fn function_head(&mut self) -> Parsed<(Name, Declared)> {
        let start = self.cursor.position();
        let defined = self.cursor.take_word() == "define";
        let mut attachments = Vec::new();
        while !defined && self.cursor.peek() == b'!' {
            self.modern("an attachment on a declaration")?;
            attachments.push(self.attachment()?);
        }
        let (mut symbol, _) = self.symbol_options()?;
        if !function_takes(symbol.linkage, defined) {
            self.complain(&SYNTAX, self.cursor.span_from(start), "is not a linkage that this function can have");
        }
        let convention = self.convention()?;
        let mut attributes = Attributes::default();
        self.attributes(AttributePlace::Result, &mut attributes.result)?;
        let result = self.type_or_void()?;
        let name = self.new_symbol_name()?;
        let mut function = Function { convention, ..Function::default() };
        let (arguments, variadic) = self.parameters(&mut function.body.arguments, &mut attributes)?;
        let parameters = function.body.arguments.iter().map(|argument| argument.ty).collect();
        symbol.value_type = self.checked_type(Type::Function(FunctionType { result, parameters, variadic }), start)?;
        (symbol.name, symbol.attachments) = (name.text(), attachments);
        (symbol.unnamed_addr, symbol.space) = (self.unnamed_addr()?, self.address_space()?);
        function.attributes = self.finish_attributes(&mut attributes)?;
        let value = Value::Function(self.module.add_function(Function { symbol, ..function }));
        Ok((name, Declared { value, defined, arguments }))
    }

    fn parameters(
        &mut self,
        arguments: &mut Vec<Argument>,
        attributes: &mut Attributes,
    ) -> Parsed<(Vec<Option<Name>>, bool)> {
        let (mut names, mut variadic) = (Vec::new(), false);
        self.expect(b'(')?;
        self.list(b')', &mut |parser| {
            let start = parser.cursor.position();
            if variadic {
                return parser.expected("')'");
            }
            variadic = parser.cursor.eat_ellipsis();
            if !variadic {
                let ty = parser.ty()?;
                parser.parameter_attributes(arguments.len(), attributes)?;
                let name = if parser.cursor.peek() == b'%' { Some(parser.name(1)?) } else { None };
                if let Some(Name::Number(_)) = name {
                    parser.modern("a numbered parameter")?;
                }
                names.push(name);
                let name = name.map_or(StrId::EMPTY, Name::text);
                arguments.push(Argument { ty, name, span: parser.cursor.span_from(start) });
            }
            Ok(())
        })?;
        Ok((names, variadic))
    }

    pub(super) fn symbol_tail(&mut self, Declared { value, defined, arguments }: Declared) -> Parsed<()> {
        let mut symbol = self.module.symbol(value).cloned().unwrap_or_default();
        let outcome = match value {
            Value::Global(id) => self.variable_tail(id, defined, &mut symbol),
            Value::Alias(id) => self.constant(symbol.ty).map(|target| self.module[id].target = Some(target)),
            _ => self.function_tail(value, &mut symbol),
        };
        symbol.span = self.cursor.span_from(symbol.span.start as usize).to(symbol.span);
        self.module.symbol_mut(value).into_iter().for_each(|own| *own = std::mem::take(&mut symbol));
        outcome?;
        match value {
            Value::Function(id) if defined => self.body(id, &arguments),
            _ => Ok(()),
        }
    }

    fn variable_tail(&mut self, id: GlobalId, defined: bool, symbol: &mut Symbol) -> Parsed<()> {
        if defined {
            self.module[id].initializer = Some(self.constant(symbol.value_type)?);
        }
        while self.cursor.eat(b',') {
            if self.cursor.peek() == b'!' {
                self.modern("an attachment on a variable")?;
            }
            if !self.symbol_property(symbol)? {
                return self.expected("'align', 'section' or 'comdat'");
            }
        }
        if self.cursor.peek() == b'#' {
            self.modern("an attribute on a variable")?;
            self.cursor.skip_token();
        }
        Ok(())
    }

    fn function_tail(&mut self, value: Value, symbol: &mut Symbol) -> Parsed<()> {
        let id = value.as_function().ok_or(Stop)?;
        loop {
            if self.cursor.eat_word("gc") {
                self.module[id].gc = self.interned_string()?;
            } else if self.cursor.eat_word("prefix") {
                self.module[id].prefix = Some(self.typed_constant()?);
            } else if self.cursor.eat_word("prologue") {
                self.module[id].prologue = Some(self.typed_constant()?);
            } else if self.cursor.eat_word("personality") {
                self.module[id].personality = Some(self.typed_constant()?);
            } else if !self.symbol_property(symbol)? {
                return Ok(());
            }
        }
    }

    /// Reads one property of a variable or function, if one is next.
    fn symbol_property(&mut self, symbol: &mut Symbol) -> Parsed<bool> {
        let start = self.cursor.position();
        if self.cursor.peek() == b'!' {
            symbol.attachments.push(self.attachment()?);
        } else if self.cursor.eat_word("align") {
            symbol.align = self.alignment()?;
        } else if self.cursor.eat_word("section") {
            symbol.section = self.interned_string()?;
        } else if self.cursor.eat_word("comdat") {
            let mut name = symbol.name;
            if self.cursor.eat(b'(') {
                name = if self.cursor.peek() == b'$' { self.text_name(1)? } else { return self.expected("'$'") };
                self.expect(b')')?;
            }
            symbol.comdat = self.known.get(&Key::Comdat(name)).map(|&index| ComdatId::from_index(index));
            if symbol.comdat.is_none() {
                self.complain(&UNDEFINED, self.cursor.span_from(start), "names no comdat");
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}

fn function_takes(linkage: Linkage, defined: bool) -> bool {
    match linkage {
        Linkage::External => true,
        Linkage::ExternWeak => !defined,
        Linkage::Appending | Linkage::Common => false,
        _ => defined,
    }
}
