//! The users of each instruction of one function, and the order of instructions. Few rules need them.

use dxlens_base::IdMap;
use dxlens_ir::{BlockId, Body, Dominators, InstId};

/// One use, linked to the next use of the same instruction.
struct Link {
    user: InstId,
    next: Option<u32>,
}

pub(crate) struct Users {
    first: IdMap<InstId, Option<u32>>,
    links: Vec<Link>,
    positions: IdMap<InstId, Option<(BlockId, u32)>>,
}

impl Users {
    pub fn new(body: &Body) -> Users {
        let count = body.instructions.len();
        let (mut first, mut positions) = (IdMap::filled(count, None), IdMap::filled(count, None));
        let mut links = Vec::new();
        for &block in body.order.iter().rev() {
            for (index, &user) in body[block].instructions.iter().enumerate().rev() {
                positions[user] = Some((block, index as u32));
                for used in body.operands(user).iter().filter_map(|operand| operand.as_inst()) {
                    let next = first[used].replace(links.len() as u32);
                    links.push(Link { user, next });
                }
            }
        }
        Users { first, links, positions }
    }

    /// One entry for each use, in the order of the listing.
    pub fn of(&self, inst: InstId) -> impl Iterator<Item = InstId> + '_ {
        let link = |index: Option<u32>| index.map(|index| &self.links[index as usize]);
        std::iter::successors(link(self.first[inst]), move |last| link(last.next)).map(|link| link.user)
    }

    pub fn block(&self, inst: InstId) -> Option<BlockId> {
        self.positions[inst].map(|(block, _)| block)
    }

    /// Whether every path to `later` passes `earlier` first.
    pub fn precedes(&self, dominators: &Dominators, earlier: InstId, later: InstId) -> bool {
        match (self.positions[earlier], self.positions[later]) {
            (Some(earlier), Some(later)) if earlier.0 == later.0 => earlier.1 < later.1,
            (Some(earlier), Some(later)) => dominators.dominates(earlier.0, later.0),
            _ => false,
        }
    }
}
