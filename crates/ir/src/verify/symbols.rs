//! Variables, aliases and the heads of functions.

use super::*;

/// The calling conventions that cannot take extra arguments: `fastcc`, `coldcc`, PTX's two and Intel's.
const FIXED_CONVENTIONS: [u16; 5] = [8, 9, 71, 72, 77];

impl Verifier<'_> {
    pub(super) fn symbols(&mut self) {
        self.module.globals().for_each(|(_, global)| self.global(global));
        self.module.functions().for_each(|(id, function)| self.function_head(id, function));
        let mut settled = IdMap::default();
        self.module.aliases().for_each(|(id, _)| self.alias(id, &mut settled));
    }

    fn symbol(&mut self, symbol: &Symbol, is_declaration: bool) {
        let Symbol { linkage, span, .. } = *symbol;
        let is_external = matches!(linkage, Linkage::External | Linkage::ExternWeak);
        self.require(!is_declaration || is_external, span, "a declaration must have external linkage");
        self.require(!is_declaration || symbol.comdat.is_none(), span, "a declaration cannot be in a comdat");
        let is_array = matches!(self.module[symbol.value_type], Type::Array { .. });
        self.require(linkage != Linkage::Appending || is_array, span, "only an array can have appending linkage");
        let is_imported = (is_declaration && linkage == Linkage::External) || linkage == Linkage::AvailableExternally;
        self.require(
            symbol.dll_storage != DllStorage::Import || is_imported,
            span,
            "only a declaration can be dllimport",
        );
        let names_comdat = symbol.comdat.is_some_and(|id| self.module[id].name == symbol.name);
        self.require(
            !names_comdat || linkage != Linkage::Private,
            span,
            "the symbol that names a comdat cannot be private",
        );
        symbol.attachments.iter().for_each(|attachment| self.use_metadata(attachment.node.into()));
    }

    fn global(&mut self, global: &Global) {
        let (module, symbol, span) = (self.module, &global.symbol, global.symbol.span);
        self.symbol(symbol, global.initializer.is_none());
        let Some(initializer) = global.initializer else { return };
        let fits = module.constant_type(initializer) == symbol.value_type;
        self.require(fits, span, "the initialiser does not have the variable's type");
        let may_be_common = module.is_zero(initializer) && !global.constant && symbol.comdat.is_none();
        let complaint = "a common variable must be zero, writable and in no comdat";
        self.require(symbol.linkage != Linkage::Common || may_be_common, span, complaint);
        let element = module[symbol.value_type].element(0).unwrap_or_default();
        let well_formed = match &module[symbol.name] {
            "llvm.global_ctors" | "llvm.global_dtors" => match *module.fields(element) {
                [TypeId::I32, function] => self.points_to_procedure(function),
                [TypeId::I32, function, data] => self.points_to_procedure(function) && module[data].is_pointer(),
                _ => false,
            },
            "llvm.used" | "llvm.compiler.used" => {
                let is_named =
                    |&used: &Value| module.symbol(module.constant_base(used)).is_some_and(|used| !used.name.is_empty());
                let listed = module.const_kind(initializer).map_or(&[][..], ConstKind::operands);
                module[element].is_pointer() && !listed.is_empty() && listed.iter().all(is_named)
            }
            _ => return,
        };
        self.require(symbol.linkage == Linkage::Appending, span, "this list must have appending linkage");
        self.require(well_formed, span, "this list's elements are not of the kind that its name calls for");
    }

    /// Whether a type is `void ()*`, or an opaque pointer.
    fn points_to_procedure(&self, ty: TypeId) -> bool {
        let is_procedure = |ty: &FunctionType| ty.result == TypeId::VOID && ty.parameters.is_empty() && !ty.variadic;
        self.module[ty].is_pointer()
            && self.module[ty].pointee().is_none_or(|ty| self.module[ty].as_function().is_some_and(is_procedure))
    }

    /// `settled` is false for the aliases on the current chain, and true for those of earlier ones.
    fn alias(&mut self, id: AliasId, settled: &mut IdMap<AliasId, Option<bool>>) {
        use Linkage::*;
        let (module, Alias { symbol, target }) = (self.module, &self.module[id]);
        self.symbol(symbol, false);
        let has_linkage = !matches!(symbol.linkage, ExternWeak | Common | Appending | AvailableExternally);
        self.require(has_linkage, symbol.span, "an alias cannot have this linkage");
        let has_type = target.is_some_and(|target| module.constant_type(target) == symbol.ty);
        self.require(has_type, symbol.span, "an alias must have the type of its target");
        let is_defined = match target.map(|target| module.constant_base(target)) {
            Some(Value::Global(id)) => module[id].initializer.is_some(),
            Some(Value::Function(id)) => !module[id].is_declaration(),
            Some(Value::Alias(id)) => !matches!(module[id].symbol.linkage, Weak | LinkOnce),
            _ => matches!(target.and_then(|target| module.const_kind(target)), Some(ConstKind::Expr { .. })),
        };
        self.require(is_defined, symbol.span, "an alias must name a definition that cannot be replaced");
        let (mut chain, mut next) = (Vec::new(), Some(Value::Alias(id)));
        while let Some(Value::Alias(link)) = next {
            if let Some(is_earlier) = settled[link] {
                self.require(is_earlier, symbol.span, "aliases form a cycle");
                break;
            }
            settled[link] = Some(false);
            chain.push(link);
            next = module[link].target.map(|target| module.constant_base(target));
        }
        chain.into_iter().for_each(|link| settled[link] = Some(true));
    }

    fn function_head(&mut self, id: FunctionId, function: &Function) {
        let (symbol, span, attributes) = (&function.symbol, function.symbol.span, &self.module[function.attributes]);
        self.symbol(symbol, function.is_declaration());
        let Some(ty) = self.module[symbol.value_type].as_function() else {
            return self.require(false, span, "the function does not have a function's type");
        };
        let is_intrinsic = self.intrinsics[id.index()];
        self.require(symbol.linkage != Linkage::Common, span, "a function cannot have common linkage");
        self.require(
            !is_intrinsic || function.is_declaration(),
            span,
            "a name that starts with 'llvm.' cannot be defined",
        );
        let takes_metadata = ty.parameters.contains(&TypeId::METADATA);
        self.require(is_intrinsic || !takes_metadata, span, "only an intrinsic can take metadata");
        let is_fixed = FIXED_CONVENTIONS.contains(&function.convention);
        self.require(!ty.variadic || !is_fixed, span, "this calling convention cannot take extra arguments");
        if !self.is_dxc {
            return;
        }
        let has_extras = !symbol.attachments.is_empty() || function.personality.is_some();
        self.require(
            !function.is_declaration() || !has_extras,
            span,
            "a declaration cannot have metadata or a personality",
        );
        self.require(!attributes.has("builtin"), span, "'builtin' belongs on a call, not on a function");
        let is_unnamed = symbol.unnamed_addr == UnnamedAddr::Global;
        self.require(!attributes.has("jumptable") || is_unnamed, span, "'jumptable' needs 'unnamed_addr'");
        let returns_through_pointer =
            attributes.parameters.iter().flatten().any(|attribute| attribute.keyword() == Some("sret"));
        self.require(
            !returns_through_pointer || ty.result == TypeId::VOID,
            span,
            "a function with 'sret' must return void",
        );
        self.attributes(function.attributes, symbol.value_type, span);
        if let Some(profile) = self.module.find_attachment(&symbol.attachments, "prof") {
            let is_count = matches!(*self.module.operands(profile), [name, Metadata::Value(_)] if self.module.md_str(name) == Some("function_entry_count"));
            self.require(is_count, span, "a function's !prof must be \"function_entry_count\" and a number");
        }
    }
}
