//! Writes `PSV0`.

use super::{ELEMENT_SIZE, Psv, StringLayout};
use crate::record::{Shape, align, put_bits, put_text, put_words};

impl Psv {
    pub fn write(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(256);
        put_words(&mut out, &[self.info_size() as u32]);
        self.info.put(&mut out, Shape::union(self.info_size(), self.info.stage));
        put_words(&mut out, &[self.resources.len() as u32]);
        if !self.resources.is_empty() {
            put_words(&mut out, &[self.resource_size() as u32]);
        }
        self.resources.iter().for_each(|resource| resource.put(&mut out, Shape::of(self.resource_size())));
        if self.version > 0 {
            self.write_elements(&mut out);
            let patch = [&self.inputs_to_patch_constants, &self.patch_constants_to_outputs];
            let masks = self.view_id_outputs.iter().chain([&self.view_id_patch_constants]);
            masks.chain(&self.inputs_to_outputs).chain(patch).for_each(|table| put_words(&mut out, table));
        }
        out
    }

    fn write_elements(&self, out: &mut Vec<u8>) {
        // The counts are single bytes, and DXC writes as many elements as they say.
        let counts = self.elements.each_ref().map(|elements| elements.len() as u8);
        out[32..35].copy_from_slice(&counts);
        let elements = || self.elements.iter().zip(counts).flat_map(|(all, count)| &all[..count.into()]);
        let mut names: Vec<&str> = elements().map(|element| element.name.as_str()).collect();
        names.extend((self.version >= 3).then_some(self.entry_name.as_str()));
        let (mut strings, offsets) = match self.string_layout {
            StringLayout::Dxc => strings_in_order(&names, self.version >= 3),
            StringLayout::Llvm => strings_with_shared_endings(&names),
        };
        if let (3.., Some(entry)) = (self.version, offsets.last()) {
            out[52..56].copy_from_slice(&entry.to_le_bytes());
        }
        align(&mut strings);
        put_words(out, &[strings.len() as u32]);
        out.extend_from_slice(&strings);

        let (mut indices, mut records) =
            (Vec::with_capacity(names.len()), Vec::with_capacity(names.len() * ELEMENT_SIZE));
        for (element, name) in elements().zip(offsets) {
            let (at, first) = (records.len(), intern_indices(&mut indices, &element.indices));
            element.packing.put(&mut records, Shape::of(ELEMENT_SIZE));
            put_bits(&mut records[at..], 0, 64, u64::from(name) | (first as u64) << 32);
            records[at + 8] = element.indices.len() as u8;
        }
        put_words(out, &[indices.len() as u32]);
        put_words(out, &indices);
        if !records.is_empty() {
            put_words(out, &[ELEMENT_SIZE as u32]);
        }
        out.extend_from_slice(&records);
    }
}

fn intern_indices(table: &mut Vec<u32>, indices: &[u32]) -> usize {
    if indices.is_empty() {
        return 0;
    }
    table.windows(indices.len()).position(|window| window == indices).unwrap_or_else(|| {
        table.extend_from_slice(indices);
        table.len() - indices.len()
    })
}

/// Empty names share the first byte, but the entry's, which is the last, always has its own.
fn strings_in_order(names: &[&str], ends_with_entry: bool) -> (Vec<u8>, Vec<u32>) {
    let (mut table, mut offsets) = (vec![0], vec![0; names.len()]);
    for (index, name) in names.iter().enumerate() {
        if !name.is_empty() || (ends_with_entry && index + 1 == names.len()) {
            offsets[index] = table.len() as u32;
            put_text(&mut table, name);
        }
    }
    (table, offsets)
}

/// Read backwards and in falling order, a name directly follows those that end with it.
fn strings_with_shared_endings(names: &[&str]) -> (Vec<u8>, Vec<u32>) {
    let mut order: Vec<usize> = Vec::new();
    for (index, name) in names.iter().enumerate() {
        order.insert(order.partition_point(|&other| names[other].bytes().rev().ge(name.bytes().rev())), index);
    }
    let (mut table, mut offsets, mut previous) = (vec![0], vec![0; names.len()], "");
    for index in order {
        if !previous.ends_with(names[index]) {
            previous = names[index];
            put_text(&mut table, previous);
        }
        offsets[index] = (table.len() - names[index].len() - 1) as u32;
    }
    (table, offsets)
}
