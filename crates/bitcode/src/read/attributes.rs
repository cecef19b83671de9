//! Attribute groups, and the lists that combine them.

use super::*;
use crate::codes::attribute;

/// The place of a group that is for the function as a whole. The result's is 0, and parameters count from 1.
const FUNCTION_PLACE: u64 = 0xFFFF_FFFF;

#[derive(Default)]
pub struct AttributeTables {
    groups: Vec<(u64, Vec<Attribute>)>,
    group_indices: FxHashMap<u64, usize>,
    lists: Vec<AttributesId>,
    total_size: usize,
}

impl Reader<'_> {
    pub(super) fn attribute_group(&mut self, code: u32, mut record: Record) -> Read<()> {
        if code != attribute::GROUP_ENTRY {
            return Ok(());
        }
        let (id, place, mut set) = (record.next()?, record.next()?, Vec::new());
        while !record.is_empty() {
            set.push(match record.next()? {
                0 => Attribute::Keyword(keyword(record.next()?)?),
                1 => Attribute::Int(keyword(record.next()?)?, record.next()?),
                3 => Attribute::String(self.terminated(&mut record)?, StrId::EMPTY),
                4 => Attribute::String(self.terminated(&mut record)?, self.terminated(&mut record)?),
                _ => return Err(unknown("the kind of an attribute")),
            });
        }
        let tables = &mut self.tables.attributes;
        tables.group_indices.insert(id, tables.groups.len());
        tables.groups.push((place, set));
        Ok(())
    }

    fn terminated(&mut self, record: &mut Record) -> Read<StrId> {
        let text = record.take(record.0.iter().take_while(|&&operand| operand != 0).count() as u64)?;
        record.next()?;
        Ok(self.intern(text))
    }

    pub(super) fn attribute_list(&mut self, code: u32, record: Record) -> Read<()> {
        if code != attribute::ENTRY {
            return Ok(());
        }
        let (tables, mut attributes, mut size) = (&mut self.tables.attributes, Attributes::default(), 0usize);
        for (place, set) in record.0.iter().filter_map(|id| Some(&tables.groups[*tables.group_indices.get(id)?])) {
            let parameters = if *place == FUNCTION_PLACE { 0 } else { (*place).min(FUNCTION_PLACE >> 1) as usize };
            size += set.len() + parameters.saturating_sub(attributes.parameters.len());
            if tables.total_size + size > Attributes::MAX_TOTAL {
                let refusal = limits::too_many(self.span(), Attributes::MAX_TOTAL, "attributes in the module's lists");
                return Err(Box::new(Fault::Placed(refusal)));
            }
            attributes.parameters.resize_with(parameters.max(attributes.parameters.len()), Vec::new);
            match *place {
                FUNCTION_PLACE => attributes.function.extend(set),
                0 => attributes.result.extend(set),
                _ => attributes.parameters[parameters - 1].extend(set),
            }
        }
        tables.total_size += size;
        tables.lists.push(self.module.intern_attributes(attributes));
        Ok(())
    }

    /// As in LLVM, a number that names no list means no attributes.
    #[inline]
    pub(super) fn attributes(&self, number: u64) -> AttributesId {
        let index = number.checked_sub(1).and_then(|index| usize::try_from(index).ok());
        index.and_then(|index| self.tables.attributes.lists.get(index).copied()).unwrap_or_default()
    }
}

fn keyword(code: u64) -> Read<&'static str> {
    known(
        DXC_ATTRIBUTES.iter().find(|entry| u64::from(entry.1) == code).map(|entry| entry.0),
        "the number of an attribute",
    )
}
