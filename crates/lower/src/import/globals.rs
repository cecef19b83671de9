//! Global variables as objects.

use super::*;
use crate::layout::Layout;
use crate::resources;
use crate::rules::BINDING;
use dxlens_ir::ConstKind;

const GROUP_SHARED: u32 = 3;

fn object_of(program: &Program, global: ir::GlobalId, kind: ObjectKind) -> Object {
    let symbol = &program.source[global].symbol;
    let object = Object::new(kind, Some(symbol.value_type), program.layout.of(symbol.value_type).size, symbol.span);
    Object { name: program.source[symbol.name].into(), ..object }
}

/// Finds the globals that stand for the contents of constant buffers.
pub(super) fn declare_buffer_members(program: &mut Program, symbols: &mut Symbols) {
    let module = program.source;
    let mut members = resources::declare_front_end_records(program);
    let handles = stored_handles(module);
    for &list in module.named_nodes("hlsl.cbs") {
        let global_at = |index| module.operand(list, index).as_value()?.as_global();
        let Some((body, call)) = global_at(0).and_then(|global| handles[global]) else { continue };
        let Some(buffer) = resources::from_constant_call(program, body, call) else { continue };
        let Some(contents) = program.resources[buffer].shape.contents else { continue };
        let packed = module[contents].as_target().is_some();
        let fields = program.layout.of(contents).fields.iter().filter(|field| !program.layout.of(field.ty).is_padding);
        for (index, field) in (1..).zip(fields) {
            let offset = u32::try_from(if packed { field.cbuffer_offset } else { field.offset });
            let member = global_at(index).zip(offset.ok());
            members.extend(member.map(|(global, offset)| (global, ObjectKind::Member { buffer, offset, packed })));
        }
    }
    for (global, kind) in members {
        let object = object_of(program, global, kind);
        symbols.globals[global] = Some(program.objects.push(object));
    }
}

/// The call whose result is stored in each global. Nothing orders that store before the loads of a buffer's members.
fn stored_handles(module: &ir::Module) -> IdMap<ir::GlobalId, Option<(&ir::Body, ir::InstId)>> {
    let mut handles = IdMap::default();
    if !module.named_nodes("hlsl.cbs").is_empty() {
        for body in module.functions().map(|(_, function)| &function.body) {
            for store in body.insts().filter(|&inst| matches!(body[inst].op, ir::Op::Store { .. })) {
                if let &[ir::Value::Inst(call), ir::Value::Global(global)] = body.operands(store) {
                    handles[global] = Some((body, call));
                }
            }
        }
    }
    handles
}

impl Importer<'_, '_> {
    pub(super) fn global(&mut self, id: ir::GlobalId) -> Option<ObjectId> {
        if let Some(known) = self.symbols.globals[id] {
            return Some(known);
        }
        let (global, name) = (&self.module[id], self.module.global_name(id));
        let kind = match (global.symbol.space, global.initializer) {
            (GROUP_SHARED, _) => ObjectKind::Shared,
            (2, None) => return self.fail(&BINDING, &format!("`@{name}` is in no constant buffer that has a binding")),
            (_, None) => ObjectKind::External,
            _ if global.constant => ObjectKind::ReadOnly,
            _ => ObjectKind::Static,
        };
        let mut object = object_of(self.b.program, id, kind);
        self.check_size(object.size)?;
        if let Some(initializer) = global.initializer {
            let mut writer = Bytes { module: self.module, layout: &self.b.program.layout, bytes: &mut object.initial };
            if writer.write(initializer, 0).is_none() {
                return self.fail(&UNSUPPORTED, &format!("the initialiser of `@{name}` holds more than numbers"));
            }
        }
        if kind == ObjectKind::Shared && !object.initial.is_empty() {
            return self.fail(&UNSUPPORTED, &format!("`@{name}` is group-shared, and so cannot have an initial value"));
        }
        Some(*self.symbols.globals[id].insert(self.b.program.objects.push(object)))
    }
}

/// Writes a constant as it lies in memory, up to its last number that is not zero.
struct Bytes<'a> {
    module: &'a ir::Module,
    layout: &'a Layout<'a>,
    bytes: &'a mut Vec<u8>,
}

impl Bytes<'_> {
    fn write(&mut self, value: ir::Value, offset: u64) -> Option<()> {
        let ty = self.module.constant_type(value);
        match self.module.const_kind(value)? {
            ConstKind::Null | ConstKind::Undef | ConstKind::Poison | ConstKind::Int(0) | ConstKind::Float(0) => {}
            ConstKind::Int(bits) | ConstKind::Float(bits) => {
                self.bytes.resize(offset as usize, 0);
                self.bytes.extend(&bits.to_le_bytes()[..self.layout.of(ty).scalar?.bytes() as usize]);
            }
            ConstKind::Aggregate(_) if memory::is_bit_vector(self.module, ty) => return None,
            ConstKind::Aggregate(elements) => {
                for (index, &element) in elements.iter().enumerate() {
                    let at = match self.layout.stride(ty) {
                        Some((_, stride)) => stride * index as u64,
                        None => self.layout.of(ty).fields.get(index)?.offset,
                    };
                    self.write(element, offset + at)?;
                }
            }
            _ => return None,
        }
        Some(())
    }
}
