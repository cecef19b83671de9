//! Writes host structs in Rust.

use super::{
    plan::{Bits, Field, HostType, Number, Plan, Record},
    push_line,
};

const PADDED_ARRAY: &str = "
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Padded<T, const PADDING: usize> {
    pub value: T,
    pub padding: [u8; PADDING],
}

/// An array of `HEAD + 1` in a cbuffer. The last element has no padding, since the next member may share its row.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PaddedArray<T, const HEAD: usize, const PADDING: usize> {
    pub head: [Padded<T, PADDING>; HEAD],
    pub last: T,
}

impl<T: Copy, const HEAD: usize, const PADDING: usize> PaddedArray<T, HEAD, PADDING> {
    pub const fn filled(value: T) -> Self {
        Self { head: [Padded { value, padding: [0; PADDING] }; HEAD], last: value }
    }
}

impl<T, const HEAD: usize, const PADDING: usize> core::ops::Index<usize> for PaddedArray<T, HEAD, PADDING> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        if index == HEAD { &self.last } else { &self.head[index].value }
    }
}

impl<T, const HEAD: usize, const PADDING: usize> core::ops::IndexMut<usize> for PaddedArray<T, HEAD, PADDING> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        if index == HEAD { &mut self.last } else { &mut self.head[index].value }
    }
}
";

pub(super) fn write(plan: &Plan) -> String {
    let mut writer = Writer { plan, has_padded_array: false };
    let mut body = String::new();
    plan.records.iter().for_each(|record| writer.record(record, &mut body));
    let helper = if writer.has_padded_array { PADDED_ARRAY } else { "" };
    format!("{helper}{body}").trim_start().into()
}

fn number(number: Number) -> String {
    let letter = match number {
        Number::Signed(_) => 'i',
        Number::Unsigned(_) => 'u',
        Number::Float | Number::Double => 'f',
    };
    format!("{letter}{}", 8 * number.size())
}

struct Writer<'a> {
    plan: &'a Plan,
    has_padded_array: bool,
}

impl Writer<'_> {
    /// The type, and its value with all bytes zero.
    fn spell(&mut self, ty: &HostType) -> (String, String) {
        let repeated = |(ty, zero), count: &u64| (format!("[{ty}; {count}]"), format!("[{zero}; {count}]"));
        match ty {
            HostType::Number(each @ (Number::Float | Number::Double)) => (number(*each), "0.0".into()),
            HostType::Number(each) => (number(*each), "0".into()),
            HostType::Vector(each, count) => repeated(self.spell(&HostType::Number(*each)), count),
            HostType::Array { element, count, padding: 0 } => repeated(self.spell(element), count),
            HostType::Array { element, count, padding } => {
                self.has_padded_array = true;
                let (ty, zero) = self.spell(element);
                (format!("PaddedArray<{ty}, {}, {padding}>", count - 1), format!("PaddedArray::filled({zero})"))
            }
            HostType::Record(index) => {
                let name = &self.plan.records[*index].name;
                (name.clone(), format!("{name}::ZERO"))
            }
        }
    }

    fn record(&mut self, record: &Record, out: &mut String) {
        let Record { name, size, fields, .. } = record;
        let spelled: Vec<(String, String)> = fields.iter().map(|field| self.spell(&field.ty)).collect();
        out.push('\n');
        record.remarks.iter().for_each(|remark| push_line!(out, "// {remark}"));
        let packing = if record.is_packed { format!(", packed({})", record.alignment) } else { String::new() };
        push_line!(out, "#[repr(C{packing})]\n#[derive(Clone, Copy, Debug)]");
        push_line!(out, "#[allow(non_camel_case_types, non_snake_case)]\npub struct {name} {{");
        for (field, (ty, _)) in fields.iter().zip(&spelled) {
            let comment = field.hlsl.as_ref().map(|hlsl| format!(" // {hlsl}")).unwrap_or_default();
            push_line!(out, "    pub {}: {ty},{comment}", field.name);
        }
        let has_bits = fields.iter().any(|field| !field.bits.is_empty());
        let lints = if has_bits { ", non_snake_case, clippy::identity_op, clippy::unnecessary_cast" } else { "" };
        push_line!(out, "}}\n\n#[allow(dead_code{lints})]\nimpl {name} {{");
        push_line!(out, "    pub const ZERO: Self = Self {{");
        fields.iter().zip(&spelled).for_each(|(field, (_, zero))| push_line!(out, "        {}: {zero},", field.name));
        push_line!(out, "    }};");
        for field in fields {
            field.bits.iter().filter(|bits| !bits.name.is_empty()).for_each(|bits| accessors(field, bits, out));
        }
        push_line!(out, "}}\n\nconst _: () = {{");
        for Field { name: field, offset, .. } in fields.iter().filter(|field| field.hlsl.is_some()) {
            push_line!(out, "    assert!(core::mem::offset_of!({name}, {field}) == {offset});");
        }
        push_line!(out, "    assert!(core::mem::size_of::<{name}>() == {size});\n}};");
    }
}

/// Both have a prefix, so that no bit-field's getter can have the name of another's setter.
fn accessors(field: &Field, bits: &Bits, out: &mut String) {
    let (name, unit, ty) = (bits.name.trim_start_matches("r#"), &field.name, number(bits.number));
    let (unit_bits, first, mask) = (8 * field.size, bits.first, bits.mask());
    let (left, right) = (unit_bits - first - bits.width, unit_bits - bits.width);
    push_line!(
        out,
        "\n    pub fn get_{name}(&self) -> {ty} {{\n        ((self.{unit} << {left}) as {ty}) >> {right}\n    }}"
    );
    push_line!(out, "\n    pub fn set_{name}(&mut self, value: {ty}) {{");
    push_line!(
        out,
        "        self.{unit} = (self.{unit} & !{mask:#x}) | (((value as u{unit_bits}) << {first}) & {mask:#x});"
    );
    push_line!(out, "    }}");
}
