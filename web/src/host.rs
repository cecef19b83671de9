//! What the wasm asks of the browser. ts/host.ts and ts/playground-host.ts implement it.

use js_sys::{Array, Function, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{CustomEvent, CustomEventInit, Element};
use yew::{AppHandle, BaseComponent, Renderer};

use crate::editor::CodeMirror;
use crate::project::Project;

/// Hears an event with its value, and may answer.
pub type Listener = Closure<dyn Fn(String, JsValue) -> JsValue>;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Host;

    #[wasm_bindgen(method)]
    pub fn listen(this: &Host, listener: &Listener);
    #[wasm_bindgen(method, js_name = createEditor)]
    pub fn create_editor(this: &Host, parent: &Element, listener: &Listener) -> CodeMirror;
    #[wasm_bindgen(method)]
    pub fn changed(this: &Host, project: &JsValue, edited: bool);
    #[wasm_bindgen(method)]
    pub fn copy(this: &Host, text: &str);
    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, bytes: &[u8]);

    // Only the playground's host has the rest.
    #[wasm_bindgen(method)]
    pub fn replaced(this: &Host, example: Option<&str>);
    #[wasm_bindgen(method)]
    pub fn busy(this: &Host, busy: bool);
    #[wasm_bindgen(method, js_name = revealLinked)]
    pub fn reveal_linked(this: &Host);
    #[wasm_bindgen(method, js_name = toggleTheme)]
    pub fn toggle_theme(this: &Host);
    #[wasm_bindgen(method, js_name = chooseFiles)]
    pub fn choose_files(this: &Host, folder: bool, add: bool);
    #[wasm_bindgen(method)]
    pub fn share(this: &Host, project: &JsValue);
    #[wasm_bindgen(method, js_name = listDrafts)]
    pub fn list_drafts(this: &Host);
    #[wasm_bindgen(method, js_name = openDraft)]
    pub fn open_draft(this: &Host, id: &str);
    #[wasm_bindgen(method, js_name = deleteDraft)]
    pub fn delete_draft(this: &Host, id: &str);
}

/// `MountOptions` of ts/host.ts.
#[derive(Clone, PartialEq)]
pub struct Options {
    pub view: String,
    pub project: Option<Project>,
    pub example: String,
    pub editable: bool,
    pub paused: bool,
}

impl Options {
    pub fn read(options: &JsValue) -> Options {
        let project = get(options, "project");
        Options {
            view: string(&get(options, "view")),
            project: project.is_truthy().then(|| Project::read(&project)),
            example: string(&get(options, "example")),
            editable: get(options, "editable").is_truthy(),
            paused: get(options, "paused").is_truthy(),
        }
    }
}

/// Renders a component into `root`, and returns the function that removes it.
pub fn mount<C: BaseComponent>(root: Element, properties: C::Properties) -> Function {
    yew::set_custom_panic_hook(Box::new(|panic| {
        let details = CustomEventInit::new();
        details.set_detail(&panic.to_string().into());
        if let (Some(window), Ok(event)) =
            (web_sys::window(), CustomEvent::new_with_event_init_dict("dxlens-panic", &details))
        {
            let _ = window.dispatch_event(&event);
        }
    }));
    let handle: AppHandle<C> = Renderer::<C>::with_root_and_props(root, properties).render();
    Closure::once_into_js(move || handle.destroy()).unchecked_into()
}

pub fn get(object: &JsValue, key: &str) -> JsValue {
    Reflect::get(object, &key.into()).unwrap_or_default()
}

pub fn object(properties: &[(&str, JsValue)]) -> JsValue {
    let object = js_sys::Object::new().into();
    for (key, value) in properties {
        let _ = Reflect::set(&object, &(*key).into(), value);
    }
    object
}

pub fn string(value: &JsValue) -> String {
    value.as_string().unwrap_or_default()
}

pub fn index(value: &JsValue) -> Option<usize> {
    value.as_f64().map(|number| number as usize)
}

pub fn items(array: &JsValue) -> Vec<JsValue> {
    array.unchecked_ref::<Array>().to_vec()
}

pub fn array(items: &[JsValue]) -> JsValue {
    items.iter().collect::<Array>().into()
}
