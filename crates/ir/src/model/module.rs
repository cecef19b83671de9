//! The module, which owns everything outside function bodies.

use std::ops::{Index, IndexMut};

use dxlens_base::{Arena, HashIndex, IdMap, Span};

use super::strings::Strings;
use super::*;

/// Which LLVM's spelling and pointer types a module uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// LLVM 3.7, with typed pointers.
    #[default]
    Dxc,
    /// Opaque pointers and target extension types.
    Modern,
}

/// Index it with any module-level id: `module[ty]`, `module[function]`, `&module[name]`.
#[derive(Clone, Debug)]
pub struct Module {
    pub triple: String,
    pub triple_span: Span,
    pub data_layout: String,
    pub data_layout_span: Span,
    pub source_filename: String,
    pub inline_asm: String,
    pub comdats: Arena<ComdatId, Comdat>,
    pub(crate) dialect: Dialect,
    pub(crate) strings: Strings,
    pub(crate) types: Arena<TypeId, Type>,
    pub(super) type_index: HashIndex,
    pub(super) type_extents: IdMap<TypeId, Extent>,
    pub(super) structs_by_name: IdMap<StrId, Option<TypeId>>,
    pub(crate) constants: Arena<ConstId, Constant>,
    pub(super) constant_index: HashIndex,
    pub(crate) attributes: Arena<AttributesId, Attributes>,
    pub(super) attribute_index: HashIndex,
    pub(crate) globals: Arena<GlobalId, Global>,
    pub(crate) functions: Arena<FunctionId, Function>,
    pub(crate) aliases: Arena<AliasId, Alias>,
    pub(super) symbols_by_name: IdMap<StrId, Option<Value>>,
    pub(super) renamed: u32,
    pub(crate) nodes: Arena<NodeId, Node>,
    pub(super) node_operands: Vec<Metadata>,
    pub(super) node_operand_spans: Vec<Span>,
    pub(super) named_metadata: Vec<NamedMetadata>,
    pub(super) named_metadata_by_name: IdMap<StrId, Option<u32>>,
}

impl Default for Module {
    fn default() -> Module {
        Module::new(Dialect::Dxc)
    }
}

impl Module {
    pub fn new(dialect: Dialect) -> Module {
        let mut module = Module {
            triple: String::new(),
            triple_span: Span::NONE,
            data_layout: String::new(),
            data_layout_span: Span::NONE,
            source_filename: String::new(),
            inline_asm: String::new(),
            comdats: Arena::default(),
            dialect,
            strings: Strings::default(),
            types: Arena::default(),
            type_index: HashIndex::default(),
            type_extents: IdMap::filled(64, Extent::default()),
            structs_by_name: IdMap::filled(32, None),
            constants: Arena::default(),
            constant_index: HashIndex::default(),
            attributes: Arena::default(),
            attribute_index: HashIndex::default(),
            globals: Arena::default(),
            functions: Arena::default(),
            aliases: Arena::default(),
            symbols_by_name: IdMap::filled(96, None),
            renamed: 0,
            nodes: Arena::default(),
            node_operands: Vec::new(),
            node_operand_spans: Vec::new(),
            named_metadata: Vec::with_capacity(12),
            named_metadata_by_name: IdMap::filled(64, None),
        };
        // Room for a small shader saves most of the growing that it would cause.
        module.strings.reserve(64);
        module.types.reserve(64);
        module.constants.reserve(64);
        module.nodes.reserve(32);
        module.attributes.reserve(8);
        module.functions.reserve(12);
        module.node_operands.reserve(192);
        module.intern("");
        module.intern_attributes(Attributes::default());
        for ty in PREDEFINED_TYPES {
            module.types.push(ty);
        }
        module
    }

