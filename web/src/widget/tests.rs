//! The views, rendered into the document with no editor.

use std::time::Duration;

use wasm_bindgen::JsCast;
use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::{Element, HtmlElement};

use super::*;

async fn drawn() {
    yew::platform::time::sleep(Duration::ZERO).await;
}

async fn widget(view: &str, source: &str, job: Job) -> Element {
    let document = web_sys::window().unwrap().document().unwrap();
    let root = document.create_element("div").unwrap();
    document.body().unwrap().append_child(&root).unwrap();
    let project = Some(Project::of(vec![File::new("input", Some(source), None)]));
    let options = Options { view: view.into(), project, example: String::new(), editable: false, paused: false };
    mount(root.clone(), js_sys::Object::new().unchecked_into(), options, job);
    drawn().await;
    root
}

fn find(root: &Element, selector: &str) -> HtmlElement {
    root.query_selector(selector).unwrap().unwrap().unchecked_into()
}

fn text(root: &Element, selector: &str) -> String {
    find(root, selector).text_content().unwrap()
}

#[wasm_bindgen_test]
async fn a_click_on_a_block_lights_its_member_in_the_table_and_the_source() {
    let root = widget("layout", "/* é */ cbuffer A { float2 first; float3 second; };", jobs::layout).await;
    assert_eq!(find(&root, ".lane .gap").title(), "Bytes 8 to 15: a float3 may not cross a 16-byte row");
    find(&root, ".block.c1").click();
    drawn().await;
    assert_eq!(text(&root, "tr.linked"), "1612second float3");
    assert_eq!(text(&root, ".source .linked"), "second");
}

#[wasm_bindgen_test]
async fn a_root_signature_shows_its_cost_and_its_errors() {
    let root =
        widget("root-signature", "RootConstants(num32BitConstants = 5, b0), CBV(b0)", jobs::root_signature).await;
    assert!(text(&root, ".title").ends_with("7 of 64 DWORDs"));
    assert!(text(&root, ".problem.error summary").contains("b0"));
}

#[wasm_bindgen_test]
async fn a_container_opens_at_its_magic_number() {
    let root = widget("container", "SRV(t0)", jobs::any).await;
    assert_eq!((text(&root, ".bytes span"), text(&root, ".parts")), ("44 58 42 43".into(), "RTS0".into()));
}
