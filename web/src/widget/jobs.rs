//! What each widget computes and draws. Only what a program's job calls is linked into it.

use std::rc::Rc;

use dxlens::base::{Diagnostics, SourceMap, Span};
use dxlens::jobs::{self, Outcome};
use dxlens::reflect::{Interface, layout};
use dxlens::{Selection as Place, Settings};
use yew::Html;

use crate::dom::div;
use crate::project::Project;
use crate::results::Results;
use crate::syntax::Language;
use crate::views::{self, Scene, Selection, Target, hex, layouts};

/// A job's result, ready to be drawn.
pub trait Figure {
    fn interface(&self) -> &Interface;
    fn sources(&self) -> &SourceMap;
    fn diagnostics(&self) -> &Diagnostics;
    fn language(&self) -> Language;
    fn select(&self, target: Target, serial: u32) -> Selection;
    fn view(&self, scene: &Scene) -> Html;
}

/// Computes the figure of a project for the widget of a name.
pub type Job = fn(&Project, &str) -> Box<dyn Figure>;

type Draw = fn(&Scene, &Interface) -> Html;

fn draw_layouts(scene: &Scene, interface: &Interface) -> Html {
    if interface.buffers.is_empty() {
        return layouts::nothing().into();
    }
    div("view")
        .children(layouts::cards(scene, &interface.buffers, &|index, buffer| layouts::card(scene, index, buffer)))
        .into()
}

fn draw_root_signatures(scene: &Scene, interface: &Interface) -> Html {
    div("view").children(views::root_signature::cards(scene, interface)).into()
}

pub fn layout(project: &Project, _: &str) -> Box<dyn Figure> {
    let (name, text, settings) = parts(project);
    Box::new(Declared(jobs::layouts(name, text, &settings, &mut |_| None), draw_layouts))
}

pub fn root_signature(project: &Project, _: &str) -> Box<dyn Figure> {
    let (name, text, settings) = parts(project);
    Box::new(Declared(jobs::declarations(name, text, &settings, &mut |_| None), draw_root_signatures))
}

pub fn any(project: &Project, widget: &str) -> Box<dyn Figure> {
    let draw = match widget {
        "layout" => Some(draw_layouts as Draw),
        "root-signature" => Some(draw_root_signatures as Draw),
        _ => None,
    };
    Box::new(Analysed(Results::of(project), draw))
}

fn parts(project: &Project) -> (&str, &str, Settings) {
    let file = project.main_file();
    (&file.name, file.text.as_ref().map_or("", |text| text), Settings::with_flags(&project.flags))
}

struct Declared(Outcome<Interface>, Draw);

impl Figure for Declared {
    fn interface(&self) -> &Interface {
        &self.0.value
    }

    fn sources(&self) -> &SourceMap {
        &self.0.sources
    }

    fn diagnostics(&self) -> &Diagnostics {
        &self.0.diagnostics
    }

    fn language(&self) -> Language {
        Language::C
    }

    fn select(&self, target: Target, serial: u32) -> Selection {
        let (item, span) = match target {
            Target::Item(key, span) => (key, span),
            Target::Source(cursor) => {
                let members = self.0.value.buffers.iter().flat_map(layout::entries).map(|entry| entry.member);
                let around = members.filter(|member| member.declaration.covers(cursor));
                let nearest =
                    around.min_by_key(|member| (member.declaration.len(), member.span.end.abs_diff(cursor.start)));
                (String::new(), nearest.map_or(cursor, |member| member.span))
            }
            _ => (String::new(), Span::NONE),
        };
        Selection { serial, item, place: Place { span, bits: Vec::new() } }
    }

    fn view(&self, scene: &Scene) -> Html {
        self.1(scene, &self.0.value)
    }
}

/// Without a way to draw its interface, the container is drawn.
struct Analysed(Rc<Results>, Option<Draw>);

impl Figure for Analysed {
    fn interface(&self) -> &Interface {
        self.0.analysis.interface()
    }

    fn sources(&self) -> &SourceMap {
        self.0.analysis.sources()
    }

    fn diagnostics(&self) -> &Diagnostics {
        self.0.analysis.diagnostics()
    }

    fn language(&self) -> Language {
        self.0.language()
    }

    fn select(&self, target: Target, serial: u32) -> Selection {
        self.0.select(target, serial)
    }

    fn view(&self, scene: &Scene) -> Html {
        self.1.map_or_else(|| hex::view(scene, &self.0), |draw| draw(scene, self.interface()))
    }
}
