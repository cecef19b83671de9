//! The gallery, the drafts, and the ways to share.

use wasm_bindgen::JsValue;
use yew::prelude::*;
use yew::virtual_dom::ListenerKind;

use super::examples::{EXAMPLES, Example};
use super::{Input, Playground};
use crate::dom::{Tag, button, div, el, icon_button, remark, select, span};
use crate::host::{items, string};
use crate::project::Project;
use crate::views::{Scene, notice};

/// Chat programs, mail and some servers cut longer links.
const MAX_LINK_LENGTH: usize = 8000;
const WIDGETS: [&str; 4] = ["layout", "root-signature", "container", "playground"];

/// The playground's address, and a project packed for its fragment.
#[derive(Clone)]
pub struct Link {
    site: String,
    fragment: String,
}

/// What is `None` is still on its way from the host.
pub enum Dialog {
    Examples,
    /// The id, name, date and first words of each draft.
    Drafts(Option<Vec<[String; 4]>>),
    Share(Option<Link>),
    /// With the index of the chosen widget.
    Embed(Option<Link>, usize),
}

fn strings<const N: usize>(array: &JsValue) -> [String; N] {
    let items = items(array);
    std::array::from_fn(|index| items.get(index).map(string).unwrap_or_default())
}

impl Dialog {
    pub fn sharing(embed: bool) -> Dialog {
        if embed { Dialog::Embed(None, 0) } else { Dialog::Share(None) }
    }

