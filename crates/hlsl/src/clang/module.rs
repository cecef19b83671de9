//! The module around the types: a handle and an initialiser for each buffer, and a global for each cbuffer member.

use std::fmt::Write;

use dxlens_base::{Diagnostics, LinkedText, Sink, Span};
use dxlens_reflect::layout::{Layouter, Rules};
use dxlens_reflect::{Assignment, Buffer, BufferKind, Count, Interface, Resource, Type};
use dxlens_spec::ResourceClass;
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{self, UniqueNames, symbol};
use super::types::{self, Spelled, Types, Unspellable};

const DATA_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64\
                           -v48:16:16-v96:32:32-v192:64:64";
const GLOBALS: &str = "$Globals";

/// The arguments of a binding intrinsic that come from the declaration.
#[derive(Clone, Copy)]
struct Bound<'a> {
    resource: &'a Resource,
    /// Its place among the resources with no register, for the back end to assign one.
    order: Option<u32>,
}

#[derive(Default)]
struct Module {
    types: Types,
    names: UniqueNames,
    globals: Vec<(String, Span)>,
    functions: String,
    intrinsics: FxHashSet<String>,
    initialisers: Vec<String>,
    cbuffers: Vec<String>,
}

/// Prints the IR that Clang emits for the buffers of `interface`, read from `file_name`.
pub fn module(interface: &Interface, file_name: &str, diagnostics: &mut Diagnostics) -> LinkedText<Span> {
    let bindings = bindings(&interface.resources);
    let mut layouter = Layouter::new(Rules::ClangCbuffer);
    let mut module = Module::default();
    let (globals, declared): (Vec<_>, Vec<_>) = interface.buffers.iter().partition(|buffer| buffer.name == GLOBALS);
    for buffer in declared.into_iter().chain(globals) {
        let bound = bindings.get(buffer.name.as_str()).copied();
        let added = match (buffer.kind, bound) {
            (BufferKind::Structured, Some(bound)) => module.class_buffer(buffer, bound),
            (BufferKind::Constant, Some(bound)) if buffer.is_template => {
                module.class_buffer(&layouter.lay_out_buffer(buffer), bound)
            }
            (BufferKind::Constant, Some(bound)) => module.cbuffer(&layouter.lay_out_buffer(buffer), bound),
            // Clang has no handle type for a tbuffer.
            _ => module.types.content(&layouter.lay_out_buffer(buffer)).map(drop),
        };
        if let Err(Unspellable::TooLong(refusal)) = added {
            diagnostics.push(*refusal);
        }
    }
    module.print(interface, file_name)
}

fn bindings(resources: &[Resource]) -> FxHashMap<&str, Bound<'_>> {
    let (globals, declared): (Vec<_>, Vec<_>) = resources.iter().partition(|resource| resource.name == GLOBALS);
    let mut orders = 0..;
    let bound = |resource: &Resource| (resource.assignment != Assignment::Explicit).then(|| orders.next()).flatten();
    let all = || declared.iter().chain(&globals).copied();
    all().zip(all().map(bound)).map(|(resource, order)| (resource.name.as_str(), Bound { resource, order })).collect()
}

fn alignment(ty: &Type) -> u64 {
    ty.scalar().map_or(1, |scalar| scalar.size())
}

impl Module {
    fn global(&mut self, name: &str, definition: &str, span: Span) -> String {
        let name = symbol('@', &self.names.claim(name));
        self.globals.push((format!("{name} = {definition}"), span));
        name
    }

    fn string(&mut self, name: &str, text: &str) -> String {
        let (length, text) = (text.len() + 1, names::escaped(text));
        self.global(
            name,
            &format!("private unnamed_addr constant [{length} x i8] c\"{text}\\00\", align 1"),
            Span::NONE,
        )
    }

    fn cbuffer(&mut self, buffer: &Buffer, bound: Bound) -> Result<(), Unspellable> {
        let content = self.types.content(buffer)?;
        let handle = Spelled {
            ty: format!("target(\"dx.CBuffer\", {})", content.ty),
            mangled: format!("tdx.CBuffer_{}t", content.mangled),
        };
        let name = &buffer.name;
        let global = self.global(&format!("{name}.cb"), &format!("global {} poison", handle.ty), buffer.span);
        let mut operands = format!("ptr {global}");
        for types::Field { member, .. } in types::fields(&buffer.members)?.0 {
            let (ty, align) = (self.types.spell(&member.ty, member.span, true)?.ty, alignment(&member.ty));
            let definition = format!("external hidden addrspace(2) global {ty}, align {align}");
            let global = self.global(&names::variable(&member.name, false), &definition, member.span);
            let _ = write!(operands, ", ptr addrspace(2) {global}");
        }
        self.cbuffers.push(operands);
        let string = self.string(&format!("{name}.str"), name);
        self.initialiser(&format!("_init_buffer_{name}.cb"), &format!("{name}.cb_h"), &handle, bound, &string, &global);
        Ok(())
    }

