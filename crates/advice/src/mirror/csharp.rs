//! Writes host structs in C# 7, with explicit offsets.

use super::{
    names::Scope,
    plan::{Bits, Field, HostType, Number, Plan, Record},
    push_line,
};
use rustc_hash::FxHashMap;

pub(super) fn write(plan: &Plan) -> String {
    let mut writer = Writer { plan, names: plan.type_names.clone(), helpers: FxHashMap::default(), out: String::new() };
    plan.records.iter().for_each(|record| writer.record(record));
    let has_arrays = writer.helpers.keys().any(|ty| !is_short_vector(ty));
    let remark = if has_arrays { "// Arrays need AllowUnsafeBlocks.\n" } else { "" };
    format!("{remark}using System.Runtime.InteropServices;\n{}", writer.out)
}

fn number(number: Number) -> &'static str {
    match number {
        Number::Signed(size) => ["sbyte", "short", "int", "long"][size.ilog2() as usize],
        Number::Unsigned(size) => ["byte", "ushort", "uint", "ulong"][size.ilog2() as usize],
        Number::Float => "float",
        Number::Double => "double",
    }
}

fn is_short_vector(ty: &HostType) -> bool {
    matches!(ty, HostType::Vector(_, ..=4))
}

fn open_struct(out: &mut String, modifier: &str, name: &str, size: u64) {
    push_line!(out, "[StructLayout(LayoutKind.Explicit, Size = {size}, Pack = 1)]\npublic {modifier}struct {name}\n{{");
}

struct Writer<'a> {
    plan: &'a Plan,
    names: Scope,
    /// The structs written so far that stand for vectors and arrays.
    helpers: FxHashMap<&'a HostType, String>,
    out: String,
}

impl<'a> Writer<'a> {
    /// The name of `ty`, whose struct is written first if it needs one.
    fn spell(&mut self, ty: &'a HostType) -> String {
        if let Some(name) = self.helpers.get(ty) {
            return name.clone();
        }
        let (element, count, stride) = match ty {
            HostType::Number(each) => return number(*each).into(),
            HostType::Record(index) => return self.plan.records[*index].name.clone(),
            HostType::Vector(Number::Float, count @ 2..=4) => return format!("System.Numerics.Vector{count}"),
            HostType::Vector(each, count) => (number(*each).into(), *count, each.size()),
            HostType::Array { element, count, padding } => {
                (self.spell(element), *count, self.plan.measure(element).0 + padding)
            }
        };
        let stem = element.rsplit(['.', '@']).next().unwrap_or_default();
        let kind = if is_short_vector(ty) { "" } else { "Array" };
        let name = self.names.claim(&format!("{}{}{kind}{count}", stem[..1].to_ascii_uppercase(), &stem[1..]));
        let (size, out) = (self.plan.measure(ty).0, &mut self.out);
        out.push('\n');
        if is_short_vector(ty) {
            open_struct(out, "", &name, size);
            for (index, letter) in (0..count).zip("XYZW".chars()) {
                push_line!(out, "    [FieldOffset({})] public {element} {letter};", index * stride);
            }
        } else {
            open_struct(out, "unsafe ", &name, size);
            push_line!(
                out,
                "    public const int Length = {count};\n    [FieldOffset(0)] private fixed byte bytes[{size}];\n"
            );
            push_line!(out, "    public ref {element} this[int index]\n    {{\n        get\n        {{");
            push_line!(out, "            if ((uint)index >= Length) throw new System.IndexOutOfRangeException();");
            push_line!(
                out,
                "            fixed (byte* start = bytes) return ref *({element}*)(start + index * {stride});"
            );
            push_line!(out, "        }}\n    }}");
        }
        push_line!(out, "}}");
        self.helpers.insert(ty, name.clone());
        name
    }

    fn record(&mut self, record: &'a Record) {
        let members = || record.fields.iter().filter(|field| field.hlsl.is_some());
        let types: Vec<String> = members().map(|field| self.spell(&field.ty)).collect();
        let out = &mut self.out;
        out.push('\n');
        record.remarks.iter().for_each(|remark| push_line!(out, "// {remark}"));
        open_struct(out, "", &record.name, record.size);
        for (field, ty) in members().zip(types) {
            let hlsl = field.hlsl.as_deref().unwrap_or_default();
            push_line!(out, "    [FieldOffset({})] public {ty} {}; // {hlsl}", field.offset, field.name);
            field.bits.iter().filter(|bits| !bits.name.is_empty()).for_each(|bits| property(field, bits, out));
        }
        push_line!(out, "}}");
    }
}

fn property(field: &Field, bits: &Bits, out: &mut String) {
    let (unit, unit_type, ty) = (&field.name, number(Number::Unsigned(field.size)), number(bits.number));
    let wide = if let Number::Signed(_) = bits.number { "long" } else { "ulong" };
    let (first, mask, left, right) = (bits.first, bits.mask(), 64 - bits.first - bits.width, 64 - bits.width);
    push_line!(out, "    public {ty} {}\n    {{", bits.name);
    push_line!(out, "        get {{ return unchecked(({ty})((({wide}){unit} << {left}) >> {right})); }}");
    let merged = format!("({unit} & ~{mask:#x}UL) | (((ulong)value << {first}) & {mask:#x}UL)");
    push_line!(out, "        set {{ {unit} = unchecked(({unit_type})({merged})); }}\n    }}");
}
