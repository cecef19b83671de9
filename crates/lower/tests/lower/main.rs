//! Lowers IR and judges the result, by running it where it is a compute shader.

mod arithmetic;
mod fixtures;
mod limits;
mod mutations;

use dxlens_base::Diagnostics;
use dxlens_ir::Module;
use dxlens_run::{Buffer, Job};

/// The DXIL for IR that must parse. Whatever comes out must be well formed.
fn lower(text: &str) -> (Option<Module>, Diagnostics) {
    let mut diagnostics = Diagnostics::default();
    let module = dxlens_ir::parse(text, &mut diagnostics);
    assert!(!diagnostics.has_errors(), "{}\n{text}", diagnostics[0].message);
    lower_module(&module, text)
}

fn lower_module(module: &Module, text: &str) -> (Option<Module>, Diagnostics) {
    let mut diagnostics = Diagnostics::default();
    let lowered = dxlens_lower::lower(module, &mut diagnostics);
    assert_eq!(lowered.is_none(), diagnostics.has_errors(), "{text}");
    if let Some(lowered) = &lowered {
        let mut faults = Diagnostics::default();
        dxlens_ir::verify(lowered, &mut faults);
        assert!(!faults.has_errors(), "{}\n{text}\n{}", faults[0].message, dxlens_ir::print(lowered));
        assert!(!dxlens_lower::needs_lowering(lowered));
    }
    (lowered, diagnostics)
}

fn lowered(text: &str) -> Module {
    let (module, diagnostics) = lower(text);
    module.unwrap_or_else(|| panic!("{}\n{text}", diagnostics[0].message))
}

/// A compute shader of one thread, in which `%buffer` points to the start of a byte-address buffer.
fn shader(definitions: &str, body: &str) -> String {
    format!(
        r#"target triple = "dxil-pc-shadermodel6.6-compute"
{definitions}
define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {{
entry:
  %handle = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %buffer = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i8, 1, 0) %handle, i32 0)
{body}
  ret void
}}
"#
    )
}

/// Runs a [`shader`] on the bytes of its buffer.
fn run(module: &Module, bytes: Vec<u8>) -> Vec<u8> {
    let mut job = Job { groups: [1, 1, 1], buffers: vec![Buffer { bytes, ..Buffer::default() }] };
    dxlens_run::execute(module, &mut job).unwrap();
    job.buffers.remove(0).bytes
}
