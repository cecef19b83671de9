//! Clang's IR for a shader's buffers: padded types, globals, binding initialisers and `!hlsl.cbs`.

mod module;
mod names;
mod types;

pub use module::module;

use dxlens_base::{LinkedText, Sink, Span};
use dxlens_reflect::Buffer;

/// The IR types that spell out the offsets which `buffer` has, each member linked to its declaration.
///
/// `None` if an offset is unknown or the spelling would be too long.
pub fn padded_types(buffer: &Buffer) -> Option<LinkedText<Span>> {
    let mut types = types::Types::default();
    let content = types.content(buffer).ok()?;
    let mut sink = Sink::new(true);
    types.print(&mut sink);
    if sink.offset() == 0 {
        sink.push_str(&content.ty);
    }
    Some(sink.finish())
}
