//! A scrolling grid of cells that renders only the rows in sight. Hex, text and the part tree are built on it.

use std::ops::Range;
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::{HtmlElement, ResizeObserver};
use yew::prelude::*;
use yew::virtual_dom::ListenerKind;

use crate::dom::{Tag, closest, div};

/// `--row` in the style sheet.
const ROW_HEIGHT: f64 = 18.0;
/// Browsers cap an element's height; longer content scrolls faster instead.
const MAX_HEIGHT: f64 = 8e6;
const SPARE_ROWS: usize = 6;

/// What the user did to a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gesture {
    /// Clicked it, or pressed Enter on it.
    Press,
    /// Moved to it with the keys.
    Step,
    /// Either, with Shift held.
    Extend,
}

/// A cell to bring into sight, once for each `serial`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Reveal {
    pub serial: u32,
    pub cell: usize,
}

#[derive(Properties)]
pub struct Grid {
    pub label: &'static str,
    pub cells: usize,
    /// With more than one, each row holds elements of class `cells`, as wide as that many equal cells.
    pub columns: usize,
    pub render: Rc<dyn Fn(Range<usize>) -> Vec<Tag>>,
    pub reveal: Option<Reveal>,
    /// The cell that goes to the top at first, and again when it changes while nothing is revealed.
    pub home: usize,
    pub act: Callback<(usize, Gesture)>,
    pub hover: Option<Callback<Option<usize>>>,
}

/// A new `render` may draw anything.
impl PartialEq for Grid {
    fn eq(&self, _: &Grid) -> bool {
        false
    }
}

impl From<Grid> for Html {
    fn from(grid: Grid) -> Html {
        yew::virtual_dom::VChild::<Rows>::new(grid, None).into()
    }
}

enum Input {
    Moved,
    Click(MouseEvent),
    Point(MouseEvent),
    Leave,
    Key(KeyboardEvent),
}

#[derive(Default)]
struct Rows {
    node: NodeRef,
    scroll: f64,
    height: f64,
    cursor: usize,
    revealed: Option<u32>,
    home: usize,
    observer: Option<(ResizeObserver, Closure<dyn Fn()>)>,
}

impl Rows {
    /// How many pixels of content go by for each that is scrolled.
    fn speed(&self, grid: &Grid) -> f64 {
        let content = grid.cells.div_ceil(grid.columns) as f64 * ROW_HEIGHT;
        if content > MAX_HEIGHT { (content - self.height) / (MAX_HEIGHT - self.height) } else { 1.0 }
    }

    fn element(&self) -> Option<HtmlElement> {
        self.node.cast()
    }

    /// Returns whether the scroll position or the size has changed.
    fn measure(&mut self) -> bool {
        let Some(element) = self.element() else { return false };
        let measured = (element.scroll_top() as f64, f64::from(element.client_height()));
        let changed = measured != (self.scroll, self.height);
        (self.scroll, self.height) = measured;
        changed
    }

    fn scroll_to(&mut self, grid: &Grid, cell: usize, margin: f64, always: bool) {
        let (top, speed) = ((cell / grid.columns) as f64 * ROW_HEIGHT, self.speed(grid));
        let shown = self.scroll * speed;
        let wanted = if always || top < shown {
            top - margin
        } else if top + ROW_HEIGHT > shown + self.height {
            top + ROW_HEIGHT + margin * 2.0 - self.height
        } else {
            return;
        };
        if let Some(element) = self.element() {
            element.set_scroll_top((wanted / speed) as _);
        }
    }

    fn cell_at(&self, grid: &Grid, event: &MouseEvent) -> Option<usize> {
        let top = self.element()?.get_bounding_client_rect().top();
        let row = (event.client_y() as f64 - top + self.scroll * self.speed(grid)) / ROW_HEIGHT;
        let area = closest(event, if grid.columns > 1 { ".cells" } else { ".row" })?.get_bounding_client_rect();
        let column = (event.client_x() as f64 - area.left()) / area.width() * grid.columns as f64;
        Some(row as usize * grid.columns + (column as usize).min(grid.columns - 1)).filter(|&cell| cell < grid.cells)
    }

