//! The frame around the panes: the top bar, the slots with their tabs, and the edges between them.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;
use yew::virtual_dom::ListenerKind;

use super::arrangement::{Pane, SLOTS};
use super::dialogs::Dialog;
use super::panes::Panes;
use super::words::words;
use super::{Arrange, Input, Playground};
use crate::dom::{Tag, button, closest, div, el, icon_button, menu, remark, span};
use crate::views::{Purpose, Scene, empty, notice};

/// The type under which a dragged tab carries its pane's name.
const DRAGGED_PANE: &str = "application/x-dxlens-pane";
/// How many percent an arrow key moves an edge.
const EDGE_STEP: u32 = 2;

impl Playground {
    fn arranges(&self, change: Arrange) -> Callback<Event> {
        self.send.reform(move |_| Input::Arrange(change))
    }

    fn scene(&self) -> Scene {
        Scene {
            host: self.host.clone(),
            selection: self.selection.clone(),
            choices: self.choices,
            send: self.send.reform(Input::View),
            copy_words: Callback::noop(),
            purpose: Purpose::Pane,
        }
    }

    pub(super) fn copy_words(&self, pane: Pane) {
        let Some(results) = &self.results else { return };
        let scene = &Scene { purpose: Purpose::Words, ..self.scene() };
        self.host.copy(&words(&Panes { scene, project: &self.project, results, send: &self.send }.view(pane)));
    }

    /// The whole playground; only a page of its own has the top bar.
    pub(super) fn shell(&self, is_page: bool) -> Tag {
        let scene = self.scene();
        let [left, right, split] = self.arrangement.edges;
        let workspace = el(if is_page { "main" } else { "div" }, "workspace")
            .class_if(self.arrangement.maximised.is_some(), "maximised")
            .attr("style", format!("--left:{left}%;--middle:{}%;--split:{split}%", right - left))
            .child(self.source_region(&scene))
            .child(self.edge(0))
            .child(self.slot(&scene, 0))
            .child(self.edge(2))
            .child(self.slot(&scene, 1))
            .child(self.edge(1))
            .child(self.slot(&scene, 2));
        let dismiss = || icon_button("close", "Dismiss", self.send.reform(|_| Input::Dismiss));
        div("playground")
            .maybe(is_page.then(|| self.bar()))
            .maybe(self.notice.clone().map(|text| notice("warning", text).attr("role", "alert").child(dismiss())))
            .child(workspace)
            .child(self.dialog_view(&scene))
            .child(div("toast").attr("role", "status").maybe(self.toast.as_ref().map(|_| span("", "Copied"))))
    }

    fn bar(&self) -> Tag {
        let choose = |label, folder, add| button(label, self.send.reform(move |_| Input::ChooseFiles { folder, add }));
        let open = vec![
            choose("Files…", false, false),
            choose("A folder…", true, false),
            choose("Add files to these…", false, true),
            button("A blank page", self.send.reform(|_| Input::Blank)),
        ];
        let download = self.results.clone().filter(|results| !results.bytes().is_empty()).map(|results| {
            let host = self.host.clone();
            let save = Callback::from(move |_| {
                let signed = results.analysis.signed_container();
                host.download(&format!("{}.dxo", results.stem), signed.as_deref().unwrap_or(results.bytes()));
            });
            button("Download", save).attr("title", "Download the container, signed if it is valid")
        });
        let host = self.host.clone();
        el("header", "bar")
            .child(el("h1", "").text("dx").child(span("", "lens")))
            .child(button("Examples", self.send.reform(|_| Input::Dialog(Some(Dialog::Examples)))))
            .child(menu("open", "Open", open))
            .child(button("Drafts", self.send.reform(|_| Input::Dialog(Some(Dialog::Drafts(None))))))
            .child(el("a", "").attr("href", "guide.html").text("Guide"))
            .child(icon_button(
                "theme push",
                "Switch between light and dark",
                Callback::from(move |_| host.toggle_theme()),
            ))
            .maybe(download)
            .child(button("Embed", self.send.reform(|_| Input::Share { embed: true })))
            .child(button("Share", self.send.reform(|_| Input::Share { embed: false })).class("primary"))
    }

    pub(super) fn region(&self, slot: usize, area: &str, label: &'static str) -> Tag {
        let region = el("section", "region").attr("style", format!("grid-area:{area}")).attr("aria-label", label);
        if self.arrangement.is_visible(slot) { region } else { region.attr("hidden", "") }
    }

    pub(super) fn maximise_button(&self, slot: usize, title: &str) -> Tag {
        match self.arrangement.maximised {
            Some(_) => icon_button("restore", "Show all panes", self.arranges(Arrange::Maximise(None))),
            None => icon_button("maximise", format!("Maximise {title}"), self.arranges(Arrange::Maximise(Some(slot)))),
        }
    }

    fn tab(&self, pane: Pane, is_front: bool) -> Tag {
        let drag = Callback::from(move |event: Event| {
            event
                .unchecked_ref::<DragEvent>()
                .data_transfer()
                .and_then(|data| data.set_data(DRAGGED_PANE, pane.name()).ok());
        });
        button(pane.title(), self.arranges(Arrange::Show(pane)))
            .class("tab")
            .attr("role", "tab")
            .state("aria-selected", is_front)
            .attr("tabindex", if is_front { "0" } else { "-1" })
            .attr("draggable", "true")
            .on(ListenerKind::ondragstart, drag)
    }

