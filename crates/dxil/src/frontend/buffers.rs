//! Finds a module's buffers: by their globals, their binding calls, or their types alone.

use dxlens_base::{Diagnostics, Span};
use dxlens_ir::{self as ir, GlobalId, Metadata, Module, TypeId, Value};
use dxlens_reflect::{Buffer, BufferKind, Type, layout};
use dxlens_spec::ResourceKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::padded_types::{Converter, padding, source_name, target};

/// The cbuffers and structured buffers of a module that a front end emitted, laid out.
pub fn buffers(module: &Module, diagnostics: &mut Diagnostics) -> Vec<Buffer> {
    let mut finder = Finder { module, types: Converter::new(module), buffers: Vec::new(), names: FxHashSet::default() };
    finder.search_globals();
    finder.search_resource_lists();
    finder.search_binding_calls();
    finder.search_loose_types();
    layout::lay_out(&mut finder.buffers, diagnostics);
    finder.buffers
}

/// `a::b` for the linker's `_ZN1a1bE`, and `b` for `_ZL1b`.
fn demangled(symbol: &str) -> String {
    let Some(mut rest) = symbol.strip_prefix("_Z") else { return symbol.to_owned() };
    let mut scopes = Vec::new();
    loop {
        rest = rest.trim_start_matches(['N', 'L']);
        let after = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let length = rest[..rest.len() - after.len()].parse().ok();
        let Some((scope, next)) = length.and_then(|length| after.split_at_checked(length)) else { break };
        scopes.push(scope);
        rest = next;
    }
    if scopes.is_empty() { symbol.to_owned() } else { scopes.join("::") }
}

struct Finder<'a> {
    module: &'a Module,
    types: Converter<'a>,
    buffers: Vec<Buffer>,
    names: FxHashSet<String>,
}

impl Finder<'_> {
    fn global_name(&self, id: GlobalId) -> String {
        let name = self.module.global_name(id);
        demangled(name.strip_suffix(".cb").unwrap_or(name))
    }

    /// The kind and content of the buffer that a handle, a resource's class or an array of them stands for.
    fn content(&self, mut ty: TypeId) -> Option<(BufferKind, TypeId)> {
        let module = self.module;
        while module[ty].is_aggregate() {
            let is_class = |name: &str| name.starts_with("class.hlsl::");
            ty = module[ty].element(0).filter(|_| module.struct_name(ty).is_none_or(is_class))?;
        }
        let first = |name| target(module, ty, name).and_then(|handle| handle.types.first().copied());
        let is_structured = |element: &TypeId| ![TypeId::I8, TypeId::VOID].contains(element);
        let structured = first("dx.RawBuffer").filter(is_structured).map(|element| (BufferKind::Structured, element));
        first("dx.CBuffer").map(|content| (BufferKind::Constant, content)).or(structured)
    }

    /// Adds a buffer unless one has its name. `globals` stand for its members.
    fn add(&mut self, name: String, span: Span, (kind, content): (BufferKind, TypeId), globals: &[Metadata]) {
        if !self.names.insert(name.clone()) {
            return;
        }
        let (ty, size) = if kind == BufferKind::Structured {
            (self.types.convert(content, false).0, None)
        } else {
            self.types.cbuffer(content)
        };
        let Type::Struct(structure) = &ty else { return self.buffers.push(Buffer::of_type(name, span, kind, ty)) };
        if kind == BufferKind::Structured {
            return self.buffers.push(Buffer::of_type(name, span, kind, ty));
        }
        let mut members = structure.members.clone();
        for (member, global) in members.iter_mut().zip(globals) {
            if let Some(global) = global.as_value().and_then(Value::as_global) {
                member.name = self.global_name(global);
                member.span = self.module[global].symbol.span;
            }
        }
        self.buffers.push(Buffer { name, span, kind, members, size, ..Buffer::default() });
    }

    fn search_globals(&mut self) {
        let module = self.module;
        let lists = module.named_nodes("hlsl.cbs").iter().filter_map(|&node| module.operands(node).split_first());
        let members: FxHashMap<_, _> = lists.map(|(handle, members)| (*handle, members)).collect();
        for (id, global) in module.globals() {
            if let Some(content) = self.content(global.symbol.value_type) {
                let globals = members.get(&Value::Global(id).into()).copied().unwrap_or_default();
                self.add(self.global_name(id), global.symbol.span, content, globals);
            }
        }
    }

    /// Older front ends list a cbuffer or tbuffer as a global of a plain struct.
    fn search_resource_lists(&mut self) {
        let module = self.module;
        for (list, kind) in [("hlsl.cbufs", BufferKind::Constant), ("hlsl.srvs", BufferKind::Texture)] {
            for &node in module.named_nodes(list) {
                let resource_kind = (1..3).find_map(|index| module.md_int(module.operand(node, index)));
                let is_listed = kind == BufferKind::Constant || resource_kind == Some(ResourceKind::TBuffer.0.into());
                if let Some(id) = module.operand(node, 0).as_value().and_then(Value::as_global).filter(|_| is_listed) {
                    let symbol = &module[id].symbol;
                    let name = self.global_name(id).trim_end_matches('.').to_owned();
                    self.add(name, symbol.span, (kind, symbol.value_type), &[]);
                }
            }
        }
    }

    /// A binding call's last argument is the resource's name, where it has one.
    fn search_binding_calls(&mut self) {
        let module = self.module;
        let binds = |name: &str| {
            ["llvm.dx.resource.handlefrom", "llvm.dx.handle.fromBinding"].iter().any(|start| name.starts_with(start))
        };
        for (_, function) in module.functions() {
            let body = &function.body;
            for call in
                body.insts().filter(|&id| body.callee(id).is_some_and(|callee| binds(module.function_name(callee))))
            {
                let Some(content) = self.content(body[call].ty) else { continue };
                let string = body.call_arguments(call).last().and_then(|name| module[name.as_global()?].initializer);
                let name = match string.and_then(|string| module.string_constant(string)) {
                    Some(bytes) => String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_owned(),
                    None if self.types.seen.contains(&content.1) => continue,
                    None => self.type_name(content.1),
                };
                self.add(name, body[call].span, content, &[]);
            }
        }
    }

    fn type_name(&self, ty: TypeId) -> String {
        let ty = target(self.module, ty, "dx.Layout").and_then(|layout| layout.types.first().copied()).unwrap_or(ty);
        let name = self.module.struct_name(ty).map(source_name).filter(|name| !name.is_empty());
        name.unwrap_or_else(|| ir::type_name(self.module, ty))
    }

    /// A layout type that was pasted without the code that binds it.
    fn search_loose_types(&mut self) {
        let module = self.module;
        let nested: FxHashSet<_> =
            module.types().filter(|(_, ty)| ty.is_aggregate()).flat_map(|(_, ty)| ty.children()).collect();
        let is_padded = |id| module.fields(id).iter().any(|&field| padding(module, field).is_some());
        let layouts = module.types().filter(|&(id, _)| target(module, id, "dx.Layout").is_some());
        let structs = module.types().filter(|&(id, _)| {
            module.struct_name(id).is_some_and(|name| name.contains("__cblayout_") || is_padded(id))
        });
        for (id, ty) in layouts.chain(structs) {
            if !nested.contains(&id) && !self.types.seen.contains(&id) {
                let span = ty.as_struct().map_or(Span::NONE, |structure| structure.span);
                self.add(self.type_name(id), span, (BufferKind::Constant, id), &[]);
            }
        }
    }
}
