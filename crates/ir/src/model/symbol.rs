//! Global variables, functions and aliases.

use dxlens_base::{Diagnostic, Span, limits};

use super::*;

dxlens_base::define_id! {
    /// A global variable.
    pub struct GlobalId;
    pub struct FunctionId;
    pub struct AliasId;
    pub struct ComdatId;
}

/// What global variables, functions and aliases share.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symbol {
    /// Empty for a numbered symbol. Change it with [`Module::rename`].
    pub name: StrId,
    /// The type of a variable's contents, or a function's type.
    pub value_type: TypeId,
    pub space: u32,
    /// The type of the address, which the module sets: see [`Module::update_symbol_type`].
    pub ty: TypeId,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub dll_storage: DllStorage,
    pub thread_local: ThreadLocal,
    pub unnamed_addr: UnnamedAddr,
    pub dso_local: bool,
    pub align: Align,
    pub section: StrId,
    pub comdat: Option<ComdatId>,
    pub attachments: Vec<Attachment>,
    /// The definition, less a function's body.
    pub span: Span,
    /// Set by [`Module::remove`].
    pub removed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Global {
    pub symbol: Symbol,
    pub constant: bool,
    pub externally_initialized: bool,
    pub initializer: Option<Value>,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub symbol: Symbol,
    pub attributes: AttributesId,
    /// LLVM's number for the calling convention; 0 is C's.
    pub convention: u16,
    pub gc: StrId,
    pub prefix: Option<Value>,
    pub prologue: Option<Value>,
    pub personality: Option<Value>,
    pub body: Body,
}

