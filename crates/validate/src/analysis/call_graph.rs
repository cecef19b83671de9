//! Depth-first walks over the calls between defined functions.

use dxlens_base::IdMap;
use dxlens_ir::{FunctionId, InstId};

use super::Uses;

pub(crate) enum Visit {
    /// All that the function calls has been visited.
    Done(FunctionId),
    /// A call of a function that has not returned yet.
    Recursion { caller: FunctionId, call: InstId, callee: FunctionId },
}

#[derive(Clone, Copy, Default)]
struct Mark {
    round: u32,
    is_open: bool,
}

/// Visits each function once, until [`Walker::forget`].
pub(crate) struct Walker<'a> {
    uses: &'a Uses,
    marks: IdMap<FunctionId, Mark>,
    round: u32,
}

impl<'a> Walker<'a> {
    pub fn new(uses: &'a Uses) -> Walker<'a> {
        Walker { uses, marks: IdMap::default(), round: 1 }
    }

    pub fn forget(&mut self) {
        self.round += 1;
    }

    pub fn has_visited(&self, function: FunctionId) -> bool {
        self.marks[function].round == self.round
    }

    pub fn walk(&mut self, root: FunctionId, visit: &mut dyn FnMut(Visit)) {
        if self.has_visited(root) {
            return;
        }
        let open = Mark { round: self.round, is_open: true };
        self.marks[root] = open;
        let mut stack = vec![(root, self.uses.functions[root].callees.iter())];
        while let Some((caller, callees)) = stack.last_mut() {
            let caller = *caller;
            match callees.next() {
                Some(&(callee, call)) if self.marks[callee].is_open => visit(Visit::Recursion { caller, call, callee }),
                Some(&(callee, _)) if self.has_visited(callee) => {}
                Some(&(callee, _)) => {
                    self.marks[callee] = open;
                    stack.push((callee, self.uses.functions[callee].callees.iter()));
                }
                None => {
                    self.marks[caller].is_open = false;
                    stack.pop();
                    visit(Visit::Done(caller));
                }
            }
        }
    }
}
