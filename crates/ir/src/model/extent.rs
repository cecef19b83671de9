//! Keeps types and constants shallow and small enough to recurse over and to print.

use dxlens_base::{Diagnostic, IdMap, Span, limits};

use super::*;

/// The depth and the number of parts of a type or constant when it is written out in full.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    height: u32,
    parts: u32,
}

impl Extent {
    /// Shared parts let a few bytes of input stand for any amount of text.
    pub const MAX_PARTS: u32 = 1 << 24;

    /// The extent of something made of `children`.
    pub fn around(children: impl Iterator<Item = Extent>) -> Extent {
        children.fold(Extent::default(), |whole, child| Extent {
            height: whole.height.max(child.height + 1),
            parts: whole.parts.saturating_add(child.parts).saturating_add(1),
        })
    }

    /// The error to give if this is past a limit; `what` is a plural such as "types".
    pub fn refusal(self, span: Span, what: &str) -> Option<Diagnostic> {
        if self.parts > Extent::MAX_PARTS {
            let message = format!("{what} are made of more parts than the limit of {}", Extent::MAX_PARTS);
            return Some(Diagnostic::error(&limits::LIMIT, span, message));
        }
        // Pointers and functions around the deepest type count as well, so leave them room.
        (self.height > limits::MAX_NESTING + 4).then(|| limits::too_deep(span, what))
    }
}

impl Module {
    /// A named struct counts as a single part.
    pub fn type_extent(&self, ty: TypeId) -> Extent {
        self.type_extents[ty]
    }

    /// Makes opaque, and reports, each named struct that holds itself or nests too deeply by value.
    pub fn cut_deep_structs(&mut self) -> Vec<Diagnostic> {
        const OPEN: u32 = u32::MAX;
        let mut heights: IdMap<TypeId, Option<u32>> = IdMap::filled(self.types.len(), None);
        let mut refusals = Vec::new();
        fn held(module: &Module, ty: TypeId) -> impl Iterator<Item = TypeId> {
            module[ty].children().take_while(move |_| module[ty].is_aggregate() || module[ty].as_target().is_some())
        }
        let mut pending = Vec::with_capacity(self.types.len());
        pending.extend(self.types.iter().rev().filter(|(_, ty)| ty.is_named_struct()).map(|(id, _)| (id, false)));
        while let Some((ty, children_done)) = pending.pop() {
            if !children_done {
                if heights[ty].is_none() {
                    heights[ty] = Some(OPEN);
                    pending.push((ty, true));
                    pending.extend(held(self, ty).map(|child| (child, false)));
                }
                continue;
            }
            let below = held(self, ty).map(|child| heights[child].unwrap_or(0).saturating_add(1)).max();
            let mut height = below.unwrap_or(0);
            if let Type::Struct(named @ StructType { name: Some(_), .. }) = &mut self.types[ty]
                && height > limits::MAX_NESTING
            {
                refusals.push(match height {
                    OPEN => Diagnostic::error(
                        &crate::TYPE_MISMATCH,
                        named.span,
                        "the struct holds itself, so it has no size",
                    ),
                    _ => limits::too_deep(named.span, "types"),
                });
                (named.fields, named.opaque, height) = (Vec::new(), true, 0);
            }
            heights[ty] = Some(height);
        }
        refusals
    }
}