impl Function {
    pub fn is_declaration(&self) -> bool {
        self.body.order.is_empty()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Alias {
    pub symbol: Symbol,
    /// `None` only in a module with errors.
    pub target: Option<Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Comdat {
    pub name: StrId,
    pub selection: Selection,
}

keywords! {
    #[derive(Default)]
    enum Linkage {
        #[default]
        External = 0 "external",
        Appending = 2 "appending", Internal = 3 "internal", ExternWeak = 7 "extern_weak", Common = 8 "common",
        Private = 9 "private", AvailableExternally = 12 "available_externally", Weak = 16 "weak",
        WeakOdr = 17 "weak_odr", LinkOnce = 18 "linkonce", LinkOnceOdr = 19 "linkonce_odr",
    }

    #[derive(Default)]
    enum Visibility { #[default] Default = 0 "default", Hidden = 1 "hidden", Protected = 2 "protected", }

    #[derive(Default)]
    enum DllStorage { #[default] Default = 0 "", Import = 1 "dllimport", Export = 2 "dllexport", }

    #[derive(Default)]
    enum ThreadLocal {
        #[default]
        No = 0 "",
        General = 1 "generaldynamic", LocalDynamic = 2 "localdynamic", InitialExec = 3 "initialexec",
        LocalExec = 4 "localexec",
    }

    #[derive(Default)]
    enum UnnamedAddr { #[default] No = 0 "", Global = 1 "unnamed_addr", Local = 2 "local_unnamed_addr", }

    #[derive(Default)]
    enum Selection {
        #[default]
        Any = 1 "any",
        ExactMatch = 2 "exactmatch", Largest = 3 "largest", NoDuplicates = 4 "noduplicates", SameSize = 5 "samesize",
    }
}

impl Linkage {
    /// Whether other modules cannot see the symbol.
    pub fn is_local(self) -> bool {
        matches!(self, Linkage::Internal | Linkage::Private)
    }
}

/// A function takes a few bytes of input, and kilobytes to check and reflect.
const MAX_FUNCTIONS: usize = 1 << 17;

impl Module {
    /// The error for a further function at `span`, if the module has as many as may be read.
    pub fn refusal_of_function(&self, span: Span) -> Option<Diagnostic> {
        (self.functions.len() >= MAX_FUNCTIONS).then(|| limits::too_many(span, MAX_FUNCTIONS, "functions"))
    }

    /// Adds a variable. Like every symbol, it gets a number after its name if that is taken.
    pub fn add_global(&mut self, global: Global) -> GlobalId {
        let id = self.globals.push(global);
        self.register(Value::Global(id));
        id
    }

    /// Adds a function, and gives it unnamed arguments if it has none.
    pub fn add_function(&mut self, mut function: Function) -> FunctionId {
        if let (Some(ty), true) = (self[function.symbol.value_type].as_function(), function.body.arguments.is_empty()) {
            function.body.arguments = ty.parameters.iter().map(|&ty| Argument { ty, ..Argument::default() }).collect();
        }
        let id = self.functions.push(function);
        self.register(Value::Function(id));
        id
    }

    pub fn add_alias(&mut self, alias: Alias) -> AliasId {
        let id = self.aliases.push(alias);
        self.register(Value::Alias(id));
        id
    }

    /// The function of this name; if there is none yet, a new declaration.
    pub fn declare_function(&mut self, name: &str, function_type: TypeId, attributes: AttributesId) -> FunctionId {
        self.find_function(name).unwrap_or_else(|| {
            let symbol = Symbol { name: self.intern(name), value_type: function_type, ..Symbol::default() };
            self.add_function(Function { symbol, attributes, ..Function::default() })
        })
    }

    fn register(&mut self, value: Value) {
        let name = self.symbol_mut(value).map(|symbol| std::mem::take(&mut symbol.name));
        self.rename(value, name.unwrap_or_default());
        self.update_symbol_type(value);
    }

    /// Derives a symbol's `ty` again, after a change to its `value_type` or `space`.
    pub fn update_symbol_type(&mut self, value: Value) {
        let Some(&Symbol { value_type, space, .. }) = self.symbol(value) else { return };
        let ty = self.pointer_type(value_type, space);
        self.symbol_mut(value).into_iter().for_each(|symbol| symbol.ty = ty);
    }

    pub fn rename(&mut self, value: Value, name: StrId) {
        let Some(&Symbol { name: old, .. }) = self.symbol(value) else { return };
        self.symbols_by_name[old].take_if(|named| *named == value);
        let name = self.unused_name(name, |module, name| module.symbols_by_name[name].is_some());
        self.symbols_by_name[name] = (!name.is_empty()).then_some(value);
        self.symbol_mut(value).into_iter().for_each(|symbol| symbol.name = name);
    }

    /// Takes a symbol that no code uses out of the module, and frees its name. Metadata that names it is written as
    /// `null`. Its id stays valid.
    pub fn remove(&mut self, value: Value) {
        let Some(symbol) = self.symbol_mut(value) else { return };
        symbol.removed = true;
        let name = symbol.name;
        self.symbols_by_name[name].take_if(|named| *named == value);
    }

    pub fn symbol(&self, value: Value) -> Option<&Symbol> {
        match value {
            Value::Global(id) => Some(&self[id].symbol),
            Value::Function(id) => Some(&self[id].symbol),
            Value::Alias(id) => Some(&self[id].symbol),
            _ => None,
        }
    }

    pub fn symbol_mut(&mut self, value: Value) -> Option<&mut Symbol> {
        match value {
            Value::Global(id) => Some(&mut self[id].symbol),
            Value::Function(id) => Some(&mut self[id].symbol),
            Value::Alias(id) => Some(&mut self[id].symbol),
            _ => None,
        }
    }

    pub fn globals(&self) -> impl DoubleEndedIterator<Item = (GlobalId, &Global)> {
        self.globals.iter().filter(|(_, global)| !global.symbol.removed)
    }

    /// Definitions and declarations, in order.
    pub fn functions(&self) -> impl DoubleEndedIterator<Item = (FunctionId, &Function)> {
        self.functions.iter().filter(|(_, function)| !function.symbol.removed)
    }

    pub fn aliases(&self) -> impl DoubleEndedIterator<Item = (AliasId, &Alias)> {
        self.aliases.iter().filter(|(_, alias)| !alias.symbol.removed)
    }

    /// Variables, then functions, then aliases.
    pub fn symbols(&self) -> impl Iterator<Item = Value> + '_ {
        let globals = self.globals().map(|(id, _)| Value::Global(id));
        let functions = self.functions().map(|(id, _)| Value::Function(id));
        globals.chain(functions).chain(self.aliases().map(|(id, _)| Value::Alias(id)))
    }

    /// The functions' ids, for a loop that edits the module.
    pub fn function_ids(&self) -> Vec<FunctionId> {
        self.functions().map(|(id, _)| id).collect()
    }

    pub fn find_symbol(&self, name: &str) -> Option<Value> {
        self.symbol_named(self.find_string(name)?)
    }

    pub fn symbol_named(&self, name: StrId) -> Option<Value> {
        self.symbols_by_name[name]
    }

    pub fn find_function(&self, name: &str) -> Option<FunctionId> {
        self.find_symbol(name)?.as_function()
    }

    pub fn find_global(&self, name: &str) -> Option<GlobalId> {
        self.find_symbol(name)?.as_global()
    }

    pub fn function_name(&self, id: FunctionId) -> &str {
        &self[self[id].symbol.name]
    }

    pub fn global_name(&self, id: GlobalId) -> &str {
        &self[self[id].symbol.name]
    }

    pub fn return_type(&self, id: FunctionId) -> TypeId {
        self[self[id].symbol.value_type].as_function().map_or(TypeId::VOID, |ty| ty.result)
    }
}
