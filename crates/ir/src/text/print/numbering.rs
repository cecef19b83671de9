//! The numbers of whatever has no name, and the order of struct definitions, as LLVM gives them.

use dxlens_base::{HashIndex, IdMap, hash_of};

use crate::*;

#[derive(Default)]
pub struct LocalNumbers {
    pub arguments: Vec<u32>,
    pub blocks: IdMap<BlockId, u32>,
    pub instructions: IdMap<InstId, u32>,
}

impl LocalNumbers {
    pub fn count(&mut self, body: &Body) {
        let mut next = 0;
        let mut take = |is_numbered: bool| {
            next += u32::from(is_numbered);
            next.wrapping_sub(1)
        };
        self.arguments = body.arguments.iter().map(|argument| take(argument.name.is_empty())).collect();
        self.instructions = IdMap::filled(body.instructions.len(), 0);
        for &block in &body.order {
            self.blocks[block] = take(body[block].name.is_empty());
            for &id in &body[block].instructions {
                self.instructions[id] = take(body[id].name.is_empty() && body[id].ty != TypeId::VOID);
            }
        }
    }
}

pub struct Numbers<'a> {
    pub merged: MergedNodes<'a>,
    /// The nodes that are printed, in the order of their numbers.
    pub nodes: Vec<NodeId>,
    pub node_numbers: IdMap<NodeId, Option<u32>>,
    /// Each different set of function attributes.
    pub groups: Vec<&'a [Attribute]>,
    pub group_numbers: IdMap<AttributesId, Option<u32>>,
    /// The structs that are defined: those without a name, then the others.
    pub structs: Vec<TypeId>,
    pub struct_numbers: IdMap<TypeId, u32>,
    pub global_numbers: IdMap<GlobalId, u32>,
    pub alias_numbers: IdMap<AliasId, u32>,
    pub function_numbers: IdMap<FunctionId, u32>,
}

impl<'a> Numbers<'a> {
    pub fn new(module: &'a Module) -> Numbers<'a> {
        let merged = MergedNodes::new(module);
        let (mut structs, named): (Vec<_>, Vec<_>) =
            used_structs(module, &merged).into_iter().partition(|&ty| module.struct_name(ty) == Some(""));
        structs.extend(named);
        let mut numbers = Numbers {
            merged,
            nodes: Vec::with_capacity(module.nodes.len()),
            node_numbers: IdMap::filled(module.nodes.len(), None),
            groups: Vec::new(),
            group_numbers: IdMap::default(),
            structs,
            struct_numbers: IdMap::filled(module.types.len(), 0),
            global_numbers: IdMap::default(),
            alias_numbers: IdMap::default(),
            function_numbers: IdMap::filled(module.functions.len(), 0),
        };
        (0..).zip(&numbers.structs).for_each(|(number, &ty)| numbers.struct_numbers[ty] = number);
        numbers.count_symbols(module);
        numbers.count_nodes_and_groups(module);
        numbers
    }

    fn count_symbols(&mut self, module: &Module) {
        let mut next = 0;
        let mut take = |symbol: &Symbol| {
            next += u32::from(symbol.name.is_empty());
            next.wrapping_sub(1)
        };
        module.globals().for_each(|(id, global)| self.global_numbers[id] = take(&global.symbol));
        module.aliases().for_each(|(id, alias)| self.alias_numbers[id] = take(&alias.symbol));
        module.functions().for_each(|(id, function)| self.function_numbers[id] = take(&function.symbol));
    }

    fn count_nodes_and_groups(&mut self, module: &'a Module) {
        let (mut seen, mut index) =
            (IdMap::filled(module.nodes.len(), false), HashIndex::with_room(module.attributes.len()));
        let mut count_node = |id: NodeId| {
            self.merged.walk(Metadata::Node(id), &mut seen, &mut |visit| match visit {
                Visit::Enter(id) if !is_printed_in_place(module, id) => {
                    self.node_numbers[id] = Some(self.nodes.len() as u32);
                    self.nodes.push(id);
                }
                _ => {}
            });
        };
        let mut count_group = |id: AttributesId| {
            let set = &module[id].function[..];
            if !set.is_empty() && self.group_numbers[id].is_none() {
                let number = index.find(hash_of(set), |group| self.groups[group] == set).unwrap_or_else(|| {
                    index.insert(hash_of(set), self.groups.len());
                    self.groups.push(set);
                    self.groups.len() - 1
                });
                self.group_numbers[id] = Some(number as u32);
            }
        };
        module
            .globals()
            .flat_map(|(_, global)| &global.symbol.attachments)
            .for_each(|attached| count_node(attached.node));
        module.all_named_metadata().iter().flat_map(|named| &named.nodes).for_each(|&id| count_node(id));
        module.functions().for_each(|(_, function)| count_group(function.attributes));
        for (_, Function { symbol, body, .. }) in module.functions() {
            symbol.attachments.iter().for_each(|attached| count_node(attached.node));
            for id in body.insts() {
                if let Op::Call(call) | Op::Invoke(call) = body[id].op {
                    count_group(call.attributes);
                    body.metadata_operands(id).filter_map(Metadata::as_node).for_each(&mut count_node);
                }
                body[id].location.into_iter().for_each(&mut count_node);
                body.attachments(id).iter().for_each(|attached| count_node(attached.node));
            }
        }
    }
}

/// Modern LLVM gives no number to an expression.
pub fn is_printed_in_place(module: &Module, id: NodeId) -> bool {
    let has_no_nodes = || module.operands(id).iter().all(|operand| operand.as_node().is_none());
    match module[id].kind {
        NodeKind::Debug(DebugKind::Expression) => module.dialect() == Dialect::Modern,
        NodeKind::Modern(name) => matches!(&module[name], "DIExpression" | "DIArgList") && has_no_nodes(),
        _ => false,
    }
}

/// The named structs that the module uses, in the order of their first use.
fn used_structs(module: &Module, merged: &MergedNodes) -> Vec<TypeId> {
    let mut search = StructSearch {
        module,
        found: Vec::new(),
        seen_types: vec![false; module.types.len()],
        seen_constants: vec![false; module.constants.len()],
    };
    let count = module.types().filter(|(_, ty)| ty.is_named_struct()).count();
    let mut seen_nodes = IdMap::filled(module.nodes.len(), false);
    let mut search_metadata = |search: &mut StructSearch, root: Metadata| {
        if search.found.len() == count {
            return;
        }
        merged.walk(root, &mut seen_nodes, &mut |visit| {
            if let Visit::Leaf(Metadata::Value(value)) = visit {
                search.value(value);
            }
        });
    };
    module.globals().for_each(|(_, global)| search.symbol(&global.symbol, &[global.initializer]));
    module.aliases().for_each(|(_, alias)| search.symbol(&alias.symbol, &[alias.target]));
    for (_, function @ Function { body, .. }) in module.functions() {
        search.symbol(&function.symbol, &[function.prefix, function.prologue, function.personality]);
        search.attributes(function.attributes);
        for id in body.insts() {
            if search.found.len() == count {
                return search.found;
            }
            search.instruction(body, id);
            body.metadata_operands(id).for_each(|operand| search_metadata(&mut search, operand));
            body.attachments(id).iter().for_each(|attached| search_metadata(&mut search, attached.node.into()));
        }
    }
    for &id in module.all_named_metadata().iter().flat_map(|named| &named.nodes) {
        search_metadata(&mut search, id.into());
    }
    search.found
}

struct StructSearch<'a> {
    module: &'a Module,
    found: Vec<TypeId>,
    seen_types: Vec<bool>,
    seen_constants: Vec<bool>,
}

