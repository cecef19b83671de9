//! Finds which of many intervals overlap.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Interval {
    /// Intervals of different spaces never overlap.
    pub space: u32,
    pub first: u32,
    pub last: u32,
    pub item: usize,
}

/// Pairs of items that overlap, the lower first. An interval that overlaps some that start before it is in one pair.
pub(crate) fn overlaps(mut intervals: Vec<Interval>) -> Vec<(usize, usize)> {
    intervals.sort_unstable();
    let (mut pairs, mut furthest) = (Vec::new(), None::<Interval>);
    for interval in intervals {
        let earlier = furthest.filter(|earlier| earlier.space == interval.space);
        if let Some(earlier) =
            earlier.filter(|earlier| earlier.last >= interval.first && interval.last >= earlier.first)
        {
            pairs.push((earlier.item.min(interval.item), earlier.item.max(interval.item)));
        }
        if earlier.is_none_or(|earlier| interval.last > earlier.last) {
            furthest = Some(interval);
        }
    }
    pairs
}
