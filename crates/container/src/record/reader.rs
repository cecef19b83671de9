//! Bounds-checked reading of one part, which also grows the field tree when there is one.

use std::ops::Range;

use dxlens_base::BitRange;

use super::{Field, Format, NULL, Role, Shape, Values, get_bits, word};
use crate::Damage;
use crate::tree::{FieldTree, Kind, Node, NodeId, Value, push_step};

/// What one field costs in fuel, where a byte of text costs 1: about its bytes in the tree.
const FIELD_COST: usize = 128;
/// The fuel for any input, beside that for each of its bytes, and the most for any.
const BASE_FUEL: u64 = 64 << 20;
const MAX_FUEL: u64 = 512 << 20;
/// A field takes far more memory in the tree than in a record.
const MAX_TREE_FUEL: u64 = 128 << 20;

/// Where the offsets in a part's records point.
#[derive(Clone, Default)]
pub(crate) struct Pools {
    /// `None` while the strings cannot be found: they then show as offsets.
    pub strings: Option<Range<usize>>,
    pub indices: Range<usize>,
    pub bytes: Range<usize>,
}

pub(crate) struct Reader<'a> {
    pub data: &'a [u8],
    pub pools: Pools,
    /// The offset of `data` in the container.
    base: usize,
    tree: Option<(&'a mut FieldTree, NodeId)>,
    path: Vec<(&'static str, Option<u32>)>,
    /// Records may share what they point to, so work is not otherwise bounded by the size of the part.
    pub fuel: u64,
}

pub(crate) fn word_at(data: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*data.get(at..)?.first_chunk()?))
}

pub(crate) fn words_of(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
}

impl<'a> Reader<'a> {
    pub fn new(data: &'a [u8]) -> Reader<'a> {
        let fuel = (FIELD_COST as u64 * data.len() as u64 + BASE_FUEL).min(MAX_FUEL);
        Reader { data, pools: Pools::default(), base: 0, tree: None, path: Vec::new(), fuel }
    }

    /// A reader that adds what it reads under `parent`.
    pub fn annotating(data: &'a [u8], base: usize, tree: &'a mut FieldTree, parent: NodeId) -> Reader<'a> {
        let reader = Reader::new(data);
        Reader { base, tree: Some((tree, parent)), fuel: reader.fuel.min(MAX_TREE_FUEL), ..reader }
    }

    pub fn is_annotating(&self) -> bool {
        self.tree.is_some()
    }

    /// The bits of as much of a range as exists.
    fn clamp(&self, at: usize, len: usize) -> BitRange {
        let at = at.min(self.data.len());
        BitRange::bytes(at, len.min(self.data.len() - at))
    }

    pub fn damage(&self, name: &str, at: usize, len: usize, message: String) -> Damage {
        let mut path = String::new();
        self.path.iter().for_each(|&(name, index)| push_step(&mut path, name, index));
        push_step(&mut path, name, None);
        Damage { path, bits: self.clamp(at, len), message }
    }

    fn cut_off(&self, name: &str, at: usize, len: u64) -> Damage {
        let left = self.data.len().saturating_sub(at);
        self.damage(name, at, left, format!("the data ends after {left} of its {len} bytes"))
    }

    pub fn spend(&mut self, cost: usize, at: usize) -> Result<(), Damage> {
        let refusal = "the limit on decoded fields is reached: there are too many records, or they share too much";
        self.fuel = self.fuel.checked_sub(cost as u64).ok_or_else(|| self.damage("", at, 4, refusal.to_owned()))?;
        Ok(())
    }

    fn enter(&mut self, field: &Field, index: Option<u32>, kind: Kind, bits: BitRange) {
        self.path.push((field.name, index));
        if let Some((tree, parent)) = &mut self.tree {
            *parent = tree.add(*parent, Node { index, ..Node::new(field, kind, bits.shifted(self.base)) });
        }
    }

    /// Starts a group. It may later hold fields outside its range, if it points to them.
    pub fn open(&mut self, group: &Field, at: usize, len: usize) {
        self.enter(group, None, Kind::Group, self.clamp(at, len));
    }

    pub fn open_list(&mut self, list: &Field, at: usize, len: usize) {
        self.enter(list, None, Kind::List, self.clamp(at, len));
    }

    pub fn open_item(&mut self, index: u32, at: usize, len: usize) {
        self.enter(&word(0, "", ""), Some(index), Kind::Group, self.clamp(at, len));
    }

    pub fn close(&mut self) {
        self.path.pop();
        if let Some((tree, parent)) = &mut self.tree {
            *parent = tree[*parent].parent.unwrap_or(*parent);
        }
    }

