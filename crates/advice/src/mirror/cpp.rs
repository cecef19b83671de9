//! Writes host structs in C++11.

use super::{
    plan::{Field, HostType, Number, Plan, Record},
    push_line,
};
use rustc_hash::FxHashSet;

const PADDED_ARRAY: &str = "
#ifndef DXLENS_PADDED_ARRAY
#define DXLENS_PADDED_ARRAY
// An array in a cbuffer. The last element has no padding, since the next member may share its row.
template <typename T, std::size_t Count, std::size_t Padding>
struct PaddedArray {
    struct { T value; std::uint8_t padding[Padding]; } head[Count - 1];
    T last;

    T& operator[](std::size_t index) { return index < Count - 1 ? head[index].value : last; }
    const T& operator[](std::size_t index) const { return index < Count - 1 ? head[index].value : last; }
};
#endif
";

pub(super) fn write(plan: &Plan) -> String {
    let fields = plan.records.iter().flat_map(|record| &record.fields);
    let names = fields.flat_map(|field| field.bits.iter().map(|bits| &bits.name).chain([&field.name]));
    let mut writer = Writer { plan, field_names: names.map(String::as_str).collect(), has_padded_array: false };
    let mut body = String::new();
    plan.records.iter().for_each(|record| writer.record(record, &mut body));
    let helper = if writer.has_padded_array { PADDED_ARRAY } else { "" };
    format!("#include <cstddef>\n#include <cstdint>\n{helper}{body}")
}

fn number(number: Number) -> String {
    match number {
        Number::Signed(size) => format!("std::int{}_t", 8 * size),
        Number::Unsigned(size) => format!("std::uint{}_t", 8 * size),
        Number::Float => "float".into(),
        Number::Double => "double".into(),
    }
}

struct Writer<'a> {
    plan: &'a Plan,
    /// A field hides a type of its name, unless the type is written after `struct`.
    field_names: FxHashSet<&'a str>,
    has_padded_array: bool,
}

impl Writer<'_> {
    /// What goes before a field's name, and what after.
    fn spell(&mut self, ty: &HostType) -> (String, String) {
        match ty {
            HostType::Number(each) => (number(*each), String::new()),
            HostType::Vector(each, count) => (number(*each), format!("[{count}]")),
            HostType::Array { element, count, padding } => {
                let (base, bounds) = self.spell(element);
                self.has_padded_array |= *padding > 0;
                match padding {
                    0 => (base, format!("[{count}]{bounds}")),
                    _ => (format!("PaddedArray<{base}{bounds}, {count}, {padding}>"), String::new()),
                }
            }
            HostType::Record(index) => {
                let name = &self.plan.records[*index].name;
                (
                    if self.field_names.contains(&**name) { format!("struct {name}") } else { name.clone() },
                    String::new(),
                )
            }
        }
    }

    fn record(&mut self, record: &Record, out: &mut String) {
        let Record { name, size, .. } = record;
        out.push('\n');
        record.remarks.iter().for_each(|remark| push_line!(out, "// {remark}"));
        if record.is_packed {
            push_line!(out, "#pragma pack(push, {})", record.alignment);
        }
        push_line!(out, "struct {name} {{");
        record.fields.iter().for_each(|field| self.field(field, out));
        push_line!(out, "}};");
        if record.is_packed {
            push_line!(out, "#pragma pack(pop)");
        }
        for field in record.fields.iter().filter(|field| field.hlsl.is_some() && field.bits.is_empty()) {
            let Field { name: field, offset, .. } = field;
            push_line!(out, "static_assert(offsetof({name}, {field}) == {offset}, \"{name}::{field} is misplaced\");");
        }
        if *size > 0 {
            push_line!(out, "static_assert(sizeof({name}) == {size}, \"{name} has the wrong size\");");
        }
    }

    fn field(&mut self, field: &Field, out: &mut String) {
        let (base, bounds) = self.spell(&field.ty);
        if field.bits.is_empty() {
            let comment = field.hlsl.as_ref().map(|hlsl| format!(" // {hlsl}")).unwrap_or_default();
            return push_line!(out, "    {base} {}{bounds};{comment}", field.name);
        }
        // Every bit of the unit is spoken for, so that no compiler puts the next field into it.
        let skip = |bits: u64, out: &mut String| {
            if bits > 0 {
                push_line!(out, "    {base} : {bits};");
            }
        };
        let mut used = 0;
        for bits in &field.bits {
            skip(bits.first.saturating_sub(used), out);
            push_line!(out, "    {} {} : {};", number(bits.number), bits.name, bits.width);
            used = bits.first + bits.width;
        }
        skip(8 * field.size - used, out);
    }
}
