//! One row of the hex view.

use std::ops::Range;

use dxlens::base::BitRange;
use dxlens::container::{FieldTree, Kind, NodeId};

use super::bytes::push_hex;
use crate::dom::{Tag, div, span};

pub const COLUMNS: usize = 16;

/// What is marked on top of the fields' colours.
pub struct Marks<'a> {
    pub lit: &'a [BitRange],
    pub changed: &'a [BitRange],
    pub pointed: Option<NodeId>,
}

/// Bytes that look alike are drawn as one element.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    run: usize,
    lit: bool,
    changed: bool,
}

/// The colour of the part that holds a node; the header has the first.
pub fn part_colour(tree: &FieldTree, node: NodeId) -> usize {
    tree.parts().binary_search(&tree.top(node)).map_or(0, |part| part + 1)
}

pub fn rows(tree: &FieldTree, rows: Range<usize>, marks: &Marks) -> Vec<Tag> {
    let sight = BitRange::bytes(rows.start * COLUMNS, rows.len() * COLUMNS);
    let in_sight = |all: &[BitRange]| all.iter().copied().filter(|bits| bits.overlaps(sight)).collect::<Vec<_>>();
    let marks = Marks { lit: &in_sight(marks.lit), changed: &in_sight(marks.changed), pointed: marks.pointed };
    rows.map(|index| row(tree, index * COLUMNS, &marks)).collect()
}

fn row(tree: &FieldTree, start: usize, marks: &Marks) -> Tag {
    let all = tree.bytes();
    let runs = tree.runs(0..all.len());
    let bytes = &all[start..all.len().min(start + COLUMNS)];
    let look = |(offset, &byte)| {
        let bits = BitRange::bytes(offset, 1);
        let marked = |marks: &[BitRange]| marks.iter().any(|mark| mark.overlaps(bits));
        let run = runs.partition_point(|run| run.bits.end <= bits.start);
        (Look { run, lit: marked(marks.lit), changed: marked(marks.changed) }, byte)
    };
    let looks: Vec<(Look, u8)> = (start..).zip(bytes).map(look).collect();
    let mut hex = div("cells bytes");
    for alike in looks.chunk_by(|a, b| a.0 == b.0) {
        let mut text = String::new();
        for &(_, byte) in alike {
            push_hex(&mut text, byte);
            text.push(' ');
        }
        text.pop();
        let Look { run, lit, changed } = alike[0].0;
        let node = runs.get(run).map_or(FieldTree::ROOT, |run| run.node);
        hex.push(
            span("", text)
                .attr("style", format!("--n:{}", alike.len()))
                .colour(part_colour(tree, node))
                .class_if(run % 2 == 1, "odd")
                .class_if(matches!(tree[node].kind, Kind::Padding | Kind::Unknown), "gap")
                .class_if(lit, "linked")
                .class_if(changed, "changed")
                .class_if(marks.pointed == Some(node), "pointed"),
        );
    }
    let ascii: String =
        bytes.iter().map(|&byte| if byte.is_ascii_graphic() { char::from(byte) } else { '·' }).collect();
    let digits = if all.len() > 0x10000 { 6 } else { 4 };
    div("row").child(span("quiet", format!("{start:0digits$x}"))).child(hex).child(span("cells ascii", ascii))
}