impl StructSearch<'_> {
    fn symbol(&mut self, symbol: &Symbol, values: &[Option<Value>]) {
        self.ty(symbol.value_type);
        values.iter().flatten().for_each(|&value| self.value(value));
    }

    #[inline]
    fn instruction(&mut self, body: &Body, id: InstId) {
        self.ty(body[id].ty);
        let (callee, rest) = body.operands(id).split_at(usize::from(matches!(body[id].op, Op::Call(_))));
        rest.iter().chain(callee).for_each(|&value| self.value(value));
        self.op(body[id].op);
    }

    /// Opaque pointers hide the types that an operation names.
    #[inline]
    fn op(&mut self, op: Op) {
        match op {
            _ if self.module.dialect() == Dialect::Dxc => {}
            Op::Gep { source: ty } | Op::Alloca { allocated: ty, .. } => self.ty(ty),
            Op::Call(call) | Op::Invoke(call) => self.attributes(call.attributes),
            _ => {}
        }
    }

    fn attributes(&mut self, id: AttributesId) {
        for attribute in self.module[id].parameters.iter().flatten() {
            if let Attribute::Type(_, ty) = attribute {
                self.ty(*ty);
            }
        }
    }

    #[inline]
    fn value(&mut self, value: Value) {
        if let Value::Const(id) = value
            && !self.seen_constants[id.index()]
        {
            self.constant(id);
        }
    }

    fn constant(&mut self, id: ConstId) {
        self.seen_constants[id.index()] = true;
        let Constant { ty, kind } = &self.module[id];
        self.ty(*ty);
        if let ConstKind::Expr { op, .. } = kind {
            self.op(*op);
        }
        kind.operands().iter().for_each(|&operand| self.value(operand));
    }

    #[inline]
    fn ty(&mut self, ty: TypeId) {
        if !self.seen_types[ty.index()] {
            self.new_type(ty);
        }
    }

    fn new_type(&mut self, ty: TypeId) {
        self.seen_types[ty.index()] = true;
        let mut pending: smallvec::SmallVec<TypeId, 16> = smallvec::SmallVec::from([ty]);
        while let Some(ty) = pending.pop() {
            self.found.extend(self.module.struct_name(ty).map(|_| ty));
            let children = self.module[ty].children().rev();
            pending.extend(children.filter(|child| !std::mem::replace(&mut self.seen_types[child.index()], true)));
        }
    }
}
