//! Suggests an order of members that wastes fewer bytes.

mod edit;
mod order;

use dxlens_base::{Edit, SourceMap};
use dxlens_reflect::{
    Buffer, Member, Struct, Type,
    layout::{Layouter, Rules},
};
use rustc_hash::FxHashSet;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reordering {
    /// The cbuffer or the struct whose members move.
    pub name: String,
    /// A struct's new order also holds in its initialiser lists, in signatures and in other buffers.
    pub is_struct: bool,
    pub order: Vec<String>,
    /// Sizes with their last row's padding.
    pub size_before: u64,
    pub size_after: u64,
    /// Empty where moving the text is not safe: macros, or other declarations between the members.
    pub edits: Vec<Edit>,
}

/// A better order, if there is one, for the buffer's own members and then for each struct within it.
pub fn reorder(buffer: &Buffer, sources: &SourceMap) -> Vec<Reordering> {
    let mut search = Search { buffer, sources, layouter: Layouter::new(Rules::of(buffer.kind)), found: Vec::new() };
    if !buffer.is_template {
        search.suggest(None);
    }
    let mut seen = FxHashSet::default();
    let mut pending: Vec<&Member> = buffer.members.iter().rev().collect();
    while let Some(member) = pending.pop() {
        if let Type::Struct(structure) = member.ty.innermost()
            && seen.insert(Arc::as_ptr(structure) as usize)
        {
            search.suggest(Some(structure));
            pending.extend(structure.members.iter().rev());
        }
    }
    search.found
}

struct Search<'a> {
    buffer: &'a Buffer,
    sources: &'a SourceMap,
    layouter: Layouter,
    found: Vec<Reordering>,
}

impl Search<'_> {
    fn suggest(&mut self, owner: Option<&Struct>) -> Option<()> {
        let Buffer { kind, native_16bit, .. } = *self.buffer;
        let members = owner.map_or(&self.buffer.members, |owner| &owner.members);
        if members.len() < 2 || members.iter().any(|member| member.pack_offset.is_some()) {
            return None;
        }
        let (bases, fields) = members.split_at(members.iter().take_while(|member| member.is_base).count());
        let groups: Vec<&[Member]> = fields.chunk_by(move_together).collect();
        let order = match Rules::of(kind) {
            Rules::Structured => order::widest_first(&groups, &mut self.layouter),
            _ => order::fill_rows(bases, &groups, owner.is_none() && !native_16bit, &mut self.layouter),
        }?;
        let reordered: Vec<Member> =
            bases.iter().chain(order.iter().flat_map(|&group| groups[group])).cloned().collect();
        let names = reordered.iter().map(|member| member.name.clone()).collect();
        let [size_before, size_after] = [members.clone(), reordered].map(|members| {
            let members = match owner {
                Some(owner) => vec![Member::new("", owner.span, Type::structure("", owner.span, members))],
                None => members,
            };
            self.layouter.lay_out_buffer(&Buffer { kind, native_16bit, members, ..Buffer::default() }).padded_size()
        });
        let (size_before, size_after) = size_before.zip(size_after).filter(|(before, after)| after < before)?;
        self.found.push(Reordering {
            name: owner.map_or(&self.buffer.name, |owner| &owner.name).clone(),
            is_struct: owner.is_some(),
            order: names,
            size_before,
            size_after,
            edits: edit::permute(&groups, &order, self.sources).unwrap_or_default(),
        });
        Some(())
    }
}

/// Members of one statement stay together, and so do neighbouring bit-fields.
fn move_together(a: &Member, b: &Member) -> bool {
    (a.declaration == b.declaration && !a.declaration.is_none()) || (a.bits.is_some() && b.bits.is_some())
}
