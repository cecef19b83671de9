//! The numbers by which records name types, values, metadata and attributes.

use dxlens_base::IdMap;
use dxlens_ir::*;

const UNNUMBERED: u32 = u32::MAX;
/// Marks what has been found but has no number yet.
const FOUND: u32 = u32::MAX - 1;

pub struct Numbering<'a> {
    module: &'a Module,
    pub merged: MergedNodes<'a>,
    pub types: Vec<TypeId>,
    type_numbers: Vec<u32>,
    /// Scratch space for numbering types.
    pending_types: Vec<(TypeId, bool)>,
    symbol_count: u32,
    globals: IdMap<GlobalId, u32>,
    functions: IdMap<FunctionId, u32>,
    aliases: IdMap<AliasId, u32>,
    /// The module's constants, then the current function's.
    pub constants: Vec<ConstId>,
    constant_numbers: Vec<u32>,
    /// How often the current function uses each constant.
    uses: Vec<u32>,
    typed_constants: Vec<bool>,
    first_argument: u32,
    instructions: Vec<u32>,
    pub blocks: IdMap<BlockId, u32>,
    /// The module's metadata, each item after those that it names, but for cycles.
    pub metadata: Vec<Metadata>,
    string_numbers: IdMap<StrId, Option<u32>>,
    /// The numbers that constants and symbols have as metadata.
    constant_leaves: IdMap<ConstId, Option<u32>>,
    symbol_leaves: rustc_hash::FxHashMap<Value, Option<u32>>,
    node_numbers: IdMap<NodeId, u32>,
    seen_nodes: IdMap<NodeId, bool>,
    /// The attachment kinds that LLVM does not number in advance.
    pub kinds: Vec<StrId>,
    kind_numbers: IdMap<StrId, Option<u32>>,
    pub attributes: Vec<AttributesId>,
    /// Counted from 1.
    pub attribute_numbers: IdMap<AttributesId, u32>,
}

