//! Finds where each top-level item starts, without reading it.

use super::cursor::Cursor;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ItemKind {
    /// Also whatever comes before the first item.
    Setting,
    Type,
    Comdat,
    Attributes,
    Symbol,
    Metadata,
}

pub struct Item {
    pub kind: ItemKind,
    pub start: usize,
    /// Where the next item starts.
    pub end: usize,
}

#[derive(Default)]
pub struct Outline {
    pub items: Vec<Item>,
    pub has_typed_pointers: bool,
    /// Whether the triple has the form of LLVM's DirectX target, which DXC never writes.
    pub names_shader_model: bool,
}

pub fn outline(text: &str) -> Outline {
    let mut outline = Outline { items: Vec::with_capacity(40), ..Outline::default() };
    let mut current = Item { kind: ItemKind::Setting, start: 0, end: text.len() };
    let (mut cursor, mut braces) = (Cursor::new(text), 0u32);
    cursor.advance(0);
    let first_token = cursor.position();
    while !cursor.at_end() {
        let (start, first) = (cursor.position(), cursor.peek());
        if braces > 0
            && let Some(len) = plain_indented_line(text.as_bytes(), start)
        {
            cursor.advance(len);
            continue;
        }
        let token = cursor.take(cursor.token_len());
        let kind = match first {
            b'%' if cursor.peek() == b'=' && cursor.after_token().at_word("type") => ItemKind::Type,
            b'@' if cursor.peek() == b'=' => ItemKind::Symbol,
            b'$' if cursor.peek() == b'=' => ItemKind::Comdat,
            b'!' if cursor.peek() == b'=' => ItemKind::Metadata,
            b'a'..=b'z' if cursor.peek() != b':' => match token {
                "define" | "declare" => ItemKind::Symbol,
                "attributes" => ItemKind::Attributes,
                "target" if cursor.peek() != b'(' => {
                    let value = cursor.after_token().after_token();
                    let value = &text[value.position()..][..value.token_len()];
                    outline.names_shader_model |= cursor.at_word("triple") && value.contains("shadermodel");
                    ItemKind::Setting
                }
                "source_filename" | "module" | "deplibs" | "uselistorder_bb" => ItemKind::Setting,
                "uselistorder" if text[..start].ends_with('\n') => ItemKind::Setting,
                _ => continue,
            },
            _ => {
                braces = (braces + u32::from(first == b'{')).saturating_sub(u32::from(first == b'}'));
                outline.has_typed_pointers |= first == b'*';
                continue;
            }
        };
        // The comments that open a listing are long, and need not be skipped again.
        outline.items.extend((start > first_token).then_some(Item { end: start, ..current }));
        if kind == ItemKind::Metadata && is_one_node(cursor.rest(), outline.has_typed_pointers) {
            cursor.skip_line();
        }
        (current, braces) = (Item { kind, start, end: text.len() }, 0);
    }
    outline.items.push(current);
    outline
}

/// The length of the line that `start` opens, if it is of the kind that fills a function: indented, and closing no brace.
fn plain_indented_line(text: &[u8], start: usize) -> Option<usize> {
    let indent = text[..start].iter().rev().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
    let rest = &text[start..];
    if indent == 0 || !text[..start - indent].ends_with(b"\n") {
        return None;
    }
    memchr::memchr3(b'\n', b'\r', b'}', rest).filter(|&at| rest[at] != b'}')
}

/// Whether the line from `=` on surely starts no other item. A `*` that matters has to be found token by token.
fn is_one_node(rest: &[u8], has_typed_pointers: bool) -> bool {
    let other = if has_typed_pointers { b'=' } else { b'*' };
    let rest = &rest[1..];
    memchr::memchr3(b'\n', b'=', other, rest)
        .is_some_and(|at| rest[at] == b'\n' && matches!(rest[..at], [.., b'}'] | [b' ', b'!', b'D', .., b')']))
}