    /// A copy in which every function is an external declaration. No body is copied on the way.
    pub fn without_bodies(&self) -> Module {
        let mut functions = Arena::default();
        for function in self.functions.values() {
            let symbol = Symbol { linkage: Linkage::External, attachments: Vec::new(), ..function.symbol.clone() };
            let mut body = Body::default();
            body.arguments = function.body.arguments.clone();
            functions.push(Function { symbol, body, prefix: None, prologue: None, personality: None, ..*function });
        }
        Module {
            functions,
            triple: self.triple.clone(),
            data_layout: self.data_layout.clone(),
            source_filename: self.source_filename.clone(),
            inline_asm: self.inline_asm.clone(),
            comdats: self.comdats.clone(),
            strings: self.strings.clone(),
            types: self.types.clone(),
            type_index: self.type_index.clone(),
            type_extents: self.type_extents.clone(),
            structs_by_name: self.structs_by_name.clone(),
            constants: self.constants.clone(),
            constant_index: self.constant_index.clone(),
            attributes: self.attributes.clone(),
            attribute_index: self.attribute_index.clone(),
            globals: self.globals.clone(),
            aliases: self.aliases.clone(),
            symbols_by_name: self.symbols_by_name.clone(),
            nodes: self.nodes.clone(),
            node_operands: self.node_operands.clone(),
            node_operand_spans: self.node_operand_spans.clone(),
            named_metadata: self.named_metadata.clone(),
            named_metadata_by_name: self.named_metadata_by_name.clone(),
            ..*self
        }
    }

    /// How many types, constants, symbols, nodes, instructions and operands it holds.
    pub fn size(&self) -> usize {
        let bodies: usize = self.functions.values().iter().map(|function| 1 + function.body.size()).sum();
        let symbols = self.globals.len() + self.aliases.len();
        bodies + symbols + self.types.len() + self.constants.len() + self.nodes.len() + self.node_operands.len()
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    pub fn intern(&mut self, text: &str) -> StrId {
        self.strings.intern(text.as_bytes())
    }

    pub fn intern_bytes(&mut self, bytes: &[u8]) -> StrId {
        self.strings.intern(bytes)
    }

    /// The id of a string, if anything in the module has used it.
    pub fn find_string(&self, text: &str) -> Option<StrId> {
        self.strings.find(text.as_bytes())
    }

    /// A string exactly; indexing replaces what is not UTF-8.
    #[inline]
    pub fn bytes(&self, id: StrId) -> &[u8] {
        self.strings.bytes(id)
    }

    /// Interns `name`, with a number after it if `is_taken` says that it needs one.
    pub(super) fn unused_name(&mut self, name: StrId, is_taken: fn(&Module, StrId) -> bool) -> StrId {
        let mut candidate = name;
        while !name.is_empty() && is_taken(self, candidate) {
            self.renamed += 1;
            candidate = self.intern(&format!("{}.{}", &self[name], self.renamed));
        }
        candidate
    }

    /// The type of a value that is used in `body`.
    #[inline(always)]
    pub fn type_of(&self, body: &Body, value: Value) -> TypeId {
        match value {
            Value::Inst(id) => body[id].ty,
            Value::Const(id) => self[id].ty,
            _ => self.uncommon_type(body, value),
        }
    }

    /// Kept apart so that `type_of` is two comparisons, not a jump that is hard to predict.
    #[inline(never)]
    fn uncommon_type(&self, body: &Body, value: Value) -> TypeId {
        if let Value::Arg(index) = value { body.arguments[index as usize].ty } else { self.constant_type(value) }
    }

    /// The type of a value that needs no body; void for an instruction or an argument.
    #[inline]
    pub fn constant_type(&self, value: Value) -> TypeId {
        match value {
            Value::Const(id) => self[id].ty,
            Value::Global(id) => self[id].symbol.ty,
            Value::Function(id) => self[id].symbol.ty,
            Value::Alias(id) => self[id].symbol.ty,
            Value::Block(_) => TypeId::LABEL,
            Value::Metadata(_) => TypeId::METADATA,
            Value::Index(_) => TypeId::I32,
            Value::Inst(_) | Value::Arg(_) => TypeId::VOID,
        }
    }
}

impl Index<StrId> for Module {
    type Output = str;

    #[inline]
    fn index(&self, id: StrId) -> &str {
        self.strings.text(id)
    }
}

macro_rules! index {
    ($owner:ident: $($id:ident => $field:ident: $item:ident),*) => {$(
        impl Index<$id> for $owner {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$field[id]
            }
        }
    )*};
    (mut $owner:ident: $($id:ident => $field:ident: $item:ident),*) => {$(
        index!($owner: $id => $field: $item);

        impl IndexMut<$id> for $owner {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id]
            }
        }
    )*};
}

index!(Module: TypeId => types: Type, ConstId => constants: Constant, AttributesId => attributes: Attributes);
index!(mut Module: GlobalId => globals: Global, FunctionId => functions: Function, AliasId => aliases: Alias);
index!(mut Module: NodeId => nodes: Node, ComdatId => comdats: Comdat);
index!(mut Body: InstId => instructions: Instruction, BlockId => blocks: Block, MetadataArgId => metadata_args: Metadata);