impl<'a> Numbering<'a> {
    pub fn new(module: &'a Module) -> Numbering<'a> {
        let constant_count = module.constants().len();
        let mut numbers = Numbering {
            module,
            merged: MergedNodes::new(module),
            types: Vec::with_capacity(module.types().len()),
            type_numbers: vec![UNNUMBERED; module.types().len()],
            pending_types: Vec::with_capacity(32),
            symbol_count: 0,
            globals: IdMap::default(),
            functions: IdMap::default(),
            aliases: IdMap::default(),
            constants: Vec::with_capacity(constant_count),
            constant_numbers: vec![UNNUMBERED; constant_count],
            uses: vec![0; constant_count],
            typed_constants: vec![false; constant_count],
            first_argument: 0,
            instructions: Vec::new(),
            blocks: IdMap::default(),
            metadata: Vec::with_capacity(module.nodes().len() * 2),
            string_numbers: IdMap::filled(64, None),
            constant_leaves: IdMap::filled(constant_count, None),
            symbol_leaves: Default::default(),
            node_numbers: IdMap::filled(module.nodes().len(), 0),
            seen_nodes: IdMap::filled(module.nodes().len(), false),
            kinds: Vec::new(),
            kind_numbers: IdMap::default(),
            attributes: Vec::new(),
            attribute_numbers: IdMap::default(),
        };
        numbers.find_symbols();
        module
            .all_named_metadata()
            .iter()
            .flat_map(|named| &named.nodes)
            .for_each(|&id| numbers.find_metadata(id.into()));
        module.functions().for_each(|(_, function)| numbers.find_in_function(function));
        numbers.find_type(TypeId::METADATA);
        numbers.number_constants(0, numbers.symbol_count);
        numbers
    }

    fn find_symbols(&mut self) {
        let module = self.module;
        for value in module.symbols() {
            let (number, constants) = match value {
                Value::Global(id) => (&mut self.globals[id], [module[id].initializer, None, None]),
                Value::Alias(id) => (&mut self.aliases[id], [module[id].target, None, None]),
                Value::Function(id) => {
                    (&mut self.functions[id], [module[id].prefix, module[id].prologue, module[id].personality])
                }
                _ => continue,
            };
            *number = self.symbol_count;
            self.symbol_count += 1;
            for symbol in module.symbol(value).into_iter() {
                self.find_type(symbol.value_type);
                self.find_type(symbol.ty);
            }
            constants.into_iter().flatten().for_each(|constant| self.find_module_constant(constant));
        }
    }

    fn find_in_function(&mut self, function: &Function) {
        let body = &function.body;
        self.find_attributes(function.attributes);
        self.find_attachments(&function.symbol.attachments);
        for id in body.insts() {
            let instruction = &body[id];
            self.find_type(instruction.ty);
            body.operands(id).iter().for_each(|&operand| self.find_constant_types(operand));
            self.find_in_op(instruction.op);
            for operand in body.metadata_operands(id) {
                self.find_metadata(operand);
            }
            self.find_attachments(body.attachments(id));
            if let Some(location) = instruction.location {
                // A location is written beside its instruction, so only what it names needs a number.
                self.module.operands(location).iter().for_each(|&operand| self.find_metadata(operand));
            }
        }
    }

    #[inline]
    fn find_in_op(&mut self, op: Op) {
        match op {
            Op::Call(call) | Op::Invoke(call) => {
                self.find_type(call.function_type);
                self.find_attributes(call.attributes);
            }
            Op::Gep { source: ty } | Op::Alloca { allocated: ty, .. } => self.find_type(ty),
            _ => {}
        }
    }

    #[inline]
    fn find_attributes(&mut self, id: AttributesId) {
        if id != AttributesId::NONE && self.attribute_numbers[id] == 0 {
            self.attributes.push(id);
            self.attribute_numbers[id] = self.attributes.len() as u32;
        }
    }

    #[inline]
    fn find_attachments(&mut self, attachments: &[Attachment]) {
        for &Attachment { kind, node } in attachments {
            self.kind_numbers[kind].get_or_insert_with(|| {
                let fixed = FIXED_ATTACHMENT_KINDS.iter().position(|&name| name == &self.module[kind]);
                self.kinds.extend(fixed.is_none().then_some(kind));
                fixed.unwrap_or(FIXED_ATTACHMENT_KINDS.len() + self.kinds.len() - 1) as u32
            });
            self.find_metadata(node.into());
        }
    }

    fn find_metadata(&mut self, root: Metadata) {
        let first = self.metadata.len();
        self.merged.walk(root, &mut self.seen_nodes, &mut |visit| match visit {
            Visit::Leave(id) => {
                self.node_numbers[id] = self.metadata.len() as u32;
                self.metadata.push(id.into());
            }
            Visit::Leaf(leaf) => {
                let number = match leaf {
                    Metadata::String(id) => &mut self.string_numbers[id],
                    Metadata::Value(Value::Const(id)) => &mut self.constant_leaves[id],
                    Metadata::Value(symbol) if symbol.is_constant() => self.symbol_leaves.entry(symbol).or_default(),
                    _ => return,
                };
                number.get_or_insert_with(|| {
                    self.metadata.push(leaf);
                    self.metadata.len() as u32 - 1
                });
            }
            _ => {}
        });
        for index in first..self.metadata.len() {
            self.metadata[index].as_value().into_iter().for_each(|value| self.find_module_constant(value));
        }
    }

    fn find_module_constant(&mut self, value: Value) {
        self.find_constant_types(value);
        self.find_constant(value);
    }

    #[inline]
    fn find_constant_types(&mut self, value: Value) {
        if let Value::Const(id) = value
            && !self.typed_constants[id.index()]
        {
            self.find_new_constant_types(id);
        }
    }

    fn find_new_constant_types(&mut self, id: ConstId) {
        self.typed_constants[id.index()] = true;
        let Constant { ty, kind } = &self.module[id];
        self.find_type(*ty);
        if let ConstKind::Expr { op, .. } = kind {
            self.find_in_op(*op);
        }
        kind.operands().iter().for_each(|&operand| self.find_constant_types(operand));
    }

    #[inline]
    fn find_constant(&mut self, value: Value) {
        if let Value::Const(id) = value {
            self.uses[id.index()] = self.uses[id.index()].saturating_add(1);
            if self.constant_numbers[id.index()] == UNNUMBERED {
                self.find_new_constant(id);
            }
        }
    }

    fn find_new_constant(&mut self, id: ConstId) {
        self.constant_numbers[id.index()] = FOUND;
        if !super::constants::is_data(self.module, id) {
            self.module[id].kind.operands().iter().for_each(|&operand| self.find_constant(operand));
        }
        self.constants.push(id);
    }

    /// Numbers the constants from index `first` on. Scalars come first, by type, so that they precede their users and
    /// share records that set the type; the most used stand last, nearest to the code.
    fn number_constants(&mut self, first: usize, first_number: u32) {
        let key = |id: &ConstId| {
            let Constant { ty, kind } = &self.module[*id];
            let rank = match kind.operands() {
                [] => self.ty(*ty).min(0x0FFF_FFFE) << 4 | self.uses[id.index()].max(1).ilog2().min(15),
                _ => u32::MAX,
            };
            u64::from(rank) << 32 | id.index() as u64
        };
        let mut keys: Vec<u64> = self.constants[first..].iter().map(key).collect();
        keys.sort_unstable();
        for ((number, key), slot) in (first_number..).zip(keys).zip(&mut self.constants[first..]) {
            *slot = ConstId::from_index(key as u32 as usize);
            (self.constant_numbers[slot.index()], self.uses[slot.index()]) = (number, 0);
        }
    }

    #[inline]
    fn find_type(&mut self, ty: TypeId) {
        if self.type_numbers[ty.index()] == UNNUMBERED {
            self.find_new_type(ty);
        }
    }

    /// Numbers a type after its children. Only a named struct may be used before it is defined, so only that is marked
    /// on the way down, which breaks every cycle.
    fn find_new_type(&mut self, root: TypeId) {
        let mut pending = std::mem::take(&mut self.pending_types);
        pending.push((root, false));
        while let Some((ty, children_done)) = pending.pop() {
            let number = &mut self.type_numbers[ty.index()];
            if children_done && *number >= FOUND {
                *number = self.types.len() as u32;
                self.types.push(ty);
            } else if *number == UNNUMBERED {
                if self.module.struct_name(ty).is_some() {
                    *number = FOUND;
                }
                pending.push((ty, true));
                match super::tables::is_written_as_byte_pointer(&self.module[ty]) {
                    true => pending.push((TypeId::I8, false)),
                    false => pending.extend(self.module[ty].children().rev().map(|child| (child, false))),
                }
            }
        }
        self.pending_types = pending;
    }

    /// Numbers a function's own values. Returns the index of its first constant and the number of its first result.
    pub fn enter(&mut self, body: &Body) -> (usize, u32) {
        let first_constant = self.constants.len();
        self.first_argument = self.symbol_count + first_constant as u32;
        body.insts().for_each(|id| body.operands(id).iter().for_each(|&operand| self.find_constant(operand)));
        self.number_constants(first_constant, self.first_argument + body.arguments.len() as u32);
        let first_result = self.symbol_count + (self.constants.len() + body.arguments.len()) as u32;
        self.instructions.clear();
        self.instructions.resize(body.instructions.len(), 0);
        for (number, id) in (first_result..).zip(body.insts().filter(|&id| body[id].ty != TypeId::VOID)) {
            self.instructions[id.index()] = number;
        }
        (0..).zip(&body.order).for_each(|(number, &block)| self.blocks[block] = number);
        (first_constant, first_result)
    }

    pub fn leave(&mut self, first_constant: usize) {
        self.constants.drain(first_constant..).for_each(|id| self.constant_numbers[id.index()] = UNNUMBERED);
    }

    #[inline]
    pub fn ty(&self, ty: TypeId) -> u32 {
        self.type_numbers[ty.index()]
    }

    #[inline]
    pub fn value(&self, value: Value) -> u32 {
        match value {
            Value::Inst(id) => self.instructions[id.index()],
            Value::Const(id) => self.constant_numbers[id.index()],
            Value::Function(id) => self.functions[id],
            Value::Global(id) => self.globals[id],
            Value::Alias(id) => self.aliases[id],
            Value::Arg(index) => self.first_argument + index,
            Value::Block(id) => self.blocks[id],
            Value::Index(index) => index,
            Value::Metadata(_) => 0,
        }
    }

    /// `None` for null, and for a function's own value.
    pub fn metadata(&self, metadata: Metadata) -> Option<u32> {
        match self.merged.operand(metadata) {
            Metadata::Node(id) => Some(self.node_numbers[id]),
            Metadata::String(id) => self.string_numbers[id],
            Metadata::Value(Value::Const(id)) => self.constant_leaves[id],
            Metadata::Value(value) => *self.symbol_leaves.get(&value)?,
            _ => None,
        }
    }

    pub fn kind(&self, kind: StrId) -> u32 {
        self.kind_numbers[kind].unwrap_or_default()
    }
}
