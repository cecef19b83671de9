//! The spelling of names, strings, types and scalars.

use std::fmt::Write;

use dxlens_base::limits::{self, MAX_LISTING_BYTES, MAX_MESSAGE_BYTES};

use crate::text::floats;
use crate::text::keywords::is_name_byte;
use crate::*;

/// Past the limit, all that can be long is left out.
#[inline]
pub fn is_full(out: &str) -> bool {
    out.len() > MAX_LISTING_BYTES
}

#[inline]
pub fn integer(out: &mut String, value: impl itoa::Integer) {
    out.push_str(itoa::Buffer::new().format(value));
}

/// At least `digits` upper-case hexadecimal digits.
fn hex(out: &mut String, value: u64, digits: usize) {
    let needed = (64 - value.leading_zeros() as usize).div_ceil(4);
    for digit in (0..digits.max(needed)).rev() {
        out.push(char::from(b"0123456789ABCDEF"[(value >> (digit * 4)) as usize & 15]));
    }
}

fn escaped(out: &mut String, bytes: &[u8], is_plain: fn(usize, u8) -> bool) {
    for (index, &byte) in bytes.iter().enumerate() {
        if is_plain(index, byte) {
            out.push(char::from(byte));
        } else {
            out.push('\\');
            hex(out, byte.into(), 2);
        }
    }
}

pub fn quoted(out: &mut String, bytes: &[u8]) {
    if is_full(out) {
        return;
    }
    out.push('"');
    let is_plain = |_, byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\';
    match std::str::from_utf8(bytes) {
        Ok(text) if bytes.iter().fold(true, |all, &byte| all & is_plain(0, byte)) => out.push_str(text),
        _ => escaped(out, bytes, is_plain),
    }
    out.push('"');
}

/// The name of a value, type or comdat, less its sigil.
pub fn name(out: &mut String, module: &Module, name: StrId) {
    let bytes = if is_full(out) { &[] } else { module.bytes(name) };
    if bytes.first().is_some_and(|first| !first.is_ascii_digit())
        && bytes.iter().all(|&byte| byte != b'$' && is_name_byte(byte))
    {
        out.push_str(&module[name]);
    } else {
        quoted(out, bytes);
    }
}

/// `!name`
pub fn metadata_name(out: &mut String, module: &Module, name: StrId) {
    if is_full(out) {
        return;
    }
    out.push('!');
    let (bytes, is_plain) =
        (module.bytes(name), |index, byte| is_name_byte(byte) && (index > 0 || !byte.is_ascii_digit()));
    if bytes.first().is_some_and(|&first| is_plain(0, first)) && bytes.iter().all(|&byte| is_name_byte(byte)) {
        out.push_str(&module[name]);
    } else {
        escaped(out, bytes, is_plain);
    }
}

/// Prints the items with commas between them.
pub fn separated<T>(out: &mut String, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut String, T)) {
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            if is_full(out) {
                return;
            }
            out.push_str(", ");
        }
        print(out, item);
    }
}

/// A type for a message: as in the listing, but clipped, and with other numbers for unnamed structs.
pub fn type_name(module: &Module, ty: TypeId) -> String {
    let mut text = String::new();
    TypeSpeller { module, number: &|ty| ty.index() as u32, room: MAX_MESSAGE_BYTES }.ty(&mut text, ty);
    limits::clip(&mut text);
    text
}

pub struct TypeSpeller<'a> {
    pub module: &'a Module,
    /// Numbers a struct without a name.
    pub number: &'a dyn Fn(TypeId) -> u32,
    /// The length of text past which types are left out.
    pub room: usize,
}

