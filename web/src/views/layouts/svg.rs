//! The buffers' pictures as a file that stands alone.

use dxlens::reflect::Buffer;
use dxlens::reflect::layout::ROW;

use super::rows::{Block, rows};

/// A cbuffer has at most 4,096 rows.
const MAX_ROWS: usize = 4096;
const BYTE_WIDTH: u64 = 32;
const ROW_HEIGHT: u64 = 26;
const MARGIN: u64 = 56;
/// The page's palette, as it looks in the light theme.
const FILLS: [&str; 8] = ["#c9e7f8", "#f7e0ad", "#ade0d2", "#efd4e3", "#add2e6", "#f2ecad", "#dad6f8", "#f2cbad"];

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace(char::is_control, "\u{fffd}")
}

fn block(block: &Block, top: u64) -> String {
    let (x, width) = (MARGIN + block.start * BYTE_WIDTH, (block.width * BYTE_WIDTH).saturating_sub(2));
    let (fill, label) = block.field.map_or(("url(#padding)", ""), |field| (FILLS[field % FILLS.len()], &block.path));
    // An inner `svg` clips a label to its block.
    format!(
        "<svg x=\"{x}\" y=\"{top}\" width=\"{width}\" height=\"24\"><title>{}</title>\
         <rect width=\"100%\" height=\"100%\" rx=\"4\" fill=\"{fill}\"/><text x=\"5\" y=\"16\">{}</text></svg>\n",
        escape(&block.description),
        escape(label),
    )
}

pub fn svg(buffers: &[Buffer]) -> String {
    let (mut body, mut top) = (String::new(), 24);
    for buffer in buffers {
        let (rows, total) = rows(buffer, MAX_ROWS);
        let cut = if total > rows.len() { format!(" (the first {MAX_ROWS} rows)") } else { String::new() };
        let (name, summary) = (escape(&buffer.name), super::summary(buffer));
        body +=
            &format!("<text x=\"8\" y=\"{top}\"><tspan font-weight=\"bold\">{name}</tspan> {summary}{cut}</text>\n");
        top += 12;
        for (offset, blocks) in (0..).step_by(ROW as usize).zip(&rows) {
            body += &format!("<text x=\"{}\" y=\"{}\" text-anchor=\"end\">{offset}</text>\n", MARGIN - 8, top + 16);
            body.extend(blocks.iter().map(|each| block(each, top)));
            top += ROW_HEIGHT;
        }
        top += 28;
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" font-family=\"monospace\" font-size=\"12\">\n\
         <pattern id=\"padding\" width=\"5\" height=\"5\" patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\">\
         <rect width=\"1\" height=\"5\" fill=\"#9aa1ab\"/></pattern>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>\n",
        MARGIN + ROW * BYTE_WIDTH + 8,
        top - 16,
    )
}