    fn slot(&self, scene: &Scene, slot: usize) -> Tag {
        let front = self.arrangement.front[slot];
        let scene = &Scene { copy_words: self.send.reform(move |_| Input::CopyWords(front)), ..scene.clone() };
        let tabs = div("tabs").attr("role", "tablist").on(ListenerKind::onkeydown, Callback::from(step_tabs));
        let next = (slot + 1) % SLOTS;
        let swap_label = format!("Swap {} with {}", front.title(), self.arrangement.front[next].title());
        let head = div("head")
            .child(tabs.children(self.arrangement.panes(slot).map(|pane| self.tab(pane, pane == front))))
            .child(icon_button("swap", swap_label, self.arranges(Arrange::Swap(slot, next))))
            .child(self.maximise_button(slot, front.title()));
        let content = match &self.results {
            _ if !self.arrangement.is_visible(slot) => Html::default(),
            None => empty("Paused", "Edit the input, or choose Try again above it.").into(),
            Some(_) if self.settling.is_some() && front != Pane::Container => {
                div("empty").child(remark("Reading…")).into()
            }
            Some(results) => Panes { scene, project: &self.project, results, send: &self.send }.view(front),
        };
        // Another pane or another file starts with a fresh scroll position.
        let key = format!("{} {}", front.name(), self.project.main_file().id);
        let body = div("view")
            .child(div("view").key(key).attr("role", "tabpanel").attr("aria-label", front.title()).child(content));
        let send = self.send.clone();
        let drop = Callback::from(move |event: Event| {
            let name =
                event.unchecked_ref::<DragEvent>().data_transfer().and_then(|data| data.get_data(DRAGGED_PANE).ok());
            if let Some(pane) = name.as_deref().and_then(Pane::named) {
                event.prevent_default();
                send.emit(Input::Arrange(Arrange::Move(pane, slot)));
            }
        });
        self.region(slot, &format!("slot{slot}"), front.title())
            .on(ListenerKind::ondragover, Callback::from(|event: Event| event.prevent_default()))
            .on(ListenerKind::ondrop, drop)
            .child(head)
            .child(body)
    }

    fn edge(&self, edge: usize) -> Tag {
        let (percent, is_upright) = (self.arrangement.edges[edge], edge < 2);
        let grab = Callback::from(|event: Event| {
            event.prevent_default();
            let _ = event
                .target_unchecked_into::<Element>()
                .set_pointer_capture(event.unchecked_ref::<PointerEvent>().pointer_id());
        });
        let send = self.send.clone();
        let drag = Callback::from(move |event: Event| {
            let pointer = event.unchecked_ref::<PointerEvent>();
            let Some(area) = closest(&event, ".workspace").filter(|_| pointer.buttons() == 1) else { return };
            let area = area.get_bounding_client_rect();
            let across = (pointer.client_x() as f64 - area.left()) / area.width();
            let down = (pointer.client_y() as f64 - area.top()) / area.height();
            if event.target_unchecked_into::<Element>().has_pointer_capture(pointer.pointer_id()) {
                send.emit(Input::Arrange(Arrange::Resize(
                    edge,
                    (100.0 * if is_upright { across } else { down }).round() as u32,
                )));
            }
        });
        let send = self.send.clone();
        let key = Callback::from(move |event: Event| {
            let moved = match event.unchecked_ref::<KeyboardEvent>().key().as_str() {
                "ArrowLeft" | "ArrowUp" => percent - EDGE_STEP,
                "ArrowRight" | "ArrowDown" => percent + EDGE_STEP,
                _ => return,
            };
            send.emit(Input::Arrange(Arrange::Resize(edge, moved)));
            send.emit(Input::Arrange(Arrange::Resized));
        });
        div("edge")
            .attr("style", format!("grid-area:edge{edge}"))
            .attr("role", "separator")
            .attr("tabindex", "0")
            .attr("aria-label", ["Width of the source", "Width of the middle panes", "Height of the upper pane"][edge])
            .attr("aria-orientation", if is_upright { "vertical" } else { "horizontal" })
            .attr("aria-valuenow", percent.to_string())
            .on(ListenerKind::onpointerdown, grab)
            .on(ListenerKind::onpointermove, drag)
            .on(ListenerKind::onpointerup, self.arranges(Arrange::Resized))
            .on(ListenerKind::onkeydown, key)
    }
}

/// The arrow keys move along a list of tabs.
fn step_tabs(event: Event) {
    let tab = event.target_unchecked_into::<Element>();
    let next = match event.unchecked_ref::<KeyboardEvent>().key().as_str() {
        "ArrowLeft" => tab.previous_element_sibling(),
        "ArrowRight" => tab.next_element_sibling(),
        _ => None,
    };
    if let Some(next) = next.map(Element::unchecked_into::<HtmlElement>) {
        let _ = next.focus();
        next.click();
    }
}
