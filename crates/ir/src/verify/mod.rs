//! LLVM's checks that a module is well formed, as DXC's verifier makes them.
//!
//! A modern module gets the checks that still hold for it: types, dominance and the shape of blocks.

mod attributes;
mod calls;
mod debug_info;
mod function;
mod metadata;
mod symbols;

use dxlens_base::{Diagnostics, IdMap, Span};

use crate::*;

dxlens_base::rules! {
    INVALID = "Bitcode.Valid",
    "The module breaks one of LLVM's own rules, such as using a value where it may not have been computed.",
    "Drivers compile DXIL with code that takes these rules for granted.",
    "Correct what the message names. In an edited listing, look for a use that now comes before its definition.";
}

/// Reports every way in which a module is malformed, under [`INVALID`].
pub fn verify(module: &Module, diagnostics: &mut Diagnostics) {
    let mut verifier = Verifier {
        module,
        diagnostics,
        is_dxc: module.dialect() == Dialect::Dxc,
        sized: IdMap::default(),
        intrinsics: module.functions.ids().map(|id| module.function_name(id).starts_with("llvm.")).collect(),
        checked_attributes: Default::default(),
        seen_nodes: IdMap::filled(module.nodes.len(), false),
        nodes: Vec::with_capacity(module.nodes.len()),
        debug: debug_info::DebugState::default(),
    };
    verifier.symbols();
    for (id, function) in module.functions().filter(|(_, function)| !function.is_declaration()) {
        verifier.body(id, &function.body);
    }
    verifier.metadata();
}

struct Verifier<'a> {
    module: &'a Module,
    diagnostics: &'a mut Diagnostics,
    is_dxc: bool,
    sized: IdMap<TypeId, Option<bool>>,
    /// For each function, whether its name makes it an intrinsic.
    intrinsics: Vec<bool>,
    /// The indices of attributes and of the function types that they were found to suit.
    checked_attributes: rustc_hash::FxHashSet<u64>,
    seen_nodes: IdMap<NodeId, bool>,
    /// The nodes that the module uses.
    nodes: Vec<NodeId>,
    debug: debug_info::DebugState,
}

impl Verifier<'_> {
    #[inline]
    fn require(&mut self, holds: bool, span: Span, complaint: &str) {
        if !holds {
            self.report(span, complaint.into());
        }
    }

    #[cold]
    fn report(&mut self, span: Span, message: String) {
        self.diagnostics.error(&INVALID, span, message);
    }

    /// Whether a type holds no opaque struct.
    fn is_sized(&mut self, ty: TypeId) -> bool {
        let sized = self.sized[ty].unwrap_or_else(|| match &self.module[ty] {
            Type::Struct(StructType { opaque: true, .. }) => false,
            aggregate if aggregate.is_aggregate() => aggregate.children().all(|child| self.is_sized(child)),
            _ => self.module.is_value_type(ty),
        });
        *self.sized[ty].insert(sized)
    }
}
