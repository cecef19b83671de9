//! The dxlens playground and widgets: Yew views of what the `dxlens` library computes.
//!
//! This crate only presents. It must not know a format or a rule, and it reaches storage, files and the clipboard
//! through the [`Host`] that the TypeScript in `ts/` hands it.

mod dom;
mod editor;
mod host;
mod offsets;
mod playground;
mod project;
mod results;
mod syntax;
mod views;
mod widget;

use js_sys::Function;
use wasm_bindgen::JsValue;
use web_sys::Element;

pub use host::Host;
use host::Options;

/// Renders the playground, or any widget for any kind of input. Returns the function that removes it.
pub fn mount_any(root: Element, host: Host, options: &JsValue) -> Function {
    let options = Options::read(options);
    match options.view.as_str() {
        "page" | "playground" => host::mount::<playground::Playground>(root, playground::Setup { host, options }),
        _ => widget::mount(root, host, options, widget::jobs::any),
    }
}

/// Renders `<dxlens-layout>` for HLSL, and links no more than that needs.
pub fn mount_layout(root: Element, host: Host, options: &JsValue) -> Function {
    widget::mount(root, host, Options::read(options), widget::jobs::layout)
}

/// Renders `<dxlens-root-signature>` for HLSL, and links no more than that needs.
pub fn mount_root_signature(root: Element, host: Host, options: &JsValue) -> Function {
    widget::mount(root, host, Options::read(options), widget::jobs::root_signature)
}

#[cfg(test)]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
