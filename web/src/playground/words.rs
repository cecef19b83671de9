//! What a view says in words, as plain text with tabs between the columns of its tables.

use yew::Html;
use yew::virtual_dom::VTag;

/// Leaves out controls, pictures and components. It reads virtual nodes, so a long list need not be drawn.
pub fn words(view: &Html) -> String {
    let mut text = String::new();
    append(&mut text, view, false);
    text
}

fn append(text: &mut String, node: &Html, is_code: bool) {
    match node {
        Html::VText(piece) => text.push_str(&piece.text),
        Html::VList(list) => list.iter().for_each(|child| append(text, child, is_code)),
        Html::VTag(tag) if !is_silent(tag) => {
            let end = match tag.tag() {
                "td" | "th" => Some('\t'),
                "div" | "p" | "pre" | "tr" | "h2" | "h3" => Some('\n'),
                _ => None,
            };
            let start = text.len();
            if !is_code && text.ends_with(|last: char| !last.is_whitespace()) {
                text.push(if end == Some('\n') { '\n' } else { ' ' });
            }
            tag.children().iter().for_each(|child| append(text, child, is_code || tag.tag() == "pre"));
            if text[start..].starts_with("  ") && !is_code {
                text.remove(start);
            }
            if end == Some('\n') {
                text.truncate(text.trim_end().len());
            }
            text.extend(end.filter(|_| !text.is_empty()));
        }
        _ => {}
    }
}

fn is_silent(tag: &VTag) -> bool {
    let mut attributes = tag.attributes.iter();
    matches!(tag.tag(), "button" | "select")
        || attributes.any(|attribute| matches!(attribute, ("aria-hidden", _) | ("class", "toolbar")))
}