impl TypeSpeller<'_> {
    pub fn ty(&self, out: &mut String, ty: TypeId) {
        match &self.module[ty] {
            _ if out.len() > self.room => {}
            Type::Void => out.push_str("void"),
            Type::Label => out.push_str("label"),
            Type::Metadata => out.push_str("metadata"),
            Type::Token => out.push_str("token"),
            Type::Half => out.push_str("half"),
            Type::Float => out.push_str("float"),
            Type::Double => out.push_str("double"),
            Type::Foreign(foreign) => out.push_str(foreign.keyword()),
            Type::Int(bits) => {
                out.push('i');
                integer(out, *bits);
            }
            Type::Ptr { space, pointee } => {
                match pointee {
                    Some(pointee) => self.ty(out, *pointee),
                    None => out.push_str("ptr"),
                }
                address_space(out, *space);
                out.extend(pointee.map(|_| '*'));
            }
            Type::Array { len, element } => self.sequence(out, ['[', ']'], *len, *element),
            Type::Vector { len, element } => self.sequence(out, ['<', '>'], (*len).into(), *element),
            Type::Struct(StructType { name: Some(own), .. }) => {
                out.push('%');
                if own.is_empty() { integer(out, (self.number)(ty)) } else { name(out, self.module, *own) }
            }
            Type::Struct(literal) => self.struct_body(out, literal),
            Type::Function(function) => {
                self.ty(out, function.result);
                out.push_str(" (");
                self.list(out, &function.parameters);
                ellipsis(out, function);
                out.push(')');
            }
            Type::Target(target) => self.target(out, target),
        }
    }

    fn list(&self, out: &mut String, types: &[TypeId]) {
        let fitting = &types[..types.len().min(self.room.saturating_sub(out.len()))];
        separated(out, fitting, |out, &ty| self.ty(out, ty));
    }

    fn sequence(&self, out: &mut String, [open, close]: [char; 2], len: u64, element: TypeId) {
        out.push(open);
        integer(out, len);
        out.push_str(" x ");
        self.ty(out, element);
        out.push(close);
    }

    pub fn struct_body(&self, out: &mut String, ty: &StructType) {
        if ty.opaque {
            return out.push_str("opaque");
        }
        let padding = if ty.fields.is_empty() { "" } else { " " };
        out.extend([if ty.packed { "<{" } else { "{" }, padding]);
        self.list(out, &ty.fields);
        out.extend([padding, if ty.packed { "}>" } else { "}" }]);
    }

    fn target(&self, out: &mut String, target: &TargetType) {
        out.push_str("target(");
        quoted(out, self.module.bytes(target.name));
        for &ty in &target.types {
            out.push_str(", ");
            self.ty(out, ty);
        }
        for &int in &target.ints {
            out.push_str(", ");
            integer(out, int);
        }
        out.push(')');
    }
}

/// The end of a variadic function's parameters.
pub fn ellipsis(out: &mut String, function: &FunctionType) {
    if function.variadic {
        out.push_str(if function.parameters.is_empty() { "..." } else { ", ..." });
    }
}

/// ` addrspace(n)`, unless it is 0.
pub fn address_space(out: &mut String, space: u32) {
    if space != 0 {
        out.push_str(" addrspace(");
        integer(out, space);
        out.push(')');
    }
}

/// A constant number, less its type.
pub fn scalar_text(module: &Module, value: Value) -> String {
    let mut text = String::new();
    if let Value::Const(id) = value {
        scalar(&mut text, module, &module[id]);
    }
    text
}

pub fn scalar(out: &mut String, module: &Module, constant: &Constant) {
    let words = match &constant.kind {
        ConstKind::Int(bits) | ConstKind::Float(bits) => std::slice::from_ref(bits),
        ConstKind::Wide(words) => words,
        _ => return,
    };
    match module[constant.ty] {
        Type::Int(1) => out.push_str(if words[0] == 0 { "false" } else { "true" }),
        Type::Int(bits @ ..=64) => integer(out, sign_extend(words[0], bits)),
        Type::Int(bits) => wide_integer(out, words, bits),
        Type::Half => {
            out.push_str("0xH");
            hex(out, words[0], 4);
        }
        Type::Float => double(out, floats::widen(words[0] as u32)),
        Type::Foreign(foreign) => {
            let (prefix, pieces) = floats::foreign_spelling(foreign);
            out.push_str(prefix);
            pieces.iter().for_each(|&(word, digits)| hex(out, words.get(word).copied().unwrap_or(0), digits));
        }
        _ => double(out, words[0]),
    }
}

/// Seven significant digits if they give the number back, and its bits if not.
fn double(out: &mut String, bits: u64) {
    let (value, start) = (f64::from_bits(bits), out.len());
    if value.abs() < 1e7 && value.trunc() == value {
        // Whole numbers are common, and need no search for their digits.
        let mut buffer = itoa::Buffer::new();
        let (first, rest) = buffer.format(value.abs() as u32).split_at(1);
        out.extend([if value.is_sign_negative() { "-" } else { "" }, first, ".", rest, &"000000e+0"[rest.len()..]]);
        return integer(out, rest.len());
    }
    if value.is_finite() {
        let _ = write!(out, "{value:.6e}");
        if out[start..].parse() == Ok(value) {
            let exponent_at = out.rfind('e').unwrap_or(start) + 1;
            let exponent: i32 = out[exponent_at..].parse().unwrap_or(0);
            out.truncate(exponent_at);
            let _ = write!(out, "{exponent:+03}");
            return;
        }
        out.truncate(start);
    }
    out.push_str("0x");
    hex(out, bits, 1);
}

fn wide_integer(out: &mut String, words: &[u64], bits: u32) {
    let mut words = words.to_vec();
    let top = words.len() - 1;
    words[top] = sign_extend(words[top], (bits - 1) % 64 + 1) as u64;
    if (words[top] as i64) < 0 {
        out.push('-');
        floats::negate_words(&mut words);
    }
    let mut digits = Vec::new();
    while digits.is_empty() || words.iter().any(|&word| word != 0) {
        let mut remainder = 0u128;
        for word in words.iter_mut().rev() {
            remainder = remainder << 64 | u128::from(*word);
            (*word, remainder) = ((remainder / 10) as u64, remainder % 10);
        }
        digits.push(char::from(b'0' + remainder as u8));
    }
    out.extend(digits.into_iter().rev());
}
