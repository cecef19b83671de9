//! The reference of what each semantic means at each signature point.

use dxlens::spec::{Interpretation, SemanticKind, SigPoint, Version};

use crate::dom::{Tag, button, cell, div, el, remark, select, table};
use crate::views::{Action, Choice, Scene, title};

fn semantics() -> impl Iterator<Item = SemanticKind> {
    SemanticKind::all().filter(|&semantic| semantic != SemanticKind::Invalid)
}

fn name(semantic: SemanticKind) -> &'static str {
    semantic.label().unwrap_or_default()
}

fn meaning(point: SigPoint, semantic: SemanticKind) -> Option<String> {
    let (interpretation, since) = point.entry(semantic);
    let gate = if since > Version::new(0, 0) { format!(", from shader model {since}") } else { String::new() };
    (interpretation != Interpretation::NA).then(|| format!("{}{gate}", interpretation.label().unwrap_or_default()))
}

/// The choice counts the whole table first, then the semantics, then the points.
pub fn cards(scene: &Scene) -> Vec<Tag> {
    let point_name = |point: SigPoint| format!("{point}: {}", point.label().unwrap_or_default());
    let mut subjects = vec!["The whole table".to_owned()];
    subjects.extend(semantics().map(|semantic| name(semantic).to_owned()));
    let first_point = subjects.len();
    subjects.extend(SigPoint::all().map(point_name));
    let chosen = scene.choices.get(Choice::Semantic).min(subjects.len() - 1);
    let row = |subject: String, meaning: String| el("tr", "").child(cell("", subject)).child(cell("quiet", meaning));
    let body = if chosen >= first_point {
        let point = SigPoint((chosen - first_point) as u32);
        table(
            "Semantic|Here it is",
            semantics().filter_map(|each| Some(row(name(each).into(), meaning(point, each)?))).collect(),
        )
    } else if chosen > 0 {
        let semantic = SemanticKind(chosen as u32 - 1);
        table(
            "Point|There it is",
            SigPoint::all().filter_map(|each| Some(row(point_name(each), meaning(each, semantic)?))).collect(),
        )
    } else {
        matrix(scene, first_point)
    };
    let card = div("card")
        .child(title("Semantics by signature point", "Choose a semantic or a point to read it in words."))
        .child(select("Semantic or point", subjects, chosen, scene.chooser(Choice::Semantic)))
        .child(div("wide").attr("tabindex", "0").child(body));
    let legend = |kind: Interpretation| remark(format!("{kind}: {}", kind.label().unwrap_or_default()));
    vec![card.maybe((chosen == 0).then(|| div("").children(Interpretation::all().skip(1).map(legend))))]
}

fn matrix(scene: &Scene, first_point: usize) -> Tag {
    let heading =
        |label: String, choice| el("th", "").child(button(label, scene.on(Action::Choose(Choice::Semantic, choice))));
    let points = SigPoint::all().map(|point| heading(point.to_string(), first_point + point.0 as usize));
    let row = |semantic: SemanticKind| {
        let entry = |point: SigPoint| match meaning(point, semantic) {
            Some(meaning) => {
                let interpretation = point.entry(semantic).0;
                cell("", interpretation.to_string()).colour(interpretation.0 as usize).attr("title", meaning)
            }
            None => el("td", ""),
        };
        el("tr", "").child(heading(name(semantic).into(), semantic.0 as usize + 1)).children(SigPoint::all().map(entry))
    };
    let head = el("thead", "").child(el("tr", "").child(el("td", "")).children(points));
    el("table", "semantics").child(head).child(el("tbody", "").children(semantics().map(row)))
}
