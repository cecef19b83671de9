//! Rows of coloured blocks: a buffer's 16-byte rows, or a signature's registers.

use crate::dom::{Tag, div, span};

/// A picture's heading row; `marks` are separated by `|`. Add its rows with [`row`].
pub fn picture(marks: &'static str) -> Tag {
    let ruler = div("ruler").children(marks.split('|').map(|mark| span("", mark)));
    // The table beside a picture says the same in words.
    div("picture").attr("aria-hidden", "true").child(div("")).child(ruler)
}

pub fn row(picture: &mut Tag, label: String, blocks: Vec<Tag>) {
    picture.push(span("quiet", label));
    picture.push(div("lane").children(blocks));
}

/// Places a block within a row that is `columns` wide.
pub fn place(block: Tag, start: u64, width: u64, columns: u64) -> Tag {
    block.attr("style", format!("left:calc({start}00%/{columns});width:calc({width}00%/{columns} - 2px)"))
}
