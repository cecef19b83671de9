//! Turns an order of members into edits that move their statements, each with its comments.

use dxlens_base::{Edit, SourceMap, Span};
use dxlens_reflect::Member;
use std::ops::Range;

/// Edits that put group `order[i]` where group `i` stands, if that is safe.
pub(super) fn permute(groups: &[&[Member]], order: &[usize], sources: &SourceMap) -> Option<Vec<Edit>> {
    let file = sources.file_of(groups.first()?[0].declaration)?;
    let text = file.text.as_str();
    let statement = |group: &&[Member]| {
        let is_in_file = group.iter().all(|member| file.span().covers(member.declaration));
        let span = group.iter().fold(Span::NONE, |span, member| span.to(member.declaration));
        // A statement that defines a type, or holds a directive, may be needed by those after it.
        let is_plain = |text: &str| !without_comments(text).contains(['{', '#']) && text.ends_with(';');
        is_in_file.then(|| file.local(span)).filter(|range| text.get(range.clone()).is_some_and(is_plain))
    };
    let statements: Vec<Range<usize>> = groups.iter().map(statement).collect::<Option<_>>()?;
    if !statements.windows(2).all(|pair| text.get(pair[0].end..pair[1].start).is_some_and(is_blank)) {
        return None;
    }
    let pieces = whole_lines(text, &statements).unwrap_or(statements);
    let moved = pieces.iter().zip(order).filter(|(place, group)| **place != pieces[**group]);
    let edit = |(place, &group): (&Range<usize>, &usize)| Edit {
        span: Span::new(file.start as usize + place.start, file.start as usize + place.end),
        replacement: text[pieces[group].clone()].into(),
    };
    Some(moved.map(edit).collect())
}

/// Each statement with the rest of its lines and the comment lines above it, if no two share a line.
fn whole_lines(text: &str, statements: &[Range<usize>]) -> Option<Vec<Range<usize>>> {
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let lines = |statement: &Range<usize>| {
        let mut start = line_start(statement.start);
        let end = text[statement.end..].find(['\r', '\n']).map_or(text.len(), |length| statement.end + length);
        if !text[start..statement.start].trim().is_empty() || !is_blank(&text[statement.end..end]) {
            return None;
        }
        let is_comment = |line: &str| line.trim_start().starts_with("//") && !line.contains("*/");
        while start > 0 && is_comment(&text[line_start(start - 1)..start]) {
            start = line_start(start - 1);
        }
        Some(start..end)
    };
    statements.iter().map(lines).collect()
}

fn is_blank(text: &str) -> bool {
    without_comments(text).trim().is_empty()
}

/// A comment that does not end within `text` is kept.
fn without_comments(mut text: &str) -> String {
    let mut code = String::new();
    while let Some(slash) = text.find('/') {
        code.push_str(&text[..slash]);
        text = &text[slash..];
        let length = match text.get(..2) {
            Some("//") => {
                Some(text.find('\n').unwrap_or(text.len())).filter(|end| !text[..*end].trim_end().ends_with('\\'))
            }
            Some("/*") => text[2..].find("*/").map(|inside| inside + 4),
            _ => {
                code.push('/');
                Some(1)
            }
        };
        let Some(length) = length else { break };
        text = &text[length..];
    }
    code + text
}