    /// Reads a list of `count` records, each through `item`, and returns where it ends.
    pub fn list(
        &mut self,
        list: &Field,
        (mut at, count, stride): (usize, u32, usize),
        item: &mut dyn FnMut(&mut Self, usize) -> Result<(), Damage>,
    ) -> Result<usize, Damage> {
        self.open_list(list, at, stride.saturating_mul(count as usize));
        for index in 0..count {
            self.spend(FIELD_COST, at)?;
            self.open_item(index, at, stride);
            item(self, at)?;
            self.close();
            at = at.saturating_add(stride);
        }
        self.close();
        Ok(at)
    }

    fn add(&mut self, field: &Field, bits: BitRange, value: Value, target: Option<Range<usize>>) {
        let Some((tree, parent)) = &mut self.tree else { return };
        let index = field.name.is_empty().then(|| tree.next_index(*parent));
        let id = tree.add(*parent, Node { value, index, ..Node::new(field, Kind::Field, bits.shifted(self.base)) });
        if let Some(target) = target {
            let bits = BitRange::bytes(self.base + target.start, target.len());
            let node = Node::new(&word(0, "Target", field.meaning).shown(field.format).hidden(), Kind::Field, bits);
            tree.add(id, Node { value: Value::Parent, ..node });
        }
    }

    /// Shows a value that the caller worked out from a range. A field with no name is the next item of a list.
    pub fn note(&mut self, field: &Field, at: usize, len: usize, value: Value) {
        self.add(field, self.clamp(at, len), value, None);
    }

