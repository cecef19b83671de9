//! Limits on how much is declared. A declaration takes a few bytes of source, and kilobytes to lay out and report.

use dxlens_base::{Diagnostic, limits};

use super::{Failed, Nesting, Parser};
use crate::syntax::{Decl, DeclKind, Tree};
use crate::token::Extent;

const MAX_OUTER_DECLARATIONS: usize = 1 << 18;
const MAX_NAMINGS: usize = 2_000_000;
/// Messages and reflected types copy a name at each use.
pub const MAX_NAME_BYTES: usize = 1024;

#[derive(Default)]
pub struct Budget {
    outer_declarations: usize,
    /// Declarations, and uses of types and of qualified names.
    namings: usize,
    refusal: Option<Diagnostic>,
}

impl Parser<'_> {
    pub(super) fn count_declaration(&mut self) {
        self.count_naming();
        self.budget.outer_declarations += usize::from(self.depths[Nesting::Statements as usize] == 0);
        if self.budget.outer_declarations > MAX_OUTER_DECLARATIONS {
            self.give_up(MAX_OUTER_DECLARATIONS, "declarations outside function bodies");
        }
    }

    pub(super) fn count_naming(&mut self) {
        self.budget.namings += 1;
        if self.budget.namings > MAX_NAMINGS {
            self.give_up(MAX_NAMINGS, "declarations and uses of types");
        }
    }

    #[cold]
    pub(super) fn give_up(&mut self, limit: usize, what: &str) -> Failed {
        let span = self.tokens.span(Extent::token(self.position));
        self.budget.refusal.get_or_insert_with(|| limits::too_many(span, limit, what));
        self.seek(u32::MAX);
        self.last_error = Some(self.position);
        Failed
    }

    /// The tree; or, past a limit, one that says that nothing could be read.
    pub(super) fn finish(self) -> Tree {
        let Some(refusal) = self.budget.refusal else { return self.tree };
        self.diagnostics.push(refusal);
        let mut tree = Tree::default();
        let unread = tree.decls.push(Decl { kind: DeclKind::Error, attributes: Vec::new(), at: Extent::token(0) });
        Tree { top_level: vec![unread], ..tree }
    }
}