    /// A buffer that is a variable of a class. Its constructor is printed inlined.
    fn class_buffer(&mut self, buffer: &Buffer, bound: Bound) -> Result<(), Unspellable> {
        let slot = self.types.reserve();
        let Spelled { ty, mangled } = self.types.content(buffer)?;
        let resource = bound.resource;
        let writable = u8::from(resource.binding.class == ResourceClass::UAV);
        let ordered = u8::from(resource.rasterizer_ordered);
        let handle = if buffer.kind == BufferKind::Structured {
            Spelled {
                ty: format!("target(\"dx.RawBuffer\", {ty}, {writable}, {ordered})"),
                mangled: format!("tdx.RawBuffer_{mangled}_{writable}_{ordered}t"),
            }
        } else {
            Spelled { ty: format!("target(\"dx.CBuffer\", {ty})"), mangled: format!("tdx.CBuffer_{mangled}t") }
        };
        let template = resource.type_name.split('<').next().unwrap_or_default();
        // A writable buffer's second handle is its counter's.
        let class = self.types.class(slot, template, &handle.ty, 1 + usize::from(writable));
        let ty = match resource.binding.count {
            Count::Bounded(1) => class,
            count => format!("[{} x {class}]", count.bounded().unwrap_or(0)),
        };
        let definition = format!("internal global {ty} poison, align 4");
        let global = self.global(&names::variable(&buffer.name, true), &definition, buffer.span);
        let string = self.string(".str", &buffer.name);
        // The elements of an array are bound where code indexes it.
        if resource.binding.count == Count::Bounded(1) {
            self.initialiser("__cxx_global_var_init", "handle", &handle, bound, &string, &global);
        }
        Ok(())
    }

    fn initialiser(&mut self, name: &str, value: &str, handle: &Spelled, bound: Bound, string: &str, global: &str) {
        let Spelled { ty, mangled } = handle;
        let binding = bound.resource.binding;
        let (space, register) = (binding.space.unwrap_or(0).cast_signed(), binding.register.unwrap_or(0).cast_signed());
        let (how, place) = match bound.order {
            Some(order) => ("implicitbinding", format!("i32 {order}, i32 {space}")),
            None => ("binding", format!("i32 {space}, i32 {register}")),
        };
        let intrinsic = symbol('@', &format!("llvm.dx.resource.handlefrom{how}.{mangled}"));
        let (name, value) = (symbol('@', &self.names.claim(name)), symbol('%', value));
        let _ = write!(
            self.functions,
            "\n; Function Attrs: alwaysinline\ndefine internal void {name}() #0 {{\nentry:\n  \
             {value} = call {ty} {intrinsic}({place}, i32 1, i32 0, ptr {string})\n  \
             store {ty} {value}, ptr {global}, align 4\n  ret void\n}}\n"
        );
        if self.intrinsics.insert(intrinsic.clone()) {
            let _ = writeln!(self.functions, "\ndeclare {ty} {intrinsic}(i32, i32, i32, i32, ptr) #1");
        }
        self.initialisers.push(name);
    }

    fn print(&self, interface: &Interface, file_name: &str) -> LinkedText<Span> {
        let mut sink = Sink::new(true);
        sink.push_str("; The declarations of buffers alone: function bodies are not compiled.\n");
        writeln!(sink, "source_filename = \"{}\"\ntarget datalayout = \"{DATA_LAYOUT}\"", names::escaped(file_name));
        if let Some(model) = interface.model {
            let (dxil, stage) = (model.dxil_version(), model.kind.label().unwrap_or_default());
            writeln!(sink, "target triple = \"dxilv{dxil}-pc-shadermodel{}-{stage}\"", model.version);
        }
        sink.push('\n');
        self.types.print(&mut sink);
        sink.push('\n');
        for (line, span) in &self.globals {
            let start = sink.offset();
            writeln!(sink, "{line}");
            sink.link(start, *span);
        }
        if !self.initialisers.is_empty() {
            self.print_functions(file_name, &mut sink);
        }
        if !self.cbuffers.is_empty() {
            let nodes: Vec<_> = (0..self.cbuffers.len()).map(|number| format!("!{number}")).collect();
            writeln!(sink, "\n!hlsl.cbs = !{{{}}}\n", nodes.join(", "));
            nodes.iter().zip(&self.cbuffers).for_each(|(node, operands)| writeln!(sink, "{node} = !{{{operands}}}"));
        }
        sink.finish()
    }

    fn print_functions(&self, file_name: &str, sink: &mut Sink<Span>) {
        sink.push_str(&self.functions);
        let file = file_name.rsplit(['/', '\\']).next().unwrap_or_default();
        let file = file.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.', "_");
        sink.push_str("\n; Function Attrs: alwaysinline convergent nounwind\n");
        writeln!(sink, "define internal void @_GLOBAL__sub_I_{file}() #2 {{\nentry:");
        sink.push_str("  %0 = call token @llvm.experimental.convergence.entry()\n");
        self.initialisers.iter().for_each(|name| writeln!(sink, "  call void {name}()"));
        sink.push_str(
            "  ret void\n}\n\ndeclare token @llvm.experimental.convergence.entry() #3\n\n\
             attributes #0 = { alwaysinline }\n\
             attributes #1 = { nocallback nofree nosync nounwind willreturn memory(none) }\n\
             attributes #2 = { alwaysinline convergent nounwind }\n\
             attributes #3 = { convergent nocallback nofree nosync nounwind willreturn memory(none) }\n",
        );
    }
}