    /// Reads a run of bytes.
    pub fn bytes(&mut self, field: &Field, at: usize, len: usize) -> Result<&'a [u8], Damage> {
        let bytes = self.slice(field.name, at, len as u64)?;
        self.note(field, at, len, Value::Raw);
        Ok(bytes)
    }

    pub fn slice(&self, name: &str, at: usize, len: u64) -> Result<&'a [u8], Damage> {
        let rest = self.data.get(at..).filter(|rest| rest.len() as u64 >= len);
        Ok(&rest.ok_or_else(|| self.cut_off(name, at, len))?[..len as usize])
    }

    /// Reads a run of 32-bit numbers.
    pub fn words(&mut self, field: &Field, at: usize, count: u32) -> Result<Vec<u32>, Damage> {
        let words = words_of(self.slice(field.name, at, u64::from(count) * 4)?);
        if self.is_annotating() {
            self.note(field, at, words.len() * 4, Value::Numbers(words.clone()));
        }
        Ok(words)
    }

    /// Reads a 32-bit number that stands alone.
    pub fn word(&mut self, field: &Field, at: usize) -> Result<u32, Damage> {
        Ok(self.record(std::slice::from_ref(field), at, Shape::of(4))?[0])
    }

    /// Reads a record. Of one that is cut off, the fields before the cut are shown.
    pub fn record(&mut self, fields: &[Field], at: usize, shape: Shape) -> Result<Values, Damage> {
        // Depth costs too: it is indentation in YAML.
        self.spend((FIELD_COST + 2 * self.path.len()) * fields.len(), at)?;
        let bytes = self.data.get(at..).unwrap_or_default();
        let mut words = [0; _];
        let mut lost: Option<(usize, &Field)> = None;
        for (field, word) in fields.iter().zip(&mut words) {
            let Some(start) = field.place(shape) else { continue };
            let width = usize::from(field.width);
            if (start + width).div_ceil(8) > bytes.len() {
                lost = lost.filter(|first| first.0 <= start).or(Some((start, field)));
                continue;
            }
            *word = get_bits(bytes, start, width) as u32;
            if self.is_annotating() {
                let (value, target) = self.resolve(field, at + start / 8, *word)?;
                self.add(
                    field,
                    BitRange { start: start as u64, end: (start + width) as u64 }.shifted(at),
                    value,
                    target,
                );
            }
        }
        match lost {
            Some((start, field)) => {
                Err(self.cut_off(field.name, at.saturating_add(start / 8), field.width.div_ceil(8).into()))
            }
            None if shape.size > bytes.len() => Err(self.cut_off("", at, shape.size as u64)),
            None => Ok(words),
        }
    }

    /// The offset that the field at `at` holds. If there is something to read there, it must lie in the part.
    pub fn follow(&self, name: &str, at: usize, count: u32) -> Result<usize, Damage> {
        let (offset, size) = (word_at(self.data, at).unwrap_or(0) as usize, self.data.len());
        if count > 0 && offset >= size {
            return Err(self.damage(name, at, 4, format!("it points to byte {offset} of {size} bytes")));
        }
        Ok(offset)
    }

    /// What the field at `at`, which holds `word`, stands for, and the bytes that it points to.
    pub fn resolve(&mut self, field: &Field, at: usize, word: u32) -> Result<(Value, Option<Range<usize>>), Damage> {
        let (value, target) = match field.format {
            Format::Row | Format::Indices | Format::Texts if word == NULL => return Ok((Value::Null, None)),
            Format::Text if self.pools.strings.is_some() => {
                let target = self.find_text(field.name, at, word)?;
                (Value::Text(self.text_in(&target)), target)
            }
            Format::Indices | Format::Texts => {
                let (pool, start) = (self.pools.indices.clone(), u64::from(word) * 4);
                let head = self.find(field.name, at, &pool, start, 4)?;
                let count = word_at(self.data, head.start).unwrap_or(0);
                let target = self.find(field.name, at, &pool, start, u64::from(count) * 4 + 4)?;
                let numbers = words_of(&self.data[head.end..target.end]);
                if field.format == Format::Indices {
                    (Value::Numbers(numbers), target)
                } else {
                    let texts = numbers.iter().map(|&offset| self.text(field.name, at, offset));
                    (Value::Texts(texts.collect::<Result<_, _>>()?), target)
                }
            }
            Format::Blob => {
                let (pool, size) = (self.pools.bytes.clone(), word_at(self.data, at + 4).unwrap_or(0));
                let target = self.find(field.name, at, &pool, word.into(), size.into())?;
                (Value::Bytes(self.data[target.clone()].to_vec()), target)
            }
            _ => return Ok((Value::Number(word.into()), None)),
        };
        Ok((value, Some(target)))
    }

    /// The range of `len` bytes at `start` in a pool, to which the field at `at` points.
    pub fn find(
        &mut self,
        name: &str,
        at: usize,
        pool: &Range<usize>,
        start: u64,
        len: u64,
    ) -> Result<Range<usize>, Damage> {
        if start + len > pool.len() as u64 {
            let message = format!("it points to {len} bytes at offset {start} in a table of {} bytes", pool.len());
            return Err(self.damage(name, at, 4, message));
        }
        self.spend(len as usize + FIELD_COST / 2, at)?;
        Ok(pool.start + start as usize..pool.start + (start + len) as usize)
    }

    fn find_text(&mut self, name: &str, at: usize, offset: u32) -> Result<Range<usize>, Damage> {
        let pool = self.pools.strings.clone().unwrap_or_default();
        let rest = self.data[pool.clone()].get(offset as usize..).unwrap_or_default();
        let len = rest.iter().position(|&byte| byte == 0).unwrap_or(rest.len()) + 1;
        self.find(name, at, &pool, offset.into(), len as u64)
    }

    fn text_in(&self, target: &Range<usize>) -> String {
        String::from_utf8_lossy_owned(self.data[target.start..target.end - 1].to_vec())
    }

    /// The string at `offset` in the string pool, to which the field at `at` points.
    pub fn text(&mut self, name: &str, at: usize, offset: u32) -> Result<String, Damage> {
        let target = self.find_text(name, at, offset)?;
        Ok(self.text_in(&target))
    }

    /// Reads a string that lies in place and ends with a zero byte before `end`, and moves `at` past it.
    pub fn inline_text(&mut self, field: &Field, at: &mut usize, end: usize) -> Result<String, Damage> {
        let rest = self.data.get(*at..end.min(self.data.len())).unwrap_or_default();
        let len = rest.iter().position(|&byte| byte == 0);
        let len = len.ok_or_else(|| self.damage(field.name, *at, rest.len(), "the text has no end".to_owned()))? + 1;
        self.spend(FIELD_COST + len, *at)?;
        let text = self.text_in(&(*at..*at + len));
        if self.is_annotating() {
            self.note(field, *at, len, Value::Text(text.clone()));
        }
        *at += len;
        Ok(text)
    }

    /// Shows a part within this one. Its damage is not this part's.
    pub fn nested(&mut self, group: &Field, range: Range<usize>, read: fn(&mut Reader) -> Result<(), Damage>) {
        self.open(&group.role(Role::Hidden), range.start, range.len());
        if let Some((tree, parent)) = &mut self.tree {
            let mut inner = Reader::annotating(&self.data[range.clone()], self.base + range.start, tree, *parent);
            inner.fuel = self.fuel;
            read(&mut inner).ok();
            self.fuel = inner.fuel;
        }
        self.close();
    }
}
