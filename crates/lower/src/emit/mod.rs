//! Writes finished scalar code as a new module in DXC's dialect.

mod code;
mod entries;
mod handles;
mod linkage;
mod variables;

use crate::pipeline::Root;
use crate::resources::{assign_registers, check_layout};
use crate::scalar::*;
use crate::target::{Role, module_flag};
use code::Writer;
use dxlens_base::IdMap;
use dxlens_dxil::metadata::{EntryPoint, Resource};
use dxlens_dxil::{DxilMetadata, ShaderFlags};
use dxlens_ir::{self as ir, Dialect, Linkage, Module, Type, TypeId};
use dxlens_spec::{ResourceClass, ResourceKind};
use rustc_hash::FxHashMap;

pub const TRIPLE: &str = "dxil-ms-dx";

/// What has been written so far.
#[derive(Default)]
struct Output {
    globals: IdMap<ObjectId, Option<ir::Value>>,
    types: IdMap<TypeId, Option<TypeId>>,
    records: IdMap<ResourceId, Option<Resource>>,
    classes: FxHashMap<(ResourceClass, ResourceKind, Option<TypeId>), TypeId>,
    operations: FxHashMap<(DxOp, TypeId), ir::FunctionId>,
}

pub fn emit(program: &mut Program, roots: &[Root]) -> Option<Module> {
    let mut module = Module::new(Dialect::Dxc);
    (module.triple, module.triple_span) = (TRIPLE.into(), program.source.triple_span);
    let (byte, half) = if program.target.native_16_bit { (8, 16) } else { (32, 32) };
    module.data_layout =
        format!("e-m:e-p:32:32-i1:32-i8:{byte}-i16:{half}-i32:32-i64:64-f16:{half}-f32:32-f64:64-n8:16:32:64");
    let mut output = Output::default();
    let listed = assign_registers(program);
    // Every function takes its name before a variable or a declaration can.
    let functions: Vec<_> = roots.iter().map(|root| declare(program, &mut module, root)).collect();
    for (root, &id) in roots.iter().zip(&functions) {
        if define(program, &mut output, &mut module, root, id).is_none() && !program.has_failed() {
            program.error(&crate::rules::UNSUPPORTED, module[id].symbol.span, "the function cannot be written as DXIL");
        }
    }
    list_constructors(&mut module, roots, &functions);
    let mut metadata = describe(program, roots, &functions);
    for resource in listed {
        check_layout(program, resource);
        metadata.resources.push(output.record(program, &mut module, resource).clone());
    }
    (!program.has_failed()).then(|| {
        dxlens_dxil::emit(&mut module, &mut metadata);
        module
    })
}

/// All metadata but the resources and what follows from the code.
fn describe(program: &mut Program, roots: &[Root], functions: &[ir::FunctionId]) -> DxilMetadata {
    let (source, target) = (program.source, program.target);
    let mut metadata = DxilMetadata {
        model: target.model,
        model_span: source.triple_span,
        validator_version: Some(target.validator),
        ..Default::default()
    };
    let signatures = entries::signature_nodes(source);
    let mut is_unoptimised = false;
    for (root, &id) in roots.iter().zip(functions) {
        if let Role::Entry(stage) = root.role {
            let entry = entries::entry_point(program, root.source, stage, signatures[root.source]);
            metadata.entries.push(EntryPoint { function: Some(id), ..entry });
            is_unoptimised |= source[source[root.source].attributes].has("optnone");
        }
    }
    let options = [
        (ShaderFlags::DisableOptimizations, is_unoptimised),
        (ShaderFlags::UseNativeLowPrecision, target.native_16_bit),
        (ShaderFlags::ResMayNotAlias, !module_flag(source, "dx.resmayalias")),
        (ShaderFlags::AllResourcesBound, module_flag(source, "dx.allresourcesbound")),
    ];
    metadata.flags =
        options.into_iter().filter(|option| option.1).fold(metadata.flags, |flags, option| flags | option.0);
    metadata
}

fn declare(program: &Program, module: &mut Module, root: &Root) -> ir::FunctionId {
    let (name, span) =
        (module.intern(program.source.function_name(root.source)), program.source[root.source].symbol.span);
    let linkage = if root.role == Role::Constructor { Linkage::Internal } else { Linkage::External };
    let symbol =
        ir::Symbol { name, span, linkage, value_type: module.function_type(TypeId::VOID, &[]), ..Default::default() };
    let attributes =
        if root.role == Role::Export { module.function_attributes(&["nounwind"]) } else { ir::AttributesId::NONE };
    module.add_function(ir::Function { symbol, attributes, ..Default::default() })
}

