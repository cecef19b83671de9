import init, { mount } from "wasm:layout.js";
import path from "wasm:layout_bg.wasm";

export const ready = init({ module_or_path: new URL(path, import.meta.url) }).then(() => mount);