    fn key(&mut self, grid: &Grid, event: &KeyboardEvent) -> Option<Gesture> {
        let (row, page) = (grid.columns as isize, (self.height / ROW_HEIGHT) as isize * grid.columns as isize);
        let step = match event.key().as_str() {
            "Enter" | " " => 0,
            "ArrowLeft" if row > 1 => -1,
            "ArrowRight" if row > 1 => 1,
            "ArrowUp" => -row,
            "ArrowDown" => row,
            "PageUp" => -page,
            "PageDown" => page,
            "Home" => isize::MIN,
            "End" => isize::MAX,
            _ => return None,
        };
        event.prevent_default();
        self.cursor = self.cursor.saturating_add_signed(step).min(grid.cells.checked_sub(1)?);
        self.scroll_to(grid, self.cursor, 0.0, false);
        Some(match step {
            _ if event.shift_key() => Gesture::Extend,
            0 => Gesture::Press,
            _ => Gesture::Step,
        })
    }
}

impl Component for Rows {
    type Message = Input;
    type Properties = Grid;

    fn create(_: &Context<Self>) -> Rows {
        Rows::default()
    }

    fn update(&mut self, context: &Context<Self>, input: Input) -> bool {
        let grid = context.props();
        let hover = |cell| grid.hover.iter().for_each(|hover| hover.emit(cell));
        match input {
            Input::Moved => return self.measure(),
            Input::Point(event) => hover(self.cell_at(grid, &event)),
            Input::Leave => hover(None),
            Input::Click(event) => {
                if let Some(cell) = self.cell_at(grid, &event) {
                    self.cursor = cell;
                    grid.act.emit((cell, if event.shift_key() { Gesture::Extend } else { Gesture::Press }));
                }
            }
            Input::Key(event) => {
                if let Some(gesture) = self.key(grid, &event) {
                    grid.act.emit((self.cursor, gesture));
                }
            }
        }
        false
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let grid = context.props();
        let on = |input: fn(Event) -> Input| context.link().callback(input);
        let rows = grid.cells.div_ceil(grid.columns);
        let height = (rows as f64 * ROW_HEIGHT).min(MAX_HEIGHT);
        let scroll = self.scroll.min(height - self.height).max(0.0);
        let shown = scroll * self.speed(grid);
        let first = ((shown / ROW_HEIGHT) as usize).saturating_sub(SPARE_ROWS).min(rows);
        let end = (((shown + self.height) / ROW_HEIGHT) as usize + SPARE_ROWS).min(rows);
        let top = scroll + first as f64 * ROW_HEIGHT - shown;
        let window = div("window").attr("style", format!("top:{}px", top as i64)).children((grid.render)(first..end));
        let mut view = div("rows")
            .node_ref(&self.node)
            .attr("style", format!("--content:{}px", height as u32))
            .attr("role", "group")
            .attr("aria-label", grid.label)
            .attr("tabindex", "0")
            .on(ListenerKind::onscroll, on(|_| Input::Moved))
            .on_click(on(|event| Input::Click(event.unchecked_into())))
            .on(ListenerKind::onkeydown, on(|event| Input::Key(event.unchecked_into())));
        if grid.hover.is_some() {
            view = view.on(ListenerKind::onmousemove, on(|event| Input::Point(event.unchecked_into())));
            view = view.on(ListenerKind::onmouseleave, on(|_| Input::Leave));
        }
        view.child(div("extent").child(window)).into()
    }

    fn rendered(&mut self, context: &Context<Self>, first_render: bool) {
        let (grid, link) = (context.props(), context.link().clone());
        if first_render && let Some(element) = self.element() {
            let resized = Closure::<dyn Fn()>::new(move || link.send_message(Input::Moved));
            if let Ok(observer) = ResizeObserver::new(resized.as_ref().unchecked_ref()) {
                observer.observe(&element);
                self.observer = Some((observer, resized));
            }
        }
        let home_moved = std::mem::replace(&mut self.home, grid.home) != grid.home;
        self.cursor = match grid.reveal {
            Some(reveal) if self.revealed.replace(reveal.serial) != Some(reveal.serial) => reveal.cell,
            None if home_moved || first_render => grid.home,
            _ => return,
        };
        self.measure();
        let is_home = grid.reveal.is_none();
        self.scroll_to(grid, self.cursor, if is_home { 0.0 } else { self.height / 3.0 }, is_home);
        // Measuring again must find a change, so that the rows are drawn for the new place.
        self.scroll = -1.0;
        context.link().send_message(Input::Moved);
    }

    fn destroy(&mut self, _: &Context<Self>) {
        if let Some((observer, _)) = &self.observer {
            observer.disconnect();
        }
    }
}
