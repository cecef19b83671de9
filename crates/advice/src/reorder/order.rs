//! Finds a good order for groups of members. The caller measures it, so a poor guess does no harm.

use dxlens_base::Span;
use dxlens_reflect::{
    Member, Type,
    layout::{Layouter, ROW, is_narrow, start_in_row},
};
use std::cmp::Reverse;

struct Shape {
    group: usize,
    size: u64,
    alignment: u64,
}

fn shape(group: usize, members: &[Member], layouter: &mut Layouter) -> Option<Shape> {
    let ty = match members {
        [member] => member.ty.clone(),
        _ => Type::structure("", Span::NONE, members.to_vec()),
    };
    Some(Shape { group, size: layouter.size_of(&ty)?, alignment: layouter.alignment_of(&ty)? })
}

/// The shapes of the groups, the most aligned first; among equals, by `size_matters`, the longest.
fn sorted_shapes(groups: &[&[Member]], size_matters: bool, layouter: &mut Layouter) -> Option<Vec<Shape>> {
    let shapes = groups.iter().enumerate().map(|(group, members)| shape(group, members, layouter));
    let mut shapes: Vec<Shape> = shapes.collect::<Option<_>>()?;
    shapes.sort_unstable_by_key(|shape| (Reverse((shape.alignment, size_matters.then_some(shape.size))), shape.group));
    Some(shapes)
}

/// With only alignment to satisfy, this leaves no gaps.
pub(super) fn widest_first(groups: &[&[Member]], layouter: &mut Layouter) -> Option<Vec<usize>> {
    Some(sorted_shapes(groups, false, layouter)?.iter().map(|shape| shape.group).collect())
}

/// Runs of groups, each of which starts a row.
#[derive(Default)]
struct Runs {
    groups: Vec<Vec<usize>>,
    /// The runs with room left, by whether their last row is narrow and by the bytes used in it.
    open: [[Vec<usize>; ROW as usize]; 2],
}

impl Runs {
    fn add(&mut self, run: Option<usize>, group: Option<usize>, is_narrow: bool, end: u64) {
        let run = run.unwrap_or_else(|| {
            self.groups.push(Vec::new());
            self.groups.len() - 1
        });
        self.groups[run].extend(group);
        self.open[usize::from(is_narrow)][(end % ROW) as usize].push(run);
    }
}

/// Each group that starts a row opens a run; the others go, longest first, into the fullest row that takes them.
pub(super) fn fill_rows(
    bases: &[Member],
    groups: &[&[Member]],
    separates_narrow: bool,
    layouter: &mut Layouter,
) -> Option<Vec<usize>> {
    let mut runs = Runs::default();
    runs.add(None, None, false, shape(0, bases, layouter)?.size);
    let first_type = |shape: &Shape| &groups[shape.group][0].ty;
    let narrow = |shape: &Shape| separates_narrow && is_narrow(first_type(shape));
    let start = |shape: &Shape, used| start_in_row(used, first_type(shape), shape.size).filter(|start| *start < ROW);
    let shapes = sorted_shapes(groups, true, layouter)?;
    let (openers, fillers): (Vec<&Shape>, _) = shapes.iter().partition(|shape| start(shape, 1).is_none());
    for shape in openers {
        runs.add(None, Some(shape.group), narrow(shape), shape.size);
    }
    for shape in fillers {
        let open = &mut runs.open[usize::from(narrow(shape))];
        let place = (1..ROW).rev().find_map(|used| Some((start(shape, used)?, open[used as usize].pop()?)));
        let end = place.map_or(0, |place| place.0) + shape.size;
        runs.add(place.map(|place| place.1), Some(shape.group), narrow(shape), end);
    }
    // The run after the bases stays first; the others keep as near to the source's order as they can.
    runs.groups[1..].sort_unstable_by_key(|run| run.iter().min().copied());
    Some(runs.groups.concat())
}