    /// Takes what the host has sent for it.
    pub fn fill(&mut self, event: &str, value: &JsValue) {
        match (self, event) {
            (Dialog::Drafts(drafts), "drafts") => *drafts = Some(items(value).iter().map(strings).collect()),
            (Dialog::Share(link) | Dialog::Embed(link, _), "shared") => {
                let [site, fragment] = strings(value);
                *link = Some(Link { site, fragment });
            }
            _ => {}
        }
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

/// In Markdown, a blank line would end the block of HTML.
fn without_blank_lines(html: &str) -> String {
    html.split_inclusive('\n').map(|line| if line.trim().is_empty() { "&#10;" } else { line }).collect()
}

fn attribute(name: &str, value: &str) -> String {
    if value.is_empty() { String::new() } else { format!(" {name}=\"{}\"", escape(value).replace('"', "&quot;")) }
}

fn widget_snippet(project: &Project, kind: &str, site: &str, widget: &str) -> String {
    let file = project.main_file();
    let (source, body) = match &file.text {
        Some(text) => {
            (attribute("kind", kind), format!("\n<pre>\n{}</pre>\n", without_blank_lines(&escape(text.trim_end()))))
        }
        None => (attribute("src", &file.name), String::new()),
    };
    let (script, flags) = (attribute("src", &format!("{site}widgets.js")), attribute("flags", &project.flags));
    format!("<script type=\"module\"{script}></script>\n<dxlens-{widget}{source}{flags}>{body}</dxlens-{widget}>\n")
}

fn entry(title: String, lines: [String; 2], click: Callback<Event>) -> Tag {
    el("button", "entry")
        .on_click(click)
        .child(el("b", "").text(title))
        .children(lines.map(|line| span("remark", line)))
}

/// A text to take away, with its Copy button.
fn snippet(scene: &Scene, label: &'static str, copy: &'static str, rows: &'static str, text: String) -> Tag {
    let area = el("textarea", "").attr("readonly", "").attr("aria-label", label).attr("rows", rows).value(&text);
    div("stack").child(area).child(scene.copy(copy, move || text.clone()).class("primary"))
}

fn too_long(link: &str) -> Option<Tag> {
    let text =
        || format!("At {} characters this link is too long to be reliable: chat and mail may cut it.", link.len());
    (link.len() > MAX_LINK_LENGTH).then(|| notice("warning", text()))
}

impl Playground {
    pub(super) fn dialog_view(&self, scene: &Scene) -> Tag {
        let close = self.send.reform(|_| Input::Dialog(None));
        let dialog = el("dialog", "")
            .node_ref(&self.dialog_node)
            .attr("closedby", "any")
            .on(ListenerKind::onclose, close.clone());
        let (title, body) = match &self.dialog {
            None => return dialog,
            Some(Dialog::Examples) => ("Examples", Some(self.gallery())),
            Some(Dialog::Drafts(drafts)) => ("Drafts", drafts.as_deref().map(|drafts| self.drafts(drafts))),
            Some(Dialog::Share(link)) => ("Share", link.as_ref().map(|link| self.share(scene, link))),
            Some(Dialog::Embed(link, widget)) => ("Embed", link.as_ref().map(|link| self.embed(scene, link, *widget))),
        };
        let heading = div("title").child(el("h2", "").text(title)).child(icon_button("close push", "Close", close));
        dialog.attr("aria-label", title).child(div("sheet").child(heading).children(body.into_iter().flatten()))
    }

    fn gallery(&self) -> Vec<Tag> {
        let card = |example: &'static Example| {
            let open = self.send.reform(move |_| Input::Example(example));
            entry(example.title.into(), [example.lesson.into(), example.file.into()], open)
        };
        vec![div("gallery").children(EXAMPLES.iter().map(card)), remark("What you have typed stays under Drafts.")]
    }

    fn drafts(&self, drafts: &[[String; 4]]) -> Vec<Tag> {
        let draft = |[id, name, date, excerpt]: &[String; 4]| {
            let with_id = |call: fn(&crate::Host, &str)| {
                let (host, id) = (self.host.clone(), id.clone());
                Callback::from(move |_| call(&host, &id))
            };
            div("draft")
                .child(entry(name.clone(), [excerpt.clone(), date.clone()], with_id(crate::Host::open_draft)))
                .child(
                    button("Delete", with_id(crate::Host::delete_draft))
                        .attr("aria-label", format!("Delete {name} of {date}")),
                )
        };
        let none = if drafts.is_empty() { "There are none yet. " } else { "" };
        let about = remark(format!("{none}Whatever you edit is kept as a draft, in this browser alone."));
        std::iter::once(about).chain(drafts.iter().map(draft)).collect()
    }

    fn share(&self, scene: &Scene, Link { site, fragment }: &Link) -> Vec<Tag> {
        let link = format!("{site}#{fragment}");
        let (host, name, packed) =
            (self.host.clone(), format!("{}.dxlens", self.project.main_file().stem()), fragment.clone());
        let save = button("Download as a file", Callback::from(move |_| host.download(&name, packed.as_bytes())));
        let about = remark("The link itself holds your files, flags and view. Nothing is uploaded.");
        let warning = too_long(&link).map(|warning| warning.child(save));
        [Some(about), warning, Some(snippet(scene, "Link", "Copy link", "4", link))].into_iter().flatten().collect()
    }

    fn embed(&self, scene: &Scene, link: &Link, widget: usize) -> Vec<Tag> {
        let kind = self.results.as_ref().map_or("", |results| results.analysis.kind().name());
        let kind = if kind == "hlsl" { "" } else { kind };
        let kept = link.clone();
        let choose = self.send.reform(move |widget| Input::Dialog(Some(Dialog::Embed(Some(kept.clone()), widget))));
        let names = WIDGETS.iter().map(|widget| format!("<dxlens-{widget}>")).collect();
        let address = format!("{}?embed#{}", link.site, link.fragment);
        let frame =
            format!("<iframe{} title=\"dxlens\" width=\"100%\" height=\"640\"></iframe>\n", attribute("src", &address));
        let caveat = match self.project.main_file().text {
            None => Some("Put the compiled shader beside the page."),
            Some(_) => {
                (self.project.files.len() > 1).then_some("A widget holds one file. The frame below holds them all.")
            }
        };
        let parts = [
            Some(div("title").child(el("h3", "").text("As a widget")).child(select("Widget", names, widget, choose))),
            caveat.map(|caveat| notice("note", caveat)),
            Some(snippet(
                scene,
                "Widget snippet",
                "Copy widget",
                "8",
                widget_snippet(&self.project, kind, &link.site, WIDGETS[widget]),
            )),
            Some(el("h3", "").text("As a frame")),
            too_long(&address),
            Some(snippet(scene, "Frame snippet", "Copy frame", "3", frame)),
        ];
        parts.into_iter().flatten().collect()
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;
    use crate::project::File;

    #[wasm_bindgen_test]
    fn a_snippet_keeps_markup_as_text() {
        let files = vec![File::new("a", Some("Buffer<T> a;\n\n// </pre>&amp;"), None)];
        let project = Project { flags: "-D A=\"<b>\"".into(), ..Project::of(files) };
        let snippet = widget_snippet(&project, "", "/", "layout");
        assert!(
            snippet.contains(
                "flags=\"-D A=&quot;&lt;b>&quot;\">\n<pre>\nBuffer&lt;T> a;\n&#10;// &lt;/pre>&amp;amp;</pre>"
            )
        );
    }
}
