//! The program behind `<dxlens-layout>`.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn mount(root: web_sys::Element, host: dxlens_web::Host, options: &JsValue) -> js_sys::Function {
    dxlens_web::mount_layout(root, host, options)
}

fn main() {}
