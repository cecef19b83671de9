//! Types, values and attributes where they are used.

use dxlens_base::limits::MAX_LISTING_BYTES;

use super::spelling::{self, TypeSpeller, integer, is_full, quoted, separated};
use super::*;
use crate::text::keywords::{ASM_OPTIONS, CONVENTIONS};

impl Writer<'_> {
    pub(super) fn speller<T>(&self, spell: impl FnOnce(&TypeSpeller) -> T) -> T {
        spell(&TypeSpeller {
            module: self.module,
            number: &|ty| self.numbers.struct_numbers[ty],
            room: MAX_LISTING_BYTES,
        })
    }

    #[inline]
    pub(super) fn ty(&mut self, out: &mut String, ty: TypeId) {
        if !self.cache.print(out, self.cache.types[ty]) {
            self.new_type(out, ty);
        }
    }

    fn new_type(&mut self, out: &mut String, ty: TypeId) {
        let start = out.len();
        self.speller(|speller| speller.ty(out, ty));
        self.cache.types[ty] = self.cache.keep(&out[start..]);
    }

    #[inline]
    pub(super) fn typed_value(&mut self, out: &mut String, value: Value) {
        self.ty(out, self.module.type_of(self.body, value));
        out.push(' ');
        self.value(out, value);
    }

    /// Typed values with commas between them. A literal index has no type.
    pub(super) fn typed_values(&mut self, out: &mut String, values: &[Value]) {
        separated(out, values, |out, &value| match value {
            Value::Index(index) => integer(out, index),
            _ => self.typed_value(out, value),
        });
    }

    #[inline]
    pub(super) fn value(&mut self, out: &mut String, value: Value) {
        match value {
            Value::Inst(id) => self.named(out, '%', self.body[id].name, self.cache.locals.instructions[id]),
            Value::Const(id) if self.cache.print(out, self.cache.constants[id]) => {}
            _ => self.uncommon_value(out, value),
        }
    }

    fn uncommon_value(&mut self, out: &mut String, value: Value) {
        let (module, numbers, start) = (self.module, self.numbers, out.len());
        match value {
            Value::Function(id) if self.cache.print(out, self.cache.functions[id]) => {}
            Value::Function(id) => {
                self.named(out, '@', module[id].symbol.name, numbers.function_numbers[id]);
                self.cache.functions[id] = self.cache.keep(&out[start..]);
            }
            Value::Const(id) => {
                self.constant(out, id);
                self.cache.constants[id] = self.cache.keep(&out[start..]);
            }
            Value::Global(id) => self.named(out, '@', module[id].symbol.name, numbers.global_numbers[id]),
            Value::Alias(id) => self.named(out, '@', module[id].symbol.name, numbers.alias_numbers[id]),
            Value::Block(id) => self.named(out, '%', self.body[id].name, self.cache.locals.blocks[id]),
            Value::Arg(index) => {
                self.named(
                    out,
                    '%',
                    self.body.arguments[index as usize].name,
                    self.cache.locals.arguments[index as usize],
                );
            }
            Value::Metadata(id) => match numbers.merged.operand(self.body[id]) {
                Metadata::Null => out.push_str("!{}"),
                metadata => self.metadata(out, metadata),
            },
            Value::Index(index) => integer(out, index),
            Value::Inst(_) => self.value(out, value),
        }
    }

    #[inline]
    fn named(&self, out: &mut String, sigil: char, name: StrId, number: u32) {
        out.push(sigil);
        if name.is_empty() { integer(out, number) } else { spelling::name(out, self.module, name) }
    }

    fn constant(&mut self, out: &mut String, id: ConstId) {
        let constant @ Constant { ty, kind } = &self.module[id];
        match kind {
            _ if is_full(out) => {}
            ConstKind::Int(_) | ConstKind::Float(_) | ConstKind::Wide(_) => {
                spelling::scalar(out, self.module, constant)
            }
            ConstKind::Null if self.module[*ty].is_pointer() => out.push_str("null"),
            ConstKind::Null if *ty == TypeId::TOKEN => out.push_str("none"),
            ConstKind::Null => out.push_str("zeroinitializer"),
            ConstKind::Poison if self.modern => out.push_str("poison"),
            ConstKind::Undef | ConstKind::Poison => out.push_str("undef"),
            ConstKind::Aggregate(elements) => self.aggregate(out, id, elements),
            ConstKind::Expr { op, flags, operands } => {
                self.operation(out, *op, *flags);
                out.push_str(" (");
                self.plain_operands(out, *op, *ty, operands);
                out.push(')');
            }
            ConstKind::BlockAddress(function, block) => self.block_address(out, *function, *block),
            ConstKind::InlineAsm { text, constraints, options } => {
                out.push_str("asm ");
                (0..)
                    .zip(ASM_OPTIONS)
                    .filter(|(bit, _)| options >> bit & 1 == 1)
                    .for_each(|(_, word)| out.extend([word, " "]));
                separated(out, [text, constraints], |out, &string| quoted(out, self.module.bytes(string)));
            }
        }
    }

    fn block_address(&mut self, out: &mut String, function: FunctionId, block: BlockId) {
        out.push_str("blockaddress(");
        self.value(out, Value::Function(function));
        out.push_str(", ");
        let body = &self.module[function].body;
        let numbers = self.cache.addressed_blocks[function].get_or_insert_with(|| {
            let mut locals = LocalNumbers::default();
            locals.count(body);
            locals.blocks
        });
        let number = numbers[block];
        self.named(out, '%', body.blocks.get(block).map_or(StrId::EMPTY, |block| block.name), number);
        out.push(')');
    }

    fn aggregate(&mut self, out: &mut String, id: ConstId, elements: &[Value]) {
        if let Some(bytes) = self.module.string_constant(Value::Const(id)) {
            out.push('c');
            return quoted(out, &bytes);
        }
        let is_number = |element| self.module.int(element).is_some() || self.module.float(element).is_some();
        let is_splat = self.modern && self.module.splat_value(Value::Const(id)).is_some_and(is_number);
        let (open, elements, close) = match &self.module[self.module[id].ty] {
            Type::Vector { .. } if is_splat => ("splat (", &elements[..1], ")"),
            Type::Vector { .. } => ("<", elements, ">"),
            Type::Struct(ty) if ty.packed => ("<{ ", elements, " }>"),
            Type::Struct(_) => ("{ ", elements, " }"),
            _ => ("[", elements, "]"),
        };
        out.push_str(open);
        self.typed_values(out, elements);
        out.push_str(close);
    }

    /// Each attribute with a space before it.
    #[inline]
    pub(super) fn attributes(&mut self, out: &mut String, set: &[Attribute]) {
        if !is_full(out) {
            set.iter().for_each(|&attribute| self.attribute(out, attribute, false));
        }
    }

    pub(super) fn attribute(&mut self, out: &mut String, attribute: Attribute, in_group: bool) {
        out.extend([" ", attribute.keyword().unwrap_or_default()]);
        match attribute {
            Attribute::Keyword(_) => {}
            Attribute::Int(keyword, number) => {
                let (open, close) = match keyword {
                    "align" | "alignstack" if in_group => ("=", ""),
                    "align" => (" ", ""),
                    _ => ("(", ")"),
                };
                out.extend([open, itoa::Buffer::new().format(number), close]);
            }
            Attribute::Type(_, ty) => {
                out.push('(');
                self.ty(out, ty);
                out.push(')');
            }
            Attribute::Detail(_, text) => out.extend(["(", &self.module[text], ")"]),
            Attribute::String(key, value) => {
                quoted(out, self.module.bytes(key));
                if !value.is_empty() {
                    out.push('=');
                    quoted(out, self.module.bytes(value));
                }
            }
        }
    }

    /// ` #0`, if there are attributes for the function as a whole.
    pub(super) fn attribute_group(&self, out: &mut String, attributes: AttributesId) {
        if let Some(number) = self.numbers.group_numbers[attributes] {
            out.push_str(" #");
            integer(out, number);
        }
    }
}

/// A calling convention with a space before it, unless it is C's.
pub fn convention(out: &mut String, number: u16) {
    if number != 0 {
        match CONVENTIONS.iter().find(|entry| entry.1 == number) {
            Some((name, _)) => out.extend([" ", name]),
            None => out.extend([" cc", itoa::Buffer::new().format(number)]),
        }
    }
}

/// `, align n`, if there is an alignment.
pub fn alignment(out: &mut String, separator: &str, align: Align) {
    if let Some(bytes) = align.bytes() {
        out.extend([separator, "align ", itoa::Buffer::new().format(bytes)]);
    }
}
