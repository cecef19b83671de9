//! The structs to write, as named fields and padding, for any of the languages.

use super::{
    Language, OVERLAP, UNKNOWN_LAYOUT,
    names::{Scope, comment},
};
use dxlens_base::{Diagnostics, Span};
use dxlens_reflect::{BitField, Buffer, Member, Scalar, Type};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The largest struct that all three languages can declare.
const MAX_SIZE: u64 = i32::MAX as u64;

/// A number as a host holds it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Number {
    Signed(u64),
    Unsigned(u64),
    Float,
    Double,
}

impl Number {
    /// No language has a standard 16-bit float that all its compilers know, so those are held as bits.
    fn of(scalar: Scalar) -> Number {
        match scalar {
            Scalar::Float | Scalar::Min16Float => Number::Float,
            Scalar::Double => Number::Double,
            _ if scalar.component_type().is_signed_int() => Number::Signed(scalar.size()),
            _ => Number::Unsigned(scalar.size()),
        }
    }

    pub fn size(self) -> u64 {
        match self {
            Number::Signed(size) | Number::Unsigned(size) => size,
            Number::Float => 4,
            Number::Double => 8,
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum HostType {
    Number(Number),
    Vector(Number, u64),
    /// Each element but the last is followed by `padding` bytes.
    Array {
        element: Box<HostType>,
        count: u64,
        padding: u64,
    },
    /// A position in [`Plan::records`].
    Record(usize),
}

impl HostType {
    fn bytes(count: u64) -> HostType {
        HostType::Array { element: Box::new(HostType::Number(Number::Unsigned(1))), count, padding: 0 }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Bits {
    /// Empty for bits that are only skipped.
    pub name: String,
    pub number: Number,
    pub first: u64,
    pub width: u64,
}

impl Bits {
    pub fn mask(&self) -> u64 {
        u64::MAX >> (64 - self.width) << self.first
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Field {
    pub name: String,
    pub ty: HostType,
    pub offset: u64,
    pub size: u64,
    /// The type in HLSL, safe in a comment; `None` for padding.
    pub hlsl: Option<String>,
    /// The bit-fields that it stores.
    pub bits: Vec<Bits>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Record {
    pub name: String,
    pub size: u64,
    pub alignment: u64,
    /// Whether `alignment` is less than its fields would give it.
    pub is_packed: bool,
    /// They cover it exactly.
    pub fields: Vec<Field>,
    /// Lines for a comment, about members that are left out.
    pub remarks: Vec<String>,
}

pub(super) struct Plan {
    /// Each comes after those that it holds.
    pub records: Vec<Record>,
    pub type_names: Scope,
}

impl Plan {
    pub fn new(buffers: &[Buffer], language: Language, diagnostics: &mut Diagnostics) -> Plan {
        let mut plan = Plan { records: Vec::new(), type_names: Scope::new(language, true) };
        let names: Vec<String> = buffers.iter().map(|buffer| plan.type_names.claim(&buffer.name)).collect();
        let (by_address, by_content) = Default::default();
        let mut planner = Planner { plan, language, by_address, by_content, diagnostics };
        for (buffer, name) in buffers.iter().zip(names) {
            let size = buffer.padded_size().filter(|size| *size <= MAX_SIZE);
            match size.and_then(|size| planner.record(&name, buffer.fields(), size)) {
                Some(record) => planner.plan.records.push(record),
                None => {
                    let why = if buffer.size > Some(MAX_SIZE) {
                        "it is larger than 2 GiB"
                    } else {
                        "its layout is not known"
                    };
                    planner.diagnostics.error(
                        &UNKNOWN_LAYOUT,
                        buffer.span,
                        format!("{} is left out: {why}", buffer.name),
                    );
                }
            }
        }
        planner.plan
    }

    /// Size and alignment.
    pub fn measure(&self, ty: &HostType) -> (u64, u64) {
        match ty {
            HostType::Number(number) => (number.size(), number.size()),
            HostType::Vector(number, count) => (number.size() * count, number.size()),
            HostType::Array { element, count, padding } => {
                let (size, alignment) = self.measure(element);
                (size.saturating_add(*padding).saturating_mul(count - 1).saturating_add(size), alignment)
            }
            HostType::Record(index) => (self.records[*index].size, self.records[*index].alignment),
        }
    }
}

struct Planner<'a> {
    plan: Plan,
    language: Language,
    by_address: FxHashMap<(usize, u64), usize>,
    by_content: FxHashMap<(String, Record), usize>,
    diagnostics: &'a mut Diagnostics,
}

impl Planner<'_> {
    fn record(&mut self, name: &str, members: &[Member], size: u64) -> Option<Record> {
        let mut scope = Scope::new(self.language, false);
        if self.language == Language::CSharp {
            // C# lets no member have the name of its type.
            scope.claim(name.trim_start_matches('@'));
        }
        let mut named: Vec<(&Member, String)> =
            members.iter().map(|member| (member, scope.claim(&member.name))).collect();
        named.sort_by_key(|(member, _)| member.offset);
        let mut record = Record { name: name.into(), size, ..Record::default() };
        let mut end = 0;
        let is_bits = |member: &Member| member.bits.is_some() && member.size != Some(0);
        for unit in named.chunk_by(|(a, _), (b, _)| is_bits(a) && is_bits(b) && a.offset == b.offset) {
            let member = unit[0].0;
            let (offset, member_end) =
                (member.offset?, member.end().filter(|end| *end <= size || member.size == Some(0))?);
            if member_end == offset {
                record
                    .remarks
                    .extend((!member.name.is_empty()).then(|| comment(&format!("{} takes no room.", member.name))));
            } else if offset < end {
                self.overlap(&mut record, &member.name, member.span);
            } else {
                record.fields.extend(padding(end, offset, &mut scope));
                record.fields.push(self.field(unit, offset, member_end - offset, &mut scope)?);
                end = member_end;
            }
        }
        record.fields.extend(padding(end, size, &mut scope));
        self.align(&mut record);
        Some(record)
    }

    fn overlap(&mut self, record: &mut Record, name: &str, span: Span) {
        let message = format!("{name} is left out, since it overlaps the member before it");
        record.remarks.push(comment(&format!("{message}.")));
        self.diagnostics.warning(&OVERLAP, span, message);
    }

    /// Lowers the alignment until it adds no padding of its own: a member may follow right at a struct's end.
    fn align(&self, record: &mut Record) {
        let fields = || record.fields.iter().map(|field| (field.offset, self.plan.measure(&field.ty).1));
        let natural = fields().map(|field| field.1).max().unwrap_or(1);
        let fits = |limit: &u64| {
            record.size.is_multiple_of(*limit) && fields().all(|(offset, own)| offset % own.min(*limit) == 0)
        };
        let alignment = [8, 4, 2].into_iter().filter(|limit| *limit <= natural).find(fits).unwrap_or(1);
        (record.alignment, record.is_packed) = (alignment, alignment < natural);
    }

    fn field(&mut self, unit: &[(&Member, String)], offset: u64, size: u64, scope: &mut Scope) -> Option<Field> {
        let (member, name) = &unit[0];
        let ty = self.host_type(&member.ty, size)?;
        let mut field =
            Field { name: name.clone(), ty, offset, size, hlsl: Some(comment(&member.ty.to_string())), bits: vec![] };
        if let (Some(_), HostType::Number(_)) = (member.bits, &field.ty) {
            field.name = scope.claim(&format!("bits{offset}"));
            field.ty = HostType::Number(Number::Unsigned(size));
            field.bits = unit.iter().map(|(member, name)| bits(member, name, size)).collect::<Option<_>>()?;
        }
        Some(field)
    }

    /// A type of exactly `size` bytes: plain bytes, if `ty` has no form of that size.
    fn host_type(&mut self, ty: &Type, size: u64) -> Option<HostType> {
        let host = match ty {
            Type::Scalar(scalar) => Some(HostType::Number(Number::of(*scalar))),
            Type::Vector(scalar, count) => Some(HostType::Vector(Number::of(*scalar), (*count).into())),
            Type::Matrix(matrix) => {
                let (count, length) = matrix.vectors();
                self.array(&Type::Vector(matrix.scalar, length), count.into(), matrix.stride?, size)?
            }
            Type::Array(array) => self.array(&array.element, array.count?, array.stride?, size)?,
            Type::Struct(structure) => {
                let key = (Arc::as_ptr(structure) as usize, size);
                if !self.by_address.contains_key(&key) {
                    let index = self.structure(&structure.name, &structure.members, size)?;
                    self.by_address.insert(key, index);
                }
                Some(HostType::Record(self.by_address[&key]))
            }
            Type::Object(_) | Type::Unknown(_) => None,
        };
        Some(host.filter(|host| self.plan.measure(host).0 == size).unwrap_or_else(|| HostType::bytes(size)))
    }

    /// `Some(None)` if the stated stride gives no array that a host can have.
    fn array(&mut self, element: &Type, count: u64, stride: u64, size: u64) -> Option<Option<HostType>> {
        let last = count.checked_sub(1).and_then(|before| size.checked_sub(before.checked_mul(stride)?));
        let Some(element_size) = last.filter(|last| *last > 0 && (*last <= stride || count == 1)) else {
            return Some(None);
        };
        let element = Box::new(self.host_type(element, element_size)?);
        let padding = if count == 1 { 0 } else { stride - element_size };
        Some((padding % self.plan.measure(&element).1 == 0).then_some(HostType::Array { element, count, padding }))
    }

    /// The record of a struct; one that is laid out in two ways gets two.
    fn structure(&mut self, name: &str, members: &[Member], size: u64) -> Option<usize> {
        let key = (name.to_string(), self.record(name, members, size)?);
        if let Some(index) = self.by_content.get(&key) {
            return Some(*index);
        }
        let mut record = Record { name: self.plan.type_names.claim(name), ..key.1.clone() };
        while self.language == Language::CSharp && record.fields.iter().any(|field| field.name == record.name) {
            record.name = self.plan.type_names.claim(name);
        }
        self.plan.records.push(record);
        self.by_content.insert(key, self.plan.records.len() - 1);
        Some(self.plan.records.len() - 1)
    }
}

fn padding(start: u64, end: u64, scope: &mut Scope) -> Option<Field> {
    let size = end.checked_sub(start).filter(|size| *size > 0)?;
    let name = scope.claim(&format!("_pad{start}"));
    Some(Field { name, ty: HostType::bytes(size), offset: start, size, hlsl: None, bits: Vec::new() })
}

fn bits(member: &Member, name: &str, unit_size: u64) -> Option<Bits> {
    let BitField { width, first } = member.bits?;
    let (width, first) = (u64::from(width), u64::from(first));
    let is_signed = matches!(Number::of(member.ty.scalar()?), Number::Signed(_));
    let number = if is_signed { Number::Signed(unit_size) } else { Number::Unsigned(unit_size) };
    let name = if member.name.is_empty() { String::new() } else { name.into() };
    (width > 0 && first + width <= 8 * unit_size).then_some(Bits { name, number, first, width })
}