fn define(
    program: &mut Program,
    output: &mut Output,
    module: &mut Module,
    root: &Root,
    id: ir::FunctionId,
) -> Option<()> {
    let mut body = ir::Body::default();
    for block in root.function.blocks.values() {
        body.add_block(ir::StrId::EMPTY, root.function.insts[*block.insts.first().unwrap_or(&block.end)].span);
    }
    let span = module[id].symbol.span;
    let mut writer = Writer {
        program,
        output,
        ir: ir::Builder { span, ..ir::Builder::new(module, &mut body, Function::ENTRY) },
        function: &root.function,
        values: IdMap::default(),
        arrays: Default::default(),
        parameters: Vec::new(),
        results: Default::default(),
    };
    let result = writer.result_type(root.source)?;
    writer.body(root)?;
    let parameters: Vec<_> = body.arguments.iter().map(|argument| argument.ty).collect();
    module[id].symbol.value_type = module.function_type(result, &parameters);
    module.update_symbol_type(ir::Value::Function(id));
    module[id].body = body;
    Some(())
}

fn list_constructors(module: &mut Module, roots: &[Root], functions: &[ir::FunctionId]) {
    let constructors = roots.iter().zip(functions).filter(|(root, _)| root.role == Role::Constructor);
    let constructors: Vec<_> = constructors.map(|(_, &id)| ir::Value::Function(id)).collect();
    let Some(&first) = constructors.first() else { return };
    let data = module.pointer_type(TypeId::I8, 0);
    let record = module.literal_struct(&[TypeId::I32, module.constant_type(first), data], false);
    let (priority, none) = (module.const_i32(0xFFFF), module.const_zero(data));
    let records: Vec<_> =
        constructors.iter().map(|&id| module.const_aggregate(record, &[priority, id, none])).collect();
    let (name, value_type) = (module.intern("llvm.global_ctors"), module.array_type(record, records.len() as u64));
    let symbol = ir::Symbol { name, value_type, linkage: Linkage::Appending, ..Default::default() };
    let initializer = Some(module.const_aggregate(value_type, &records));
    module.add_global(ir::Global { symbol, initializer, ..Default::default() });
}

fn scalar_type(module: &mut Module, ty: Ty) -> Option<TypeId> {
    Some(match ty {
        Ty::Void => TypeId::VOID,
        Ty::Int(bits) => module.int_type(bits.into()),
        Ty::Half => TypeId::HALF,
        Ty::Float => TypeId::FLOAT,
        Ty::Double => TypeId::DOUBLE,
        Ty::Pointer | Ty::Handle | Ty::Tuple => return None,
    })
}

impl Output {
    /// A type of the source in the new module. Padding, and whatever else LLVM 3.7 lacks, becomes bytes.
    fn copy_type(&mut self, program: &Program, module: &mut Module, ty: TypeId) -> TypeId {
        if let Some(known) = self.types[ty] {
            return known;
        }
        let (source, facts) = (program.source, program.layout.of(ty));
        let copy = match &source[ty] {
            Type::Void => TypeId::VOID,
            &Type::Array { len, element } => {
                let element = self.copy_type(program, module, element);
                module.array_type(element, len)
            }
            &Type::Vector { len, element } if facts.has_numbers => {
                let element = self.copy_type(program, module, element);
                module.vector_type(element, len)
            }
            Type::Struct(original) => {
                let fields: Vec<_> =
                    original.fields.iter().map(|&field| self.copy_type(program, module, field)).collect();
                match source.struct_name(ty) {
                    Some(name) => new_struct(module, name, fields, original.packed),
                    None => module.literal_struct(&fields, original.packed),
                }
            }
            Type::Target(layout) if !facts.fields.is_empty() => self.copy_type(program, module, layout.types[0]),
            _ => {
                let scalar = facts.scalar.and_then(|scalar| scalar_type(module, scalar));
                scalar.unwrap_or_else(|| module.array_type(TypeId::I8, facts.size.min(u32::MAX.into())))
            }
        };
        *self.types[ty].insert(copy)
    }
}

fn new_struct(module: &mut Module, name: &str, fields: Vec<TypeId>, packed: bool) -> TypeId {
    // The validator keeps the names that start with `dx.` for itself.
    let name = module.intern(name.trim_start_matches("dx."));
    let ty = module.declare_struct(name, dxlens_base::Span::NONE);
    module.define_struct(ty, fields, packed);
    ty
}
