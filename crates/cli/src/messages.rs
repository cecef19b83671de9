//! Diagnostics for people, in colour on a terminal.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use dxlens::base::{Diagnostic, Diagnostics, Place, Severity, SourceMap};

/// A longer line is named and not shown: a thousand errors on one huge line would each lay it out again.
const MAX_SHOWN_LINE: usize = 2000;

/// Nothing can be done about a standard error that is closed.
pub fn say(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn error(message: &str) {
    say(&(Renderer::styled().render(&[Group::with_title(Level::ERROR.primary_title(message))]) + "\n"));
}

/// Adds the source line or the container field of a place. Of a span over several lines, the first is shown.
fn with_place<'a>(group: Group<'a>, place: &Place, name: &str, sources: &'a SourceMap) -> Group<'a> {
    match (place, sources.file_of(place.span())) {
        (Place::Field { path, bits }, _) if bits.is_empty() => group.element(Origin::path(format!("{name}: {path}"))),
        (Place::Field { path, bits }, _) => {
            let offset = bits.byte_range().start;
            group.element(Origin::path(format!("{name}: {path} at offset {offset} ({offset:#x})")))
        }
        (&Place::Source(span), Some(file)) => {
            let (range, number) = (file.local(span), file.line(span.start) as usize);
            let starts = file.line_starts();
            let start = starts[number - 1] as usize;
            let line = file.text[start..starts.get(number).map_or(file.text.len(), |&next| next as usize)]
                .trim_end_matches(['\r', '\n']);
            if line.len() > MAX_SHOWN_LINE {
                let column = file.position(span.start).column as usize;
                return group.element(Origin::path(&file.name).line(number).char_column(column));
            }
            let marked = (range.start - start).min(line.len())..(range.end - start).min(line.len());
            group.element(
                Snippet::source(line)
                    .path(&file.name)
                    .line_start(number)
                    .annotation(AnnotationKind::Primary.span(marked)),
            )
        }
        _ => group,
    }
}

fn render_one(found: &Diagnostic, name: &str, sources: &SourceMap) -> String {
    let level = match found.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let title = Group::with_title(level.primary_title(&found.message).id(found.rule.name));
    let mut groups = vec![match &found.place {
        Place::Whole => title.element(Origin::path(name)),
        place => with_place(title, place, name, sources),
    }];
    let noted = |note: &'_ dxlens::base::Note| {
        with_place(Group::with_title(Level::NOTE.primary_title(note.message.clone())), &note.place, name, sources)
    };
    groups.extend(found.notes.iter().map(noted));
    groups.extend(found.fix.iter().map(|fix| Group::with_title(Level::HELP.primary_title(fix))));
    Renderer::styled().render(&groups) + "\n\n"
}

/// The diagnostics of the input `name`, with styles that a stream strips where it shows none.
pub fn render(diagnostics: &Diagnostics, name: &str, sources: &SourceMap) -> String {
    let mut text: String = diagnostics.iter().map(|found| render_one(found, name, sources)).collect();
    if diagnostics.dropped() > 0 {
        text += &format!("{} more diagnostics are not shown\n", diagnostics.dropped());
    }
    text
}
