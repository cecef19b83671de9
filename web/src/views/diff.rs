//! What differs between the input and another: by name, by field, and on the bytes.

use std::rc::Rc;

use dxlens::base::BitRange;
use dxlens::compare::Comparison;
use dxlens::container::{Difference, Side};
use dxlens::{Analysis, advice};

use super::hex::HexView;
use super::{Action, Scene, Target, notice};
use crate::dom::{Tag, cell, div, el, table};
use crate::results::Results;

fn row(path: &str, before: Option<&str>, after: Option<&str>) -> Tag {
    let value =
        |value: Option<&str>| value.map_or_else(|| cell("quiet", "absent"), |value| cell("mono", value.to_owned()));
    el("tr", "").child(cell("mono", path.to_owned())).child(value(before)).child(value(after))
}

fn value(side: &Option<Side>) -> Option<&str> {
    side.as_ref().map(|side| side.value.as_str())
}

/// Adds the comparison to a pane's view.
pub fn compare(view: Tag, scene: &Scene, baseline: &Analysis, results: &Rc<Results>) -> Tag {
    let comparison = dxlens::compare::diff(baseline, &results.analysis);
    let Comparison { changes, fields, lacks_container } = &comparison;
    let total = changes.len() + fields.len();
    let view = view.maybe(lacks_container.then(|| notice("note", "Only one of the two has a container.")));
    if comparison.is_empty() {
        return view
            .child(div("card").child(notice("good", "No differences in layouts, bindings, signatures or bytes.")));
    }
    let named = |change: &advice::Change| {
        let path = format!("{} {}", change.topic, change.path);
        scene.focusable_item(row(&path, change.before.as_deref(), change.after.as_deref()), path, change.spans[1])
    };
    let field = |difference: &Difference| {
        let row = row(&difference.path, value(&difference.left), value(&difference.right));
        match &difference.right {
            Some(side) => row.class("pick").on_click(scene.on(Action::Pick(Target::Bits(side.bits)))),
            None => row,
        }
    };
    let limit = scene.limit(100);
    let rows = changes.iter().map(named).chain(fields.iter().map(field)).take(limit).collect();
    let list = div("card").child(table("What|Before|Now", rows)).maybe(scene.more(total, limit, "differences"));
    let view = view.child(div("scroll").attr("tabindex", "0").child(list));
    let changed: Rc<[BitRange]> =
        fields.iter().filter_map(|difference| Some(difference.right.as_ref()?.bits)).collect();
    if changed.is_empty() {
        return view;
    }
    view.child(HexView { scene: scene.clone(), results: results.clone(), changed: Some(changed) })
}
