//! The whole core: the playground, and widgets for input other than HLSL.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn mount(root: web_sys::Element, host: dxlens_web::Host, options: &JsValue) -> js_sys::Function {
    dxlens_web::mount_any(root, host, options)
}

fn main() {}
